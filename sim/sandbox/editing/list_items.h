/* Adds, removes and renames the entries of a lesson's lists, such as its queues. Each edit returns
 * the changed lesson in the arena. The caller must check that it is still valid. */
#pragma once

#include "sandbox/editing/json_path.h"
#include "scenario/scenario.h"

typedef enum {
    LIST_PUBLISHERS,
    LIST_EXCHANGES,
    LIST_BINDINGS,
    LIST_QUEUES,
    LIST_POLICIES,
    LIST_CONSUMERS,
    LIST_FAULTS,
    LIST_PAGES,
    LIST_COUNT,
} LessonListKind;

typedef struct {
    LessonListKind list; /* LIST_COUNT for no entry */
    uint32_t index;
} LessonItem;

#define NO_ITEM ((LessonItem){LIST_COUNT, 0})

const char *list_key(LessonListKind list);  /* "queues" */
const char *list_noun(LessonListKind list); /* "queue" */
const Json *list_get(const Json *lesson, LessonListKind list);

/* Returns the list that has an entry at this path, or LIST_COUNT. */
LessonListKind list_of(const JsonPath *entry);

const JsonPath *item_json_path(Arena *arena, LessonItem item);
const Json *item_get(const Json *lesson, LessonItem item);
const Json *item_set(Arena *arena, const Json *lesson, LessonItem item, const char *key,
                     const Json *value);
const Json *item_append(Arena *arena, const Json *lesson, LessonListKind list, const Json *entry);

/* Returns NO_ITEM if no entry has this name. */
LessonItem item_named(const Json *lesson, LessonListKind list, const char *name);

/* These return the two labels of an entry in the editor. The detail may be "". */
const char *item_title(Arena *arena, const Json *lesson, LessonItem item);
const char *item_detail(Arena *arena, const Json *lesson, LessonItem item);

/* Appends an example entry that works with the existing ones. It first adds what the entry needs,
 * such as a queue for a consumer. Do not use it for faults or pages. */
const Json *item_add(Arena *arena, const Json *lesson, LessonListKind list);

/* Returns an example fault. Returns NULL if it needs a target, and there is no suitable client. */
const Json *fault_example(Arena *arena, const Json *lesson, FaultKind kind, Micros at_us);

/* Also removes the bindings, consumers and faults that depend on the entry. */
const Json *item_remove(Arena *arena, const Json *lesson, LessonItem item);

/* Also updates every reference in the scenario, and in the pages' conditions, settings and text. */
const Json *item_rename(Arena *arena, const Json *lesson, LessonItem item, const char *name);

/* Returns whether the text is the client's name with a number, such as "shop-2". */
bool is_numbered_after(const Json *client, const char *text);

/* Returns whether the text names this client or one of its instances. */
bool is_name_of(const Json *client, const char *text);

/* Returns a list of the targets that an outage can have, such as "effects.save". */
Json effect_targets(Arena *arena, const Json *lesson);
