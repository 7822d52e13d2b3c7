#include "tutor/check.h"

#include "explain/expectation.h"
#include "tutor/attempt.h"
#include "tutor/judge.h"
#include "tutor/vary.h"

static void check_limit(Proof *proof, const Run *run, const Json *at) {
    const char *limit = history_limit_by(run->history, run->end);
    if (limit) {
        problem_error(&proof->problems, at, "%s", limit);
        proof->limit_reached = true;
    }
}

static void check_number(Problems *problems, const Setup *setup, const PageEnd *ending) {
    const Question *question = setup->showing.page->question;
    const double number = gauge_value(&setup->references.number, ending);
    const Option *meant = setup_option_for(setup, ending, number);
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

static void check_ending(Proof *proof, Setup *setup) {
    const Page *page = setup->showing.page;
    const bool as_written = setup->showing.draw == 0;
    PageEnd ending = page_end_new(&setup->runs);
    for (uint32_t run = 0; run < ending.count; run++) {
        check_limit(proof, &setup->runs.items[run], page->origin);
        if (as_written) {
            condition_report(&proof->problems, setup->references.expect.on[run], ending.worlds[run],
                             "");
        }
    }
    if (page->question && page->question->kind == QUESTION_NUMBER) {
        check_number(&proof->problems, setup, &ending);
    } else if (page->question) {
        check_options(&proof->problems, setup, &ending);
    }
    if (page->sweep && as_written) {
        plot_make(&(Reader){&setup->arena, &proof->problems, NULL}, page->sweep,
                  setup->runs.items[0].json, &proof->problems);
    }
    page_end_free(&ending);
}

static Judgement judge(const Setup *setup) {
    Judgement judgement;
    judgement_begin(&judgement, setup);
    while (!judgement_run_some(&judgement, UINT32_MAX)) {
    }
    return judgement;
}

static void check_solution(Problems *problems, const Setup *setup) {
    const Challenge *challenge = setup->showing.page->challenge;
    Judgement judgement = judge(setup);
    for (uint32_t i = 0; i < challenge->goals.count; i++) {
        if (judgement.goals[i].state == GOAL_UNMET) {
            problem_error(problems, challenge->solution.origin,
                          "the solution does not meet the goal \"%s\": %s", judgement.goals[i].text,
                          judgement.goals[i].detail);
        }
    }
    judgement_free(&judgement);
}

/* One that the broker would refuse does not pass. */
static bool passes(Showing showing, const Attempt *attempt) {
    Setup *setup = setup_new(showing, attempt);
    Judgement judgement = setup->runs.count ? judge(setup) : (Judgement){0};
    const bool passed = judgement.passed;
    judgement_free(&judgement);
    setup_free(setup);
    return passed;
}

static bool does_work(const Json *step) {
    bool works = json_get(step, "work") || json_get(step, "effect");
    ARRAY_EACH (const Json, child, &step->children) {
        works |= does_work(child);
    }
    return works;
}

static void check_work_is_needed(Problems *problems, Showing showing) {
    const Challenge *challenge = showing.page->challenge;
    const StepEditor *editor = &challenge->handler;
    Attempt idle = challenge->solution.attempt;
    for (uint32_t position = idle.step_count; position-- > 0;) {
        const uint32_t step = idle.steps[position];
        if (!editor->kept[step] && does_work(&editor->steps->children.items[step])) {
            attempt_remove_step(&idle, position);
        }
    }
    if (!attempt_equal(&idle, &challenge->solution.attempt) && passes(showing, &idle)) {
        problem_error(problems, json_get(challenge->origin, "goals"),
                      "these goals are met by deleting the work; add a goal on "
                      "\"effects.NAME.missing\", or list that step under \"keep\"");
    }
}

static void check_failures(Problems *problems, Showing showing) {
    const Challenge *challenge = showing.page->challenge;
    const KnownAttempt *start = &challenge->start;
    Setup *setup = setup_new(showing, &start->attempt);
    problems_take_errors(problems, &setup->problems, "");
    setup_free(setup);
    if (passes(showing, &start->attempt)) {
        problem_error(problems, start->origin ? start->origin : challenge->origin,
                      "the challenge is solved as it starts; start from something that fails");
    }
    ARRAY_EACH (const KnownAttempt, wrong, &challenge->wrong) {
        if (passes(showing, &wrong->attempt)) {
            problem_error(problems, wrong->origin,
                          "this attempt is listed as wrong, but it meets every goal");
        }
    }
    check_work_is_needed(problems, showing);
}

static Proof prove_setup(Setup *setup) {
    Proof proof = {0};
    const Showing showing = setup->showing;
    const Challenge *challenge = showing.page->challenge;
    problems_take_errors(&proof.problems, &setup->problems, "");
    if (setup->runs.count) {
        check_ending(&proof, setup);
    }
    if (setup->runs.count && challenge && !proof.limit_reached) {
        check_solution(&proof.problems, setup);
        check_failures(&proof.problems, showing);
    }
    return proof;
}

bool showing_holds(Showing showing) {
    Setup *setup = setup_after(NULL, showing);
    Proof proof = prove_setup(setup);
    setup_free(setup);
    const bool holds = proof.problems.errors == 0;
    problems_free(&proof.problems);
    return holds;
}

/* Takes over what was found, and says under which version and numbers. Returns whether it held. */
static bool take_findings(Proof *proof, Proof *found, Showing showing) {
    Arena arena = {0};
    Text ending = {0};
    text_format(&ending, " (on RabbitMQ %s", version_name(showing.version));
    if (showing.draw) {
        text_add(&ending, ", with ");
        json_print_line(vary_draw(&arena, showing.page->vary, showing.draw), &ending);
    }
    text_add(&ending, ")");
    problems_take_errors(&proof->problems, &found->problems, text_string(&ending));
    proof->limit_reached |= found->limit_reached;
    const bool held = found->problems.errors == 0;
    problems_free(&found->problems);
    array_free(&ending);
    arena_free(&arena);
    return held;
}

/* The last setup of each version, which the next page may go on from. */
typedef struct {
    Setup *as_written[VERSION_COUNT];
    Setup *varied;
} Setups;

/* The first way in which a page fails is enough: the others would repeat it. */
static void prove_page(Proof *proof, Setups *setups, const Lesson *lesson, const Page *page) {
    for (uint32_t draw = 0; draw <= vary_covering_draws(page->vary); draw++) {
        for (Version version = 0; version < VERSION_COUNT; version++) {
            if (!lesson->versions[version]) {
                continue;
            }
            const Showing showing = {lesson, page, version, draw};
            Setup **setup = draw ? &setups->varied : &setups->as_written[version];
            *setup = setup_after(*setup, showing);
            Proof found = prove_setup(*setup);
            if (!take_findings(proof, &found, showing)) {
                return;
            }
        }
    }
}

static void setups_free(Setups *setups) {
    for (Version version = 0; version < VERSION_COUNT; version++) {
        setup_free(setups->as_written[version]);
    }
    setup_free(setups->varied);
}

static void check_feedback(Problems *problems, const Page *page) {
    const Question *question = page->question;
    for (uint32_t i = 0; question && i < question->options.count; i++) {
        const Option *option = &question->options.items[i];
        if (!option->feedback && (!option->right || question->kind == QUESTION_SEVERAL)) {
            problem_error(problems, option->origin,
                          "this option needs \"feedback\", for whoever %s",
                          option->right ? "leaves it out" : "picks it");
        }
    }
    if (question && question->kind == QUESTION_NUMBER && !question->otherwise) {
        problem_error(problems, question->origin,
                      "a number question needs \"otherwise\": the feedback for any other number");
    }
    for (uint32_t i = 0; page->challenge && i < page->challenge->wrong.count; i++) {
        const KnownAttempt *wrong = &page->challenge->wrong.items[i];
        if (!wrong->feedback) {
            problem_error(problems, wrong->origin,
                          "this attempt needs \"feedback\", for whoever tries it");
        }
    }
}

static void prove_expect(Proof *proof, const Lesson *lesson) {
    Page whole = page_of_whole_run(lesson->title);
    whole.restart = &(const Json){.kind = JSON_OBJECT};
    whole.expect = lesson->expect_json;
    whole.origin = lesson->scenario_json;
    Setups setups = {0};
    prove_page(proof, &setups, lesson, &whole);
    setups_free(&setups);
}

Proof lesson_prove(const Lesson *lesson) {
    Proof proof = {0};
    Setups setups = {0};
    if (lesson->expect_json) {
        prove_expect(&proof, lesson);
    }
    ARRAY_EACH (const Page, page, &lesson->all_pages) {
        check_feedback(&proof.problems, page);
        if (!proof.limit_reached) {
            prove_page(&proof, &setups, lesson, page);
        }
        proof.predictions += page->question && question_is_tied(page->question);
        proof.challenges += page->challenge != NULL;
    }
    setups_free(&setups);
    return proof;
}
