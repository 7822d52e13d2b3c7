/* The random draws of a run. Each is a hash of the seed and of what it is for, so that changing a
 * setting such as prefetch leaves the workload as it was. */
#pragma once

#include "scenario/scenario.h"

typedef enum {
    DRAW_GAP,
    DRAW_LABEL,
    DRAW_WORK,
    DRAW_CHANCE,
} Purpose;

typedef struct {
    Purpose purpose;
    MessageId message;
    uint32_t attempt;
    uint32_t queue;
    uint32_t turn; /* how many draws for this purpose the handler has made before */
} Draw;

/* A number in [0, 1). */
double draw_unit(const Scenario *scenario, Draw draw);
Micros draw_span(const Scenario *scenario, const Span *span, Draw draw);
