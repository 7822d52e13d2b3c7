/* The Compare and Sweep tabs. */
#include <string.h>

#include "base/number.h"
#include "sandbox/edit.h"
#include "scenario/read.h"
#include "window/inspect.h"
#include "window/sandbox_state.h"

enum {
    ENTRIES_IN_MENU = 6, /* of each list; the others are reached from their own forms */
    LONGEST_LABEL_BYTES = 200,
    MODERATE_CHOICES = 6,
};

typedef ARRAY(const Place *) Places;

static void add_settings(Places *places, Arena *arena, Item item, const char *const *keys) {
    for (; *keys; keys++) {
        array_push(places, place_in(arena, item_place(arena, item), *keys));
    }
}

/* The settings that are most often tried. The caller owns the array. */
static Places usual_settings(Arena *arena, const Json *lesson) {
    static const struct {
        ListKind list;
        const char *keys[5];
    } USUAL[] = {
        {LIST_CONSUMERS, {"prefetch", "instances", "concurrency", "auto_ack"}},
        {LIST_QUEUES, {"type"}},
        {LIST_PUBLISHERS, {"count", "every", "confirms"}},
    };
    Places places = {0};
    for (int i = 0; i < 3; i++) {
        const ListKind list = USUAL[i].list;
        for (uint32_t at = 0; at < MIN(json_count(list_get(lesson, list)), ENTRIES_IN_MENU); at++) {
            add_settings(&places, arena, (Item){list, at}, USUAL[i].keys);
        }
    }
    array_push(&places, place_in(arena, place_in_scenario(arena, "broker"), "version"));
    array_push(&places, place_in_scenario(arena, "latency"));
    for (uint32_t i = 0; i < places.count; i++) {
        places.items[i] = place_as_written(arena, lesson, places.items[i]);
    }
    return places;
}

void sandbox_setting_menu(App *app, MenuItems *items) {
    Arena *arena = &app->ui.frame;
    const char *chosen = desk_of(app)->knob.path;
    Places places = usual_settings(arena, desk_json(app));
    for (uint32_t i = 0; i < places.count; i++) {
        const char *path = place_path(arena, desk_json(app), places.items[i]);
        array_push(items,
                   (MenuItem){path_text(&app->ui, path), NULL, action_of(VERB_PICK_SETTING, i),
                              chosen && strcmp(chosen, path) == 0});
    }
    array_free(&places);
}

/* The first side is as the scenario has it, and the second a moderate choice that differs. */
static void pick_knob(App *app, const Place *place) {
    Arena *arena = desk_arena(app);
    Knob *knob = &desk_of(app)->knob;
    const Json *choices = json_keep(arena, value_choices(arena, desk_json(app), place));
    const Json *own = place_get(desk_json(app), place);
    *knob = (Knob){place_keep(arena, place), place_path(arena, desk_json(app), place),
                   .plan = {.values = *choices, .metric = knob->plan.metric}};
    knob->plan.path = knob->path;
    knob->plan.values.children.count = MIN(choices->children.count, MOST_PLOT_POINTS);
    knob->sides[0] = knob->sides[1] = own ? own : json_item(choices, 0);
    for (uint32_t i = 0; i < MIN(choices->children.count, MODERATE_CHOICES); i++) {
        const Json *choice = json_item(choices, i);
        knob->sides[1] = json_equal(choice, knob->sides[0]) ? knob->sides[1] : choice;
    }
    if (place_is(place, "prefetch")) { /* 0 means no limit, and so belongs at neither end */
        knob->plan.values = json_splice(arena, choices, 0, 1, NULL);
    }
}

static Variant variant_of(App *app, const Json *value) {
    Arena *arena = desk_arena(app);
    const Knob *knob = &desk_of(app)->knob;
    const char *spelled = value_spelled(arena, knob->place->type, value);
    return (Variant){strlen(spelled) < LONGEST_LABEL_BYTES
                         ? arena_format(arena, "%s %s", knob->place->key, spelled)
                         : knob->place->key,
                     scenario_with(arena, json_get(desk_json(app), "scenario"), knob->path, value)};
}

