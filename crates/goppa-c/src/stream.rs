//! `goppa_stream`: an encapsulation to a key that arrives in pieces.

use std::{
    ffi::{c_int, c_void},
    mem::MaybeUninit,
};

use goppa::{Operation, ParameterSet, slices::Encapsulation};

use crate::{
    buffers::{self, Output},
    memory::{self, Memory},
    random::{Callback, Generator},
    set::{self, Set},
    status::{Fault, guard},
};

/// Fields drop in order, so the encapsulation wipes its workspace before that is freed.
struct Stream {
    /// `None` once finished.
    open: Option<Encapsulation<'static>>,
    set: ParameterSet,
    _workspace: Memory,
}

#[unsafe(no_mangle)]
extern "C" fn goppa_stream_new(
    set: Option<&Set>,
    stream: Option<&mut MaybeUninit<*mut Stream>>,
) -> c_int {
    guard(|| memory::new_handle(stream, || start(set, &mut Generator::system())))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_stream_new_with(
    set: Option<&Set>,
    stream: Option<&mut MaybeUninit<*mut Stream>>,
    random: Callback,
    context: *mut c_void,
) -> c_int {
    let random = &mut Generator::Callers(random, context);
    guard(|| memory::new_handle(stream, || start(set, random.checked()?)))
}

fn start(set: Option<&Set>, random: &mut Generator) -> Result<Stream, Fault> {
    let kem = set::kem(set)?;
    let mut workspace = Memory::workspace(kem, Operation::EncapsulateInPieces)?;
    // SAFETY: only `open` uses the bytes, and `Stream` drops it first.
    let open = Encapsulation::start(kem, random, unsafe { workspace.lend() })?;
    Ok(Stream {
        open: Some(open),
        set: kem.set(),
        _workspace: workspace,
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_stream_absorb(
    stream: Option<&mut Stream>,
    piece: *const u8,
    piece_len: usize,
) -> c_int {
    guard(|| {
        let stream = stream.ok_or(Fault::Null)?;
        let open = stream.open.as_mut().ok_or(Fault::StreamFinished)?;
        // SAFETY: the crate's contract.
        let ([], [piece]) = unsafe { buffers::borrow([], [(piece, piece_len)]) }?;
        open.absorb(piece)?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_stream_finish(
    stream: Option<&mut Stream>,
    ciphertext: *mut u8,
    ciphertext_len: usize,
    shared: *mut u8,
    shared_len: usize,
) -> c_int {
    guard(|| {
        let stream = stream.ok_or(Fault::Null)?;
        let open = stream.open.take().ok_or(Fault::StreamFinished)?;
        let outputs = [
            Output::ciphertexts(stream.set, 1, ciphertext, ciphertext_len),
            Output::shared_secrets(stream.set, 1, shared, shared_len),
        ];
        // SAFETY: the crate's contract.
        let ([ciphertext, shared], []) = unsafe { buffers::borrow(outputs, []) }?;
        open.finish(ciphertext, shared)?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_stream_free(stream: *mut Stream) {
    // SAFETY: the crate's contract.
    unsafe { memory::free_handle(stream) };
}
