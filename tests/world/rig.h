/* A scenario read from JSON text, and a world that runs it. The text may use ' for ". Whatever
 * cannot be read, or does not hold, fails the test. */
#pragma once

#include "scenario/read.h"
#include "testing.h"
#include "world/view.h"

typedef struct {
    Arena arena;
    Problems problems;
    Reader reader;
    const char *text; /* the scenario's JSON */
    const Scenario *scenario;
    ContentStore *contents;
    World *world;
    struct Audit *audit;
    Records records; /* of every event that the rig has run */
} Rig;

/* The text is what a lesson has under "scenario". The caller owns the result. */
Rig *rig_new(const char *format, ...) PRINTF_LIKE(1);

/* The same for a lesson file. Unless `expect` is NULL, it gets the file's own, which is the rig's.
 */
Rig *rig_for_file(const char *path, const char **expect);
void rig_free(Rig *rig);

/* These audit the world after every event. rig_run goes to the scenario's duration. */
void rig_step(Rig *rig);
void rig_run_until(Rig *rig, Micros until_us);
void rig_run(Rig *rig);

/* A fault as a file writes it. It is the rig's. */
const Fault *rig_read_fault(Rig *rig, const char *text);
void rig_add_fault(Rig *rig, const char *text);

double rig_metric(Rig *rig, const char *path);

/* `expect` is shaped as in a lesson. */
void rig_expect(Rig *rig, const char *expect);

/* The numbers of the messages for which a step of that kind has run, in order: "1 4 2". */
const char *rig_step_order(Rig *rig, StepKind kind);

/* Reads a scenario, runs it to its duration, and tests `expect`. */
void assert_run(const char *expect, const char *format, ...) PRINTF_LIKE(2);
