/* The actions of the Compare tab and the Sweep tab. */
#include "sandbox/editing/edit_value.h"
#include "window/editor/action_groups.h"

static void set_sweeping(Editor *editor, bool on) {
    editor->variations.sweeping = on;
    editor_restart_sweep(editor);
    editor->preview.playback.main_view =
        editor->preview.playback.player_view->plot ? VIEW_PLOT : VIEW_STAGE;
}

/* A comparison that cannot be run leaves the one before as it was. */
static void set_compare_mode(Editor *editor, CompareMode compare_mode,
                             const VariedSetting *before) {
    const CompareMode was = editor->variations.compare_mode;
    Problems problems = {0};
    editor->variations.compare_mode = compare_mode;
    const Json *bare =
        record_scenario_only(editor_arena(editor), "Sandbox", editor_scenario(editor));
    if (compare_mode &&
        !variations_comparison(&editor->variations, &editor->document, bare, &problems)) {
        editor->variations.compare_mode = was;
        editor->variations.setting = was == COMPARE_VALUES ? *before : editor->variations.setting;
        editor_refuse(editor, problems_first(&problems));
        problems_free(&problems);
        return;
    }
    overlay_close(editor->overlay);
    editor_update_preview(editor);
    editor->preview.playback.main_view = VIEW_STAGE;
}

static void vary_setting(Editor *editor, const JsonPath *place) {
    const VariedSetting before = editor->variations.setting;
    variations_pick_setting(&editor->variations, &editor->document, place);
    if (editor->form.tab == TAB_COMPARE) {
        editor->variations.sweeping = false;
        set_compare_mode(editor, COMPARE_VALUES, &before);
        editor_restart_sweep(editor);
    } else {
        const bool pinned = editor->variations.compare_mode == COMPARE_PINNED;
        set_compare_mode(editor, pinned ? COMPARE_PINNED : COMPARE_NOTHING, &before);
        set_sweeping(editor, true);
    }
}

static void vary_usual_setting(Editor *editor, int64_t index) {
    PlaceList places = usual_settings(editor_arena(editor), editor_json(editor));
    vary_setting(editor, places.items[index]);
    array_free(&places);
}

static void vary_row(Editor *editor, int64_t row, EditorTab tab) {
    editor_show_in_panel(editor, tab, NO_ITEM);
    vary_setting(editor, editor_row_place(editor, row));
}

static void set_compared_value(Editor *editor, int64_t side, const Json *value) {
    const VariedSetting before = editor->variations.setting;
    if (!value) {
        editor_refuse(editor, "Type a value.");
        return;
    }
    editor->variations.setting.sides[side] = value;
    set_compare_mode(editor, COMPARE_VALUES, &before);
}

static void set_sweep_plan(Editor *editor, SweepPlan plan) {
    Sweep probe = {0};
    sweep_begin(&probe, &plan, editor_scenario(editor));
    if (probe.trouble) {
        editor_refuse(editor, probe.trouble);
    } else {
        editor->variations.setting.plan = plan;
        overlay_close(editor->overlay);
        set_sweeping(editor, true);
    }
    sweep_free(&probe);
}

static bool act_on_sweep(Editor *editor, Action action) {
    SweepPlan plan = editor->variations.setting.plan;
    if (action.verb == ACTION_ASK_VALUES) {
        overlay_prompt(
            editor->overlay, plan.path,
            "Type from 2 to 16 values, with commas between them. Each value gets one run.",
            sweep_values_text(editor->ui, &editor->variations.setting),
            action_of(ACTION_TYPED_VALUES, 0));
    } else if (action.verb == ACTION_TYPED_VALUES) {
        plan.values = values_from_text(editor_arena(editor), editor->variations.setting.place->type,
                                       overlay_answer(editor->overlay));
        set_sweep_plan(editor, plan);
    } else if (action.verb == ACTION_PLOT_METRIC) {
        plan.metric = action.subject == METRIC_THROUGHPUT
                          ? NULL
                          : editor_picked_metric(editor, action.subject);
        set_sweep_plan(editor, plan);
    } else if (action.verb == ACTION_SWEEP_PREFETCH) {
        editor->variations.setting.plan.metric = NULL;
        vary_usual_setting(editor, 0);
    } else if (action.verb == ACTION_SWEEP) {
        set_sweeping(editor, action.subject);
    } else {
        return false;
    }
    return true;
}

bool variation_act(Editor *editor, Action action) {
    const JsonPath *place = editor->variations.setting.place;
    Arena *arena = editor_arena(editor);
    switch (action.verb) {
    case ACTION_PICK_SETTING:
        vary_usual_setting(editor, action.subject);
        break;
    case ACTION_VARY_ROW:
        vary_row(editor, action.subject, (EditorTab)action.detail);
        break;
    case ACTION_PICK_SIDE:
        set_compared_value(editor, action.subject,
                           value_choices(arena, editor_json(editor), place).children.items +
                               action.detail);
        break;
    case ACTION_ASK_SIDE:
        editor_ask_value(editor, place, editor->variations.setting.sides[action.subject],
                         action_of(ACTION_TYPED_SIDE, action.subject));
        break;
    case ACTION_TYPED_SIDE:
        set_compared_value(editor, action.subject,
                           value_from_text(arena, place->type, overlay_answer(editor->overlay)));
        break;
    case ACTION_PIN_SCENARIO:
        editor->variations.pinned = editor_scenario(editor);
        set_compare_mode(editor, COMPARE_PINNED, &editor->variations.setting);
        break;
    case ACTION_COMPARE:
        set_compare_mode(editor, (CompareMode)action.subject, &editor->variations.setting);
        break;
    default:
        return act_on_sweep(editor, action);
    }
    return true;
}
