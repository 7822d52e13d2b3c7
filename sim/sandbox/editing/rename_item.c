/* Renames a list entry. It visits the whole lesson once, and rewrites every reference. */
#include <string.h>

#include "sandbox/editing/list_items.h"
#include "scenario/definitions/definitions.h"

typedef struct {
    Arena *arena;
    LessonListKind list;
    const Json *entries;
    const Json *entry;
    const char *old;
    const char *new;
} Renaming;

static bool ends_with(const char *text, const char *ending) {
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

/* Returns whether `path` begins with the old name. Names may contain dots, so the longest name that
 * matches wins. `numbered` allows the number of an instance or a message after the name. */
static bool starts_with_old_name(const Renaming *renaming, const char *path, bool numbered) {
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

/* If a path to the entry starts here, returns the length of its prefix, such as "queues.". */
static size_t scope_length(const Renaming *renaming, const char *text) {
    const char *key = list_key(renaming->list);
    const size_t length = strlen(key);
    if (starts_with(text, key) && text[length] == '.') {
        const bool numbered = json_get(renaming->entry, "instances") != NULL;
        return starts_with_old_name(renaming, text + length + 1, numbered) ? length + 1 : 0;
    }
    const size_t messages = strlen("messages.");
    const bool of_message = renaming->list == LIST_PUBLISHERS && starts_with(text, "messages.");
    return of_message && starts_with_old_name(renaming, text + messages, true) ? messages : 0;
}

/* Renames the entry in paths. A path starts the text, or follows a brace or a prefix ("first."). */
static const char *rename_in_paths(const Renaming *renaming, const char *text) {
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
    return text_keep(renaming->arena, &out);
}

/* Describes where a value is in the lesson. */
typedef struct {
    const char *key;      /* its key or its list's key; in a setting, the last part of the path */
    const Json *object;   /* the object that has this key */
    const char *exchange; /* the exchange that a routing key here is for */
} ValueContext;

static bool key_is(ValueContext context, const char *key) {
    return strcmp(context.key, key) == 0;
}

static bool names_queue(ValueContext context) {
    if (key_is(context, "destination")) {
        return !json_text_equals(context.object, "destination_type", "exchange") &&
               !json_get(context.object, "op");
    }
    const bool routes =
        key_is(context, "routing_key") || ends_with(context.key, "letter-routing-key");
    return key_is(context, "queue") || (routes && !*context.exchange);
}

static bool names_exchange(ValueContext context) {
    return key_is(context, "destination")
               ? !names_queue(context)
               : key_is(context, "source") || ends_with(context.key, "exchange");
}

static bool names_client(const Renaming *renaming, ValueContext context, const char *text) {
    if (key_is(context, "target") || key_is(context, "targets")) {
        return is_name_of(renaming->entry, text) && starts_with_old_name(renaming, text, true);
    }
    if (key_is(context, "outbox")) {
        return renaming->list == LIST_PUBLISHERS && strcmp(text, renaming->old) == 0;
    }
    if (key_is(context, "consumer_tag")) {
        return starts_with_old_name(renaming, text, true);
    }
    return (key_is(context, "message") || key_is(context, "id")) &&
           is_numbered_after(renaming->entry, text);
}

static const char *exact_pattern(Arena *arena, const char *name) {
    return policy_pattern_for(arena, (Sentences){&name, 1}, &(uint32_t){0});
}

/* An exchange and a queue may have the same name, so find out which one the policy is for. */
static LessonListKind policy_target_list(const Json *policy) {
    const bool of_exchanges = json_text_equals(policy, "apply-to", "exchanges") ||
                              json_get(json_get(policy, "definition"), "alternate-exchange");
    return of_exchanges ? LIST_EXCHANGES : LIST_QUEUES;
}

static const char *rename_in_text(const Renaming *renaming, ValueContext context,
                                  const char *text) {
    Arena *arena = renaming->arena;
    const bool whole = strcmp(text, renaming->old) == 0;
    if (is_client(renaming) ? names_client(renaming, context, text)
        : renaming->list == LIST_QUEUES
            ? whole && names_queue(context)
            : whole && renaming->list == LIST_EXCHANGES && names_exchange(context)) {
        return arena_format(arena, "%s%s", renaming->new, text + strlen(renaming->old));
    }
    if (key_is(context, "pattern") && renaming->list == policy_target_list(context.object) &&
        strcmp(text, exact_pattern(arena, renaming->old)) == 0) {
        return exact_pattern(arena, renaming->new);
    }
    return key_is(context, "name") ? text : rename_in_paths(renaming, text);
}

static ValueContext context_of(ValueContext outer, const Json *parent, const Json *child) {
    static const char *const EXCHANGE_KEYS[] = {"exchange", "source", "x-dead-letter-exchange",
                                                "dead-letter-exchange", NULL};
    if (!child->key) {
        return outer;
    }
    const char *dot = strrchr(child->key, '.');
    ValueContext context = {dot ? dot + 1 : child->key, parent, outer.exchange};
    for (const char *const *key = EXCHANGE_KEYS; *key; key++) {
        context.exchange =
            json_get_text(parent, *key) ? json_get_text(parent, *key) : context.exchange;
    }
    return context;
}

static Json renamed(const Renaming *renaming, ValueContext context, const Json *json) {
    Json changed = *json;
    if (json->kind == JSON_STRING) {
        changed.text = rename_in_text(renaming, context, json->text);
    }
    changed.key = json->key ? rename_in_paths(renaming, json->key) : NULL;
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
    const Json changed = renamed(&renaming, (ValueContext){"", lesson, ""}, lesson);
    const Json value = json_string(name);
    return item_set(arena, &changed, item, "name", &value);
}
