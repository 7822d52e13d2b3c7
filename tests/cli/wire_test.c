#include "cli/shell.h"

static ShellResult play(const char *steps) {
    Text text = {0};
    text_format(&text, "{\"broker\": \"4.2\", \"steps\": [\n%s]}", steps);
    const char *path = scratch_file("script.json", text_string(&text));
    array_free(&text);
    return shell("acklab wire %s", path);
}

TEST(each_step_gives_a_line) {
    const ShellResult played = play("{\"op\": \"queue.declare\", \"ch\": \"p\", \"queue\": \"q\"},"
                                    "{\"op\": \"basic.get\", \"ch\": \"a\", \"queue\": \"q\"}");
    assert_status(played, 0);
    assert_string_equal(
        played.out,
        "{\"frames\": {}, \"queues\": {\"q\": {\"ready\": 0, \"unacked\": 0, \"consumers\": 0}}}\n"
        "{\"frames\": {\"a\": [{\"method\": \"basic.get-empty\"}]}, "
        "\"queues\": {\"q\": {\"ready\": 0, \"unacked\": 0, \"consumers\": 0}}}\n");
}

TEST(a_recording_plays_as_it_stands) {
    const ShellResult played =
        shell("grep -m1 double-ack tests/recordings/4.3.jsonl > $SCRATCH/one.json"
              " && acklab wire $SCRATCH/one.json");
    assert_status(played, 0);
    assert_contains(played.out, "PRECONDITION_FAILED - unknown delivery tag 1");
}

TEST(a_malformed_script_is_located_and_not_played) {
    const ShellResult refused =
        play("{\"op\": \"queue.declare\", \"ch\": \"p\", \"queue\": \"q\"},\n"
             "{\"op\": \"basic.akc\", \"ch\": \"p\"}");
    assert_status(refused, 2);
    assert_contains(refused.err, "script.json:3:8: error: ");
    assert_contains(refused.err, "did you mean \"basic.ack\"?");
    assert_string_equal(refused.out, "");
}

TEST(a_script_that_multiplies_dead_letters_stops_and_says_why) {
    Text steps = {0};
    for (int i = 0; i < 14; i++) {
        text_format(&steps,
                    "{\"op\": \"queue.declare\", \"ch\": \"p\", \"queue\": \"q%d\", \"arguments\": "
                    "{\"x-message-ttl\": 0, \"x-dead-letter-exchange\": \"amq.fanout\"}},"
                    "{\"op\": \"queue.bind\", \"ch\": \"p\", \"queue\": \"q%d\", "
                    "\"exchange\": \"amq.fanout\"},",
                    i, i);
    }
    text_add(&steps, "{\"op\": \"basic.publish\", \"ch\": \"p\", \"routing_key\": \"q0\"}");
    const ShellResult stopped = play(text_string(&steps));
    array_free(&steps);
    assert_status(stopped, 2);
    assert_contains(stopped.err, "step 29 causes more than 50,000 dead letters");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_gives_a_line),
        cmocka_unit_test(a_recording_plays_as_it_stands),
        cmocka_unit_test(a_malformed_script_is_located_and_not_played),
        cmocka_unit_test(a_script_that_multiplies_dead_letters_stops_and_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
