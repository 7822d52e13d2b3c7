/* Running a fault search. For each seed it makes one pass with no added fault, and one pass with
 * one. The passes with two faults come last, so that the budget goes to the short counterexamples
 * first. A pass is depth-first: a run with too few faults stops after each event, and is copied
 * once for every fault that can be placed there. */
#include "base/memory.h"
#include "base/min_max.h"
#include "history/replay/checkpoints.h"
#include "history/search/search_state.h"

/* How long a run may go on past the scenario's duration before it is taken to be endless. */
enum {
    OVERTIME_EVENTS = 20000,
    OVERTIME_EVENTS_PER_MESSAGE = 100,
};

enum {
    MAX_HELD = 256 /* a consumer's running deliveries are among its oldest ones */
};

/* Placing faults */

/* No handler can survive a second exception before its `on_error` has settled the message. Placing
 * one there would make every handler look unsafe. */
static bool is_handling_error(const World *world, ConsumerId consumer) {
    DeliveryView held[MAX_HELD];
    const uint32_t count = world_client_deliveries(world, consumer, held, MAX_HELD);
    for (uint32_t i = 0; i < count; i++) {
        if (held[i].state == DELIVERY_RUNNING && held[i].threw) {
            return true;
        }
    }
    return false;
}

static bool is_standby(const FaultSearch *search, ClientTarget client) {
    const Scenario *scenario = search->results.scenario;
    ARRAY_EACH (const CoverageGap, gap, &search->standby) {
        if (client.kind == CLIENT_CONSUMER &&
            gap->name == scenario->instances.items[client.first].spec->client.name) {
            return true;
        }
    }
    return false;
}

static bool only_standby_is_tried(const FaultSearch *search) {
    return search->depth == 1 && search->standby.count > 0;
}

static bool may_place(const FaultSearch *search, FaultKind kind, ClientId client) {
    const ClientTarget one = client_target(search->results.scenario, client);
    if (only_standby_is_tried(search) && !is_standby(search, one)) {
        return false;
    }
    if (kind == FAULT_KILL_HANDLER && one.kind == CLIENT_CONSUMER &&
        is_handling_error(search->runs[search->depth].world, (ConsumerId){one.first})) {
        return false;
    }
    const bool needs_consumer = kind == FAULT_HANG || kind == FAULT_KILL_HANDLER ||
                                (kind == FAULT_DRAIN && search->plan.challenge);
    return (!needs_consumer || one.kind == CLIENT_CONSUMER) &&
           search_plan_includes(&search->plan, one);
}

static void add_placement(FaultPlacements *list, FaultPlacement placement) {
    ARRAY_EACH (const FaultPlacement, known, list) {
        if (known->kind == placement.kind && id_equal(known->client, placement.client)) {
            return;
        }
    }
    array_push(list, placement);
}

static void add_outages(const FaultSearch *search, FaultPlacements *out, uint32_t kind) {
    const SearchPlan *plan = &search->plan;
    const uint32_t count =
        plan->effects.count ? plan->effects.count : search->results.scenario->effects.count;
    for (uint32_t i = 0; i < count && !only_standby_is_tried(search); i++) {
        array_push(out, (FaultPlacement){kind, NO_ID(ClientId),
                                         .effect = plan->effects.count ? plan->effects.items[i]
                                                                       : (EffectId){i}});
    }
}

void search_list_placements(const FaultSearch *search, FaultPlacements *out) {
    for (uint32_t i = 0; i < search->results.kinds.count; i++) {
        const FaultKind kind = search->results.kinds.items[i].kind;
        if (kind == FAULT_OUTAGE) {
            add_outages(search, out, i);
            continue;
        }
        if (fault_is_on_broker(kind)) {
            if (!only_standby_is_tried(search)) {
                add_placement(out, (FaultPlacement){i, .client = NO_ID(ClientId)});
            }
            continue;
        }
        ARRAY_EACH (const EventRecord, record, &search->records) {
            if (id_valid(record->client) && may_place(search, kind, record->client)) {
                add_placement(out, (FaultPlacement){i, .client = record->client});
            }
        }
    }
}

