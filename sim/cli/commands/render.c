/* acklab render: what the window would draw, as a PNG file. */
#include <string.h>

#include "cli/find_lesson.h"
#include "cli/output.h"
#include "gfx/picture.h"
#include "platform/file.h"
#include "window/app/open.h"
#include "window/session/actions.h"

/* With --at and no --page, the picture shows the scenario itself, in the editor. */
static bool go_to_page(App *app, const CliOptions *options, const Lesson *lesson) {
    if ((options->at_us != NEVER || is_for_editor(lesson)) && !options->page) {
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

static bool write_picture(App *app, const CliOptions *options, Problems *problems) {
    SDL_Surface *picture = picture_new(options->width, options->height, problems);
    if (!picture) {
        return false;
    }
    app_draw(app, picture);
    Text png = {0};
    const bool written = picture_encode(picture, &png, problems) &&
                         file_replace(options->out, png.items, png.count, problems);
    array_free(&png);
    SDL_FreeSurface(picture);
    return written;
}

static ExitStatus render(const CliOptions *options, const Lesson *lesson) {
    Problems problems = {0};
    App *app = app_new((AppSetup){.share = options->share, .seed = 1}, &problems);
    if (!app) {
        print_problems(&problems);
        problems_free(&problems);
        return EXIT_BAD_INPUT;
    }
    app->preferences.light_theme = options->theme && strcmp(options->theme, "light") == 0;
    bool done = go_to_page(app, options, lesson);
    if (done && options->step) {
        done = go_to_step(app, options->step);
    } else if (done && options->at_us != NEVER) {
        go_to_moment(app, options->at_us, options->page > 0);
    }
    done = done && runs_to_the_end(app, lesson);
    if (done && !write_picture(app, options, &problems)) {
        print_failure("cannot write %s: %s", options->out, problems_first(&problems));
        done = false;
    }
    problems_free(&problems);
    app_free(app);
    return done ? EXIT_OK : EXIT_BAD_INPUT;
}

ExitStatus command_render(const CliOptions *options) {
    const char *extension = strrchr(path_name(options->out), '.');
    if (extension && SDL_strcasecmp(extension, ".png") != 0) {
        print_failure("render writes only PNG files; give --out a name that ends in .png, not %s",
                      extension);
        return EXIT_BAD_INPUT;
    }
    if (options->step && options->at_us != NEVER) {
        print_failure("--step and --at both choose the moment; give only one of them");
        return EXIT_BAD_INPUT;
    }
    return with_lesson(options, render);
}
