//! Runs the Cortex-M4's generated assembly on symbolic bits. It knows what the field's products use.

use std::ops::{BitAnd, BitXor};
use std::{collections::HashMap, sync::LazyLock};

use crate::circuit::{Bit, inputs};
use crate::words::*;

static ASSEMBLY: LazyLock<String> = LazyLock::new(crate::cortex_m4::kernels);

const SP: usize = 13;
const LR: usize = 14;
const PC: usize = 15;
const STACK_TOP: usize = 0x8000;

/// An instruction's registers, with ranges written out, and the sum of its immediates.
fn operands(text: &str) -> (Vec<usize>, usize) {
    let (mut registers, mut immediate) = (Vec::new(), 0);
    let number = |name: &str| match name {
        "sp" => SP,
        "lr" => LR,
        "pc" => PC,
        _ => name.strip_prefix('r').expect(name).parse().expect(name),
    };
    let tokens = text.split(|it| " ,[]{}!#+".contains(it));
    for token in tokens.filter(|it| !it.is_empty()) {
        let (first, last) = token.split_once('-').unwrap_or((token, token));
        match token.parse::<usize>() {
            Ok(value) => immediate += value,
            Err(_) => registers.extend(number(first)..=number(last)),
        }
    }
    (registers, immediate)
}

/// Calls a function with pointers to three arrays, and returns what they then hold. It may touch
/// nothing else but its own stack, and must keep the registers that the calling convention saves.
pub fn call(name: &str, arrays: &[Word; 3]) -> [Word; 3] {
    let place = |array: usize, word: usize| 0x1000 * (array + 1) + 4 * word;
    let mut registers = Vec::from_iter((0..16).map(|_| inputs(32)));
    let mut memory = HashMap::new();
    for (array, bits) in arrays.iter().enumerate() {
        registers[array] = constant(place(array, 0), 32);
        let words = bits.chunks(32).map(Vec::from);
        memory.extend((0..).map(|i| place(array, i)).zip(words));
    }
    registers[SP] = constant(STACK_TOP, 32);
    let before = registers.clone();

    let (_, body) = ASSEMBLY.split_once(&format!("goppa_m4_{name}:\n")).unwrap();
    for line in body.lines() {
        let (mnemonic, text) = line.trim().split_once(' ').unwrap();
        let (list, immediate) = operands(text);
        let address = |register: usize| known(&registers[register]).expect("a secret address");
        let (sp, len, last) = (address(SP), 4 * list.len(), list[list.len() - 1]);
        // The registers to move, from which address on, and the pointer that then moves.
        let (moved, start, update) = match mnemonic {
            "and" | "eor" if immediate == 0 => {
                let gate = [Bit::bitand, Bit::bitxor][usize::from(mnemonic == "eor")];
                registers[list[0]] = zip(&registers[list[list.len() - 2]], &registers[last], gate);
                continue;
            }
            "sub" if list == [SP] => (&[][..], 0, Some((SP, sp - immediate))),
            "add" if list == [SP] => (&[][..], 0, Some((SP, sp + immediate))),
            "push" => (&list[..], sp - len, Some((SP, sp - len))),
            "pop" => (&list[..], sp, Some((SP, sp + len))),
            "ldm" | "stm" => {
                let moved_on = (list[0], address(list[0]) + len - 4);
                let update = text.contains('!').then_some(moved_on);
                (&list[1..], address(list[0]), update)
            }
            "ldr" | "str" | "ldrd" | "strd" if text.ends_with(']') => {
                assert_eq!(list.len(), mnemonic.len() - 1, "{line}");
                (&list[..list.len() - 1], address(last) + immediate, None)
            }
            _ => panic!("no meaning is known for `{line}`"),
        };
        assert!(moved.is_sorted() || !text.contains('{'), "{line}");
        let frame = if mnemonic == "push" { start } else { sp }..STACK_TOP;
        for (&register, address) in moved.iter().zip((start..).step_by(4)) {
            if mnemonic.starts_with("ld") || mnemonic == "pop" {
                registers[register].clone_from(&memory[&address]);
            } else {
                let replaced = memory.insert(address, registers[register].clone());
                assert!(replaced.is_some() || frame.contains(&address), "{line}");
            }
        }
        if let Some((register, value)) = update {
            registers[register] = constant(value, 32);
        }
        if list.contains(&PC) {
            break;
        }
    }
    let keeps = (4..=11).chain([SP]).all(|it| registers[it] == before[it]);
    assert!(keeps && registers[PC] == before[LR], "{name} returns badly");
    [0, 1, 2].map(|it| pieces(arrays[it].len() / 32, 1, |i| memory[&place(it, i)].clone()))
}
