/* Saying what a value should have been. */
#pragma once

#include "json/field_tables.h"

/* Reports that the value is of the wrong kind for the type, or outside its range. */
void report_mismatch(const JsonReader *reader, const Json *json, const JsonType *type);

void report_bad_time(const JsonReader *reader, const Json *json, TimeProblem problem);
