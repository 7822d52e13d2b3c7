/* The learner's name, and the copy of their progress that they hand in. */
#include "window/app/app.h"
#include "window/common/style.h"

static void set_name(App *app) {
    Problems problems = {0};
    if (progress_set_name(app->progress, overlay_answer(&app->overlay), &problems)) {
        overlay_close(&app->overlay);
        app->home.reviewed_at = 0; /* the review points into entries that were read again */
    } else {
        overlay_show_error(&app->overlay, sentence_text(&app->ui, problems_first(&problems)));
    }
    problems_free(&problems);
}

/* The learner's name is in it, so that the files of a class differ. */
static const char *suggested_name(App *app) {
    char *name = arena_string(&app->ui.frame, progress_name(app->progress));
    for (char *next = name; *next; next++) {
        const bool kept = (unsigned char)*next >= 0x80 || SDL_isalnum(*next);
        *next = (char)(kept ? *next : '-');
    }
    return *name ? ui_format(&app->ui, "progress-%s.json", name) : "my-progress.json";
}

static void export_progress_file(App *app) {
    const char *path = overlay_path_to_save(&app->overlay);
    if (!path || !overlay_may_replace(&app->overlay, path)) {
        return;
    }
    Problems problems = {0};
    if (progress_export(app->progress, path, &problems)) {
        overlay_close(&app->overlay);
        overlay_notice(&app->overlay, "A copy of your progress is in %s.", path);
    } else {
        overlay_show_error(&app->overlay, ui_format(&app->ui, "acklab cannot write the file: %s.",
                                                    problems_first(&problems)));
    }
    problems_free(&problems);
}

bool progress_act(App *app, Action action) {
    if (action.verb == ACTION_ASK_NAME) {
        overlay_prompt(&app->overlay, "Your name",
                       "Your trainer sees this name if you hand in your progress. acklab sends it "
                       "nowhere. You can leave it empty.",
                       progress_name(app->progress), action_of(ACTION_SET_NAME, 0));
    } else if (action.verb == ACTION_SET_NAME) {
        set_name(app);
    } else if (action.verb == ACTION_ASK_PROGRESS_FILE) {
        overlay_prompt_path(&app->overlay, FILE_TO_SAVE, "Export your progress",
                            "The file has your name, your answers and their dates. You can give it "
                            "to your trainer.",
                            suggested_name(app), action_of(ACTION_SAVE_PROGRESS_FILE, 0));
    } else if (action.verb == ACTION_SAVE_PROGRESS_FILE) {
        export_progress_file(app);
    } else {
        return false;
    }
    return true;
}