Fault search_fault_after(const FaultSearch *search, FaultPlacement placement, EventNumber event) {
    const SearchKind kind = search->results.kinds.items[placement.kind];
    const bool lasts =
        fault_is_on_broker(kind.kind) || kind.kind == FAULT_PARTITION || kind.kind == FAULT_OUTAGE;
    Fault fault = {
        .kind = kind.kind,
        .trigger = {.kind = TRIGGER_AFTER_EVENT, .event = event, .message = NO_ID(MessageId)},
        .for_us = lasts ? search->plan.for_us : NEVER,
        .clean = kind.clean,
        .effect = placement.effect,
        .applied = kind.kind == FAULT_OUTAGE && !kind.clean,
    };
    if (kind.kind == FAULT_OUTAGE) {
        fault.effect_name = search->results.scenario->effects.items[placement.effect.index];
    }
    if (id_valid(placement.client)) {
        fault.target = client_target(search->results.scenario, placement.client);
    }
    return fault;
}

static void branch(FaultSearch *search) {
    SearchRun *parent = &search->runs[search->depth];
    Fault *fault = &search->faults[search->depth];
    SearchRun *run = &search->runs[++search->depth];
    run->placement = parent->waiting.items[0];
    array_remove(&parent->waiting, 0);
    run->fault_pending = true;
    run->last_event = parent->last_event;
    run->fails_at_duration = false;
    run->trial = run->placement.trial;
    if (run->trial) {
        return;
    }
    *fault = search_fault_after(search, run->placement, world_events(parent->world));
    run->world = world_copy(parent->world);
    world_add_fault(run->world, fault);
    search->spent_events += copy_cost_events(world_size_bytes(run->world));
}

/* Seeds and passes */

static const Scenario *with_later_seed(FaultSearch *search, uint32_t later) {
    Scenario *copy = arena_copy(&search->arena, search->results.scenario, sizeof *copy);
    copy->seed += later;
    return copy;
}

static void begin_pass(FaultSearch *search, uint32_t seed, uint32_t pass) {
    search->seed = seed;
    search->pass = pass;
    if (pass == 0) {
        search->seeds[seed].scenario =
            seed == 0 ? search->results.scenario : with_later_seed(search, seed);
        search->results.seeds++;
    }
    search->results.pair_seeds += pass == 2;
    SearchRun *run = &search->runs[0];
    run->trial = search->programs.plain;
    run->world = run->trial ? NULL : world_new(search->seeds[seed].scenario, search->contents);
    run->last_event = 0;
    run->fails_at_duration = false;
}

static bool wants_seed(const FaultSearch *search, uint32_t seed, uint32_t most) {
    const bool cheap = search->spent_events < search->plan.event_budget / 10;
    const bool needed = search->plan.seeds > 0 || seed < SEARCH_MIN_SEEDS;
    return seed < most && (cheap || (needed && search->all.failing == 0));
}

/* A consumer that takes over only after a fault can be tested only by a second fault. */
static bool needs_second_fault(FaultSearch *search) {
    if (search->plan.max_faults == 1 && !search->plan.challenge && search->all.failing == 0) {
        search_find_standby(search);
        search->results.pairs_on_standby = search->standby.count > 0;
        search->plan.max_faults += search->results.pairs_on_standby;
    }
    return search->plan.max_faults == 2;
}

static void end_pass(FaultSearch *search) {
    const uint32_t next = search->seed + 1;
    const uint32_t most = search->pass == 2 ? search->results.seeds : search->max_seeds;
    const bool plain_fails = search->all.failing > 0 && search->all.shortest.fault_count == 0;
    const bool plain_varies = search->plain.by_harm[HARM_VARIES] > 0;
    if (search->pass == 0 && !plain_fails && !plain_varies && !search->results.limit) {
        begin_pass(search, search->seed, 1);
    } else if (search->pass > 0 && wants_seed(search, next, most)) {
        begin_pass(search, next, search->pass == 2 ? 2 : 0);
    } else if (search->pass == 1 && needs_second_fault(search)) {
        begin_pass(search, 0, 2);
    } else {
        search_finish(search);
    }
}

/* Running a pass */

static void drop_run(FaultSearch *search) {
    SearchRun *run = &search->runs[search->depth];
    world_free(run->world);
    run->world = NULL;
    if (search->depth > 0) {
        search->depth--;
    } else {
        end_pass(search);
    }
}

