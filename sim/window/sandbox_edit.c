/* What the editor's controls do, and their menus. An action names a row of the present form. */
#include <string.h>

#include "sandbox/edit.h"
#include "window/sandbox_state.h"

enum {
    LONGEST_TYPED_BYTES = 4000,
    NO_CHOICE = -1, /* picks the default */
};

static const Place *row_place(const App *app, int64_t row) {
    return desk_of(app)->form.rows.items[row].place;
}

static void set_value(App *app, const Place *place, const Json *value) {
    Arena *arena = desk_arena(app);
    sandbox_edit(app, edit_set(arena, desk_json(app), place_keep(arena, place), value),
                 ui_format(&app->ui, "%s %s", value ? "Set" : "Reset", place->key));
}

static void pick_value(App *app, const Place *place, int64_t choice) {
    const Json choices = value_choices(desk_arena(app), desk_json(app), place);
    set_value(app, place, choice == NO_CHOICE ? NULL : json_item(&choices, (uint32_t)choice));
}

void value_prompt(App *app, const Place *place, const Json *value, Action accept) {
    const char *spelled = value ? value_spelled(&app->ui.frame, place->type, value) : "";
    if (strlen(spelled) > LONGEST_TYPED_BYTES) {
        sandbox_refuse(app, "this value is too long to type here; change it in the file");
        return;
    }
    overlay_prompt(app, place->key, place->about ? place->about : "Leave it empty to remove it.",
                   spelled, accept);
}

void choice_items(App *app, MenuItems *items, const Place *place, const Json *chosen, Action pick) {
    Arena *arena = &app->ui.frame;
    const Json choices = value_choices(arena, desk_json(app), place);
    ARRAY_EACH (const Json, choice, &choices.children) {
        pick.detail = choice - choices.children.items;
        const bool unnamed = choice->kind == JSON_STRING && !*choice->text;
        array_push(items,
                   (MenuItem){value_spelled(arena, place->type, choice),
                              unnamed && strstr(place->key, "exchange") ? "the default one" : NULL,
                              pick, json_equal(choice, chosen)});
    }
}

void sandbox_value_menu(App *app, MenuItems *items) {
    const int64_t row = app->overlay.about;
    const Place *place = row_place(app, row);
    const Json *value = place_get(desk_json(app), place);
    if (!choices_are_all(place)) {
        array_push(items,
                   (MenuItem){.label = "Type a value…", .action = action_of(VERB_ASK_VALUE, row)});
    }
    choice_items(app, items, place, value, action_of(VERB_PICK_VALUE, row));
    if (!place->required) {
        array_push(items, (MenuItem){"Default", default_label(&app->ui.frame, place),
                                     action_with(VERB_PICK_VALUE, row, NO_CHOICE), !value});
    }
    if (place_path(&app->ui.frame, desk_json(app), place) && !place_is(place, "duration")) {
        array_push(items, (MenuItem){.label = "Try others"});
        array_push(items, (MenuItem){.label = "Compare two values",
                                     .action = action_with(VERB_TRY_ROW, row, TAB_COMPARE)});
        array_push(items, (MenuItem){.label = "Sweep it",
                                     .action = action_with(VERB_TRY_ROW, row, TAB_SWEEP)});
    }
}

void sandbox_step_menu(App *app, MenuItems *items) {
    static const char *const HINTS[STEP_KIND_COUNT] = {
        [STEP_WORK] = "takes time",
        [STEP_ACK] = "basic.ack",
        [STEP_NACK] = "basic.nack",
        [STEP_REJECT] = "basic.reject",
        [STEP_EFFECT] = "a side effect",
        [STEP_RECORD] = "the id, in the inbox",
        [STEP_PUBLISH] = "republishes it",
        [STEP_LOG] = "a line",
        [STEP_IF] = "a branch",
        [STEP_THROW] = "goes to on_error",
        [STEP_RETURN] = "ends the handler",
        [STEP_HANG] = "never ends",
        [STEP_CRASH] = "kills the process",
    };
    for (StepKind kind = 0; kind < STEP_KIND_COUNT; kind++) {
        array_push(items,
                   (MenuItem){step_kind_name(kind), HINTS[kind],
                              action_with(VERB_APPEND_STEP, app->overlay.about, kind), false});
    }
}