/* NULL after giving the reason why the comparison cannot be run. */
static const Json *comparison(App *app, const Json *bare, const char **reason) {
    const Desk *desk = desk_of(app);
    Variant variants[2] = {{"Pinned", desk->pinned}, {"Now", json_get(bare, "scenario")}};
    for (int i = 0; i < 2 && desk->comparing == COMPARING_VALUES; i++) {
        variants[i] = variant_of(app, desk->knob.sides[i]);
    }
    if (!variants[0].scenario || !variants[1].scenario) {
        *reason = arena_format(desk_arena(app), "there is no %s any more", desk->knob.path);
        return NULL;
    }
    const Json *json = comparison_lesson(desk_arena(app), bare, variants);
    Lesson *lesson = lesson_from_json("Sandbox", json);
    *reason = first_error(desk_arena(app), &lesson->problems);
    lesson_free(lesson);
    return *reason ? NULL : json;
}

const Json *trial_lesson(App *app, const Json *bare) {
    Desk *desk = desk_of(app);
    const char *reason = NULL;
    const Json *json = desk->comparing ? comparison(app, bare, &reason) : bare;
    if (!json) {
        desk->comparing = COMPARING_NOTHING;
        overlay_notice(app, "The comparison has ended: %s", reason);
    }
    return json ? json : bare;
}

void trial_resweep(App *app) {
    Desk *desk = desk_of(app);
    sweep_free(&desk->sweep);
    if (desk->sweeping) {
        sweep_begin(&desk->sweep, &desk->knob.plan, json_get(desk_json(app), "scenario"));
    }
    player_show_plot(app->study.player, desk->sweep.plot.point_count ? &desk->sweep.plot : NULL);
    theatre_sync(&app->theatre, study_view(app));
}

static void sweep(App *app, bool on) {
    desk_of(app)->sweeping = on;
    trial_resweep(app);
    app->theatre.view = study_view(app)->plot ? VIEW_PLOT : VIEW_STAGE;
}

/* A comparison that cannot be run leaves the one before as it was. */
static void compare(App *app, Comparing comparing, const Knob *before) {
    Desk *desk = desk_of(app);
    const Comparing was = desk->comparing;
    const char *reason = NULL;
    desk->comparing = comparing;
    const Json *bare =
        record_bare(desk_arena(app), "Sandbox", json_get(desk_json(app), "scenario"));
    if (comparing && !comparison(app, bare, &reason)) {
        desk->comparing = was;
        desk->knob = was == COMPARING_VALUES ? *before : desk->knob;
        sandbox_refuse(app, reason);
        return;
    }
    overlay_close(app);
    sandbox_show(app);
    app->theatre.view = VIEW_STAGE;
}

static void try_setting(App *app, const Place *place) {
    Desk *desk = desk_of(app);
    const Knob before = desk->knob;
    pick_knob(app, place);
    if (desk->tab == TAB_COMPARE) {
        desk->sweeping = false;
        compare(app, COMPARING_VALUES, &before);
        trial_resweep(app);
    } else {
        compare(app, desk->comparing == COMPARING_PINNED ? COMPARING_PINNED : COMPARING_NOTHING,
                &before);
        sweep(app, true);
    }
}

static void pick_usual(App *app, int64_t index) {
    Places places = usual_settings(desk_arena(app), desk_json(app));
    try_setting(app, places.items[index]);
    array_free(&places);
}

static void try_row(App *app, int64_t row, SandboxTab tab) {
    Desk *desk = desk_of(app);
    desk->tab = tab;
    desk->selection = app->theatre.selection = (Selection){0};
    sandbox_open_item(app, NO_ITEM);
    try_setting(app, desk->form.rows.items[row].place);
}

static void set_side(App *app, int64_t side, const Json *value) {
    Desk *desk = desk_of(app);
    const Knob before = desk->knob;
    if (!value) {
        sandbox_refuse(app, "give a value");
        return;
    }
    desk->knob.sides[side] = value;
    compare(app, COMPARING_VALUES, &before);
}

void sandbox_side_menu(App *app, MenuItems *items) {
    const Knob *knob = &desk_of(app)->knob;
    const int64_t side = app->overlay.about;
    if (!choices_are_all(knob->place)) {
        array_push(items,
                   (MenuItem){.label = "Type a value…", .action = action_of(VERB_ASK_SIDE, side)});
    }
    choice_items(app, items, knob->place, knob->sides[side], action_of(VERB_PICK_SIDE, side));
}

