/* Draws the editor's forms and lists, and the controls that its tabs share. Each is cut off the top
 * of `column`. */
#pragma once

#include "window/editor/editor.h"

/* The open entry's heading and buttons, and then its form. */
void item_form_draw(Ui *ui, const Editor *editor, Rect *column);
void form_draw(Ui *ui, const Editor *editor, Rect *column);
void item_list_draw(Ui *ui, const Editor *editor, Rect *column, LessonListKind list);

/* A name, and its value in a box that can be pressed. */
typedef struct {
    const char *name;
    const char *value;
    bool unset;
    Action action;
    const char *tip;
    bool wide; /* the name is short, so the box takes most of the row */
} ValueBox;

void value_box_draw(Ui *ui, Rect *column, const ValueBox *box);
void wide_button_draw(Ui *ui, Rect *column, const Button *button);

/* Writes "queues.orders.ready" as "ready · orders", so that a long name cannot hide the field. */
const char *path_text(Ui *ui, const char *path);
