//! The names of Classic McEliece's parameter sets.

pub const SIZES: [&str; 5] = ["348864", "460896", "6688128", "6960119", "8192128"];
pub const VARIANTS: [&str; 4] = ["", "f", "pc", "pcf"];

/// Each of `sizes` in each of `variants`.
pub fn names(sizes: &[&str], variants: &[&str]) -> Vec<String> {
    let of_size = |size| variants.iter().map(move |it| format!("mceliece{size}{it}"));
    sizes.iter().flat_map(of_size).collect()
}
