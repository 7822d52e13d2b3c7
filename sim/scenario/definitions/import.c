/* Imports a definitions export. It chooses the vhost and the version, and adds example clients. */
#include <string.h>

#include "base/memory.h"
#include "scenario/definitions/import_filter.h"
#include "scenario/definitions/queue_scope.h"
#include "scenario/definitions/route_analysis.h"

enum {
    LONGEST_NAME_IN_TITLE = 60
};

static const char *const SECTIONS[] = {"exchanges", "queues", "bindings", "policies"};

bool is_definitions(const Json *json) {
    bool has_section = json_get(json, "vhosts") || json_get(json, "rabbit_version");
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        has_section = has_section || json_get(json, SECTIONS[i]);
    }
    return has_section && !json_get(json, "scenario") && !json_get(json, "format");
}

static bool has_valid_sections(const JsonReader *reader, const Json *definitions) {
    static const JsonType LIST = {.kind = TYPE_LIST};
    static const JsonType ENTRY = {.kind = TYPE_OBJECT, .noun = "an entry"};
    const uint32_t errors = reader->problems->errors;
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        const Json *list = json_get(definitions, SECTIONS[i]);
        if (list && list->kind != JSON_NULL && json_is_of_kind(reader, list, &LIST)) {
            ARRAY_EACH (const Json, entry, &list->children) {
                json_is_of_kind(reader, entry, &ENTRY);
            }
        }
    }
    return reader->problems->errors == errors;
}

/* Adds to a vhost's counts. `first` counts its queues, and `count` counts all of its entries. */
static void count_in(NameIndex *vhosts, const char *name, uint32_t queues, uint32_t entries) {
    if (name) {
        name_index_add(vhosts, (NameEntry){.kind = NAME_KIND_VHOST, .name = name});
        NameEntry *vhost = (NameEntry *)name_index_find(vhosts, NAME_KIND_VHOST, name);
        vhost->first += queues;
        vhost->count += entries;
    }
}

static NameIndex find_vhosts(const Json *definitions) {
    NameIndex vhosts = {0};
    /* An export of one vhost names it here, and not in its entries. */
    count_in(&vhosts, json_get_text(definitions, "original_vhost_name"), 0, 0);
    const Json *entry = NULL;
    for (uint32_t i = 0; (entry = json_item(json_get(definitions, "vhosts"), i)); i++) {
        count_in(&vhosts, json_get_text(entry, "name"), 0, 0);
    }
    for (size_t section = 0; section < COUNT_OF(SECTIONS); section++) {
        JSON_EACH (member, json_get(definitions, SECTIONS[section])) {
            count_in(&vhosts, json_get_text(member, "vhost"),
                     strcmp(SECTIONS[section], "queues") == 0, 1);
        }
    }
    return vhosts;
}

static const NameEntry *larger_vhost(const NameEntry *best, const NameEntry *vhost) {
    const bool larger = vhost && (!best || vhost->first > best->first ||
                                  (vhost->first == best->first && vhost->count > best->count));
    return larger ? vhost : best;
}

/* It prefers those that have the queue, which may be NULL. */
static const char *largest_vhost(const NameIndex *vhosts, const Json *definitions,
                                 const char *queue) {
    const NameEntry *best = NULL;
    JSON_EACH (entry, json_get(definitions, "queues")) {
        const char *vhost = json_get_text(entry, "vhost");
        if (queue && vhost && json_text_equals(entry, "name", queue)) {
            best = larger_vhost(best, name_index_find(vhosts, NAME_KIND_VHOST, vhost));
        }
    }
    if (!best) {
        ARRAY_EACH (const NameEntry, vhost, &vhosts->list) {
            best = larger_vhost(best, vhost);
        }
    }
    return best ? best->name : "/";
}

