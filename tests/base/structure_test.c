/* The rules of the tree that a program can check. docs/architecture.md is their source. */
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "testing.h"

enum {
    LONGEST_FILE_LINES = 600,
    LARGEST_SOURCE_BYTES = 1 << 20,
};

static const char *read_whole(Arena *arena, const char *path) {
    Text text = {0};
    assert_null(file_read(path, LARGEST_SOURCE_BYTES, &text));
    const char *copy = arena_string(arena, text_string(&text));
    array_free(&text);
    return copy;
}

/* The last cell of the part's row in the table of parts. */
static const char *listed_for(Arena *arena, const char *manual, const char *part) {
    const char *row = strstr(manual, arena_format(arena, "\n| `%s/` |", part));
    if (!row) {
        fail_msg("docs/architecture.md has no row for %s/", part);
        return "";
    }
    char *line = arena_format(arena, "%.*s", (int)strcspn(row + 1, "\n") - 1, row + 1);
    return strrchr(line, '|');
}

/* A part may also include what those that it lists may. */
static bool may_include(Arena *arena, const char *manual, const char *part, const char *name) {
    const char *listed = listed_for(arena, manual, part);
    if (strcmp(part, name) == 0 || strcmp(name, "base") == 0 ||
        (*name < 'a' && strstr(listed, name))) {
        return true;
    }
    char other[32];
    for (int used = 0; sscanf(listed, "%*[^`]`%31[^`]`%n", other, &used) == 1; listed += used) {
        if (may_include(arena, manual, other, name)) {
            return true;
        }
    }
    return false;
}

/* The part or the library that an include line names; NULL for a header of the system's. */
static const char *included_by(Arena *arena, const char *line) {
    char name[64];
    if (sscanf(line, "#include \"%63[^/\"]", name) == 1) {
        return arena_string(arena, name);
    }
    if (sscanf(line, "#include <%63[^>]", name) != 1) {
        return NULL;
    }
    return strstr(name, "SDL") ? "SDL2" : strstr(name, "pcre2") ? "PCRE2" : NULL;
}

static void check_source(Arena *arena, const char *manual, const char *part, const char *path) {
    uint32_t lines = 0;
    for (const char *line = read_whole(arena, path); *line; line += strcspn(line, "\n") + 1) {
        const char *name = *line == '#' ? included_by(arena, line) : NULL;
        if (name && !may_include(arena, manual, part, name)) {
            fail_msg("%s includes %s", path, name);
        }
        lines++;
    }
    if (lines > LONGEST_FILE_LINES) {
        fail_msg("%s has %u lines", path, lines);
    }
}

TEST(each_part_includes_only_what_the_table_allows) {
    Arena arena = {0};
    const char *manual = read_whole(&arena, "docs/architecture.md");
    Paths parts;
    uint32_t checked = 0;
    assert_null(folder_list(&arena, "sim", &parts));
    ARRAY_EACH (const char *const, part, &parts) {
        Paths files = {0};
        if (path_kind(*part) == PATH_FOLDER) {
            assert_null(folder_list(&arena, *part, &files));
        }
        ARRAY_EACH (const char *const, file, &files) {
            check_source(&arena, manual, path_name(*part), *file);
            checked++;
        }
    }
    assert_true(checked > 100);
    assert_false(may_include(&arena, manual, "broker", "world"));
    assert_false(may_include(&arena, manual, "tutor", "SDL2"));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_includes_only_what_the_table_allows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
