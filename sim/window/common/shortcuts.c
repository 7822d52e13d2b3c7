#include "window/common/shortcuts.h"

#include <ctype.h>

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
    {SDLK_RETURN, MODIFIER_NONE, {ACTION_GO_ON, 0, 0}, "Enter, PgDn", "Continue"},
    {SDLK_KP_ENTER, MODIFIER_NONE, {ACTION_GO_ON, 0, 0}, NULL, NULL},
    {SDLK_PAGEDOWN, MODIFIER_NONE, {ACTION_GO_ON, 0, 0}, NULL, NULL},
    {SDLK_PAGEUP, MODIFIER_NONE, {ACTION_GO_BACK, 0, 0}, "PgUp", "Go back"},
    {.shown = "1 to 9", .meaning = "Choose an answer"},
    {SDLK_h, MODIFIER_NONE, {ACTION_HINT, 0, 0}, "H", "Show a hint"},
    {SDLK_g, MODIFIER_NONE, {ACTION_OPEN_DIALOG, DIALOG_GLOSSARY, -1}, "G", "Open the glossary"},
    {.shown = "Tab, Shift Tab", .meaning = "Move to another control"},
    {.shown = "Up, Down", .meaning = "Scroll, or move in a menu"},
    {SDLK_ESCAPE, MODIFIER_NONE, {ACTION_ESCAPE, 0, 0}, "Esc", "Close this, or go back"},

    {.meaning = "Window"},
    {SDLK_EQUALS, MODIFIER_CTRL, {ACTION_ZOOM, 1, 0}, "Ctrl + - 0", "Zoom in, out, or reset"},
    {SDLK_PLUS, MODIFIER_CTRL, {ACTION_ZOOM, 1, 0}, NULL, NULL},
    {SDLK_KP_PLUS, MODIFIER_CTRL, {ACTION_ZOOM, 1, 0}, NULL, NULL},
    {SDLK_MINUS, MODIFIER_CTRL, {ACTION_ZOOM, -1, 0}, NULL, NULL},
    {SDLK_KP_MINUS, MODIFIER_CTRL, {ACTION_ZOOM, -1, 0}, NULL, NULL},
    /* SDL reports the - of a French keyboard as 6, which is on the same key. */
    {SDLK_6, MODIFIER_CTRL, {ACTION_ZOOM, -1, 0}, NULL, NULL},
    {SDLK_0, MODIFIER_CTRL, {ACTION_ZOOM, 0, 0}, NULL, NULL},
    {SDLK_RIGHTBRACKET,
     MODIFIER_NONE,
     {ACTION_STAGE_ZOOM, 1, 0},
     "] [",
     "Zoom the stage in or out"},
    {SDLK_LEFTBRACKET, MODIFIER_NONE, {ACTION_STAGE_ZOOM, -1, 0}, NULL, NULL},
    {SDLK_c, MODIFIER_NONE, {ACTION_TOGGLE_DETAILS, 0, 0}, "C", "Close or open the bottom panel"},
    {SDLK_v, MODIFIER_NONE, {ACTION_NEXT_PANEL_TAB, 0, 0}, "V", "Show the panel's next tab"},
    {SDLK_F11, MODIFIER_NONE, {ACTION_TOGGLE_FULL_SCREEN, 0, 0}, "F11", "Use the full screen"},
    {SDLK_t, MODIFIER_CTRL, {ACTION_TOGGLE_THEME, 0, 0}, "Ctrl T", "Change the theme"},
    {SDLK_F1, MODIFIER_NONE, {ACTION_OPEN_DIALOG, DIALOG_KEYS, 0}, "?, F1", "Show this list"},
    {SDLK_q, MODIFIER_CTRL, {ACTION_QUIT, 0, 0}, "Ctrl Q", "Quit"},

    {.meaning = "Sandbox"},
    {SDLK_s, MODIFIER_NONE, {ACTION_OPEN_EDITOR, 0, 0}, "S", "Open the sandbox at this moment"},
    {SDLK_e, MODIFIER_NONE, {ACTION_EDIT_SELECTION, -1, 0}, "E", "Edit or inspect the selection"},
    {SDLK_b, MODIFIER_SHIFT, {ACTION_TOGGLE_SEARCH, 0, 0}, "Shift B", "Try to break it"},
    {SDLK_z, MODIFIER_CTRL_SHIFT, {ACTION_UNDO, 1, 0}, NULL, NULL},
    {SDLK_z, MODIFIER_CTRL, {ACTION_UNDO, -1, 0}, "Ctrl Z, Ctrl Y", "Undo or redo"},
    {SDLK_y, MODIFIER_CTRL, {ACTION_UNDO, 1, 0}, NULL, NULL},
    {SDLK_s, MODIFIER_CTRL_SHIFT, {ACTION_SAVE_AS, 0, 0}, NULL, NULL},
    {SDLK_s, MODIFIER_CTRL, {ACTION_SAVE, 0, 0}, "Ctrl S, Ctrl O", "Save or open a file"},
    {SDLK_o, MODIFIER_CTRL, {ACTION_ASK_OPEN, 0, 0}, NULL, NULL},
    {SDLK_e,
     MODIFIER_CTRL,
     {ACTION_ASK_EXPORT, 0, 0},
     "Ctrl E",
     "Export a picture or an animation"},

    {.meaning = "Time"},
    {SDLK_SPACE, MODIFIER_NONE, {ACTION_PLAY, 0, 0}, "Space", "Play or pause"},
    {SDLK_w, MODIFIER_NONE, {ACTION_WATCH_AGAIN, 0, 0}, "W", "Watch the page again"},
    {SDLK_n, MODIFIER_NONE, {ACTION_NEXT_STEP, 1, 0}, "N, Shift N", "Next or previous step"},
    {SDLK_n, MODIFIER_SHIFT, {ACTION_NEXT_STEP, -1, 0}, NULL, NULL},
    {SDLK_RIGHT, MODIFIER_NONE, {ACTION_STEP, 1, 0}, "Right, Left", "Step by one event"},
    {SDLK_LEFT, MODIFIER_NONE, {ACTION_STEP, -1, 0}, NULL, NULL},
    {SDLK_PERIOD, MODIFIER_NONE, {ACTION_STEP_FRAME, 1, 0}, ". ,", "Step by one frame"},
    {SDLK_COMMA, MODIFIER_NONE, {ACTION_STEP_FRAME, -1, 0}, NULL, NULL},
    {SDLK_RIGHT,
     MODIFIER_SHIFT,
     {ACTION_FOLLOW_SELECTION, 1, 0},
     "Shift Right, Left",
     "Step by the selection's events"},
    {SDLK_LEFT, MODIFIER_SHIFT, {ACTION_FOLLOW_SELECTION, -1, 0}, NULL, NULL},
    {SDLK_HOME, MODIFIER_NONE, {ACTION_TO_START, 0, 0}, "Home, End", "Go to the start or the end"},
    {SDLK_END, MODIFIER_NONE, {ACTION_TO_END, 0, 0}, NULL, NULL},
    {SDLK_t, MODIFIER_NONE, {ACTION_JUMP, FILTER_TIMER, 1}, "T", "Go to the next timer"},
    {SDLK_f, MODIFIER_NONE, {ACTION_JUMP, FILTER_FAULT, 1}, "F", "Go to the next fault"},
    {SDLK_r, MODIFIER_NONE, {ACTION_JUMP, FILTER_REDELIVERY, 1}, "R", "Go to the next redelivery"},
    {SDLK_l, MODIFIER_NONE, {ACTION_JUMP, FILTER_LOSS, 1}, "L", "Go to the next lost message"},
    {SDLK_d, MODIFIER_NONE, {ACTION_JUMP, FILTER_DUPLICATE, 1}, "D", "Go to the next duplicate"},
    {.shown = "Shift T F R L D", .meaning = "Go to the previous one"},
    {SDLK_u, MODIFIER_NONE, {ACTION_ASK_UNTIL, 0, 0}, "U", "Run until a time or condition"},

    {.meaning = "Experiments"},
    {SDLK_p, MODIFIER_NONE, {ACTION_OPEN_MENU, MENU_PUBLISH, 0}, "P", "Publish a message"},
    {SDLK_b, MODIFIER_NONE, {ACTION_OPEN_MENU, MENU_BREAK, 0}, "B", "Cause a fault"},
};

