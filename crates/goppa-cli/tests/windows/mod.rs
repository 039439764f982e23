//! What differs on Windows: access lists, pipes, and how a process is ended.

use std::{fs::File, io::Write, os::windows::ffi::OsStrExt, process::Stdio, ptr::null_mut, thread};

use windows_sys::Win32::Security::{Authorization::*, *};

use crate::common::*;

/// A file's access list, in the language SDDL.
fn access_list(folder: &Folder, name: &str) -> String {
    let path = Vec::from_iter(folder.path(name).as_os_str().encode_wide().chain([0]));
    let (mut room, mut text) = ([0_u64; 512], null_mut());
    let (descriptor, part) = (room.as_mut_ptr().cast(), DACL_SECURITY_INFORMATION);
    // SAFETY: the path has a terminator, and the descriptor has that length. `text` gets a string.
    unsafe {
        assert_ne!(
            GetFileSecurityW(path.as_ptr(), part, descriptor, 4096, &mut 0),
            0
        );
        let convert = ConvertSecurityDescriptorToStringSecurityDescriptorA;
        assert_ne!(convert(descriptor, 1, part, &mut text, null_mut()), 0);
        std::ffi::CStr::from_ptr(text.cast())
            .to_str()
            .unwrap()
            .into()
    }
}

#[test]
fn only_public_files_are_open_to_others() {
    let folder = Folder::with_exchange("raw");
    let redirected = File::create(folder.path("redirected")).unwrap();
    success(folder.command("identity -o -").stdout(redirected));
    let public = access_list(&folder, "pk");
    for name in ["sk", "ss", "redirected"] {
        let list = access_list(&folder, name);
        // Everyone, the users, and the signed-in users.
        let is_shared = ["WD)", "BU)", "AU)"].iter().any(|it| list.contains(it));
        assert!(!is_shared && list != public, "{name}: {list}");
    }
}

#[test]
fn pipes_carry_every_byte_and_a_killed_command_leaves_no_plaintext() {
    let folder = Folder::new();
    folder.ok("identity -o id --recipient to");
    let plain = Vec::from_iter((0..=255).chain(*b"\r\n\x1a\n").cycle().take(8 << 20));
    let piped = |line| {
        let mut command = folder.command(line);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        (child.stdin.take().unwrap(), child)
    };
    let filter = |line, input: &[u8]| {
        let (mut pipe, child) = piped(line);
        thread::scope(|scope| {
            scope.spawn(move || pipe.write_all(input).unwrap());
            child.wait_with_output().unwrap().stdout
        })
    };
    let file = filter("encrypt -r to", &plain);
    assert!(filter("decrypt -i id", &file) == plain);

    // Ctrl-C ends a process in the same way, with none of its own code run.
    let before = folder.contents();
    let (mut pipe, mut child) = piped("decrypt -i id -o plain");
    pipe.write_all(&file[..file.len() - 1]).unwrap();
    assert_eq!(folder.contents().len(), before.len() + 1, "no draft");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(folder.contents() == before);
}
