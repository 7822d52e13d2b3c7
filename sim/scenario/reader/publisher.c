/* Reads publishers, and gives ids to their messages. */
#include <assert.h>
#include <string.h>

#include "scenario/reader/draft.h"

static void read_start(const JsonReader *reader, const Json *json, void *out) {
    if (json->text && strcmp(json->text, "never") == 0) {
        *(Micros *)out = NEVER;
    } else {
        json_read(reader, json, &TIME_TYPE, out);
    }
}

static const JsonType START_TYPE = {
    ONE_OF(&TIME_TYPE,
           &(const JsonType){.kind = TYPE_CHOICE, .names = (const char *const[]){"never", NULL}}),
    .read = read_start};

/* This only checks the name. profiles_resolve acts on it. */
static void check_client_name(const JsonReader *reader, const Json *json, void *out) {
    (void)out;
    json_read(reader, json, &CLIENT_NAME_TYPE, &(uint32_t){0});
}

static const JsonType CHECKED_CLIENT_TYPE = {TYPE_CHOICE, .name_at = client_name_at,
                                             .read = check_client_name};

static const JsonField CLIENT_FIELDS[] = {
    {"name", NAME_AT(ClientSpec, name), "The name of the client. Faults and metrics use it.",
     .required = true},
    {"client", IN_PLACE(&CHECKED_CLIENT_TYPE),
     "The library or framework that it uses. It then behaves as that one does by default, except "
     "for the keys that you set."},
    {"start", VALUE_AT(ClientSpec, start_us, &START_TYPE),
     "The time at which the client connects. With never, only a fault starts it. Default: 0s."},
    {"reconnect_after", TIME_AT(ClientSpec, reconnect_after_us),
     "How long the client waits to reconnect after it loses its channel or connection. Default: "
     "never."},
    {"restart_after", TIME_AT(ClientSpec, restart_after_us),
     "How long the process takes to start again after a crash or a drain. Default: never."},
    {"heartbeat", TIME_AT(ClientSpec, heartbeat_us),
     "The heartbeat timeout. 0s turns heartbeats off. Default: 60s."},
    {"connection", NAME_AT(ClientSpec, connection),
     "Clients that give the same name share one connection."},
    {0},
};

const JsonType CLIENT_TYPE = {OBJECT_OF(ClientSpec, "a client"), .fields = CLIENT_FIELDS};

static void read_share(const JsonReader *reader, const Json *json, void *out) {
    LabelWeight *share = out;
    share->label = json->key;
    json_read(reader, json, RANGE_TYPE(TYPE_NUMBER, 0, 1), &share->share);
}

static const JsonType SHARE_TYPE = {.kind = TYPE_NUMBER,
                                    .size_bytes = sizeof(LabelWeight),
                                    .defaults = &(const LabelWeight){.label = ""},
                                    .max = 1,
                                    .read = read_share};

static const JsonType SHARES_TYPE = {
    .kind = TYPE_MAP, .item = &SHARE_TYPE, .most_items = MAX_LABELS};

static void read_body(const JsonReader *reader, const Json *json, void *out) {
    MessageBody *body = out;
    body->is_json = json->kind != JSON_STRING;
    body->text = json->text;
    if (body->is_json) {
        Text text = {0};
        json_print_line(json, &text);
        body->text = text_keep(reader->arena, &text);
    }
}

static const JsonType BODY_TYPE = {.kind = TYPE_ANY, .read = read_body};

static const JsonField OVERRIDE_FIELDS[] = {
    {"id", NAME_AT(MessageOverride, id_name),
     "The id of the message, instead of NAME-n. Two messages with the same id are duplicates."},
    {NULL, FIELDS_AT(MessageOverride, properties, &PROPERTIES_TYPE)},
    {"body", VALUE_AT(MessageOverride, body, &BODY_TYPE), "The body of this message."},
    {0},
};

