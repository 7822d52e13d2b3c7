#include <string.h>

#include "base/min_max.h"
#include "base/random.h"
#include "world/state.h"
#include "world/tracing/tracing.h"

/* Starting handlers. */

/* Whether its process ends when its deliveries are done. */
static bool is_finishing(const Client *client) {
    return client->ending ||
           (client->state == CLIENT_DRAINING && client->consumer.open_subscriptions == 0);
}

/* When the buffer's oldest delivery stops waiting for its batch to fill. */
static Micros batch_due_us(const World *world, const Client *client) {
    const ConsumerClient *consumer = &client->consumer;
    if (is_finishing(client)) {
        return world->now_us;
    }
    return time_after(deliveries_first_buffered(&consumer->deliveries)->received_us,
                      consumer->spec->flush_after_us);
}

/* A client whose work blocks its I/O reads what has come before it blocks again. That is how it
 * learns of a connection that was dropped meanwhile. */
COLD static bool reads_first(World *world, const Client *client) {
    Process *process = process_at(world, client->process);
    const bool unread = process_has_unread(world, process);
    process->postponed |= unread;
    return unread;
}

static bool can_begin(World *world, Client *client, uint32_t size) {
    const ConsumerClient *consumer = &client->consumer;
    return consumer->deliveries.buffered >= size && consumer->handlers < consumer->max_handlers &&
           !(consumer->spec->work_blocks_heartbeats && reads_first(world, client));
}

/* Runs the batch that has waited long enough, or sets the timer for it. */
COLD static void watch_batch(World *world, Client *client) {
    ConsumerClient *consumer = &client->consumer;
    Micros flush_us = NEVER;
    if (can_begin(world, client, 1)) {
        flush_us = batch_due_us(world, client);
    }
    if (flush_us <= world->now_us) {
        handler_begin(world, client, consumer->deliveries.buffered);
        flush_us = NEVER;
    }
    if (flush_us != timers_due_us(&world->timers, client_timer(client, TIMER_FLUSH))) {
        set_timer(world, client_timer(client, TIMER_FLUSH), flush_us);
    }
}

void consumer_dispatch(World *world, Client *client) {
    const ConsumerClient *consumer = &client->consumer;
    const uint32_t size = consumer->spec->batch_size;
    if (consumer->drops_buffer) {
        deliveries_drop_buffer(world, client);
    }
    while (can_begin(world, client, size)) {
        handler_begin(world, client, size);
    }
    if (size > 1) {
        watch_batch(world, client);
    }
    if (is_finishing(client) && consumer->deliveries.buffered + consumer->deliveries.running == 0) {
        if (client->ending) {
            set_timer(world, client_timer(client, TIMER_GIVE_UP), DUE_AT_ONCE);
        } else {
            client_stop(world, client);
        }
    }
}

void consumer_flush(World *world, Client *client) {
    record_count(world, RECORD_BATCH_FLUSHED, client->id, client->consumer.deliveries.buffered);
    consumer_dispatch(world, client);
}

static void take_delivery(World *world, Client *client, const Delivery *delivery) {
    const ConsumerClient *consumer = &client->consumer;
    client_add_to_counter(world, client, METRIC_CONSUMER_DELIVERED, 1);
    if (delivery->redelivered) {
        client_add_to_counter(world, client, METRIC_CONSUMER_REDELIVERED, 1);
    }
    fates_status(&world->accounts.fates, delivery->message.id)->deliveries++;
    ClientDelivery *held = deliveries_add(world, client, delivery);
    if (consumer->draws_ahead) {
        held->first_work = step_draw_ahead(world, delivery, held->attempt);
    }
    const uint32_t limit = consumer->spec->buffer_limit;
    if (limit > 0 && consumer->deliveries.buffered + consumer->deliveries.running > limit) {
        process_end(world, process_at(world, client->process), CLIENT_CRASHED,
                    DISCONNECT_BUFFER_LIMIT);
    } else {
        consumer_dispatch(world, client);
    }
}

/* Subscriptions. */

static Subscription *find_subscription(const ConsumerClient *consumer, const char *consumer_tag) {
    HashProbe probe = {.hash = hash_string(0, consumer_tag)};
    while (hash_index_next(&consumer->subscriptions_by_tag, &probe)) {
        Subscription *subscription = &consumer->subscriptions.items[probe.position];
        if (strcmp(subscription->request->consumer_tag, consumer_tag) == 0) {
            return subscription;
        }
    }
    return NULL;
}

static bool may_deliver(SubscriptionState state) {
    return state == SUBSCRIPTION_LIVE || state == SUBSCRIPTION_CANCELLING ||
           state == SUBSCRIPTION_PAUSING;
}

static void set_state(ConsumerClient *consumer, Subscription *subscription,
                      SubscriptionState state) {
    consumer->open_subscriptions +=
        (uint32_t)(may_deliver(state) - may_deliver(subscription->state));
    subscription->state = state;
}

static void send_tag(World *world, Client *client, Method method, const char *consumer_tag) {
    client_send(world, client, (Frame){.method = method, .consumer_tag = consumer_tag});
}

