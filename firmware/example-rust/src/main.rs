//! A key exchange in 640 KiB of RAM, with a public key of 1 MB in flash.

#![no_std]
#![no_main]

mod board;

// Semihosting needs its critical section.
use cortex_m as _;
use cortex_m_rt::entry;
use cortex_m_semihosting::{debug, hprintln};
use goppa::embedded_storage_0_3 as flash;
use goppa::{Backend, ParameterSet, slices};

use board::{Flash, random};

const SET: ParameterSet = ParameterSet::McEliece6688128f;

/// Where the public key starts in flash: any page.
const KEY_OFFSET: u32 = 512 << 10;

/// Key generation needs the most, and the other operations can use the same bytes.
const WORKSPACE_LEN: usize = flash::generate_workspace_len::<Flash>(SET);

#[entry]
fn main() -> ! {
    // `entry` turns these into `&mut` references.
    static mut WORKSPACE: [u8; WORKSPACE_LEN] = [0; WORKSPACE_LEN];
    static mut SECRET: [u8; SET.secret_key_len()] = [0; SET.secret_key_len()];
    // SAFETY: this is the only call.
    let part = &mut unsafe { board::flash() };

    hprintln!("{} on {}", SET, Backend::best());
    flash::generate(SET, &mut random, part, KEY_OFFSET, SECRET, WORKSPACE).unwrap();
    hprintln!("{} bytes of public key are in flash", SET.public_key_len());

    let mut ciphertext = [0; SET.ciphertext_len()];
    let mut sent = [0; SET.shared_secret_len()];
    flash::encapsulate(
        SET,
        part,
        KEY_OFFSET,
        &mut random,
        &mut ciphertext,
        &mut sent,
        WORKSPACE,
    )
    .unwrap();

    let mut received = [0; SET.shared_secret_len()];
    slices::decapsulate(SET, SECRET, &ciphertext, &mut received, WORKSPACE).unwrap();
    assert!(sent == received);
    hprintln!("both sides have the same secret");
    board::exit(debug::EXIT_SUCCESS)
}
