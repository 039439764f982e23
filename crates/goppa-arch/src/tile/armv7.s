@ Both functions use only q0 to q3 and q8 to q15, which a call may change.

.pushsection .text.goppa_armv7_tile
.fpu neon
.arm

.macro function name
    .p2align 2
    .global \name
    .hidden \name
    .type \name, %function
\name:
.endm

@ Adds one row of the panel, times that lane of d0 to d3, to the sums in q8 to q15.
.macro add_lane lane
    vld1.16 {q2, q3}, [r4]!
    vmla.i16 q8, q2, d0[\lane]
    vmla.i16 q10, q2, d1[\lane]
    vmla.i16 q12, q2, d2[\lane]
    vmla.i16 q14, q2, d3[\lane]
    vmla.i16 q9, q3, d0[\lane]
    vmla.i16 q11, q3, d1[\lane]
    vmla.i16 q13, q3, d2[\lane]
    vmla.i16 q15, q3, d3[\lane]
.endm

@ Loads or stores the sums: four rows of sixteen words.
.macro move_sums instruction
    mov r12, r0
    \instruction {q8, q9}, [r12], r1
    \instruction {q10, q11}, [r12], r1
    \instruction {q12, q13}, [r12], r1
    \instruction {q14, q15}, [r12]
.endm

@ r0: E, r1: its stride, r2: A, r3: its stride. On the stack: the panel, its depth.
function goppa_armv7_add_product
    push {r4-r7}
    ldrd r4, r5, [sp, #16]
    lsl r1, r1, #1
    move_sums vld1.16
    add r6, r2, r3, lsl #1
    add r7, r2, r3, lsl #2
    add r3, r6, r3, lsl #2
1:
    vld1.16 {d0}, [r2]!
    vld1.16 {d1}, [r6]!
    vld1.16 {d2}, [r7]!
    vld1.16 {d3}, [r3]!
    subs r5, r5, #4
    .irp lane, 0, 1, 2, 3
    add_lane \lane
    .endr
    bne 1b
    move_sums vst1.16
    pop {r4-r7}
    bx lr

@ Transposes 8 by 8 words. r0: the source, r1: its stride, r2: the target, r3: its stride.
function goppa_armv7_transpose
    lsl r1, r1, #1
    lsl r3, r3, #1
    .irp row, q8, q9, q10, q11, q12, q13, q14, q15
    vld1.16 {\row}, [r0], r1
    .endr
    vtrn.16 q8, q9
    vtrn.16 q10, q11
    vtrn.16 q12, q13
    vtrn.16 q14, q15
    vtrn.32 q8, q10
    vtrn.32 q9, q11
    vtrn.32 q12, q14
    vtrn.32 q13, q15
    vswp d17, d24
    vswp d19, d26
    vswp d21, d28
    vswp d23, d30
    .irp row, q8, q9, q10, q11, q12, q13, q14, q15
    vst1.16 {\row}, [r2], r3
    .endr
    bx lr

.purgem function
.purgem add_lane
.purgem move_sums
.popsection