static void show_cancelled(World *world, Client *client) {
    if (client->state == CLIENT_CONNECTED) {
        client_set_state(world, client, CLIENT_CANCELLED);
    }
}

COLD static void take_cancel(World *world, Client *client, const char *consumer_tag) {
    send_tag(world, client, METHOD_BASIC_CANCEL_OK, consumer_tag);
    Subscription *subscription = find_subscription(&client->consumer, consumer_tag);
    if (!subscription || subscription->state != SUBSCRIPTION_LIVE) {
        return;
    }
    set_state(&client->consumer, subscription, SUBSCRIPTION_LOST);
    show_cancelled(world, client);
    /* A library that does not subscribe again goes on while it has another subscription. */
    const ClientProfile *profile = client->spec->profile;
    if (client->state == CLIENT_DRAINING ||
        (profile && profile->reactions[LOST_SUBSCRIPTION] != REACTION_RECOVER &&
         client->consumer.open_subscriptions > 0)) {
        return;
    }
    if (client_react(world, client, LOST_SUBSCRIPTION) &&
        timers_due_us(&world->timers, client_timer(client, TIMER_RESUME)) == NEVER) {
        set_timer(world, client_timer(client, TIMER_RESUME),
                  time_after(world->now_us, client->spec->reconnect_after_us));
    }
}

static void resume_after_pause(World *world, Client *client) {
    if (client->state != CLIENT_DRAINING) {
        set_timer(world, client_timer(client, TIMER_RESUME),
                  MAX(client->consumer.paused_until_us, world->now_us));
    }
}

COLD static void take_cancel_ok(World *world, Client *client, const char *consumer_tag) {
    ConsumerClient *consumer = &client->consumer;
    Subscription *subscription = find_subscription(consumer, consumer_tag);
    const bool pauses = subscription && subscription->state == SUBSCRIPTION_PAUSING;
    if (pauses || (subscription && subscription->state == SUBSCRIPTION_CANCELLING)) {
        set_state(consumer, subscription, pauses ? SUBSCRIPTION_LOST : SUBSCRIPTION_ENDED);
        if (pauses) {
            resume_after_pause(world, client);
        }
        if (consumer->open_subscriptions == 0) {
            show_cancelled(world, client);
        }
        consumer_dispatch(world, client);
    }
}

static bool runs_buffer_after_cancel(const ConsumerSpec *spec) {
    const ClientProfile *profile = spec->client.profile;
    return !profile || spec->by_hand || profile->cancelled_buffer == CANCELLED_BUFFER_RUNS;
}

static void cancel_subscriptions(World *world, Client *client, SubscriptionState state) {
    client->consumer.drops_buffer = !runs_buffer_after_cancel(client->consumer.spec);
    ARRAY_EACH (Subscription, subscription, &client->consumer.subscriptions) {
        if (subscription->state == SUBSCRIPTION_LIVE) {
            set_state(&client->consumer, subscription, state);
            send_tag(world, client, METHOD_BASIC_CANCEL, subscription->request->consumer_tag);
        }
    }
}

/* Pauses that overlap last until the later one ends. */
void consumer_pause(World *world, Client *client, Micros for_us) {
    ConsumerClient *consumer = &client->consumer;
    consumer->paused_until_us = MAX(consumer->paused_until_us, world->now_us + for_us);
    cancel_subscriptions(world, client, SUBSCRIPTION_PAUSING);
    if (client->channel_open && timers_due_us(&world->timers, client_timer(client, TIMER_RESUME)) <
                                    consumer->paused_until_us) {
        resume_after_pause(world, client);
    }
}

static void note_consume(World *world, Client *client, const MethodArguments *request) {
    ConsumerClient *consumer = &client->consumer;
    Subscription *subscription = find_subscription(consumer, request->consumer_tag);
    if (!subscription) {
        hash_index_add(&consumer->subscriptions_by_tag, hash_string(0, request->consumer_tag),
                       consumer->subscriptions.count);
        array_push(&consumer->subscriptions, (Subscription){.state = SUBSCRIPTION_ENDED});
        subscription = array_last(&consumer->subscriptions);
    }
    subscription->request = request;
    consumer->drops_buffer = false;
    set_state(consumer, subscription, SUBSCRIPTION_LIVE);
    if (client->state == CLIENT_CANCELLED) {
        client_set_state(world, client, CLIENT_CONNECTED);
    }
}

static void note_cancel(Client *client, const char *consumer_tag) {
    Subscription *subscription = find_subscription(&client->consumer, consumer_tag);
    if (subscription && subscription->state != SUBSCRIPTION_ENDED) {
        set_state(&client->consumer, subscription, SUBSCRIPTION_CANCELLING);
    }
}

static void send_setup(World *world, Client *client) {
    ConsumerClient *consumer = &client->consumer;
    while (client->channel_open && consumer->setup_sent < consumer->setup->count) {
        const WireStep *step = &consumer->setup->items[consumer->setup_sent++];
        if (step->op != WIRE_WAIT) {
            client_send_step(world, client, step);
        } else if (consumer->setup_sent < consumer->setup->count) {
            set_timer(world, client_timer(client, TIMER_SETUP), world->now_us + step->wait_us);
            return;
        }
    }
}

