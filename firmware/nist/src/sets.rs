//! The functions of `goppa_firmware.h`, for each set in `GOPPA_SET`.

use core::{ffi::c_int, mem::MaybeUninit};

use goppa::embedded_storage_0_3::{self as flash, FlashError};
use goppa::slices::{self, Encapsulation};
use goppa::{Error, Item, Operation, ParameterSet};

use crate::flash::{Callbacks, Driver};
use crate::system::{Output, as_found, lent, random};

const DONE: c_int = 0;
const BAD_RANDOM: c_int = -1;
const BAD_FLASH: c_int = -2;
const BAD_PLACE: c_int = -3;
const BAD_LENGTH: c_int = -4;
const BAD_KEY: c_int = -5;
const BAD_CIPHERTEXT: c_int = -6;
const BAD_STREAM: c_int = -7;

#[inline]
fn status(result: Result<(), Error>) -> c_int {
    match result {
        Ok(()) => DONE,
        Err(Error::Random(_) | Error::RandomStuck) => BAD_RANDOM,
        Err(Error::Length { .. }) => BAD_LENGTH,
        Err(Error::Padding(Item::Ciphertext)) => BAD_CIPHERTEXT,
        Err(_) => BAD_KEY,
    }
}

#[inline]
fn flash_status<E>(result: Result<(), FlashError<E>>) -> c_int {
    match result {
        Ok(()) => DONE,
        Err(FlashError::Kem(error)) => status(Err(error)),
        Err(FlashError::Driver(_)) => BAD_FLASH,
        Err(_) => BAD_PLACE,
    }
}

/// C's `goppa_stream`. Its workspace lives as long as C's contract says.
/// One that is all zeros has ended.
#[repr(C, usize)]
enum Stream {
    Ended = 0,
    Open(Encapsulation<'static>) = 1,
}

const _: () = assert!(
    size_of::<Stream>() <= size_of::<[usize; 8]>() && align_of::<Stream>() <= align_of::<usize>()
);

// SAFETY: Goppa's names are its own.
#[unsafe(no_mangle)]
extern "C" fn goppa_stream_abandon(stream: &mut Stream) {
    *stream = Stream::Ended;
}

/// Whether the header's lengths, in the order of `build.rs`, are enough and not much more.
const fn are_workspaces(set: ParameterSet, stated: [usize; 7]) -> bool {
    let needed = [
        set.workspace_len(Operation::Generate),
        flash::generate_workspace_len::<Driver>(set),
        set.workspace_len(Operation::Encapsulate),
        flash::encapsulate_workspace_len::<Driver>(set),
        set.workspace_len(Operation::EncapsulateInPieces),
        set.workspace_len(Operation::Decapsulate),
        set.workspace_len(Operation::DecapsulateBatch),
    ];
    let mut i = 0;
    while i < needed.len() && needed[i] <= stated[i] && stated[i] <= needed[i] + 128 {
        i += 1;
    }
    i == needed.len()
}

/// Exports each function under the set's prefix. One that has a `workspace` gets C's last two arguments.
macro_rules! export {
    ($prefix:literal $(fn $name:ident($($argument:ident: $type:ty),* $(; $workspace:ident)?) $body:block)*) => {$(
        // SAFETY: Goppa's names are its own.
        #[unsafe(export_name = concat!($prefix, "_", stringify!($name)))]
        unsafe extern "C" fn $name($($argument: $type),* $(, $workspace: *mut u8, len: usize)?) -> c_int {
            // SAFETY: C lends that memory.
            $(let $workspace = unsafe { lent($workspace, len) };)?
            $body
        }
    )*};
}

/// The set is a constant in each function, so that the linker keeps only its scheme and its field.
macro_rules! functions {
    ($set:ident, $prefix:literal, $workspaces:expr) => {
        const _: () = {
            const SET: ParameterSet = ParameterSet::$set;
            const PK: usize = SET.public_key_len();
            const SK: usize = SET.secret_key_len();
            const CT: usize = SET.ciphertext_len();
            const SS: usize = SET.shared_secret_len();
            assert!(are_workspaces(SET, $workspaces), "build.rs has a wrong length");

            export! { $prefix
                fn generate(pk: &mut Output<PK>, sk: &mut Output<SK>; workspace) {
                    status(slices::generate(SET, &mut random, as_found(pk), as_found(sk), workspace))
                }

                fn generate_to_flash(flash: &Callbacks, address: u32, sk: &mut Output<SK>; workspace) {
                    if !flash.can_write_at(address) {
                        return BAD_PLACE;
                    }
                    if !flash.can_write() {
                        return BAD_FLASH;
                    }
                    let driver = &mut Driver::new(flash);
                    flash_status(flash::generate(SET, &mut random, driver, address, as_found(sk), workspace))
                }

                fn encapsulate(ct: &mut Output<CT>, ss: &mut Output<SS>, pk: &[u8; PK]; workspace) {
                    status(slices::encapsulate(SET, pk, &mut random, as_found(ct), as_found(ss), workspace))
                }

                fn encapsulate_from_flash(
                    ct: &mut Output<CT>, ss: &mut Output<SS>, flash: &Callbacks, address: u32; workspace
                ) {
                    let (driver, ct, ss) = (&mut Driver::new(flash), as_found(ct), as_found(ss));
                    flash_status(flash::encapsulate(SET, driver, address, &mut random, ct, ss, workspace))
                }

                fn stream_start(stream: &mut MaybeUninit<Stream>; workspace) {
                    let stream = stream.write(Stream::Ended);
                    status(Encapsulation::start(SET, &mut random, workspace).map(|it| *stream = Stream::Open(it)))
                }

                fn stream_absorb(stream: &mut Stream, piece: *const u8, len: usize) {
                    match stream {
                        Stream::Open(stream) if stream.set() == SET && len == 0 => DONE,
                        Stream::Open(stream) if stream.set() == SET => {
                            // SAFETY: C lends that memory.
                            status(stream.absorb(unsafe { core::slice::from_raw_parts(piece, len) }))
                        }
                        _ => BAD_STREAM,
                    }
                }

                fn stream_finish(stream: &mut Stream, ct: &mut Output<CT>, ss: &mut Output<SS>) {
                    match core::mem::replace(stream, Stream::Ended) {
                        Stream::Open(stream) if stream.set() == SET => status(stream.finish(as_found(ct), as_found(ss))),
                        _ => BAD_STREAM,
                    }
                }

                fn decapsulate(ss: &mut Output<SS>, ct: &[u8; CT], sk: &[u8; SK]; workspace) {
                    status(slices::decapsulate(SET, sk, ct, as_found(ss), workspace))
                }

                fn check_secret_key(sk: &[u8; SK]; workspace) {
                    status(slices::check_secret_key(SET, sk, workspace))
                }
            }
        };
    };
}

include!(concat!(env!("OUT_DIR"), "/sets.rs"));
