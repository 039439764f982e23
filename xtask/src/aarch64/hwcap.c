// Linked into the programs for AArch64 in place of getauxval, to correct what QEMU says its CPU has.
// QEMU 7.2 runs DIT but does not report it, and has no CPU without PMULL.

#include <stdlib.h>
#include <sys/auxv.h>

unsigned long __real_getauxval(unsigned long type);

static unsigned long bits(const char *variable) {
    const char *number = getenv(variable);
    return number ? strtoul(number, NULL, 10) : 0;
}

unsigned long __wrap_getauxval(unsigned long type) {
    unsigned long value = __real_getauxval(type);
    return type == AT_HWCAP ? (value | bits("HWCAP_SHOW")) & ~bits("HWCAP_HIDE") : value;
}
