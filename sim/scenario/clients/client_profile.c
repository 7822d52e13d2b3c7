#include "scenario/clients/client_profile.h"

#include <string.h>

#include "scenario/reader/draft.h"

const char *client_name_at(uint32_t at) {
    return CLIENT_FILES[at].name;
}

const JsonType CLIENT_NAME_TYPE = {CHOICE_OF(uint32_t, "a client that acklab knows"),
                                   .name_at = client_name_at};

const ClientFile *client_file_find(const char *name) {
    for (const ClientFile *file = CLIENT_FILES; name && file->name; file++) {
        if (strcmp(file->name, name) == 0) {
            return file;
        }
    }
    return NULL;
}

#define CHOICES(Enum, ...)                                                                         \
    (&(const JsonType){CHOICE_OF(Enum, "a behaviour"),                                             \
                       .names = (const char *const[]){__VA_ARGS__, NULL}})
#define REACTION_AT(lost)                                                                          \
    VALUE_AT(ClientProfile, reactions[lost],                                                       \
             CHOICES(LossReaction, "recover", "nothing", "exit", "crash", "crash_at_once"))
#define FACT_AT(situation) STRING_AT(ClientProfile, facts[situation]), "", .required = true
#define JSON_AT(Struct, member) VALUE_AT(Struct, member, &ANY_TYPE)

static const JsonField SETTING_FIELDS[] = {
    {"name", STRING_AT(ClientSetting, name), "", .required = true},
    {"about", STRING_AT(ClientSetting, about), "", .required = true},
    {"default", JSON_AT(ClientSetting, initial), "", .required = true},
    {"values", JSON_AT(ClientSetting, values)},
    {"max", COUNT_AT(ClientSetting, max, 1, MAX_PREFETCH)},
    {0},
};

static const JsonType SETTING_TYPE = {OBJECT_OF(ClientSetting, "a setting"),
                                      .fields = SETTING_FIELDS};

static const JsonField FACT_FIELDS[] = {
    {"ack", FACT_AT(SITUATION_ACK)},
    {"exception", FACT_AT(SITUATION_EXCEPTION)},
    {"long_job", FACT_AT(SITUATION_LONG_JOB)},
    {"lost_connection", FACT_AT(SITUATION_LOST_CONNECTION)},
    {"shutdown", FACT_AT(SITUATION_SHUTDOWN)},
    {0},
};

static const JsonType FACTS_TYPE = {OBJECT_OF(ClientProfile, "the facts"), .fields = FACT_FIELDS};

#define FIX_AT(fix) STRING_AT(ClientProfile, fixes[fix])

static const JsonField FIX_FIELDS[] = {
    {"settle", FIX_AT(FIX_SETTLE)},
    {"catch", FIX_AT(FIX_CATCH)},
    {"timeout", FIX_AT(FIX_TIMEOUT)},
    {"prefetch", FIX_AT(FIX_PREFETCH)},
    {"concurrency", FIX_AT(FIX_CONCURRENCY)},
    {"reject", FIX_AT(FIX_REJECT)},
    {"resubscribe", FIX_AT(FIX_RESUBSCRIBE)},
    {"heartbeats", FIX_AT(FIX_HEARTBEATS)},
    {"stop", FIX_AT(FIX_STOP)},
    {"ack_last", FIX_AT(FIX_ACK_LAST)},
    {"mandatory", FIX_AT(FIX_MANDATORY)},
    {"persistent", FIX_AT(FIX_PERSISTENT)},
    {0},
};

static const JsonType FIXES_TYPE = {OBJECT_OF(ClientProfile, "the fixes"), .fields = FIX_FIELDS};

/* The two tables are in the order of their enums, which begin with "none". */
static const char *fact_name_at(uint32_t at) {
    return at ? FACT_FIELDS[at - 1].key : "none";
}

static const char *fix_name_at(uint32_t at) {
    return at ? FIX_FIELDS[at - 1].key : "none";
}

