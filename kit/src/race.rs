//! Interleaved timing. Runners take short turns, so that a drift in the machine's speed hits all alike.

use std::{collections::BTreeMap, time::Instant};

use goppa::Backend;

/// Results, keyed `SUBJECT.OPERATION.UNIT`.
pub type Figures = BTreeMap<String, f64>;

/// Which of the optional back ends of x86-64 this CPU runs.
pub fn machine() -> Figures {
    let present = |backend: Backend| {
        (
            format!("machine.{backend}.present"),
            backend.is_available().into(),
        )
    };
    [Backend::Avx512, Backend::Gfni].map(present).into()
}

/// Every side decapsulates every side's ciphertexts, and rejects a damaged one to the same secret.
/// `seal` gives a fresh ciphertext and its secret.
pub fn check_agreement<S>(
    sides: &[S],
    name: impl Fn(&S) -> &'static str,
    seal: impl Fn(&S) -> (Vec<u8>, Vec<u8>),
    open: impl Fn(&S, &[u8]) -> Vec<u8>,
) {
    for sender in sides {
        let (ciphertext, shared) = seal(sender);
        let mut damaged = ciphertext.clone();
        damaged[0] ^= 1;
        for receiver in sides {
            let agree = open(receiver, &ciphertext) == shared
                && open(receiver, &damaged) == open(sender, &damaged);
            assert!(agree, "from {} to {}", name(sender), name(receiver));
        }
    }
}

/// How many calls a race times.
#[derive(Clone, Copy)]
pub struct Plan {
    turns: usize,
    calls_per_turn: usize,
    warm: bool,
}

impl Plan {
    /// One call a turn, for calls so long that the state of the caches does not matter.
    pub fn singles(turns: usize) -> Self {
        Self {
            turns,
            calls_per_turn: 1,
            warm: false,
        }
    }

    /// Each turn starts with an untimed call, which brings the runner's key and code back into the caches.
    pub fn bursts(turns: usize, calls_per_turn: usize) -> Self {
        Self {
            turns,
            calls_per_turn,
            warm: true,
        }
    }
}

/// Something to time, under a name. Its argument counts its timed calls.
pub type Runner<'a> = (&'static str, Box<dyn FnMut(usize) + 'a>);

/// One runner's calls, in microseconds.
pub struct Times {
    pub median: f64,
    pub mean: f64,
}

pub fn race(plan: Plan, mut runners: Vec<Runner>) -> BTreeMap<&'static str, Times> {
    let count = runners.len();
    let mut samples: Vec<Vec<f64>> = vec![Vec::new(); count];
    for turn in 0..plan.turns {
        // The order rotates, so that nobody always goes first.
        for place in (turn..turn + count).map(|place| place % count) {
            let (run, samples) = (&mut runners[place].1, &mut samples[place]);
            if plan.warm {
                run(samples.len());
            }
            for _ in 0..plan.calls_per_turn {
                let start = Instant::now();
                run(samples.len());
                samples.push(start.elapsed().as_secs_f64() * 1e6);
            }
        }
    }
    let summarise = |((name, _), mut samples): (Runner, Vec<f64>)| {
        samples.sort_by(f64::total_cmp);
        let median = samples[samples.len() / 2];
        let mean = samples.iter().sum::<f64>() / samples.len() as f64;
        (name, Times { median, mean })
    };
    runners.into_iter().zip(samples).map(summarise).collect()
}
