/* What playhead.c and guided_play.c share. */
#pragma once

#include "scene/playback/playhead.h"

/* In a goal: whichever moment is the last at that time. */
#define BY_THE_CLOCK UINT64_MAX

/* The work of one frame, in events. */
enum {
    PACED_BUDGET = 4000,
    SEEK_BUDGET = 40000,
};

static inline EventNumber track_moment(const Track *track) {
    return world_events(history_world(track->history));
}

/* The present wait goes from the latest event to the next, or to the end. */
Micros playhead_wait_from_us(const Playhead *playhead);
Micros playhead_wait_length_us(const Playhead *playhead);
Micros playhead_end_us(const Playhead *playhead);
void playhead_set_clock(Playhead *playhead, Micros now_us);

/* The records of the next event; empty if there is none. */
RecordSlice playhead_next_event(const Playhead *playhead);

/* The pace of the present wait if there were no guide. */
Pace playhead_natural_pace(const Playhead *playhead, RecordSlice event);

/* Plays the present wait and its event at `pace`, and returns the wall time that is left over, or a
 * negative number. */
double playhead_play_wait(Playhead *playhead, double wall_s, RecordSlice event);

/* Seeks to `goal`, which is set. */
void playhead_begin_seek(Playhead *playhead);
void playhead_aim_at_time(Playhead *playhead, Micros at_us);

/* Plays by the guide, at the guided speed. */
void guided_play(Playhead *playhead, double wall_s);

/* After any playing: notes that the key stop is still ahead, and returns to it from the end. */
void guided_play_check_hold(Playhead *playhead);

/* Whether it has to go on playing, although it may be at the end. */
bool guided_play_has_more(const Playhead *playhead);