/* Returns the number, or 0 if the text is not exactly a positive number. */
static uint32_t ordinal_of(const char *text) {
    const size_t digits = strspn(text, "0123456789");
    return text[digits] || *text == '0' || digits > 9 ? 0 : (uint32_t)strtoul(text, NULL, 10);
}

static void number_override(const JsonReader *reader, const Json *json, void *out) {
    MessageOverride *override = out;
    override->number = ordinal_of(json->key);
    if (override->number == 0) {
        problem_at_key(reader->problems, SEVERITY_ERROR, json,
                       "a key of \"messages\" is a message's number, from 1, as in \"2\"");
    }
}

static const JsonType OVERRIDE_TYPE = {
    OBJECT_OF(MessageOverride, "a message"),
    .defaults = &(const MessageOverride){.properties = NO_PROPERTIES},
    .fields = OVERRIDE_FIELDS,
    .finish = number_override,
};

static const JsonField PUBLISHER_FIELDS[] = {
    {NULL, FIELDS_AT(PublisherSpec, client, &CLIENT_TYPE)},
    {"exchange", SHORT_TEXT_AT(PublisherSpec, exchange), "Default: \"\", the default exchange."},
    {NULL, FIELDS_AT(PublisherSpec, properties, &PROPERTIES_TYPE)},
    {"body", VALUE_AT(PublisherSpec, body, &BODY_TYPE),
     "The body that a real program receives: a string, or any JSON. {id} stands for the id of the "
     "message. Default: the label."},
    {"count", COUNT_AT(PublisherSpec, count, 0, MAX_MESSAGES),
     "How many messages the publisher sends. Message n has the id NAME-n. Default: 1."},
    {"every", VALUE_AT(PublisherSpec, every, &TIME_DISTRIBUTION_TYPE),
     "The time between one message and the next, or between two reads of an outbox. Default: 0s."},
    {"labels", VALUE_AT(PublisherSpec, labels, &SHARES_TYPE),
     "Labels for randomly chosen messages. {\"bad\": 0.05} gives the label bad to about 5% of "
     "them."},
    {"messages", MAP_AT(PublisherSpec, messages, &OVERRIDE_TYPE),
     "Settings for single messages, by their number. The first message is number 1."},
    {"confirms", BOOL_AT(PublisherSpec, confirms),
     "If true, the publisher asks RabbitMQ to confirm each message."},
    {"resend", BOOL_AT(PublisherSpec, resend),
     "If true, the publisher sends a message again when RabbitMQ nacks it. It also does so when it "
     "has no confirm at a reconnect, or after confirm_timeout."},
    {"outbox", BOOL_AT(PublisherSpec, outbox),
     "If true, the publisher is a relay. It sends the rows that effects write to its outbox table, "
     "and deletes each row when it is confirmed."},
    {"confirm_timeout", POSITIVE_TIME_AT(PublisherSpec, confirm_timeout_us),
     "How long the publisher waits for a confirm. Default: forever."},
    {"flush_after", TIME_AT(PublisherSpec, flush_after_us),
     "How long the client library keeps a frame before it sends it. Default: 0s."},
    {"exit_after", TIME_AT(PublisherSpec, exit_after_us),
     "The process exits this long after its last publish. If it uses confirms, it also waits for "
     "them."},
    {0},
};

static int by_label(const void *a, const void *b) {
    return strcmp(((const LabelWeight *)a)->label, ((const LabelWeight *)b)->label);
}

/* A relay has no messages of its own. It keeps a row until the confirm, unless it asks for none. */
static void finish_relay(const JsonReader *reader, const Json *json, PublisherSpec *relay) {
    static const char *const REFUSED[] = {"count",  "labels",     "messages",
                                          "resend", "exit_after", NULL};
    for (const char *const *key = REFUSED; *key; key++) {
        if (json_get(json, *key)) {
            problem_at_key(reader->problems, SEVERITY_ERROR, json_get(json, *key),
                           "a publisher with \"outbox\" takes no \"%s\"; remove it", *key);
        }
    }
    if (relay->every.kind != DISTRIBUTION_FIXED) {
        problem_error(reader->problems, json_get(json, "every"),
                      "a relay reads its outbox at fixed times; give a time such as \"1s\"");
    }
    relay->count = 0;
    relay->resend = relay->confirms = relay->confirms || !json_get(json, "confirms");
}

