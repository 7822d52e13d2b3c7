/* A min-heap of things that are due, ordered by time and then by sequence number, so that no two
 * ever tie. A zeroed heap is empty and ready for use; it is an array, and is freed as one. */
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

/* Removes and returns the earliest. The heap is not empty. */
NOINLINE HeapItem heap_pop(Heap *heap);

/* NEVER if the heap is empty. */
static inline Micros heap_next_us(const Heap *heap) {
    return heap->count ? heap->items[0].at_us : NEVER;
}
