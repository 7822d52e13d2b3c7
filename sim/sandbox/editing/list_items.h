/* The things that a lesson has lists of, and how each is added, removed and renamed. An edit
 * returns the changed lesson, in the arena; whether that is a valid one is for the reader to say.
 */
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

/* The list that the place is an entry of, or LIST_COUNT. */
LessonListKind list_of(const JsonPath *entry);

const JsonPath *item_json_path(Arena *arena, LessonItem item);
const Json *item_get(const Json *lesson, LessonItem item);

/* NO_ITEM if the list has none of that name. */
LessonItem item_named(const Json *lesson, LessonListKind list, const char *name);

/* Its name, or what it does; and a few words more, which may be "". */
const char *item_title(Arena *arena, const Json *lesson, LessonItem item);
const char *item_detail(Arena *arena, const Json *lesson, LessonItem item);

/* Appends one that works with what is there, and first anything that it cannot do without. Not for
 * faults or pages. */
const Json *item_add(Arena *arena, const Json *lesson, LessonListKind list);

/* One that strikes a fitting client, if it needs any. NULL if there is no such client. */
const Json *fault_example(Arena *arena, const Json *lesson, FaultKind kind, Micros at_us);

/* The bindings, consumers and faults that depend on it go too. */
const Json *item_remove(Arena *arena, const Json *lesson, LessonItem item);

/* Every reference follows: in the scenario, and in the pages' conditions, settings and text. */
const Json *item_rename(Arena *arena, const Json *lesson, LessonItem item, const char *name);

/* Whether the text is that client's name and a number, as a message's id is: "shop-2". */
bool is_numbered_after(const Json *client, const char *text);

/* Whether the text names that client, or one of its instances. */
bool is_name_of(const Json *client, const char *text);
