//! Key generation's two loops. A word holds one byte each of four rows of a strip.

/// Sixteen columns' bits for four words, then the current pair of strips, the factors' end and the
/// panel's end.
pub const PRODUCT_LOCALS: usize = 64 + 3;
const STRIP: usize = 256;
const FACTORS_END: usize = 260;
const PANEL_END: usize = 264;
const ARGUMENTS: usize = 4 * PRODUCT_LOCALS;

/// r0: strips, r1: the panel, r2: the factors' start and end, r3: bytes in a strip.
///
/// Four words each of two strips stay in registers. A column's bits, one at the bottom of each byte,
/// times a byte of the factors give that byte in the rows that have the bit.
pub fn add_product() -> String {
    let (strips, panel, factors, stride) =
        (ARGUMENTS, ARGUMENTS + 4, ARGUMENTS + 8, ARGUMENTS + 12);
    let mut code = String::new();
    emit!(
        code,
        "ldrd r4, r5, [r2]",
        "str r4, [sp, #{factors}]",
        "str r5, [sp, #{FACTORS_END}]"
    );
    emit!(code, "add r4, r1, r3", "str r4, [sp, #{PANEL_END}]");

    emit!(code, "1:", "mov r12, sp", "mov lr, #0x01010101");
    for _side in 0..2 {
        emit!(code, "ldm r1, {{r4-r7}}", "add r1, r3");
        for column in 0..8 {
            let shift = if column == 0 {
                String::new()
            } else {
                format!(", lsr #{column}")
            };
            for (word, bits) in (4..8).zip(8..) {
                emit!(code, "and r{bits}, lr, r{word}{shift}");
            }
            emit!(code, "stm r12!, {{r8-r11}}");
        }
    }

    emit!(code, "ldr r2, [sp, #{factors}]");
    emit!(
        code,
        "2:",
        "str r0, [sp, #{STRIP}]",
        "ldm r0, {{r4-r7}}",
        "add r0, r3",
        "ldm r0, {{r8-r11}}"
    );
    for column in 0..16 {
        emit!(
            code,
            "ldrb r0, [r2, #{column}]",
            "ldrb r1, [r2, #16 + {column}]"
        );
        for pair in 0..2 {
            let offset = 16 * column + 8 * pair;
            emit!(code, "ldrd r3, r12, [sp, #{offset}]");
            for (bits, word) in ["r3", "r12"].into_iter().zip(2 * pair..) {
                for (factor, sum) in [("r0", 4 + word), ("r1", 8 + word)] {
                    emit!(code, "mul lr, {bits}, {factor}", "eor r{sum}, lr");
                }
            }
        }
    }
    emit!(code, "ldr r0, [sp, #{STRIP}]", "ldr r3, [sp, #{stride}]");
    emit!(
        code,
        "stm r0, {{r4-r7}}",
        "add r0, r3",
        "stm r0, {{r8-r11}}",
        "add r0, r3"
    );
    emit!(
        code,
        "adds r2, #32",
        "ldr r1, [sp, #{FACTORS_END}]",
        "cmp r2, r1",
        "bne 2b"
    );

    emit!(
        code,
        "ldrd r0, r1, [sp, #{strips}]",
        "adds r0, #16",
        "adds r1, #16"
    );
    emit!(code, "str r0, [sp, #{strips}]", "str r1, [sp, #{panel}]");
    emit!(code, "ldr r2, [sp, #{PANEL_END}]", "cmp r1, r2", "bne 1b");
    code
}

/// r0: the left strip, r1: the right one, r2: the selectors' start and end, r3: eight words to write.
///
/// At most one word is selected for each sum, so adding is as good as XOR, and one
/// multiply-accumulate does it.
pub fn fetch_words() -> String {
    let mut code = String::new();
    emit!(code, "ldrd r2, r3, [r2]", "str r3, [sp]");
    for sum in 4..12 {
        emit!(code, "mov r{sum}, #0");
    }
    emit!(code, "1:", "ldr lr, [r2], #4", "str r2, [sp, #8]");
    for word in 0..8 {
        emit!(code, "ldr r2, [r0], #4", "ldr r3, [r1], #4");
        for row in 0..4 {
            let (bit, left, right) = (8 * row + word, 4 + row, 8 + row);
            emit!(code, "ubfx r12, lr, #{bit}, #1");
            emit!(
                code,
                "mla r{left}, r12, r2, r{left}",
                "mla r{right}, r12, r3, r{right}"
            );
        }
    }
    emit!(
        code,
        "ldr r2, [sp, #8]",
        "ldr r3, [sp]",
        "cmp r2, r3",
        "bne 1b"
    );
    emit!(code, "ldr r3, [sp, #12]", "stm r3, {{r4-r11}}");
    code
}
