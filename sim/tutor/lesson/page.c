#include "tutor/lesson/page.h"

#include <string.h>

#include "scenario/reader/read.h"
#include "tutor/lesson/field_types.h"
#include "tutor/lesson/varied_numbers.h"

static const JsonType PANEL_TYPE = {
    CHOICE_OF(Panel, "a panel"),
    .names = (const char *const[]){"chart", "log", "code", "ledger", "sequence", NULL},
};

static const JsonType CONTROL_TYPE = {
    CHOICE_OF(Control, "a control"),
    .names = (const char *const[]){"playback", "faults", NULL},
};

static const JsonType DETAIL_TYPE = {
    CHOICE_OF(StageDetail, "a detail"),
    .names = (const char *const[]){"prefetch", "tags", "channel", "routing", "queue_type",
                                   "handler", NULL},
};

static const JsonType DETAILS_TYPE = {TYPE_LIST, .item = &DETAIL_TYPE, .as_flags = true};
static const JsonType PANELS_TYPE = {TYPE_LIST, .item = &PANEL_TYPE, .as_flags = true};
static const JsonType CONTROLS_TYPE = {TYPE_LIST, .item = &CONTROL_TYPE, .as_flags = true};

static const JsonField SIDE_FIELDS[] = {
    {"label", VALUE_AT(ComparisonSide, label, &LABEL_TYPE), "The heading above this run.",
     .required = true},
    {"settings", DEFERRED_AT(ComparisonSide, settings, &SETTINGS_TYPE), "How this run differs."},
    {0},
};

static const JsonType SIDE_TYPE = {OBJECT_OF(ComparisonSide, "one side of a comparison"),
                                   .fields = SIDE_FIELDS};

static const JsonField ACTION_FIELDS[] = {
    {"label", VALUE_AT(PageAction, label, &LABEL_TYPE), "What the button says.", .required = true},
    {"part", DEFERRED_AT(PageAction, part, &STRING_TYPE), "Where it stands on the stage."},
    {0},
};

static const JsonType ACTION_TYPE = {OBJECT_OF(PageAction, "an action"), .fields = ACTION_FIELDS};

static const JsonField TIMELINE_FIELDS[] = {
    {"goal", POSITIVE_TIME_AT(PageTimeline, goal_us), "A time to draw as a line."},
    {"label", VALUE_AT(PageTimeline, label, &LABEL_TYPE), "What that line is called."},
    {0},
};

static void finish_timeline(const JsonReader *reader, const Json *json, void *out) {
    PageTimeline *timeline = out;
    timeline->shown = true;
    if (timeline->label && !json_get(json, "goal")) {
        problem_at_key(reader->problems, SEVERITY_ERROR, json_get(json, "label"),
                       "this names the line of a goal; add \"goal\", or remove \"label\"");
    }
}

/* `true` is read into `shown`, which is the first member. */
static const JsonType TIMELINE_TYPE = {
    ONE_OF(&BOOL_TYPE, &(const JsonType){OBJECT_OF(PageTimeline, "a timeline"),
                                         .fields = TIMELINE_FIELDS, .finish = finish_timeline}),
    .noun = "true, or an object with a goal"};

const JsonType STOP_TYPE = {ONE_OF(&STRING_TYPE, &CONDITION_TYPE),
                            .noun = "a time, \"end\" or a condition"};

