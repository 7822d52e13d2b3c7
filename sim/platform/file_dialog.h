/* Choosing a file. The window always asks for a typed path. A system that has a file dialog shows
 * it as well, and the chosen path becomes the answer. */
#pragma once

#include "base/arena.h"

typedef enum {
    FILE_NOT_WANTED,
    FILE_TO_OPEN,
    FILE_TO_SAVE,
} FilePurpose;

/* `path` is NULL if the user cancelled. */
typedef void FileChosen(void *context, const char *path);

/* Does not wait. If the system has a file dialog, `chosen` is called once, now or between two
 * frames. If it has none, `chosen` is never called. */
void file_dialog_open(FilePurpose purpose, const char *suggested_path, FileChosen *chosen,
                      void *context);

/* The path that the user means by what they typed, in the arena. */
const char *file_dialog_typed_path(Arena *arena, const char *typed);
