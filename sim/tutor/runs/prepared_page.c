#include "tutor/runs/prepared_page.h"

#include "base/memory.h"
#include "tutor/lesson/field_types.h"
#include "tutor/player/challenge_attempt.h"

static void read_spotlight(const JsonReader *reader, const Scenario *scenario, const Json *json,
                           StageTargets *out) {
    const JsonItems names = one_or_many(json);
    StageTarget *parts = arena_new(reader->arena, (names.count + 1) * sizeof *parts);
    for (uint32_t i = 0; i < names.count; i++) {
        stage_target_read(reader, scenario, &names.items[i], &parts[i]);
    }
    *out = (StageTargets){parts, names.count};
}

static void read_question(const JsonReader *reader, const Question *question, const PageRuns *runs,
                          PageReferences *out) {
    const char *path = NULL;
    if (question->metric && json_read(reader, question->metric, &STRING_TYPE, &path)) {
        page_metric_read(reader, runs, path, question->metric, &out->number);
    }
    for (uint32_t i = 0; i < question->options.count; i++) {
        const QuestionOption *option = &question->options.items[i];
        page_condition_read(reader, runs, option->when, &out->options[i]);
        if (option->value) {
            page_metric_read(reader, runs, option->value->text, option->value, &out->values[i]);
        }
        if (option->part) {
            stage_target_read(reader, runs->items[0].scenario, option->part, &out->parts[i]);
        }
    }
}

static void read_challenge(const JsonReader *reader, const Lesson *lesson,
                           const Challenge *challenge, const PageRuns *runs, PageReferences *out) {
    const Json *search = challenge->search ? challenge->search : lesson->search_json;
    search_plan_read(reader, runs->items[0].scenario, search, &out->search);
    for (uint32_t i = 0; i < challenge->goals.count; i++) {
        PageCondition goal;
        page_condition_read(reader, runs, challenge->goals.items[i].expect, &goal);
        out->goals[i] = goal.on[0];
    }
}

static void read_references(const JsonReader *reader, const Lesson *lesson, const Page *page,
                            const PageRuns *runs, PageReferences *out) {
    const Scenario *scenario = runs->items[0].scenario;
    read_spotlight(reader, scenario, page->spotlight, &out->spotlight);
    page_condition_read(reader, runs, page->expect, &out->expect);
    story_plan_read(reader, runs, page, &out->story);
    out->action.run = NO_INDEX;
    if (page->action.part) {
        page_part_read(reader, runs, page->action.part, &out->action);
    }
    if (page->question) {
        read_question(reader, page->question, runs, out);
    }
    if (page->challenge) {
        read_challenge(reader, lesson, page->challenge, runs, out);
    }
}

static const Attempt *solution_of(const Page *page) {
    return page->challenge ? &page->challenge->solution.attempt : NULL;
}

/* Reading a page's scenario and references costs about as much as this many events. */
enum {
    READING_COST_EVENTS = 2000
};

static void start_page(PreparedPage *prepared, const Page *page) {
    prepared->next = page;
    prepared->advance_state = (RunAdvanceState){0};
    if (!prepared->problems.errors) {
        page_runs_validate(&(JsonReader){&prepared->arena, &prepared->problems, NULL}, page,
                           &prepared->runs);
    }
}

static void finish_preparing(PreparedPage *prepared, const JsonReader *reader) {
    const PageVariant variant = prepared->variant;
    prepared->next = NULL;
    prepared->references = (PageReferences){0};
    if (!prepared->problems.errors) {
        read_references(reader, variant.lesson, variant.page, &prepared->runs,
                        &prepared->references);
    }
    if (prepared->problems.errors) {
        page_runs_free(&prepared->runs);
    }
}

bool prepared_page_run_some(PreparedPage *prepared, Budget *budget) {
    const JsonReader reader = {&prepared->arena, &prepared->problems, NULL};
    while (prepared->next) {
        if (!prepared->problems.errors &&
            !page_runs_advance_some(&reader, prepared->next, &prepared->runs,
                                    &prepared->advance_state, budget)) {
            return false;
        }
        if (prepared->problems.errors || prepared->next == prepared->variant.page) {
            finish_preparing(prepared, &reader);
            budget_spend(budget, READING_COST_EVENTS);
        } else {
            start_page(prepared, prepared->next + 1);
        }
    }
    return true;
}

