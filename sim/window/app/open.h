/* Opens lessons, courses and files, either for learning or in the editor. Whatever is wrong with a
 * file is shown in the window. */
#pragma once

#include "window/app/app.h"

/* Opens a lesson file, or a folder as a course. */
void app_open_path(App *app, const char *path);

/* Opens that page, from 0, of a usable lesson, which is borrowed. */
void app_open_page(App *app, const Lesson *lesson, uint32_t page);

/* Whether a loaded file belongs in the editor: it is an export, or a lesson with no pages. */
bool is_for_editor(const Lesson *lesson);

/* These open a copy in the editor, without asking about unsaved work. An export is imported. */
void app_edit_lesson(App *app, const Lesson *lesson);
void app_edit_scenario(App *app, const char *title, const Json *scenario);

/* The same, with the rest of the lesson, such as its `expect` and `search`, but with no file. */
void app_edit_copy(App *app, const Lesson *lesson);

/* Opens a file in the editor, or a folder as a course, once any unsaved work is safe. */
void app_edit_path(App *app, const char *path);

/* Call it after anything that may have changed the editor. If the editor is ready to be left, this
 * quits, closes it or opens the next file. */
void app_sync_editor(App *app);

/* Returns whether the action was one that opens something. */
bool open_act(App *app, Action action);

/* Says that a window with a run of real programs opens nothing else. */
void app_refuse_to_open(App *app);
