#include "broker/queue/argument_checks.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "broker/inspect.h"
#include "broker/version_traits.h"

typedef enum {
    CHECK_NOTHING,
    CHECK_INTEGER,
    CHECK_COUNT,
    CHECK_TTL,
    CHECK_EXPIRES,
    CHECK_PRIORITY,
    CHECK_BOOL,
    CHECK_STRING,
} ArgumentCheck;

typedef struct {
    const char *argument;
    ArgumentCheck check;
    const char *choices; /* for a string that is one of a few: " a b " */
    const char *error;   /* the error for any other string */
} KeySpec;

static const KeySpec KEYS[KEY_COUNT] = {
    [KEY_MESSAGE_TTL] = {"x-message-ttl", .check = CHECK_TTL},
    [KEY_EXPIRES] = {"x-expires", .check = CHECK_EXPIRES},
    [KEY_MAX_LENGTH] = {"x-max-length", .check = CHECK_COUNT},
    [KEY_MAX_LENGTH_BYTES] = {"x-max-length-bytes", .check = CHECK_COUNT},
    [KEY_OVERFLOW] = {"x-overflow", CHECK_STRING, " drop-head reject-publish reject-publish-dlx ",
                      "invalid_overflow"},
    [KEY_DEAD_LETTER_EXCHANGE] = {"x-dead-letter-exchange", .check = CHECK_STRING},
    [KEY_DEAD_LETTER_ROUTING_KEY] = {"x-dead-letter-routing-key", .check = CHECK_STRING},
    [KEY_DEAD_LETTER_STRATEGY] = {"x-dead-letter-strategy", CHECK_STRING,
                                  " at-most-once at-least-once ", "invalid_dlx_strategy"},
    [KEY_DELIVERY_LIMIT] = {.argument = "x-delivery-limit"},
    [KEY_DELAYED_RETRY_TYPE] = {.argument = "x-delayed-retry-type"},
    [KEY_DELAYED_RETRY_MIN] = {.argument = "x-delayed-retry-min"},
    [KEY_DELAYED_RETRY_MAX] = {.argument = "x-delayed-retry-max"},
    [KEY_CONSUMER_TIMEOUT] = {"x-consumer-timeout", .check = CHECK_COUNT},
    [KEY_MAX_PRIORITY] = {"x-max-priority", .check = CHECK_PRIORITY},
    [KEY_SINGLE_ACTIVE_CONSUMER] = {"x-single-active-consumer", .check = CHECK_BOOL},
    [KEY_QUEUE_TYPE] = {"x-queue-type", .check = CHECK_STRING},
    [KEY_QUEUE_MODE] = {.argument = "x-queue-mode"},
    [KEY_QUEUE_VERSION] = {"x-queue-version", .check = CHECK_COUNT},
    [KEY_QUEUE_MASTER_LOCATOR] = {.argument = "x-queue-master-locator"},
    [KEY_QUEUE_LEADER_LOCATOR] = {"x-queue-leader-locator", .check = CHECK_STRING},
    [KEY_MAX_IN_MEMORY_LENGTH] = {"x-max-in-memory-length", .check = CHECK_COUNT},
    [KEY_MAX_IN_MEMORY_BYTES] = {"x-max-in-memory-bytes", .check = CHECK_COUNT},
    [KEY_QUORUM_INITIAL_GROUP_SIZE] = {"x-quorum-initial-group-size", .check = CHECK_COUNT},
    [KEY_CONSUMER_DISCONNECTED_TIMEOUT] = {"x-consumer-disconnected-timeout", .check = CHECK_COUNT},
    [KEY_MAX_AGE] = {.argument = "x-max-age"},
    [KEY_STREAM_MAX_SEGMENT_SIZE_BYTES] = {.argument = "x-stream-max-segment-size-bytes"},
    [KEY_INITIAL_CLUSTER_SIZE] = {.argument = "x-initial-cluster-size"},
};

typedef struct {
    QueueKey key;
    Version since;
} SupportedKey;

typedef SLICE(SupportedKey) SupportedKeys;

