/* The rules of the tree that a program can check. docs/architecture.md is their source. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "platform/file.h"
#include "testing.h"

enum {
    LONGEST_FILE_LINES = 600,
    LARGEST_SOURCE_BYTES = 1 << 20,
};

static const char *read_whole(Arena *arena, const char *path) {
    Text text = {0};
    assert_true(file_read(path, LARGEST_SOURCE_BYTES, &text, NULL));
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

/* The portable part of ISO C, and the libraries that the table of parts names. */
static bool is_portable_header(const char *line) {
    static const char *const PORTABLE =
        " assert.h ctype.h errno.h float.h inttypes.h limits.h "
        "math.h stdalign.h stdarg.h stdbool.h "
        "stddef.h stdint.h stdio.h stdlib.h string.h SDL.h "
        "SDL_ttf.h amqp.h cjson/cJSON.h gif_lib.h pcre2.h png.h utf8proc.h ";
    char name[64];
    char word[68];
    if (sscanf(line, "#include <%63[^>]", name) != 1) {
        return true;
    }
    snprintf(word, sizeof word, " %s ", name);
    return strstr(PORTABLE, word) != NULL;
}

/* A function of those headers that still depends on the system, if the source calls one. */
static const char *system_call_in(const char *source) {
    static const char *const CALLS[] = {
        "getenv(",          "SDL_getenv(",     "system(",
        "fopen(",           "freopen(",        "rename(",
        "remove(",          "tmpfile(",        "isatty(",
        "signal(",          "time(",           "timespec_get(",
        "gmtime(",          "localtime(",      "SDL_GetBasePath(",
        "SDL_GetPrefPath(", "SDL_RWFromFile(", "qsort(",
    };
    for (size_t i = 0; i < COUNT_OF(CALLS); i++) {
        for (const char *at = source; (at = strstr(at, CALLS[i])); at++) {
            if (at == source || !(isalnum((unsigned char)at[-1]) || at[-1] == '_')) {
                return CALLS[i];
            }
        }
    }
    return NULL;
}

static void check_source(Arena *arena, const char *manual, const char *part, const char *path) {
    const char *source = read_whole(arena, path);
    const bool is_platform = strcmp(part, "platform") == 0;
    if (!is_platform && system_call_in(source)) {
        fail_msg("%s calls %s), which belongs in sim/platform", path, system_call_in(source));
    }
    uint32_t lines = 0;
    for (const char *line = source; *line; line += strcspn(line, "\n") + 1) {
        const char *name = *line == '#' ? included_by(arena, line) : NULL;
        const bool desktop_sdl =
            name && strcmp(name, "SDL2") == 0 && starts_with(path, "sim/platform/desktop");
        if (name && !desktop_sdl && !may_include(arena, manual, part, name)) {
            fail_msg("%s includes %s", path, name);
        }
        if (*line == '#' && !is_platform && !is_portable_header(line)) {
            fail_msg("%s:%u includes a system header, which belongs in sim/platform", path,
                     lines + 1);
        }
        lines++;
    }
    if (lines > LONGEST_FILE_LINES) {
        fail_msg("%s has %u lines", path, lines);
    }
}

/* Returns how many files it has checked. */
static uint32_t check_path(Arena *arena, const char *manual, const char *part, const char *path) {
    Paths entries;
    if (!folder_list(arena, path, &entries, NULL)) {
        check_source(arena, manual, part, path);
        return 1;
    }
    uint32_t checked = 0;
    ARRAY_EACH (const char *const, entry, &entries) {
        checked += check_path(arena, manual, part, *entry);
    }
    return checked;
}

TEST(each_part_includes_only_what_the_table_allows) {
    Arena arena = {0};
    const char *manual = read_whole(&arena, "docs/architecture.md");
    Paths parts;
    uint32_t checked = check_path(&arena, manual, "cli", "sim/main.c");
    assert_true(folder_list(&arena, "sim", &parts, NULL));
    ARRAY_EACH (const char *const, part, &parts) {
        if (path_kind(*part) == PATH_FOLDER) {
            checked += check_path(&arena, manual, path_name(*part), *part);
        }
    }
    assert_true(checked > 100);
    assert_false(may_include(&arena, manual, "broker", "world"));
    assert_false(may_include(&arena, manual, "broker", "platform"));
    assert_false(may_include(&arena, manual, "tutor", "SDL2"));
    arena_free(&arena);
}

TEST(uses_of_the_system_are_recognised) {
    assert_false(is_portable_header("#include <unistd.h>"));
    assert_false(is_portable_header("#include <signal.h>"));
    assert_true(is_portable_header("#include <stdio.h>"));
    assert_string_equal(system_call_in("home = getenv(name);"), "getenv(");
    assert_null(system_call_in("array_remove(&list, 0);"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_includes_only_what_the_table_allows),
        cmocka_unit_test(uses_of_the_system_are_recognised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
