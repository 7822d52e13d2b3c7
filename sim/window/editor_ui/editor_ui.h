/* Draws the editor: its part of the top bar, its side panel, and the contents of its menus and
 * dialogs. */
#pragma once

#include "window/editor/editor.h"

void editor_bar_draw(Ui *ui, const Editor *editor, const char *back_label, Rect row);
void editor_panel_draw(Ui *ui, const Editor *editor, Rect rect);

/* Appends the items of the menu that the overlay has open, which must be one of the editor's. */
void editor_menu(Ui *ui, const Editor *editor, MenuItems *items);

/* The bodies of dialogs. Each returns the height that it took. */
float import_dialog_draw(Ui *ui, const Editor *editor, Rect rect);
float recovery_dialog_draw(Ui *ui, Rect rect, const RecoveredWorkList *leftovers);
float wait_dialog_draw(Ui *ui, const Editor *editor, Rect rect);
float import_queue_dialog_draw(Ui *ui, const Editor *editor, Rect rect);

/* The arrow that follows the pointer while the user drags from an exchange. */
void binding_drag_draw(Ui *ui, const Editor *editor);
