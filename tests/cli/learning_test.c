/* acklab check, list, play and progress, as a learner runs them. */
#include <cjson/cJSON.h>
#include <string.h>

#include "cli/shell.h"
#include "platform/file.h"

#define FRESH "rm -rf \"$SCRATCH/own\"; export XDG_DATA_HOME=\"$SCRATCH/own\"; "
#define AGAIN "export XDG_DATA_HOME=\"$SCRATCH/own\"; "

TEST(every_lesson_can_be_taken_to_its_end_as_text) {
    Arena arena = {0};
    Paths paths;
    assert_true(folder_list(&arena, "lessons", &paths, NULL));
    ARRAY_EACH (const char *const, path, &paths) {
        if (path_kind(*path) == PATH_FOLDER) {
            continue;
        }
        /* Each round answers a question, or takes every hint, and then presses Enter. */
        const ShellResult outcome = shell(
            FRESH
            "for i in $(seq 30); do printf '1\\nhint\\nhint\\nhint\\nhint\\nhint\\nhint\\n\\n'; "
            "done | acklab play %s --seed 1",
            *path);
        assert_status(outcome, 0);
        assert_contains(outcome.out, "You solved it.");
        assert_contains(outcome.out,
                        strstr(*path, "diagnose") ? "Next case" : "This is what you learned");
        assert_string_equal(outcome.err, "");
    }
    arena_free(&arena);
}

TEST(a_wrong_answer_is_explained_logged_and_followed_up) {
    ShellResult outcome = shell(
        FRESH "printf '\\nten\\n1,5\\n 12\\r\\nquit\\n' | acklab play forgotten-ack --page 2");
    assert_contains(outcome.out, "Answer the question first");
    assert_contains(outcome.out, "not an answer");
    assert_contains(outcome.out,
                    "That is not right.\nThe right answer is 10.\nA slot does not become free");

    outcome = shell(AGAIN "acklab progress");
    assert_contains(outcome.out, "The forgotten ack: 1 of 6 pages; correct answers: 0 of 1");
    assert_contains(outcome.out, "Misconception: A handler that returns has acked");
    assert_contains(outcome.out, "Follow-up: ");
    assert_contains(shell(AGAIN "acklab progress --markdown").out, "- **Your answer:** 12\n");
    cJSON *json = cJSON_Parse(shell(AGAIN "acklab progress --json").out);
    const cJSON *mistake = cJSON_GetArrayItem(cJSON_GetObjectItem(json, "mistakes"), 0);
    assert_string_equal(cJSON_GetStringValue(cJSON_GetObjectItem(mistake, "status")), "open");
    cJSON_Delete(json);

    assert_contains(shell(AGAIN "acklab list").out, "1 question is due");
    assert_contains(shell(AGAIN "printf '1\\n\\n\\n' | acklab play --review").out,
                    "finished this review");
    assert_status(shell(AGAIN "acklab progress --reset"), 0);
    assert_contains(shell(AGAIN "acklab play --review").out, "Nothing is due");
}

TEST(a_challenge_is_edited_broken_replayed_and_solved) {
    const ShellResult outcome =
        shell(FRESH "printf '%%s\\n' 'remove 1' 'set 2 9' 'add 1 1' '' 'replay "
                    "1' 'move 1 2' '' | "
                    "acklab play tests/released/format-1/forgotten-ack.json --page 5");
    assert_contains(outcome.out, "You cannot use that command here. remove STEP");
    assert_contains(outcome.out, "You cannot use that command here. set SETTING");
    assert_contains(outcome.out, "Goal not met: Every order gets its email. It fails in");
    assert_contains(outcome.out, "This is run 1. It has one fault: worker crashes ");
    assert_contains(outcome.out, "You solved it.\nWork first, then ack.");
}

TEST(a_long_run_is_told_in_a_few_steps_and_lists_its_events_on_request) {
    const ShellResult outcome = shell(FRESH "printf '1\\nevents\\n' | acklab play "
                                            "tests/released/format-1/delivery-limit.json --page 1");
    assert_contains(outcome.out, "  5. RabbitMQ drops message 1 (at ");
    assert_contains(outcome.out, "Step 6 is the key moment: ");
    assert_contains(
        outcome.out,
        "The files queue drops message 1. The reason is that it went over the delivery limit.");
}

TEST(an_action_waits_for_enter_and_lines_break_between_words) {
    const char *path = scratch_file(
        "action.json",
        "{\"format\": 1, \"learned\": [\"A crash requeues all that is Unacked.\"], \"scenario\": {"
        "\"queues\": [{\"name\": \"q\"}], \"publishers\": [{\"name\": \"p\", \"routing_key\": "
        "\"q\"}],"
        "\"consumers\": [{\"name\": \"w\", \"queue\": \"q\", \"handler\": []}]}, \"pages\": [{"
        "\"title\": \"A\", \"from\": \"1s\", \"until\": \"2s\", \"action\": {\"label\": \"Crash "
        "it\"},"
        "\"faults\": [{\"do\": \"crash\", \"target\": \"w\"}], \"question\": {\"ask\": \"Q\","
        "\"options\": [{\"text\": \"a\", \"right\": true}, {\"text\": \"b\"}]}}]}");
    ShellResult outcome = shell(FRESH "printf '?\\n1\\n' | acklab play %s", path);
    assert_contains(outcome.out, "Lists these commands");
    assert_contains(outcome.out, "Enter: Crash it> ");
    assert_lacks(outcome.out, "What happened");
    outcome = shell(FRESH "printf '1\\n\\n\\n' | COLUMNS=28 acklab play %s", path);
    assert_contains(outcome.out, "What happened:");
    assert_contains(outcome.out, "- A crash requeues all that\n  is Unacked.\n");
}