static const JsonField PAGE_FIELDS[] = {
    {"title", VALUE_AT(Page, title, &LABEL_TYPE), "The page's heading.", .required = true},
    {"id", VALUE_AT(Page, id, &LABEL_TYPE), "What progress knows it by, in place of its title."},
    {"text", VALUE_AT(Page, text, &MARKUP_TYPE), "What the learner reads first."},
    {"after", VALUE_AT(Page, after, &MARKUP_TYPE), "Shown once the page is done."},
    {"takeaway", VALUE_AT(Page, takeaway, &MARKUP_TYPE), "The one thing to remember."},
    {"recap", VALUE_AT(Page, recap, &MARKUP_TYPE), "Replaces the text when asked in review."},
    {"on_call", BOOL_AT(Page, on_call), "Until answered, shows only what an engineer on call has."},
    {"clients", LIST_UP_TO(Page, clients, &CLIENT_NAME_TYPE, MAX_CLIENTS_LISTED),
     "The clients for which the run that begins here is true, in place of the lesson's."},
    {"client_fact", VALUE_AT(Page, client_fact, &CLIENT_FACT_TYPE),
     "Once the page is done, says what the learner's client does in this situation."},
    {"client_fix", VALUE_AT(Page, client_fix, &CLIENT_FIX_TYPE),
     "Once the page is done, gives this fix in the words of the learner's client."},
    {"panels", VALUE_AT(Page, panels, &PANELS_TYPE), "The panels to show, from here on."},
    {"controls", VALUE_AT(Page, controls, &CONTROLS_TYPE), "The controls to show, from here on."},
    {"details", VALUE_AT(Page, details, &DETAILS_TYPE), "What the stage shows, from here on."},
    {"timeline", VALUE_AT(Page, timeline, &TIMELINE_TYPE), "Draws time for this page."},
    {"spotlight", DEFERRED_AT(Page, spotlight, &NAMES_TYPE), "The parts to draw the eye to."},
    {"restart", DEFERRED_AT(Page, restart, &SETTINGS_TYPE),
     "Begins a new run, with these settings."},
    {"compare", LIST_AT(Page, compare, &SIDE_TYPE), "Begins two runs on one clock."},
    {"from", DEFERRED_AT(Page, from, &STOP_TYPE), "Skips ahead to here before the page opens."},
    {"faults", DEFERRED_AT(Page, faults, &FAULTS_TYPE), "One with no trigger strikes at once."},
    {"until", DEFERRED_AT(Page, until, &STOP_TYPE), "Runs to here."},
    {"expect", DEFERRED_AT(Page, expect, &CONDITION_TYPE), "What holds at the page's end."},
    {"action", VALUE_AT(Page, action, &ACTION_TYPE), "A button that makes the faults strike."},
    {"story", VALUE_AT(Page, story, &STORY_TYPE), "The steps of what happened."},
    {"callout", VALUE_AT(Page, callout, &CALLOUT_TYPE), "The note on the stage at the key moment."},
    {"vary", VALUE_AT(Page, vary, &VARY_TYPE), "The settings that take other values in review."},
    {"sweep", VALUE_AT(Page, sweep, &SWEEP_TYPE), "Plots metrics against a setting."},
    {"question", VALUE_AT(Page, question, &QUESTION_TYPE), "Asked before the page runs."},
    {"challenge", VALUE_AT(Page, challenge, &CHALLENGE_TYPE), "For the learner to solve."},
    {0},
};

static const JsonType PAGE_TYPE;

static bool run_is_known(const JsonReader *reader, const Page *page) {
    const Json *json = page->origin;
    const bool compares = json_get(json, "compare") != NULL;
    const bool challenges =
        json_get(json, "challenge") || json_is_misspelled(reader, json, &PAGE_TYPE, "challenge");
    return member_is_valid(reader, json, &PAGE_TYPE, "restart") &&
           member_is_valid(reader, json, &PAGE_TYPE, "compare") &&
           (!compares || page->compare.count == MAX_RUNS) && (!challenges || page->challenge);
}

bool fault_has_trigger(const Json *fault) {
    return fault->kind != JSON_OBJECT || json_get(fault, "at") || json_get(fault, "after") ||
           json_get(fault, "when");
}

static void check_action(const JsonReader *reader, const Page *page, const Json *action) {
    bool has_untriggered_fault = false;
    for (uint32_t i = 0; json_item(page->faults, i); i++) {
        has_untriggered_fault |= !fault_has_trigger(json_item(page->faults, i));
    }
    if (!has_untriggered_fault) {
        problem_at_key(
            reader->problems, SEVERITY_ERROR, action,
            "this button would do nothing; give the page \"faults\" with one that has no "
            "\"at\", \"after\" or \"when\"");
    }
    if (!page->until) {
        problem_at_key(reader->problems, SEVERITY_ERROR, action,
                       "a page with an action needs \"until\", which says how far it runs after "
                       "the learner has pressed the button");
    }
}

static void finish_page(const JsonReader *reader, const Json *json, void *out) {
    static const char *const not_with_challenge[] = {"question", "compare", "until", "action",
                                                     NULL};
    Page *page = out;
    page->origin = json;
    page->id = page->id ? page->id : page->title;
    for (const char *const *key = not_with_challenge; json_get(json, "challenge") && *key; key++) {
        if (json_get(json, *key)) {
            problem_at_key(reader->problems, SEVERITY_ERROR, json_get(json, *key),
                           "a page with a challenge cannot have \"%s\": it judges one run, at the "
                           "scenario's duration",
                           *key);
        }
    }
    if (json_get(json, "action") && !json_get(json, "challenge")) {
        check_action(reader, page, json_get(json, "action"));
    }
    if (page->vary && !json_get(json, "question")) {
        problem_at_key(reader->problems, SEVERITY_ERROR, json_get(json, "vary"),
                       "\"vary\" is used only when a question is asked again in a review; remove "
                       "it, or add a question");
    }
    const Json *compare = json_get(json, "compare");
    if (compare && compare->kind == JSON_LIST && compare->children.count != MAX_RUNS) {
        problem_error(reader->problems, compare, "a comparison has exactly two sides");
    }
    page->run_unknown = !run_is_known(reader, page);
}

