/* A line of text that is being typed. A zeroed Field is empty; free its `text`. */
#pragma once

#include "gfx/widgets.h"

typedef struct {
    Text text;
    uint32_t caret;    /* in bytes */
    bool all_selected; /* what is typed next replaces the text */
} Field;

/* Replaces the text, and selects it. */
void field_set(Field *field, const char *text);

/* Types at the caret. Control characters become spaces. */
void field_insert(Field *field, const char *text);

/* Moving, deleting, selecting all, copying and pasting. Returns whether the key was one of those.
 */
bool field_key(Field *field, SDL_Keysym key);

/* `placeholder` shows while it is empty. */
void field_draw(Ui *ui, Rect rect, const Field *field, bool active, const char *placeholder);
