/* A scenario read from JSON text, and a world that runs it. The text may use ' for ". Whatever
 * cannot be read, or does not hold, fails the test. */
#pragma once

#include "scenario/reader/read.h"
#include "testing.h"
#include "world/support/world_hash.h"
#include "world/view.h"

typedef struct {
    Arena arena;
    Problems problems;
    JsonReader reader;
    const char *text; /* the scenario's JSON */
    const Scenario *scenario;
    ContentStore *contents;
    World *world;
    struct Audit *audit;
    EventRecords records; /* of every event that the fixture has run */
} WorldFixture;

/* The text is what a lesson has under "scenario". The caller owns the result. */
WorldFixture *fixture_new(const char *format, ...) PRINTF_LIKE(1);

/* The same for a lesson file. Unless `expect` is NULL, it gets the text of the file's "expect". */
WorldFixture *fixture_for_file(const char *path, const char **expect);
void fixture_free(WorldFixture *fixture);

/* These audit the world after every event. fixture_run goes to the scenario's duration. */
void fixture_step(WorldFixture *fixture);
void fixture_run_until(WorldFixture *fixture, Micros until_us);
void fixture_run(WorldFixture *fixture);

/* Reads a fault in the form that a file uses. The fixture owns the result. */
const Fault *fixture_read_fault(WorldFixture *fixture, const char *text);
void fixture_add_fault(WorldFixture *fixture, const char *text);

double fixture_metric(WorldFixture *fixture, const char *path);

/* `expect` is shaped as in a lesson. */
void fixture_expect(WorldFixture *fixture, const char *expect);

/* The numbers of the messages for which a step of that kind has run, in order: "1 4 2". */
const char *fixture_step_order(WorldFixture *fixture, StepKind kind);

/* Reads a scenario, runs it to its duration, and tests `expect`. */
void assert_run(const char *expect, const char *format, ...) PRINTF_LIKE(2);
