/* What the app asks of the editor: to carry out an action, and to do a tick's work. */
#pragma once

#include "window/editor/editor.h"

/* The editor sees each action before the app does. Returns whether it has dealt with it. */
bool editor_act(Editor *editor, Action action);

/* Lets the user play that consumer by hand, or gives it back to its handler. */
void editor_set_manual(Editor *editor, ClientId client, const char *name, bool by_hand);

/* Call it after playback has advanced. It pauses for a consumer that is played by hand. */
void editor_pause_for_user(Editor *editor);

/* Does a part of the long work. A step that was waiting for the work then goes ahead. */
void editor_work_some(Editor *editor);

/* Reads the file again if it has changed and nothing is unsaved. Returns whether to draw again. */
bool editor_reload_file(Editor *editor);
