/* acklab explore: the fault search, and its shortest failing run as a story. */
#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "cli/output.h"
#include "cli/report.h"
#include "cli/with_lesson.h"
#include "explain/expectation.h"
#include "explain/phrase.h"
#include "history/history.h"
#include "scenario/read.h"

enum {
    SLICE_EVENTS = 2000000,
    /* A long story keeps its beginning, what surrounds each fault, and the first harm after one. */
    WHOLE_STORY_EVENTS = 80,
    EVENTS_BEFORE = 8,
    EVENTS_AFTER = 16,
    MOST_SCENES = 6,
};

static void run_search(Search *search) {
    Text line = {0};
    while (!search_run_some(search, &(Budget){SLICE_EVENTS})) {
        const Findings findings = search_findings(search);
        text_clear(&line);
        text_format(&line, "Searching: %.0f%%, %s runs, %s failing", findings.progress * 100,
                    count_describe(findings.runs).text, count_describe(findings.failing).text);
        print_progress(text_string(&line));
    }
    print_progress("");
    array_free(&line);
}

/* The counterexample */

static Json added_fault_json(Arena *arena, const Scenario *scenario, const Fault *fault) {
    const Json event = json_keyed("event", json_number((double)fault->trigger.event));
    const Json after = json_keyed("after", json_object(arena, &event, 1));
    const Json json = fault_json(arena, scenario, fault);
    return json_splice(arena, &json, 0, 0, &after);
}

/* The scenario's own faults come first, so that the list can stand in place of `faults`. */
static Json counterexample_json(Arena *arena, const Lesson *lesson, const Trial *trial) {
    const Json *own = json_get(lesson->scenario_json, "faults");
    Json list = own ? *own : (Json){.kind = JSON_LIST};
    for (uint32_t i = 0; i < trial->fault_count; i++) {
        const Json fault = added_fault_json(arena, lesson->scenario, &trial->faults[i]);
        list = json_splice(arena, &list, list.children.count, 0, &fault);
    }
    return list;
}

static void print_findings_json(Arena *arena, const Lesson *lesson, const Findings *findings) {
    const Trial *trial = findings->shortest;
    const TimeText duration = time_spell(trial ? trial->end_us : 0);
    const Json members[] = {
        json_keyed("verdict", json_string(verdict_name(findings->verdict))),
        json_keyed("runs", json_number((double)findings->runs)),
        json_keyed("failing", json_number((double)findings->failing)),
        json_keyed("counterexample", trial ? counterexample_json(arena, lesson, trial) : (Json){0}),
        json_keyed("duration", json_string(duration.text)),
    };
    const Json object = json_object(arena, members, trial && trial->needs_longer ? 5 : 4);
    print_json_line(&object);
}

/* As one word for a POSIX shell, after a space. */
static void print_shell_word(const char *word) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,";
    if (*word && word[strspn(word, PLAIN)] == '\0') {
        print(" %s", word);
        return;
    }
    print_text(" '");
    for (const char *quote = strchr(word, '\''); quote; quote = strchr(word, '\'')) {
        print("%.*s'\\''", (int)(quote - word), word);
        word = quote + 1;
    }
    print("%s'", word);
}

static void print_replay(Arena *arena, const Options *options, const Lesson *lesson,
                         const Trial *trial) {
    const Json faults = counterexample_json(arena, lesson, trial);
    Text setting = {0};
    text_add(&setting, "faults=");
    json_print_line(&faults, &setting);
    print_text("\nTo watch it:\n  acklab");
    print_shell_word(options->operands.items[0]);
    if (json_get(lesson->json, "pages")) {
        print_text(" --sandbox");
    }
    ARRAY_EACH (const char *const, set, &options->sets) {
        print_text(" --set");
        print_shell_word(*set);
    }
    if (trial->end_us > lesson->scenario->duration_us) {
        print(" --set duration=%s", time_spell(trial->end_us).text);
    }
    if (trial->fault_count > 0) {
        print_text(" --set");
        print_shell_word(text_string(&setting));
    }
    print_text("\n");
    array_free(&setting);
}

/* The story */

typedef struct {
    History *history;
    Trace trace;
    EventNumber told; /* the last event printed or passed over */
} Story;

static void pass_over(Story *story, EventNumber last) {
    if (last > story->told) {
        print("       ... %s event%s ...\n", count_describe(last - story->told).text,
              plural(last - story->told));
        story->told = last;
    }
}

static void tell_events(Story *story, EventNumber first, EventNumber last) {
    pass_over(story, first - 1);
    for (; story->told < last; story->told++) {
        const RecordSlice records = history_records(story->history, story->told + 1);
        if (event_visible(records.items, records.count)) {
            trace_print_line(&story->trace, history_world(story->history), records);
        }
    }
}

static void tell_story(History *history, EventNumber events) {
    Story story = {.history = history};
    const bool whole = events <= WHOLE_STORY_EVENTS;
    const Chart chart = history_chart(history, NO_ID(QueueId));
    tell_events(&story, 1,
                whole               ? events
                : chart.marks.count ? EVENTS_BEFORE
                                    : WHOLE_STORY_EVENTS / 2);
    for (uint32_t i = 0; i < MIN(chart.marks.count, MOST_SCENES); i++) {
        const EventNumber event = chart.marks.items[i].event;
        tell_events(&story, event - MIN(event - 1, EVENTS_BEFORE),
                    MIN(event + EVENTS_AFTER, events));
    }
    pass_over(&story, events);
    trace_free(&story.trace);
}