TEST(a_challenge_offers_only_the_commands_that_it_takes) {
    assert_contains(shell(FRESH "acklab play where-to-ack --page 3 </dev/null").out,
                    "You can type these commands: move STEP TO, hint.");
}

TEST(nothing_gives_a_prediction_or_a_drill_away) {
    ShellResult outcome =
        shell(FRESH "printf 'events\\ncrash worker\\n' | acklab play forgotten-ack --page 4");
    assert_lacks(outcome.out, "What happened");
    outcome =
        shell(FRESH "printf 'code\\nevents\\nstate\\npage 3\\n' | acklab play diagnose --page 2");
    assert_contains(outcome.out, "These are the consumers:");
    assert_lacks(outcome.out, "The code of");
    assert_lacks(outcome.out, "repeated and");
    assert_lacks(outcome.out, "Put it right");
}

TEST(the_learner_can_experiment_and_look_things_up) {
    const ShellResult outcome =
        shell(FRESH "printf '%%s\\n' 1 'crash wroker' 'disconnect worker' 'define PREFETCH' cheat "
                    "'code go' hlep | acklab play forgotten-ack --page 4");
    assert_contains(outcome.out, "did you mean \"worker\"");
    assert_contains(outcome.out, "12 repeated");
    assert_contains(outcome.out, "prefetch: The most Unacked");
    assert_contains(outcome.out, "Symptom: ");
    assert_contains(outcome.out, "did you mean \"help\"");
    assert_contains(shell(AGAIN "acklab play forgotten-ack --page 1").out, "d.Ack(false)");
}

#define LESSON_BEGINS "{\"format\": 1, \"scenario\": {\"queues\": [{\"name\": \"q\"}]}, "

TEST(one_broken_lesson_does_not_stop_the_others) {
    assert_true(folder_create(scratch_path("mixed"), NULL));
    scratch_file("mixed/a.json", "{\"format\": 1,}");
    scratch_file("mixed/b.json", LESSON_BEGINS "\"expect\": {\"queues.q.ready\": 1}}");
    scratch_file("mixed/c.json", LESSON_BEGINS "\"title\": \"Fine\"}");
    ShellResult outcome = shell("acklab check \"$SCRATCH/mixed\"");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "a.json:1:");
    assert_contains(outcome.err, "queues.q.ready is 0, and the expected value is 1");
    assert_contains(outcome.out, "c.json: ok");
    assert_status(shell("acklab check \"$SCRATCH/mixed/b.json\""), 1);
    assert_status(shell("acklab check \"$SCRATCH/mixed/c.json\" poison-loop"), 0);
    outcome = shell("acklab list \"$SCRATCH/mixed\"");
    assert_contains(outcome.out, "has errors");
    assert_contains(outcome.out, "Fine");
    assert_status(shell("mkdir \"$SCRATCH/empty\"; acklab check \"$SCRATCH/empty\""), 2);
}

TEST(a_folder_has_its_own_progress_and_its_text_stays_text) {
    assert_true(folder_create(scratch_path("odd"), NULL));
    scratch_file("odd/a.json", LESSON_BEGINS "\"title\": \"a|b <i>\\u001b[2J\\nc\"}");
    assert_lacks(shell(FRESH "printf '\\n\\n' | acklab play \"$SCRATCH/odd\"").out, "\x1b");
    assert_contains(shell(AGAIN "acklab progress \"$SCRATCH/odd\" --markdown").out,
                    "| a\\|b \\<i\\>\\u001b\\[2J c | done |");
    assert_lacks(shell(AGAIN "acklab list").out, " done ");
}

TEST(a_damaged_progress_file_is_reported_once_and_the_lesson_goes_on) {
    const ShellResult outcome = shell(
        FRESH "mkdir -p \"$SCRATCH/own/acklab\"; echo '{' > \"$SCRATCH/own/acklab/progress.json\"; "
              "printf '\\n\\n1\\n' | acklab play forgotten-ack 2>&1 | grep -c 'not being saved'");
    assert_string_equal(outcome.out, "1\n");
    assert_status(shell(AGAIN "acklab progress"), 2);
    assert_string_equal(shell("cat \"$SCRATCH/own/acklab/progress.json\"").out, "{\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_lesson_can_be_taken_to_its_end_as_text),
        cmocka_unit_test(a_wrong_answer_is_explained_logged_and_followed_up),
        cmocka_unit_test(a_challenge_is_edited_broken_replayed_and_solved),
        cmocka_unit_test(a_long_run_is_told_in_a_few_steps_and_lists_its_events_on_request),
        cmocka_unit_test(an_action_waits_for_enter_and_lines_break_between_words),
        cmocka_unit_test(a_challenge_offers_only_the_commands_that_it_takes),
        cmocka_unit_test(nothing_gives_a_prediction_or_a_drill_away),
        cmocka_unit_test(the_learner_can_experiment_and_look_things_up),
        cmocka_unit_test(one_broken_lesson_does_not_stop_the_others),
        cmocka_unit_test(a_folder_has_its_own_progress_and_its_text_stays_text),
        cmocka_unit_test(a_damaged_progress_file_is_reported_once_and_the_lesson_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
