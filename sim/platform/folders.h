/* Where the files of acklab and of its user are. */
#pragma once

#include "base/arena.h"

/* The folder of the bundled lessons and assets. This path and the next are in the arena. */
const char *share_folder(Arena *arena);

/* The folder for progress, preferences and recovery copies. It may not exist yet. */
const char *data_folder(Arena *arena);

/* NULL if the user has none. */
const char *home_folder(void);
