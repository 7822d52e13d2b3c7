/* The progress file's guarantees, and the preferences. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "platform/file.h"
#include "tutor/lesson_helpers.h"
#include "tutor/progress/preferences.h"

static void add(Progress *progress, const char *page) {
    progress_add(progress,
                 &(ProgressEntry){.course = "c", .lesson = "l", .page = page, .result = PAGE_READ});
}

static void add_and_close(const char *folder, const char *page) {
    Progress *progress = progress_open(folder);
    add(progress, page);
    progress_free(progress);
}

static uint32_t saved_count(const char *folder) {
    Progress *progress = progress_open(folder);
    assert_null(progress_save_error(progress));
    const uint32_t count = progress_entries(progress).count;
    progress_free(progress);
    return count;
}

static void assert_file_is(const char *path, const char *content) {
    Text text = {0};
    assert_true(file_read(path, 10000, &text, NULL));
    assert_string_equal(text_string(&text), content);
    array_free(&text);
}

static int status_of(pid_t child) {
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

TEST(an_entry_comes_back_whole) {
    const char *folder = scratch_path("new/folder");
    const char *belief = "a \"belief\"\n\x1b 日本";
    Progress *progress = progress_open(folder);
    progress_set_now(progress, 86400);
    progress_add(
        progress,
        &(ProgressEntry){
            NULL, "c", "l", "p", PAGE_WRONG, "q", "a", "f", {&belief, 1}, .tested = {&belief, 1}});
    progress_free(progress);
    progress = progress_open(folder);
    const ProgressEntry *entry = progress_entries(progress).items;
    assert_string_equal(entry->date, "1970-01-02T00:00:00Z");
    assert_int_equal(entry->result, PAGE_WRONG);
    assert_string_equal(entry->feedback, "f");
    assert_string_equal(entry->misconceptions.items[0], belief);
    assert_string_equal(entry->tested.items[0], belief);
    progress_free(progress);
}

TEST(a_file_of_the_first_release_opens) {
    assert_true(folder_create(scratch_path("first"), NULL));
    json_file("first/progress.json",
              "{'format': 1, 'entries': [{'date': '2027-01-01T10:00:00Z', 'course': 'lessons', "
              "'lesson': 'forgotten-ack', 'page': 'A healthy worker', 'result': 'read'},"
              "{'date': '2027-01-01T10:01:00Z', 'course': 'lessons', 'lesson': 'forgotten-ack', "
              "'page': 'A line goes missing', 'result': 'wrong', 'question': 'Q', 'answer': 'A', "
              "'feedback': 'F', 'misconceptions': ['M'], 'tested': ['M']}]}");
    Progress *progress = progress_open(scratch_path("first"));
    Lesson *lesson = lesson_load("lessons/forgotten-ack.json", NULL);
    assert_int_equal(progress_of_lesson(progress, lesson).next_page, 2);
    lesson_free(lesson);
    progress_free(progress);
}

/* Past the file size limit the kernel kills a process in the middle of its write. */
TEST(a_kill_in_mid_write_loses_nothing_saved) {
    const char *folder = scratch_path("killed");
    add_and_close(folder, "first");
    const pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100});
        signal(SIGXFSZ, SIG_DFL);
        add_and_close(folder, "second");
        _exit(0);
    }
    assert_true(WIFSIGNALED(status_of(child)));
    char temporary[64];
    snprintf(temporary, sizeof temporary, "killed/.acklab-%ld.tmp", (long)child);
    assert_int_equal(path_kind(scratch_path(temporary)), PATH_FILE);
    assert_int_equal(saved_count(folder), 1);
    assert_int_equal(path_kind(scratch_path(temporary)), PATH_MISSING);
    add_and_close(folder, "third"); /* the dead process's lock is gone */
    assert_int_equal(saved_count(folder), 2);
}

TEST(a_full_disk_is_reported_and_the_entry_is_saved_later) {
    const char *folder = scratch_path("full");
    Progress *progress = progress_open(folder);
    add(progress, "first");
    struct rlimit old;
    getrlimit(RLIMIT_FSIZE, &old);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, old.rlim_max});
    add(progress, "second");
    setrlimit(RLIMIT_FSIZE, &old);
    assert_contains(progress_save_error(progress), "cannot write");
    assert_int_equal(progress_entries(progress).count, 2);
    assert_int_equal(saved_count(folder), 1);
    add(progress, "third");
    assert_null(progress_save_error(progress));
    assert_int_equal(saved_count(folder), 3);
    progress_free(progress);
}

