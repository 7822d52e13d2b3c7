/* Finding out whether a standard stream is a terminal. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

bool stream_is_terminal(FILE *stream);

/* How wide its lines are: COLUMNS if that is set, or else the terminal's width. It is 0 for a file
 * or a pipe. */
int stream_columns(FILE *stream);
