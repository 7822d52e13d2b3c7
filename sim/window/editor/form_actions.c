/* The actions of the editor's lists and forms. */
#include <string.h>

#include "sandbox/editing/edit_value.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"
#include "window/editor/binding_drag.h"
#include "window/session/actions.h"

enum {
    LONGEST_TYPED_BYTES = 4000,
};

static void set_value(Editor *editor, const JsonPath *place, const Json *value) {
    Arena *arena = editor_arena(editor);
    editor_commit(editor, edit_set(arena, editor_json(editor), json_path_copy(arena, place), value),
                  ui_format(editor->ui, value ? "Set %s" : "Reset %s", place->key));
}

static void pick_value(Editor *editor, const JsonPath *place, int64_t choice) {
    const Json choices = value_choices(editor_arena(editor), editor_json(editor), place);
    set_value(editor, place,
              choice == DEFAULT_CHOICE ? NULL : json_item(&choices, (uint32_t)choice));
}

void editor_ask_value(Editor *editor, const JsonPath *place, const Json *value, Action accept) {
    const char *text = value ? value_to_text(&editor->ui->frame, place->type, value) : "";
    if (strlen(text) > LONGEST_TYPED_BYTES) {
        editor_refuse(editor, "This value is too long to type here. Change it in the file.");
        return;
    }
    overlay_prompt(editor->overlay, place->key,
                   place->about ? place->about : "Leave it empty to remove it.", text, accept);
}

/* A new fault happens at the present time. If the run has not begun, it happens after a second. */
static void add_item(Editor *editor, LessonListKind list, FaultKind kind) {
    Arena *arena = editor_arena(editor);
    const Json *lesson = editor_json(editor);
    const LessonItem added = {list, json_count(list_get(lesson, list))};
    const Micros now_us =
        playhead_now_us(&editor->preview.playback.playhead) / MILLISECOND * MILLISECOND;
    lesson = list == LIST_FAULTS
                 ? json_path_set(arena, lesson, item_json_path(arena, added),
                                 fault_example(arena, lesson, kind, now_us ? now_us : SECOND))
                 : item_add(arena, lesson, list);
    if (editor_commit(editor, lesson, ui_format(editor->ui, "Add the %s", list_noun(list)))) {
        editor_show_in_panel(editor, TAB_BUILD, added);
    }
}

static void remove_item(Editor *editor) {
    const LessonItem item = editor->form.item;
    const Json *before = editor_json(editor);
    const char *title = item_title(editor_arena(editor), before, item);
    if (!editor_commit(editor, item_remove(editor_arena(editor), before, item),
                       ui_format(editor->ui, "Remove %s", title))) {
        return;
    }
    Text others = {0};
    for (LessonListKind list = 0; list < LIST_COUNT; list++) {
        const uint32_t gone = json_count(list_get(before, list)) -
                              json_count(list_get(editor_json(editor), list)) - (list == item.list);
        if (gone) {
            text_format(&others, "%s%u %s", others.count ? ", " : "", gone,
                        gone == 1 ? list_noun(list) : list_key(list));
        }
    }
    if (others.count) {
        overlay_notice(editor->overlay, "You removed %s. acklab also removed what needed it: %s.",
                       title, text_for_frame(editor->ui, &others));
    } else {
        overlay_notice(editor->overlay, "You removed %s.", title);
    }
    editor_show_in_panel(editor, editor->form.tab, NO_ITEM);
}

static void append_step(Editor *editor, const JsonPath *steps, StepKind kind) {
    Arena *arena = editor_arena(editor);
    steps = json_path_copy(arena, steps);
    const JsonPath *added =
        json_path_item(arena, steps, json_count(json_path_get(editor_json(editor), steps)));
    if (editor_commit(editor, edit_add_step(arena, editor_json(editor), steps, kind),
                      "Add the step")) {
        editor->form.open_step = added;
        editor->ui->focused =
            editor->ui->focused.verb ? action_of(ACTION_SHIFT_STEP, -1) : editor->ui->focused;
    }
}

/* Moves the open step that way, or with 0 removes it. */
static void move_or_remove_step(Editor *editor, int direction) {
    Arena *arena = editor_arena(editor);
    const JsonPath *step = editor->form.open_step;
    if (!direction) {
        const Json *without = json_path_set(arena, editor_json(editor), step, NULL);
        editor->form.open_step = editor_commit(editor, without, "Remove the step") ? NULL : step;
    } else if (editor_commit(editor, edit_move(arena, editor_json(editor), step, direction),
                             "Move the step")) {
        editor->form.open_step =
            json_path_item(arena, step->parent, step->index + (uint32_t)direction);
    }
}

