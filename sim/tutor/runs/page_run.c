#include "tutor/runs/page_run.h"

#include <string.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "scenario/reader/read.h"
#include "tutor/lesson/page_client.h"
#include "tutor/lesson/varied_numbers.h"
#include "tutor/player/challenge_attempt.h"
#include "tutor/text/history_text.h"

/* A page may show a setting that does nothing on purpose, so there is no warning about that. */
static bool read_scenario(const JsonReader *reader, const Json *json, PageRun *run) {
    const uint32_t errors = reader->problems->errors;
    run->json = json;
    run->scenario = json ? scenario_read_partly(reader, json) : NULL;
    run->broken = !json || reader->problems->errors != errors;
    return !run->broken;
}

bool page_runs_begin(const JsonReader *reader, PageVariant variant, const Page *opener,
                     const Attempt *attempt, PageRuns *runs) {
    const Json picked = json_keyed("broker.version", json_string(version_name(variant.version)));
    const Json *json = scenario_set(reader, variant.lesson->scenario_json, &picked);
    json = scenario_set_all(reader, json, opener->restart);
    json =
        scenario_set_all(reader, json, vary_draw(reader->arena, variant.page->vary, variant.draw));
    if (opener->challenge) {
        json = attempt_apply(reader, opener->challenge, attempt, json);
        /* A goal must still find an effect missing after the learner removes its step. */
        json = json ? scenario_keep_effects(reader->arena, json, opener->challenge->origin) : NULL;
    }
    *runs = (PageRuns){.count = MAX(opener->compare.count, 1)};
    const char *client = client_to_show(page_clients(variant.lesson, opener), variant.client);
    bool ok = true;
    for (uint32_t i = 0; i < runs->count; i++) {
        const ComparisonSide side =
            opener->compare.count ? opener->compare.items[i] : (ComparisonSide){0};
        runs->items[i].label = side.label;
        const Json *own = scenario_set_all(reader, json, side.settings);
        ok &= read_scenario(reader, scenario_with_client(reader->arena, own, client),
                            &runs->items[i]);
    }
    if (ok && runs->items[0].scenario->duration_us !=
                  runs->items[runs->count - 1].scenario->duration_us) {
        problem_error(
            reader->problems, json_get(opener->origin, "compare"),
            "two compared runs use the same clock; set \"duration\" in \"restart\", for both");
        return false;
    }
    return ok;
}

static bool read_stop(const JsonReader *reader, const PageRun *run, const Json *json,
                      StopPoint *stop) {
    const Micros duration_us = run->scenario->duration_us;
    *stop = (StopPoint){.at_us = NEVER};
    if (json->kind == JSON_OBJECT && run->label) {
        problem_error(reader->problems, json,
                      "two compared runs use the same clock; give a time here");
        return false;
    }
    if (json->kind == JSON_OBJECT) {
        return condition_read(reader, run->scenario, json, &stop->when);
    }
    if (json->kind == JSON_STRING && strcmp(json->text, "end") == 0) {
        stop->at_us = duration_us;
    } else if (!json_read(reader, json, &TIME_TYPE, &stop->at_us)) {
        return false;
    } else if (stop->at_us > duration_us && !run->broken) {
        problem_error(reader->problems, json,
                      "the run ends at %s; give an earlier time, or a longer \"duration\"",
                      time_describe(duration_us).text);
        return false;
    }
    return true;
}

static Json with_trigger(Arena *arena, const Json *fault, Trigger trigger) {
    if (trigger.kind == TRIGGER_AT) {
        return json_with(arena, fault, json_keyed("at", json_time(arena, trigger.at_us)));
    }
    const Json after = json_pair(arena, "event", json_number((double)trigger.event));
    return json_with(arena, fault, json_keyed("after", after));
}

static bool validate_faults(const JsonReader *reader, const PageRun *run, const Json *faults) {
    if (faults->kind != JSON_LIST) {
        return faults_read(reader, run->scenario, faults, &(Faults){0});
    }
    bool ok = true;
    ARRAY_EACH (const Json, fault, &faults->children) {
        const Json whole = fault_has_trigger(fault)
                               ? *fault
                               : with_trigger(reader->arena, fault, (Trigger){.kind = TRIGGER_AT});
        ok &= fault_read(reader, run->scenario, &whole, &(Fault){0});
    }
    return ok;
}

bool page_runs_validate(const JsonReader *reader, const Page *page, const PageRuns *runs) {
    bool ok = true;
    for (const PageRun *run = runs->items; run < runs->items + runs->count; run++) {
        StopPoint stop;
        ok &= !page->from || read_stop(reader, run, page->from, &stop);
        ok &= !page->until || read_stop(reader, run, page->until, &stop);
        ok &= !page->faults || validate_faults(reader, run, page->faults);
    }
    return ok;
}

