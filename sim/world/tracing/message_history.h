/* What has happened to each message, in order. The diagnosis reads this to find out why an effect
 * was lost or repeated.
 *
 * Most messages of a run go through the same few sequences of events, so the events are stored as
 * a tree in which equal beginnings are shared, and a message has only the number of its last one.
 */
#pragma once

#include "base/containers/hash_index.h"
#include "base/containers/paged_array.h"
#include "world/event.h"

typedef enum {
    /* Between a client and the broker. */
    MESSAGE_PUBLISHED,    /* not by a handler's step; `detail` is a PublishPurpose */
    MESSAGE_PUBLISH_LOST, /* `detail` is FATE_LOST or FATE_UNSENT */
    MESSAGE_UNROUTABLE,
    MESSAGE_REFUSED,
    /* In a queue. `client` is none for an arriving dead letter, and for a copy that nobody held. */
    MESSAGE_ENQUEUED,
    MESSAGE_DELIVERED,
    MESSAGE_ACKED,    /* it follows MESSAGE_DELIVERED at once with auto-ack */
    MESSAGE_REQUEUED, /* after a lost connection, `detail` is a DisconnectCause */
    MESSAGE_DEAD_LETTERED,
    MESSAGE_DROPPED, /* after dead-lettering, `detail` is a DeadLetterFailure */
    /* In a consumer. */
    MESSAGE_STEP, /* `detail` is a StepOutcome */
    MESSAGE_HANDLER_ENDED,
    MESSAGE_DISCARDED, /* the client lost its delivery; `detail` is a DiscardPlace */
} MessageEventKind;

typedef enum {
    PUBLISH_NEW,
    PUBLISH_AFTER_NACK,
    PUBLISH_AFTER_TIMEOUT,
    PUBLISH_AFTER_RECONNECT,
    PUBLISH_ROW, /* of an outbox */
    PUBLISH_ROW_AGAIN,
} PublishPurpose;

typedef enum {
    DISCARDED_ON_THE_WAY,
    DISCARDED_IN_BUFFER,
    DISCARDED_IN_HANDLER,
} DiscardPlace;

/* It has no padding, so its bytes can be hashed and compared. */
typedef struct {
    const Step *step; /* of MESSAGE_STEP */
    ClientId client;  /* the first instance stands for all, if a consumer has many */
    QueueId queue;
    ContentId content; /* of MESSAGE_PUBLISHED */
    uint8_t kind;      /* a MessageEventKind */
    uint8_t reason;    /* a MoveReason; for MESSAGE_DISCARDED, a DisconnectCause */
    uint8_t detail;
    uint8_t flags;
} MessageEvent;

enum {
    EVENT_REDELIVERED = 1,   /* of a delivery, and of what its consumer does with it */
    EVENT_AUTO_ACKED = 2,    /* set on the same kinds of event as EVENT_REDELIVERED */
    EVENT_ENDS_PUBLISH = 4,  /* as in a Notice */
    EVENT_DEAD_LETTERED = 8, /* as in a Notice */
    EVENT_WAS_UNACKED = 16,  /* the copy left its queue, or was requeued, while `client` held it */
    EVENT_CLIENT_ENDED = 32, /* a delivery was discarded because its process ended */
};

/* With more instances than this, nearly every message would have a different history. */
enum {
    MAX_INSTANCES_IN_HISTORY = 8
};

typedef ARRAY(MessageEvent) MessageEvents;

/* The last event of a sequence. 0 is the sequence with no events. */
typedef uint32_t EventNodeId;

typedef struct {
    MessageEvent event;
    EventNodeId previous;
    uint32_t length : 31;
    uint32_t repeats : 1; /* the same event came shortly before */
} EventNode;

/* A zeroed tree is empty and ready for use. */
typedef struct {
    ARRAY(EventNode) nodes;
    HashIndex nodes_by_event;
} EventTree;

/* Returns the sequence with one more event. A long sequence that repeats a loop stops growing: the
 * result is then the node that had the same event in the previous turn of the loop. */
EventNodeId event_tree_add(EventTree *tree, EventNodeId sequence, const MessageEvent *event);

/* The same, unless the sequence has that event already. */
EventNodeId event_tree_add_once(EventTree *tree, EventNodeId sequence, const MessageEvent *event);

uint32_t event_tree_length(const EventTree *tree, EventNodeId sequence);

/* Replaces what is in `out`. The oldest event comes first. */
void event_tree_read(const EventTree *tree, EventNodeId sequence, MessageEvents *out);
void event_tree_visit_storage(EventTree *tree, StorageVisitor *visitor);

typedef struct {
    EventTree tree;
    PagedArray latest;     /* by message, an EventNodeId */
    uint32_t nodes_in_use; /* when the tree was last rebuilt */
} MessageHistories;

void message_histories_add(MessageHistories *histories, MessageId message,
                           const MessageEvent *event);
EventNodeId message_histories_latest(const MessageHistories *histories, MessageId message);

typedef enum {
    HISTORY_NOT_NEEDED,  /* the message has ended well */
    HISTORY_OF_HARM,     /* it has ended, and an effect was lost or repeated */
    HISTORY_IN_PROGRESS, /* it still has a copy */
} HistoryUse;

typedef HistoryUse HistoryUseFinder(const void *context, MessageId message);

/* With random timing and several queues, every message can have a different sequence. When the tree
 * has grown large, this drops the histories that are not needed. If the tree still has a million
 * events after that, it also drops new histories of kind HISTORY_OF_HARM. */
void message_histories_trim(MessageHistories *histories, HistoryUseFinder *find_use,
                            const void *context);
void message_histories_visit_storage(MessageHistories *histories, StorageVisitor *visitor);
