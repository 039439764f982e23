//! Symbolic bits. Computing with them records a circuit of ANDs and XORs, one for each thread.

use std::{
    cell::RefCell,
    collections::HashMap,
    ops::{BitAnd, BitOr, BitXor, Not},
};

use crate::faults::{self, Fault};

/// Twice a gate's number, plus one if it is complemented. Gate 0 is the constant 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(u32);

pub const ZERO: Bit = Bit(0);
pub const ONE: Bit = Bit(1);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Gate {
    Input,
    And(Bit, Bit),
    Xor(Bit, Bit),
}

/// Equal gates are merged up to here. Only the FFT has more, and it has none to merge.
const MERGED_GATES: usize = 1 << 20;

thread_local! {
    static CIRCUIT: RefCell<(Vec<Gate>, HashMap<Gate, Bit>)> = RefCell::default();
}

/// Forgets every gate.
pub fn clear() {
    CIRCUIT.set((vec![Gate::Input], HashMap::new()));
}

/// Lends the gates. Each comes after its operands.
pub fn with_gates<T>(work: impl FnOnce(&[Gate]) -> T) -> T {
    CIRCUIT.with_borrow(|(gates, _)| work(gates))
}

fn record(gate: Gate) -> Bit {
    CIRCUIT.with_borrow_mut(|(gates, known)| {
        let new = Bit::of_gate(gates.len());
        let is_merged = gate != Gate::Input && gates.len() < MERGED_GATES;
        let bit = if is_merged {
            *known.entry(gate).or_insert(new)
        } else {
            new
        };
        if bit == new {
            gates.push(gate);
        }
        bit
    })
}

/// Bits that may have any values.
pub fn inputs(count: usize) -> Vec<Bit> {
    (0..count).map(|_| record(Gate::Input)).collect()
}

impl Bit {
    pub fn of_gate(gate: usize) -> Self {
        Self(u32::try_from(2 * gate).unwrap())
    }

    pub fn gate(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_complemented(self) -> bool {
        self.0 & 1 == 1
    }

    /// `yes` if this bit is set, and else `no`.
    pub fn select(self, yes: Self, no: Self) -> Self {
        match self {
            ZERO => no,
            ONE => yes,
            _ => no ^ self & (yes ^ no),
        }
    }
}

impl From<bool> for Bit {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl Not for Bit {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl BitAnd for Bit {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        let (mut low, high) = (self.min(other), self.max(other));
        if low <= ONE && high > ONE && faults::strikes(Fault::WrongConstant) {
            low = !low;
        }
        match low {
            _ if low == ZERO || low == !high => ZERO,
            _ if low == ONE || low == high => high,
            _ => record(Gate::And(low, high)),
        }
    }
}

impl BitOr for Bit {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}

impl BitXor for Bit {
    type Output = Self;
    fn bitxor(self, other: Self) -> Self {
        let [low, high] = [self.min(other), self.max(other)].map(|bit| Self(bit.0 & !1));
        let sum = match low {
            _ if low == high => ZERO,
            _ if low == ZERO || faults::strikes(Fault::DroppedTerm) => high,
            _ => record(Gate::Xor(low, high)),
        };
        Self(sum.0 ^ (self.0 ^ other.0) & 1)
    }
}
