#include "tutor/check.h"

#include "base/memory.h"
#include "tutor/proving.h"
#include "tutor/vary.h"

struct Prover {
    const Lesson *lesson;
    Proof proof;
    Page whole;    /* the run that the lesson's own `expect` is about */
    uint32_t page; /* 0 for `whole`, and then each of the lesson's */
    uint32_t way;  /* of showing it: each version, for one draw after another */
    Proving proving;

    /* The last setup of each version, which the next page may go on from. */
    Setup *as_written[VERSION_COUNT];
    Setup *varied;
};

bool showing_holds(Showing showing) {
    if (showing.draw && page_has_unjudged_question(showing.page)) {
        return false;
    }
    Setup *setup = setup_after(NULL, showing);
    Proving proving = {.setup = setup};
    proving_run_some(&proving, UNBUDGETED);
    const bool holds = proving.problems.errors == 0;
    proving_free(&proving);
    setup_free(setup);
    return holds;
}

/* Copies what was found, and says under which version and numbers. Returns whether it held. */
static bool take_findings(Proof *proof, const Proving *found) {
    const Showing showing = found->setup->showing;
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
    array_free(&ending);
    arena_free(&arena);
    return found->problems.errors == 0;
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

/* An empty condition always holds, so it proves nothing. The loader accepts one, because files
 * that have one must still open. */
static void check_not_empty(Problems *problems, const Json *condition) {
    if (!condition || condition->kind != JSON_OBJECT) {
        return;
    }
    ARRAY_EACH (const Json, member, &condition->children) {
        if (!json_is_remark(member)) {
            return;
        }
    }
    report_empty_condition(problems, condition);
}

static void check_conditions(Problems *problems, const Page *page) {
    check_not_empty(problems, page->from);
    check_not_empty(problems, page->until);
    check_not_empty(problems, page->expect);
    for (uint32_t i = 0; page->question && i < page->question->options.count; i++) {
        check_not_empty(problems, page->question->options.items[i].when);
    }
    for (uint32_t i = 0; page->challenge && i < page->challenge->goals.count; i++) {
        check_not_empty(problems, page->challenge->goals.items[i].expect);
    }
    if (page->sweep && page->sweep->expect) {
        check_not_empty(problems, page->sweep->expect);
        ARRAY_EACH (const Json, condition, &page->sweep->expect->children) {
            check_not_empty(problems, json_is_remark(condition) ? NULL : condition);
        }
    }
}

static void check_question_is_judged(Problems *problems, const Page *page) {
    if (page_has_unjudged_question(page) && page->vary) {
        problem_error(problems, page->question->origin,
                      "\"vary\" changes the run, but nothing checks that the answer stays right; "
                      "give each option a \"when\", or remove \"vary\"");
    } else if (page_has_unjudged_question(page) && page->until) {
        problem_warning(problems, page->question->origin,
                        "the run does not judge this prediction, so its answer is not checked; "
                        "give each option a \"when\" that says when it is true");
    }
}

Prover *prover_new(const Lesson *lesson) {
    static const Json NO_SETTINGS = {.kind = JSON_OBJECT};
    Prover *prover = memory_new(sizeof *prover);
    prover->lesson = lesson;
    prover->whole = page_of_whole_run(lesson->title);
    prover->whole.restart = &NO_SETTINGS;
    prover->whole.expect = lesson->expect_json;
    prover->whole.origin = lesson->scenario_json;
    prover->page = !lesson->expect_json;
    check_not_empty(&prover->proof.problems, lesson->expect_json);
    ARRAY_EACH (const Page, page, &lesson->all_pages) {
        check_feedback(&prover->proof.problems, page);
        check_conditions(&prover->proof.problems, page);
        check_question_is_judged(&prover->proof.problems, page);
        prover->proof.predictions += page->question && question_is_tied(page->question);
        prover->proof.challenges += page->challenge != NULL;
    }
    return prover;
}

static void free_setups(Prover *prover) {
    for (Version version = 0; version < VERSION_COUNT; version++) {
        setup_free(prover->as_written[version]);
        prover->as_written[version] = NULL;
    }
    setup_free(prover->varied);
    prover->varied = NULL;
}

static bool is_done(const Prover *prover) {
    return prover->page > prover->lesson->all_pages.count || prover->proof.limit_reached;
}

static const Page *page_of(const Prover *prover) {
    return prover->page ? &prover->lesson->all_pages.items[prover->page - 1] : &prover->whole;
}

static uint32_t way_count(const Prover *prover) {
    return (vary_covering_draws(page_of(prover)->vary) + 1) * VERSION_COUNT;
}

static void begin_proving(Prover *prover) {
    const Showing showing = {prover->lesson, page_of(prover), prover->way % VERSION_COUNT,
                             prover->way / VERSION_COUNT};
    Setup **setup = showing.draw ? &prover->varied : &prover->as_written[showing.version];
    *setup = setup_after(*setup, showing);
    prover->proving.setup = *setup;
}

/* The first way in which a page fails is enough: the others would repeat it. */
static void go_on(Prover *prover, bool held) {
    if (held && ++prover->way < way_count(prover)) {
        return;
    }
    if (prover->page == 0) {
        free_setups(prover);
    }
    prover->page++;
    prover->way = 0;
}

bool prover_run_some(Prover *prover, Budget *budget) {
    while (!is_done(prover) && budget->events > 0) {
        if (!prover->lesson->versions[prover->way % VERSION_COUNT]) {
            go_on(prover, true);
        } else if (!prover->proving.setup) {
            begin_proving(prover);
        } else if (proving_run_some(&prover->proving, budget)) {
            const bool held = take_findings(&prover->proof, &prover->proving);
            proving_free(&prover->proving);
            go_on(prover, held);
        }
    }
    return is_done(prover);
}

double prover_share(const Prover *prover) {
    if (is_done(prover)) {
        return 1;
    }
    const Setup *setup = prover->proving.setup;
    const double of_page =
        (prover->way + (setup ? runs_share(&setup->runs) : 0)) / way_count(prover);
    const uint32_t first = !prover->lesson->expect_json;
    return (prover->page - first + of_page) / (prover->lesson->all_pages.count + 1 - first);
}

const Proof *prover_proof(const Prover *prover) {
    return &prover->proof;
}

void prover_free(Prover *prover) {
    if (prover) {
        proving_free(&prover->proving);
        free_setups(prover);
        problems_free(&prover->proof.problems);
        free(prover);
    }
}

Proof lesson_prove(const Lesson *lesson) {
    Prover *prover = prover_new(lesson);
    prover_run_some(prover, UNBUDGETED);
    const Proof proof = prover->proof;
    prover->proof = (Proof){0};
    prover_free(prover);
    return proof;
}
