/* The order in which a queue's consumers get messages: the highest priority first, and round-robin
 * within a priority. A zeroed ServiceQueue is empty. It owns `lower`. */
#pragma once

#include <stdbool.h>

#include "broker/index_list.h"

typedef struct {
    int32_t priority;
    IndexList members;
} PriorityGroup;

typedef struct {
    PriorityGroup top;          /* the highest priority; empty only if all groups are */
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

/* Returns NO_INDEX if no consumer is waiting. */
static inline uint32_t service_queue_front(const ServiceQueue *queue) {
    return index_list_first(&queue->top.members);
}
