/* The sandbox, as the rest of the window sees it.
 *
 * It edits a Document, and after each edit hands the scenario to an ordinary Player, so that the
 * stage, the chart and the inspector are those of a lesson. Only the side panel and the top bar are
 * its own. The lesson that it was opened from waits until it is left. */
#pragma once

#include "window/app.h"

/* Whether a file that has been loaded is for the sandbox: an export, or a lesson with no pages. */
bool sandbox_suits(const Lesson *lesson);

/* Opens a loaded file for editing, or imports an export; or shows its problems. It is copied. */
void sandbox_open_lesson(App *app, const Lesson *lesson);

/* Opens a copy of a scenario, which has no file yet. */
void sandbox_open_scenario(App *app, const char *title, const Json *scenario);

/* The same, with the rest of the lesson, such as its `expect` and `search`. */
void sandbox_open_copy(App *app, const Lesson *lesson);

/* In an open sandbox, opens another file or a folder once the present work is safe. */
void sandbox_open_path(App *app, const char *path);

/* Goes back to what was open before, without asking. Unsaved work stays in its recovery copy. */
void sandbox_close(App *app);

/* Waits until the recovery copy has the latest edit. */
void sandbox_flush(App *app);

/* Offers the work that earlier windows did not save, if there is any. */
void sandbox_offer_recovery(App *app);

/* Whether it is open and on the screen, as it is not while its lesson is being tried. */
bool sandbox_shows(const App *app);

/* It sees each action first. Returns whether it has dealt with it. */
bool sandbox_act(App *app, Action action);

/* After every action: records a fork, and follows the selection. */
void sandbox_follow(App *app);

/* After the theatre's tick. */
void sandbox_tick(App *app);

/* One slice of its long work. What has waited for that then goes ahead, and may close the sandbox.
 */
void sandbox_work_some(App *app);
bool sandbox_working(const App *app);

/* Reads its file again if that has changed and nothing is unsaved. Returns whether to redraw. */
bool sandbox_reload(App *app);

/* When a fault that the learner causes now is to strike. */
Micros sandbox_strike_us(const App *app);

void sandbox_bar_draw(App *app, Rect row);
void sandbox_panel_draw(App *app, Rect rect);

/* The way in, at the right end of another screen's top bar. */
void sandbox_button_draw(App *app, Rect *row);

/* "Be the consumer", or the way back, cut off the top of a consumer's inspector. */
void by_hand_button_draw(App *app, Rect *column, ClientId client);

void sandbox_file_menu(App *app, MenuItems *items);
void sandbox_value_menu(App *app, MenuItems *items);
void sandbox_step_menu(App *app, MenuItems *items);
void sandbox_fault_menu(App *app, MenuItems *items);
void sandbox_setting_menu(App *app, MenuItems *items);
void sandbox_side_menu(App *app, MenuItems *items);
void sandbox_metric_menu(App *app, MenuItems *items);

/* The body of the dialog that says what an import left out. Returns the height that it took. */
float sandbox_import_draw(App *app, Rect rect);

/* Likewise, of that offer. */
float leftovers_draw(Ui *ui, Rect rect, const Leftovers *leftovers);

/* Likewise, of the dialogs that wait for its long work. */
float sandbox_wait_draw(App *app, Rect rect);
