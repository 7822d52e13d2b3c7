/* Files, and text on its way to a person. */
#include "platform/file.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text/did_you_mean.h"
#include "base/text/utf8.h"
#include "testing.h"

static void assert_holds(const char *path, const char *content) {
    Text text = {0};
    assert_true(file_read(path, 100, &text, NULL));
    assert_string_equal(text_string(&text), content);
    array_free(&text);
}

static Problems problems;

static void assert_fails(bool succeeded, const char *reason) {
    assert_false(succeeded);
    assert_string_equal(problems_first(&problems), reason);
    problems_free(&problems);
}

TEST(creating_refuses_what_exists) {
    const char *path = scratch_path("created");
    assert_true(file_create(path, "one", 3, NULL));
    assert_fails(file_create(path, "two", 3, &problems), "File exists");
    assert_holds(path, "one");
}

TEST(replacing_keeps_a_link_and_the_permissions) {
    const char *path = scratch_file("target", "old");
    const char *link = scratch_path("link");
    assert_int_equal(chmod(path, 0600), 0);
    assert_int_equal(symlink(path, link), 0);
    assert_true(file_replace(link, "new", 3, NULL));
    assert_holds(path, "new");
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_false(file_replace(scratch_path("."), "x", 1, NULL));
}

static bool is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

TEST(a_link_whose_target_is_absent_stays_a_link) {
    const char *link = scratch_path("to-disk");
    assert_int_equal(symlink("disk/file", link), 0);
    assert_fails(file_replace(link, "new", 3, &problems), "No such file or directory");
    assert_fails(file_create(link, "new", 3, &problems), "File exists");
    assert_true(folder_create(scratch_path("disk"), NULL));
    assert_true(file_replace(link, "new", 3, NULL));
    assert_holds(scratch_path("disk/file"), "new");
    assert_true(is_link(link));
    const char *loop = scratch_path("loop");
    assert_int_equal(symlink("loop", loop), 0);
    assert_false(file_replace(loop, "new", 3, NULL));
    assert_true(is_link(loop));
}

TEST(replacing_with_the_same_bytes_writes_nothing) {
    const char *path = scratch_file("same", "old");
    const uint64_t stamp = file_stamp(path);
    assert_true(file_replace(path, "old", 3, NULL));
    assert_int_equal(file_stamp(path), stamp);
    assert_true(file_replace(path, "odd", 3, NULL));
    assert_holds(path, "odd");
}

/* No system gives a process an id as high as these. */
#define KILLED_SAVE "saves/.acklab-2000000001.tmp"
#define SAVE_IN_A_CONTAINER "saves/.acklab-2000000002.tmp"

TEST(a_save_removes_only_the_temporary_files_of_killed_saves) {
    assert_true(folder_create(scratch_path("saves"), NULL));
    char live[64];
    snprintf(live, sizeof live, "saves/.acklab-%ld.tmp", (long)getppid());
    const char *const kept[] = {live, SAVE_IN_A_CONTAINER, "saves/.acklab-notes.tmp",
                                "saves/.acklab-2000000001.tmp.bak",
                                "saves/.acklab-02000000001.tmp"};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        scratch_file(kept[i], "kept");
    }
    scratch_file(KILLED_SAVE, "half");
    FileLock *lock = file_lock(scratch_path(SAVE_IN_A_CONTAINER), NULL);
    assert_non_null(lock);
    const pid_t child = fork();
    if (child == 0) {
        _exit(!file_replace(scratch_path("saves/file"), "new", 3, NULL));
    }
    int status = 1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    file_unlock(lock);
    assert_int_equal(path_kind(scratch_path(KILLED_SAVE)), PATH_MISSING);
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        assert_holds(scratch_path(kept[i]), "kept");
    }
}

TEST(reading_stops_just_past_the_limit) {
    Text text = {0};
    assert_true(file_read(scratch_file("long", "0123456789"), 4, &text, NULL));
    assert_int_equal(text.count, 5);
    assert_fails(file_read(scratch_path("none"), 4, &text, &problems), "No such file or directory");
    array_free(&text);
}

TEST(a_folder_is_listed_in_order_without_hidden_files) {
    assert_true(folder_create(scratch_path("deep/folder"), NULL));
    assert_true(folder_create(scratch_path("deep/folder/"), NULL));
    scratch_file("deep/folder/b", "");
    scratch_file("deep/folder/a", "");
    scratch_file("deep/folder/.hidden", "");
    Arena arena = {0};
    Paths paths;
    assert_true(folder_list(&arena, scratch_path("deep/folder"), &paths, NULL));
    assert_int_equal(paths.count, 2);
    assert_string_equal(paths.items[0], scratch_path("deep/folder/a"));
    assert_false(folder_create(scratch_path("deep/folder/a/within"), NULL));
    arena_free(&arena);
}

TEST(safe_text_spells_out_what_a_terminal_would_obey) {
    Text text = {0};
    text_add_safe(&text, "é\t\n\x1b[0m\r\xc2\x9b\xff\xed\xa0\x80");
    assert_string_equal(text_string(&text),
                        "é\t\n\\u001b[0m\\u000d\\u009b\uFFFD\uFFFD\uFFFD\uFFFD");
    array_free(&text);
}

TEST(text_is_as_wide_as_a_terminal_shows_it) {
    assert_int_equal(text_columns(""), 0);
    assert_int_equal(text_columns("caf\u00e9"), 4);
    assert_int_equal(text_columns("cafe\u0301"), 4);
    assert_int_equal(text_columns("日本 한"), 7);
    assert_int_equal(text_columns("\u1112\u1161\u11ab"), 2);   /* a Korean syllable, in its parts */
    assert_int_equal(text_columns("\u2705\u26a1"), 4);         /* emoji among the older symbols */
    assert_int_equal(text_columns("\u2764"), 1);               /* a heart, as a symbol */
    assert_int_equal(text_columns("\u2764\ufe0f"), 2);         /* and as an emoji */
    assert_int_equal(text_columns("\U0001f44d\U0001f3fd"), 2); /* with a skin tone */
    assert_int_equal(text_columns("\U0001f469\u200d\U0001f4bb!"), 3); /* two emoji, joined */
    assert_int_equal(text_columns("\U0001f1eb\U0001f1f7\U0001f1e9\U0001f1ea"), 4); /* two flags */
    assert_int_equal(text_columns("a\xff"), 2);
}

TEST(only_the_shortest_whole_encoding_of_a_character_is_utf8) {
    assert_true(is_utf8("a\u00e9\u65e5\U0010ffff"));
    static const char *const bad[] = {"\x80",     "\xc3",         "\xe6\x97",        "\xf0\x9f",
                                      "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(is_utf8(bad[i]));
    }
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
        cmocka_unit_test(a_link_whose_target_is_absent_stays_a_link),
        cmocka_unit_test(replacing_with_the_same_bytes_writes_nothing),
        cmocka_unit_test(a_save_removes_only_the_temporary_files_of_killed_saves),
        cmocka_unit_test(reading_stops_just_past_the_limit),
        cmocka_unit_test(a_folder_is_listed_in_order_without_hidden_files),
        cmocka_unit_test(safe_text_spells_out_what_a_terminal_would_obey),
        cmocka_unit_test(text_is_as_wide_as_a_terminal_shows_it),
        cmocka_unit_test(only_the_shortest_whole_encoding_of_a_character_is_utf8),
        cmocka_unit_test(a_suggestion_is_near_or_else_lists_the_choices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
