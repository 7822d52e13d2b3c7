#include <math.h>

#include "base/min_max.h"
#include "explain/events/event_text.h"
#include "scene/playback/playhead_state.h"

#define GLIDE_S 0.3
#define STEP_S 0.25
#define FRAME_S (1.0 / 60)

/* In a bookmark: all the events at that time. */
#define ALL_EVENTS UINT64_MAX

#define EACH_TRACK(track, playhead)                                                                \
    for (const Track *(track) = (playhead)->tracks;                                                \
         (track) < (playhead)->tracks + (playhead)->track_count; (track)++)

static Micros next_us(const Track *track) {
    const Micros due_us = history_next_us(track->history);
    return track_moment(track) < track->end.moment && due_us <= track->end.at_us ? due_us : NEVER;
}

const Track *playhead_next_track(const Playhead *playhead) {
    const Track *next = NULL;
    EACH_TRACK (track, playhead) {
        next = next_us(track) < (next ? next_us(next) : NEVER) ? track : next;
    }
    return next;
}

static Micros last_us(const Track *track) {
    return world_now_us(history_world(track->history));
}

const Track *playhead_last_track(const Playhead *playhead) {
    const Track *last = NULL;
    EACH_TRACK (track, playhead) {
        last = track_moment(track) > 0 && (!last || last_us(track) >= last_us(last)) ? track : last;
    }
    return last;
}

Micros playhead_end_us(const Playhead *playhead) {
    Micros latest_us = 0;
    EACH_TRACK (track, playhead) {
        const bool stopped = history_limit_reached_by(track->history, track_moment(track));
        latest_us = MAX(latest_us, stopped ? last_us(track) : track->end.at_us);
    }
    return latest_us;
}

Micros playhead_wait_from_us(const Playhead *playhead) {
    const Track *last = playhead_last_track(playhead);
    return last ? last_us(last) : 0;
}

Micros playhead_wait_length_us(const Playhead *playhead) {
    const Track *next = playhead_next_track(playhead);
    const Micros length_us =
        (next ? next_us(next) : playhead_end_us(playhead)) - playhead_wait_from_us(playhead);
    return MAX(length_us, 0);
}

Micros playhead_now_us(const Playhead *playhead) {
    return playhead_wait_from_us(playhead) +
           llround(playhead->fraction * (double)playhead_wait_length_us(playhead));
}

void playhead_set_clock(Playhead *playhead, Micros now_us) {
    const Micros length_us = playhead_wait_length_us(playhead);
    const double share =
        length_us ? (double)(now_us - playhead_wait_from_us(playhead)) / (double)length_us : 0;
    playhead->fraction = CLAMP(share, 0, 1);
}

bool playhead_at_end(const Playhead *playhead) {
    return !playhead_next_track(playhead) && playhead_now_us(playhead) >= playhead_end_us(playhead);
}

void playhead_load(Playhead *playhead, const Track *tracks, uint32_t count, Micros now_us) {
    Playhead loaded = {
        .track_count = count, .speed = playhead->speed, .reduced_motion = playhead->reduced_motion};
    for (uint32_t i = 0; i < count; i++) {
        loaded.tracks[i] = tracks[i];
    }
    *playhead = loaded;
    playhead_set_clock(playhead, now_us);
}

void playhead_set_ranges(Playhead *playhead, const Track *tracks) {
    const Micros now_us = playhead_now_us(playhead);
    for (uint32_t i = 0; i < playhead->track_count; i++) {
        playhead->tracks[i] = tracks[i];
    }
    playhead_set_clock(playhead, now_us);
}

float playhead_animation_fraction(const Playhead *playhead) {
    const double wall_s = playhead->pace.wall_s;
    if (playhead->motion != PLAY_STATE_PLAYING || playhead->speed == GUIDED_SPEED) {
        return (float)playhead->change;
    }
    const Micros hop_us = world_scenario(history_world(playhead->tracks->history))->latency_us;
    if (wall_s <= 0 || playhead_wait_length_us(playhead) <= hop_us) {
        return 0;
    }
    const double glide = 1 - (1 - playhead->fraction) * wall_s / MIN(GLIDE_S, wall_s);
    return (float)CLAMP(glide, 0, 1);
}

void playhead_pause(Playhead *playhead) {
    playhead->motion = PLAY_STATE_PAUSED;
    playhead->pace = (Pace){0};
    playhead->step_back = (StepBack){0};
    playhead->change = 0;
    playhead->guided.leg.begun = false;
    playhead->guided.dwell_s = 0;
}

static bool reach_goal(const Track *track, PlayPosition goal) {
    if (goal.moment == BY_THE_CLOCK && goal.at_us < track->end.at_us) {
        return history_seek_time_some(track->history, goal.at_us, &(Budget){SEEK_BUDGET});
    }
    return history_seek_by_some(track->history, MIN(goal.moment, track->end.moment), goal.at_us,
                                &(Budget){SEEK_BUDGET});
}

