/* Writes all the output of the commands. It escapes control characters, which could come from a
 * file. It also notices a failed write, after which the program exits with status 2. */
#pragma once

#include "json/located_problems.h"

/* These write to standard output. */
void print(const char *format, ...) PRINTF_LIKE(1);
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

/* These write to standard error. The first two add `acklab: error: ` or `acklab: warning: `. */
void print_failure(const char *format, ...) PRINTF_LIKE(1);
void print_warning(const char *format, ...) PRINTF_LIKE(1);
void print_problems(const Problems *problems);
void print_and_free_problems(Problems *problems);

/* If standard error is a terminal, replaces its current line. "" clears the line. */
void print_progress(const char *text);
