/* Random clicks, keys, drops and resizes. After the events of each seed, the window must come to
 * rest, and Esc must lead to the home screen. ACKLAB_SEEDS=1000 sends a million events. */
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/random.h"
#include "gfx/picture.h"
#include "platform/file.h"
#include "testing.h"
#include "window/app/open.h"
#include "world/support/random_scenarios.h"

enum {
    EVENTS_PER_SEED = 1000,
    USUAL_SEEDS = 3,
    MAX_TICKS_TO_REST = 3000,
    MAX_ESCAPES = 12,
};

typedef struct {
    App *app;
    SDL_Surface *surface;
    Rng rng;
    const char *scenario_path;
} RandomUser;

static const SDL_Keycode KEYS[] = {
    SDLK_RETURN, SDLK_RETURN, SDLK_RETURN,    SDLK_PAGEDOWN,    SDLK_PAGEUP,
    SDLK_TAB,    SDLK_TAB,    SDLK_SPACE,     SDLK_RIGHT,       SDLK_RIGHT,
    SDLK_LEFT,   SDLK_UP,     SDLK_DOWN,      SDLK_HOME,        SDLK_END,
    SDLK_END,    SDLK_1,      SDLK_2,         SDLK_3,           SDLK_9,
    SDLK_PERIOD, SDLK_COMMA,  SDLK_BACKSPACE, SDLK_LEFTBRACKET, SDLK_RIGHTBRACKET,
    SDLK_EQUALS, SDLK_MINUS,  SDLK_F1,        SDLK_F11,         SDLK_DELETE,
    SDLK_ESCAPE,
};

/* None has a slash, so whatever is saved stays in the scratch folder. */
static const char *const TEXTS[] = {
    "0", "1", "7",    "50", "-3", "1.5", "2s",          "1ms",
    "?", "é", "漢字", "\"", "{",  "a.b", "events > 20",
};

static uint32_t roll(RandomUser *user, uint32_t sides) {
    return rng_below(&user->rng, sides);
}

static void send(RandomUser *user, SDL_Event event) {
    app_event(user->app, &event);
}

static void draw(RandomUser *user, double wall_s) {
    app_tick(user->app, wall_s);
    app_draw(user->app, user->surface);
}

/* Mostly small, since those are quick to draw and hardest to lay out. */
static void resize(RandomUser *user) {
    const uint32_t most = roll(user, 20) ? 300 : 1500;
    SDL_FreeSurface(user->surface);
    user->surface =
        picture_new(100 + (int)roll(user, most), 60 + (int)roll(user, most * 2 / 3), NULL);
}

static SDL_Point pick_point(RandomUser *user) {
    const Ui *ui = &user->app->ui;
    SDL_Rect box = {0, 0, user->surface->w, user->surface->h};
    if (ui->regions.count && roll(user, 8)) {
        const uint32_t from_top =
            roll(user, roll(user, 3) ? ui->regions.count : SDL_min(ui->regions.count, 12));
        box = ui->regions.items[ui->regions.count - 1 - from_top].visible;
    }
    return (SDL_Point){box.x + (int)roll(user, (uint32_t)SDL_max(box.w, 1)),
                       box.y + (int)roll(user, (uint32_t)SDL_max(box.h, 1))};
}

static void drag(RandomUser *user, SDL_Point from, SDL_Point to) {
    send(user, (SDL_Event){.button = {.type = SDL_MOUSEBUTTONDOWN,
                                      .button = SDL_BUTTON_LEFT,
                                      .state = SDL_PRESSED,
                                      .x = from.x,
                                      .y = from.y}});
    send(user, (SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = to.x, .y = to.y}});
    send(user, (SDL_Event){.button = {.type = SDL_MOUSEBUTTONUP,
                                      .button = SDL_BUTTON_LEFT,
                                      .x = to.x,
                                      .y = to.y}});
}

static void press(RandomUser *user, SDL_Keycode key, Uint16 held) {
    send(user, (SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = {.sym = key, .mod = held}}});
}

