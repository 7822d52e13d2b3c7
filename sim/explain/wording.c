#include "explain/wording.h"

#include <string.h>

#include "base/memory.h"

TextSubject text_subject_new(const World *world) {
    return (TextSubject){world, NO_ID(ClientId), NO_ID(QueueId), NO_ID(MessageId), .count = 1};
}

/* With one publisher a number is enough, unless a consumer has made the message. */
static bool number_is_enough(const Scenario *scenario, MessageId message) {
    return scenario->publishers.count == 1 &&
           (message.index < scenario->message_count ||
            (message.index - scenario->message_count) % client_count(scenario) == 0);
}

static void add_message(Text *out, const TextSubject *subject, bool capital) {
    const Scenario *scenario = world_scenario(subject->world);
    if (subject->count > 1) {
        text_format(out, "%s messages", count_describe(subject->count).text);
    } else if (!id_valid(subject->message)) {
        text_add(out, capital ? "A message" : "a message");
    } else if (number_is_enough(scenario, subject->message)) {
        text_format(out, "%s %u", capital ? "Message" : "message",
                    scenario_message_number(scenario, subject->message));
    } else {
        scenario_message_name(scenario, subject->message, out);
    }
}

static const char *client_or_any(const TextSubject *subject) {
    return id_valid(subject->client) ? client_name(world_scenario(subject->world), subject->client)
                                     : "a client";
}

const char *queue_name(const World *world, QueueId queue) {
    return id_valid(queue) ? broker_queue_info(world_broker(world), queue).name : "the broker";
}

const char *history_client_name(const Scenario *scenario, ClientId client) {
    const ConsumerSpec *consumer = client_consumer(scenario, client);
    if (consumer && consumer->instances > MAX_INSTANCES_IN_HISTORY) {
        return consumer->client.name;
    }
    return id_valid(client) ? client_name(scenario, client) : "a client";
}

/* `slot` is what stands between the braces, and `end` is the closing one. */
static void add_slot(Text *out, const TextSubject *subject, const char *slot, const char *end) {
    ARRAY_EACH (const Placeholder, given, &subject->slots) {
        if (starts_with(slot, given->name) && slot + strlen(given->name) == end) {
            text_add(out, given->text);
            return;
        }
    }
    const char *bar = memchr(slot, '|', (size_t)(end - slot));
    if (bar) {
        const char *from = subject->count > 1 ? bar + 1 : slot;
        text_add_bytes(out, from, (size_t)((subject->count > 1 ? end : bar) - from));
    } else if (*slot == 'c' || *slot == 'C') {
        text_add(out, client_or_any(subject));
    } else if (*slot == 'q') {
        text_add(out, queue_name(subject->world, subject->queue));
    } else {
        add_message(out, subject, *slot == 'M');
    }
}

/* A name is about to become part of a format, where its percent signs must be doubled. */
static void escape_from(Text *format, uint32_t start) {
    for (uint32_t i = start; i < format->count; i++) {
        if (format->items[i] == '%') {
            text_add(format, "%");
            memmove(format->items + i + 1, format->items + i, format->count - i - 1);
            i++;
        }
    }
}

static void fill_slots(Text *out, const TextSubject *subject, const char *format, bool escaped) {
    for (const char *open = strchr(format, '{'); open; open = strchr(format, '{')) {
        text_add_bytes(out, format, (size_t)(open - format));
        const char *close = strchr(open, '}');
        const uint32_t start = out->count;
        add_slot(out, subject, open + 1, close);
        if (escaped) {
            escape_from(out, start);
        }
        format = close + 1;
        if (out->count > start && *array_last(out) == 's' && starts_with(format, "'s")) {
            text_add(out, "'");
            format += 2;
        }
    }
    text_add(out, format);
}

VPRINTF_LIKE(3)
static void say_with(Text *out, const TextSubject *subject, const char *format, va_list arguments) {
    if (!strchr(format, '%')) {
        fill_slots(out, subject, format, false);
        return;
    }
    Text filled = {0};
    array_reserve(&filled, 256);
    fill_slots(&filled, subject, format, true);
    text_vformat(out, text_string(&filled), arguments);
    array_free(&filled);
}

void text_add_about(Text *out, const TextSubject *subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_with(out, subject, format, arguments);
    va_end(arguments);
}

void text_add_sentence_about(Text *out, const TextSubject *subject, const char *format, ...) {
    if (out->count > 0) {
        text_add(out, " ");
    }
    va_list arguments;
    va_start(arguments, format);
    say_with(out, subject, format, arguments);
    va_end(arguments);
}

void text_add_template(Text *out, const TextSubject *subject, const char *template) {
    text_add(out, out->count > 0 ? " " : "");
    fill_slots(out, subject, template, false);
}

