#include "scene/playback/guide.h"

#include <math.h>

#include "base/min_max.h"

#define WHOLE_PAGE_S 11.0
#define LEAD_IN_S 1.0
#define PROMPT_S 0.5
#define APPROACH_S 0.7
#define KEY_APPROACH_S 1.6
#define SLOWEST_APPROACH_S 3.0
#define DWELL_S 0.6
#define KEY_DWELL_S 1.2
#define MIN_ROUTINE_S 0.6 /* of the whole page, as is the next */
#define MAX_ROUTINE_S 5.0
#define REST_S 3.0 /* from the last stop to the end */

enum {
    FEW_EVENTS = 3
};

static bool is_first_on_page(const Guide *guide, uint32_t stop) {
    return stop == 0 || guide_stop_events(&guide->stops[stop - 1]) < guide->start_events ||
           (guide_stop_events(&guide->stops[stop - 1]) == guide->start_events &&
            guide_stop_events(&guide->stops[stop]) > guide->start_events);
}

static uint64_t leg_events(const Guide *guide, uint32_t stop) {
    const uint64_t events = guide_stop_events(&guide->stops[stop]);
    return events -
           (stop ? guide_stop_events(&guide->stops[stop - 1]) : MIN(events, guide->start_events));
}

static LegTimes fixed_times(const Guide *guide, uint32_t stop) {
    const bool is_key = stop == guide->key;
    LegTimes times = {.approach_s = is_key ? KEY_APPROACH_S : APPROACH_S,
                      .dwell_s = is_key ? KEY_DWELL_S : DWELL_S};
    if (guide->stops[stop].slowest) {
        times.approach_s = SLOWEST_APPROACH_S;
    } else if (!is_key && is_first_on_page(guide, stop) && leg_events(guide, stop) <= FEW_EVENTS &&
               guide_stop_events(&guide->stops[stop]) >= guide->start_events) {
        times.approach_s = guide->no_lead_in ? PROMPT_S : LEAD_IN_S;
    }
    return times;
}

/* A leg with a hundred times the events gets ten times the time. One with no events may still have
 * a wait to show. */
static double routine_weight(const Guide *guide, uint32_t stop) {
    return sqrt((double)leg_events(guide, stop) + FEW_EVENTS);
}

LegTimes guide_leg_times(const Guide *guide, uint32_t stop) {
    if (stop == guide->count) {
        return (LegTimes){.routine_s = REST_S};
    }
    double left_s = WHOLE_PAGE_S;
    double weights = 0;
    for (uint32_t i = 0; i < guide->count; i++) {
        const LegTimes fixed = fixed_times(guide, i);
        const bool pauses_there = guide->holds && i == guide->key && i + 1 == guide->count;
        left_s -= fixed.approach_s + (pauses_there ? 0 : fixed.dwell_s);
        weights += routine_weight(guide, i);
    }
    LegTimes times = fixed_times(guide, stop);
    times.routine_s =
        CLAMP(left_s, MIN_ROUTINE_S, MAX_ROUTINE_S) * routine_weight(guide, stop) / weights;
    if (stop == 0) {
        times.routine_s = MIN(times.routine_s, LEAD_IN_S);
    }
    return times;
}
