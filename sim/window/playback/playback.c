#include "window/playback/playback.h"

#include <math.h>

#include "base/memory.h"
#include "base/min_max.h"

/* The work of one tick, in events. */
enum {
    CHART_BUDGET_EVENTS = 20000,
    SUMMARY_BUDGET_EVENTS = 16000,
    TIMELINE_BUDGET_EVENTS = 12000,
    RATES_BUDGET_EVENTS = 60000, /* more than playback's, so that the rates keep up */
};

const SpeedChoice SPEEDS[SPEED_COUNT] = {
    {"Guided", GUIDED_SPEED},
    {"0.001×", 0.001},
    {"0.01×", 0.01},
    {"0.25×", 0.25},
    {"1×", 1},
    {"4×", 4},
    {"60×", 60},
    {"600×", 600},
};

static Track range_of(const PageRun *run, bool future_hidden) {
    const PlayPosition start = {run->start, run->start_us};
    return (Track){run->history, start,
                   future_hidden ? start : (PlayPosition){run->end, run->end_us}};
}

static void forget_runs(Playback *playback) {
    for (StageScene *scene = playback->scenes; scene < playback->scenes + MAX_TRACKS; scene++) {
        stage_scene_free(scene);
    }
    event_log_free(&playback->event_log);
    run_summary_free(&playback->summary);
    inspected_event_free(&playback->inspected);
    for (uint32_t i = 0; i < MAX_TRACKS; i++) {
        timeline_free(&playback->timelines[i]);
    }
    arena_free(&playback->jump.arena);
    playback->jump = (JumpSearch){0};
    handler_code_free(&playback->code);
    array_free(&playback->rates);
    playback->charts_filled = playback->wants_key = false;
    playback->story = NULL;
    playback->steps_seen = 0;
}

static void measure_stages(Playback *playback, const PlayerView *view) {
    playback->needed_height = 0;
    ARRAY_EACH (const PageRun, run, &view->runs) {
        const World *world = history_world(run->history);
        playback->needed_height = fmaxf(playback->needed_height, layout_needed_height(world));
    }
}

static void choose_view(Playback *playback, const PlayerView *view) {
    if (playback->main_view == VIEW_PLOT ? !view->plot : view->plot && !playback->plot_seen) {
        playback->main_view = view->plot ? VIEW_PLOT : VIEW_STAGE;
    }
    playback->plot_seen = view->plot != NULL;
    /* An on-call page shows the stage only while the run that answers its question plays. */
    if (view->on_call) {
        const bool committed = view->page->question && view->phase == PHASE_WATCHING;
        playback->main_view = committed ? VIEW_STAGE : VIEW_ON_CALL;
    }
}

/* While the user is acting on a run, playback must not take them back in time. It stops only
 * for a lost or repeated effect. */
static bool holds_key_moment(const Playback *playback, const Story *story) {
    const bool is_live = playback->purpose == PLAYBACK_PREVIEW || playback->player_view->original;
    const bool ends_at_effect = !story->routine && story->key + 1 == story->count &&
                                story->steps[story->key].part.kind == STAGE_TARGET_EFFECT;
    return story->count && (!is_live || ends_at_effect);
}

static Guide guide_of(const Playback *playback, const Story *story) {
    const PlayerView *view = playback->player_view;
    Guide guide = {.count = story->count,
                   .key = story->key,
                   .holds = holds_key_moment(playback, story),
                   .no_lead_in = view->page->action.label || view->original,
                   .end_events = story->end_events};
    ARRAY_EACH (const PageRun, run, &view->runs) {
        guide.start_events += run->start;
    }
    for (uint32_t i = 0; i < story->count; i++) {
        const StoryStep *step = &story->steps[i];
        const StoryPosition *at = &step->position;
        guide.stops[i] =
            (GuideStop){{at->moments[0], at->moments[1]}, at->at_us, step->run, step->first_ack};
    }
    return guide;
}

