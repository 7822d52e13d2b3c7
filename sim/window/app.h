/* The application, apart from the system's window: it takes events, and draws on any surface. So
 * the window, `acklab render` and the tests all run the same code.
 *
 * Drawing changes nothing that matters; only app_act and app_tick do. */
#pragma once

#include "sandbox/recovery.h"
#include "tutor/code.h"
#include "tutor/preferences.h"
#include "tutor/reference.h"
#include "window/overlay.h"
#include "window/study.h"
#include "window/theatre.h"

typedef enum {
    SHELF_COURSE,
    SHELF_INCIDENTS,
    SHELF_COUNT,
} Shelf;

typedef enum {
    HOME_COURSE,
    HOME_INCIDENTS,
    HOME_RECORD,
    HOME_GLOSSARY,
    HOME_CHEAT_SHEET,
    HOME_TAB_COUNT,
} HomeTab;

typedef struct {
    const char *share; /* the folder that holds lessons/ and assets/ */
    const char *data;  /* where progress and preferences are kept; NULL to keep nothing */
    uint64_t seed;     /* shuffles the options */
} AppSetup;

typedef struct Sandbox Sandbox;

/* What the window knows of recovery copies, with or without an open sandbox. */
typedef struct {
    Leftovers leftovers;
    bool offer_due; /* as soon as no other dialog is open */
    bool failure_reported;
} Recovery;

/* It owns everything in it, except the setup's strings. */
struct App {
    AppSetup setup;
    Ui ui;
    Preferences preferences;
    Languages languages;
    Reference reference;
    Progress *progress;

    Text course_folder;
    Course shelves[SHELF_COUNT]; /* read when first shown */
    bool shelves_read;
    HomeTab home_tab;

    Study study; /* with no lesson open, the home screen shows */
    Theatre theatre;
    Overlay overlay;
    Sandbox *sandbox; /* NULL unless one is open */
    Recovery recovery;

    bool typing; /* the latest key was pressed in the prompt */
    bool full_screen;
    bool quitting;
};

/* The caller owns the result. */
App *app_new(AppSetup setup, Problems *failure);
void app_free(App *app);

/* Opens a lesson file, or a folder as a course. What is wrong with it shows in the window. */
void app_open_path(App *app, const char *path);

const Course *app_shelf(App *app, Shelf shelf);

/* Pointer positions are in the surface's pixels. */
void app_event(App *app, const SDL_Event *event);
void app_act(App *app, Action action);

/* Lets that much of the wall's time pass. */
void app_tick(App *app, double wall_s);

/* Whether ticks have work to do, however little time they let pass. */
bool app_working(const App *app);

/* Whether ticks still change the picture, or have work to do. */
bool app_busy(const App *app);

/* Returns whether it should be drawn again at once. */
bool app_draw(App *app, SDL_Surface *surface);
