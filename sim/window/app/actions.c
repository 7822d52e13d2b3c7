/* Passes each action to the part that carries it out, and handles those of the whole window. */
#include "window/editor/actions.h"
#include "base/memory.h"
#include "base/min_max.h"
#include "platform/clipboard.h"
#include "window/app/open.h"
#include "window/app/recovery.h"
#include "window/common/scroll_area.h"
#include "window/labs/lab_view.h"
#include "window/session/actions.h"

static const uint32_t ZOOMS_PERCENT[] = {75, 90, 100, 110, 125, 150, 175, 200};

static uint32_t zoom_after_steps(uint32_t percent, int64_t steps) {
    int64_t nearest = 0;
    while (nearest + 1 < (int64_t)COUNT_OF(ZOOMS_PERCENT) && ZOOMS_PERCENT[nearest] < percent) {
        nearest++;
    }
    const int64_t last = (int64_t)COUNT_OF(ZOOMS_PERCENT) - 1;
    return steps ? ZOOMS_PERCENT[CLAMP(nearest + steps, 0, last)] : 100;
}

static bool change_preference(App *app, Action action) {
    Preferences *preferences = &app->preferences;
    if (action.verb == ACTION_TOGGLE_THEME) {
        preferences->light_theme = !preferences->light_theme;
    } else if (action.verb == ACTION_TOGGLE_REDUCED_MOTION) {
        preferences->reduced_motion = !preferences->reduced_motion;
    } else if (action.verb == ACTION_ZOOM) {
        preferences->zoom_percent = zoom_after_steps(preferences->zoom_percent, action.subject);
        overlay_notice(&app->overlay, "The zoom is now %u%%.", preferences->zoom_percent);
    } else if (action.verb == ACTION_SET_LANGUAGE) {
        SDL_strlcpy(preferences->language, app->languages.list.items[action.detail].id,
                    sizeof preferences->language);
        app_follow_client(app);
    } else {
        return false;
    }
    Problems problems = {0};
    if (!preferences_save(preferences, app->setup.data, &problems)) {
        overlay_notice(&app->overlay, "%s", problems_first(&problems));
    }
    problems_free(&problems);
    return true;
}

static void escape(App *app) {
    Playback *playback = &app_session(app)->playback;
    if (overlay_is_open(&app->overlay)) {
        overlay_close(&app->overlay);
    } else if (playback_seeking(playback)) {
        playback->jump.active = false;
        playhead_pause(&playback->playhead);
    } else if (playback->selection.kind) {
        playback->selection = (Selection){0};
    } else if (app_session(app)->player) {
        app_act(app, action_of(ACTION_LEAVE_SCREEN, 0));
    } else if (app->home.tab == HOME_COURSE && app->home.chapter != ALL_CHAPTERS) {
        app_act(app, action_of(ACTION_SHOW_CHAPTER, ALL_CHAPTERS));
    } else {
        app->full_screen = false;
    }
}

static void open_glossary_at(App *app, const char *word) {
    const GlossaryTerm *term = reference_find_term(&app->reference, word);
    overlay_open_dialog(&app->overlay, DIALOG_GLOSSARY,
                        term ? term - app->reference.glossary.items : -1);
}

static void show_chapter(App *app, int64_t chapter) {
    app->home.chapter = chapter;
    app->overlay.notice_s = 0;
    app->ui.scrolls[SCROLL_HOME] = (Scroll){0};
}

static bool act_on_window(App *app, Action action) {
    switch (action.verb) {
    case ACTION_ESCAPE:
        escape(app);
        break;
    case ACTION_QUIT:
        app->quitting = true;
        break;
    case ACTION_LEAVE_SCREEN:
        session_close(app_session(app));
        break;
    case ACTION_HOME_TAB:
        app->home.tab = (HomeTab)action.subject;
        show_chapter(app, ALL_CHAPTERS);
        break;
    case ACTION_SHOW_CHAPTER:
        /* The keyboard's focus goes into the chapter, and comes back to its card. */
        if (app->ui.focused.verb) {
            app->ui.focused = action_of(ACTION_SHOW_CHAPTER, app->home.chapter);
        }
        show_chapter(app, action.subject);
        break;
    case ACTION_OPEN_MENU:
        overlay_open_menu(&app->overlay, action);
        break;
    case ACTION_OPEN_DIALOG:
        overlay_open_dialog(&app->overlay, (DialogKind)action.subject, action.detail);
        break;
    case ACTION_DISMISS:
        overlay_close(&app->overlay);
        break;
    case ACTION_LOOK_UP_TERM:
        open_glossary_at(app, ui_find(&app->ui, action)->label);
        break;
    case ACTION_RESET_PROGRESS:
        overlay_close(&app->overlay);
        progress_reset(app->progress);
        break;
    case ACTION_SHARE:
    case ACTION_IMPORT_PROGRESS:
    case ACTION_OPEN_FOLDER:
        app->for_browser = action;
        break;
    case ACTION_COPY_LAB_COMMAND:
        clipboard_write(lab_command_text(&app->ui, &app->home.labs.list.items[action.subject]));
        overlay_notice(&app->overlay, "The command is on the clipboard. Run it in a terminal.");
        break;
    case ACTION_TOGGLE_FULL_SCREEN:
        app->full_screen = !app->full_screen;
        break;
    default:
        return false;
    }
    return true;
}

static bool act_on_session(App *app, Action action) {
    LessonSession *session = app_session(app);
    const bool recorded = session->playback.purpose == PLAYBACK_PREVIEW;
    return session->player &&
           (page_act(session, action) || time_act(session, action) || view_act(session, action) ||
            inject_fault_act(session, recorded ? editor_json(app->editor) : NULL, action));
}

/* A run of real programs keeps its window, because leaving it would stop them. */
static bool dispatch_live(App *app, Action action) {
    if (action.verb == ACTION_CHOOSE_FILE) {
        return open_act(app, action);
    }
    if (action.verb == ACTION_ASK_OPEN || action.verb == ACTION_OPEN_EDITOR ||
        action.verb == ACTION_OPEN_ADVISED_LESSON) {
        app_refuse_to_open(app);
        return true;
    }
    return action.verb == ACTION_LEAVE_SCREEN || live_act(&app->live, action) ||
           act_on_window(app, action) || change_preference(app, action) || export_act(app, action);
}

static bool dispatch(App *app, Action action) {
    if (app->live.source) {
        return dispatch_live(app, action);
    }
    return (app->editor && editor_act(app->editor, action)) || act_on_window(app, action) ||
           change_preference(app, action) || open_act(app, action) || recovery_act(app, action) ||
           progress_act(app, action) || export_act(app, action) || act_on_session(app, action);
}

static void file_chosen(void *context, const char *path) {
    App *app = context;
    if (path) {
        textbox_set(&app->overlay.answer, path);
    }
    app_act(app, path ? app->overlay.accept : action_of(ACTION_DISMISS, 0));
}

void app_act(App *app, Action action) {
    Overlay *overlay = &app->overlay;
    if (!action.verb) {
        return;
    }
    if (overlay->menu && action.verb != ACTION_ESCAPE) {
        overlay_close(overlay);
    }
    dispatch(app, action);
    app_sync_editor(app);
    const FilePurpose purpose = overlay->file_purpose;
    if (purpose) {
        overlay->file_purpose = FILE_NOT_WANTED;
        file_dialog_open(purpose, overlay_path(overlay), file_chosen, app);
    }
}
