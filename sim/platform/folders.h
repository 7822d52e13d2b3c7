/* Where the files of acklab and of its user are. */
#pragma once

#include "base/arena.h"

/* The bundled lessons and assets. The path is in the arena. */
const char *share_folder(Arena *arena);

/* Progress, preferences and recovery copies. It may not exist yet. The path is in the arena. */
const char *data_folder(Arena *arena);

/* NULL if the user has none. */
const char *home_folder(void);
