#include "window/common/shortcuts.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "history/replay/event_filter.h"
#include "window/common/action.h"
#include "window/common/overlay.h"
#include "window/common/style.h"

typedef enum {
    MODIFIER_NONE,
    MODIFIER_SHIFT,
    MODIFIER_CTRL,
    MODIFIER_CTRL_SHIFT,
} KeyModifier;

typedef struct {
    SDL_Keycode key;
    KeyModifier held;
    Action action;
    const char *shown; /* NULL if another row describes this key in the list */
    const char *meaning;
} Shortcut;

/* A row with no key is a heading, or describes keys that are handled elsewhere. */
static const Shortcut SHORTCUTS[] = {
    {.meaning = "Lessons"},
    {SDLK_RETURN, MODIFIER_NONE, {ACTION_GO_ON, 0, 0}, "Enter, PgDn", "Go on"},
    {SDLK_KP_ENTER, MODIFIER_NONE, {ACTION_GO_ON, 0, 0}, NULL, NULL},
    {SDLK_PAGEDOWN, MODIFIER_NONE, {ACTION_GO_ON, 0, 0}, NULL, NULL},
    {SDLK_PAGEUP, MODIFIER_NONE, {ACTION_GO_BACK, 0, 0}, "PgUp", "Go back"},
    {.shown = "1 to 9", .meaning = "Answer"},
    {SDLK_h, MODIFIER_NONE, {ACTION_HINT, 0, 0}, "H", "Hint"},
    {SDLK_g, MODIFIER_NONE, {ACTION_OPEN_DIALOG, DIALOG_GLOSSARY, -1}, "G", "Glossary"},
    {.shown = "Tab, Shift Tab", .meaning = "Move the focus; Enter presses"},
    {.shown = "Up, Down", .meaning = "Scroll, or move in a menu"},
    {SDLK_ESCAPE, MODIFIER_NONE, {ACTION_ESCAPE, 0, 0}, "Esc", "Close, or leave"},

    {.meaning = "Window"},
    {SDLK_EQUALS, MODIFIER_CTRL, {ACTION_ZOOM, 1, 0}, "Ctrl + - 0", "Zoom in, out, or reset"},
    {SDLK_PLUS, MODIFIER_CTRL, {ACTION_ZOOM, 1, 0}, NULL, NULL},
    {SDLK_KP_PLUS, MODIFIER_CTRL, {ACTION_ZOOM, 1, 0}, NULL, NULL},
    {SDLK_MINUS, MODIFIER_CTRL, {ACTION_ZOOM, -1, 0}, NULL, NULL},
    {SDLK_KP_MINUS, MODIFIER_CTRL, {ACTION_ZOOM, -1, 0}, NULL, NULL},
    {SDLK_0, MODIFIER_CTRL, {ACTION_ZOOM, 0, 0}, NULL, NULL},
    {SDLK_RIGHTBRACKET,
     MODIFIER_NONE,
     {ACTION_STAGE_ZOOM, 1, 0},
     "] [",
     "Zoom the stage; drag to pan"},
    {SDLK_LEFTBRACKET, MODIFIER_NONE, {ACTION_STAGE_ZOOM, -1, 0}, NULL, NULL},
    {SDLK_c, MODIFIER_NONE, {ACTION_TOGGLE_DETAILS, 0, 0}, "C", "Hide the code and log"},
    {SDLK_F11, MODIFIER_NONE, {ACTION_TOGGLE_FULL_SCREEN, 0, 0}, "F11", "Full screen"},
    {SDLK_t, MODIFIER_CTRL, {ACTION_TOGGLE_THEME, 0, 0}, "Ctrl T", "Light or dark theme"},
    {SDLK_F1, MODIFIER_NONE, {ACTION_OPEN_DIALOG, DIALOG_KEYS, 0}, "?, F1", "This list"},
    {SDLK_q, MODIFIER_CTRL, {ACTION_QUIT, 0, 0}, "Ctrl Q", "Quit"},

    {.meaning = "Sandbox"},
    {SDLK_s, MODIFIER_NONE, {ACTION_OPEN_EDITOR, 0, 0}, "S", "Open it, from this moment"},
    {SDLK_e, MODIFIER_NONE, {ACTION_EDIT_SELECTION, -1, 0}, "E", "Edit or inspect the selection"},
    {SDLK_b, MODIFIER_SHIFT, {ACTION_TOGGLE_SEARCH, 0, 0}, "Shift B", "Try to break it"},
    {SDLK_z, MODIFIER_CTRL_SHIFT, {ACTION_UNDO, 1, 0}, NULL, NULL},
    {SDLK_z, MODIFIER_CTRL, {ACTION_UNDO, -1, 0}, "Ctrl Z, Ctrl Y", "Undo, redo"},
    {SDLK_y, MODIFIER_CTRL, {ACTION_UNDO, 1, 0}, NULL, NULL},
    {SDLK_s, MODIFIER_CTRL_SHIFT, {ACTION_SAVE_AS, 0, 0}, NULL, NULL},
    {SDLK_s, MODIFIER_CTRL, {ACTION_SAVE, 0, 0}, "Ctrl S, Ctrl O", "Save, open"},
    {SDLK_o, MODIFIER_CTRL, {ACTION_ASK_OPEN, 0, 0}, NULL, NULL},

    {.meaning = "Time"},
    {SDLK_SPACE, MODIFIER_NONE, {ACTION_PLAY, 0, 0}, "Space", "Play or pause"},
    {SDLK_RIGHT, MODIFIER_NONE, {ACTION_STEP, 1, 0}, "Right, Left", "One event on, or back"},
    {SDLK_LEFT, MODIFIER_NONE, {ACTION_STEP, -1, 0}, NULL, NULL},
    {SDLK_PERIOD, MODIFIER_NONE, {ACTION_STEP_FRAME, 1, 0}, ". ,", "One frame on, or back"},
    {SDLK_COMMA, MODIFIER_NONE, {ACTION_STEP_FRAME, -1, 0}, NULL, NULL},
    {SDLK_RIGHT,
     MODIFIER_SHIFT,
     {ACTION_FOLLOW_SELECTION, 1, 0},
     "Shift Right, Left",
     "Follow the selection"},
    {SDLK_LEFT, MODIFIER_SHIFT, {ACTION_FOLLOW_SELECTION, -1, 0}, NULL, NULL},
    {SDLK_HOME, MODIFIER_NONE, {ACTION_TO_START, 0, 0}, "Home, End", "To the start, or the end"},
    {SDLK_END, MODIFIER_NONE, {ACTION_TO_END, 0, 0}, NULL, NULL},
    {SDLK_t, MODIFIER_NONE, {ACTION_JUMP, FILTER_TIMER, 1}, "T", "Next timer"},
    {SDLK_f, MODIFIER_NONE, {ACTION_JUMP, FILTER_FAULT, 1}, "F", "Next fault"},
    {SDLK_r, MODIFIER_NONE, {ACTION_JUMP, FILTER_REDELIVERY, 1}, "R", "Next redelivery"},
    {SDLK_l, MODIFIER_NONE, {ACTION_JUMP, FILTER_LOSS, 1}, "L", "Next loss"},
    {SDLK_d, MODIFIER_NONE, {ACTION_JUMP, FILTER_DUPLICATE, 1}, "D", "Next duplicate"},
    {.shown = "Shift T F R L D", .meaning = "The previous one"},
    {SDLK_u, MODIFIER_NONE, {ACTION_ASK_UNTIL, 0, 0}, "U", "Run until a time or condition"},

    {.meaning = "Experiments"},
    {SDLK_p, MODIFIER_NONE, {ACTION_OPEN_MENU, MENU_PUBLISH, 0}, "P", "Publish"},
    {SDLK_b, MODIFIER_NONE, {ACTION_OPEN_MENU, MENU_BREAK, 0}, "B", "Break something"},
};

