/* Playing a wire script on a real broker, and judging the model by it. */
#pragma once

#include "conformance/server.h"

typedef enum {
    VERDICT_SAME,
    VERDICT_DIFFERENT,
    VERDICT_UNSTEADY, /* the real broker disagrees with itself between plays */
    VERDICT_SKIPPED,
    VERDICT_COUNT,
} Verdict;

/* Where one play at a time can take place. */
typedef struct {
    Server *server;
    const char *vhost;
} Venue;

/* These append what is worth telling to `report`. */
Verdict rehearse(Venue venue, const Trial *trial, Text *report);

/* Appends the script, with what the broker did, as one line of a recording; unless three plays
 * disagree. `release` is what to call the broker. */
Verdict record(Venue venue, const Trial *trial, const char *release, Text *out);
