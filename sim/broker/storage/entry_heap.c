#include "broker/storage/entry_heap.h"

void entry_heap_put(EntryHeap *heap, int64_t rank, const QueueEntry *entry) {
    const uint32_t slot = pool_take(&heap->entries);
    *pool_at(&heap->entries, slot) = *entry;
    heap_push(&heap->order,
              (HeapItem){.at_us = rank, .sequence = entry->sequence, .subject = slot});
}

QueueEntry entry_heap_take(EntryHeap *heap) {
    const uint32_t slot = heap_pop(&heap->order).subject;
    const QueueEntry entry = *pool_at(&heap->entries, slot);
    pool_release(&heap->entries, slot);
    pool_clear_if_unused(&heap->entries);
    return entry;
}

/* Each candidate has its position in the original heap as its `kind`. */
static void push_position(Heap *candidates, const EntryHeap *heap, uint32_t position) {
    if (position < heap->order.count) {
        HeapItem item = heap->order.items[position];
        item.kind = position;
        heap_push(candidates, item);
    }
}

EntryHeap entry_heap_preview(const EntryHeap *heap, uint32_t limit) {
    EntryHeap preview = {0};
    Heap candidates = {0};
    push_position(&candidates, heap, 0);
    while (candidates.count > 0 && preview.order.count < limit) {
        const HeapItem item = heap_pop(&candidates);
        entry_heap_put(&preview, item.at_us, pool_at(&heap->entries, item.subject));
        push_position(&candidates, heap, 2 * item.kind + 1);
        push_position(&candidates, heap, 2 * item.kind + 2);
    }
    array_free(&candidates);
    return preview;
}

void entry_heap_visit_storage(EntryHeap *heap, StorageVisitor *visitor) {
    visit_array(visitor, &heap->order);
    visit_pool(visitor, &heap->entries);
}

void entry_heap_free(EntryHeap *heap) {
    StorageVisitor visitor = {.action = STORAGE_FREE};
    entry_heap_visit_storage(heap, &visitor);
    storage_visitor_end(&visitor);
}
