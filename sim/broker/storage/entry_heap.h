/* A heap of queue entries, ordered by a rank and then by arrival. A zeroed heap is empty. */
#pragma once

#include "base/containers/heap.h"
#include "base/containers/pool.h"
#include "base/containers/storage_visitor.h"
#include "broker/storage/queue_entry.h"

typedef struct {
    Heap order; /* `at_us` is the rank, and `subject` a slot of `entries` */
    POOL(QueueEntry) entries;
} EntryHeap;

void entry_heap_put(EntryHeap *heap, int64_t rank, const QueueEntry *entry);

/* For these two, the heap must not be empty. */
QueueEntry entry_heap_take(EntryHeap *heap);

static inline const QueueEntry *entry_heap_front(const EntryHeap *heap) {
    return pool_at(&heap->entries, heap->order.items[0].subject);
}

/* Returns a new heap with the first `limit` entries, and reads no others. The caller frees it. */
EntryHeap entry_heap_preview(const EntryHeap *heap, uint32_t limit);

void entry_heap_visit_storage(EntryHeap *heap, StorageVisitor *visitor);
void entry_heap_free(EntryHeap *heap);
