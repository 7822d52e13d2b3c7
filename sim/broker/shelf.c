#include "broker/shelf.h"

void shelf_put(Shelf *shelf, int64_t rank, const Entry *entry) {
    const uint32_t slot = pool_take(&shelf->entries);
    *pool_at(&shelf->entries, slot) = *entry;
    heap_push(&shelf->order, (Due){.at_us = rank, .sequence = entry->sequence, .subject = slot});
}

Entry shelf_take(Shelf *shelf) {
    const uint32_t slot = heap_pop(&shelf->order).subject;
    const Entry entry = *pool_at(&shelf->entries, slot);
    pool_release(&shelf->entries, slot);
    pool_shed(&shelf->entries);
    return entry;
}

/* The frontier's items carry their position in the shelf's heap as their `kind`. */
static void reach(Heap *frontier, const Shelf *shelf, uint32_t position) {
    if (position < shelf->order.count) {
        Due due = shelf->order.items[position];
        due.kind = position;
        heap_push(frontier, due);
    }
}

Shelf shelf_preview(const Shelf *shelf, uint32_t limit) {
    Shelf preview = {0};
    Heap frontier = {0};
    reach(&frontier, shelf, 0);
    while (frontier.count > 0 && preview.order.count < limit) {
        const Due due = heap_pop(&frontier);
        shelf_put(&preview, due.at_us, pool_at(&shelf->entries, due.subject));
        reach(&frontier, shelf, 2 * due.kind + 1);
        reach(&frontier, shelf, 2 * due.kind + 2);
    }
    array_free(&frontier);
    return preview;
}

void shelf_walk(Shelf *shelf, Walk *walk) {
    walk_array(walk, &shelf->order);
    walk_pool(walk, &shelf->entries);
}

void shelf_free(Shelf *shelf) {
    Walk walk = {.action = WALK_FREE};
    shelf_walk(shelf, &walk);
    walk_end(&walk);
}
