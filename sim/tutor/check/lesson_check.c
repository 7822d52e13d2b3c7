#include "tutor/check/lesson_check.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "tutor/check/page_check.h"
#include "tutor/lesson/page_client.h"
#include "tutor/lesson/varied_numbers.h"

struct LessonCheck {
    const Lesson *lesson;
    CheckResult result;
    Page whole;             /* the run that the lesson's own `expect` is about */
    uint32_t page;          /* 0 means `whole`; the lesson's pages count from 1 */
    uint32_t variant_index; /* counts through every version, for each client, for each draw */
    PageCheck page_check;

    /* The last prepared page of each version and client. The next page may continue its run. */
    PreparedPage *as_written[VERSION_COUNT * MAX_CLIENTS_LISTED];
    PreparedPage *varied;
};

bool page_variant_is_valid(PageVariant variant) {
    if (variant.draw && page_has_unjudged_question(variant.page)) {
        return false;
    }
    PreparedPage *setup = prepared_page_new_after(NULL, variant);
    PageCheck page_check = {.setup = setup};
    page_check_run_some(&page_check, UNBUDGETED);
    const bool holds = page_check.problems.errors == 0;
    page_check_free(&page_check);
    prepared_page_free(setup);
    return holds;
}

/* Copies the errors, and adds the version, the client and the varied numbers. Returns true if there
 * are none. */
static bool take_errors(CheckResult *result, const PageCheck *found) {
    const PageVariant variant = found->setup->variant;
    Arena arena = {0};
    Text ending = {0};
    text_format(&ending, " (on RabbitMQ %s", version_name(variant.version));
    if (variant.client) {
        text_format(&ending, ", with %s", variant.client);
    }
    if (variant.draw) {
        text_add(&ending, ", with ");
        json_print_line(vary_draw(&arena, variant.page->vary, variant.draw), &ending);
    }
    text_add(&ending, ")");
    problems_take_errors(&result->problems, &found->problems, text_string(&ending));
    result->limit_reached |= found->limit_reached;
    array_free(&ending);
    arena_free(&arena);
    return found->problems.errors == 0;
}

static void check_feedback(Problems *problems, const Page *page) {
    const Question *question = page->question;
    for (uint32_t i = 0; question && i < question->options.count; i++) {
        const QuestionOption *option = &question->options.items[i];
        if (!option->feedback && (!option->right || question->kind == QUESTION_SEVERAL)) {
            problem_error(problems, option->origin,
                          "this option needs \"feedback\", for a learner who %s",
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
                          "this attempt needs \"feedback\", for a learner who tries it");
        }
    }
}

/* An empty condition is always true, so it tests nothing. The loader accepts one, because files
 * that have one must still open. */
static void check_not_empty(Problems *problems, const Json *condition) {
    if (!condition || condition->kind != JSON_OBJECT) {
        return;
    }
    ARRAY_EACH (const Json, member, &condition->children) {
        if (!json_is_comment_key(member)) {
            return;
        }
    }
    report_empty_condition(problems, condition);
}

