/* The Compare tab and the Sweep tab. */
#include "sandbox/analysis/comparison.h"
#include "sandbox/editing/edit_value.h"
#include "window/common/style.h"
#include "window/editor_ui/form_view.h"

static void draw_setting(Ui *ui, const Editor *editor, Rect *column) {
    const VariedSetting *setting = &editor->variations.setting;
    value_box_draw(
        ui, column,
        &(ValueBox){"Setting", setting->path ? path_text(ui, setting->path) : "choose one",
                    !setting->path, action_of(ACTION_OPEN_MENU, MENU_SETTING),
                    "To use a setting that is not in this list, open its menu in the Build tab.",
                    true});
}

static void draw_compare_button(Ui *ui, const Editor *editor, Rect *column,
                                CompareMode compare_mode, const char *label) {
    const bool on = editor->variations.compare_mode == compare_mode;
    wide_button_draw(
        ui, column,
        &(Button){on ? BUTTON_PLAIN : BUTTON_PRIMARY, on ? "Stop comparing" : label,
                  .action = action_with(ACTION_COMPARE, on ? COMPARE_NOTHING : compare_mode,
                                        compare_mode)});
}

static void draw_difference(Ui *ui, Rect *column, TextStyle pen, const char *const cells[3]) {
    Rect row = cut_top(column, 22);
    label_draw(ui, cut_right(&row, 62), ALIGN_RIGHT, pen, cells[2]);
    label_draw(ui, cut_right(&row, 62), ALIGN_RIGHT, pen, cells[1]);
    label_draw(ui, row, ALIGN_LEFT, pen_dim(ui, 13), cells[0]);
}

static void draw_differences(Ui *ui, const Editor *editor, Rect *column) {
    const PageRun *runs = editor->preview.playback.player_view->runs.items;
    MetricDifferences found = differences_between(&ui->frame, history_world(runs[0].history),
                                                  history_world(runs[1].history));
    column_section(ui, column, "How they differ now");
    draw_difference(ui, column, pen_dim(ui, 12.5F),
                    found.count ? (const char *[]){" ", "first", "second"}
                                : (const char *[]){"They are the same.", "", ""});
    ARRAY_EACH (const MetricDifference, difference, &found) {
        draw_difference(ui, column, (TextStyle){FACE_MONO, 12.5F, ui->palette->text},
                        (const char *[]){path_text(ui, difference->path),
                                         ui_format(ui, "%.0f", difference->values[0]),
                                         ui_format(ui, "%.0f", difference->values[1])});
    }
    array_free(&found);
}

void compare_tab_draw(Ui *ui, const Editor *editor, Rect *column) {
    const VariedSetting *setting = &editor->variations.setting;
    column_text(ui, column, pen_dim(ui, 13.5F),
                "Watch two runs at the same time. Both get the same messages.", 0);
    column_section(ui, column, "Two values");
    draw_setting(ui, editor, column);
    for (int side = 0; side < 2 && setting->place; side++) {
        value_box_draw(
            ui, column,
            &(ValueBox){side ? "Second" : "First",
                        value_to_text(&ui->frame, setting->place->type, setting->sides[side]),
                        .action = action_with(ACTION_OPEN_MENU, MENU_COMPARED_VALUE, side),
                        .wide = true});
    }
    if (setting->place) {
        cut_top(column, 6);
        draw_compare_button(ui, editor, column, COMPARE_VALUES, "Compare them");
    }
    column_section(ui, column, "Before and after");
    column_text(ui, column, pen_dim(ui, 13.5F),
                "Pin the scenario to keep a copy of it. Then make changes in the Build tab, and "
                "compare the two.",
                10);
    wide_button_draw(
        ui, column,
        &(Button){.label = editor->variations.pinned ? "Pin it again" : "Pin this scenario",
                  .action = action_of(ACTION_PIN_SCENARIO, 0)});
    if (editor->variations.pinned) {
        draw_compare_button(ui, editor, column, COMPARE_PINNED, "Compare with the pinned one");
    }
    if (editor->preview.playback.player_view->runs.count == 2) {
        draw_differences(ui, editor, column);
    }
}

static void draw_progress(Ui *ui, Rect *column, const Sweep *sweep) {
    if (sweep->trouble) {
        column_text(ui, column, (TextStyle){FACE_REGULAR, 13.5F, ui->palette->harm},
                    sentence_text(ui, sweep->trouble), 8);
    }
    if (sweep_running(sweep)) {
        column_text(ui, column, pen_dim(ui, 13.5F),
                    ui_format(ui, "Run %u of %u…", sweep->done + 1, sweep->plot.point_count), 4);
        meter_draw(ui, cut_top(column, 6), (float)sweep->done / (float)sweep->plot.point_count,
                   ui->palette->card, ui->palette->action);
    }
}

void sweep_tab_draw(Ui *ui, const Editor *editor, Rect *column) {
    const VariedSetting *setting = &editor->variations.setting;
    column_text(ui, column, pen_dim(ui, 13.5F),
                "A sweep runs the scenario once for each value of a setting, and plots the "
                "results. The plot changes when you edit the scenario.",
                10);
    wide_button_draw(
        ui, column,
        &(Button){BUTTON_PRIMARY, "Throughput against prefetch",
                  .action = action_of(ACTION_SWEEP_PREFETCH, 0),
                  .disabled = !item_get(editor_json(editor), (LessonItem){LIST_CONSUMERS, 0})});
    column_section(ui, column, "Or choose your own plot");
    draw_setting(ui, editor, column);
    if (!setting->place) {
        return;
    }
    value_box_draw(ui, column,
                   &(ValueBox){"Values", sweep_values_text(ui, setting),
                               .action = action_of(ACTION_ASK_VALUES, 0), .wide = true});
    value_box_draw(
        ui, column,
        &(ValueBox){"Metric",
                    setting->plan.metric ? path_text(ui, setting->plan.metric) : "throughput",
                    .action = action_with(ACTION_OPEN_MENU, MENU_METRIC, ACTION_PLOT_METRIC),
                    .tip = "acklab measures this at the end of each run.", .wide = true});
    cut_top(column, 6);
    wide_button_draw(ui, column,
                     &(Button){.label = editor->variations.sweeping ? "Remove the plot" : "Plot it",
                               .action = action_of(ACTION_SWEEP, !editor->variations.sweeping)});
    draw_progress(ui, column, &editor->variations.sweep);
}
