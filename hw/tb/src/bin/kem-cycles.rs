//! Counts one design's cycles for `cargo xtask measure kem-core`, and prints them as JSON.
//!
//!     kem-cycles DESIGN exchange|hea|spea|dpea
//!
//! Nothing stalls. A count runs from the start of the command's write until the core is idle, so it
//! includes the streams and the scrubbing. Every result is compared with the library's.

use std::{collections::BTreeMap, env, process::ExitCode};

use goppa_hardware::{
    code::Size,
    kem::{
        Core,
        design::Design,
        inputs::{Exchange, KeyPair},
    },
    systemizer::SYSTEMIZERS,
};

type Figures = BTreeMap<String, usize>;

/// The share of key generation's attempts that succeed.
const KEYGEN_SUCCESS: f64 = 0.29;

/// The chance that at least t samples are in range, and that the first t of those differ.
fn sampling_success(Size { m, n, t }: Size) -> f64 {
    let distinct: f64 = (0..t).map(|taken| 1.0 - taken as f64 / n as f64).product();
    if n == 1 << m {
        return distinct;
    }
    let inside = n as f64 / f64::from(1 << m);
    let (mut exactly, mut too_few) = ((1.0 - inside).powi(2 * t as i32), 0.0);
    for count in 0..t {
        too_few += exactly;
        exactly *= (2 * t - count) as f64 / (count + 1) as f64 * inside / (1.0 - inside);
    }
    distinct * (1.0 - too_few)
}

/// The expected cycles, and the two counts that they follow from.
fn expectation(operation: &str, success: usize, failure: usize, chance: f64) -> Figures {
    let expected = success + (failure as f64 * (1.0 / chance - 1.0)).ceil() as usize;
    let units = ["cycles", "success_cycles", "failure_cycles"];
    let keys = units.map(|unit| format!("{operation}.{unit}"));
    keys.into_iter().zip([expected, success, failure]).collect()
}

fn exchange(design: Design) -> Figures {
    let mut core = Core::new(&design.build(), None);
    let size = core.size;
    let (public, secret) = size
        .set("f")
        .generate_from_seed(&goppa_hardware::key_seed(0))
        .unwrap();
    let public = public.as_bytes();
    core.load(&secret);
    let mut figures = Figures::from([("load.cycles".to_owned(), core.cycles)]);

    for (suffix, confirm) in [("", false), ("_pc", true)] {
        let [success, retried] = [0, 1].map(|retries| {
            let expected = Exchange::retrying(size, public, confirm, retries, 0);
            let given = core.encapsulate(public, &expected.entropy, confirm);
            let cycles = core.cycles;
            assert_eq!(core.decapsulate(&given[0], confirm), expected.shared);
            assert_eq!(given, [expected.ciphertext, expected.shared]);
            cycles
        });
        let (operation, chance) = (format!("encap{suffix}"), sampling_success(size));
        figures.extend(expectation(&operation, success, retried - success, chance));
        figures.insert(format!("decap{suffix}.cycles"), core.cycles);
    }
    core.wipe();
    figures.insert("wipe.cycles".to_owned(), core.cycles);
    figures
}

/// A failed attempt costs what it adds to the wait for the public key's first word.
fn keygen(design: Design, systemizer: usize) -> Figures {
    let is_default = systemizer == design.get("Systemizer");
    let design = if is_default {
        design
    } else {
        design.generator(systemizer)
    };
    let mut core = Core::new(&design.build(), None);
    let pair = KeyPair::retrying(core.size, 1, 0);
    let until_first_word = |core: &mut Core, pair: &KeyPair| {
        core.start_generating(pair);
        let cycles = core.run_until(|bus| !bus.partial.is_empty());
        assert_eq!(core.retries(), pair.retries);
        cycles
    };

    let retried = until_first_word(&mut core, &pair);
    core.wipe();
    let direct = KeyPair::new(core.size, "", pair.last_seed());
    let direct = until_first_word(&mut core, &direct);
    assert!(core.finish_generating() == pair.public);
    let mut figures = expectation("keygen", core.cycles, retried - direct, KEYGEN_SUCCESS);

    let [_, moved] = KeyPair::unmoved_and_moved(core.size);
    core.generate(&moved);
    // An `f` attempt fails when two ordering words are equal. That costs less than a whole one.
    let pairs = 2f64.powi(2 * core.size.m as i32 - 1);
    let expected = core.cycles as f64 / (-pairs / 2f64.powi(32)).exp();
    figures.insert("f.keygen.cycles".to_owned(), expected.ceil() as usize);
    figures
}

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let systemizer = |part: &str| (1..=3).find(|&number| SYSTEMIZERS[number] == part);
    let figures = match &arguments[..] {
        [name, part] if part == "exchange" => exchange(Design::named(name)),
        [name, part] if systemizer(part).is_some() => {
            keygen(Design::named(name), systemizer(part).unwrap())
        }
        _ => {
            eprintln!("usage: kem-cycles DESIGN exchange|hea|spea|dpea");
            return ExitCode::from(2);
        }
    };
    println!("{}", serde_json::to_string(&figures).unwrap());
    ExitCode::SUCCESS
}
