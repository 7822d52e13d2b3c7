/* The folders of sim/window are layers. This test holds the sources to their order. */
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "platform/file.h"
#include "testing.h"

enum {
    MAX_FILES_IN_FOLDER = 20,
    LARGEST_SOURCE_BYTES = 1 << 20,
};

/* A folder may include itself and the folders that it lists, which must come before it. */
static const struct {
    const char *name;
    const char *includes;
} LAYERS[] = {
    {"common", ""},
    {"playback", "common"},
    {"stage", "common playback"},
    {"panels", "common playback stage"},
    {"inspector", "common playback panels"},
    {"labs", "common"},
    {"lesson", "common playback stage panels inspector labs"},
    {"home", "common labs"},
    {"session", "common playback"},
    {"export", "common playback stage panels session"},
    {"live", "common playback inspector session"},
    {"editor", "common playback session"},
    {"editor_ui", "common playback inspector editor"},
    {"app", "common playback panels labs lesson home session export live editor editor_ui"},
};

static size_t layer_named(const char *name) {
    size_t layer = 0;
    while (layer < COUNT_OF(LAYERS) && strcmp(LAYERS[layer].name, name) != 0) {
        layer++;
    }
    if (layer == COUNT_OF(LAYERS)) {
        fail_msg("sim/window/%s is not in the table of layers", name);
    }
    return layer;
}

static bool may_include(Arena *arena, const char *folder, const char *other) {
    const size_t layer = layer_named(folder);
    const char *listed = arena_format(arena, " %s %s ", folder, LAYERS[layer].includes);
    return layer_named(other) <= layer && strstr(listed, arena_format(arena, " %s ", other));
}

static void check_includes(Arena *arena, const char *folder, const char *path) {
    static const char INCLUDE[] = "#include \"window/";
    Text text = {0};
    assert_true(file_read(path, LARGEST_SOURCE_BYTES, &text, NULL));
    for (const char *at = text_string(&text); (at = strstr(at, INCLUDE));) {
        at += strlen(INCLUDE);
        const char *other = arena_format(arena, "%.*s", (int)strcspn(at, "/\""), at);
        if (!may_include(arena, folder, other)) {
            fail_msg("%s may not include window/%s", path, other);
        }
    }
    array_free(&text);
}

TEST(includes_follow_the_order_of_the_layers) {
    Arena arena = {0};
    Paths folders;
    assert_true(folder_list(&arena, "sim/window", &folders, NULL));
    assert_int_equal(folders.count, COUNT_OF(LAYERS));
    ARRAY_EACH (const char *const, folder, &folders) {
        Paths files;
        assert_true(folder_list(&arena, *folder, &files, NULL));
        assert_in_range(files.count, 1, MAX_FILES_IN_FOLDER);
        ARRAY_EACH (const char *const, file, &files) {
            check_includes(&arena, path_name(*folder), *file);
        }
    }
    assert_true(may_include(&arena, "panels", "playback"));
    assert_false(may_include(&arena, "panels", "app"));
    assert_false(may_include(&arena, "editor_ui", "session"));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(includes_follow_the_order_of_the_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