/* The arguments of each type of queue, in the order in which a redeclaration compares them. */
static const SupportedKey CLASSIC[] = {
    {KEY_EXPIRES, VERSION_3_13},
    {KEY_MESSAGE_TTL, VERSION_3_13},
    {KEY_DEAD_LETTER_EXCHANGE, VERSION_3_13},
    {KEY_DEAD_LETTER_ROUTING_KEY, VERSION_3_13},
    {KEY_MAX_LENGTH, VERSION_3_13},
    {KEY_MAX_LENGTH_BYTES, VERSION_3_13},
    {KEY_MAX_PRIORITY, VERSION_3_13},
    {KEY_OVERFLOW, VERSION_3_13},
    {KEY_QUEUE_MODE, VERSION_3_13},
    {KEY_QUEUE_VERSION, VERSION_3_13},
    {KEY_SINGLE_ACTIVE_CONSUMER, VERSION_3_13},
    {KEY_QUEUE_TYPE, VERSION_3_13},
    {KEY_QUEUE_MASTER_LOCATOR, VERSION_3_13},
    {KEY_QUEUE_LEADER_LOCATOR, VERSION_4_2},
};

static const SupportedKey QUORUM[] = {
    {KEY_DEAD_LETTER_EXCHANGE, VERSION_3_13},
    {KEY_DEAD_LETTER_ROUTING_KEY, VERSION_3_13},
    {KEY_DEAD_LETTER_STRATEGY, VERSION_3_13},
    {KEY_EXPIRES, VERSION_3_13},
    {KEY_MAX_LENGTH, VERSION_3_13},
    {KEY_MAX_LENGTH_BYTES, VERSION_3_13},
    {KEY_MAX_IN_MEMORY_LENGTH, VERSION_3_13},
    {KEY_MAX_IN_MEMORY_BYTES, VERSION_3_13},
    {KEY_OVERFLOW, VERSION_3_13},
    {KEY_SINGLE_ACTIVE_CONSUMER, VERSION_3_13},
    {KEY_QUEUE_TYPE, VERSION_3_13},
    {KEY_QUORUM_INITIAL_GROUP_SIZE, VERSION_3_13},
    {KEY_DELIVERY_LIMIT, VERSION_3_13},
    {KEY_MESSAGE_TTL, VERSION_3_13},
    {KEY_QUEUE_LEADER_LOCATOR, VERSION_3_13},
    {KEY_CONSUMER_DISCONNECTED_TIMEOUT, VERSION_4_3},
    {KEY_CONSUMER_TIMEOUT, VERSION_4_3},
    {KEY_DELAYED_RETRY_TYPE, VERSION_4_3},
    {KEY_DELAYED_RETRY_MIN, VERSION_4_3},
    {KEY_DELAYED_RETRY_MAX, VERSION_4_3},
};

static SupportedKeys supported_keys(QueueType type) {
    return type == QUEUE_QUORUM ? (SupportedKeys){QUORUM, COUNT_OF(QUORUM)}
                                : (SupportedKeys){CLASSIC, COUNT_OF(CLASSIC)};
}

static bool is_supported(Version version, QueueType type, QueueKey key) {
    const SupportedKeys keys = supported_keys(type);
    ARRAY_EACH (const SupportedKey, supported, &keys) {
        if (supported->key == key) {
            return supported->since <= version;
        }
    }
    return false;
}

/* A queue refuses the arguments of the other types, and ignores those that no type has. */
static bool refused(Version version, QueueType type, QueueKey key) {
    const bool known = key >= KEY_MAX_AGE || is_supported(version, QUEUE_CLASSIC, key) ||
                       is_supported(version, QUEUE_QUORUM, key);
    return known && !is_supported(version, type, key);
}

const char *key_as_argument(QueueKey key) {
    return KEYS[key].argument;
}

const char *key_in_policy(QueueKey key) {
    return KEYS[key].argument + strlen("x-");
}

