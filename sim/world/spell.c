#include "world/state.h"

bool spell_begin(World *world, Spell *spell, const Fault *fault) {
    const bool begins = !spell->fault;
    const Micros until_us = time_after(world->now_us, fault->for_us);
    if (begins) {
        spell->since_us = world->now_us;
    }
    if (begins || until_us > spell->until_us) {
        spell->fault = fault;
        spell->until_us = until_us;
        set_timer(world, spell->timer, until_us);
    }
    return begins;
}

void spell_end(World *world, Spell *spell, ClientId client) {
    record_fault(world, RECORD_FAULT_ENDED, client, spell->fault);
    spell->fault = NULL;
}
