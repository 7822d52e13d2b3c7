/* The items of the editor's menus. */
#include <string.h>

#include "explain/expectation_text.h"
#include "sandbox/analysis/offered_metrics.h"
#include "sandbox/editing/edit_value.h"
#include "window/common/style.h"
#include "window/editor_ui/form_view.h"

/* Appends a field's choices. Each one's action is `pick`, with its position as the detail. */
static void choice_items(Ui *ui, const Editor *editor, MenuItems *items, const JsonPath *place,
                         const Json *chosen, Action pick, ActionKind type_value) {
    if (!choices_are_exhaustive(place)) {
        menu_add(items, "Type a value…", NULL, action_of(type_value, pick.subject));
    }
    Arena *arena = &ui->frame;
    const Json choices = value_choices(arena, editor_json(editor), place);
    ARRAY_EACH (const Json, choice, &choices.children) {
        pick.detail = choice - choices.children.items;
        const bool unnamed = choice->kind == JSON_STRING && !*choice->text;
        array_push(
            items,
            (MenuItem){value_to_text(arena, place->type, choice),
                       unnamed && strstr(place->key, "exchange") ? "the default exchange" : NULL,
                       pick, json_equal(choice, chosen)});
    }
}

static void value_menu(Ui *ui, const Editor *editor, MenuItems *items) {
    const int64_t row = editor->overlay->about;
    const JsonPath *place = editor_row_place(editor, row);
    const Json *value = json_path_get(editor_json(editor), place);
    choice_items(ui, editor, items, place, value, action_of(ACTION_PICK_VALUE, row),
                 ACTION_ASK_VALUE);
    if (!place->required) {
        array_push(items, (MenuItem){"Default", default_label(&ui->frame, place),
                                     action_with(ACTION_PICK_VALUE, row, DEFAULT_CHOICE), !value});
    }
    if (json_path_setting_name(&ui->frame, editor_json(editor), place) &&
        !json_path_has_key(place, "duration")) {
        array_push(items, (MenuItem){.label = "Try other values"});
        menu_add(items, "Compare two values", NULL, action_with(ACTION_VARY_ROW, row, TAB_COMPARE));
        menu_add(items, "Plot many values", NULL, action_with(ACTION_VARY_ROW, row, TAB_SWEEP));
    }
}

static void step_menu(const Editor *editor, MenuItems *items) {
    static const char *const HINTS[STEP_KIND_COUNT] = {
        [STEP_WORK] = "takes time",
        [STEP_ACK] = "sends basic.ack",
        [STEP_NACK] = "sends basic.nack",
        [STEP_REJECT] = "sends basic.reject",
        [STEP_EFFECT] = "sends an email, for example",
        [STEP_RECORD] = "saves the id in the inbox table",
        [STEP_PUBLISH] = "publishes the message again",
        [STEP_LOG] = "writes a line to the log",
        [STEP_IF] = "tests a condition",
        [STEP_THROW] = "throws an exception",
        [STEP_RETURN] = "ends the handler",
        [STEP_HANG] = "waits forever",
        [STEP_RETRY] = "runs steps again while they throw",
        [STEP_PAUSE] = "stops consuming for a while",
        [STEP_CLOSE_CHANNEL] = "closes the channel",
        [STEP_CRASH] = "crashes the process",
    };
    for (StepKind kind = 0; kind < STEP_KIND_COUNT; kind++) {
        menu_add(items, step_kind_name(kind), HINTS[kind],
                 action_with(ACTION_APPEND_STEP, editor->overlay->about, kind));
    }
}

static void add_fault_menu(Ui *ui, const Editor *editor, MenuItems *items) {
    for (FaultKind kind = 0; kind < FAULT_KIND_COUNT; kind++) {
        if (fault_example(&ui->frame, editor_json(editor), kind, 0)) {
            menu_add(items, fault_kind_name(kind), NULL,
                     action_with(ACTION_ADD_ITEM, LIST_FAULTS, kind));
        }
    }
}

static void setting_menu(Ui *ui, const Editor *editor, MenuItems *items) {
    Arena *arena = &ui->frame;
    const char *chosen = editor->variations.setting.path;
    PlaceList places = usual_settings(arena, editor_json(editor));
    for (uint32_t i = 0; i < places.count; i++) {
        const char *path = json_path_setting_name(arena, editor_json(editor), places.items[i]);
        array_push(items, (MenuItem){path_text(ui, path), NULL, action_of(ACTION_PICK_SETTING, i),
                                     chosen && strcmp(chosen, path) == 0});
    }
    array_free(&places);
}

static void compared_value_menu(Ui *ui, const Editor *editor, MenuItems *items) {
    const VariedSetting *setting = &editor->variations.setting;
    const int64_t side = editor->overlay->about;
    choice_items(ui, editor, items, setting->place, setting->sides[side],
                 action_of(ACTION_PICK_SIDE, side), ACTION_ASK_SIDE);
}

/* The menu's `about` is the ActionKind that takes the metric. */
static void metric_menu(Ui *ui, const Editor *editor, MenuItems *items) {
    const ActionKind kind = (ActionKind)editor->overlay->about;
    const World *world = playback_world(&editor->preview.playback);
    if (kind == ACTION_PLOT_METRIC) {
        menu_add(items, "throughput", "while messages are waiting",
                 action_of(kind, METRIC_THROUGHPUT));
    }
    menu_add(items, "Type another metric…", NULL, action_of(ACTION_ASK_METRIC, kind));
    Metrics metrics = metrics_most_relevant(&ui->frame, world);
    ARRAY_EACH (const Metric, metric, &metrics) {
        Text value = {0};
        if (kind == ACTION_RECORD_QUESTION) {
            metric_value_describe(&value, metric->field, world_metric(world, metric));
        }
        menu_add(items, path_text(ui, metric->path), text_for_frame(ui, &value),
                 action_of(kind, metric - metrics.items));
    }
    array_free(&metrics);
}

static void file_menu(const Editor *editor, MenuItems *items) {
    const Paths nearby = editor->file.nearby;
    menu_add(items, "Save", "Ctrl S", action_of(ACTION_SAVE, 2));
    menu_add(items, "Save as…", "Ctrl Shift S", action_of(ACTION_SAVE_AS, 0));
    menu_add(items, "Open…", "Ctrl O", action_of(ACTION_ASK_OPEN, 0));
    menu_add(items, "Export a picture or an animation…", "Ctrl E", action_of(ACTION_ASK_EXPORT, 0));
    menu_add(items, "Recover unsaved work…", NULL, action_of(ACTION_OFFER_RECOVERY, 0));
    if (nearby.count) {
        array_push(items, (MenuItem){.label = "Open from this folder"});
    }
    for (uint32_t i = 0; i < nearby.count; i++) {
        menu_add(items, path_name(nearby.items[i]), NULL, action_of(ACTION_OPEN_LISTED, i));
    }
}

void editor_menu(Ui *ui, const Editor *editor, MenuItems *items) {
    switch (editor->overlay->menu) {
    case MENU_FILE:
        file_menu(editor, items);
        break;
    case MENU_VALUE:
        value_menu(ui, editor, items);
        break;
    case MENU_STEP:
        step_menu(editor, items);
        break;
    case MENU_ADD_FAULT:
        add_fault_menu(ui, editor, items);
        break;
    case MENU_SETTING:
        setting_menu(ui, editor, items);
        break;
    case MENU_COMPARED_VALUE:
        compared_value_menu(ui, editor, items);
        break;
    default:
        metric_menu(ui, editor, items);
    }
}
