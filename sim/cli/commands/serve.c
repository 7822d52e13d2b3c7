/* acklab serve: the model broker behind a real AMQP socket. */
#include "cli/find_lesson.h"
#include "cli/output.h"

#ifdef ACKLAB_SERVER

#include "cli/real_program.h"
#include "program/served_lesson.h"
#include "scenario/declare_topology.h"
#include "scenario/reader/read.h"
#include "scenario/recording/recording.h"
#include "server/standalone.h"
#include "window/app/app_window.h"

enum {
    AMQP_PORT = 5672
};

static bool read_port(const char *text, uint16_t *port) {
    const size_t digits = text ? strspn(text, "0123456789") : 0;
    const unsigned long number = text ? strtoul(text, NULL, 10) : AMQP_PORT;
    if (text && (digits == 0 || text[digits] != '\0' || number > UINT16_MAX)) {
        print_failure("--port needs a whole number from 0 to 65535, not \"%s\"", text);
        return false;
    }
    *port = (uint16_t)number;
    return true;
}

static void print_ready(Version version, uint16_t port) {
    print("acklab's model of RabbitMQ %s is listening at amqp://guest:guest@127.0.0.1:%u/\n"
          "It keeps everything in memory. Press Ctrl C to stop it.\n",
          version_name(version), port);
    output_flush();
}

/* A test often reads only the first line from its pipe. The broker must not stop when that fills.
 */
static void print_log_line(void *context, const char *sentence) {
    (void)context;
    if (standard_output_has_room()) {
        print_one_line("%s", sentence);
        output_flush();
    }
}

static void serve_standalone(EventLoop *loop, const Scenario *scenario, uint16_t port,
                             Problems *problems) {
    const StandaloneOptions options = {port, scenario_broker_config(scenario, NULL),
                                       .log = print_log_line};
    Standalone *standalone = standalone_open(loop, &options, problems);
    if (standalone) {
        print_ready(scenario->broker.version, standalone_port(standalone));
        while (!event_loop_interrupted(loop) && standalone_step(standalone, NEVER, problems)) {
        }
        standalone_close(standalone);
    }
}

static void serve_in_terminal(EventLoop *loop, const CliOptions *options, ServedLesson *served,
                              RecordedRun run, Problems *problems) {
    while (served_lesson_step(served, NEVER, problems) && !event_loop_interrupted(loop)) {
    }
    run.scenario = live_run_scenario(served_lesson_run(served));
    run.duration_us = live_run_now_us(served_lesson_run(served));
    if (options->record && recording_save(options->record, &run, problems)) {
        print_one_line("The recording is in %s.", options->record);
    }
}

static bool serve_in_window(const CliOptions *options, ServedLesson *served, RecordedRun run) {
    const LiveSource source = served_lesson_source(served);
    const bool shown = window_show_live_run(options, &source, run);
    print_problems(source.problems);
    return shown && source.problems->errors == 0;
}

/* `json` is the scenario without its guests. Returns false after a failure that it has printed. */
static bool serve_scenario(EventLoop *loop, const CliOptions *options, const char *title,
                           const Json *json, uint16_t port, Problems *problems) {
    Problems of_guests = {0};
    RecordedRun run = {title, .scenario_json = scenario_add_guests(options->arena, json)};
    const Scenario *scenario =
        scenario_read(&(JsonReader){options->arena, &of_guests, NULL}, run.scenario_json);
    problems_take_errors(problems, &of_guests, " (acklab serve adds a consumer named guest)");
    problems_free(&of_guests);
    if (!scenario || (options->record && !recording_can_be_saved(options->record, problems))) {
        return true;
    }
    const uint32_t max_inputs = options->record      ? MAX_RECORDED_INPUTS
                                : options->no_window ? 0
                                                     : MAX_WATCHED_INPUTS;
    ServedLesson *served = served_lesson_open(
        loop, &(ServedOptions){scenario, port, max_inputs, print_log_line}, problems);
    if (!served) {
        return true;
    }
    print_ready(scenario->broker.version, served_lesson_port(served));
    if (options->no_window) {
        serve_in_terminal(loop, options, served, run, problems);
    }
    const bool fine = options->no_window || serve_in_window(options, served, run);
    served_lesson_close(served);
    return fine;
}

/* With no lesson, the settings make a scenario that has only a broker. */
static const Json *scenario_from_settings(const JsonReader *reader, const CliOptions *options) {
    ARRAY_EACH (const char *const, set, &options->sets) {
        if (!starts_with(*set, "broker.") && !starts_with(*set, "broker=")) {
            problem_add(reader->problems,
                        "with no lesson, --set can change only the broker, as in "
                        "broker.version=4.2, and not %s",
                        *set);
        }
    }
    Json *json = arena_new(options->arena, 2 * sizeof *json);
    json[0] = json_end_object(options->arena, &(JsonArray){0});
    json[1] = read_settings(reader, options);
    return reader->problems->errors ? NULL : scenario_set_all(reader, &json[0], &json[1]);
}

/* `lesson` may be NULL. */
static ExitStatus serve(const CliOptions *options, const Lesson *lesson) {
    uint16_t port = 0;
    if (!read_port(options->port, &port)) {
        return EXIT_BAD_INPUT;
    }
    Problems problems = {0};
    const JsonReader reader = {.arena = options->arena, .problems = &problems};
    const Json *json = lesson ? lesson->scenario_json : scenario_from_settings(&reader, options);
    const Scenario *scenario = lesson ? lesson->scenario
                               : json ? scenario_read(&reader, json)
                                      : NULL;
    EventLoop *loop = scenario ? event_loop_new(&problems) : NULL;
    bool fine = true;
    if (loop) {
        if (options->no_window) {
            event_loop_catch_signals(loop);
        }
        if (lesson || options->record || !options->no_window) {
            fine = serve_scenario(loop, options, lesson ? lesson->title : "acklab serve", json,
                                  port, &problems);
        } else {
            serve_standalone(loop, scenario, port, &problems);
        }
        event_loop_free(loop);
    }
    const bool failed = !fine || problems.errors > 0;
    print_and_free_problems(&problems);
    return failed ? EXIT_BAD_INPUT : EXIT_OK;
}

ExitStatus command_serve(const CliOptions *options) {
    CliOptions chosen = *options;
    if (!options->no_window && !app_window_is_possible()) {
        print_formatted("note", "there is no display, so acklab serves without a window");
        chosen.no_window = true;
    }
    return chosen.operands.count > 0 ? with_lesson(&chosen, serve) : serve(&chosen, NULL);
}

#else

ExitStatus command_serve(const CliOptions *options) {
    (void)options;
    print_failure("this build of acklab cannot talk to real programs; use the Linux build, which "
                  "also runs on Windows under WSL");
    return EXIT_BAD_INPUT;
}

#endif
