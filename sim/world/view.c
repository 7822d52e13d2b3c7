/* The functions of view.h, which read a world's state for the window and the reports. */
#include "base/min_max.h"
#include "world/state.h"

uint32_t client_count(const Scenario *scenario) {
    return scenario->publishers.count + scenario->instances.count;
}

ClientId client_of_publisher(const Scenario *scenario, PublisherId publisher) {
    (void)scenario;
    return (ClientId){publisher.index};
}

ClientId client_of_consumer(const Scenario *scenario, ConsumerId consumer) {
    return (ClientId){scenario->publishers.count + consumer.index};
}

ClientId client_of_target(const Scenario *scenario, ClientTarget target) {
    return target.kind == CLIENT_CONSUMER
               ? client_of_consumer(scenario, (ConsumerId){target.first})
               : client_of_publisher(scenario, (PublisherId){target.first});
}

ClientTarget client_target(const Scenario *scenario, ClientId client) {
    if (client.index < scenario->publishers.count) {
        const char *name = scenario->publishers.items[client.index].client.name;
        return (ClientTarget){name, CLIENT_PUBLISHER, client.index, 1};
    }
    const uint32_t consumer = client.index - scenario->publishers.count;
    return (ClientTarget){scenario->instances.items[consumer].name, CLIENT_CONSUMER, consumer, 1};
}

const char *client_name(const Scenario *scenario, ClientId client) {
    return client_target(scenario, client).name;
}

ClientId world_channel_client(const World *world, ChannelId channel) {
    return client_channel_at(world, channel)->client;
}

static bool awaits_start(const World *world, ClientId client) {
    ARRAY_EACH (const ArmedFault, armed, &world->triggers.faults) {
        if (armed->fault->kind == FAULT_START &&
            (!armed->triggered || armed->fault->trigger.repeat) &&
            client.index - client_of_target(world->scenario, armed->target).index <
                armed->target.count) {
            return true;
        }
    }
    return false;
}

ClientView world_client(const World *world, ClientId client) {
    const Client *own = client_at(world, client);
    const Process *process = process_at(world, own->process);
    ClientView view = {
        .state = own->state,
        .since_us = own->since_us,
        .ended_by = own->ended_by,
        .situation = own->situation,
        .resumes_us = timers_due_us(&world->timers, client_timer(own, TIMER_RESUME)),
        .channel = own->channel,
        .close = own->close,
        .partitioned = process->partition.fault,
        .blocked = process->told_blocked && own->attached,
        .io_blocked = process->blocking > 0,
        .silent_us = NEVER,
        .heartbeat_ends_us = NEVER,
        .awaits_start = !client_alive(own) && awaits_start(world, client),
    };
    ARRAY_EACH (const LinkId, id, &process->links) {
        const Link *link = link_at(world, *id);
        const Micros ends_us =
            timers_due_us(&world->timers, timer_for(TIMER_BROKER_GIVES_UP, id->index));
        if (ends_us != NEVER) {
            view.silent_us = link->silent_us;
            view.heartbeat_ends_us = ends_us;
        }
    }
    return view;
}

static const ConsumerClient *consumer_at(const World *world, ConsumerId consumer) {
    return &client_at(world, client_of_consumer(world->scenario, consumer))->consumer;
}

static const Publisher *publisher_at(const World *world, PublisherId publisher) {
    return &client_at(world, client_of_publisher(world->scenario, publisher))->publisher;
}

uint32_t world_unpublished(const World *world, PublisherId publisher) {
    const Publisher *own = publisher_at(world, publisher);
    return own->spec->count - own->sent;
}

uint32_t world_outbox_rows(const World *world, PublisherId relay) {
    const Publisher *own = publisher_at(world, relay);
    return own->spec->outbox ? own->rows.count + own->awaited : 0;
}

