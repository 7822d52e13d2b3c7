#include "world/relay.h"

#include "world/state.h"

enum {
    CONNECTION_FORCED = 320, /* the reply code of a broker that is shutting down */
    ROOMY_OUTBOX = 4096,     /* an outbox gives back more room than this after a flood */
};

static bool about_a_message(NoticeKind kind) {
    return kind <= NOTICE_REFUSED || kind == NOTICE_TIMED_OUT;
}

static void relay_notice(World *world, const Notice *notice) {
    const ClientId client =
        id_valid(notice->channel) ? world_channel_client(world, notice->channel) : NO_ID(ClientId);
    Record *record =
        record_add(world, RECORD_NOTICE, client,
                   about_a_message(notice->kind) ? notice->message.id : NO_ID(MessageId));
    if (record) {
        record->notice = *notice;
    }
    account_notice(world, notice, client);
}

static void count_error(World *world, Client *client, Reply reply) {
    if (reply.reply_code != CONNECTION_FORCED) {
        client_tally(world, client,
                     client->kind == CLIENT_CONSUMER ? METRIC_CONSUMER_CHANNEL_ERRORS
                                                     : METRIC_PUBLISHER_CHANNEL_ERRORS,
                     1);
    }
}

static void relay_frame(World *world, const Frame *frame) {
    const Channel channel = world->network.channels.items[frame->channel.index];
    Client *client = client_at(world, channel.client);
    MessageId message = NO_ID(MessageId);
    switch (frame->method) {
    case METHOD_BASIC_DELIVER:
    case METHOD_BASIC_GET_OK:
        message = frame->delivery.message.id;
        break;
    case METHOD_BASIC_RETURN:
        message = frame->publish.message.id;
        break;
    case METHOD_BASIC_ACK:
    case METHOD_BASIC_NACK:
        if (client->kind == CLIENT_PUBLISHER && client_hears(client, frame)) {
            message = receipts_message(&client->publisher.receipts, frame->settlement.delivery_tag);
        }
        break;
    case METHOD_CHANNEL_CLOSE:
    case METHOD_CONNECTION_CLOSE:
        count_error(world, client, frame->reply);
        break;
    default:
        break;
    }
    link_send_to_client(world, channel.link, frame, message);
}

void relay_outbox(World *world) {
    Outbox *outbox = broker_outbox(world->broker);
    ARRAY_EACH (const Notice, notice, &outbox->notices) {
        relay_notice(world, notice);
    }
    outbox->notices.count = 0;
    if (outbox->notices.capacity > ROOMY_OUTBOX) {
        array_free(&outbox->notices);
    }
    ARRAY_EACH (const Frame, frame, &outbox->frames) {
        relay_frame(world, frame);
    }
    outbox->frames.count = 0;
    if (outbox->frames.capacity > ROOMY_OUTBOX) {
        array_free(&outbox->frames);
    }
    world->broker_due_us = broker_next_timer_us(world->broker);
}
