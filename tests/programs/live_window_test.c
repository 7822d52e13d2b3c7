/* Real pika programs in the window. A test waits for what it expects, and never for a time. */
#include <stdio.h>

#include "program/program_host.h"
#include "program/served_lesson.h"
#include "programs/programs.h"
#include "scenario/reader/read.h"
#include "window/sandbox_helpers.h"

#define GIVE_UP_MS 300000

typedef struct {
    WindowDriver driver;
    LiveSource source;
    Arena arena;
    EventLoop *loop;
    ServedLesson *served;
    FILE *guest;
    Lesson *lesson;
    const char *command[5];
    ProgramSettings settings;
    ProgramHost *host;
    ProgramTrial trial;
} Watched;

static void open_window(Watched *watched, const Json *scenario) {
    watched->driver = driver_open(NULL, 1440, 900);
    App *app = watched->driver.app;
    app->live = live_watch_begin(&app->lesson, &watched->source,
                                 (RecordedRun){"A live run", .scenario_json = scenario});
}

static void await(Watched *watched, const char *words) {
    LiveWatch *live = &watched->driver.app->live;
    const uint64_t began_ms = SDL_GetTicks64();
    do {
        for (int i = 0; i < 20 && !live->over; i++) {
            live_watch_work(live, 5 * MILLISECOND);
        }
        watched->driver.window.stale = true;
        driver_pass(&watched->driver, 0);
    } while (!driver_shows(&watched->driver, words) && SDL_GetTicks64() < began_ms + GIVE_UP_MS);
    assert_shows(&watched->driver, words);
}

/* The guest ends up with a full prefetch. */
static void serve_a_guest(Watched *watched) {
    Arena *arena = &watched->arena;
    const Json *json =
        scenario_add_guests(arena, json_literal(arena, "{\"broker\": {\"version\": \"4.2\"}}"));
    const Scenario *scenario = scenario_read(QUIET_READER(arena), json);
    watched->loop = event_loop_new(NULL);
    watched->served = served_lesson_open(
        watched->loop, &(ServedOptions){.scenario = scenario, .max_inputs = MAX_WATCHED_INPUTS},
        NULL);
    watched->source = served_lesson_source(watched->served);
    open_window(watched, json);
    await(watched, "No program has connected yet");
    assert_hides(&watched->driver, "guest-1");
    watched->guest = /* NOLINTNEXTLINE(cert-env33-c) */
        popen(arena_format(arena, PYTHON " tests/programs/guest.py %u", watched->source.port), "r");
    await(watched, "It gets nothing more until it acks.");
}

/* Returns the guest's last line. */
static const char *end_serving(Watched *watched) {
    static char line[400];
    driver_close(&watched->driver);
    served_lesson_close(watched->served);
    event_loop_free(watched->loop);
    arena_free(&watched->arena);
    assert_non_null(fgets(line, sizeof line, watched->guest));
    assert_int_equal(pclose(watched->guest), 0);
    return line;
}

TEST(a_guest_appears_with_its_topology_and_one_click_reaches_its_ack_timeout) {
    Watched watched = {0};
    WindowDriver *driver = &watched.driver;
    serve_a_guest(&watched);
    assert_shows(driver, "order.*");
    assert_shows(driver, "Prefetch: 2 of 2");
    assert_hides(driver, "auto-acked");
    assert_hides(driver, "guest-2");
    assert_null(driver_find(driver, "Crash"));

    CLICK(driver, "Skip to the next timer");
    await(&watched, "[Ready] [2]");
    assert_in_range(driver_now_us(driver), 30 * MINUTE, 32 * MINUTE);
    const Chart chart =
        history_chart(playback_range(&driver->app->lesson.playback)->history, (QueueId){0});
    assert_true(chart.end_us >= 30 * MINUTE);
    assert_int_equal(chart.points[chart.filled / 2].unacked, 2);
    await(&watched, "Its connection ended");
    assert_contains(end_serving(&watched), "406");
}

TEST(the_run_goes_on_while_the_user_looks_back_and_a_fault_happens_at_the_present) {
    Watched watched = {0};
    WindowDriver *driver = &watched.driver;
    serve_a_guest(&watched);
    driver_key(driver, SDLK_HOME);
    const Micros left_at_us = live_run_now_us(watched.source.run);
    await(&watched, "looking back");
    assert_hides(driver, "order.*");
    assert_int_equal(driver_now_us(driver), 0);
    assert_true(live_run_now_us(watched.source.run) > left_at_us);

    CLICK(driver, "Restart the broker");
    await(&watched, "Its connection ended");
    assert_true(driver_now_us(driver) > left_at_us);
    assert_contains(end_serving(&watched), "320");
}

