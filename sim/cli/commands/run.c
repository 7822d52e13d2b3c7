/* acklab run: runs a scenario without a window, and prints a report. */
#include "base/min_max.h"
#include "cli/find_lesson.h"
#include "cli/output.h"
#include "cli/print/run_report.h"
#include "cli/real_program.h"
#include "explain/sentences/phrases.h"
#include "explain/sentences/reports.h"
#include "history/replay/event_filter.h"
#include "tutor/runs/page_metrics.h"

/* How far past the end to look for a timeout that is still pending. */
enum {
    LOOK_AHEAD_EVENTS = 200000
};

static void trace_until(World *world, Micros until_us, bool json) {
    TracePrinter trace = {0};
    EventRecords records = {0};
    while (world_next_us(world) <= until_us && !output_failed()) {
        records.count = 0;
        const WatchedEvent event = watch_event(world, &records);
        (json ? trace_print_json : trace_print_line)(&trace, world, event.records);
    }
    array_free(&records);
    trace_free(&trace);
}

static void print_report(const Lesson *lesson, const World *world, uint32_t tested,
                         uint32_t unmet) {
    Text summary = {0};
    TextSubject subject = text_subject_with_count(text_subject_new(world), world_events(world));
    text_add_sentence(&summary, &REPORT_SENTENCES[REPORT_RUN], &subject,
                      &(TextValues){.time = time_describe(world_now_us(world)).text,
                                    .version = version_name(lesson->scenario->broker.version)});
    if (tested > 0) {
        subject.count = tested;
        text_add_sentence(&summary, &REPORT_SENTENCES[REPORT_EXPECTATIONS], &subject,
                          &(TextValues){.number = count_describe(tested - unmet).text});
    }
    print("%s\n%s\n", lesson->title, text_string(&summary));
    array_free(&summary);
    print_metric_tables(world);
    print_diagnosis_and_fates(world, lesson->expect);
}

static Phrase what_fault_needs(FaultKind kind) {
    switch (kind) {
    case FAULT_HANG:
    case FAULT_KILL_HANDLER:
        return PHRASE_FAULT_NEEDS_HANDLER;
    case FAULT_DISCONNECT:
        return PHRASE_FAULT_NEEDS_CONNECTION;
    case FAULT_SEND:
    case FAULT_PUBLISH:
        return PHRASE_FAULT_NEEDS_CHANNEL;
    default:
        return PHRASE_FAULT_NEEDS_PROCESS;
    }
}

static void warn(Problems *problems, const Json *at, Phrase warning, const TextValues *values) {
    Arena arena = {0};
    problem_warning(problems, at, "%s", phrase_keep(&arena, warning, 1, values));
    arena_free(&arena);
}

static void warn_of_unused_faults(Problems *problems, const World *world) {
    const Faults faults = world_scenario(world)->faults;
    const TimeText end = time_describe(world_now_us(world));
    for (uint32_t i = 0; i < faults.count; i++) {
        const Fault *fault = &faults.items[i];
        const TextValues values = {
            .label = fault_kind_name(fault->kind), .name = fault->target.name, .time = end.text};
        if (!world_fault_triggered(world, i)) {
            warn(problems, fault->origin, PHRASE_FAULT_NOT_REACHED, &values);
        } else if (world_fault_missed(world, i)) {
            warn(problems, fault->origin, what_fault_needs(fault->kind), &values);
        }
    }
}

static Micros later_if_set(Micros latest_us, Micros due_us) {
    return due_us == NEVER ? latest_us : MAX(latest_us, due_us);
}

/* When the last of the timeouts that are running now would expire. */
static Micros last_timeout_us(const World *world) {
    const Scenario *scenario = world_scenario(world);
    const Micros now_us = world_now_us(world);
    Micros latest_us = now_us;
    for (ClientId client = {0}; client.index < client_count(scenario); client.index++) {
        const ClientView view = world_client(world, client);
        latest_us = later_if_set(latest_us, view.heartbeat_ends_us);
        latest_us = later_if_set(latest_us,
                                 broker_channel_info(world_broker(world), view.channel).timeout_us);
    }
    ARRAY_EACH (const ConsumerSpec, consumer, &scenario->consumers) {
        latest_us = later_if_set(latest_us, time_after(now_us, consumer->handler_timeout_us));
    }
    ARRAY_EACH (const PublisherSpec, publisher, &scenario->publishers) {
        latest_us = later_if_set(latest_us, time_after(now_us, publisher->confirm_timeout_us));
    }
    return latest_us;
}

/* Finds a delivery from before `end_us` that nothing will settle. This is for a run that has too
 * many events to simulate further. */
static Micros find_stuck_delivery(Text *out, const World *world, Micros end_us) {
    const Scenario *scenario = world_scenario(world);
    for (ConsumerId id = {0}; id.index < scenario->instances.count; id.index++) {
        const ConsumerView view = world_consumer(world, id);
        if (view.hung + view.abandoned == 0) {
            continue;
        }
        const ChannelId channel = world_client(world, client_of_consumer(scenario, id)).channel;
        const ChannelInfo info = broker_channel_info(world_broker(world), channel);
        if (info.timeout_us != NEVER && info.oldest.since_us <= end_us) {
            const TextSubject subject = text_subject_new(world);
            text_add_sentence(out, &PHRASES[PHRASE_NEVER_ACKED], &subject,
                              &(TextValues){.name = scenario->instances.items[id.index].name});
            return info.timeout_us;
        }
    }
    return NEVER;
}

