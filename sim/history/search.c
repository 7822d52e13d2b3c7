/* The search makes one pass for each number of faults, so that the budget goes to the short
 * counterexamples first. A pass is a depth-first walk: a run with too few faults is a guide, which
 * stops after each event to be copied once for every fault that can strike there. */
#include "history/search.h"

#include "base/memory.h"
#include "base/number.h"
#include "history/checkpoints.h"

/* How long a run may go on past the scenario's duration before it is taken to be endless. */
enum {
    OVERTIME_EVENTS = 20000,
    OVERTIME_EVENTS_PER_MESSAGE = 100,
};

typedef struct {
    FaultKind kind;
    ClientId client; /* none for the broker */
} Strike;

typedef struct {
    World *world;
    ARRAY(Strike) strikes;  /* still to be tried after its latest event */
    EventNumber gives_up;   /* 0 until the run passes the scenario's duration */
    bool fails_at_duration; /* with all of its faults struck */
} Run;

struct Search {
    const Scenario *scenario;
    Condition goal;
    SearchPlan plan;
    ContentStore *contents;
    Records records;

    uint32_t pass;                   /* how many faults are added to the runs being judged */
    Run runs[SEARCH_MAX_FAULTS + 1]; /* runs[n] has the first n of `faults` */
    uint32_t depth;                  /* the run that is moving */
    Fault faults[SEARCH_MAX_FAULTS];
    uint64_t spent_events;
    EventNumber plain_events; /* the length of the run with nothing added */

    Findings findings;
    uint64_t *failing_by;
    Trial shortest;
    ARRAY(Trial) singles;
    Text limit;
};

static const FaultKind DEFAULT_KINDS[] = {FAULT_CRASH, FAULT_DISCONNECT};

const char *verdict_name(Verdict verdict) {
    static const char *const NAMES[] = {"holds", "fails", "inconclusive"};
    return NAMES[verdict];
}

static uint64_t expectation_bit(uint32_t expectation) {
    return (uint64_t)1 << MIN(expectation, 63);
}

bool trial_fails(const Trial *trial, uint32_t expectation) {
    return (trial->unmet & expectation_bit(expectation)) != 0;
}

/* Placing faults */

static bool strikes_broker(FaultKind kind) {
    return kind == FAULT_RESTART_BROKER || kind == FAULT_MEMORY_ALARM;
}

static bool needs_handlers(FaultKind kind) {
    return kind == FAULT_DRAIN || kind == FAULT_HANG || kind == FAULT_KILL_HANDLER;
}

static bool may_strike(const Search *search, FaultKind kind, ClientId client) {
    const Target one = client_target(search->scenario, client);
    if (needs_handlers(kind) && one.kind != CLIENT_CONSUMER) {
        return false;
    }
    ARRAY_EACH (const Target, target, &search->plan.targets) {
        if (target->kind == one.kind && one.first - target->first < target->count) {
            return true;
        }
    }
    return search->plan.targets.count == 0;
}

static void add_strike(Run *run, Strike strike) {
    ARRAY_EACH (const Strike, known, &run->strikes) {
        if (known->kind == strike.kind && id_equal(known->client, strike.client)) {
            return;
        }
    }
    array_push(&run->strikes, strike);
}

static void list_strikes(const Search *search, Run *run) {
    ARRAY_EACH (const FaultKind, kind, &search->plan.kinds) {
        if (strikes_broker(*kind)) {
            add_strike(run, (Strike){*kind, NO_ID(ClientId)});
            continue;
        }
        ARRAY_EACH (const Record, record, &search->records) {
            if (id_valid(record->client) && may_strike(search, *kind, record->client)) {
                add_strike(run, (Strike){*kind, record->client});
            }
        }
    }
}

static Fault fault_after(const Search *search, Strike strike, EventNumber event) {
    const bool lasts = strikes_broker(strike.kind) || strike.kind == FAULT_PARTITION;
    Fault fault = {
        .kind = strike.kind,
        .trigger = {.kind = TRIGGER_AFTER_EVENT, .event = event, .message = NO_ID(MessageId)},
        .for_us = lasts ? search->plan.for_us : NEVER,
        .clean = true,
    };
    if (id_valid(strike.client)) {
        fault.target = client_target(search->scenario, strike.client);
    }
    return fault;
}

