/* Copies of one message look alike. Where several could have led to an event, this takes the
 * oldest, since frames, queues and buffers all keep their order. */
#include "explain/cause/event_chain.h"

typedef ARRAY(uint32_t) EventIndices;

/* The latest event of each copy of the message. */
typedef struct {
    EventChain *chain;
    EventIndices publishing;
    EventIndices in_outboxes;
    EventIndices ready;
    EventIndices unacked;
    EventIndices in_consumers;
} OpenEvents;

typedef bool EventTest(const EventChain *chain, uint32_t earlier, uint32_t later);

static bool same_client(const EventChain *chain, uint32_t earlier, uint32_t later) {
    return id_equal(chain->events.items[earlier].client, chain->events.items[later].client);
}

static bool same_queue(const EventChain *chain, uint32_t earlier, uint32_t later) {
    return id_equal(chain->events.items[earlier].queue, chain->events.items[later].queue);
}

static bool same_queue_and_client(const EventChain *chain, uint32_t earlier, uint32_t later) {
    return same_queue(chain, earlier, later) && same_client(chain, earlier, later);
}

static bool wrote_row_of(const EventChain *chain, uint32_t effect, uint32_t publish) {
    return chain->events.items[effect].step->effect.relay.index ==
           chain->events.items[publish].client.index;
}

/* A requeued copy is delivered with the `redelivered` flag, and a new one usually is not. */
static bool can_be_delivered_as(const EventChain *chain, uint32_t ready, uint32_t delivery) {
    const bool requeued = chain->events.items[ready].kind == MESSAGE_REQUEUED;
    const bool flagged = chain->events.items[delivery].flags & EVENT_REDELIVERED;
    return same_queue(chain, ready, delivery) && requeued == flagged;
}

/* Outside a `retry`, a handler runs each step once at most. It has run none while its delivery
 * still waits. */
static bool can_belong_to(const EventChain *chain, uint32_t delivery, uint32_t later) {
    const MessageEvent *event = &chain->events.items[later];
    const bool waited = event->kind == MESSAGE_DISCARDED && event->detail != DISCARDED_IN_HANDLER;
    if (!same_queue_and_client(chain, delivery, later) ||
        (chain->events.items[delivery].flags ^ event->flags) & EVENT_REDELIVERED) {
        return false;
    }
    CHILDREN_EACH(child, chain, delivery) {
        const Step *step = chain->events.items[child].step;
        const bool runs_once = step && !step->enclosing_retry && step->kind != STEP_THROW;
        if (step && (waited || (step == event->step &&
                                (runs_once || event_is_uncaught(&chain->events.items[child]))))) {
            return false;
        }
    }
    return true;
}

/* The oldest open event that passes `best`, or else the oldest that passes `possible`. */
static uint32_t find_open(const EventChain *chain, EventIndices *open, uint32_t later,
                          EventTest *best, EventTest *possible, bool close) {
    for (EventTest *test = best; test; test = test == possible ? NULL : possible) {
        for (uint32_t i = 0; i < open->count; i++) {
            const uint32_t earlier = open->items[i];
            if (test(chain, earlier, later)) {
                if (close) {
                    array_remove(open, i);
                }
                return earlier;
            }
        }
    }
    return NO_INDEX;
}

static bool is_arrival(const MessageEvent *event) {
    return event->kind == MESSAGE_ENQUEUED || event->kind == MESSAGE_REFUSED;
}

static uint32_t latest_dead_lettering(const EventChain *chain, uint32_t arrival) {
    for (uint32_t i = arrival; i-- > 0;) {
        const MessageEvent *event = &chain->events.items[i];
        if (event->kind == MESSAGE_DEAD_LETTERED || event->flags & EVENT_DEAD_LETTERED) {
            return i;
        }
    }
    return NO_INDEX;
}

/* One publish can arrive in several queues. The flag is on the first copy that it makes, which a
 * refusal by another queue may come before. */
