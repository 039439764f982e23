//! Elaboration: each operation can be left out, and a wrong parameter is named.

use goppa_hardware::{kem::design::Design, model::lint};

#[test]
fn each_operation_can_stand_alone() {
    for kept in ["Systemizer", "Encap", "Decap"] {
        let none = Design::named("348864-light").generator(0);
        lint("goppa_kem", &none.with(kept, 1).parameters()).unwrap();
    }
}

#[test]
fn a_wrong_parameter_is_named() {
    for (name, value, message) in [
        ("Size", 348865, "Size must be"),
        ("Encap", 2, "Encap and Decap 0 or 1"),
        ("Encap", 0, "leave no operation"),
        ("Export", 1, "Export must be"),
        ("InputBits", 512, "InputBits must be"),
        ("BlockBits", 20, "BlockBits must be"),
    ] {
        let design = Design::named("348864").generator(0).with("Encap", 1);
        let printed = lint("goppa_kem", &design.with(name, value).parameters()).unwrap_err();
        assert!(printed.contains(message), "{name} = {value}: {printed}");
    }
}
