#include "base/containers/hash_index.h"

#include "base/min_max.h"

enum {
    FIRST_CELLS = 8
};

static void place(HashIndex *index, HashIndexCell cell) {
    const uint32_t mask = index->cells.count - 1;
    uint32_t at = cell.hash & mask;
    while (index->cells.items[at].position_plus_one) {
        at = (at + 1) & mask;
    }
    index->cells.items[at] = cell;
}

static void grow(HashIndex *index) {
    HashIndex grown = {.used = index->used};
    const uint32_t cells = MAX(FIRST_CELLS, 2 * index->cells.count);
    grown.cells.items = array_grow(NULL, &grown.cells.capacity, cells, sizeof(HashIndexCell));
    array_resize(&grown.cells, cells);
    ARRAY_EACH (const HashIndexCell, cell, &index->cells) {
        if (cell->position_plus_one) {
            place(&grown, *cell);
        }
    }
    array_free(&index->cells);
    *index = grown;
}

void hash_index_add(HashIndex *index, uint64_t hash, uint32_t position) {
    if (2 * ++index->used > index->cells.count) {
        grow(index);
    }
    place(index, (HashIndexCell){(uint32_t)hash, position + 1});
}

bool hash_index_next(const HashIndex *index, HashProbe *probe) {
    const uint32_t hash = (uint32_t)probe->hash;
    while (probe->tried < index->cells.count) {
        const uint32_t at = (hash + probe->tried++) & (index->cells.count - 1);
        const HashIndexCell cell = index->cells.items[at];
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
