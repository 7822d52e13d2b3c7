#include "sandbox/analysis/break_search.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "explain/diagnosis/run_diagnosis.h"
#include "explain/expectation_text.h"
#include "sandbox/editing/json_path.h"
#include "scenario/reader/read.h"
#include "tutor/lesson/field_types.h"
#include "tutor/runs/page_run.h"

enum {
    MAX_MESSAGES_DIAGNOSED = 1000
};

static const char *const REPLAY_KEYS[] = {"faults", "seed", "duration"};

typedef ARRAY(BreakFinding) BreakFindings;

static const Json *scenario_of(const Json *lesson) {
    return json_get(lesson, "scenario");
}

static void finish(BreakSearch *attempt) {
    headless_run_free(&attempt->headless_run);
    if (attempt->search) {
        search_free(attempt->search);
    }
    attempt->search = NULL;
    ARRAY_EACH (BreakRow, row, &attempt->rows) {
        row->summary.shortest = NULL; /* it was the search's */
    }
    attempt->phase = BREAK_DONE;
}

static void refuse(BreakSearch *attempt, const char *reason) {
    attempt->verdict = VERDICT_INCONCLUSIVE;
    attempt->report.verdict = arena_format(&attempt->arena, "The search cannot run: %s.", reason);
    attempt->report.goal = "";
    finish(attempt);
}

void break_search_begin(BreakSearch *attempt, const Json *json) {
    break_search_free(attempt);
    const Lesson *lesson = attempt->lesson = lesson_from_json("Sandbox", json);
    attempt->json = json;
    if (lesson->expect.count == 0 && lesson->scenario->consumers.count == 0) {
        refuse(attempt, "the scenario has no consumer, so there is no goal to test");
        return;
    }
    attempt->search = search_new(lesson->scenario, lesson->expect, &lesson->search);
    attempt->phase = BREAK_SEARCHING;
}

void break_search_free(BreakSearch *attempt) {
    finish(attempt);
    lesson_free(attempt->lesson);
    array_free(&attempt->rows);
    arena_free(&attempt->arena);
    *attempt = (BreakSearch){0};
}

/* The table */

/* It names only what differs from the searched scenario. */
static const Json *replay_of(Arena *arena, const Lesson *lesson, const Trial *trial) {
    JsonArray members = {0};
    if (trial->fault_count > 0) {
        json_add(&members, "faults", *trial_faults_json(arena, lesson->scenario_json, trial));
    }
    if (trial->scenario->seed != lesson->scenario->seed) {
        json_add(&members, "seed", json_number((double)trial->scenario->seed));
    }
    if (trial->end_us > lesson->scenario->duration_us) {
        json_add(&members, "duration",
                 json_string(arena_string(arena, time_format_exact(trial->end_us).text)));
    }
    const Json replay = json_end_object(arena, &members);
    return json_literal(arena, json_line(arena, &replay)); /* outlives the search */
}

static void add_row(BreakSearch *attempt, SearchRow summary) {
    const Trial *trial = summary.shortest;
    const Json *replay = trial ? replay_of(&attempt->arena, attempt->lesson, trial) : NULL;
    array_push(&attempt->rows, (BreakRow){.summary = summary, .replay = replay});
}

/* The report has no row for a run that fails by itself, but that run can be watched too. */
static SearchRow row_for_no_fault(Arena *arena, const Trial *trial) {
    Text result = {0};
    for (Harm harm = 0; harm < HARM_COUNT; harm++) {
        if (trial->harms[harm]) {
            text_format(&result, "%s%s", result.count ? ", " : "", harm_name(harm));
        }
    }
    return (SearchRow){.label = "No fault added",
                       .result = text_keep(arena, &result),
                       .detail = "",
                       .verdict = VERDICT_FAILS,
                       .runs = 1,
                       .shortest = trial};
}

