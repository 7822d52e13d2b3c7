/* Judging and counting the runs of a fault search, and listing what the search did not test. */
#include "base/min_max.h"
#include "history/search/search_state.h"

/* A run with no fault at all that never ends, such as a requeue loop, will not get any better. */
static bool fails_without_end(const FaultSearch *search, const SearchRun *run) {
    return search->depth == 0 && search->results.scenario->faults.count == 0 &&
           run->fails_at_duration;
}

Trial search_judge(const FaultSearch *search, const SearchRun *run, const World *world,
                   bool quiet) {
    const Condition goal = search->results.goal;
    const Scenario *scenario = world_scenario(world);
    Trial trial = {
        .scenario = scenario,
        .fault_count = search->depth,
        .verdict = quiet ? VERDICT_HOLDS : VERDICT_INCONCLUSIVE,
        .events = world_events(world),
        .end_us = MAX(world_now_us(world), scenario->duration_us),
        .program = run->trial,
    };
    memcpy(trial.faults, search->faults, search->depth * sizeof *trial.faults);
    const bool final = quiet || fails_without_end(search, run);
    for (uint32_t i = 0; i < goal.count; i++) {
        if (final ? !world_meets(world, &goal.items[i])
                  : expectation_broken_forever(world, &goal.items[i])) {
            trial_add_failure(&trial, world, goal, i);
            trial.needs_longer = !run->fails_at_duration;
        }
    }
    trial.harms[HARM_ENDLESS] = trial.verdict == VERDICT_INCONCLUSIVE;
    return trial;
}

static Trial judge(FaultSearch *search, const SearchRun *run, bool quiet) {
    Trial trial = search_judge(search, run, run->world, quiet);
    if (run->not_repeated) {
        memset(trial.harms, 0, sizeof trial.harms);
        trial.harms[HARM_VARIES] = true;
        trial.verdict = VERDICT_INCONCLUSIVE;
        trial.unmet = 0;
    }
    for (uint32_t i = 0; i < search->results.goal.count; i++) {
        search->failing_by[i] +=
            trial_fails(&trial, i) && !world_meets(run->world, &search->results.goal.items[i]);
    }
    return trial;
}

/* A message that was never published is owed nothing, so the goal alone would overlook it. */
static void check_publishers(FaultSearch *search, const World *world, Trial *trial) {
    const Scenario *scenario = trial->scenario;
    for (PublisherId id = {0}; id.index < scenario->publishers.count; id.index++) {
        if (world_unpublished(world, id) > 0) {
            search->by_client[client_of_publisher(scenario, id).index].unpublished = true;
            trial->harms[HARM_UNSENT] = true;
        }
    }
    if (trial->harms[HARM_UNSENT] && trial->verdict == VERDICT_HOLDS) {
        trial->verdict = VERDICT_INCONCLUSIVE;
    }
}

/* A publisher that resends keeps its unconfirmed messages only if it can connect again. */
static bool has_work_left(const World *world, ClientTarget client, ClientState state) {
    const Scenario *scenario = world_scenario(world);
    if (client.kind == CLIENT_PUBLISHER) {
        const Metric unconfirmed = {NULL, METRIC_PUBLISHER_UNCONFIRMED, client.first, 1};
        return world_unpublished(world, (PublisherId){client.first}) > 0 ||
               world_outbox_rows(world, (PublisherId){client.first}) > 0 ||
               (state != CLIENT_CRASHED && scenario->publishers.items[client.first].resend &&
                world_metric(world, &unconfirmed) > 0);
    }
    bool found = false;
    ARRAY_EACH (const WireStep, step, &scenario->instances.items[client.first].setup) {
        const QueueId queue = setup_step_queue(scenario, step);
        found |= id_valid(queue) &&
                 world_metric(world, &(Metric){NULL, METRIC_QUEUE_TOTAL, queue.index, 1}) > 0;
    }
    return found;
}

static void find_clients_down(FaultSearch *search, const World *world, Trial *trial) {
    const Scenario *scenario = trial->scenario;
    for (ClientId id = {0}; id.index < client_count(scenario); id.index++) {
        const ClientTarget client = client_target(scenario, id);
        const ClientSpec *spec = client.kind == CLIENT_PUBLISHER
                                     ? &scenario->publishers.items[client.first].client
                                     : &scenario->instances.items[client.first].spec->client;
        const ClientState state = world_client(world, id).state;
        const bool ended =
            (state == CLIENT_CRASHED || state == CLIENT_STOPPED) && spec->restart_after_us == NEVER;
        const bool cut_off =
            (state == CLIENT_DISCONNECTED || state == CLIENT_CHANNEL_CLOSED) &&
            (spec->reconnect_after_us == NEVER || scenario_is_external(scenario, client) ||
             world_client(world, id).situation != SITUATION_NONE);
        if ((ended || cut_off) && has_work_left(world, client, state)) {
            search->by_client[id.index].needs_restart_after |= ended;
            search->by_client[id.index].needs_reconnect_after |= cut_off;
            trial->client_stays_down = true;
        }
    }
}

static void count_run(RunCounts *counts, const Trial *trial) {
    counts->runs++;
    for (Harm harm = 0; harm < HARM_COUNT; harm++) {
        counts->by_harm[harm] += trial->harms[harm];
    }
    if (trial->verdict == VERDICT_FAILS &&
        (counts->failing++ == 0 || trial_is_clearer(trial, &counts->shortest))) {
        counts->shortest = *trial;
    }
}

