/* All that the commands write to a terminal goes through here, so that no control character from a
 * file reaches it raw, and so that a failed write is noticed: main reports it and exits 2. */
#pragma once

#include "json/located_problems.h"

/* To standard output. */
void print(const char *format, ...) PRINTF_LIKE(1);
void print_text(const char *text);
void print_json_line(const Json *json);
void print_json_file(const Json *json);

/* Adds the newline. One within the text, as a name may hold, is spelled out. */
void print_one_line(const char *format, ...) PRINTF_LIKE(1);

/* Whether a write has failed, so that a long output can stop early. */
bool output_failed(void);

/* For main: flushes standard output, and returns false after reporting a write that failed. */
bool output_finish(void);

/* To standard error: `acklab: error: ...` or `acklab: warning: ...`, with a newline. */
void print_failure(const char *format, ...) PRINTF_LIKE(1);
void print_warning(const char *format, ...) PRINTF_LIKE(1);
void print_problems(const Problems *problems);

/* One line on standard error, which the next replaces and "" clears; only if that is a terminal. */
void print_progress(const char *text);
