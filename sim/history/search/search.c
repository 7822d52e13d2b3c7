/* For each seed the search makes one pass with no added fault, and one pass with one. Only then
 * come the passes with two, so that the budget goes to the short counterexamples first. A pass is a
 * depth-first walk: a run with too few faults stops after each event, and is copied once for every
 * fault that can be placed there. */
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
    MAX_HELD = 256 /* of a consumer's oldest deliveries, among which are those that are running */
};

/* Placing faults */

/* No handler can survive a second exception before its `on_error` has settled the message, so that
 * would call every handler unsafe. */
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
    const Scenario *scenario = search->findings.scenario;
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
    const ClientTarget one = client_target(search->findings.scenario, client);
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

static void add_placing(SearchRun *run, FaultPlacement placing) {
    ARRAY_EACH (const FaultPlacement, known, &run->waiting) {
        if (known->kind == placing.kind && id_equal(known->client, placing.client)) {
            return;
        }
    }
    array_push(&run->waiting, placing);
}

static void list_placings(const FaultSearch *search, SearchRun *run) {
    for (uint32_t i = 0; i < search->findings.kinds.count; i++) {
        const FaultKind kind = search->findings.kinds.items[i].kind;
        if (fault_is_on_broker(kind)) {
            if (!only_standby_is_tried(search)) {
                add_placing(run, (FaultPlacement){i, NO_ID(ClientId)});
            }
            continue;
        }
        ARRAY_EACH (const EventRecord, record, &search->records) {
            if (id_valid(record->client) && may_place(search, kind, record->client)) {
                add_placing(run, (FaultPlacement){i, record->client});
            }
        }
    }
}

static Fault fault_after(const FaultSearch *search, FaultPlacement placing, EventNumber event) {
    const SearchKind kind = search->findings.kinds.items[placing.kind];
    const bool lasts = fault_is_on_broker(kind.kind) || kind.kind == FAULT_PARTITION;
    Fault fault = {
        .kind = kind.kind,
        .trigger = {.kind = TRIGGER_AFTER_EVENT, .event = event, .message = NO_ID(MessageId)},
        .for_us = lasts ? search->plan.for_us : NEVER,
        .clean = kind.clean,
    };
    if (id_valid(placing.client)) {
        fault.target = client_target(search->findings.scenario, placing.client);
    }
    return fault;
}

static void branch(FaultSearch *search) {
    SearchRun *parent = &search->runs[search->depth];
    Fault *fault = &search->faults[search->depth];
    SearchRun *run = &search->runs[++search->depth];
    run->placing = parent->waiting.items[0];
    array_remove(&parent->waiting, 0);
    *fault = fault_after(search, run->placing, world_events(parent->world));

    run->world = world_copy(parent->world);
    run->fault_pending = true;
    run->gives_up = parent->gives_up;
    run->fails_at_duration = false;
    world_add_fault(run->world, fault);
    search->spent_events += copy_cost_events(world_size_bytes(run->world));
}

/* Seeds and passes */

static const Scenario *with_later_seed(FaultSearch *search, uint32_t later) {
    Scenario *copy = arena_copy(&search->arena, search->findings.scenario, sizeof *copy);
    copy->seed += later;
    return copy;
}

static void begin_pass(FaultSearch *search, uint32_t seed, uint32_t pass) {
    search->seed = seed;
    search->pass = pass;
    if (pass == 0) {
        search->seeds[seed].scenario =
            seed == 0 ? search->findings.scenario : with_later_seed(search, seed);
        search->findings.seeds++;
    }
    search->findings.pair_seeds += pass == 2;
    SearchRun *run = &search->runs[0];
    run->world = world_new(search->seeds[seed].scenario, search->contents);
    run->gives_up = 0;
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
        search->findings.pairs_on_standby = search->standby.count > 0;
        search->plan.max_faults += search->findings.pairs_on_standby;
    }
    return search->plan.max_faults == 2;
}

static void end_pass(FaultSearch *search) {
    const uint32_t next = search->seed + 1;
    const uint32_t most = search->pass == 2 ? search->findings.seeds : search->most_seeds;
    const bool plain_fails = search->all.failing > 0 && search->all.shortest.fault_count == 0;
    if (search->pass == 0 && !plain_fails && !search->findings.limit) {
        begin_pass(search, search->seed, 1);
    } else if (search->pass > 0 && wants_seed(search, next, most)) {
        begin_pass(search, next, search->pass == 2 ? 2 : 0);
    } else if (search->pass == 1 && needs_second_fault(search)) {
        begin_pass(search, 0, 2);
    } else {
        search_finish(search);
    }
}

/* The walk */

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
        search->findings.limit = arena_string(&search->arena, limit);
    }
    drop_run(search);
}

/* If even the run with no added fault is endless, faults are placed only up to the duration. */
static void pass_duration(const FaultSearch *search, SearchRun *run) {
    const Scenario *scenario = search->findings.scenario;
    world_run_until(run->world, scenario->duration_us);
    run->fails_at_duration = !world_holds(run->world, search->findings.goal);
    run->gives_up = world_events(run->world);
    if (search->depth == search->pass || !search->seeds[search->seed].endless) {
        run->gives_up += world_events(run->world) + OVERTIME_EVENTS +
                         (uint64_t)OVERTIME_EVENTS_PER_MESSAGE * scenario->message_count;
    }
}

