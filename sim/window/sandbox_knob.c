/* What the Compare and Sweep tabs do: trying other values of one setting, the knob. */
#include <string.h>

#include "base/number.h"
#include "sandbox/edit.h"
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
                     scenario_with(arena, desk_scenario(app), knob->path, value)};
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

const Json *knob_lesson(App *app, const Json *bare) {
    Desk *desk = desk_of(app);
    const char *reason = NULL;
    const Json *json = desk->comparing ? comparison(app, bare, &reason) : bare;
    if (!json) {
        desk->comparing = COMPARING_NOTHING;
        overlay_notice(app, "The comparison has ended: %s", reason);
    }
    return json ? json : bare;
}

void knob_resweep(App *app) {
    Desk *desk = desk_of(app);
    sweep_free(&desk->sweep);
    if (desk->sweeping) {
        sweep_begin(&desk->sweep, &desk->knob.plan, desk_scenario(app));
    }
    player_show_plot(app->study.player, desk->sweep.plot.point_count ? &desk->sweep.plot : NULL);
    theatre_sync(&app->theatre, study_view(app));
}

static void sweep(App *app, bool on) {
    desk_of(app)->sweeping = on;
    knob_resweep(app);
    app->theatre.view = study_view(app)->plot ? VIEW_PLOT : VIEW_STAGE;
}

/* A comparison that cannot be run leaves the one before as it was. */
static void compare(App *app, Comparing comparing, const Knob *before) {
    Desk *desk = desk_of(app);
    const Comparing was = desk->comparing;
    const char *reason = NULL;
    desk->comparing = comparing;
    const Json *bare = record_bare(desk_arena(app), "Sandbox", desk_scenario(app));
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
        knob_resweep(app);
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
    sandbox_deselect(app);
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

const char *knob_values_text(App *app) {
    const Knob *knob = &desk_of(app)->knob;
    Text text = {0};
    ARRAY_EACH (const Json, value, &knob->plan.values.children) {
        text_format(&text, "%s%s", text.count ? ", " : "",
                    value_spelled(&app->ui.frame, knob->place->type, value));
    }
    return text_for_frame(&app->ui, &text);
}

static void set_plan(App *app, SweepPlan plan) {
    Sweep probe = {0};
    sweep_begin(&probe, &plan, desk_scenario(app));
    if (probe.trouble) {
        sandbox_refuse(app, probe.trouble);
    } else {
        desk_of(app)->knob.plan = plan;
        overlay_close(app);
        sweep(app, true);
    }
    sweep_free(&probe);
}

static bool act_on_sweep(App *app, Action action) {
    Desk *desk = desk_of(app);
    SweepPlan plan = desk->knob.plan;
    if (action.verb == VERB_ASK_VALUES) {
        overlay_prompt(app, plan.path, "From 2 to 16 values, with commas between: one run each.",
                       knob_values_text(app), action_of(VERB_TYPED_VALUES, 0));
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

bool sandbox_knob_act(App *app, Action action) {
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
        desk->pinned = desk_scenario(app);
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
