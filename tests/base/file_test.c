/* Files, and text on its way to a person. */
#include "base/file.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/suggest.h"
#include "base/utf8.h"
#include "testing.h"

static void assert_holds(const char *path, const char *content) {
    Text text = {0};
    assert_null(file_read(path, 100, &text));
    assert_string_equal(text_string(&text), content);
    array_free(&text);
}

TEST(creating_refuses_what_exists) {
    const char *path = scratch_path("created");
    assert_null(file_create(path, "one", 3));
    assert_string_equal(file_create(path, "two", 3), "File exists");
    assert_holds(path, "one");
}

TEST(replacing_keeps_a_link_and_the_permissions) {
    const char *path = scratch_file("target", "old");
    const char *link = scratch_path("link");
    assert_int_equal(chmod(path, 0600), 0);
    assert_int_equal(symlink(path, link), 0);
    assert_null(file_replace(link, "new", 3));
    assert_holds(path, "new");
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_non_null(file_replace(scratch_path("."), "x", 1));
}

TEST(reading_stops_just_past_the_limit) {
    Text text = {0};
    assert_null(file_read(scratch_file("long", "0123456789"), 4, &text));
    assert_int_equal(text.count, 5);
    assert_string_equal(file_read(scratch_path("none"), 4, &text), "No such file or directory");
    array_free(&text);
}

TEST(a_folder_is_listed_in_order_without_hidden_files) {
    assert_null(folder_create(scratch_path("deep/folder")));
    assert_null(folder_create(scratch_path("deep/folder/")));
    scratch_file("deep/folder/b", "");
    scratch_file("deep/folder/a", "");
    scratch_file("deep/folder/.hidden", "");
    Arena arena = {0};
    Paths paths;
    assert_null(folder_list(&arena, scratch_path("deep/folder"), &paths));
    assert_int_equal(paths.count, 2);
    assert_string_equal(paths.items[0], scratch_path("deep/folder/a"));
    assert_non_null(folder_create(scratch_path("deep/folder/a/within")));
    arena_free(&arena);
}

TEST(safe_text_spells_out_what_a_terminal_would_obey) {
    Text text = {0};
    text_add_safe(&text, "é\t\n\x1b[0m\r\xc2\x9b\xff\xed\xa0\x80");
    assert_string_equal(text_string(&text),
                        "é\t\n\\u001b[0m\\u000d\\u009b\uFFFD\uFFFD\uFFFD\uFFFD");
    array_free(&text);
}

static HintText hint_for(const char *typed) {
    Suggestion suggestion = {.typed = typed};
    suggestion_offer(&suggestion, "prefetch");
    suggestion_offer(&suggestion, "auto_ack");
    return suggestion_hint(&suggestion);
}

TEST(a_suggestion_is_near_or_else_lists_the_choices) {
    assert_string_equal(hint_for("prefecth").text, "; did you mean \"prefetch\"?");
    assert_string_equal(hint_for("prefetch_count").text, "; did you mean \"prefetch\"?");
    assert_string_equal(hint_for("Auto-Ack").text, "; did you mean \"auto_ack\"?");
    assert_string_equal(hint_for("qos").text, "; use \"prefetch\" or \"auto_ack\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creating_refuses_what_exists),
        cmocka_unit_test(replacing_keeps_a_link_and_the_permissions),
        cmocka_unit_test(reading_stops_just_past_the_limit),
        cmocka_unit_test(a_folder_is_listed_in_order_without_hidden_files),
        cmocka_unit_test(safe_text_spells_out_what_a_terminal_would_obey),
        cmocka_unit_test(a_suggestion_is_near_or_else_lists_the_choices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
