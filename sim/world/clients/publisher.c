#include "base/min_max.h"
#include "world/clients/message_content.h"
#include "world/random_draw.h"
#include "world/state.h"
#include "world/tracing/tracing.h"

/* Confirms. */

/* A message that the publisher keeps in order to resend it counts as a copy. */
static void begin_awaiting(World *world, Client *client, MessageId message) {
    client->publisher.awaited++;
    client_add_to_counter(world, client, METRIC_PUBLISHER_UNCONFIRMED, 1);
    if (client->publisher.spec->resend) {
        account_copy_made(world, message);
    }
}

/* This does not lower the `unconfirmed` metric. The caller does that if the broker has answered. */
static void stop_awaiting(World *world, Client *client, MessageId message) {
    client->publisher.awaited--;
    if (client->publisher.spec->resend) {
        account_copy_gone(world, message);
    }
}

/* Publishes time out in the order in which they were sent, so one timer is enough. */
NOINLINE static void watch_confirms(World *world, Client *client) {
    Publisher *publisher = &client->publisher;
    if (publisher->spec->confirm_timeout_us == NEVER) {
        return;
    }
    const PendingPublishes *publishes = &publisher->publishes;
    publisher->timed_out = MAX(publisher->timed_out, publishes->forgotten);
    const PendingPublish *pending = pending_find(publishes, publisher->timed_out + 1);
    while (pending && !pending->awaited) {
        pending = pending_find(publishes, ++publisher->timed_out + 1);
    }
    const Micros due_us = pending ? pending->sent_us + publisher->spec->confirm_timeout_us : NEVER;
    if (due_us != timers_due_us(&world->timers, client_timer(client, TIMER_CONFIRM))) {
        set_timer(world, client_timer(client, TIMER_CONFIRM), due_us);
    }
}

/* Sends the message. In confirm mode, the caller must count it as awaited. */
static void transmit(World *world, Client *client, Publish publish, PublishPurpose purpose) {
    Publisher *publisher = &client->publisher;
    client_add_to_counter(world, client, METRIC_PUBLISHER_PUBLISHED, 1);
    publisher->resent += purpose != PUBLISH_NEW && purpose != PUBLISH_ROW;
    client_publish(world, client, publish);
    if (is_traced(world)) {
        trace_publish(world, client, publish.message, purpose);
    }
    if (publisher->confirming) {
        ring_push(&publisher->publishes.list,
                  (PendingPublish){publish, world->now_us, .awaited = true});
        watch_confirms(world, client);
    }
}

static void publish_new(World *world, Client *client, Publish publish) {
    transmit(world, client, publish, PUBLISH_NEW);
    if (client->publisher.confirming) {
        begin_awaiting(world, client, publish.message.id);
    }
}

static void resolve(World *world, Client *client, PendingPublish *pending) {
    pending->awaited = false;
    client_add_to_counter(world, client, METRIC_PUBLISHER_UNCONFIRMED, -1);
    stop_awaiting(world, client, pending->publish.message.id);
}

/* A late confirm for a try that timed out settles the message, whichever try is the latest. */
static void take_ack(World *world, Client *client, PendingPublish *pending) {
    client_add_to_counter(world, client, METRIC_PUBLISHER_CONFIRMED, 1);
    while (pending && !pending->awaited) {
        const uint64_t resent_as = pending->resent_as;
        pending->resent_as = 0;
        pending = pending_find(&client->publisher.publishes, resent_as);
    }
    if (pending) {
        resolve(world, client, pending);
    }
}

static void resend(World *world, Client *client, PendingPublish *pending, PublishPurpose purpose) {
    pending->awaited = false;
    pending->resent_as = pending_last(&client->publisher.publishes) + 1;
    transmit(world, client, pending->publish, purpose);
}

static void take_nack(World *world, Client *client, PendingPublish *pending) {
    client_add_to_counter(world, client, METRIC_PUBLISHER_NACKED, 1);
    if (pending->awaited && client->publisher.spec->resend) {
        resend(world, client, pending, PUBLISH_AFTER_NACK);
    } else if (pending->awaited) {
        resolve(world, client, pending);
    }
}

