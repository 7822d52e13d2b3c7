#include "world/support/invariant_audit.h"

#include <string.h>

#include "base/memory.h"
#include "broker/consistency.h"

/* Where the copies of one message are. */
typedef struct {
    uint32_t in_broker[COPY_UNREAD + 1];
    uint32_t publishing; /* on a wire to the broker */
    uint32_t delivering; /* on a wire to a client */
    uint32_t in_clients;
    bool as_viewed; /* a copy is in the queue, and with the client, that the view names */
} AuditedCopies;

/* What the records have said of one message. */
typedef struct {
    bool published;
    bool kept_for_resend; /* perhaps: the views do not show a publisher's own copy, or its row */
    uint32_t publishing;  /* sent, and neither lost nor taken in */
    uint32_t queued;
    uint32_t delivering; /* sent, and neither lost nor received */
    uint32_t deliveries;
} AuditedCounts;

struct Audit {
    ARRAY(AuditedCounts) counts;
    ARRAY(AuditedCopies) found;
    ARRAY(uint32_t) unacked; /* by client */
    ARRAY(uint32_t) totals;  /* by queue */
    ARRAY(InFlight) frames;
    ARRAY(DeliveryView) held;
    Micros last_us;
    const World *world;
    Text broken;
};

Audit *audit_new(void) {
    return memory_new(sizeof(Audit));
}

void audit_free(Audit *audit) {
    array_free(&audit->counts);
    array_free(&audit->found);
    array_free(&audit->unacked);
    array_free(&audit->totals);
    array_free(&audit->frames);
    array_free(&audit->held);
    array_free(&audit->broken);
    free(audit);
}

static void require(Audit *audit, bool holds, const char *rule, uint32_t subject) {
    if (!holds && audit->broken.count == 0) {
        text_format(&audit->broken, "it is not so that %s (index %u)", rule, subject);
    }
}

static double measure(const Audit *audit, MetricField field, uint32_t subject) {
    return world_metric(audit->world, &(Metric){.field = field, .first = subject, .count = 1});
}

/* Counting from the records. */

static void count_notice(AuditedCounts *counts, const Notice *notice) {
    counts->publishing -= notice->ends_publish;
    if (notice->kind == NOTICE_ENQUEUED) {
        counts->queued++;
    } else if (notice->kind >= NOTICE_ACKED && notice->kind <= NOTICE_DROPPED) {
        counts->queued--;
    }
}

static void count_record(Audit *audit, const EventRecord *record) {
    const Scenario *scenario = world_scenario(audit->world);
    AuditedCounts *counts = &audit->counts.items[record->message.index];
    const bool by_publisher = record->client.index < scenario->publishers.count;
    if (record->kind == RECORD_NOTICE) {
        count_notice(counts, &record->notice);
    } else if (record->kind == RECORD_STEP) {
        counts->kept_for_resend |=
            record->step.step->kind == STEP_EFFECT && record->step.step->effect.outbox;
    } else if (record->kind > RECORD_FRAME_LOST) {
        return;
    } else if (frame_delivers(&record->frame)) {
        counts->delivering += record->kind == RECORD_BROKER_SENT ? 1 : -1;
        counts->deliveries += record->kind == RECORD_CLIENT_RECEIVED && !by_publisher;
    } else if (record->frame.method == METHOD_BASIC_PUBLISH) {
        counts->published = true;
        counts->kept_for_resend |=
            by_publisher && scenario->publishers.items[record->client.index].resend;
        counts->publishing += record->kind == RECORD_CLIENT_SENT;
        counts->publishing -= record->kind == RECORD_FRAME_LOST;
    }
}

/* Finding the copies. */

static void find_in_broker(const MessageCopy *copy, void *context) {
    Audit *audit = context;
    AuditedCopies *found = &audit->found.items[copy->message.id.index];
    const MessageView view = world_message(audit->world, copy->message.id);
    found->in_broker[copy->state]++;
    found->as_viewed |=
        id_equal(copy->queue, view.queue) &&
        (view.fate != FATE_UNACKED ||
         (copy->state == COPY_UNACKED &&
          id_equal(world_channel_client(audit->world, copy->channel), view.client)));
    if (copy->state == COPY_UNACKED) {
        audit->unacked.items[world_channel_client(audit->world, copy->channel).index]++;
    }
    if (copy->state != COPY_UNREAD) {
        audit->totals.items[copy->queue.index]++;
    }
}

static void find_on_wire(Audit *audit, ClientId client, Direction direction) {
    do {
        array_reserve(&audit->frames, audit->frames.count + 1);
        audit->frames.count = world_in_flight(audit->world, client, direction, audit->frames.items,
                                              audit->frames.capacity);
    } while (audit->frames.count == audit->frames.capacity);
    ARRAY_EACH (const InFlight, flight, &audit->frames) {
        require(audit, flight->arrives_us >= world_now_us(audit->world), "no frame is overdue",
                client.index);
        if (flight->frame.method == METHOD_BASIC_PUBLISH) {
            audit->found.items[flight->message.index].publishing++;
        } else if (frame_delivers(&flight->frame)) {
            audit->found.items[flight->message.index].delivering++;
        }
    }
}