/* Returns NULL after reporting that there is no such vhost. */
static const char *choose_vhost(const JsonReader *reader, const Json *definitions,
                                ImportChoice choice, Omissions *omissions) {
    NameIndex vhosts = find_vhosts(definitions);
    const char *chosen =
        choice.vhost ? choice.vhost : largest_vhost(&vhosts, definitions, choice.queue);
    const Json *place = json_member_or_self(
        definitions,
        json_get(definitions, "original_vhost_name") ? "original_vhost_name" : "vhosts");
    if (vhosts.list.count > 0 &&
        !name_index_require(reader, &vhosts, NAME_KIND_VHOST, chosen, place)) {
        chosen = NULL;
    }
    ARRAY_EACH (const NameEntry, vhost, &vhosts.list) {
        if (chosen && vhost->count > 0 && strcmp(vhost->name, chosen) != 0) {
            omissions_add(omissions, "the other vhosts", vhost->name);
        }
    }
    name_index_free(&vhosts);
    return chosen;
}

static bool has_transient_queue(const Json *definitions, const char *vhost) {
    JSON_EACH (queue, json_get(definitions, "queues")) {
        const Json *durable = json_get(queue, "durable");
        const bool transient =
            durable && (durable->text ? strcmp(durable->text, "false") == 0
                                      : durable->kind == JSON_BOOL && !durable->boolean);
        if (transient && is_in_vhost(queue, vhost)) {
            return true;
        }
    }
    return false;
}

/* Returns the first modelled release that is not older than the export. If the export names no
 * release but has a transient queue, it must be older than 4.3, which refuses such queues. */
static Version choose_version(const Json *definitions, const char *vhost) {
    const char *release = json_get_text(definitions, "rabbit_version");
    release = release ? release : json_get_text(definitions, "rabbitmq_version");
    char *rest = NULL;
    const long major = release ? strtol(release, &rest, 10) : 0;
    if (major == 0) {
        return has_transient_queue(definitions, vhost) ? VERSION_4_2 : VERSION_4_3;
    }
    const long minor = *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;
    return major < 4 ? VERSION_3_13 : major == 4 && minor <= 2 ? VERSION_4_2 : VERSION_4_3;
}

/* Only counts these entries, because they may hold secrets, such as the password of a shovel. */
static void count_private_sections(Arena *arena, const Json *definitions, Omissions *omissions) {
    static const char *const PRIVATE[][2] = {
        {"users", "user"},
        {"permissions", "permission"},
        {"topic_permissions", "topic permission"},
        {"parameters", "parameter"},
        {"global_parameters", "global parameter"},
    };
    for (size_t i = 0; i < COUNT_OF(PRIVATE); i++) {
        const uint32_t count = json_count(json_get(definitions, PRIVATE[i][0]));
        const bool runtime = strcmp(PRIVATE[i][0], "parameters") == 0;
        if (count > 0) {
            omissions_add(
                omissions,
                arena_format(arena, "%u %s%s%s", count, PRIVATE[i][1], plural(count),
                             runtime ? " (shovels, federation, limits, operator policies)" : ""),
                NULL);
        }
    }
}

/* The parts of the scenario that are the same in every import. */
#define WORK "{\"work\": \"400ms\"}"
#define EFFECT "{\"effect\": \"handle\"}"
#define FINISH EFFECT ", \"ack\""
static const char CLIENTS[] =
    "{\"publisher\": {\"name\": \"app\", \"exchange\": \"\", \"routing_key\": \"\", "
    "\"count\": 10, \"every\": \"500ms\"},"
    "\"consumer\": {\"name\": \"worker\", \"queue\": \"\", \"prefetch\": 2, "
    "\"handler\": [" WORK ", " FINISH "]},"
    "\"failing\": {\"messages\": {\"3\": {\"label\": \"bad\"}}, \"handler\": [" WORK ", "
    "{\"if\": {\"label\": \"bad\"}, \"then\": [{\"reject\": {\"requeue\": false}}], "
    "\"else\": [" FINISH "]}]},"
    "\"in_framework\": {\"handler\": [" WORK ", " EFFECT "], \"failing\": [" WORK ", "
    "{\"if\": {\"label\": \"bad\"}, \"then\": [\"throw\"]}, " EFFECT "]},"
    "\"queues\": [{\"name\": \"example\"}]}";