static const struct {
    const char *clause;
    const char *noun;
} REASONS[] = {
    [REASON_NONE] = {"no reason given", NULL},
    [REASON_NACK] = {"nacked", "a nack"},
    [REASON_REJECT] = {"rejected", "a reject"},
    [REASON_RECOVER] = {"the consumer sent recover", "a recover"},
    [REASON_CHANNEL_CLOSED] = {"the channel closed", "a closed channel"},
    [REASON_CONNECTION_LOST] = {"the connection was lost", "a lost connection"},
    [REASON_CONSUMER_TIMEOUT] = {"the ack timed out", "an ack timeout"},
    [REASON_RETRY_DUE] = {"the retry delay is over", "a retry delay"},
    [REASON_EXPIRED] = {"the TTL ran out", "a TTL"},
    [REASON_MAXLEN] = {"the queue was full", NULL},
    [REASON_DELIVERY_LIMIT] = {"over the delivery limit", NULL},
    [REASON_PURGED] = {"the queue was purged", NULL},
    [REASON_QUEUE_DELETED] = {"the queue was deleted", NULL},
    [REASON_QUEUE_EXPIRED] = {"the queue expired", NULL},
    [REASON_RESTART] = {"the broker restarted", "a broker restart"},
    [REASON_NO_EXCHANGE] = {"no such exchange", NULL},
};

const char *reason_clause(MoveReason reason) {
    return REASONS[reason].clause;
}

const char *reason_for_return(MoveReason reason) {
    return REASONS[reason].noun;
}

const char *dead_letter_failure_text(DeadLetterFailure dead_end) {
    static const char *const SENTENCES[] = {
        [DEAD_LETTER_NO_ROUTE] = "The dead letter had no route.",
        [DEAD_LETTER_FULL] = "The dead-letter queue was full.",
        [DEAD_LETTER_CYCLE] = "The dead letter was in a cycle.",
    };
    return SENTENCES[dead_end];
}

bool queue_setting(const TextSubject *subject, const char *key, QueueSetting *found) {
    return broker_find_setting(world_broker(subject->world), subject->queue, key, found);
}

DelayKind delay_kind(const TextSubject *subject, MoveReason reason) {
    QueueSetting setting;
    if (reason != REASON_NACK && reason != REASON_REJECT && reason != REASON_NONE) {
        return reason_dead_letters(reason) ? DELAY_FOR_DEAD_LETTER : DELAY_FOR_RETRY;
    }
    if (!id_valid(subject->queue)) {
        return DELAY_FOR_EITHER;
    }
    if (!queue_setting(subject, "dead-letter-strategy", &setting)) {
        return DELAY_FOR_RETRY;
    }
    return queue_setting(subject, "delayed-retry-type", &setting) ? DELAY_FOR_EITHER
                                                                  : DELAY_FOR_DEAD_LETTER;
}

const char *error_summary(CloseReply reply) {
    static const struct {
        const char *part;
        const char *gist;
    } GISTS[] = {
        {"NOT_FOUND - no exchange", "no such exchange"},
        {"NOT_FOUND - no queue", "no such queue"},
        {"ACCESS_REFUSED", "access refused"},
        {"NOT_IMPLEMENTED", "not implemented"},
        {"CONNECTION_FORCED", "broker shutdown"},
        {"- unknown delivery tag", "unknown delivery tag"},
        {"- delivery acknowledgement", "ack timeout"},
        {"- inequivalent arg", "arguments differ"},
    };
    for (size_t i = 0; i < COUNT_OF(GISTS); i++) {
        if (reply.reply_text && strstr(reply.reply_text, GISTS[i].part)) {
            return GISTS[i].gist;
        }
    }
    return "request refused";
}

const ClientSpec *target_spec(const Scenario *scenario, ClientTarget target) {
    return target.kind == CLIENT_PUBLISHER ? &scenario->publishers.items[target.first].client
                                           : &scenario->instances.items[target.first].spec->client;
}

const ClientSpec *client_spec(const Scenario *scenario, ClientId client) {
    return id_valid(client) ? target_spec(scenario, client_target(scenario, client)) : NULL;
}

const ConsumerSpec *client_consumer(const Scenario *scenario, ClientId client) {
    const ClientTarget target =
        id_valid(client) ? client_target(scenario, client) : (ClientTarget){0};
    return target.kind == CLIENT_CONSUMER ? scenario->instances.items[target.first].spec : NULL;
}

bool consumes_from(const ConsumerInstance *instance, const char *queue) {
    ARRAY_EACH (const WireStep, step, &instance->setup) {
        const bool takes = step->op == WIRE_METHOD && (step->method == METHOD_BASIC_CONSUME ||
                                                       step->method == METHOD_BASIC_GET);
        if (takes && strcmp(step->request.queue, queue) == 0) {
            return true;
        }
    }
    return false;
}

static bool settles_multiple(const Step *step) {
    return (step->kind == STEP_ACK || step->kind == STEP_NACK) && step->settle.multiple;
}

bool consumer_settles_multiple(const ConsumerSpec *consumer) {
    return steps_any(consumer->handler, settles_multiple) ||
           steps_any(consumer->on_error, settles_multiple);
}

bool consumer_can_settle_others(const World *world, ClientId client) {
    const ConsumerSpec *consumer = client_consumer(world_scenario(world), client);
    return consumer &&
           (consumer_settles_multiple(consumer) || consumer->stale_acks == STALE_ACKS_SEND);
}

bool closed_by_error(const World *world, ClientId client) {
    const CloseReply close = id_valid(client) ? world_client(world, client).close : (CloseReply){0};
    return reply_is_error(close) && !starts_with(close.reply_text, "CONNECTION_FORCED");
}

const char *client_connection(const Scenario *scenario, ClientId client) {
    return target_spec(scenario, client_target(scenario, client))->connection;
}

bool is_restart(const Scenario *scenario, const EventRecord *started) {
    return started->at_us >
           target_spec(scenario, client_target(scenario, started->client))->start_us;
}
