/* Field types that several parts of a lesson share. */
#pragma once

#include "history/search/search.h"
#include "json/field_tables.h"

/* A `const char *`: one short line, such as a title or a label. */
extern const JsonType LABEL_TYPE;

/* For DEFERRED_AT: a string, or a list of them. */
extern const JsonType NAMES_TYPE;

/* For DEFERRED_AT: a condition in which a setting, "{consumers.worker.prefetch}", may stand for a
 * number. */
extern const JsonType PAGE_CONDITION_TYPE;

/* For DEFERRED_AT: which faults a search tries. See search_plan_read. */
extern const JsonType SEARCH_TYPE;

typedef SLICE(Json) JsonItems;

/* The items of a list; or else the value alone, or none if it is NULL. */
JsonItems one_or_many(const Json *json);

/* As JSON on one line, in the arena. */
const char *json_line(Arena *arena, const Json *json);

/* A string's text, or any other value as JSON: what a label that is written 10 reads as. */
const char *json_label(Arena *arena, const Json *json);

/* The scenario's JSON with one path, or each of a list of them, set to the value. */
const Json *scenario_set_paths(const JsonReader *reader, const Json *scenario, const Json *paths,
                               Json value);

/* Of an object that has been read as `type`: whether that member had no error, or is absent and not
 * just misspelt. It is read again, which lists no error twice. */
bool member_is_valid(const JsonReader *reader, const Json *object, const JsonType *type,
                     const char *key);

/* Reports a value of NAMES_TYPE that is not one. NULL is fine. */
void names_check(const JsonReader *reader, const Json *names);

/* NULL leaves the plan as it is. */
void search_plan_read(const JsonReader *reader, const Scenario *scenario, const Json *json,
                      SearchPlan *plan);
