#include <SDL.h>

#include "platform/file.h"
#include "platform/folders.h"

/* POSIX has no way to find the running program, so this asks SDL. */
const char *share_folder(Arena *arena) {
    char *base = SDL_GetBasePath();
    const char *built = arena_format(arena, "%sshare/acklab", base ? base : "");
    const char *installed = arena_format(arena, "%s" ACKLAB_SHARE_FROM_BIN, base ? base : "");
    SDL_free(base);
    return path_resolved(arena, path_kind(built) == PATH_FOLDER ? built : installed);
}
