/* acklab [LESSON]: opens the window. */
#include "cli/find_lesson.h"
#include "cli/output.h"
#include "platform/clock.h"
#include "scenario/definitions/definitions.h"
#include "window/app/app_window.h"
#include "window/app/open.h"
#include "window/app/recovery.h"

static void open_first(App *app, const CliOptions *options, const Lesson *lesson) {
    if (lesson && is_for_editor(lesson) && !options->sets.count) {
        app_edit_lesson(app, lesson);
    } else if (lesson && is_for_editor(lesson)) {
        app_edit_copy(app, lesson);
    } else if (lesson && options->sandbox) {
        app_edit_scenario(app, lesson->title, lesson->scenario_json);
    } else if (lesson) {
        const uint32_t resumed = progress_of_lesson(app->progress, lesson).next_page;
        app_open_page(app, lesson, options->page ? options->page - 1 : resumed);
    } else if (options->operands.count) {
        app_open_path(app, options->operands.items[0]);
    } else if (options->sandbox) {
        app_act(app, action_of(ACTION_OPEN_EDITOR, 0));
    }
}

static ExitStatus show(const CliOptions *options, const Lesson *lesson) {
    const uint64_t seed = options->seed ? options->seed : (uint64_t)clock_now();
    Problems problems = {0};
    App *app = app_new((AppSetup){options->share, options->data, seed}, &problems);
    if (!app) {
        print_and_free_problems(&problems);
        print_failure("acklab needs the files that come with it; if they are in a .zip file, "
                      "unpack all of it first");
        return EXIT_BAD_INPUT;
    }
    AppWindow window;
    const bool opened = app_window_open(&window, app, options->width, options->height, &problems);
    if (opened) {
        open_first(app, options, lesson);
        app_offer_recovery(app);
        main_loop_run(app_window_step, &window);
        app_window_close(&window);
    } else {
        print_failure(
            "%s; `acklab play` takes a lesson as text, and `acklab render` draws a picture",
            problems_first(&problems));
    }
    problems_free(&problems);
    app_free(app);
    return opened ? EXIT_OK : EXIT_BAD_INPUT;
}

static bool is_export(Arena *arena, const char *path) {
    return is_lesson_path(path) && is_definitions(json_load(QUIET_READER(arena), path));
}

ExitStatus command_window(const CliOptions *options) {
    if (!options->operands.count || path_kind(options->operands.items[0]) == PATH_FOLDER ||
        (!options->sets.count && is_export(options->arena, options->operands.items[0]))) {
        return show(options, NULL);
    }
    return with_lesson(options, show);
}
