/* Where the publishers, exchanges, queues and consumers stand, and the wires between them. It is
 * computed from the topology and the room alone, so nothing jumps while a run plays. */
#pragma once

#include "base/geometry.h"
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
    MAX_QUEUE_SETTINGS = 32
};

ID_TYPE(NodeId);

typedef struct {
    NodeKind kind;
    const char *name; /* the scenario's */
    const char *type; /* of an exchange */
    ClientId client;  /* for a crowd, its first */
    ConsumerId consumer;
    uint32_t members; /* of a crowd */
    QueueId queue;
    bool consumed; /* a queue that a consumer names */
    CardDetail density;
    Rect rect;
} LayoutNode;

typedef enum {
    WIRE_PUBLISH,
    WIRE_BINDING,
    WIRE_DEAD_LETTER,
    WIRE_DELIVER,
    WIRE_SETTLE,
} WireKind;

#define STUB_LENGTH 18.0F

/* The curve runs from `from` to `to`. */
typedef struct {
    WireKind kind;
    NodeId from;
    NodeId to;
    Curve curve;
    const char *key; /* of a binding, its first routing key that matters; otherwise NULL */
    uint32_t keys;
    bool folded; /* one of a thicket of long dead-letter wires; a stub may stand for it */
} LayoutWire;

/* It owns its arrays. A zeroed layout is ready to be computed, and may be computed again. */
typedef struct {
    float scale;   /* draw at this, to fit the room or to come as near as stays readable */
    Point size;    /* before scaling; more than the room if it must be panned */
    bool vertical; /* messages flow from top to bottom, and not from left to right */
    Rect broker;
    ARRAY(LayoutNode) nodes; /* by kind, and the queues by QueueId */
    ARRAY(LayoutWire) wires;
    NodeId first_queue;
    size_t longest_exchange; /* in bytes, of the names and of the keys */
    size_t longest_key;
    bool confirms; /* some publisher gets replies, which need a longer wire */
} Layout;

/* `zoom` is the learner's, on top of the scale that fits. */
void layout_compute(Layout *layout, const World *world, Point room, float zoom);
void layout_free(Layout *layout);

/* The least at which every queue that is consumed still shows its messages. */
float layout_needed_height(const World *world);

/* The wire of that kind at a client's node: the one at `queue` if there are several. NULL if none.
 */
const LayoutWire *layout_client_wire(const Layout *layout, NodeId client, WireKind kind,
                                     QueueId queue);
