/* The messages and frames on the stage at one instant: a pure function of a world, a layout and a
 * time. An unacked message is two chips: a hollow one in its queue and a solid one in a slot. */
#pragma once

#include "scene/layout.h"

typedef enum {
    /* Bound for a queue, or in one. */
    LOOK_PUBLISHED,
    LOOK_READY,
    LOOK_UNACKED,
    LOOK_DELAYED,
    /* Bound for a consumer, or in one. */
    LOOK_DELIVERED,
    LOOK_BUFFERED,
    LOOK_RUNNING,
    LOOK_HUNG,
    LOOK_ABANDONED,
    LOOK_SETTLED, /* the broker is done with it, and the client is not */
    LOOK_STALE,   /* its channel has died */
    /* Other frames, which are words in a pill. */
    LOOK_ACK,
    LOOK_REFUSAL, /* a nack, a reject, a return, an error or a hangup */
    LOOK_REQUEST,
    /* No message. */
    LOOK_FREE_SLOT,
    LOOK_MORE,
    LOOK_COUNT,
} Look;

enum {
    MANY_BEHIND = 1000
};

typedef struct {
    Look look;
    Rect rect;
    NodeId node; /* the queue or the client that it belongs to */
    Message message;
    uint64_t delivery_tag; /* 0 if it has none */
    char text[32];
    bool travelling;
    uint32_t behind;     /* others that travel with it, or MANY_BEHIND */
    uint32_t deliveries; /* of its message so far, if this is a redelivery */
    bool redelivered;
    bool tagged;       /* there is room to show its delivery tag */
    int priority;      /* 0 for none */
    const char *label; /* "" for none */
    float progress;    /* of its `work` step; below 0 if none */
    float timer;       /* the share of its timer that is left; below 0 if none */
    float opacity;
} Chip;

typedef ARRAY(Chip) Chips;

typedef struct {
    const Layout *layout;
    const World *world;
    Micros now_us;
    Micros horizon_us; /* a timer that ends later than this is not shown */
} Instant;

/* Replaces the chips; those that travel come last. */
void chips_place(Chips *chips, const Instant *instant);

/* Moves each chip `share` of the way to where it will be after the next event, and fades those
 * that will be gone. */
void chips_glide(Chips *chips, const Chips *next, float share);

/* How many unacked deliveries the broker allows a consumer. */
typedef struct {
    uint32_t slots; /* 0 for no limit */
    bool known;     /* before it subscribes, only a plain prefetch is */
    bool summed;    /* over several subscriptions */
} Allowance;

Allowance consumer_allowance(const World *world, ConsumerId consumer);

typedef struct {
    char text[16];
} MessageMark;

/* What a message's chip says: its number, after an initial if there are several publishers. */
MessageMark message_mark(const Scenario *scenario, MessageId message);
