#include "world/relay.h"

#include <assert.h>

#include "base/number.h"
#include "world/state.h"

enum {
    CONNECTION_FORCED = 320, /* the reply code of a broker that is shutting down */
    FLOOD_NOTICES = 32768,
};

static_assert((int)FLOOD_NOTICES < (int)MOST_CHAINED_DEATHS, "a runaway broker is a flood");

static bool about_a_message(NoticeKind kind) {
    return kind <= NOTICE_REFUSED || kind == NOTICE_TIMED_OUT;
}

RARE static void record_notice(World *world, const Notice *notice) {
    const MessageId message = about_a_message(notice->kind) ? notice->message.id : NO_ID(MessageId);
    record_push(world, RECORD_NOTICE, notice_client(world, notice), message)->notice = *notice;
}

static void relay_notice(World *world, const Notice *notice) {
    if (world->sink) {
        record_notice(world, notice);
    }
    account_notice(world, notice);
}

static void count_error(World *world, Client *client, Reply reply) {
    if (reply.reply_code != CONNECTION_FORCED) {
        client_tally(world, client,
                     client->kind == CLIENT_CONSUMER ? METRIC_CONSUMER_CHANNEL_ERRORS
                                                     : METRIC_PUBLISHER_CHANNEL_ERRORS,
                     1);
    }
}

APART static void relay_reply(World *world, const Channel *channel, const Frame *frame) {
    Client *client = client_at(world, channel->client);
    MessageId message = NO_ID(MessageId);
    if (frame->method == METHOD_BASIC_RETURN) {
        message = frame->publish.message.id;
    } else if (frame->method == METHOD_CHANNEL_CLOSE || frame->method == METHOD_CONNECTION_CLOSE) {
        count_error(world, client, frame->reply);
    } else if ((frame->method == METHOD_BASIC_ACK || frame->method == METHOD_BASIC_NACK) &&
               client->kind == CLIENT_PUBLISHER && client_hears(client, frame)) {
        message = receipts_message(&client->publisher.receipts, frame->settlement.delivery_tag);
    }
    link_send_to_client(world, channel->link, frame, message);
    link_note_reply(world, channel->link, frame->method);
}

static void relay_frame(World *world, const Frame *frame) {
    const Channel *channel = channel_at(world, frame->channel);
    if (frame_delivers(frame)) {
        account_copy_made(world, frame->delivery.message.id);
        link_send_to_client(world, channel->link, frame, frame->delivery.message.id);
    } else {
        relay_reply(world, channel, frame);
    }
}

static void relay_notices(World *world, const Outbox *outbox) {
    const Notice *end = outbox->notices.items + outbox->notices.count;
    for (const Notice *notice = outbox->notices.items; notice != end; notice++) {
        relay_notice(world, notice);
    }
}

static void relay_frames(World *world, const Outbox *outbox) {
    const Frame *frame = outbox->frames.items;
    for (uint32_t left = outbox->frames.count; left > 0; left--) {
        relay_frame(world, frame++);
    }
}

/* One consume can deliver a whole backlog. The room that it took is given back as soon as can be.
 */
APART static void relay_flood(World *world, Outbox *outbox) {
    const size_t notices_bytes = outbox->notices.count * sizeof(Notice);
    relay_notices(world, outbox);
    array_free(&outbox->notices);
    relay_frames(world, outbox);
    array_free(&outbox->frames);
    bounds_check_flood(world, notices_bytes);
}

WHOLE void relay_outbox(World *world) {
    Outbox *outbox = broker_outbox(world->broker);
    if (world->broker_due_us != broker_next_timer_us(world->broker)) {
        world->broker_due_us = broker_next_timer_us(world->broker);
        agenda_end_at(&world->agenda, MIN(world->agenda.end_us, world->broker_due_us));
    }
    if (outbox->notices.count > FLOOD_NOTICES) {
        relay_flood(world, outbox);
        return;
    }
    if (outbox->notices.count > 0) {
        relay_notices(world, outbox);
        outbox->notices.count = 0;
    }
    if (outbox->frames.count > 0) {
        relay_frames(world, outbox);
        outbox->frames.count = 0;
    }
}
