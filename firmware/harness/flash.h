// NOR flash in RAM that refuses what the STM32L4R5's would, and a source of packets. The measurements
// leave out the functions whose names begin with `driver`.

#include "goppa_firmware.h"

enum { FLASH_BYTES = 2 << 20, PAGE_BYTES = 4096, WORD_BYTES = 8 };

static _Alignas(8) uint8_t flash_contents[FLASH_BYTES];
static uint8_t is_erased[FLASH_BYTES / WORD_BYTES];
// How many more calls succeed.
static uint32_t flash_lifetime;

static int driver_erase(void *context, uint32_t address) {
    if (!flash_lifetime-- || address % PAGE_BYTES) return 1;
    for (size_t i = address; i < address + PAGE_BYTES; i++) flash_contents[i] = is_erased[i / WORD_BYTES] = 0xff;
    return 0;
}

// A word is programmed only once between erasures.
static int driver_write(void *context, uint32_t address, const uint8_t *bytes, size_t len) {
    if (!flash_lifetime-- || (address | len) % WORD_BYTES) return 1;
    for (size_t i = address / WORD_BYTES; i < (address + len) / WORD_BYTES; is_erased[i++] = 0)
        if (!is_erased[i]) return 1;
    for (size_t i = 0; i < len; i++) flash_contents[address + i] = bytes[i];
    return 0;
}

// Copies the next bytes of a key of `total`, up to `most`, and gives their number.
__attribute__((noipa)) static size_t driver_receive(uint8_t *bytes, size_t done, size_t total, size_t most) {
    size_t len = total - done < most ? total - done : most;
    for (size_t i = 0; i < len; i++) bytes[i] = flash_contents[done + i];
    return len;
}

static int driver_read(void *context, uint32_t address, uint8_t *bytes, size_t len) {
    return !flash_lifetime-- || driver_receive(bytes, address, FLASH_BYTES, len) != len;
}

static const goppa_flash flash = {0, PAGE_BYTES, WORD_BYTES, driver_erase, driver_write, driver_read};
