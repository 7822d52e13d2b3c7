/* A run in plain lines, for the text mode: what the stage and its panels show in the window. */
#pragma once

#include "tutor/runs/page_run.h"

/* What is told beside the numbers. */
typedef struct {
    bool queue_type;
    bool diagnosis; /* what is wrong with each queue and client */
    bool causes;    /* why effects were lost or repeated */
} StateDetail;

/* Each queue, client and effect at the run's present moment. */
void print_run_state(const PageRun *run, Micros now_us, StateDetail detail);

/* Only what an engineer on call has: the management UI's numbers, its consumers, and the logs. */
void print_run_dashboard(const PageRun *run, Micros now_us);

/* The events that a learner can see, after `from` and up to `to`. */
void print_run_events(const PageRun *run, EventNumber from, EventNumber to);

void print_run_plot(const Plot *plot);
