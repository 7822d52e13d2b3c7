/* Reading a world's state without changing it: what each client believes, what is on the wire, and
 * which effects were applied. broker/inspect.h reads the broker. A function that fills a list
 * returns how many items it wrote, and its cost depends only on its `limit`. */
#pragma once

#include "broker/inspect.h"
#include "world/accounts/ledger.h"
#include "world/tracing/message_history.h"
#include "world/tracing/owed_effects.h"
#include "world/world.h"

uint32_t client_count(const Scenario *scenario);
ClientId client_of_publisher(const Scenario *scenario, PublisherId publisher);
ClientId client_of_consumer(const Scenario *scenario, ConsumerId consumer);
/* If the target has several clients, this returns the first. */
ClientId client_of_target(const Scenario *scenario, ClientTarget target);
const char *client_name(const Scenario *scenario, ClientId client);
ClientTarget client_target(const Scenario *scenario, ClientId client);

/* The client that opened the channel, even if the channel has closed. */
ClientId world_channel_client(const World *world, ChannelId channel);

/* The state that the client believes it is in. The broker may see it differently. */
typedef enum {
    CLIENT_NOT_STARTED,
    CLIENT_CONNECTED,
    CLIENT_CANCELLED, /* a subscription has ended; the channel is still open */
    CLIENT_DRAINING,
    CLIENT_CHANNEL_CLOSED, /* its connection is still open */
    CLIENT_DISCONNECTED,
    CLIENT_CRASHED,
    CLIENT_STOPPED,
} ClientState;

typedef struct {
    ClientState state;
    Micros since_us;           /* when it entered that state */
    DisconnectCause ended_by;  /* for CLIENT_CRASHED and CLIENT_DISCONNECTED */
    ClientSituation situation; /* in which its library ended its process or its channel */
    Micros resumes_us;         /* when it will start, restart or reconnect, or NEVER */
    ChannelId channel;         /* its latest channel; none before the first */
    CloseReply close;          /* the broker's last error; `reply_code` is 0 if none */
    bool partitioned;          /* its link is silent */
    bool blocked;              /* it has received connection.blocked */
    bool io_blocked;           /* its work blocks its I/O */
    Micros silent_us;          /* since when the broker has heard nothing, or NEVER */
    Micros heartbeat_ends_us;  /* when the broker will give up on it, or NEVER */
    bool awaits_start;         /* a `start` fault for it can still come */
} ClientView;

ClientView world_client(const World *world, ClientId client);

/* Whether a real program takes the place of that client. */
bool client_is_real(const Scenario *scenario, ClientId client);

/* A guest is a real program that has connected to `acklab serve`. acklab does not run it, and does
 * not know what it is for. The second is false only for a guest that has never connected. */
bool client_is_guest(const Scenario *scenario, ClientId client);
bool client_has_appeared(const World *world, ClientId client);

/* For a real program, this is how it last asked for messages. */
bool consumer_auto_acks(const World *world, ConsumerId consumer);

typedef enum {
    DELIVERY_BUFFERED, /* waits for a handler */
    DELIVERY_RUNNING,
    DELIVERY_HUNG,
    DELIVERY_ABANDONED, /* its handler ended without settling it */
} DeliveryState;

/* A delivery that a consumer has received and is not done with. */
typedef struct {
    Message message;
    uint64_t delivery_tag;
    DeliveryState state;
    bool redelivered;
    bool settled; /* its handler runs on after the ack, nack or reject; or it was auto-acked */
    bool stale;   /* its channel has died */
    bool threw;
    Micros received_us;
    const Step *step;    /* the last step that its handler began; NULL if none */
    Micros work_from_us; /* the `work` step or the retry's wait under way; both NEVER if none */
    Micros work_until_us;
    const Step *retry; /* the innermost `retry` that its handler is in or waits for, or NULL */
    uint32_t attempt;  /* of that retry: the one that runs or is waited for, from 1 */
    bool awaits_confirm;
} DeliveryView;

typedef struct {
    uint32_t held;
    uint32_t buffered;
    uint32_t running; /* deliveries in handlers, hung ones included */
    uint32_t hung;
    uint32_t abandoned;
    uint32_t stale;
    Micros flush_us;        /* when an unfilled batch will run, or NEVER */
    Micros paused_until_us; /* when its latest `pause` ends or ended; 0 if it has had none */
} ConsumerView;

ConsumerView world_consumer(const World *world, ConsumerId consumer);

/* How many of its `count` messages a publisher has not published yet. */
uint32_t world_unpublished(const World *world, PublisherId publisher);

/* How many rows the outbox of a relay has. A row stays until it is confirmed. */
uint32_t world_outbox_rows(const World *world, PublisherId relay);

/* Lists the messages of those rows, oldest first. */
uint32_t world_outbox_messages(const World *world, PublisherId relay, MessageId *out,
                               uint32_t limit);

/* How many of a publisher's publishes were repeats of an earlier one. */
uint64_t world_resent(const World *world, PublisherId publisher);

/* Lists the consumer's deliveries, oldest first. */
uint32_t world_client_deliveries(const World *world, ConsumerId consumer, DeliveryView *out,
                                 uint32_t limit);

typedef enum {
    TO_BROKER,
    TO_CLIENT,
} Direction;

