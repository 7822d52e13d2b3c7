/* Reading a handler's steps, and what publishers have in common with them. */
#pragma once

#include "scenario/reader/draft.h"

extern const JsonType TIME_DISTRIBUTION_TYPE; /* a Span */
extern const JsonType PROPERTIES_TYPE;        /* for FIELDS_AT, into a copy of NO_PROPERTIES */

#define NO_PROPERTIES                                                                              \
    { .priority = PRIORITY_UNSET }

typedef void StepVisit(const Step *step, const Json *json, void *context);

/* Every step, those within branches too, with what the file wrote for it. */
void steps_each(Steps steps, const Json *json, StepVisit *visit, void *context);

/* Fills in each step's `next`. */
void steps_link(Steps steps);
