//! Full disks and terminals.

use std::{
    io::{Read, Write},
    thread,
    time::Duration,
};

use super::*;

#[test]
fn a_full_disk_leaves_no_file() {
    let folder = with_file();
    for line in [format!("{ENCRYPT} plain"), format!("{DECRYPT} file")] {
        let to_full = format!("{line} --output /dev/full");
        folder.fails(&to_full, 1, &["/dev/full: No space"]);

        // A limit on file size fails a regular file's write part way, as a full disk does.
        let mut limited = folder.shell(&format!("ulimit -f 100 && goppa {line} --output new"));
        folder.command_fails(&mut limited, 1, &["new: File too large"]);
    }
}

#[test]
fn only_armour_goes_to_a_terminal() {
    // Nothing reads the screen, which has room only for a short stanza.
    let folder = with_mceliece_file();
    folder.write("note", "hello");
    let (_screen, program) = terminal();
    let on_terminal = |line: String| {
        let mut command = folder.command(&line);
        command.stdout(program.try_clone().unwrap());
        command
    };
    for line in [format!("{ENCRYPT} note"), format!("{DECRYPT} file")] {
        folder.command_fails(&mut on_terminal(line), 2, &["is a terminal"]);
    }
    success(&mut on_terminal(format!("{ENCRYPT} --armor note")));
}

#[test]
fn long_work_shows_a_bar_only_on_a_terminal() {
    let folder = with_file();
    let slow_work = |errors: Stdio| {
        let mut command = folder.command(&format!("{ENCRYPT} --output new --force"));
        let command = command.env("TERM", "xterm").stdin(Stdio::piped());
        let mut child = command.stderr(errors).spawn().unwrap();
        for pause in [600, 0] {
            let pipe = child.stdin.as_mut().unwrap();
            pipe.write_all(&folder.read("plain")).unwrap();
            thread::sleep(Duration::from_millis(pause));
        }
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success());
        output.stderr
    };
    assert_eq!(slow_work(Stdio::piped()), b"");

    let (mut screen, program) = terminal();
    slow_work(program.into());
    let mut shown = Vec::new();
    // Reading ends in an error once the other side is closed.
    let _ = screen.read_to_end(&mut shown);
    assert!(String::from_utf8_lossy(&shown).contains("B/s"));
}
