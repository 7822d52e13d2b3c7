/* Playing, stepping and scrubbing one run, or two on one clock.
 *
 * The position is each run's moment, plus a fraction of the way to whichever event comes next. */
#pragma once

#include "scene/playback/guide.h"
#include "scene/playback/pacing.h"

/* A moment, and a time from that moment's event up to the next. */
typedef struct {
    EventNumber moment;
    Micros at_us;
} PlayPosition;

typedef struct {
    History *history; /* borrowed */
    PlayPosition start;
    PlayPosition end; /* nothing later is shown */
} Track;

typedef enum {
    PLAY_STATE_PAUSED,
    PLAY_STATE_PLAYING,
    PLAY_STATE_STEPPING,      /* on its way to the next visible event */
    PLAY_STATE_SEEKING,       /* a long way, in slices */
    PLAY_STATE_STEPPING_BACK, /* a step back, which in a large world is a long replay; nothing moves
                                 yet */
} PlayState;

/* A place that can be found again in an edited run: a time, and how many of the first track's
 * events at that time have run. */
typedef struct {
    Micros at_us;
    uint64_t events_run;
} Bookmark;

/* Steps back that have been asked for. */
typedef struct {
    uint32_t steps; /* those that `goals` does not take in yet */
    bool aimed;
    bool by_frame;
    EventNumber goals[MAX_TRACKS];
} StepBack;

/* The way from where playback began, or from one stop of the guide, to the next stop. */
typedef struct {
    bool begun;
    uint32_t stop; /* the guide's count, on the way to the end */
    LegTimes times;
    uint64_t events;
    Micros from_us;
    Micros to_us;
    bool by_clock; /* it has too many events to pace each */
    double elapsed_s;
} GuidedLeg;

typedef struct {
    GuidedLeg leg;
    uint32_t stops_reached; /* when it last came to a stop; 0 after any other seek */
    double dwell_s;         /* what is left of the pause there */
    bool will_hold;         /* this playback ends at the key stop */
} GuidedPlay;

#define GUIDED_SPEED 0.0

/* A plain value; zeroed, it has no tracks and a guided speed. */
typedef struct {
    Track tracks[MAX_TRACKS];
    uint32_t track_count;
    double fraction;
    double change; /* after the wait, how much of the next event has been shown; 0 while paused */
    double speed;  /* simulated seconds a second, or GUIDED */
    PlayState motion;
    PlayPosition goal[MAX_TRACKS]; /* while seeking, as are the next two */
    uint64_t events_to_count;      /* at the goal's time, once that is reached; see Bookmark */
    bool plays_on_arrival;
    StepBack step_back;
    bool recent_loaded; /* the events that lead up to the present are at hand; see playhead_advance
                         */
    Pacer pacer;
    Pace pace; /* of the wait that is being played */
    Guide guide;
    GuidedPlay guided;
    bool reduced_motion; /* guided playback jumps from stop to stop */
} Playhead;

/* Takes the tracks as their histories stand, paused, with the clock at `now_us`. */
void playhead_load(Playhead *playhead, const Track *tracks, uint32_t count, Micros now_us);

/* The same runs with other ends. The clock stays where it is. */
void playhead_set_ranges(Playhead *playhead, const Track *tracks);

Micros playhead_now_us(const Playhead *playhead);
bool playhead_at_end(const Playhead *playhead);

/* The track whose event comes next, or came last; NULL if there is none. */
const Track *playhead_next_track(const Playhead *playhead);
const Track *playhead_last_track(const Playhead *playhead);

/* How far the chips have moved toward the next event's places. It is 0 until the clock has reached
 * that event, so that nothing moves before its cause. At a fixed speed the clock never stands
 * still, and the chips move at the end of any wait that is not a frame's trip. */
float playhead_animation_fraction(const Playhead *playhead);

/* At the end, it starts again. During a seek, it waits for that to arrive. */
void playhead_play(Playhead *playhead);
void playhead_pause(Playhead *playhead);

/* Whether it is on its way to another moment, in slices. */
static inline bool playhead_seeking(const Playhead *playhead) {
    return playhead->motion == PLAY_STATE_SEEKING || playhead->motion == PLAY_STATE_STEPPING_BACK;
}

/* Moves on by that much of the wall's time, with a bounded amount of work. Even when paused, it has
 * work to do until `recent_loaded`. */
void playhead_advance(Playhead *playhead, double wall_s);

/* Finishes at once any step or seek that is under way. */
void playhead_finish_move(Playhead *playhead);

/* Pauses. A step that is under way is finished; a long seek stops where it has got to, and a
 * long step back is given up. */
void playhead_stop(Playhead *playhead);

/* By one visible event. A step forward is played; a step back is at once unless it takes a
 * long replay, and more of them add up meanwhile. */
void playhead_step(Playhead *playhead);
void playhead_step_back(Playhead *playhead);

/* By one frame of guided playback, forward with 1 and back with -1. */
void playhead_step_frame(Playhead *playhead, int direction);

void playhead_seek_time(Playhead *playhead, Micros at_us);
void playhead_seek_start(Playhead *playhead);
void playhead_seek_end(Playhead *playhead);

/* While it is seeking, this is where it is bound for. */
Bookmark playhead_bookmark(const Playhead *playhead);
void playhead_seek_bookmark(Playhead *playhead, Bookmark bookmark);

/* To that moment of one track; the other follows by the clock. */
void playhead_seek_moment(Playhead *playhead, uint32_t track, PlayPosition cue);

/* From now on, guided playback follows these stops. */
void playhead_set_guide(Playhead *playhead, const Guide *guide);

/* How many of the guide's stops it is at or past; and the last of those, or NO_INDEX. */
uint32_t playhead_steps_reached(const Playhead *playhead);
uint32_t playhead_current_step(const Playhead *playhead);

/* Whether it is exactly at the key stop; and whether playback has also come to rest there. */
bool playhead_at_key(const Playhead *playhead);
bool playhead_holds_key(const Playhead *playhead);

/* These pause there. With no stops, the second goes to the end. */
void playhead_seek_step(Playhead *playhead, uint32_t step);
void playhead_seek_key(Playhead *playhead);

/* Plays from the start, or from the first stop if that is earlier. */
void playhead_watch_again(Playhead *playhead);
