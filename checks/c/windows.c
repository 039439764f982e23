/* Windows lets a caller keep values in xmm6 to xmm15, so the wipe of the registers must give them back. */

#include "check.h"

#define EACH(instruction) ".irp i,6,7,8,9,10,11,12,13,14,15\n" instruction "\n.endr"

int main(void) {
    scene s = new_scene(find("FrodoKEM-640-AES", NULL), 1);
    static uint8_t before[256], after[256];
    for (size_t i = 0; i < sizeof before; i++) before[i] = (uint8_t)i;
    /* The program is built without optimisation, so nothing else touches these registers. */
    __asm__ volatile(EACH("movdqu 16*\\i(%0), %%xmm\\i") : : "r"(before) : "memory");
    goppa_status status = goppa_generate(s.set, ARG(s.public_key), ARG(s.secret_key));
    __asm__ volatile(EACH("movdqu %%xmm\\i, 16*\\i(%0)") : : "r"(after) : "memory");
    OK(status);
    CHECK(memcmp(before + 96, after + 96, 160) == 0);
    return 0;
}