static void leave_if_done(World *world, Client *client) {
    const Publisher *publisher = &client->publisher;
    if (!publisher->leaving || publisher->awaited > 0) {
        return;
    }
    if (client->state == CLIENT_DRAINING) {
        client_stop(world, client);
    } else {
        process_end(world, process_at(world, client->process), CLIENT_STOPPED, DISCONNECT_CLOSED);
    }
}

static void take_confirm(World *world, Client *client, const Frame *frame) {
    PendingPublishes *publishes = &client->publisher.publishes;
    const uint64_t last = frame->settlement.delivery_tag;
    for (uint64_t sequence = frame->settlement.multiple ? publishes->forgotten + 1 : last;
         sequence <= last; sequence++) {
        PendingPublish *pending = pending_find(publishes, sequence);
        if (pending && !pending->answered) {
            pending->answered = true;
            (frame->method == METHOD_BASIC_ACK ? take_ack : take_nack)(world, client, pending);
        }
    }
    pending_drop_answered(publishes);
    watch_confirms(world, client);
    leave_if_done(world, client);
}

void publisher_time_out(World *world, Client *client) {
    Publisher *publisher = &client->publisher;
    PendingPublish *pending = pending_find(&publisher->publishes, ++publisher->timed_out);
    record_add(world, RECORD_CONFIRM_TIMED_OUT, client->id, pending->publish.message.id);
    if (publisher->spec->resend) {
        resend(world, client, pending, PUBLISH_AFTER_TIMEOUT);
    }
    watch_confirms(world, client);
}

/* The schedule. */

static RandomDraw draw_for(const Publisher *publisher, DrawPurpose purpose) {
    return (RandomDraw){purpose, .message = {publisher->spec->first_id.index + publisher->sent}};
}

static void draw_gap(const World *world, Publisher *publisher) {
    publisher->gap_us =
        draw_time_us(world->draw_key, &publisher->spec->every, draw_for(publisher, DRAW_GAP));
}

static const char *draw_label(const World *world, const Publisher *publisher) {
    if (publisher->spec->labels.count == 0) {
        return NULL;
    }
    double unit = draw_unit(world->draw_key, draw_for(publisher, DRAW_LABEL));
    ARRAY_EACH (const LabelWeight, share, &publisher->spec->labels) {
        unit -= share->share;
        if (unit < 0) {
            return share->label;
        }
    }
    return NULL;
}

static const MessageOverride *take_override(Publisher *publisher) {
    const PublisherSpec *spec = publisher->spec;
    if (publisher->overrides_used < spec->messages.count &&
        spec->messages.items[publisher->overrides_used].number == publisher->sent + 1) {
        return &spec->messages.items[publisher->overrides_used++];
    }
    return NULL;
}

static Publish plain_message(const World *world, const Publisher *publisher, MessageId id) {
    return (Publish){{world->now_us, id, publisher->plain},
                     .mandatory = publisher->spec->properties.mandatory == OPTIONAL_TRUE};
}

static Publish next_message(World *world, Publisher *publisher) {
    const PublisherSpec *spec = publisher->spec;
    Publish publish =
        plain_message(world, publisher, (MessageId){spec->first_id.index + publisher->sent});
    const char *label = draw_label(world, publisher);
    const MessageOverride *override = take_override(publisher);
    if (label || override) {
        publish.message.content =
            compose_content(world->contents, spec, label, override ? &override->properties : NULL);
    }
    if (override) {
        publish.message.id = override->id;
        if (override->properties.mandatory != OPTIONAL_UNSET) {
            publish.mandatory = override->properties.mandatory == OPTIONAL_TRUE;
        }
    }
    return publish;
}

/* The timer must not be set. Either it has just fired, or the channel is new. */
static void schedule(World *world, const Client *client) {
    const Micros next_us = client->publisher.next_us;
    timers_add(&world->publish_timers, client_timer(client, TIMER_PUBLISH),
               next_us > world->now_us ? next_us : DUE_AT_ONCE, world->next_sequence++);
}

