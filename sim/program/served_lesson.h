/* A scenario behind a listener, in real time. Its scripted clients run, and any program can
 * connect. Nobody starts those programs, so each connection appears as one of the scenario's
 * guests. */
#pragma once

#include "history/live/live_source.h"
#include "server/server.h"
#include "json/json.h"

enum {
    GUEST_COUNT = 4 /* further connections share the last one */
};

/* Returns the scenario's JSON with one more consumer, whose instances are the guests. */
const Json *scenario_add_guests(Arena *arena, const Json *scenario);

typedef struct ServedLesson ServedLesson;

typedef struct {
    const Scenario *scenario; /* borrowed; it was read from the result of scenario_add_guests */
    uint16_t port;            /* 0 for any free port */
    uint32_t max_inputs;      /* that it keeps, for a history or a recording; 0 to keep none */
    ServerLog *log;           /* or NULL */
} ServedOptions;

/* The caller owns the result. The loop is borrowed. */
ServedLesson *served_lesson_open(EventLoop *loop, const ServedOptions *options, Problems *problems);
void served_lesson_close(ServedLesson *served);

uint16_t served_lesson_port(const ServedLesson *served);

/* The caller may add an INPUT_FAULT to the run, or move its clock ahead, between two steps. */
LiveRun *served_lesson_run(const ServedLesson *served);

/* Waits at most `wait_us` for a client or a timer, and handles all that has come. Returns false if
 * the run has reached a limit, and cannot go on. */
bool served_lesson_step(ServedLesson *served, Micros wait_us, Problems *problems);

/* For a window, which then makes the steps. It is valid until the lesson is closed. */
LiveSource served_lesson_source(ServedLesson *served);
