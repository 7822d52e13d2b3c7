/* The line in which a queue's consumers wait for a message: first come, first served within a
 * priority, and the highest priority first. A zeroed line is empty; it owns `lower`. */
#pragma once

#include <stdbool.h>

#include "broker/index_list.h"

typedef struct {
    int32_t priority;
    IndexList members;
} PriorityGroup;

typedef struct {
    PriorityGroup top;          /* empty only if all are */
    ARRAY(PriorityGroup) lower; /* lowest priority first */
} ServiceQueue;

void service_queue_join(ServiceQueue *queue, IndexListLinks links, uint32_t member,
                        int32_t priority);
void service_queue_leave(ServiceQueue *queue, IndexListLinks links, uint32_t member,
                         int32_t priority);

/* The front member goes to the back of its priority. */
static inline void service_queue_rotate(ServiceQueue *queue, IndexListLinks links) {
    index_list_rotate(&queue->top.members, links);
}

static inline bool service_queue_has_members(const ServiceQueue *queue) {
    return queue->top.members.count > 0;
}

/* NO_INDEX if nobody waits. */
static inline uint32_t service_queue_front(const ServiceQueue *queue) {
    return index_list_first(&queue->top.members);
}
