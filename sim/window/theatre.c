#include "window/theatre.h"

#include <math.h>

#include "base/number.h"
#include "scene/upright.h"
#include "window/app.h"
#include "window/playback.h"

/* The work of one tick, in events. */
enum {
    SURVEY_BUDGET = 20000,
    DIGEST_BUDGET = 16000,
    TRAIL_BUDGET = 60000, /* more than playback's, so that the rates keep up */
};

static Reel reel_of(const Run *run, bool future_hidden) {
    const Cue start = {run->start, run->start_us};
    return (Reel){run->history, start, future_hidden ? start : (Cue){run->end, run->end_us}};
}

static void forget_runs(Theatre *theatre) {
    for (Staging *staging = theatre->stagings; staging < theatre->stagings + MOST_REELS;
         staging++) {
        layout_free(&staging->layout);
        *staging = (Staging){0};
    }
    journal_free(&theatre->journal);
    digest_free(&theatre->digest);
    dossier_free(&theatre->dossier);
    arena_free(&theatre->quest.arena);
    theatre->quest = (Quest){0};
    theatre->coded = NULL;
    theatre->surveyed = false;
}

static void measure_stages(Theatre *theatre, const PlayerView *view) {
    theatre->needed_height = 0;
    theatre->upright_room = (Point){0};
    ARRAY_EACH (const Run, run, &view->runs) {
        const World *world = history_world(run->history);
        const Point room = upright_least_room(world);
        theatre->needed_height = fmaxf(theatre->needed_height, layout_needed_height(world));
        theatre->upright_room =
            (Point){fmaxf(theatre->upright_room.x, room.x), fmaxf(theatre->upright_room.y, room.y)};
    }
}

static void choose_view(Theatre *theatre, const PlayerView *view) {
    if (theatre->view == VIEW_PLOT ? !view->plot : view->plot && !theatre->plotted) {
        theatre->view = view->plot ? VIEW_PLOT : VIEW_STAGE;
    }
    theatre->plotted = view->plot != NULL;
    /* A run is watched on the stage; an answer that needs none is explained beside its evidence. */
    if (view->on_call) {
        const bool committed = view->page->question && view->phase == PHASE_WATCHING;
        theatre->view = committed ? VIEW_STAGE : VIEW_ON_CALL;
    }
}

void theatre_sync(Theatre *theatre, const PlayerView *view) {
    Reel reels[MOST_REELS] = {0};
    Micros start_us = 0;
    for (uint32_t i = 0; i < view->runs.count; i++) {
        reels[i] = reel_of(&view->runs.items[i], view->future_hidden);
        start_us = MAX(start_us, reels[i].start.at_us);
    }
    choose_view(theatre, view);
    if (theatre->loaded && theatre->generation == view->generation) {
        playhead_recut(&theatre->playhead, reels);
        return;
    }
    forget_runs(theatre);
    playhead_load(&theatre->playhead, reels, view->runs.count, start_us);
    theatre->generation = view->generation;
    theatre->loaded = true;
    measure_stages(theatre, view);
}

void theatre_clear(Theatre *theatre) {
    forget_runs(theatre);
    array_free(&theatre->chips);
    array_free(&theatre->next_chips);
    code_free(&theatre->code);
    *theatre = (Theatre){.playhead.speed = theatre->playhead.speed};
}

const Reel *theatre_reel(const Theatre *theatre) {
    return &theatre->playhead.reels[theatre->selection.reel];
}

const World *theatre_world(const Theatre *theatre) {
    return history_world(theatre_reel(theatre)->history);
}

Cue theatre_stop(Theatre *theatre) {
    playhead_halt(&theatre->playhead);
    return (Cue){world_events(theatre_world(theatre)), playhead_now_us(&theatre->playhead)};
}

const char *theatre_limit(const Theatre *theatre) {
    const char *limit = NULL;
    for (uint32_t i = 0; i < theatre->playhead.reel_count && !limit; i++) {
        const History *history = theatre->playhead.reels[i].history;
        limit = history_limit_by(history, world_events(history_world(history)));
    }
    return limit;
}