uint32_t world_outbox_messages(const World *world, PublisherId relay, MessageId *out,
                               uint32_t limit) {
    const Publisher *own = publisher_at(world, relay);
    const uint32_t wanted = MIN(limit, world_outbox_rows(world, relay));
    uint32_t count = 0;
    for (uint32_t i = 0; i < own->publishes.list.count && count < wanted; i++) {
        const PendingPublish *pending = ring_at(&own->publishes.list, i);
        if (pending->awaited) {
            out[count++] = pending->publish.message.id;
        }
    }
    for (uint32_t i = 0; i < own->to_resend.count && count < wanted; i++) {
        out[count++] = own->to_resend.items[i].message.id;
    }
    for (uint32_t i = 0; i < own->rows.count && count < wanted; i++) {
        out[count++] = ring_at(&own->rows, i)->publish.message.id;
    }
    return count;
}

uint64_t world_resent(const World *world, PublisherId publisher) {
    return publisher_at(world, publisher)->resent;
}

ConsumerView world_consumer(const World *world, ConsumerId consumer) {
    const ConsumerClient *own = consumer_at(world, consumer);
    const ClientDeliveries *deliveries = &own->deliveries;
    return (ConsumerView){
        .held = sequence_map_count(&deliveries->all),
        .buffered = deliveries->buffered,
        .running = deliveries->running,
        .hung = own->hung,
        .abandoned =
            sequence_map_count(&deliveries->all) - deliveries->buffered - deliveries->running,
        .stale = deliveries->stale,
        .paused_until_us = own->paused_until_us,
        .flush_us = timers_due_us(
            &world->timers,
            timer_for(TIMER_FLUSH, client_of_consumer(world->scenario, consumer).index)),
    };
}

static DeliveryView delivery_view(const World *world, const ClientDelivery *held, bool external) {
    DeliveryView view = {
        .message = held->delivery.message,
        .delivery_tag = held->delivery.delivery_tag,
        .state = held->state,
        .redelivered = held->delivery.redelivered,
        .settled = held->settled,
        .stale = held->stale,
        .threw = held->threw,
        .received_us = held->received_us,
        .work_from_us = NEVER,
        .work_until_us = NEVER,
    };
    if (held->state == DELIVERY_RUNNING && !external) {
        const Handler *handler = handler_at(world, held->handler);
        view.step = handler->step;
        view.threw = handler->threw;
        view.awaits_confirm = handler->state == HANDLER_CONFIRMING;
        view.retry =
            !view.step || view.step->kind == STEP_RETRY ? view.step : view.step->enclosing_retry;
        view.attempt = view.retry ? handler->attempts[view.retry->retry.depth] : 0;
        if (handler->state == HANDLER_HUNG) {
            view.state = DELIVERY_HUNG;
        } else if (handler->state == HANDLER_WORKING) {
            view.work_from_us = handler->work_from_us;
            view.work_until_us = handler->work_until_us;
        }
    }
    return view;
}

uint32_t world_client_deliveries(const World *world, ConsumerId consumer, DeliveryView *out,
                                 uint32_t limit) {
    uint32_t count = 0;
    const ClientDeliveries *deliveries = &consumer_at(world, consumer)->deliveries;
    const bool external = client_at(world, client_of_consumer(world->scenario, consumer))->external;
    for (uint32_t i = 0; i < deliveries->all.length && count < limit; i++) {
        if (!deliveries_at(deliveries, i)->key.gone) {
            out[count++] = delivery_view(world, deliveries_at(deliveries, i), external);
        }
    }
    return count;
}