static void check_conditions(Problems *problems, const Page *page) {
    check_not_empty(problems, page->from);
    check_not_empty(problems, page->until);
    check_not_empty(problems, page->expect);
    ARRAY_EACH (const StoryStepSpec, step, &page->story) {
        check_not_empty(problems, step->at);
    }
    for (uint32_t i = 0; page->question && i < page->question->options.count; i++) {
        check_not_empty(problems, page->question->options.items[i].when);
    }
    for (uint32_t i = 0; page->challenge && i < page->challenge->goals.count; i++) {
        check_not_empty(problems, page->challenge->goals.items[i].expect);
    }
    if (page->sweep) {
        check_not_empty(problems, page->sweep->expect);
        JSON_EACH (condition, page->sweep->expect) {
            check_not_empty(problems, json_is_comment_key(condition) ? NULL : condition);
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

LessonCheck *lesson_check_new(const Lesson *lesson) {
    static const Json NO_SETTINGS = {.kind = JSON_OBJECT};
    LessonCheck *checker = memory_new(sizeof *checker);
    checker->lesson = lesson;
    checker->whole = page_of_whole_run(lesson->title);
    checker->whole.restart = &NO_SETTINGS;
    checker->whole.expect = lesson->expect_json;
    checker->whole.origin = lesson->scenario_json;
    checker->page = !lesson->expect_json;
    check_not_empty(&checker->result.problems, lesson->expect_json);
    ARRAY_EACH (const Page, page, &lesson->all_pages) {
        check_feedback(&checker->result.problems, page);
        check_conditions(&checker->result.problems, page);
        check_question_is_judged(&checker->result.problems, page);
        checker->result.predictions += page->question && question_is_decided_by_run(page->question);
        checker->result.challenges += page->challenge != NULL;
    }
    return checker;
}

static void free_prepared_pages(LessonCheck *checker) {
    for (size_t i = 0; i < COUNT_OF(checker->as_written); i++) {
        prepared_page_free(checker->as_written[i]);
        checker->as_written[i] = NULL;
    }
    prepared_page_free(checker->varied);
    checker->varied = NULL;
}

static bool is_done(const LessonCheck *checker) {
    return checker->page > checker->lesson->all_pages.count || checker->result.limit_reached;
}

static const Page *page_of(const LessonCheck *checker) {
    return checker->page ? &checker->lesson->all_pages.items[checker->page - 1] : &checker->whole;
}

static uint32_t variants_per_draw(const LessonCheck *checker) {
    return VERSION_COUNT * MAX(page_clients(checker->lesson, page_of(checker)).count, 1);
}

static uint32_t variant_count(const LessonCheck *checker) {
    return (vary_covering_draws(page_of(checker)->vary) + 1) * variants_per_draw(checker);
}

static void begin_page_check(LessonCheck *checker) {
    const ClientNames clients = page_clients(checker->lesson, page_of(checker));
    const uint32_t place = checker->variant_index % variants_per_draw(checker);
    const PageVariant variant = {
        checker->lesson, page_of(checker), place % VERSION_COUNT,
        checker->variant_index / variants_per_draw(checker),
        clients.count ? client_name_at(clients.items[place / VERSION_COUNT]) : NULL};
    PreparedPage **setup = variant.draw ? &checker->varied : &checker->as_written[place];
    *setup = prepared_page_new_after(*setup, variant);
    checker->page_check.setup = *setup;
}

/* After a variant fails, skips the page's other variants, which would repeat the error. */
static void next_variant(LessonCheck *checker, bool passed) {
    if (passed && ++checker->variant_index < variant_count(checker)) {
        return;
    }
    if (checker->page == 0) {
        free_prepared_pages(checker);
    }
    checker->page++;
    checker->variant_index = 0;
}

bool lesson_check_run_some(LessonCheck *checker, Budget *budget) {
    while (!is_done(checker) && budget->events > 0) {
        if (!checker->lesson->versions[checker->variant_index % VERSION_COUNT]) {
            next_variant(checker, true);
        } else if (!checker->page_check.setup) {
            begin_page_check(checker);
        } else if (page_check_run_some(&checker->page_check, budget)) {
            const bool passed = take_errors(&checker->result, &checker->page_check);
            page_check_free(&checker->page_check);
            next_variant(checker, passed);
        }
    }
    return is_done(checker);
}

double lesson_check_progress(const LessonCheck *checker) {
    if (is_done(checker)) {
        return 1;
    }
    const PreparedPage *setup = checker->page_check.setup;
    const double of_page =
        (checker->variant_index + (setup ? page_runs_progress(&setup->runs) : 0)) /
        variant_count(checker);
    const uint32_t first = !checker->lesson->expect_json;
    return (checker->page - first + of_page) / (checker->lesson->all_pages.count + 1 - first);
}

const CheckResult *lesson_check_result(const LessonCheck *checker) {
    return &checker->result;
}

void lesson_check_free(LessonCheck *checker) {
    if (checker) {
        page_check_free(&checker->page_check);
        free_prepared_pages(checker);
        problems_free(&checker->result.problems);
        free(checker);
    }
}

CheckResult lesson_check(const Lesson *lesson) {
    LessonCheck *checker = lesson_check_new(lesson);
    lesson_check_run_some(checker, UNBUDGETED);
    const CheckResult result = checker->result;
    checker->result = (CheckResult){0};
    lesson_check_free(checker);
    return result;
}
