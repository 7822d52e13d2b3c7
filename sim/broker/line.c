#include "broker/line.h"

#include <string.h>

/* Where the lower tier of that priority is, or would be. */
static uint32_t find_tier(const Line *line, int32_t priority) {
    uint32_t low = 0;
    uint32_t high = line->lower.count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (line->lower.items[middle].priority < priority) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

NOINLINE static Tier *open_lower_tier(Line *line, int32_t priority) {
    const uint32_t at = find_tier(line, priority);
    if (at == line->lower.count || line->lower.items[at].priority != priority) {
        array_make_room(&line->lower);
        Tier *tier = &line->lower.items[at];
        memmove(tier + 1, tier, (line->lower.count++ - at) * sizeof *tier);
        *tier = (Tier){.priority = priority};
    }
    return &line->lower.items[at];
}

void line_join(Line *line, ListLinks links, uint32_t member, int32_t priority) {
    if (line->top.members.count > 0 && priority > line->top.priority) {
        array_push(&line->lower, line->top);
        line->top.members.count = 0;
    }
    if (line->top.members.count == 0) {
        line->top.priority = priority;
    }
    Tier *tier = priority == line->top.priority ? &line->top : open_lower_tier(line, priority);
    list_append(&tier->members, links, member);
}

void line_leave(Line *line, ListLinks links, uint32_t member, int32_t priority) {
    if (priority == line->top.priority) {
        list_remove(&line->top.members, links, member);
        if (line->top.members.count == 0 && line->lower.count > 0) {
            line->top = line->lower.items[--line->lower.count];
        }
        return;
    }
    const uint32_t at = find_tier(line, priority);
    list_remove(&line->lower.items[at].members, links, member);
    if (line->lower.items[at].members.count == 0) {
        array_remove(&line->lower, at);
    }
}
