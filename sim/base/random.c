#include "base/random.h"

#include <string.h>

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size_bytes) {
    const uint64_t fnv_prime = 0x100000001b3U;
    const unsigned char *byte = bytes;
    for (size_t i = 0; i < size_bytes; i++) {
        hash = (hash ^ byte[i]) * fnv_prime;
    }
    return hash_mix(hash, size_bytes);
}

uint64_t hash_string(uint64_t hash, const char *text) {
    return hash_bytes(hash, text, strlen(text));
}
