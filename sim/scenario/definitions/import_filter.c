#include "scenario/definitions/import_filter.h"

#include <string.h>

#include "broker/inspect.h"
#include "scenario/declare_topology.h"

void omissions_add(Omissions *omissions, const char *cause, const char *name) {
    if (name_index_add(&omissions->causes,
                       (NameEntry){.name = cause, .first = omissions->names.count})) {
        array_push(&omissions->names, (Text){0});
    }
    Text *names =
        &omissions->names
             .items[name_index_find(&omissions->causes, NAME_KIND_ANYTHING, cause)->first];
    if (name && name_index_add(
                    &omissions->listed,
                    (NameEntry){.name = arena_format(&omissions->arena, "%s\n%s", cause, name)})) {
        text_format(names, "%s %s", names->count ? "," : ":", name);
    }
}

Sentences omissions_end(Arena *arena, Omissions *omissions) {
    const char **lines = arena_new(arena, omissions->names.count * sizeof *lines);
    const Sentences sentences = {lines, omissions->names.count};
    ARRAY_EACH (const NameEntry, cause, &omissions->causes.list) {
        Text *names = &omissions->names.items[cause->first];
        lines[cause->first] = arena_format(arena, "%s%s", cause->name, text_string(names));
        array_free(names);
    }
    array_free(&omissions->names);
    name_index_free(&omissions->causes);
    name_index_free(&omissions->listed);
    name_index_free(&omissions->partial);
    arena_free(&omissions->arena);
    return sentences;
}

bool is_in_vhost(const Json *entry, const char *vhost) {
    const char *own = json_get_text(entry, "vhost");
    return !own || strcmp(own, vhost) == 0;
}

typedef struct {
    Arena *arena;
    Omissions *omissions;
    Version version;
    const char *default_queue_type;
    TopologyDeclarer declarer;
    NameIndex kept;
    bool has_queues[QUEUE_QUORUM + 1];
    const char *noun; /* of the current entry, such as "queue" */
    const char *name; /* of the current entry */
} ImportFilter;

static PRINTF_LIKE(2) bool leave_out(ImportFilter *filter, const char *format, ...) {
    Text cause = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&cause, format, arguments);
    va_end(arguments);
    omissions_add(filter->omissions, text_keep(filter->arena, &cause), filter->name);
    return false;
}

/* Returns the first error in the value, or NULL. */
static const char *error_in(Arena *arena, const Json *json, const JsonType *type, void *out) {
    Problems problems = {0};
    const bool valid = json_read(&(JsonReader){arena, &problems, NULL}, json, type, out);
    const char *error = valid ? NULL : arena_string(arena, problems_first(&problems));
    problems_free(&problems);
    return error;
}

static bool reads_as(ImportFilter *filter, const Json *entry, const JsonType *type, void *out) {
    const char *error = error_in(filter->arena, entry, type, out);
    return !error || leave_out(filter, "%s that cannot be read (%s)", type->noun, error);
}

static bool is_new(ImportFilter *filter, NameKind kind, const char *name) {
    return !name_index_find(&filter->kept, kind, name) ||
           leave_out(filter, "a second %s of the same name", filter->noun);
}

static bool is_accepted(ImportFilter *filter, const char *refusal) {
    return !refusal || leave_out(filter, "the %s that RabbitMQ %s refuses (%s)", filter->noun,
                                 version_name(filter->version), refusal);
}

/* RabbitMQ also takes "true", "false" and a priority in quotes. */
static Json unquoted(const Json *member, const JsonType *type) {
    const char *text = member->kind == JSON_STRING ? member->text : "";
    if (type->kind == TYPE_BOOL && (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)) {
        return json_keyed(member->key, json_bool(*text == 't'));
    }
    if (type->kind == TYPE_INTEGER && *text && !text[strspn(text, "0123456789")]) {
        return json_keyed(member->key, json_number(strtod(text, NULL)));
    }
    return *member;
}

/* Returns whether a member only repeats the default. Old releases wrote an empty table as []. */
static bool is_default(const Json *member) {
    if (member->kind == JSON_BOOL) {
        return member->boolean == (strcmp(member->key, "durable") == 0);
    }
    const bool has_parts = member->kind == JSON_LIST || member->kind == JSON_OBJECT;
    return member->kind == JSON_NULL || (has_parts && member->children.count == 0) ||
           strcmp(member->key, "vhost") == 0;
}

