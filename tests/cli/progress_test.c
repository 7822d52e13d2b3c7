/* Progress stays with its lesson, whatever happens to the files of a course. */
#include "cli/shell.h"

#define RELEASED SOURCE_DIR "/tests/released/progress"

/* Starts in an empty folder, with a course in a/course that nobody has started. */
static void start(void) {
    assert_status(shell("cd $SCRATCH && rm -rf data work && mkdir -p data/acklab work/a work/b && "
                        "cp -r '" RELEASED "/course' work/a"),
                  0);
}

static ShellResult run(const char *commands) {
    const ShellResult outcome = shell("set -e; cd $SCRATCH/work; %s", commands);
    assert_status(outcome, 0);
    return outcome;
}

/* Reads the first page, and answers the second one wrongly. */
static void play(const char *lesson) {
    assert_status(
        shell("cd $SCRATCH/work; printf '\\n1\\n\\nquit\\n' | acklab play %s --page 1", lesson), 0);
}

static void start_and_play(void) {
    start();
    play("a/course/intro.json");
}

static void start_with_released_progress(void) {
    start();
    run("cp '" RELEASED "/progress.json' ../data/acklab");
}

static const char *report(const char *folder) {
    const ShellResult outcome = shell("cd $SCRATCH/work; acklab progress %s", folder);
    assert_status(outcome, 0);
    return outcome.out;
}

static void assert_kept(const char *folder) {
    const char *out = report(folder);
    assert_contains(out, "2 of 3 pages");
    assert_contains(out, "1 open");
    assert_contains(out, "Follow-up: ");
}

static void assert_fresh(const char *folder) {
    const char *out = report(folder);
    assert_contains(out, "not started");
    assert_contains(out, "0 open");
}

#define NEW_TITLE "s/Unacked orders/Another title/;"
#define NEW_SCENARIO "s/\"3s\"/\"4s\"/;"
#define NEW_WORDING "s/How many emails/How many messages/; s/never acks/does not ack/;"
#define NEW_QUESTION "s/How many emails.*?/Which number is right?/;"
#define EDIT(changes) "sed -i '" changes "' a/course/*.json; "
#define RENAME "mv a/course/intro.json a/course/start.json; "
#define COPY_TO_B(changes)                                                                         \
    "mkdir b/course; sed '" changes "' a/course/intro.json >b/course/intro.json"

