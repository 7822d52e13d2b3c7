/* What one client library or framework does by itself, around the user's handler. The data is the
 * "client" object of a file in assets/clients; docs/clients.md describes its keys. */
#pragma once

#include "scenario/handler_steps.h"
#include "json/field_tables.h"

typedef struct {
    const char *name;    /* as a scenario writes it: "pika" */
    const char *library; /* the library of the same language; its own name, if it is one */
    const char *json;
} ClientFile;

/* The build makes this list from assets/clients. It ends with {0}. */
extern const ClientFile CLIENT_FILES[];

typedef enum {
    LOST_CONNECTION,
    LOST_CHANNEL,
    LOST_SUBSCRIPTION,
    LOST_THING_COUNT,
} LostThing;

typedef enum {
    REACTION_RECOVER, /* after `reconnect_after` */
    REACTION_NONE,    /* the process stays up, and gets no more messages */
    REACTION_EXIT,    /* these two wait until the running handlers have ended */
    REACTION_CRASH,
    REACTION_CRASH_AT_ONCE,
} LossReaction;

/* What an ack, a nack or a reject does if its channel has closed. */
typedef enum {
    LATE_SETTLE_IGNORED,
    LATE_SETTLE_THROWS,
    LATE_SETTLE_THROWS_UNTIL_RECOVERY,
} LateSettle;

/* What happens to the buffer when the client cancels its subscriptions. */
typedef enum {
    CANCELLED_BUFFER_RUNS,
    CANCELLED_BUFFER_REQUEUED,
    CANCELLED_BUFFER_STAYS_UNACKED,
} CancelledBuffer;

/* The situations in which clients differ most. */
typedef enum {
    SITUATION_NONE,
    SITUATION_ACK,
    SITUATION_EXCEPTION,
    SITUATION_LONG_JOB,
    SITUATION_LOST_CONNECTION,
    SITUATION_SHUTDOWN,
    SITUATION_COUNT,
} ClientSituation;

/* The usual fixes, which each client has its own words for. */
typedef enum {
    FIX_NONE,
    FIX_SETTLE,
    FIX_CATCH,
    FIX_TIMEOUT,
    FIX_PREFETCH,
    FIX_CONCURRENCY,
    FIX_REJECT,
    FIX_RESUBSCRIBE,
    FIX_HEARTBEATS,
    FIX_STOP,
    FIX_ACK_LAST,
    FIX_MANDATORY,
    FIX_PERSISTENT,
    FIX_COUNT,
} ClientFix;

typedef struct {
    const char *name;
    const char *about;
    const Json *initial;
    const Json *values; /* the values that it can have; NULL if it is a number from 0 to `max` */
    uint32_t max;
} ClientSetting;

/* Everything in it belongs to the arena of the reader that made it. */
typedef struct ClientProfile {
    const char *name;
    const char *title;                  /* fits the middle of a sentence: "the Java client" */
    const char *facts[SITUATION_COUNT]; /* whole sentences; NULL where the file overrules them */
    const char *fixes[FIX_COUNT];       /* in markup; NULL where the general words are enough */
    SLICE(ClientSetting) offered;
    const Json *settings; /* the value of each offered setting */

    const Json *consumer_defaults; /* these two hold keys of a scenario */
    const Json *publisher_defaults;
    uint32_t prefetch_per_handler; /* 0 if the prefetch does not follow the concurrency */
    bool runs_whole_prefetch;      /* the concurrency follows the prefetch */
    Micros longest_heartbeat_us;   /* with RabbitMQ's default configuration */
    bool keeps_heartbeats_on;
    bool one_handler;    /* runs at a time, unless the user's code starts threads */
    bool one_queue;      /* a consumer cannot have several */
    const char *refuses; /* keys and steps that it has no code for, with spaces between */

    bool settles_itself;
    Steps before;       /* the handler */
    Steps after;        /* the handler, unless it throws */
    Steps uncaught;     /* after an exception that the user's code does not catch */
    const Json *queues; /* that those steps need */

    LossReaction reactions[LOST_THING_COUNT];
    bool own_recovery; /* the file sets `reconnect_after`, so the user's code recovers */
    LateSettle late_settle;
    bool runs_stale_buffer; /* it still runs the deliveries of a channel that has closed */
    CancelledBuffer cancelled_buffer;
    Micros stop_timeout_us; /* how long a graceful stop waits for handlers */
} ClientProfile;

/* The client and the broker agree on a timeout, and RabbitMQ suggests 60 seconds by default. */
static inline bool client_can_get_heartbeat(const ClientProfile *client, Micros heartbeat_us) {
    return heartbeat_us == 0 ? !client->keeps_heartbeats_on
                             : heartbeat_us <= client->longest_heartbeat_us;
}

/* Returns NULL after the last client. */
const char *client_name_at(uint32_t at);

/* Reads a client's name as its position in CLIENT_FILES. */
extern const JsonType CLIENT_NAME_TYPE;

typedef SLICE(uint32_t) ClientNames;

/* These fill a ClientSituation and a ClientFix. */
extern const JsonType CLIENT_FACT_TYPE, CLIENT_FIX_TYPE;

/* Returns NULL if there is no such client. `name` may be NULL. */
const ClientFile *client_file_find(const char *name);

/* `file` is a parsed ClientFile. `settings` is a consumer's "settings", and `queue` is the name of
 * its queue; both may be NULL. A setting with an error is reported, and keeps its default. */
ClientProfile *client_profile_read(const JsonReader *reader, const Json *file, const Json *settings,
                                   const char *queue);

/* Returns the client with its default settings, or NULL if there is no such client. */
const ClientProfile *client_profile_named(Arena *arena, const char *name);
