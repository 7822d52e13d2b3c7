/* The state of a fault search. search.c makes the runs, and judge_trials.c judges them. */
#pragma once

#include "history/search/search.h"

/* A fault that is still to be placed. */
typedef struct {
    uint32_t kind;       /* an index into SearchResults.kinds */
    ClientId client;     /* none for the broker, and for an outage */
    EffectId effect;     /* of an outage */
    ProgramTrial *trial; /* with real programs, the run that has this fault */
} FaultPlacement;

typedef ARRAY(FaultPlacement) FaultPlacements;

typedef struct {
    World *world;
    FaultPlacements waiting;  /* still to be tried after its latest event */
    FaultPlacement placement; /* of its last fault */
    bool fault_pending;       /* it is not yet known whether that fault finds anything to act on */
    EventNumber last_event;   /* when to stop an endless run; 0 until it passes the duration */
    bool fails_at_duration;   /* with all of its faults placed */

    /* With real programs, `world` plays the recording of `trial`, and is NULL until that is over.
     */
    const ProgramTrial *trial;
    ProgramTrial *repeat;
    bool not_repeated;          /* it failed, and its repeat did not */
    ARRAY(uint64_t) signatures; /* of its events so far */
} SearchRun;

typedef struct {
    InputLog no_inputs; /* it tells the scenario of the results which clients are programs */
    ARRAY(ProgramTrial *) trials;
    uint32_t started; /* none before this one is still wanted */
    ProgramTrial *plain;
    ProgramTrial *plain_again;
    uint32_t varied; /* how often the programs did not do what they had done before */
} ProgramSearch;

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
    ProgramSearch programs;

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

static inline bool search_has_programs(const FaultSearch *search) {
    return search->plan.programs.count > 0;
}

/* Lists the faults that may follow the latest event of the run that is moving. */
void search_list_placements(const FaultSearch *search, FaultPlacements *out);
Fault search_fault_after(const FaultSearch *search, FaultPlacement placement, EventNumber event);

/* Judges a world that has ended as `run` has. It counts nothing. */
Trial search_judge(const FaultSearch *search, const SearchRun *run, const World *world, bool quiet);

/* Judges the run that is moving, and counts it. `quiet` is false if it was given up. */
void search_count_run(FaultSearch *search, bool quiet);

/* Ends the search, and lists what it did not test. */
void search_finish(FaultSearch *search);

/* Lists in `standby` the consumers that have got their messages only after a fault. */
void search_find_standby(FaultSearch *search);

/* search_programs.c */

void search_programs_begin(FaultSearch *search);
void search_programs_free(FaultSearch *search);
double search_programs_progress(const FaultSearch *search);
void search_programs_list_gaps(FaultSearch *search);

typedef enum {
    LOAD_WAITS,
    LOAD_SKIPS, /* the programs never came to the point of the fault */
    LOAD_READY,
} ProgramLoad;

/* Gives the run its world, if its trial is over. */
ProgramLoad search_programs_load(FaultSearch *search, SearchRun *run);

/* Call this after each event of the run. It asks for a trial for each fault that is placed there.
 */
void search_programs_note_event(FaultSearch *search, SearchRun *run, bool places_faults);

/* Has a failing run repeated. Returns false while it waits for that. */
bool search_programs_confirm(FaultSearch *search, SearchRun *run);
