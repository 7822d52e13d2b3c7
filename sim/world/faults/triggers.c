#include <math.h>

#include "base/min_max.h"
#include "world/state.h"

void triggers_add(World *world, const Fault *fault) {
    Triggers *triggers = &world->triggers;
    const uint32_t index = triggers->faults.count;
    array_push(&triggers->faults,
               (ArmedFault){.fault = fault, .target = fault->target, .true_from_us = NEVER});
    switch (fault->trigger.kind) {
    case TRIGGER_AT:
        heap_push(&triggers->timed, (HeapItem){fault->trigger.at_us, index, .subject = index});
        break;
    case TRIGGER_AFTER_EVENT:
        heap_push(&triggers->counted,
                  (HeapItem){(Micros)fault->trigger.event, index, .subject = index});
        break;
    case TRIGGER_AFTER_STEP:
        array_push(&triggers->on_steps, index);
        break;
    case TRIGGER_WHEN:
        array_push(&triggers->on_conditions, index);
        break;
    }
}

static bool handles(const World *world, const Handler *handler, MessageId message) {
    const RunningHandler run = running_handler(world, (Handler *)handler);
    DELIVERIES_EACH (held, left, run) {
        if (id_equal(held->delivery.message.id, message)) {
            return true;
        }
    }
    return false;
}

/* If the fault's target is not a consumer, a step of any consumer triggers it. */
static bool is_triggered_by(const World *world, ArmedFault *armed, const Handler *handler) {
    const Trigger *trigger = &armed->fault->trigger;
    if (trigger->step != handler->step->kind ||
        (id_valid(trigger->message) && !handles(world, handler, trigger->message))) {
        return false;
    }
    if (armed->target.kind != CLIENT_CONSUMER) {
        return true;
    }
    const ClientTarget runner = client_target(world->scenario, handler->client);
    if (runner.first - armed->target.first >= armed->target.count) {
        return false;
    }
    armed->target = runner;
    return true;
}

void triggers_after_step(World *world, const Handler *handler) {
    Triggers *triggers = &world->triggers;
    uint32_t kept = 0;
    triggers->tests += triggers->on_steps.count;
    ARRAY_EACH (const uint32_t, index, &triggers->on_steps) {
        if (is_triggered_by(world, &triggers->faults.items[*index], handler)) {
            ring_push(&triggers->due, *index);
            world->review_at = 0;
        } else {
            triggers->on_steps.items[kept++] = *index;
        }
    }
    triggers->on_steps.count = kept;
}

/* When the condition will have been true for long enough if no event comes first, or NEVER. */
static Micros condition_due_us(const World *world, ArmedFault *armed) {
    const Trigger *trigger = &armed->fault->trigger;
    double from_us = (double)world->event_us;
    double until_us = (double)(2 * LONGEST_TIME);
    ARRAY_EACH (const Expectation, expectation, &trigger->when) {
        if (expectation->metric.field == METRIC_TIME_MS) {
            from_us = fmax(from_us, round(expectation->min * MILLISECOND));
            until_us = fmin(until_us, round(expectation->max * MILLISECOND));
        } else if (!world_meets(world, expectation)) {
            armed->true_from_us = NEVER;
            armed->spent = false;
            return NEVER;
        }
    }
    if (from_us > until_us || armed->spent) {
        return NEVER;
    }
    armed->true_from_us = MIN(armed->true_from_us, (Micros)from_us);
    const Micros due_us = armed->true_from_us + trigger->held_us;
    return (double)due_us <= until_us ? due_us : NEVER;
}

static void test_conditions(World *world, Triggers *triggers) {
    uint32_t kept = 0;
    triggers->tests += triggers->on_conditions.count;
    triggers->waiting.at_us = NEVER;
    ARRAY_EACH (const uint32_t, index, &triggers->on_conditions) {
        ArmedFault *armed = &triggers->faults.items[*index];
        const bool repeats = armed->fault->trigger.repeat;
        const Micros due_us = armed->spent && !repeats ? NEVER : condition_due_us(world, armed);
        if (due_us <= world->event_us) {
            ring_push(&triggers->due, *index);
            armed->spent = true;
        } else if (due_us < triggers->waiting.at_us) {
            triggers->waiting = (HeapItem){.at_us = due_us, .subject = *index};
        }
        if (!armed->spent || repeats) {
            triggers->on_conditions.items[kept++] = *index;
        }
    }
    triggers->on_conditions.count = kept;
}

EventNumber triggers_after_event(World *world) {
    Triggers *triggers = &world->triggers;
    if (triggers->on_conditions.count > 0) {
        test_conditions(world, triggers);
    }
    while (heap_next_us(&triggers->counted) <= (Micros)world->events) {
        ring_push(&triggers->due, heap_pop(&triggers->counted).subject);
    }
    triggers->next_us = triggers->due.count > 0
                            ? DUE_FIRST
                            : MIN(heap_next_us(&triggers->timed), triggers->waiting.at_us);
    return triggers->on_conditions.count > 0 ? 0 : (EventNumber)heap_next_us(&triggers->counted);
}

ArmedFault *triggers_take(Triggers *triggers) {
    uint32_t index = triggers->waiting.subject;
    if (triggers->due.count > 0) {
        index = *ring_front(&triggers->due);
        ring_drop_front(&triggers->due);
    } else if (heap_next_us(&triggers->timed) <= triggers->waiting.at_us) {
        index = heap_pop(&triggers->timed).subject;
    } else {
        triggers->faults.items[index].spent = true;
    }
    triggers->faults.items[index].triggered = true;
    return &triggers->faults.items[index];
}

void triggers_visit_storage(Triggers *triggers, StorageVisitor *visitor) {
    visit_array(visitor, &triggers->faults);
    visit_array(visitor, &triggers->timed);
    visit_array(visitor, &triggers->counted);
    visit_array(visitor, &triggers->on_steps);
    visit_array(visitor, &triggers->on_conditions);
    visit_ring(visitor, &triggers->due);
}
