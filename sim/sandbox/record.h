/* Turning what an author does and sees into a lesson's faults and pages. Each function returns the
 * changed JSON, in the arena, which must also outlive any Lesson that is passed. */
#pragma once

#include "sandbox/item.h"
#include "tutor/setup.h"

/* A lesson of that scenario alone. */
const Json *record_bare(Arena *arena, const char *title, const Json *scenario);

/* The lesson with the faults of a run that was forked from its scenario, and long enough for it. */
const Json *record_faults(Arena *arena, const Json *lesson, const Run *run);

/* A moment of the lesson's own scenario. */
typedef struct {
    const World *world;
    Micros now_us; /* from the world's clock up to its next event */
} Sight;

/* Of the lesson's last page; NULL if it has none of its own. The caller owns it. */
Setup *record_last_page(const Lesson *lesson);

/* With a last page that runs up to that moment. Given a `metric`, the page asks for a prediction of
 * its value there. `last` is from record_last_page, and has its ending. */
const Json *record_page(Arena *arena, const Lesson *lesson, const Setup *last, Sight sight,
                        const Metric *metric);

/* Giving each recorded question the answer that the run now gives. Zero it but for the first two;
 * to give it up, free its setup. */
typedef struct {
    const Lesson *lesson;
    const Json *json; /* the lesson's, with the answers so far */
    uint32_t page;
    Setup *setup;
} Retying;

/* Returns whether it is done, and so has no setup. */
bool record_retie_some(Arena *arena, Retying *retying, Budget *budget);

/* When to strike: at a round time, and so that a page that ends at `now_us` still ends as it was
 * seen. */
Micros record_strike_us(const Json *lesson, Sight sight);
