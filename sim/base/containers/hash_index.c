#include "base/containers/hash_index.h"

#include "base/min_max.h"

enum {
    FIRST_CELLS = 8
};

static void place(HashIndex *lookup, HashIndexCell cell) {
    const uint32_t mask = lookup->cells.count - 1;
    uint32_t at = cell.hash & mask;
    while (lookup->cells.items[at].position_plus_one) {
        at = (at + 1) & mask;
    }
    lookup->cells.items[at] = cell;
}

static void grow(HashIndex *lookup) {
    HashIndex grown = {.used = lookup->used};
    const uint32_t cells = MAX(FIRST_CELLS, 2 * lookup->cells.count);
    grown.cells.items = array_grow(NULL, &grown.cells.capacity, cells, sizeof(HashIndexCell));
    array_resize(&grown.cells, cells);
    ARRAY_EACH (const HashIndexCell, cell, &lookup->cells) {
        if (cell->position_plus_one) {
            place(&grown, *cell);
        }
    }
    array_free(&lookup->cells);
    *lookup = grown;
}

void hash_index_add(HashIndex *lookup, uint64_t hash, uint32_t position) {
    if (2 * ++lookup->used > lookup->cells.count) {
        grow(lookup);
    }
    place(lookup, (HashIndexCell){(uint32_t)hash, position + 1});
}

bool hash_index_next(const HashIndex *lookup, HashProbe *probe) {
    const uint32_t hash = (uint32_t)probe->hash;
    while (probe->tried < lookup->cells.count) {
        const uint32_t at = (hash + probe->tried++) & (lookup->cells.count - 1);
        const HashIndexCell cell = lookup->cells.items[at];
        if (!cell.position_plus_one) {
            return false;
        }
        if (cell.hash == hash) {
            probe->position = cell.position_plus_one - 1;
            return true;
        }
    }
    return false;
}
