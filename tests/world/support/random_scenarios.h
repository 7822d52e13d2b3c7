/* Seeded random scenarios. Between them they use every step and fault kind, every trigger, both
 * queue types and all three versions. Each is valid and small, but may never become quiet. */
#pragma once

#include "world/support/fixture.h"

/* Appends the JSON that a lesson has under "scenario". */
void generate_scenario(uint64_t seed, Text *out);

/* Returns a fixture for that scenario. The caller owns it. */
WorldFixture *random_scenario_fixture(uint64_t seed);

/* The seeds for a property test: `usual` of them from 1, unless the environment says otherwise
 * with ACKLAB_SEEDS (how many) and ACKLAB_FIRST_SEED. */
typedef struct {
    uint64_t first;
    uint64_t end; /* one past the last */
} Seeds;

Seeds generate_seeds(uint64_t usual);
