#include "window/app.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"
#include "platform/file.h"
#include "platform/process.h"
#include "window/home.h"
#include "window/inspect.h"
#include "window/lesson_screen.h"
#include "window/meddle.h"
#include "window/playback.h"
#include "window/sandbox.h"

/* The size for which the screens are designed, and the least that they are laid out in. */
#define DESIGN_WIDTH 1440.0F
#define DESIGN_HEIGHT 900.0F
#define SMALL_SHARE (640 / DESIGN_HEIGHT)
#define SMALL_SCALE 0.875F
#define LEAST_WIDTH 700.0F
#define LEAST_HEIGHT 440.0F

static const uint32_t ZOOMS_PERCENT[] = {75, 90, 100, 110, 125, 150, 175, 200};

App *app_new(AppSetup setup, Problems *failure) {
    process_release_large_blocks();
    App *app = memory_new(sizeof *app);
    Ui *ui = &app->ui;
    ui->fonts = fonts_open(ui_format(ui, "%s/assets/fonts", setup.share), failure);
    if (!ui->fonts) {
        ui_free(ui);
        free(app);
        return NULL;
    }
    app->setup = setup;
    app->progress = progress_open(setup.data);
    text_format(&app->course_folder, "%s/lessons", setup.share);
    Problems problems = {0};
    app->preferences = preferences_load(setup.data, &problems);
    languages_load(&app->languages, ui_format(ui, "%s/assets/clients", setup.share), &problems);
    reference_load(&app->reference, ui_format(ui, "%s/assets/reference.json", setup.share),
                   &problems);
    if (problems.errors) {
        overlay_problems(app, "Some of acklab's files cannot be read", &problems);
    }
    problems_free(&problems);
    return app;
}

static void clear_shelves(App *app) {
    for (Shelf shelf = 0; shelf < SHELF_COUNT; shelf++) {
        course_free(&app->shelves[shelf]);
        app->shelves[shelf] = (Course){0};
    }
}

void app_free(App *app) {
    sandbox_close(app);
    leftovers_free(&app->recovery.leftovers);
    study_close(app);
    clear_shelves(app);
    array_free(&app->course_folder);
    overlay_free(&app->overlay);
    progress_free(app->progress);
    reference_free(&app->reference);
    languages_free(&app->languages);
    fonts_close(app->ui.fonts);
    ui_free(&app->ui);
    free(app);
}

const Course *app_shelf(App *app, Shelf shelf) {
    if (!app->shelves_read) {
        const char *folder = text_string(&app->course_folder);
        clear_shelves(app);
        Problems problems = {0};
        if (!course_load(&app->shelves[SHELF_COURSE], folder, &problems)) {
            overlay_notice(app, "Cannot read %s: %s", folder, problems_first(&problems));
        }
        problems_free(&problems);
        /* A course need not have incidents. */
        course_load(&app->shelves[SHELF_INCIDENTS], ui_format(&app->ui, "%s/incidents", folder),
                    NULL);
        app->shelves_read = true;
    }
    return &app->shelves[shelf];
}

void app_open_path(App *app, const char *path) {
    overlay_close(app);
    if (app->sandbox) {
        sandbox_open_path(app, path);
        sandbox_follow(app);
        return;
    }
    if (path_kind(path) != PATH_FOLDER) {
        study_open_file(app, path);
        return;
    }
    study_close(app);
    text_clear(&app->course_folder);
    text_add(&app->course_folder, path);
    app->shelves_read = false;
    app->home_tab = HOME_COURSE;
}

static uint32_t zoomed(uint32_t percent, int64_t steps) {
    int64_t nearest = 0;
    while (nearest + 1 < (int64_t)COUNT_OF(ZOOMS_PERCENT) && ZOOMS_PERCENT[nearest] < percent) {
        nearest++;
    }
    const int64_t last = (int64_t)COUNT_OF(ZOOMS_PERCENT) - 1;
    return steps ? ZOOMS_PERCENT[CLAMP(nearest + steps, 0, last)] : 100;
}

static bool change_preference(App *app, Action action) {
    Preferences *preferences = &app->preferences;
    if (action.verb == VERB_THEME) {
        preferences->light_theme = !preferences->light_theme;
    } else if (action.verb == VERB_REDUCED_MOTION) {
        preferences->reduced_motion = !preferences->reduced_motion;
    } else if (action.verb == VERB_ZOOM) {
        preferences->zoom_percent = zoomed(preferences->zoom_percent, action.subject);
        overlay_notice(app, "Zoom %u%%", preferences->zoom_percent);
    } else if (action.verb == VERB_LANGUAGE) {
        SDL_strlcpy(preferences->language, app->languages.list.items[action.subject].id,
                    sizeof preferences->language);
    } else {
        return false;
    }
    Problems problems = {0};
    if (!preferences_save(preferences, app->setup.data, &problems)) {
        overlay_notice(app, "%s", problems_first(&problems));
    }
    problems_free(&problems);
    return true;
}

