#include "tutor/proving.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "explain/expectation.h"
#include "tutor/attempt.h"

static void check_limit(Proving *proving, const Run *run, const Json *at) {
    const char *limit = history_limit_by(run->history, run->end);
    if (limit) {
        problem_error(&proving->problems, at, "%s", limit);
        proving->limit_reached = true;
    }
}

void report_empty_condition(Problems *problems, const Json *condition) {
    problem_error(problems, condition,
                  "this condition is empty, so it always holds; name a metric and its value, such "
                  "as {\"queues.orders.ready\": 0}");
}

/* A setting can add a fault, so the faults are known only once a page has its runs. */
static void check_fault_conditions(Problems *problems, const Runs *runs) {
    for (uint32_t run = 0; run < runs->count; run++) {
        ARRAY_EACH (const Fault, fault, &runs->items[run].scenario->faults) {
            if (fault->trigger.kind == TRIGGER_WHEN && fault->trigger.when.count == 0) {
                report_empty_condition(problems, json_get(fault->origin, "when"));
            }
        }
    }
}

/* Both ends are inclusive. */
typedef struct {
    double min;
    double max;
} Range;

static Range intersection(Range a, Range b) {
    return (Range){MAX(a.min, b.min), MIN(a.max, b.max)};
}

static bool is_empty(Range range) {
    return range.min > range.max;
}

/* No metric is ever negative. */
static bool covers_every_value(Range range) {
    return range.min <= 0 && range.max == INFINITY;
}

/* The answers that mean one option of a number question. */
static Range answers_of(const Setup *setup, uint32_t index) {
    const Option *option = &setup->showing.page->question->options.items[index];
    if (!option->value) {
        return (Range){option->min, option->max};
    }
    const double value = gauge_value(&setup->references.values[index], &setup->ending);
    return (Range){value, value};
}

/* The position of the right option, in a question that has only one. */
static uint32_t right_option(const Question *question) {
    uint32_t index = 0;
    while (!question->options.items[index].right) {
        index++;
    }
    return index;
}

static void check_wrong_numbers(Problems *problems, const Setup *setup, Range right) {
    const Question *question = setup->showing.page->question;
    for (uint32_t i = 0; i < question->options.count; i++) {
        const Option *option = &question->options.items[i];
        const Range shared = intersection(answers_of(setup, i), right);
        if (!option->right && !is_empty(shared)) {
            problem_error(problems, json_get(option->origin, "value"),
                          "the answer %.15g is wrong here, but the right option covers it too; "
                          "change one of them so that they do not overlap",
                          isfinite(shared.min) ? shared.min : shared.max);
        }
    }
}

static void check_number(Problems *problems, const Setup *setup, const PageEnd *ending) {
    const Question *question = setup->showing.page->question;
    const double number = gauge_value(&setup->references.number, ending);
    const uint32_t index = right_option(question);
    const Range right = answers_of(setup, index);
    const Json *at = json_get(question->options.items[index].origin, "value");
    if (number < right.min || number > right.max) {
        problem_error(problems, at, "this answer is marked right, but the run gives %.15g for %s",
                      number, question->metric->text);
    } else if (covers_every_value(right)) {
        problem_error(problems, at,
                      "this range marks every answer as right; give a \"min\" and a \"max\" that "
                      "are close to %.15g",
                      number);
    } else {
        check_wrong_numbers(problems, setup, right);
    }
}

static Range range_of(const Expectation *expectation) {
    return (Range){expectation->min, expectation->max};
}

static bool meets_one_of(const Expectation *expectation, Condition condition) {
    ARRAY_EACH (const Expectation, other, &condition) {
        if (strcmp(other->metric.path, expectation->metric.path) == 0) {
            return !is_empty(intersection(range_of(other), range_of(expectation)));
        }
    }
    return false;
}

/* Whether both are about the same metrics, and some values would satisfy both. */
static bool claims_overlap(const Claim *a, const Claim *b) {
    bool overlap = true;
    for (uint32_t run = 0; run < MOST_RUNS; run++) {
        overlap &= a->on[run].count == b->on[run].count;
        ARRAY_EACH (const Expectation, expectation, &a->on[run]) {
            overlap &= meets_one_of(expectation, b->on[run]);
        }
    }
    return overlap;
}

static bool names_a_metric(const Claim *claim) {
    return claim->on[0].count > 0 || claim->on[1].count > 0;
}

static bool always_holds(const Claim *claim) {
    bool holds = true;
    for (uint32_t run = 0; run < MOST_RUNS; run++) {
        ARRAY_EACH (const Expectation, expectation, &claim->on[run]) {
            holds &= covers_every_value(range_of(expectation));
        }
    }
    return holds;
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
        if (!names_a_metric(claim)) {
            continue;
        }
        if (always_holds(claim)) {
            problem_error(problems, option->when,
                          "this condition holds in every run, because no metric is below 0; give "
                          "the values that make this option true");
        } else if (option->right) {
            for (uint32_t run = 0; run < ending->count; run++) {
                condition_report(problems, claim->on[run], ending->worlds[run], opening);
            }
        } else if (!claim_shortfall(claim, ending).expectation) {
            report_true_option(problems, option, claim, ending);
        } else if (question->kind != QUESTION_SEVERAL &&
                   claims_overlap(claim, &setup->references.options[right_option(question)])) {
            problem_error(problems, option->when,
                          "this option is wrong, but the right option's \"when\" covers some of "
                          "the same values; change one of them so that they do not overlap");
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
    check_fault_conditions(&proving->problems, &setup->runs);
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
        if (challenge->goals.items[i].every_fault && proving->judgement.no_fault_placed) {
            problem_error(&proving->problems,
                          challenge->search ? challenge->search : challenge->goals.items[i].expect,
                          "no fault is placed, so the \"every_fault\" goal \"%s\" tests nothing; "
                          "give the challenge a \"search\" whose \"kinds\" can happen to its "
                          "\"targets\" in this run",
                          goal->text);
        } else if (goal->state == GOAL_UNMET) {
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
        check_fault_conditions(&proving->problems, &proving->attempt->runs);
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
