/* Reads a handler's steps, and the message properties and times that publishers use too. */
#include "scenario/reader/draft.h"

#include <math.h>
#include <string.h>

/* Times that may be random. */

static void read_fixed_time(const JsonReader *reader, const Json *json, void *out) {
    *(TimeDistribution *)out = (TimeDistribution){.kind = DISTRIBUTION_FIXED};
    json_read(reader, json, &TIME_TYPE, &((TimeDistribution *)out)->mean_us);
}

static const JsonField RANDOM_TIME_FIELDS[] = {
    {"min", TIME_AT(TimeDistribution, min_us),
     "The shortest time. acklab picks a random time between min and max."},
    {"max", TIME_AT(TimeDistribution, max_us),
     "The longest time. acklab picks a random time between min and max."},
    {"mean", POSITIVE_TIME_AT(TimeDistribution, mean_us),
     "The mean of a random time with an exponential distribution. Use it without min and max."},
    {0},
};

static void finish_random_time(const JsonReader *reader, const Json *json, void *out) {
    TimeDistribution *time = out;
    const bool mean = json_get(json, "mean") != NULL;
    const int bounds = (json_get(json, "min") != NULL) + (json_get(json, "max") != NULL);
    time->kind = mean ? DISTRIBUTION_EXPONENTIAL : DISTRIBUTION_UNIFORM;
    if (bounds != (mean ? 0 : 2)) {
        problem_error(reader->problems, json,
                      "a random time has either \"min\" and \"max\", or \"mean\" alone");
    } else if (time->min_us > time->max_us) {
        problem_error(reader->problems, json, "\"min\" is above \"max\"; swap them");
    }
}

const JsonType TIME_DISTRIBUTION_TYPE = {
    ONE_OF(&(const JsonType){.kind = TYPE_TIME, .read = read_fixed_time},
           &(const JsonType){OBJECT_OF(TimeDistribution, "a random time"),
                             .defaults = &(const TimeDistribution){.max_us = LONGEST_TIME},
                             .fields = RANDOM_TIME_FIELDS, .finish = finish_random_time}),
    .name = "span"};

/* A message's properties. */

static void read_optional_bool(const JsonReader *reader, const Json *json, void *out) {
    (void)reader;
    *(OptionalBool *)out = json->boolean ? OPTIONAL_TRUE : OPTIONAL_FALSE;
}

static const JsonType OPTIONAL_BOOL_TYPE = {.kind = TYPE_BOOL, .read = read_optional_bool};

static void read_expiration_ms(const JsonReader *reader, const Json *json, void *out) {
    int64_t ms = 0;
    if (json_read(reader, json, RANGE_TYPE(TYPE_INTEGER, 0, LONGEST_TIME_MS), &ms)) {
        *(const char **)out = arena_format(reader->arena, "%lld", (long long)ms);
    }
}

static void read_expiration_text(const JsonReader *reader, const Json *json, void *out) {
    Json ms = *json;
    ms.kind = JSON_NUMBER;
    Micros time_us = 0;
    if (*json->text && !json->text[strspn(json->text, "0123456789")]) {
        ms.number = strtod(json->text, NULL);
    } else if (!json_read(reader, json, &TIME_TYPE, &time_us)) {
        return;
    } else if (time_us % MILLISECOND != 0) {
        problem_error(reader->problems, json, "an expiration is in whole milliseconds");
        return;
    } else {
        ms.number = (double)time_us / MILLISECOND;
    }
    read_expiration_ms(reader, &ms, out);
}

static const JsonType EXPIRATION_TYPE = {ONE_OF(
    &(const JsonType){.kind = TYPE_INTEGER, .max = LONGEST_TIME_MS, .read = read_expiration_ms},
    &(const JsonType){.kind = TYPE_STRING, .read = read_expiration_text})};

