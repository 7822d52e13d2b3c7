/* What is wrong with a file, and where. Problems are data: a terminal prints them, and the window
 * shows them. A zeroed Problems is empty and ready for use. It owns all of its text, so it may
 * outlive the file's arena. */
#pragma once

#include "json/json.h"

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
    MOST_PROBLEMS_KEPT = 500 /* of each severity; further ones are only counted */
};

typedef struct {
    ARRAY(Problem) list; /* in file order. The same message at the same place is listed once */
    uint32_t errors;     /* as reported, repeats included: it rises whenever a read fails */
    uint32_t warnings;
    bool cut_short; /* there were more than are kept */
    uint32_t kept[SEVERITY_WARNING + 1];
    Arena arena;
} Problems;

/* These point at a value, or at its key. `at` may be NULL. */
void problem_error(Problems *problems, const Json *at, const char *format, ...) PRINTF_LIKE(3);
void problem_warning(Problems *problems, const Json *at, const char *format, ...) PRINTF_LIKE(3);
void problem_at_key(Problems *problems, Severity severity, const Json *at, const char *format, ...)
    PRINTF_LIKE(4);

/* An error about a file as a whole. */
void problem_in_file(Problems *problems, const char *file, const char *format, ...) PRINTF_LIKE(3);

/* Whether a further one would still be listed, and so is worth a search for a suggestion. */
bool problems_have_room(const Problems *problems, Severity severity);

/* Copies the errors of `from`, each with `ending` added to its message. */
void problems_take_errors(Problems *problems, const Problems *from, const char *ending);

/* Appends each as `file:line:column: error: message`, the source line and a caret. */
void problems_describe(const Problems *problems, Text *out);

void problems_free(Problems *problems);