/* Sorts "messages" and "labels", so that the order of their keys does not change the run. */
static void finish_publisher(const JsonReader *reader, const Json *json, void *out) {
    PublisherSpec *publisher = out;
    if (publisher->outbox) {
        finish_relay(reader, json, publisher);
    }
    array_sort(&publisher->messages, message_override_compare);
    array_sort(&publisher->labels, by_label);
    double total = 0;
    ARRAY_EACH (const LabelWeight, share, &publisher->labels) {
        total += share->share;
    }
    if (total > 1 + 1e-9) {
        problem_error(
            reader->problems, json_get(json, "labels"),
            "these shares add up to %g; a message has only one label, so the sum can be at most 1",
            total);
    }
}

const JsonType PUBLISHER_TYPE = {
    OBJECT_OF(PublisherSpec, "a publisher"),
    .defaults =
        &(const PublisherSpec){
            .client = CLIENT_DEFAULTS,
            .exchange = "",
            .properties = {.routing_key = "",
                           .priority = PRIORITY_UNSET,
                           .persistent = OPTIONAL_TRUE},
            .count = 1,
            .confirm_timeout_us = NEVER,
            .exit_after_us = NEVER,
        },
    .fields = PUBLISHER_FIELDS,
    .finish = finish_publisher,
};

/* Splits "shop-2" into a client of this kind and a number. Returns NULL if there is no client. */
static const NameEntry *split_id(const Scenario *scenario, const char *name, NameKind kind,
                                 uint32_t *number) {
    const char *dash = strrchr(name, '-');
    char client[SHORT_TEXT_BYTES + 16];
    *number = dash ? ordinal_of(dash + 1) : 0;
    if (*number == 0 || (size_t)(dash - name) >= sizeof client) {
        return NULL;
    }
    memcpy(client, name, (size_t)(dash - name));
    client[dash - name] = '\0';
    return name_index_find(scenario->names, kind, client);
}

static MessageId publisher_message(const Scenario *scenario, uint32_t index, uint32_t number,
                                   uint32_t extras) {
    assert(scenario->publishers.items);
    const PublisherSpec *publisher = &scenario->publishers.items[index];
    if (number > publisher->count) {
        const uint32_t earlier = number - publisher->count - 1;
        return earlier < extras ? scenario_extra_message(scenario, index, earlier)
                                : NO_ID(MessageId);
    }
    const MessageOverride *override = publisher_override(publisher, number);
    return override && override->id_name ? NO_ID(MessageId)
                                         : (MessageId){publisher->first_id.index + number - 1};
}

MessageId message_find(const Scenario *scenario, const char *name, uint32_t extras) {
    const NameEntry *given = name_index_find(scenario->names, NAME_KIND_MESSAGE, name);
    if (given) {
        return (MessageId){given->first};
    }
    uint32_t number = 0;
    const NameEntry *sender = split_id(scenario, name, NAME_KIND_PUBLISHER, &number);
    if (!sender) {
        sender = split_id(scenario, name, NAME_KIND_CONSUMER, &number);
        return sender && sender->count == 1 && number <= extras
                   ? scenario_extra_message(scenario, scenario->publishers.count + sender->first,
                                            number - 1)
                   : NO_ID(MessageId);
    }
    return publisher_message(scenario, sender->first, number, extras);
}

enum {
    MAX_PUBLISHERS_OFFERED = 1000
};

