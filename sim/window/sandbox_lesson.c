/* The Lesson tab: recording pages and questions, and trying them. */
#include "explain/expectation.h"
#include "sandbox/metrics.h"
#include "scenario/read.h"
#include "window/inspect.h"
#include "window/sandbox_state.h"

/* The menu's `about` is the verb that takes the metric. */
void sandbox_metric_menu(App *app, MenuItems *items) {
    const Verb verb = (Verb)app->overlay.about;
    const World *world = theatre_world(&app->theatre);
    if (verb == VERB_PLOT_METRIC) {
        array_push(items, (MenuItem){"throughput", "with a backlog",
                                     action_of(verb, METRIC_THROUGHPUT), false});
    }
    array_push(items,
               (MenuItem){.label = "Type another…", .action = action_of(VERB_ASK_METRIC, verb)});
    Metrics metrics = metrics_most_telling(&app->ui.frame, world);
    ARRAY_EACH (const Metric, metric, &metrics) {
        Text value = {0};
        if (verb == VERB_RECORD_QUESTION) {
            metric_value_tell(&value, metric->field, world_metric(world, metric));
        }
        array_push(items,
                   (MenuItem){path_text(&app->ui, metric->path), text_for_frame(&app->ui, &value),
                              action_of(verb, metric - metrics.items), false});
    }
    array_free(&metrics);
}

const char *metric_picked(App *app, int64_t index) {
    if (index == METRIC_TYPED) {
        return arena_string(desk_arena(app), overlay_answer(app));
    }
    Metrics metrics = metrics_most_telling(desk_arena(app), theatre_world(&app->theatre));
    const char *path = metrics.items[index].path;
    array_free(&metrics);
    return path;
}

void recording_free(Recording *recording) {
    setup_free(recording->last);
    lesson_free(recording->lesson);
    *recording = (Recording){0};
}

static void add_page(App *app) {
    Desk *desk = desk_of(app);
    const Recording *recording = &desk->recording;
    const Item added = {LIST_PAGES, json_count(list_get(desk_json(app), LIST_PAGES))};
    const Cue cue = theatre_stop(&app->theatre);
    const Json *json =
        record_page(desk_arena(app), recording->lesson, recording->last, sandbox_sight(app),
                    recording->metric.path ? &recording->metric : NULL);
    /* The fork becomes the run itself, so that acting earlier no longer takes back its faults. */
    desk->shown = study_view(app)->original ? NULL : desk->shown;
    if (sandbox_edit(app, json, "Add the page")) {
        playhead_seek_moment(&app->theatre.playhead, 0, cue);
        desk->tab = TAB_LESSON;
        sandbox_deselect(app);
        sandbox_open_item(app, added);
    }
}

bool recording_run_some(App *app, Budget *budget) {
    Desk *desk = desk_of(app);
    if (desk->recording.last && !setup_end_some(desk->recording.last, budget)) {
        return false;
    }
    if (app->overlay.dialog == DIALOG_WAIT) {
        overlay_close(app);
    }
    add_page(app);
    recording_free(&desk->recording);
    desk->pending = VERB_NONE;
    return true;
}

/* The dialog keeps the run at the moment that is being recorded. */
static void record(App *app, Metric metric) {
    Desk *desk = desk_of(app);
    Lesson *lesson = document_lesson(&desk->document, desk_json(app));
    app->theatre.quest.active = false;
    theatre_stop(&app->theatre);
    desk->recording = (Recording){lesson, record_last_page(lesson), metric};
    if (!recording_run_some(app, &(Budget){QUICK_WORK_EVENTS})) {
        desk->pending = VERB_RECORD_PAGE;
        overlay_ask(app, DIALOG_WAIT,
                    "The pages so far are being run, to find where the new one begins.");
    }
}

void lesson_try(App *app) {
    Desk *desk = desk_of(app);
    if (document_tying(&desk->document)) {
        desk->pending = VERB_TRY_LESSON;
        overlay_ask(app, DIALOG_WAIT, "The recorded answers are catching up with your edit.");
        return;
    }
    overlay_close(app);
    check_begin(app, CHECKING_TRIED);
    sandbox_try(app);
}

static void record_question(App *app, const char *path) {
    Problems problems = {0};
    Metric metric;
    if (!metric_read(&(Reader){desk_arena(app), &problems, NULL},
                     world_scenario(theatre_world(&app->theatre)), path, NULL, &metric)) {
        sandbox_refuse(app, first_error(desk_arena(app), &problems));
    } else if (metric.field == METRIC_MESSAGE_FATE) {
        sandbox_refuse(app, "a prediction is about a number, and a fate is a word");
    } else {
        record(app, metric);
    }
    problems_free(&problems);
}

bool sandbox_lesson_act(App *app, Action action) {
    switch (action.verb) {
    case VERB_RECORD_PAGE:
        record(app, (Metric){0});
        break;
    case VERB_RECORD_QUESTION:
        record_question(app, metric_picked(app, action.subject));
        break;
    case VERB_ASK_METRIC:
        overlay_prompt(app, "Metric", "Its path in the report, such as queues.orders.ready.", "",
                       action_of((Verb)action.subject, METRIC_TYPED));
        break;
    case VERB_TRY_LESSON:
        lesson_try(app);
        break;
    default:
        return false;
    }
    return true;
}

void lesson_tab_draw(App *app, Rect *column) {
    Ui *ui = &app->ui;
    const bool single = study_view(app)->runs.count == 1;
    const bool paged = json_count(list_get(desk_json(app), LIST_PAGES)) > 0;
    column_text(ui, column, pen_dim(ui, 13.5F),
                single
                    ? "What you publish or break is recorded. Pause at a moment that matters, and "
                      "make a page of it."
                    : "Stop comparing to record a page.",
                10);
    wide_button_draw(ui, column,
                     &(Button){.label = "Add a page up to here",
                               .icon = ICON_PLUS,
                               .action = action_of(VERB_RECORD_PAGE, 0),
                               .disabled = !single});
    wide_button_draw(ui, column,
                     &(Button){.label = "Ask about this moment",
                               .after = ICON_DOWN,
                               .action = action_with(VERB_MENU, MENU_METRIC, VERB_RECORD_QUESTION),
                               .disabled = !single});
    if (paged) {
        inspect_section(ui, column, "Pages");
        item_list_draw(app, column, LIST_PAGES);
        cut_top(column, 6);
        wide_button_draw(ui, column,
                         &(Button){BUTTON_PRIMARY, "Try the lesson", ICON_PLAY,
                                   .action = action_of(VERB_TRY_LESSON, 0)});
    }
    inspect_section(ui, column, "The file");
    form_draw(app, column);
}
