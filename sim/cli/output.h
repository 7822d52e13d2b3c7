/* Writes all the output of the commands. It escapes control characters, which could come from a
 * file. It also notices a failed write, after which the program exits with status 2. */
#pragma once

#include "json/located_problems.h"

/* With a severity, writes "acklab: SEVERITY: ..." and a newline to standard error. */
void print_formatted(const char *severity, const char *format, ...) PRINTF_LIKE(2);

/* These write to standard output. */
#define print(...) print_formatted(NULL, __VA_ARGS__)
void print_text(const char *text);
void print_json_line(const Json *json);
void print_json_file(const Json *json);

/* Prints the text and a newline. A newline inside the text, as in a name, is escaped. */
void print_one_line(const char *format, ...) PRINTF_LIKE(1);

/* From now on, a line that is wider than the terminal breaks between words. A line is then written
 * when it ends, so flush after a prompt. */
void output_wrap_lines(void);
void output_flush(void);

/* Returns whether a write has failed, so that a long output can stop early. */
bool output_failed(void);

/* Flushes standard output. Returns false after reporting that a write has failed. */
bool output_finish(void);

/* These write to standard error. */
#define print_failure(...) print_formatted("error", __VA_ARGS__)
#define print_warning(...) print_formatted("warning", __VA_ARGS__)
void print_problems(const Problems *problems);
void print_and_free_problems(Problems *problems);

/* If standard error is a terminal, replaces its current line. "" clears the line. */
void print_progress(const char *text);
