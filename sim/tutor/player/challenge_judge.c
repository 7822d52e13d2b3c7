#include "tutor/player/challenge_judge.h"

/* A learner waits for the verdict, and a handler that loops must not keep them long. */
enum {
    JUDGING_EVENT_BUDGET = 20000000
};

/* What a learner reads in place of a metric's path. # is the value, and @ the name. */
static const char *const PLAIN_WORDS[METRIC_FIELD_COUNT] = {
    [METRIC_TIME_MS] = "the run takes #",
    [METRIC_EVENTS] = "# events",
    [METRIC_QUEUE_READY] = "# Ready in @",
    [METRIC_QUEUE_UNACKED] = "# Unacked in @",
    [METRIC_QUEUE_TOTAL] = "# in @",
    [METRIC_QUEUE_CONSUMERS] = "# subscribed to @",
    [METRIC_QUEUE_DELAYED] = "# held back in @",
    [METRIC_QUEUE_DEAD_LETTERED] = "# dead-lettered from @",
    [METRIC_QUEUE_DEAD_LETTERED_REJECTED] = "# dead-lettered from @ as rejected",
    [METRIC_QUEUE_DEAD_LETTERED_EXPIRED] = "# dead-lettered from @ as expired",
    [METRIC_QUEUE_DEAD_LETTERED_MAXLEN] = "# dead-lettered from @ as it was full",
    [METRIC_QUEUE_DEAD_LETTERED_DELIVERY_LIMIT] = "# dead-lettered from @ at the delivery limit",
    [METRIC_QUEUE_DROPPED] = "# dropped by @",
    [METRIC_CONSUMER_DELIVERED] = "# delivered to @",
    [METRIC_CONSUMER_REDELIVERED] = "# redelivered to @",
    [METRIC_CONSUMER_ACKED] = "# acked by @",
    [METRIC_CONSUMER_UNACKED] = "# held by @",
    [METRIC_CONSUMER_CHANNEL_ERRORS] = "channel errors of @: #",
    [METRIC_CONSUMER_CONNECTIONS_LOST] = "connections lost by @: #",
    [METRIC_CONSUMER_CRASHES] = "crashes of @: #",
    [METRIC_CONSUMER_BUFFERED] = "# waiting in the buffer of @",
    [METRIC_CONSUMER_FINISHED] = "# finished by @",
    [METRIC_CONSUMER_FINISHED_MS] = "@ finishes at #",
    [METRIC_CONSUMER_MEAN_LATENCY_MS] = "a message takes # on average to get through @",
    [METRIC_PUBLISHER_PUBLISHED] = "# published by @",
    [METRIC_PUBLISHER_CONFIRMED] = "# confirmed to @",
    [METRIC_PUBLISHER_NACKED] = "@ is told of # refused",
    [METRIC_PUBLISHER_RETURNED] = "# returned to @",
    [METRIC_PUBLISHER_UNCONFIRMED] = "@ has # unconfirmed",
    [METRIC_PUBLISHER_UNROUTABLE] = "# from @ reached no queue",
    [METRIC_PUBLISHER_CHANNEL_ERRORS] = "channel errors of @: #",
    [METRIC_EFFECT_APPLIED] = "\"@\" is done for #",
    [METRIC_EFFECT_DUPLICATED] = "repeats of \"@\": #",
    [METRIC_EFFECT_LOST] = "# lost before \"@\" was done",
    [METRIC_EFFECT_MISSING] = "\"@\" is never done for #",
    [METRIC_MESSAGE_DELIVERIES] = "deliveries of @: #",
    [METRIC_MESSAGE_FATE] = "@ ends up #",
};

static const char *in_plain_words(Arena *arena, UnmetExpectation missed) {
    const Expectation *wanted = missed.expectation;
    const Metric *metric = &wanted->metric;
    const double value = world_metric(missed.world, metric);
    Text text = {0};
    for (const char *next = PLAIN_WORDS[metric->field]; *next; next++) {
        if (*next == '@') {
            text_add(&text, metric_subject(arena, metric));
        } else if (*next == '#') {
            metric_value_format(metric->field, value, &text);
        } else {
            text_add_bytes(&text, next, 1);
        }
    }
    const bool short_of = value < wanted->min;
    text_format(&text, "; the goal is %s",
                wanted->min == wanted->max ? ""
                : short_of                 ? "at least "
                                           : "at most ");
    metric_value_format(metric->field, short_of ? wanted->min : wanted->max, &text);
    return text_keep(arena, &text);
}

static const Challenge *challenge_of(const Judgement *judgement) {
    return judgement->setup->variant.page->challenge;
}

static bool judge_plain_run(Judgement *judgement) {
    const Challenge *challenge = challenge_of(judgement);
    const PageRun *run = &judgement->setup->runs.items[0];
    const World *world = judgement->setup->ending.worlds[0];
    const char *limit = history_limit_reached_by(run->history, run->end);
    bool passed = true;
    for (uint32_t i = 0; i < challenge->goals.count; i++) {
        const Goal *goal = &challenge->goals.items[i];
        const UnmetExpectation missed =
            condition_first_unmet(judgement->setup->references.goals[i], world);
        judgement->goals[i] =
            (GoalView){goal->text, goal->every_fault ? GOAL_UNTRIED : GOAL_MET, ""};
        if (limit || missed.expectation) {
            judgement->goals[i].state = GOAL_UNMET;
            judgement->goals[i].detail = limit ? arena_string(&judgement->arena, limit)
                                               : in_plain_words(&judgement->arena, missed);
            passed = false;
        }
    }
    return passed;
}

