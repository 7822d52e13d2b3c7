#include "scenario/definitions/import_filter.h"

#include <string.h>

#include "broker/inspect.h"
#include "scenario/declare_topology.h"
#include "scenario/reader/queue_arguments.h"
#include "scenario/reader/topology.h"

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
    const char *noun; /* of the entry in hand: "queue" */
    const char *name; /* likewise, as a list names it */
} ImportFilter;

static PRINTF_LIKE(2) bool leave_out(ImportFilter *sifter, const char *format, ...) {
    Text cause = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&cause, format, arguments);
    va_end(arguments);
    omissions_add(sifter->omissions, arena_string(sifter->arena, text_string(&cause)),
                  sifter->name);
    array_free(&cause);
    return false;
}

/* NULL, or what is wrong with the value. */
static const char *mistake_in(Arena *arena, const Json *json, const JsonType *type, void *out) {
    Problems problems = {0};
    const JsonReader trial = {.arena = arena, .problems = &problems};
    const char *mistake = NULL;
    json_read(&trial, json, type, out);
    ARRAY_EACH (const Problem, problem, &problems.list) {
        if (!mistake && problem->severity == SEVERITY_ERROR) {
            mistake = arena_string(arena, problem->message);
        }
    }
    problems_free(&problems);
    return mistake;
}

static bool reads_as(ImportFilter *sifter, const Json *entry, const JsonType *type, void *out) {
    const char *mistake = mistake_in(sifter->arena, entry, type, out);
    return !mistake || leave_out(sifter, "%s that cannot be read (%s)", type->noun, mistake);
}

static bool is_new(ImportFilter *sifter, NameKind kind, const char *name) {
    return !name_index_find(&sifter->kept, kind, name) ||
           leave_out(sifter, "a second %s of the same name", sifter->noun);
}

