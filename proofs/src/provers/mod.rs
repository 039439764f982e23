//! Ways to show that bits are 0 for every input, or to find an input for which one is not.

pub mod linear;

use std::collections::{BTreeSet, HashMap};
use std::{fmt::Write, fs, process::Command};

use crate::circuit::{Bit, Gate, ZERO, with_gates};
use crate::words::Word;

/// The error is a counterexample: the input gates that are 1.
pub type Verdict = Result<(), Vec<usize>>;

/// The gates that `bits` depend on, without looking behind those that `is_end`.
fn reach(bits: &[Bit], is_end: impl Fn(usize) -> bool) -> BTreeSet<usize> {
    let (mut seen, mut pending) = (BTreeSet::new(), bits.to_vec());
    while let Some(gate) = pending.pop().map(Bit::gate) {
        let is_new = seen.insert(gate) && !is_end(gate);
        if let (true, Gate::And(a, b) | Gate::Xor(a, b)) = (is_new, with_gates(|all| all[gate])) {
            pending.extend([a, b]);
        }
    }
    seen
}

/// A part of the circuit, with its gates numbered afresh: the constant, the inputs, and the rest.
struct Cone {
    /// Their numbers in the whole circuit.
    inputs: Vec<usize>,
    gates: Vec<Gate>,
    outputs: Word,
}

impl Cone {
    /// All that `bits` depend on.
    fn of(bits: &[Bit]) -> Self {
        let old = |gate: usize| with_gates(|all| all[gate]);
        let mut order = Vec::from_iter(reach(&[bits, &[ZERO]].concat(), |_| false));
        order.sort_by_key(|&gate| old(gate) != Gate::Input);
        let numbers = HashMap::<usize, _>::from_iter(order.iter().copied().zip(0..));
        let renamed = |bit: Bit| Bit::of_gate(numbers[&bit.gate()]) ^ bit.is_complemented().into();
        let new = |&gate: &usize| match old(gate) {
            Gate::Input => Gate::Input,
            Gate::And(a, b) => Gate::And(renamed(a), renamed(b)),
            Gate::Xor(a, b) => Gate::Xor(renamed(a), renamed(b)),
        };
        Self {
            gates: order.iter().map(new).collect(),
            inputs: order[1..order.partition_point(|&it| old(it) == Gate::Input)].to_vec(),
            outputs: bits.iter().copied().map(renamed).collect(),
        }
    }

    /// The counterexample with these inputs, which is first tried on the circuit.
    fn refute(&self, is_set: impl Fn(usize) -> bool) -> Verdict {
        let values = simulate(&self.gates, |input| [is_set(input).into()]);
        let is_wrong = |&bit: &Bit| value_of(&values, bit)[0] & 1 == 1;
        assert!(self.outputs.iter().any(is_wrong), "a false counterexample");
        let set = (0..self.inputs.len()).filter(|&input| is_set(input));
        Err(set.map(|it| self.inputs[it]).collect())
    }
}

/// Every gate's values for 64 N assignments. Gate `i + 1` is input `i`.
pub fn simulate<const N: usize>(
    gates: &[Gate],
    input: impl Fn(usize) -> [u64; N],
) -> Vec<[u64; N]> {
    let mut values = Vec::with_capacity(gates.len());
    values.push([0; N]);
    for &gate in &gates[1..] {
        let both = |a, b, gate: fn(u64, u64) -> u64| {
            let (a, b) = (value_of(&values, a), value_of(&values, b));
            std::array::from_fn(|i| gate(a[i], b[i]))
        };
        values.push(match gate {
            Gate::Input => input(values.len() - 1),
            Gate::And(a, b) => both(a, b, |a, b| a & b),
            Gate::Xor(a, b) => both(a, b, |a, b| a ^ b),
        });
    }
    values
}

pub fn value_of<const N: usize>(values: &[[u64; N]], bit: Bit) -> [u64; N] {
    values[bit.gate()].map(|word| word ^ u64::from(bit.is_complemented()).wrapping_neg())
}

