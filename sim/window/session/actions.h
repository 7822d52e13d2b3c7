/* The actions that change an open lesson. Each `_act` function returns whether the action was one
 * of its own. */
#pragma once

#include "window/session/session.h"

/* page_actions.c */
bool page_act(LessonSession *session, Action action);

/* view_actions.c */
bool view_act(LessonSession *session, Action action);

/* inject_fault.c. `edited_lesson` is the editor's document if that records the fault, or NULL. */
bool inject_fault_act(LessonSession *session, const Json *edited_lesson, Action action);

/* time_actions.c */
bool time_act(LessonSession *session, Action action);
void speed_menu(const Playback *playback, MenuItems *items);
void jump_menu(Ui *ui, MenuItems *items);

/* Lets that much real time pass in the playback, and goes on with any jump. */
void session_advance(LessonSession *session, double wall_s);

/* Finishes any step, seek or jump at once, with everything that is computed in ticks. */
void session_finish_seek(LessonSession *session);
