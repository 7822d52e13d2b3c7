/* A sequence diagram as data, and as Mermaid text. A frame's arrow is added when it arrives or is
 * lost, so a diagram up to some moment gives away nothing after it. */
#pragma once

#include "explain/events/event_text.h"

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
} DiagramLane;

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
    DiagramLane from;
    DiagramLane to;
    Tone tone;
    MessageId message; /* none if no one message is concerned */
    /* The arrow leaves after the rows of this event. For a frame it is earlier than `event`, and it
     * may be from before the diagram begins. */
    EventNumber sent;
    EventNumber event;
    Micros at_us;
    Text label; /* "redelivers shop-2 with tag 1" */
} SequenceRow;

typedef enum {
    BAR_READY,
    BAR_UNACKED,
    BAR_HELD, /* by a consumer, from its delivery until its handler ends */
} BarKind;

/* A stretch of a lane during which the message is there. */
typedef struct {
    BarKind kind;
    DiagramLane lane;
    EventNumber from;
    EventNumber until; /* 0 while it lasts */
} SequenceBar;

enum {
    MAX_SEQUENCE_ROWS = 2000
};

/* Zero it but for `message`. It owns its arrays and labels. */
typedef struct {
    MessageId message;        /* the only one to show, or none for all */
    ARRAY(DiagramLane) lanes; /* those that the rows use, from left to right */
    ARRAY(SequenceRow) rows;
    ARRAY(SequenceBar) bars;       /* only in the diagram of one message */
    uint64_t omitted;              /* rows after the first MAX_SEQUENCE_ROWS */
    ARRAY(DiagramLane) peer_lanes; /* by ClientId: the queue that it last dealt with */
} SequenceDiagram;

/* Give it a span of a run's events, in order. `world` is as for event_text_build. */
void sequence_diagram_add(SequenceDiagram *sequence, const World *world, const EventRecord *records,
                          uint32_t count);
void sequence_diagram_free(SequenceDiagram *sequence);

/* Where the lane stands among `lanes`; if it is not there, where it would. */
uint32_t sequence_diagram_lane_position(const SequenceDiagram *sequence, DiagramLane lane);
const char *lane_name(const World *world, DiagramLane lane);

/* Appends the diagram. Whatever a lesson names stays text: it can add no statement or markup. */
void sequence_diagram_mermaid(const SequenceDiagram *sequence, const World *world, Text *out);