void judgement_begin(Judgement *judgement, const PreparedPage *setup) {
    *judgement = (Judgement){.setup = setup, .shortest = NO_INDEX};
    const Challenge *challenge = challenge_of(judgement);
    judgement->passed = judge_plain_run(judgement);
    judgement->done = !judgement->passed || !challenge_searches(challenge);
    if (judgement->done) {
        return;
    }
    for (uint32_t i = 0; i < challenge->goals.count; i++) {
        const Condition goal = setup->references.goals[i];
        for (uint32_t j = 0; challenge->goals.items[i].every_fault && j < goal.count; j++) {
            array_push(&judgement->searched, goal.items[j]);
        }
        judgement->ends[i] = judgement->searched.count;
    }
    SearchPlan *plan = arena_copy(&judgement->arena, &setup->references.search, sizeof *plan);
    plan->event_budget = JUDGING_EVENT_BUDGET;
    plan->challenge = true;
    const Condition all = {judgement->searched.items, judgement->searched.count};
    judgement->search = search_new(setup->runs.items[0].scenario, all, plan);
}

static bool breaks_goal(const Judgement *judgement, const Trial *trial, uint32_t goal) {
    for (uint32_t i = goal ? judgement->ends[goal - 1] : 0; i < judgement->ends[goal]; i++) {
        if (trial->verdict == VERDICT_FAILS && trial_fails(trial, i)) {
            return true;
        }
    }
    return false;
}

static TrialView view_trial(const Judgement *judgement, const Trial *trial) {
    const Challenge *challenge = challenge_of(judgement);
    for (uint32_t i = 0; i < challenge->goals.count; i++) {
        if (breaks_goal(judgement, trial, i)) {
            return (TrialView){trial->faults, false, challenge->goals.items[i].failure};
        }
    }
    const bool holds = trial->verdict == VERDICT_HOLDS;
    return (TrialView){trial->faults, holds, holds ? "ok" : "endless"};
}

static void conclude_goal(Judgement *judgement, const SearchResults *findings, uint32_t index) {
    uint32_t broken = 0;
    ARRAY_EACH (const Trial, trial, &findings->singles) {
        broken += breaks_goal(judgement, trial, index);
    }
    GoalView *goal = &judgement->goals[index];
    const uint32_t runs = findings->singles.count;
    /* The scenario's own faults can break a goal after its duration, with none added. */
    const Trial *plain =
        findings->shortest && findings->shortest->fault_count == 0 ? findings->shortest : NULL;
    const bool untested = findings->undecided || findings->out_of_budget || findings->untested;
    goal->state = plain || broken || untested ? GOAL_UNMET : GOAL_MET;
    if (plain && breaks_goal(judgement, plain, index)) {
        goal->detail = "fails once the run goes on past its end";
    } else if (plain) {
        *goal = (GoalView){goal->text, GOAL_UNTRIED, ""};
    } else if (broken) {
        goal->detail = arena_format(&judgement->arena, "fails in %u of %u runs", broken, runs);
    } else if (judgement->no_fault_placed) {
        goal->detail = "no fault could be placed, so nothing was tested";
    } else if (findings->untested) {
        goal->detail = "no handler ran, so nothing was tested";
    } else if (goal->state == GOAL_UNMET) {
        goal->detail = findings->undecided ? "some runs never settle" : "too many runs to try";
    } else {
        goal->detail = arena_format(&judgement->arena, "holds in %s%u run%s",
                                    runs == 1 ? "" : "all ", runs, plural(runs));
    }
}

/* The soonest of those that fail; or else of those that never settle. */
static uint32_t shortest_trial(const SearchResults *findings) {
    const Trial *best = NULL;
    ARRAY_EACH (const Trial, trial, &findings->singles) {
        if (trial->verdict == findings->verdict && trial->verdict != VERDICT_HOLDS &&
            (!best || trial->events < best->events)) {
            best = trial;
        }
    }
    return best ? (uint32_t)(best - findings->singles.items) : NO_INDEX;
}

bool judgement_run_some(Judgement *judgement, Budget *budget) {
    if (judgement->done) {
        return true;
    }
    judgement->done = search_run_some(judgement->search, budget);
    const SearchResults findings = search_results(judgement->search);
    judgement->progress = findings.progress;
    if (!judgement->done) {
        return false;
    }
    judgement->passed = findings.verdict == VERDICT_HOLDS;
    judgement->no_fault_placed = search_results_have_gap(&findings, GAP_NO_FAULT);
    judgement->shortest = shortest_trial(&findings);
    ARRAY_EACH (const Trial, trial, &findings.singles) {
        array_push(&judgement->trials, view_trial(judgement, trial));
    }
    const Challenge *challenge = challenge_of(judgement);
    for (uint32_t i = 0; i < challenge->goals.count; i++) {
        if (challenge->goals.items[i].every_fault) {
            conclude_goal(judgement, &findings, i);
        }
    }
    return true;
}

void judgement_free(Judgement *judgement) {
    if (judgement->search) {
        search_free(judgement->search);
    }
    array_free(&judgement->trials);
    array_free(&judgement->searched);
    arena_free(&judgement->arena);
    *judgement = (Judgement){0};
}
