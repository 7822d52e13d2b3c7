#include "tutor/player/challenge_judge.h"

#include "explain/sentences/goals.h"
#include "tutor/text/goal_text.h"

/* A learner waits for the verdict, and a handler that loops must not keep them long. */
enum {
    JUDGING_EVENT_BUDGET = 20000000
};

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
                                               : unmet_goal_describe(&judgement->arena, missed);
            if (passed) {
                judgement->missed = &judgement->goals[i];
                judgement->missed_metric = missed.expectation ? &missed.expectation->metric : NULL;
            }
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
            return (TrialView){trial->faults, false, .word = challenge->goals.items[i].failure};
        }
    }
    const bool holds = trial->verdict == VERDICT_HOLDS;
    return (TrialView){trial->faults, holds, .word = holds ? "ok" : "endless"};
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
    if (plain && !breaks_goal(judgement, plain, index)) {
        *goal = (GoalView){goal->text, GOAL_UNTRIED, ""};
        return;
    }
    const GoalSentence sentence = plain                        ? GOAL_TEXT_FAILS_LATER
                                  : broken                     ? GOAL_TEXT_FAILS
                                  : judgement->no_fault_placed ? GOAL_TEXT_NO_FAULT_PLACED
                                  : findings->untested         ? GOAL_TEXT_NO_HANDLER_RAN
                                  : findings->undecided        ? GOAL_TEXT_ENDLESS
                                  : findings->out_of_budget    ? GOAL_TEXT_TOO_MANY_RUNS
                                                               : GOAL_TEXT_HOLDS;
    const TextSubject subject =
        text_subject_with_count(text_subject_of_scenario(findings->scenario), runs);
    goal->detail = sentence_keep(&judgement->arena, &GOAL_SENTENCES[sentence], &subject,
                                 &(TextValues){.number = count_describe(broken).text});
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