static const char *values_text(App *app) {
    const Knob *knob = &desk_of(app)->knob;
    Text text = {0};
    ARRAY_EACH (const Json, value, &knob->plan.values.children) {
        text_format(&text, "%s%s", text.count ? ", " : "",
                    value_spelled(&app->ui.frame, knob->place->type, value));
    }
    return text_for_frame(&app->ui, &text);
}

static void set_plan(App *app, SweepPlan plan) {
    Sweep trial = {0};
    sweep_begin(&trial, &plan, json_get(desk_json(app), "scenario"));
    if (trial.trouble) {
        sandbox_refuse(app, trial.trouble);
    } else {
        desk_of(app)->knob.plan = plan;
        overlay_close(app);
        sweep(app, true);
    }
    sweep_free(&trial);
}

static bool act_on_sweep(App *app, Action action) {
    Desk *desk = desk_of(app);
    SweepPlan plan = desk->knob.plan;
    if (action.verb == VERB_ASK_VALUES) {
        overlay_prompt(app, plan.path, "From 2 to 16 values, with commas between: one run each.",
                       values_text(app), action_of(VERB_TYPED_VALUES, 0));
    } else if (action.verb == VERB_TYPED_VALUES) {
        plan.values = values_typed(desk_arena(app), desk->knob.place->type, overlay_answer(app));
        set_plan(app, plan);
    } else if (action.verb == VERB_PLOT_METRIC) {
        plan.metric =
            action.subject == METRIC_THROUGHPUT ? NULL : metric_picked(app, action.subject);
        set_plan(app, plan);
    } else if (action.verb == VERB_THROUGHPUT) {
        desk->knob.plan.metric = NULL;
        pick_usual(app, 0);
    } else if (action.verb == VERB_SWEEP) {
        sweep(app, action.subject);
    } else {
        return false;
    }
    return true;
}

bool sandbox_trial_act(App *app, Action action) {
    Desk *desk = desk_of(app);
    const Place *place = desk->knob.place;
    Arena *arena = desk_arena(app);
    switch (action.verb) {
    case VERB_PICK_SETTING:
        pick_usual(app, action.subject);
        break;
    case VERB_TRY_ROW:
        try_row(app, action.subject, (SandboxTab)action.detail);
        break;
    case VERB_PICK_SIDE:
        set_side(app, action.subject,
                 value_choices(arena, desk_json(app), place).children.items + action.detail);
        break;
    case VERB_ASK_SIDE:
        value_prompt(app, place, desk->knob.sides[action.subject],
                     action_of(VERB_TYPED_SIDE, action.subject));
        break;
    case VERB_TYPED_SIDE:
        set_side(app, action.subject, value_typed(arena, place->type, overlay_answer(app)));
        break;
    case VERB_PIN:
        desk->pinned = json_get(desk_json(app), "scenario");
        compare(app, COMPARING_PINNED, &desk->knob);
        break;
    case VERB_COMPARE:
        compare(app, (Comparing)action.subject, &desk->knob);
        break;
    default:
        return act_on_sweep(app, action);
    }
    return true;
}

static void draw_setting(App *app, Rect *column) {
    const Knob *knob = &desk_of(app)->knob;
    value_box_draw(&app->ui, column,
                   &(ValueBox){"Setting",
                               knob->path ? path_text(&app->ui, knob->path) : "choose one",
                               !knob->path, action_of(VERB_MENU, MENU_SETTING),
                               "For any other, open its menu under Build.", true});
}

static void draw_switch(App *app, Rect *column, Comparing comparing, const char *label) {
    const bool on = desk_of(app)->comparing == comparing;
    wide_button_draw(&app->ui, column,
                     &(Button){on ? BUTTON_PLAIN : BUTTON_PRIMARY, on ? "Stop comparing" : label,
                               .action = action_with(
                                   VERB_COMPARE, on ? COMPARING_NOTHING : comparing, comparing)});
}

static void draw_difference(Ui *ui, Rect *column, Pen pen, const char *const cells[3]) {
    Rect row = cut_top(column, 22);
    label_draw(ui, cut_right(&row, 62), ALIGN_RIGHT, pen, cells[2]);
    label_draw(ui, cut_right(&row, 62), ALIGN_RIGHT, pen, cells[1]);
    label_draw(ui, row, ALIGN_LEFT, pen_dim(ui, 13), cells[0]);
}