static void leave(App *app) {
    if (overlay_is_open(&app->overlay)) {
        overlay_close(app);
    } else if (theatre_seeking(&app->theatre)) {
        app->theatre.quest.active = false;
        playhead_pause(&app->theatre.playhead);
    } else if (app->theatre.selection.kind) {
        app->theatre.selection = (Selection){0};
    } else if (app->study.player) {
        app_act(app, action_of(VERB_HOME, 0));
    } else {
        app->full_screen = false;
    }
}

static void look_up(App *app, const char *word) {
    const Term *term = reference_find_term(&app->reference, word);
    overlay_open_dialog(app, DIALOG_GLOSSARY, term ? term - app->reference.glossary.items : -1);
}

static bool act_on_window(App *app, Action action) {
    switch (action.verb) {
    case VERB_LEAVE:
        leave(app);
        break;
    case VERB_QUIT:
        app->quitting = true;
        break;
    case VERB_HOME:
        study_close(app);
        break;
    case VERB_HOME_TAB:
        app->home_tab = (HomeTab)action.subject;
        app->overlay.notice_s = 0;
        app->ui.scrolls[AREA_HOME] = (Scroll){0};
        break;
    case VERB_MENU:
        overlay_open_menu(app, action);
        break;
    case VERB_DIALOG:
        overlay_open_dialog(app, (DialogKind)action.subject, action.detail);
        break;
    case VERB_DISMISS:
        overlay_close(app);
        break;
    case VERB_LOOK_UP:
        look_up(app, ui_find(&app->ui, action)->label);
        break;
    case VERB_RESET:
        overlay_close(app);
        progress_reset(app->progress);
        break;
    case VERB_FULL_SCREEN:
        app->full_screen = !app->full_screen;
        break;
    default:
        return false;
    }
    return true;
}

void app_act(App *app, Action action) {
    static bool (*const ACTORS[])(App *, Action) = {
        sandbox_act,  act_on_window, change_preference, study_act,
        playback_act, inspect_act,   meddle_act,
    };
    if (!action.verb) {
        return;
    }
    if (app->overlay.menu && action.verb != VERB_LEAVE) {
        overlay_close(app);
    }
    for (size_t i = 0; i < COUNT_OF(ACTORS) && !ACTORS[i](app, action); i++) {
    }
    sandbox_follow(app);
}

void app_tick(App *app, double wall_s) {
    app->overlay.notice_s = MAX(app->overlay.notice_s - wall_s, 0);
    if (app->study.player) {
        theatre_tick(app, overlay_is_open(&app->overlay) ? 0 : wall_s);
        sandbox_tick(app);
        study_tick(app);
        sandbox_work_some(app);
    }
}

bool app_working(const App *app) {
    return theatre_working(&app->theatre) || study_working(app) || sandbox_working(app);
}

bool app_busy(const App *app) {
    return app->overlay.notice_s > 0 || theatre_busy(&app->theatre) || app_working(app);
}

/* Text follows the window's size, but holds at SMALL_SCALE on the way down to 1024x640. The
 * learner's zoom stops where the screens would not fit. */
static float scale_for(const App *app, const SDL_Surface *surface) {
    const float width = (float)surface->w;
    const float height = (float)surface->h;
    const float share = MIN(width / DESIGN_WIDTH, height / DESIGN_HEIGHT);
    const float fitting = CLAMP(SMALL_SCALE, share, share * SMALL_SCALE / SMALL_SHARE);
    const float wanted = fitting * (float)app->preferences.zoom_percent / 100;
    return MIN(wanted, MIN(width / LEAST_WIDTH, height / LEAST_HEIGHT));
}

bool app_draw(App *app, SDL_Surface *surface) {
    Ui *ui = &app->ui;
    ui->palette = app->preferences.light_theme ? &LIGHT_PALETTE : &DARK_PALETTE;
    const Rect screen = ui_begin(ui, surface, scale_for(app, surface));
    canvas_fill(&ui->canvas, screen, 0, ui->palette->background);
    if (app->study.player) {
        lesson_screen_draw(app, screen);
    } else {
        home_draw(app, screen);
    }
    overlay_draw(app, screen);
    tip_draw(ui, screen);
    return ui_end(ui);
}
