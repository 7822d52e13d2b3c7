#include "tutor/drill.h"

#include "scenario/read.h"
#include "tutor/fields.h"
#include "tutor/vary.h"

typedef struct {
    const char *id;
    Option cause;
    Page page;
    Markup task;
    Markup fixed;
} Case;

typedef struct {
    const char *title;
    Markup text;
    Markup ask;
    const Json *from;
    SLICE(Case) cases;
} Drill;

static const Field CASE_FIELDS[] = {
    {"id", VALUE_AT(Case, id, &LABEL_TYPE), "What progress knows it by.", .required = true},
    {"cause", VALUE_AT(Case, cause.text, &MARKUP_TYPE), "Its option.", .required = true},
    {"when", LATER_AT(Case, cause.when, &CLAIM_TYPE), "What holds in this case and in no other.",
     .required = true},
    {"feedback", VALUE_AT(Case, cause.feedback, &MARKUP_TYPE),
     "For whoever names this cause in another case: what it would have looked like."},
    {"restart", LATER_AT(Case, page.restart, &SETTINGS_TYPE), "The settings that cause it.",
     .required = true},
    {"vary", VALUE_AT(Case, page.vary, &VARY_TYPE), "The settings that change with each deal."},
    {"after", VALUE_AT(Case, page.after, &MARKUP_TYPE), "Shown once a cause has been named."},
    {"task", VALUE_AT(Case, task, &MARKUP_TYPE), "The text above the challenge."},
    {"challenge", VALUE_AT(Case, page.challenge, &CHALLENGE_TYPE), "The fix.", .required = true},
    {"fixed", VALUE_AT(Case, fixed, &MARKUP_TYPE), "Shown once the challenge is solved."},
    {0},
};

static void finish_case(const Reader *reader, const Json *json, void *out) {
    (void)reader;
    Case *made = out;
    made->cause.origin = made->page.origin = json;
}

static const Type CASE_TYPE = {OBJECT_OF(Case, "a case"), .fields = CASE_FIELDS,
                               .finish = finish_case};

static const Type CASES_TYPE = {TYPE_LIST, .item = &CASE_TYPE, .most_items = MOST_OPTIONS};

static const Field DRILL_FIELDS[] = {
    {"title", VALUE_AT(Drill, title, &LABEL_TYPE), "The heading of every case.", .required = true},
    {"text", VALUE_AT(Drill, text, &MARKUP_TYPE), "What the learner reads in every case."},
    {"ask", VALUE_AT(Drill, ask, &MARKUP_TYPE), "The question.", .required = true},
    {"from", LATER_AT(Drill, from, &STOP_TYPE), "When the learner is called.", .required = true},
    {"cases", VALUE_AT(Drill, cases, &CASES_TYPE), "One for each cause.", .required = true},
    {0},
};

static const Type DRILL_OBJECT = {OBJECT_OF(Drill, "a drill"), .fields = DRILL_FIELDS};

static Page question_page(Arena *arena, const Drill *drill, const Case *dealt) {
    Option *options = arena_new(arena, drill->cases.count * sizeof *options);
    for (uint32_t i = 0; i < drill->cases.count; i++) {
        options[i] = drill->cases.items[i].cause;
        options[i].right = &drill->cases.items[i] == dealt;
        options[i].feedback = options[i].right ? NULL : options[i].feedback;
    }
    const Question question = {
        .ask = drill->ask, .options = {options, drill->cases.count}, .origin = dealt->page.origin};
    Page page = dealt->page;
    page.id = dealt->id;
    page.title = drill->title;
    page.text = drill->text;
    page.from = drill->from;
    page.on_call = page.panels[PANEL_CODE] = page.panels[PANEL_CHART] = true;
    page.question = arena_copy(arena, &question, sizeof question);
    page.challenge = NULL;
    return page;
}

static Page fix_page(Arena *arena, const Drill *drill, const Case *dealt) {
    Page page = dealt->page;
    page.id = arena_format(arena, "%s: fix", dealt->id);
    page.title = "Put it right";
    page.text = dealt->task;
    page.from = drill->from;
    page.after = dealt->fixed;
    page.panels[PANEL_CODE] = page.panels[PANEL_CHART] = page.controls[CONTROL_PLAYBACK] = true;
    return page;
}

static void read_drill(const Reader *reader, const Json *json, void *out) {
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
    ARRAY_EACH (const Case, dealt, &drill.cases) {
        *next++ = question_page(reader->arena, &drill, dealt);
        *next++ = fix_page(reader->arena, &drill, dealt);
    }
}

const Type DRILL_TYPE = {TYPE_OBJECT, .noun = "a drill", .fields = DRILL_FIELDS,
                         .read = read_drill};
