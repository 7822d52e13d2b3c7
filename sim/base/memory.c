#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

static void *checked(void *block) {
    if (!block) {
        fputs("acklab: error: out of memory\n", stderr);
        exit(2);
    }
    return block;
}

void *memory_new(size_t size_bytes) {
    return checked(calloc(1, size_bytes ? size_bytes : 1));
}

void *memory_resize(void *block, size_t size_bytes) {
    return checked(realloc(block, size_bytes));
}
