#include "tutor/proving.h"

#include "explain/expectation.h"
#include "tutor/attempt.h"

static void check_limit(Proving *proving, const Run *run, const Json *at) {
    const char *limit = history_limit_by(run->history, run->end);
    if (limit) {
        problem_error(&proving->problems, at, "%s", limit);
        proving->limit_reached = true;
    }
}

static void check_number(Problems *problems, const Setup *setup, const PageEnd *ending) {
    const Question *question = setup->showing.page->question;
    const double number = gauge_value(&setup->references.number, ending);
    const Option *meant = setup_option_for(setup, number);
    ARRAY_EACH (const Option, option, &question->options) {
        if (option->right && option != meant) {
            problem_error(problems, json_get(option->origin, "value"),
                          "this answer is marked right, but the run gives %.15g for %s", number,
                          question->metric->text);
        }
    }
}

static void report_true_option(Problems *problems, const Option *option, const Claim *claim,
                               const PageEnd *ending) {
    Text values = {0};
    for (uint32_t run = 0; run < ending->count; run++) {
        ARRAY_EACH (const Expectation, expectation, &claim->on[run]) {
            const Metric *metric = &expectation->metric;
            text_format(&values, "%s%s is ", values.count ? ", " : ": ", metric->path);
            metric_value_tell(&values, metric->field, world_metric(ending->worlds[run], metric));
        }
    }
    problem_error(problems, option->when, "this option is not marked right, but it holds%s",
                  text_string(&values));
    array_free(&values);
}

static void check_options(Problems *problems, const Setup *setup, const PageEnd *ending) {
    const Page *page = setup->showing.page;
    const Question *question = page->question;
    const char *opening =
        page->until || page->from
            ? "this option is marked right, but "
            : "this option is marked right, but with no \"until\" nothing runs, and ";
    for (uint32_t i = 0; i < question->options.count; i++) {
        const Option *option = &question->options.items[i];
        const Claim *claim = &setup->references.options[i];
        for (uint32_t run = 0; option->right && run < ending->count; run++) {
            condition_report(problems, claim->on[run], ending->worlds[run], opening);
        }
        if (!option->right && option->when && !claim_shortfall(claim, ending).expectation) {
            report_true_option(problems, option, claim, ending);
        }
    }
}

static bool check_ending(Proving *proving, Budget *budget) {
    const Setup *setup = proving->setup;
    const Page *page = setup->showing.page;
    const PageEnd *ending = &setup->ending;
    if (!setup_end_some(proving->setup, budget)) {
        return false;
    }
    problems_take_errors(&proving->problems, &setup->problems, "");
    for (uint32_t run = 0; run < ending->count; run++) {
        check_limit(proving, &setup->runs.items[run], page->origin);
        if (setup->showing.draw == 0) {
            condition_report(&proving->problems, setup->references.expect.on[run],
                             ending->worlds[run], "");
        }
    }
    if (ending->count && page->question) {
        (page->question->kind == QUESTION_NUMBER ? check_number : check_options)(&proving->problems,
                                                                                 setup, ending);
    }
    return true;
}

static bool check_sweep(Proving *proving, Budget *budget) {
    Setup *setup = proving->setup;
    const SweepSpec *sweep = setup->showing.page->sweep;
    return !sweep || setup->showing.draw || !setup->runs.count ||
           plot_make_some(&proving->plotting, &(Reader){&setup->arena, &proving->problems, NULL},
                          sweep, setup->runs.items[0].json, &proving->problems, budget);
}

/* NULL unless there is one that can be judged. */
static const Challenge *challenge_of(const Proving *proving) {
    const Setup *setup = proving->setup;
    return setup->runs.count && !proving->limit_reached ? setup->showing.page->challenge : NULL;
}

/* One that the broker would refuse is not judged, and so does not pass. */
static bool judge_some(Judgement *judgement, Setup *setup, Budget *budget) {
    if (!setup_end_some(setup, budget)) {
        return false;
    }
    if (setup->runs.count && !judgement->setup) {
        judgement_begin(judgement, setup);
    }
    return !setup->runs.count || judgement_run_some(judgement, budget);
}

