// A QEMU plugin that watches a guest from one call of a marker function to the next: a region.
// It serves user and system mode and guests of any width, with one thread.
//
// Arguments: marker=ADDRESS, out=FILE and detail=N, where each level adds to the one before:
//   0  instructions
//   1  taken branches, a digest of them, and how often each block ran
//   2  loads and stores, whose addresses go into the digest
//   3  the blocks in the order in which they ran
//
// It writes these lines, with all numbers in hexadecimal:
//   step ADDRESS BYTES
//   block ADDRESS INSTRUCTIONS RUNS DIGEST          in the order of their first runs
//   region INSTRUCTIONS TAKEN LOADS STORES DIGEST   last

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// What we use of version 1 of the interface, for which Debian ships no header.
struct tb;
struct insn;
enum { NO_REGISTERS = 0, ADD_U64 = 0, READS_AND_WRITES = 3 };
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, struct tb *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct tb *, void (*)(unsigned, void *), int, void *);
void qemu_plugin_register_vcpu_tb_exec_inline(struct tb *, int, void *, uint64_t);
void qemu_plugin_register_vcpu_mem_cb(struct insn *, void (*)(unsigned, uint32_t, uint64_t, void *),
                                      int, int, void *);
size_t qemu_plugin_tb_n_insns(const struct tb *);
uint64_t qemu_plugin_tb_vaddr(const struct tb *);
struct insn *qemu_plugin_tb_get_insn(const struct tb *, size_t);
size_t qemu_plugin_insn_size(const struct insn *);
bool qemu_plugin_mem_is_store(uint32_t);

const int qemu_plugin_version = 1;

enum { COUNT, BLOCKS, ACCESSES, STEPS };

// Straight-line code, as QEMU translated it. Its digest covers its accesses and where it went next.
struct block {
    uint64_t start, last_instruction, end, instructions, runs, digest;
    struct block *next;
};

static uint64_t marker, detail;
static FILE *out;

static bool inside;
static struct { uint64_t instructions, taken, loads, stores, digest; } region;
static struct block *first, **tail = &first, *running;

// A bijection of the digest and of the value, so that a single difference always shows.
static uint64_t mix(uint64_t digest, uint64_t value) {
    digest = (digest ^ value) * 0x9e3779b97f4a7c15;
    return (digest ^ digest >> 32) + 1;
}

static void record(uint64_t address) {
    region.digest = mix(region.digest, address);
    running->digest = mix(running->digest, address);
}

static void on_access(unsigned cpu, uint32_t access, uint64_t address, void *unused) {
    if (!running) return;
    ++*(qemu_plugin_mem_is_store(access) ? &region.stores : &region.loads);
    record(address);
}

// At a page's end QEMU peeks at the next Thumb instruction, and counts those bytes as the last one's.
static bool falls_through(const struct block *from, const struct block *to) {
    return from->last_instruction < to->start && to->start <= from->end;
}

static void on_block(unsigned cpu, void *data) {
    struct block *block = data;
    if (!inside) return;
    if (running && !falls_through(running, block)) {
        region.taken++;
        record(running->end);
        record(block->start);
    }
    if (block->runs++ == 0) {
        *tail = block;
        tail = &block->next;
    }
    if (detail >= STEPS)
        fprintf(out, "step %" PRIx64 " %" PRIx64 "\n", block->start, block->end - block->start);
    running = block;
}

static void on_marker(unsigned cpu, void *unused) {
    if (inside) {
        while (first) {
            struct block *block = first;
            fprintf(out, "block %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 "\n", block->start,
                    block->instructions, block->runs, block->digest);
            first = block->next;
            block->runs = block->digest = 0;
            block->next = NULL;
        }
        fprintf(out, "region %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 "\n",
                region.instructions, region.taken, region.loads, region.stores, region.digest);
        if (fflush(out) || ferror(out)) abort();
    }
    memset(&region, 0, sizeof region);
    tail = &first;
    running = NULL;
    inside = !inside;
}

static void on_translation(uint64_t id, struct tb *tb) {
    uint64_t start = qemu_plugin_tb_vaddr(tb), count = qemu_plugin_tb_n_insns(tb);
    if (start == marker) {
        qemu_plugin_register_vcpu_tb_exec_cb(tb, on_marker, NO_REGISTERS, NULL);
        return;
    }
    qemu_plugin_register_vcpu_tb_exec_inline(tb, ADD_U64, &region.instructions, count);
    if (detail == COUNT) return;

    struct block *block = malloc(sizeof *block);
    if (!block) abort();
    *block = (struct block){.start = start, .end = start, .instructions = count};
    for (size_t i = 0; i < count; i++) {
        struct insn *instruction = qemu_plugin_tb_get_insn(tb, i);
        block->last_instruction = block->end;
        block->end += qemu_plugin_insn_size(instruction);
        if (detail >= ACCESSES)
            qemu_plugin_register_vcpu_mem_cb(instruction, on_access, NO_REGISTERS, READS_AND_WRITES, NULL);
    }
    qemu_plugin_register_vcpu_tb_exec_cb(tb, on_block, NO_REGISTERS, block);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    for (int i = 0; i < argc; i++) {
        if (!strncmp(argv[i], "out=", 4)) out = fopen(argv[i] + 4, "w");
        else if (!sscanf(argv[i], "marker=%" SCNx64, &marker) && !sscanf(argv[i], "detail=%" SCNu64, &detail))
            return -1;
    }
    if (!out || !marker) return -1;
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    return 0;
}
