/* The application: it owns every screen's state, takes events, and draws on any surface. The real
 * window, `acklab render` and the tests all run this same code. */
#pragma once

#include "tutor/progress/preferences.h"
#include "window/editor/editor.h"
#include "window/export/export_dialog.h"
#include "window/home/home.h"
#include "window/live/live_watch.h"

typedef struct {
    const char *share; /* the folder that holds lessons/ and assets/ */
    const char *data;  /* where progress and preferences are kept; NULL to keep nothing */
    uint64_t seed;     /* shuffles the options */
} AppSetup;

/* The recovery copies that earlier windows have left, and the state of the offer to restore them.
 */
typedef struct {
    RecoveredWorkList leftovers;
    bool offer_due; /* as soon as no other dialog is open */
    bool failure_reported;
} RecoveryOffer;

typedef struct App App;

/* What the user wants to export, and the export that is under way. It owns everything in it. */
typedef struct {
    ExportChoices choices;
    Text path;
    Export *export; /* NULL while there is none */

    /* For every page. Another App opens them, so that the learner's page and record stay. */
    App *pages_app;
    Lesson *lesson;
    uint32_t page;
} Exporter;

/* It owns everything in it, except the setup's strings. Only the files in app/ see it. */
struct App {
    AppSetup setup;
    Ui ui;
    Overlay overlay;
    Preferences preferences;
    Languages languages;
    Reference reference;
    Progress *progress;
    Course bundled; /* for the lessons that a diagnosis names; empty until one is shown */

    /* The last of these three that is open is on the screen. The others wait unchanged. */
    Home home;
    LessonSession lesson;
    Editor *editor; /* NULL unless it is open */

    LiveWatch live; /* if it has a source, `lesson` shows that, and nothing else can be opened */
    RecoveryOffer recovery;
    Exporter exporter;
    bool key_was_used;  /* the latest key was a shortcut, so the text that it types is ignored */
    float pixel_ratio;  /* in a browser: the surface's pixels for each of the page's */
    Action for_browser; /* an action that the browser has still to carry out */
    bool full_screen;
    bool quitting;
};

/* The caller owns the result. */
App *app_new(AppSetup setup, Problems *failure);
void app_free(App *app);

/* The session that is on the screen. At the home screen it has no player. */
static inline LessonSession *app_session(App *app) {
    return !app->editor          ? &app->lesson
           : app->editor->trying ? &app->editor->tryout
                                 : &app->editor->preview;
}

static inline const LessonSession *shown_session(const App *app) {
    return app_session((App *)app);
}

/* The home screen shows the lessons of that folder from now on, or with NULL the bundled ones. */
void app_use_folder(App *app, const char *folder);

/* Makes the lessons and the reference follow the client in the preferences. */
void app_follow_client(App *app);

/* Reads the course folder, if that has not been done. */
const Course *app_course(App *app, CourseKind kind);

/* Replaces any open editor, without asking, and takes over both arguments. `copy` is zeroed unless
 * the document was restored from it. */
void app_open_editor(App *app, Document document, RecoveryFile copy);

/* Goes back to what was open before the editor, without asking. */
void app_close_editor(App *app);

/* input.c. Pointer positions are in the surface's pixels. */
void app_event(App *app, const SDL_Event *event);

/* actions.c */
void app_act(App *app, Action action);

/* progress_actions.c. Returns whether the action was one of its own. */
bool progress_act(App *app, Action action);

/* export_actions.c. The first returns whether the action was one of its own. */
bool export_act(App *app, Action action);

/* Does a slice of the export, or ends it if its dialog has closed. Returns false if there is none.
 */
bool app_export_some(App *app);
float app_export_progress(const App *app);
void app_end_export(App *app);

/* Whether an export can take every page of what is on the screen. */
bool app_can_export_pages(const App *app);

/* Starts an export of the session that is on the screen. The caller owns the result. */
Export *app_new_export(App *app, ExportOptions options, const char *path);

/* tick.c. Lets that much real time pass, and does a part of any long work. */
void app_tick(App *app, double wall_s);

/* Whether ticks have work to do, even if no time passes. */
bool app_working(const App *app);

/* Whether ticks still change the picture, or have work to do. */
bool app_busy(const App *app);

/* Reads the open file again if it has changed. Returns whether to draw again. */
bool app_reload_file(App *app);

/* frame.c. Computes what the frame shows, and draws it. Returns whether to draw again at once. */
bool app_draw(App *app, SDL_Surface *surface);
