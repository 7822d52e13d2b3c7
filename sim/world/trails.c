#include "world/trails.h"

#include <string.h>

#include "base/random.h"

enum {
    MOST_KINDS = UINT8_MAX,
    KIND_SLOT_BITS = 10,
    TRIES_FOR_A_PAGE = 2,
};

static const PackedPage *find_packed(const Trails *trails, uint32_t page) {
    const bool packed = page < trails->packed.count && trails->packed.items[page].picks.count > 0;
    return packed ? &trails->packed.items[page] : NULL;
}

static void free_packed(PackedPage *packed) {
    array_free(&packed->kinds);
    array_free(&packed->picks);
}

/* Kinds that share a slot are only stored more than once. */
static uint64_t slot_of(const Trail *trail) {
    uint64_t halves[2];
    memcpy(halves, trail, sizeof halves);
    return (halves[0] + halves[1]) * 0x9e3779b97f4a7c15U >> (64 - KIND_SLOT_BITS);
}

/* Fails if a message has yet to end, or there are too many kinds. */
FLATTEN NOINLINE static bool pack(const Trail *page, PackedPage *out) {
    Trail kinds[MOST_KINDS + 1];
    uint8_t by_slot[1 << KIND_SLOT_BITS] = {0};
    uint8_t picks[PAGE_ITEMS];
    uint32_t count = 1;
    kinds[0] = (Trail){.fate = FATE_COUNT}; /* like none, for the slots that are empty */
    for (uint32_t i = 0; i < PAGE_ITEMS; i++) {
        uint8_t *pick = &by_slot[slot_of(&page[i])];
        if (memcmp(&kinds[*pick], &page[i], sizeof *page) != 0) {
            if (page[i].copies > 0 || page[i].fate == FATE_UNPUBLISHED || count > MOST_KINDS) {
                return false;
            }
            *pick = (uint8_t)count;
            kinds[count++] = page[i];
        }
        picks[i] = *pick;
    }
    array_resize(&out->kinds, count);
    array_resize(&out->picks, PAGE_ITEMS);
    memcpy(out->kinds.items, kinds, count * sizeof *kinds);
    memcpy(out->picks.items, picks, sizeof picks);
    return true;
}

static void try_packing(Trails *trails) {
    const uint32_t page = *ring_front(&trails->waiting);
    PagedBytes *open = &trails->open.items[page];
    ring_drop_front(&trails->waiting);
    array_resize(&trails->packed, trails->open.count);
    const Trail *last = paged_find(&trails->open, (page + 1) * PAGE_ITEMS - 1, sizeof *last);
    if (last && last->copies == 0 &&
        pack((const Trail *)(void *)open->items, &trails->packed.items[page])) {
        array_free(open);
    } else {
        ring_push(&trails->waiting, page);
    }
}

static void unpack(Trails *trails, uint32_t page) {
    PackedPage *packed = &trails->packed.items[page];
    Trail *last = paged_extend(&trails->open, (page + 1) * PAGE_ITEMS - 1, sizeof *last);
    Trail *first = last - (PAGE_ITEMS - 1);
    for (uint32_t i = 0; i < PAGE_ITEMS; i++) {
        first[i] = packed->kinds.items[packed->picks.items[i]];
    }
    free_packed(packed);
    ring_push(&trails->waiting, page);
}

/* Only a new page has others packed, so resending old ids cannot make them take turns for ever. */
Trail *trails_open(Trails *trails, MessageId message) {
    const uint32_t page = message.index / PAGE_ITEMS;
    if (find_packed(trails, page)) {
        unpack(trails, page);
    } else if (paged_blank(&trails->open, message.index)) {
        for (int tries = 0; tries < TRIES_FOR_A_PAGE && trails->waiting.count > 0; tries++) {
            try_packing(trails);
        }
        ring_push(&trails->waiting, page);
    }
    return paged_touch(&trails->open, message.index, sizeof(Trail));
}

const Trail *trails_find(const Trails *trails, MessageId message) {
    static const Trail UNPUBLISHED;
    const PackedPage *packed = find_packed(trails, message.index / PAGE_ITEMS);
    if (packed) {
        return &packed->kinds.items[packed->picks.items[message.index % PAGE_ITEMS]];
    }
    const Trail *trail = paged_find(&trails->open, message.index, sizeof *trail);
    return trail ? trail : &UNPUBLISHED;
}

void trails_walk(Trails *trails, Walk *walk) {
    paged_walk(&trails->open, walk);
    walk_array(walk, &trails->packed);
    ARRAY_EACH (PackedPage, packed, &trails->packed) {
        walk_array(walk, &packed->kinds);
        walk_array(walk, &packed->picks);
    }
    walk_ring(walk, &trails->waiting);
}

uint64_t trails_hash(uint64_t hash, const Trails *trails) {
    ARRAY_EACH (const PackedPage, packed, &trails->packed) {
        hash = hash_bytes(hash, packed->kinds.items, packed->kinds.count * sizeof(Trail));
        hash = hash_bytes(hash, packed->picks.items, packed->picks.count);
    }
    return paged_hash(hash, &trails->open);
}
