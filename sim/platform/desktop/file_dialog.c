/* Choosing a file on the desktop. SDL2 has no file dialog, so the user types the path. */
#include "platform/file_dialog.h"

#include "base/text/text.h"
#include "platform/folders.h"

void file_dialog_open(FilePurpose purpose, const char *suggested_path, FileChosen *chosen,
                      void *context) {
    (void)purpose;
    (void)suggested_path;
    (void)chosen;
    (void)context;
}

/* People type "~/" because a shell expands it. */
const char *file_dialog_typed_path(Arena *arena, const char *typed) {
    const char *home = home_folder();
    return home && starts_with(typed, "~/") ? arena_format(arena, "%s%s", home, typed + 1)
                                            : arena_string(arena, typed);
}