const JsonType CLIENT_FACT_TYPE = {CHOICE_OF(ClientSituation, "a fact about a client"),
                                   .name_at = fact_name_at};
const JsonType CLIENT_FIX_TYPE = {CHOICE_OF(ClientFix, "a fix"), .name_at = fix_name_at};

static const JsonField PROFILE_FIELDS[] = {
    {"name", STRING_AT(ClientProfile, name), "", .required = true},
    {"title", STRING_AT(ClientProfile, title), "", .required = true},
    {"facts", IN_PLACE(&FACTS_TYPE), "", .required = true},
    {"fixes", IN_PLACE(&FIXES_TYPE)},
    {"settings", LIST_AT(ClientProfile, offered, &SETTING_TYPE)},
    {"consumer", JSON_AT(ClientProfile, consumer_defaults)},
    {"publisher", JSON_AT(ClientProfile, publisher_defaults)},
    {"prefetch_per_handler", COUNT_AT(ClientProfile, prefetch_per_handler, 0, MAX_PREFETCH)},
    {"runs_whole_prefetch", BOOL_AT(ClientProfile, runs_whole_prefetch)},
    {"longest_heartbeat", TIME_AT(ClientProfile, longest_heartbeat_us)},
    {"keeps_heartbeats_on", BOOL_AT(ClientProfile, keeps_heartbeats_on)},
    {"one_handler", BOOL_AT(ClientProfile, one_handler)},
    {"one_queue", BOOL_AT(ClientProfile, one_queue)},
    {"refuses", STRING_AT(ClientProfile, refuses)},
    {"settles_itself", BOOL_AT(ClientProfile, settles_itself)},
    {"before", VALUE_AT(ClientProfile, before, &STEPS_TYPE)},
    {"after", VALUE_AT(ClientProfile, after, &STEPS_TYPE)},
    {"uncaught", VALUE_AT(ClientProfile, uncaught, &STEPS_TYPE)},
    {"queues", JSON_AT(ClientProfile, queues)},
    {"lost_connection", REACTION_AT(LOST_CONNECTION)},
    {"lost_channel", REACTION_AT(LOST_CHANNEL)},
    {"lost_subscription", REACTION_AT(LOST_SUBSCRIPTION)},
    {"late_settle", VALUE_AT(ClientProfile, late_settle,
                             CHOICES(LateSettle, "ignored", "throws", "throws_until_recovery"))},
    {"runs_stale_buffer", BOOL_AT(ClientProfile, runs_stale_buffer)},
    {"cancelled_buffer", VALUE_AT(ClientProfile, cancelled_buffer,
                                  CHOICES(CancelledBuffer, "runs", "requeued", "stays_unacked"))},
    {"stop_timeout", TIME_AT(ClientProfile, stop_timeout_us)},
    {0},
};

static const JsonType PROFILE_TYPE = {OBJECT_OF(ClientProfile, "a client's file"),
                                      .defaults =
                                          &(const ClientProfile){
                                              .longest_heartbeat_us = NEVER,
                                              .refuses = "",
                                              .stop_timeout_us = NEVER,
                                          },
                                      .fields = PROFILE_FIELDS};

/* Settings. */

static bool check_value(const JsonReader *reader, const Json *offered, const Json *given) {
    const Json *values = json_get(offered, "values");
    if (!values) {
        return json_read(reader, given, RANGE_TYPE(TYPE_COUNT, 0, json_get(offered, "max")->number),
                         &(uint32_t){0});
    }
    JSON_EACH (value, values) {
        if (json_equal(value, given)) {
            return true;
        }
    }
    Text text = {0};
    json_print_line(values, &text);
    problem_error(reader->problems, given, "\"%s\" must be one of %s", given->key,
                  text_string(&text));
    array_free(&text);
    return false;
}

