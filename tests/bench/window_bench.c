/* The window's frames, drawn in software at 1440x900. */
#include <math.h>
#include <string.h>

#include "base/min_max.h"
#include "base/random.h"
#include "bench/bench.h"
#include "gfx/picture.h"
#include "window/app/open.h"
#include "window/session/actions.h"

enum {
    DESIGN_WIDTH = 1440,
    DESIGN_HEIGHT = 900,
    FRAMES_PER_PAGE = 60,
    SEEKS_PER_PAGE = 12,
    CROWDED_FRAMES = 200,
};

typedef ARRAY(double) Times;

static SDL_Surface *surface;

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double percentile(Times *times, double share) {
    if (!times->count) {
        return 0;
    }
    qsort(times->items, times->count, sizeof *times->items, by_size);
    return times->items[(size_t)ceil(share * (times->count - 1))];
}

static void time_frame(App *app, Times *times) {
    const double start_ms = bench_cpu_ms();
    app_tick(app, FRAME_S);
    app_draw(app, surface);
    array_push(times, bench_cpu_ms() - start_ms);
}

/* Frames are taken `apart_s` apart, so that they cover the whole playback. */
static void time_frames(App *app, Times *times, int count, double apart_s) {
    Playhead *playhead = &app_session(app)->playback.playhead;
    playhead_play(playhead);
    for (int i = 0; i < count && (i == 0 || playhead->motion != PLAY_STATE_PAUSED); i++) {
        app_tick(app, apart_s);
        time_frame(app, times);
    }
}

/* The guided playback of a page's story, and then its key moment. Returns whether that has a
 * callout. */
static bool time_story(App *app, Times *times) {
    Playback *playback = &app_session(app)->playback;
    playhead_watch_again(&playback->playhead);
    time_frames(app, times, FRAMES_PER_PAGE, 0.25);
    playback_show_key(playback);
    playhead_finish_move(&playback->playhead);
    time_frame(app, times);
    return playback_callout(playback) != NULL;
}

/* The first goes to the end of a run that the window has not played yet. */
static void time_seeks(App *app, Times *times) {
    Playhead *playhead = &app_session(app)->playback.playhead;
    const Micros end_us = playhead->tracks[0].end.at_us;
    for (uint64_t i = 0; i < SEEKS_PER_PAGE; i++) {
        const double start_ms = bench_cpu_ms();
        playhead_seek_time(playhead,
                           i ? (Micros)(random_unit(hash_mix(1, i)) * (double)end_us) : end_us);
        playhead_finish_move(playhead);
        playhead_advance(playhead, 0);
        app_draw(app, surface);
        array_push(times, bench_cpu_ms() - start_ms);
    }
}

typedef struct {
    double ms;
    const char *lesson;
} SlowestLesson;

typedef struct {
    SlowestLesson median;
    SlowestLesson slow;
    SlowestLesson seek;
    SlowestLesson turn;
    uint32_t callouts;
} SlowestLessons;

static void note(SlowestLesson *worst, double ms, const Lesson *lesson) {
    *worst = ms > worst->ms ? (SlowestLesson){ms, lesson->id} : *worst;
}

static void print_worst(App *app, const char *what, SlowestLesson worst, const char *goal) {
    bench_figure(ui_format(&app->ui, "%s (%s)", what, worst.lesson), worst.ms, "ms", goal);
}

static void time_lesson(App *app, const Lesson *lesson, SlowestLessons *worsts) {
    Times frames = {0};
    Times seeks = {0};
    for (uint32_t page = 0; page < lesson->pages.count; page++) {
        const double start_ms = bench_cpu_ms();
        app_open_page(app, lesson, page);
        session_finish_preparing(app_session(app));
        app_tick(app, 0);
        app_draw(app, surface);
        note(&worsts->turn, bench_cpu_ms() - start_ms, lesson);
        session_do(app_session(app), (PlayerCommand){.kind = COMMAND_REVEAL});
        session_finish_preparing(app_session(app));
        app_draw(app, surface);
        time_seeks(app, &seeks);
        worsts->callouts += time_story(app, &frames);
    }
    note(&worsts->median, percentile(&frames, 0.5), lesson);
    note(&worsts->slow, percentile(&frames, 0.99), lesson);
    note(&worsts->seek, percentile(&seeks, 1), lesson);
    array_free(&frames);
    array_free(&seeks);
}

