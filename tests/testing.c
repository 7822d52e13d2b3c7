#include "testing.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>

#include "base/arena.h"

static char scratch_folder[] = BUILD_DIR "/scratch-XXXXXX";
static Arena scratch_paths;

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) {
        fail_msg("\"%s\" is not in:\n%s", part, text);
    }
}

void assert_lacks(const char *text, const char *part) {
    if (strstr(text, part)) {
        fail_msg("\"%s\" is in:\n%s", part, text);
    }
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    arena_free(&scratch_paths);
}

const char *scratch_path(const char *name) {
    if (scratch_paths.size_bytes == 0) {
        assert_non_null(mkdtemp(scratch_folder));
        atexit(remove_scratch);
    }
    return arena_format(&scratch_paths, "%s/%s", scratch_folder, name);
}

const char *scratch_file(const char *name, const char *content) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(content, file);
    assert_int_equal(fclose(file), 0);
    return path;
}
