/* Field types that several parts of a lesson share. */
#pragma once

#include "history/search.h"
#include "json/type.h"

/* A `const char *`: one short line, such as a title or a label. */
extern const Type LABEL_TYPE;

/* For LATER_AT: a string, or a list of them. */
extern const Type NAMES_TYPE;

/* For LATER_AT: a condition in which a setting, "{consumers.worker.prefetch}", may stand for a
 * number. */
extern const Type CLAIM_TYPE;

/* For LATER_AT: which faults a search tries. See search_plan_read. */
extern const Type SEARCH_TYPE;

typedef SLICE(Json) JsonItems;

/* The items of a list; or else the value alone, or none if it is NULL. */
JsonItems one_or_many(const Json *json);

/* As JSON on one line, in the arena. */
const char *json_line(Arena *arena, const Json *json);

/* A string's text, or any other value as JSON: what a label that is written 10 reads as. */
const char *json_label(Arena *arena, const Json *json);

/* The scenario's JSON with one path, or each of a list of them, set to the value. */
const Json *scenario_set_paths(const Reader *reader, const Json *scenario, const Json *paths,
                               Json value);

/* Of an object that has been read as `type`: whether that member had no error, or is absent and not
 * just misspelt. It is read again, which lists no error twice. */
bool member_is_sound(const Reader *reader, const Json *object, const Type *type, const char *key);

/* Reports a value of NAMES_TYPE that is not one. NULL is fine. */
void names_check(const Reader *reader, const Json *names);

/* NULL leaves the plan as it is. */
void search_plan_read(const Reader *reader, const Scenario *scenario, const Json *json,
                      SearchPlan *plan);
