#include "scene/playback/playhead.h"

#include <math.h>

#include "base/min_max.h"
#include "explain/events/event_text.h"

#define GLIDE_S 0.3
#define STEP_S 0.35
#define FRAME_S (1.0 / 60)

/* In a goal: whichever moment is the last at that time. */
#define BY_THE_CLOCK UINT64_MAX

/* In a bookmark: all the events at that time. */
#define ALL_EVENTS UINT64_MAX

/* The work of one frame, in events. */
enum {
    PACED_BUDGET = 4000,
    SEEK_BUDGET = 40000,
};

#define EACH_TRACK(track, playhead)                                                                \
    for (const Track *(track) = (playhead)->tracks;                                                \
         (track) < (playhead)->tracks + (playhead)->track_count; (track)++)

static EventNumber moment_of(const Track *track) {
    return world_events(history_world(track->history));
}

static Micros next_us(const Track *track) {
    const Micros due_us = history_next_us(track->history);
    return moment_of(track) < track->end.moment && due_us <= track->end.at_us ? due_us : NEVER;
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
        last = moment_of(track) > 0 && (!last || last_us(track) >= last_us(last)) ? track : last;
    }
    return last;
}

static Micros end_us(const Playhead *playhead) {
    Micros latest_us = 0;
    EACH_TRACK (track, playhead) {
        const bool stopped = history_limit_reached_by(track->history, moment_of(track));
        latest_us = MAX(latest_us, stopped ? last_us(track) : track->end.at_us);
    }
    return latest_us;
}

static Micros wait_from_us(const Playhead *playhead) {
    const Track *last = playhead_last_track(playhead);
    return last ? last_us(last) : 0;
}

static Micros wait_length_us(const Playhead *playhead) {
    const Track *next = playhead_next_track(playhead);
    const Micros length_us = (next ? next_us(next) : end_us(playhead)) - wait_from_us(playhead);
    return MAX(length_us, 0);
}

Micros playhead_now_us(const Playhead *playhead) {
    return wait_from_us(playhead) + llround(playhead->fraction * (double)wait_length_us(playhead));
}

static void set_clock(Playhead *playhead, Micros now_us) {
    const Micros length_us = wait_length_us(playhead);
    const double share =
        length_us ? (double)(now_us - wait_from_us(playhead)) / (double)length_us : 0;
    playhead->fraction = CLAMP(share, 0, 1);
}

bool playhead_at_end(const Playhead *playhead) {
    return !playhead_next_track(playhead) && playhead_now_us(playhead) >= end_us(playhead);
}

void playhead_load(Playhead *playhead, const Track *tracks, uint32_t count, Micros now_us) {
    Playhead loaded = {.track_count = count, .speed = playhead->speed};
    for (uint32_t i = 0; i < count; i++) {
        loaded.tracks[i] = tracks[i];
    }
    *playhead = loaded;
    set_clock(playhead, now_us);
}

void playhead_set_ranges(Playhead *playhead, const Track *tracks) {
    const Micros now_us = playhead_now_us(playhead);
    for (uint32_t i = 0; i < playhead->track_count; i++) {
        playhead->tracks[i] = tracks[i];
    }
    set_clock(playhead, now_us);
}

float playhead_animation_fraction(const Playhead *playhead) {
    const double wall_s = playhead->pace.wall_s;
    if (playhead->motion == PLAY_STATE_PAUSED || playhead_seeking(playhead) || wall_s <= 0) {
        return 0;
    }
    const double glide = 1 - (1 - playhead->fraction) * wall_s / MIN(GLIDE_S, wall_s);
    return (float)CLAMP(glide, 0, 1);
}

void playhead_pause(Playhead *playhead) {
    playhead->motion = PLAY_STATE_PAUSED;
    playhead->pace = (Pace){0};
    playhead->step_back = (StepBack){0};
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
    goal->moment = moment_of(playhead->tracks) + playhead->events_to_count;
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
    set_clock(playhead, arrived ? at_us : 0);
    return arrived;
}

static void begin_seek(Playhead *playhead) {
    playhead_pause(playhead);
    playhead->pacer = (Pacer){0};
    playhead->plays_on_arrival = playhead->recent_loaded = false;
    playhead->motion = seek_some(playhead) ? PLAY_STATE_PAUSED : PLAY_STATE_SEEKING;
}

static void aim_at_time(Playhead *playhead, Micros at_us) {
    playhead->events_to_count = ALL_EVENTS;
    for (uint32_t i = 0; i < playhead->track_count; i++) {
        playhead->goal[i] = (PlayPosition){BY_THE_CLOCK, at_us};
    }
}

void playhead_seek_time(Playhead *playhead, Micros at_us) {
    aim_at_time(playhead, at_us);
    begin_seek(playhead);
}

void playhead_seek_start(Playhead *playhead) {
    aim_at_time(playhead, 0);
    for (uint32_t i = 0; i < playhead->track_count; i++) {
        playhead->goal[i] = playhead->tracks[i].start;
    }
    begin_seek(playhead);
}