void publisher_publish_next(World *world, Client *client) {
    Publisher *publisher = &client->publisher;
    const PublisherSpec *spec = publisher->spec;
    publish_new(world, client, next_message(world, publisher));
    publisher->next_us = world->now_us + publisher->gap_us;
    if (++publisher->sent == spec->count) {
        set_timer(world, client_timer(client, TIMER_EXIT),
                  time_after(world->now_us, spec->exit_after_us));
    } else {
        schedule(world, client);
        draw_gap(world, publisher);
    }
}

void publisher_publish_extra(World *world, Client *client, const Fault *fault) {
    Publisher *publisher = &client->publisher;
    if (!client->channel_open) {
        array_push(&publisher->extras, fault);
        return;
    }
    Publish publish = plain_message(world, publisher, client_extra_message(world, client));
    publish.message.content = compose_content(world->contents, publisher->spec, fault->label, NULL);
    publish_new(world, client, publish);
}

void publisher_exit(World *world, Client *client) {
    client->publisher.leaving = true;
    if (client->publisher.awaited > 0) {
        record_count(world, RECORD_AWAITING_CONFIRMS, client->id, client->publisher.awaited);
    }
    leave_if_done(world, client);
}

/* The relay of an outbox. A row counts as a copy of its message. */

/* The relay reads its table at every multiple of `every`. The reads that find no row are left out.
 */
static void watch_rows(World *world, Client *client) {
    const Micros every_us = MAX(client->publisher.spec->every.mean_us, 1);
    const Timer timer = client_timer(client, TIMER_RELAY);
    if (client->publisher.rows.count > 0 && client->channel_open && !client->publisher.leaving &&
        timers_due_us(&world->timers, timer) == NEVER) {
        start_timer(world, timer, (world->now_us + every_us - 1) / every_us * every_us);
    }
}

void relay_add_row(World *world, const Step *effect, const Delivery *delivery) {
    Client *relay = client_at(world, client_of_publisher(world->scenario, effect->effect.relay));
    const Publish publish = compose_republish(world->contents, effect->effect.outbox, delivery);
    run_limits_count_content(world, publish.message.content);
    account_copy_made(world, publish.message.id);
    ring_push(&relay->publisher.rows, (OutboxRow){publish, false});
    watch_rows(world, relay);
}

void relay_publish_row(World *world, Client *client) {
    const OutboxRow row = *ring_front(&client->publisher.rows);
    ring_drop_front(&client->publisher.rows);
    transmit(world, client, row.publish, row.sent_before ? PUBLISH_ROW_AGAIN : PUBLISH_ROW);
    if (client->publisher.confirming) {
        begin_awaiting(world, client, row.publish.message.id);
    }
    account_copy_gone(world, row.publish.message.id);
    watch_rows(world, client);
}

/* Rows that have no confirm are still in the table, and they are older than the others. */
static void keep_unconfirmed_rows(World *world, Client *client) {
    Publisher *publisher = &client->publisher;
    const uint32_t later_rows = publisher->rows.count;
    ARRAY_EACH (const Publish, publish, &publisher->to_resend) {
        account_copy_made(world, publish->message.id);
        client_add_to_counter(world, client, METRIC_PUBLISHER_UNCONFIRMED, -1);
        ring_push(&publisher->rows, (OutboxRow){*publish, true});
    }
    for (uint32_t i = 0; publisher->to_resend.count > 0 && i < later_rows; i++) {
        const OutboxRow row = *ring_front(&publisher->rows);
        ring_drop_front(&publisher->rows);
        ring_push(&publisher->rows, row);
    }
}

/* The functions of PUBLISHER_ROLE. */

static void begin(World *world, Client *client) {
    static const MethodArguments SELECT = {0};
    Publisher *publisher = &client->publisher;
    publisher->confirming = publisher->spec->confirms || publisher->to_resend.count > 0;
    if (publisher->confirming) {
        client_send(world, client, (Frame){.method = METHOD_CONFIRM_SELECT, .request = &SELECT});
    }
    ARRAY_EACH (const Publish, publish, &publisher->to_resend) {
        transmit(world, client, *publish, PUBLISH_AFTER_RECONNECT);
    }
    array_free(&publisher->to_resend);
    for (uint32_t i = 0; i < publisher->extras.count; i++) {
        publisher_publish_extra(world, client, publisher->extras.items[i]);
    }
    array_free(&publisher->extras);
    if (publisher->sent < publisher->spec->count) {
        schedule(world, client);
    }
    watch_rows(world, client);
}

