/* Allocation that cannot fail. The stated limits keep a run far below the machine's memory, so
 * running out anyway ends the process with a message and exit status 2. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The block is zeroed. The caller owns it and releases it with free(). */
void *memory_new(size_t size_bytes);

/* Works like realloc(). `size_bytes` must be above zero. */
void *memory_resize(void *block, size_t size_bytes);
