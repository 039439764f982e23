//! A breakpoint on every division in the program, so that a trace of those alone runs at full speed.

use std::slice;

use iced_x86::{Decoder, DecoderOptions, Mnemonic};
use libc::{Elf64_Phdr, PROT_EXEC, PROT_READ, PROT_WRITE, REG_EFL, REG_RIP, mcontext_t};

const BREAKPOINT: u8 = 0xcc;
const TRAP_FLAG: i64 = 0x100;
const PAGE: usize = 4096;

/// At opt-level z some loops divide millions of times, and a secret would show long before.
const HITS: u32 = 4096;

struct Site {
    address: usize,
    first_byte: u8,
    hits_left: u32,
}

pub struct Breakpoints {
    /// In the order of their addresses.
    sites: Vec<Site>,
    are_set: bool,
    /// The one that is lifted while its division runs.
    lifted: Option<usize>,
}

/// The program's code, made writable. It is linked statically, so that is all the code there is.
fn code() -> &'static [u8] {
    // SAFETY: the kernel's auxiliary vector describes this program's headers, and they its segments.
    unsafe {
        let start = libc::getauxval(libc::AT_PHDR) as *const Elf64_Phdr;
        let headers = slice::from_raw_parts(start, libc::getauxval(libc::AT_PHNUM) as usize);
        let mut executable = headers.iter().filter(|it| it.p_flags & libc::PF_X != 0);
        let (Some(segment), None) = (executable.next(), executable.next()) else {
            panic!("the code is not one segment");
        };
        let (address, len) = (
            crate::image_start() + segment.p_vaddr as usize,
            segment.p_memsz as usize,
        );
        let (slack, access) = (address % PAGE, PROT_READ | PROT_WRITE | PROT_EXEC);
        assert_eq!(
            libc::mprotect((address - slack) as _, len + slack, access),
            0
        );
        slice::from_raw_parts(address as *const u8, len)
    }
}

fn write(address: usize, byte: u8) {
    // SAFETY: the address is a site, in writable code, and the byte its own or a breakpoint.
    unsafe { (address as *mut u8).write_volatile(byte) }
}

impl Breakpoints {
    pub fn on_divisions() -> Self {
        let code = code();
        let start = code.as_ptr().addr();
        let sites = Decoder::with_ip(64, code, start as u64, DecoderOptions::NONE)
            .into_iter()
            .filter(|it| matches!(it.mnemonic(), Mnemonic::Div | Mnemonic::Idiv))
            .map(|it| Site {
                address: it.ip() as usize,
                first_byte: code[it.ip() as usize - start],
                hits_left: 0,
            });
        Self {
            sites: sites.collect(),
            are_set: false,
            lifted: None,
        }
    }

    pub fn toggle(&mut self) {
        self.are_set = !self.are_set;
        for site in &mut self.sites {
            site.hits_left = HITS;
            write(
                site.address,
                if self.are_set {
                    BREAKPOINT
                } else {
                    site.first_byte
                },
            );
        }
    }

    /// Handles a trap, and tells whether a division is about to run. It then runs as a single step,
    /// whose own trap puts the breakpoint back.
    pub fn is_at_division(&mut self, context: &mut mcontext_t) -> bool {
        context.gregs[REG_EFL as usize] ^= TRAP_FLAG;
        if let Some(index) = self.lifted.take() {
            let site = &mut self.sites[index];
            site.hits_left -= 1;
            if site.hits_left > 0 {
                write(site.address, BREAKPOINT);
            }
            return false;
        }
        context.gregs[REG_RIP as usize] -= 1;
        let address = context.gregs[REG_RIP as usize] as usize;
        let index = self
            .sites
            .binary_search_by_key(&address, |site| site.address);
        let index = index.expect("a breakpoint of ours");
        write(address, self.sites[index].first_byte);
        self.lifted = Some(index);
        true
    }
}
