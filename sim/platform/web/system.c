/* The part of the browser's platform that is written in C. The rest is in library.js. The files are
 * in memory, and posix/ reads and writes them. */
#include <errno.h>
#include <sys/file.h>

#include "platform/clipboard.h"
#include "platform/file.h"
#include "platform/file_dialog.h"
#include "platform/folders.h"
#include "platform/system_font.h"
#include "platform/web/page.h"

/* A page cannot read the clipboard when it likes. The browser itself pastes into the page's field.
 */
void clipboard_read(Text *out) {
    (void)out;
}

/* The user never sees the paths, so the window's own dialog closes at once. Each save gets a new
 * folder, and the page downloads what is written there. */
void file_dialog_open(FilePurpose purpose, const char *suggested_path, FileChosen *chosen,
                      void *context) {
    static unsigned saves;
    if (purpose == FILE_TO_OPEN) {
        chosen(context, NULL);
        page_pick(PICK_FILE);
        return;
    }
    Arena arena = {0};
    const char *folder = arena_format(&arena, "/downloads/%u", ++saves);
    folder_create(folder, NULL);
    chosen(context, path_join(&arena, folder, path_name(suggested_path)));
    arena_free(&arena);
}

const char *file_dialog_typed_path(Arena *arena, const char *typed) {
    return arena_string(arena, typed);
}

/* The page unpacks the bundled files there. Under Node, run the program in its build folder. */
const char *share_folder(Arena *arena) {
    return path_resolved(arena, "share/acklab");
}

/* A page cannot read the system's font files. See page_draw_text. */
/* NOLINTNEXTLINE(readability-non-const-parameter): other platforms write to it */
bool system_font_find(uint32_t character, Text *path, long *face_index) {
    (void)character, (void)path, (void)face_index;
    return false;
}

/* Emscripten's own always succeeds. acklab only ever asks for an exclusive lock, with no wait. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc uses reserved names */
int flock(int descriptor, int operation) {
    (void)operation;
    errno = EWOULDBLOCK;
    return page_try_lock(descriptor) ? 0 : -1;
}
