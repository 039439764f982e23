//! The decoder's modules, each against plain arithmetic. The evaluator stands for its stages, shift
//! register, power tree and butterflies, and the key equation for the syndrome extender.

use std::collections::VecDeque;

use fastrand::Rng;
use goppa_hardware::{
    code::{Code, Size},
    decoder::berlekamp_massey,
    field::{Field, to_bits},
    simulation::Simulation,
};

const FIELD: Field = Field { m: 13 };

// `goppa_decoder_pkg::op_e`
const LOAD: u8 = 1;
const UNLOAD: u8 = 2;
const EVALUATE: u8 = 3;
const ACCUMULATE: u8 = 4;

fn elements(count: usize, random: &mut Rng) -> Vec<u16> {
    (0..count).map(|_| FIELD.random(random)).collect()
}

fn dot(a: &[u16], b: &[u16]) -> u16 {
    let products = a.iter().zip(b).map(|(&a, &b)| FIELD.multiply(a, b));
    products.fold(0, |sum, product| sum ^ product)
}

fn hold(module: &mut Simulation, input: &str, cycles: usize) {
    module.set(input, true);
    (0..cycles).for_each(|_| module.tick());
    module.set(input, false);
}

/// Any g will do where its values at the support are not 0.
fn random_code(t: usize, random: &mut Rng) -> Code {
    let goppa = [elements(t, random), vec![1]].concat();
    let mut support: Vec<u16> = (0..1 << FIELD.m).collect();
    random.shuffle(&mut support[1..]);
    support.truncate(2 * t);
    support.retain(|&x| FIELD.evaluate(&goppa, x) != 0);
    Code {
        size: Size::new(FIELD.m, support.len(), t),
        goppa,
        support,
    }
}

/// The positions at which x^t lambda(1/x) is 0.
fn roots(code: &Code, lambda: &[u16]) -> Vec<usize> {
    let locator: Vec<u16> = lambda.iter().rev().copied().collect();
    let is_root = |&i: &usize| FIELD.evaluate(&locator, code.support[i]) == 0;
    (0..code.size.n).filter(is_root).collect()
}

#[test]
fn the_dot_product_sums_any_number_of_blocks() {
    let mut unit = Simulation::new("goppa_dot_product", &[("BlockLen", 3)]);
    let mut random = Rng::with_seed(1);
    unit.tick();
    for blocks in (1..6).cycle().take(100) {
        let [a, b] = [(); 2].map(|()| elements(3 * blocks, &mut random));
        for block in 0..blocks {
            unit.set("valid_i", true);
            unit.set("last_i", block + 1 == blocks);
            unit.set_bytes("a_i", &FIELD.pack(&a[3 * block..][..3]));
            unit.set_bytes("b_i", &FIELD.pack(&b[3 * block..][..3]));
            unit.tick();
            assert_eq!(unit.is("done_o"), block + 1 == blocks);
        }
        assert_eq!(unit.element("sum_o"), dot(&a, &b));
    }
}

#[test]
fn berlekamp_massey_finds_the_locator_within_the_papers_cycles() {
    let parameters = [("M", 13), ("T", 119), ("BlockLen", 20)];
    let mut unit = Simulation::new("goppa_berlekamp_massey", &parameters);
    let mut random = Rng::with_seed(2);
    unit.reset();
    // Position 0 holds the zero element. Without it, a locator of fewer errors has that root too.
    for (errors, found) in [
        (0..119, 0..119),
        (1..120, 1..120),
        (1..119, 0..119),
        (0..0, 0..1),
    ] {
        let code = random_code(119, &mut random);
        let syndromes = code.syndromes(&Vec::from_iter(errors.clone()), 2, 238);
        let (lambda, is_full, cycles) = berlekamp_massey(&mut unit, &syndromes);
        assert_eq!(roots(&code, &lambda), Vec::from_iter(found));
        assert_eq!((is_full, cycles), (errors.len() == 119, 1610));
    }
}