static void make_table(BreakSearch *attempt, const SearchResults *findings) {
    attempt->verdict = findings->verdict;
    attempt->report = search_report(&attempt->arena, findings);
    if (findings->shortest && findings->shortest->fault_count == 0) {
        add_row(attempt, row_for_no_fault(&attempt->arena, findings->shortest));
    }
    ARRAY_EACH (const SearchRow, row, &attempt->report.rows) {
        add_row(attempt, *row);
    }
    while (attempt->chosen < attempt->rows.count && !attempt->rows.items[attempt->chosen].replay) {
        attempt->chosen++;
    }
    attempt->phase = BREAK_DIAGNOSING;
}

static void search_some(BreakSearch *attempt, Budget *budget) {
    const bool done = search_run_some(attempt->search, budget);
    const SearchResults findings = search_results(attempt->search);
    attempt->progress = findings.progress;
    attempt->runs = findings.runs;
    if (done && findings.limit) {
        refuse(attempt, findings.limit);
    } else if (done) {
        make_table(attempt, &findings);
    }
}

/* The diagnosis of each failing run */

static void add_diagnoses(Arena *arena, BreakFindings *findings, const World *world) {
    RunDiagnosis diagnosis = diagnose_run(world, MAX_MESSAGES_DIAGNOSED);
    ARRAY_EACH (const DiagnosisLine, line, &diagnosis.lines) {
        array_push(findings,
                   (BreakFinding){arena_format(arena, "%s (%s)", line->name, line->status),
                                  arena_string(arena, line->text), line->advice});
    }
    run_diagnosis_free(&diagnosis);
}

static void add_unmet_goals(BreakSearch *attempt, BreakFindings *findings, const Trial *trial) {
    const Condition goal = search_results(attempt->search).goal;
    const World *world = attempt->headless_run.world;
    Text text = {0};
    for (uint32_t i = 0; i < goal.count; i++) {
        if (trial_fails(trial, i) && !world_meets(world, &goal.items[i])) {
            text_add(&text, text.count ? "\n" : "");
            expectation_describe(&text, world, &goal.items[i]);
        }
    }
    if (text.count > 0) {
        array_push(findings,
                   (BreakFinding){"The goal is not met", text_keep(&attempt->arena, &text), NULL});
    }
}

static void diagnose(BreakSearch *attempt, BreakRow *row) {
    Arena *arena = &attempt->arena;
    const Trial *trial = row->summary.shortest;
    BreakFindings findings = {0};
    /* trial_describe runs up to the fault in one go, which must not hold up the window. */
    if (trial->fault_count > 0 && trial->faults[0].trigger.event <= QUICK_WORK_EVENTS) {
        array_push(&findings, (BreakFinding){.text = trial_describe(arena, trial)});
    }
    add_diagnoses(arena, &findings, attempt->headless_run.world);
    if (attempt->lesson->expect.count > 0) {
        add_unmet_goals(attempt, &findings, trial);
    }
    slice_keep(arena, &row->diagnosis, &findings);
}

static const Json *with_replay(Arena *arena, const Json *lesson, const Json *replay) {
    ARRAY_EACH (const Json, member, &replay->children) {
        lesson = json_path_set(arena, lesson, json_path_in_scenario(arena, member->key), member);
    }
    return lesson;
}

/* NULL if the reader refuses it, as it does a list of faults that is already at its limit. */
static const Scenario *read_replay(BreakSearch *attempt, const BreakRow *row) {
    Problems problems = {0};
    const Json *json = scenario_of(with_replay(&attempt->arena, attempt->json, row->replay));
    const Scenario *scenario = scenario_read(&(JsonReader){&attempt->arena, &problems, NULL}, json);
    problems_free(&problems);
    return scenario;
}

/* Runs what the stage will show. It stops once at the fault, to note the time there. */
static bool rerun_some(BreakSearch *attempt, BreakRow *row, Budget *budget) {
    const Trial *trial = row->summary.shortest;
    const EventNumber fault_event = trial->fault_count ? trial->faults[0].trigger.event : 0;
    const EventNumber events =
        attempt->headless_run.world ? world_events(attempt->headless_run.world) : 0;
    if (events >= fault_event) {
        return headless_run_run_some(&attempt->headless_run, attempt->rerun, budget);
    }
    Budget to_fault = {MIN(budget->events, fault_event - events)};
    const bool done = headless_run_run_some(&attempt->headless_run, attempt->rerun, &to_fault);
    row->fault_us = done ? row->fault_us : world_now_us(attempt->headless_run.world);
    return done;
}

