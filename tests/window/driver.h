/* Drives the window as a learner would: every key and click goes through SDL's event queue, and
 * controls are found by what they say. Time is counted in frames, so nothing here waits. */
#pragma once

#include "testing.h"
#include "window/shell.h"

typedef struct {
    Shell shell;
    App *app;
} Driver;

/* At the home screen. `data` is the folder for progress, or NULL to keep none. */
Driver driver_open(const char *data, int width, int height);
void driver_close(Driver *driver);

/* At 1440x900, with that file dropped on the window. */
Driver driver_with(const char *path);

void driver_key(Driver *driver, SDL_Keycode key);
void driver_chord(Driver *driver, SDL_Keymod held, SDL_Keycode key);
void driver_type(Driver *driver, const char *text);
void driver_drop(Driver *driver, const char *path);
void driver_resize(Driver *driver, int width, int height);

/* The topmost control with that label, or else with that start to its label or tip; NULL if none.
 */
const Region *driver_find(const Driver *driver, const char *label);

/* Scrolls it into view with the wheel if need be. It fails the test if there is no such control. */
void driver_click(Driver *driver, const char *label);
void driver_click_at(Driver *driver, SDL_Point point);
void driver_drag(Driver *driver, SDL_Point from, SDL_Point to);
SDL_Point driver_centre(Driver *driver, const char *label);

/* Presses Tab until the focus is on it. */
void driver_focus(Driver *driver, const char *label);

/* Sends any event, and draws until the picture is up to date. */
void driver_send(Driver *driver, SDL_Event event);

/* Lets time pass: that much, or until nothing is moving. */
void driver_pass(Driver *driver, double wall_s);
void driver_wait(Driver *driver);

/* Whether the words are on the screen, or in a scroll area of it. */
bool driver_shows(const Driver *driver, const char *words);
void assert_shows(const Driver *driver, const char *words);
void assert_hides(const Driver *driver, const char *words);

/* Of the pixels, with the pointer out of the way. */
uint64_t driver_picture(Driver *driver);

double driver_metric(const Driver *driver, const char *path);
Micros driver_now_us(const Driver *driver);
