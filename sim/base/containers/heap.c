#include "base/containers/heap.h"

#include <assert.h>

static bool earlier(const HeapItem *a, const HeapItem *b) {
    return a->at_us < b->at_us || (a->at_us == b->at_us && a->sequence < b->sequence);
}

void heap_push(Heap *heap, HeapItem item) {
    array_make_room(heap);
    uint32_t gap = heap->count++;
    while (gap > 0 && earlier(&item, &heap->items[(gap - 1) / 2])) {
        heap->items[gap] = heap->items[(gap - 1) / 2];
        gap = (gap - 1) / 2;
    }
    heap->items[gap] = item;
}

HeapItem heap_pop(Heap *heap) {
    assert(heap->count > 0);
    HeapItem *items = heap->items;
    const HeapItem first = items[0];
    const uint32_t count = --heap->count;
    const HeapItem last = items[count];
    uint32_t gap = 0;
    for (uint32_t child = 1; child < count; child = 2 * gap + 1) {
        child += child + 1 < count && earlier(&items[child + 1], &items[child]);
        if (!earlier(&items[child], &last)) {
            break;
        }
        items[gap] = items[child];
        gap = child;
    }
    items[gap] = last;
    return first;
}
