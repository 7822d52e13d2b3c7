#include "world/consumer/effects.h"

#include "world/state.h"

StepOutcome effect_apply(World *world, const Step *step, Message message) {
    Accounts *accounts = &world->accounts;
    const bool is_first = ledger_applications(&accounts->ledger, step->effect.id, message.id) == 0;
    const bool out_of_order =
        is_first && order_note_effect(&accounts->order, world->scenario, step->effect.id, message);
    return ledger_apply(&accounts->ledger, step, message.id, out_of_order);
}

/* Outages of the two kinds can overlap, so an effect has one entry for each kind. */
static uint32_t outage_index(EffectId effect, bool applied) {
    return 2 * effect.index + applied;
}

static const ActiveFault *active_outage(const World *world, EffectId effect, bool applied) {
    const uint32_t index = outage_index(effect, applied);
    return index < world->outages.count && world->outages.items[index].fault
               ? &world->outages.items[index]
               : NULL;
}

OutageKind effect_outage(const World *world, EffectId effect) {
    return active_outage(world, effect, false)  ? OUTAGE_REFUSES
           : active_outage(world, effect, true) ? OUTAGE_APPLIES
                                                : OUTAGE_NONE;
}

void effect_begin_outage(World *world, const Fault *fault) {
    const uint32_t index = outage_index(fault->effect, fault->applied);
    if (index >= world->outages.count) {
        array_resize(&world->outages, index + 1);
    }
    ActiveFault *outage = &world->outages.items[index];
    outage->timer = timer_for(TIMER_OUTAGE_END, index);
    active_fault_begin(world, outage, fault);
}

OutageView world_outage(const World *world, EffectId effect) {
    const OutageKind kind = effect_outage(world, effect);
    const ActiveFault *outage = active_outage(world, effect, kind == OUTAGE_APPLIES);
    return outage ? (OutageView){kind, outage->since_us, outage->until_us}
                  : (OutageView){OUTAGE_NONE, NEVER, NEVER};
}
