/* The line in which a queue's consumers wait for a message: first come, first served within a
 * priority, and the highest priority first. A zeroed line is empty; it owns `lower`. */
#pragma once

#include <stdbool.h>

#include "broker/list.h"

typedef struct {
    int32_t priority;
    List members;
} Tier;

typedef struct {
    Tier top;          /* empty only if all are */
    ARRAY(Tier) lower; /* lowest priority first */
} Line;

void line_join(Line *line, ListLinks links, uint32_t member, int32_t priority);
void line_leave(Line *line, ListLinks links, uint32_t member, int32_t priority);

/* The front member goes to the back of its priority. */
static inline void line_rotate(Line *line, ListLinks links) {
    list_rotate(&line->top.members, links);
}

static inline bool line_any(const Line *line) {
    return line->top.members.count > 0;
}

/* NO_INDEX if nobody waits. */
static inline uint32_t line_front(const Line *line) {
    return list_first(&line->top.members);
}