static void offer_ids(Arena *words, const Scenario *scenario, uint32_t number,
                      Suggestion *suggestion) {
    name_index_offer(scenario->names, NAME_KIND_MESSAGE, suggestion);
    for (uint32_t i = 0; i < scenario->publishers.count && i < MAX_PUBLISHERS_OFFERED; i++) {
        const PublisherSpec *publisher = &scenario->publishers.items[i];
        const uint32_t nearest = number > 0 && number <= publisher->count ? number : 1;
        if (publisher->client.name) {
            suggestion_offer(suggestion,
                             arena_format(words, "%s-%u", publisher->client.name, nearest));
        }
    }
}

static void report_no_message(const JsonReader *reader, const Scenario *scenario, const char *name,
                              const Json *at) {
    uint32_t number = 0;
    const NameEntry *sender = split_id(scenario, name, NAME_KIND_PUBLISHER, &number);
    const PublisherSpec *publisher = sender ? &scenario->publishers.items[sender->first] : NULL;
    if (sender && number > publisher->count) {
        problem_error(reader->problems, at, "there is no message \"%s\": %s sends only %s", name,
                      sender->name, count_describe(publisher->count).text);
        return;
    }
    if (sender) {
        problem_error(reader->problems, at, "that message has the id \"%s\"; use this id instead",
                      publisher_override(publisher, number)->id_name);
        return;
    }
    Suggestion suggestion = {.typed = name};
    Arena words = {0};
    if (problems_have_room(reader->problems, SEVERITY_ERROR)) {
        offer_ids(&words, scenario, number, &suggestion);
    }
    problem_error(reader->problems, at, "no message has the id \"%s\"%s", name,
                  suggestion.best ? suggestion_hint(&suggestion).text
                                  : "; an id is a publisher's name and a number, as in \"shop-2\"");
    arena_free(&words);
}

MessageId message_require(const JsonReader *reader, const Scenario *scenario, const char *name,
                          const Json *at) {
    const MessageId id = message_find(scenario, name, scenario->most_extra_messages);
    if (!id_valid(id)) {
        report_no_message(reader, scenario, name, at);
    }
    return id;
}

/* If the given id is not another message's normal id, the first message that has it defines it. */
static void resolve_ids(ScenarioDraft *draft, const PublisherSpec *publisher) {
    ARRAY_EACH (const MessageOverride, written, &publisher->messages) {
        MessageOverride *override = (MessageOverride *)written;
        if (override->number == 0 || override->number > publisher->count) {
            continue;
        }
        override->id = (MessageId){publisher->first_id.index + override->number - 1};
        if (override->id_name) {
            const MessageId known = message_find(&draft->scenario, override->id_name, 0);
            override->id = id_valid(known) ? known : override->id;
            name_index_add(&draft->names, (NameEntry){NAME_KIND_MESSAGE, override->id_name,
                                                      override->id.index, 1});
        }
    }
}

void publishers_resolve(const JsonReader *reader, ScenarioDraft *draft) {
    Scenario *scenario = &draft->scenario;
    for (uint32_t i = 0; i < scenario->publishers.count; i++) {
        PublisherSpec *publisher = (PublisherSpec *)&scenario->publishers.items[i];
        const Json *json = draft_entry(draft, "publishers", i);
        name_index_declare(reader, &draft->names,
                           (NameEntry){NAME_KIND_PUBLISHER, publisher->client.name, i, 1}, json);
        if (publisher->count > MAX_MESSAGES - scenario->message_count) {
            problem_error(reader->problems, json_member_or_self(json, "count"),
                          "the publishers' counts add up to more than %s, the limit",
                          count_describe(MAX_MESSAGES).text);
            publisher->count = 0;
        }
        publisher->first_id = (MessageId){scenario->message_count};
        scenario->message_count += publisher->count;
    }
    ARRAY_EACH (const PublisherSpec, publisher, &scenario->publishers) {
        resolve_ids(draft, publisher);
    }
}
