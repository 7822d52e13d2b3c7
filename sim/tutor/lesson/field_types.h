/* Defines the field types and helpers that several parts of a lesson share. */
#pragma once

#include "history/search/search.h"
#include "json/field_tables.h"

/* A `const char *`: one short line, such as a title or a label. */
extern const JsonType LABEL_TYPE;

/* A string or a list of strings, which is kept as a `const Json *`. */
extern const JsonType NAMES_TYPE;

/* For DEFERRED_AT: a condition in which a setting, "{consumers.worker.prefetch}", may stand for a
 * number. */
extern const JsonType PAGE_CONDITION_TYPE;

/* For DEFERRED_AT: which faults a search tries. See search_plan_read. */
extern const JsonType SEARCH_TYPE;

typedef SLICE(Json) JsonItems;

/* Returns the items of a list. Any other value is one item, and NULL gives no items. */
JsonItems one_or_many(const Json *json);

/* Prints the value as JSON on one line, into the arena. */
const char *json_line(Arena *arena, const Json *json);

/* Returns the text of a string, or any other value as JSON. So the number 10 has the label "10". */
const char *json_label(Arena *arena, const Json *json);

/* Returns the scenario's JSON with the value set at one path, or at each path of a list. */
const Json *scenario_set_paths(const JsonReader *reader, const Json *scenario, const Json *paths,
                               Json value);

/* Returns whether a member of an object is valid, or is missing without being misspelled. It reads
 * the member a second time, but no error is listed twice. */
bool member_is_valid(const JsonReader *reader, const Json *object, const JsonType *type,
                     const char *key);

/* Reads a value of SEARCH_TYPE. If `json` is NULL, the plan does not change. */
void search_plan_read(const JsonReader *reader, const Scenario *scenario, const Json *json,
                      SearchPlan *plan);