/* Every unacked delivery has a timeout running, and nearly all are acked in time. To find only one
 * that would expire, this lets the world run on. Returns when it does, or NEVER. */
static Micros find_pending_timeout(EventText *sentence, World *world) {
    const Micros end_us = world_now_us(world);
    const Micros horizon_us = last_timeout_us(world);
    EventRecords records = {0};
    Micros due_us = NEVER;
    for (uint32_t i = 0; due_us == NEVER && world_next_us(world) <= horizon_us; i++) {
        if (i == LOOK_AHEAD_EVENTS) {
            due_us = find_stuck_delivery(&sentence->what, world, end_us);
            break;
        }
        records.count = 0;
        if (event_matches(watch_event(world, &records), (EventFilter){.kind = FILTER_TIMEOUT})) {
            event_text_build(sentence, world, records.items, records.count);
            due_us = world_now_us(world);
        }
    }
    array_free(&records);
    return due_us;
}

static void warn_of_pending_timeout(Problems *problems, World *world, const Json *at) {
    const Micros end_us = world_now_us(world);
    EventText sentence = {0};
    const Micros due_us = find_pending_timeout(&sentence, world);
    if (due_us != NEVER) {
        warn(problems, at, PHRASE_TIMEOUT_PENDING,
             &(TextValues){.time = time_describe(end_us).text,
                           .value = time_format_exact(due_us).text,
                           .text = text_string(&sentence.what)});
    }
    event_text_free(&sentence);
}

static bool runs_as_written(const CliOptions *options) {
    return options->until_us == NEVER && options->sets.count == 0;
}

static ExitStatus finish_run(const CliOptions *options, const Lesson *lesson, World *world) {
    const Condition expect = runs_as_written(options) ? lesson->expect : (Condition){0};
    Problems problems = {0};
    condition_report(&problems, expect, world, "");
    const uint32_t unmet = problems.errors;
    if (options->json) {
        print_metrics_json(world);
    } else {
        print_text(options->trace ? "\n" : "");
        print_report(lesson, world, expect.count, unmet);
    }
    const Json *duration = json_get(lesson->scenario_json, "duration");
    warn_of_unused_faults(&problems, world);
    warn_of_pending_timeout(&problems, world, options->until_us == NEVER ? duration : NULL);
    print_and_free_problems(&problems);
    return unmet > 0 ? EXIT_UNMET : EXIT_OK;
}

static ExitStatus run_scenario(const CliOptions *options, const Lesson *lesson,
                               const Scenario *scenario, Micros until_us) {
    ContentStore *contents = content_store_new();
    World *world = world_new(scenario, contents);
    if (options->trace) {
        trace_until(world, until_us, options->json);
    }
    ExitStatus status = EXIT_BAD_INPUT;
    if (!output_failed()) {
        world_run_until(world, until_us);
        if (world_limit_reached(world)) {
            print_failure("%s: %s", lesson->path, world_limit_reached(world));
        } else {
            status = finish_run(options, lesson, world);
        }
    }
    world_free(world);
    content_store_free(contents);
    return status;
}

/* The report is made from the recording, like that of any other run. */
static ExitStatus report_program(const CliOptions *options, const Lesson *lesson,
                                 const ProgramTrial *trial, Micros until_us) {
    const bool given_up = trial->state == TRIAL_ENDLESS;
    const RecordedRun run = {lesson->title, lesson->scenario_json, live_run_scenario(trial->run),
                             given_up ? live_run_now_us(trial->run) : until_us,
                             runs_as_written(options) ? lesson->expect_json : NULL};
    ExitStatus status = run_scenario(options, lesson, run.scenario, run.duration_us);
    program_print_output(trial, options->json);
    if (given_up) {
        print_failure("the run was given up at %s, because the program never came to rest",
                      time_describe(run.duration_us).text);
        status = MAX(status, EXIT_UNMET);
    }
    return !options->record || program_save_recording(options->record, &run) ? status
                                                                             : EXIT_BAD_INPUT;
}

static ExitStatus run_lesson(const CliOptions *options, const Lesson *lesson) {
    const Scenario *scenario = lesson->scenario;
    const Micros until_us = options->until_us == NEVER ? scenario->duration_us : options->until_us;
    if (!options->program) {
        return run_scenario(options, lesson, scenario, until_us);
    }
    ProgramTrial trial = {0};
    const ExitStatus status = program_make_run(options, lesson, until_us, &trial)
                                  ? report_program(options, lesson, &trial, until_us)
                                  : EXIT_BAD_INPUT;
    program_trial_clear(&trial);
    return status;
}

ExitStatus command_run(const CliOptions *options) {
    return with_lesson(options, run_lesson);
}
