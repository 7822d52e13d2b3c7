/* Random clicks, keys, drops and resizes. After each spell, the window must come to rest and let
 * the monkey find its way home. One seed is one spell: ACKLAB_SEEDS=1000 sends a million events. */
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/random.h"
#include "gfx/picture.h"
#include "platform/file.h"
#include "testing.h"
#include "window/app.h"
#include "world/generate.h"

enum {
    EVENTS_PER_SPELL = 1000,
    USUAL_SPELLS = 3,
    MOST_TICKS_TO_REST = 3000,
    MOST_ESCAPES = 12,
};

typedef struct {
    App *app;
    SDL_Surface *surface;
    Dice dice;
    const char *scenario_path;
} Monkey;

static const SDL_Keycode KEYS[] = {
    SDLK_RETURN, SDLK_RETURN, SDLK_RETURN,    SDLK_PAGEDOWN,    SDLK_PAGEUP,
    SDLK_TAB,    SDLK_TAB,    SDLK_SPACE,     SDLK_RIGHT,       SDLK_RIGHT,
    SDLK_LEFT,   SDLK_UP,     SDLK_DOWN,      SDLK_HOME,        SDLK_END,
    SDLK_END,    SDLK_1,      SDLK_2,         SDLK_3,           SDLK_9,
    SDLK_PERIOD, SDLK_COMMA,  SDLK_BACKSPACE, SDLK_LEFTBRACKET, SDLK_RIGHTBRACKET,
    SDLK_EQUALS, SDLK_MINUS,  SDLK_F1,        SDLK_F11,         SDLK_DELETE,
    SDLK_ESCAPE,
};

/* None has a slash, so whatever the monkey saves stays in its own folder. */
static const char *const TEXTS[] = {
    "0", "1", "7",    "50", "-3", "1.5", "2s",          "1ms",
    "?", "é", "漢字", "\"", "{",  "a.b", "events > 20",
};

static uint32_t roll(Monkey *monkey, uint32_t sides) {
    return dice_roll(&monkey->dice, sides);
}

static void send(Monkey *monkey, SDL_Event event) {
    app_event(monkey->app, &event);
}

static void draw(Monkey *monkey, double wall_s) {
    app_tick(monkey->app, wall_s);
    app_draw(monkey->app, monkey->surface);
}

/* Mostly small, since those are quick to draw and hardest to lay out. */
static void resize(Monkey *monkey) {
    const uint32_t most = roll(monkey, 20) ? 300 : 1500;
    SDL_FreeSurface(monkey->surface);
    monkey->surface =
        picture_new(100 + (int)roll(monkey, most), 60 + (int)roll(monkey, most * 2 / 3), NULL);
}

static SDL_Point pick_point(Monkey *monkey) {
    const Ui *ui = &monkey->app->ui;
    SDL_Rect box = {0, 0, monkey->surface->w, monkey->surface->h};
    if (ui->regions.count && roll(monkey, 8)) {
        const uint32_t from_top =
            roll(monkey, roll(monkey, 3) ? ui->regions.count : SDL_min(ui->regions.count, 12));
        box = ui->regions.items[ui->regions.count - 1 - from_top].visible;
    }
    return (SDL_Point){box.x + (int)roll(monkey, (uint32_t)SDL_max(box.w, 1)),
                       box.y + (int)roll(monkey, (uint32_t)SDL_max(box.h, 1))};
}

static void drag(Monkey *monkey, SDL_Point from, SDL_Point to) {
    send(monkey, (SDL_Event){.button = {.type = SDL_MOUSEBUTTONDOWN,
                                        .button = SDL_BUTTON_LEFT,
                                        .state = SDL_PRESSED,
                                        .x = from.x,
                                        .y = from.y}});
    send(monkey, (SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = to.x, .y = to.y}});
    send(monkey, (SDL_Event){.button = {.type = SDL_MOUSEBUTTONUP,
                                        .button = SDL_BUTTON_LEFT,
                                        .x = to.x,
                                        .y = to.y}});
}

static void press(Monkey *monkey, SDL_Keycode key, Uint16 held) {
    send(monkey, (SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = {.sym = key, .mod = held}}});
}

