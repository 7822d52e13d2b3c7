/* Running many checks on one real broker, several at a time. */
#pragma once

#include "conformance/checks/replay_script.h"

typedef struct ConformanceCheck ConformanceCheck;

struct ConformanceCheck {
    /* Appends what is worth telling to `report`. It runs on a thread, beside other checks. */
    ComparisonResult (*run)(BrokerVhost target, const ConformanceCheck *check, Text *report);
    const void *subject;
    const void *context;
    const Json *definitions; /* if not NULL, the check gets a vhost of its own with these in it */
    bool alone;              /* it stops the broker, or raises its alarm */

    ComparisonResult result;
    Text report; /* the caller frees it */
};

typedef ARRAY(ConformanceCheck) ConformanceChecks;

/* Returns false if the broker could not be set up. With `echo`, each report is printed at once. */
bool checks_run(RabbitNode *server, ConformanceChecks *checks, uint32_t at_once, bool echo);