static void end_run(FaultSearch *search, bool quiet) {
    const char *limit = world_limit_reached(search->runs[search->depth].world);
    if (search->depth == search->pass) {
        search_count_run(search, quiet && !limit);
    }
    if (search->pass == 0 && limit) {
        search->results.limit = arena_string(&search->arena, limit);
    }
    drop_run(search);
}

/* If even the run with no added fault is endless, faults are placed only up to the duration. */
static void pass_duration(const FaultSearch *search, SearchRun *run) {
    const Scenario *scenario = search->results.scenario;
    world_run_until(run->world, scenario->duration_us);
    run->fails_at_duration = !world_holds(run->world, search->results.goal);
    run->last_event = world_events(run->world);
    if (search->depth == search->pass || !search->seeds[search->seed].endless) {
        run->last_event += world_events(run->world) + OVERTIME_EVENTS +
                           (uint64_t)OVERTIME_EVENTS_PER_MESSAGE * scenario->message_count;
    }
}

static void step(FaultSearch *search, SearchRun *run) {
    const bool faults_follow = search->depth < search->pass;
    const bool watched = faults_follow || run->trial || !coverage_is_complete(search->coverage);
    search->spent_events++;
    search->records.count = 0;
    world_step(run->world, watched ? &search->records : NULL);
    coverage_note(search->coverage, &search->records, faults_follow);
    if (run->fault_pending) {
        const uint32_t index = search->results.scenario->faults.count + search->depth - 1;
        run->fault_pending = !world_fault_triggered(run->world, index);
        if (world_fault_missed(run->world, index)) {
            drop_run(search);
            return;
        }
    }
    if (run->trial) {
        search_programs_note_event(search, run, faults_follow && !run->fault_pending);
    } else if (faults_follow && !run->fault_pending) {
        search_list_placements(search, &run->waiting);
    }
}

/* A recording is played to its end before its faults are tried, so that all of their runs are known
 * and several can be made at once. Returns false while it waits for one. */
static bool advance_recording(FaultSearch *search, SearchRun *run) {
    if (!run->world) {
        const ProgramLoad load = search_programs_load(search, run);
        if (load == LOAD_SKIPS) {
            drop_run(search);
        }
        return load != LOAD_WAITS;
    }
    const Micros next_us = world_next_us(run->world);
    if (next_us > search->results.scenario->duration_us && run->last_event == 0) {
        pass_duration(search, run);
    }
    if (next_us != NEVER) {
        step(search, run);
    } else if (run->waiting.count > 0) {
        branch(search);
    } else if (search->depth < search->pass || search_programs_confirm(search, run)) {
        end_run(search, run->trial->state == TRIAL_QUIET);
    } else {
        return false;
    }
    return true;
}

static void advance(FaultSearch *search) {
    SearchRun *run = &search->runs[search->depth];
    if (run->waiting.count > 0) {
        branch(search);
        return;
    }
    const Micros next_us = world_next_us(run->world);
    if (next_us > search->results.scenario->duration_us) {
        if (run->last_event == 0) {
            pass_duration(search, run);
        }
        if (next_us == NEVER || world_events(run->world) >= run->last_event) {
            end_run(search, next_us == NEVER);
            return;
        }
    }
    step(search, run);
}

bool search_run_some(FaultSearch *search, Budget *budget) {
    SearchResults *results = &search->results;
    const uint64_t before = search->spent_events;
    while (!results->done && search->spent_events - before < budget->events) {
        if (search->spent_events >= search->plan.event_budget ||
            search->singles.count == SEARCH_MAX_SINGLES) {
            results->out_of_budget = true;
            search_finish(search);
        } else if (!search_has_programs(search)) {
            advance(search);
        } else if (!advance_recording(search, &search->runs[search->depth])) {
            break;
        }
    }
    budget_spend(budget, search->spent_events - before);
    return results->done;
}

static SearchPlan with_defaults(SearchPlan plan) {
    plan.for_us = plan.for_us ? plan.for_us : SECOND;
    plan.max_faults = CLAMP(plan.max_faults, 1, SEARCH_MAX_FAULTS);
    plan.event_budget = plan.event_budget ? plan.event_budget : SEARCH_EVENT_BUDGET;
    return plan;
}