/* Keeps the modelled members that differ from their defaults, in the order of the field table. */
static Json modelled_members(ImportFilter *filter, const Json *entry, const JsonType *type) {
    JsonArray members = {0};
    for (const JsonField *field = type->fields; field->type; field++) {
        const Json *member = json_get(entry, field->key);
        const Json value = member ? unquoted(member, field->type) : (Json){0};
        if (member && !is_default(&value)) {
            array_push(&members, value);
        }
    }
    ARRAY_EACH (const Json, member, &entry->children) {
        if (!type_field(type, member->key) && !is_default(member)) {
            leave_out(filter, "the key \"%s\" of %s", member->key, type->noun);
        }
    }
    return json_end_object(filter->arena, &members);
}

typedef bool KeyFilter(ImportFilter *filter, const Json *entry, const Json *member);

static void filter_table(ImportFilter *filter, Json *entry, const char *key, KeyFilter *keeps) {
    const Json *table = json_get(entry, key);
    if (!table || table->kind != JSON_OBJECT) {
        return;
    }
    JsonArray members = {0};
    ARRAY_EACH (const Json, member, &table->children) {
        if (keeps(filter, entry, member)) {
            array_push(&members, *member);
        }
    }
    const Json kept = json_keyed(key, json_end_object(filter->arena, &members));
    *entry = kept.children.count ? json_with(filter->arena, entry, kept)
                                 : json_without(filter->arena, entry, key);
}

static bool leave_unmodelled(ImportFilter *filter, const Json *member) {
    return leave_out(filter, "the %s setting \"%s\", which is not modelled", filter->noun,
                     member->key);
}

static bool keeps_exchange_argument(ImportFilter *filter, const Json *entry, const Json *member) {
    (void)entry;
    return strcmp(member->key, "alternate-exchange") == 0 ||
           (strcmp(member->key, "x-delayed-type") != 0 && leave_unmodelled(filter, member));
}

static bool keep_exchange(ImportFilter *filter, const Json *exported, Json *entry) {
    *entry = modelled_members(filter, exported, &EXCHANGE_TYPE);
    const char *name = json_get_text(entry, "name");
    const char *type = json_get_text(entry, "type");
    const Json *routes_as = json_get(json_get(entry, "arguments"), "x-delayed-type");
    if (name && (!*name || built_in_exchange_type(name))) {
        return false;
    }
    if (name && starts_with(name, "amq.")) {
        return leave_out(filter, "an exchange for the broker's own logs and events");
    }
    if (type && strcmp(type, "x-delayed-message") == 0 && routes_as) {
        leave_out(filter, "the delay of an x-delayed-message exchange, which here routes at once");
        json_set(filter->arena, entry, "type", *routes_as);
    } else if (type && starts_with(type, "x-")) {
        return leave_out(filter, "an exchange of the plugin type \"%s\"", type);
    }
    filter_table(filter, entry, "arguments", keeps_exchange_argument);
    MethodArguments *exchange = arena_new(filter->arena, sizeof *exchange);
    return reads_as(filter, entry, &EXCHANGE_TYPE, exchange) &&
           is_new(filter, NAME_KIND_EXCHANGE, name) &&
           is_accepted(filter, declare(&filter->declarer, METHOD_EXCHANGE_DECLARE, exchange)) &&
           name_index_add(&filter->kept, (NameEntry){.kind = NAME_KIND_EXCHANGE, .name = name});
}

/* Some releases write the type's Erlang module, or "undefined" for the vhost's default. */
static const char *exported_queue_type(const ImportFilter *filter, const Json *entry) {
    static const char *const TYPES[] = {"classic", "quorum", "stream", NULL};
    const char *type = json_get_text(json_get(entry, "arguments"), "x-queue-type");
    if (!type || strcmp(type, "undefined") == 0) {
        type = json_get_text(entry, "type");
    }
    if (!type || strcmp(type, "undefined") == 0) {
        return filter->default_queue_type;
    }
    const char *const *known = TYPES;
    while (*known && !strstr(type, *known)) {
        known++;
    }
    return *known ? *known : type;
}

static bool keeps_queue_argument(ImportFilter *filter, const Json *entry, const Json *member) {
    if (strcmp(member->key, "x-queue-type") == 0) {
        return false;
    }
    const QueueType type = json_get(entry, "type") ? QUEUE_QUORUM : QUEUE_CLASSIC;
    const KeySupport support =
        queue_key_support(filter->version, type, member->key, SOURCE_ARGUMENT);
    if (support == KEY_NO_EFFECT) {
        return leave_out(filter, "the argument \"%s\", which does nothing on a %s queue in %s",
                         member->key, queue_type_name(type), version_name(filter->version));
    }
    return support == KEY_MODELLED || leave_unmodelled(filter, member);
}

