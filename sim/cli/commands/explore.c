/* acklab explore: runs the fault search, and prints the events of the shortest failing run. */
#include <inttypes.h>
#include <string.h>

#include "base/min_max.h"
#include "base/text/utf8.h"
#include "cli/find_lesson.h"
#include "cli/output.h"
#include "cli/print/run_report.h"
#include "cli/real_program.h"
#include "explain/expectation_text.h"
#include "history/history.h"
#include "program/program_settings.h"
#include "tutor/lesson/field_types.h"
#include "tutor/text/search_report.h"

enum {
    SLICE_EVENTS = 2000000,
    /* Of a long run, we print the beginning, and the events around each fault and its first
     * harm. */
    MAX_EVENTS_IN_FULL = 80,
    MAX_EVENTS_COUNTED = 2000,
    EVENTS_BEFORE = 8,
    EVENTS_AFTER = 16,
    MAX_MARKS_SHOWN = 6,
};

void explore_show_progress(const FaultSearch *search) {
    const SearchResults results = search_results(search);
    Text line = {0};
    text_format(&line, "Searching: %.0f%%, %s runs, %s failing", results.progress * 100,
                count_describe(results.runs).text, count_describe(results.failing).text);
    print_progress(text_string(&line));
    array_free(&line);
}

/* Returns false after printing why the search could not be made. */
static bool run_search(const CliOptions *options, const Lesson *lesson, FaultSearch *search) {
    if (options->program) {
        return program_run_search(options, lesson, search, explore_show_progress);
    }
    while (!search_run_some(search, &(Budget){SLICE_EVENTS})) {
        explore_show_progress(search);
    }
    print_progress("");
    return true;
}

/* The recording of a real program */

static const Json *goal_json(Arena *arena, const Lesson *lesson, const SearchResults *results) {
    if (!results->goal_is_default) {
        return lesson->expect_json;
    }
    JsonArray members = {0};
    ARRAY_EACH (const Expectation, expectation, &results->goal) {
        json_add(&members, expectation->metric.path, json_number(0));
    }
    return json_keep(arena, json_end_object(arena, &members));
}

/* Saves the failing run, and returns its path; or NULL after printing why it cannot. Without
 * --record, the user's data folder keeps the latest for each lesson. */
static const char *save_failing_run(const CliOptions *options, const Lesson *lesson,
                                    const SearchResults *results) {
    Arena *arena = options->arena;
    const Trial *trial = results->shortest;
    const char *path = options->record;
    if (!path && options->data) {
        const char *folder = path_join(arena, options->data, "recordings");
        folder_create(folder, NULL);
        path = path_join(arena, folder, arena_format(arena, "%s-recording.json", lesson->id));
    }
    Json scenario = *lesson->scenario_json;
    if (trial->fault_count > 0) {
        json_set(arena, &scenario, "faults", *trial_faults_json(arena, &scenario, trial));
    }
    const RecordedRun run = {lesson->title, &scenario, trial->scenario, trial->end_us,
                             goal_json(arena, lesson, results)};
    return path && program_save_recording(path, &run) ? path : NULL;
}

/* As JSON */

static Json json_sentences(Arena *arena, Sentences sentences) {
    JsonArray items = {0};
    ARRAY_EACH (const char *const, sentence, &sentences) {
        array_push(&items, json_string(*sentence));
    }
    return json_end_list(arena, &items);
}

static Json rows_json(Arena *arena, const SearchReport *report) {
    JsonArray rows = {0};
    ARRAY_EACH (const SearchRow, row, &report->rows) {
        array_push(&rows, json_object_of(arena, json_keyed("kind", json_string(row->id)),
                                         json_keyed("result", json_sentences(arena, row->words)),
                                         json_keyed("runs", json_number((double)row->runs)),
                                         json_keyed("failing", json_number((double)row->failing)),
                                         json_keyed("detail", json_string(row->detail))));
    }
    return json_end_list(arena, &rows);
}

