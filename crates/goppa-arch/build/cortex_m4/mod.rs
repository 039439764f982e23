//! The Cortex-M4 kernels, as programs that write Thumb-2 assembly.
//!
//! Each kernel needs all fourteen registers, of which the compiler reserves some and spills others.
//! They use the integer unit only, so they run with the FPU off. No branch, address or condition
//! depends on a secret. `src/backend/cortex_m4.rs` states what each computes.

/// Appends instructions, each a format string.
macro_rules! emit {
    ($code:expr, $($line:literal),+ $(,)?) => {{
        $($code.push_str(&format!(concat!("    {}", "\n"), format_args!($line)));)+
    }};
}

mod encap;
mod frodo;
pub mod keccak;
mod matrix;
mod multiplier;

pub fn kernels() -> String {
    let in_field = |m: usize| {
        let (product, sum) = (multiplier::add_scaled(m), multiplier::add_back(m));
        function(&format!("add_scaled_{m}"), 6, product.clone())
            + &function(&format!("butterfly_{m}"), 6, product.clone() + &sum)
            + &function(&format!("transposed_butterfly_{m}"), 6, sum + &product)
    };
    [
        in_field(12),
        in_field(13),
        function("keccak", keccak::LOCALS, keccak::permute()),
        function("parities_aligned", 1, encap::parities(true)),
        function("parities_unaligned", 1, encap::parities(false)),
        function("parity_aligned", 0, encap::parity(true)),
        function("parity_unaligned", 0, encap::parity(false)),
        function("set_bits", 0, encap::set_bits()),
        function("add_product", matrix::PRODUCT_LOCALS, matrix::add_product()),
        function("fetch_words", 0, matrix::fetch_words()),
        function("aes", 2, frodo::aes()),
        function("add_two_rows", frodo::tile_locals(1), frodo::add_tile(1)),
        function("add_eight_rows", frodo::tile_locals(4), frodo::add_tile(4)),
        function("add_dots", 0, frodo::add_dots()),
        function("copy_state", 0, frodo::copy_state()),
    ]
    .concat()
}

/// A function in a section of its own, so that the linker drops it if it is unused. The body may
/// change any register. It finds `locals` words at `sp`, and its four arguments above them.
fn function(name: &str, locals: usize, body: String) -> String {
    let (name, frame) = (format!("goppa_m4_{name}"), 4 * locals);
    let mut code = String::new();
    emit!(
        code,
        ".pushsection .text.{name}, \"ax\", %progbits",
        ".p2align 2"
    );
    emit!(
        code,
        ".global {name}",
        ".hidden {name}",
        ".type {name}, %function",
        ".thumb_func"
    );
    emit!(code, "{name}:", "push {{r0-r11, lr}}", "sub sp, #{frame}");
    code += &body;
    emit!(
        code,
        "add sp, #{frame} + 16",
        "pop {{r4-r11, pc}}",
        ".ltorg"
    );
    emit!(code, ".size {name}, . - {name}", ".popsection");
    code
}