void publisher_receive(World *world, Client *client, const Frame *frame) {
    switch (frame->method) {
    case METHOD_BASIC_ACK:
    case METHOD_BASIC_NACK:
        take_confirm(world, client, frame);
        break;
    case METHOD_BASIC_RETURN:
        client_add_to_counter(world, client, METRIC_PUBLISHER_RETURNED, 1);
        break;
    case METHOD_BASIC_DELIVER:
    case METHOD_BASIC_GET_OK: /* a `send` fault asked for it, and nothing here handles it */
        account_delivery_lost(world, &frame->delivery, client->id);
        break;
    default:
        break;
    }
}

static void send_frame(World *world, Client *client, const Frame *frame) {
    if (frame->method == METHOD_BASIC_PUBLISH) {
        publish_new(world, client, frame->publish);
    } else {
        client->publisher.confirming |= frame->method == METHOD_CONFIRM_SELECT;
        client_send(world, client, *frame);
    }
}

static void forget_channel(World *world, Client *client) {
    Publisher *publisher = &client->publisher;
    timers_cancel(&world->publish_timers, client_timer(client, TIMER_PUBLISH));
    timers_cancel(&world->timers, client_timer(client, TIMER_CONFIRM));
    timers_cancel(&world->timers, client_timer(client, TIMER_RELAY));
    for (uint32_t i = 0; i < publisher->publishes.list.count; i++) {
        const PendingPublish *pending = ring_at(&publisher->publishes.list, i);
        if (pending->awaited) {
            array_push(&publisher->to_resend, pending->publish);
        }
    }
    ring_free(&publisher->publishes.list);
    publisher->publishes.forgotten = publisher->timed_out = 0;
}

static void give_up_resends(World *world, Client *client) {
    if (client->publisher.spec->outbox && client->publisher.spec->resend) {
        keep_unconfirmed_rows(world, client);
    }
    ARRAY_EACH (const Publish, publish, &client->publisher.to_resend) {
        stop_awaiting(world, client, publish->message.id);
    }
    array_free(&client->publisher.to_resend);
}

static void lose_channel(World *world, Client *client) {
    forget_channel(world, client);
    if (!client->publisher.spec->resend || client->publisher.spec->outbox ||
        timers_due_us(&world->timers, client_timer(client, TIMER_RESUME)) == NEVER) {
        give_up_resends(world, client);
    }
    if (client->publisher.leaving && client->publisher.awaited == 0) {
        set_timer(world, client_timer(client, TIMER_EXIT), DUE_AT_ONCE);
    }
}

static void drain(World *world, Client *client) {
    timers_cancel(&world->publish_timers, client_timer(client, TIMER_PUBLISH));
    timers_cancel(&world->timers, client_timer(client, TIMER_RELAY));
    give_up_resends(world, client);
    publisher_exit(world, client);
}

/* A publisher that has sent everything has no reason to restart. */
static void end(World *world, Client *client) {
    Publisher *publisher = &client->publisher;
    forget_channel(world, client);
    give_up_resends(world, client);
    array_free(&publisher->extras);
    timers_cancel(&world->timers, client_timer(client, TIMER_EXIT));
    if (publisher->sent == publisher->spec->count && publisher->spec->exit_after_us != NEVER) {
        timers_cancel(&world->timers, client_timer(client, TIMER_RESUME));
    }
    publisher->leaving = false;
}

const ClientRole PUBLISHER_ROLE = {begin, send_frame, lose_channel, drain, end};

void publisher_create(World *world, Client *client, const PublisherSpec *spec) {
    Publisher *publisher = &client->publisher;
    client->flush_after_us = spec->flush_after_us;
    *publisher = (Publisher){.spec = spec};
    publisher->plain = compose_content(world->contents, spec, NULL, NULL);
    draw_gap(world, publisher);
}
