/* Drives the window as a learner would: every key and click goes through SDL's event queue, and
 * controls are found by what they say. Time is counted in frames, so nothing here waits. */
#pragma once

#include "testing.h"
#include "window/app/app_window.h"
#include "window/app/open.h"

typedef struct {
    AppWindow window;
    App *app;
} WindowDriver;

/* At the home screen. `data` is the folder for progress, or NULL to keep none. */
WindowDriver driver_open(const char *data, int width, int height);
void driver_close(WindowDriver *driver);

/* At 1440x900, with that file dropped on the window. */
WindowDriver driver_with(const char *path);

void driver_key(WindowDriver *driver, SDL_Keycode key);
void driver_chord(WindowDriver *driver, SDL_Keymod held, SDL_Keycode key);
void driver_type(WindowDriver *driver, const char *text);
void driver_drop(WindowDriver *driver, const char *path);
void driver_resize(WindowDriver *driver, int width, int height);

/* The topmost control with that label, or else with that start to its label or tip; NULL if none.
 */
const Region *driver_find(const WindowDriver *driver, const char *label);

/* Scrolls it into view with the wheel if need be. It fails the test if there is no such control. */
void driver_click(WindowDriver *driver, const char *label);
void driver_click_at(WindowDriver *driver, SDL_Point point);
void driver_drag(WindowDriver *driver, SDL_Point from, SDL_Point to);
SDL_Point driver_centre(WindowDriver *driver, const char *label);

/* Presses Tab until the focus is on it. */
void driver_focus(WindowDriver *driver, const char *label);

/* Sends any event, and draws until the picture is up to date. */
void driver_send(WindowDriver *driver, SDL_Event event);

/* Lets time pass: that much, or until nothing is moving. */
void driver_pass(WindowDriver *driver, double wall_s);
void driver_wait(WindowDriver *driver);

/* Whether the words are on the screen, or in a scroll area of it. */
bool driver_shows(const WindowDriver *driver, const char *words);
void assert_shows(const WindowDriver *driver, const char *words);
void assert_hides(const WindowDriver *driver, const char *words);

/* Moves the pointer out of the window first. */
uint64_t driver_pixel_hash(WindowDriver *driver);

double driver_metric(const WindowDriver *driver, const char *path);
Micros driver_now_us(const WindowDriver *driver);

/* What the window last asked the browser to open; "" if nothing. */
const char *driver_opened_address(void);