static void follow_story(Playback *playback) {
    const PlayerView *view = playback->player_view;
    if (playback->story != view->story) {
        playback->story = view->story;
        playback->steps_seen = 0;
        const Guide guide = view->story ? guide_of(playback, view->story) : (Guide){0};
        playhead_set_guide(&playback->playhead, &guide);
    }
    if (playback->wants_key && !view->story_pending) {
        playback->wants_key = false;
        (playback->playhead.guide.holds ? playhead_seek_key
                                        : playhead_seek_end)(&playback->playhead);
    }
}

void playback_show_key(Playback *playback) {
    playback->wants_key = true;
    follow_story(playback);
}

bool playback_watched(const Playback *playback) {
    const Playhead *playhead = &playback->playhead;
    return playhead->motion == PLAY_STATE_PAUSED &&
           (playhead_at_end(playhead) || (playhead->guide.holds && playhead_holds_key(playhead)));
}

const Callout *playback_callout(const Playback *playback) {
    const Story *story = playback->story;
    const bool shows =
        story && story->callout.title &&
        (story->count == 0 || playhead_at_key(&playback->playhead) ||
         !(page_has_run(playback->player_view->page) || playback->player_view->original));
    return shows ? &story->callout : NULL;
}

void playback_sync(Playback *playback, const PlayerView *view) {
    Track tracks[MAX_TRACKS] = {0};
    Micros start_us = 0;
    for (uint32_t i = 0; i < view->runs.count; i++) {
        tracks[i] = range_of(&view->runs.items[i], view->future_hidden);
        start_us = MAX(start_us, tracks[i].start.at_us);
    }
    choose_view(playback, view);
    if (playback->player_view && playback->generation == view->generation) {
        playhead_set_ranges(&playback->playhead, tracks);
        follow_story(playback);
        return;
    }
    forget_runs(playback);
    playhead_load(&playback->playhead, tracks, view->runs.count, start_us);
    playback->generation = view->generation;
    playback->player_view = view;
    follow_story(playback);
    measure_stages(playback, view);
}

void playback_clear(Playback *playback) {
    forget_runs(playback);

    *playback = (Playback){playback->purpose, .playhead.speed = playback->playhead.speed};
}

static bool is_log_step(const Step *step) {
    return step->kind == STEP_LOG;
}

static bool has_log_steps(const Scenario *scenario) {
    bool found = false;
    ARRAY_EACH (const ConsumerSpec, consumer, &scenario->consumers) {
        found |=
            steps_any(consumer->handler, is_log_step) || steps_any(consumer->on_error, is_log_step);
    }
    return found;
}

bool playback_offers_tab(const Playback *playback, PanelTab tab) {
    const PlayerView *view = playback->player_view;
    const bool *panels = view->page->panels;
    const bool sandbox = playback->purpose == PLAYBACK_PREVIEW;
    /* On call, the learner has only what the management UI would show. */
    if (!view->runs.count || playback->main_view == VIEW_ON_CALL) {
        return view->runs.count && tab == PANEL_TAB_CHART;
    }
    switch (tab) {
    case PANEL_TAB_CODE:
        return panels[PANEL_CODE] && !view->runs.items[0].scenario->inputs;
    case PANEL_TAB_EVENTS:
        return panels[PANEL_LOG] || panels[PANEL_CODE] || panels[PANEL_SEQUENCE] ||
               panels[PANEL_CHART];
    case PANEL_TAB_SEQUENCE:
        return panels[PANEL_SEQUENCE] || playback->chosen_tab == tab;
    case PANEL_TAB_CHART:
        return panels[PANEL_CHART] || view->original || view->page->on_call;
    case PANEL_TAB_TIME:
        return view->page->timeline.shown || sandbox;
    case PANEL_TAB_LOGS:
        return sandbox || view->page->on_call ||
               ((panels[PANEL_LOG] || panels[PANEL_CODE]) &&
                has_log_steps(view->runs.items[0].scenario));
    case PANEL_TAB_FAULTS:
        return view->page->challenge && view->challenge.trials.count;
    default:
        return false;
    }
}

