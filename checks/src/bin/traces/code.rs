//! The program's own code, in memory. It is linked statically, so that is all the code there is.

use std::slice;

use libc::{Elf64_Phdr, PROT_EXEC, PROT_READ, PROT_WRITE};

const PAGE: usize = 4096;

pub fn image_start() -> usize {
    unsafe extern "C" {
        /// The linker puts this at the program's first byte.
        safe static __ehdr_start: u8;
    }
    (&raw const __ehdr_start).addr()
}

pub fn executable_segment() -> &'static [u8] {
    // SAFETY: the kernel's auxiliary vector describes this program's headers, and they its segments.
    unsafe {
        let start = libc::getauxval(libc::AT_PHDR) as *const Elf64_Phdr;
        let headers = slice::from_raw_parts(start, libc::getauxval(libc::AT_PHNUM) as usize);
        let mut executable = headers.iter().filter(|it| it.p_flags & libc::PF_X != 0);
        let (Some(segment), None) = (executable.next(), executable.next()) else {
            panic!("the code is not one segment");
        };
        let address = image_start() + segment.p_vaddr as usize;
        slice::from_raw_parts(address as *const u8, segment.p_memsz as usize)
    }
}

/// Lets these bytes be both written and run.
pub fn make_writable(address: usize, len: usize) {
    let (slack, access) = (address % PAGE, PROT_READ | PROT_WRITE | PROT_EXEC);
    // SAFETY: this takes no access away.
    let status = unsafe { libc::mprotect((address - slack) as _, len + slack, access) };
    assert_eq!(status, 0, "cannot write code");
}
