/* A message's history, with each event linked to the one that led to it. Following the links back
 * from any event gives the way of that one copy: to its delivery, to its arrival in the queue, to
 * the publish, and so on to the first publisher. */
#pragma once

#include "world/view.h"

/* A zeroed chain is empty. It owns its arrays, and may be read into again and again. */
typedef struct {
    MessageEvents events;
    ARRAY(uint32_t) parents; /* by event: the index of the one that led to it, or NO_INDEX */
} EventChain;

void event_chain_read(EventChain *chain, const World *world, EventNodeId history);
void event_chain_free(EventChain *chain);

/* The next event after `after` that `parent` led to, or NO_INDEX. Begin with `after` as `parent`.
 */
uint32_t event_chain_next_child(const EventChain *chain, uint32_t parent, uint32_t after);

/* Loops over the indices of the events that one event led to. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a declarator */
#define CHILDREN_EACH(child, chain, parent)                                                        \
    for (uint32_t child = event_chain_next_child(chain, parent, parent); child != NO_INDEX;        \
         child = event_chain_next_child(chain, parent, child))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool event_is_step(const MessageEvent *event, StepKind kind) {
    return event->kind == MESSAGE_STEP && event->step->kind == kind;
}

/* An exception that no `retry` step has caught. */
static inline bool event_is_uncaught(const MessageEvent *event) {
    return event_is_step(event, STEP_THROW) && event->detail != OUTCOME_CAUGHT;
}

/* An `effect` step that has changed the outside world. */
static inline bool event_applies_effect(const MessageEvent *event) {
    return event_is_step(event, STEP_EFFECT) &&
           (event->detail == OUTCOME_DONE || event->detail == OUTCOME_EFFECT_REPEATED);
}
