/* The stops of a guided playback, and how the time on screen is shared among them. The stops are
 * the steps of a page's story. However long the run is, playing them all takes about 11 seconds at
 * most. */
#pragma once

#include "history/history.h"

enum {
    MAX_TRACKS = 2,
    MAX_GUIDE_STOPS = 6,
};

typedef struct {
    EventNumber moments[MAX_TRACKS];
    Micros at_us;
    uint32_t track; /* of its event */
    bool slowest;   /* its event is played more slowly than any other */
} GuideStop;

/* A plain value. If it is zeroed, there are no stops and playback runs to the end. */
typedef struct {
    GuideStop stops[MAX_GUIDE_STOPS];
    uint32_t count;
    uint32_t key;
    bool holds;            /* after the last stop, playback pauses at the key stop */
    bool no_lead_in;       /* the learner has caused the first event, and is waiting for it */
    uint64_t start_events; /* the sum of the tracks' moments at the page's start */
    uint64_t end_events;   /* and at its end; UINT64_MAX if that is far */
} Guide;

/* The times of the way to one stop. */
typedef struct {
    double routine_s;  /* all of its events share this, and may take less */
    double approach_s; /* the stop's own event takes this too */
    double dwell_s;    /* the pause at the stop */
} LegTimes;

static inline uint64_t guide_stop_events(const GuideStop *stop) {
    return stop->moments[0] + stop->moments[1];
}

/* With `stop` equal to the count, it is the way from the last stop to the end. */
LegTimes guide_leg_times(const Guide *guide, uint32_t stop);
