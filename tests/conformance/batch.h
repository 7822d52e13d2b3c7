/* Running many checks on one real broker, several at a time. */
#pragma once

#include "conformance/rehearsal.h"

typedef struct Check Check;

struct Check {
    /* Appends what is worth telling to `report`. It runs on a thread, beside other checks. */
    Agreement (*run)(Venue venue, const Check *check, Text *report);
    const void *subject;
    const void *context;
    const Json *definitions; /* if not NULL, the check gets a vhost of its own with these in it */
    bool alone;              /* it stops the broker, or raises its alarm */

    Agreement agreement;
    Text report; /* the caller frees it */
};

typedef ARRAY(Check) Checks;

/* Returns false if the broker could not be set up. With `echo`, each report is printed at once. */
bool batch_run(Server *server, Checks *checks, uint32_t at_once, bool echo);
