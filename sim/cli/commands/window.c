/* acklab [LESSON]: opens the window. */
#include "cli/find_lesson.h"
#include "cli/output.h"
#include "cli/real_program.h"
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

/* Returns NULL after printing the reason. The caller closes the window, and then frees the App. */
static App *open_window(const CliOptions *options, AppWindow *window) {
    const uint64_t seed = options->seed ? options->seed : (uint64_t)clock_now();
    Problems problems = {0};
    App *app = app_new((AppSetup){options->share, options->data, seed}, &problems);
    if (!app) {
        print_and_free_problems(&problems);
        print_failure("acklab needs the files that come with it; if they are in a .zip file, "
                      "unpack all of it first");
        return NULL;
    }
    if (!app_window_open(window, app, options->width, options->height, &problems)) {
        print_failure(
            "%s; `acklab play` takes a lesson as text, and `acklab render` draws a picture",
            problems_first(&problems));
        app_free(app);
        app = NULL;
    }
    problems_free(&problems);
    return app;
}

static ExitStatus show(const CliOptions *options, const Lesson *lesson) {
    AppWindow window;
    App *app = open_window(options, &window);
    if (!app) {
        return EXIT_BAD_INPUT;
    }
    open_first(app, options, lesson);
    app_offer_recovery(app);
    main_loop_run(app_window_step, &window);
    app_window_close(&window);
    app_free(app);
    return EXIT_OK;
}

/* The App owns the user's faults, so the recording is saved before it is freed. */
bool window_show_live_run(const CliOptions *options, const LiveSource *source, RecordedRun run) {
    AppWindow window;
    App *app = open_window(options, &window);
    if (!app) {
        return false;
    }
    app->live = live_watch_begin(&app->lesson, source, run);
    main_loop_run(app_window_step, &window);
    app_window_close(&window);
    run = live_watch_recording(&app->live);
    const bool saved = options->record && program_save_recording(options->record, &run);
    if (saved) {
        print_one_line("The recording is in %s.", options->record);
    }
    app_free(app);
    return saved || !options->record;
}

static ExitStatus show_program(const CliOptions *options, const Lesson *lesson) {
    if (options->page || options->sandbox) {
        print_failure("a program runs in the whole scenario, so leave out --page and --sandbox");
        return EXIT_BAD_INPUT;
    }
    return program_watch(options, lesson) ? EXIT_OK : EXIT_BAD_INPUT;
}

static bool is_export(Arena *arena, const char *path) {
    return is_lesson_path(path) && is_definitions(json_load(QUIET_READER(arena), path));
}

ExitStatus command_window(const CliOptions *options) {
    if (options->program) {
        return with_lesson(options, show_program);
    }
    if (!options->operands.count || path_kind(options->operands.items[0]) == PATH_FOLDER ||
        (!options->sets.count && is_export(options->arena, options->operands.items[0]))) {
        return show(options, NULL);
    }
    return with_lesson(options, show);
}
