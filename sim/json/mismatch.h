/* Saying what a value should have been. */
#pragma once

#include "json/type.h"

/* Reports that the value is of the wrong kind for the type, or outside its range. */
void report_mismatch(const Reader *reader, const Json *json, const Type *type);

void report_bad_time(const Reader *reader, const Json *json, TimeProblem problem);