static void diagnose_some(BreakSearch *attempt, Budget *budget) {
    if (attempt->diagnosed == attempt->rows.count) {
        finish(attempt);
        return;
    }
    BreakRow *row = &attempt->rows.items[attempt->diagnosed];
    if (row->replay && !attempt->rerun) {
        attempt->rerun = read_replay(attempt, row);
    }
    if (attempt->rerun) {
        if (!rerun_some(attempt, row, budget)) {
            return;
        }
        diagnose(attempt, row);
    }
    headless_run_free(&attempt->headless_run);
    attempt->rerun = NULL;
    attempt->diagnosed++;
}

void break_search_run_some(BreakSearch *attempt, Budget *budget) {
    if (attempt->phase == BREAK_SEARCHING) {
        search_some(attempt, budget);
    } else if (attempt->phase == BREAK_DIAGNOSING) {
        diagnose_some(attempt, budget);
    }
}

/* Following the document */

/* The title and the pages make no difference to a search. */
static bool searches_alike(const Json *a, const Json *b) {
    return a == b || (json_equal(scenario_of(a), scenario_of(b)) &&
                      json_equal(json_get(a, "expect"), json_get(b, "expect")) &&
                      json_equal(json_get(a, "search"), json_get(b, "search")));
}

static bool is_replay_of(const BreakSearch *attempt, uint32_t index, const Json *present) {
    const Json *replay = index < attempt->rows.count ? attempt->rows.items[index].replay : NULL;
    Arena arena = {0};
    const bool alike =
        replay && searches_alike(with_replay(&arena, attempt->json, replay), present);
    arena_free(&arena);
    return alike;
}

static const Json *chosen_replay(const BreakSearch *attempt) {
    return attempt->chosen < attempt->rows.count ? attempt->rows.items[attempt->chosen].replay
                                                 : NULL;
}

void break_search_follow(BreakSearch *attempt, const Json *present) {
    if (attempt->phase == BREAK_IDLE) {
        return;
    }
    const bool changed = !searches_alike(attempt->json, present);
    if (changed && break_search_running(attempt)) {
        break_search_free(attempt);
        attempt->stale = true;
        return;
    }
    attempt->replaying = changed && is_replay_of(attempt, attempt->chosen, present);
    for (uint32_t i = 0; changed && !attempt->replaying && i < attempt->rows.count; i++) {
        attempt->replaying = is_replay_of(attempt, i, present);
        attempt->chosen = attempt->replaying ? i : attempt->chosen;
    }
    const Json *faults = json_get(chosen_replay(attempt), "faults");
    attempt->stale = changed && !attempt->replaying;
    attempt->fault_remains = faults && json_equal(faults, json_get(scenario_of(present), "faults"));
}

const Json *break_search_with_replay(const BreakSearch *attempt, Arena *arena,
                                     const Json *present) {
    const Json *searched = scenario_of(attempt->json);
    present = json_path_set(arena, present, json_path_member(arena, &LESSON_ROOT_PATH, "scenario"),
                            searched);
    return with_replay(arena, present,
                       json_literal(arena, json_line(arena, chosen_replay(attempt))));
}

const Json *break_search_without_replay(const BreakSearch *attempt, Arena *arena,
                                        const Json *present) {
    for (size_t i = 0; i < COUNT_OF(REPLAY_KEYS); i++) {
        const JsonPath *place = json_path_in_scenario(arena, REPLAY_KEYS[i]);
        const Json *added = json_get(chosen_replay(attempt), REPLAY_KEYS[i]);
        if (added && json_equal(added, json_path_get(present, place))) {
            present = json_path_set(arena, present, place, json_path_get(attempt->json, place));
        }
    }
    return present;
}
