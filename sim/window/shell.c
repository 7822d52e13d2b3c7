#include "window/shell.h"

#include <string.h>

#include "base/number.h"
#include "gfx/picture.h"
#include "platform/process.h"
#include "window/sandbox.h"

enum {
    FRAME_MS = 16,
    WORK_MS = 12,          /* of a frame, for long work; the rest is for drawing */
    LONGEST_TICK_MS = 100, /* after a stall, playback goes on from where it was */
    FILE_CHECK_MS = 300,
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

static void fit_display(int *width, int *height) {
    SDL_Rect usable;
    if (SDL_GetDisplayUsableBounds(0, &usable) == 0) {
        *width = MIN(*width, usable.w);
        *height = MIN(*height, usable.h);
    }
}

bool shell_open(Shell *shell, App *app, int width, int height, Problems *problems) {
    *shell = (Shell){.app = app, .stale = true};
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0 || !has_display()) {
        SDL_Quit();
        return problem_add(problems, "there is no display to open a window on");
    }
    /* X11 takes pixels directly; otherwise SDL would load OpenGL just to show them. */
    if (strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0) {
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    }
    fit_display(&width, &height);
    shell->window =
        SDL_CreateWindow("acklab", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (shell->window) {
        SDL_SetWindowMinimumSize(shell->window, LEAST_WIDTH, LEAST_HEIGHT);
    }
    return shell->window || problem_add(problems, "%s", SDL_GetError());
}

void shell_close(Shell *shell) {
    SDL_DestroyWindow(shell->window);
    SDL_Quit();
}

static void draw(Shell *shell) {
    SDL_Surface *surface = SDL_GetWindowSurface(shell->window);
    if (!surface) {
        return;
    }
    if (surface->format->BytesPerPixel == 4 && surface->format->Rmask == 0xff0000) {
        shell->stale = app_draw(shell->app, surface);
    } else {
        SDL_Surface *picture = picture_new(surface->w, surface->h, NULL);
        shell->stale = app_draw(shell->app, picture);
        SDL_BlitSurface(picture, NULL, surface, NULL);
        SDL_FreeSurface(picture);
    }
    SDL_UpdateWindowSurface(shell->window);
    shell->frames++;
}

/* On a HiDPI display the pointer's units are larger than pixels. */
static void scale_to_pixels(const Shell *shell, int *x, int *y) {
    const SDL_Surface *surface = SDL_GetWindowSurface(shell->window);
    int width = 0;
    SDL_GetWindowSize(shell->window, &width, NULL);
    if (surface && width > 0) {
        *x = *x * surface->w / width;
        *y = *y * surface->w / width;
    }
}

/* Returns whether the event may have changed which controls there are. */
static bool handle(Shell *shell, SDL_Event *event) {
    const Ui *ui = &shell->app->ui;
    const Action hovered = ui->hovered;
    const bool pointing = ui->pointing;
    if (event->type == SDL_MOUSEMOTION) {
        scale_to_pixels(shell, &event->motion.x, &event->motion.y);
    } else if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) {
        scale_to_pixels(shell, &event->button.x, &event->button.y);
    }
    app_event(shell->app, event);
    if (event->type == SDL_DROPFILE || event->type == SDL_DROPTEXT) {
        SDL_free(event->drop.file);
    }
    const bool moved = event->type == SDL_MOUSEMOTION;
    const bool idle = moved && pointing && !ui->pressing && action_equal(hovered, ui->hovered);
    shell->stale = shell->stale || !idle;
    return event->type == SDL_KEYDOWN || event->type == SDL_MOUSEBUTTONUP ||
           event->type == SDL_DROPFILE;
}

static void follow_app(Shell *shell) {
    const App *app = shell->app;
    if (app->full_screen != shell->full_screen) {
        shell->full_screen = app->full_screen;
        SDL_SetWindowFullscreen(shell->window,
                                app->full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    }
    char title[256] = "acklab";
    if (app->study.player) {
        SDL_snprintf(title, sizeof title, "%s - acklab", study_view(app)->lesson->title);
    }
    if (strcmp(title, SDL_GetWindowTitle(shell->window)) != 0) {
        SDL_SetWindowTitle(shell->window, title);
    }
}

void shell_frame(Shell *shell, double wall_s) {
    /* A click means what the screen showed, so one that changes the screen ends the frame. */
    for (SDL_Event event; SDL_PollEvent(&event) && !handle(shell, &event);) {
    }
    if (SDL_GetTicks64() >= shell->checked_ms + FILE_CHECK_MS) {
        shell->checked_ms = SDL_GetTicks64();
        shell->stale = study_reload(shell->app) || shell->stale;
    }
    if (shell->stale || app_busy(shell->app)) {
        app_tick(shell->app, wall_s);
        while (app_working(shell->app) && SDL_GetTicks64() < shell->work_until_ms) {
            app_tick(shell->app, 0);
        }
        follow_app(shell);
        draw(shell);
    }
}

void shell_run(Shell *shell) {
    signals_catch();
    while (!shell->app->quitting && !signal_received()) {
        const uint64_t now_ms = SDL_GetTicks64();
        const uint64_t passed_ms = MIN(now_ms - shell->frame_ms, LONGEST_TICK_MS);
        shell->frame_ms = now_ms;
        shell->work_until_ms = now_ms + WORK_MS;
        shell_frame(shell, (double)passed_ms / 1000);
        const uint64_t spent_ms = SDL_GetTicks64() - now_ms;
        if (shell->stale || app_busy(shell->app)) {
            SDL_WaitEventTimeout(NULL, 0);
            SDL_Delay(SDL_HasEvent(SDL_KEYDOWN) ? 0 : (Uint32)(FRAME_MS - MIN(spent_ms, FRAME_MS)));
        } else if (!shell->app->quitting) {
            SDL_WaitEventTimeout(NULL, FILE_CHECK_MS);
            shell->frame_ms = SDL_GetTicks64();
        }
    }
    sandbox_flush(shell->app); /* now, since Xlib ends the process if the display has gone */
}