enum {
    FIRST_NON_LATIN = 0x300 /* in Unicode */
};

/* What a US keyboard has in that place, if it is a key that a shortcut can use; otherwise 0. */
static SDL_Keycode us_key(SDL_Scancode place) {
    /* In the order of SDL's scancodes, with a space for each key that is not needed. */
    static const char KEYS[] = "abcdefghijklmnopqrstuvwxyz1234567890     -=[]     ,.";
    const size_t index = (size_t)place - SDL_SCANCODE_A;
    return index < sizeof KEYS && KEYS[index] != ' ' ? KEYS[index] : 0;
}

SDL_Keysym shortcut_key(SDL_Keysym pressed) {
    const SDL_Keycode us = us_key(pressed.scancode);
    const bool ctrl = pressed.mod & (KMOD_CTRL | KMOD_GUI);
    const bool non_latin = pressed.sym >= FIRST_NON_LATIN && !(pressed.sym & SDLK_SCANCODE_MASK);
    /* Greek and Hebrew have punctuation where Q is, and no Q anywhere else. */
    const bool letter_is_missing =
        us >= 'a' && us <= 'z' && SDL_GetScancodeFromKey(us) == SDL_SCANCODE_UNKNOWN;
    /* With Ctrl, a key that has + or - on it zooms. If there is none, the two US places do. */
    const bool zooms = ctrl && (pressed.sym == '+' || pressed.sym == '-' || pressed.sym == '=');
    const bool by_place = (us >= '0' && us <= '9') || (ctrl && (us == '-' || us == '='));
    if (us && !zooms && (non_latin || letter_is_missing || by_place)) {
        pressed.sym = us;
    }
    return pressed;
}

