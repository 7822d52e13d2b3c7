/* Turning what an author does and sees into a lesson's faults and pages. Each function returns the
 * changed JSON, in the arena, which must also outlive any Lesson that is passed. */
#pragma once

#include "sandbox/editing/list_items.h"
#include "tutor/runs/prepared_page.h"

/* A lesson of that scenario alone. */
const Json *record_scenario_only(Arena *arena, const char *title, const Json *scenario);

/* The lesson with the faults of a run that was forked from its scenario, and long enough for it. */
const Json *record_faults(Arena *arena, const Json *lesson, const PageRun *run);

/* A moment of the lesson's own scenario. */
typedef struct {
    const World *world;
    Micros now_us; /* from the world's clock up to its next event */
} RunMoment;

/* Of the lesson's last page; NULL if it has none of its own. The caller owns it. */
PreparedPage *record_last_page(const Lesson *lesson);

/* With a last page that runs up to that moment. Given a `metric`, the page asks for a prediction of
 * its value there. `last` is from record_last_page, and has its ending. */
const Json *record_page(Arena *arena, const Lesson *lesson, const PreparedPage *last,
                        RunMoment sight, const Metric *metric);

/* Giving each recorded question the answer that the run now gives. Zero it but for the first two;
 * to give it up, free its setup. */
typedef struct {
    const Lesson *lesson;
    const Json *json; /* the lesson's, with the answers so far */
    uint32_t page;
    PreparedPage *setup;
} AnswerUpdate;

/* Returns whether it is done, and so has no setup. */
bool record_update_answers_some(Arena *arena, AnswerUpdate *answer_update, Budget *budget);

/* When to strike: at a round time, and so that a page that ends at `now_us` still ends as it was
 * seen. */
Micros record_fault_time_us(const Json *lesson, RunMoment sight);
