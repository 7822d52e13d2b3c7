/* The program's window on a real X server, and its pictures. */
#include "cli/shell.h"

static const char LESSON[] = "tests/window/lesson.json";

static const char ON_X11[] =
    "unset SDL_VIDEODRIVER; timeout 300 xvfb-run -a -s '-screen 0 1440x900x24'";

TEST(real_keys_and_clicks_answer_a_question) {
    /* The server keeps events in order, so nothing has to be waited for but the window. */
    const char *script = scratch_file(
        "drive.sh",
        "\"$1\" \"$2\" --seed 1 & \n"
        "window=$(xdotool search --sync --onlyvisible --name 'A lesson for the tests')\n"
        "xdotool windowfocus --sync $window\n"
        "xdotool mousemove --window $window 1270 860 click 1\n"
        "xdotool key End Return 1 Return End Return ctrl+q\n"
        "wait $!\n");
    assert_status(shell("%s sh %s " BUILD_DIR "/acklab %s", ON_X11, script, LESSON), 0);
    const ShellResult progress = shell("cat $(find $SCRATCH -name progress.json)");
    assert_contains(progress.out, "Three orders");
    assert_contains(progress.out, "What becomes of them?");
}

/* The numbers are X11's codes for the places of keys: 37 is Ctrl, and 28, 21 and 24 are where a US
 * keyboard has T, = and Q. */
TEST(shortcuts_work_on_a_layout_with_no_latin_letters) {
    const char *script =
        scratch_file("layout.sh", "export XDG_DATA_HOME=$SCRATCH/layout\n"
                                  "acklab & xdotool search --sync --onlyvisible --name '^acklab$' "
                                  "windowfocus --sync\n"
                                  "setxkbmap ru && xdotool key 37+28 37+21 37+24\n"
                                  "wait $! && cat $XDG_DATA_HOME/acklab/preferences.json\n");
    const ShellResult outcome = shell("%s sh %s", ON_X11, script);
    assert_status(outcome, 0);
    assert_contains(outcome.out, "\"light_theme\": true");
    assert_contains(outcome.out, "\"zoom_percent\": 110");
}

/* Saves under the name that is offered, in a folder of its own, and prints what was saved. */
static ShellResult saved_from(const char *arguments) {
    const char *script = scratch_file(
        "save.sh", "cd $(mktemp -d $SCRATCH/save.XXXXXX)\n"
                   "\"$@\" & \n"
                   "xdotool search --sync --onlyvisible --name ' - acklab' windowfocus --sync\n"
                   "xdotool key Return ctrl+s Return ctrl+q\n"
                   "wait $! && cat *.json\n");
    return shell("%s sh %s " BUILD_DIR "/acklab %s", ON_X11, script, arguments);
}

TEST(the_sandbox_opens_a_bare_scenario_or_an_export) {
    ShellResult outcome = saved_from("$PWD/tests/window/lesson.json --sandbox --set seed=77");
    assert_contains(outcome.out, "\"seed\": 77");
    assert_lacks(outcome.out, "pages");
    outcome = saved_from("$PWD/tests/scenario/definitions.json");
    assert_contains(outcome.out, "\"limits\"");
    assert_lacks(outcome.out, "SECRET");
}

/* The first window adds a fault, and gets the signal while it asks about its unsaved work. The
 * second restores that work, and saves it. */
static ShellResult restored_after(const char *signal) {
    const char *script = scratch_file(
        "signal.sh",
        "cd $(mktemp -d $SCRATCH/signal.XXXXXX); export XDG_DATA_HOME=$PWD/data\n"
        "focus() { xdotool search --sync --onlyvisible --name \"$1\" windowfocus --sync; }\n"
        "acklab --sandbox & focus ' - acklab'\n"
        "xdotool key b Down Return ctrl+q\n"
        "until grep -qs faults data/acklab/recovery/*.json; do sleep 0.05; done\n"
        "kill -$1 $!; wait $!; echo \"status $?\"\n"
        "acklab & focus '^acklab$'\n"
        "xdotool key Tab Return ctrl+s Return ctrl+q\n"
        "wait $! && cat *.json && ls data/acklab/recovery\n");
    return shell("%s sh %s %s", ON_X11, script, signal);
}

TEST(unsaved_work_survives_a_signal) {
    static const char *const CASES[][2] = {
        {"TERM", "status 0"}, {"HUP", "status 0"}, {"KILL", "status 137"}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        const ShellResult outcome = restored_after(CASES[i][0]);
        assert_status(outcome, 0);
        assert_contains(outcome.out, CASES[i][1]);
        assert_contains(outcome.out, "\"faults\"");
        assert_lacks(outcome.out, ".lock");
    }
}

