/* The state of a fault search. search.c makes the runs, and search_results.c judges them. */
#pragma once

#include "history/search/search.h"

/* A fault that is still to be placed. */
typedef struct {
    uint32_t kind;   /* an index into SearchResults.kinds */
    ClientId client; /* none for the broker, and for an outage */
    EffectId effect; /* of an outage */
} FaultPlacement;

typedef struct {
    World *world;
    ARRAY(FaultPlacement) waiting; /* still to be tried after its latest event */
    FaultPlacement placement;      /* of its last fault */
    bool fault_pending;     /* it is not yet known whether that fault finds anything to act on */
    EventNumber last_event; /* when to stop an endless run; 0 until it passes the duration */
    bool fails_at_duration; /* with all of its faults placed */
} SearchRun;

/* One seed, and its run with no added fault. */
typedef struct {
    const Scenario *scenario;
    EventNumber plain_events;
    Micros plain_end_us; /* of its last event */
    bool endless;
} SeedRun;

struct FaultSearch {
    SearchPlan plan;
    ContentStore *contents;
    EventRecords records;
    Coverage *coverage;
    Arena arena;

    SeedRun *seeds;
    uint32_t max_seeds;
    uint32_t seed;                         /* the one that is running */
    uint32_t pass;                         /* how many faults are added to the runs being judged */
    SearchRun runs[SEARCH_MAX_FAULTS + 1]; /* runs[n] has the first n of `faults` */
    uint32_t depth;                        /* the run that is moving */
    Fault faults[SEARCH_MAX_FAULTS];
    uint64_t spent_events;

    SearchResults results;
    uint64_t *failing_by;
    RunCounts all;
    RunCounts *by_kind;
    RunCounts plain;
    RunCounts pairs;
    ClientResults *by_client;
    ARRAY(Trial) singles;
    CoverageGaps gaps;
    CoverageGaps standby; /* unless it is empty, a second fault is placed only on these consumers */
};

/* Judges the run that is moving, and counts it. `quiet` is false if it was given up. */
void search_count_run(FaultSearch *search, bool quiet);

/* Ends the search, and lists what it did not test. */
void search_finish(FaultSearch *search);

/* Lists in `standby` the consumers that have got their messages only after a fault. */
void search_find_standby(FaultSearch *search);
