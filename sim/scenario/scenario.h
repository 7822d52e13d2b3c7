/* Defines what a run is made of. A scenario is immutable data in the arena that it was read into.
 * Every world that runs it borrows it. An optional time that the file leaves out is NEVER. */
#pragma once

#include "base/text/text.h"
#include "broker/broker.h"
#include "scenario/clients/client_profile.h"
#include "scenario/handler_steps.h"
#include "scenario/metric.h"
#include "wire/script_step.h"

ID_TYPE(ConsumerId); /* into Scenario.instances */

typedef struct {
    Version version;
    Micros consumer_timeout_us;
    Micros disk_latency_us;
    uint32_t memory_limit;
} BrokerSpec;

/* What publishers and consumers have in common. */
typedef struct {
    const char *name;
    const char *connection; /* shared by the clients that give the same name; NULL for its own */
    Micros start_us;        /* NEVER if only a fault starts it */
    Micros reconnect_after_us;
    Micros restart_after_us;
    Micros heartbeat_us;          /* 0 for off */
    const ClientProfile *profile; /* NULL if the file names no `client` */
} ClientSpec;

typedef struct {
    const char *label;
    double share;
} LabelWeight;

/* What a real program gets as the body. In the model, the body is the label. */
typedef struct {
    const char *text; /* NULL if the file gives none */
    bool is_json;
} MessageBody;

typedef struct {
    uint32_t number;     /* from 1 */
    const char *id_name; /* NULL unless the file gives it another id */
    MessageId id;        /* messages that are given the same id share one MessageId */
    MessageProperties properties;
    MessageBody body;
} MessageOverride;

typedef struct {
    ClientSpec client;
    const char *exchange;
    MessageProperties properties;
    MessageBody body;
    uint32_t count;
    TimeDistribution every;
    SLICE(LabelWeight) labels;
    SLICE(MessageOverride) messages; /* by rising number */
    bool confirms;
    bool resend;
    bool outbox; /* it publishes the rows that `effect` steps write, and `count` is 0 */
    Micros confirm_timeout_us;
    Micros flush_after_us; /* how long a frame stays in the process before it leaves */
    Micros exit_after_us; /* from its last publish until its process exits, once all is confirmed */
    MessageId first_id;   /* message n has this id plus n - 1, unless it is overridden */
} PublisherSpec;

typedef enum {
    STALE_ACKS_DROP,
    STALE_ACKS_SEND,
} StaleAcks;

typedef struct {
    ClientSpec client;
    SLICE(const char *) queues;
    uint32_t instances;
    uint32_t prefetch;
    bool auto_ack;
    Table arguments;
    bool has_setup;
    WireSteps setup;
    uint32_t concurrency;
    Steps handler; /* these two include the steps that its `client` adds */
    Steps on_error;
    Steps written_handler; /* these two match the file, step by step */
    Steps written_on_error;
    StaleAcks stale_acks;
    uint32_t buffer_limit; /* 0 for none */
    Micros handler_timeout_us;
    uint32_t batch_size; /* 1 without `batch` */
    Micros flush_after_us;
    bool work_blocks_heartbeats;
    bool by_hand; /* no handler runs: deliveries wait for `send` faults to settle them */
} ConsumerSpec;

/* One consumer process. The instances of a spec are next to each other. */
typedef struct {
    const char *name; /* "worker-2"; the spec's own name if the file gives no `instances` */
    const ConsumerSpec *spec;
    /* What it sends on each new channel: the spec's `setup`, or else basic.qos (if `prefetch` is
     * above 0) and a basic.consume for each queue. Every consume has a tag of its own. */
    WireSteps setup;
} ConsumerInstance;

typedef enum {
    CLIENT_NONE,
    CLIENT_PUBLISHER,
    CLIENT_CONSUMER,
} ClientKind;

/* One publisher, one consumer, or all the instances of a consumer. */
typedef struct {
    const char *name;
    ClientKind kind;
    uint32_t first; /* a PublisherId or a ConsumerId */
    uint32_t count;
} ClientTarget;

typedef enum {
    FAULT_CRASH,
    FAULT_DISCONNECT,
    FAULT_PARTITION,
    FAULT_DRAIN,
    FAULT_HANG,
    FAULT_KILL_HANDLER,
    FAULT_SEND,
    FAULT_RESTART_BROKER,
    FAULT_MEMORY_ALARM,
    FAULT_PUBLISH, /* a publisher sends one more message */
    FAULT_RESTART, /* stops a client's process if it runs, and starts it again at once */
    FAULT_START,
    FAULT_OUTAGE, /* of the service behind an effect */
    FAULT_KIND_COUNT,
} FaultKind;

/* Returns the name that a file uses, such as "crash". */
const char *fault_kind_name(FaultKind kind);

