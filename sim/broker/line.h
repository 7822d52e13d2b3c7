/* The line in which a queue's consumers wait for a message: first come, first served within a
 * priority, and the highest priority first. A zeroed line is empty; it is an array. */
#pragma once

#include "broker/list.h"

typedef struct {
    int32_t priority;
    List members; /* never empty */
} Tier;

typedef ARRAY(Tier) Line; /* lowest priority first */

void line_join(Line *line, ListLinks links, uint32_t member, int32_t priority);
void line_leave(Line *line, ListLinks links, uint32_t member, int32_t priority);

/* The front member goes to the back of its priority. */
static inline void line_rotate(Line *line, ListLinks links) {
    list_rotate(&array_last(line)->members, links);
}

/* NO_INDEX if nobody waits. */
static inline uint32_t line_front(const Line *line) {
    return line->count ? array_last(line)->members.first : NO_INDEX;
}
