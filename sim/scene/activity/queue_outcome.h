/* What last became of messages in a queue. An ack or a drop takes no time and leaves nothing
 * behind, so the queue's card goes on showing it. */
#pragma once

#include "history/history.h"
#include "world/view.h"

enum {
    MAX_OUTCOME_MESSAGES = 3
};

typedef struct {
    uint64_t count; /* of messages; 0 if none has left the queue yet */
    NoticeKind kind;
    MoveReason reason;                      /* none if they differ */
    Message messages[MAX_OUTCOME_MESSAGES]; /* the latest few */
    uint32_t named;
    bool exact; /* if not, there were more than `count` */
    bool fresh; /* it has only just happened */
} QueueOutcome;

/* `recent` leads up to the world's moment. */
QueueOutcome queue_outcome(const World *world, RecordSlice recent, QueueId queue, Micros now_us);

/* Whether its messages are still in the broker. */
bool queue_outcome_is_move(const QueueOutcome *outcome);
