#include "base/heap.h"

#include <assert.h>

static bool earlier(const Due *a, const Due *b) {
    return a->at_us < b->at_us || (a->at_us == b->at_us && a->sequence < b->sequence);
}

void heap_push(Heap *heap, Due due) {
    array_make_room(heap);
    uint32_t hole = heap->count++;
    while (hole > 0 && earlier(&due, &heap->items[(hole - 1) / 2])) {
        heap->items[hole] = heap->items[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    heap->items[hole] = due;
}

Due heap_pop(Heap *heap) {
    assert(heap->count > 0);
    Due *items = heap->items;
    const Due first = items[0];
    const uint32_t count = --heap->count;
    const Due last = items[count];
    uint32_t hole = 0;
    for (uint32_t child = 1; child < count; child = 2 * hole + 1) {
        child += child + 1 < count && earlier(&items[child + 1], &items[child]);
        if (!earlier(&items[child], &last)) {
            break;
        }
        items[hole] = items[child];
        hole = child;
    }
    items[hole] = last;
    return first;
}