static void press_any(RandomUser *user) {
    static const Uint16 HELD[] = {0, 0, 0, 0, 0, 0, KMOD_LSHIFT, KMOD_LCTRL};
    const SDL_Keycode key =
        roll(user, 3) ? KEYS[roll(user, COUNT_OF(KEYS))] : SDLK_a + (SDL_Keycode)roll(user, 26);
    press(user, key, HELD[roll(user, COUNT_OF(HELD))]);
}

static void drop(RandomUser *user) {
    const char *paths[] = {user->scenario_path, user->scenario_path, "missing.json", "."};
    char path[1024];
    SDL_strlcpy(path, paths[roll(user, COUNT_OF(paths))], sizeof path);
    send(user, (SDL_Event){.drop = {.type = SDL_DROPFILE, .file = path}});
}

static void act(RandomUser *user) {
    const uint32_t choice = roll(user, 400);
    const SDL_Point point = pick_point(user);
    if (choice < 190) {
        drag(user, point, choice < 175 ? point : pick_point(user));
    } else if (choice < 350) {
        press_any(user);
    } else if (choice < 375) {
        SDL_Event event = {.type = SDL_TEXTINPUT};
        SDL_strlcpy(event.text.text, TEXTS[roll(user, COUNT_OF(TEXTS))], sizeof event.text.text);
        send(user, event);
    } else if (choice < 392) {
        send(user,
             (SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .preciseY = (float)roll(user, 13) - 8}});
    } else if (choice < 399) {
        resize(user);
    } else {
        drop(user);
    }
    draw(user, roll(user, 4) ? 0.016 : 1.0);
}

/* Playback and a fault search may rightly go on for long, so they are stopped as a user would. */
static void come_to_rest(RandomUser *user) {
    const Editor *editor = user->app->editor;
    if (editor && break_search_running(&editor->search)) {
        app_act(user->app, action_of(ACTION_TOGGLE_SEARCH, 0));
    }
    playhead_pause(&app_session(user->app)->playback.playhead);
    for (int ticks = 0; app_busy(user->app); ticks++) {
        assert_true(ticks < MAX_TICKS_TO_REST);
        app_tick(user->app, 1);
        if (overlay_is_open(&user->app->overlay)) {
            press(user, SDLK_ESCAPE, 0);
        }
    }
}

static void escape_to_home(RandomUser *user) {
    const Ui *ui = &user->app->ui;
    for (int escapes = 0; app_session(user->app)->player || overlay_is_open(&user->app->overlay);
         escapes++) {
        assert_true(escapes < MAX_ESCAPES);
        press(user, SDLK_ESCAPE, 0);
        draw(user, 0);
        ARRAY_EACH (const Region, region, &ui->regions) {
            if (strncmp(region->label, "Discard", strlen("Discard")) == 0) {
                app_act(user->app, region->action);
                break;
            }
        }
    }
}

static void run_seed(uint64_t seed) {
    Text lesson = {0};
    text_add(&lesson, "{\"format\": 1, \"title\": \"Random\", \"scenario\": ");
    generate_scenario(seed, &lesson);
    text_add(&lesson, "}");
    RandomUser user = {.app = app_new((AppSetup){SOURCE_DIR, NULL, seed}, NULL),
                       .rng.seed = seed,
                       .scenario_path = scratch_file("random.json", text_string(&lesson))};
    array_free(&lesson);
    resize(&user);
    const Course *course = app_course(user.app, COURSE_LESSONS);
    app_open_path(user.app, seed % 3
                                ? course->lessons.items[roll(&user, course->lessons.count)]->path
                                : user.scenario_path);
    draw(&user, 0);
    for (int i = 0; i < EVENTS_PER_SEED; i++) {
        act(&user);
    }
    come_to_rest(&user);
    escape_to_home(&user);
    SDL_FreeSurface(user.surface);
    app_free(user.app);
}

TEST(no_input_breaks_the_window) {
    assert_true(folder_create(scratch_path("random-input"), NULL));
    assert_int_equal(chdir(scratch_path("random-input")), 0);
    SDL_setenv("HOME", scratch_path("random-input"), 1);
    const Seeds seeds = generate_seeds(USUAL_SEEDS);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        print_message("seed %llu\n", (unsigned long long)seed);
        run_seed(seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_input_breaks_the_window)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