static const JsonField PROPERTIES_FIELDS[] = {
    {"routing_key", SHORT_TEXT_AT(MessageProperties, routing_key),
     "The exchange uses this key to choose queues. For the default exchange, it is the name of a "
     "queue."},
    {"label", SHORT_TEXT_AT(MessageProperties, label),
     "A word that a handler can test, such as \"bad\"."},
    {"persistent", VALUE_AT(MessageProperties, persistent, &OPTIONAL_BOOL_TYPE),
     "If true, the message survives a restart in a durable classic queue. Default: true."},
    {"mandatory", VALUE_AT(MessageProperties, mandatory, &OPTIONAL_BOOL_TYPE),
     "If true, RabbitMQ returns the message when it reaches no queue. Default: false."},
    {"priority", VALUE_AT(MessageProperties, priority, &PRIORITY_TYPE),
     "A queue with priorities delivers the Ready messages with a higher priority first."},
    {"expiration", VALUE_AT(MessageProperties, expiration, &EXPIRATION_TYPE),
     "The TTL of this message. Give a time, or a number of milliseconds."},
    {"headers", TABLE_AT(MessageProperties, headers), "The headers of the message."},
    {0},
};

const JsonType PROPERTIES_TYPE = {OBJECT_OF(MessageProperties, "a message"),
                                  .fields = PROPERTIES_FIELDS};

/* Tests. */

static void read_no_label(const JsonReader *reader, const Json *json, void *out) {
    if (json->boolean) {
        problem_error(reader->problems, json,
                      "write the label, or write false to test for a message with no label");
    }
    *(const char **)out = "";
}

static const JsonType LABEL_TEST_TYPE = {
    ONE_OF(&SHORT_TEXT_TYPE, &(const JsonType){.kind = TYPE_BOOL, .read = read_no_label})};

static const JsonField HEADER_TEST_FIELDS[] = {
    {"name", NAME_AT(BranchCondition, header),
     "The name of the header. A header that is missing counts as 0.", .required = true},
    {"min", INTEGER_AT(BranchCondition, header_min, -MAX_EXACT_INTEGER, MAX_EXACT_INTEGER),
     "The test is true when the header has at least this value.", .required = true},
    {0},
};

static const JsonType HEADER_TEST_TYPE = {OBJECT_OF(BranchCondition, "a test of a header"),
                                          .fields = HEADER_TEST_FIELDS};

static const JsonField TEST_FIELDS[] = {
    {"label", VALUE_AT(BranchCondition, label, &LABEL_TEST_TYPE),
     "The test is true when the message has this label. Use false for a message with no label."},
    {"redelivered", VALUE_AT(BranchCondition, redelivered, &OPTIONAL_BOOL_TYPE),
     "The test is true when the redelivered flag has this value."},
    {"recorded", VALUE_AT(BranchCondition, recorded, &OPTIONAL_BOOL_TYPE),
     "This tests whether the message's id is in the inbox table."},
    {"claim", VALUE_AT(BranchCondition, claim, &OPTIONAL_BOOL_TYPE),
     "This writes the id to the inbox table, and tests whether it was new. It runs after the other "
     "tests."},
    {"chance", NUMBER_AT(BranchCondition, chance, 0, 1),
     "The test is true at random, with this probability."},
    {"deaths", COUNT_AT(BranchCondition, deaths, 0, UINT32_MAX),
     "The test is true when the x-death header counts at least this many rejections."},
    {"header", IN_PLACE(&HEADER_TEST_TYPE),
     "The test is true when a header has at least a given value."},
    {"age", TIME_AT(BranchCondition, age_us),
     "The test is true when the message's id was first published at least this long ago."},
    {0},
};

static const JsonType TEST_TYPE = {
    OBJECT_OF(BranchCondition, "a test"),
    .defaults = &(const BranchCondition){.chance = 1, .age_us = NEVER}, .fields = TEST_FIELDS};

/* Steps. */

static const char *const STEP_NAMES[STEP_KIND_COUNT + 1] = {
    "work", "ack",   "nack",   "reject", "effect", "record", "publish", "log",
    "if",   "throw", "return", "hang",   "retry",  "pause",  "crash",   "close_channel",
};

const char *step_kind_name(StepKind kind) {
    return STEP_NAMES[kind];
}

const JsonType STEP_KIND_TYPE = {CHOICE_OF(StepKind, "a step"), .names = STEP_NAMES};