/* With `only`, just the lesson of that id. */
static void bench_lessons(const char *only) {
    App *app = bench_app();
    SlowestLessons worsts = {0};
    for (CourseKind kind = 0; kind < COURSE_KIND_COUNT; kind++) {
        ARRAY_EACH (Lesson *const, lesson, &app_course(app, kind)->lessons) {
            if (!only || strcmp(only, (*lesson)->id) == 0) {
                time_lesson(app, *lesson, &worsts);
            }
        }
    }
    bench_figure("pages that end on a callout", worsts.callouts, "", "");
    print_worst(app, "frame, median, worst lesson", worsts.median, "");
    print_worst(app, "frame, 99th percentile", worsts.slow,
                surface->w == DESIGN_WIDTH ? "at most 8" : "");
    print_worst(app, "seek and draw, slowest", worsts.seek,
                surface->w == DESIGN_WIDTH ? "at most 16" : "");
    print_worst(app, "open a page and draw, slowest", worsts.turn, "");
    app_free(app);
}

static const char *crowded_file(void) {
    Text text = {0};
    text_add(&text, "{'format': 1, 'title': 'Crowded', 'scenario': {'duration': '60s'");
    for (int list = 0; list < 3; list++) {
        static const char *const KEYS[] = {"queues", "publishers", "consumers"};
        text_format(&text, ", '%s': [", KEYS[list]);
        for (int i = 0; i < 50; i++) {
            text_format(&text, "%s{'name': '%c%d'", i ? ", " : "", *KEYS[list], i);
            if (list == 1) {
                text_format(&text, ", 'routing_key': 'q%d', 'count': 10000", i);
            } else if (list == 2) {
                text_format(&text,
                            ", 'queue': 'q%d', 'instances': 10, 'prefetch': 10, 'handler': "
                            "[{'work': {'mean': '300ms'}}, {'effect': 'done'}, 'ack']",
                            i);
            }
            text_add(&text, "}");
        }
        text_add(&text, "]");
    }
    text_add(&text, "}}");
    const char *path = bench_file("crowded.json", &text);
    array_free(&text);
    return path;
}

static void bench_crowded(void) {
    App *app = bench_app();
    const char *path = crowded_file();
    const double start_ms = bench_cpu_ms();
    app_open_path(app, path);
    if (!app_session(app)->player) {
        bench_fail("cannot open %s", path);
    }
    app_draw(app, surface);
    bench_figure("open 500,000 messages, 50 queues, 500 consumers", bench_cpu_ms() - start_ms, "ms",
                 "");
    session_do(app_session(app), (PlayerCommand){.kind = COMMAND_WATCH});
    playhead_seek_time(&app_session(app)->playback.playhead, SECOND);
    session_finish_seek(app_session(app));
    for (int guided = 0; guided < 2; guided++) {
        Times frames = {0};
        app_session(app)->playback.playhead.speed = guided ? GUIDED_SPEED : 0.25;
        time_frames(app, &frames, CROWDED_FRAMES, 0.5);
        bench_figure(guided ? "  its frame, guided, 99th percentile"
                            : "  its frame, fixed speed, 99th percentile",
                     percentile(&frames, 0.99), "ms", "at most 16");
        array_free(&frames);
    }
    app_free(app);
}

/* For a profiler, an argument narrows it to one lesson's id, or to "crowded". */
int main(int count, char **arguments) {
    const char *only = count > 1 ? arguments[1] : NULL;
    const bool crowded = only && strcmp(only, "crowded") == 0;
    surface = picture_new(DESIGN_WIDTH, DESIGN_HEIGHT, NULL);
    bench_heading("The window, drawn in software at 1440x900, in CPU time");
    if (!crowded) {
        bench_lessons(only);
    }
    if (crowded || !only) {
        bench_crowded();
    }
    SDL_FreeSurface(surface);
    if (!crowded) {
        surface = picture_new(2 * DESIGN_WIDTH, 2 * DESIGN_HEIGHT, NULL);
        bench_heading("The same lessons at a pixel ratio of 2");
        bench_lessons(only);
        SDL_FreeSurface(surface);
    }
    return 0;
}