/// Tries every value of the few inputs that `errors` depend on.
pub fn by_table(errors: &[Bit]) -> Verdict {
    const WORDS: usize = 8;
    let cone = Cone::of(errors);
    assert!(cone.inputs.len() <= 26, "too many inputs for a table");
    let counting = [1, 2, 4, 8, 16, 32].map(|run| !(u64::MAX / ((1 << run) + 1)));
    for first in (0..1usize << cone.inputs.len()).step_by(64 * WORDS) {
        let values = simulate::<WORDS>(&cone.gates, |input| {
            let high = |word: usize| ((first + 64 * word) as u64 >> input & 1).wrapping_neg();
            std::array::from_fn(|word| counting.get(input).copied().unwrap_or(high(word)))
        });
        let words = |&bit: &Bit| value_of(&values, bit).into_iter().zip(0..);
        let mut words = cone.outputs.iter().flat_map(words);
        if let Some((wrong, word)) = words.find(|&(wrong, _)| wrong != 0) {
            let case = first + 64 * word + wrong.trailing_zeros() as usize;
            return cone.refute(|input| case >> input & 1 == 1);
        }
    }
    Ok(())
}

/// Multiplies `errors` out to their algebraic normal forms, in which a term is a set of inputs.
pub fn by_normal_form(errors: &[Bit]) -> Verdict {
    fn cancelled(mut terms: Vec<u128>) -> Vec<u128> {
        terms.sort();
        let odd = terms.chunk_by(u128::eq).filter(|run| run.len() % 2 == 1);
        odd.map(|run| run[0]).collect()
    }
    let (cone, mut forms) = (Cone::of(errors), vec![Vec::new()]);
    assert!(cone.inputs.len() <= 128, "too many inputs for a term");
    let form = |forms: &[Vec<u128>], bit: Bit| {
        [&[0][..bit.is_complemented().into()], &forms[bit.gate()]].concat()
    };
    for &gate in &cone.gates[1..] {
        forms.push(cancelled(match gate {
            Gate::Input => vec![1 << (forms.len() - 1)],
            Gate::Xor(a, b) => [form(&forms, a), form(&forms, b)].concat(),
            Gate::And(a, b) => {
                let (a, b) = (form(&forms, a), form(&forms, b));
                Vec::from_iter(a.iter().flat_map(|a| b.iter().map(move |b| a | b)))
            }
        }));
    }
    // The least term contains no other, so its inputs alone make the sum 1.
    let least = |&bit: &Bit| cancelled(form(&forms, bit)).first().copied();
    match cone.outputs.iter().find_map(least) {
        Some(term) => cone.refute(|input| term >> input & 1 == 1),
        None => Ok(()),
    }
}

/// Asks CaDiCaL for an input that sets one of `errors`.
pub fn by_sat(errors: &[Bit]) -> Verdict {
    if errors.iter().all(|&bit| bit == ZERO) {
        return Ok(());
    }
    let cone = Cone::of(errors);
    let literal = |bit: Bit| (bit.gate() as i64 + 1) * if bit.is_complemented() { -1 } else { 1 };
    let some_error = cone.outputs.iter().copied().map(literal).collect();
    let mut clauses = vec![vec![-1], some_error];
    for (&gate, out) in cone.gates.iter().zip(1..) {
        match gate {
            Gate::Input => {}
            Gate::And(a, b) => {
                let (a, b) = (literal(a), literal(b));
                clauses.extend([vec![-out, a], vec![-out, b], vec![out, -a, -b]]);
            }
            Gate::Xor(a, b) => clauses.extend(
                [[1, 1], [1, -1], [-1, 1], [-1, -1]]
                    .map(|[x, y]| vec![x * literal(a), y * literal(b), -x * y * out]),
            ),
        }
    }
    let mut text = format!("p cnf {} {}\n", cone.gates.len(), clauses.len());
    for number in clauses.iter().flat_map(|clause| clause.iter().chain(&[0])) {
        write!(text, "{number} ").unwrap();
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let mut cadical = Command::new("cadical");
    let output = cadical.args(["-q", "-t", "300"]).arg(file.path()).output();
    let output = output.expect("cannot start cadical");
    let numbers = str::from_utf8(&output.stdout).unwrap().split_whitespace();
    let set = BTreeSet::<usize>::from_iter(numbers.filter_map(|number| number.parse().ok()));
    match output.status.code() {
        Some(20) => Ok(()),
        Some(10) => cone.refute(|input| set.contains(&(input + 2))),
        _ => panic!("CaDiCaL gave no verdict: {}", output.status),
    }
}
