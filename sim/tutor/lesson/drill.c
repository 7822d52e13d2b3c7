/* Reads a drill. Each of its cases has one cause, which the learner must find and then fix. */
#include "scenario/reader/read.h"
#include "tutor/lesson/field_types.h"
#include "tutor/lesson/page.h"
#include "tutor/lesson/varied_numbers.h"

typedef struct {
    const char *id;
    QuestionOption cause;
    Page page;
    Markup task;
    Markup fixed;
} DrillCase;

typedef struct {
    const char *title;
    Markup text;
    Markup ask;
    const Json *from;
    SLICE(DrillCase) cases;
} Drill;

static const JsonField CASE_FIELDS[] = {
    {"id", VALUE_AT(DrillCase, id, &LABEL_TYPE), "What progress knows it by.", .required = true},
    {"cause", VALUE_AT(DrillCase, cause.text, &MARKUP_TYPE), "Its option.", .required = true},
    {"when", DEFERRED_AT(DrillCase, cause.when, &PAGE_CONDITION_TYPE),
     "What holds in this case and in no other.", .required = true},
    {"feedback", VALUE_AT(DrillCase, cause.feedback, &MARKUP_TYPE),
     "For whoever names this cause in another case: what it would have looked like."},
    {"restart", DEFERRED_AT(DrillCase, page.restart, &SETTINGS_TYPE), "The settings that cause it.",
     .required = true},
    {"vary", VALUE_AT(DrillCase, page.vary, &VARY_TYPE),
     "The settings that change with each deal."},
    {"after", VALUE_AT(DrillCase, page.after, &MARKUP_TYPE), "Shown once a cause has been named."},
    {"task", VALUE_AT(DrillCase, task, &MARKUP_TYPE), "The text above the challenge."},
    {"challenge", VALUE_AT(DrillCase, page.challenge, &CHALLENGE_TYPE), "The fix.",
     .required = true},
    {"fixed", VALUE_AT(DrillCase, fixed, &MARKUP_TYPE), "Shown once the challenge is solved."},
    {0},
};

static void finish_case(const JsonReader *reader, const Json *json, void *out) {
    (void)reader;
    DrillCase *drill_case = out;
    drill_case->cause.origin = drill_case->page.origin = json;
    page_show_all_details(&drill_case->page);
}

static const JsonType CASE_TYPE = {OBJECT_OF(DrillCase, "a case"), .fields = CASE_FIELDS,
                                   .finish = finish_case};

static const JsonType CASES_TYPE = {TYPE_LIST, .item = &CASE_TYPE, .most_items = MAX_OPTIONS};

static const JsonField DRILL_FIELDS[] = {
    {"title", VALUE_AT(Drill, title, &LABEL_TYPE), "The heading of every case.", .required = true},
    {"text", VALUE_AT(Drill, text, &MARKUP_TYPE), "What the learner reads in every case."},
    {"ask", VALUE_AT(Drill, ask, &MARKUP_TYPE), "The question.", .required = true},
    {"from", DEFERRED_AT(Drill, from, &STOP_TYPE), "When the learner is called.", .required = true},
    {"cases", VALUE_AT(Drill, cases, &CASES_TYPE), "One for each cause.", .required = true},
    {0},
};

static const JsonType DRILL_OBJECT = {OBJECT_OF(Drill, "a drill"), .fields = DRILL_FIELDS};

static Page question_page(Arena *arena, const Drill *drill, const DrillCase *drill_case) {
    QuestionOption *options = arena_new(arena, drill->cases.count * sizeof *options);
    for (uint32_t i = 0; i < drill->cases.count; i++) {
        options[i] = drill->cases.items[i].cause;
        options[i].right = &drill->cases.items[i] == drill_case;
        options[i].feedback = options[i].right ? NULL : options[i].feedback;
    }
    const Question question = {.ask = drill->ask,
                               .options = {options, drill->cases.count},
                               .origin = drill_case->page.origin};
    Page page = drill_case->page;
    page.id = drill_case->id;
    page.title = drill->title;
    page.text = drill->text;
    page.from = drill->from;
    page.on_call = page.panels[PANEL_CODE] = page.panels[PANEL_CHART] = true;
    page.question = arena_copy(arena, &question, sizeof question);
    page.challenge = NULL;
    return page;
}

/* It begins at the start of the run. A later moment would show whether an edit works before the
 * learner has tried it. */
static Page fix_page(Arena *arena, const DrillCase *drill_case) {
    Page page = drill_case->page;
    page.id = arena_format(arena, "%s: fix", drill_case->id);
    page.title = "Fix the problem";
    page.text = drill_case->task;
    page.after = drill_case->fixed;
    page.panels[PANEL_CODE] = page.panels[PANEL_CHART] = page.controls[CONTROL_PLAYBACK] = true;
    return page;
}

static void read_drill(const JsonReader *reader, const Json *json, void *out) {
    Drill drill = {0};
    if (!json_read(reader, json, &DRILL_OBJECT, &drill)) {
        return;
    }
    if (drill.cases.count < 2) {
        problem_error(reader->problems, json_get(json, "cases"), "give at least two cases");
        return;
    }
    const uint32_t count = drill.cases.count * PAGES_PER_CASE;
    Page *next = arena_new(reader->arena, count * sizeof *next);
    *(Pages *)out = (Pages){next, count};
    ARRAY_EACH (const DrillCase, drill_case, &drill.cases) {
        *next++ = question_page(reader->arena, &drill, drill_case);
        *next++ = fix_page(reader->arena, drill_case);
    }
}

const JsonType DRILL_TYPE = {TYPE_OBJECT, .noun = "a drill", .fields = DRILL_FIELDS,
                             .read = read_drill};