const Layout *theatre_layout(Theatre *theatre, uint32_t reel, Point room, bool upright) {
    Staging *staging = &theatre->stagings[reel];
    const World *world = history_world(theatre->playhead.reels[reel].history);
    const float zoom = powf(1.15F, (float)theatre->zoom_steps);
    const uint32_t queue_count = broker_queue_count(world_broker(world));
    if (staging->room.x != room.x || staging->room.y != room.y || staging->zoom != zoom ||
        staging->queue_count != queue_count || staging->layout.upright != upright) {
        (upright ? upright_compute : layout_compute)(&staging->layout, world, room, zoom);
        *staging = (Staging){staging->layout, room, zoom, queue_count};
    }
    return &staging->layout;
}

static bool survey_some(const Theatre *theatre, const Run *original) {
    bool done = !original || history_survey_some(original->history, &(Budget){SURVEY_BUDGET});
    for (uint32_t i = 0; i < theatre->playhead.reel_count; i++) {
        done = history_survey_some(theatre->playhead.reels[i].history, &(Budget){SURVEY_BUDGET}) &&
               done;
    }
    return done;
}

/* Reading a whole run has a cost, so it is done only for what shows. */
static bool wants_digest(const App *app) {
    const Theatre *theatre = &app->theatre;
    return theatre->view == VIEW_SEQUENCE || theatre->log_tab == LOG_WORKERS ||
           theatre->view == VIEW_ON_CALL || theatre->selection.kind == SELECT_MESSAGE ||
           theatre->selection.kind == SELECT_CLIENT;
}

/* With no budget, it still lets go of what now lies ahead. */
static bool digest_some(Theatre *theatre, Budget budget) {
    const Selection selection = theatre->selection;
    const bool single = world_message_count(theatre_world(theatre)) == 1;
    const MessageId message = {selection.kind == SELECT_MESSAGE ? (uint32_t)selection.index
                               : single                         ? 0
                                                                : NO_INDEX};
    return digest_read_some(&theatre->digest, theatre_reel(theatre)->history, message, &budget);
}

/* A scan, the dossier, the digest and the survey share one of the history's worlds, so each waits
 * for those before it. Returns whether what shows is up to date. */
static bool read_some(App *app) {
    Theatre *theatre = &app->theatre;
    const Selection selection = theatre->selection;
    bool done = !theatre->quest.active;
    if (done && selection.kind == SELECT_EVENT) {
        done =
            dossier_read_some(&theatre->dossier, theatre_reel(theatre)->history, selection.index);
    }
    done = done && !theatre_seeking(theatre);
    if (wants_digest(app)) {
        done = digest_some(theatre, (Budget){done ? DIGEST_BUDGET : 0}) && done;
    }
    if (done && !(wants_digest(app) && theatre->playhead.motion == MOTION_PLAYING)) {
        theatre->surveyed = survey_some(theatre, study_view(app)->original);
    }
    return done;
}

static bool trail_some(const Theatre *theatre) {
    const bool wanted = theatre->view == VIEW_ON_CALL || theatre->selection.kind == SELECT_QUEUE;
    return !wanted || theatre_seeking(theatre) ||
           history_trail_some(theatre_reel(theatre)->history, playhead_now_us(&theatre->playhead),
                              &(Budget){TRAIL_BUDGET});
}

void theatre_tick(App *app, double wall_s) {
    Theatre *theatre = &app->theatre;
    if (!theatre->playhead.reel_count) {
        theatre->surveyed = theatre->playhead.recalled = true;
        theatre->behind = false;
        return;
    }
    playback_pursue(app);
    playhead_advance(&theatre->playhead, wall_s);
    if (theatre->playhead.motion == MOTION_PLAYING && theatre_limit(theatre)) {
        playhead_pause(&theatre->playhead);
    }
    const bool trailed = trail_some(theatre);
    theatre->behind = !read_some(app) || !trailed;
}

bool theatre_seeking(const Theatre *theatre) {
    return theatre->quest.active || playhead_seeking(&theatre->playhead);
}

bool theatre_working(const Theatre *theatre) {
    const bool surveying = !theatre->surveyed && theatre->playhead.motion != MOTION_PLAYING;
    return theatre->loaded && (theatre_seeking(theatre) || !theatre->playhead.recalled ||
                               theatre->behind || surveying);
}

bool theatre_busy(const Theatre *theatre) {
    return theatre_working(theatre) || theatre->playhead.motion != MOTION_PAUSED;
}

void theatre_settle(App *app) {
    Theatre *theatre = &app->theatre;
    do {
        playhead_settle(&theatre->playhead);
        theatre_tick(app, 0);
    } while (theatre_busy(theatre) && theatre->playhead.motion != MOTION_PLAYING);
}
