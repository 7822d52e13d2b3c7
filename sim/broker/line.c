#include "broker/line.h"

#include <string.h>

/* Where the tier of that priority is, or would be. */
static uint32_t find_tier(const Line *line, int32_t priority) {
    uint32_t low = 0;
    uint32_t high = line->count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (line->items[middle].priority < priority) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void line_join(Line *line, ListLinks links, uint32_t member, int32_t priority) {
    const uint32_t at = find_tier(line, priority);
    if (at == line->count || line->items[at].priority != priority) {
        array_reserve(line, line->count + 1);
        memmove(&line->items[at + 1], &line->items[at], (line->count++ - at) * sizeof(Tier));
        line->items[at] = (Tier){.priority = priority};
    }
    list_append(&line->items[at].members, links, member);
}

void line_leave(Line *line, ListLinks links, uint32_t member, int32_t priority) {
    const uint32_t at = find_tier(line, priority);
    list_remove(&line->items[at].members, links, member);
    if (line->items[at].members.count == 0) {
        array_remove(line, at);
    }
}
