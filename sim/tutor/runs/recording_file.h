/* Saves the run of a real program as a lesson file, which plays it again without the program. */
#pragma once

#include "tutor/lesson/lesson.h"

typedef struct {
    const char *title;         /* of the lesson in which it ran */
    const Json *scenario_json; /* with every fault that the run had */
    const Scenario *scenario;  /* the one that has the inputs; see live_run_scenario */
    Micros duration_us;
    const Json *expect; /* or NULL */
} RecordedRun;

/* The result is in the arena, for lesson_from_json. */
const Json *recording_lesson_json(Arena *arena, const RecordedRun *run);

/* Replaces the file. It refuses to replace a file that is no recording. */
bool recording_save(const char *path, const RecordedRun *run, Problems *problems);

/* Makes the same test of the path, so that a mistake is found before a long run. */
bool recording_can_be_saved(const char *path, Problems *problems);
