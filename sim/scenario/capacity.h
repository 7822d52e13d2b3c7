/* How much a scenario may declare. Each limit is far above real use. */
#pragma once

enum {
    MOST_QUEUES = 20000,
    MOST_EXCHANGES = 20000,
    MOST_BINDINGS = 200000,
    MOST_POLICIES = 1000,
    MOST_PUBLISHERS = 20000,
    MOST_CONSUMERS = 100000,    /* instances included */
    MOST_SETUP_STEPS = 500000,  /* over all instances; a subscription is one */
    MOST_MESSAGES = 100000000,  /* every `count`, added up */
    MOST_CONCURRENCY = 1000000, /* and the size of a batch */
    MOST_STEPS = 1000,          /* in one list */
    MOST_EFFECTS = 1000,
    MOST_LABELS = 1000, /* that one publisher draws from */
    MOST_SETTINGS_AT_ONCE = 200,
    MOST_FAULTS = 10000,
    MOST_PATTERN_STEPS = 100000000, /* to match every policy with every name */
};
