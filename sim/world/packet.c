#include "world/packet.h"

/* Each publish is sent by an event of its own, and a backlog's deliveries all by one. */
Packet packet_at(const Packet *packet, uint32_t place) {
    Packet one = *packet;
    if (place == 0) {
        return one;
    }
    one.message.index += place;
    one.followers = (one.followers - place) & INT32_MAX;
    if (one.frame.method == METHOD_BASIC_PUBLISH) {
        one.frame.publish.message.id = one.message;
        one.stamp += place * STAMPS_PER_EVENT;
    } else {
        one.frame.delivery.message.id = one.message;
        one.frame.delivery.delivery_tag += place;
        one.stamp += place;
    }
    return one;
}

static bool same_message(Message a, Message b) {
    return id_equal(a.id, b.id) && id_equal(a.content, b.content) &&
           a.timestamp_us == b.timestamp_us;
}

static bool same_publish(const Publish *a, const Publish *b) {
    return same_message(a->message, b->message) && a->mandatory == b->mandatory;
}

static bool same_delivery(const Delivery *a, const Delivery *b) {
    return same_message(a->message, b->message) && a->consumer_tag == b->consumer_tag &&
           a->delivery_tag == b->delivery_tag && a->delivery_count == b->delivery_count &&
           a->acquired_count == b->acquired_count && id_equal(a->queue, b->queue) &&
           a->redelivered == b->redelivered && a->no_ack == b->no_ack;
}

bool packet_follows(const Packet *next, const Packet *packet) {
    const Method method = packet->frame.method;
    if (next->sent_us != packet->sent_us || next->frame.method != method ||
        (method != METHOD_BASIC_PUBLISH && method != METHOD_BASIC_DELIVER)) {
        return false;
    }
    const Packet due = packet_at(packet, packet->followers + 1U);
    return next->stamp == due.stamp && id_equal(next->frame.channel, due.frame.channel) &&
           (method == METHOD_BASIC_PUBLISH
                ? same_publish(&next->frame.publish, &due.frame.publish)
                : same_delivery(&next->frame.delivery, &due.frame.delivery));
}
