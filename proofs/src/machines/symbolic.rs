//! The symbolic back end: a vector whose methods compute nothing, and record what was asked.
//!
//! Kernels move a vector's bytes about as plain memory, so a byte must carry the identity of its
//! eight symbolic bits. It is too small for that, so the kernel runs six times, and in each run a
//! byte holds one sixth of its *label*. No branch or address depends on data, so the runs agree.
//! A byte that is the same in all six is a constant. Half of a label is a checksum, which shows if
//! the kernel computed on a byte behind the vector's back.

use std::{array, cell::RefCell, ops};

use bytemuck::{Pod, Zeroable};
use goppa_arch::{CortexM4, Gfni, Register, Shuffle, Vector, sponge::Sponge};
use goppa_proved::primitives::Primitive::{self, *};

use super::{model, thumb};
use crate::{circuit::Bit, faults, words::*};

const RUNS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    /// With its count, and the number of its operands.
    Primitive(Primitive, usize, usize),
    /// A function of the Cortex-M4's assembly, and its field.
    Assembly(&'static str, usize),
}

#[derive(Default)]
struct Tape {
    run: usize,
    labels: usize,
    operations: Vec<Operation>,
    /// The operands' bytes, one after another.
    bytes: Vec<u8>,
}

thread_local!(static TAPE: RefCell<Tape> = RefCell::default());

fn label(number: usize) -> [u8; RUNS] {
    assert!(number < 1 << 24, "too many labels");
    let [a, b, c, ..] = number.to_le_bytes();
    let checksum = fastrand::Rng::with_seed(number as u64).u64(..);
    let [x, y, z, ..] = checksum.to_le_bytes();
    [a, b, c, a ^ (x | 1), y, z]
}

fn record<T: Pod>(operation: Operation, operands: &[&[u8]]) -> T {
    TAPE.with_borrow_mut(|tape| {
        tape.operations.push(operation);
        operands.iter().for_each(|&bytes| tape.bytes.extend(bytes));
        let mut result = T::zeroed();
        for byte in bytemuck::bytes_of_mut(&mut result) {
            (*byte, tape.labels) = (label(tape.labels)[tape.run], tape.labels + 1);
        }
        result
    })
}

/// What `kernel`, on vectors of `width` bytes, makes of `buffer`.
pub fn run(width: usize, kernel: impl Fn(&mut [u8]), buffer: &[Bit]) -> Word {
    let tapes: [Tape; RUNS] = array::from_fn(|run| {
        let mut words = vec![0u32; buffer.len().div_ceil(32)];
        let bytes = &mut bytemuck::cast_slice_mut(&mut words)[..buffer.len() / 8];
        for (number, bits) in buffer.chunks(8).enumerate() {
            bytes[number] = known(bits).map_or(label(number)[run], |value| value as u8);
        }
        TAPE.with_borrow_mut(|tape| (tape.run, tape.labels) = (run, bytes.len()));
        kernel(bytes);
        let mut tape = TAPE.take();
        tape.bytes.extend(&*bytes);
        tape
    });
    let agree = tapes.iter().all(|it| it.operations == tapes[0].operations);
    assert!(agree, "the kernel's branches depend on its data");

    let (mut labelled, mut place) = (buffer.to_vec(), 0);
    let mut take = |labelled: &[Bit], len: usize| {
        let mut word = Word::with_capacity(8 * len);
        for place in place..place + len {
            let bytes = tapes.each_ref().map(|tape| tape.bytes[place]);
            let number = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], 0]) as usize;
            if bytes == [bytes[0]; RUNS] {
                word.extend(constant(bytes[0].into(), 8));
            } else {
                assert_eq!(bytes, label(number), "the kernel computed on a scalar");
                word.extend(&labelled[8 * number..][..8]);
            }
        }
        place += len;
        word
    };
    for &operation in &tapes[0].operations {
        let result = match operation {
            Operation::Primitive(primitive, count, operands) => {
                let operands = Vec::from_iter((0..operands).map(|_| take(&labelled, width)));
                let mut admissible = operands.clone();
                model::make_admissible(primitive, &mut admissible);
                let is_admissible = admissible == operands || faults::is_planted();
                assert!(is_admissible, "the kernel may misuse {primitive:?}");
                faults::in_code(|| model::apply(primitive, count, &operands))
            }
            Operation::Assembly(name, m) => {
                let arrays = [m, m, 39].map(|words| take(&labelled, 4 * words));
                let after = faults::in_code(|| thumb::call(&format!("{name}_{m}"), &arrays));
                let read_only = if name == "add_scaled" { 1 } else { 2 };
                assert!(after[read_only..] == arrays[read_only..], "{name} writes");
                after[..2].concat()
            }
        };
        labelled.extend(result);
    }
    take(&labelled, buffer.len() / 8)
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Symbolic<const LANES: usize>([u32; LANES]);

fn call<T: Pod, V: Pod, const N: usize>(primitive: Primitive, count: usize, operands: [V; N]) -> T {
    let bytes = bytemuck::bytes_of(&operands);
    record(Operation::Primitive(primitive, count, N), &[bytes])
}

/// Methods that only record. One with a count has it after the semicolon.
macro_rules! recorded {
    ($($method:ident($($operand:ident),* $(; $count:ident: $type:ty)?) -> $result:ty = $name:ident;)*) => {$(
        fn $method(self, $($operand: Self,)* $($count: $type)?) -> $result {
            call($name, 0 $(+ $count as usize)?, [self, $($operand),*])
        }
    )*};
}

