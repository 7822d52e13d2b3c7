/* Emptying the broker's output: its notices go to the accounts, and its frames go onto links. */

#include <assert.h>

#include "world/state.h"

enum {
    CONNECTION_FORCED = 320, /* the reply code of a broker that is shutting down */
    BURST_NOTICES = 32768,   /* an event with more notices may pass a limit by itself */
};

static_assert((int)BURST_NOTICES < (int)MAX_CHAINED_DEATHS, "a runaway broker is a flood");

static bool about_a_message(NoticeKind kind) {
    return kind <= NOTICE_REFUSED || kind == NOTICE_TIMED_OUT;
}

COLD static void record_notice(World *world, const Notice *notice) {
    const MessageId message = about_a_message(notice->kind) ? notice->message.id : NO_ID(MessageId);
    record_push(world, RECORD_NOTICE, notice_client(world, notice), message)->notice = *notice;
}

static void relay_notice(World *world, const Notice *notice) {
    if (world->sink) {
        record_notice(world, notice);
    }
    account_notice(world, notice);
}

static void count_error(World *world, Client *client, CloseReply reply) {
    if (reply.reply_code != CONNECTION_FORCED) {
        client_add_to_counter(world, client,
                              client->kind == CLIENT_CONSUMER ? METRIC_CONSUMER_CHANNEL_ERRORS
                                                              : METRIC_PUBLISHER_CHANNEL_ERRORS,
                              1);
    }
}

NOINLINE static void relay_reply(World *world, const ClientChannel *channel, const Frame *frame) {
    Client *client = client_at(world, channel->client);
    MessageId message = NO_ID(MessageId);
    if (frame->method == METHOD_BASIC_RETURN) {
        message = frame->publish.message.id;
    } else if (frame->method == METHOD_CHANNEL_CLOSE || frame->method == METHOD_CONNECTION_CLOSE) {
        count_error(world, client, frame->reply);
    } else if ((frame->method == METHOD_BASIC_ACK || frame->method == METHOD_BASIC_NACK) &&
               client_accepts_frame(client, frame)) {
        message =
            pending_message(client->kind == CLIENT_PUBLISHER ? &client->publisher.publishes
                                                             : &client->consumer.confirms.publishes,
                            frame->settlement.delivery_tag);
    }
    link_send_to_client(world, channel->link, frame, message);
    link_note_reply(world, channel->link, frame->method);
}

static void relay_frame(World *world, const Frame *frame) {
    const ClientChannel *channel = client_channel_at(world, frame->channel);
    if (frame_delivers(frame)) {
        account_copy_made(world, frame->delivery.message.id);
        link_send_to_client(world, channel->link, frame, frame->delivery.message.id);
    } else {
        relay_reply(world, channel, frame);
    }
}

/* The event loop must look again if the broker's first timer has become earlier. */
static void follow_broker_timer(World *world) {
    const Micros due_us = broker_next_timer_us(world->broker);
    if (due_us < world->broker_due_us) {
        world->review_at = 0;
    }
    world->broker_due_us = due_us;
}

FLATTEN void process_broker_output(World *world) {
    BrokerOutput *output = broker_output(world->broker);
    const uint32_t notices = output->notices.count;
    const uint32_t frames = output->frames.count;
    follow_broker_timer(world);
    output->notices.count = output->frames.count = 0;
    const Notice *notice = output->notices.items;
    for (uint32_t left = notices; left > 0; left--) {
        relay_notice(world, notice++);
    }
    const Frame *frame = output->frames.items;
    for (uint32_t left = frames; left > 0; left--) {
        relay_frame(world, frame++);
    }
    if (notices > BURST_NOTICES) {
        world->limits.measure_at = world->review_at = 0;
        run_limits_check(world, notices * sizeof(Notice));
    }
}
