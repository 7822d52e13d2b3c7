#include "tutor/run.h"

#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "scenario/read.h"
#include "tutor/attempt.h"
#include "tutor/retell.h"
#include "tutor/vary.h"

/* Adds the name of each effect that `json` has a step for, however deep. */
static void list_effects(const Json *json, JsonArray *names) {
    const Json *effect = json_get(json, "effect");
    const Json *name = json_get(effect, "name") ? json_get(effect, "name") : effect;
    if (name && name->kind == JSON_STRING) {
        array_push(names, json_keyed(NULL, *name));
    }
    ARRAY_EACH (const Json, child, &json->children) {
        list_effects(child, names);
    }
}

/* The items of the scenario's list with that key, to add to. */
static JsonArray items_so_far(const Json *scenario, const char *key) {
    JsonArray items = {0};
    const Json *list = json_get(scenario, key);
    for (uint32_t i = 0; json_item(list, i); i++) {
        array_push(&items, *json_item(list, i));
    }
    return items;
}

/* A learner may remove the step that charges, and a goal must still find the charge missing. */
static const Json *with_effects_of(const Reader *reader, const Json *scenario,
                                   const Challenge *challenge) {
    JsonArray names = items_so_far(scenario, "effects");
    list_effects(challenge->origin, &names);
    const Json list = json_keyed("effects", json_end_list(reader->arena, &names));
    return list.children.count ? scenario_set(reader, scenario, &list) : scenario;
}

/* A page may well show a setting that does nothing, so it gets no advice. */
static bool read_scenario(const Reader *reader, const Json *json, Run *run) {
    const uint32_t errors = reader->problems->errors;
    run->json = json;
    run->scenario = json ? scenario_read_partly(reader, json) : NULL;
    run->broken = !json || reader->problems->errors != errors;
    return !run->broken;
}

bool runs_begin(const Reader *reader, Showing showing, const Page *opener, const Attempt *attempt,
                Runs *runs) {
    const Json picked = json_keyed("broker.version", json_string(version_name(showing.version)));
    const Json *json = scenario_set(reader, showing.lesson->scenario_json, &picked);
    json = scenario_set_all(reader, json, opener->restart);
    json =
        scenario_set_all(reader, json, vary_draw(reader->arena, showing.page->vary, showing.draw));
    if (opener->challenge) {
        json = attempt_apply(reader, opener->challenge, attempt, json);
        json = with_effects_of(reader, json, opener->challenge);
    }
    *runs = (Runs){.count = MAX(opener->compare.count, 1)};
    bool fine = true;
    for (uint32_t i = 0; i < runs->count; i++) {
        const Side side = opener->compare.count ? opener->compare.items[i] : (Side){0};
        runs->items[i].label = side.label;
        fine &=
            read_scenario(reader, scenario_set_all(reader, json, side.settings), &runs->items[i]);
    }
    if (fine && runs->items[0].scenario->duration_us !=
                    runs->items[runs->count - 1].scenario->duration_us) {
        problem_error(reader->problems, json_get(opener->origin, "compare"),
                      "compared runs share one clock; set \"duration\" in \"restart\", for both");
        return false;
    }
    return fine;
}

