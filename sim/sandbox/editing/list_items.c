#include "sandbox/editing/list_items.h"

#include <string.h>

#include "scenario/reader/read.h"
#include "tutor/lesson/field_types.h"

static const struct {
    const char *key;
    const char *noun;
    const char *example;
} LISTS[LIST_COUNT] = {
    [LIST_PUBLISHERS] = {"publishers", "publisher", "{\"count\": 5, \"every\": \"500ms\"}"},
    [LIST_EXCHANGES] = {"exchanges", "exchange", "{\"type\": \"fanout\"}"},
    [LIST_BINDINGS] = {"bindings", "binding", "{}"},
    [LIST_QUEUES] = {"queues", "queue", "{}"},
    [LIST_POLICIES] = {"policies", "policy",
                       "{\"pattern\": \".*\", \"apply-to\": \"queues\", "
                       "\"definition\": {\"max-length\": 100}}"},
    [LIST_CONSUMERS] = {"consumers", "consumer",
                        "{\"prefetch\": 1, \"handler\": [{\"work\": \"500ms\"}, \"ack\"]}"},
    [LIST_FAULTS] = {"faults", "fault", NULL},
    [LIST_PAGES] = {"pages", "page", NULL},
};

const char *list_key(LessonListKind list) {
    return LISTS[list].key;
}

const char *list_noun(LessonListKind list) {
    return LISTS[list].noun;
}

const Json *list_get(const Json *lesson, LessonListKind list) {
    return json_get(list == LIST_PAGES ? lesson : json_get(lesson, "scenario"), LISTS[list].key);
}

LessonListKind list_of(const JsonPath *entry) {
    for (LessonListKind list = 0; list < LIST_COUNT; list++) {
        if (!entry->key && json_path_has_key(entry->parent, LISTS[list].key)) {
            return list;
        }
    }
    return LIST_COUNT;
}

const JsonPath *item_json_path(Arena *arena, LessonItem item) {
    const char *key = LISTS[item.list].key;
    return json_path_item(arena,
                          item.list == LIST_PAGES ? json_path_member(arena, &LESSON_ROOT_PATH, key)
                                                  : json_path_in_scenario(arena, key),
                          item.index);
}

const Json *item_get(const Json *lesson, LessonItem item) {
    return item.list < LIST_COUNT ? json_item(list_get(lesson, item.list), item.index) : NULL;
}

const Json *item_set(Arena *arena, const Json *lesson, LessonItem item, const char *key,
                     const Json *value) {
    return json_path_set_member(arena, lesson, item_json_path(arena, item), key, value);
}

const Json *item_append(Arena *arena, const Json *lesson, LessonListKind list, const Json *entry) {
    return json_path_set(arena, lesson, item_json_path(arena, (LessonItem){list, UINT32_MAX}),
                         entry);
}

LessonItem item_named(const Json *lesson, LessonListKind list, const char *name) {
    for (uint32_t i = 0; i < json_count(list_get(lesson, list)); i++) {
        if (json_text_equals(item_get(lesson, (LessonItem){list, i}), "name", name)) {
            return (LessonItem){list, i};
        }
    }
    return NO_ITEM;
}

static const char *label_at(Arena *arena, const Json *object, const char *key, const char *unset) {
    return json_get(object, key) ? json_label(arena, json_get(object, key)) : unset;
}

const char *item_title(Arena *arena, const Json *lesson, LessonItem item) {
    const Json *json = item_get(lesson, item);
    if (item.list == LIST_BINDINGS) {
        return arena_format(arena, "%s → %s", json_get_text(json, "source"),
                            json_get_text(json, "destination"));
    }
    if (item.list == LIST_FAULTS) {
        const char *op = json_get_text(json_get(json, "frame"), "op");
        const char *target = json_get_text(json, "target");
        return arena_format(arena, "%s%s%s", op ? op : json_get_text(json, "do"),
                            target ? " · " : "", target ? target : "");
    }
    return json_get_text(json, item.list == LIST_PAGES ? "title" : "name");
}

static const char *trigger_detail(Arena *arena, const Json *fault) {
    const Json *after = json_get(fault, "after");
    if (json_get(after, "event")) {
        return arena_format(arena, "after event %s", label_at(arena, after, "event", ""));
    }
    if (after) {
        return arena_format(arena, "after %s", json_get_text(after, "step"));
    }
    return json_get(fault, "at") ? arena_format(arena, "at %s", json_get_text(fault, "at"))
                                 : "on a condition";
}

