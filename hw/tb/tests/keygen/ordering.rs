//! The field ordering against a comparison sort.

use fastrand::Rng;
use goppa_hardware::simulation::Simulation;

use crate::{plain, reset_and_scrub, wait_for};

fn sorter(m: usize) -> Simulation {
    let mut sorter = Simulation::new("goppa_field_ordering", &[("M", m)]);
    reset_and_scrub(&mut sorter);
    sorter
}

fn load(sorter: &mut Simulation, words: &[u32], random: &mut Rng) {
    for &word in words {
        while random.u8(..8) == 0 {
            sorter.set("word_i", random.u32(..));
            sorter.tick();
        }
        sorter.set("word_valid_i", true);
        sorter.set("word_i", word);
        sorter.tick();
        sorter.set("word_valid_i", false);
    }
    sorter.set("word_i", 0u8);
}

/// Holds one run to the plain sort and to the stated latency, and returns whether it succeeded.
fn check(sorter: &mut Simulation, words: &[u32], random: &mut Rng) -> bool {
    load(sorter, words, random);
    let (q, mut elements) = (words.len(), Vec::new());
    for _ in 1..5 * (q + 9) + 274 {
        assert!(!sorter.is("done_o"));
        if sorter.is("element_valid_o") {
            assert_eq!(sorter.get("rank_o"), elements.len() as u64);
            elements.push(sorter.element("element_o"));
        }
        sorter.tick();
    }
    assert!(sorter.is("done_o"));
    let result = (!sorter.is("duplicate_o")).then_some(elements);
    assert_eq!(result, plain::ordering(q.ilog2() as usize, words));
    wait_for(sorter, "idle_o");
    result.is_some()
}

fn words(m: usize, mask: u32, random: &mut Rng) -> Vec<u32> {
    (0..1 << m).map(|_| random.u32(..) & mask).collect()
}

/// Few values of a byte make runs of equal digits, which the counters must forward.
#[test]
fn words_with_few_values_in_each_byte_are_sorted() {
    let (mut sorter, random) = (sorter(5), &mut Rng::with_seed(1));
    let mut verdicts = [0; 2];
    for _ in 0..300 {
        let words = words(5, random.u32(..) & random.u32(..), random);
        verdicts[usize::from(check(&mut sorter, &words, random))] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 30), "{verdicts:?}");
    assert!(!check(&mut sorter, &[0; 32], random));
    assert!(!check(&mut sorter, &[u32::MAX; 32], random));
}

#[test]
fn a_duplicate_is_found_at_every_rank_and_one_bit_of_difference_is_none() {
    let (mut sorter, random) = (sorter(5), &mut Rng::with_seed(2));
    for rank in 0..31 {
        for difference in [0, 1 << rank, 2 << rank] {
            let mut words = words(5, !0, random);
            words.sort();
            words[rank + 1] = words[rank] ^ difference;
            random.shuffle(&mut words);
            assert_eq!(check(&mut sorter, &words, random), difference != 0);
        }
    }
}

fn sorts_and_scrubs(m: usize) {
    let (mut sorter, random) = (sorter(m), &mut Rng::with_seed(3));
    let mut words = words(m, !0, random);
    assert!(check(&mut sorter, &words, random));
    let scrubbed = sorter.state();
    random.shuffle(&mut words);
    words[0] = words[(1 << m) - 1];
    assert!(!check(&mut sorter, &words, random));
    assert!(sorter.state() == scrubbed);
}

#[test]
fn the_smaller_field_is_ordered_and_scrubbed() {
    sorts_and_scrubs(12);
}

#[test]
#[ignore = "slow tier"]
fn the_larger_field_is_ordered_and_scrubbed() {
    sorts_and_scrubs(13);
}
