/* Saving a picture or an animation from the window. */
#include "window/app/open.h"
#include "window/common/style.h"

enum {
    EXPORT_WIDTH_PX = 1440,
    EXPORT_HEIGHT_PX = 900,
};

/* The export has its own Ui, so that the window keeps its focus and its scroll positions. */
static void draw_without_overlay(void *context, Ui *ui, SDL_Surface *picture) {
    App *app = context;
    const Ui window_ui = app->ui;
    const Overlay overlay = app->overlay;
    app->ui = *ui;
    app->overlay = (Overlay){.ui = &app->ui};
    app_draw(app, picture);
    *ui = app->ui;
    app->ui = window_ui;
    app->overlay = overlay;
}

Export *app_new_export(App *app, ExportOptions options, const char *path) {
    const Palette *palette = app->preferences.light_theme ? &LIGHT_PALETTE : &DARK_PALETTE;
    return export_new((ExportSource){app_session(app), palette, draw_without_overlay, app}, options,
                      path);
}

bool app_can_export_pages(const App *app) {
    return !app->editor && app->lesson.lesson && app->lesson.lesson->pages.count > 1;
}

void app_end_export(App *app) {
    Exporter *exporter = &app->exporter;
    export_free(exporter->export);
    if (exporter->pages_app) {
        app_free(exporter->pages_app);
    }
    lesson_free(exporter->lesson);
    array_free(&exporter->path);
    *exporter = (Exporter){.choices = exporter->choices};
}

static void begin_file(App *app) {
    Exporter *exporter = &app->exporter;
    const ExportOptions options = {exporter->choices.part, exporter->choices.format,
                                   EXPORT_WIDTH_PX,        EXPORT_HEIGHT_PX,
                                   .may_grow = true,       .answers_page = exporter->pages_app};
    const char *path = text_string(&exporter->path);
    export_free(exporter->export);
    if (exporter->pages_app) {
        app_open_page(exporter->pages_app, exporter->lesson, exporter->page);
        path =
            export_page_path(&app->ui.frame, path, exporter->page, exporter->lesson->pages.count);
    }
    exporter->export =
        app_new_export(exporter->pages_app ? exporter->pages_app : app, options, path);
}

static bool open_pages_app(App *app, Problems *problems) {
    Exporter *exporter = &app->exporter;
    exporter->lesson = lesson_load(app->lesson.lesson->path, app->lesson.lesson->settings);
    if (!lesson_usable(exporter->lesson)) {
        return problem_add(problems, "%s", problems_first(&exporter->lesson->problems));
    }
    exporter->pages_app = app_new((AppSetup){.share = app->setup.share, .seed = 1}, problems);
    if (exporter->pages_app) {
        exporter->pages_app->preferences = app->preferences;
    }
    return exporter->pages_app != NULL;
}

static void fail(App *app, const Problems *problems) {
    overlay_ask(&app->overlay, DIALOG_NOT_EXPORTED,
                ui_format(&app->ui, "acklab cannot save %s: %s.", text_string(&app->exporter.path),
                          problems_first(problems)));
    app_end_export(app);
}

static const char *suggested_name(App *app) {
    const PlayerView *view = app_session(app)->playback.player_view;
    const ExportChoices choices = app->exporter.choices;
    const char *ending = EXPORT_ENDINGS[choices.format];
    if (app->editor) {
        const char *file = app->editor->document.path;
        return ui_format(&app->ui, "%s%s", file ? file_id(&app->ui.frame, file) : "sandbox",
                         ending);
    }
    return choices.all_pages
               ? ui_format(&app->ui, "%s%s", view->lesson->id, ending)
               : ui_format(&app->ui, "%s-%u%s", view->lesson->id, view->page_index + 1, ending);
}