/* An example of each step that needs more than its name. */
static const char *const STEP_EXAMPLES[STEP_KIND_COUNT] = {
    [STEP_WORK] = "{\"work\": \"500ms\"}",
    [STEP_NACK] = "{\"nack\": {\"requeue\": true}}",
    [STEP_REJECT] = "{\"reject\": {\"requeue\": false}}",
    [STEP_EFFECT] = "{\"effect\": \"charge\"}",
    [STEP_PUBLISH] = "{\"publish\": {\"routing_key\": \"retry\"}}",
    [STEP_LOG] = "{\"log\": \"done\"}",
    [STEP_IF] = "{\"if\": {\"label\": \"bad\"}, \"then\": [\"throw\"]}",
    [STEP_RETRY] =
        "{\"retry\": {\"attempts\": 3, \"wait\": \"1s\", \"steps\": [{\"effect\": \"save\"}]}}",
    [STEP_PAUSE] = "{\"pause\": \"10s\"}",
};

const char *step_example(StepKind kind) {
    return STEP_EXAMPLES[kind];
}

static void read_word_step(const JsonReader *reader, const Json *json, void *out) {
    Step *step = out;
    if (json_read(reader, json, &STEP_KIND_TYPE, &step->kind) && STEP_EXAMPLES[step->kind]) {
        problem_error(reader->problems, json, "\"%s\" needs more than its name; write it like %s",
                      json->text, STEP_EXAMPLES[step->kind]);
        step->kind = STEP_RETURN;
    }
}

#define MULTIPLE_FIELD                                                                             \
    {                                                                                              \
        "multiple", BOOL_AT(Step, settle.multiple),                                                \
            "If true, this also applies to every earlier Unacked delivery on the channel."         \
    }
#define REQUEUE_FIELD                                                                              \
    {                                                                                              \
        "requeue", BOOL_AT(Step, settle.requeue),                                                  \
            "If true, the message goes back to its queue. If false, it is dead-lettered or "       \
            "dropped.",                                                                            \
            .required = true                                                                       \
    }

static const JsonType ACK_TYPE = {OBJECT_OF(Step, "an ack"),
                                  .fields = (const JsonField[]){MULTIPLE_FIELD, {0}}};
static const JsonType NACK_TYPE = {
    OBJECT_OF(Step, "a nack"), .fields = (const JsonField[]){REQUEUE_FIELD, MULTIPLE_FIELD, {0}}};
static const JsonType REJECT_TYPE = {OBJECT_OF(Step, "a reject"),
                                     .fields = (const JsonField[]){REQUEUE_FIELD, {0}}};

static const JsonField EFFECT_FIELDS[] = {
    {"name", NAME_AT(Step, effect.name), "The name of the effect, such as charge or email.",
     .required = true},
    {"once", BOOL_AT(Step, effect.once),
     "If true, the effect and a unique record of the id are saved in one transaction, so a repeat "
     "does nothing."},
    {"idempotency_key", BOOL_AT(Step, effect.idempotency_key),
     "If true, an outside service gets the message id as an idempotency key, so a repeat does "
     "nothing."},
    {"outbox", NAME_AT(Step, effect.relay_name),
     "The same transaction writes a row for this message to an outbox table. Give the name of the "
     "publisher that sends the rows."},
    {0},
};

static void finish_effect(const JsonReader *reader, const Json *json, void *out) {
    Step *step = out;
    if (step->effect.once && step->effect.idempotency_key) {
        problem_at_key(reader->problems, SEVERITY_ERROR, json_get(json, "idempotency_key"),
                       "give only one of these: \"once\" is a transaction in your own database, "
                       "and \"idempotency_key\" is a call to an outside service");
    }
    if (step->effect.relay_name && step->effect.idempotency_key) {
        problem_at_key(reader->problems, SEVERITY_ERROR, json_get(json, "outbox"),
                       "an outbox row needs a transaction in your own database, but "
                       "\"idempotency_key\" is a call to an outside service");
    }
    step->effect.once |= step->effect.idempotency_key;
}

static void read_effect_name(const JsonReader *reader, const Json *json, void *out) {
    json_read(reader, json, &NAME_TYPE, &((Step *)out)->effect.name);
}

static const JsonType EFFECT_TYPE = {
    ONE_OF(&(const JsonType){.kind = TYPE_STRING, .min = 1, .read = read_effect_name},
           &(const JsonType){OBJECT_OF(Step, "an effect"), .fields = EFFECT_FIELDS,
                             .finish = finish_effect})};