Action shortcut_action(SDL_Keysym key) {
    const bool shift = key.mod & KMOD_SHIFT;
    const KeyModifier held = key.mod & (KMOD_CTRL | KMOD_GUI) ? MODIFIER_CTRL
                             : shift                          ? MODIFIER_SHIFT
                                                              : MODIFIER_NONE;
    if (held != MODIFIER_CTRL && key.sym >= SDLK_1 && key.sym <= SDLK_9) {
        return action_of(ACTION_CHOOSE_OPTION, key.sym - SDLK_1);
    }
    if (held != MODIFIER_CTRL && key.sym >= SDLK_KP_1 && key.sym <= SDLK_KP_9) {
        return action_of(ACTION_CHOOSE_OPTION, key.sym - SDLK_KP_1);
    }
    for (const Shortcut *row = SHORTCUTS; row < SHORTCUTS + COUNT_OF(SHORTCUTS); row++) {
        const bool both = row->held == MODIFIER_CTRL_SHIFT && held == MODIFIER_CTRL && shift;
        if (row->key == key.sym && (row->held == held || both)) {
            return row->action;
        }
        if (row->key == key.sym && held == MODIFIER_SHIFT && row->action.verb == ACTION_JUMP) {
            return action_with(ACTION_JUMP, row->action.subject, -1);
        }
    }
    return (Action){0};
}

float shortcut_list_draw(Ui *ui, Rect rect) {
    const Palette *palette = ui->palette;
    const float width = rect.w / 2 - 12;
    Rect columns[2] = {{rect.x, rect.y, width, UNBOUNDED},
                       {rect_right(rect) - width, rect.y, width, UNBOUNDED}};
    int headings = 0;
    for (const Shortcut *row = SHORTCUTS; row < SHORTCUTS + COUNT_OF(SHORTCUTS); row++) {
        headings += row->meaning && !row->shown;
        Rect *column = &columns[headings > 3];
        if (row->shown) {
            Rect line = cut_top(column, 26);
            label_draw(ui, cut_left(&line, 150), ALIGN_LEFT,
                       (TextStyle){FACE_MONO, 13, palette->text}, row->shown);
            label_draw(ui, line, ALIGN_LEFT, pen_dim(ui, 14), row->meaning);
        } else if (row->meaning) {
            cut_top(column, 10);
            heading_draw(ui, column, palette->action, row->meaning);
        }
    }
    return MAX(columns[0].y, columns[1].y) - rect.y;
}
