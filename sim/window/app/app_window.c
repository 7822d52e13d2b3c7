#include "window/app/app_window.h"

#include <string.h>

#include "base/min_max.h"
#include "gfx/picture.h"

enum {
    WORK_MS = 12,          /* long work may use this much of a frame; the rest is for drawing */
    LONGEST_TICK_MS = 100, /* after a stall, playback goes on from where it was */
    FILE_CHECK_MS = 300,
    LIVE_FRAME_MS = 16,
    LEAST_SERVING_MS =
        8, /* real programs get this much of a frame, however long the drawing takes */
    LEAST_WIDTH = 800,
    LEAST_HEIGHT = 500,
};

/* With no display, SDL falls back on a driver whose windows nobody can see. Only someone who names
 * such a driver wants it. */
static bool has_display(void) {
    const char *driver = SDL_GetCurrentVideoDriver();
    return SDL_GetHint("SDL_VIDEODRIVER") ||
           (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0);
}

bool app_window_is_possible(void) {
    const bool possible = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0 && has_display();
    SDL_Quit();
    return possible;
}

static bool driver_is(const char *name) {
    return strcmp(SDL_GetCurrentVideoDriver(), name) == 0;
}

/* Windows measures a window in pixels, even on a display that is scaled to 150%. */
static int scaled_for_display(int size) {
    float dpi = 0;
    const bool scaled = driver_is("windows") && SDL_GetDisplayDPI(0, &dpi, NULL, NULL) == 0;
    return scaled ? (int)((float)size * dpi / 96) : size;
}

/* Windows would put the title bar of a window that fills the display above its top edge. */
static void fit_display(int *width, int *height) {
    *width = scaled_for_display(*width);
    *height = scaled_for_display(*height);
    SDL_Rect usable;
    if (SDL_GetDisplayUsableBounds(0, &usable) == 0) {
        *width = MIN(*width, usable.w);
        *height = MIN(*height, driver_is("windows") ? usable.h * 9 / 10 : usable.h);
    }
}

bool app_window_open(AppWindow *window, App *app, int width, int height, Problems *problems) {
    *window = (AppWindow){.app = app, .stale = true};
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    /* A long composition comes in one event, and the system shows its own list of candidates. */
    SDL_SetHint("SDL_IME_SUPPORT_EXTENDED_TEXT", "1");
    SDL_SetHint("SDL_IME_SHOW_UI", "1");
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0 || !has_display()) {
        SDL_Quit();
        return problem_add(problems, "there is no display to open a window on");
    }
    /* X11 takes pixels directly; otherwise SDL would load OpenGL just to show them. */
    if (driver_is("x11")) {
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    }
    fit_display(&width, &height);
    window->sdl_window =
        SDL_CreateWindow("acklab", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (window->sdl_window) {
        SDL_SetWindowMinimumSize(window->sdl_window, LEAST_WIDTH, LEAST_HEIGHT);
    }
    return window->sdl_window || problem_add(problems, "%s", SDL_GetError());
}

void app_window_close(AppWindow *window) {
    /* This comes first, because Xlib ends the process if the display has gone. */
    if (window->app->editor) {
        autosave_flush(&window->app->editor->autosave);
    }
    SDL_DestroyWindow(window->sdl_window);
    SDL_Quit();
}

/* Tells an input method where to open its list of candidates. */
static void report_caret(AppWindow *window, const SDL_Surface *surface) {
    const SDL_Rect caret = window->app->ui.caret;
    int width = 0;
    if (!SDL_RectEmpty(&caret) && !SDL_RectEquals(&caret, &window->caret)) {
        window->caret = caret;
        SDL_GetWindowSize(window->sdl_window, &width, NULL);
        SDL_SetTextInputRect(&(SDL_Rect){caret.x * width / surface->w, caret.y * width / surface->w,
                                         caret.w, caret.h * width / surface->w});
    }
}

static void draw_to_window(AppWindow *window) {
    SDL_Surface *surface = SDL_GetWindowSurface(window->sdl_window);
    if (!surface) {
        return;
    }
    if (surface->format->BytesPerPixel == 4 && surface->format->Rmask == 0xff0000) {
        window->stale = app_draw(window->app, surface);
    } else {
        SDL_Surface *picture = picture_new(surface->w, surface->h, NULL);
        window->stale = app_draw(window->app, picture);
        SDL_BlitSurface(picture, NULL, surface, NULL);
        SDL_FreeSurface(picture);
    }
    SDL_UpdateWindowSurface(window->sdl_window);
    report_caret(window, surface);
    window->frames++;
}