uint32_t world_in_flight(const World *world, ClientId client, Direction direction, InFlight *out,
                         uint32_t limit) {
    uint32_t count = 0;
    const Process *process = process_at(world, client_at(world, client)->process);
    ARRAY_EACH (const LinkId, id, &process->links) {
        const Link *link = link_at(world, *id);
        const Pipe *pipe = &link->pipes[direction];
        for (uint32_t i = 0; i < pipe_packets(pipe) && count < limit; i++) {
            const Packet *packet = pipe_at(pipe, i);
            if (!id_equal(world_channel_client(world, packet->frame.channel), client)) {
                continue;
            }
            for (uint32_t place = 0; place <= packet->followers && count < limit; place++) {
                const Packet one = packet_at(packet, place);
                out[count++] = (InFlight){one.frame, one.hangup, one.message, one.sent_us,
                                          pipe_arrival_us(world, pipe, &one)};
            }
        }
    }
    return count;
}

QueueCounters world_queue_counters(const World *world, QueueId queue) {
    const Accounts *accounts = &world->accounts;
    return queue.index < accounts->queues.count ? accounts->queues.items[queue.index]
                                                : (QueueCounters){0};
}

uint32_t world_message_count(const World *world) {
    return MAX(world->scenario->message_count, world->accounts.fates.id_limit);
}

MessageView world_message(const World *world, MessageId message) {
    return fates_view(&world->accounts.fates, message);
}

EffectView world_effect(const World *world, EffectId effect) {
    const EffectLedger *own = &world->accounts.ledger.effects.items[effect.index];
    return (EffectView){own->applied_ids - own->repeated_ids, own->repeated_ids, own->lost,
                        own->missing - own->lost, &own->latest};
}

const LatestIds *world_recorded_ids(const World *world) {
    return &world->accounts.ledger.recorded;
}

uint32_t world_effect_count(const World *world, EffectId effect, MessageId message) {
    return ledger_applications(&world->accounts.ledger, effect, message);
}

MessageId world_first_out_of_order(const World *world, EffectId effect, MessageId *passed_by) {
    const PublishOrder *order = &world->accounts.order;
    if (order_count_late(order, effect) == 0) {
        return NO_ID(MessageId);
    }
    *passed_by = order->effects.items[effect.index].passed_by;
    return order->effects.items[effect.index].first_late;
}

void world_forwarders(const World *world, EventNodeId forwarders, MessageEvents *out) {
    event_tree_read(&world->accounts.fates.forwarders, forwarders, out);
}

uint32_t world_forwarder_count(const World *world, EventNodeId forwarders) {
    return event_tree_length(&world->accounts.fates.forwarders, forwarders);
}

EventNodeId world_history_id(const World *world, MessageId message) {
    return message_histories_latest(&world->accounts.histories, message);
}

void world_history_events(const World *world, EventNodeId history, MessageEvents *out) {
    event_tree_read(&world->accounts.histories.tree, history, out);
}

QueueNames world_route_to_effect(const World *world, ContentId published, EffectId effect) {
    return owed_route_to_effect(world->accounts.owed, published, effect);
}

bool world_effect_missing(const World *world, EffectId effect, MessageId message) {
    return ledger_is_missing(&world->accounts.ledger, effect, message);
}

bool world_effect_lost(const World *world, EffectId effect, MessageId message) {
    return ledger_is_missing(&world->accounts.ledger, effect, message) &&
           fates_copies(&world->accounts.fates, message) == 0;
}

uint64_t world_lost_copy_count(const World *world) {
    return world->accounts.lost_copy_count;
}

uint32_t world_lost_copies(const World *world, LostCopy *out, uint32_t limit) {
    const Accounts *accounts = &world->accounts;
    const uint32_t count = MIN(limit, accounts->lost_copies.count);
    for (uint32_t i = 0; i < count; i++) {
        out[i] = *ring_at(&accounts->lost_copies, accounts->lost_copies.count - 1 - i);
    }
    return count;
}

bool world_fault_triggered(const World *world, uint32_t index) {
    return world->triggers.faults.items[index].triggered;
}

bool world_fault_missed(const World *world, uint32_t index) {
    const ArmedFault *armed = &world->triggers.faults.items[index];
    return armed->triggered && !armed->acted;
}

bool world_fault_is_due(const World *world) {
    return world->triggers.due.count > 0;
}
