#include "world/accounts/message_status.h"

#include <string.h>

enum {
    MAX_KINDS = UINT8_MAX,
    KIND_SLOT_BITS = 10,
    TRIES_FOR_A_PAGE = 2,
};

static const PackedPage *find_packed(const StatusTable *statuses, uint32_t page) {
    const bool packed =
        page < statuses->packed.count && statuses->packed.items[page].kind_indices.count > 0;
    return packed ? &statuses->packed.items[page] : NULL;
}

static void free_packed(PackedPage *packed) {
    array_free(&packed->kinds);
    array_free(&packed->kind_indices);
}

/* If two kinds have the same slot, they may be stored more than once, which does no harm. */
static uint64_t slot_of(const MessageStatus *status) {
    uint64_t halves[2];
    memcpy(halves, status, sizeof halves);
    return (halves[0] + halves[1]) * 0x9e3779b97f4a7c15U >> (64 - KIND_SLOT_BITS);
}

/* Fails if a message has yet to end, or there are too many kinds. */
FLATTEN NOINLINE static bool pack(const MessageStatus *page, PackedPage *out) {
    MessageStatus kinds[MAX_KINDS + 1];
    uint8_t by_slot[1 << KIND_SLOT_BITS] = {0};
    uint8_t kind_indices[PAGE_ITEMS];
    uint32_t count = 1;
    kinds[0] = (MessageStatus){.fate = FATE_COUNT}; /* equals no real status, for the empty slots */
    for (uint32_t i = 0; i < PAGE_ITEMS; i++) {
        uint8_t *kind_index = &by_slot[slot_of(&page[i])];
        if (memcmp(&kinds[*kind_index], &page[i], sizeof *page) != 0) {
            if (page[i].copies > 0 || page[i].fate == FATE_UNPUBLISHED || count > MAX_KINDS) {
                return false;
            }
            *kind_index = (uint8_t)count;
            kinds[count++] = page[i];
        }
        kind_indices[i] = *kind_index;
    }
    array_resize(&out->kinds, count);
    array_resize(&out->kind_indices, PAGE_ITEMS);
    memcpy(out->kinds.items, kinds, count * sizeof *kinds);
    memcpy(out->kind_indices.items, kind_indices, sizeof kind_indices);
    return true;
}

static void try_packing(StatusTable *statuses) {
    const uint32_t page = *ring_front(&statuses->waiting);
    PageBytes *open = &statuses->open.items[page];
    ring_drop_front(&statuses->waiting);
    array_resize(&statuses->packed, statuses->open.count);
    const MessageStatus *last =
        paged_array_find(&statuses->open, (page + 1) * PAGE_ITEMS - 1, sizeof *last);
    if (last && last->copies == 0 &&
        pack((const MessageStatus *)(void *)open->items, &statuses->packed.items[page])) {
        array_free(open);
    } else {
        ring_push(&statuses->waiting, page);
    }
}

static void unpack(StatusTable *statuses, uint32_t page) {
    PackedPage *packed = &statuses->packed.items[page];
    MessageStatus *last =
        paged_array_extend(&statuses->open, (page + 1) * PAGE_ITEMS - 1, sizeof *last);
    MessageStatus *first = last - (PAGE_ITEMS - 1);
    for (uint32_t i = 0; i < PAGE_ITEMS; i++) {
        first[i] = packed->kinds.items[packed->kind_indices.items[i]];
    }
    free_packed(packed);
    ring_push(&statuses->waiting, page);
}

/* Only a new page causes packing, so resending old ids cannot pack and unpack pages without end. */
MessageStatus *status_table_unpack(StatusTable *statuses, MessageId message) {
    const uint32_t page = message.index / PAGE_ITEMS;
    if (find_packed(statuses, page)) {
        unpack(statuses, page);
    } else if (paged_array_page_is_empty(&statuses->open, message.index)) {
        for (int tries = 0; tries < TRIES_FOR_A_PAGE && statuses->waiting.count > 0; tries++) {
            try_packing(statuses);
        }
        ring_push(&statuses->waiting, page);
    }
    return paged_array_get_or_add(&statuses->open, message.index, sizeof(MessageStatus));
}

const MessageStatus *status_table_find(const StatusTable *statuses, MessageId message) {
    static const MessageStatus UNPUBLISHED;
    const PackedPage *packed = find_packed(statuses, message.index / PAGE_ITEMS);
    if (packed) {
        return &packed->kinds.items[packed->kind_indices.items[message.index % PAGE_ITEMS]];
    }
    const MessageStatus *status = paged_array_find(&statuses->open, message.index, sizeof *status);
    return status ? status : &UNPUBLISHED;
}

void status_table_visit_storage(StatusTable *statuses, StorageVisitor *visitor) {
    paged_array_visit_storage(&statuses->open, visitor);
    visit_array(visitor, &statuses->packed);
    ARRAY_EACH (PackedPage, packed, &statuses->packed) {
        visit_array(visitor, &packed->kinds);
        visit_array(visitor, &packed->kind_indices);
    }
    visit_ring(visitor, &statuses->waiting);
}
