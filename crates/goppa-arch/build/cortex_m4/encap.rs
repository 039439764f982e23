//! Encapsulation's loops.

/// r0: rows, r1: the tail, r2: bytes in a row, r3: the end of the rows, three at a time. Returns
/// their parities at the top of r0, the last row highest.
///
/// Three words of the tail meet three words each of three rows. Only aligned rows can use `ldm`.
pub fn parities(aligned: bool) -> String {
    let mut code = String::new();
    emit!(code, "movs r1, #0", "str r1, [sp]", "mov r2, r0");
    emit!(
        code,
        "1:",
        "ldrd r3, lr, [sp, #8]",
        "mov r0, r2",
        "add r1, r0, lr",
        "add r2, r1, lr"
    );
    emit!(code, "movs r4, #0", "movs r5, #0", "movs r6, #0");

    // lr counts the bytes left in a row, less the step.
    let mut previous_step = 0;
    for (step, repeats) in [(48, 4), (12, 1), (4, 1), (1, 1)] {
        emit!(code, "adds lr, #{previous_step} - {step}", "bmi 3f", "2:");
        for _ in 0..repeats {
            load(&mut code, 3, 7, step / repeats, aligned);
            for (row, sum) in (0..3).zip(4..) {
                let words = load(&mut code, row, 10, step / repeats, aligned);
                for (tail, word) in (7..7 + words).zip(10..) {
                    emit!(code, "and r{word}, r{tail}", "eor r{sum}, r{word}");
                }
            }
        }
        emit!(code, "subs lr, #{step}", "bpl 2b", "3:");
        previous_step = step;
    }

    emit!(code, "ldr r0, [sp]");
    for sum in 4..7 {
        for shift in [16, 8, 4, 2, 1] {
            emit!(code, "eor r{sum}, r{sum}, r{sum}, lsr #{shift}");
        }
        emit!(code, "lsrs r{sum}, #1", "rrx r0, r0");
    }
    emit!(
        code,
        "str r0, [sp]",
        "ldr r1, [sp, #16]",
        "cmp r2, r1",
        "bne 1b"
    );
    code
}

/// r0: bytes, r1: as many of the tail, r2: their number. Returns their dot product in bit 0 of r0.
///
/// It takes 128 bytes a turn, and then what each lower bit of the length stands for.
pub fn parity(aligned: bool) -> String {
    let mut code = String::new();
    let add = |code: &mut String, bytes: usize| {
        for start in (0..bytes).step_by(20) {
            let len = (bytes - start).min(20);
            let words = load(code, 0, 3, len, aligned);
            load(code, 1, 8, len, aligned);
            for (word, tail) in (3..3 + words).zip(8..) {
                emit!(code, "and r{word}, r{tail}", "eor lr, r{word}");
            }
        }
    };
    emit!(code, "mov lr, #0", "subs r2, #128", "bmi 2f", "1:");
    add(&mut code, 128);
    emit!(code, "subs r2, #128", "bpl 1b", "2:");
    // One shift puts two bits in the flags, which nothing below changes.
    for (shift, bytes) in [(26, 64), (2, 16), (2, 4)] {
        emit!(code, "lsls r2, #{shift}", "bcc 3f");
        add(&mut code, bytes);
        emit!(code, "3:", "bpl 4f");
        add(&mut code, bytes / 2);
        emit!(code, "4:");
    }
    emit!(code, "lsls r2, #2", "bcc 5f");
    add(&mut code, 1);
    emit!(code, "5:");
    for shift in [16, 8, 4, 2] {
        emit!(code, "eor lr, lr, lr, lsr #{shift}");
    }
    emit!(code, "eor r0, lr, lr, lsr #1");
    code
}

/// Loads 1 or 2 bytes, or whole words, into the registers from `first` on, and returns how many it filled.
fn load(code: &mut String, pointer: usize, first: usize, bytes: usize, aligned: bool) -> usize {
    let last = first + (bytes - 1) / 4;
    match bytes {
        1 => emit!(code, "ldrb r{first}, [r{pointer}], #1"),
        2 => emit!(code, "ldrh r{first}, [r{pointer}], #2"),
        8.. if aligned => emit!(code, "ldm r{pointer}!, {{r{first}-r{last}}}"),
        _ => (first..=last).for_each(|register| emit!(code, "ldr r{register}, [r{pointer}], #4")),
    }
    last + 1 - first
}

/// r0: eight words to write, r1: positions, r2: their end, r3: the number of the first word.
///
/// Each word gains a position's bit times 0 or 1, which is one multiply-accumulate.
pub fn set_bits() -> String {
    let mut code = String::new();
    for word in 4..12 {
        emit!(code, "mov r{word}, #0");
    }
    emit!(
        code,
        "1:",
        "ldr r0, [r1], #4",
        "mov lr, #1",
        "eor r12, r3, r0, lsr #5",
        "and r0, #31"
    );
    // A shift by 32 to 255 gives zero, so r12 has a bit only for one of these eight words.
    emit!(code, "lsl r12, lr, r12", "lsl r0, lr, r0");
    for (bit, word) in (4..12).enumerate() {
        emit!(
            code,
            "ubfx lr, r12, #{bit}, #1",
            "mla r{word}, lr, r0, r{word}"
        );
    }
    emit!(
        code,
        "cmp r1, r2",
        "bne 1b",
        "ldr r0, [sp]",
        "stm r0, {{r4-r11}}"
    );
    code
}
