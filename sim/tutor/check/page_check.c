#include "tutor/check/page_check.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "explain/expectation_text.h"
#include "tutor/player/challenge_attempt.h"

static void check_limit(PageCheck *check, const PageRun *run, const Json *at) {
    const char *limit = history_limit_reached_by(run->history, run->end);
    if (limit) {
        problem_error(&check->problems, at, "%s", limit);
        check->limit_reached = true;
    }
}

void report_empty_condition(Problems *problems, const Json *condition) {
    problem_error(
        problems, condition,
        "this condition is empty, so it is always true; name a metric and its value, such "
        "as {\"queues.orders.ready\": 0}");
}

/* A setting can add a fault, so the faults are known only once a page has its runs. */
static void check_fault_conditions(Problems *problems, const PageRuns *runs) {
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
} AnswerRange;

static AnswerRange intersection(AnswerRange a, AnswerRange b) {
    return (AnswerRange){MAX(a.min, b.min), MIN(a.max, b.max)};
}

static bool is_empty(AnswerRange range) {
    return range.min > range.max;
}

/* No metric is ever negative. */
static bool covers_every_value(AnswerRange range) {
    return range.min <= 0 && range.max == INFINITY;
}

/* Returns the range of answers that select one option of a number question. */
static AnswerRange answers_of(const PreparedPage *setup, uint32_t index) {
    const QuestionOption *option = &setup->variant.page->question->options.items[index];
    if (!option->value) {
        return (AnswerRange){option->min, option->max};
    }
    const double value = page_metric_value(&setup->references.values[index], &setup->ending);
    return (AnswerRange){value, value};
}

/* Returns the position of the right option, in a question that has only one. */
static uint32_t right_option(const Question *question) {
    uint32_t index = 0;
    while (!question->options.items[index].right) {
        index++;
    }
    return index;
}

static void check_wrong_numbers(Problems *problems, const PreparedPage *setup, AnswerRange right) {
    const Question *question = setup->variant.page->question;
    for (uint32_t i = 0; i < question->options.count; i++) {
        const QuestionOption *option = &question->options.items[i];
        const AnswerRange shared = intersection(answers_of(setup, i), right);
        if (!option->right && !is_empty(shared)) {
            problem_error(problems, json_get(option->origin, "value"),
                          "the answer %.15g is wrong here, but the right option covers it too; "
                          "change one of them so that they do not overlap",
                          isfinite(shared.min) ? shared.min : shared.max);
        }
    }
}