static void draw_differences(App *app, Rect *column) {
    Ui *ui = &app->ui;
    const Run *runs = study_view(app)->runs.items;
    Differences found = differences_between(&ui->frame, history_world(runs[0].history),
                                            history_world(runs[1].history));
    inspect_section(ui, column, "Where they differ now");
    draw_difference(ui, column, pen_dim(ui, 12.5F),
                    found.count ? (const char *[]){" ", "first", "second"}
                                : (const char *[]){"Nowhere.", "", ""});
    ARRAY_EACH (const Difference, difference, &found) {
        draw_difference(ui, column, (Pen){FACE_MONO, 12.5F, ui->palette->text},
                        (const char *[]){path_text(ui, difference->path),
                                         ui_format(ui, "%.0f", difference->values[0]),
                                         ui_format(ui, "%.0f", difference->values[1])});
    }
    array_free(&found);
}

void compare_tab_draw(App *app, Rect *column) {
    Ui *ui = &app->ui;
    const Desk *desk = desk_of(app);
    const Knob *knob = &desk->knob;
    column_text(ui, column, pen_dim(ui, 13.5F), "Two runs, on one workload and one clock.", 0);
    inspect_section(ui, column, "Two values");
    draw_setting(app, column);
    for (int side = 0; side < 2 && knob->place; side++) {
        value_box_draw(ui, column,
                       &(ValueBox){side ? "Second" : "First",
                                   value_spelled(&ui->frame, knob->place->type, knob->sides[side]),
                                   .action = action_with(VERB_MENU, MENU_SIDE, side),
                                   .wide = true});
    }
    if (knob->place) {
        cut_top(column, 6);
        draw_switch(app, column, COMPARING_VALUES, "Compare them");
    }
    inspect_section(ui, column, "Before and after");
    column_text(ui, column, pen_dim(ui, 13.5F),
                "Pin the scenario as it is. Whatever you then change under Build runs beside it.",
                10);
    wide_button_draw(ui, column,
                     &(Button){.label = desk->pinned ? "Pin it again" : "Pin this scenario",
                               .action = action_of(VERB_PIN, 0)});
    if (desk->pinned) {
        draw_switch(app, column, COMPARING_PINNED, "Compare with the pinned one");
    }
    if (study_view(app)->runs.count == 2) {
        draw_differences(app, column);
    }
}

static void draw_progress(Ui *ui, Rect *column, const Sweep *sweep) {
    if (sweep->trouble) {
        column_text(ui, column, (Pen){FACE_REGULAR, 13.5F, ui->palette->harm},
                    sentence_text(ui, sweep->trouble), 8);
    }
    if (sweep_running(sweep)) {
        column_text(ui, column, pen_dim(ui, 13.5F),
                    ui_format(ui, "Run %u of %u…", sweep->done + 1, sweep->plot.point_count), 4);
        meter_draw(ui, cut_top(column, 6), (float)sweep->done / (float)sweep->plot.point_count,
                   ui->palette->card, ui->palette->action);
    }
}

void sweep_tab_draw(App *app, Rect *column) {
    Ui *ui = &app->ui;
    const Desk *desk = desk_of(app);
    const Knob *knob = &desk->knob;
    column_text(ui, column, pen_dim(ui, 13.5F),
                "One run for each value of a setting. The plot follows your edits.", 10);
    wide_button_draw(ui, column,
                     &(Button){BUTTON_PRIMARY, "Throughput against prefetch",
                               .action = action_of(VERB_THROUGHPUT, 0),
                               .disabled = !item_get(desk_json(app), (Item){LIST_CONSUMERS, 0})});
    inspect_section(ui, column, "Or your own");
    draw_setting(app, column);
    if (!knob->place) {
        return;
    }
    value_box_draw(ui, column,
                   &(ValueBox){"Values", values_text(app), .action = action_of(VERB_ASK_VALUES, 0),
                               .wide = true});
    value_box_draw(ui, column,
                   &(ValueBox){"Metric",
                               knob->plan.metric ? path_text(ui, knob->plan.metric) : "throughput",
                               .action = action_with(VERB_MENU, MENU_METRIC, VERB_PLOT_METRIC),
                               .tip = "Measured as each run ends.", .wide = true});
    cut_top(column, 6);
    wide_button_draw(ui, column,
                     &(Button){.label = desk->sweeping ? "Remove the plot" : "Plot it",
                               .action = action_of(VERB_SWEEP, !desk->sweeping)});
    draw_progress(ui, column, &desk->sweep);
}