static void replace_history(PageRun *run) {
    if (run->history) {
        history_free(run->history);
    }
    run->chart_end_us = run->scenario->duration_us;
    run->history = history_new_with_text(run->scenario, (Faults){0}, run->chart_end_us);
    if (run->headless) {
        history_keep_nothing(run->history);
    }
}

/* This does not count the events up to the end, so a long run opens immediately. */
static void end_with_the_chart(PageRun *run) {
    run->end = LAST_EVENT;
    run->end_us = run->chart_end_us;
}

EventNumber page_run_end_moment(const PageRun *run) {
    return run->end == LAST_EVENT ? history_moment_at(run->history, run->end_us) : run->end;
}

Trigger trigger_now(const World *world, Micros now_us) {
    if (world_events(world) == 0 || world_next_us(world) > now_us) {
        return (Trigger){.kind = TRIGGER_AT, .at_us = now_us};
    }
    return (Trigger){.kind = TRIGGER_AFTER_EVENT, .event = world_events(world)};
}

const Json *page_run_json_with_faults(Arena *arena, const PageRun *run, JsonItems faults,
                                      Trigger trigger) {
    JsonArray all = {0};
    JSON_EACH (fault, json_get(run->json, "faults")) {
        array_push(&all, *fault);
    }
    ARRAY_EACH (const Json, fault, &faults) {
        array_push(&all, fault_has_trigger(fault) ? *fault : with_trigger(arena, fault, trigger));
    }
    const Json list = json_keyed("faults", json_end_list(arena, &all));
    return json_keep(arena, json_with(arena, run->json, list));
}

/* Holds what is needed to advance one run through one page. */
typedef struct {
    const JsonReader *reader;
    const Page *page;
    PageRun *run;
    RunAdvanceState *state;
    Budget *budget;
} RunAdvance;

static EventNumber current_event(const PageRun *run) {
    return world_events(history_world(run->history));
}

/* Seeks to the run's end, and replaces LAST_EVENT with the number of that event. */
static bool seek_to_end(const RunAdvance *advance) {
    PageRun *run = advance->run;
    const bool arrived = history_seek_some(run->history, run->end, advance->budget);
    run->end = arrived && run->end == LAST_EVENT ? current_event(run) : run->end;
    return arrived;
}

/* Adds the page's faults that have their own trigger, or those that do not. */
static bool add_faults(const RunAdvance *advance, bool triggered) {
    PageRun *run = advance->run;
    const Json *faults = advance->page->faults;
    if (!seek_to_end(advance)) {
        return false;
    }
    advance->state->first_new = run->scenario->faults.count;
    JsonArray added = {0};
    for (uint32_t i = 0; json_item(faults, i); i++) {
        if (fault_has_trigger(json_item(faults, i)) == triggered) {
            array_push(&added, *json_item(faults, i));
        }
    }
    if (added.count) {
        const Trigger now = trigger_now(history_world(run->history), run->end_us);
        const Json *json = page_run_json_with_faults(advance->reader->arena, run,
                                                     (JsonItems){added.items, added.count}, now);
        if (read_scenario(advance->reader, json, run)) {
            replace_history(run);
        }
    }
    array_free(&added);
    return true;
}

static bool add_triggered_faults(const RunAdvance *advance) {
    return add_faults(advance, true);
}

static bool add_immediate_faults(const RunAdvance *advance) {
    return add_faults(advance, false);
}

/* A new fault must not change what the learner has already seen. */
static bool check_faults_are_later(const RunAdvance *advance) {
    const PageRun *run = advance->run;
    if (!seek_to_end(advance)) {
        return false;
    }
    for (uint32_t i = advance->state->first_new; i < run->scenario->faults.count; i++) {
        const Trigger *trigger = &run->scenario->faults.items[i].trigger;
        if (world_fault_triggered(history_world(run->history), i) ||
            (trigger->kind == TRIGGER_AT && trigger->at_us < run->end_us)) {
            problem_error(advance->reader->problems, run->scenario->faults.items[i].origin,
                          "this fault would happen before its page opens at %s; give it a later "
                          "trigger, or \"restart\" the run",
                          time_describe(run->end_us).text);
            break;
        }
    }
    return true;
}

