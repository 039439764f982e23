//! What a real board's HAL would give. QEMU's board has no flash controller and no generator.

#[path = "../../../crates/goppa/tests/flash/model.rs"]
mod model;

use core::panic::PanicInfo;

use cortex_m_semihosting::{debug, heprintln, nr::open::R_BINARY, syscall};
use goppa::Failure;

pub type Flash = model::Stm32l4r5<'static>;

/// A model of the STM32L4R5's flash.
///
/// # Safety
/// Call it once.
pub unsafe fn flash() -> Flash {
    const EXTERNAL_RAM: usize = 0x2100_0000;
    // SAFETY: the board has 16 MiB there, which `memory.x` gives to nothing else.
    Flash::new(unsafe { &mut *(EXTERNAL_RAM as *mut [u8; model::MEMORY_LEN]) })
}

/// The host's generator.
pub fn random(bytes: &mut [u8]) -> Result<(), Failure> {
    let path = c"/dev/urandom";
    // SAFETY: the host reads only the path, and writes only `bytes`.
    let unread = unsafe {
        let file = syscall!(OPEN, path.as_ptr(), R_BINARY, path.count_bytes());
        let unread = syscall!(READ, file, bytes.as_mut_ptr(), bytes.len());
        syscall!(CLOSE, file);
        unread
    };
    if unread == 0 {
        Ok(())
    } else {
        Err(Failure::new())
    }
}

pub fn exit(status: debug::ExitStatus) -> ! {
    loop {
        debug::exit(status);
    }
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    heprintln!("{}", info);
    exit(debug::EXIT_FAILURE)
}