bool prepared_page_end_some(PreparedPage *prepared, Budget *budget) {
    return prepared_page_run_some(prepared, budget) &&
           page_end_some(&prepared->ending, &prepared->runs, budget);
}

PreparedPage *prepared_page_new(PageVariant variant, const Attempt *attempt) {
    PreparedPage *prepared = memory_new(sizeof *prepared);
    prepared->variant = variant;
    const Page *first = variant.page;
    while (first != variant.lesson->pages.items && !page_restarts(first)) {
        first--;
    }
    page_runs_begin(&(JsonReader){&prepared->arena, &prepared->problems, NULL}, variant, first,
                    first == variant.page ? attempt : solution_of(first), &prepared->runs);
    start_page(prepared, first);
    return prepared;
}

PreparedPage *prepared_page_new_headless(PageVariant variant, const Attempt *attempt) {
    PreparedPage *prepared = prepared_page_new(variant, attempt);
    for (uint32_t i = 0; i < prepared->runs.count; i++) {
        prepared->runs.items[i].headless = true;
    }
    return prepared;
}

PreparedPage *prepared_page_new_after(PreparedPage *previous, PageVariant variant) {
    if (!previous || page_restarts(variant.page) || variant.page != previous->variant.page + 1 ||
        variant.draw || previous->variant.draw) {
        prepared_page_free(previous);
        return prepared_page_new_headless(variant, solution_of(variant.page));
    }
    previous->variant = variant;
    page_end_free(&previous->ending);
    start_page(previous, variant.page);
    return previous;
}

void prepared_page_free(PreparedPage *prepared) {
    if (prepared) {
        page_end_free(&prepared->ending);
        page_runs_free(&prepared->runs);
        problems_free(&prepared->problems);
        arena_free(&prepared->arena);
        free(prepared);
    }
}

const QuestionOption *prepared_page_option_for(const PreparedPage *prepared, double number) {
    const Question *question = prepared->variant.page->question;
    const QuestionOption *found = NULL;
    for (uint32_t i = 0; i < question->options.count; i++) {
        const QuestionOption *option = &question->options.items[i];
        const bool covers = option->value ? page_metric_value(&prepared->references.values[i],
                                                              &prepared->ending) == number
                                          : number >= option->min && number <= option->max;
        found = covers && (!found || option->right) ? option : found;
    }
    return found;
}

typedef struct {
    const JsonReader *reader;
    const Lesson *lesson;
    Version version;
    PageRuns runs;
    const Page *page;
} Validation;

typedef struct {
    const Validation *validation;
    bool after_run; /* the text shows only once the story has been played */
} MarkupCheck;

static void validate_quote(const void *context, const char *path, const Json *at, Text *out) {
    (void)out;
    const Validation *validation = ((const MarkupCheck *)context)->validation;
    page_metric_read(validation->reader, &validation->runs, path, at, &(PageMetric){0});
}

static bool validate_link(const void *context, const Json *at, ProseLink *link) {
    const MarkupCheck *check = context;
    const JsonReader *reader = check->validation->reader;
    const uint32_t steps = check->validation->page->story.count;
    if (link->kind == LINK_PART) {
        page_link_read(reader, &check->validation->runs, at, link);
    } else if (!check->after_run) {
        problem_error(reader->problems, at,
                      "\"%s\" links to a step that the learner has not seen yet; link to steps "
                      "only in \"after\", \"takeaway\" and feedback",
                      link->target);
    } else if (steps == 0) {
        problem_error(reader->problems, at,
                      "\"%s\" links to a step, so the page needs a \"story\" of its own",
                      link->target);
    } else if (link->step >= steps) {
        problem_error(reader->problems, at,
                      "\"%s\" links to no step; the steps of this story are 1 to %u", link->target,
                      steps);
    }
    return false;
}

static void validate_text(MarkupCheck check, Markup markup) {
    Prose prose = {0};
    prose_read(&prose, markup, (MetricFormatter){validate_quote, &check, validate_link});
    prose_free(&prose);
}

static void validate_markup(const Validation *validation, Markup markup) {
    validate_text((MarkupCheck){validation, false}, markup);
}