static void print_fault_list(const Trial *trial) {
    print_text(trial->fault_count ? "\nThe shortest failing run:"
                                  : "\nIt fails with no fault added");
    for (uint32_t i = 0; i < trial->fault_count; i++) {
        const Fault *fault = &trial->faults[i];
        print("%s %s%s%s after event %" PRIu64, i > 0 ? ", then" : "", fault_kind_name(fault->kind),
              fault->target.name ? " of " : "", fault->target.name ? fault->target.name : "",
              fault->trigger.event);
    }
    print_text(".\n\n");
}

/* A client that shares a process comes back with it, whatever its own settings. */
static bool is_down(const World *world, Target target) {
    const ClientId client = client_of_target(world_scenario(world), target);
    const ClientState state = world_client(world, client).state;
    return state == CLIENT_CRASHED || state == CLIENT_DISCONNECTED;
}

/* The commonest reason for a failure that is not the handler's. */
static void print_missing_recovery(const World *judged, const Fault *fault) {
    if ((fault->kind != FAULT_CRASH && fault->kind != FAULT_DISCONNECT) ||
        !is_down(judged, fault->target)) {
        return;
    }
    const ClientSpec *spec = target_spec(world_scenario(judged), fault->target);
    const bool crash = fault->kind == FAULT_CRASH;
    if ((crash ? spec->restart_after_us : spec->reconnect_after_us) == NEVER) {
        print(
            "\n%s has no \"%s\", so that fault ends it for good. Give it one,\n"
            "or name the clients to strike, beside \"expect\": \"search\": {\"targets\": [...]}.\n",
            spec->name, crash ? "restart_after" : "reconnect_after");
    }
}

static void print_what_fails(const Lesson *lesson, const Trial *trial, const World *world) {
    print_text("\nWhat fails");
    if (trial->end_us > lesson->scenario->duration_us) {
        print(" at %s, since a run with a fault goes on past its duration",
              time_describe(trial->end_us).text);
    }
    print_text("\n");
    Text text = {0};
    for (uint32_t i = 0; i < lesson->expect.count; i++) {
        if (trial_fails(trial, i)) {
            text_clear(&text);
            expectation_tell(&text, world, &lesson->expect.items[i]);
            print_one_line("  %s", text_string(&text));
        }
    }
    array_free(&text);
}

static void print_failing_run(const Lesson *lesson, const Trial *trial) {
    History *history = history_new(lesson->scenario, trial_faults(trial), trial->end_us);
    history_seek(history, trial->events);
    print_fault_list(trial);
    tell_story(history, trial->events);
    World *judged = history_world_at(history, trial->end_us);
    print_what_fails(lesson, trial, judged);
    print_diagnosis_and_fates(judged);
    if (trial->fault_count > 0) {
        print_missing_recovery(judged, &trial->faults[trial->fault_count - 1]);
    }
    world_free(judged);
    history_free(history);
}

static void print_verdict(const Lesson *lesson, const SearchPlan *plan, const Findings *findings) {
    const CountText runs = count_describe(findings->runs);
    print("%s\n", lesson->title);
    if (findings->verdict == VERDICT_FAILS) {
        print("Fails in %s of %s", count_describe(findings->failing).text, runs.text);
    } else {
        print(findings->verdict == VERDICT_HOLDS ? "Holds in %s" : "Inconclusive after %s",
              runs.text);
    }
    print(" run%s (seed %" PRIu64 ", at most %s added to each).\n", plural(findings->runs),
          lesson->scenario->seed, plan->max_faults == 1 ? "one fault" : "two faults");
    if (findings->verdict == VERDICT_HOLDS) {
        print_text(
            "That is no proof: another seed, workload or kind of fault may still break it.\n");
    }
    if (findings->undecided > 0) {
        print("%s of them never went quiet, and could not be judged.\n",
              count_describe(findings->undecided).text);
    }
    if (findings->out_of_budget) {
        print_text("The budget ran out before every fault was tried; use fewer messages.\n");
    }
}

static ExitStatus explore_lesson(const Options *options, const Lesson *lesson) {
    if (lesson->expect.count == 0) {
        print_failure("%s has no \"expect\" to search against; add one, such as "
                      "{\"effects.NAME.missing\": 0, \"effects.NAME.duplicated\": 0}",
                      lesson->path);
        return EXIT_BAD_INPUT;
    }
    SearchPlan plan = lesson->search;
    plan.max_faults = MAX(options->faults, 1);
    Search *search = search_new(lesson->scenario, lesson->expect, &plan);
    run_search(search);
    const Findings findings = search_findings(search);
    Arena arena = {0};
    ExitStatus status = findings.verdict == VERDICT_HOLDS ? EXIT_FINE : EXIT_UNMET;
    if (findings.limit) {
        print_failure("%s: %s", lesson->path, findings.limit);
        status = EXIT_BAD_INPUT;
    } else if (options->json) {
        print_findings_json(&arena, lesson, &findings);
    } else {
        print_verdict(lesson, &plan, &findings);
        if (findings.shortest) {
            print_failing_run(lesson, findings.shortest);
            print_replay(&arena, options, lesson, findings.shortest);
        }
    }
    arena_free(&arena);
    search_free(search);
    return status;
}

ExitStatus command_explore(const Options *options) {
    return with_lesson(options, explore_lesson);
}
