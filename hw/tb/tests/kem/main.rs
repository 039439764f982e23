//! The whole core through its bus ports, with random stalls, against the library.
//!
//! The quick tier builds the fast design of 348864, and encapsulation alone for 6960119, whose rows
//! are not whole bytes. The slow tier has every design, and every systemizer at every size.

mod answers;
mod errors;
mod exports;
mod parameters;
mod sampling;
mod timing;
mod wiping;

use std::sync::LazyLock;

use goppa_hardware::kem::design::{Built, Design};

static FAST: LazyLock<Built> = LazyLock::new(|| Design::named("348864").exporting().build());

static ENCAPSULATOR: LazyLock<Built> = LazyLock::new(|| {
    let design = Design::named("6960119").with("Systemizer", 0);
    design.with("Decap", 0).build()
});

/// The slow tier of one design.
macro_rules! slow_tier {
    ($($module:ident = $name:literal),*) => {$(
        mod $module {
            use super::*;

            static WHOLE: LazyLock<Built> = LazyLock::new(|| Design::named($name).exporting().build());

            #[test]
            #[ignore = "slow"]
            fn record_0_in_every_direction() {
                answers::record_0(&WHOLE);
            }

            #[test]
            #[ignore = "slow"]
            fn edge_vectors() {
                answers::edge_vectors(&WHOLE);
            }

            #[test]
            #[ignore = "slow"]
            fn bad_packets() {
                errors::bad_packets(&WHOLE);
                errors::blank_keys(&WHOLE);
            }

            #[test]
            #[ignore = "slow"]
            fn exchanges_have_one_timing() {
                timing::exchanges(&WHOLE);
            }

            #[test]
            #[ignore = "slow"]
            fn other_systemizers() {
                answers::other_systemizers(&Design::named($name).exporting());
            }
        }
    )*};
}

slow_tier!(
    light = "348864-light",
    n460896 = "460896",
    n6688128 = "6688128",
    n6960119 = "6960119",
    n8192128 = "8192128"
);