static void report_unknown_setting(const JsonReader *reader, const Json *file, const Json *given) {
    Text names = {0};
    JSON_EACH (offered, json_get(file, "settings")) {
        text_format(&names, "%s\"%s\"", names.count ? ", " : "", json_get_text(offered, "name"));
    }
    problem_at_key(reader->problems, SEVERITY_ERROR, given,
                   "acklab does not model the setting \"%s\" of %s; it models %s", given->key,
                   json_get_text(file, "title"), names.count ? text_string(&names) : "none");
    array_free(&names);
}

static Json choose_settings(const JsonReader *reader, const Json *file, const Json *settings) {
    JsonArray members = {0};
    JSON_EACH (offered, json_get(file, "settings")) {
        const char *name = json_get_text(offered, "name");
        const Json *given = json_get(settings, name);
        json_add(&members, name,
                 given && check_value(reader, offered, given) ? *given
                                                              : *json_get(offered, "default"));
    }
    const Json chosen = json_end_object(reader->arena, &members);
    JSON_EACH (given, settings) {
        if (given->key && !json_get(&chosen, given->key) && !json_is_comment_key(given)) {
            report_unknown_setting(reader, file, given);
        }
    }
    return chosen;
}

static bool variant_applies(const Json *variant, const Json *settings) {
    bool applies = true;
    JSON_EACH (wanted, json_get(variant, "when")) {
        applies &= json_equal(wanted, json_get(settings, wanted->key));
    }
    return applies;
}

/* An object in `changes` changes only the keys that it has. */
static Json merged(Arena *arena, Json object, const Json *changes) {
    JSON_EACH (change, changes) {
        const Json *old = json_get(&object, change->key);
        json_set(arena, &object, change->key,
                 old && old->kind == JSON_OBJECT ? merged(arena, *old, change) : *change);
    }
    return object;
}

/* The string "$name" stands for the value of that setting, and a string may begin with "$queue". */
static Json filled(Arena *arena, const Json *json, const Json *settings, const char *queue) {
    if (json->kind == JSON_STRING && *json->text == '$') {
        const Json *value = json_get(settings, json->text + 1);
        return json_keyed(
            json->key,
            value ? *value
                  : json_string(arena_format(arena, "%s%s", queue, json->text + strlen("$queue"))));
    }
    Json copy = *json;
    for (uint32_t i = 0; i < json->children.count; i++) {
        const Json *child = &json->children.items[i];
        const Json changed = filled(arena, child, settings, queue);
        if (changed.text != child->text || changed.children.items != child->children.items) {
            copy = json_splice(arena, &copy, i, 1, &changed);
        }
    }
    return json_keyed(json->key, copy);
}

static void mark_as_clients(const Step *step, const Json *json, void *context) {
    (void)json;
    (void)context;
    ((Step *)step)->by_client = true;
}

ClientProfile *client_profile_read(const JsonReader *reader, const Json *file, const Json *settings,
                                   const char *queue) {
    Arena *arena = reader->arena;
    const Json *chosen = json_keep(arena, choose_settings(reader, file, settings));
    Json json = json_without(arena, file, "variants");
    JSON_EACH (variant, json_get(file, "variants")) {
        if (variant_applies(variant, chosen)) {
            json = merged(arena, json, json_get(variant, "then"));
        }
    }
    ClientProfile *profile = arena_new(arena, sizeof *profile);
    json_read(reader, json_keep(arena, filled(arena, &json, chosen, queue ? queue : "")),
              &PROFILE_TYPE, profile);
    profile->settings = chosen;
    steps_each(profile->before, NULL, mark_as_clients, NULL);
    steps_each(profile->after, NULL, mark_as_clients, NULL);
    steps_each(profile->uncaught, NULL, mark_as_clients, NULL);
    return profile;
}

const ClientProfile *client_profile_named(Arena *arena, const char *name) {
    const ClientFile *file = client_file_find(name);
    const JsonReader *reader = QUIET_READER(arena);
    return file ? client_profile_read(reader, json_parse(reader, name, file->json), NULL, NULL)
                : NULL;
}
