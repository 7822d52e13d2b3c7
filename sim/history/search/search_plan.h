/* What a fault search is asked to try, and the defaults for what a file leaves out. */
#pragma once

#include "world/view.h"

enum {
    SEARCH_MAX_FAULTS = 2,
    SEARCH_EVENT_BUDGET = 100000000,
    /* With random draws and no `seeds` in the plan, a search needs the first number of seeds. It
     * goes on toward the second while it has used less than a tenth of its budget. */
    SEARCH_MIN_SEEDS = 5,
    SEARCH_USUAL_SEEDS = 20,
    SEARCH_MAX_SEEDS = 1000,
    SEARCH_MAX_PROGRAM_RUNS = 2000,
};

/* A zeroed plan has every default. */
typedef struct {
    SLICE(FaultKind) kinds; /* any but FAULT_SEND */
    /* Instances are tried one at a time. A target of kind CLIENT_NONE is the broker. */
    SLICE(ClientTarget) targets;
    SLICE(EffectId) effects; /* the targets of outages; all effects if there are none */
    Micros for_us;       /* how long a partition, restart, alarm or outage lasts; 0 for a second */
    uint32_t seeds;      /* how many to try if the scenario has random draws */
    uint32_t max_faults; /* 0 for one */
    uint64_t event_budget; /* over all runs; 0 for SEARCH_EVENT_BUDGET */
    /* The author of a lesson chose the exercise. So the default kinds are only crash and
     * disconnect, there is one seed and no default goal, and some handlers may stay idle. */
    bool challenge;
    ClientTarget programs; /* real programs take the place of these clients, if there are any */
} SearchPlan;

/* A kind of fault as the search counts it. A crash of the broker is apart from a clean restart, and
 * an outage with `applied` is apart from a clean one, which applies nothing. */
typedef struct {
    FaultKind kind;
    bool clean;
} SearchKind;

typedef SLICE(SearchKind) SearchKinds;

static inline bool fault_is_on_broker(FaultKind kind) {
    return kind == FAULT_RESTART_BROKER || kind == FAULT_MEMORY_ALARM;
}

/* The kinds that the plan stands for, each once. They are in the arena. */
SearchKinds search_plan_kinds(Arena *arena, const SearchPlan *plan);

/* Whether the plan names the client; and whether it names it or names no target at all. */
bool search_plan_names(const SearchPlan *plan, ClientTarget client);
bool search_plan_includes(const SearchPlan *plan, ClientTarget client);

/* No effect is missing, none is duplicated, and every queue that has a consumer ends empty. It is
 * in the arena. */
Condition search_default_goal(Arena *arena, const Scenario *scenario);

/* Whether another seed can give another run. */
bool scenario_is_random(const Scenario *scenario);

/* The declared queue that a step of a consumer's setup reads from; otherwise none. */
QueueId setup_step_queue(const Scenario *scenario, const WireStep *step);