static void validate_explanation(const Validation *validation, Markup markup) {
    validate_text((MarkupCheck){validation, true}, markup);
}

static void validate_question(const Validation *validation, const Question *question) {
    validate_markup(validation, question->ask);
    validate_explanation(validation, question->otherwise);
    ARRAY_EACH (const QuestionOption, option, &question->options) {
        validate_markup(validation, option->text);
        validate_explanation(validation, option->feedback);
    }
}

/* Returns whether there are runs to check the page against, even if they were only partly read. */
static bool begin(const Validation *validation, const Page *page, const Attempt *attempt,
                  PageRuns *runs) {
    const PageVariant variant = {validation->lesson, page, validation->version, 0, NULL};
    page_runs_begin(validation->reader, variant, page, attempt, runs);
    return runs->items[0].scenario && runs->items[runs->count - 1].scenario;
}

static void validate_attempt(const Validation *validation, const Page *page, Attempt attempt) {
    PageRuns runs;
    if (begin(validation, page, &attempt, &runs)) {
        read_references(validation->reader, validation->lesson, page, &runs, &(PageReferences){0});
    }
}

/* Each choice is tried once, and all the steps together. */
static void validate_challenge(const Validation *validation, const Page *page) {
    const Challenge *challenge = page->challenge;
    validate_explanation(validation, challenge->start.feedback);
    validate_explanation(validation, challenge->solution.feedback);
    ARRAY_EACH (const Markup, hint, &challenge->hints) {
        validate_markup(validation, *hint);
    }
    ARRAY_EACH (const KnownAttempt, wrong, &challenge->wrong) {
        validate_explanation(validation, wrong->feedback);
    }
    for (uint32_t i = 0; i < challenge->settings.count; i++) {
        Attempt attempt = challenge->start.attempt;
        const uint32_t count = challenge->settings.items[i].choices->children.count;
        for (attempt.choices[i] = 0; attempt.choices[i] < count; attempt.choices[i]++) {
            validate_attempt(validation, page, attempt);
        }
    }
    Attempt everything = challenge->start.attempt;
    const Json *steps = challenge->handler.steps;
    for (uint32_t step = 0; steps && step < steps->children.count; step++) {
        attempt_add_step(&everything, step, MAX_CHALLENGE_STEPS);
    }
    validate_attempt(validation, page, everything);
}

static void validate_page(const Validation *validation, const Page *page) {
    page_runs_validate(validation->reader, page, &validation->runs);
    read_references(validation->reader, validation->lesson, page, &validation->runs,
                    &(PageReferences){0});
    validate_markup(validation, page->text);
    validate_explanation(validation, page->after);
    validate_explanation(validation, page->takeaway);
    validate_markup(validation, page->recap);
    validate_markup(validation, page->callout.title);
    validate_markup(validation, page->callout.text);
    ARRAY_EACH (const StoryStepSpec, step, &page->story) {
        validate_markup(validation, step->text);
    }
    if (page == &validation->lesson->pages.items[validation->lesson->pages.count - 1] &&
        json_get(validation->lesson->json, "learned")) {
        ARRAY_EACH (const Markup, sentence, &validation->lesson->learned) {
            validate_markup(validation, *sentence);
        }
    }
    if (page->sweep) {
        sweep_validate(validation->reader, page->sweep, validation->runs.items[0].json);
    }
    if (page->question) {
        validate_question(validation, page->question);
    }
    if (page->challenge) {
        validate_challenge(validation, page);
    }
}

void pages_validate(const Lesson *lesson, Version version, Problems *problems) {
    Arena scratch = {0};
    Validation validation = {
        .reader = &(JsonReader){&scratch, problems, NULL}, .lesson = lesson, .version = version};
    bool begun = false;
    ARRAY_EACH (const Page, page, &lesson->all_pages) {
        if (page->run_unknown) {
            begun = false;
        } else if (page == lesson->pages.items || page_restarts(page)) {
            arena_free(&scratch);
            begun = begin(&validation, page, solution_of(page), &validation.runs);
        }
        if (begun) {
            validation.page = page;
            validate_page(&validation, page);
        }
    }
    arena_free(&scratch);
}
