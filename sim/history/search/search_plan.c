#include "history/search/search_plan.h"

typedef ARRAY(SearchKind) KindList;

static void add_kind(KindList *list, FaultKind kind, bool clean) {
    ARRAY_EACH (const SearchKind, known, list) {
        if (known->kind == kind && known->clean == clean) {
            return;
        }
    }
    array_push(list, (SearchKind){kind, clean});
}

static void add_broker_restarts(KindList *list) {
    add_kind(list, FAULT_RESTART_BROKER, true);
    add_kind(list, FAULT_RESTART_BROKER, false);
}

static void add_outages(KindList *list) {
    add_kind(list, FAULT_OUTAGE, true);
    add_kind(list, FAULT_OUTAGE, false);
}

static uint32_t broker_targets(const SearchPlan *plan) {
    uint32_t count = 0;
    ARRAY_EACH (const ClientTarget, target, &plan->targets) {
        count += target->kind == CLIENT_NONE;
    }
    return count;
}

static void add_default_kinds(KindList *list, const SearchPlan *plan) {
    const bool all = plan->targets.count == 0 && plan->effects.count == 0;
    if (plan->effects.count > 0) {
        add_outages(list);
    }
    if (all || broker_targets(plan) < plan->targets.count) {
        add_kind(list, FAULT_CRASH, true);
        add_kind(list, FAULT_DISCONNECT, true);
        if (!plan->challenge) {
            add_kind(list, FAULT_KILL_HANDLER, true);
            add_kind(list, FAULT_DRAIN, true);
        }
    }
    if (broker_targets(plan) > 0 || (all && !plan->challenge)) {
        add_broker_restarts(list);
    }
}

SearchKinds search_plan_kinds(Arena *arena, const SearchPlan *plan) {
    KindList list = {0};
    if (plan->kinds.count == 0) {
        add_default_kinds(&list, plan);
    }
    const uint32_t brokers = broker_targets(plan);
    ARRAY_EACH (const FaultKind, kind, &plan->kinds) {
        const bool broker_crash = *kind == FAULT_CRASH && brokers > 0;
        if (*kind == FAULT_RESTART_BROKER) {
            add_broker_restarts(&list);
        } else if (*kind == FAULT_OUTAGE) {
            add_outages(&list);
        } else if (!broker_crash || brokers < plan->targets.count) {
            add_kind(&list, *kind, true);
        }
        if (broker_crash) {
            add_kind(&list, FAULT_RESTART_BROKER, false);
        }
    }
    SearchKinds kinds;
    slice_keep(arena, &kinds, &list);
    return kinds;
}

bool search_plan_names(const SearchPlan *plan, ClientTarget client) {
    ARRAY_EACH (const ClientTarget, target, &plan->targets) {
        if (target->kind == client.kind && client.first - target->first < target->count) {
            return true;
        }
    }
    return false;
}

bool search_plan_includes(const SearchPlan *plan, ClientTarget client) {
    return plan->targets.count == 0 || search_plan_names(plan, client);
}

/* The default goal */

QueueId setup_step_queue(const Scenario *scenario, const WireStep *step) {
    const bool reads = step->op == WIRE_METHOD &&
                       (step->method == METHOD_BASIC_CONSUME || step->method == METHOD_BASIC_GET);
    return reads ? scenario_find_queue(scenario, step->request.queue) : NO_ID(QueueId);
}

static Expectation expect_zero(Arena *arena, MetricField field, const char *name, uint32_t id) {
    const char *path = arena_format(arena, "%s.%s.%s", metric_scope_name(metric_field_scope(field)),
                                    name, metric_field_name(field));
    return (Expectation){.metric = {path, field, id, 1}};
}

Condition search_default_goal(Arena *arena, const Scenario *scenario) {
    ARRAY(Expectation) list = {0};
    for (uint32_t i = 0; i < scenario->effects.count; i++) {
        const char *name = scenario->effects.items[i];
        array_push(&list, expect_zero(arena, METRIC_EFFECT_MISSING, name, i));
        array_push(&list, expect_zero(arena, METRIC_EFFECT_DUPLICATED, name, i));
    }
    ARRAY(bool) listed = {0};
    ARRAY_EACH (const ConsumerInstance, instance, &scenario->instances) {
        ARRAY_EACH (const WireStep, step, &instance->setup) {
            const QueueId queue = setup_step_queue(scenario, step);
            if (id_valid(queue) && queue.index >= listed.count) {
                array_resize(&listed, queue.index + 1);
            }
            if (id_valid(queue) && !listed.items[queue.index]) {
                listed.items[queue.index] = true;
                array_push(&list, expect_zero(arena, METRIC_QUEUE_TOTAL, step->request.queue,
                                              queue.index));
            }
        }
    }
    array_free(&listed);
    Condition goal;
    slice_keep(arena, &goal, &list);
    return goal;
}

/* Random draws */

static bool time_is_random(const TimeDistribution *distribution) {
    return distribution->kind == DISTRIBUTION_EXPONENTIAL ||
           (distribution->kind == DISTRIBUTION_UNIFORM &&
            distribution->min_us != distribution->max_us);
}

static bool is_uncertain(double chance) {
    return chance > 0 && chance < 1;
}

static bool step_is_random(const Step *step) {
    return (step->kind == STEP_WORK && time_is_random(&step->work)) ||
           (step->kind == STEP_IF && is_uncertain(step->branch.test.chance));
}

bool scenario_is_random(const Scenario *scenario) {
    bool random = false;
    ARRAY_EACH (const PublisherSpec, publisher, &scenario->publishers) {
        random |= time_is_random(&publisher->every);
        ARRAY_EACH (const LabelWeight, label, &publisher->labels) {
            random |= is_uncertain(label->share);
        }
    }
    ARRAY_EACH (const ConsumerSpec, consumer, &scenario->consumers) {
        random |= consumer_any_step(consumer, step_is_random);
    }
    return random;
}
