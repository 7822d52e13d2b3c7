/* Field types that several parts of a lesson share. */
#pragma once

#include "history/search.h"
#include "json/type.h"

/* A `const char *`: one short line, such as a title or a label. */
extern const Type LABEL_TYPE;

/* For LATER_AT: a string, or a list of them. */
extern const Type NAMES_TYPE;

/* For LATER_AT: which faults a search tries. See search_plan_read. */
extern const Type SEARCH_TYPE;

typedef SLICE(Json) JsonItems;

/* The items of a list; or else the value alone, or none if it is NULL. */
JsonItems one_or_many(const Json *json);

/* NULL leaves the plan as it is. */
void search_plan_read(const Reader *reader, const Scenario *scenario, const Json *json,
                      SearchPlan *plan);
