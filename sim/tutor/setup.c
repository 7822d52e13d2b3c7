#include "tutor/setup.h"

#include "base/memory.h"
#include "tutor/attempt.h"
#include "tutor/fields.h"

static void read_spotlight(const Reader *reader, const Scenario *scenario, const Json *json,
                           Parts *out) {
    const JsonItems names = one_or_many(json);
    Part *parts = arena_new(reader->arena, (names.count + 1) * sizeof *parts);
    for (uint32_t i = 0; i < names.count; i++) {
        part_read(reader, scenario, &names.items[i], &parts[i]);
    }
    *out = (Parts){parts, names.count};
}

static void read_question(const Reader *reader, const Question *question, const Runs *runs,
                          References *out) {
    const char *path = NULL;
    if (question->metric && json_read(reader, question->metric, &STRING_TYPE, &path)) {
        gauge_read(reader, runs, path, question->metric, &out->number);
    }
    for (uint32_t i = 0; i < question->options.count; i++) {
        const Option *option = &question->options.items[i];
        claim_read(reader, runs, option->when, &out->options[i]);
        if (option->value) {
            gauge_read(reader, runs, option->value->text, option->value, &out->values[i]);
        }
        if (option->part) {
            part_read(reader, runs->items[0].scenario, option->part, &out->parts[i]);
        }
    }
}

static void read_challenge(const Reader *reader, const Lesson *lesson, const Challenge *challenge,
                           const Runs *runs, References *out) {
    const Json *search = challenge->search ? challenge->search : lesson->search_json;
    search_plan_read(reader, runs->items[0].scenario, search, &out->search);
    for (uint32_t i = 0; i < challenge->goals.count; i++) {
        Claim goal;
        claim_read(reader, runs, challenge->goals.items[i].expect, &goal);
        out->goals[i] = goal.on[0];
    }
}