static void find_in_consumer(Audit *audit, ConsumerId consumer) {
    const ConsumerView view = world_consumer(audit->world, consumer);
    uint32_t states[DELIVERY_ABANDONED + 1] = {0};
    uint32_t stale = 0;
    array_reserve(&audit->held, view.held + 1);
    audit->held.count =
        world_client_deliveries(audit->world, consumer, audit->held.items, view.held + 1);
    ARRAY_EACH (const DeliveryView, held, &audit->held) {
        states[held->state]++;
        stale += held->stale;
        audit->found.items[held->message.id.index].in_clients += held->state != DELIVERY_ABANDONED;
    }
    require(audit,
            view.buffered == states[DELIVERY_BUFFERED] && view.hung == states[DELIVERY_HUNG] &&
                view.running == states[DELIVERY_RUNNING] + states[DELIVERY_HUNG] &&
                view.abandoned == states[DELIVERY_ABANDONED] && view.stale == stale &&
                view.buffered == measure(audit, METRIC_CONSUMER_BUFFERED, consumer.index),
            "a consumer's counts match what it holds", consumer.index);
}

static void find_copies(Audit *audit) {
    const Scenario *scenario = world_scenario(audit->world);
    const Broker *broker = world_broker(audit->world);
    audit->found.count = audit->unacked.count = audit->totals.count = 0;
    array_resize(&audit->found, audit->counts.count);
    array_resize(&audit->unacked, client_count(scenario));
    array_resize(&audit->totals, broker_queue_count(broker));
    broker_each_copy(broker, find_in_broker, audit);
    for (ClientId client = {0}; client.index < client_count(scenario); client.index++) {
        find_on_wire(audit, client, TO_BROKER);
        find_on_wire(audit, client, TO_CLIENT);
    }
    for (ConsumerId consumer = {0}; consumer.index < scenario->instances.count; consumer.index++) {
        find_in_consumer(audit, consumer);
    }
}

/* Comparing. */

static uint32_t queued_copies(const AuditedCopies *found) {
    return found->in_broker[COPY_READY] + found->in_broker[COPY_UNACKED] +
           found->in_broker[COPY_DELAYED];
}

static uint32_t publishing_copies(const AuditedCopies *found) {
    return found->publishing + found->in_broker[COPY_UNREAD];
}

static bool fate_fits(Fate fate, const AuditedCopies *found) {
    switch (fate) {
    case FATE_IN_FLIGHT:
        return publishing_copies(found) > 0;
    case FATE_READY:
    case FATE_DEAD_LETTERED:
        return found->in_broker[COPY_READY] > 0;
    case FATE_UNACKED:
        return found->in_broker[COPY_UNACKED] > 0;
    case FATE_DELAYED:
        return found->in_broker[COPY_DELAYED] > 0;
    default:
        return queued_copies(found) + publishing_copies(found) == 0;
    }
}

static void check_message(Audit *audit, MessageId message) {
    const AuditedCounts *counts = &audit->counts.items[message.index];
    const AuditedCopies *found = &audit->found.items[message.index];
    const MessageView view = world_message(audit->world, message);
    require(audit, counts->publishing == publishing_copies(found),
            "every publish is on its way, taken in or lost", message.index);
    require(audit, counts->queued == queued_copies(found),
            "every enqueued copy is in a queue, or has left for a reason", message.index);
    require(audit, counts->delivering == found->delivering,
            "every delivery is on its way, received or lost", message.index);
    require(audit, counts->deliveries == view.deliveries, "a message's deliveries are counted",
            message.index);
    require(audit,
            counts->published == (view.fate != FATE_UNPUBLISHED) && fate_fits(view.fate, found),
            "a message's fate says where it is", message.index);
    require(audit, found->as_viewed || queued_copies(found) == 0 || !id_valid(view.queue),
            "a message is in the queue, and with the client, that its view names", message.index);
}

bool audit_finds_a_copy(const Audit *audit, MessageId message) {
    const AuditedCopies *found = &audit->found.items[message.index];
    return queued_copies(found) + publishing_copies(found) + found->delivering + found->in_clients >
           0;
}