QueueKey key_by_name(const char *name, bool as_argument) {
    QueueKey key = 0;
    while (key < KEY_COUNT &&
           strcmp(name, as_argument ? key_as_argument(key) : key_in_policy(key)) != 0) {
        key++;
    }
    return key;
}

bool key_has_effect(Version version, QueueType type, QueueKey key, bool as_argument) {
    if (key >= KEY_MAX_PRIORITY && !as_argument) {
        return false; /* these are fixed when the queue is declared */
    }
    /* If the timeout is not an argument of this queue type, the channel reads it instead. */
    return key == KEY_CONSUMER_TIMEOUT ? !refused(version, type, key)
                                       : is_supported(version, type, key);
}

KeySupport queue_key_support(Version version, QueueType type, const char *key,
                             SettingSource source) {
    const bool as_argument = source != SOURCE_POLICY;
    const QueueKey found = key_by_name(key, as_argument);
    if (found > KEY_QUEUE_TYPE) {
        return KEY_NOT_MODELLED;
    }
    return key_has_effect(version, type, found, as_argument) ? KEY_MODELLED : KEY_NO_EFFECT;
}

static void check_integer(ArgumentCheck check, const Value *value, Text *detail) {
    if (value->kind != VALUE_INTEGER || value->wire_type == 'T') {
        text_format(detail, "\"expected integer, got %s\"", value_type_name(value));
        return;
    }
    const int64_t number = value->integer;
    const bool is_time = check == CHECK_TTL || check == CHECK_EXPIRES;
    const char *what = number < 0 && check != CHECK_INTEGER             ? "value_negative"
                       : number == 0 && check == CHECK_EXPIRES          ? "value_zero"
                       : number > LONGEST_TIME / MILLISECOND && is_time ? "value_too_large"
                       : number > UINT8_MAX && check == CHECK_PRIORITY  ? "max_value_exceeded"
                                                                        : NULL;
    if (what) {
        text_format(detail, "{%s,%" PRId64 "}", what, number);
    }
}

static bool among(const char *choices, const char *word) {
    const char *found = strchr(word, ' ') || !*word ? NULL : strstr(choices, word);
    return found && found[-1] == ' ' && found[strlen(word)] == ' ';
}

static void check_value(const KeySpec *spec, const Value *value, Text *detail) {
    if (spec->check == CHECK_BOOL || spec->check == CHECK_STRING) {
        if (value->kind != (spec->check == CHECK_BOOL ? VALUE_BOOL : VALUE_STRING)) {
            text_format(detail, "{unacceptable_type,%s}", value_type_name(value));
        } else if (spec->choices && !among(spec->choices, value->string)) {
            text_add(detail, spec->error);
        }
    } else if (spec->check != CHECK_NOTHING) {
        check_integer(spec->check, value, detail);
    }
}

static bool argument_valid(const KeySpec *spec, const char *queue, Table arguments, Text *why) {
    const Value *value = table_find(arguments, spec->argument);
    Text detail = {0};
    if (value) {
        check_value(spec, value, &detail);
    }
    if (value && detail.count == 0 && spec == &KEYS[KEY_DEAD_LETTER_ROUTING_KEY] &&
        !table_find(arguments, key_as_argument(KEY_DEAD_LETTER_EXCHANGE))) {
        text_add(&detail, "routing_key_but_no_dlx_defined");
    }
    const bool valid = detail.count == 0;
    if (!valid) {
        text_format(why, "invalid arg '%s' for queue '%s' in vhost '/': %s", spec->argument, queue,
                    text_string(&detail));
    }
    array_free(&detail);
    return valid;
}

static bool refuse_key(QueueType type, const char *queue, const char *argument, Text *why) {
    text_format(why, "invalid arg '%s' for queue '%s' in vhost '/' of queue type rabbit_%s_queue",
                argument, queue, queue_type_name(type));
    return false;
}

bool exchange_argument_valid(const char *kind, const char *name, Table arguments, const char *key,
                             Text *why) {
    const Value *value = table_find(arguments, key);
    if (value && value->kind != VALUE_STRING) {
        text_format(why, "invalid type '%s' for arg '%s' in %s '%s' in vhost '/'",
                    value_type_name(value), key, kind, name);
    }
    return !value || value->kind == VALUE_STRING;
}

