// The loop of `Neon::eight_parities`: sums in v0 to v7, the mask in v12 to v15, rows in v16 to v31.

// Takes 64 bytes of each of the next four rows into the sums a to d.
.macro four_rows a, b, c, d
    ld1 {{v16.16b-v19.16b}}, [{row}], {len}
    ld1 {{v20.16b-v23.16b}}, [{row}], {len}
    ld1 {{v24.16b-v27.16b}}, [{row}], {len}
    ld1 {{v28.16b-v31.16b}}, [{row}], {len}
  .if {sha3}
    .arch_extension sha3
    fused_column 12, \a, 16, \b, 20, \c, 24, \d, 28
    fused_column 13, \a, 17, \b, 21, \c, 25, \d, 29
    fused_column 14, \a, 18, \b, 22, \c, 26, \d, 30
    fused_column 15, \a, 19, \b, 23, \c, 27, \d, 31
  .else
    each and, 16, 12, 17, 13, 18, 14, 19, 15, 20, 12, 21, 13, 22, 14, 23, 15
    each and, 24, 12, 25, 13, 26, 14, 27, 15, 28, 12, 29, 13, 30, 14, 31, 15
    each eor, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    each eor, \a, 16, \b, 20, \c, 24, \d, 28, \a, 18, \b, 22, \c, 26, \d, 30
  .endif
.endm

// Takes 16 bytes of each of the eight rows, under the mask in register m.
.macro eight_rows m
    load_rows 16, 17, 18, 19, 20, 21, 22, 23
    each and, 16, \m, 17, \m, 18, \m, 19, \m, 20, \m, 21, \m, 22, \m, 23, \m
    each eor, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
.endm

.macro load_rows x, rest:vararg
    ld1 {{v\x\().16b}}, [{row}], {len}
  .ifnb \rest
    load_rows \rest
  .endif
.endm

// x = x op y, for each pair of register numbers.
.macro each op, x, y, rest:vararg
    \op v\x\().16b, v\x\().16b, v\y\().16b
  .ifnb \rest
    each \op, \rest
  .endif
.endm

// x ^= y & !m, for each pair of register numbers.
.macro fused_column m, x, y, rest:vararg
    bcax v\x\().16b, v\x\().16b, v\y\().16b, v\m\().16b
  .ifnb \rest
    fused_column \m, \rest
  .endif
.endm

    sub {left}, {len}, #64
2:  ld1 {{v12.16b-v15.16b}}, [{mask}], #64
    mov {row}, {column}
    add {column}, {column}, #64
  .if {sha3}
    .irp i, 12, 13, 14, 15
    not v\i\().16b, v\i\().16b
    .endr
  .endif
    four_rows 0, 1, 2, 3
    four_rows 4, 5, 6, 7
    subs {left}, {left}, #64
    b.pl 2b

    adds {left}, {left}, #64 - 16
    b.mi 4f
3:  ldr q12, [{mask}], #16
    mov {row}, {column}
    add {column}, {column}, #16
    eight_rows 12
    subs {left}, {left}, #16
    b.pl 3b

    // `left` is now 16 short of the bytes that remain.
4:  tst {len}, #15
    b.eq 5f
    add {row}, {column}, {left}
    eight_rows 11
5:

.purgem four_rows
.purgem eight_rows
.purgem load_rows
.purgem each
.purgem fused_column
