/* Playing a wire script on a real broker, and judging the model by it. */
#pragma once

#include "conformance/server.h"
#include "conformance/session.h"

typedef enum {
    AGREEMENT_SAME,
    AGREEMENT_DIFFERENT,
    AGREEMENT_UNSTEADY, /* the real broker disagrees with itself between plays */
    AGREEMENT_SKIPPED,
    AGREEMENT_COUNT,
} Agreement;

/* Where one play at a time can take place. */
typedef struct {
    Server *server;
    const char *vhost;
} Venue;

void upset_broker(Server *server, Session *session, Upset upset);

/* These append what is worth telling to `report`. */
Agreement rehearse(Venue venue, const Testcase *testcase, Text *report);

/* Appends the script, with what the broker did, as one line of a recording; unless three plays
 * disagree. `release` is what to call the broker. */
Agreement record(Venue venue, const Testcase *testcase, const char *release, Text *out);