static bool read_stop(const Reader *reader, const Run *run, const Json *json, Stop *stop) {
    const Micros duration_us = run->scenario->duration_us;
    *stop = (Stop){.at_us = NEVER};
    if (json->kind == JSON_OBJECT && run->label) {
        problem_error(reader->problems, json, "compared runs share one clock; give a time here");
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

static bool has_trigger(const Json *fault) {
    return fault->kind != JSON_OBJECT || json_get(fault, "at") || json_get(fault, "after") ||
           json_get(fault, "when");
}

static Json with_trigger(Arena *arena, const Json *fault, Trigger trigger) {
    if (trigger.kind == TRIGGER_AT) {
        const char *at = arena_string(arena, time_spell(trigger.at_us).text);
        return json_with(arena, fault, json_keyed("at", json_string(at)));
    }
    const Json event = json_keyed("event", json_number((double)trigger.event));
    return json_with(arena, fault, json_keyed("after", json_object(arena, &event, 1)));
}

static bool validate_faults(const Reader *reader, const Run *run, const Json *faults) {
    if (faults->kind != JSON_LIST) {
        return faults_read(reader, run->scenario, faults, &(Faults){0});
    }
    bool fine = true;
    ARRAY_EACH (const Json, fault, &faults->children) {
        const Json whole = has_trigger(fault)
                               ? *fault
                               : with_trigger(reader->arena, fault, (Trigger){.kind = TRIGGER_AT});
        fine &= fault_read(reader, run->scenario, &whole, &(Fault){0});
    }
    return fine;
}

bool runs_validate(const Reader *reader, const Page *page, const Runs *runs) {
    bool fine = true;
    for (const Run *run = runs->items; run < runs->items + runs->count; run++) {
        Stop stop;
        fine &= !page->from || read_stop(reader, run, page->from, &stop);
        fine &= !page->until || read_stop(reader, run, page->until, &stop);
        fine &= !page->faults || validate_faults(reader, run, page->faults);
    }
    return fine;
}

static void replace_history(Run *run) {
    if (run->history) {
        history_free(run->history);
    }
    run->chart_end_us = run->scenario->duration_us;
    run->history = retold_history_new(run->scenario, (Faults){0}, run->chart_end_us);
    if (run->unseen) {
        history_keep_nothing(run->history);
    }
}

/* A long run opens at once, since nothing has to count the events up to its end. */
static void end_with_the_chart(Run *run) {
    run->end = LAST_EVENT;
    run->end_us = run->chart_end_us;
}

EventNumber run_end_moment(const Run *run) {
    return run->end == LAST_EVENT ? history_moment_at(run->history, run->end_us) : run->end;
}

Trigger trigger_now(const World *world, Micros now_us) {
    if (world_events(world) == 0 || world_next_us(world) > now_us) {
        return (Trigger){.kind = TRIGGER_AT, .at_us = now_us};
    }
    return (Trigger){.kind = TRIGGER_AFTER_EVENT, .event = world_events(world)};
}

const Json *run_json_with_faults(Arena *arena, const Run *run, JsonItems faults, Trigger trigger) {
    JsonArray all = items_so_far(run->json, "faults");
    ARRAY_EACH (const Json, fault, &faults) {
        array_push(&all, has_trigger(fault) ? *fault : with_trigger(arena, fault, trigger));
    }
    const Json list = json_keyed("faults", json_end_list(arena, &all));
    return json_keep(arena, json_with(arena, run->json, list));
}

/* One run on its way through one page. */
typedef struct {
    const Reader *reader;
    const Page *page;
    Run *run;
    Passage *passage;
    Budget *budget;
} Advance;

static EventNumber present_of(const Run *run) {
    return world_events(history_world(run->history));
}

/* Takes the history to the run's end, which is then known by its number. */
static bool arrive(const Advance *advance) {
    Run *run = advance->run;
    const bool arrived = history_seek_some(run->history, run->end, advance->budget);
    run->end = arrived && run->end == LAST_EVENT ? present_of(run) : run->end;
    return arrived;
}

/* Adds the page's faults that have a trigger of their own, or else the others. */
static bool add_faults(const Advance *advance, bool triggered) {
    Run *run = advance->run;
    const Json *faults = advance->page->faults;
    if (!arrive(advance)) {
        return false;
    }
    advance->passage->first_new = run->scenario->faults.count;
    JsonArray added = {0};
    for (uint32_t i = 0; json_item(faults, i); i++) {
        if (has_trigger(json_item(faults, i)) == triggered) {
            array_push(&added, *json_item(faults, i));
        }
    }
    if (added.count) {
        const Trigger now = trigger_now(history_world(run->history), run->end_us);
        const Json *json = run_json_with_faults(advance->reader->arena, run,
                                                (JsonItems){added.items, added.count}, now);
        if (read_scenario(advance->reader, json, run)) {
            replace_history(run);
        }
    }
    array_free(&added);
    return true;
}

static bool add_triggered_faults(const Advance *advance) {
    return add_faults(advance, true);
}

static bool add_prompt_faults(const Advance *advance) {
    return add_faults(advance, false);
}

/* What the learner has already seen must stay as it was. */
static bool check_the_past(const Advance *advance) {
    const Run *run = advance->run;
    if (!arrive(advance)) {
        return false;
    }
    for (uint32_t i = advance->passage->first_new; i < run->scenario->faults.count; i++) {
        const Trigger *trigger = &run->scenario->faults.items[i].trigger;
        if (world_fault_struck(history_world(run->history), i) ||
            (trigger->kind == TRIGGER_AT && trigger->at_us < run->end_us)) {
            problem_error(advance->reader->problems, run->scenario->faults.items[i].origin,
                          "this fault would strike before its page opens at %s; give it a later "
                          "trigger, or \"restart\" the run",
                          time_describe(run->end_us).text);
            break;
        }
    }
    return true;
}

static bool reach_time(const Advance *advance, Micros at_us) {
    Run *run = advance->run;
    if (at_us == run->chart_end_us) {
        end_with_the_chart(run);
        return true;
    }
    if (!history_seek_time_some(run->history, at_us, advance->budget)) {
        return false;
    }
    run->end = present_of(run);
    run->end_us = at_us;
    return true;
}

static bool reach_condition(const Advance *advance, const Json *json, Condition when) {
    Run *run = advance->run;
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

/* Moves the run's end on to the stop, if there is one. The history begins at the end so far. */
static bool reach(const Advance *advance, const Json *json) {
    Stop *stop = &advance->passage->stop;
    const bool begun = stop->at_us != 0;
    if (!json || (!begun && !read_stop(advance->reader, advance->run, json, stop))) {
        return true;
    }
    if (stop->at_us < advance->run->end_us) {
        problem_error(advance->reader->problems, json,
                      "the run is at %s by now; give a later time, or \"restart\" it",
                      time_describe(advance->run->end_us).text);
        return true;
    }
    return stop->at_us == NEVER ? reach_condition(advance, json, stop->when)
                                : reach_time(advance, stop->at_us);
}

static bool reach_start(const Advance *advance) {
    return reach(advance, advance->page->from);
}

static bool mark_start(const Advance *advance) {
    advance->run->start = advance->run->end;
    advance->run->start_us = advance->run->end_us;
    return true;
}

static bool reach_end(const Advance *advance) {
    return advance->page->challenge ? reach_time(advance, advance->run->chart_end_us)
                                    : reach(advance, advance->page->until);
}

/* Each returns whether it is done, be that by an error, and is called again until it is. */
static bool (*const STAGES[])(const Advance *) = {
    add_triggered_faults, check_the_past, reach_start, add_prompt_faults,
    check_the_past,       mark_start,     reach_end,
};

bool runs_advance_some(const Reader *reader, const Page *page, Runs *runs, Passage *passage,
                       Budget *budget) {
    const uint32_t errors = reader->problems->errors;
    while (passage->run < runs->count && reader->problems->errors == errors) {
        Run *run = &runs->items[passage->run];
        if (!run->history) {
            replace_history(run);
        }
        if (!STAGES[passage->stage](&(Advance){reader, page, run, passage, budget})) {
            return false;
        }
        passage->stop = (Stop){0};
        if (++passage->stage == COUNT_OF(STAGES)) {
            *passage = (Passage){.run = passage->run + 1};
        }
    }
    return true;
}

bool runs_rewind_some(const Runs *runs, Budget *budget) {
    bool rewound = true;
    for (const Run *run = runs->items; rewound && run < runs->items + runs->count; run++) {
        rewound = history_seek_some(run->history, run->start, budget);
    }
    return rewound;
}

double runs_share(const Runs *runs) {
    double share = 0;
    for (const Run *run = runs->items; run < runs->items + runs->count; run++) {
        const Micros now_us = run->history ? world_now_us(history_world(run->history)) : 0;
        share += (double)now_us / (double)MAX(run->chart_end_us, 1) / runs->count;
    }
    return share;
}

void runs_free(Runs *runs) {
    for (uint32_t i = 0; i < runs->count; i++) {
        if (runs->items[i].history) {
            history_free(runs->items[i].history);
        }
    }
    *runs = (Runs){0};
}

void run_rehearse(const Run *run) {
    history_seek_some(run->history, run->end, &(Budget){QUICK_SEEK_EVENTS});
}

Run run_with_faults(const Run *run, Faults faults, Micros end_us) {
    Run varied = *run;
    varied.chart_end_us = end_us;
    varied.history = retold_history_new(run->scenario, faults, end_us);
    end_with_the_chart(&varied);
    return varied;
}