static bool check_solution(Proving *proving, Budget *budget) {
    const Challenge *challenge = challenge_of(proving);
    if (challenge && !judge_some(&proving->judgement, proving->setup, budget)) {
        return false;
    }
    for (uint32_t i = 0; challenge && i < challenge->goals.count; i++) {
        const GoalView *goal = &proving->judgement.goals[i];
        if (goal->state == GOAL_UNMET) {
            problem_error(&proving->problems, challenge->solution.origin,
                          "the solution does not meet the goal \"%s\": %s", goal->text,
                          goal->detail);
        }
    }
    judgement_free(&proving->judgement);
    return true;
}

static bool does_work(const Json *step) {
    bool works = json_get(step, "work") || json_get(step, "effect");
    ARRAY_EACH (const Json, child, &step->children) {
        works |= does_work(child);
    }
    return works;
}

static Attempt without_work(const Challenge *challenge) {
    const StepEditor *editor = &challenge->handler;
    Attempt idle = challenge->solution.attempt;
    for (uint32_t position = idle.step_count; position-- > 0;) {
        const uint32_t step = idle.steps[position];
        if (!editor->kept[step] && does_work(&editor->steps->children.items[step])) {
            attempt_remove_step(&idle, position);
        }
    }
    return idle;
}

/* An attempt that must fail, and what to say if it passes. */
typedef struct {
    Attempt attempt;
    const Json *origin;
    const char *complaint;
} Failure;

/* The start, each wrong one, and the solution without its work. False if there are no more. */
static bool nth_failure(const Challenge *challenge, uint32_t index, Failure *out) {
    const KnownAttempt *start = &challenge->start;
    if (index == 0) {
        *out = (Failure){start->attempt, start->origin ? start->origin : challenge->origin,
                         "the challenge is solved as it starts; start from something that fails"};
        return true;
    }
    if (index <= challenge->wrong.count) {
        const KnownAttempt *wrong = &challenge->wrong.items[index - 1];
        *out = (Failure){wrong->attempt, wrong->origin,
                         "this attempt is listed as wrong, but it meets every goal"};
        return true;
    }
    *out = (Failure){without_work(challenge), json_get(challenge->origin, "goals"),
                     "these goals are met by deleting the work; add a goal on "
                     "\"effects.NAME.missing\", or list that step under \"keep\""};
    return index == challenge->wrong.count + 1 &&
           !attempt_equal(&out->attempt, &challenge->solution.attempt);
}

static void end_attempt(Proving *proving) {
    judgement_free(&proving->judgement);
    setup_free(proving->attempt);
    proving->attempt = NULL;
}

static bool check_failures(Proving *proving, Budget *budget) {
    const Challenge *challenge = challenge_of(proving);
    for (Failure failure; challenge && nth_failure(challenge, proving->failures, &failure);
         proving->failures++) {
        if (!proving->attempt) {
            proving->attempt = setup_unseen(proving->setup->showing, &failure.attempt);
        }
        if (!judge_some(&proving->judgement, proving->attempt, budget)) {
            return false;
        }
        if (proving->failures == 0) { /* the page opens with its start, so that one must run */
            problems_take_errors(&proving->problems, &proving->attempt->problems, "");
        }
        if (proving->judgement.passed) {
            problem_error(&proving->problems, failure.origin, "%s", failure.complaint);
        }
        end_attempt(proving);
    }
    return true;
}

bool proving_run_some(Proving *proving, Budget *budget) {
    static bool (*const STAGES[PROVING_DONE])(Proving *, Budget *) = {
        [PROVING_ENDING] = check_ending,
        [PROVING_SWEEP] = check_sweep,
        [PROVING_SOLUTION] = check_solution,
        [PROVING_FAILURES] = check_failures,
    };
    while (proving->stage < PROVING_DONE && STAGES[proving->stage](proving, budget)) {
        proving->stage++;
    }
    return proving->stage == PROVING_DONE;
}

void proving_free(Proving *proving) {
    end_attempt(proving);
    rollout_free(&proving->plotting.rollout);
    problems_free(&proving->problems);
    *proving = (Proving){0};
}