#[test]
fn the_key_equation_needs_only_the_lower_syndromes_and_g() {
    let parameters = [("T", 7), ("BlockLen", 3), ("Extend", 1)];
    let mut unit = Simulation::new("goppa_key_equation", &parameters);
    let mut random = Rng::with_seed(3);
    unit.reset();
    for first in [0, 1].repeat(20) {
        let code = random_code(7, &mut random);
        let errors = Vec::from_iter(first..first + 7);
        hold(&mut unit, "scrub_i", 8);
        for &coefficient in code.goppa.iter().rev() {
            unit.set("goppa_i", coefficient);
            hold(&mut unit, "goppa_valid_i", 1);
        }
        hold(&mut unit, "unloaded_i", 1);

        let mut lower = VecDeque::from(code.syndromes(&errors, 2, 7));
        let mut lambda = Vec::new();
        for _ in 0..100 {
            if unit.is("take_o") {
                unit.set("syndrome_i", lower.pop_front().unwrap());
            }
            unit.tick();
            if unit.is("locator_valid_o") {
                lambda.push(unit.element("locator_o"));
            }
        }
        assert_eq!(roots(&code, &lambda), errors);
        assert!(unit.is("full_length_o"));
    }
}

/// Gives an evaluator `orders` on consecutive cycles, and returns the values that each led to.
fn run(evaluator: &mut Simulation, orders: &[(u8, u16, u16)]) -> Vec<Vec<u16>> {
    let lanes = evaluator.width("values_o") / FIELD.m;
    let mut values = Vec::new();
    for &(op, x, weight) in orders.iter().chain(&[(0, 0, 0); 20]) {
        evaluator.set("op_i", op);
        evaluator.set("x_i", x);
        evaluator.set("weight_i", weight);
        evaluator.tick();
        if evaluator.is("op_o") {
            values.push(FIELD.unpack(evaluator.bytes("values_o"), lanes));
        }
    }
    values
}

#[test]
fn the_evaluator_evaluates_and_sums_in_one_lane_and_in_eight() {
    const T: usize = 10;
    for coset_bits in [0, 3] {
        let parameters = [("T", T), ("CosetBits", coset_bits)];
        let unit = &mut Simulation::new("goppa_evaluator", &parameters);
        let mut random = Rng::with_seed(4);
        let (polynomial, points) = (elements(T + 1, &mut random), elements(50, &mut random));
        let weights = elements(points.len(), &mut random);

        run(unit, &[]);
        hold(unit, "clear_i", 1);
        run(unit, &[(LOAD, 0, 0)]);
        let sum = |(&x, &weight)| (ACCUMULATE, x, weight);
        run(unit, &Vec::from_iter(points.iter().zip(&weights).map(sum)));
        run(unit, &[(UNLOAD, 0, 0)]);
        let mut powers = vec![1; points.len()];
        for _ in 0..=T {
            assert_eq!(unit.element("syndrome_o"), dot(&powers, &weights));
            let raised = powers.iter().zip(&points);
            powers = raised
                .map(|(&power, &x)| FIELD.multiply(power, x))
                .collect();
            hold(unit, "shift_i", 1);
        }

        hold(unit, "clear_i", 1);
        unit.set("is_coefficient_i", true);
        for &coefficient in polynomial.iter().rev() {
            unit.set("coefficient_i", coefficient);
            hold(unit, "shift_i", 1);
        }
        run(unit, &[(LOAD, 0, 0)]);
        let coset = |x| (0..1 << coset_bits).map(move |v| x ^ v);
        let values = |&x| Vec::from_iter(coset(x).map(|x| FIELD.evaluate(&polynomial, x)));
        let orders = Vec::from_iter(points.iter().map(|&x| (EVALUATE, x, 0)));
        assert_eq!(
            run(unit, &orders),
            Vec::from_iter(points.iter().map(values))
        );
    }
}