static void press_any(Monkey *monkey) {
    static const Uint16 HELD[] = {0, 0, 0, 0, 0, 0, KMOD_LSHIFT, KMOD_LCTRL};
    const SDL_Keycode key = roll(monkey, 3) ? KEYS[roll(monkey, COUNT_OF(KEYS))]
                                            : SDLK_a + (SDL_Keycode)roll(monkey, 26);
    press(monkey, key, HELD[roll(monkey, COUNT_OF(HELD))]);
}

static void drop(Monkey *monkey) {
    const char *paths[] = {monkey->scenario_path, monkey->scenario_path, "missing.json", "."};
    char path[1024];
    SDL_strlcpy(path, paths[roll(monkey, COUNT_OF(paths))], sizeof path);
    send(monkey, (SDL_Event){.drop = {.type = SDL_DROPFILE, .file = path}});
}

static void act(Monkey *monkey) {
    const uint32_t choice = roll(monkey, 400);
    const SDL_Point point = pick_point(monkey);
    if (choice < 190) {
        drag(monkey, point, choice < 175 ? point : pick_point(monkey));
    } else if (choice < 350) {
        press_any(monkey);
    } else if (choice < 375) {
        SDL_Event event = {.type = SDL_TEXTINPUT};
        SDL_strlcpy(event.text.text, TEXTS[roll(monkey, COUNT_OF(TEXTS))], sizeof event.text.text);
        send(monkey, event);
    } else if (choice < 392) {
        send(monkey, (SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL,
                                           .preciseY = (float)roll(monkey, 13) - 8}});
    } else if (choice < 399) {
        resize(monkey);
    } else {
        drop(monkey);
    }
    draw(monkey, roll(monkey, 4) ? 0.016 : 1.0);
}

static void come_to_rest(Monkey *monkey) {
    playhead_pause(&monkey->app->theatre.playhead);
    for (int ticks = 0; app_busy(monkey->app); ticks++) {
        assert_true(ticks < MOST_TICKS_TO_REST);
        app_tick(monkey->app, 1);
        if (overlay_is_open(&monkey->app->overlay)) {
            press(monkey, SDLK_ESCAPE, 0);
        }
    }
}

static void find_the_way_home(Monkey *monkey) {
    const Ui *ui = &monkey->app->ui;
    for (int escapes = 0; monkey->app->study.player || overlay_is_open(&monkey->app->overlay);
         escapes++) {
        assert_true(escapes < MOST_ESCAPES);
        press(monkey, SDLK_ESCAPE, 0);
        draw(monkey, 0);
        ARRAY_EACH (const Region, region, &ui->regions) {
            if (strncmp(region->label, "Discard", strlen("Discard")) == 0) {
                app_act(monkey->app, region->action);
                break;
            }
        }
    }
}

static void run_spell(uint64_t seed) {
    Text lesson = {0};
    text_add(&lesson, "{\"format\": 1, \"title\": \"Random\", \"scenario\": ");
    generate_scenario(seed, &lesson);
    text_add(&lesson, "}");
    Monkey monkey = {.app = app_new((AppSetup){SOURCE_DIR, NULL, seed}, NULL),
                     .dice.seed = seed,
                     .scenario_path = scratch_file("random.json", text_string(&lesson))};
    array_free(&lesson);
    resize(&monkey);
    const Course *shelf = app_shelf(monkey.app, SHELF_COURSE);
    app_open_path(monkey.app, seed % 3
                                  ? shelf->lessons.items[roll(&monkey, shelf->lessons.count)]->path
                                  : monkey.scenario_path);
    draw(&monkey, 0);
    for (int i = 0; i < EVENTS_PER_SPELL; i++) {
        act(&monkey);
    }
    come_to_rest(&monkey);
    find_the_way_home(&monkey);
    SDL_FreeSurface(monkey.surface);
    app_free(monkey.app);
}

TEST(no_input_breaks_the_window) {
    assert_true(folder_create(scratch_path("monkey"), NULL));
    assert_int_equal(chdir(scratch_path("monkey")), 0);
    SDL_setenv("HOME", scratch_path("monkey"), 1);
    const Seeds seeds = generate_seeds(USUAL_SPELLS);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        print_message("seed %llu\n", (unsigned long long)seed);
        run_spell(seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_input_breaks_the_window)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