static void print_results_json(Arena *arena, const Lesson *lesson, const SearchResults *results,
                               const char *recording) {
    const SearchReport report = search_report(arena, results);
    const Trial *trial = results->shortest;
    JsonArray members = {0};
    json_add(&members, "verdict", json_string(verdict_name(results->verdict)));
    json_add(&members, "runs", json_number((double)results->runs));
    json_add(&members, "failing", json_number((double)results->failing));
    json_add(&members, "counterexample",
             trial ? *trial_faults_json(arena, lesson->scenario_json, trial) : JSON_NOTHING);
    if (trial) {
        json_add(&members, "seed", json_number((double)trial->scenario->seed));
        json_add(&members, "duration", json_time(arena, trial->end_us));
        json_add(&members, "where", json_string(trial_describe(arena, trial)));
    }
    if (trial && trial->program) {
        Text output = {0};
        text_add_safe(&output, text_string(&trial->program->output));
        json_add(&members, "output", json_string(text_keep(arena, &output)));
        json_add(&members, "recording", recording ? json_string(recording) : JSON_NOTHING);
    }
    json_add(&members, "seeds", json_number(results->seeds));
    json_add(&members, "table", rows_json(arena, &report));
    json_add(&members, "untested", json_sentences(arena, report.untested));
    json_add(&members, "advice", json_sentences(arena, report.advice));
    json_add(&members, "not_tried", json_sentences(arena, report.not_tried));
    const Json object = json_end_object(arena, &members);
    print_json_line(&object);
}

/* The command that replays a run */

/* Prints a space, and then the text quoted as one word for a POSIX shell. */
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
    const char *faults = json_line(arena, trial_faults_json(arena, lesson->scenario_json, trial));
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
        print_shell_word(arena_format(arena, "faults=%s", faults));
    }
    print_text("\n");
}

/* The events of the failing run */

typedef struct {
    History *history;
    TracePrinter trace;
    EventNumber printed; /* the last event that was printed or skipped */
} TrialPrinter;

static void skip_events(TrialPrinter *printer, EventNumber last) {
    if (last > printer->printed) {
        print("       ... %s event%s ...\n", count_describe(last - printer->printed).text,
              plural(last - printer->printed));
        printer->printed = last;
    }
}

/* A real program may send many frames to declare its topology, and messages for its own use. */
static bool is_side_traffic(const Scenario *scenario, RecordSlice records) {
    bool is_side = scenario->inputs && records.count > 0 &&
                   records.items->kind <= RECORD_CLIENT_RECEIVED &&
                   client_is_external(scenario, records.items->client);
    ARRAY_EACH (const EventRecord, record, &records) {
        const bool closes =
            record->kind <= RECORD_FRAME_LOST && (record->frame.method == METHOD_CHANNEL_CLOSE ||
                                                  record->frame.method == METHOD_CONNECTION_CLOSE);
        is_side &= !closes && !message_is_work(scenario, record->message);
    }
    return is_side;
}

static bool is_printed(History *history, RecordSlice records) {
    return event_visible(records.items, records.count) &&
           !is_side_traffic(world_scenario(history_world(history)), records);
}

static bool is_short(History *history, EventNumber events) {
    EventNumber count = events;
    const bool may_have_side_traffic = world_scenario(history_world(history))->inputs;
    for (EventNumber event = 1;
         may_have_side_traffic && events <= MAX_EVENTS_COUNTED && event <= events; event++) {
        count -= !is_printed(history, history_records(history, event));
    }
    return count <= MAX_EVENTS_IN_FULL;
}

static void print_events(TrialPrinter *printer, EventNumber first, EventNumber last) {
    skip_events(printer, first - 1);
    for (; printer->printed < last; printer->printed++) {
        const RecordSlice records = history_records(printer->history, printer->printed + 1);
        if (is_printed(printer->history, records)) {
            trace_print_line(&printer->trace, history_world(printer->history), records);
        }
    }
}