static void check_number(Problems *problems, const PreparedPage *setup, const PageEnd *ending) {
    const Question *question = setup->variant.page->question;
    const double number = page_metric_value(&setup->references.number, ending);
    const uint32_t index = right_option(question);
    const AnswerRange right = answers_of(setup, index);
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

static AnswerRange range_of(const Expectation *expectation) {
    return (AnswerRange){expectation->min, expectation->max};
}

static bool meets_one_of(const Expectation *expectation, Condition condition) {
    ARRAY_EACH (const Expectation, other, &condition) {
        if (strcmp(other->metric.path, expectation->metric.path) == 0) {
            return !is_empty(intersection(range_of(other), range_of(expectation)));
        }
    }
    return false;
}

/* Returns whether both conditions use the same metrics, and some values would satisfy both. */
static bool conditions_overlap(const PageCondition *a, const PageCondition *b) {
    bool overlap = true;
    for (uint32_t run = 0; run < MAX_RUNS; run++) {
        overlap &= a->on[run].count == b->on[run].count;
        ARRAY_EACH (const Expectation, expectation, &a->on[run]) {
            overlap &= meets_one_of(expectation, b->on[run]);
        }
    }
    return overlap;
}

static bool names_a_metric(const PageCondition *condition) {
    return condition->on[0].count > 0 || condition->on[1].count > 0;
}

static bool always_holds(const PageCondition *condition) {
    bool holds = true;
    for (uint32_t run = 0; run < MAX_RUNS; run++) {
        ARRAY_EACH (const Expectation, expectation, &condition->on[run]) {
            holds &= covers_every_value(range_of(expectation));
        }
    }
    return holds;
}

static void report_true_option(Problems *problems, const QuestionOption *option,
                               const PageCondition *condition, const PageEnd *ending) {
    Text values = {0};
    for (uint32_t run = 0; run < ending->count; run++) {
        ARRAY_EACH (const Expectation, expectation, &condition->on[run]) {
            const Metric *metric = &expectation->metric;
            text_format(&values, "%s%s is ", values.count ? ", " : ": ", metric->path);
            metric_value_describe(&values, metric->field,
                                  world_metric(ending->worlds[run], metric));
        }
    }
    problem_error(problems, option->when, "this option is not marked right, but it holds%s",
                  text_string(&values));
    array_free(&values);
}

static void check_options(Problems *problems, const PreparedPage *setup, const PageEnd *ending) {
    const Page *page = setup->variant.page;
    const Question *question = page->question;
    const char *opening =
        page->until || page->from
            ? "this option is marked right, but "
            : "this option is marked right, but with no \"until\" nothing runs, and ";
    for (uint32_t i = 0; i < question->options.count; i++) {
        const QuestionOption *option = &question->options.items[i];
        const PageCondition *condition = &setup->references.options[i];
        if (!names_a_metric(condition)) {
            continue;
        }
        if (always_holds(condition)) {
            problem_error(problems, option->when,
                          "this condition is true in every run, because no metric is below 0; give "
                          "the values that make this option true");
        } else if (option->right) {
            for (uint32_t run = 0; run < ending->count; run++) {
                condition_report(problems, condition->on[run], ending->worlds[run], opening);
            }
        } else if (!page_condition_first_unmet(condition, ending).expectation) {
            report_true_option(problems, option, condition, ending);
        } else if (question->kind != QUESTION_SEVERAL &&
                   conditions_overlap(condition,
                                      &setup->references.options[right_option(question)])) {
            problem_error(problems, option->when,
                          "this option is wrong, but the right option's \"when\" covers some of "
                          "the same values; change one of them so that they do not overlap");
        }
    }
}

/* The faults without a trigger are the last ones that a page adds. */
static void check_action(Problems *problems, const Page *page, const World *world) {
    uint32_t index = world_scenario(world)->faults.count;
    for (uint32_t i = page->action.label ? page->faults->children.count : 0; i-- > 0;) {
        const Json *fault = json_item(page->faults, i);
        if (fault_has_trigger(fault)) {
            continue;
        }
        index--;
        if (!world_fault_triggered(world, index) || world_fault_missed(world, index)) {
            problem_error(problems, fault,
                          "this fault does nothing when the learner presses the button; use "
                          "\"from\" to reach a moment at which it has an effect, and an \"until\" "
                          "that comes after that");
        }
    }
}

static bool check_ending(PageCheck *check, Budget *budget) {
    const PreparedPage *setup = check->setup;
    const Page *page = setup->variant.page;
    const PageEnd *ending = &setup->ending;
    if (!prepared_page_end_some(check->setup, budget)) {
        return false;
    }
    problems_take_errors(&check->problems, &setup->problems, "");
    check_fault_conditions(&check->problems, &setup->runs);
    for (uint32_t run = 0; run < ending->count; run++) {
        check_limit(check, &setup->runs.items[run], page->origin);
        check_action(&check->problems, page, ending->worlds[run]);
        if (setup->variant.draw == 0) {
            condition_report(&check->problems, setup->references.expect.on[run],
                             ending->worlds[run], "");
        }
    }
    if (ending->count && page->question) {
        (page->question->kind == QUESTION_NUMBER ? check_number : check_options)(&check->problems,
                                                                                 setup, ending);
    }
    return true;
}

/* With varied numbers, the written story need not fit, because acklab then generates one. */
static bool check_story(PageCheck *check, Budget *budget) {
    const PreparedPage *setup = check->setup;
    if (!setup->runs.count || !setup->references.story.count || setup->variant.draw ||
        check->limit_reached) {
        return true;
    }
    if (!check->story) {
        check->story = story_search_new(&setup->runs, &setup->references.story);
    }
    if (!story_search_run_some(check->story, budget)) {
        return false;
    }
    story_search_report(check->story, &check->problems);
    return true;
}

static bool check_sweep(PageCheck *check, Budget *budget) {
    PreparedPage *setup = check->setup;
    const SweepSpec *sweep = setup->variant.page->sweep;
    return !sweep || setup->variant.draw || !setup->runs.count ||
           plot_make_some(&check->plot_builder,
                          &(JsonReader){&setup->arena, &check->problems, NULL}, sweep,
                          setup->runs.items[0].json, &check->problems, budget);
}

/* Returns the page's challenge if it can be judged, or else NULL. */
static const Challenge *challenge_of(const PageCheck *check) {
    const PreparedPage *setup = check->setup;
    return setup->runs.count && !check->limit_reached ? setup->variant.page->challenge : NULL;
}

/* An attempt that the broker would refuse is not judged, so it does not pass. */
static bool judge_some(Judgement *judgement, PreparedPage *setup, Budget *budget) {
    if (!prepared_page_end_some(setup, budget)) {
        return false;
    }
    if (setup->runs.count && !judgement->setup) {
        judgement_begin(judgement, setup);
    }
    return !setup->runs.count || judgement_run_some(judgement, budget);
}

static bool check_solution(PageCheck *check, Budget *budget) {
    const Challenge *challenge = challenge_of(check);
    if (challenge && !judge_some(&check->judgement, check->setup, budget)) {
        return false;
    }
    for (uint32_t i = 0; challenge && i < challenge->goals.count; i++) {
        const GoalView *goal = &check->judgement.goals[i];
        if (challenge->goals.items[i].every_fault && check->judgement.no_fault_placed) {
            problem_error(&check->problems,
                          challenge->search ? challenge->search : challenge->goals.items[i].expect,
                          "no fault is placed, so the \"every_fault\" goal \"%s\" tests nothing; "
                          "give the challenge a \"search\" whose \"kinds\" can happen to its "
                          "\"targets\" in this run",
                          goal->text);
        } else if (goal->state == GOAL_UNMET) {
            problem_error(&check->problems, challenge->solution.origin,
                          "the solution does not meet the goal \"%s\": %s", goal->text,
                          goal->detail);
        }
    }
    judgement_free(&check->judgement);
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
    const char *message;
} ExpectedFailure;

/* These must fail: the start, each wrong attempt, and the solution without its work. Returns false
 * if `index` is after the last one. */
static bool nth_failure(const Challenge *challenge, uint32_t index, ExpectedFailure *out) {
    const KnownAttempt *start = &challenge->start;
    if (index == 0) {
        *out = (ExpectedFailure){
            start->attempt, start->origin ? start->origin : challenge->origin,
            "the challenge is already solved at its start; start from something that fails"};
        return true;
    }
    if (index <= challenge->wrong.count) {
        const KnownAttempt *wrong = &challenge->wrong.items[index - 1];
        *out = (ExpectedFailure){wrong->attempt, wrong->origin,
                                 "this attempt is listed as wrong, but it meets every goal"};
        return true;
    }
    *out = (ExpectedFailure){without_work(challenge), json_get(challenge->origin, "goals"),
                             "a learner can meet these goals by deleting the work; add a goal on "
                             "\"effects.NAME.missing\", or list that step under \"keep\""};
    return index == challenge->wrong.count + 1 &&
           !attempt_equal(&out->attempt, &challenge->solution.attempt);
}

static void end_attempt(PageCheck *check) {
    judgement_free(&check->judgement);
    prepared_page_free(check->attempt);
    check->attempt = NULL;
}

static bool check_failures(PageCheck *check, Budget *budget) {
    const Challenge *challenge = challenge_of(check);
    for (ExpectedFailure failure; challenge && nth_failure(challenge, check->failures, &failure);
         check->failures++) {
        if (!check->attempt) {
            check->attempt = prepared_page_new_headless(check->setup->variant, &failure.attempt);
        }
        if (!judge_some(&check->judgement, check->attempt, budget)) {
            return false;
        }
        if (check->failures == 0) { /* the page opens with its start, so that one must run */
            problems_take_errors(&check->problems, &check->attempt->problems, "");
        }
        check_fault_conditions(&check->problems, &check->attempt->runs);
        if (check->judgement.passed) {
            problem_error(&check->problems, failure.origin, "%s", failure.message);
        }
        end_attempt(check);
    }
    return true;
}

bool page_check_run_some(PageCheck *check, Budget *budget) {
    static bool (*const STAGES[])(PageCheck *, Budget *) = {check_ending, check_story, check_sweep,
                                                            check_solution, check_failures};
    while (check->stage < COUNT_OF(STAGES) && STAGES[check->stage](check, budget)) {
        check->stage++;
    }
    return check->stage == COUNT_OF(STAGES);
}

void page_check_free(PageCheck *check) {
    story_search_free(check->story);
    end_attempt(check);
    headless_run_free(&check->plot_builder.headless_run);
    problems_free(&check->problems);
    *check = (PageCheck){0};
}
