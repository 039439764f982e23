//! The names of the parameter sets.

pub const SIZES: [&str; 5] = ["348864", "460896", "6688128", "6960119", "8192128"];
pub const VARIANTS: [&str; 4] = ["", "f", "pc", "pcf"];

/// Each of `sizes` in each of `variants`.
pub fn names(sizes: &[&str], variants: &[&str]) -> Vec<String> {
    let of_size = |size| variants.iter().map(move |it| format!("mceliece{size}{it}"));
    sizes.iter().flat_map(of_size).collect()
}

/// Each of FrodoKEM's `sizes`, with each generator, after each of `prefixes`.
pub fn frodo_names(prefixes: &[&str], sizes: &[u32]) -> Vec<String> {
    let mut names = Vec::new();
    for prefix in prefixes {
        for size in sizes {
            names.extend(["AES", "SHAKE"].map(|it| format!("{prefix}FrodoKEM-{size}-{it}")));
        }
    }
    names
}
