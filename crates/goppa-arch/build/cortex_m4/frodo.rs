//! FrodoKEM's loops. `smlad` multiplies two pairs of 16-bit entries and adds both products, of which only
//! the low 16 bits matter. AES alone has addresses that depend on its data, which is public.

const STATES: [[&str; 4]; 2] = [["r4", "r5", "r6", "r7"], ["r8", "r9", "r10", "r11"]];

/// r0: eight round keys, r1: the table, r2: the start and end of the rows' parts and the address of two
/// columns' parts, r3: the blocks to write. It has two locals.
pub fn aes() -> String {
    let mut code = String::new();
    emit!(code, "ldm r2, {{r4-r6}}", "mov r2, r4", "strd r5, r6, [sp]");
    emit!(
        code,
        "ldr lr, [sp, #4]",
        "1:",
        "ldm lr, {{r8-r11}}",
        "ldm r2, {{r4-r7}}"
    );
    for (row, column) in STATES[0].iter().zip(STATES[1]) {
        emit!(code, "eor {row}, {column}");
    }
    for round in 0..8 {
        let (from, to, is_last) = (STATES[round % 2], STATES[1 - round % 2], round == 7);
        let keys = to.join(", ");
        emit!(code, "ldm r0!, {{{keys}}}");
        if is_last {
            // An entry's second byte is the S-box.
            emit!(code, "adds r1, #1");
        }
        for (column, row) in (0..4).flat_map(|column| (0..4).map(move |row| (column, row))) {
            let (source, sum, shift) = (from[(column + row) % 4], to[column], 8 * row);
            let (load, turn) = match (is_last, row) {
                (true, _) => ("ldrb", format!(", lsl #{shift}")),
                (false, 0) => ("ldr", String::new()),
                (false, _) => ("ldr", format!(", ror #{}", 32 - shift)),
            };
            emit!(
                code,
                "ubfx r12, {source}, #{shift}, #8",
                "{load} r12, [r1, r12, lsl #2]"
            );
            emit!(code, "eor {sum}, {sum}, r12{turn}");
        }
    }
    emit!(code, "stm r3!, {{r4-r7}}", "subs r0, #128", "subs r1, #1");
    // lr goes to the second column's part, and then back for the next row.
    emit!(
        code,
        "ldrd r4, r5, [sp]",
        "cmp lr, r5",
        "add lr, #16",
        "beq 1b"
    );
    emit!(code, "mov lr, r5", "adds r2, #16", "cmp r2, r4", "bne 1b");
    code
}

/// The locals of [`add_tile`]: the addresses of the sums, and then the factors.
pub const fn tile_locals(pairs: usize) -> usize {
    8 + 8 * pairs
}

/// r0: the addresses of eight rows of sums, r1: factors, in rows of eight, r2: `2 * pairs` rows of 16
/// entries, r3: the bytes to take of each.
///
/// Eight registers hold a few columns, with the entries of two rows in each. They serve every row of sums.
pub fn add_tile(pairs: usize) -> String {
    let (mut code, arguments, words) = (String::new(), 4 * tile_locals(pairs), 4 / pairs);
    emit!(code, "ldm r0, {{r4-r11}}", "stm sp, {{r4-r11}}");
    if pairs == 4 {
        emit!(code, "add r0, sp, #32");
        (0..4).for_each(|_| emit!(code, "ldm r1!, {{r4-r11}}", "stm r0!, {{r4-r11}}"));
    } else {
        for (register, offset) in (4..12).zip((0..).step_by(16)) {
            emit!(code, "ldr r{register}, [r1, #{offset}]");
        }
        emit!(code, "add r0, sp, #32", "stm r0, {{r4-r11}}");
    }

    // r0 is the offset of these columns.
    let held = |column: usize, pair: usize| 4 + column * pairs + pair;
    emit!(
        code,
        "movs r0, #0",
        "1:",
        "ldr r1, [sp, #{arguments} + 8]",
        "add r1, r0"
    );
    for (word, pair) in (0..words).flat_map(|word| (0..pairs).map(move |pair| (word, pair))) {
        let (offset, [even, odd]) = (
            64 * pair + 4 * word,
            [0, 1].map(|i| held(2 * word + i, pair)),
        );
        emit!(
            code,
            "ldr r2, [r1, #{offset}]",
            "ldr r3, [r1, #{offset} + 32]"
        );
        emit!(
            code,
            "pkhbt r{even}, r2, r3, lsl #16",
            "pkhtb r{odd}, r3, r2, asr #16"
        );
    }
    for row in 0..8 {
        let factors = 32 + 4 * pairs * row;
        emit!(code, "ldr r1, [sp, #4 * {row}]");
        if pairs == 1 {
            emit!(code, "add r1, r0", "ldr r2, [sp, #{factors}]");
        }
        for word in 0..words {
            let place = if pairs == 1 {
                format!("[r1, #4 * {word}]")
            } else {
                "[r1, r0]".into()
            };
            emit!(code, "ldr r12, {place}", "lsr lr, r12, #16");
            for pair in 0..pairs {
                if pairs > 1 && pair % 2 == 0 {
                    emit!(code, "ldrd r2, r3, [sp, #{factors} + 4 * {pair}]");
                }
                let (factor, [even, odd]) =
                    (2 + pair % 2, [0, 1].map(|i| held(2 * word + i, pair)));
                emit!(
                    code,
                    "smlad r12, r{even}, r{factor}, r12",
                    "smlad lr, r{odd}, r{factor}, lr"
                );
            }
            emit!(code, "pkhbt r12, r12, lr, lsl #16", "str r12, {place}");
        }
    }
    emit!(
        code,
        "adds r0, #4 * {words}",
        "ldr r1, [sp, #{arguments} + 12]",
        "cmp r0, r1",
        "bne 1b"
    );
    code
}

/// r0: eight sums, r1: 16 entries, r2: as many in the first of eight rows, r3: the bytes in a row.
pub fn add_dots() -> String {
    let mut code = String::new();
    emit!(code, "ldm r1, {{r4-r11}}");
    for _ in 0..8 {
        emit!(code, "ldr r1, [r0]");
        for (register, offset) in (4..12).zip((0..).step_by(4)) {
            emit!(
                code,
                "ldr r12, [r2, #{offset}]",
                "smlad r1, r{register}, r12, r1"
            );
        }
        emit!(code, "stm r0!, {{r1}}", "add r2, r3");
    }
    code
}

/// r0: where to, r1: a Keccak state.
pub fn copy_state() -> String {
    let mut code = String::new();
    (0..5).for_each(|_| emit!(code, "ldm r1!, {{r2-r11}}", "stm r0!, {{r2-r11}}"));
    code
}
