/* A sequence diagram as data, and as Mermaid text. A frame's arrow is added when it arrives or is
 * lost, so a diagram up to some moment gives away nothing after it. */
#pragma once

#include "explain/sentence.h"

/* In their order from left to right. */
typedef enum {
    LANE_PUBLISHER,
    LANE_BROKER, /* for what concerns no queue */
    LANE_QUEUE,
    LANE_CONSUMER,
    LANE_LEDGER,
} LaneKind;

typedef struct {
    LaneKind kind;
    uint32_t index; /* a ClientId or a QueueId; otherwise 0 */
} Lane;

typedef enum {
    ROW_ARROW,
    ROW_BROKEN_ARROW, /* a frame that was lost, or the news of a lost connection */
    ROW_NOTE,         /* on the lane `from`, which equals `to` */
} RowKind;

/* For choosing a colour or a sign. */
typedef enum {
    TOPIC_OTHER,
    TOPIC_PUBLISH,
    TOPIC_DELIVERY,
    TOPIC_READY, /* a message goes back to Ready */
    TOPIC_CRASH,
} RowTopic;

typedef struct {
    RowKind kind;
    RowTopic topic;
    Lane from;
    Lane to;
    Tone tone;
    MessageId message; /* none if no one message is concerned */
    EventNumber sent;  /* for a frame, an earlier event, perhaps from before the diagram begins */
    EventNumber event;
    Micros at_us;
    Text label; /* "deliver 2, tag 1, redelivered" */
} SequenceRow;

typedef enum {
    BAR_READY,
    BAR_UNACKED,
    BAR_HELD, /* by a consumer, from its delivery until its handler ends */
} BarKind;

/* A stretch of a lane during which the message is there. */
typedef struct {
    BarKind kind;
    Lane lane;
    EventNumber from;
    EventNumber until; /* 0 while it lasts */
} SequenceBar;

enum {
    MOST_SEQUENCE_ROWS = 2000
};

/* Zero it but for `message`. It owns its arrays and labels. */
typedef struct {
    MessageId message; /* the only one to show, or none for all */
    ARRAY(Lane) lanes; /* those that the rows use, from left to right */
    ARRAY(SequenceRow) rows;
    ARRAY(SequenceBar) bars; /* only in the diagram of one message */
    uint64_t omitted;        /* rows after the first MOST_SEQUENCE_ROWS */
    ARRAY(Lane) partners;    /* by ClientId: the queue that it last dealt with */
} Sequence;

/* Give it a span of a run's events, in order. `world` is as for sentence_tell. */
void sequence_add(Sequence *sequence, const World *world, const Record *records, uint32_t count);
void sequence_free(Sequence *sequence);

/* Where the lane stands among `lanes`; if it is not there, where it would. */
uint32_t sequence_lane_position(const Sequence *sequence, Lane lane);
const char *lane_name(const World *world, Lane lane);

/* Appends the diagram. Whatever a lesson names stays text: it can add no statement or markup. */
void sequence_mermaid(const Sequence *sequence, const World *world, Text *out);