/* If the broker refuses an argument, removes only that argument and tries again. */
static bool declare_without_refused_arguments(ImportFilter *filter, Json *entry,
                                              MethodArguments *queue) {
    for (;;) {
        const char *refusal = declare(&filter->declarer, METHOD_QUEUE_DECLARE, queue);
        const Json *argument = refusal ? refused_argument(entry, refusal) : NULL;
        if (!argument) {
            return is_accepted(filter, refusal);
        }
        leave_out(filter, "the argument \"%s\", which RabbitMQ %s refuses with this value",
                  argument->key, version_name(filter->version));
        const Json rest = json_without(filter->arena, json_get(entry, "arguments"), argument->key);
        *entry = json_with(filter->arena, entry, rest);
        queue->arguments = table_with(filter->arena, queue->arguments, argument->key, NULL);
    }
}

static bool keep_queue(ImportFilter *filter, const Json *exported, Json *entry) {
    const char *type = exported_queue_type(filter, exported);
    const bool quorum = strcmp(type, queue_type_name(QUEUE_QUORUM)) == 0;
    if (!quorum && strcmp(type, queue_type_name(QUEUE_CLASSIC)) != 0) {
        return leave_out(filter, "a queue of the type \"%s\", which is not modelled", type);
    }
    *entry = modelled_members(filter, exported, &QUEUE_TYPE);
    *entry = json_without(filter->arena, entry, "type");
    if (quorum) {
        const Json member = json_keyed("type", json_string(type));
        *entry = json_splice(filter->arena, entry, entry->children.count > 0, 0, &member);
    }
    filter_table(filter, entry, "arguments", keeps_queue_argument);
    MethodArguments *queue = arena_new(filter->arena, sizeof *queue);
    const bool kept =
        reads_as(filter, entry, &QUEUE_TYPE, queue) &&
        is_new(filter, NAME_KIND_QUEUE, queue->queue) &&
        declare_without_refused_arguments(filter, entry, queue) &&
        name_index_add(&filter->kept, (NameEntry){.kind = NAME_KIND_QUEUE, .name = queue->queue});
    filter->has_queues[quorum ? QUEUE_QUORUM : QUEUE_CLASSIC] |= kept;
    return kept;
}

static bool has_exchange(const ImportFilter *filter, const char *name) {
    return built_in_exchange_type(name) || name_index_find(&filter->kept, NAME_KIND_EXCHANGE, name);
}

static bool keep_binding(ImportFilter *filter, const Json *exported, Json *entry) {
    *entry = modelled_members(filter, exported, &BINDING_TYPE);
    MethodArguments *binding = arena_new(filter->arena, sizeof *binding);
    if (!reads_as(filter, entry, &BINDING_TYPE, binding) || !*binding->exchange) {
        return false;
    }
    if (!binding->destination) {
        *entry = json_without(filter->arena, entry, "destination_type");
    }
    const bool arrives = binding->destination ? has_exchange(filter, binding->destination)
                                              : name_index_find(&filter->kept, NAME_KIND_QUEUE,
                                                                binding->queue) != NULL;
    if (!arrives || !has_exchange(filter, binding->exchange)) {
        return leave_out(filter, "a binding whose %s is missing or left out",
                         arrives ? "source" : "destination");
    }
    return is_accepted(filter, declare_binding(&filter->declarer, binding));
}

static bool keeps_policy_key(ImportFilter *filter, const Json *entry, const Json *member) {
    (void)entry;
    const JsonField *field = type_field(&POLICY_DEFINITION_TYPE, member->key);
    max_align_t unused;
    const char *error = field ? error_in(filter->arena, member, field->type, &unused) : NULL;
    if (error) {
        return leave_out(filter, "a policy setting that cannot be read (%s)", error);
    }
    return field || leave_unmodelled(filter, member);
}

/* Returns whether a key that is left out, such as ha-mode, made the policy skip this queue type. */
static bool excluded_queue_type(const ImportFilter *filter, const Json *definition,
                                QueueType type) {
    JSON_EACH (member, definition) {
        const char *key = member->key;
        if (filter->has_queues[type] && key && !type_field(&POLICY_DEFINITION_TYPE, key) &&
            policy_key_excludes(key, type)) {
            return true;
        }
    }
    return false;
}

