/* The limits on what a scenario may declare. Each is far above normal use. */
#pragma once

enum {
    MAX_QUEUES = 20000,
    MAX_EXCHANGES = 20000,
    MAX_BINDINGS = 200000,
    MAX_POLICIES = 1000,
    MAX_PUBLISHERS = 20000,
    MAX_CONSUMERS = 100000,    /* instances included */
    MAX_SETUP_STEPS = 500000,  /* for all instances together, including subscriptions */
    MAX_MESSAGES = 100000000,  /* every `count`, added up */
    MAX_CONCURRENCY = 1000000, /* also the limit on the size of a batch */
    MAX_STEPS = 1000,          /* in one list */
    MAX_EFFECTS = 1000,
    MAX_ATTEMPTS = 1000000, /* of one `retry` step */
    MAX_LABELS = 1000,      /* that one publisher draws from */
    MAX_SETTINGS_AT_ONCE = 200,
    MAX_FAULTS = 10000,
    MAX_PATTERN_STEPS = 100000000, /* to match every policy with every name */
};
