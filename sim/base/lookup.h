/* A hash index over items that are stored elsewhere: it maps a hash to the positions of the items
 * that have it, and the caller compares those items. A zeroed lookup is empty and ready for use;
 * walk its `cells`.
 *
 *     Probe probe = {.hash = hash_string(0, name)};
 *     while (lookup_next(&by_name, &probe)) {
 *         if (strcmp(queues.items[probe.position].name, name) == 0) ...
 *     }
 */
#pragma once

#include <stdbool.h>

#include "base/array.h"

typedef struct {
    uint32_t hash;
    uint32_t position_plus_one; /* 0 marks an empty cell */
} LookupCell;

typedef struct {
    ARRAY(LookupCell) cells;
    uint32_t used;
} Lookup;

typedef struct {
    uint64_t hash;
    uint32_t position; /* of the candidate that lookup_next found */
    uint32_t tried;
} Probe;

NOINLINE void lookup_add(Lookup *lookup, uint64_t hash, uint32_t position);
bool lookup_next(const Lookup *lookup, Probe *probe);

/* Leaves it empty and ready for use. */
static inline void lookup_free(Lookup *lookup) {
    array_free(&lookup->cells);
    lookup->used = 0;
}