static uint32_t link_arrival(OpenEvents *open, uint32_t index) {
    const EventChain *chain = open->chain;
    const MessageEvent *event = &chain->events.items[index];
    if (!id_valid(event->client)) {
        return latest_dead_lettering(chain, index);
    }
    const bool ends = event->flags & EVENT_ENDS_PUBLISH;
    uint32_t publish = NO_INDEX;
    if (ends || event->kind == MESSAGE_REFUSED) {
        publish = find_open(chain, &open->publishing, index, same_client, same_client, ends);
    }
    for (uint32_t i = index; publish == NO_INDEX && i-- > 0;) {
        if (is_arrival(&chain->events.items[i]) && same_client(chain, i, index)) {
            return chain->parents.items[i];
        }
    }
    return publish;
}

static uint32_t link_departure(OpenEvents *open, uint32_t index) {
    const EventChain *chain = open->chain;
    const uint8_t flags = chain->events.items[index].flags;
    if (flags & EVENT_AUTO_ACKED) {
        return index - 1;
    }
    return flags & EVENT_WAS_UNACKED
               ? find_open(chain, &open->unacked, index, same_queue_and_client, same_queue, true)
               : find_open(chain, &open->ready, index, same_queue, same_queue, true);
}

static uint32_t find_parent(OpenEvents *open, uint32_t index) {
    const EventChain *chain = open->chain;
    const MessageEventKind kind = chain->events.items[index].kind;
    switch (kind) {
    case MESSAGE_PUBLISHED:
        return chain->events.items[index].detail == PUBLISH_ROW
                   ? find_open(chain, &open->in_outboxes, index, wrote_row_of, wrote_row_of, true)
                   : NO_INDEX;
    case MESSAGE_PUBLISH_LOST:
        return find_open(chain, &open->publishing, index, same_client, same_client, true);
    case MESSAGE_UNROUTABLE:
    case MESSAGE_REFUSED:
    case MESSAGE_ENQUEUED:
        return link_arrival(open, index);
    case MESSAGE_DELIVERED:
        return find_open(chain, &open->ready, index, can_be_delivered_as, same_queue, true);
    case MESSAGE_STEP:
    case MESSAGE_HANDLER_ENDED:
    case MESSAGE_DISCARDED:
        return find_open(chain, &open->in_consumers, index, can_belong_to, same_queue_and_client,
                         kind != MESSAGE_STEP);
    default:
        return link_departure(open, index);
    }
}

static void note_open(OpenEvents *open, uint32_t index) {
    const MessageEvent *event = &open->chain->events.items[index];
    if (event->kind == MESSAGE_PUBLISHED ||
        (event_is_step(event, STEP_PUBLISH) && event->detail == OUTCOME_DONE)) {
        array_push(&open->publishing, index);
    } else if (event_applies_effect(event) && event->step->effect.outbox) {
        array_push(&open->in_outboxes, index);
    } else if (event->kind == MESSAGE_ENQUEUED || event->kind == MESSAGE_REQUEUED) {
        array_push(&open->ready, index);
    } else if (event->kind == MESSAGE_DELIVERED) {
        array_push(&open->in_consumers, index);
        if (!(event->flags & EVENT_AUTO_ACKED)) {
            array_push(&open->unacked, index);
        }
    }
}

void event_chain_read(EventChain *chain, const World *world, EventNodeId history) {
    world_history_events(world, history, &chain->events);
    chain->parents.count = 0;
    OpenEvents open = {.chain = chain};
    for (uint32_t i = 0; i < chain->events.count; i++) {
        const uint32_t parent = find_parent(&open, i);
        array_push(&chain->parents, parent);
        note_open(&open, i);
    }
    array_free(&open.publishing);
    array_free(&open.in_outboxes);
    array_free(&open.ready);
    array_free(&open.unacked);
    array_free(&open.in_consumers);
}

void event_chain_free(EventChain *chain) {
    array_free(&chain->events);
    array_free(&chain->parents);
}

uint32_t event_chain_next_child(const EventChain *chain, uint32_t parent, uint32_t after) {
    for (uint32_t i = after + 1; parent != NO_INDEX && i < chain->parents.count; i++) {
        if (chain->parents.items[i] == parent) {
            return i;
        }
    }
    return NO_INDEX;
}