static const JsonField REPUBLISH_FIELDS[] = {
    {"exchange", SHORT_TEXT_AT(Step, publish.exchange), "Default: \"\", the default exchange."},
    {"increment", NAME_AT(Step, publish.increment),
     "The name of a header that is increased by one, such as a count of attempts."},
    {"confirm", BOOL_AT(Step, publish.confirm),
     "If true, the handler waits for the confirm. It throws on a nack, a return or a lost "
     "channel."},
    {NULL, FIELDS_AT(Step, publish.properties, &PROPERTIES_TYPE)},
    {0},
};

static const JsonType REPUBLISH_TYPE = {
    OBJECT_OF(Step, "a publish"),
    .defaults = &(const Step){.kind = STEP_PUBLISH,
                              .publish = {.exchange = "", .properties = NO_PROPERTIES}},
    .fields = REPUBLISH_FIELDS,
};

static const JsonField RETRY_FIELDS[] = {
    {"attempts", COUNT_AT(Step, retry.attempts, 1, MAX_ATTEMPTS),
     "How often the steps run at most. The first run counts too.", .required = true},
    {"wait", TIME_AT(Step, retry.wait_us), "The wait before the second attempt. Default: 0s."},
    {"factor", NUMBER_AT(Step, retry.factor, 0, 1000),
     "Each wait is this many times the one before. Default: 1."},
    {"steps", VALUE_AT(Step, retry.steps, &STEPS_TYPE),
     "The steps that run again if one of them throws.", .required = true},
    {0},
};

static const JsonType RETRY_TYPE = {
    OBJECT_OF(Step, "a retry"), .defaults = &(const Step){.kind = STEP_RETRY, .retry.factor = 1},
    .fields = RETRY_FIELDS};

Micros retry_wait_us(const Step *retry, uint32_t attempt) {
    const double longest_us = (double)LONGEST_TIME;
    const double growth = fmin(pow(retry->retry.factor, attempt - 1), longest_us);
    return (Micros)round(fmin((double)retry->retry.wait_us * growth, longest_us));
}

static const JsonField STEP_FIELDS[] = {
    {"work", VALUE_AT(Step, work, &TIME_DISTRIBUTION_TYPE), "The handler works for this long."},
    {"ack", IN_PLACE(&ACK_TYPE),
     "The handler sends basic.ack, so RabbitMQ can delete the message."},
    {"nack", IN_PLACE(&NACK_TYPE), "The handler sends basic.nack."},
    {"reject", IN_PLACE(&REJECT_TYPE), "The handler sends basic.reject."},
    {"effect", IN_PLACE(&EFFECT_TYPE),
     "The handler changes something outside RabbitMQ for this message. For example, it sends an "
     "email."},
    {"publish", IN_PLACE(&REPUBLISH_TYPE),
     "The handler publishes the message again, with the same id and headers."},
    {"log", STRING_AT(Step, log), "The handler writes this line to the consumer's log."},
    {"if", VALUE_AT(Step, branch.test, &TEST_TYPE),
     "A test. It is true only when all of its parts are true."},
    {"then", VALUE_AT(Step, branch.then, &STEPS_TYPE), "The steps that run if the test is true."},
    {"else", VALUE_AT(Step, branch.otherwise, &STEPS_TYPE),
     "The steps that run if the test is false."},
    {"retry", IN_PLACE(&RETRY_TYPE),
     "The handler runs some steps again while they throw. After the last attempt, it throws."},
    {"pause", TIME_AT(Step, pause_us),
     "The consumer cancels its subscriptions, and subscribes again after this long. The handler "
     "goes on at once."},
    {0},
};

static const JsonType OBJECT_STEP_TYPE;

/* Returns the member that gives the kind of the step. Reports a second such member. */
static const Json *find_kind(const JsonReader *reader, const Json *json, StepKind *kind) {
    const Json *found = NULL;
    ARRAY_EACH (const Json, member, &json->children) {
        StepKind named = STEP_WORK;
        while (named < STEP_KIND_COUNT && strcmp(member->key, STEP_NAMES[named]) != 0) {
            named++;
        }
        if (named < STEP_KIND_COUNT && found) {
            problem_at_key(
                reader->problems, SEVERITY_ERROR, member,
                "a step can do only one thing; put \"%s\" in a step of its own, after \"%s\"",
                member->key, found->key);
            return NULL;
        }
        if (named < STEP_KIND_COUNT) {
            found = member;
            *kind = named;
        }
    }
    return found;
}

