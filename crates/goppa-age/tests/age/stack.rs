//! Every call fits a small thread, and wipes the stack that it used.

use super::*;

/// Passes each call that handles a secret to `watch`.
fn every_call(watch: &mut dyn FnMut(&mut dyn FnMut())) {
    for person in [&BOB, &FRED] {
        let line = person.identity.encode();
        let fresh = || Identity::decode(line.as_ref()).unwrap();
        watch(&mut || assert_eq!(fresh().encode().as_ref(), line.as_ref()));
        watch(&mut || assert_eq!(fresh().recipient().unwrap(), person.recipient));
        for format in [Format::Binary, Format::Armor] {
            let (to, mut file) = ([&person.recipient], Vec::new());
            watch(&mut || goppa_age::encrypt(to, format, &b"hi"[..], &mut file).unwrap());
            watch(&mut || assert_eq!(open(&fresh(), &file).unwrap(), b"hi"));
        }
    }
    let (long, mut file) = (files::sample(9 * files::CHUNK), Vec::new());
    watch(&mut || {
        goppa_age::par_encrypt([&BOB.recipient], Format::Binary, &long[..], &mut file).unwrap();
    });
    watch(&mut || goppa_age::par_decrypt([&BOB.identity], &file[..], std::io::sink()).unwrap());
}

#[test]
fn every_call_fits_128_kib() {
    let calls = || {
        every_call(&mut |call| call());
        let file = BOB.recipient.encode();
        assert_eq!(Recipient::decode(&file).unwrap(), BOB.recipient);
    };
    let small_thread = std::thread::Builder::new().stack_size(128 << 10);
    small_thread.spawn(calls).unwrap().join().unwrap();
}

/// Most of the secrets are inside other crates, so this asks that nothing at all is left.
#[cfg(all(target_arch = "x86_64", unix))]
#[test]
fn the_stack_is_wiped() {
    use goppa_kit::snapshot::{self, PAINT, WINDOW};

    /// The frames above the guard, which hold no secret.
    const ABOVE: usize = 2 << 10;
    /// The wipe's own return addresses.
    const ALLOWED: usize = 32;
    let bytes_left = |call: &mut dyn FnMut()| {
        let stack = snapshot::after(call).stack.to_vec();
        let below = stack[..WINDOW - ABOVE].iter();
        below.filter(|&&byte| byte != 0 && byte != PAINT).count()
    };
    every_call(&mut |call| {
        let left = bytes_left(call);
        assert!(left <= ALLOWED, "{left} bytes");
    });
    assert!(bytes_left(&mut || _ = std::hint::black_box([1u8; 2 * ABOVE])) > ALLOWED);
}