const char *item_detail(Arena *arena, const Json *lesson, LessonItem item) {
    const Json *json = item_get(lesson, item);
    switch (item.list) {
    case LIST_PUBLISHERS:
        return arena_format(arena, "sends %s", label_at(arena, json, "count", "1"));
    case LIST_EXCHANGES:
        return label_at(arena, json, "type", "direct");
    case LIST_BINDINGS:
        return label_at(arena, json, "routing_key", "");
    case LIST_QUEUES:
        return label_at(arena, json_get(json, "arguments"), "x-queue-type",
                        label_at(arena, json, "type", "classic"));
    case LIST_POLICIES:
        return label_at(arena, json, "pattern", "");
    case LIST_CONSUMERS:
        return label_at(arena, json, "queue", "");
    case LIST_FAULTS:
        return trigger_detail(arena, json);
    default:
        return json_get(json, "question")    ? "question"
               : json_get(json, "challenge") ? "challenge"
                                             : "";
    }
}

/* The number has no dash before it, because "consumer-2" would name an instance or a message. */
static Json unused_name(Arena *arena, const Json *lesson, LessonListKind list) {
    const char *name = LISTS[list].noun;
    for (uint32_t number = 2; item_named(lesson, list, name).list == list; number++) {
        name = arena_format(arena, "%s%u", LISTS[list].noun, number);
    }
    return json_keyed("name", json_string(name));
}

static Json last_name(const Json *lesson, LessonListKind list, const char *key) {
    const Json *entries = list_get(lesson, list);
    return json_keyed(key, *json_get(json_item(entries, json_count(entries) - 1), "name"));
}

/* Returns the first queue that has a consumer, so that messages flow, or else the newest queue. */
static Json busy_queue(const Json *lesson, const char *key) {
    JSON_EACH (queue, list_get(lesson, LIST_QUEUES)) {
        JSON_EACH (consumer, list_get(lesson, LIST_CONSUMERS)) {
            if (json_text_equals(consumer, "queue", json_get_text(queue, "name"))) {
                return json_keyed(key, *json_get(queue, "name"));
            }
        }
    }
    return last_name(lesson, LIST_QUEUES, key);
}

static const Json *ensure_entry(Arena *arena, const Json *lesson, LessonListKind list) {
    return json_count(list_get(lesson, list)) ? lesson : item_add(arena, lesson, list);
}

const Json *item_add(Arena *arena, const Json *lesson, LessonListKind list) {
    Json entry = *json_literal(arena, LISTS[list].example);
    Json first = unused_name(arena, lesson, list);
    if (list == LIST_BINDINGS) {
        lesson = ensure_entry(arena, ensure_entry(arena, lesson, LIST_QUEUES), LIST_EXCHANGES);
        first = last_name(lesson, LIST_EXCHANGES, "source");
        entry = json_with(arena, &entry, last_name(lesson, LIST_QUEUES, "destination"));
    } else if (list == LIST_PUBLISHERS || list == LIST_CONSUMERS) {
        lesson = ensure_entry(arena, lesson, LIST_QUEUES);
        const Json queue = busy_queue(lesson, list == LIST_CONSUMERS ? "queue" : "routing_key");
        entry = json_splice(arena, &entry, 0, 0, &queue);
    }
    entry = json_splice(arena, &entry, 0, 0, &first);
    return item_append(arena, lesson, list, &entry);
}

Json effect_targets(Arena *arena, const Json *lesson) {
    const Scenario *scenario =
        scenario_read_partly(QUIET_READER(arena), json_get(lesson, "scenario"));
    JsonArray targets = {0};
    ARRAY_EACH (const char *const, name, &scenario->effects) {
        array_push(&targets, json_string(arena_format(arena, "effects.%s", *name)));
    }
    return json_end_list(arena, &targets);
}

static const Json *outage_example(Arena *arena, const Json *lesson, Micros at_us) {
    const Json targets = effect_targets(arena, lesson);
    if (targets.children.count == 0) {
        return NULL;
    }
    return json_keep(arena,
                     json_object_of(arena, json_keyed("at", json_time(arena, at_us)),
                                    json_keyed("do", json_string(fault_kind_name(FAULT_OUTAGE))),
                                    json_keyed("target", targets.children.items[0]),
                                    json_keyed("for", json_string("5s"))));
}

