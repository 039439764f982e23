//! GF(2^m), written plainly.

/// The field of 2^m elements.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Bits in an element.
    pub m: usize,
}

impl Field {
    /// a b
    pub fn multiply(self, a: u16, b: u16) -> u16 {
        let modulus = match self.m {
            4 => 0x13,
            5 => 0x25,
            6 => 0x43,
            12 => 0x1009,
            13 => 0x201b,
            m => panic!("no field of degree {m}"),
        };
        (0..self.m).rev().fold(0, |sum: u16, i| {
            (sum << 1) ^ ((sum >> (self.m - 1)) * modulus) ^ ((b >> i & 1) * a)
        })
    }

    /// 1/a, and 0 for 0.
    pub fn invert(self, a: u16) -> u16 {
        let square = |x| self.multiply(x, x);
        square((2..self.m).fold(a, |power, _| self.multiply(square(power), a)))
    }

    /// The value at `x` of a polynomial whose lowest coefficient comes first.
    pub fn evaluate(self, polynomial: &[u16], x: u16) -> u16 {
        let step = |sum, coefficient: &u16| self.multiply(sum, x) ^ coefficient;
        polynomial.iter().rev().fold(0, step)
    }

    /// A random element.
    pub fn random(self, random: &mut fastrand::Rng) -> u16 {
        random.u16(..1 << self.m)
    }

    /// Elements side by side in little-endian bytes, as in a packed array.
    pub fn pack(self, elements: &[u16]) -> Vec<u8> {
        let bits = |&element: &u16| (0..self.m).map(move |i| element >> i & 1 == 1);
        to_bytes(&elements.iter().flat_map(bits).collect::<Vec<_>>())
    }

    /// The first `count` elements of such bytes.
    pub fn unpack(self, bytes: &[u8], count: usize) -> Vec<u16> {
        let element = |bits: &[bool]| bits.iter().rev().fold(0, |x, &bit| x << 1 | u16::from(bit));
        to_bits(bytes, count * self.m)
            .chunks(self.m)
            .map(element)
            .collect()
    }
}

/// The first `count` bits, least significant first.
pub fn to_bits(bytes: &[u8], count: usize) -> Vec<bool> {
    (0..count)
        .map(|i| bytes[i / 8] >> (i % 8) & 1 == 1)
        .collect()
}

/// The inverse of [`to_bits`], padded with zeros.
pub fn to_bytes(bits: &[bool]) -> Vec<u8> {
    let byte = |bits: &[bool]| bits.iter().rev().fold(0, |x, &bit| x << 1 | u8::from(bit));
    bits.chunks(8).map(byte).collect()
}
