//! Goppa codes: the five sizes, and a secret key in the form that the hardware holds.

use goppa::{ParameterSet, SecretKey};

use crate::field::{Field, to_bits};

/// A code's dimensions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    /// Bits in a field element.
    pub m: usize,
    /// The code's length.
    pub n: usize,
    /// The number of errors.
    pub t: usize,
}

/// Classic McEliece's sizes, smallest first.
pub const SIZES: [Size; 5] = [
    Size::new(12, 3488, 64),
    Size::new(13, 4608, 96),
    Size::new(13, 6688, 128),
    Size::new(13, 6960, 119),
    Size::new(13, 8192, 128),
];

impl Size {
    /// Any size, also one that only tests use.
    pub const fn new(m: usize, n: usize, t: usize) -> Self {
        Self { m, n, t }
    }

    /// Such as 6960119.
    pub fn number(self) -> usize {
        format!("{}{}", self.n, self.t).parse().unwrap()
    }

    /// Rows of the parity-check matrix.
    pub fn r(self) -> usize {
        self.m * self.t
    }

    /// GF(2^m).
    pub fn field(self) -> Field {
        Field { m: self.m }
    }

    /// The parameter set with `suffix`: none, `f`, `pc` or `pcf`.
    pub fn set(self, suffix: &str) -> ParameterSet {
        format!("mceliece{}{suffix}", self.number())
            .parse()
            .unwrap()
    }

    /// The parameters `M`, `N` and `T`.
    pub fn parameters(self) -> Vec<(&'static str, usize)> {
        vec![("M", self.m), ("N", self.n), ("T", self.t)]
    }
}

/// A Goppa code.
#[derive(Clone, Debug, PartialEq)]
pub struct Code {
    /// Its dimensions.
    pub size: Size,
    /// The t + 1 coefficients of g, lowest first.
    pub goppa: Vec<u16>,
    /// The n elements of the support.
    pub support: Vec<u16>,
}

impl Code {
    /// The code of a secret key, read as the specification describes it.
    pub fn of(size: Size, secret: &SecretKey) -> Self {
        let Size { m, n, t } = size;
        let (goppa, control) = secret.as_bytes()[40..].split_at(2 * t);
        let coefficient = |pair: &[u8]| u16::from_le_bytes([pair[0], pair[1]]);

        let mut order: Vec<u16> = (0..1 << m).collect();
        let mut control = to_bits(control, (2 * m - 1) << (m - 1)).into_iter();
        for stride in (0..m).chain((0..m - 1).rev()).map(|log| 1 << log) {
            for x in (0..1 << m).filter(|x| x & stride == 0) {
                if control.next().unwrap() {
                    order.swap(x, x + stride);
                }
            }
        }
        let element = |index: &u16| index.reverse_bits() >> (16 - m);
        Self {
            size,
            goppa: goppa.chunks(2).map(coefficient).chain([1]).collect(),
            support: order[..n].iter().map(element).collect(),
        }
    }

    /// A random code with t of 2 or 3, where having no root makes g irreducible.
    pub fn small(size: Size, random: &mut fastrand::Rng) -> Self {
        assert!(matches!(size.t, 2 | 3));
        let field = size.field();
        let mut support: Vec<u16> = (0..1 << size.m).collect();
        let goppa = loop {
            let lower = (0..size.t).map(|_| field.random(random));
            let goppa: Vec<u16> = lower.chain([1]).collect();
            if support.iter().all(|&x| field.evaluate(&goppa, x) != 0) {
                break goppa;
            }
        };
        random.shuffle(&mut support);
        support.truncate(size.n);
        Self {
            size,
            goppa,
            support,
        }
    }

    /// The sums of alpha^i / g(alpha)^`power` over the support at `positions`, for i below `count`.
    pub fn syndromes(&self, positions: &[usize], power: usize, count: usize) -> Vec<u16> {
        let field = self.size.field();
        let mut sums = vec![0; count];
        for alpha in positions.iter().map(|&position| self.support[position]) {
            let inverse = field.invert(field.evaluate(&self.goppa, alpha));
            let mut term = (0..power).fold(1, |term, _| field.multiply(term, inverse));
            for sum in &mut sums {
                *sum ^= term;
                term = field.multiply(term, alpha);
            }
        }
        sums
    }
}
