#include "explain/phrase.h"

#include <string.h>

#include "base/memory.h"

enum {
    MOST_SETTINGS = 32
};

Subject subject_in(const World *world) {
    return (Subject){world, NO_ID(ClientId), NO_ID(QueueId), NO_ID(MessageId), 1};
}

/* With one publisher a number is enough, unless a consumer has made the message. */
static bool number_is_enough(const Scenario *scenario, MessageId message) {
    return scenario->publishers.count == 1 &&
           (message.index < scenario->message_count ||
            (message.index - scenario->message_count) % client_count(scenario) == 0);
}

static void add_message(Text *out, const Subject *subject, bool capital) {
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

static const char *client_or_any(const Subject *subject) {
    return id_valid(subject->client) ? client_name(world_scenario(subject->world), subject->client)
                                     : "a client";
}

static const char *queue_or_any(const Subject *subject) {
    return id_valid(subject->queue)
               ? broker_queue_info(world_broker(subject->world), subject->queue).name
               : "the broker";
}

/* `slot` is what stands between the braces, and `end` is the closing one. */
static void add_slot(Text *out, const Subject *subject, const char *slot, const char *end) {
    const char *bar = memchr(slot, '|', (size_t)(end - slot));
    if (bar) {
        const char *from = subject->count > 1 ? bar + 1 : slot;
        text_add_bytes(out, from, (size_t)((subject->count > 1 ? end : bar) - from));
    } else if (*slot == 'c') {
        text_add(out, client_or_any(subject));
    } else if (*slot == 'q') {
        text_add(out, queue_or_any(subject));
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

static void fill_slots(Text *out, const Subject *subject, const char *format, bool escaped) {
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
static void say_with(Text *out, const Subject *subject, const char *format, va_list arguments) {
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

void say(Text *out, const Subject *subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_with(out, subject, format, arguments);
    va_end(arguments);
}

void say_next(Text *out, const Subject *subject, const char *format, ...) {
    if (out->count > 0) {
        text_add(out, " ");
    }
    va_list arguments;
    va_start(arguments, format);
    say_with(out, subject, format, arguments);
    va_end(arguments);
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

const char *reason_clause(Reason reason) {
    return REASONS[reason].clause;
}

const char *reason_for_return(Reason reason) {
    return REASONS[reason].noun;
}

const char *dead_end_sentence(DeadEnd dead_end) {
    static const char *const SENTENCES[] = {
        [DEAD_END_NO_ROUTE] = "The dead letter had no route.",
        [DEAD_END_FULL] = "The dead-letter queue was full.",
        [DEAD_END_CYCLE] = "The dead letter was in a cycle.",
    };
    return SENTENCES[dead_end];
}

bool queue_setting(const Subject *subject, const char *key, QueueSetting *found) {
    QueueSetting settings[MOST_SETTINGS];
    const uint32_t count = broker_queue_settings(world_broker(subject->world), subject->queue,
                                                 settings, MOST_SETTINGS);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(settings[i].key, key) == 0) {
            *found = settings[i];
            return true;
        }
    }
    return false;
}

Hold why_held(const Subject *subject, Reason reason) {
    QueueSetting setting;
    if (reason != REASON_NACK && reason != REASON_REJECT && reason != REASON_NONE) {
        return reason_dead_letters(reason) ? HOLD_DEAD_LETTER : HOLD_RETRY;
    }
    if (!id_valid(subject->queue)) {
        return HOLD_EITHER;
    }
    if (!queue_setting(subject, "dead-letter-strategy", &setting)) {
        return HOLD_RETRY;
    }
    return queue_setting(subject, "delayed-retry-type", &setting) ? HOLD_EITHER : HOLD_DEAD_LETTER;
}

const char *error_gist(Reply reply) {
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

const ClientSpec *target_spec(const Scenario *scenario, Target target) {
    return target.kind == CLIENT_PUBLISHER ? &scenario->publishers.items[target.first].client
                                           : &scenario->instances.items[target.first].spec->client;
}

const char *client_connection(const Scenario *scenario, ClientId client) {
    return target_spec(scenario, client_target(scenario, client))->connection;
}

bool is_restart(const Scenario *scenario, const Record *started) {
    return started->at_us >
           target_spec(scenario, client_target(scenario, started->client))->start_us;
}