typedef enum {
    TRIGGER_AT,
    TRIGGER_AFTER_STEP,
    TRIGGER_AFTER_EVENT,
    TRIGGER_WHEN,
} TriggerKind;

typedef struct {
    TriggerKind kind;
    Micros at_us;
    StepKind step;
    MessageId message; /* NO_ID means any message */
    uint64_t event;
    Condition when;
    Micros held_us; /* how long `when` must have been true */
    bool repeat;
} Trigger;

typedef struct {
    FaultKind kind;
    Trigger trigger;
    ClientTarget target; /* of kind CLIENT_NONE for the broker, and for an outage */
    EffectId effect;     /* of an outage, as is the next */
    const char *effect_name;
    Micros for_us;
    bool clean;
    bool applied; /* during this outage, the effect is applied before its step throws */
    WireStep frame;
    const char *label;         /* for a `publish`; NULL uses the publisher's own label */
    const struct Json *origin; /* where a file wrote it, for a warning to point at; or NULL */
} Fault;

typedef SLICE(Fault) Faults;

/* How sentences and the stage speak of one effect. Each is NULL if the file does not give it. */
typedef struct {
    const char *title;  /* "Card charges" */
    const char *does;   /* fits "CLIENT does MESSAGE": "charges the card for" */
    const char *done;   /* fits "MESSAGE was done": "charged" */
    const char *symbol; /* one character */
} EffectWords;

typedef struct {
    const char *message;        /* "payment"; "message" if the file gives none */
    const char *messages;       /* its plural */
    SLICE(EffectWords) effects; /* one for every effect, by EffectId */
} ScenarioWords;

typedef struct InputLog InputLog; /* defined in recording/input_log.h */

typedef struct {
    BrokerSpec broker;
    Micros duration_us;
    uint64_t seed;
    Micros latency_us;

    /* Each is the request that declares it. A binding with a `destination` binds two exchanges. */
    SLICE(MethodArguments) exchanges;
    SLICE(MethodArguments) queues; /* by QueueId */
    SLICE(MethodArguments) bindings;
    AppliedPolicies policies; /* for every name that the scenario declares, also in a wire step */

    SLICE(PublisherSpec) publishers;
    SLICE(ConsumerSpec) consumers;
    Faults faults;
    ScenarioWords words;
    const InputLog *inputs; /* NULL unless real programs take the place of some clients */

    /* Derived from the above. */
    SLICE(ConsumerInstance) instances;
    SLICE(const char *) effects;
    bool tests_age;               /* some handler does */
    uint32_t message_count;       /* every MessageId but the extra ones is below this */
    uint32_t most_extra_messages; /* how many extra messages of a client a file can name */
    const struct NameIndex *names;
} Scenario;

/* Returns a broker with the scenario's settings and topology. The caller owns it. */
Broker *scenario_broker(const Scenario *scenario, ContentStore *contents);

/* The id of a message that a `publish` fault or a wire step makes. `client` counts the publishers
 * and then the instances; `earlier` is how many it has made before. Its name continues the client's
 * numbers: after a `count` of 5 comes "shop-6", and a consumer's first is "worker-1". */
static inline MessageId scenario_extra_message(const Scenario *scenario, uint32_t client,
                                               uint32_t earlier) {
    const uint32_t clients = scenario->publishers.count + scenario->instances.count;
    return (MessageId){scenario->message_count + earlier * clients + client};
}

/* Appends a message's id as a file writes it: "shop-2". */
void scenario_message_name(const Scenario *scenario, MessageId id, Text *out);

/* Returns the number that the stage shows on a message, such as 2 for "shop-2". */
uint32_t scenario_message_number(const Scenario *scenario, MessageId id);

/* Returns the client that the id is named after, counted as for scenario_extra_message. */
uint32_t scenario_message_sender(const Scenario *scenario, MessageId id);

/* Returns whether `test` is true for any step that the consumer can run. */
bool consumer_any_step(const ConsumerSpec *consumer, bool (*test)(const Step *step));

/* Returns the `body` that the file gives the message, or NULL. */
const MessageBody *scenario_message_body(const Scenario *scenario, MessageId id);

/* Compares two overrides by their numbers, for array_sort. */
int message_override_compare(const void *a, const void *b);

/* Returns the file's settings for this one message, or NULL. */
const MessageOverride *publisher_override(const PublisherSpec *publisher, uint32_t number);

/* Returns NO_ID if the scenario declares no such queue. */
QueueId scenario_find_queue(const Scenario *scenario, const char *name);

QueueType declared_queue_type(const MethodArguments *queue);

/* Whether a real program takes the place of the first client of the target. */
bool scenario_is_external(const Scenario *scenario, ClientTarget client);
