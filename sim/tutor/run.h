/* The stretch of a run that one page shows. */
#pragma once

#include "history/history.h"
#include "json/json.h"

typedef struct {
    const char *label; /* of one side of a comparison; otherwise NULL */
    const Scenario *scenario;
    const Json *json; /* the scenario as it stands on this page, with its settings and faults */
    History *history; /* the run's own. It goes on to `chart_end_us` */
    EventNumber start;
    EventNumber end; /* equal to `start`, like the times, on a page that does not run */
    Micros start_us;
    Micros end_us; /* the time of `end`, or later if the page ends in idle time */
    Micros chart_end_us;
} Run;
