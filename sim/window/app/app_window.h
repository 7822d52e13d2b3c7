/* The system's window around an App. Frames are drawn straight onto the window's surface, and only
 * when something has changed. */
#pragma once

#include "platform/main_loop.h"
#include "window/app/app.h"

typedef struct {
    App *app; /* borrowed */
    SDL_Window *sdl_window;
    bool stale; /* the picture is out of date */
    bool idle;  /* nothing was moving after the latest step */
    bool full_screen;
    uint64_t frame_ms;      /* when the latest frame began */
    uint64_t work_until_ms; /* long work may go on in this frame until then */
    uint64_t checked_ms;    /* when the lesson's file was last looked at */
    uint64_t frames;
    SDL_Rect caret; /* as last told to the input method */
} AppWindow;

bool app_window_open(AppWindow *window, App *app, int width, int height, Problems *problems);
void app_window_close(AppWindow *window);

/* Handles the events that are waiting, lets `wall_s` pass, and draws if anything has changed. */
void app_window_frame(AppWindow *window, double wall_s);

/* The LoopStep for main_loop_run: one frame, by the real clock. `context` is the AppWindow. */
LoopRequest app_window_step(void *context);

/* Whether there is a display. Call it only while no window is open. */
bool app_window_is_possible(void);
