#include "wire/script.h"

#include "base/memory.h"

enum {
    MAX_SCRIPT_STEPS = 200000
};

typedef struct {
    WireOp op;
    Method method;
    const char *keys; /* in the format of json_check_keys */
    const char *name; /* only for an operation that is not an AMQP method */
} Operation;

static const Operation OPERATIONS[] = {
    {.method = METHOD_QUEUE_DECLARE,
     .keys = "queue! passive durable exclusive auto_delete arguments"},
    {.method = METHOD_QUEUE_BIND, .keys = "queue! exchange routing_key arguments"},
    {.method = METHOD_QUEUE_PURGE, .keys = "queue!"},
    {.method = METHOD_QUEUE_DELETE, .keys = "queue!"},
    {.method = METHOD_EXCHANGE_DECLARE,
     .keys = "exchange type passive durable auto_delete internal arguments"},
    {.method = METHOD_EXCHANGE_BIND, .keys = "source! destination! routing_key arguments"},
    {.method = METHOD_CONFIRM_SELECT, .keys = ""},
    {.method = METHOD_BASIC_PUBLISH,
     .keys = "exchange routing_key mandatory body persistent priority expiration headers"},
    {.method = METHOD_BASIC_QOS, .keys = "prefetch_count prefetch_size global"},
    {.method = METHOD_BASIC_CONSUME, .keys = "queue consumer_tag no_ack exclusive arguments"},
    {.method = METHOD_BASIC_CANCEL, .keys = "consumer_tag!"},
    {.method = METHOD_BASIC_GET, .keys = "queue! no_ack"},
    {.method = METHOD_BASIC_ACK, .keys = "delivery_tag! multiple"},
    {.method = METHOD_BASIC_NACK, .keys = "delivery_tag! multiple requeue"},
    {.method = METHOD_BASIC_REJECT, .keys = "delivery_tag! requeue"},
    {.method = METHOD_BASIC_RECOVER, .keys = "requeue"},
    {.method = METHOD_CHANNEL_CLOSE, .keys = ""},
    {.op = WIRE_CONNECTION_DROP, .keys = "", .name = "connection.drop"},
    {.op = WIRE_WAIT, .keys = "ms!", .name = "wait"},
};

static const char *operation_at(uint32_t at) {
    if (at >= COUNT_OF(OPERATIONS)) {
        return NULL;
    }
    return OPERATIONS[at].name ? OPERATIONS[at].name : method_name(OPERATIONS[at].method);
}

/* Holds the fields of a step while it is being read. */
typedef struct {
    WireStep step;
    uint32_t operation;
    int64_t wait_ms;
    const Json *recorded;
} WireStepJson;

static void read_operation(const JsonReader *reader, const Json *json, void *out) {
    static const JsonType CHOICE = {CHOICE_OF(uint32_t, "an operation that is modelled"),
                                    .name_at = operation_at};
    if (starts_with(json->text, "tx.")) {
        problem_error(reader->problems, json,
                      "transactions are only for real programs; in a file, use \"confirm.select\"");
    } else {
        json_read(reader, json, &CHOICE, out);
    }
}

static const JsonType OPERATION_TYPE = {CHOICE_OF(uint32_t, "an operation"),
                                        .name_at = operation_at, .read = read_operation};

static const JsonField METHOD_FIELDS[] = {
    {"queue", SHORT_TEXT_AT(WireStepJson, step.request.queue), "The queue's name."},
    {"exchange", SHORT_TEXT_AT(WireStepJson, step.request.exchange), "The exchange's name."},
    {"source", SHORT_TEXT_AT(WireStepJson, step.request.exchange), "The exchange that routes."},
    {"destination", SHORT_TEXT_AT(WireStepJson, step.request.destination),
     "The exchange routed to."},
    {"type", VALUE_AT(WireStepJson, step.request.type, &EXCHANGE_KIND_TYPE),
     "How the exchange routes."},
    {"routing_key", SHORT_TEXT_AT(WireStepJson, step.request.routing_key), "The routing key."},
    {"consumer_tag", NAME_AT(WireStepJson, step.request.consumer_tag), "The subscription's name."},
    {"arguments", TABLE_AT(WireStepJson, step.request.arguments),
     "The method's table of arguments."},
    {"prefetch_count", COUNT_AT(WireStepJson, step.request.prefetch_count, 0, MAX_PREFETCH),
     "How many deliveries may be unacked at once; 0 for no limit."},
    {"prefetch_size", COUNT_AT(WireStepJson, step.request.prefetch_size, 0, UINT32_MAX),
     "The same in bytes, which RabbitMQ refuses."},
    {"global", BOOL_AT(WireStepJson, step.request.global), "One limit for the whole channel."},
    {"durable", BOOL_AT(WireStepJson, step.request.durable),
     "It survives a restart. Default: true."},
    {"passive", BOOL_AT(WireStepJson, step.request.passive), "Only check that it exists."},
    {"exclusive", BOOL_AT(WireStepJson, step.request.exclusive), "No one else may use the queue."},
    {"auto_delete", BOOL_AT(WireStepJson, step.request.auto_delete),
     "Delete it when its last user goes."},
    {"internal", BOOL_AT(WireStepJson, step.request.internal), "Clients cannot publish to it."},
    {"no_ack", BOOL_AT(WireStepJson, step.request.no_ack),
     "Auto-ack: settle each delivery as it is sent."},
    {"delivery_tag", UNSIGNED_AT(WireStepJson, step.settlement.delivery_tag),
     "Which delivery, counted from 1 on each channel."},
    {"multiple", BOOL_AT(WireStepJson, step.settlement.multiple), "Also settle every lower tag."},
    {"requeue", BOOL_AT(WireStepJson, step.settlement.requeue),
     "Put the message back in its queue."},
    {"mandatory", BOOL_AT(WireStepJson, step.mandatory),
     "Return the message if it reaches no queue."},
    {"body", STRING_AT(WireStepJson, step.content.body), "The body; in a scenario, the label."},
    {"persistent", BOOL_AT(WireStepJson, step.content.persistent),
     "Write it to disk. Default: true."},
    {"priority", VALUE_AT(WireStepJson, step.content.priority, &PRIORITY_TYPE), "Its priority."},
    {"expiration", SHORT_TEXT_AT(WireStepJson, step.content.expiration),
     "Its TTL in milliseconds."},
    {"headers", TABLE_AT(WireStepJson, step.content.headers), "Its headers."},
    {"ms", INTEGER_AT(WireStepJson, wait_ms, 0, LONGEST_TIME_MS), "How many milliseconds pass."},
    {0},
};

