/* What the implementations for different systems share. No other part uses these. */
#pragma once

#include <stdio.h>

#include "base/arena.h"

/* A save first writes a file whose name is this, the id of the process, and ".tmp". */
#define TEMPORARY_PREFIX ".acklab-"

const char *temporary_path(Arena *arena, const char *folder, long process_id);

/* Whether the file has exactly these bytes. */
bool file_holds(const char *path, const void *bytes, size_t size_bytes);

/* Compares two items of an array of paths. */
int compare_paths(const void *a, const void *b);

/* Each system implements this one. It is 0 for a file or a pipe. */
int terminal_columns(FILE *stream);
