#include "window/app/app.h"

#include <stdlib.h>

#include "base/memory.h"
#include "platform/process.h"
#include "window/common/scroll_area.h"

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
    app->overlay.ui = ui;
    app->lesson = (LessonSession){.ui = ui, .overlay = &app->overlay};
    app->home = (Home){.progress = app->progress, .reference = &app->reference};
    app_use_folder(app, NULL);
    Problems problems = {0};
    app->preferences = preferences_load(setup.data, &problems);
    languages_load(&app->languages, ui_format(ui, "%s/assets/clients", setup.share), &problems);
    labs_load(&app->home.labs, setup.share, &problems);
    app_follow_client(app);
    reference_load(&app->reference, ui_format(ui, "%s/assets/reference.json", setup.share),
                   &problems);
    if (problems.errors) {
        overlay_problems(&app->overlay, "acklab cannot read some of its own files", &problems);
    }
    problems_free(&problems);
    return app;
}

void app_use_folder(App *app, const char *folder) {
    home_set_folder(&app->home,
                    folder ? folder : ui_format(&app->ui, "%s/lessons", app->setup.share));
    app->home.is_bundled = !folder;
    app->ui.scrolls[SCROLL_HOME] = (Scroll){0};
}

void app_open_editor(App *app, Document document, RecoveryFile copy) {
    Editor *old = app->editor;
    playhead_stop(&app->lesson.playback.playhead);
    app->editor = editor_new(old ? &old->preview : &app->lesson, &app->setup.seed, document,
                             (Autosave){.data = app->setup.data, .file = copy});
    if (old) {
        editor_free(old);
    }
}

void app_close_editor(App *app) {
    if (app->editor) {
        editor_free(app->editor);
        app->editor = NULL;
        app->home.loaded = false; /* the editor may have saved a file of the course */
        scroll_side_panel_to_top(&app->ui);
    }
}

void app_free(App *app) {
    app_end_export(app);
    app_close_editor(app);
    session_close(&app->lesson);
    course_free(&app->bundled);
    home_free(&app->home);
    recovered_work_list_free(&app->recovery.leftovers);
    overlay_free(&app->overlay);
    progress_free(app->progress);
    reference_free(&app->reference);
    languages_free(&app->languages);
    fonts_close(app->ui.fonts);
    ui_free(&app->ui);
    free(app);
}

const Course *app_course(App *app, CourseKind kind) {
    Problems problems = {0};
    if (!home_load(&app->home, &problems)) {
        overlay_notice(&app->overlay, "acklab cannot read the folder %s: %s.",
                       text_string(&app->home.folder), problems_first(&problems));
    }
    problems_free(&problems);
    return &app->home.courses[kind];
}

void app_follow_client(App *app) {
    const Language *language = language_find(&app->languages, app->preferences.language);
    app->home.languages = &app->languages;
    app->home.language = language;
    if (language) {
        session_set_client(&app->lesson, client_file_find(language->client->name));
    }
}
