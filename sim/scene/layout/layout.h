/* Where the publishers, exchanges, queues and consumers stand, and the wires between them. It is
 * computed from the topology and the room alone, so nothing jumps while a run plays. */
#pragma once

#include "base/geometry.h"
#include "scene/layout/program_topology.h"
#include "world/view.h"

typedef enum {
    NODE_PUBLISHER,
    NODE_EXCHANGE,
    NODE_QUEUE,
    NODE_CONSUMER,
    NODE_CONSUMER_GROUP, /* the instances of a consumer that are too many to show */
    NODE_KIND_COUNT,
} NodeKind;

/* How much a card has room to say. */
typedef enum {
    CARD_DETAIL_FULL,
    CARD_DETAIL_MEDIUM,
    CARD_DETAIL_SMALL,
    CARD_DETAIL_TINY,
    CARD_DETAIL_COUNT,
} CardDetail;

enum {
    MAX_QUEUE_SETTINGS = 32,
    MAX_WIRE_PIECES = 3,
};

ID_TYPE(NodeId);

typedef struct {
    NodeKind kind;
    const char *name; /* the scenario's */
    const char *type; /* of an exchange */
    ClientId client;  /* for a group, its first */
    ConsumerId consumer;
    uint32_t members; /* of a group */
    QueueId queue;
    bool consumed; /* a queue that a consumer names */
    bool active; /* a queue that is consumed, or where its dead letters or a handler's publishes go
                  */
    bool confirms;          /* a publisher that gets replies */
    uint32_t handler_lines; /* of a consumer; 0 if its handler is not shown */
    bool one_row;           /* a small consumer that is wide, with its slots beside its name */
    CardDetail density;
    Rect rect;
    Rect connection; /* of a consumer: the pipe at its left, through which its wires run */
} LayoutNode;

typedef enum {
    WIRE_PUBLISH,
    WIRE_BINDING,
    WIRE_DEAD_LETTER,
    WIRE_DELIVER,
    WIRE_SETTLE,
    WIRE_FORWARD, /* from a consumer to where its handler publishes */
} WireKind;

#define STUB_LENGTH 18.0F
#define BARRIER_WIDTH 6.0F /* at the broker's end of a blocked connection */

/* How far deliveries run above the middle of a connection, and acks below it, as a share of its
 * height. */
#define LANE_OFFSET 0.2F

/* How far a publisher's replies run below its publishes. */
#define REPLY_OFFSET 26.0F

/* Its pieces run from `from` to `to`, and each begins where the one before ends. */
typedef struct {
    WireKind kind;
    NodeId from;
    NodeId to;
    Curve pieces[MAX_WIRE_PIECES];
    uint32_t piece_count;
    const char *key; /* of a binding, its first routing key that matters; otherwise NULL */
    uint32_t keys;
    bool alternate; /* a binding that stands for an alternate exchange */
    bool folded;    /* one of many dead-letter wires; a stub may stand for it */
} LayoutWire;

typedef enum {
    OUTSIDE_NONE,
    OUTSIDE_RESERVED, /* another page shows it, so its column stays free if there is room */
    OUTSIDE_SHOWN,
} OutsideColumn;

typedef struct {
    Point room;
    float zoom; /* the learner's, on top of the scale that fits */
    OutsideColumn outside;
    bool handlers; /* consumers show their steps */
} LayoutOptions;

typedef enum {
    HEADING_PUBLISHERS,
    HEADING_BROKER,
    HEADING_CONSUMERS,
    HEADING_OUTSIDE,
    HEADING_COUNT,
} LayoutHeading;

/* It owns its arrays. A zeroed layout is ready to be computed, and may be computed again. */
typedef struct {
    LayoutOptions options;
    float scale; /* draw at this, to fit the room or to come as near as stays readable */
    Point size;  /* before scaling; more than the room if it must be panned */
    Rect broker;
    Rect outside;                 /* for the outside world's cards; empty if they do not show */
    Rect headings[HEADING_COUNT]; /* each is empty if its column is */
    ARRAY(LayoutNode) nodes;      /* by kind, and the queues by QueueId */
    ARRAY(LayoutWire) wires;
    NodeId first_queue;
    ProgramTopology programs;
    /* The scenario's; or, in a run with real programs, those that the broker has at this moment. */
    SLICE(MethodArguments) exchanges;
    SLICE(MethodArguments) bindings;
    size_t longest_name[NODE_KIND_COUNT]; /* in bytes, as is the next */
    size_t longest_key;
    size_t longest_handler_line;
    bool confirms;       /* some publisher gets replies, which need a longer wire */
    bool wide_consumers; /* the room is low and wide, so small consumers take one row each */
    bool narrow;         /* the room is a phone's, so the gaps between the columns are small */
    float outside_below; /* the height that the outside world has below the consumers, or 0 */
    bool dead_letters;   /* some queue has a dead-letter wire, which needs room at its left */
} Layout;

void layout_compute(Layout *layout, const World *world, LayoutOptions options);
void layout_free(Layout *layout);

/* The least at which every queue that is consumed still shows its messages. */
float layout_needed_height(const World *world);

/* The wire of that kind at a client's node: the one at `queue` if there are several. NULL if none.
 */
const LayoutWire *layout_client_wire(const Layout *layout, NodeId client, WireKind kind,
                                     QueueId queue);

/* The client at one end of the wire; NULL for a wire inside the broker. */
const LayoutNode *wire_client(const Layout *layout, const LayoutWire *wire);

/* The point that is `share` of the way along it. */
Point wire_point(const LayoutWire *wire, float share);
