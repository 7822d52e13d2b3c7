/* Files, and text on its way to a person. */
#include "base/file.h"

#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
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

static bool is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

TEST(a_link_whose_target_is_absent_stays_a_link) {
    const char *link = scratch_path("to-disk");
    assert_int_equal(symlink("disk/file", link), 0);
    assert_string_equal(file_replace(link, "new", 3), "No such file or directory");
    assert_string_equal(file_create(link, "new", 3), "File exists");
    assert_null(folder_create(scratch_path("disk")));
    assert_null(file_replace(link, "new", 3));
    assert_holds(scratch_path("disk/file"), "new");
    assert_true(is_link(link));
    const char *loop = scratch_path("loop");
    assert_int_equal(symlink("loop", loop), 0);
    assert_non_null(file_replace(loop, "new", 3));
    assert_true(is_link(loop));
}

TEST(replacing_with_the_same_bytes_writes_nothing) {
    const char *path = scratch_file("same", "old");
    const uint64_t stamp = file_stamp(path);
    assert_null(file_replace(path, "old", 3));
    assert_int_equal(file_stamp(path), stamp);
    assert_null(file_replace(path, "odd", 3));
    assert_holds(path, "odd");
}

/* No system gives a process an id as high as these. */
#define KILLED_SAVE "saves/.acklab-2000000001.tmp"
#define SAVE_IN_A_CONTAINER "saves/.acklab-2000000002.tmp"

TEST(a_save_removes_only_the_temporary_files_of_killed_saves) {
    assert_null(folder_create(scratch_path("saves")));
    char live[64];
    snprintf(live, sizeof live, "saves/.acklab-%ld.tmp", (long)getppid());
    const char *const kept[] = {live, SAVE_IN_A_CONTAINER, "saves/.acklab-notes.tmp",
                                "saves/.acklab-2000000001.tmp.bak",
                                "saves/.acklab-02000000001.tmp"};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        scratch_file(kept[i], "kept");
    }
    scratch_file(KILLED_SAVE, "half");
    FILE *lock = NULL;
    assert_null(file_lock(scratch_path(SAVE_IN_A_CONTAINER), &lock));
    const pid_t child = fork();
    if (child == 0) {
        _exit(file_replace(scratch_path("saves/file"), "new", 3) != NULL);
    }
    int status = 1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    fclose(lock);
    assert_int_equal(path_kind(scratch_path(KILLED_SAVE)), PATH_MISSING);
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        assert_holds(scratch_path(kept[i]), "kept");
    }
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
        cmocka_unit_test(a_link_whose_target_is_absent_stays_a_link),
        cmocka_unit_test(replacing_with_the_same_bytes_writes_nothing),
        cmocka_unit_test(a_save_removes_only_the_temporary_files_of_killed_saves),
        cmocka_unit_test(reading_stops_just_past_the_limit),
        cmocka_unit_test(a_folder_is_listed_in_order_without_hidden_files),
        cmocka_unit_test(safe_text_spells_out_what_a_terminal_would_obey),
        cmocka_unit_test(a_suggestion_is_near_or_else_lists_the_choices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
