/* One message or frame as the stage shows it. */
#pragma once

#include "history/history.h"
#include "scene/layout/layout.h"

#define CHIP_SIZE 30.0F

typedef enum {
    /* Bound for a queue, or in one. */
    CHIP_STYLE_PUBLISHED,
    CHIP_STYLE_READY,
    CHIP_STYLE_UNACKED,
    CHIP_STYLE_DELAYED,
    /* It has just left its queue. */
    CHIP_STYLE_DELETED,
    CHIP_STYLE_DROPPED,
    /* Bound for a consumer, or in one. */
    CHIP_STYLE_DELIVERED,
    CHIP_STYLE_BUFFERED,
    CHIP_STYLE_RUNNING,
    CHIP_STYLE_HUNG,
    CHIP_STYLE_ABANDONED,
    CHIP_STYLE_SETTLED, /* the broker is done with it, and the client is not */
    CHIP_STYLE_STALE,   /* its channel has died */
    /* Other frames, which are words in a pill. */
    CHIP_STYLE_ACK,
    CHIP_STYLE_REFUSAL, /* a nack, a reject, a return or an error */
    CHIP_STYLE_REQUEST,
    /* No message. */
    CHIP_STYLE_FREE_SLOT,
    CHIP_STYLE_USED_SLOT, /* its delivery or its ack is on the way */
    CHIP_STYLE_MORE,
    /* A bar of `count` messages. Its rectangle is the most that it may take. */
    CHIP_STYLE_READY_BAR,
    CHIP_STYLE_UNACKED_BAR,
    CHIP_STYLE_COUNT,
} ChipStyle;

/* Where the delivery tag of a chip in a row of slots is written. */
typedef enum {
    TAG_PLACE_NONE,
    TAG_PLACE_BELOW,
    TAG_PLACE_BESIDE,
} TagPlace;

#define TAG_WIDTH 34.0F

enum {
    MANY_BEHIND = 1000
};

typedef struct {
    ChipStyle style;
    Rect rect;
    NodeId node; /* the queue or the client that it belongs to */
    Message message;
    uint64_t delivery_tag; /* 0 if it has none */
    ChannelId channel;     /* of that tag, for a hollow copy and for a frame that settles one */
    char text[32];
    bool travelling;
    bool lost;           /* on its wire, with its connection */
    uint32_t count;      /* the messages that it stands for */
    uint32_t behind;     /* others that travel with it, or MANY_BEHIND */
    uint32_t deliveries; /* of its message up to this redelivery; 0 if that is not known */
    bool count_above;    /* `behind` is written above it, because something stands below */
    bool redelivered;
    bool threw;   /* its handler did */
    bool in_rows; /* other chips are just above or below it, so words do not fit on its edges */
    TagPlace tag_place;
    float words_width; /* the room at its right for its badges; 0 if they sit on its edges */
    int priority;      /* 0 for none */
    const char *label; /* "" for none */
    float progress;    /* of its `work` step; below 0 if none */
    float timer;       /* the share of its timer that is left; below 0 if none */
    float opacity;
} Chip;

typedef ARRAY(Chip) Chips;

static inline bool chip_is_pill(const Chip *chip) {
    return chip->style >= CHIP_STYLE_ACK && chip->style <= CHIP_STYLE_REQUEST;
}

static inline bool chip_is_gone(const Chip *chip) {
    return chip->style == CHIP_STYLE_DELETED || chip->style == CHIP_STYLE_DROPPED;
}

/* What the stage may show. A first lesson leaves out what it has not explained yet. */
typedef struct {
    bool prefetch;
    bool tags;
    bool channel;
    bool routing;
    bool queue_type;
    bool order; /* effects that were done out of order are marked */
} ShownDetails;

typedef ARRAY(Notice) Notices;

typedef struct {
    const Layout *layout;
    const World *world;
    RecordSlice recent; /* leads up to the world's moment */
    Micros now_us;
    Micros horizon_us; /* a timer that ends later than this is not shown */
    ShownDetails details;
    const Notices
        *unsent; /* deliveries that the world has made, but the stage still shows as Ready */
} ChipContext;

typedef struct {
    char text[16];
} ChipLabel;

/* What a message's chip says: its number, after an initial if several publishers have messages of
 * their own. */
ChipLabel message_chip_label(const Scenario *scenario, MessageId message);

/* A chip with no place yet: of no message, or of that one. */
Chip blank_chip(ChipStyle style, NodeId node);
Chip message_chip(const ChipContext *context, ChipStyle style, NodeId node, Message message);

void chip_mark_redelivered(Chip *chip, const ChipContext *context, bool redelivered);

/* How wide a chip of that height must be for a text of that many characters. */
float chip_width(float height, size_t characters);

/* Whether the stage still shows that delivery as Ready. */
bool delivery_is_unsent(const ChipContext *context, QueueId queue, MessageId message,
                        uint64_t delivery_tag);