typedef struct {
    Frame frame;
    bool hangup;       /* this is no frame, but the closing of the socket */
    MessageId message; /* the one it carries, or that its sender means it to settle or confirm */
    Micros sent_us;    /* when it left, or will leave, its sender; NEVER while its I/O is blocked */
    Micros arrives_us; /* NEVER during a partition, or while the client's I/O is blocked */
} InFlight;

/* The client's own frames on its connection, oldest first. */
uint32_t world_in_flight(const World *world, ClientId client, Direction direction, InFlight *out,
                         uint32_t limit);

/* Why a queue took back a message that was Unacked. */
typedef struct {
    ClientId holder;
    MoveReason reason;
    DisconnectCause loss; /* of REASON_CONNECTION_LOST */
} Requeue;

/* Counts since the run began. */
typedef struct {
    uint64_t enqueued;
    uint64_t delivered;
    uint64_t acked; /* auto-acks included */
    uint64_t requeued;
    uint64_t dead_lettered[DEATH_REASON_COUNT];
    uint64_t dropped;
    Requeue last_requeue;
} QueueCounters;

QueueCounters world_queue_counters(const World *world, QueueId queue);

typedef struct {
    Fate fate; /* FATE_DROPPED or FATE_REFUSED; FATE_UNPUBLISHED stands for no loss */
    MoveReason reason;
    QueueId queue;
} CopyLoss;

typedef struct {
    Fate fate;
    MoveReason reason; /* why it was dead-lettered, dropped or refused, or last requeued */
    QueueId queue;     /* where it is, or last was; none if it reached none, or is in several */
    ClientId client; /* who holds it, or last did, or its publisher; none if several are Unacked */
    uint32_t deliveries;
    uint32_t requeues;
    uint32_t published;     /* above 1 after a resend or a republish */
    uint32_t forwards;      /* how many of those were by a handler's `publish` step */
    EventNodeId forwarders; /* the same for messages that the same consumers forwarded */
    bool forward_failed;
    uint32_t siblings;     /* further copies, from being routed to several queues */
    CopyLoss lost_sibling; /* the latest lost copy, if this view is about another copy */
} MessageView;

/* Every MessageId of the run so far is below this. Faults can publish more than the scenario's. */
uint32_t world_message_count(const World *world);
MessageView world_message(const World *world, MessageId message);

/* Replaces what is in `out` with one event for each consumer, of which only `client` is set. */
void world_forwarders(const World *world, EventNodeId forwarders, MessageEvents *out);
uint32_t world_forwarder_count(const World *world, EventNodeId forwarders);

/* What has happened to the message, if the scenario has effects. Messages with the same events
 * have the same id. The second function replaces what is in `out`. */
EventNodeId world_history_id(const World *world, MessageId message);
void world_history_events(const World *world, EventNodeId history, MessageEvents *out);

/* Messages with consecutive ids whose views and ledger entries are the same, except that different
 * instances of one consumer may have had them. */
typedef struct {
    uint32_t count;
    bool several_instances;
} SimilarMessages;

/* Finds the similar messages from `first` on, but no more than `most`, which is at least 1. */
SimilarMessages world_similar_messages(const World *world, MessageId first, uint32_t most);

/* Counts the messages by how often they have had one effect. */
typedef struct {
    uint32_t once;
    uint32_t repeated;
    uint32_t lost;           /* they will never have it */
    uint32_t pending;        /* they have not had it yet */
    const LatestIds *latest; /* the world owns it */
} EffectView;

typedef enum {
    OUTAGE_NONE,
    OUTAGE_REFUSES, /* the effect's step throws, and applies nothing */
    OUTAGE_APPLIES, /* it applies the effect, and then throws */
} OutageKind;

typedef struct {
    OutageKind kind;
    Micros since_us;
    Micros until_us; /* NEVER if it does not end */
} OutageView;

OutageView world_outage(const World *world, EffectId effect);

/* These read the ledger of effects. */
EffectView world_effect(const World *world, EffectId effect);
const LatestIds *world_recorded_ids(const World *world);
uint32_t world_effect_count(const World *world, EffectId effect, MessageId message);
bool world_effect_missing(const World *world, EffectId effect, MessageId message);
bool world_effect_lost(const World *world, EffectId effect, MessageId message);

/* Returns the first message that had the effect out of order, or none. `passed_by` gets the later
 * message that had it before. */
MessageId world_first_out_of_order(const World *world, EffectId effect, MessageId *passed_by);

/* See owed_route_to_effect. */
QueueNames world_route_to_effect(const World *world, ContentId published, EffectId effect);

/* A copy that ended without being handled: it was dropped, unroutable, refused, lost on the wire,
 * or auto-acked and then lost in a client. world_lost_copies lists the latest ones, newest
 * first. */
typedef struct {
    MessageId message;
    Fate fate;
    MoveReason reason;
    QueueId queue;
    ClientId client;
    DeadLetterFailure dead_end; /* of a dropped dead letter */
    Micros at_us;
} LostCopy;

uint64_t world_lost_copy_count(const World *world);
uint32_t world_lost_copies(const World *world, LostCopy *out, uint32_t limit);

/* `index` counts the scenario's faults, and then the added ones. A fault is triggered when the run
 * reaches its trigger. It has missed if it then found nothing to act on. */
bool world_fault_triggered(const World *world, uint32_t index);
bool world_fault_missed(const World *world, uint32_t index);

/* Whether the latest event has triggered a fault, which is then the next event. */
bool world_fault_is_due(const World *world);