#[test]
fn the_weights_are_inverted_stored_and_erased() {
    let mut unit = Simulation::new("goppa_weights", &[("Count", 11)]);
    let values = elements(11, &mut Rng::with_seed(5));
    let inverted = |&x| FIELD.invert(FIELD.multiply(x, x));
    hold(&mut unit, "rewind_i", 12);
    for (write, expected) in [
        ("invert_i", values.iter().map(inverted).collect()),
        ("store_i", values.clone()),
        ("erase_i", vec![0; 11]),
    ] {
        for &value in &values {
            unit.set("value_i", value);
            hold(&mut unit, write, 1);
        }
        (0..10).for_each(|_| unit.tick());
        for (address, expected) in (0u8..).zip(expected) {
            unit.set("address_i", address);
            unit.tick();
            assert_eq!(unit.element("weight_o"), expected, "{write}");
        }
    }
}

#[test]
fn the_root_map_answers_each_lane_in_six_cycles() {
    let mut unit = Simulation::new("goppa_root_map", &[("Lanes", 4)]);
    let mut random = Rng::with_seed(6);
    // The list is full in the first two: of neighbours, and of cosets anywhere.
    for (count, span) in [(119, 119), (119, 512), (3, 512)] {
        let mut cosets = vec![0; 512];
        cosets[..count].fill_with(|| random.u16(1..));
        random.shuffle(&mut cosets[..span]);
        hold(&mut unit, "rewind_i", 6);
        for &roots in &cosets {
            unit.set("roots_i", roots);
            hold(&mut unit, "write_i", 1);
        }
        let is_root = |&x: &u16| cosets[usize::from(x / 16)] >> (x % 16) & 1 == 1;
        let mut field = Vec::from_iter(0..1 << 13);
        random.shuffle(&mut field);
        for support in field.chunks(4) {
            unit.set_bytes("elements_i", &FIELD.pack(support));
            hold(&mut unit, "read_i", 1);
            for _ in 0..5 {
                assert!(!unit.is("found_valid_o"));
                unit.tick();
            }
            assert!(unit.is("found_valid_o"));
            let expected = Vec::from_iter(support.iter().map(is_root));
            assert_eq!(to_bits(unit.bytes("found_o"), 4), expected);
        }
    }
}

#[test]
fn the_error_stream_loses_nothing_and_accepts_only_weight_t() {
    let parameters = [("N", 80), ("T", 3), ("Lanes", 2), ("Latency", 4)];
    let mut unit = Simulation::new("goppa_error_stream", &parameters);
    let mut random = Rng::with_seed(7);
    unit.reset();
    for round in 0..200 {
        let (weight, is_full) = (random.usize(2..5), random.bool());
        let mut error = Vec::from_iter((0..80).map(|i| u8::from(i < weight)));
        random.shuffle(&mut error);
        let beats = Vec::from_iter(error.chunks(2).map(|pair| pair[0] | pair[1] << 1));
        let (mut unsent, mut received) = (VecDeque::from(beats.clone()), Vec::new());
        let mut pipeline = VecDeque::from([None; 4]);

        hold(&mut unit, "scrub_i", 1);
        unit.set("full_length_i", is_full);
        while !unit.is("verdict_valid_o") {
            assert!(unit.cycle < 100_000, "it hangs");
            let started = unit.is("room_o").then(|| unsent.pop_front()).flatten();
            pipeline.push_back(started);
            let arriving = pipeline.pop_front().unwrap();
            unit.set("reserve_i", started.is_some());
            unit.set("push_i", arriving.is_some());
            unit.set("bits_i", arriving.unwrap_or(3));
            unit.set("error_ready_i", random.usize(..4) <= round % 4);
            if unit.is("error_valid_o") && unit.is("error_ready_i") {
                received.push(unit.get("error_o") as u8);
            }
            unit.tick();
        }
        assert_eq!(received, beats);
        assert_eq!(unit.is("decoded_o"), is_full && weight == 3);
        hold(&mut unit, "verdict_ready_i", 1);
    }
}