macro_rules! operators {
    ($($name:ident: $method:ident($($operand:ident)?) = $primitive:ident;)*) => {$(
        impl<const LANES: usize> ops::$name for Symbolic<LANES> {
            type Output = Self;
            recorded! { $method($($operand)?) -> Self = $primitive; }
        }
    )*};
}

operators! {
    BitAnd: bitand(other) = And;
    BitOr: bitor(other) = Or;
    BitXor: bitxor(other) = Xor;
    Not: not() = Not;
}

impl<const LANES: usize> ops::BitXorAssign for Symbolic<LANES> {
    fn bitxor_assign(&mut self, other: Self) {
        *self = *self ^ other;
    }
}

impl<const LANES: usize> Vector for Symbolic<LANES> {
    type Unaligned = [[u8; 4]; LANES];
    // Between them, the widths take both sides of each choice.
    const MANY_REGISTERS: bool = LANES != 8;
    const FUSES_AND_NOT: bool = LANES == 4;

    fn settle(self) -> Self {
        self
    }

    fn splat(lane: u32) -> Self {
        Self([lane; LANES])
    }

    fn min_max(self, other: Self) -> (Self, Self) {
        call::<[Self; 2], _, _>(MinMax, 0, [self, other]).into()
    }

    fn exchange(self, other: Self, stride: usize) -> (Self, Self) {
        call::<[Self; 2], _, _>(Exchange, stride, [self, other]).into()
    }

    fn top_bits(self) -> u32 {
        call::<Self, _, _>(TopBits, 0, [self]).0[0]
    }

    recorded! {
        shift_up(; count: usize) -> Self = ShiftUp;
        shift_down(; count: usize) -> Self = ShiftDown;
        spread(; bit: usize) -> Self = Spread;
        minus(other) -> Self = Minus;
        equal(other) -> Self = Equal;
        equal_halves(other) -> Self = EqualHalves;
        below(other) -> Self = Below;
        select(ones, zeros) -> Self = Select;
        select_lanes(ones, zeros) -> Self = SelectLanes;
    }
}

impl<const LANES: usize> Shuffle for Symbolic<LANES> {
    fn repeat(bytes: &[u8; 16]) -> Self {
        Self::load(&bytes.repeat(LANES))
    }

    fn splat_byte(byte: u8) -> Self {
        Self::repeat(&[byte; 16])
    }

    fn splat_u64(word: u64) -> Self {
        Self::repeat(&bytemuck::cast([word; 2]))
    }

    fn zip_bytes(self, other: Self) -> (Self, Self) {
        call::<[Self; 2], _, _>(Zip, 0, [self, other]).into()
    }

    fn first_byte(self) -> u8 {
        self.0[0] as u8
    }

    recorded! {
        rotate_u64(; count: u32) -> Self = Rotate;
        look_up(index) -> Self = LookUp;
        look_up_five_bits(fifth, index) -> Self = LookUpFiveBits;
        equal_bytes(other) -> Self = EqualBytes;
        fold_parts() -> Self = FoldParts;
        slide(next) -> Self = Slide;
        nibbles() -> [Self; 2] = Nibbles;
    }
}

impl Gfni for Symbolic<16> {
    type Half = Symbolic<8>;

    recorded! {
        transform(matrices) -> Self = Transform;
        permute_bytes(index) -> Self = PermuteBytes;
        shift_each_up(counts) -> Self = ShiftEachUp;
    }
}

impl Register for Symbolic<1> {
    fn new(bits: usize) -> Self {
        Self([bits as u32])
    }

    fn bits(self) -> usize {
        self.0[0] as usize
    }
}

fn assembly<V: Pod, const M: usize>(name: &'static str, arrays: [&[V]; 3]) -> [[V; M]; 2] {
    record(
        Operation::Assembly(name, M),
        &arrays.map(bytemuck::cast_slice),
    )
}

macro_rules! outside_the_proofs {
    ($($method:ident($($type:ty),*) $(-> $result:ty)?;)*) => {$(
        fn $method($(_: $type),*) $(-> $result)? {
            panic!("of the assembly, only the field's products can be recorded")
        }
    )*};
}

impl CortexM4 for Symbolic<1> {
    fn add_scaled<const M: usize>(sum: &mut [Self; M], a: &[Self; M], multiplier: &[Self; 39]) {
        *sum = assembly("add_scaled", [sum, a, multiplier])[0];
    }

    fn butterfly<const M: usize, const TRANSPOSED: bool>(
        sum: &mut [Self; M],
        a: &mut [Self; M],
        multiplier: &[Self; 39],
    ) {
        let name = ["butterfly", "transposed_butterfly"][usize::from(TRANSPOSED)];
        [*sum, *a] = assembly(name, [sum, a, multiplier]);
    }

    outside_the_proofs! {
        keccak(&mut Sponge);
        encode_lane(usize, u64) -> u64;
        decode_lane(usize, u64) -> u64;
        parities(&[u8], &[u8], usize) -> u32;
        parity(&[u8], &[u8]) -> u32;
        set_bits(&mut [Self; 8], &[Self], usize);
        add_product(&mut [Self], &[Self], &[[u8; 16]]);
        fetch_words(&[Self], &[Self], &[u32]) -> [[u32; 4]; 2];
    }
}