/* A bookmark's moment is known once the run is at the last event before its time. */
static bool resolve_bookmark(Playhead *playhead) {
    PlayPosition *goal = playhead->goal;
    if (playhead->events_to_count == ALL_EVENTS) {
        return true;
    }
    if (!reach_goal(playhead->tracks, goal->at_us ? (PlayPosition){BY_THE_CLOCK, goal->at_us - 1}
                                                  : (PlayPosition){0})) {
        return false;
    }
    goal->moment = track_moment(playhead->tracks) + playhead->events_to_count;
    playhead->events_to_count = ALL_EVENTS;
    return true;
}

static bool seek_some(Playhead *playhead) {
    bool arrived = true;
    Micros at_us = 0;
    for (uint32_t i = 0; i < playhead->track_count; i++) {
        const bool known = i > 0 || resolve_bookmark(playhead);
        arrived = known && reach_goal(&playhead->tracks[i], playhead->goal[i]) && arrived;
        at_us = MAX(at_us, playhead->goal[i].at_us);
    }
    playhead_set_clock(playhead, arrived ? at_us : 0);
    playhead->change = 0;
    return arrived;
}

void playhead_begin_seek(Playhead *playhead) {
    playhead_pause(playhead);
    playhead->pacer = (Pacer){0};
    playhead->guided = (GuidedPlay){0};
    playhead->plays_on_arrival = playhead->recent_loaded = false;
    playhead->motion = seek_some(playhead) ? PLAY_STATE_PAUSED : PLAY_STATE_SEEKING;
}

void playhead_aim_at_time(Playhead *playhead, Micros at_us) {
    playhead->events_to_count = ALL_EVENTS;
    for (uint32_t i = 0; i < playhead->track_count; i++) {
        playhead->goal[i] = (PlayPosition){BY_THE_CLOCK, at_us};
    }
}

void playhead_seek_time(Playhead *playhead, Micros at_us) {
    playhead_aim_at_time(playhead, at_us);
    playhead_begin_seek(playhead);
}

void playhead_seek_start(Playhead *playhead) {
    playhead_aim_at_time(playhead, 0);
    for (uint32_t i = 0; i < playhead->track_count; i++) {
        playhead->goal[i] = playhead->tracks[i].start;
    }
    playhead_begin_seek(playhead);
}

void playhead_seek_end(Playhead *playhead) {
    playhead_seek_time(playhead, playhead_end_us(playhead));
}

void playhead_seek_moment(Playhead *playhead, uint32_t track, PlayPosition cue) {
    playhead_aim_at_time(playhead, cue.at_us);
    playhead->goal[track] = cue;
    playhead_begin_seek(playhead);
}

/* The last moment before that time, which is the present's. Seldom does it take a replay. */
static EventNumber moment_before(const Track *track, Micros at_us) {
    for (EventNumber event = track_moment(track); event > history_recent_after(track->history);
         event--) {
        if (history_sample_records(track->history, event).items->at_us < at_us) {
            return event;
        }
    }
    return history_moment_at(track->history, at_us - 1);
}

Bookmark playhead_bookmark(const Playhead *playhead) {
    const Track *track = playhead->tracks;
    if (playhead->motion == PLAY_STATE_SEEKING) {
        return (Bookmark){playhead->goal[0].at_us, playhead->events_to_count};
    }
    const Micros at_us = playhead_now_us(playhead);
    if (!playhead->track_count ||
        (track_moment(track) > 0 && history_next_us(track->history) > at_us)) {
        return (Bookmark){at_us, ALL_EVENTS};
    }
    const EventNumber before = at_us ? moment_before(track, at_us) : 0;
    return (Bookmark){at_us, track_moment(track) - MIN(before, track_moment(track))};
}

void playhead_seek_bookmark(Playhead *playhead, Bookmark bookmark) {
    playhead_aim_at_time(playhead, bookmark.at_us);
    playhead->events_to_count = bookmark.events_run;
    playhead_begin_seek(playhead);
}

void playhead_play(Playhead *playhead) {
    if (playhead->motion != PLAY_STATE_SEEKING) {
        playhead_stop(playhead);
        if (playhead_at_end(playhead)) {
            playhead_seek_start(playhead);
        }
    }
    playhead->plays_on_arrival = true;
    playhead->motion =
        playhead->motion == PLAY_STATE_SEEKING ? PLAY_STATE_SEEKING : PLAY_STATE_PLAYING;
}

static bool visible(RecordSlice event) {
    return event.count && event_visible(event.items, event.count);
}

