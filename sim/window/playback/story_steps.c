#include "window/playback/story_steps.h"

#include <math.h>

#include "base/min_max.h"

#define LEAST_MARK_GAP 0.035F

uint32_t story_steps_shown(const Playback *playback) {
    const PlayerView *view = playback->player_view;
    if (!view->story) {
        return 0;
    }
    const uint32_t seen = MAX(playback->steps_seen, playhead_steps_reached(&playback->playhead));
    return view->phase == PHASE_DONE && !view->original ? view->story->count
                                                        : MIN(seen, view->story->count);
}

EventNumber story_key_event(const Playback *playback, uint32_t run_index) {
    const Story *story = playback->player_view->story;
    if (!story || playhead_steps_reached(&playback->playhead) <= story->key ||
        story->steps[story->key].run != run_index) {
        return 0;
    }
    return story->steps[story->key].position.moments[run_index];
}

TrackScale track_scale(const Playback *playback) {
    const PlayerView *view = playback->player_view;
    const uint32_t steps = view->story ? view->story->count : 0;
    TrackScale scale = {.count = steps + 2};
    Micros end_us = 1;
    ARRAY_EACH (const PageRun, run, &view->runs) {
        /* Where a page ends could give away the answer to its question. */
        end_us = MAX(end_us, MAX(view->page->question ? run->chart_end_us : 0, run->end_us));
    }
    for (uint32_t i = 1; i <= steps; i++) {
        const Micros at_us = view->story->steps[i - 1].position.at_us;
        const float linear = (float)((double)at_us / (double)end_us);
        const float latest = 1 - LEAST_MARK_GAP * (float)(steps + 1 - i);
        scale.points[i].at_us = at_us;
        scale.points[i].share =
            MIN(MAX(linear, scale.points[i - 1].share + LEAST_MARK_GAP), latest);
    }
    scale.points[steps + 1].at_us = end_us;
    scale.points[steps + 1].share = 1;
    return scale;
}

float track_share_now(const TrackScale *scale, const Playback *playback) {
    const uint32_t from = MIN(playhead_steps_reached(&playback->playhead), scale->count - 2);
    const Micros length_us = scale->points[from + 1].at_us - scale->points[from].at_us;
    const Micros passed_us = playhead_now_us(&playback->playhead) - scale->points[from].at_us;
    const double share = length_us > 0 ? (double)passed_us / (double)length_us : 0;
    return lerp(scale->points[from].share, scale->points[from + 1].share,
                (float)CLAMP(share, 0, 1));
}

Micros track_time_at(const TrackScale *scale, float share) {
    uint32_t from = 0;
    while (from + 2 < scale->count && scale->points[from + 1].share <= share) {
        from++;
    }
    const double part = (share - scale->points[from].share) /
                        (scale->points[from + 1].share - scale->points[from].share);
    return scale->points[from].at_us +
           llround(part * (double)(scale->points[from + 1].at_us - scale->points[from].at_us));
}
