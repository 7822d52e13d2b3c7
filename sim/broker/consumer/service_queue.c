#include "broker/consumer/service_queue.h"

#include <string.h>

/* The position in `lower` where the group of that priority is, or would be. */
static uint32_t find_group(const ServiceQueue *queue, int32_t priority) {
    uint32_t low = 0;
    uint32_t high = queue->lower.count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (queue->lower.items[middle].priority < priority) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

NOINLINE static PriorityGroup *find_or_add_group(ServiceQueue *queue, int32_t priority) {
    const uint32_t at = find_group(queue, priority);
    if (at == queue->lower.count || queue->lower.items[at].priority != priority) {
        array_make_room(&queue->lower);
        PriorityGroup *group = &queue->lower.items[at];
        memmove(group + 1, group, (queue->lower.count++ - at) * sizeof *group);
        *group = (PriorityGroup){.priority = priority};
    }
    return &queue->lower.items[at];
}

void service_queue_join(ServiceQueue *queue, IndexListLinks links, uint32_t member,
                        int32_t priority) {
    if (queue->top.members.count > 0 && priority > queue->top.priority) {
        array_push(&queue->lower, queue->top);
        queue->top.members.count = 0;
    }
    if (queue->top.members.count == 0) {
        queue->top.priority = priority;
    }
    PriorityGroup *group =
        priority == queue->top.priority ? &queue->top : find_or_add_group(queue, priority);
    index_list_append(&group->members, links, member);
}

void service_queue_leave(ServiceQueue *queue, IndexListLinks links, uint32_t member,
                         int32_t priority) {
    if (priority == queue->top.priority) {
        index_list_remove(&queue->top.members, links, member);
        if (queue->top.members.count == 0 && queue->lower.count > 0) {
            queue->top = queue->lower.items[--queue->lower.count];
        }
        return;
    }
    const uint32_t at = find_group(queue, priority);
    index_list_remove(&queue->lower.items[at].members, links, member);
    if (queue->lower.items[at].members.count == 0) {
        array_remove(&queue->lower, at);
    }
}
