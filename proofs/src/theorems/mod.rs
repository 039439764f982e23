//! What is proved. Each function runs code on free inputs, and compares it with a definition.

pub mod decoding;
pub mod fields;
pub mod frodo;
pub mod networks;
pub mod primitives;

use goppa_proved::Kernel::*;

use crate::circuit::{Bit, inputs};
use crate::{machines::Machine, provers::*, words::*};

/// Free values of `bits` bits, each in a wider `slot`.
fn slots(count: usize, bits: usize, slot: usize) -> Word {
    pieces(count, 1, |_| field(&inputs(bits), 0, slot))
}
