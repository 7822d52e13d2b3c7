/* The standard streams. Their text is UTF-8, and a line ends with one newline, on every system. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

bool stream_is_terminal(FILE *stream);

/* How wide its lines are: COLUMNS if that is set, or else the terminal's width. It is 0 for a file
 * or a pipe. */
int stream_columns(FILE *stream);

/* Writes whole characters to stdout or stderr. ferror tells of a failure. */
void stream_write(FILE *stream, const char *text, size_t size_bytes);

/* The next byte of standard input, or EOF. */
int input_read_byte(void);