static const JsonType PAGE_TYPE = {OBJECT_OF(Page, "a page"), .fields = PAGE_FIELDS,
                                   .finish = finish_page};

static const Page EVERYTHING_SHOWN = {
    .panels = {true, true, true, true, true},
    .controls = {true, true},
    .details = {true, true, true, true, true, true},
};

void page_show_all_details(Page *page) {
    memcpy(page->details, EVERYTHING_SHOWN.details, sizeof page->details);
}

void pages_check_ids(const JsonReader *reader, Pages pages) {
    ARRAY_EACH (const Page, page, &pages) {
        for (const Page *other = pages.items; page->id && other < page; other++) {
            if (other->id && strcmp(other->id, page->id) == 0) {
                problem_error(reader->problems, page->origin,
                              "an earlier page is also known as \"%s\"; give one of them another "
                              "title or an \"id\"",
                              page->id);
                break;
            }
        }
    }
}

static void finish_pages(const JsonReader *reader, const Json *json, void *out) {
    (void)json;
    const Pages *pages = out;
    const Page *before = &EVERYTHING_SHOWN;
    for (uint32_t i = 0; i < pages->count; i++) {
        Page *page = (Page *)&pages->items[i];
        if (!json_get(page->origin, "panels")) {
            memcpy(page->panels, before->panels, sizeof page->panels);
        }
        if (!json_get(page->origin, "controls")) {
            memcpy(page->controls, before->controls, sizeof page->controls);
        }
        if (!json_get(page->origin, "details")) {
            memcpy(page->details, before->details, sizeof page->details);
        }
        if (i > 0 && page->clients.count && !page_restarts(page) && !page->run_unknown) {
            problem_at_key(reader->problems, SEVERITY_ERROR, json_get(page->origin, "clients"),
                           "this page continues a run, so it cannot change the client; put "
                           "\"clients\" on the page that begins the run, or add \"restart\"");
        }
        before = page;
    }
}

const JsonType PAGES_TYPE = {TYPE_LIST, .item = &PAGE_TYPE, .most_items = MAX_PAGES,
                             .finish = finish_pages};

static void finish_follow_up(const JsonReader *reader, const Json *json, void *out) {
    static const Json no_settings = {.kind = JSON_OBJECT};
    Page *page = out;
    finish_page(reader, json, out);
    page->restart = page->restart ? page->restart : &no_settings;
    page->controls[CONTROL_PLAYBACK] = true;
    if (!json_get(json, "details")) {
        page_show_all_details(page);
    }
    if (!json_get(json, "panels")) {
        page->panels[PANEL_CODE] = page->panels[PANEL_LEDGER] = true;
    }
    if (!json_get(json, "question")) {
        problem_error(reader->problems, json, "a follow-up needs a \"question\"");
    }
}

static const JsonType FOLLOW_UP_TYPE = {OBJECT_OF(Page, "a follow-up"), .fields = PAGE_FIELDS,
                                        .finish = finish_follow_up};

const JsonType FOLLOW_UPS_TYPE = {TYPE_LIST, .item = &FOLLOW_UP_TYPE, .most_items = MAX_PAGES};

Page page_of_whole_run(const char *title) {
    static const Json end = {JSON_STRING, .text = "end"};
    Page page = EVERYTHING_SHOWN;
    page.id = page.title = title;
    page.until = &end;
    return page;
}

bool page_restarts(const Page *page) {
    return page->restart || page->compare.count || page->challenge;
}

bool page_has_run(const Page *page) {
    return page->until || page->challenge;
}

bool page_has_unjudged_question(const Page *page) {
    return page->question && !question_is_decided_by_run(page->question) &&
           (page->until || page->from);
}

const char *page_heading(const Page *page) {
    if (page->challenge) {
        return "Fix it";
    }
    if (page->on_call) {
        return "On call";
    }
    if (page->question) {
        return page_has_run(page) ? "Predict" : "Question";
    }
    if (page->takeaway) {
        return "Takeaway";
    }
    if (page_has_run(page)) {
        return page->compare.count ? "Compare" : "Watch";
    }
    return "Read";
}
