/* Records what an author does in the sandbox as a lesson's faults and pages. Each function returns
 * the changed JSON in the arena. The arena must outlive any Lesson that is passed. */
#pragma once

#include "sandbox/editing/list_items.h"
#include "tutor/runs/prepared_page.h"

/* Returns a lesson that has only this scenario. */
const Json *record_scenario_only(Arena *arena, const char *title, const Json *scenario);

/* Copies the faults of a run into the lesson, and makes its duration long enough for that run. */
const Json *record_faults(Arena *arena, const Json *lesson, const PageRun *run);

/* A moment in the run of the lesson's own scenario. */
typedef struct {
    const World *world;
    Micros now_us; /* between the world's last event and its next one */
} RunMoment;

/* Prepares the lesson's last page. Returns NULL if the file has no pages. The caller owns it. */
PreparedPage *record_last_page(const Lesson *lesson);

/* Adds a page that runs up to the moment. If `metric` is given, the page asks the learner to
 * predict its value. `last` comes from record_last_page, and must have been run to its end. */
const Json *record_page(Arena *arena, const Lesson *lesson, const PreparedPage *last, RunMoment at,
                        const Metric *metric);

/* Updates each recorded question with the answer that the run now gives. To start, set the first
 * two members and zero the rest. To cancel, free `setup`. */
typedef struct {
    Lesson *lesson;
    const Json *json; /* the lesson's, with the answers so far */
    uint32_t page;
    PreparedPage *setup;
} AnswerUpdate;

/* Returns true when the update is done. `setup` is then NULL. */
bool record_update_answers_some(Arena *arena, AnswerUpdate *update, Budget *budget);

/* Returns a round time for a new fault. If a page ends at `now_us`, the time is a little later, so
 * that the page does not change. */
Micros record_fault_time_us(const Json *lesson, RunMoment at);