static bool reach_time(const RunAdvance *advance, Micros at_us) {
    PageRun *run = advance->run;
    if (at_us == run->chart_end_us) {
        end_with_the_chart(run);
        return true;
    }
    if (!history_seek_time_some(run->history, at_us, advance->budget)) {
        return false;
    }
    run->end = current_event(run);
    run->end_us = at_us;
    return true;
}

static bool reach_condition(const RunAdvance *advance, const Json *json, Condition when) {
    PageRun *run = advance->run;
    if (!history_seek_until_some(run->history, when, advance->budget)) {
        return false;
    }
    const World *world = history_world(run->history);
    if (world_holds(world, when)) {
        run->end = world_events(world);
        run->end_us = MAX(run->end_us, world_now_us(world));
    } else {
        problem_error(advance->reader->problems, json,
                      "this condition is never reached between %s and the run's end at %s",
                      time_describe(run->end_us).text, time_describe(run->chart_end_us).text);
    }
    return true;
}

/* Moves the run's end forward to the stop, if there is one. The history starts at the old end. */
static bool reach(const RunAdvance *advance, const Json *json) {
    StopPoint *stop = &advance->state->stop;
    const bool begun = stop->at_us != 0;
    if (!json || (!begun && !read_stop(advance->reader, advance->run, json, stop))) {
        return true;
    }
    if (stop->at_us < advance->run->end_us) {
        problem_error(advance->reader->problems, json,
                      "the run has already reached %s; give a later time, or \"restart\" it",
                      time_describe(advance->run->end_us).text);
        return true;
    }
    return stop->at_us == NEVER ? reach_condition(advance, json, stop->when)
                                : reach_time(advance, stop->at_us);
}

static bool reach_start(const RunAdvance *advance) {
    return reach(advance, advance->page->from);
}

static bool mark_start(const RunAdvance *advance) {
    advance->run->start = advance->run->end;
    advance->run->start_us = advance->run->end_us;
    return true;
}

static bool reach_end(const RunAdvance *advance) {
    return advance->page->challenge ? reach_time(advance, advance->run->chart_end_us)
                                    : reach(advance, advance->page->until);
}

/* Each stage is called until it returns true, which it also does after an error. */
static bool (*const STAGES[])(const RunAdvance *) = {
    add_triggered_faults,
    check_faults_are_later,
    reach_start,
    add_immediate_faults,
    check_faults_are_later,
    mark_start,
    reach_end,
};

bool page_runs_advance_some(const JsonReader *reader, const Page *page, PageRuns *runs,
                            RunAdvanceState *state, Budget *budget) {
    const uint32_t errors = reader->problems->errors;
    while (state->run < runs->count && reader->problems->errors == errors) {
        PageRun *run = &runs->items[state->run];
        if (!run->history) {
            replace_history(run);
        }
        if (!STAGES[state->stage](&(RunAdvance){reader, page, run, state, budget})) {
            return false;
        }
        state->stop = (StopPoint){0};
        if (++state->stage == COUNT_OF(STAGES)) {
            *state = (RunAdvanceState){.run = state->run + 1};
        }
    }
    return true;
}

bool page_runs_rewind_some(const PageRuns *runs, Budget *budget) {
    bool rewound = true;
    for (const PageRun *run = runs->items; rewound && run < runs->items + runs->count; run++) {
        rewound = history_seek_some(run->history, run->start, budget);
    }
    return rewound;
}

double page_runs_progress(const PageRuns *runs) {
    double share = 0;
    for (const PageRun *run = runs->items; run < runs->items + runs->count; run++) {
        const Micros now_us = run->history ? world_now_us(history_world(run->history)) : 0;
        share += (double)now_us / (double)MAX(run->chart_end_us, 1) / runs->count;
    }
    return share;
}

void page_runs_free(PageRuns *runs) {
    for (uint32_t i = 0; i < runs->count; i++) {
        if (runs->items[i].history) {
            history_free(runs->items[i].history);
        }
    }
    *runs = (PageRuns){0};
}

void page_run_warm_up(const PageRun *run) {
    history_seek_some(run->history, run->end, &(Budget){QUICK_SEEK_EVENTS});
}

World *page_run_new_world(const PageRun *run, ContentStore *contents) {
    World *world = world_new(run->scenario, contents);
    ARRAY_EACH (const Fault, fault, &run->added_faults) {
        world_add_fault(world, fault);
    }
    return world;
}

PageRun page_run_with_faults(const PageRun *run, Faults faults, Micros end_us) {
    PageRun varied = *run;
    varied.added_faults = faults;
    varied.chart_end_us = end_us;
    varied.history = history_new_with_text(run->scenario, faults, end_us);
    end_with_the_chart(&varied);
    return varied;
}