void sandbox_fault_menu(App *app, MenuItems *items) {
    for (FaultKind kind = 0; kind < FAULT_KIND_COUNT; kind++) {
        if (fault_example(&app->ui.frame, desk_json(app), kind, 0)) {
            array_push(items, (MenuItem){.label = fault_kind_name(kind),
                                         .action = action_with(VERB_ADD_ITEM, LIST_FAULTS, kind)});
        }
    }
}

/* A new fault strikes at the present time, or before the run has begun, a second into it. */
static void add_item(App *app, ListKind list, FaultKind kind) {
    Arena *arena = desk_arena(app);
    const Json *lesson = desk_json(app);
    const Item added = {list, json_count(list_get(lesson, list))};
    const Micros now_us = playhead_now_us(&app->theatre.playhead) / MILLISECOND * MILLISECOND;
    lesson = list == LIST_FAULTS
                 ? place_set(arena, lesson, item_place(arena, added),
                             fault_example(arena, lesson, kind, now_us ? now_us : SECOND))
                 : item_add(arena, lesson, list);
    if (sandbox_edit(app, lesson, ui_format(&app->ui, "Add the %s", list_noun(list)))) {
        sandbox_deselect(app);
        desk_of(app)->tab = TAB_BUILD;
        sandbox_open_item(app, added);
    }
}

static void remove_item(App *app) {
    const Item item = desk_of(app)->item;
    const Json *before = desk_json(app);
    const char *title = item_title(desk_arena(app), before, item);
    if (!sandbox_edit(app, item_remove(desk_arena(app), before, item),
                      ui_format(&app->ui, "Remove %s", title))) {
        return;
    }
    Text others = {0};
    for (ListKind list = 0; list < LIST_COUNT; list++) {
        const uint32_t gone = json_count(list_get(before, list)) -
                              json_count(list_get(desk_json(app), list)) - (list == item.list);
        if (gone) {
            text_format(&others, "%s %u %s%s", others.count ? " and" : ", with", gone,
                        list_noun(list), plural(gone));
        }
    }
    overlay_notice(app, "Removed %s%s", title, text_for_frame(&app->ui, &others));
    sandbox_deselect(app);
    sandbox_open_item(app, NO_ITEM);
}

static void append_step(App *app, const Place *steps, StepKind kind) {
    Arena *arena = desk_arena(app);
    steps = place_keep(arena, steps);
    const Place *added = place_at(arena, steps, json_count(place_get(desk_json(app), steps)));
    if (sandbox_edit(app, edit_add_step(arena, desk_json(app), steps, kind), "Add the step")) {
        desk_of(app)->open_step = added;
        app->ui.focused = app->ui.focused.verb ? action_of(VERB_SHIFT_STEP, -1) : app->ui.focused;
    }
}

/* Moves the open step that way, or with 0 removes it. */
static void shift_step(App *app, int direction) {
    Desk *desk = desk_of(app);
    Arena *arena = desk_arena(app);
    const Place *step = desk->open_step;
    if (!direction) {
        const Json *without = place_set(arena, desk_json(app), step, NULL);
        desk->open_step = sandbox_edit(app, without, "Remove the step") ? NULL : step;
    } else if (sandbox_edit(app, edit_move(arena, desk_json(app), step, direction),
                            "Move the step")) {
        desk->open_step = place_at(arena, step->parent, step->index + (uint32_t)direction);
    }
}