/* Of several numbered files, it returns the first that exists. */
static const char *file_in_the_way(App *app, const char *path) {
    const uint32_t count = app->exporter.choices.all_pages ? app->lesson.lesson->pages.count : 0;
    for (uint32_t page = 0; page < count; page++) {
        const char *numbered = export_page_path(&app->ui.frame, path, page, count);
        if (path_kind(numbered) != PATH_MISSING || page + 1 == count) {
            return numbered;
        }
    }
    return path;
}

static void begin_export(App *app) {
    const char *path = overlay_path_to_save(&app->overlay);
    if (!path || !overlay_may_replace(&app->overlay, file_in_the_way(app, path))) {
        return;
    }
    Problems problems = {0};
    app_end_export(app);
    text_add(&app->exporter.path, path);
    if (app->exporter.choices.all_pages && !open_pages_app(app, &problems)) {
        fail(app, &problems);
    } else {
        overlay_open_dialog(&app->overlay, DIALOG_EXPORTING, 0);
        begin_file(app);
    }
    problems_free(&problems);
}

static void finish_file(App *app) {
    Exporter *exporter = &app->exporter;
    const char *path = text_string(&exporter->path);
    const char *warning = export_warning(exporter->export);
    if (exporter->pages_app && ++exporter->page < exporter->lesson->pages.count) {
        begin_file(app);
        return;
    }
    overlay_close(&app->overlay);
    if (exporter->pages_app) {
        overlay_notice(&app->overlay, "acklab saved %u files, from %s on.", exporter->page,
                       export_page_path(&app->ui.frame, path, 0, exporter->page));
    } else {
        overlay_notice(&app->overlay, "acklab saved %s. %s", path,
                       warning ? sentence_text(&app->ui, warning) : "");
    }
    app_end_export(app);
}

bool app_export_some(App *app) {
    if (app->exporter.export && app->overlay.dialog != DIALOG_EXPORTING) {
        app_end_export(app);
    }
    if (!app->exporter.export) {
        return false;
    }
    Problems problems = {0};
    const ExportStatus status = export_run_some(app->exporter.export, &problems);
    if (status == EXPORT_SAVED) {
        finish_file(app);
    } else if (status == EXPORT_FAILED) {
        fail(app, &problems);
    }
    problems_free(&problems);
    return true;
}

float app_export_progress(const App *app) {
    const Exporter *exporter = &app->exporter;
    const float share = exporter->export ? export_progress(exporter->export) : 0;
    return exporter->lesson ? ((float)exporter->page + share) / (float)exporter->lesson->pages.count
                            : share;
}

static void ask_what(App *app) {
    Playback *playback = &app_session(app)->playback;
    const PlayerView *view = playback->player_view;
    if (!view || !view->runs.count || view->finished) {
        overlay_notice(&app->overlay, "Open a page of a lesson, or the sandbox, first.");
    } else if (view->phase == PHASE_ASKING) {
        overlay_notice(&app->overlay,
                       "Answer the question first. An export would show the answer.");
    } else {
        playhead_stop(&playback->playhead);
        app->exporter.choices.all_pages &= app_can_export_pages(app);
        overlay_open_dialog(&app->overlay, DIALOG_EXPORT, 0);
        app->overlay.accept = action_of(ACTION_ASK_EXPORT_PATH, 0);
    }
}

bool export_act(App *app, Action action) {
    if (action.verb == ACTION_ASK_EXPORT) {
        ask_what(app);
    } else if (action.verb == ACTION_EXPORT_CHOICE) {
        export_choices_set(&app->exporter.choices, (ExportChoiceKind)action.subject, action.detail);
    } else if (action.verb == ACTION_ASK_EXPORT_PATH) {
        overlay_prompt_path(&app->overlay, FILE_TO_SAVE, "Export",
                            "Choose a folder, and a name for the file.", suggested_name(app),
                            action_of(ACTION_EXPORT, 0));
    } else if (action.verb == ACTION_EXPORT) {
        begin_export(app);
    } else {
        return false;
    }
    return true;
}