static void count_single(FaultSearch *search, FaultPlacement placement, const Trial *trial) {
    array_push(&search->singles, *trial);
    count_run(&search->by_kind[placement.kind], trial);
    if (id_valid(placement.client)) {
        ClientResults *client = &search->by_client[placement.client.index];
        client->runs++;
        client->harmful_kinds |= (uint32_t)(trial->verdict != VERDICT_HOLDS) << placement.kind;
        client->loses_messages |= trial->harms[HARM_LOST];
        client->stuck_by_exception |= trial->faults[0].kind == FAULT_KILL_HANDLER &&
                                      trial->harms[HARM_STUCK] && !trial->client_stays_down;
    }
}

void search_count_run(FaultSearch *search, bool quiet) {
    const SearchRun *run = &search->runs[search->depth];
    SeedRun *seed = &search->seeds[search->seed];
    Trial trial = judge(search, run, quiet);
    if (quiet && !search->plan.challenge) {
        check_publishers(search, run->world, &trial);
    }
    if (quiet && trial.verdict != VERDICT_HOLDS && !run->not_repeated) {
        find_clients_down(search, run->world, &trial);
    }
    count_run(&search->all, &trial);
    search->results.undecided += trial.verdict == VERDICT_INCONCLUSIVE;
    if (trial.fault_count == 0) {
        count_run(&search->plain, &trial);
        *seed = (SeedRun){seed->scenario, trial.events, world_now_us(run->world), !quiet};
        return;
    }
    search->results.timed_out +=
        trial.verdict == VERDICT_HOLDS &&
        trial.end_us - seed->plain_end_us >= trial.scenario->broker.consumer_timeout_us / 2;
    if (trial.fault_count == 1) {
        count_single(search, run->placement, &trial);
    } else {
        count_run(&search->pairs, &trial);
    }
}

/* What was not tested */

/* A fault on a consumer that has no message to handle says nothing about its handler. An outage
 * is a fault on every consumer. */
static bool some_target_was_busy(const FaultSearch *search) {
    const SearchResults *results = &search->results;
    bool busy = false;
    bool tried_outage = false;
    for (uint32_t i = 0; i < results->kinds.count; i++) {
        tried_outage |= results->kinds.items[i].kind == FAULT_OUTAGE && search->by_kind[i].runs > 0;
        busy |= fault_is_on_broker(results->kinds.items[i].kind) && search->by_kind[i].runs > 0;
    }
    for (ClientId id = {0}; id.index < client_count(results->scenario); id.index++) {
        const ClientTarget client = client_target(results->scenario, id);
        busy |= search->by_client[id.index].runs > 0 &&
                (client.kind == CLIENT_PUBLISHER ||
                 results->scenario->instances.items[client.first].spec->by_hand ||
                 coverage_was_busy(search->coverage, (ConsumerId){client.first}));
        busy |= tried_outage && client.kind == CLIENT_CONSUMER &&
                coverage_was_busy(search->coverage, (ConsumerId){client.first});
    }
    return busy;
}

static void list_scenario_gaps(FaultSearch *search) {
    const Scenario *scenario = search->results.scenario;
    Broker *broker = scenario_broker(scenario, search->contents);
    coverage_list_gaps(search->coverage, &search->plan, broker, &search->gaps);
    broker_free(broker);
    if (search->results.goal_is_default && scenario->effects.count == 0) {
        array_push(&search->gaps, (CoverageGap){.kind = GAP_NO_EFFECT});
    }
    for (ClientId id = {0}; id.index < client_count(scenario); id.index++) {
        if (search->by_client[id.index].unpublished) {
            array_push(&search->gaps,
                       (CoverageGap){GAP_UNPUBLISHED, client_name(scenario, id), NULL});
        }
    }
}

void search_find_standby(FaultSearch *search) {
    list_scenario_gaps(search);
    ARRAY_EACH (const CoverageGap, gap, &search->gaps) {
        if (gap->kind == GAP_STANDBY) {
            array_push(&search->standby, *gap);
        }
    }
    search->gaps.count = 0;
}

void search_finish(FaultSearch *search) {
    SearchResults *results = &search->results;
    results->done = true;
    const bool ended_early = search->pass == 0;
    if (!ended_early && search->singles.count == 0) {
        array_push(&search->gaps, (CoverageGap){.kind = GAP_NO_FAULT});
    } else if (!ended_early && !results->out_of_budget && !some_target_was_busy(search)) {
        array_push(&search->gaps, (CoverageGap){.kind = GAP_IDLE_TARGET});
    }
    if (search_has_programs(search) && !results->limit) {
        search_programs_list_gaps(search);
    }
    if (!search->plan.challenge && !results->out_of_budget && !results->limit) {
        list_scenario_gaps(search);
    }
    ARRAY_EACH (const CoverageGap, gap, &search->gaps) {
        results->untested |= gap_makes_inconclusive(gap->kind);
    }
}

bool search_results_have_gap(const SearchResults *results, CoverageGapKind kind) {
    ARRAY_EACH (const CoverageGap, gap, &results->gaps) {
        if (gap->kind == kind) {
            return true;
        }
    }
    return false;
}
