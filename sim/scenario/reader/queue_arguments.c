/* Lists the keys that RabbitMQ reads in a queue's arguments and in a policy's definition. */
#include "scenario/reader/draft.h"

#define WORDS(what, ...)                                                                           \
    (&(const JsonType){CHOICE_OF(uint32_t, what),                                                  \
                       .names = (const char *const[]){__VA_ARGS__, NULL}})

static const JsonType AMOUNT_TYPE = {.kind = TYPE_INTEGER, .max = MAX_EXACT_INTEGER};
static const JsonType PERIOD_TYPE = {.kind = TYPE_INTEGER, .min = 1, .max = MAX_EXACT_INTEGER};
static const JsonType LIMIT_TYPE = {
    .kind = TYPE_INTEGER, .min = -MAX_EXACT_INTEGER, .max = MAX_EXACT_INTEGER};

/* An argument is the policy's key with "x-" before it. */
/* clang-format off */
#define QUEUE_KEYS(prefix)                                                                         \
    {prefix "message-ttl", IN_PLACE(&AMOUNT_TYPE),                                                 \
     "A message expires when it has been Ready for this many milliseconds."},                           \
    {prefix "expires", IN_PLACE(&PERIOD_TYPE),                                                     \
     "RabbitMQ deletes the queue and its messages when it is not used for this many milliseconds."},                   \
    {prefix "max-length", IN_PLACE(&AMOUNT_TYPE), "The largest number of Ready messages that the queue holds."},                     \
    {prefix "max-length-bytes", IN_PLACE(&AMOUNT_TYPE),                                            \
     "The largest total size of the Ready messages' bodies, in bytes. In acklab, the body of a message is its label."},            \
    {prefix "overflow",                                                                            \
     IN_PLACE(WORDS("an overflow mode", "drop-head", "reject-publish", "reject-publish-dlx")),     \
     "What the queue does with a new message when it is full. Default: drop-head."},                                               \
    {prefix "dead-letter-exchange", IN_PLACE(&SHORT_TEXT_TYPE),                                    \
     "The exchange for messages that are rejected, have expired or do not fit. \"\" is the default exchange."},        \
    {prefix "dead-letter-routing-key", IN_PLACE(&SHORT_TEXT_TYPE),                                 \
     "The routing key that a dead letter gets. Default: it keeps its own key."},                           \
    {prefix "dead-letter-strategy",                                                                \
     IN_PLACE(WORDS("a dead-letter strategy", "at-most-once", "at-least-once")),                   \
     "Whether a quorum queue keeps a dead letter until its target has confirmed it."},             \
    {prefix "delivery-limit", IN_PLACE(&LIMIT_TYPE),                                               \
     "How many times a quorum queue delivers a message again. Since RabbitMQ 4.0 the default is 20, and -1 means no limit."},         \
    {prefix "consumer-timeout", IN_PLACE(&PERIOD_TYPE),                                            \
     "How many milliseconds a delivery can stay Unacked."},                                            \
    {prefix "delayed-retry-type",                                                                  \
     IN_PLACE(WORDS("a delayed retry type", "disabled", "all", "failed", "returned")),             \
     "Which requeued messages a quorum queue delays. It needs RabbitMQ 4.3."},                                                 \
    {prefix "delayed-retry-min", IN_PLACE(&AMOUNT_TYPE), "The first delay, in milliseconds."},     \
    {prefix "delayed-retry-max", IN_PLACE(&AMOUNT_TYPE), "The longest delay, in milliseconds."}
/* clang-format on */

static const JsonField ARGUMENT_FIELDS[] = {
    {"x-queue-type", IN_PLACE(WORDS("a queue type", "classic", "quorum")),
     "The type of the queue. Default: classic."},
    {"x-max-priority", IN_PLACE(RANGE_TYPE(TYPE_INTEGER, 0, UINT8_MAX)),
     "The highest priority that a classic queue supports."},
    {"x-single-active-consumer", IN_PLACE(&BOOL_TYPE),
     "If true, the queue delivers to only one consumer, and the others wait."},
    QUEUE_KEYS("x-"),
    {0},
};

const JsonType QUEUE_ARGUMENTS_TYPE = {OBJECT_OF(Table, "a queue's arguments"), .open = true,
                                       .fields = ARGUMENT_FIELDS, .read = table_read};

static const JsonField DEFINITION_FIELDS[] = {
    QUEUE_KEYS(""),
    {"alternate-exchange", IN_PLACE(&SHORT_TEXT_TYPE),
     "The exchange that gets the messages which this exchange cannot route."},
    {0},
};

/* The broker checks a queue's arguments itself, but it does not check a policy. */
static void check_definition(const JsonReader *reader, const Json *json, void *out) {
    (void)out;
    ARRAY_EACH (const Json, member, &json->children) {
        const JsonField *field = type_field(&POLICY_DEFINITION_TYPE, member->key);
        max_align_t unused;
        if (field) {
            json_read(reader, member, field->type, &unused);
        }
    }
}

const JsonType POLICY_DEFINITION_TYPE = {OBJECT_OF(Table, "a policy's definition"), .open = true,
                                         .fields = DEFINITION_FIELDS, .read = table_read,
                                         .finish = check_definition};