static void print_run_events(History *history, EventNumber events) {
    TrialPrinter printer = {.history = history};
    const bool whole = is_short(history, events);
    const Chart chart = history_chart(history, NO_ID(QueueId));
    print_events(&printer, 1,
                 whole               ? events
                 : chart.marks.count ? EVENTS_BEFORE
                                     : MAX_EVENTS_IN_FULL / 2);
    for (uint32_t i = 0; i < MIN(chart.marks.count, MAX_MARKS_SHOWN); i++) {
        const EventNumber event = chart.marks.items[i].event;
        print_events(&printer, event - MIN(event - 1, EVENTS_BEFORE),
                     MIN(event + EVENTS_AFTER, events));
    }
    skip_events(&printer, events);
    trace_free(&printer.trace);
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

static void print_failing_run(Arena *arena, const SearchResults *results, bool with_events) {
    const Trial *trial = results->shortest;
    print_text("\nThe shortest failing run");
    if (results->seeds > 1) {
        print(" (seed %" PRIu64 ")", trial->scenario->seed);
    }
    print_one_line(": %s", trial_describe(arena, trial));
    History *history = history_new(trial->scenario, trial_faults(trial), trial->end_us);
    history_seek(history, trial->events);
    if (with_events) {
        print_text("\n");
        print_run_events(history, trial->events);
    }
    World *end_world = history_world_at(history, trial->end_us);
    print_what_fails(results->goal, trial, end_world);
    print_diagnosis_and_fates(end_world, results->goal);
    world_free(end_world);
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

static void print_report(Arena *arena, const Lesson *lesson, const SearchResults *results) {
    const SearchReport report = search_report(arena, results);
    print("%s\n%s\n", lesson->title, report.verdict);
    if (*report.goal) {
        print("%s\n", report.goal);
    }
    if (results->verdict == VERDICT_HOLDS) {
        print_text(
            "This is not a proof. Another workload or another kind of fault may still break it.\n");
    }
    print_table(&report);
    print_section("What could not be tested", report.untested);
    print_section("What to change", report.advice);
    print_section("Not tried", report.not_tried);
}

static void print_program_failure(const CliOptions *options, const Trial *trial,
                                  const char *recording) {
    program_print_output(trial->program, false);
    print_text("\nThis run was made twice, and failed both times. If the program was only pausing "
               "when acklab\ntook it to be idle, raise --quiet");
    print(" from %s.\n",
          time_describe(options->quiet_us == NEVER ? DEFAULT_QUIET_US : options->quiet_us).text);
    if (recording) {
        print_text("\nTo watch it:\n  acklab");
        print_shell_word(recording);
        print_text("\n");
    }
}

static ExitStatus print_results(const CliOptions *options, const Lesson *lesson,
                                const SearchResults *results) {
    const Trial *trial = results->shortest;
    if (results->limit) {
        print_failure("%s: %s", lesson->path, results->limit);
        return EXIT_BAD_INPUT;
    }
    const bool has_recording = trial && trial->program;
    const char *recording = has_recording ? save_failing_run(options, lesson, results) : NULL;
    if (options->json) {
        print_results_json(options->arena, lesson, results, recording);
    } else {
        print_report(options->arena, lesson, results);
    }
    if (trial && !options->json) {
        print_failing_run(options->arena, results, true);
        if (trial->program) {
            print_program_failure(options, trial, recording);
        } else {
            print_replay(options->arena, options, lesson, trial);
        }
    }
    return results->verdict == VERDICT_HOLDS ? EXIT_OK : EXIT_UNMET;
}

void explore_print_briefly(const CliOptions *options, const Lesson *lesson,
                           const SearchResults *results) {
    const SearchReport report = search_report(options->arena, results);
    print("%s\n", report.verdict);
    print_table(&report);
    print_section("What could not be tested", report.untested);
    if (results->shortest) {
        print_failing_run(options->arena, results, false);
        print_program_failure(options, results->shortest,
                              save_failing_run(options, lesson, results));
    }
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
    if (options->program && !program_choose_clients(options, lesson, &plan.programs)) {
        return EXIT_BAD_INPUT;
    }
    FaultSearch *search = search_new(lesson->scenario, lesson->expect, &plan);
    ExitStatus status = EXIT_BAD_INPUT;
    if (run_search(options, lesson, search)) {
        const SearchResults results = search_results(search);
        status = print_results(options, lesson, &results);
    }
    search_free(search);
    return status;
}

ExitStatus command_explore(const CliOptions *options) {
    return with_lesson(options, explore_lesson);
}
