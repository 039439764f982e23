# The ROM of an emulated PC that runs one static Linux program, with no operating system.
#
# It enters 64-bit mode with AVX-512 on, jumps to the program, and answers the few system calls that a
# one-threaded Rust program needs. Everything runs in ring 0 with addresses mapped to themselves.
# Any fault resets the CPU, which the emulator reports. `mod.rs` defines IMAGE, ENTRY and AFFINE_CONSTANTS.

        .intel_syntax noprefix

        .set ROM, 0xf0000
        .set SAVED_RSP, 0x1000          # variables
        .set HEAP_END, 0x1008
        .set SYSCALL_STACK, 0x8000
        .set HEAP, 128 << 20
        .set MEMORY_END, 1 << 30
        .set CONSOLE, 0xe9              # Bochs prints what is written to this port

        .macro write_msr number, value
        mov ecx, \number
        mov eax, \value
        xor edx, edx
        wrmsr
        .endm

        .macro answer number, label
        cmp eax, \number
        je \label
        .endm

# Tables. The ROM cannot be written, so their "accessed" bits are set already.

rom:    .quad page_directories + 0x23
        .balign 4096
page_directories:
        .quad 0xe3                      # one page of 1 GiB
        .balign 4096

gdt:    .quad 0
        .quad 0x00af9b000000ffff        # 0x08: 64-bit code
        .quad 0x00cf93000000ffff        # 0x10: data
        .quad 0x00cf9b000000ffff        # 0x18: 32-bit code
gdt_pointer:
        .word gdt_pointer - gdt - 1
        .long gdt

no_handlers:
        .skip 10

# Start-up

        .code16
start16:
        lgdt cs:[gdt_pointer - rom]
        mov eax, 0x23                   # protected mode, caches and floating point on
        mov cr0, eax
        .byte 0x66, 0xea                # far jump, 32-bit offset
        .long start32
        .word 0x18

        .code32
start32:
        mov eax, 0x10
        mov ds, eax
        mov es, eax
        mov ss, eax

        # Bochs 2.7 loads the image into consecutive host blocks, but maps each block at its first use.
        mov esi, IMAGE
1:      mov eax, [esi]
        add esi, 4096
        cmp esi, HEAP
        jb 1b

        mov eax, 0x40620                # PAE, SSE, XSAVE
        mov cr4, eax
        mov eax, offset rom
        mov cr3, eax
        write_msr 0xc0000080, 0x101     # long mode, SYSCALL
        mov eax, 0x80000023             # paging
        mov cr0, eax
        ljmp 0x08, offset start64

        .code64
start64:
        lidt [no_handlers]
        xor ecx, ecx
        mov eax, 0xe7                   # x87, SSE, AVX and AVX-512 state
        xsetbv
        write_msr 0xc0000082, "offset system_call"
        dec ecx                         # SYSCALL's code segment
        mov edx, 0x08
        wrmsr
        mov qword ptr [HEAP_END], HEAP
        mov esp, IMAGE
        fninit
        # Bochs 2.7 complements each byte that GF2P8AFFINEQB gives. Where zero shows that fault, we
        # complement the constant that each such instruction of the program adds, which undoes it.
        vpxor xmm0, xmm0, xmm0
        vgf2p8affineqb zmm0, zmm0, zmm0, 0
        vmovd ecx, xmm0
        vzeroall
        mov esi, AFFINE_CONSTANTS
1:      lodsd
        test eax, eax
        jz 2f
        xor [rax], cl
        jmp 1b
2:
        mov al, 2                       # start of text: the program's output follows
        out CONSOLE, al
        xor edx, edx
        jmp [ENTRY]

# System calls

system_call:
        mov [SAVED_RSP], rsp
        mov esp, SYSCALL_STACK
        .irp register, r11, rcx, rdx, rsi, rdi
        push \register
        .endr
        call dispatch
        .irp register, rdi, rsi, rdx, rcx
        pop \register
        .endr
        popfq
        mov rsp, [SAVED_RSP]
        jmp rcx

dispatch:
        answer 1, write
        answer 7, succeed               # poll
        answer 9, mmap
        answer 10, succeed              # mprotect
        answer 11, succeed              # munmap: memory is never reused
        answer 13, succeed              # sigaction: no signal is ever delivered
        answer 56, clone
        answer 158, arch_prctl
        answer 202, succeed             # futex
        answer 228, clock_gettime
        answer 231, exit
        answer 318, getrandom
        mov rax, -38                    # ENOSYS
        ret

write:  mov rax, rdx
        mov rcx, rdx
        mov edx, CONSOLE
        rep outsb
        ret

mmap:   mov rax, [HEAP_END]
        lea rcx, [rax + rsi + 4095]
        and rcx, -4096
        cmp rcx, MEMORY_END
        ja 1f
        mov [HEAP_END], rcx
        ret
1:      mov rax, -12                    # ENOMEM
        ret

clone:  mov rax, -11                    # EAGAIN: Rust's test harness then stays on one thread
        ret

arch_prctl:
        mov rax, -22                    # EINVAL
        cmp edi, 0x1002                 # ARCH_SET_FS
        jne 1f
        write_msr 0xc0000100, esi
        xor eax, eax
1:      ret

clock_gettime:                          # time stands still
        mov qword ptr [rsi], 0
        mov qword ptr [rsi + 8], 0
succeed:
        xor eax, eax
        ret

getrandom:
        mov rcx, rsi
        jrcxz 2f
1:      rdrand eax
        stosb
        loop 1b
2:      mov rax, rsi
        ret

exit:   mov al, 3                       # end of text, then 0 for success or 1 for failure
        out CONSOLE, al
        test edi, edi
        setnz al
        out CONSOLE, al
        xchg bx, bx                     # stops Bochs

        .org 0xfff0                     # the CPU starts here
        .code16
        .byte 0xea                      # far jump
        .word start16 - rom, ROM >> 4
        .org 0x10000