RecordSlice playhead_next_event(const Playhead *playhead) {
    const Track *next = playhead_next_track(playhead);
    return next ? history_sample_records(next->history, track_moment(next) + 1) : (RecordSlice){0};
}

static Pace pace_by(const Playhead *playhead, const Pacer *pacer, RecordSlice event) {
    const Track *next = playhead_next_track(playhead);
    const Track *track = next ? next : playhead->tracks;
    return pacer_pace(pacer, history_world(track->history), playhead_wait_length_us(playhead),
                      event);
}

Pace playhead_natural_pace(const Playhead *playhead, RecordSlice event) {
    return pace_by(playhead, &playhead->pacer, event);
}

/* Moves `*share` toward 1, where all of it takes `whole_s`. Returns the wall time that is left
 * over, or a negative number. */
static double spend_on(double *share, double whole_s, double wall_s) {
    const double needed_s = (1 - *share) * whole_s;
    *share = wall_s < needed_s ? *share + wall_s / whole_s : 1;
    return wall_s - needed_s;
}

double playhead_play_wait(Playhead *playhead, double wall_s, RecordSlice event) {
    const Track *next = playhead_next_track(playhead);
    wall_s = spend_on(&playhead->fraction, playhead->pace.wall_s, wall_s);
    if (wall_s < 0 || !next) {
        return wall_s;
    }
    wall_s = spend_on(&playhead->change, playhead->pace.change_s, wall_s);
    if (wall_s >= 0) {
        playhead->fraction = playhead->change = 0;
        pacer_note(&playhead->pacer, event);
        history_seek(next->history, track_moment(next) + 1);
    }
    return wall_s;
}

static double play_step(Playhead *playhead, double wall_s) {
    const RecordSlice event = playhead_next_event(playhead);
    const bool is_visible = visible(event);
    playhead->pace = (Pace){.wall_s = playhead_wait_length_us(playhead) ? STEP_S : 0,
                            .change_s = pace_by(playhead, &(Pacer){.rounds = 0}, event).change_s};
    wall_s = playhead_play_wait(playhead, wall_s, event);
    playhead->motion = wall_s >= 0 && is_visible ? PLAY_STATE_PAUSED : playhead->motion;
    return wall_s;
}

static double play_unguided(Playhead *playhead, double wall_s) {
    const RecordSlice event = playhead_next_event(playhead);
    playhead->pace = playhead_natural_pace(playhead, event);
    return playhead_play_wait(playhead, wall_s, event);
}

static void play_at_speed(Playhead *playhead, double wall_s) {
    const double by_us = wall_s * playhead->speed * (double)SECOND;
    playhead_aim_at_time(playhead, playhead_now_us(playhead) + MAX(llround(by_us), 1));
    seek_some(playhead);
    playhead->guided.leg.begun = false;
    playhead->pace = (Pace){.wall_s = (double)playhead_wait_length_us(playhead) / (double)SECOND /
                                      playhead->speed};
}

static bool recall_some(Playhead *playhead) {
    Budget budget = {SEEK_BUDGET};
    playhead->recent_loaded = true;
    EACH_TRACK (track, playhead) {
        playhead->recent_loaded &= history_load_recent_some(track->history, &budget);
    }
    return playhead->recent_loaded;
}

/* The share of the present wait that one frame covers. A wait that takes no time has one frame. */
static double frame_share(const Playhead *playhead) {
    const Pace pace = pace_by(playhead, &(Pacer){0}, playhead_next_event(playhead));
    return playhead_wait_length_us(playhead) ? 1 / ceil(pace.wall_s / FRAME_S) : 1;
}

/* Of the tracks' goals, the one whose event came last; NULL if all are at the start, or if an event
 * is not at hand. */
static EventNumber *last_goal(Playhead *playhead, RecordSlice *event) {
    EventNumber *last = NULL;
    for (uint32_t i = 0; i < playhead->track_count; i++) {
        EventNumber *goal = &playhead->step_back.goals[i];
        History *history = playhead->tracks[i].history;
        if (*goal > 0 && *goal <= history_recent_after(history)) {
            return NULL;
        }
        const RecordSlice own = history_sample_records(history, *goal);
        if (own.count && (!last || own.items->at_us >= event->items->at_us)) {
            last = goal;
            *event = own;
        }
    }
    return last;
}

/* Finds where the steps end from the records, so that one replay serves them all. */
static void aim_back(Playhead *playhead) {
    StepBack *step_back = &playhead->step_back;
    for (uint32_t i = 0; i < playhead->track_count; i++) {
        step_back->goals[i] = track_moment(&playhead->tracks[i]);
    }
    RecordSlice event = {0};
    bool moved =
        !step_back->by_frame && playhead_now_us(playhead) > playhead_wait_from_us(playhead);
    for (EventNumber *goal = last_goal(playhead, &event); goal; moved = true) {
        if (moved && (step_back->by_frame || visible(event)) && --step_back->steps == 0) {
            break;
        }
        (*goal)--;
        goal = last_goal(playhead, &event);
    }
    step_back->steps = 0;
    step_back->aimed = true;
}

