#include "window/keys.h"

#include "base/memory.h"
#include "base/number.h"
#include "gfx/widgets.h"
#include "history/landmark.h"
#include "window/overlay.h"

typedef enum {
    HELD_NONE,
    HELD_SHIFT,
    HELD_CTRL,
    HELD_BOTH,
} Modifier;

typedef struct {
    SDL_Keycode key;
    Modifier held;
    Action action;
    const char *shown; /* NULL for a key that the row above it covers */
    const char *meaning;
} Shortcut;

/* A row with no key is a heading, or is only listed. */
static const Shortcut SHORTCUTS[] = {
    {.meaning = "Lessons"},
    {SDLK_RETURN, HELD_NONE, {VERB_GO_ON, 0, 0}, "Enter, PgDn", "Go on"},
    {SDLK_KP_ENTER, HELD_NONE, {VERB_GO_ON, 0, 0}, NULL, NULL},
    {SDLK_PAGEDOWN, HELD_NONE, {VERB_GO_ON, 0, 0}, NULL, NULL},
    {SDLK_PAGEUP, HELD_NONE, {VERB_GO_BACK, 0, 0}, "PgUp", "Go back"},
    {.shown = "1 to 9", .meaning = "Answer"},
    {SDLK_h, HELD_NONE, {VERB_HINT, 0, 0}, "H", "Hint"},
    {SDLK_g, HELD_NONE, {VERB_DIALOG, DIALOG_GLOSSARY, -1}, "G", "Glossary"},
    {.shown = "Tab, Shift Tab", .meaning = "Move the focus; Enter presses"},
    {.shown = "Up, Down", .meaning = "Scroll, or move in a menu"},
    {SDLK_ESCAPE, HELD_NONE, {VERB_LEAVE, 0, 0}, "Esc", "Close, or leave"},

    {.meaning = "Window"},
    {SDLK_EQUALS, HELD_CTRL, {VERB_ZOOM, 1, 0}, "Ctrl + - 0", "Zoom in, out, or reset"},
    {SDLK_PLUS, HELD_CTRL, {VERB_ZOOM, 1, 0}, NULL, NULL},
    {SDLK_KP_PLUS, HELD_CTRL, {VERB_ZOOM, 1, 0}, NULL, NULL},
    {SDLK_MINUS, HELD_CTRL, {VERB_ZOOM, -1, 0}, NULL, NULL},
    {SDLK_KP_MINUS, HELD_CTRL, {VERB_ZOOM, -1, 0}, NULL, NULL},
    {SDLK_0, HELD_CTRL, {VERB_ZOOM, 0, 0}, NULL, NULL},
    {SDLK_RIGHTBRACKET, HELD_NONE, {VERB_STAGE_ZOOM, 1, 0}, "] [", "Zoom the stage; drag to pan"},
    {SDLK_LEFTBRACKET, HELD_NONE, {VERB_STAGE_ZOOM, -1, 0}, NULL, NULL},
    {SDLK_c, HELD_NONE, {VERB_FOLD, 0, 0}, "C", "Hide the code and log"},
    {SDLK_F11, HELD_NONE, {VERB_FULL_SCREEN, 0, 0}, "F11", "Full screen"},
    {SDLK_t, HELD_CTRL, {VERB_THEME, 0, 0}, "Ctrl T", "Light or dark theme"},
    {SDLK_F1, HELD_NONE, {VERB_DIALOG, DIALOG_KEYS, 0}, "?, F1", "This list"},
    {SDLK_q, HELD_CTRL, {VERB_QUIT, 0, 0}, "Ctrl Q", "Quit"},

    {.meaning = "Sandbox"},
    {SDLK_s, HELD_NONE, {VERB_SANDBOX, 0, 0}, "S", "Open it, from this moment"},
    {SDLK_e, HELD_NONE, {VERB_EDIT_SELECTION, -1, 0}, "E", "Edit or inspect the selection"},
    {SDLK_b, HELD_SHIFT, {VERB_TRY_TO_BREAK, 0, 0}, "Shift B", "Try to break it"},
    {SDLK_z, HELD_BOTH, {VERB_UNDO, 1, 0}, NULL, NULL},
    {SDLK_z, HELD_CTRL, {VERB_UNDO, -1, 0}, "Ctrl Z, Ctrl Y", "Undo, redo"},
    {SDLK_y, HELD_CTRL, {VERB_UNDO, 1, 0}, NULL, NULL},
    {SDLK_s, HELD_BOTH, {VERB_SAVE_AS, 0, 0}, NULL, NULL},
    {SDLK_s, HELD_CTRL, {VERB_SAVE, 0, 0}, "Ctrl S, Ctrl O", "Save, open"},
    {SDLK_o, HELD_CTRL, {VERB_ASK_OPEN, 0, 0}, NULL, NULL},

    {.meaning = "Time"},
    {SDLK_SPACE, HELD_NONE, {VERB_PLAY, 0, 0}, "Space", "Play or pause"},
    {SDLK_RIGHT, HELD_NONE, {VERB_STEP, 1, 0}, "Right, Left", "One event on, or back"},
    {SDLK_LEFT, HELD_NONE, {VERB_STEP, -1, 0}, NULL, NULL},
    {SDLK_PERIOD, HELD_NONE, {VERB_STEP_FRAME, 1, 0}, ". ,", "One frame on, or back"},
    {SDLK_COMMA, HELD_NONE, {VERB_STEP_FRAME, -1, 0}, NULL, NULL},
    {SDLK_RIGHT, HELD_SHIFT, {VERB_FOLLOW, 1, 0}, "Shift Right, Left", "Follow the selection"},
    {SDLK_LEFT, HELD_SHIFT, {VERB_FOLLOW, -1, 0}, NULL, NULL},
    {SDLK_HOME, HELD_NONE, {VERB_TO_START, 0, 0}, "Home, End", "To the start, or the end"},
    {SDLK_END, HELD_NONE, {VERB_TO_END, 0, 0}, NULL, NULL},
    {SDLK_t, HELD_NONE, {VERB_JUMP, LANDMARK_TIMER, 1}, "T", "Next timer"},
    {SDLK_f, HELD_NONE, {VERB_JUMP, LANDMARK_FAULT, 1}, "F", "Next fault"},
    {SDLK_r, HELD_NONE, {VERB_JUMP, LANDMARK_REDELIVERY, 1}, "R", "Next redelivery"},
    {SDLK_l, HELD_NONE, {VERB_JUMP, LANDMARK_LOSS, 1}, "L", "Next loss"},
    {SDLK_d, HELD_NONE, {VERB_JUMP, LANDMARK_DUPLICATE, 1}, "D", "Next duplicate"},
    {.shown = "Shift T F R L D", .meaning = "The previous one"},
    {SDLK_u, HELD_NONE, {VERB_ASK_UNTIL, 0, 0}, "U", "Run until a time or condition"},

    {.meaning = "Experiments"},
    {SDLK_p, HELD_NONE, {VERB_MENU, MENU_PUBLISH, 0}, "P", "Publish"},
    {SDLK_b, HELD_NONE, {VERB_MENU, MENU_BREAK, 0}, "B", "Break something"},
};

