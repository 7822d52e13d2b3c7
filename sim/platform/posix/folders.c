#include "platform/folders.h"

const char *home_folder(void) {
    return getenv("HOME");
}

/* SDL_GetPrefPath gives the same, but creates the folder, which most commands never use. The
 * XDG specification says that a relative path must be ignored. */
const char *data_folder(Arena *arena) {
    const char *data = getenv("XDG_DATA_HOME");
    const char *home = home_folder();
    return data && *data == '/' ? arena_format(arena, "%s/acklab", data)
                                : arena_format(arena, "%s/.local/share/acklab", home ? home : ".");
}
