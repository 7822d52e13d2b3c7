#include "window/driver.h"

#include <string.h>

#include "base/random.h"
#include "platform/browser.h"

enum {
    MAX_FRAMES = 20000,
    MAX_TRIES = 400,
};

static char opened_address[256];

/* This takes the place of the platform's function, so that no test starts a browser. */
bool browser_open(const char *address, Problems *problems) {
    (void)problems;
    SDL_strlcpy(opened_address, address, sizeof opened_address);
    return true;
}

const char *driver_opened_address(void) {
    return opened_address;
}

WindowDriver driver_open(const char *data, int width, int height) {
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    *opened_address = 0;
    WindowDriver driver = {.app = app_new((AppSetup){SOURCE_DIR, data, 1}, NULL)};
    assert_non_null(driver.app);
    assert_true(app_window_open(&driver.window, driver.app, width, height, NULL));
    driver_resize(&driver, width, height);
    return driver;
}

void driver_close(WindowDriver *driver) {
    app_window_close(&driver->window);
    app_free(driver->app);
}

WindowDriver driver_with(const char *path) {
    WindowDriver driver = driver_open(NULL, 1440, 900);
    driver_drop(&driver, path);
    driver_wait(&driver);
    return driver;
}

static void catch_up(WindowDriver *driver) {
    do {
        app_window_frame(&driver->window, 0);
    } while (driver->window.stale || SDL_PollEvent(NULL));
}

void driver_send(WindowDriver *driver, SDL_Event event) {
    assert_int_equal(SDL_PushEvent(&event), 1);
    catch_up(driver);
}

void driver_chord(WindowDriver *driver, SDL_Keymod held, SDL_Keycode key) {
    driver_send(driver, (SDL_Event){.key = {.type = SDL_KEYDOWN,
                                            .keysym = {.sym = key, .mod = (Uint16)held}}});
}

void driver_key(WindowDriver *driver, SDL_Keycode key) {
    driver_chord(driver, KMOD_NONE, key);
}

/* The system sends a key and then its text. One key for all of it is enough, and quicker. */
void driver_type(WindowDriver *driver, const char *text) {
    driver_key(driver, SDLK_LSHIFT);
    for (; *text; text++) {
        SDL_PushEvent(&(SDL_Event){.text = {.type = SDL_TEXTINPUT, .text = {*text}}});
    }
    catch_up(driver);
}

void driver_drop(WindowDriver *driver, const char *path) {
    driver_send(driver, (SDL_Event){.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(path)}});
} /* NOLINT(clang-analyzer-unix.Malloc): the window frees it, as it does the system's */

void driver_resize(WindowDriver *driver, int width, int height) {
    SDL_SetWindowSize(driver->window.sdl_window, width, height);
    catch_up(driver);
}

static bool begins(const char *text, const char *start) {
    return text && strncmp(text, start, strlen(start)) == 0;
}

const Region *driver_find(const WindowDriver *driver, const char *label) {
    const Ui *ui = &driver->app->ui;
    const Region *near = NULL;
    for (uint32_t i = ui->regions.count; i > 0; i--) {
        const Region *region = &ui->regions.items[i - 1];
        if (region->kind == REGION_MODAL) {
            break;
        }
        if (strcmp(region->label, label) == 0) {
            return region;
        }
        if (!near && (begins(region->label, label) || begins(region->tip, label))) {
            near = region;
        }
    }
    return near;
}

static const char *all_shown(const WindowDriver *driver, Text *out) {
    ARRAY_EACH (const char *, text, &driver->app->ui.shown) {
        text_add(out, *text);
    }
    return text_string(out);
}

static void fail_showing(const WindowDriver *driver, const char *error, const char *words) {
    ARRAY_EACH (const char *, text, &driver->app->ui.shown) {
        print_message("[%s] ", *text);
    }
    fail_msg("%s \"%s\"", error, words);
}

static const Region *require(const WindowDriver *driver, const char *label) {
    const Region *region = driver_find(driver, label);
    if (!region) {
        fail_showing(driver, "there is no control", label);
        abort();
    }
    return region;
}