/* On a HiDPI display the pointer's units are larger than pixels. */
static void scale_to_pixels(const AppWindow *window, int *x, int *y) {
    const SDL_Surface *surface = SDL_GetWindowSurface(window->sdl_window);
    int width = 0;
    SDL_GetWindowSize(window->sdl_window, &width, NULL);
    if (surface && width > 0) {
        *x = *x * surface->w / width;
        *y = *y * surface->w / width;
    }
}

/* Returns whether the event may have changed which controls there are. */
static bool handle_event(AppWindow *window, SDL_Event *event) {
    const Ui *ui = &window->app->ui;
    const Action hovered = ui->hovered;
    const bool pointing = ui->pointing;
    if (event->type == SDL_MOUSEMOTION) {
        scale_to_pixels(window, &event->motion.x, &event->motion.y);
    } else if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) {
        scale_to_pixels(window, &event->button.x, &event->button.y);
    }
    app_event(window->app, event);
    if (event->type == SDL_DROPFILE || event->type == SDL_DROPTEXT) {
        SDL_free(event->drop.file);
    }
    const bool moved = event->type == SDL_MOUSEMOTION;
    const bool idle = moved && pointing && !ui->pressing && action_equal(hovered, ui->hovered);
    window->stale = window->stale || !idle;
    return event->type == SDL_KEYDOWN || event->type == SDL_MOUSEBUTTONUP ||
           event->type == SDL_DROPFILE;
}

static void update_title_and_mode(AppWindow *window) {
    const App *app = window->app;
    if (app->full_screen != window->full_screen) {
        window->full_screen = app->full_screen;
        SDL_SetWindowFullscreen(window->sdl_window,
                                app->full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    }
    char title[256] = "acklab";
    if (shown_session(app)->player) {
        SDL_snprintf(title, sizeof title, "%s - acklab",
                     shown_session(app)->playback.player_view->lesson->title);
    }
    if (strcmp(title, SDL_GetWindowTitle(window->sdl_window)) != 0) {
        SDL_SetWindowTitle(window->sdl_window, title);
    }
}

void app_window_frame(AppWindow *window, double wall_s) {
    /* A click is looked up in the latest picture, so an event that may change it ends this loop. */
    for (SDL_Event event; SDL_PollEvent(&event) && !handle_event(window, &event);) {
    }
    if (SDL_GetTicks64() >= window->checked_ms + FILE_CHECK_MS) {
        window->checked_ms = SDL_GetTicks64();
        window->stale = app_reload_file(window->app) || window->stale;
    }
    if (window->stale || app_busy(window->app)) {
        app_tick(window->app, wall_s);
        while (app_working(window->app) && SDL_GetTicks64() < window->work_until_ms) {
            app_tick(window->app, 0);
        }
        update_title_and_mode(window);
        draw_to_window(window);
    }
}

/* The time between two frames goes to the programs, so that an answer to one of them does not have
 * to wait for the next frame. */
static void serve_programs(AppWindow *window) {
    LiveWatch *live = &window->app->live;
    const uint64_t until_ms =
        MAX(window->frame_ms + LIVE_FRAME_MS, SDL_GetTicks64() + LEAST_SERVING_MS);
    for (uint64_t now_ms = SDL_GetTicks64(); now_ms < until_ms && !live->over;
         now_ms = SDL_GetTicks64()) {
        window->stale |= live_watch_work(live, (Micros)(until_ms - now_ms) * MILLISECOND);
    }
}

LoopRequest app_window_step(void *context) {
    AppWindow *window = context;
    const uint64_t now_ms = SDL_GetTicks64();
    const uint64_t passed_ms = window->idle ? 0 : MIN(now_ms - window->frame_ms, LONGEST_TICK_MS);
    window->frame_ms = now_ms;
    window->work_until_ms = now_ms + WORK_MS;
    app_window_frame(window, (double)passed_ms / 1000);
    const bool serves = window->app->live.source && !window->app->live.over;
    if (serves) {
        serve_programs(window);
    }
    window->idle = !serves && !window->stale && !app_busy(window->app);
    return window->app->quitting ? LOOP_QUIT : window->idle ? LOOP_IDLE : LOOP_NEXT_FRAME;
}