Action shortcut_action_of_text(const char *text) {
    const char typed = text[0];
    if (typed == '?') {
        return action_of(ACTION_OPEN_DIALOG, DIALOG_KEYS);
    }
    const bool is_mark = typed > ' ' && !text[1] && !isalpha((unsigned char)typed);
    return is_mark ? shortcut_action((SDL_Keysym){.sym = typed}) : (Action){0};
}

Action shortcut_action(SDL_Keysym key) {
    if (key.mod & (KMOD_RALT | KMOD_MODE)) {
        return (Action){0}; /* AltGr types a character, which may be a shortcut */
    }
    const bool shift = key.mod & KMOD_SHIFT;
    const KeyModifier held = key.mod & (KMOD_CTRL | KMOD_GUI) ? MODIFIER_CTRL
                             : shift                          ? MODIFIER_SHIFT
                                                              : MODIFIER_NONE;
    if (held == MODIFIER_NONE && key.sym >= SDLK_1 && key.sym <= SDLK_9) {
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

bool is_browser_shortcut(Action action) {
    return action.verb == ACTION_ZOOM || action.verb == ACTION_TOGGLE_FULL_SCREEN ||
           action.verb == ACTION_TOGGLE_THEME || action.verb == ACTION_QUIT;
}

float shortcut_list_draw(Ui *ui, Rect rect) {
    const Palette *palette = ui->palette;
    const float width = ui->narrow ? rect.w : rect.w / 2 - 12;
    Rect columns[2] = {{rect.x, rect.y, width, UNBOUNDED},
                       {rect_right(rect) - width, rect.y, width, UNBOUNDED}};
    int headings = 0;
    for (const Shortcut *row = SHORTCUTS; row < SHORTCUTS + COUNT_OF(SHORTCUTS); row++) {
        headings += row->meaning && !row->shown;
        Rect *column = &columns[headings > 3 && !ui->narrow];
        if (ui->in_browser && is_browser_shortcut(row->action)) {
            continue;
        }
        if (row->shown) {
            Rect line = cut_top(column, 26);
            label_draw(ui, cut_left(&line, 150), ALIGN_LEFT,
                       (TextStyle){FACE_MONO, 13, palette->text},
                       ui->in_browser && row->key == SDLK_F1 ? "?" : row->shown);
            label_draw(ui, line, ALIGN_LEFT, pen_dim(ui, 14), row->meaning);
        } else if (row->meaning) {
            cut_top(column, 10);
            heading_draw(ui, column, palette->action, row->meaning);
        }
    }
    return MAX(columns[0].y, columns[1].y) - rect.y;
}