static void branch(Search *search) {
    Run *guide = &search->runs[search->depth];
    Fault *fault = &search->faults[search->depth];
    *fault = fault_after(search, guide->strikes.items[0], world_events(guide->world));
    array_remove(&guide->strikes, 0);

    Run *run = &search->runs[++search->depth];
    run->world = world_copy(guide->world);
    run->gives_up = guide->gives_up;
    run->fails_at_duration = false;
    world_add_fault(run->world, fault);
    search->spent_events += copy_cost_events(world_size_bytes(run->world));
}

/* Judging runs */

/* A count of things that have happened cannot come back down, however long the run goes on. */
static bool only_rises(MetricField field) {
    switch (field) {
    case METRIC_QUEUE_READY:
    case METRIC_QUEUE_UNACKED:
    case METRIC_QUEUE_TOTAL:
    case METRIC_QUEUE_CONSUMERS:
    case METRIC_QUEUE_DELAYED:
    case METRIC_CONSUMER_UNACKED:
    case METRIC_CONSUMER_BUFFERED:
    case METRIC_CONSUMER_MEAN_LATENCY_MS:
    case METRIC_PUBLISHER_UNCONFIRMED:
    case METRIC_EFFECT_LOST:
    case METRIC_EFFECT_MISSING:
    case METRIC_MESSAGE_FATE:
        return false;
    default:
        return true;
    }
}

static bool broken_for_good(const World *world, const Expectation *expectation) {
    return only_rises(expectation->metric.field) &&
           world_metric(world, &expectation->metric) > expectation->max;
}

static Trial judge(Search *search, const Run *run, bool finished) {
    Trial trial = {
        .fault_count = search->depth,
        .verdict = finished ? VERDICT_HOLDS : VERDICT_INCONCLUSIVE,
        .events = world_events(run->world),
        .end_us = MAX(world_now_us(run->world), search->scenario->duration_us),
    };
    for (uint32_t i = 0; i < search->depth; i++) {
        trial.faults[i] = search->faults[i];
    }
    for (uint32_t i = 0; i < search->goal.count; i++) {
        const Expectation *expectation = &search->goal.items[i];
        if (finished ? !world_meets(run->world, expectation)
                     : broken_for_good(run->world, expectation)) {
            trial.verdict = VERDICT_FAILS;
            trial.unmet |= expectation_bit(i);
            trial.needs_longer = !run->fails_at_duration;
            search->failing_by[i]++;
        }
    }
    return trial;
}

static bool is_shorter(const Trial *a, const Trial *b) {
    if (a->needs_longer != b->needs_longer) {
        return b->needs_longer;
    }
    return a->fault_count != b->fault_count ? a->fault_count < b->fault_count
                                            : a->events < b->events;
}

static void tally(Search *search, const Trial *trial) {
    Findings *findings = &search->findings;
    findings->runs++;
    findings->undecided += trial->verdict == VERDICT_INCONCLUSIVE;
    if (trial->verdict == VERDICT_FAILS) {
        if (findings->failing++ == 0 || is_shorter(trial, &search->shortest)) {
            search->shortest = *trial;
        }
    }
    if (trial->fault_count == 0) {
        search->plain_events = trial->events;
    } else if (trial->fault_count == 1) {
        array_push(&search->singles, *trial);
    }
}

/* The walk */

static void begin_pass(Search *search) {
    search->runs[0].world = world_new(search->scenario, search->contents);
    search->runs[0].gives_up = 0;
}

static void end_run(Search *search, bool finished) {
    Run *run = &search->runs[search->depth];
    if (search->depth == search->pass) {
        const Trial trial = judge(search, run, finished && !world_limit_reached(run->world));
        tally(search, &trial);
    }
    if (search->pass == 0 && world_limit_reached(run->world)) {
        text_add(&search->limit, world_limit_reached(run->world));
        search->findings.limit = text_string(&search->limit);
    }
    world_free(run->world);
    run->world = NULL;
    if (search->depth > 0) {
        search->depth--;
    } else if (search->pass == search->plan.max_faults || search->findings.limit ||
               (search->pass == 0 && search->findings.failing > 0)) {
        search->findings.done = true;
    } else {
        search->pass++;
        begin_pass(search);
    }
}

