//! Leaks, for showing that a check can fail.

use std::hint::black_box;

static TABLE: [i32; 256] = [0; 256];

/// For Memcheck's programs: the leak that `--plant-branch` or `--plant-index` asks for.
pub fn chosen() -> Option<fn(u8)> {
    let mut plants = [
        ("--plant-branch", branch as fn(u8)),
        ("--plant-index", index),
    ]
    .into_iter();
    plants.find_map(|(flag, plant)| crate::has_flag(flag).then_some(plant))
}

#[inline(never)]
pub fn branch(secret: u8) {
    if secret & 1 == 1 {
        black_box(secret);
    }
}

#[inline(never)]
pub fn index(secret: u8) {
    black_box(black_box(&TABLE)[usize::from(secret)]);
}

#[inline(never)]
pub fn division(secret: u8) {
    black_box(u32::from(secret) / black_box(3));
}

/// Most settings turn this into a multiplication.
#[inline(never)]
pub fn division_by_a_constant(secret: u8) {
    black_box(black_box(u32::from(secret)) / 3329);
}

/// Only the last lane's address depends on the secret.
#[cfg(target_arch = "x86_64")]
pub fn gather(secret: u8) {
    use std::arch::x86_64::*;
    assert!(is_x86_feature_detected!("avx2"));
    // SAFETY: the CPU has AVX2, and a byte indexes the table.
    unsafe {
        let indices = black_box(_mm256_set_epi32(secret.into(), 0, 0, 0, 0, 0, 0, 0));
        black_box(_mm256_i32gather_epi32::<4>(
            black_box(TABLE.as_ptr()),
            indices,
        ));
    }
}

/// Only the last lane's mask depends on the secret.
#[cfg(target_arch = "x86_64")]
pub fn mask(secret: u8) {
    assert!(is_x86_feature_detected!("avx512f"));
    // SAFETY: the CPU has AVX-512, and the table has sixteen entries to load.
    unsafe {
        std::arch::asm!(
            "kmovw k1, {:e}", "vmovdqu32 zmm0 {{k1}}, [{}]",
            in(reg) u32::from(secret) << 15, in(reg) &TABLE, out("k1") _, out("xmm0") _,
        );
    }
}
