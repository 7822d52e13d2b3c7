/* acklab render: what the window would draw, as a picture, an animation or Mermaid text. */
#include <string.h>

#include "base/min_max.h"
#include "cli/find_lesson.h"
#include "cli/output.h"
#include "platform/file.h"
#include "window/app/open.h"
#include "window/session/actions.h"

/* With no --page, whatever needs a run shows the scenario itself, in the editor. */
static bool go_to_page(App *app, const CliOptions *options, const Lesson *lesson, bool needs_run) {
    if ((needs_run || is_for_editor(lesson)) && !options->page) {
        app_edit_scenario(app, lesson->title, lesson->scenario_json);
    } else {
        app_open_page(app, lesson, options->page ? options->page - 1 : 0);
    }
    session_finish_preparing(app_session(app));
    const PlayerView *view = app_session(app)->playback.player_view;
    if (options->page > view->page_states.count) {
        print_failure("there is no page %u: %s has %u", options->page, lesson->id,
                      view->page_states.count);
        return false;
    }
    if (view->phase == PHASE_BROKEN) {
        print_problems(view->problems);
    }
    return view->phase != PHASE_BROKEN;
}

static void finish_page(App *app) {
    session_do(app_session(app), (PlayerCommand){.kind = COMMAND_REVEAL});
    session_finish_preparing(app_session(app));
}

static bool go_to_step(App *app, uint32_t step) {
    Playhead *playhead = &app_session(app)->playback.playhead;
    finish_page(app);
    const uint32_t count = playhead->guide.count;
    if (step > count) {
        print_failure("there is no step %u: this story has %u", step, count);
        return false;
    }
    playhead_seek_step(playhead, step - 1);
    playhead_finish_move(playhead);
    return true;
}

/* A page ends on its key moment, as it does in the window. */
static void go_to_moment(App *app, Micros at_us, bool of_page) {
    Playhead *playhead = &app_session(app)->playback.playhead;
    finish_page(app);
    if (at_us == AT_END && of_page) {
        playback_show_key(&app_session(app)->playback);
    } else {
        playhead_seek_time(playhead, at_us);
    }
    playhead_finish_move(playhead);
    if (at_us != AT_END && playhead_now_us(playhead) < at_us &&
        !playback_limit(&app_session(app)->playback)) {
        print_warning("this run ends at %s, so that is the moment drawn",
                      time_describe(playhead_now_us(playhead)).text);
    }
}

/* The chart shows the whole of a run, so a limit spoils the picture of any moment. */
static bool runs_to_the_end(App *app, const Lesson *lesson) {
    const Playhead *playhead = &app_session(app)->playback.playhead;
    session_finish_seek(app_session(app));
    for (const Track *range = playhead->tracks; range < playhead->tracks + playhead->track_count;
         range++) {
        const char *limit = history_limit_reached_by(range->history, range->end.moment);
        if (limit) {
            print_failure("%s: %s", lesson->path, limit);
            return false;
        }
    }
    return true;
}

static bool write_file(App *app, ExportOptions wanted, const char *path) {
    Problems problems = {0};
    Export *export = app_new_export(app, wanted, path);
    ExportStatus status = EXPORT_WORKING;
    while (status == EXPORT_WORKING) {
        status = export_run_some(export, &problems);
    }
    if (status == EXPORT_FAILED) {
        print_failure("cannot write %s: %s", path, problems_first(&problems));
    } else if (export_warning(export)) {
        print_warning("%s: %s", path, export_warning(export));
    }
    export_free(export);
    problems_free(&problems);
    return status == EXPORT_SAVED;
}

/* A name with no ending is a PNG. Returns EXPORT_FORMAT_COUNT for an ending that is not known. */
static ExportFormat format_of(const char *path) {
    const char *ending = strrchr(path_name(path), '.');
    ExportFormat format = EXPORT_PNG;
    while (ending && format < EXPORT_FORMAT_COUNT &&
           SDL_strcasecmp(ending, EXPORT_ENDINGS[format]) != 0) {
        format++;
    }
    return format;
}