void playhead_seek_end(Playhead *playhead) {
    playhead_seek_time(playhead, end_us(playhead));
}

void playhead_seek_moment(Playhead *playhead, uint32_t track, PlayPosition cue) {
    aim_at_time(playhead, cue.at_us);
    playhead->goal[track] = cue;
    begin_seek(playhead);
}

/* The last moment before that time, which is the present's. Seldom does it take a replay. */
static EventNumber moment_before(const Track *track, Micros at_us) {
    for (EventNumber event = moment_of(track); event > history_recent_after(track->history);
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
        (moment_of(track) > 0 && history_next_us(track->history) > at_us)) {
        return (Bookmark){at_us, ALL_EVENTS};
    }
    const EventNumber before = at_us ? moment_before(track, at_us) : 0;
    return (Bookmark){at_us, moment_of(track) - MIN(before, moment_of(track))};
}

void playhead_seek_bookmark(Playhead *playhead, Bookmark bookmark) {
    aim_at_time(playhead, bookmark.at_us);
    playhead->events_to_count = bookmark.events_run;
    begin_seek(playhead);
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

static Pace pace_toward(const Playhead *playhead, const Track *next, RecordSlice event) {
    const Micros wait_us = wait_length_us(playhead);
    if (playhead->motion == PLAY_STATE_STEPPING) {
        return (Pace){.wall_s = visible(event) || wait_us ? STEP_S : 0};
    }
    const Track *track = next ? next : playhead->tracks;
    return pacer_pace(&playhead->pacer, history_world(track->history), wait_us, event);
}

/* Plays up to the next event, and returns the wall time that is left over. */
static double play_wait(Playhead *playhead, double wall_s) {
    const Track *next = playhead_next_track(playhead);
    const RecordSlice event =
        next ? history_sample_records(next->history, moment_of(next) + 1) : (RecordSlice){0};
    playhead->pace = pace_toward(playhead, next, event);
    const double needed_s = (1 - playhead->fraction) * playhead->pace.wall_s;
    if (wall_s < needed_s) {
        playhead->fraction += wall_s / playhead->pace.wall_s;
        return -1;
    }
    playhead->fraction = next ? 0 : 1;
    if (next) {
        const bool stepped = playhead->motion == PLAY_STATE_STEPPING && visible(event);
        pacer_note(&playhead->pacer, event);
        history_seek(next->history, moment_of(next) + 1);
        playhead->motion = stepped ? PLAY_STATE_PAUSED : playhead->motion;
    }
    return wall_s - needed_s;
}

static void play_at_speed(Playhead *playhead, double wall_s) {
    const double by_us = wall_s * playhead->speed * (double)SECOND;
    aim_at_time(playhead, playhead_now_us(playhead) + MAX(llround(by_us), 1));
    seek_some(playhead);
    playhead->pace =
        (Pace){.wall_s = (double)wait_length_us(playhead) / (double)SECOND / playhead->speed};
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
    const Track *next = playhead_next_track(playhead);
    const Track *track = next ? next : playhead->tracks;
    const RecordSlice event =
        next ? history_sample_records(next->history, moment_of(next) + 1) : (RecordSlice){0};
    const Micros wait_us = wait_length_us(playhead);
    const Pace pace = pacer_pace(&(Pacer){0}, history_world(track->history), wait_us, event);
    return wait_us ? 1 / ceil(pace.wall_s / FRAME_S) : 1;
}

/* Of the reels' goals, the one whose event came last; NULL if all are at the start, or if an event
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
        step_back->goals[i] = moment_of(&playhead->tracks[i]);
    }
    RecordSlice event = {0};
    bool moved = !step_back->by_frame && playhead_now_us(playhead) > wait_from_us(playhead);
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

/* No reel moves until all can, so that they stay on one clock if the step is given up. */
static void back_some(Playhead *playhead) {
    StepBack *step_back = &playhead->step_back;
    if (!step_back->aimed && recall_some(playhead)) {
        aim_back(playhead);
    }
    bool ready = step_back->aimed;
    for (uint32_t i = 0; ready && i < playhead->track_count; i++) {
        const Track *track = &playhead->tracks[i];
        ready = step_back->goals[i] == moment_of(track) ||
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
    for (int i = 0; i < PACED_BUDGET && wall_s >= 0 && playhead->motion != PLAY_STATE_PAUSED &&
                    !playhead_at_end(playhead);
         i++) {
        wall_s = play_wait(playhead, wall_s);
    }
}

void playhead_advance(Playhead *playhead, double wall_s) {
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
    if (playhead_seeking(playhead)) {
        return;
    }
    if (playhead->motion == PLAY_STATE_PAUSED || playhead_at_end(playhead)) {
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
        history_seek(next->history, moment_of(next) + 1);
        playhead->fraction = 0;
    }
}
