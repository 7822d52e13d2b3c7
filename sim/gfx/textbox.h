/* A line of text that is being typed. A zeroed TextBox is empty; free its `text`. */
#pragma once

#include "gfx/widgets.h"

typedef struct {
    Text text;
    uint32_t caret;    /* in bytes */
    bool all_selected; /* what is typed next replaces the text */
    /* What an input method is composing at the caret. It is not part of the text yet. */
    char composing[256];
} TextBox;

/* Replaces the text, and selects it. */
void textbox_set(TextBox *box, const char *text);

/* Types at the caret. Control characters become spaces. */
void textbox_insert(TextBox *box, const char *text);

/* Replaces what an input method is composing; "" ends the composition. */
void textbox_compose(TextBox *box, const char *text);

/* Moving, deleting, selecting all, copying and pasting. Returns whether the key was one of those.
 */
bool textbox_key(TextBox *box, SDL_Keysym key);

/* `placeholder` shows while it is empty. */
void textbox_draw(Ui *ui, Rect rect, const TextBox *box, bool active, const char *placeholder);