static bool is_accepted(ImportFilter *sifter, const char *refusal) {
    return !refusal || leave_out(sifter, "the %s that RabbitMQ %s refuses (%s)", sifter->noun,
                                 version_name(sifter->version), refusal);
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

/* Old releases wrote an empty table as a list. */
static bool says_nothing(const Json *member) {
    if (member->kind == JSON_BOOL) {
        return member->boolean == (strcmp(member->key, "durable") == 0);
    }
    const bool has_parts = member->kind == JSON_LIST || member->kind == JSON_OBJECT;
    return member->kind == JSON_NULL || (has_parts && member->children.count == 0) ||
           strcmp(member->key, "vhost") == 0;
}

/* The members that the model has and that differ from their defaults, in the fields' order. */
static Json tidy(ImportFilter *sifter, const Json *entry, const JsonType *type) {
    JsonArray members = {0};
    for (const JsonField *field = type->fields; field->type; field++) {
        const Json *member = json_get(entry, field->key);
        const Json value = member ? unquoted(member, field->type) : (Json){0};
        if (member && !says_nothing(&value)) {
            array_push(&members, value);
        }
    }
    ARRAY_EACH (const Json, member, &entry->children) {
        if (!type_field(type, member->key) && !says_nothing(member)) {
            leave_out(sifter, "the key \"%s\" of %s", member->key, type->noun);
        }
    }
    return json_end_object(sifter->arena, &members);
}

typedef bool KeyFilter(ImportFilter *sifter, const Json *entry, const Json *member);

static void filter_table(ImportFilter *sifter, Json *entry, const char *key, KeyFilter *keeps) {
    const Json *table = json_get(entry, key);
    if (!table || table->kind != JSON_OBJECT) {
        return;
    }
    JsonArray members = {0};
    ARRAY_EACH (const Json, member, &table->children) {
        if (keeps(sifter, entry, member)) {
            array_push(&members, *member);
        }
    }
    const Json kept = json_keyed(key, json_end_object(sifter->arena, &members));
    *entry = kept.children.count ? json_with(sifter->arena, entry, kept)
                                 : json_without(sifter->arena, entry, key);
}

static bool leave_unmodelled(ImportFilter *sifter, const Json *member) {
    return leave_out(sifter, "the %s setting \"%s\", which is not modelled", sifter->noun,
                     member->key);
}

static bool keeps_exchange_argument(ImportFilter *sifter, const Json *entry, const Json *member) {
    (void)entry;
    return strcmp(member->key, "alternate-exchange") == 0 ||
           (strcmp(member->key, "x-delayed-type") != 0 && leave_unmodelled(sifter, member));
}

static bool sift_exchange(ImportFilter *sifter, const Json *written, Json *entry) {
    *entry = tidy(sifter, written, &EXCHANGE_TYPE);
    const char *name = json_get_text(entry, "name");
    const char *type = json_get_text(entry, "type");
    const Json *routes_as = json_get(json_get(entry, "arguments"), "x-delayed-type");
    if (name && (!*name || built_in_exchange_type(name))) {
        return false;
    }
    if (name && starts_with(name, "amq.")) {
        return leave_out(sifter, "an exchange for the broker's own logs and events");
    }
    if (type && strcmp(type, "x-delayed-message") == 0 && routes_as) {
        leave_out(sifter, "the delay of an x-delayed-message exchange, which here routes at once");
        *entry = json_with(sifter->arena, entry, json_keyed("type", *routes_as));
    } else if (type && starts_with(type, "x-")) {
        return leave_out(sifter, "an exchange of the plugin type \"%s\"", type);
    }
    filter_table(sifter, entry, "arguments", keeps_exchange_argument);
    MethodArguments *exchange = arena_new(sifter->arena, sizeof *exchange);
    return reads_as(sifter, entry, &EXCHANGE_TYPE, exchange) &&
           is_new(sifter, NAME_KIND_EXCHANGE, name) &&
           is_accepted(sifter, declare_exchange(&sifter->declarer, exchange)) &&
           name_index_add(&sifter->kept, (NameEntry){.kind = NAME_KIND_EXCHANGE, .name = name});
}

/* Some releases write the type's Erlang module, or "undefined" for the vhost's default. */
static const char *exported_queue_type(const ImportFilter *sifter, const Json *entry) {
    static const char *const TYPES[] = {"classic", "quorum", "stream", NULL};
    const char *type = json_get_text(json_get(entry, "arguments"), "x-queue-type");
    if (!type || strcmp(type, "undefined") == 0) {
        type = json_get_text(entry, "type");
    }
    if (!type || strcmp(type, "undefined") == 0) {
        return sifter->default_queue_type;
    }
    const char *const *known = TYPES;
    while (*known && !strstr(type, *known)) {
        known++;
    }
    return *known ? *known : type;
}

static bool keeps_queue_argument(ImportFilter *sifter, const Json *entry, const Json *member) {
    if (strcmp(member->key, "x-queue-type") == 0) {
        return false;
    }
    const QueueType type = json_get(entry, "type") ? QUEUE_QUORUM : QUEUE_CLASSIC;
    const KeySupport support =
        queue_key_support(sifter->version, type, member->key, SOURCE_ARGUMENT);
    if (support == KEY_NO_EFFECT) {
        return leave_out(sifter, "the argument \"%s\", which does nothing on a %s queue in %s",
                         member->key, queue_type_name(type), version_name(sifter->version));
    }
    return support == KEY_MODELLED || leave_unmodelled(sifter, member);
}

/* An argument that the broker refuses costs only itself. */
static bool declare_what_it_takes(ImportFilter *sifter, Json *entry, MethodArguments *queue) {
    for (;;) {
        const char *refusal = declare_queue(&sifter->declarer, queue);
        const Json *argument = refusal ? refused_argument(entry, refusal) : NULL;
        if (!argument) {
            return is_accepted(sifter, refusal);
        }
        leave_out(sifter, "the argument \"%s\", which RabbitMQ %s refuses as it stands",
                  argument->key, version_name(sifter->version));
        const Json rest = json_without(sifter->arena, json_get(entry, "arguments"), argument->key);
        *entry = json_with(sifter->arena, entry, rest);
        queue->arguments = table_with(sifter->arena, queue->arguments, argument->key, NULL);
    }
}

static bool sift_queue(ImportFilter *sifter, const Json *written, Json *entry) {
    const char *type = exported_queue_type(sifter, written);
    const bool quorum = strcmp(type, queue_type_name(QUEUE_QUORUM)) == 0;
    if (!quorum && strcmp(type, queue_type_name(QUEUE_CLASSIC)) != 0) {
        return leave_out(sifter, "a queue of the type \"%s\", which is not modelled", type);
    }
    *entry = tidy(sifter, written, &QUEUE_TYPE);
    *entry = json_without(sifter->arena, entry, "type");
    if (quorum) {
        const Json member = json_keyed("type", json_string(type));
        *entry = json_splice(sifter->arena, entry, entry->children.count > 0, 0, &member);
    }
    filter_table(sifter, entry, "arguments", keeps_queue_argument);
    MethodArguments *queue = arena_new(sifter->arena, sizeof *queue);
    const bool kept =
        reads_as(sifter, entry, &QUEUE_TYPE, queue) &&
        is_new(sifter, NAME_KIND_QUEUE, queue->queue) &&
        declare_what_it_takes(sifter, entry, queue) &&
        name_index_add(&sifter->kept, (NameEntry){.kind = NAME_KIND_QUEUE, .name = queue->queue});
    sifter->has_queues[quorum ? QUEUE_QUORUM : QUEUE_CLASSIC] |= kept;
    return kept;
}

static bool has_exchange(const ImportFilter *sifter, const char *name) {
    return built_in_exchange_type(name) || name_index_find(&sifter->kept, NAME_KIND_EXCHANGE, name);
}

static bool sift_binding(ImportFilter *sifter, const Json *written, Json *entry) {
    *entry = tidy(sifter, written, &BINDING_TYPE);
    MethodArguments *binding = arena_new(sifter->arena, sizeof *binding);
    if (!reads_as(sifter, entry, &BINDING_TYPE, binding) || !*binding->exchange) {
        return false;
    }
    if (!binding->destination) {
        *entry = json_without(sifter->arena, entry, "destination_type");
    }
    const bool arrives = binding->destination ? has_exchange(sifter, binding->destination)
                                              : name_index_find(&sifter->kept, NAME_KIND_QUEUE,
                                                                binding->queue) != NULL;
    if (!arrives || !has_exchange(sifter, binding->exchange)) {
        return leave_out(sifter, "a binding whose %s is missing or left out",
                         arrives ? "source" : "destination");
    }
    return is_accepted(sifter, declare_binding(&sifter->declarer, binding));
}

static bool keeps_policy_key(ImportFilter *sifter, const Json *entry, const Json *member) {
    (void)entry;
    const JsonField *field = type_field(&POLICY_DEFINITION_TYPE, member->key);
    max_align_t unused;
    const char *mistake = field ? mistake_in(sifter->arena, member, field->type, &unused) : NULL;
    if (mistake) {
        return leave_out(sifter, "a policy setting that cannot be read (%s)", mistake);
    }
    return field || leave_unmodelled(sifter, member);
}

/* Whether a key that is left out kept the policy from that type of queue, as ha-mode does. */
static bool was_kept_from(const ImportFilter *sifter, const Json *definition, QueueType type) {
    for (uint32_t i = 0; sifter->has_queues[type] && definition && i < definition->children.count;
         i++) {
        const char *key = definition->children.items[i].key;
        if (key && !type_field(&POLICY_DEFINITION_TYPE, key) && policy_key_excludes(key, type)) {
            return true;
        }
    }
    return false;
}

/* A policy that is left with nothing to set stays, since it still shadows others. */
static bool sift_policy(ImportFilter *sifter, const Json *written, Json *entry) {
    *entry = tidy(sifter, written, &POLICY_TYPE);
    const bool not_classic = was_kept_from(sifter, json_get(entry, "definition"), QUEUE_CLASSIC);
    const bool not_quorum = was_kept_from(sifter, json_get(entry, "definition"), QUEUE_QUORUM);
    filter_table(sifter, entry, "definition", keeps_policy_key);
    Policy policy;
    if (!reads_as(sifter, entry, &POLICY_TYPE, &policy) ||
        !is_new(sifter, NAME_KIND_POLICY, policy.name)) {
        return false;
    }
    const bool classic = !not_classic && policy.apply_to != APPLY_TO_QUORUM_QUEUES;
    const bool quorum = !not_quorum && policy.apply_to != APPLY_TO_CLASSIC_QUEUES;
    if (policy.apply_to == APPLY_TO_STREAMS ||
        (policy.apply_to != APPLY_TO_EXCHANGES && !classic && !quorum)) {
        return leave_out(sifter, "a policy that applies to no classic or quorum queue");
    }
    if (policy.apply_to != APPLY_TO_EXCHANGES && (not_classic || not_quorum)) {
        const Json narrowed = json_string(classic ? "classic_queues" : "quorum_queues");
        *entry = json_with(sifter->arena, entry, json_keyed("apply-to", narrowed));
    }
    return name_index_add(&sifter->kept,
                          (NameEntry){.kind = NAME_KIND_POLICY, .name = policy.name});
}

static const char *text_or_mark(const Json *entry, const char *key) {
    const char *text = json_get_text(entry, key);
    return text ? text : "?";
}

static const char *name_of(Arena *arena, const Json *entry) {
    return json_get(entry, "source")
               ? arena_format(arena, "%s -> %s", text_or_mark(entry, "source"),
                              text_or_mark(entry, "destination"))
               : text_or_mark(entry, "name");
}

typedef struct {
    const char *key;
    const char *noun;
    NameKind harmed; /* what is the poorer when an entry is left out, and the key that names it */
    const char *harmed_key;
    bool (*sift)(ImportFilter *sifter, const Json *written, Json *entry);
} ImportSection;

static const ImportSection SECTIONS[] = {
    {"exchanges", "exchange", NAME_KIND_EXCHANGE, "name", sift_exchange},
    {"queues", "queue", NAME_KIND_QUEUE, "name", sift_queue},
    {"bindings", "binding", NAME_KIND_EXCHANGE, "source", sift_binding},
    {"policies", "policy", NAME_KIND_POLICY, "name", sift_policy},
    {0},
};

static Json sift_section(ImportFilter *sifter, const ImportSection *section, const Json *list,
                         const char *vhost) {
    JsonArray entries = {0};
    sifter->noun = section->noun;
    const Json *written = NULL;
    for (uint32_t i = 0; (written = json_item(list, i)); i++) {
        Json entry = {0};
        if (is_in_vhost(written, vhost)) {
            sifter->name = name_of(sifter->arena, written);
            if (section->sift(sifter, written, &entry)) {
                array_push(&entries, entry);
            } else {
                const char *name = text_or_mark(written, section->harmed_key);
                name_index_add(&sifter->omissions->partial,
                               (NameEntry){.kind = section->harmed, .name = name});
            }
        }
    }
    return json_end_list(sifter->arena, &entries);
}

static const char *default_queue_type(const Json *definitions, const char *vhost) {
    const Json *own = definitions; /* as in an export of one vhost */
    const Json *each = NULL;
    for (uint32_t i = 0; (each = json_item(json_get(definitions, "vhosts"), i)); i++) {
        own = strcmp(text_or_mark(each, "name"), vhost) == 0 ? each : own;
    }
    const char *type = json_get_text(json_get(own, "metadata"), "default_queue_type");
    type = type ? type : json_get_text(own, "default_queue_type");
    return type && strcmp(type, "undefined") != 0 ? type : queue_type_name(QUEUE_CLASSIC);
}

void import_filter_topology(Arena *arena, const Json *definitions, const char *vhost,
                            Version version, Omissions *omissions, JsonArray *scenario) {
    ContentStore *contents = content_store_new();
    const Scenario empty = {.broker = {version, .consumer_timeout_us = NEVER}};
    ImportFilter sifter = {.arena = arena,
                           .omissions = omissions,
                           .version = version,
                           .default_queue_type = default_queue_type(definitions, vhost),
                           .declarer = declarer_begin(&empty, contents)};
    for (const ImportSection *section = SECTIONS; section->key; section++) {
        const Json list =
            sift_section(&sifter, section, json_get(definitions, section->key), vhost);
        if (list.children.count > 0) {
            json_add(scenario, section->key, list);
        }
    }
    broker_free(declarer_end(&sifter.declarer));
    content_store_free(contents);
    name_index_free(&sifter.kept);
}