PanelTab playback_tab(const Playback *playback) {
    const Page *page = playback->player_view->page;
    const PanelTab preferred[] = {
        playback->chosen_tab,
        PANEL_TAB_FAULTS,
        page->timeline.shown ? PANEL_TAB_TIME : PANEL_TAB_NONE,
        page->on_call ? PANEL_TAB_CHART : PANEL_TAB_CODE,
        page->panels[PANEL_LOG] ? PANEL_TAB_EVENTS : PANEL_TAB_NONE,
        page->panels[PANEL_CHART] ? PANEL_TAB_CHART : PANEL_TAB_SEQUENCE,
        PANEL_TAB_CHART,
    };
    for (size_t i = 0; i < COUNT_OF(preferred); i++) {
        if (playback_offers_tab(playback, preferred[i])) {
            return preferred[i];
        }
    }
    return PANEL_TAB_NONE;
}

Track playback_visible_range(const Playback *playback, uint32_t run_index) {
    const PlayerView *view = playback->player_view;
    const bool ahead = view->phase == PHASE_READY || view->phase == PHASE_WATCHING;
    const bool untried = view->page->challenge && view->phase != PHASE_DONE &&
                         (playback->verdict_hidden || !view->feedback.count);
    const bool hidden = untried || (ahead && (view->page->question || view->page->after));
    Track shown = playback->playhead.tracks[run_index];
    if (hidden && !view->original) {
        shown.end = (PlayPosition){world_events(history_world(shown.history)),
                                   playhead_now_us(&playback->playhead)};
    }
    return shown;
}

const Track *playback_range(const Playback *playback) {
    return &playback->playhead.tracks[playback->selection.run_index];
}

const World *playback_world(const Playback *playback) {
    return history_world(playback_range(playback)->history);
}

const Scenario *playback_scenario(const Playback *playback) {
    return world_scenario(playback_world(playback));
}

PlayPosition playback_stop(Playback *playback) {
    playhead_stop(&playback->playhead);
    return (PlayPosition){world_events(playback_world(playback)),
                          playhead_now_us(&playback->playhead)};
}

const char *playback_limit(const Playback *playback) {
    const char *limit = NULL;
    for (uint32_t i = 0; i < playback->playhead.track_count && !limit; i++) {
        const History *history = playback->playhead.tracks[i].history;
        limit = history_limit_reached_by(history, world_events(history_world(history)));
    }
    return limit;
}

static bool fill_charts_some(const Playback *playback, const PageRun *original) {
    bool done =
        !original || history_run_ahead_some(original->history, &(Budget){CHART_BUDGET_EVENTS});
    for (uint32_t i = 0; i < playback->playhead.track_count; i++) {
        done = history_run_ahead_some(playback->playhead.tracks[i].history,
                                      &(Budget){CHART_BUDGET_EVENTS}) &&
               done;
    }
    return done;
}

/* Reading a whole run has a cost, so it is done only for what shows. */
static bool wants_summary(const Playback *playback) {
    const PanelTab tab = playback_tab(playback);
    return tab == PANEL_TAB_SEQUENCE || tab == PANEL_TAB_LOGS ||
           playback->main_view == VIEW_ON_CALL || playback->selection.kind == SELECT_MESSAGE ||
           playback->selection.kind == SELECT_CLIENT;
}

/* With a budget of 0, it still drops the events that a step back has undone. */
static bool read_summary_some(Playback *playback, Budget budget) {
    const Selection selection = playback->selection;
    const bool single = world_message_count(playback_world(playback)) == 1;
    const MessageId message = {selection.kind == SELECT_MESSAGE ? (uint32_t)selection.index
                               : single                         ? 0
                                                                : NO_INDEX};
    return run_summary_read_some(&playback->summary, playback_range(playback)->history, message,
                                 &budget);
}

