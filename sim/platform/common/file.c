#include "platform/file.h"

#include "platform/common/shared.h"

const char *path_join(Arena *arena, const char *folder, const char *name) {
    return arena_format(arena, "%s%s%s", folder, *path_name(folder) ? "/" : "", name);
}

const char *path_folder(Arena *arena, const char *path) {
    return path_resolved(arena, arena_format(arena, "%.*s.", (int)(path_name(path) - path), path));
}

const char *temporary_path(Arena *arena, const char *folder, long process_id) {
    return arena_format(arena, "%s/" TEMPORARY_PREFIX "%ld.tmp", folder, process_id);
}

bool file_holds(const char *path, const void *bytes, size_t size_bytes) {
    Text text = {0};
    const bool same = file_read(path, size_bytes, &text, NULL) && text.count == size_bytes &&
                      (size_bytes == 0 || memcmp(text.items, bytes, size_bytes) == 0);
    array_free(&text);
    return same;
}

int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}
