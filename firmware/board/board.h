// Just enough of a board for C programs under QEMU. The status of `main` becomes QEMU's.

#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>

// Semihosting's numbers for "rb" and "wb".
enum host_mode { HOST_READ = 1, HOST_WRITE = 5 };

void host_print(const char *text);

// These three end the program if they fail.
int host_open(const char *path, enum host_mode mode);
void host_read(int file, void *bytes, size_t length);
void host_write(int file, const void *bytes, size_t length);

#endif
