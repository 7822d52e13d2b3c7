/* A min-heap, ordered by time and then by sequence number. A zeroed heap is empty. It is an array,
 * so array_free frees it. */
#pragma once

#include "base/containers/array.h"
#include "base/sim_time.h"

typedef struct {
    Micros at_us;
    uint64_t sequence;
    uint32_t kind; /* the owner gives `kind` and `subject` their meaning */
    uint32_t subject;
} HeapItem;

typedef ARRAY(HeapItem) Heap;

void heap_push(Heap *heap, HeapItem item);

/* Removes and returns the earliest item. The heap must not be empty. */
NOINLINE HeapItem heap_pop(Heap *heap);

/* Returns NEVER if the heap is empty. */
static inline Micros heap_next_us(const Heap *heap) {
    return heap->count ? heap->items[0].at_us : NEVER;
}