static void pass_duration(const Search *search, Run *run) {
    const Scenario *scenario = search->scenario;
    world_run_until(run->world, scenario->duration_us);
    run->fails_at_duration = !world_holds(run->world, search->goal);
    run->gives_up = 2 * world_events(run->world) + OVERTIME_EVENTS +
                    (uint64_t)OVERTIME_EVENTS_PER_MESSAGE * scenario->message_count;
}

static void advance(Search *search) {
    Run *run = &search->runs[search->depth];
    if (run->strikes.count > 0) {
        branch(search);
        return;
    }
    const Micros next_us = world_next_us(run->world);
    if (next_us > search->scenario->duration_us) {
        if (run->gives_up == 0) {
            pass_duration(search, run);
        }
        const bool faulted = search->depth > 0 || search->scenario->faults.count > 0;
        const bool finished = next_us == NEVER || !faulted;
        if (finished || world_events(run->world) >= run->gives_up) {
            end_run(search, finished);
            return;
        }
    }
    search->spent_events++;
    if (search->depth == search->pass) {
        world_step(run->world, NULL);
        return;
    }
    search->records.count = 0;
    world_step(run->world, &search->records);
    list_strikes(search, run);
}

bool search_run_some(Search *search, Budget *budget) {
    Findings *findings = &search->findings;
    const uint64_t before = search->spent_events;
    while (!findings->done && search->spent_events - before < budget->events) {
        if (search->spent_events >= search->plan.event_budget ||
            search->singles.count == SEARCH_MOST_SINGLES) {
            findings->done = findings->out_of_budget = true;
        } else {
            advance(search);
        }
    }
    budget_spend(budget, search->spent_events - before);
    return findings->done;
}

static SearchPlan with_defaults(SearchPlan plan) {
    if (plan.kinds.count == 0) {
        plan.kinds.items = DEFAULT_KINDS;
        plan.kinds.count = COUNT_OF(DEFAULT_KINDS);
    }
    plan.for_us = plan.for_us ? plan.for_us : SECOND;
    plan.max_faults = CLAMP(plan.max_faults, 1, SEARCH_MAX_FAULTS);
    plan.event_budget = plan.event_budget ? plan.event_budget : SEARCH_EVENT_BUDGET;
    return plan;
}

Search *search_new(const Scenario *scenario, Condition goal, const SearchPlan *plan) {
    Search *search = memory_new(sizeof *search);
    search->scenario = scenario;
    search->goal = goal;
    search->plan = with_defaults(*plan);
    search->contents = content_store_new();
    search->failing_by = memory_new((goal.count + 1) * sizeof *search->failing_by);
    begin_pass(search);
    return search;
}

void search_free(Search *search) {
    for (Run *run = search->runs; run < search->runs + COUNT_OF(search->runs); run++) {
        if (run->world) {
            world_free(run->world);
        }
        array_free(&run->strikes);
    }
    content_store_free(search->contents);
    array_free(&search->records);
    array_free(&search->singles);
    array_free(&search->limit);
    free(search->failing_by);
    free(search);
}

/* The last pass is nearly all of the work, and its early moments have the longest runs. */
static double estimate_progress(const Search *search) {
    if (search->findings.done) {
        return 1;
    }
    double left = 1;
    if (search->pass == search->plan.max_faults && search->plain_events > 0) {
        const double behind = (double)world_events(search->runs[0].world);
        const double ahead = 1 - behind / (double)search->plain_events;
        for (uint32_t i = 0; i <= search->pass; i++) {
            left *= ahead;
        }
    }
    const double spent = (double)search->spent_events / (double)search->plan.event_budget;
    return MIN(MAX(1 - left, spent), 1);
}

Findings search_findings(const Search *search) {
    Findings findings = search->findings;
    findings.progress = estimate_progress(search);
    findings.failing_by = search->failing_by;
    findings.singles.items = search->singles.items;
    findings.singles.count = search->singles.count;
    if (findings.failing > 0) {
        findings.verdict = VERDICT_FAILS;
        findings.shortest = &search->shortest;
    } else if (findings.undecided > 0 || findings.out_of_budget || !findings.done) {
        findings.verdict = VERDICT_INCONCLUSIVE;
    }
    return findings;
}
