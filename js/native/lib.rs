//! The module behind `src/native.ts`, which is its only caller.
//!
//! The host pushes a call's name and arguments, and then makes the call. Results go back through its
//! own functions. Keys stay here, and the host holds their numbers.

mod calls;

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use zeroize::Zeroizing;

use calls::{Object, Value};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Fills at most 64 KiB from the host's cryptographic generator, and tells whether it could.
    fn fill_random(bytes: *mut u8, len: usize) -> bool;
    fn take_bytes(bytes: *const u8, len: usize);
    safe fn take_object(number: u32);
}

#[derive(Default)]
struct State {
    arguments: Vec<Value>,
    objects: BTreeMap<u32, Rc<Object>>,
    /// A number is never given twice, so a freed key cannot come to mean another.
    issued: u32,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

fn give_bytes(bytes: &[u8]) {
    // SAFETY: the host only copies this slice.
    unsafe { take_bytes(bytes.as_ptr(), bytes.len()) }
}

fn give_object(object: Object) {
    take_object(STATE.with_borrow_mut(|state| {
        state.issued = state.issued.strict_add(1);
        state.objects.insert(state.issued, Rc::new(object));
        state.issued
    }));
}

/// Adds an argument of `len` bytes, and gives their place for the host to fill. Without the memory for
/// them it drops all arguments, and gives null.
#[unsafe(no_mangle)]
extern "C" fn push_bytes(len: usize) -> *mut u8 {
    STATE.with_borrow_mut(|state| {
        let mut bytes = Zeroizing::new(Vec::new());
        if bytes.try_reserve_exact(len).is_err() {
            state.arguments.clear();
            return std::ptr::null_mut();
        }
        bytes.resize(len, 0);
        let place = bytes.as_mut_ptr();
        state.arguments.push(Value::Bytes(bytes));
        place
    })
}

#[unsafe(no_mangle)]
extern "C" fn push_object(number: u32) {
    STATE.with_borrow_mut(|state| {
        let object = state.objects.get(&number).cloned();
        state
            .arguments
            .push(object.map_or(Value::Freed, Value::Object));
    });
}

/// Tells whether the call succeeded. If not, its last two results are the error's code and message.
#[unsafe(no_mangle)]
extern "C" fn call() -> bool {
    let arguments = STATE.with_borrow_mut(|state| std::mem::take(&mut state.arguments));
    let outcome = calls::run(&arguments).map_err(|failure| {
        give_bytes(failure.code.as_bytes());
        give_bytes(failure.message.as_bytes());
    });
    outcome.is_ok()
}

#[unsafe(no_mangle)]
extern "C" fn free_object(number: u32) {
    STATE.with_borrow_mut(|state| state.objects.remove(&number));
}

/// The crate `getrandom` calls this for the system's generator.
///
/// # Safety
/// `bytes` is valid for writing `len` bytes.
#[unsafe(no_mangle)]
unsafe extern "Rust" fn __getrandom_v03_custom(
    bytes: *mut u8,
    len: usize,
) -> Result<(), getrandom::Error> {
    // SAFETY: the caller's word. The host writes only these.
    match unsafe { fill_random(bytes, len) } {
        true => Ok(()),
        false => Err(getrandom::Error::UNSUPPORTED),
    }
}
