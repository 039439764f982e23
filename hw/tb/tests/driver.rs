//! The C driver on the host: its key expansion, and its answers to a platform that misbehaves.

use std::process::Command;

use goppa_hardware::{
    code::{SIZES, Size},
    kem::inputs::KeyPair,
    key_seed,
    model::{hardware, run},
    system::firmware::STRICT,
};
use tempfile::TempPath;

fn compile(size: Size, arguments: &[&str]) -> TempPath {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    run(Command::new("gcc")
        .current_dir(hardware().join("driver"))
        .args(STRICT)
        .args(["-O1", "-I.", "goppa_core.c", "goppa_core_expand.c"])
        .args(arguments)
        .arg(format!("-DGOPPA_CORE_SIZE={}", size.number()))
        .arg("-o")
        .arg(&path));
    path
}

#[test]
fn it_expands_a_key_of_each_size_as_the_library_does() {
    for size in SIZES {
        let path = compile(size, &["-shared", "-fPIC"]);
        let secret = KeyPair::new(size, "f", &key_seed(3)).secret;
        let mut words = vec![0u32; 1 << 13];
        // SAFETY: the function has this type, and `words` has room for any size's expansion.
        unsafe {
            let library = libloading::Library::new(&path).unwrap();
            let expand = library.get::<extern "C" fn(*mut u32, *const u8)>(b"goppa_core_expand");
            expand.unwrap()(words.as_mut_ptr(), secret.as_bytes().as_ptr());
        }
        let bytes = Vec::from_iter(words.into_iter().flat_map(u32::to_ne_bytes));
        let expected = secret.expand_for_hardware().unwrap();
        assert!(bytes.starts_with(expected.as_bytes()), "{size:?}");
    }
}

#[test]
fn it_survives_a_platform_that_misbehaves() {
    let program = compile(SIZES[0], &["-Wno-unused-parameter", "../tb/tests/driver.c"]);
    run(&mut Command::new(&program));
}
