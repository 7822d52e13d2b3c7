/* The random draws of a run. Each is a hash of the seed and of what it is for, so that changing a
 * setting such as prefetch leaves the workload as it was. */
#pragma once

#include "base/random.h"
#include "scenario/scenario.h"

typedef enum {
    DRAW_GAP,
    DRAW_LABEL,
    DRAW_WORK,
    DRAW_CHANCE,
} DrawPurpose;

typedef struct {
    DrawPurpose purpose;
    MessageId message;
    uint32_t attempt;
    uint32_t queue;
    uint32_t turn; /* how many draws for this purpose the handler has made before */
} RandomDraw;

/* `key` is the hash of the run's seed. The large odd multiplier keeps the draws for different uses
 * far apart in the one sequence that they all come from. */
static inline uint64_t draw_hash(uint64_t key, RandomDraw draw) {
    const uint64_t use = (uint64_t)draw.turn << 32 | (uint64_t)draw.queue << 8 | draw.purpose;
    const uint64_t subject = (uint64_t)draw.attempt << 32 | draw.message.index;
    return hash_mix(key + use * 0xd1342543de82ef95U, subject);
}

/* A number in [0, 1). */
static inline double draw_unit(uint64_t key, RandomDraw draw) {
    return random_unit(draw_hash(key, draw));
}

static inline Micros draw_time_us(uint64_t key, const TimeDistribution *distribution,
                                  RandomDraw draw) {
    if (distribution->kind == DISTRIBUTION_EXPONENTIAL) {
        return (Micros)random_scale(random_exponential(draw_hash(key, draw)),
                                    (uint64_t)distribution->mean_us);
    }
    if (distribution->kind == DISTRIBUTION_FIXED) {
        return distribution->mean_us;
    }
    return distribution->min_us +
           (Micros)(draw_unit(key, draw) *
                    (double)(distribution->max_us - distribution->min_us + 1));
}