static uint32_t max_seeds(const Scenario *scenario, const SearchPlan *plan) {
    if (plan->challenge || plan->programs.count > 0 || !scenario_is_random(scenario)) {
        return 1;
    }
    return plan->seeds ? plan->seeds : SEARCH_USUAL_SEEDS;
}

FaultSearch *search_new(const Scenario *scenario, Condition goal, const SearchPlan *plan) {
    FaultSearch *search = memory_new(sizeof *search);
    Arena *arena = &search->arena;
    SearchResults *results = &search->results;
    search->plan = with_defaults(*plan);
    if (search_has_programs(search)) {
        search_programs_begin(search);
        Scenario *with_programs = arena_copy(arena, scenario, sizeof *scenario);
        with_programs->inputs = &search->programs.no_inputs;
        scenario = with_programs;
        results->plain_program = search->programs.plain;
    }
    search->contents = content_store_new();
    search->coverage = coverage_new(scenario);
    search->max_seeds = max_seeds(scenario, plan);
    search->seeds = arena_new(arena, search->max_seeds * sizeof(SeedRun));

    results->scenario = scenario;
    results->plan = &search->plan;
    results->goal_is_default = goal.count == 0 && !plan->challenge;
    results->goal = results->goal_is_default ? search_default_goal(arena, scenario) : goal;
    results->kinds = search_plan_kinds(arena, plan);
    results->failing_by = search->failing_by =
        arena_new(arena, (results->goal.count + 1) * sizeof(uint64_t));
    results->by_kind = search->by_kind = arena_new(arena, results->kinds.count * sizeof(RunCounts));
    results->by_client = search->by_client =
        arena_new(arena, (client_count(scenario) + 1) * sizeof(ClientResults));
    results->plain = &search->plain;
    results->pairs = &search->pairs;
    begin_pass(search, 0, 0);
    if (scenario->inputs && !search_has_programs(search)) {
        results->limit = "This is a recording, so it cannot show what the program would do after "
                         "other faults. To search, give the program to acklab explore after --.";
        search_finish(search);
    }
    return search;
}

void search_free(FaultSearch *search) {
    for (SearchRun *run = search->runs; run < search->runs + COUNT_OF(search->runs); run++) {
        world_free(run->world);
        array_free(&run->waiting);
        array_free(&run->signatures);
    }
    search_programs_free(search);
    content_store_free(search->contents);
    coverage_free(search->coverage);
    array_free(&search->records);
    array_free(&search->singles);
    array_free(&search->gaps);
    array_free(&search->standby);
    arena_free(&search->arena);
    free(search);
}

/* The passes with the most faults are nearly all of the work, and the early moments of a pass have
 * the longest runs. */
static double estimate_progress(const FaultSearch *search) {
    if (search->results.done) {
        return 1;
    }
    if (search_has_programs(search)) {
        return search_programs_progress(search);
    }
    const EventNumber plain_events = search->seeds[search->seed].plain_events;
    double left = 1;
    if (search->pass == search->plan.max_faults && plain_events > 0) {
        const double behind = (double)world_events(search->runs[0].world);
        const double ahead = MAX(1 - behind / (double)plain_events, 0);
        for (uint32_t i = 0; i <= search->pass; i++) {
            left *= ahead;
        }
    }
    const bool last_passes = search->plan.max_faults == 1 || search->pass == 2;
    const double covered = last_passes ? (search->seed + 1 - left) / search->max_seeds : 0;
    const double spent = (double)search->spent_events / (double)search->plan.event_budget;
    return MIN(MAX(covered, spent), 1);
}

SearchResults search_results(const FaultSearch *search) {
    SearchResults results = search->results;
    results.progress = estimate_progress(search);
    results.runs = search->all.runs;
    results.failing = search->all.failing;
    results.endless = search->all.by_harm[HARM_ENDLESS];
    results.singles.items = search->singles.items;
    results.singles.count = search->singles.count;
    results.gaps.items = search->gaps.items;
    results.gaps.count = search->gaps.count;
    if (results.failing > 0) {
        results.verdict = VERDICT_FAILS;
        results.shortest = &search->all.shortest;
    } else if (results.undecided > 0 || results.out_of_budget || results.untested ||
               !results.done) {
        results.verdict = VERDICT_INCONCLUSIVE;
    }
    return results;
}
