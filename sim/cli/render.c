/* acklab render: what the window would draw, as a PNG file. */
#include <string.h>

#include "base/file.h"
#include "cli/output.h"
#include "cli/with_lesson.h"
#include "gfx/picture.h"
#include "window/sandbox.h"

/* A moment with no page is one of the scenario itself. */
static bool go_to_page(App *app, const Options *options, const Lesson *lesson) {
    if ((options->at_us != NEVER || sandbox_suits(lesson)) && !options->page) {
        sandbox_open_scenario(app, lesson->title, lesson->scenario_json);
    } else {
        study_open(app, lesson, options->page ? options->page - 1 : 0);
    }
    const PlayerView *view = study_view(app);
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

static void go_to_moment(App *app, Micros at_us) {
    Playhead *playhead = &app->theatre.playhead;
    study_do(app, (Command){.kind = DO_REVEAL});
    playhead_seek_time(playhead, at_us);
    playhead_settle(playhead);
    const char *limit = world_limit_reached(theatre_world(&app->theatre));
    if (limit) {
        print_warning("%s", limit);
    } else if (at_us != AT_END && playhead_now_us(playhead) < at_us) {
        print_warning("this run ends at %s, so that is the moment drawn",
                      time_describe(playhead_now_us(playhead)).text);
    }
}

static const char *write_picture(App *app, const Options *options) {
    SDL_Surface *picture = picture_new(options->width, options->height);
    if (!picture) {
        return SDL_GetError();
    }
    theatre_settle(app);
    app_draw(app, picture);
    Text png = {0};
    const char *reason = picture_encode(picture, &png)
                             ? file_replace(options->out, png.items, png.count)
                             : SDL_GetError();
    array_free(&png);
    SDL_FreeSurface(picture);
    return reason;
}

static ExitStatus render(const Options *options, const Lesson *lesson) {
    App *app = app_new((AppSetup){.share = options->share, .seed = 1});
    if (!app) {
        print_failure("%s", SDL_GetError());
        return EXIT_BAD_INPUT;
    }
    app->preferences.light_theme = options->theme && strcmp(options->theme, "light") == 0;
    bool done = go_to_page(app, options, lesson);
    if (done && options->at_us != NEVER) {
        go_to_moment(app, options->at_us);
    }
    const char *reason = done ? write_picture(app, options) : NULL;
    if (reason) {
        print_failure("cannot write %s: %s", options->out, reason);
        done = false;
    }
    app_free(app);
    return done ? EXIT_FINE : EXIT_BAD_INPUT;
}

ExitStatus command_render(const Options *options) {
    return with_lesson(options, render);
}
