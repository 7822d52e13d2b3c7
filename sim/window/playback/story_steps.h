/* The steps of "What happened", as the learner has seen them, and their places on the track of the
 * playback controls. */
#pragma once

#include "window/playback/playback.h"

/* How many steps may be shown: those that have been reached at any time, or all once the page is
 * done. */
uint32_t story_steps_shown(const Playback *playback);

/* The key moment's event in that run, if the learner has seen it; otherwise 0. */
EventNumber story_key_event(const Playback *playback, uint32_t run_index);

/* Maps time to the track, from 0 to 1. It is linear, except that steps which are close together in
 * time are moved apart, so that each has a mark of its own. Point 0 is the start, point i + 1 is
 * step i, and the last point is the end. */
typedef struct {
    struct {
        Micros at_us;
        float share;
    } points[MAX_STORY_STEPS + 2];
    uint32_t count;
} TrackScale;

TrackScale track_scale(const Playback *playback);
float track_share_now(const TrackScale *scale, const Playback *playback);
Micros track_time_at(const TrackScale *scale, float share);
