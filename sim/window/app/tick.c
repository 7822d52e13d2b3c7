/* What happens between frames: time passes, long work goes on, and changed files are read again. */
#include "base/min_max.h"
#include "window/app/open.h"
#include "window/app/recovery.h"
#include "window/editor/actions.h"
#include "window/editor/background_work.h"
#include "window/session/actions.h"

/* The home screen shows the course, and the end of a lesson names the next one. A review borrows
 * its lessons from the course, so the course must not be read again during one. */
static bool needs_course(const App *app) {
    const PlayerView *view = app->lesson.playback.player_view;
    return !app->editor &&
           (!app->lesson.player ||
            (app->lesson.lesson && view->page_index + 1 >= view->page_states.count));
}

/* The inspector shows the diagnosis of a message, and of the outside world. */
static void lend_bundled_course(App *app, Playback *playback) {
    const SelectionKind kind = playback->selection.kind;
    if (!playback->bundled && (kind == SELECT_MESSAGE || kind == SELECT_LEDGER)) {
        if (!app->bundled.lessons.count) {
            course_load(&app->bundled, ui_format(&app->ui, "%s/lessons", app->setup.share), NULL);
        }
        playback->bundled = &app->bundled;
    }
}

void app_tick(App *app, double wall_s) {
    LessonSession *session = app_session(app);
    app->overlay.notice_s = MAX(app->overlay.notice_s - wall_s, 0);
    if (app_export_some(app)) {
        return;
    }
    session_set_client(session, app->lesson.client);
    if (session->player) {
        session->playback.playhead.reduced_motion = app->preferences.reduced_motion;
        const double played_s = overlay_is_open(&app->overlay) ? 0 : wall_s;
        session_advance(session,
                        app->live.source ? live_watch_tick(&app->live, played_s) : played_s);
        if (app->editor) {
            editor_pause_for_user(app->editor);
        }
        session_tick(session);
        lend_bundled_course(app, &session->playback);
    }
    if (app->editor) {
        app_poll_autosave(app);
        editor_work_some(app->editor);
        if (app->editor->pending.may_leave) {
            app_sync_editor(app);
        }
    }
    if (needs_course(app)) {
        app_course(app, COURSE_LESSONS);
    }
}

bool app_working(const App *app) {
    const LessonSession *session = shown_session(app);
    return app->exporter.export || playback_working(&session->playback) ||
           session_working(session) || (app->editor && editor_working(app->editor));
}

bool app_busy(const App *app) {
    const bool still = app->live.source && live_watch_is_still(&app->live);
    return app->overlay.notice_s > 0 || (playback_busy(&shown_session(app)->playback) && !still) ||
           app_working(app);
}

bool app_reload_file(App *app) {
    if (app->exporter.export) {
        return false;
    }
    if (app->editor) {
        return editor_reload_file(app->editor);
    }
    /* A lab is passed in a terminal, while the window stays open. */
    if (!app->lesson.player && progress_reload(app->progress)) {
        app->home.reviewed_at = 0;
        return true;
    }
    const bool changed = session_reload_file(&app->lesson);
    app->home.loaded = app->home.loaded && !changed;
    return changed;
}