TEST(a_read_only_folder_is_reported_and_still_read) {
    const char *folder = scratch_path("locked");
    add_and_close(folder, "first");
    assert_int_equal(chmod(scratch_path(""), 0755), 0);
    assert_int_equal(chmod(folder, 0555), 0);
    const pid_t child = fork();
    if (child == 0) {
        /* Nothing is read-only to root. */
        if (chdir(folder) != 0 || (getuid() == 0 && setuid(65534) != 0)) {
            _exit(2);
        }
        Progress *progress = progress_open(".");
        add(progress, "second");
        const char *trouble = progress_save_error(progress);
        _exit(
            !(trouble && strstr(trouble, "cannot write") && progress_entries(progress).count == 2));
    }
    const int status = status_of(child);
    assert_int_equal(chmod(folder, 0755), 0);
    assert_int_equal(status, 0);
    assert_int_equal(saved_count(folder), 1);
}

TEST(a_link_to_a_missing_disk_is_reported_and_used_once_the_disk_is_back) {
    const char *folder = scratch_path("linked");
    assert_true(folder_create(folder, NULL));
    assert_int_equal(symlink("../disk/saved.json", scratch_path("linked/progress.json")), 0);
    Progress *progress = progress_open(folder);
    assert_contains(progress_save_error(progress), "is a link to");
    add(progress, "first");
    assert_contains(progress_save_error(progress), "cannot write");
    assert_true(folder_create(scratch_path("disk"), NULL));
    add(progress, "second");
    assert_int_equal(saved_count(folder), 2);
    assert_int_equal(path_kind(scratch_path("disk/saved.json")), PATH_FILE);
    progress_free(progress);
}

TEST(preferences_that_have_not_changed_keep_their_layout) {
    assert_true(folder_create(scratch_path("typed"), NULL));
    const char *typed =
        "{\"language\":\"go\",\"light_theme\":true,\"reduced_motion\":true,\"zoom_percent\":150}";
    const char *path = scratch_file("typed/preferences.json", typed);
    assert_true(
        preferences_save(&(Preferences){"go", true, true, 150}, scratch_path("typed"), NULL));
    assert_file_is(path, typed);
}

TEST(windows_that_save_at_once_keep_each_others_entries) {
    const char *folder = scratch_path("shared");
    pid_t children[3];
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        children[i] = fork();
        if (children[i] == 0) {
            Progress *progress = progress_open(folder);
            for (int entry = 0; entry < 20; entry++) {
                add(progress, "page");
            }
            _exit(progress_save_error(progress) != NULL);
        }
    }
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        assert_int_equal(status_of(children[i]), 0);
    }
    assert_int_equal(saved_count(folder), 60);
}

TEST(a_damaged_or_newer_file_is_kept_and_reported) {
    static const char *const cases[][2] = {
        {"{\"format\": 1, \"entries\": [{\"date\"", "progress.json:1:"},
        {"", "has not changed"},
        {"[]", "has not changed"},
        {"{\"format\": 1, \"entries\": [{\"page\": 3}]}", "has not changed"},
        {"{\"format\": 3, \"entries\": []}", "newer acklab"},
    };
    const char *folder = scratch_path("damaged");
    assert_true(folder_create(folder, NULL));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = scratch_file("damaged/progress.json", cases[i][0]);
        Progress *progress = progress_open(folder);
        assert_contains(progress_save_error(progress), cases[i][1]);
        add(progress, "page");
        assert_contains(progress_save_error(progress), cases[i][1]);
        assert_file_is(path, cases[i][0]);
        assert_true(progress_reset(progress));
        add(progress, "page");
        assert_int_equal(saved_count(folder), 1);
        progress_free(progress);
    }
    assert_file_is(scratch_path("damaged/progress.json.old-1"), cases[0][0]);
    assert_file_is(scratch_path("damaged/progress.json.old-5"), cases[4][0]);
}

