/* acklab explore: the fault search, and its shortest failing run as a story. */
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "cli/output.h"
#include "cli/print/run_report.h"
#include "cli/with_lesson.h"
#include "explain/expectation_text.h"
#include "explain/wording.h"
#include "history/history.h"
#include "tutor/text/search_report.h"

enum {
    SLICE_EVENTS = 2000000,
    /* A long story keeps its beginning, what surrounds each fault, and the first harm after one. */
    WHOLE_STORY_EVENTS = 80,
    EVENTS_BEFORE = 8,
    EVENTS_AFTER = 16,
    MAX_SCENES = 6,
};

static void run_search(FaultSearch *search) {
    Text line = {0};
    while (!search_run_some(search, &(Budget){SLICE_EVENTS})) {
        const SearchResults findings = search_results(search);
        text_clear(&line);
        text_format(&line, "Searching: %.0f%%, %s runs, %s failing", findings.progress * 100,
                    count_describe(findings.runs).text, count_describe(findings.failing).text);
        print_progress(text_string(&line));
    }
    print_progress("");
    array_free(&line);
}

/* As JSON */

static Json json_sentences(Arena *arena, Sentences sentences) {
    Json *items = arena_new(arena, (sentences.count + 1) * sizeof *items);
    for (uint32_t i = 0; i < sentences.count; i++) {
        items[i] = json_string(sentences.items[i]);
    }
    return json_list(arena, items, sentences.count);
}

/* `members` has room for four more, and `count` is how many it has. Returns the new count. */
static uint32_t add_counterexample(Arena *arena, const Lesson *lesson, const Trial *trial,
                                   Json *members, uint32_t count) {
    members[count++] =
        json_keyed("counterexample",
                   trial ? *trial_faults_json(arena, lesson->scenario_json, trial) : (Json){0});
    if (trial) {
        const char *duration = arena_string(arena, time_format_exact(trial->end_us).text);
        members[count++] = json_keyed("seed", json_number((double)trial->scenario->seed));
        members[count++] = json_keyed("duration", json_string(duration));
        members[count++] = json_keyed("where", json_string(trial_describe(arena, trial)));
    }
    return count;
}

static Json rows_json(Arena *arena, const SearchReport *report) {
    Json *rows = arena_new(arena, (report->rows.count + 1) * sizeof *rows);
    for (uint32_t i = 0; i < report->rows.count; i++) {
        const SearchRow *row = &report->rows.items[i];
        const Json members[] = {
            json_keyed("kind", json_string(row->id)),
            json_keyed("result", json_sentences(arena, row->words)),
            json_keyed("runs", json_number((double)row->runs)),
            json_keyed("failing", json_number((double)row->failing)),
            json_keyed("detail", json_string(row->detail)),
        };
        rows[i] = json_object(arena, members, COUNT_OF(members));
    }
    return json_list(arena, rows, report->rows.count);
}

static void print_findings_json(Arena *arena, const Lesson *lesson, const SearchResults *findings) {
    const SearchReport report = search_report(arena, findings);
    Json members[12] = {
        json_keyed("verdict", json_string(verdict_name(findings->verdict))),
        json_keyed("runs", json_number((double)findings->runs)),
        json_keyed("failing", json_number((double)findings->failing)),
    };
    uint32_t count = add_counterexample(arena, lesson, findings->shortest, members, 3);
    members[count++] = json_keyed("seeds", json_number(findings->seeds));
    members[count++] = json_keyed("table", rows_json(arena, &report));
    members[count++] = json_keyed("untested", json_sentences(arena, report.untested));
    members[count++] = json_keyed("advice", json_sentences(arena, report.advice));
    members[count++] = json_keyed("not_tried", json_sentences(arena, report.not_tried));
    const Json object = json_object(arena, members, count);
    print_json_line(&object);
}

/* The command that replays a run */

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