static void undo(Editor *editor, int direction) {
    Document *document = &editor->document;
    const char *what = document_undo_label(document, direction);
    if (document_undo_or_redo(document, direction)) {
        overlay_notice(editor->overlay, direction < 0 ? "Undone: %s" : "Redone: %s", what);
        editor_update_preview(editor);
    }
}

static void set_version(Editor *editor, Version version) {
    Arena *arena = editor_arena(editor);
    const Json name = json_string(version_name(version));
    set_value(editor, json_path_member(arena, json_path_in_scenario(arena, "broker"), "version"),
              &name);
}

static bool act_on_form(Editor *editor, Action action) {
    const JsonPath *place = editor_row_place(editor, action.subject);
    switch (action.verb) {
    case ACTION_PICK_VALUE:
        pick_value(editor, place, action.detail);
        break;
    case ACTION_ASK_VALUE:
        editor_ask_value(editor, place, json_path_get(editor_json(editor), place),
                         action_of(ACTION_TYPED_VALUE, action.subject));
        break;
    case ACTION_TYPED_VALUE:
        set_value(
            editor, place,
            value_from_text(editor_arena(editor), place->type, overlay_answer(editor->overlay)));
        break;
    case ACTION_OPEN_STEP:
        editor->form.open_step = editor->form.fields.rows.items[action.subject].open
                                     ? NULL
                                     : json_path_copy(editor_arena(editor), place);
        break;
    default:
        append_step(editor, place, (StepKind)action.detail);
    }
    return true;
}

static void toggle_more_fields(Editor *editor, int64_t ordinal) {
    ARRAY_EACH (const FormRow, row, &editor->form.fields.rows) {
        if (row->kind == FORM_MORE && ordinal-- == 0) {
            editor->form.expanded =
                row->open ? NULL : json_path_copy(editor_arena(editor), row->place);
        }
    }
}

/* The actions that choose which part of the editor is shown. */
static bool act_on_panel(Editor *editor, Action action) {
    const bool in_form = editor->form.item.list != LIST_COUNT && !editor->form.selection.kind;
    if (action.verb == ACTION_ESCAPE && in_form && !overlay_is_open(editor->overlay)) {
        editor_show_in_panel(editor, editor->form.tab, NO_ITEM);
    } else if (action.verb == ACTION_EDITOR_TAB) {
        editor_show_in_panel(editor, (EditorTab)action.subject, NO_ITEM);
    } else if (action.verb == ACTION_OPEN_ITEM) {
        editor_show_in_panel(editor, editor->form.tab,
                             (LessonItem){(LessonListKind)action.subject, (uint32_t)action.detail});
    } else if (action.verb == ACTION_EDIT_SELECTION) {
        editor->form.editing = action.subject < 0 ? !editor->form.editing : action.subject;
        editor->ui->scrolls[SCROLL_INSPECTOR] = (Scroll){0};
    } else if (action.verb == ACTION_MORE_FIELDS) {
        toggle_more_fields(editor, action.subject);
    } else if (action.verb == ACTION_EXPAND_LIST) {
        editor->form.list_expanded[action.subject] = !editor->form.list_expanded[action.subject];
    } else {
        return false;
    }
    return true;
}

bool form_act(Editor *editor, Action action) {
    if (action.verb >= ACTION_PICK_VALUE && action.verb <= ACTION_APPEND_STEP) {
        return act_on_form(editor, action);
    }
    switch (action.verb) {
    case ACTION_ADD_ITEM:
        add_item(editor, (LessonListKind)action.subject, (FaultKind)action.detail);
        break;
    case ACTION_BIND:
        editor_bind(editor, (NodeId){(uint32_t)action.subject}, (QueueId){(uint32_t)action.detail});
        break;
    case ACTION_REMOVE_ITEM:
        remove_item(editor);
        break;
    case ACTION_SHIFT_STEP:
        move_or_remove_step(editor, (int)action.subject);
        break;
    case ACTION_UNDO:
        undo(editor, (int)action.subject);
        break;
    case ACTION_SET_VERSION:
        set_version(editor, (Version)action.subject);
        break;
    case ACTION_SHOW_WARNINGS:
        overlay_problems(editor->overlay, "Warnings", &editor->preview.lesson->problems);
        break;
    case ACTION_GO_ON: /* there is no page to go on to */
        time_act(&editor->preview, action_of(ACTION_PLAY, 0));
        break;
    default:
        return act_on_panel(editor, action);
    }
    return true;
}
