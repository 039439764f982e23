//! The tables of `docs/cortex-m4.md`, and the figures to beat.

use crate::cortex_m4::RAM;
use crate::measure::{Figures, against, table};
use crate::sets::SIZES;

type BySize = [u64; 5];

/// Chen and Chou's code, built by gcc 12 at -O3 and run on the same emulated board with the key in
/// RAM: title, key, their instructions, and the least ratio of theirs to ours.
#[rustfmt::skip]
const INSTRUCTIONS: [(&str, &str, BySize, [f64; 5]); 3] = [
    ("key generation", "keygen", [850_136_552, 2_706_915_530, 5_096_443_911, 5_985_886_169, 5_859_623_140], [1.5; 5]),
    ("encapsulation", "encap", [341_920, 617_864, 2_043_459, 2_150_521, 2_585_957], [1.1, 1.1, 1.5, 1.5, 1.5]),
    ("decapsulation", "decap", [1_813_746, 4_417_086, 5_121_569, 4_927_673, 5_176_646], [1.15; 5]),
];

/// Title, key, what the limit is, and the limit.
#[rustfmt::skip]
const BYTES: [(&str, &str, &str, BySize); 7] = [
    ("RAM, key generation", "keygen.ram_bytes", THEIRS, [169_780, 398_832, 580_680, 510_280, 587_512]),
    ("RAM, encapsulation", "encap.ram_bytes", THEIRS, [1_416, 2_000, 3_992, 3_944, 4_112]),
    ("RAM, decapsulation", "decap.ram_bytes", THEIRS, [18_496, 34_952, 35_712, 35_760, 36_088]),
    ("code and tables", "all.code_bytes", THEIRS, [101_464, 78_496, 90_528, 76_704, 90_528]),
    ("RAM, key generation into flash", "keygen_flash.ram_bytes", "640 KiB less a secret key", [
        RAM as u64 - 6_492, RAM as u64 - 13_608, RAM as u64 - 13_932, RAM as u64 - 13_948, RAM as u64 - 14_120,
    ]),
    ("RAM, encapsulation from flash", "encap_flash.ram_bytes", "", [4096; 5]),
    ("RAM, encapsulation from a stream", "encap_stream.ram_bytes", "", [4096; 5]),
];

const THEIRS: &str = "Chen and Chou";

const OTHER_COUNTS: [(&str, &str); 6] = [
    ("encapsulation, mean", "encap.mean_instructions"),
    ("one sampling attempt", "encap.attempt_instructions"),
    ("attempts in the median", "encap.median_attempts"),
    ("key generation into flash", "keygen_flash.instructions"),
    ("encapsulation from flash", "encap_flash.instructions"),
    ("encapsulation from a stream", "encap_stream.instructions"),
];

const MIX: [(&str, &str); 5] = [
    ("loads", "loads"),
    ("words loaded", "words_loaded"),
    ("stores", "stores"),
    ("words stored", "words_stored"),
    ("taken branches", "taken_branches"),
];

type Row = (String, Vec<Option<String>>);

pub fn all(figures: &Figures) -> String {
    // A row with a cell for each size at which `key` was measured.
    let row = |title: &str, key: &str, cell: &dyn Fn(usize, u64) -> String| -> Row {
        let cells = SIZES.iter().enumerate().map(|(index, size)| {
            let ours = figures.get(&format!("mceliece{size}pcf.{key}"))?;
            Some(cell(index, *ours as u64))
        });
        (title.to_owned(), cells.collect())
    };
    let plain = |title: &str, key: &str| row(title, key, &|_, ours| grouped(ours));

    let (mut counts, mut bytes, mut mix) = (Vec::new(), Vec::new(), Vec::new());
    for (title, operation, theirs, floors) in INSTRUCTIONS {
        let key = format!("{operation}.instructions");
        counts.extend([
            plain(&format!("**{title}**"), &key),
            row(THEIRS, &key, &|size, _| grouped(theirs[size])),
            row("theirs over ours", &key, &|size, ours| {
                against(theirs[size] as f64 / ours as f64, floors[size])
            }),
        ]);
        mix.extend(MIX.map(|(what, unit)| {
            plain(&format!("{title}: {what}"), &format!("{operation}.{unit}"))
        }));
    }
    for (title, key, limit, limits) in BYTES {
        bytes.push(row(&format!("**{title}**"), key, &|size, ours| {
            within(ours, limits[size])
        }));
        if !limit.is_empty() {
            bytes.push(row(limit, key, &|size, _| grouped(limits[size])));
        }
    }
    bytes.extend(INSTRUCTIONS.map(|(title, operation, ..)| {
        plain(
            &format!("code and tables, {title} alone"),
            &format!("{operation}.code_bytes"),
        )
    }));
    [
        ("Instructions:", &counts[..]),
        ("Bytes:", &bytes),
        (
            "Other instruction counts:",
            &OTHER_COUNTS.map(|(title, key)| plain(title, key)),
        ),
        ("What takes more than one cycle:", &mix),
    ]
    .map(|(caption, rows)| table(caption, &SIZES, rows))
    .concat()
}

/// A size, marked if it is over its limit.
fn within(bytes: u64, limit: u64) -> String {
    if bytes > limit {
        format!("**{} (misses {})**", grouped(bytes), grouped(limit))
    } else {
        grouped(bytes)
    }
}

fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_missed_floors_are_marked() {
        let text = all(&Figures::from([
            ("mceliece348864pcf.encap.ram_bytes".to_owned(), 1417.0),
            ("mceliece460896pcf.encap.ram_bytes".to_owned(), 2000.0),
            ("mceliece348864pcf.encap.instructions".to_owned(), 341_920.0),
            ("mceliece460896pcf.encap.instructions".to_owned(), 308_932.0),
        ]));
        assert!(
            text.contains("| **1,417 (misses 1,416)** | 2,000 |"),
            "{text}"
        );
        assert!(
            text.contains("| **1.00× (misses 1.1×)** | 2.00× |"),
            "{text}"
        );
    }
}
