/* The contents of the editor's tabs. Each is cut off the top of `column`. */
#pragma once

#include "window/editor/editor.h"

void build_tab_draw(Ui *ui, const Editor *editor, Rect *column);
void search_tab_draw(Ui *ui, const Editor *editor, Rect *column);
void compare_tab_draw(Ui *ui, const Editor *editor, Rect *column);
void sweep_tab_draw(Ui *ui, const Editor *editor, Rect *column);
void lesson_tab_draw(Ui *ui, const Editor *editor, Rect *column);

/* The "Try to break it" button, or the search's progress, cut off the bottom of `panel`. */
void search_button_draw(Ui *ui, Rect *panel, const BreakSearch *attempt);