Action key_action(SDL_Keysym key) {
    const bool shift = key.mod & KMOD_SHIFT;
    const Modifier held = key.mod & (KMOD_CTRL | KMOD_GUI) ? HELD_CTRL
                          : shift                          ? HELD_SHIFT
                                                           : HELD_NONE;
    if (held != HELD_CTRL && key.sym >= SDLK_1 && key.sym <= SDLK_9) {
        return action_of(VERB_CHOOSE, key.sym - SDLK_1);
    }
    if (held != HELD_CTRL && key.sym >= SDLK_KP_1 && key.sym <= SDLK_KP_9) {
        return action_of(VERB_CHOOSE, key.sym - SDLK_KP_1);
    }
    for (const Shortcut *row = SHORTCUTS; row < SHORTCUTS + COUNT_OF(SHORTCUTS); row++) {
        const bool both = row->held == HELD_BOTH && held == HELD_CTRL && shift;
        if (row->key == key.sym && (row->held == held || both)) {
            return row->action;
        }
        if (row->key == key.sym && held == HELD_SHIFT && row->action.verb == VERB_JUMP) {
            return action_with(VERB_JUMP, row->action.subject, -1);
        }
    }
    return (Action){0};
}

float key_list_draw(Ui *ui, Rect rect) {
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
            label_draw(ui, cut_left(&line, 150), ALIGN_LEFT, (Pen){FACE_MONO, 13, palette->text},
                       row->shown);
            label_draw(ui, line, ALIGN_LEFT, (Pen){FACE_REGULAR, 14, palette->dim}, row->meaning);
        } else if (row->meaning) {
            cut_top(column, 10);
            heading_draw(ui, column, palette->action, row->meaning);
        }
    }
    return MAX(columns[0].y, columns[1].y) - rect.y;
}
