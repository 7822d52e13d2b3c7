/* Allocation that cannot fail. The stated limits keep a run far below the machine's memory, so
 * running out anyway ends the process with a message and exit status 2. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed. The caller owns the block and releases it with free(). */
void *memory_new(size_t size_bytes);

/* As realloc(). `size_bytes` is above zero. */
void *memory_resize(void *block, size_t size_bytes);