TEST(folders_named_like_the_bundled_one_are_courses_of_their_own) {
    assert_true(folder_create(scratch_path("billing/lessons"), NULL));
    assert_true(folder_create(scratch_path("search/lessons"), NULL));
    Lesson *lessons[] = {
        lesson_load("lessons/forgotten-ack.json", NULL),
        load("billing/lessons/forgotten-ack.json", WITH_PAGES("{'title': 'A healthy worker'}")),
        load("search/lessons/forgotten-ack.json", WITH_PAGES("{'title': 'A healthy worker'}")),
    };
    for (size_t taken = 0; taken < COUNT_OF(lessons); taken++) {
        Progress *progress = progress_open(NULL);
        progress_add_for_page(progress, lessons[taken], lessons[taken]->pages.items,
                              (ProgressEntry){.result = PAGE_READ});
        for (size_t i = 0; i < COUNT_OF(lessons); i++) {
            assert_int_equal(progress_of_lesson(progress, lessons[i]).pages_done, i == taken);
        }
        progress_free(progress);
    }
    assert_string_equal(lessons[1]->course, "billing/lessons");
    for (size_t i = 0; i < COUNT_OF(lessons); i++) {
        lesson_free(lessons[i]);
    }
}

TEST(an_edited_lesson_keeps_its_progress_and_another_folders_has_its_own) {
    Progress *progress = progress_open(NULL);
    Lesson *old = load("a.json", WITH_PAGES("{'title': 'One'}, {'title': 'Two'}"));
    Player *player = player_new(old, progress, 0, 1);
    press(player);
    press(player);
    assert_true(progress_of_lesson(progress, old).finished);
    Lesson *edited =
        load("a.json", WITH_PAGES("{'title': 'Renamed', 'id': 'Two'}, {'title': 'New'}"));
    assert_int_equal(progress_of_lesson(progress, edited).next_page, 1);
    assert_true(folder_create(scratch_path("other"), NULL));
    Lesson *namesake = load("other/a.json", WITH_PAGES("{'title': 'One'}"));
    assert_int_equal(progress_of_lesson(progress, namesake).pages_done, 0);
    player_free(player);
    lesson_free(namesake);
    lesson_free(edited);
    lesson_free(old);
    progress_free(progress);
}

TEST(preferences_are_kept_and_a_bad_value_costs_only_itself) {
    const char *folder = scratch_path("liked");
    Text text = {0};
    Problems problems = {0};
    assert_int_equal(preferences_load(folder, &problems).zoom_percent, 100);
    assert_true(preferences_save(&(Preferences){"go", true, true, 150}, folder, &problems));
    assert_string_equal(preferences_load(folder, &problems).language, "go");
    assert_int_equal(preferences_load(folder, &problems).zoom_percent, 150);
    assert_int_equal(problems.errors, 0);
    const char *path =
        json_file("liked/preferences.json",
                  "{'zoom_percent': 9, 'light_theme': true, 'later': 1, 'language': ' Go '}");
    const Preferences loaded = preferences_load(folder, &problems);
    assert_string_equal(loaded.language, "go");
    assert_true(loaded.light_theme && loaded.zoom_percent == 100);
    assert_contains(problems_text(&problems), "zoom_percent");
    assert_lacks(problems_text(&problems), "warning");
    problems_free(&problems);
    assert_true(preferences_save(&loaded, folder, &problems));
    assert_true(file_read(path, 1000, &text, NULL));
    assert_contains(text_string(&text), "later");
    scratch_file("liked/preferences.json", "{,");
    assert_false(preferences_load(folder, &problems).light_theme);
    assert_contains(problems_text(&problems), "preferences.json:1:2");
    problems_free(&problems);
    assert_false(preferences_save(&loaded, folder, &problems));
    assert_file_is(path, "{,");
    assert_false(preferences_save(&loaded, path, &problems));
    assert_contains(problems_first(&problems), "not being saved");
    problems_free(&problems);
    array_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_entry_comes_back_whole),
        cmocka_unit_test(a_file_of_the_first_release_opens),
        cmocka_unit_test(a_kill_in_mid_write_loses_nothing_saved),
        cmocka_unit_test(a_full_disk_is_reported_and_the_entry_is_saved_later),
        cmocka_unit_test(a_read_only_folder_is_reported_and_still_read),
        cmocka_unit_test(a_link_to_a_missing_disk_is_reported_and_used_once_the_disk_is_back),
        cmocka_unit_test(preferences_that_have_not_changed_keep_their_layout),
        cmocka_unit_test(windows_that_save_at_once_keep_each_others_entries),
        cmocka_unit_test(a_damaged_or_newer_file_is_kept_and_reported),
        cmocka_unit_test(folders_named_like_the_bundled_one_are_courses_of_their_own),
        cmocka_unit_test(an_edited_lesson_keeps_its_progress_and_another_folders_has_its_own),
        cmocka_unit_test(preferences_are_kept_and_a_bad_value_costs_only_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