TEST(a_recording_with_the_users_faults_opens_with_no_program) {
    Watched watched = {0};
    WindowDriver *driver = &watched.driver;
    serve_a_guest(&watched);
    CLICK(driver, "Memory alarm for 5 s", "Disconnect");
    await(&watched, "Its connection ended");
    driver_drop(driver, PAYMENTS);
    driver_key(driver, SDLK_ESCAPE);
    assert_shows(driver, "start acklab a second time");
    CLICK(driver, "End the run");
    await(&watched, "[ended]");
    CLICK(driver, "Save a recording…");
    answer_prompt(driver, scratch_path("served"));
    assert_contains(end_serving(&watched), "StreamLostError");

    WindowDriver later = driver_with(scratch_path("served.json"));
    driver_key(&later, SDLK_END);
    driver_wait(&later);
    assert_shows(&later, "order.*");
    assert_true(driver_metric(&later, "queues.orders.ready") == 2);
    driver_close(&later);
}

TEST(a_crashed_command_starts_again_and_gets_its_message_back) {
    const char *python = getenv("ACKLAB_PYTHON");
    Watched watched = {.lesson = lesson_load(PAYMENTS, NULL),
                       .command = {python ? python : "/usr/bin/python3", "-B",
                                   "tests/programs/worker.py", "forgets_ack"}};
    WindowDriver *driver = &watched.driver;
    watched.settings =
        (ProgramSettings){watched.command, .clients = {"worker", CLIENT_CONSUMER, 0, 1}};
    watched.host = program_host_new(watched.lesson->scenario, &watched.settings, NULL);
    watched.source = program_host_watch(watched.host, &watched.trial);
    open_window(&watched, watched.lesson->scenario_json);
    await(&watched, "charged shop-1");
    await(&watched, "prefetch full");
    assert_hides(driver, "charge()");

    CLICK(driver, "Crash");
    await(&watched, "2nd delivery");
    assert_shows(driver, "worker starts again");
    CLICK(driver, "End the run");
    await(&watched, "[ended]");
    assert_int_equal(watched.trial.state, TRIAL_QUIET);
    driver_close(driver);
    program_host_free(watched.host);
    program_trial_clear(&watched.trial);
    lesson_free(watched.lesson);
}

TEST(closing_the_window_stops_the_program_and_saves_the_recording) {
    const char *script = scratch_file(
        "watch.sh", "export SDL_VIDEODRIVER=dummy\n"
                    "acklab " PAYMENTS " --record $SCRATCH/run.json -- sh -c \\\n"
                    "  'echo $$ $ACKLAB_DIR >$SCRATCH/started; " WORKER " record_after' &\n"
                    "until read pid folder <$SCRATCH/started && test -e $folder/shop-1; do sleep "
                    "0.05; done 2>&-\n"
                    "kill $!; wait $! && ! kill -0 $pid 2>&- && test ! -e $folder\n");
    assert_status(shell("timeout 300 sh %s", script), 0);
    assert_contains(shell("acklab run $SCRATCH/run.json --trace").out, "charge");
}

TEST(what_cannot_start_opens_no_window) {
    ShellResult outcome = shell("SDL_VIDEODRIVER=dummy acklab " PAYMENTS " -- no-such-command");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "no-such-command");
    outcome = shell("unset DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR SDL_VIDEODRIVER; "
                    "ASAN_OPTIONS=detect_leaks=0 acklab " PAYMENTS " -- touch $SCRATCH/ran");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "no display");
    assert_status(shell("test ! -e $SCRATCH/ran"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_guest_appears_with_its_topology_and_one_click_reaches_its_ack_timeout),
        cmocka_unit_test(
            the_run_goes_on_while_the_user_looks_back_and_a_fault_happens_at_the_present),
        cmocka_unit_test(a_recording_with_the_users_faults_opens_with_no_program),
        cmocka_unit_test(a_crashed_command_starts_again_and_gets_its_message_back),
        cmocka_unit_test(closing_the_window_stops_the_program_and_saves_the_recording),
        cmocka_unit_test(what_cannot_start_opens_no_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
