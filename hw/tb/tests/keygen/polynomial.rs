//! The Goppa polynomial against elimination on the powers of b.

use fastrand::Rng;
use goppa_hardware::{
    code::{SIZES, Size},
    simulation::Simulation,
};

use crate::{plain, reset_and_scrub};

/// A module, and what must be the same after every run: its cycles and its state.
struct Bench {
    core: Simulation,
    size: Size,
    first_run: Option<(usize, Vec<u8>)>,
}

impl Bench {
    fn new(size: Size, lanes: usize) -> Self {
        let parameters = [("M", size.m), ("T", size.t), ("Lanes", lanes)];
        let mut core = Simulation::new("goppa_minimal_polynomial", &parameters);
        core.set("emit_i", true);
        reset_and_scrub(&mut core);
        Self {
            core,
            size,
            first_run: None,
        }
    }

    /// Holds one run to the plain result, and returns whether it succeeded.
    fn check(&mut self, b: &[u16]) -> bool {
        let (start, core) = (self.core.cycle, &mut self.core);
        for &coefficient in b {
            core.set("element_valid_i", true);
            core.set("element_i", coefficient);
            core.tick();
        }
        core.set("element_valid_i", false);
        core.set("element_i", 0u8);

        let (mut goppa, mut verdicts) = (Vec::new(), Vec::new());
        while !core.is("idle_o") {
            assert!(core.cycle < start + 1_000_000, "the core hangs");
            if core.is("result_valid_o") {
                goppa.insert(0, core.element("result_o"));
                assert_eq!(core.get("degree_o"), (b.len() - goppa.len()) as u64);
            }
            if core.is("done_o") {
                verdicts.push(!core.is("too_short_o"));
            }
            core.tick();
        }
        let expected = plain::minimal_polynomial(self.size, b);
        assert_eq!(verdicts, [expected.is_some()], "{b:?}");
        assert_eq!(verdicts[0].then_some(goppa), expected, "{b:?}");

        let run = (core.cycle - start, core.state());
        assert!(*self.first_run.get_or_insert(run.clone()) == run, "{b:?}");
        verdicts[0]
    }

    fn element(&self, random: &mut Rng) -> Vec<u16> {
        let Self { size, .. } = self;
        (0..size.t).map(|_| size.field().random(random)).collect()
    }
}

#[test]
fn every_element_of_a_tiny_field_gets_the_specifications_verdict() {
    let size = Size::new(4, 16, 3);
    let mut bench = Bench::new(size, 3);
    let element = |b: u16| size.field().unpack(&b.to_le_bytes(), 3);
    let failures = (0..1 << 12).filter(|&b| !bench.check(&element(b))).count();
    assert_eq!(failures, 1 << 4);
}

fn handles_every_kind_of_element(size: Size, lanes: usize, count: usize) {
    let (mut bench, random) = (Bench::new(size, lanes), &mut Rng::with_seed(1));
    // Sparse elements make discrepancies of 0, and so long jumps in the recurrence's length.
    let mut sparse = vec![0; size.t];
    assert!(!bench.check(&sparse));
    sparse[1] = 1;
    assert!(bench.check(&sparse));
    for _ in 0..count {
        let b = bench.element(random);
        bench.check(&b);
        assert!(!bench.check(&plain::into_subfield(size, &b)));
    }
}

#[test]
fn one_lane_finds_g_and_refuses_subfields() {
    handles_every_kind_of_element(Size::new(5, 32, 4), 1, 2000);
}

#[test]
fn lanes_that_do_not_divide_t_find_g_and_refuse_subfields() {
    handles_every_kind_of_element(SIZES[0], 6, 1);
}

#[test]
#[ignore = "slow tier"]
fn every_size_finds_g_and_refuses_subfields() {
    for (size, lanes) in SIZES.into_iter().zip([22, 32, 64, 40, 43]) {
        handles_every_kind_of_element(size, lanes, 2);
    }
}