void consumer_continue_setup(World *world, Client *client) {
    record_add(world, RECORD_SETUP_CONTINUED, client->id, NO_ID(MessageId));
    send_setup(world, client);
}

/* The functions of CONSUMER_ROLE. */

static void begin(World *world, Client *client) {
    if (world->now_us < client->consumer.paused_until_us) {
        show_cancelled(world, client);
        resume_after_pause(world, client);
        return;
    }
    client->consumer.drops_buffer = false;
    if (client->consumer.setup_sent == 0) {
        send_setup(world, client);
    }
    ARRAY_EACH (Subscription, subscription, &client->consumer.subscriptions) {
        if (subscription->state == SUBSCRIPTION_LOST) {
            set_state(&client->consumer, subscription, SUBSCRIPTION_LIVE);
            client_send(world, client,
                        (Frame){.method = METHOD_BASIC_CONSUME, .request = subscription->request});
        }
    }
}

void consumer_receive(World *world, Client *client, const Frame *frame) {
    if (frame_delivers(frame)) {
        take_delivery(world, client, &frame->delivery);
    } else if (frame->method == METHOD_BASIC_CANCEL) {
        take_cancel(world, client, frame->consumer_tag);
        consumer_dispatch(world, client);
    } else if (frame->method == METHOD_BASIC_CANCEL_OK) {
        take_cancel_ok(world, client, frame->consumer_tag);
    } else {
        confirms_receive(world, client, frame);
    }
}

static void note_sent(World *world, Client *client, const Frame *frame) {
    if (frame->method == METHOD_BASIC_RECOVER) {
        deliveries_settle(world, client, (Settlement){.multiple = true});
    } else if (frame->method == METHOD_BASIC_CONSUME) {
        note_consume(world, client, frame->request);
    } else if (frame->method == METHOD_BASIC_CANCEL) {
        note_cancel(client, frame->consumer_tag);
    } else if (frame->method == METHOD_CONFIRM_SELECT) {
        client->consumer.confirms.selected = true;
    }
}

static void send_frame(World *world, Client *client, const Frame *frame) {
    switch (frame->method) {
    case METHOD_BASIC_ACK:
    case METHOD_BASIC_NACK:
    case METHOD_BASIC_REJECT:
        client_settle(world, client, frame->method, frame->settlement,
                      deliveries_settle(world, client, frame->settlement));
        break;
    case METHOD_BASIC_PUBLISH:
        confirms_publish(world, client, frame->publish, NO_ID(HandlerId));
        if (is_traced(world)) {
            trace_publish(world, client, frame->publish.message, PUBLISH_NEW);
        }
        break;
    default:
        note_sent(world, client, frame);
        client_send(world, client, *frame);
    }
    consumer_dispatch(world, client);
}

static void forget_channel(World *world, Client *client) {
    ConsumerClient *consumer = &client->consumer;
    consumer->subscriptions.count = consumer->open_subscriptions = 0;
    hash_index_free(&consumer->subscriptions_by_tag);
    consumer->setup_sent = 0;
    confirms_lose_channel(world, client);
    timers_cancel(&world->timers, client_timer(client, TIMER_SETUP));
}

static void lose_channel(World *world, Client *client) {
    forget_channel(world, client);
    deliveries_lose_channel(world, client);
    if (client->ending) {
        deliveries_drop_buffer(world, client);
    }
    consumer_dispatch(world, client);
}

static void drain(World *world, Client *client) {
    timers_cancel(&world->timers, client_timer(client, TIMER_SETUP));
    cancel_subscriptions(world, client, SUBSCRIPTION_CANCELLING);
    consumer_dispatch(world, client);
}

static void end(World *world, Client *client) {
    forget_channel(world, client);
    timers_cancel(&world->timers, client_timer(client, TIMER_FLUSH));
    client->consumer.paused_until_us = 0;
    handlers_each(world, client, handler_destroy);
    deliveries_clear(world, client);
}

const ClientRole CONSUMER_ROLE = {begin, send_frame, lose_channel, drain, end};

static bool is_exponential_work(const Step *step) {
    return step->kind == STEP_WORK && step->work.kind == DISTRIBUTION_EXPONENTIAL;
}

void consumer_create(World *world, Client *client, const ConsumerInstance *instance) {
    ConsumerClient *consumer = &client->consumer;
    *consumer = (ConsumerClient){.spec = instance->spec, .setup = &instance->setup};
    consumer->max_handlers = instance->spec->by_hand ? 0 : instance->spec->concurrency;
    consumer->draws_ahead = consumer_any_step(instance->spec, is_exponential_work);
    consumer->may_pause = instance->spec->batch_size > 1 ||
                          instance->spec->work_blocks_heartbeats ||
                          !runs_buffer_after_cancel(instance->spec);
    const bool is_first =
        instance == world->scenario->instances.items || instance[-1].spec != instance->spec;
    consumer->first_instance = is_first ? client->id : client[-1].consumer.first_instance;
}