static ExportOptions export_options(const CliOptions *options) {
    const ExportFormat format = format_of(options->out);
    const ExportPart part = !options->only
                                ? (format == EXPORT_MERMAID ? EXPORT_SEQUENCE : EXPORT_WINDOW)
                            : strcmp(options->only, "stage") == 0 ? EXPORT_STAGE
                                                                  : EXPORT_SEQUENCE;
    const bool names_moment = options->step || options->at_us != NEVER;
    return (ExportOptions){part,
                           format,
                           options->width,
                           options->height,
                           .may_grow = !options->size_given,
                           .answers_page =
                               !names_moment && (format == EXPORT_GIF || part == EXPORT_SEQUENCE)};
}

static bool render_page(App *app, const CliOptions *options, const Lesson *lesson) {
    const ExportOptions wanted = export_options(options);
    bool done = go_to_page(app, options, lesson, wanted.answers_page || options->at_us != NEVER);
    if (done && options->step) {
        done = go_to_step(app, options->step);
    } else if (done && options->at_us != NEVER) {
        go_to_moment(app, options->at_us, options->page > 0);
    }
    return done && runs_to_the_end(app, lesson) && write_file(app, wanted, options->out);
}

/* Each page has the seed that it would have alone, so its options are in the same order. */
static bool render_all_pages(App *app, const CliOptions *options, const Lesson *lesson) {
    const uint64_t seed = app->setup.seed;
    CliOptions one = *options;
    for (one.page = 1; one.page <= lesson->pages.count; one.page++) {
        one.out = export_page_path(options->arena, options->out, one.page - 1, lesson->pages.count);
        app->setup.seed = seed;
        if (!render_page(app, &one, lesson)) {
            return false;
        }
        print("Wrote %s.\n", one.out);
    }
    return true;
}

static ExitStatus render(const CliOptions *options, const Lesson *lesson) {
    Problems problems = {0};
    App *app = app_new((AppSetup){.share = options->share, .seed = 1}, &problems);
    print_and_free_problems(&problems);
    if (!app) {
        return EXIT_BAD_INPUT;
    }
    app->preferences.light_theme = options->theme && strcmp(options->theme, "light") == 0;
    const bool done = (options->all_pages ? render_all_pages : render_page)(app, options, lesson);
    app_free(app);
    return done ? EXIT_OK : EXIT_BAD_INPUT;
}

/* Returns NULL if the options fit together. */
static const char *conflict_in(const CliOptions *options) {
    const ExportOptions wanted = export_options(options);
    if (wanted.format == EXPORT_FORMAT_COUNT) {
        return arena_format(options->arena,
                            "give --out a name that ends in .png, .gif or .mmd, not %s",
                            strrchr(options->out, '.'));
    }
    if (options->step && options->at_us != NEVER) {
        return "--step and --at both choose the moment; give only one of them";
    }
    if (options->all_pages && (options->page || options->step)) {
        return "--all-pages takes every page, so leave out --page and --step";
    }
    if (wanted.format == EXPORT_MERMAID && wanted.part != EXPORT_SEQUENCE) {
        return "a .mmd file holds the sequence diagram, so leave out --only stage";
    }
    if (wanted.format == EXPORT_GIF && !wanted.answers_page) {
        return "an animation plays from the start to the end, so leave out --at and --step";
    }
    if (wanted.format == EXPORT_GIF &&
        MAX(options->width, options->height) > LONGEST_ANIMATION_SIDE) {
        return arena_format(options->arena, "each side of an animation can be at most %d pixels",
                            LONGEST_ANIMATION_SIDE);
    }
    return NULL;
}

ExitStatus command_render(const CliOptions *options) {
    const char *conflict = conflict_in(options);
    if (conflict) {
        print_failure("%s", conflict);
        return EXIT_BAD_INPUT;
    }
    return with_lesson(options, render);
}
