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

static void finish(BreakSearch *state) {
    headless_run_free(&state->headless_run);
    if (state->search) {
        search_free(state->search);
    }
    state->search = NULL;
    ARRAY_EACH (BreakRow, row, &state->rows) {
        row->summary.shortest = NULL; /* it belonged to the search that was just freed */
    }
    state->phase = BREAK_DONE;
}

static void finish_with_error(BreakSearch *state, const char *reason) {
    state->verdict = VERDICT_INCONCLUSIVE;
    state->report.verdict = arena_format(&state->arena, "The search cannot run: %s.", reason);
    state->report.goal = "";
    finish(state);
}

void break_search_begin(BreakSearch *state, const Json *json) {
    break_search_free(state);
    const Lesson *lesson = state->lesson = lesson_from_json("Sandbox", json);
    state->json = json;
    if (lesson->expect.count == 0 && lesson->scenario->consumers.count == 0) {
        finish_with_error(state, "the scenario has no consumer, so there is no goal to test");
        return;
    }
    state->search = search_new(lesson->scenario, lesson->expect, &lesson->search);
    state->phase = BREAK_SEARCHING;
}

void break_search_free(BreakSearch *state) {
    finish(state);
    lesson_free(state->lesson);
    array_free(&state->rows);
    arena_free(&state->arena);
    *state = (BreakSearch){0};
}

/* The table */

/* Returns the scenario keys in which the failing run differs from the searched scenario. */
static const Json *replay_of(Arena *arena, const Lesson *lesson, const Trial *trial) {
    JsonArray members = {0};
    if (trial->fault_count > 0) {
        json_add(&members, "faults", *trial_faults_json(arena, lesson->scenario_json, trial));
    }
    if (trial->scenario->seed != lesson->scenario->seed) {
        json_add(&members, "seed", json_number((double)trial->scenario->seed));
    }
    if (trial->end_us > lesson->scenario->duration_us) {
        json_add(&members, "duration", json_time(arena, trial->end_us));
    }
    const Json replay = json_end_object(arena, &members);
    return json_literal(arena, json_line(arena, &replay)); /* a copy, which outlives the search */
}

static void add_row(BreakSearch *state, SearchRow summary) {
    const Trial *trial = summary.shortest;
    const Json *replay = trial ? replay_of(&state->arena, state->lesson, trial) : NULL;
    array_push(&state->rows, (BreakRow){.summary = summary, .replay = replay});
}

/* The report has no row for a run that fails without a fault. Add one, so that it can be
 * watched. */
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

static void make_table(BreakSearch *state, const SearchResults *findings) {
    state->verdict = findings->verdict;
    state->report = search_report(&state->arena, findings);
    if (findings->shortest && findings->shortest->fault_count == 0) {
        add_row(state, row_for_no_fault(&state->arena, findings->shortest));
    }
    ARRAY_EACH (const SearchRow, row, &state->report.rows) {
        add_row(state, *row);
    }
    while (state->chosen < state->rows.count && !state->rows.items[state->chosen].replay) {
        state->chosen++;
    }
    state->phase = BREAK_DIAGNOSING;
}

static void search_some(BreakSearch *state, Budget *budget) {
    const bool done = search_run_some(state->search, budget);
    const SearchResults findings = search_results(state->search);
    state->progress = findings.progress;
    state->runs = findings.runs;
    if (done && findings.limit) {
        finish_with_error(state, findings.limit);
    } else if (done) {
        make_table(state, &findings);
    }
}

/* The diagnosis of each failing run */

static void add_diagnoses(Arena *arena, BreakFindings *findings, const World *world,
                          Condition goal) {
    RunDiagnosis diagnosis = diagnose_run_with_goal(world, MAX_MESSAGES_DIAGNOSED, goal);
    ARRAY_EACH (const DiagnosisLine, line, &diagnosis.lines) {
        array_push(findings,
                   (BreakFinding){arena_format(arena, "%s (%s)", line->name, line->status),
                                  arena_string(arena, line->text), line->advice});
    }
    run_diagnosis_free(&diagnosis);
}

static void add_unmet_goals(BreakSearch *state, BreakFindings *findings, const Trial *trial) {
    const Condition goal = search_results(state->search).goal;
    const World *world = state->headless_run.world;
    Text text = {0};
    for (uint32_t i = 0; i < goal.count; i++) {
        if (trial_fails(trial, i) && !world_meets(world, &goal.items[i])) {
            text_add(&text, text.count ? "\n" : "");
            expectation_describe(&text, world, &goal.items[i]);
        }
    }
    if (text.count > 0) {
        array_push(findings,
                   (BreakFinding){"The goal is not met", text_keep(&state->arena, &text), NULL});
    }
}

