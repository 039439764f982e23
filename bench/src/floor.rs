//! The least that each operation can cost with AVX2.
//!
//! An encapsulation reads the public key once. The other two are models: they run as many vector
//! instructions as the operation's central arithmetic needs, with no load, store or dependency.

use std::{
    arch::{
        asm,
        x86_64::{__m256i, _mm256_setzero_si256, _mm256_xor_si256},
    },
    hint::black_box,
};

/// Factoring the square block and solving for T, at 1,024 bit products for a look-up and an XOR.
pub fn keygen(size: &str) {
    let (m, n, t) = dimensions(size);
    let r = m * t;
    vector_instructions((r * r * r / 3 + r * r * (n - r)) / 512);
}

/// The field products of four FFTs and Berlekamp-Massey, at 256 for 2m^2 instructions.
pub fn decap(size: &str) {
    let (m, _, t) = dimensions(size);
    let butterflies = t.next_power_of_two().ilog2() as usize * (1 << m) / 2;
    vector_instructions((4 * butterflies + 2 * t * t) * 2 * m * m / 256);
}

/// m, n and t.
fn dimensions(size: &str) -> (usize, usize, usize) {
    let (n, t) = size.split_at(4);
    let n: usize = n.parse().unwrap();
    (
        n.next_power_of_two().ilog2() as usize,
        n,
        t.parse().unwrap(),
    )
}

fn vector_instructions(count: usize) {
    assert!(is_x86_feature_detected!("avx2"));
    for _ in 0..count / 32 {
        // SAFETY: the CPU has AVX2, and the block writes only registers that a call may.
        unsafe {
            asm!(
                ".rept 32",
                "vpxor ymm2, ymm0, ymm1",
                ".endr",
                out("xmm2") _,
                options(nomem, nostack),
            );
        }
    }
    // SAFETY: as above.
    unsafe { asm!("vzeroupper", clobber_abi("C")) }
}

pub fn read_once(key: &[u8]) {
    assert!(is_x86_feature_detected!("avx2"));
    // SAFETY: the CPU has AVX2, and any bytes are a valid vector.
    unsafe { sum(black_box(key).align_to().1) }
}

#[target_feature(enable = "avx2")]
fn sum(blocks: &[[__m256i; 4]]) {
    let mut sums = [_mm256_setzero_si256(); 4];
    for block in blocks {
        for (sum, &vector) in sums.iter_mut().zip(block) {
            *sum = _mm256_xor_si256(*sum, vector);
        }
    }
    black_box(sums);
}
