#include "broker/storage/entry_heap.h"

void entry_heap_put(EntryHeap *shelf, int64_t rank, const QueueEntry *entry) {
    const uint32_t slot = pool_take(&shelf->entries);
    *pool_at(&shelf->entries, slot) = *entry;
    heap_push(&shelf->order,
              (HeapItem){.at_us = rank, .sequence = entry->sequence, .subject = slot});
}

QueueEntry entry_heap_take(EntryHeap *shelf) {
    const uint32_t slot = heap_pop(&shelf->order).subject;
    const QueueEntry entry = *pool_at(&shelf->entries, slot);
    pool_release(&shelf->entries, slot);
    pool_clear_if_unused(&shelf->entries);
    return entry;
}

/* The frontier's items carry their position in the shelf's heap as their `kind`. */
static void reach(Heap *frontier, const EntryHeap *shelf, uint32_t position) {
    if (position < shelf->order.count) {
        HeapItem due = shelf->order.items[position];
        due.kind = position;
        heap_push(frontier, due);
    }
}

EntryHeap entry_heap_preview(const EntryHeap *shelf, uint32_t limit) {
    EntryHeap preview = {0};
    Heap frontier = {0};
    reach(&frontier, shelf, 0);
    while (frontier.count > 0 && preview.order.count < limit) {
        const HeapItem due = heap_pop(&frontier);
        entry_heap_put(&preview, due.at_us, pool_at(&shelf->entries, due.subject));
        reach(&frontier, shelf, 2 * due.kind + 1);
        reach(&frontier, shelf, 2 * due.kind + 2);
    }
    array_free(&frontier);
    return preview;
}

void entry_heap_visit_storage(EntryHeap *shelf, StorageVisitor *visitor) {
    visit_array(visitor, &shelf->order);
    visit_pool(visitor, &shelf->entries);
}

void entry_heap_free(EntryHeap *shelf) {
    StorageVisitor visitor = {.action = STORAGE_FREE};
    entry_heap_visit_storage(shelf, &visitor);
    storage_visitor_end(&visitor);
}