bool queue_arguments_valid(Version version, QueueType type, const char *queue, Table arguments,
                           Text *why) {
    if (!exchange_argument_valid("queue", queue, arguments,
                                 key_as_argument(KEY_DEAD_LETTER_EXCHANGE), why)) {
        return false;
    }
    const SupportedKeys keys = supported_keys(type);
    ARRAY_EACH (const SupportedKey, supported, &keys) {
        if (supported->since <= version &&
            !argument_valid(&KEYS[supported->key], queue, arguments, why)) {
            return false;
        }
    }
    ARRAY_EACH (const TableEntry, entry, &arguments) {
        const QueueKey key = key_by_name(entry->key, true);
        if (key != KEY_COUNT && refused(version, type, key)) {
            return refuse_key(type, queue, entry->key, why);
        }
    }
    return true;
}

bool consumer_arguments_valid(Version version, QueueType type, const char *queue, Table arguments,
                              Text *why) {
    static const KeySpec PRIORITY = {"x-priority", .check = CHECK_INTEGER};
    const KeySpec *timeout = &KEYS[KEY_CONSUMER_TIMEOUT];
    if (!argument_valid(&PRIORITY, queue, arguments, why)) {
        return false;
    }
    if (refused(version, type, KEY_CONSUMER_TIMEOUT) && table_find(arguments, timeout->argument)) {
        return refuse_key(type, queue, timeout->argument, why);
    }
    return !is_supported(version, type, KEY_CONSUMER_TIMEOUT) ||
           argument_valid(timeout, queue, arguments, why);
}

static void describe_value(const Value *value, bool with_type, Text *out) {
    if (!value) {
        text_add(out, "none");
        return;
    }
    text_add(out, with_type ? "the value '" : "'");
    if (value->kind == VALUE_INTEGER) {
        text_format(out, "%" PRId64, value->integer);
    } else if (value->kind == VALUE_BOOL) {
        text_add(out, value->boolean ? "true" : "false");
    } else if (value->kind == VALUE_DOUBLE) {
        text_format(out, value->real == trunc(value->real) ? "%.1f" : "%g", value->real);
    } else if (value->kind == VALUE_STRING) {
        text_add(out, value->string);
    }
    text_add(out, "'");
    if (with_type) {
        text_format(out, " of type '%s'", value_type_name(value));
    }
}

bool field_equivalent(const char *kind, const char *name, const char *field, const Value *current,
                      const Value *received, Text *why) {
    const bool both = current && received;
    if (both ? value_equal(current, received) : current == received) {
        return true;
    }
    text_format(why, "inequivalent arg '%s' for %s '%s' in vhost '/': received ", field, kind,
                name);
    describe_value(received, !both, why);
    text_add(why, " but current is ");
    describe_value(current, !both, why);
    return false;
}

/* A missing `x-queue-type` is equivalent to "classic". */
static const Value *compared_value(Version version, QueueKey key, Table arguments, Table other) {
    static const Value CLASSIC_TYPE = {VALUE_STRING, .string = "classic"};
    const Value *value = table_find(arguments, key_as_argument(key));
    if (value || key != KEY_QUEUE_TYPE) {
        return value;
    }
    const Value *others = table_find(other, key_as_argument(key));
    return version_traits(version)->fills_in_type || (others && value_equal(others, &CLASSIC_TYPE))
               ? &CLASSIC_TYPE
               : NULL;
}

bool queue_arguments_equivalent(Version version, QueueType type, const char *queue, Table current,
                                Table received, Text *why) {
    const SupportedKeys keys = supported_keys(type);
    ARRAY_EACH (const SupportedKey, supported, &keys) {
        if (supported->since <= version &&
            !field_equivalent("queue", queue, key_as_argument(supported->key),
                              compared_value(version, supported->key, current, received),
                              compared_value(version, supported->key, received, current), why)) {
            return false;
        }
    }
    return true;
}