static const JsonType METHOD_TYPE = {.kind = TYPE_OBJECT, .fields = METHOD_FIELDS};

static const JsonField CLIENT_STEP_FIELDS[] = {
    {"op", VALUE_AT(WireStepJson, operation, &OPERATION_TYPE),
     "The AMQP method, as in \"basic.ack\".", .required = true},
    {NULL, IN_PLACE(&METHOD_TYPE)},
    {0},
};

static const WireStepJson STEP_DEFAULTS = {
    .step.request = {.exchange = "", .type = "direct", .routing_key = "", .durable = true},
    .step.content = {.body = "", .priority = PRIORITY_UNSET, .persistent = true},
    .operation = NO_INDEX,
};

static WireStep read_step(const JsonReader *reader, const Json *json, const JsonType *type) {
    WireStepJson fields = STEP_DEFAULTS;
    json_read_fields(reader, json, type, &fields);
    WireStep step = fields.step;
    if (fields.operation == NO_INDEX) {
        return (WireStep){.op = WIRE_WAIT};
    }
    const Operation *operation = &OPERATIONS[fields.operation];
    json_check_keys(reader, json, &METHOD_TYPE, operation->keys, operation_at(fields.operation));
    queue_type_in_scope(reader, json_get(json_get(json, "arguments"), "x-queue-type"));
    step.op = operation->op;
    step.method = operation->method;
    step.request.requeue = step.settlement.requeue;
    step.content.exchange = step.request.exchange;
    step.content.routing_key = step.request.routing_key;
    step.wait_us = fields.wait_ms * MILLISECOND;
    return step;
}

static void read_client_step(const JsonReader *reader, const Json *json, void *out) {
    *(WireStep *)out = read_step(reader, json, &CLIENT_STEP_TYPE);
}

const JsonType CLIENT_STEP_TYPE = {OBJECT_OF(WireStep, "a wire step"), .name = "wire_step",
                                   .defaults = &(const WireStep){.op = WIRE_WAIT},
                                   .fields = CLIENT_STEP_FIELDS, .read = read_client_step};

static const JsonType SCRIPT_STEP_TYPE;

static void read_script_step(const JsonReader *reader, const Json *json, void *out) {
    WireStep *step = out;
    *step = read_step(reader, json, &SCRIPT_STEP_TYPE);
    if (step->op != WIRE_WAIT && !json_get(json, "ch")) {
        problem_error(reader->problems, json, "this step needs \"ch\", the name of its channel");
    }
    if (step->op == WIRE_METHOD && step->method == METHOD_BASIC_CONSUME) {
        step->request.consumer_tag =
            step->request.consumer_tag ? step->request.consumer_tag : step->ch;
        if (!json_get(json, "queue")) {
            problem_error(reader->problems, json, "basic.consume needs \"queue\"");
        }
    }
}

static const JsonField SCRIPT_STEP_FIELDS[] = {
    {NULL, IN_PLACE(&CLIENT_STEP_TYPE)},
    {"ch", NAME_AT(WireStepJson, step.ch),
     "A connection with one channel, opened at its first use."},
    {"frames", DEFERRED_AT(WireStepJson, recorded, &ANY_TYPE), "What each channel then received."},
    {"queues", DEFERRED_AT(WireStepJson, recorded, &ANY_TYPE), "What each queue then held."},
    {0},
};

static const JsonType SCRIPT_STEP_TYPE = {OBJECT_OF(WireStep, "a step"),
                                          .fields = SCRIPT_STEP_FIELDS, .read = read_script_step};

static void check_total_wait(const JsonReader *reader, const Json *json, void *out) {
    const WireSteps steps = ((const WireScript *)out)->steps;
    Micros total_us = 0;
    for (uint32_t i = 0; i < steps.count; i++) {
        total_us += steps.items[i].wait_us;
        if (total_us > LONGEST_TIME) {
            problem_error(reader->problems, json_item(json_get(json, "steps"), i),
                          "the waits add up to more than %s, the limit",
                          time_format_exact(LONGEST_TIME).text);
            return;
        }
    }
}

static const JsonField SCRIPT_FIELDS[] = {
    {"name", STRING_AT(WireScript, name), "What the script is called."},
    {"broker", VALUE_AT(WireScript, version, &VERSION_TYPE), "The version that plays it."},
    {"steps", LIST_UP_TO(WireScript, steps, &SCRIPT_STEP_TYPE, MAX_SCRIPT_STEPS),
     "The list of methods that clients send.", .required = true},
    {0},
};

static const JsonType SCRIPT_TYPE = {
    OBJECT_OF(WireScript, "a wire script"),
    .defaults = &(const WireScript){.name = "", .version = VERSION_4_3},
    .fields = SCRIPT_FIELDS,
    .finish = check_total_wait,
};

bool wire_script_read(const JsonReader *reader, const Json *json, WireScript *out) {
    return json_read(reader, json, &SCRIPT_TYPE, out);
}