/* A framework keeps its own prefetch, and decides what happens to the message that fails. */
static Json with_named_client(Arena *arena, Json consumer, const Json *clients,
                              const ClientFile *client, bool fails) {
    const Json name = json_keyed("client", json_string(client->name));
    consumer = json_splice(arena, &consumer, 1, 0, &name);
    if (strcmp(client->library, client->name) != 0) {
        consumer = json_without(arena, &consumer, "prefetch");
        json_set(arena, &consumer, "handler",
                 *json_get(json_get(clients, "in_framework"), fails ? "failing" : "handler"));
    }
    return consumer;
}

/* If the queue has a dead-letter exchange, one message fails, to show where it goes. */
static Json with_clients(Arena *arena, Json scenario, const Json *clients, EntryRoute route,
                         const ClientFile *client) {
    Json publisher = json_keyed(NULL, *json_get(clients, "publisher"));
    Json consumer = json_keyed(NULL, *json_get(clients, "consumer"));
    json_set(arena, &publisher, "exchange", json_string(route.exchange));
    json_set(arena, &publisher, "routing_key", json_string(route.routing_key));
    json_set(arena, &consumer, "queue", json_string(route.queue));
    if (route.headers.count > 0) {
        json_set(arena, &publisher, "headers", table_json(arena, route.headers));
    }
    if (route.dead_letters) {
        const Json *failing = json_get(clients, "failing");
        publisher = json_with(arena, &publisher, *json_get(failing, "messages"));
        consumer = json_with(arena, &consumer, *json_get(failing, "handler"));
    }
    if (client) {
        consumer = with_named_client(arena, consumer, clients, client, route.dead_letters);
    }
    json_set(arena, &scenario, "publishers", json_list(arena, &publisher, 1));
    json_set(arena, &scenario, "consumers", json_list(arena, &consumer, 1));
    return scenario;
}

/* The stage shows entries in the order of the file, so move the active ones to the front. */
static Json with_active_first(Arena *arena, Json scenario, const char *key, NameKind kind,
                              const NameIndex *shown_first) {
    const Json *list = json_get(&scenario, key);
    if (!list) {
        return scenario;
    }
    JsonArray entries = {0};
    ARRAY_EACH (const NameEntry, named, &shown_first->list) {
        if (named->kind == kind) {
            array_push(&entries, list->children.items[named->first]);
        }
    }
    ARRAY_EACH (const Json, entry, &list->children) {
        if (!name_index_find(shown_first, kind, json_get_text(entry, "name"))) {
            array_push(&entries, *entry);
        }
    }
    return json_with(arena, &scenario, json_keyed(key, json_end_list(arena, &entries)));
}

static const char *summarise(Arena *arena, const Json *scenario) {
    uint32_t counts[COUNT_OF(SECTIONS)];
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        counts[i] = json_count(json_get(scenario, SECTIONS[i]));
    }
    return arena_format(arena, "%u exchange%s, %u queue%s, %u binding%s and %u polic%s", counts[0],
                        plural(counts[0]), counts[1], plural(counts[1]), counts[2],
                        plural(counts[2]), counts[3], counts[3] == 1 ? "y" : "ies");
}

static Json filtered_scenario(Arena *arena, const Json *definitions, const char *vhost,
                              Omissions *omissions) {
    const Version version = choose_version(definitions, vhost);
    JsonArray members = {0};
    json_add(&members, "broker", json_pair(arena, "version", json_string(version_name(version))));
    json_add(&members, "duration", json_string("20s"));
    import_filter_topology(arena, definitions, vhost, version, omissions, &members);
    return json_end_object(arena, &members);
}

/* Returns false after reporting that the import does not have the queue. */
static bool has_queue(const JsonReader *reader, const Json *definitions, const Json *scenario,
                      ImportChoice choice) {
    Suggestion suggestion = {.typed = choice.queue};
    JSON_EACH (queue, json_get(scenario, "queues")) {
        if (json_text_equals(queue, "name", choice.queue)) {
            return true;
        }
        suggestion_offer(&suggestion, json_get_text(queue, "name"));
    }
    JSON_EACH (queue, json_get(definitions, "queues")) {
        if (json_text_equals(queue, "name", choice.queue) && is_in_vhost(queue, choice.vhost)) {
            problem_error(
                reader->problems, queue,
                "the queue \"%s\" cannot be imported; an import of the whole vhost says why",
                choice.queue);
            return false;
        }
    }
    problem_error(reader->problems, json_member_or_self(definitions, "queues"),
                  "the vhost \"%s\" has no queue \"%s\"%s", choice.vhost, choice.queue,
                  suggestion_hint(&suggestion).text);
    return false;
}

