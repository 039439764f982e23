//! The kernels as a RISC-V program on the portable back end, for the prover to interpret.

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
mod program {
    use goppa_arch::Word;
    use goppa_proved::{Call, InWords};

    #[unsafe(no_mangle)]
    extern "C" fn _start(call: &Call, bytes: &mut [u8; 1 << 16]) {
        call.run_with_scalars::<InWords<Word>>(bytes);
    }

    /// The prover refuses this instruction.
    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo) -> ! {
        // SAFETY: it traps.
        unsafe { core::arch::asm!("ebreak", options(noreturn)) }
    }
}

#[cfg(not(target_os = "none"))]
fn main() {
    eprintln!("this program is for riscv32im: use `cargo xtask check proofs`");
}
