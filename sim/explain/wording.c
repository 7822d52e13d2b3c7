#include "explain/wording.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "explain/sentences/reasons.h"

enum {
    MAX_LISTED_NAMES = 5
};

static const struct {
    ReasonSentence sentence;
    const char *noun;
} REASONS[] = {
    [REASON_NONE] = {NO_REASON_SENTENCE, NULL},
    [REASON_NACK] = {BECAUSE_NACK, "a nack"},
    [REASON_REJECT] = {BECAUSE_REJECT, "a reject"},
    [REASON_RECOVER] = {BECAUSE_RECOVER, "a basic.recover"},
    [REASON_CHANNEL_CLOSED] = {BECAUSE_CHANNEL_CLOSED, "a closed channel"},
    [REASON_CONNECTION_LOST] = {BECAUSE_CONNECTION_LOST, "a lost connection"},
    [REASON_CONSUMER_TIMEOUT] = {BECAUSE_CONSUMER_TIMEOUT, "an ack timeout"},
    [REASON_RETRY_DUE] = {BECAUSE_RETRY_DUE, "a retry delay"},
    [REASON_EXPIRED] = {BECAUSE_EXPIRED, "its TTL"},
    [REASON_MAXLEN] = {BECAUSE_MAXLEN, "an overflow"},
    [REASON_DELIVERY_LIMIT] = {BECAUSE_DELIVERY_LIMIT, "too many deliveries"},
    [REASON_PURGED] = {BECAUSE_PURGED, "a purge"},
    [REASON_QUEUE_DELETED] = {BECAUSE_QUEUE_DELETED, "a queue.delete"},
    [REASON_QUEUE_EXPIRED] = {BECAUSE_QUEUE_EXPIRED, "the queue's x-expires"},
    [REASON_RESTART] = {BECAUSE_RESTART, "a broker restart"},
    [REASON_ROLLBACK] = {BECAUSE_ROLLBACK, "a tx.rollback"},
    [REASON_NO_EXCHANGE] = {BECAUSE_NO_EXCHANGE, "a publish to a missing exchange"},
};

void text_add_reason(Text *out, const TextSubject *subject, MoveReason reason) {
    if (reason != REASON_NONE) {
        text_add_sentence(out, &REASON_SENTENCES[REASONS[reason].sentence], subject, NULL);
    }
}

const char *reason_noun(MoveReason reason) {
    return REASONS[reason].noun;
}

void text_add_dead_letter_failure(Text *out, const TextSubject *subject,
                                  DeadLetterFailure failure) {
    static const ReasonSentence SENTENCES[] = {
        [DEAD_LETTER_NO_ROUTE] = BECAUSE_DEAD_LETTER_NO_ROUTE,
        [DEAD_LETTER_FULL] = BECAUSE_DEAD_LETTER_FULL,
        [DEAD_LETTER_CYCLE] = BECAUSE_DEAD_LETTER_CYCLE,
    };
    text_add_sentence(out, &REASON_SENTENCES[SENTENCES[failure]], subject, NULL);
}

NumberText digits_of(uint64_t number) {
    NumberText out;
    snprintf(out.text, sizeof out.text, "%" PRIu64, number);
    return out;
}

NumberText times_describe(uint32_t least, uint32_t most) {
    NumberText out = {"twice"};
    if (most > 2 && least < most) {
        snprintf(out.text, sizeof out.text, "%.13s to %.13s times", count_describe(least).text,
                 count_describe(most).text);
    } else if (most != 2) {
        snprintf(out.text, sizeof out.text, "%s times", count_describe(most).text);
    }
    return out;
}

const char *names_join(Arena *arena, NameList *names) {
    Text text = {0};
    const uint32_t shown = names->count > MAX_LISTED_NAMES + 1 ? MAX_LISTED_NAMES : names->count;
    for (uint32_t i = 0; i < shown; i++) {
        text_add(&text, i == 0 ? "" : i + 1 == names->count ? " and " : ", ");
        text_add(&text, names->items[i]);
    }
    if (shown < names->count) {
        text_format(&text, " and %u more", names->count - shown);
    }
    array_free(names);
    return text_keep(arena, &text);
}

const char *step_noun(Arena *arena, const Step *step) {
    switch (step->kind) {
    case STEP_WORK:
    case STEP_ACK:
    case STEP_NACK:
    case STEP_REJECT:
    case STEP_PUBLISH:
        return arena_format(arena, "the %s", step_kind_name(step->kind));
    default:
        return arena_format(arena, "the \"%s\" step",
                            step->kind == STEP_EFFECT ? step->effect.name
                                                      : step_kind_name(step->kind));
    }
}

const char *queue_name(const World *world, QueueId queue) {
    return id_valid(queue) ? broker_queue_info(world_broker(world), queue).name : "the broker";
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
        const char *summary;
    } SUMMARIES[] = {
        {"NOT_FOUND - no exchange", "no such exchange"},
        {"NOT_FOUND - no queue", "no such queue"},
        {"ACCESS_REFUSED", "access refused"},
        {"NOT_IMPLEMENTED", "not implemented"},
        {"CONNECTION_FORCED", "broker shutdown"},
        {"- unknown delivery tag", "unknown delivery tag"},
        {"- delivery acknowledgement", "ack timeout"},
        {"- inequivalent arg", "arguments differ"},
    };
    for (size_t i = 0; i < COUNT_OF(SUMMARIES); i++) {
        if (reply.reply_text && strstr(reply.reply_text, SUMMARIES[i].part)) {
            return SUMMARIES[i].summary;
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

bool client_is_relay(const Scenario *scenario, ClientId client) {
    return client.index < scenario->publishers.count &&
           scenario->publishers.items[client.index].outbox;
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
    return consumer_any_step(consumer, settles_multiple);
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

const char *client_fact(const Scenario *scenario, ClientId client, ClientSituation situation) {
    const ClientSpec *spec = client_spec(scenario, client);
    const ConsumerSpec *consumer = client_consumer(scenario, client);
    if (!consumer || !spec->profile ||
        scenario_is_external(scenario, client_target(scenario, client)) ||
        (situation == SITUATION_EXCEPTION && consumer->written_on_error.count > 0)) {
        return NULL;
    }
    return spec->profile->facts[situation];
}

void text_add_client_fact(Text *out, const TextSubject *subject, ClientSituation situation) {
    const char *fact = client_fact(subject->scenario, subject->client, situation);
    if (fact) {
        text_add_template(out, subject, fact);
    }
}
