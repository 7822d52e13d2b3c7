/* A place in a lesson's JSON, with the type that the field tables give it. Nothing need be there.
 * Places and changed values belong to the arena that is passed. */
#pragma once

#include "json/type.h"

typedef struct Place Place;

struct Place {
    const Place *parent; /* NULL for the whole file */
    const char *key;     /* NULL for an item of a list */
    uint32_t index;
    const Type *type;
    const char *about; /* NULL if no table has it */
    bool required;
};

extern const Place WHOLE_LESSON;

const Place *place_in(Arena *arena, const Place *object, const char *key);
const Place *place_at(Arena *arena, const Place *list, uint32_t index);
const Place *place_in_scenario(Arena *arena, const char *key);
const Place *place_keep(Arena *arena, const Place *place);

/* Whether it has that key. */
bool place_is(const Place *place, const char *key);

/* NULL if the lesson says nothing there. */
const Json *place_get(const Json *lesson, const Place *place);

/* The lesson with that value there; with NULL, without any. An index past the end appends. */
const Json *place_set(Arena *arena, const Json *lesson, const Place *place, const Json *value);

/* As a setting names it: "consumers.worker.prefetch". NULL if it is not within the scenario. */
const char *place_path(Arena *arena, const Json *lesson, const Place *place);

/* 0 for NULL. */
static inline uint32_t json_count(const Json *json) {
    return json ? json->children.count : 0;
}

/* JSON that the program itself wrote, and that is therefore well formed. */
const Json *json_literal(Arena *arena, const char *text);
