//! The least that an encapsulation can cost: reading the public key once.

use std::{
    arch::x86_64::{__m256i, _mm256_setzero_si256, _mm256_xor_si256},
    hint::black_box,
};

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
