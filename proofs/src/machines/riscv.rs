//! Runs the kernels as compiled for RV32IM, on symbolic bits. So it sees scalar code too, and it
//! fails if a branch, an address, a shift's count or a division depends on any input.

use goppa_proved::Call;
use object::{Object, ObjectSegment};

use crate::circuit::{Bit, ZERO};
use crate::words::*;

const CALL: usize = 0x100;
const BUFFER: usize = 0x8_0000;
const STACK_TOP: usize = 0xa_0000;

fn public(word: &[Bit]) -> usize {
    known(word).expect("a branch, an address, a count or a division depends on an input")
}

fn extended(word: &[Bit], bits: usize, is_signed: bool) -> Word {
    let top = word[word.len() - 1];
    let sign = if is_signed { top } else { ZERO };
    [word, &vec![sign; bits - word.len()]].concat()
}

fn less(a: &[Bit], b: &[Bit], is_signed: bool) -> Bit {
    below(a, b) ^ if is_signed { a[31] ^ b[31] } else { ZERO }
}

fn multiply_or_divide(function: usize, a: &[Bit], b: &[Bit]) -> Word {
    let bits = if function == 0 { 32 } else { 64 };
    match function {
        5 => return constant(public(a) / public(b), 32),
        7 => return constant(public(a) % public(b), 32),
        _ => assert!(function < 4, "a signed division"),
    }
    let [a, b] = [(a, 3), (b, 2)].map(|(word, unsigned)| extended(word, bits, function < unsigned));
    let rows = (0..bits).filter(|&i| b[i] != ZERO);
    let row = |i: usize| select(b[i], &field(&a, -(i as isize), bits), &zeros(bits));
    rows.fold(zeros(bits), |sum, i| add(&sum, &row(i)))[bits - 32..].to_vec()
}

/// What `call`, in the ELF file `program`, makes of `buffer`.
pub fn run(program: &[u8], call: Call, buffer: &[Bit]) -> Word {
    let file = object::File::parse(program).unwrap();
    let mut memory = vec![ZERO; 8 * STACK_TOP];
    let store = |memory: &mut [Bit], address: usize, bits: &[Bit]| {
        memory[8 * address..][..bits.len()].copy_from_slice(bits);
    };
    for segment in file.segments() {
        assert!(segment.address() + segment.size() < BUFFER as u64);
        let bytes = segment.data().unwrap();
        let bits = pieces(bytes.len(), 1, |i| constant(bytes[i].into(), 8));
        store(&mut memory, segment.address() as usize, &bits);
    }
    let words = [&[call.kernel as usize][..], &call.sizes].concat();
    store(&mut memory, CALL, &pieces(4, 1, |i| constant(words[i], 32)));
    store(&mut memory, BUFFER, buffer);

    let mut x = vec![constant(0, 32); 32];
    [x[2], x[10], x[11]] = [STACK_TOP, CALL, BUFFER].map(|address| constant(address, 32));
    // It returns to address 0.
    let mut pc = file.entry() as usize;
    while pc != 0 {
        let code = public(&memory[8 * pc..][..32]);
        let part = |first: usize, bits: usize| code >> first & ((1 << bits) - 1);
        // Immediates have their sign in the instruction's top bit.
        let signed = |low: usize, bits: usize| low.wrapping_sub(part(31, 1) << bits);
        let (function, a, b) = (part(12, 3), &x[part(15, 5)], &x[part(20, 5)]);
        let from_a = |offset: usize| public(a).wrapping_add(offset) as u32 as usize;
        let (immediate, mut next) = (signed(part(20, 11), 11), pc + 4);
        let result = match part(0, 7) {
            0x37 => Some(constant(code & !0xfff, 32)),
            0x17 => Some(constant(pc + (code & !0xfff), 32)),
            0x6f => {
                let offset = part(12, 8) << 12 | part(20, 1) << 11 | part(21, 10) << 1;
                next = pc.wrapping_add(signed(offset, 20));
                Some(constant(pc + 4, 32))
            }
            0x67 => {
                next = from_a(immediate) & !1;
                Some(constant(pc + 4, 32))
            }
            0x63 => {
                let holds = [equal(a, b), ZERO, less(a, b, true), less(a, b, false)][function / 2];
                let offset = part(7, 1) << 11 | part(25, 6) << 5 | part(8, 4) << 1;
                if public(&[holds]) != function % 2 {
                    next = pc.wrapping_add(signed(offset, 12));
                }
                None
            }
            0x03 => {
                let loaded = &memory[8 * from_a(immediate)..][..8 << (function % 4)];
                Some(extended(loaded, 32, function < 4))
            }
            0x23 => {
                let address = from_a(signed(part(25, 6) << 5 | part(7, 5), 11));
                store(&mut memory, address, &b[..8 << function]);
                None
            }
            0x33 if part(25, 7) == 1 => Some(multiply_or_divide(function, a, b)),
            opcode @ (0x13 | 0x33) => {
                let (immediate, is_other) = (&constant(immediate, 32), part(30, 1) == 1);
                let b = if opcode == 0x33 { b } else { immediate };
                Some(match function {
                    0 if opcode == 0x33 && is_other => subtract(a, b),
                    0 => add(a, b),
                    1 => field(a, -(public(&b[..5]) as isize), 32),
                    2 | 3 => field(&[less(a, b, function == 2)], 0, 32),
                    4 => xor(a, b),
                    5 => extended(&a[public(&b[..5])..], 32, is_other),
                    6 => zip(a, b, |a, b| a | b),
                    _ => zip(a, b, |a, b| a & b),
                })
            }
            _ => panic!("the kernel panicked, or has the unknown instruction {code:#x}"),
        };
        if let Some(result) = result.filter(|_| part(7, 5) != 0) {
            x[part(7, 5)] = result;
        }
        pc = next;
    }
    memory[8 * BUFFER..][..buffer.len()].to_vec()
}