static void print_replay(Arena *arena, const CliOptions *options, const Lesson *lesson,
                         const Trial *trial) {
    Text setting = {0};
    text_add(&setting, "faults=");
    json_print_line(trial_faults_json(arena, lesson->scenario_json, trial), &setting);
    print_text("\nTo watch it:\n  acklab");
    print_shell_word(options->operands.items[0]);
    if (json_get(lesson->json, "pages")) {
        print_text(" --sandbox");
    }
    ARRAY_EACH (const char *const, set, &options->sets) {
        print_text(" --set");
        print_shell_word(*set);
    }
    if (trial->scenario->seed != lesson->scenario->seed) {
        print(" --set seed=%" PRIu64, trial->scenario->seed);
    }
    if (trial->end_us > lesson->scenario->duration_us) {
        print(" --set duration=%s", time_format_exact(trial->end_us).text);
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
    TracePrinter trace;
    EventNumber told; /* the last event printed or passed over */
} TrialPrinter;

static void pass_over(TrialPrinter *story, EventNumber last) {
    if (last > story->told) {
        print("       ... %s event%s ...\n", count_describe(last - story->told).text,
              plural(last - story->told));
        story->told = last;
    }
}

static void tell_events(TrialPrinter *story, EventNumber first, EventNumber last) {
    pass_over(story, first - 1);
    for (; story->told < last; story->told++) {
        const RecordSlice records = history_records(story->history, story->told + 1);
        if (event_visible(records.items, records.count)) {
            trace_print_line(&story->trace, history_world(story->history), records);
        }
    }
}

static void tell_story(History *history, EventNumber events) {
    TrialPrinter story = {.history = history};
    const bool whole = events <= WHOLE_STORY_EVENTS;
    const Chart chart = history_chart(history, NO_ID(QueueId));
    tell_events(&story, 1,
                whole               ? events
                : chart.marks.count ? EVENTS_BEFORE
                                    : WHOLE_STORY_EVENTS / 2);
    for (uint32_t i = 0; i < MIN(chart.marks.count, MAX_SCENES); i++) {
        const EventNumber event = chart.marks.items[i].event;
        tell_events(&story, event - MIN(event - 1, EVENTS_BEFORE),
                    MIN(event + EVENTS_AFTER, events));
    }
    pass_over(&story, events);
    trace_free(&story.trace);
}

static void print_what_fails(Condition goal, const Trial *trial, const World *world) {
    print_text("\nWhat fails");
    if (trial->end_us > trial->scenario->duration_us) {
        print(" at %s, because the search lets a run go on past its duration",
              time_describe(trial->end_us).text);
    }
    print_text("\n");
    Text text = {0};
    for (uint32_t i = 0; i < goal.count; i++) {
        if (trial_fails(trial, i) && !world_meets(world, &goal.items[i])) {
            text_clear(&text);
            expectation_describe(&text, world, &goal.items[i]);
            print_one_line("  %s", text_string(&text));
        }
    }
    array_free(&text);
}

static void print_failing_run(Arena *arena, const SearchResults *findings) {
    const Trial *trial = findings->shortest;
    print_text("\nThe shortest failing run");
    if (findings->seeds > 1) {
        print(" (seed %" PRIu64 ")", trial->scenario->seed);
    }
    print_one_line(": %s", trial_describe(arena, trial));
    print_text("\n");
    History *history = history_new(trial->scenario, trial_faults(trial), trial->end_us);
    history_seek(history, trial->events);
    tell_story(history, trial->events);
    World *judged = history_world_at(history, trial->end_us);
    print_what_fails(findings->goal, trial, judged);
    print_diagnosis_and_fates(judged);
    world_free(judged);
    history_free(history);
}

/* The report */

static void print_table(const SearchReport *report) {
    int label_width = 0;
    int result_width = (int)strlen("Result");
    ARRAY_EACH (const SearchRow, row, &report->rows) {
        label_width = MAX(label_width, (int)(strlen(row->label) + strlen(row->id) + 3));
        result_width = MAX(result_width, (int)strlen(row->result));
    }
    if (report->rows.count > 0) {
        print("\n  %-*s  %7s  Result\n", label_width, "Fault", "Runs");
    }
    ARRAY_EACH (const SearchRow, row, &report->rows) {
        const int padding = label_width - (int)(strlen(row->label) + strlen(row->id) + 3);
        print_one_line("  %s (%s)%*s  %7s  %-*s%s", row->label, row->id, padding, "",
                       count_describe(row->runs).text, *row->detail ? result_width + 2 : 0,
                       row->result, row->detail);
    }
}

static void print_section(const char *heading, Sentences sentences) {
    if (sentences.count > 0) {
        print("\n%s\n", heading);
    }
    ARRAY_EACH (const char *const, sentence, &sentences) {
        print_one_line("  %s", *sentence);
    }
}

static void print_report(Arena *arena, const Lesson *lesson, const SearchResults *findings) {
    const SearchReport report = search_report(arena, findings);
    print("%s\n%s\n", lesson->title, report.verdict);
    if (*report.goal) {
        print("%s\n", report.goal);
    }
    if (findings->verdict == VERDICT_HOLDS) {
        print_text("That is no proof: another workload or kind of fault may still break it.\n");
    }
    print_table(&report);
    print_section("What could not be tested", report.untested);
    print_section("What to change", report.advice);
    print_section("Not tried", report.not_tried);
}

static ExitStatus explore_lesson(const CliOptions *options, const Lesson *lesson) {
    if (lesson->expect.count == 0 && lesson->scenario->consumers.count == 0) {
        print_failure("%s has no consumer and no \"expect\", so there is no goal to test; add one "
                      "of them",
                      lesson->path);
        return EXIT_BAD_INPUT;
    }
    SearchPlan plan = lesson->search;
    plan.max_faults = options->faults;
    FaultSearch *search = search_new(lesson->scenario, lesson->expect, &plan);
    run_search(search);
    const SearchResults findings = search_results(search);
    Arena arena = {0};
    ExitStatus status = findings.verdict == VERDICT_HOLDS ? EXIT_OK : EXIT_UNMET;
    if (findings.limit) {
        print_failure("%s: %s", lesson->path, findings.limit);
        status = EXIT_BAD_INPUT;
    } else if (options->json) {
        print_findings_json(&arena, lesson, &findings);
    } else {
        print_report(&arena, lesson, &findings);
        if (findings.shortest) {
            print_failing_run(&arena, &findings);
            print_replay(&arena, options, lesson, findings.shortest);
        }
    }
    arena_free(&arena);
    search_free(search);
    return status;
}

ExitStatus command_explore(const CliOptions *options) {
    return with_lesson(options, explore_lesson);
}
