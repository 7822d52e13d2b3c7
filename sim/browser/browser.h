/* The App in a web page. The page's script calls these functions, and the link exports all of them.
 * Positions are in the canvas's pixels. docs/browser.md describes the whole. */
#pragma once

#include <stdbool.h>

/* `course` is the folder that the home screen shows, or "" for the bundled one. */
bool browser_start(const char *data_folder, const char *course);
void browser_offer_recovery(void);
void browser_resize(int width_px, int height_px, float pixel_ratio);
void browser_set_full_screen(bool full_screen);
void browser_notice(const char *text);

typedef enum {
    POINTER_MOVE,
    POINTER_PRESS,
    POINTER_RELEASE,
    POINTER_LEAVE, /* a press that is under way does nothing */
} PointerEvent;

void browser_pointer(PointerEvent event, int x_px, int y_px);

/* Whether the pressed thing follows the pointer. If it does not, a finger that moves scrolls. */
bool browser_is_dragging(void);

/* Scrolls the area that is at (`x_px`, `y_px`). */
void browser_scroll(int x_px, int y_px, float right_px, float down_px);

/* The first two are SDL's numbers. `text` is what the key types, and may be "". */
void browser_key(int keycode, int modifiers, bool repeat, const char *text);

/* Replaces the whole text of the box that the user can type in. */
void browser_set_field(const char *text);

/* The texts and controls of the latest frame, as JSON: see elements.h. Valid until the next call.
 */
const char *browser_elements(void);

/* `id` is from that JSON. An id that names no control takes the focus away. */
void browser_focus(const char *id);
void browser_activate(const char *id);

/* A lesson, a course, a definitions export or a progress file. */
void browser_open_path(const char *path);
void browser_import_progress(const char *path);

/* Another tab has changed the files in the data folder. */
void browser_reload_data(void);

/* Imports progress, and says nothing about it. */
void browser_merge_progress(const char *path);

/* These follow an address. `page` is from 1, or 0 for the page at which the learner stopped. They
 * return false if they must first ask about unsaved work. */
bool browser_go_home(void);
bool browser_go_to_sandbox(void);
bool browser_go_to_lesson(const char *id, int page);
bool browser_go_to_shared_lesson(const char *path, int page);
bool browser_go_to_shared_moment(const char *path, double event, double at_us);