TEST(render_writes_nothing_in_the_data_folder) {
    assert_status(shell("export XDG_DATA_HOME=$SCRATCH/unused; acklab render assets/sandbox.json "
                        "--out $SCRATCH/sandbox.png && test ! -e $XDG_DATA_HOME"),
                  0);
}

TEST(with_no_display_it_says_so) {
    const ShellResult outcome =
        shell("unset DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR SDL_VIDEODRIVER; "
              "ASAN_OPTIONS=detect_leaks=0 acklab forgotten-ack");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "no display");
}

TEST(a_bad_lesson_opens_no_window) {
    const ShellResult outcome =
        shell("acklab %s", scratch_file("bad.json", "{\n  \"format\": 1,\n}"));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "bad.json:2:14: error:");
}

TEST(render_draws_any_page_moment_size_and_theme) {
    static const char *const VARIANTS[] = {
        "", "--page 2", "--page 2 --at 1.2s", "--at 100ms", "--theme light", "--size 1920x1080",
    };
    for (size_t i = 0; i < sizeof VARIANTS / sizeof *VARIANTS; i++) {
        assert_status(shell("acklab render %s %s --out $SCRATCH/%zu.png", LESSON, VARIANTS[i], i),
                      0);
    }
    assert_status(shell("acklab render %s --out $SCRATCH/again.png", LESSON), 0);
    assert_status(shell("cmp $SCRATCH/0.png $SCRATCH/again.png"), 0);
    assert_contains(shell("cat $SCRATCH/0.png | head -c 4").out, "PNG");
    assert_string_equal(
        shell("for f in $SCRATCH/[0-9].png; do cksum <$f; done | sort -u | grep -c .").out, "6\n");
}

TEST(render_refuses_what_it_cannot_draw_or_write) {
    ShellResult outcome = shell("acklab render %s --page 9 --out $SCRATCH/none.png", LESSON);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "there is no page 9");
    outcome = shell("acklab render %s --out $SCRATCH/missing/none.png", LESSON);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "cannot write");
    assert_status(shell("test ! -e $SCRATCH/none.png"), 0);
}

TEST(render_writes_no_png_under_another_extension) {
    const ShellResult outcome = shell("acklab render %s --out $SCRATCH/slide.jpg", LESSON);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "ends in .png, .gif or .mmd, not .jpg");
    assert_status(shell("test ! -e $SCRATCH/slide.jpg"), 0);
    assert_status(shell("acklab render %s --size 200x200 --out $SCRATCH/v1.2.PNG", LESSON), 0);
}

TEST(render_refuses_a_run_that_multiplies_messages) {
    const ShellResult outcome =
        shell("acklab render tests/window/runaway.json --out $SCRATCH/no.png");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "limit of 500,000 messages in the broker");
    assert_status(shell("test ! -e $SCRATCH/no.png"), 0);
}

TEST(a_client_that_has_yet_to_start_is_drawn_while_its_process_is_blocked) {
    const char *lesson = scratch_file(
        "blocked.json",
        "{\"format\": 1, \"scenario\": {\"queues\": [{\"name\": \"q\"}], \"publishers\": ["
        "{\"name\": \"early\", \"routing_key\": \"q\"},"
        " {\"name\": \"late\", \"routing_key\": \"q\", \"start\": \"30s\", \"connection\": "
        "\"app\"}],"
        " \"consumers\": [{\"name\": \"worker\", \"queue\": \"q\", \"connection\": \"app\","
        " \"work_blocks_heartbeats\": true, \"handler\": [{\"work\": \"20s\"}, \"ack\"]}]}}");
    assert_status(shell("acklab render %s --at 2s --out $SCRATCH/blocked.png", lesson), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_keys_and_clicks_answer_a_question),
        cmocka_unit_test(shortcuts_work_on_a_layout_with_no_latin_letters),
        cmocka_unit_test(the_sandbox_opens_a_bare_scenario_or_an_export),
        cmocka_unit_test(unsaved_work_survives_a_signal),
        cmocka_unit_test(render_writes_nothing_in_the_data_folder),
        cmocka_unit_test(with_no_display_it_says_so),
        cmocka_unit_test(a_bad_lesson_opens_no_window),
        cmocka_unit_test(a_client_that_has_yet_to_start_is_drawn_while_its_process_is_blocked),
        cmocka_unit_test(render_draws_any_page_moment_size_and_theme),
        cmocka_unit_test(render_refuses_what_it_cannot_draw_or_write),
        cmocka_unit_test(render_writes_no_png_under_another_extension),
        cmocka_unit_test(render_refuses_a_run_that_multiplies_messages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
