/* Problems that point at a place in a JSON file. */
#pragma once

#include "base/problems.h"
#include "json/json.h"

/* These point at a value, or at its key. `at` may be NULL. */
void problem_error(Problems *problems, const Json *at, const char *format, ...) PRINTF_LIKE(3);
void problem_warning(Problems *problems, const Json *at, const char *format, ...) PRINTF_LIKE(3);
void problem_at_key(Problems *problems, Severity severity, const Json *at, const char *format, ...)
    PRINTF_LIKE(4);
