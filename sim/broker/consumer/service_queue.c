#include "broker/consumer/service_queue.h"

#include <string.h>

/* Where the lower tier of that priority is, or would be. */
static uint32_t find_tier(const ServiceQueue *service_queue, int32_t priority) {
    uint32_t low = 0;
    uint32_t high = service_queue->lower.count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (service_queue->lower.items[middle].priority < priority) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

NOINLINE static PriorityGroup *open_lower_tier(ServiceQueue *service_queue, int32_t priority) {
    const uint32_t at = find_tier(service_queue, priority);
    if (at == service_queue->lower.count || service_queue->lower.items[at].priority != priority) {
        array_make_room(&service_queue->lower);
        PriorityGroup *tier = &service_queue->lower.items[at];
        memmove(tier + 1, tier, (service_queue->lower.count++ - at) * sizeof *tier);
        *tier = (PriorityGroup){.priority = priority};
    }
    return &service_queue->lower.items[at];
}

void service_queue_join(ServiceQueue *service_queue, IndexListLinks links, uint32_t member,
                        int32_t priority) {
    if (service_queue->top.members.count > 0 && priority > service_queue->top.priority) {
        array_push(&service_queue->lower, service_queue->top);
        service_queue->top.members.count = 0;
    }
    if (service_queue->top.members.count == 0) {
        service_queue->top.priority = priority;
    }
    PriorityGroup *tier = priority == service_queue->top.priority
                              ? &service_queue->top
                              : open_lower_tier(service_queue, priority);
    index_list_append(&tier->members, links, member);
}

void service_queue_leave(ServiceQueue *service_queue, IndexListLinks links, uint32_t member,
                         int32_t priority) {
    if (priority == service_queue->top.priority) {
        index_list_remove(&service_queue->top.members, links, member);
        if (service_queue->top.members.count == 0 && service_queue->lower.count > 0) {
            service_queue->top = service_queue->lower.items[--service_queue->lower.count];
        }
        return;
    }
    const uint32_t at = find_tier(service_queue, priority);
    index_list_remove(&service_queue->lower.items[at].members, links, member);
    if (service_queue->lower.items[at].members.count == 0) {
        array_remove(&service_queue->lower, at);
    }
}