/* A policy is kept even if it sets nothing, because it still hides policies of lower priority. */
static bool keep_policy(ImportFilter *filter, const Json *exported, Json *entry) {
    *entry = modelled_members(filter, exported, &POLICY_TYPE);
    const bool not_classic =
        excluded_queue_type(filter, json_get(entry, "definition"), QUEUE_CLASSIC);
    const bool not_quorum =
        excluded_queue_type(filter, json_get(entry, "definition"), QUEUE_QUORUM);
    filter_table(filter, entry, "definition", keeps_policy_key);
    Policy policy;
    if (!reads_as(filter, entry, &POLICY_TYPE, &policy) ||
        !is_new(filter, NAME_KIND_POLICY, policy.name)) {
        return false;
    }
    const bool classic = !not_classic && policy.apply_to != APPLY_TO_QUORUM_QUEUES;
    const bool quorum = !not_quorum && policy.apply_to != APPLY_TO_CLASSIC_QUEUES;
    if (policy.apply_to == APPLY_TO_STREAMS ||
        (policy.apply_to != APPLY_TO_EXCHANGES && !classic && !quorum)) {
        return leave_out(filter, "a policy that applies to no classic or quorum queue");
    }
    if (policy.apply_to != APPLY_TO_EXCHANGES && (not_classic || not_quorum)) {
        json_set(filter->arena, entry, "apply-to",
                 json_string(classic ? "classic_queues" : "quorum_queues"));
    }
    return name_index_add(&filter->kept,
                          (NameEntry){.kind = NAME_KIND_POLICY, .name = policy.name});
}

static const char *text_or_unknown(const Json *entry, const char *key) {
    const char *text = json_get_text(entry, key);
    return text ? text : "?";
}

static const char *name_of(Arena *arena, const Json *entry) {
    return json_get(entry, "source")
               ? arena_format(arena, "%s -> %s", text_or_unknown(entry, "source"),
                              text_or_unknown(entry, "destination"))
               : text_or_unknown(entry, "name");
}

typedef struct {
    const char *key;
    const char *noun;
    NameKind affected;        /* what becomes incomplete when an entry is left out */
    const char *affected_key; /* the entry's key that names it */
    bool (*keep)(ImportFilter *filter, const Json *exported, Json *entry);
} ImportSection;

static const ImportSection SECTIONS[] = {
    {"exchanges", "exchange", NAME_KIND_EXCHANGE, "name", keep_exchange},
    {"queues", "queue", NAME_KIND_QUEUE, "name", keep_queue},
    {"bindings", "binding", NAME_KIND_EXCHANGE, "source", keep_binding},
    {"policies", "policy", NAME_KIND_POLICY, "name", keep_policy},
    {0},
};

static Json filter_section(ImportFilter *filter, const ImportSection *section, const Json *list,
                           const char *vhost) {
    JsonArray entries = {0};
    filter->noun = section->noun;
    JSON_EACH (exported, list) {
        Json entry = {0};
        if (is_in_vhost(exported, vhost)) {
            filter->name = name_of(filter->arena, exported);
            if (section->keep(filter, exported, &entry)) {
                array_push(&entries, entry);
            } else {
                const char *name = text_or_unknown(exported, section->affected_key);
                name_index_add(&filter->omissions->partial,
                               (NameEntry){.kind = section->affected, .name = name});
            }
        }
    }
    return json_end_list(filter->arena, &entries);
}

static const char *default_queue_type(const Json *definitions, const char *vhost) {
    const Json *own = definitions; /* as in an export of one vhost */
    const Json *each = NULL;
    for (uint32_t i = 0; (each = json_item(json_get(definitions, "vhosts"), i)); i++) {
        own = strcmp(text_or_unknown(each, "name"), vhost) == 0 ? each : own;
    }
    const char *type = json_get_text(json_get(own, "metadata"), "default_queue_type");
    type = type ? type : json_get_text(own, "default_queue_type");
    return type && strcmp(type, "undefined") != 0 ? type : queue_type_name(QUEUE_CLASSIC);
}

void import_filter_topology(Arena *arena, const Json *definitions, const char *vhost,
                            Version version, Omissions *omissions, JsonArray *scenario) {
    ContentStore *contents = content_store_new();
    const Scenario empty = {.broker = {version, .consumer_timeout_us = NEVER}};
    ImportFilter filter = {.arena = arena,
                           .omissions = omissions,
                           .version = version,
                           .default_queue_type = default_queue_type(definitions, vhost),
                           .declarer = declarer_begin(&empty, contents)};
    for (const ImportSection *section = SECTIONS; section->key; section++) {
        const Json list =
            filter_section(&filter, section, json_get(definitions, section->key), vhost);
        if (list.children.count > 0) {
            json_add(scenario, section->key, list);
        }
    }
    broker_free(declarer_end(&filter.declarer));
    content_store_free(contents);
    name_index_free(&filter.kept);
}
