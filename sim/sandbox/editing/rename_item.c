/* Renaming: one walk over the whole lesson, which rewrites whatever names the entry. */
#include <string.h>

#include "sandbox/editing/list_items.h"

typedef struct {
    Arena *arena;
    LessonListKind list;
    const Json *entries;
    const Json *entry;
    const char *old;
    const char *new;
} Renaming;

static bool ends(const char *text, const char *ending) {
    const size_t length = strlen(text);
    return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

static bool is_client(const Renaming *renaming) {
    return renaming->list == LIST_PUBLISHERS || renaming->list == LIST_CONSUMERS;
}

static size_t number_length(const char *text) {
    const size_t digits = *text == '-' ? strspn(text + 1, "0123456789") : 0;
    return digits ? digits + 1 : 0;
}

/* Whether the old name begins this part of a path. Names may hold dots, so the longest that fits
 * is the one meant. `numbered` allows an instance's or a message's number after it. */
static bool leads(const Renaming *renaming, const char *path, bool numbered) {
    if (!starts_with(path, renaming->old)) {
        return false;
    }
    ARRAY_EACH (const Json, entry, &renaming->entries->children) {
        const char *name = json_get_text(entry, "name");
        if (strlen(name) > strlen(renaming->old) && starts_with(path, name) &&
            strchr(".}", path[strlen(name)])) {
            return false;
        }
    }
    const char *rest = path + strlen(renaming->old);
    return strchr(".}", rest[numbered ? number_length(rest) : 0]) != NULL;
}

/* The length of "queues." or "messages.", if a path to the entry begins here; otherwise 0. */
static size_t scope_length(const Renaming *renaming, const char *text) {
    const char *key = list_key(renaming->list);
    const size_t length = strlen(key);
    if (starts_with(text, key) && text[length] == '.') {
        const bool numbered = json_get(renaming->entry, "instances") != NULL;
        return leads(renaming, text + length + 1, numbered) ? length + 1 : 0;
    }
    const size_t messages = strlen("messages.");
    const bool of_message = renaming->list == LIST_PUBLISHERS && starts_with(text, "messages.");
    return of_message && leads(renaming, text + messages, true) ? messages : 0;
}

/* A path is a whole text, or stands in braces, with "first." or "second." before it or not. */
static const char *in_paths(const Renaming *renaming, const char *text) {
    if (!strstr(text, renaming->old)) {
        return text;
    }
    Text out = {0};
    for (const char *next = text; *next;) {
        const size_t scope =
            next == text || strchr("{.", next[-1]) ? scope_length(renaming, next) : 0;
        text_add_bytes(&out, next, scope ? scope : 1);
        text_add(&out, scope ? renaming->new : "");
        next += scope ? scope + strlen(renaming->old) : 1;
    }
    const char *changed = arena_string(renaming->arena, text_string(&out));
    array_free(&out);
    return changed;
}

/* Where a value stands. */
typedef struct {
    const char *key;     /* its own, or its list's; of a setting, the path's last part */
    const Json *object;  /* that has that key */
    const char *through; /* the exchange that a routing key here is for */
} ValueContext;

static bool key_is(ValueContext context, const char *key) {
    return strcmp(context.key, key) == 0;
}

static bool names_queue(ValueContext context) {
    if (key_is(context, "destination")) {
        return !json_text_equals(context.object, "destination_type", "exchange") &&
               !json_get(context.object, "op");
    }
    const bool routes = key_is(context, "routing_key") || ends(context.key, "letter-routing-key");
    return key_is(context, "queue") || (routes && !*context.through);
}

static bool names_exchange(ValueContext context) {
    return key_is(context, "destination")
               ? !names_queue(context)
               : key_is(context, "source") || ends(context.key, "exchange");
}

static bool names_client(const Renaming *renaming, ValueContext context, const char *text) {
    if (key_is(context, "target") || key_is(context, "targets")) {
        return is_name_of(renaming->entry, text) && leads(renaming, text, true);
    }
    if (key_is(context, "consumer_tag")) {
        return leads(renaming, text, true);
    }
    return (key_is(context, "message") || key_is(context, "id")) &&
           is_numbered_after(renaming->entry, text);
}

/* A policy's pattern for that name alone. */
static const char *exact_pattern(Arena *arena, const char *name) {
    Text pattern = {0};
    for (const char *next = name; *next; next++) {
        text_format(&pattern, strchr("\\^$.|?*+()[]{}", *next) ? "\\%c" : "%c", *next);
    }
    const char *whole = arena_format(arena, "^%s$", text_string(&pattern));
    array_free(&pattern);
    return whole;
}

/* An exchange and a queue may have one name. */
static LessonListKind governed_list(const Json *policy) {
    const bool of_exchanges = json_text_equals(policy, "apply-to", "exchanges") ||
                              json_get(json_get(policy, "definition"), "alternate-exchange");
    return of_exchanges ? LIST_EXCHANGES : LIST_QUEUES;
}

static const char *in_text(const Renaming *renaming, ValueContext context, const char *text) {
    Arena *arena = renaming->arena;
    const bool whole = strcmp(text, renaming->old) == 0;
    if (is_client(renaming) ? names_client(renaming, context, text)
        : renaming->list == LIST_QUEUES
            ? whole && names_queue(context)
            : whole && renaming->list == LIST_EXCHANGES && names_exchange(context)) {
        return arena_format(arena, "%s%s", renaming->new, text + strlen(renaming->old));
    }
    if (key_is(context, "pattern") && renaming->list == governed_list(context.object) &&
        strcmp(text, exact_pattern(arena, renaming->old)) == 0) {
        return exact_pattern(arena, renaming->new);
    }
    return key_is(context, "name") ? text : in_paths(renaming, text);
}

static ValueContext context_of(ValueContext outer, const Json *parent, const Json *child) {
    static const char *const EXCHANGE_KEYS[] = {"exchange", "source", "x-dead-letter-exchange",
                                                "dead-letter-exchange", NULL};
    if (!child->key) {
        return outer;
    }
    const char *dot = strrchr(child->key, '.');
    ValueContext context = {dot ? dot + 1 : child->key, parent, outer.through};
    for (const char *const *key = EXCHANGE_KEYS; *key; key++) {
        context.through =
            json_get_text(parent, *key) ? json_get_text(parent, *key) : context.through;
    }
    return context;
}

static Json renamed(const Renaming *renaming, ValueContext context, const Json *json) {
    Json changed = *json;
    if (json->kind == JSON_STRING) {
        changed.text = in_text(renaming, context, json->text);
    }
    changed.key = json->key ? in_paths(renaming, json->key) : NULL;
    JsonArray children = {0};
    ARRAY_EACH (const Json, child, &json->children) {
        array_push(&children, renamed(renaming, context_of(context, json, child), child));
    }
    changed.children = json_end_list(renaming->arena, &children).children;
    return changed;
}

const Json *item_rename(Arena *arena, const Json *lesson, LessonItem item, const char *name) {
    const Json *entry = item_get(lesson, item);
    const Renaming renaming = {
        arena, item.list, list_get(lesson, item.list), entry, json_get_text(entry, "name"), name};
    const Json followed = renamed(&renaming, (ValueContext){"", lesson, ""}, lesson);
    const Json value = json_string(name);
    return json_path_set(arena, &followed,
                         json_path_member(arena, item_json_path(arena, item), "name"), &value);
}