TEST(progress_follows_an_edit_a_rename_and_a_move) {
    static const char *const cases[][2] = {
        {EDIT(NEW_TITLE NEW_SCENARIO NEW_WORDING), "a/course"},
        {EDIT(NEW_SCENARIO NEW_QUESTION), "a/course"},
        {RENAME, "a/course"},
        {RENAME EDIT(NEW_TITLE NEW_WORDING), "a/course"},
        {RENAME EDIT(NEW_SCENARIO NEW_WORDING), "a/course"},
        {RENAME EDIT(NEW_TITLE NEW_SCENARIO NEW_QUESTION "1s/{/{\"id\": \"intro\",/"), "a/course"},
        {"mv a/course b", "b/course"},
        {RENAME EDIT(NEW_WORDING) "mv a/course b/renamed", "b/renamed"},
        {COPY_TO_B(NEW_WORDING), "b/course"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        start_and_play();
        run(cases[i][0]);
        assert_kept(cases[i][1]);
    }
}

TEST(another_course_with_the_same_names_has_its_own_progress) {
    static const char *const cases[] = {
        COPY_TO_B(NEW_TITLE),
        COPY_TO_B(NEW_SCENARIO),
        COPY_TO_B(NEW_QUESTION),
        COPY_TO_B(NEW_TITLE) "; rm -r a",
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        start_and_play();
        run(cases[i]);
        assert_fresh("b/course");
    }
    start_and_play();
    run(COPY_TO_B(NEW_TITLE));
    play("b/course/intro.json");
    run("mv a c; mv b d");
    assert_kept("c/course");
    assert_kept("d/course");
}

TEST(a_copy_starts_with_the_progress_of_the_original_and_then_has_its_own) {
    start_and_play();
    run("cp -r a/course b; cp -r a/course b/other; printf '\\n\\n' | acklab play b/course");
    assert_contains(report("b/course"), ": done");
    assert_contains(report("b/course"), "1 open");
    assert_kept("a/course");
    assert_fresh("b/other");
}

TEST(progress_goes_to_the_renamed_file_and_not_to_a_similar_one) {
    start_and_play();
    run(RENAME "sed '" NEW_TITLE "' a/course/start.json >a/course/intro.json");
    assert_contains(report("a/course"), "Unacked orders: 2 of 3 pages");
    assert_contains(report("a/course"), "Another title: not started");
    assert_contains(report("a/course"), ", start: open");
}

TEST(a_path_that_is_not_utf8_does_not_damage_the_progress_file) {
    start();
    run("mv a \"$(printf 'caf\\351')\"");
    play("caf*/course/intro.json");
    assert_kept("caf*/course");
}

TEST(the_progress_file_of_the_first_release_opens_whole) {
    start_with_released_progress();
    assert_kept("a/course");
    assert_contains(run("acklab progress").out, "3 open");
    assert_lacks(run("acklab list | grep forgotten-ack").out, "not started");
    run("cmp '" RELEASED "/progress.json' ../data/acklab/progress.json");
    run("printf '\\n\\n' | acklab play auto-ack; grep '\"format\": 1' "
        "../data/acklab/progress.json");
}

TEST(entries_of_the_first_release_stay_with_their_lesson) {
    start_with_released_progress();
    run(COPY_TO_B(NEW_QUESTION) "; " EDIT(NEW_WORDING));
    assert_kept("a/course");
    assert_fresh("b/course");
    run(RENAME);
    assert_kept("a/course");
    run("printf '\\n\\n' | acklab play a/course; mv a/course a/renamed");
    assert_contains(report("a/renamed"), ": done");
    assert_contains(report("a/renamed"), "1 open");
}

#define ADD_TO_TOUR(name, minutes)                                                                 \
    "sed '1s/{/{\"tour\": true, \"minutes\": " #minutes ",/; s/Unacked orders/" name "/' "         \
    "a/course/intro.json >a/course/" name ".json; "
#define THREE_PAGES "\\n1\\n\\n\\n"

TEST(the_tour_is_listed_and_each_of_its_lessons_leads_to_the_next) {
    start();
    assert_status(shell("acklab play --tour $SCRATCH/work/a/course"), 2);
    run(ADD_TO_TOUR("first", 5) ADD_TO_TOUR("last", 7));
    assert_contains(run("acklab list a/course").out, "12-minute tour: acklab play --tour a/course");
    assert_lacks(run("acklab list --tour a/course").out, "intro");

    const char *out = run("printf '" THREE_PAGES "quit\\n' | acklab play --tour a/course").out;
    assert_contains(out, "The next lesson of the tour is \"last\".");
    assert_lacks(out, "end of the tour");
    out = run("printf '" THREE_PAGES "' | acklab play --tour a/course").out;
    assert_lacks(out, "The next lesson");
    assert_contains(out, "end of the tour");
    assert_contains(report("a/course"), "Lessons finished: 2 of 3");
    assert_contains(report("a/course"), "Unacked orders: not started");
}

TEST(the_report_shows_successes_too) {
    start();
    run("printf '\\n2\\n\\n\\n' | acklab play a/course");
    assert_contains(report("a/course"), "Lessons finished: 1 of 1");
    assert_contains(report("a/course"), "answered correctly: 1 of 1");
    assert_contains(report("a/course"), "Unacked orders: done; correct answers: 1 of 1");
}

TEST(a_new_page_reopens_a_finished_lesson_only_if_there_is_something_to_answer) {
    start();
    run("printf '" THREE_PAGES "' | acklab play a/course");
    run(EDIT("s/\"pages\": \\[/&{\"title\": \"New\", \"text\": \"Read this.\"},/"));
    assert_contains(report("a/course"), ": done");
    run(EDIT("s/\"Predict\"/\"Another question\"/"));
    assert_contains(report("a/course"), ": 2 of 4 pages");
}

TEST(a_relative_data_folder_is_ignored) {
    start();
    run("printf '\\n\\n' | HOME=$PWD/b XDG_DATA_HOME=relative acklab play a/course; "
        "test ! -e relative; test -f b/.local/share/acklab/progress.json");
}

TEST(other_json_files_in_a_course_are_not_lessons) {
    start_and_play();
    run("cd a/course; acklab schema >any-name.json; acklab export intro.json >definitions.json; "
        "acklab run intro.json --json >report.json; cp $XDG_DATA_HOME/acklab/progress.json .; "
        "echo '{\"editor.tabSize\": 2}' >settings.json; echo '{\"name\": \"x\", \"version\": "
        "\"1\"}' >package.json");
    assert_kept("a/course");
    assert_string_equal(run("acklab list a/course; acklab play a/course").err, "");
    assert_contains(run("acklab check a/course").out, "any-name.json: skipped");
    run("acklab check a/course/*.json");
    assert_contains(shell("acklab check $SCRATCH/work/a/course/any-name.json").err, "JSON Schema");
    assert_status(shell("cd $SCRATCH/work/a/course; acklab check any-name.json settings.json"), 2);
}

TEST(a_broken_lesson_in_a_course_is_still_reported) {
    static const char *const broken[] = {
        "",
        "{",
        "{}",
        "[]",
        "{\"format\": 1}",
        "{\"pages\": []}",
        "{\"Scenario\": {}}",
        "{\"queues\": [], \"consumers\": [{}]}",
        "{\"format\": 1, \"id\": 3, \"title\": 3, \"scenario\": {}}",
    };
    start_and_play();
    for (size_t i = 0; i < sizeof broken / sizeof *broken; i++) {
        scratch_file("work/a/course/broken.json", broken[i]);
        assert_contains(shell("acklab list $SCRATCH/work/a/course").out, "has errors");
        assert_status(shell("acklab check $SCRATCH/work/a/course"), 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(progress_follows_an_edit_a_rename_and_a_move),
        cmocka_unit_test(another_course_with_the_same_names_has_its_own_progress),
        cmocka_unit_test(a_copy_starts_with_the_progress_of_the_original_and_then_has_its_own),
        cmocka_unit_test(progress_goes_to_the_renamed_file_and_not_to_a_similar_one),
        cmocka_unit_test(a_path_that_is_not_utf8_does_not_damage_the_progress_file),
        cmocka_unit_test(the_progress_file_of_the_first_release_opens_whole),
        cmocka_unit_test(entries_of_the_first_release_stay_with_their_lesson),
        cmocka_unit_test(the_tour_is_listed_and_each_of_its_lessons_leads_to_the_next),
        cmocka_unit_test(the_report_shows_successes_too),
        cmocka_unit_test(a_new_page_reopens_a_finished_lesson_only_if_there_is_something_to_answer),
        cmocka_unit_test(a_relative_data_folder_is_ignored),
        cmocka_unit_test(other_json_files_in_a_course_are_not_lessons),
        cmocka_unit_test(a_broken_lesson_in_a_course_is_still_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