const Json *fault_example(Arena *arena, const Json *lesson, FaultKind kind, Micros at_us) {
    if (kind == FAULT_OUTAGE) {
        return outage_example(arena, lesson, at_us);
    }
    const bool on_broker = kind == FAULT_RESTART_BROKER || kind == FAULT_MEMORY_ALARM;
    const bool needs_consumer = kind == FAULT_HANG || kind == FAULT_KILL_HANDLER;
    const Json *client =
        kind == FAULT_PUBLISH ? NULL : item_get(lesson, (LessonItem){LIST_CONSUMERS, 0});
    client = client || needs_consumer ? client : item_get(lesson, (LessonItem){LIST_PUBLISHERS, 0});
    if (!on_broker && !client) {
        return NULL;
    }
    JsonArray fault = {0};
    json_add(&fault, "at", json_time(arena, at_us));
    json_add(&fault, "do", json_string(fault_kind_name(kind)));
    json_add(&fault, on_broker ? "for" : "target",
             on_broker ? json_string("1s") : *json_get(client, "name"));
    if (kind == FAULT_SEND) {
        json_add(&fault, "frame",
                 *json_literal(arena, "{\"op\": \"basic.ack\", \"delivery_tag\": 1}"));
    }
    return json_keep(arena, json_end_object(arena, &fault));
}

bool is_numbered_after(const Json *client, const char *text) {
    const char *name = json_get_text(client, "name");
    const size_t length = strlen(name);
    if (strncmp(text, name, length) != 0 || text[length] != '-') {
        return false;
    }
    const char *number = text + length + 1;
    return *number && !number[strspn(number, "0123456789")];
}

bool is_name_of(const Json *client, const char *text) {
    return json_text_equals(client, "name", text) ||
           (json_get(client, "instances") && is_numbered_after(client, text));
}

static bool involves(const Json *fault, LessonListKind list, const Json *client) {
    const char *target = json_get_text(fault, "target");
    const size_t length = strlen(LISTS[list].key);
    if (target && strncmp(target, LISTS[list].key, length) == 0 && target[length] == '.') {
        target += length + 1;
    }
    const char *message = json_get_text(json_get(fault, "after"), "message");
    return (target && is_name_of(client, target)) ||
           (message && is_numbered_after(client, message));
}

/* Returns whether `entry`, of the list `in`, depends on `removed`, of the list `from`. */
static bool depends(const Json *entry, LessonListKind in, const Json *removed,
                    LessonListKind from) {
    const char *name = json_get_text(removed, "name");
    if (in == LIST_BINDINGS && (from == LIST_QUEUES || from == LIST_EXCHANGES)) {
        const bool to_exchange = json_text_equals(entry, "destination_type", "exchange");
        return (from == LIST_EXCHANGES && json_text_equals(entry, "source", name)) ||
               (to_exchange == (from == LIST_EXCHANGES) &&
                json_text_equals(entry, "destination", name));
    }
    if (in == LIST_CONSUMERS && from == LIST_QUEUES) {
        const JsonItems queues = one_or_many(json_get(entry, "queue"));
        return queues.count == 1 && strcmp(queues.items[0].text, name) == 0;
    }
    return in == LIST_FAULTS && (from == LIST_PUBLISHERS || from == LIST_CONSUMERS) &&
           involves(entry, from, removed);
}

/* A consumer of several queues keeps its other queues. */
static const Json *unsubscribe(Arena *arena, const Json *lesson, LessonItem consumer,
                               const Json *queue) {
    const Json *queues = json_get(item_get(lesson, consumer), "queue");
    for (uint32_t i = 0; i < json_count(queues); i++) {
        if (json_equal(json_item(queues, i), json_get(queue, "name"))) {
            const Json others = json_splice(arena, queues, i, 1, NULL);
            return item_set(arena, lesson, consumer, "queue", &others);
        }
    }
    return lesson;
}

const Json *item_remove(Arena *arena, const Json *lesson, LessonItem item) {
    const JsonPath *path = item_json_path(arena, item);
    const Json *removed = json_path_get(lesson, path);
    lesson = json_path_set(arena, lesson, path, NULL);
    for (LessonListKind list = 0; list < LIST_PAGES; list++) {
        for (uint32_t i = json_count(list_get(lesson, list)); i-- > 0;) {
            const LessonItem other = {list, i};
            if (depends(item_get(lesson, other), list, removed, item.list)) {
                lesson = item_remove(arena, lesson, other);
            } else if (list == LIST_CONSUMERS && item.list == LIST_QUEUES) {
                lesson = unsubscribe(arena, lesson, other, removed);
            }
        }
    }
    return lesson;
}
