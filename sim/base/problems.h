/* The one way to report errors. A function that can fail takes a `Problems *` as its last argument,
 * or a JsonReader that holds one. It adds what went wrong, and returns false or NULL.
 *
 * Problems are data: a terminal prints them, and the window shows them. A zeroed Problems is empty.
 * It owns all of its text. json/located_problems.h adds problems that point into a file. */
#pragma once

#include "base/arena.h"

typedef enum {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
} Severity;

typedef struct {
    Severity severity;
    const char *file;    /* or the setting, "--set duration=5"; "acklab" if there is no place */
    uint32_t line;       /* from 1; 0 if it has no place within a file */
    uint32_t column;     /* from 1, in characters */
    const char *message; /* what is wrong, and what would be right */
    const char *excerpt; /* the source line, shortened if long; "" if there is none */
    uint32_t caret;      /* how many characters of the excerpt come before the place */
} Problem;

enum {
    MAX_PROBLEMS_KEPT = 500 /* of each severity; further ones are only counted */
};

typedef struct {
    ARRAY(Problem) list; /* in file order. The same message at the same place is listed once */
    uint32_t errors;     /* counts repeats too, so it rises whenever a read fails */
    uint32_t warnings;
    bool cut_short; /* there were more than are kept */
    uint32_t kept[SEVERITY_WARNING + 1];
    Arena arena;
} Problems;

/* Adds an error that has no place, and returns false. `problems` is NULL if the caller of the
 * failing function does not want the reason. */
bool problem_add(Problems *problems, const char *format, ...) PRINTF_LIKE(2);

/* Adds a problem with the severity and the place of `problem`, whose text it copies. */
void problem_vadd(Problems *problems, Problem problem, const char *format, va_list arguments)
    VPRINTF_LIKE(3);

/* The message of the first error, or NULL if there is none. Valid until problems_free. */
const char *problems_first(const Problems *problems);

/* An error about a file as a whole. */
void problem_in_file(Problems *problems, const char *file, const char *format, ...) PRINTF_LIKE(3);

/* Whether another problem would still be listed. If not, do not look for a suggestion. */
bool problems_have_room(const Problems *problems, Severity severity);

/* Copies the errors of `from`, each with `ending` added to its message. */
void problems_take_errors(Problems *problems, const Problems *from, const char *ending);

/* Appends each as `file:line:column: error: message`, the source line and a caret. */
void problems_describe(const Problems *problems, Text *out);

void problems_free(Problems *problems);
