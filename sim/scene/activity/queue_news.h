/* What last became of messages in a queue. An ack or a drop takes no time and leaves nothing
 * behind, so the queue's card goes on showing it. */
#pragma once

#include "history/history.h"
#include "world/view.h"

enum {
    MAX_NEWS_MESSAGES = 3
};

typedef struct {
    uint64_t count; /* of messages; 0 if there is no news */
    NoticeKind kind;
    MoveReason reason;                   /* none if they differ */
    Message messages[MAX_NEWS_MESSAGES]; /* the latest few */
    uint32_t named;
    bool exact; /* if not, there were more than `count` */
    bool fresh; /* it has only just happened */
} QueueNews;

/* `recent` leads up to the world's moment. */
QueueNews queue_news(const World *world, RecordSlice recent, QueueId queue, Micros now_us);

/* Whether its messages are still in the broker. */
bool queue_news_is_move(const QueueNews *news);
