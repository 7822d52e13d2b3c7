#include "world/draw.h"

#include <math.h>

#include "base/random.h"

double draw_unit(const Scenario *scenario, Draw draw) {
    const uint64_t use = (uint64_t)draw.turn << 32 | (uint64_t)draw.queue << 8 | draw.purpose;
    const uint64_t subject = (uint64_t)draw.attempt << 32 | draw.message.index;
    return random_unit(hash_mix(hash_mix(hash_mix(0, scenario->seed), use), subject));
}

Micros draw_span(const Scenario *scenario, const Span *span, Draw draw) {
    switch (span->kind) {
    case SPAN_UNIFORM:
        return span->min_us +
               (Micros)(draw_unit(scenario, draw) * (double)(span->max_us - span->min_us + 1));
    case SPAN_EXPONENTIAL:
        return (Micros)(0.5 - log(1 - draw_unit(scenario, draw)) * (double)span->mean_us);
    default:
        return span->mean_us;
    }
}