static SDL_Point centre_of(SDL_Rect box) {
    return (SDL_Point){box.x + box.w / 2, box.y + box.h / 2};
}

static void move_to(SDL_Point point) {
    SDL_PushEvent(&(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = point.x, .y = point.y}});
}

SDL_Point driver_centre(WindowDriver *driver, const char *label) {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        const Region *region = require(driver, label);
        if (!SDL_RectEmpty(&region->visible) || region->scroll == NO_SCROLL) {
            break;
        }
        const SDL_Point area = centre_of(driver->app->ui.scrolls[region->scroll].box);
        const float notches = (float)(area.y - region->box.y) / 48;
        move_to(area);
        driver_send(driver, (SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .preciseY = notches}});
    }
    /* Near the top, which is a card's title: its middle may have a chip on it. */
    const SDL_Rect visible = require(driver, label)->visible;
    return (SDL_Point){visible.x + SDL_min(visible.w / 2, 40),
                       visible.y + SDL_min(visible.h / 2, 14)};
}

static void use_button(Uint32 type, SDL_Point point) {
    SDL_PushEvent(&(SDL_Event){.button = {.type = type,
                                          .button = SDL_BUTTON_LEFT,
                                          .state = type == SDL_MOUSEBUTTONDOWN,
                                          .x = point.x,
                                          .y = point.y}});
}

void driver_drag(WindowDriver *driver, SDL_Point from, SDL_Point to) {
    move_to(from);
    use_button(SDL_MOUSEBUTTONDOWN, from);
    move_to(to);
    use_button(SDL_MOUSEBUTTONUP, to);
    catch_up(driver);
}

void driver_click_at(WindowDriver *driver, SDL_Point point) {
    driver_drag(driver, point, point);
}

void driver_click(WindowDriver *driver, const char *label) {
    driver_click_at(driver, driver_centre(driver, label));
}

void driver_focus(WindowDriver *driver, const char *label) {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        if (action_equal(driver->app->ui.focused, require(driver, label)->action)) {
            return;
        }
        driver_key(driver, SDLK_TAB);
    }
    fail_msg("Tab never reaches \"%s\"", label);
}

void driver_pass(WindowDriver *driver, double wall_s) {
    app_window_frame(&driver->window, wall_s);
    catch_up(driver);
}

void driver_wait(WindowDriver *driver) {
    for (int frames = 0; app_busy(driver->app); frames++) {
        assert_true(frames < MAX_FRAMES);
        driver_pass(driver, 4);
    }
}

bool driver_shows(const WindowDriver *driver, const char *words) {
    Text shown = {0};
    const bool found = strstr(all_shown(driver, &shown), words);
    array_free(&shown);
    return found;
}

void assert_shows(const WindowDriver *driver, const char *words) {
    if (!driver_shows(driver, words)) {
        fail_showing(driver, "the window does not show", words);
    }
}

void assert_hides(const WindowDriver *driver, const char *words) {
    if (driver_shows(driver, words)) {
        fail_showing(driver, "the window shows", words);
    }
}

uint64_t driver_pixel_hash(WindowDriver *driver) {
    driver_send(driver,
                (SDL_Event){.window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_LEAVE}});
    const SDL_Surface *surface = SDL_GetWindowSurface(driver->window.sdl_window);
    return hash_bytes(0, surface->pixels, (size_t)surface->pitch * (size_t)surface->h);
}

double driver_metric(const WindowDriver *driver, const char *path) {
    const World *world = playback_world(&app_session(driver->app)->playback);
    Arena arena = {0};
    Problems problems = {0};
    Metric metric;
    assert_true(metric_read(&(JsonReader){&arena, &problems, NULL}, world_scenario(world), path,
                            NULL, &metric));
    const double value = world_metric(world, &metric);
    problems_free(&problems);
    arena_free(&arena);
    return value;
}

Micros driver_now_us(const WindowDriver *driver) {
    return playhead_now_us(&app_session(driver->app)->playback.playhead);
}
