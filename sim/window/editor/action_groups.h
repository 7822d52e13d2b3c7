/* The groups of the editor's actions, one for each file, and what those files share. Each `_act`
 * function returns whether the action was one of its own. */
#pragma once

#include "window/editor/editor.h"

/* file_actions.c */
bool file_act(Editor *editor, Action action);

/* Asks about any unsaved work, and then sets `may_leave`. `path` may be NULL. */
void editor_ask_to_leave(Editor *editor, PendingKind kind, const char *path);
void editor_leave_now(Editor *editor);

/* The folder of the editor's file, or else the working folder. `editor` may be NULL. */
const char *nearby_folder(Arena *arena, const Editor *editor);

/* form_actions.c */
bool form_act(Editor *editor, Action action);

/* Asks the user to type a value of that field. */
void editor_ask_value(Editor *editor, const JsonPath *place, const Json *value, Action accept);

/* variation_actions.c */
bool variation_act(Editor *editor, Action action);

/* search_actions.c */
bool search_act(Editor *editor, Action action);

/* recording_actions.c */
bool recording_act(Editor *editor, Action action);
void editor_try_lesson(Editor *editor);

/* Runs the earlier pages, and then adds the pending one. Returns whether it is finished. */
bool new_page_run_some(Editor *editor, Budget *budget);

/* The path of the metric at that position in the menu, or of the typed one for METRIC_TYPED. */
const char *editor_picked_metric(Editor *editor, int64_t index);
