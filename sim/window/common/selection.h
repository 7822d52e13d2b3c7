/* The thing that the user has selected on the stage or in a panel. The inspector shows it. */
#pragma once

#include "window/common/action.h"

typedef enum {
    SELECT_NOTHING,
    SELECT_MESSAGE,        /* a MessageId */
    SELECT_QUEUE,          /* a QueueId */
    SELECT_CLIENT,         /* a ClientId */
    SELECT_CONSUMER_GROUP, /* the ClientId of its first member */
    SELECT_EXCHANGE,       /* its NodeId */
    SELECT_BROKER,
    SELECT_EVENT, /* an EventNumber */
    SELECT_LEDGER,
    SELECT_KIND_COUNT,
} SelectionKind;

typedef struct {
    SelectionKind kind;
    uint32_t run_index;
    uint64_t index;
} Selection;

static inline bool selection_equal(Selection a, Selection b) {
    return a.kind == b.kind && a.run_index == b.run_index && a.index == b.index;
}

/* Several controls on one screen can select the same thing. `origin` tells them apart, so that the
 * keyboard's focus is on only one. */
static inline Action select_action(Selection selection, uint32_t origin) {
    const int64_t detail = selection.kind | selection.run_index << 8 | (int64_t)origin << 16;
    return action_with(ACTION_SELECT, (int64_t)selection.index, detail);
}

static inline Selection selection_of(Action action) {
    return (Selection){(SelectionKind)(action.detail & 0xff), (uint32_t)(action.detail >> 8 & 0xff),
                       (uint64_t)action.subject};
}
