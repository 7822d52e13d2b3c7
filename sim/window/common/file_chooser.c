#include "window/common/file_chooser.h"

#include <SDL.h>

#include "platform/file.h"

void file_chooser_enter(FileChooser *chooser, const char *folder) {
    Arena arena = {0};
    const char *resolved = path_resolved(&arena, folder);
    text_clear(&chooser->folder);
    text_add(&chooser->folder, resolved);
    chooser->listed = NULL;
    arena_free(&arena);
}

void file_chooser_open(FileChooser *chooser, FilePurpose purpose, const char *path) {
    Arena arena = {0};
    const char *ending = strrchr(path_name(path), '.');
    const bool goes_back =
        path_name(path) == path && path_kind(text_string(&chooser->folder)) == PATH_FOLDER;
    chooser->purpose = purpose;
    SDL_strlcpy(chooser->ending, ending ? ending : ".json", sizeof chooser->ending);
    text_clear(&chooser->warned);
    const int folder_bytes = (int)(path_name(path) - path);
    file_chooser_enter(chooser, goes_back      ? text_string(&chooser->folder)
                                : folder_bytes ? arena_format(&arena, "%.*s", folder_bytes, path)
                                               : ".");
    arena_free(&arena);
}

void file_chooser_free(FileChooser *chooser) {
    array_free(&chooser->folder);
    array_free(&chooser->warned);
    array_free(&chooser->all);
    array_free(&chooser->shown);
    arena_free(&chooser->arena);
}

/* A plain name is in the folder, and so is a path that begins with one of its subfolders. */
const char *file_chooser_path(const FileChooser *chooser, Arena *arena, const char *typed) {
    const char *folder = text_string(&chooser->folder);
    const int first_bytes = (int)strcspn(typed, "/\\");
    const char *first = path_join(arena, folder, arena_format(arena, "%.*s", first_bytes, typed));
    const bool is_inside =
        path_name(typed) == typed || (first_bytes > 0 && path_kind(first) == PATH_FOLDER);
    return is_inside ? path_join(arena, folder, typed) : file_dialog_typed_path(arena, typed);
}

bool file_chooser_lists(const FileChooser *chooser, const char *path) {
    const char *ending = strrchr(path_name(path), '.');
    return ending && SDL_strcasecmp(ending, chooser->ending) == 0;
}

static int folders_first(const void *first, const void *second) {
    const ChooserEntry *a = first;
    const ChooserEntry *b = second;
    if (a->is_folder != b->is_folder) {
        return a->is_folder ? -1 : 1;
    }
    const int order = SDL_strcasecmp(a->path, b->path);
    return order ? order : strcmp(a->path, b->path);
}

static void read_folder(FileChooser *chooser, const char *folder) {
    Arena *arena = &chooser->arena;
    arena_free(arena);
    chooser->listed = arena_string(arena, folder);
    chooser->all.count = 0;
    Paths paths = {0};
    Problems problems = {0};
    chooser->trouble = folder_list(arena, folder, &paths, &problems)
                           ? NULL
                           : arena_string(arena, problems_first(&problems));
    ARRAY_EACH (const char *const, path, &paths) {
        const bool is_folder = path_kind(*path) == PATH_FOLDER;
        if (is_folder || file_chooser_lists(chooser, *path)) {
            array_push(&chooser->all, (ChooserEntry){*path, is_folder});
        }
    }
    array_sort(&chooser->all, folders_first);
    problems_free(&problems);
}

void file_chooser_follow(FileChooser *chooser, const char *typed) {
    Arena arena = {0};
    const char *path = file_chooser_path(chooser, &arena, typed);
    const char *name = path_name(path);
    const char *folder =
        path_resolved(&arena, arena_format(&arena, "%.*s", (int)(name - path), path));
    if (!chooser->listed || strcmp(chooser->listed, folder) != 0) {
        read_folder(chooser, folder);
    }
    const size_t start_bytes = chooser->purpose == FILE_TO_OPEN ? strlen(name) : 0;
    chooser->shown.count = chooser->left_out = 0;
    ARRAY_EACH (const ChooserEntry, entry, &chooser->all) {
        if (start_bytes && SDL_strncasecmp(path_name(entry->path), name, start_bytes) != 0) {
            continue;
        }
        if (chooser->shown.count < MAX_CHOOSER_ENTRIES) {
            array_push(&chooser->shown, *entry);
        } else {
            chooser->left_out++;
        }
    }
    arena_free(&arena);
}