/* The jump search, the inspected event, the summary and the charts all replay in the same spare
 * world of the history, so each waits for those before it. Returns whether what is shown is up to
 * date. */
static bool read_history_some(Playback *playback) {
    const Selection selection = playback->selection;
    bool done = !playback->jump.active;
    if (done && selection.kind == SELECT_EVENT) {
        done = inspected_event_read_some(&playback->inspected, playback_range(playback)->history,
                                         selection.index);
    }
    done = done && !playback_seeking(playback);
    if (wants_summary(playback)) {
        done = read_summary_some(playback, (Budget){done ? SUMMARY_BUDGET_EVENTS : 0}) && done;
    }
    if (done && !(wants_summary(playback) && playback->playhead.motion == PLAY_STATE_PLAYING)) {
        playback->charts_filled = fill_charts_some(playback, playback->player_view->original);
    }
    return done;
}

static bool wants_rates(const Playback *playback) {
    return playback->main_view == VIEW_ON_CALL || playback->selection.kind == SELECT_QUEUE;
}

void playback_update_rates(Playback *playback) {
    History *history = playback_range(playback)->history;
    const Micros now_us = playhead_now_us(&playback->playhead);
    const uint32_t count = broker_queue_count(world_broker(history_world(history)));
    playback->rates.count = 0;
    if (wants_rates(playback) && history_rates_ready(history, now_us)) {
        for (QueueId queue = {0}; queue.index < count; queue.index++) {
            array_push(&playback->rates, history_rates(history, queue, now_us));
        }
    }
}

static bool replay_for_rates_some(const Playback *playback) {
    return !wants_rates(playback) || playback_seeking(playback) ||
           history_prepare_rates_some(playback_range(playback)->history,
                                      playhead_now_us(&playback->playhead),
                                      &(Budget){RATES_BUDGET_EVENTS});
}

static bool read_timelines_some(Playback *playback) {
    const PlayerView *view = playback->player_view;
    Budget budget = {TIMELINE_BUDGET_EVENTS};
    bool done = true;
    for (uint32_t i = 0; i < view->runs.count && playback_tab(playback) == PANEL_TAB_TIME; i++) {
        done &= timeline_read_some(&playback->timelines[i], &view->runs.items[i], &budget);
    }
    return done;
}

void playback_tick(Playback *playback, double wall_s) {
    if (!playback->playhead.track_count) {
        playback->charts_filled = playback->playhead.recent_loaded = true;
        playback->catching_up = false;
        return;
    }
    const bool waits_for_story = playback->player_view->story_pending &&
                                 playback->playhead.speed == GUIDED_SPEED &&
                                 playback->playhead.motion == PLAY_STATE_PLAYING;
    if (!waits_for_story) {
        playhead_advance(&playback->playhead, wall_s);
    }
    if (playback->playhead.motion == PLAY_STATE_PLAYING && playback_limit(playback)) {
        playhead_pause(&playback->playhead);
    }
    const bool rates_ready = replay_for_rates_some(playback);
    const bool timelines_ready = read_timelines_some(playback);
    playback->catching_up = !read_history_some(playback) || !rates_ready || !timelines_ready;
    playback->steps_seen = MAX(playback->steps_seen, playhead_steps_reached(&playback->playhead));
}

bool playback_seeking(const Playback *playback) {
    return playback->jump.active || playhead_seeking(&playback->playhead);
}

bool playback_working(const Playback *playback) {
    const bool filling_charts =
        !playback->charts_filled && playback->playhead.motion != PLAY_STATE_PLAYING;
    return playback->player_view &&
           (playback_seeking(playback) || !playback->playhead.recent_loaded ||
            playback->catching_up || filling_charts);
}

bool playback_busy(const Playback *playback) {
    return playback_working(playback) || playback->playhead.motion != PLAY_STATE_PAUSED;
}