static void undo(App *app, int direction) {
    Document *document = &desk_of(app)->document;
    const char *what = document_edit_toward(document, direction);
    if (document_step(document, direction)) {
        overlay_notice(app, "%s: %s", direction < 0 ? "Undone" : "Redone", what);
        sandbox_show(app);
    }
}

static void set_version(App *app, Version version) {
    Arena *arena = desk_arena(app);
    const Json name = json_string(version_name(version));
    set_value(app, place_in(arena, place_in_scenario(arena, "broker"), "version"), &name);
}

static bool act_on_form(App *app, Action action) {
    Desk *desk = desk_of(app);
    const Place *place = row_place(app, action.subject);
    switch (action.verb) {
    case VERB_PICK_VALUE:
        pick_value(app, place, action.detail);
        break;
    case VERB_ASK_VALUE:
        value_prompt(app, place, place_get(desk_json(app), place),
                     action_of(VERB_TYPED_VALUE, action.subject));
        break;
    case VERB_TYPED_VALUE:
        set_value(app, place, value_typed(desk_arena(app), place->type, overlay_answer(app)));
        break;
    case VERB_OPEN_STEP:
        desk->open_step =
            desk->form.rows.items[action.subject].open ? NULL : place_keep(desk_arena(app), place);
        break;
    default:
        append_step(app, place, (StepKind)action.detail);
    }
    return true;
}

static void show_more(App *app, int64_t ordinal) {
    Desk *desk = desk_of(app);
    ARRAY_EACH (const FormRow, row, &desk->form.rows) {
        if (row->kind == FORM_MORE && ordinal-- == 0) {
            desk->more = row->open ? NULL : place_keep(desk_arena(app), row->place);
        }
    }
}

/* Which part of the editor shows. */
static bool navigate(App *app, Action action) {
    Desk *desk = desk_of(app);
    const bool in_form = desk->item.list != LIST_COUNT && !desk->selection.kind;
    if (action.verb == VERB_LEAVE && in_form && !overlay_is_open(&app->overlay)) {
        sandbox_open_item(app, NO_ITEM);
    } else if (action.verb == VERB_SANDBOX_TAB || action.verb == VERB_OPEN_ITEM) {
        const bool turns = action.verb == VERB_SANDBOX_TAB;
        desk->tab = turns ? (SandboxTab)action.subject : desk->tab;
        sandbox_deselect(app);
        sandbox_open_item(app, turns ? NO_ITEM
                                     : (Item){(ListKind)action.subject, (uint32_t)action.detail});
    } else if (action.verb == VERB_EDIT_SELECTION) {
        desk->editing = action.subject < 0 ? !desk->editing : action.subject;
        app->ui.scrolls[AREA_INSPECTOR] = (Scroll){0};
    } else if (action.verb == VERB_MORE_FIELDS) {
        show_more(app, action.subject);
    } else if (action.verb == VERB_UNFOLD) {
        desk->unfolded[action.subject] = !desk->unfolded[action.subject];
    } else {
        return false;
    }
    return true;
}

bool sandbox_edit_act(App *app, Action action) {
    if (action.verb >= VERB_PICK_VALUE && action.verb <= VERB_APPEND_STEP) {
        return act_on_form(app, action);
    }
    switch (action.verb) {
    case VERB_ADD_ITEM:
        add_item(app, (ListKind)action.subject, (FaultKind)action.detail);
        break;
    case VERB_REMOVE_ITEM:
        remove_item(app);
        break;
    case VERB_SHIFT_STEP:
        shift_step(app, (int)action.subject);
        break;
    case VERB_UNDO:
        undo(app, (int)action.subject);
        break;
    case VERB_SET_VERSION:
        set_version(app, (Version)action.subject);
        break;
    case VERB_WARNINGS:
        overlay_problems(app, "Warnings", &app->study.lesson->problems);
        break;
    case VERB_GO_ON: /* there is no page to go on to */
        app_act(app, action_of(VERB_PLAY, 0));
        break;
    default:
        return navigate(app, action);
    }
    return true;
}