/* No track moves until all can, so that they stay on one clock if the step is given up. */
static void back_some(Playhead *playhead) {
    StepBack *step_back = &playhead->step_back;
    if (!step_back->aimed && recall_some(playhead)) {
        aim_back(playhead);
    }
    bool ready = step_back->aimed;
    for (uint32_t i = 0; ready && i < playhead->track_count; i++) {
        const Track *track = &playhead->tracks[i];
        ready = step_back->goals[i] == track_moment(track) ||
                history_prepare_some(track->history, step_back->goals[i], &(Budget){SEEK_BUDGET});
    }
    if (!ready) {
        return;
    }
    for (uint32_t i = 0; i < playhead->track_count; i++) {
        history_seek(playhead->tracks[i].history, step_back->goals[i]);
    }
    playhead->fraction = step_back->by_frame ? MAX(1 - frame_share(playhead), 0) : 0;
    step_back->aimed = playhead->recent_loaded = false;
    if (!step_back->steps) {
        playhead_pause(playhead);
    }
}

static void play_paced(Playhead *playhead, double wall_s) {
    const bool stepping = playhead->motion == PLAY_STATE_STEPPING;
    if (!stepping && playhead->guide.count) {
        guided_play(playhead, wall_s);
        return;
    }
    for (int i = 0; i < PACED_BUDGET && wall_s >= 0 && playhead->motion != PLAY_STATE_PAUSED &&
                    !playhead_at_end(playhead);
         i++) {
        wall_s = (stepping ? play_step : play_unguided)(playhead, wall_s);
    }
}

void playhead_advance(Playhead *playhead, double wall_s) {
    guided_play_check_hold(playhead);
    if (playhead->motion == PLAY_STATE_SEEKING) {
        if (seek_some(playhead)) {
            playhead->motion = playhead->plays_on_arrival ? PLAY_STATE_PLAYING : PLAY_STATE_PAUSED;
        }
    } else if (playhead->motion == PLAY_STATE_STEPPING_BACK) {
        back_some(playhead);
    } else if (playhead->motion == PLAY_STATE_PLAYING && playhead->speed != GUIDED_SPEED) {
        if (wall_s > 0) {
            play_at_speed(playhead, wall_s);
        }
    } else if (playhead->motion != PLAY_STATE_PAUSED && recall_some(playhead)) {
        play_paced(playhead, wall_s);
    }
    guided_play_check_hold(playhead);
    if (playhead_seeking(playhead)) {
        return;
    }
    if (playhead->motion == PLAY_STATE_PAUSED ||
        (playhead_at_end(playhead) && !guided_play_has_more(playhead))) {
        playhead_pause(playhead);
    }
    recall_some(playhead);
}

void playhead_finish_move(Playhead *playhead) {
    while (playhead->motion == PLAY_STATE_STEPPING || playhead_seeking(playhead)) {
        playhead_advance(playhead, 60);
    }
}

void playhead_stop(Playhead *playhead) {
    if (playhead->motion == PLAY_STATE_STEPPING) {
        playhead_finish_move(playhead);
    }
    playhead_pause(playhead);
}

void playhead_step(Playhead *playhead) {
    playhead_stop(playhead);
    playhead->motion = playhead_at_end(playhead) ? PLAY_STATE_PAUSED : PLAY_STATE_STEPPING;
}

static void begin_backing(Playhead *playhead, bool by_frame) {
    if (playhead->motion != PLAY_STATE_STEPPING_BACK || playhead->step_back.by_frame) {
        playhead_stop(playhead);
    }
    playhead->motion = PLAY_STATE_STEPPING_BACK;
    playhead->step_back.by_frame = by_frame;
    playhead->step_back.steps++;
    back_some(playhead);
}

void playhead_step_back(Playhead *playhead) {
    begin_backing(playhead, false);
}

void playhead_step_frame(Playhead *playhead, int direction) {
    const double slack = 1e-9;
    playhead_stop(playhead);
    if (direction < 0 && playhead->fraction < slack && playhead_last_track(playhead)) {
        begin_backing(playhead, true);
        return;
    }
    const double fraction = playhead->fraction + direction * frame_share(playhead);
    const Track *next = playhead_next_track(playhead);
    playhead->fraction = CLAMP(fraction, 0, 1);
    if (fraction > 1 - slack && next) {
        history_seek(next->history, track_moment(next) + 1);
        playhead->fraction = 0;
    }
}
