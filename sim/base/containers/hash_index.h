/* A hash index over items that are stored elsewhere. It maps a hash to the positions of the items
 * that have that hash, and the caller compares those items. A zeroed index is empty.
 *
 *     HashProbe probe = {.hash = hash_string(0, name)};
 *     while (hash_index_next(&by_name, &probe)) {
 *         if (strcmp(queues.items[probe.position].name, name) == 0) ...
 *     }
 */
#pragma once

#include <stdbool.h>

#include "base/containers/array.h"

typedef struct {
    uint32_t hash;
    uint32_t position_plus_one; /* 0 marks an empty cell */
} HashIndexCell;

typedef struct {
    ARRAY(HashIndexCell) cells;
    uint32_t used;
} HashIndex;

typedef struct {
    uint64_t hash;
    uint32_t position; /* of the candidate that hash_index_next found */
    uint32_t tried;
} HashProbe;

NOINLINE void hash_index_add(HashIndex *index, uint64_t hash, uint32_t position);
bool hash_index_next(const HashIndex *index, HashProbe *probe);

/* The index is then empty, and can be used again. */
static inline void hash_index_free(HashIndex *index) {
    array_free(&index->cells);
    index->used = 0;
}