static void read_references(const Reader *reader, const Lesson *lesson, const Page *page,
                            const Runs *runs, References *out) {
    const Scenario *scenario = runs->items[0].scenario;
    read_spotlight(reader, scenario, page->spotlight, &out->spotlight);
    claim_read(reader, runs, page->expect, &out->expect);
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

/* What reading a page's scenario and references takes, roughly. */
enum {
    READING_COST_EVENTS = 2000
};

static void turn_to(Setup *setup, const Page *page) {
    setup->next = page;
    setup->passage = (Passage){0};
    if (!setup->problems.errors) {
        runs_validate(&(Reader){&setup->arena, &setup->problems, NULL}, page, &setup->runs);
    }
}

static void conclude(Setup *setup, const Reader *reader) {
    const Showing showing = setup->showing;
    setup->next = NULL;
    setup->references = (References){0};
    if (!setup->problems.errors) {
        read_references(reader, showing.lesson, showing.page, &setup->runs, &setup->references);
    }
    if (setup->problems.errors) {
        runs_free(&setup->runs);
    }
}

bool setup_run_some(Setup *setup, Budget *budget) {
    const Reader reader = {&setup->arena, &setup->problems, NULL};
    while (setup->next) {
        if (!setup->problems.errors &&
            !runs_advance_some(&reader, setup->next, &setup->runs, &setup->passage, budget)) {
            return false;
        }
        if (setup->problems.errors || setup->next == setup->showing.page) {
            conclude(setup, &reader);
            budget_spend(budget, READING_COST_EVENTS);
        } else {
            turn_to(setup, setup->next + 1);
        }
    }
    return true;
}

bool setup_end_some(Setup *setup, Budget *budget) {
    return setup_run_some(setup, budget) && page_end_some(&setup->ending, &setup->runs, budget);
}

Setup *setup_new(Showing showing, const Attempt *attempt) {
    Setup *setup = memory_new(sizeof *setup);
    setup->showing = showing;
    const Page *first = showing.page;
    while (first != showing.lesson->pages.items && !page_restarts(first)) {
        first--;
    }
    runs_begin(&(Reader){&setup->arena, &setup->problems, NULL}, showing, first,
               first == showing.page ? attempt : solution_of(first), &setup->runs);
    turn_to(setup, first);
    return setup;
}

Setup *setup_unseen(Showing showing, const Attempt *attempt) {
    Setup *setup = setup_new(showing, attempt);
    for (uint32_t i = 0; i < setup->runs.count; i++) {
        setup->runs.items[i].unseen = true;
    }
    return setup;
}

Setup *setup_after(Setup *previous, Showing showing) {
    if (!previous || page_restarts(showing.page) || showing.page != previous->showing.page + 1 ||
        showing.draw || previous->showing.draw) {
        setup_free(previous);
        return setup_unseen(showing, solution_of(showing.page));
    }
    previous->showing = showing;
    page_end_free(&previous->ending);
    turn_to(previous, showing.page);
    return previous;
}

void setup_free(Setup *setup) {
    if (setup) {
        page_end_free(&setup->ending);
        runs_free(&setup->runs);
        problems_free(&setup->problems);
        arena_free(&setup->arena);
        free(setup);
    }
}

const Option *setup_option_for(const Setup *setup, double number) {
    const Question *question = setup->showing.page->question;
    const Option *found = NULL;
    for (uint32_t i = 0; i < question->options.count; i++) {
        const Option *option = &question->options.items[i];
        const bool covers =
            option->value ? gauge_value(&setup->references.values[i], &setup->ending) == number
                          : number >= option->min && number <= option->max;
        found = covers && (!found || option->right) ? option : found;
    }
    return found;
}

typedef struct {
    const Reader *reader;
    const Lesson *lesson;
    Version version;
    Runs runs;
} Validation;

static void validate_quote(const void *context, const char *path, const Json *at, Text *out) {
    (void)out;
    const Validation *validation = context;
    gauge_read(validation->reader, &validation->runs, path, at, &(Gauge){0});
}

static void validate_markup(const Validation *validation, Markup markup) {
    Prose prose = {0};
    prose_read(&prose, markup, (Quoter){validate_quote, validation});
    prose_free(&prose);
}

static void validate_question(const Validation *validation, const Question *question) {
    validate_markup(validation, question->ask);
    validate_markup(validation, question->otherwise);
    ARRAY_EACH (const Option, option, &question->options) {
        validate_markup(validation, option->text);
        validate_markup(validation, option->feedback);
    }
}

/* Whether there are runs to check the page against, be they only partly read. */
static bool begin(const Validation *validation, const Page *page, const Attempt *attempt,
                  Runs *runs) {
    const Showing showing = {validation->lesson, page, validation->version, 0};
    runs_begin(validation->reader, showing, page, attempt, runs);
    return runs->items[0].scenario && runs->items[runs->count - 1].scenario;
}

static void validate_attempt(const Validation *validation, const Page *page, Attempt attempt) {
    Runs runs;
    if (begin(validation, page, &attempt, &runs)) {
        read_references(validation->reader, validation->lesson, page, &runs, &(References){0});
    }
}

/* Each choice is tried once, and all the steps together. */
static void validate_challenge(const Validation *validation, const Page *page) {
    const Challenge *challenge = page->challenge;
    validate_markup(validation, challenge->start.feedback);
    validate_markup(validation, challenge->solution.feedback);
    ARRAY_EACH (const Markup, hint, &challenge->hints) {
        validate_markup(validation, *hint);
    }
    ARRAY_EACH (const KnownAttempt, wrong, &challenge->wrong) {
        validate_markup(validation, wrong->feedback);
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
        attempt_add_step(&everything, step, MOST_STEPS);
    }
    validate_attempt(validation, page, everything);
}

static void validate_page(const Validation *validation, const Page *page) {
    runs_validate(validation->reader, page, &validation->runs);
    read_references(validation->reader, validation->lesson, page, &validation->runs,
                    &(References){0});
    validate_markup(validation, page->text);
    validate_markup(validation, page->after);
    validate_markup(validation, page->takeaway);
    validate_markup(validation, page->recap);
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
        .reader = &(Reader){&scratch, problems, NULL}, .lesson = lesson, .version = version};
    bool begun = false;
    ARRAY_EACH (const Page, page, &lesson->all_pages) {
        if (page->run_unknown) {
            begun = false;
        } else if (page == lesson->pages.items || page_restarts(page)) {
            arena_free(&scratch);
            begun = begin(&validation, page, solution_of(page), &validation.runs);
        }
        if (begun) {
            validate_page(&validation, page);
        }
    }
    arena_free(&scratch);
}
