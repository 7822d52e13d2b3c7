/* Reports errors and warnings that point at a place in a JSON file. */
#pragma once

#include "base/problems.h"
#include "json/json.h"

/* The problem points at the value `at`, or at its key if `at_key` is true. `at` may be NULL. */
void problem_at(Problems *problems, Severity severity, const Json *at, bool at_key,
                const char *format, ...) PRINTF_LIKE(5);

#define problem_error(problems, at, ...)                                                           \
    problem_at(problems, SEVERITY_ERROR, at, false, __VA_ARGS__)
#define problem_warning(problems, at, ...)                                                         \
    problem_at(problems, SEVERITY_WARNING, at, false, __VA_ARGS__)
#define problem_at_key(problems, severity, at, ...)                                                \
    problem_at(problems, severity, at, true, __VA_ARGS__)