/* The fields of different steps share their storage, so only one kind's are ever read. */
static void read_object_step(const JsonReader *reader, const Json *json, void *out) {
    const uint32_t errors = reader->problems->errors;
    Step step = {0};
    const Json *kind_member = find_kind(reader, json, &step.kind);
    if (kind_member && !type_field(&OBJECT_STEP_TYPE, kind_member->key)) {
        problem_error(reader->problems, json, "write this step as one word: \"%s\"",
                      kind_member->key);
    } else if (kind_member && step.kind != STEP_IF) {
        json_check_keys(reader, json, &OBJECT_STEP_TYPE, kind_member->key, kind_member->key);
    }
    if (reader->problems->errors == errors) {
        json_read_fields(reader, json, &OBJECT_STEP_TYPE, &step);
    }
    const bool branches = json_get(json, "then") || json_get(json, "else");
    if (reader->problems->errors == errors &&
        (!kind_member || (step.kind == STEP_IF && !branches))) {
        problem_error(reader->problems, json, "this step is incomplete; write it like %s",
                      STEP_EXAMPLES[kind_member || branches ? STEP_IF : STEP_WORK]);
    }
    if (kind_member && (reader->problems->errors == errors || step_inner_list(&step, 0))) {
        *(Step *)out = step;
    }
}

static const JsonType OBJECT_STEP_TYPE = {OBJECT_OF(Step, "a step"), .fields = STEP_FIELDS,
                                          .read = read_object_step};

static const JsonType WORD_STEP_TYPE = {
    .kind = TYPE_CHOICE,
    .names = (const char *const[]){"ack", "record", "throw", "return", "hang", "crash",
                                   "close_channel", NULL},
    .read = read_word_step,
};

const JsonType STEP_TYPE = {
    ONE_OF(&WORD_STEP_TYPE, &OBJECT_STEP_TYPE),
    .noun = "a step",
    .name = "step",
    .size_bytes = sizeof(Step),
    .defaults = &(const Step){.kind = STEP_RETURN},
};

const JsonType STEPS_TYPE = {
    .kind = TYPE_LIST, .noun = "a handler", .item = &STEP_TYPE, .most_items = MAX_STEPS};

void steps_link(Steps steps, const Step *after, const Step *retry) {
    for (uint32_t i = 0; i < steps.count; i++) {
        Step *step = (Step *)&steps.items[i];
        step->next = i + 1 < steps.count ? step + 1 : after;
        step->enclosing_retry = retry;
        if (step->kind == STEP_RETRY) {
            step->retry.depth = retry ? retry->retry.depth + 1 : 0;
        }
        INNER_LISTS_EACH (inner, step) {
            steps_link(*inner, step->next, step->kind == STEP_RETRY ? step : retry);
        }
    }
}

void steps_each(Steps steps, const Json *json, StepVisit *visit, void *context) {
    for (uint32_t i = 0; i < steps.count; i++) {
        const Step *step = &steps.items[i];
        const Json *written = json_item(json, i);
        visit(step, written, context);
        if (step->kind == STEP_IF) {
            steps_each(step->branch.then, json_get(written, "then"), visit, context);
            steps_each(step->branch.otherwise, json_get(written, "else"), visit, context);
        } else if (step->kind == STEP_RETRY) {
            steps_each(step->retry.steps, json_get(json_get(written, "retry"), "steps"), visit,
                       context);
        }
    }
}

bool steps_any(Steps steps, bool (*test)(const Step *step)) {
    bool found = false;
    ARRAY_EACH (const Step, step, &steps) {
        found = found || test(step);
        INNER_LISTS_EACH (inner, step) {
            found = found || steps_any(*inner, test);
        }
    }
    return found;
}

bool steps_have_effect(Steps steps, EffectId effect) {
    bool found = false;
    ARRAY_EACH (const Step, step, &steps) {
        found |= step->kind == STEP_EFFECT && id_equal(step->effect.id, effect);
        INNER_LISTS_EACH (inner, step) {
            found = found || steps_have_effect(*inner, effect);
        }
    }
    return found;
}