static void diagnose(BreakSearch *state, BreakRow *row) {
    Arena *arena = &state->arena;
    const Trial *trial = row->summary.shortest;
    BreakFindings findings = {0};
    /* trial_describe runs up to the fault without a pause. Skip it if that would block the
     * window. */
    if (trial->fault_count > 0 && trial->faults[0].trigger.event <= QUICK_WORK_EVENTS) {
        array_push(&findings, (BreakFinding){.text = trial_describe(arena, trial)});
    }
    add_diagnoses(arena, &findings, state->headless_run.world, state->lesson->expect);
    if (state->lesson->expect.count > 0) {
        add_unmet_goals(state, &findings, trial);
    }
    slice_keep(arena, &row->diagnosis, &findings);
}

static const Json *with_replay(Arena *arena, const Json *lesson, const Json *replay) {
    ARRAY_EACH (const Json, member, &replay->children) {
        lesson = scenario_key_set(arena, lesson, member->key, member);
    }
    return lesson;
}

/* Repeats the failing run as the stage will show it. It stops at the fault to record the time. */
static bool rerun_some(BreakSearch *state, BreakRow *row, Budget *budget) {
    const Trial *trial = row->summary.shortest;
    const EventNumber fault_event = trial->fault_count ? trial->faults[0].trigger.event : 0;
    const EventNumber events =
        state->headless_run.world ? world_events(state->headless_run.world) : 0;
    if (events >= fault_event) {
        return headless_run_run_some(&state->headless_run, state->rerun, budget);
    }
    Budget to_fault = {MIN(budget->events, fault_event - events)};
    const bool done = headless_run_run_some(&state->headless_run, state->rerun, &to_fault);
    row->fault_us = done ? row->fault_us : world_now_us(state->headless_run.world);
    return done;
}

static void diagnose_some(BreakSearch *state, Budget *budget) {
    if (state->diagnosed == state->rows.count) {
        finish(state);
        return;
    }
    BreakRow *row = &state->rows.items[state->diagnosed];
    if (row->replay && !state->rerun) {
        /* This gives NULL if the replay is refused, for example because it has too many faults. */
        const Json *lesson = with_replay(&state->arena, state->json, row->replay);
        state->rerun = scenario_read(QUIET_READER(&state->arena), scenario_of(lesson));
    }
    if (state->rerun) {
        if (!rerun_some(state, row, budget)) {
            return;
        }
        diagnose(state, row);
    }
    headless_run_free(&state->headless_run);
    state->rerun = NULL;
    state->diagnosed++;
}

void break_search_run_some(BreakSearch *state, Budget *budget) {
    if (state->phase == BREAK_SEARCHING) {
        search_some(state, budget);
    } else if (state->phase == BREAK_DIAGNOSING) {
        diagnose_some(state, budget);
    }
}

/* Following the document */

/* The title and the pages make no difference to a search. */
static bool same_search_input(const Json *a, const Json *b) {
    return a == b || (json_equal(scenario_of(a), scenario_of(b)) &&
                      json_equal(json_get(a, "expect"), json_get(b, "expect")) &&
                      json_equal(json_get(a, "search"), json_get(b, "search")));
}

static const Json *row_replay(const BreakSearch *state, uint32_t index) {
    return index < state->rows.count ? state->rows.items[index].replay : NULL;
}

static bool is_replay_of(const BreakSearch *state, uint32_t index, const Json *current) {
    const Json *replay = row_replay(state, index);
    Arena arena = {0};
    const bool same =
        replay && same_search_input(with_replay(&arena, state->json, replay), current);
    arena_free(&arena);
    return same;
}

void break_search_follow(BreakSearch *state, const Json *current) {
    if (state->phase == BREAK_IDLE) {
        return;
    }
    const bool changed = !same_search_input(state->json, current);
    if (changed && break_search_running(state)) {
        break_search_free(state);
        state->stale = true;
        return;
    }
    state->replaying = changed && is_replay_of(state, state->chosen, current);
    for (uint32_t i = 0; changed && !state->replaying && i < state->rows.count; i++) {
        state->replaying = is_replay_of(state, i, current);
        state->chosen = state->replaying ? i : state->chosen;
    }
    const Json *faults = json_get(row_replay(state, state->chosen), "faults");
    state->stale = changed && !state->replaying;
    state->fault_remains = faults && json_equal(faults, json_get(scenario_of(current), "faults"));
}

const Json *break_search_with_replay(const BreakSearch *state, Arena *arena, const Json *current) {
    current = json_path_set_member(arena, current, &LESSON_ROOT_PATH, "scenario",
                                   scenario_of(state->json));
    return with_replay(arena, current,
                       json_literal(arena, json_line(arena, row_replay(state, state->chosen))));
}

const Json *break_search_without_replay(const BreakSearch *state, Arena *arena,
                                        const Json *current) {
    for (size_t i = 0; i < COUNT_OF(REPLAY_KEYS); i++) {
        const char *key = REPLAY_KEYS[i];
        const Json *added = json_get(row_replay(state, state->chosen), key);
        if (added && json_equal(added, json_get(scenario_of(current), key))) {
            current =
                scenario_key_set(arena, current, key, json_get(scenario_of(state->json), key));
        }
    }
    return current;
}