/* Which effects a message is owed is checked in owed_effects_test.c. */
static void check_effect(Audit *audit, EffectId effect) {
    uint32_t applied = 0, duplicated = 0, lost = 0, missing = 0;
    for (MessageId message = {0}; message.index < audit->counts.count; message.index++) {
        const AuditedCounts *counts = &audit->counts.items[message.index];
        const uint32_t times = world_effect_count(audit->world, effect, message);
        const bool is_missing = world_effect_missing(audit->world, effect, message);
        const bool is_lost = world_effect_lost(audit->world, effect, message);
        const bool gone = is_missing && !audit_finds_a_copy(audit, message);
        require(audit, !is_missing || (counts->published && times == 0),
                "an effect is missing only for a published message that has not had it",
                message.index);
        require(audit, is_lost ? gone : !gone || counts->kept_for_resend,
                "an effect is lost when it is missing and no copy is left", message.index);
        applied += times;
        duplicated += times > 1 ? times - 1 : 0;
        lost += is_lost;
        missing += is_missing;
    }
    require(audit,
            applied == measure(audit, METRIC_EFFECT_APPLIED, effect.index) &&
                duplicated == measure(audit, METRIC_EFFECT_DUPLICATED, effect.index) &&
                lost == measure(audit, METRIC_EFFECT_LOST, effect.index) &&
                missing == measure(audit, METRIC_EFFECT_MISSING, effect.index),
            "an effect's metrics add up over the messages", effect.index);
}

static bool is_pause(const Step *step) {
    return step->kind == STEP_PAUSE;
}

/* After a pause, a consumer subscribes again under the same tag. A classic queue then gives it the
 * credit for each old delivery that it settles; see the probe "classic-tag-reused". */
static bool may_get_old_credit(const Audit *audit, const ConsumerSpec *spec, QueueId queue) {
    return consumer_any_step(spec, is_pause) &&
           broker_queue_info(world_broker(audit->world), queue).type == QUEUE_CLASSIC;
}

static void check_prefetch(Audit *audit, ConsumerId consumer, ChannelId channel) {
    const ConsumerSpec *spec = world_scenario(audit->world)->instances.items[consumer.index].spec;
    SubscriptionInfo subscriptions[8];
    const uint32_t count = broker_channel_subscriptions(world_broker(audit->world), channel,
                                                        subscriptions, COUNT_OF(subscriptions));
    for (const SubscriptionInfo *each = subscriptions; each < subscriptions + count; each++) {
        require(audit,
                each->prefetch == 0 || each->unacked <= each->prefetch ||
                    may_get_old_credit(audit, spec, each->queue),
                "prefetch is never exceeded", consumer.index);
        require(audit, spec->has_setup || each->no_ack || spec->prefetch == 0 || each->prefetch > 0,
                "a consumer's prefetch is in force", consumer.index);
    }
}

/* Whether a frame may be waiting for the client's process to read it. */
static bool has_to_read(const Audit *audit, ClientId client, const ConsumerSpec *spec) {
    InFlight first;
    return spec->client.connection ||
           world_in_flight(audit->world, client, TO_CLIENT, &first, 1) > 0;
}

static void check_consumer(Audit *audit, ConsumerId consumer) {
    const Scenario *scenario = world_scenario(audit->world);
    const ConsumerSpec *spec = scenario->instances.items[consumer.index].spec;
    const ClientId client = client_of_consumer(scenario, consumer);
    const ConsumerView view = world_consumer(audit->world, consumer);
    require(audit,
            audit->unacked.items[client.index] ==
                measure(audit, METRIC_CONSUMER_UNACKED, consumer.index),
            "a consumer's unacked is as the broker counts", consumer.index);
    require(audit, view.running <= spec->concurrency * spec->batch_size,
            "concurrency is never exceeded", consumer.index);
    require(audit,
            view.running > 0 || view.buffered < spec->batch_size || spec->by_hand ||
                (spec->work_blocks_heartbeats && has_to_read(audit, client, spec)),
            "an idle consumer has nothing to run", consumer.index);
    const ChannelId channel = world_client(audit->world, client).channel;
    if (id_valid(channel)) {
        check_prefetch(audit, consumer, channel);
    }
}

static void check_records(Audit *audit, const EventRecord *records, uint32_t count) {
    const EventNumber event = world_events(audit->world);
    require(audit, count > 0, "every event is recorded", 0);
    for (uint32_t i = 0; i < count; i++) {
        require(audit,
                records[i].event == event && records[i].cause < event &&
                    records[i].at_us >= audit->last_us,
                "records follow their causes, and time never goes back", i);
        audit->last_us = records[i].at_us;
        if (id_valid(records[i].message)) {
            count_record(audit, &records[i]);
        }
    }
}

const char *audit_event(Audit *audit, const World *world, const EventRecord *records,
                        uint32_t count) {
    const Scenario *scenario = world_scenario(world);
    audit->world = world;
    array_resize(&audit->counts, world_message_count(world));
    check_records(audit, records, count);
    find_copies(audit);
    for (MessageId message = {0}; message.index < audit->counts.count; message.index++) {
        check_message(audit, message);
    }
    for (uint32_t queue = 0; queue < audit->totals.count; queue++) {
        require(audit, audit->totals.items[queue] == measure(audit, METRIC_QUEUE_TOTAL, queue),
                "a queue's total counts its copies", queue);
    }
    for (EffectId effect = {0}; effect.index < scenario->effects.count; effect.index++) {
        check_effect(audit, effect);
    }
    for (ConsumerId consumer = {0}; consumer.index < scenario->instances.count; consumer.index++) {
        check_consumer(audit, consumer);
    }
    return audit->broken.count ? text_string(&audit->broken) : NULL;
}
