/* The system's window around an App. Frames are drawn straight onto the window's surface, and only
 * when something has changed. */
#pragma once

#include "window/app.h"

typedef struct {
    App *app; /* borrowed */
    SDL_Window *window;
    bool stale;
    bool full_screen;
    uint64_t frame_ms;      /* when the latest frame began */
    uint64_t work_until_ms; /* more slices of long work fit in this frame until then */
    uint64_t checked_ms;    /* when the lesson's file was last looked at */
    uint64_t frames;
} Shell;

bool shell_open(Shell *shell, App *app, int width, int height, Problems *problems);
void shell_close(Shell *shell);

/* Handles the events that are waiting, lets `wall_s` pass, and draws if anything has changed. */
void shell_frame(Shell *shell, double wall_s);

/* Until the learner quits, or a signal asks it to end. */
void shell_run(Shell *shell);