static void step(FaultSearch *search, SearchRun *run) {
    const bool faults_follow = search->depth < search->pass;
    const bool watched = faults_follow || !coverage_is_complete(search->coverage);
    search->spent_events++;
    search->records.count = 0;
    world_step(run->world, watched ? &search->records : NULL);
    coverage_note(search->coverage, &search->records, faults_follow);
    if (run->fault_pending) {
        const uint32_t index = search->findings.scenario->faults.count + search->depth - 1;
        run->fault_pending = !world_fault_triggered(run->world, index);
        if (world_fault_missed(run->world, index)) {
            drop_run(search);
            return;
        }
    }
    if (faults_follow && !run->fault_pending) {
        list_placings(search, run);
    }
}

static void advance(FaultSearch *search) {
    SearchRun *run = &search->runs[search->depth];
    if (run->waiting.count > 0) {
        branch(search);
        return;
    }
    const Micros next_us = world_next_us(run->world);
    if (next_us > search->findings.scenario->duration_us) {
        if (run->gives_up == 0) {
            pass_duration(search, run);
        }
        if (next_us == NEVER || world_events(run->world) >= run->gives_up) {
            end_run(search, next_us == NEVER);
            return;
        }
    }
    step(search, run);
}

bool search_run_some(FaultSearch *search, Budget *budget) {
    SearchResults *findings = &search->findings;
    const uint64_t before = search->spent_events;
    while (!findings->done && search->spent_events - before < budget->events) {
        if (search->spent_events >= search->plan.event_budget ||
            search->singles.count == SEARCH_MAX_SINGLES) {
            findings->out_of_budget = true;
            search_finish(search);
        } else {
            advance(search);
        }
    }
    budget_spend(budget, search->spent_events - before);
    return findings->done;
}

static SearchPlan with_defaults(SearchPlan plan) {
    plan.for_us = plan.for_us ? plan.for_us : SECOND;
    plan.max_faults = CLAMP(plan.max_faults, 1, SEARCH_MAX_FAULTS);
    plan.event_budget = plan.event_budget ? plan.event_budget : SEARCH_EVENT_BUDGET;
    return plan;
}

static uint32_t most_seeds(const Scenario *scenario, const SearchPlan *plan) {
    if (plan->challenge || !scenario_is_random(scenario)) {
        return 1;
    }
    return plan->seeds ? plan->seeds : SEARCH_USUAL_SEEDS;
}

FaultSearch *search_new(const Scenario *scenario, Condition goal, const SearchPlan *plan) {
    FaultSearch *search = memory_new(sizeof *search);
    Arena *arena = &search->arena;
    SearchResults *findings = &search->findings;
    search->plan = with_defaults(*plan);
    search->contents = content_store_new();
    search->coverage = coverage_new(scenario);
    search->most_seeds = most_seeds(scenario, plan);
    search->seeds = arena_new(arena, search->most_seeds * sizeof(SeedRun));

    findings->scenario = scenario;
    findings->plan = &search->plan;
    findings->goal_is_default = goal.count == 0 && !plan->challenge;
    findings->goal = findings->goal_is_default ? search_default_goal(arena, scenario) : goal;
    findings->kinds = search_plan_kinds(arena, plan);
    findings->failing_by = search->failing_by =
        arena_new(arena, (findings->goal.count + 1) * sizeof(uint64_t));
    findings->by_kind = search->by_kind =
        arena_new(arena, findings->kinds.count * sizeof(RunCounts));
    findings->by_client = search->by_client =
        arena_new(arena, (client_count(scenario) + 1) * sizeof(ClientResults));
    findings->plain = &search->plain;
    findings->pairs = &search->pairs;
    begin_pass(search, 0, 0);
    return search;
}

void search_free(FaultSearch *search) {
    for (SearchRun *run = search->runs; run < search->runs + COUNT_OF(search->runs); run++) {
        world_free(run->world);
        array_free(&run->waiting);
    }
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
    if (search->findings.done) {
        return 1;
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
    const double walked = last_passes ? (search->seed + 1 - left) / search->most_seeds : 0;
    const double spent = (double)search->spent_events / (double)search->plan.event_budget;
    return MIN(MAX(walked, spent), 1);
}

SearchResults search_results(const FaultSearch *search) {
    SearchResults findings = search->findings;
    findings.progress = estimate_progress(search);
    findings.runs = search->all.runs;
    findings.failing = search->all.failing;
    findings.endless = search->all.by_harm[HARM_ENDLESS];
    findings.singles.items = search->singles.items;
    findings.singles.count = search->singles.count;
    findings.gaps.items = search->gaps.items;
    findings.gaps.count = search->gaps.count;
    if (findings.failing > 0) {
        findings.verdict = VERDICT_FAILS;
        findings.shortest = &search->all.shortest;
    } else if (findings.undecided > 0 || findings.out_of_budget || findings.untested ||
               !findings.done) {
        findings.verdict = VERDICT_INCONCLUSIVE;
    }
    return findings;
}
