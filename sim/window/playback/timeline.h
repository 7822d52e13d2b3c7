/* What each worker was doing over time, and which deadlines were running. It is worked out once
 * for the whole of a page's run, in a world of its own, so that seeking costs nothing. */
#pragma once

#include "tutor/runs/page_run.h"

enum {
    MAX_WORKER_LANES = 8,
    MAX_QUEUE_LANES = 8,
    MAX_LANE_DEADLINES = 64,
    TIMELINE_RESOLUTION = 600, /* stretches shorter than this share of the run are merged */
    MAX_TIMELINE_READ_EVENTS = 2000000,
};

typedef enum {
    ACTIVITY_NONE, /* a worker has not started, or no timer runs in a queue */
    ACTIVITY_IDLE,
    ACTIVITY_BUSY,
    ACTIVITY_HOLDING, /* it holds a message, and no handler runs */
    ACTIVITY_HUNG,
    ACTIVITY_CRASHED,
    ACTIVITY_STOPPED,
    ACTIVITY_DISCONNECTED,
    ACTIVITY_CHANNEL_CLOSED,
    ACTIVITY_WAITING, /* a message in a queue waits for its TTL or its retry delay */
} Activity;

typedef struct {
    Activity activity;
    MessageId message; /* none if there are several */
    uint64_t delivery_tag;
    uint32_t handlers; /* that run at the same time; 0 after a merge */
    bool stale;        /* the handler's channel has closed, so its ack will not count */
    Micros from_us;
    Micros until_us;
    Micros busy_us; /* less than its length after a merge */
} Stretch;

typedef enum {
    DEADLINE_ACK,
    DEADLINE_CHECK, /* the check at which the broker will find that the ack is late */
    DEADLINE_HEARTBEAT,
    DEADLINE_HANDLER,
    DEADLINE_BATCH,
    DEADLINE_EXPIRY,
    DEADLINE_RETRY,
    DEADLINE_KIND_COUNT,
} DeadlineKind;

typedef struct {
    DeadlineKind kind;
    Micros due_us;
    Micros from_us;  /* when it began to run */
    Micros until_us; /* when it was reached or cancelled; NEVER if it still runs */
} Deadline;

typedef struct {
    const char *name; /* the scenario's */
    bool is_queue;
    uint32_t index; /* a ConsumerId or a QueueId */
    ARRAY(Stretch) stretches;
    ARRAY(Deadline) deadlines;             /* of those that were cancelled, only the first few */
    Deadline running[DEADLINE_KIND_COUNT]; /* while reading; `due_us` is 0 where none runs */
    Micros finished_us; /* the end of its last work, if no message is left; otherwise NEVER */
} TimelineLane;

/* Zeroed, it is empty and ready for use. It owns its lanes and its world. */
typedef struct {
    ARRAY(TimelineLane) lanes; /* a queue in which no timer ran has no stretches */
    bool done;
    Micros read_us; /* how far it has been read; short of the run's end if that is very far */
    World *world;   /* while reading, as is the next */
    ContentStore *contents;
} Timeline;

/* Returns whether it is done. Every call must be for the same run. */
bool timeline_read_some(Timeline *timeline, const PageRun *run, Budget *budget);
void timeline_free(Timeline *timeline);

/* The share of the time up to `now_us`, since the worker started, in which it was busy. */
double timeline_busy_share(const TimelineLane *lane, Micros now_us);
