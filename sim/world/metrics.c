/* Reading the metrics of a world. Each one is a counter, or is computed from a few counters. */
#include "base/min_max.h"
#include "world/state.h"

static double dead_lettered(const QueueCounters *counters) {
    uint64_t total = 0;
    for (int reason = 0; reason < DEATH_REASON_COUNT; reason++) {
        total += counters->dead_lettered[reason];
    }
    return (double)total;
}

static double queue_metric(const World *world, MetricField field, QueueId queue) {
    const QueueInfo info = queue.index < broker_queue_count(world->broker)
                               ? broker_queue_info(world->broker, queue)
                               : (QueueInfo){0};
    const QueueCounters counters = world_queue_counters(world, queue);
    switch (field) {
    case METRIC_QUEUE_READY:
        return info.ready;
    case METRIC_QUEUE_UNACKED:
        return info.unacked;
    case METRIC_QUEUE_TOTAL:
        return info.total;
    case METRIC_QUEUE_CONSUMERS:
        return info.consumers;
    case METRIC_QUEUE_DELAYED:
        return info.delayed;
    case METRIC_QUEUE_DEAD_LETTERED:
        return dead_lettered(&counters);
    case METRIC_QUEUE_DROPPED:
        return (double)counters.dropped;
    default:
        return (double)counters.dead_lettered[field - METRIC_QUEUE_DEAD_LETTERED_REJECTED];
    }
}

static void add_counters(ClientCounters *sum, const ClientCounters *counters, MetricField field) {
    const int64_t before = client_counter(sum, field);
    client_counter(sum, field) = field == METRIC_CONSUMER_FINISHED_MS
                                     ? MAX(before, client_counter(counters, field))
                                     : before + client_counter(counters, field);
    sum->latencies_us += counters->latencies_us;
}

static double consumer_metric(const World *world, const Metric *metric) {
    const Client *first =
        client_at(world, client_of_consumer(world->scenario, (ConsumerId){metric->first}));
    const bool kept = metric->count > FEW_INSTANCES;
    ClientCounters sum = kept ? world->groups.items[first->group] : first->counters;
    for (uint32_t i = 1; !kept && i < metric->count; i++) {
        add_counters(&sum, &first[i].counters, metric->field);
    }
    const double value = (double)client_counter(&sum, metric->field);
    switch (metric->field) {
    case METRIC_CONSUMER_FINISHED_MS:
        return value / MILLISECOND;
    case METRIC_CONSUMER_MEAN_LATENCY_MS:
        return value > 0 ? sum.latencies_us / value / MILLISECOND : 0;
    default:
        return value;
    }
}

static double effect_metric(const World *world, MetricField field, EffectId id) {
    const EffectLedger *effect = &world->accounts.ledger.effects.items[id.index];
    switch (field) {
    case METRIC_EFFECT_APPLIED:
        return (double)effect->applied;
    case METRIC_EFFECT_DUPLICATED:
        return (double)(effect->applied - effect->applied_ids);
    case METRIC_EFFECT_OUT_OF_ORDER:
        return order_count_late(&world->accounts.order, id);
    case METRIC_EFFECT_LOST:
        return effect->lost;
    default:
        return effect->missing;
    }
}

double world_metric(const World *world, const Metric *metric) {
    const MetricField field = metric->field;
    switch (metric_field_scope(field)) {
    case SCOPE_QUEUE:
        return queue_metric(world, field, (QueueId){metric->first});
    case SCOPE_CONSUMER:
        return consumer_metric(world, metric);
    case SCOPE_PUBLISHER:
        return (double)client_counter(
            &client_at(world, client_of_publisher(world->scenario, (PublisherId){metric->first}))
                 ->counters,
            field);
    case SCOPE_EFFECT:
        return effect_metric(world, field, (EffectId){metric->first});
    case SCOPE_MESSAGE:
        return field == METRIC_MESSAGE_FATE
                   ? world_message(world, (MessageId){metric->first}).fate
                   : world_message(world, (MessageId){metric->first}).deliveries;
    default:
        return field == METRIC_EVENTS ? (double)world->events : (double)world->now_us / MILLISECOND;
    }
}

bool world_meets(const World *world, const Expectation *expectation) {
    const double value = world_metric(world, &expectation->metric);
    return value >= expectation->min && value <= expectation->max;
}

bool world_holds(const World *world, Condition condition) {
    ARRAY_EACH (const Expectation, expectation, &condition) {
        if (!world_meets(world, expectation)) {
            return false;
        }
    }
    return true;
}
