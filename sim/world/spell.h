/* A fault that lasts: a partition, a broker that is down, or a forced memory alarm. */
#pragma once

#include "world/timer.h"
#include "world/world.h"

typedef struct {
    const Fault *fault; /* the one that ends last; NULL while none lasts */
    Micros since_us;
    Micros until_us;
    Timer timer;
} Spell;

/* Returns false if it had already begun, in which case the later end counts. */
bool spell_begin(World *world, Spell *spell, const Fault *fault);
void spell_end(World *world, Spell *spell, ClientId client);

static inline bool spell_endless(const Spell *spell) {
    return spell->fault && spell->until_us == NEVER;
}