static Json narrowed(Arena *arena, Json whole, const NameIndex *scope, const char *queue,
                     Omissions *omissions) {
    const Json scenario = queue_scope_apply(arena, whole, scope);
    const uint32_t others =
        json_count(json_get(&whole, "queues")) - json_count(json_get(&scenario, "queues"));
    if (others > 0) {
        omissions_add(omissions,
                      arena_format(arena, "%u other queue%s, which messages of \"%s\" do not visit",
                                   others, plural(others), queue),
                      NULL);
    }
    return scenario;
}

static const char *title_for(Arena *arena, const char *vhost, const char *queue) {
    if (queue && strlen(queue) <= LONGEST_NAME_IN_TITLE) {
        return arena_format(arena, "The queue %s", queue);
    }
    return strcmp(vhost, "/") == 0 || strlen(vhost) > LONGEST_NAME_IN_TITLE
               ? "An imported topology"
               : arena_format(arena, "The topology of %s", vhost);
}

static bool finish_import(const JsonReader *reader, Json scenario, ImportChoice choice,
                          Omissions *omissions, ImportResult *out) {
    const char *queue = choice.queue;
    Arena *arena = reader->arena;
    const Json *clients = json_parse(reader, "acklab", CLIENTS);
    out->summary = summarise(arena, &scenario);
    if (!json_get(&scenario, "queues")) {
        scenario = json_with(arena, &scenario, *json_get(clients, "queues"));
        out->summary = arena_format(arena, "%s (and an added queue, \"example\")", out->summary);
    }
    ScenarioDraft draft;
    if (!draft_read(reader, json_keep(arena, scenario), &draft)) {
        return false;
    }
    const RouteAnalysis analysis =
        analyse_routes(arena, &draft, &omissions->partial,
                       queue ? scenario_find_queue(&draft.scenario, queue) : NO_ID(QueueId));
    scenario =
        with_active_first(arena, scenario, "exchanges", NAME_KIND_EXCHANGE, analysis.shown_first);
    scenario = with_active_first(arena, scenario, "queues", NAME_KIND_QUEUE, analysis.shown_first);
    if (queue) {
        scenario = narrowed(arena, scenario, analysis.scope, queue, omissions);
        out->summary = summarise(arena, &scenario);
    }
    JsonArray lesson = {0};
    json_add(&lesson, "format", json_number(1));
    json_add(&lesson, "title", json_string(title_for(arena, out->vhost, queue)));
    json_add(&lesson, "scenario",
             with_clients(arena, scenario, clients, analysis.entry_route,
                          client_file_find(choice.client)));
    out->lesson = json_keep(arena, json_end_object(arena, &lesson));
    out->traps = analysis.traps;
    return true;
}

bool definitions_import(const JsonReader *reader, const Json *definitions, ImportChoice choice,
                        ImportResult *out) {
    if (!is_definitions(definitions)) {
        problem_error(reader->problems, definitions,
                      "this is not a definitions export, which has \"queues\" and \"exchanges\"; "
                      "make one with `rabbitmqctl export_definitions FILE`");
        return false;
    }
    Omissions omissions = {0};
    *out = (ImportResult){0};
    if (has_valid_sections(reader, definitions)) {
        out->vhost = choice.vhost = choose_vhost(reader, definitions, choice, &omissions);
    }
    bool ok = out->vhost != NULL;
    if (ok) {
        const Json scenario = filtered_scenario(reader->arena, definitions, out->vhost, &omissions);
        ok = (!choice.queue || has_queue(reader, definitions, &scenario, choice)) &&
             finish_import(reader, scenario, choice, &omissions, out);
    }
    count_private_sections(reader->arena, definitions, &omissions);
    out->left_out = omissions_end(reader->arena, &omissions);
    return ok;
}
