/* Drawing the Compare and Sweep tabs. */
#include "sandbox/edit.h"
#include "window/inspect.h"
#include "window/sandbox_state.h"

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
                   &(ValueBox){"Values", knob_values_text(app),
                               .action = action_of(VERB_ASK_VALUES, 0), .wide = true});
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
