/* Turning what an author does and sees into a lesson's faults and pages. Each function returns the
 * changed JSON, in the arena, which must also outlive any Lesson that is passed. */
#pragma once

#include "sandbox/item.h"
#include "tutor/run.h"

/* A lesson of that scenario alone. */
const Json *record_bare(Arena *arena, const char *title, const Json *scenario);

/* The lesson with the faults of a run that was forked from its scenario, and long enough for it. */
const Json *record_faults(Arena *arena, const Json *lesson, const Run *run);

/* A moment of the lesson's own scenario. */
typedef struct {
    const World *world;
    Micros now_us; /* from the world's clock up to its next event */
} Sight;

/* With a last page that runs up to that moment. Given a `metric`, the page asks for a prediction of
 * its value there. */
const Json *record_page(Arena *arena, const Lesson *lesson, Sight sight, const Metric *metric);

/* The lesson's JSON, in which each recorded question has the answer that the run now gives. */
const Json *record_retie(Arena *arena, const Lesson *lesson);

/* When to strike: at a round time, and so that a page that ends at `now_us` still ends as it was
 * seen. */
Micros record_strike_us(const Json *lesson, Sight sight);
