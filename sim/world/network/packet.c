/* Storing a burst of similar frames as one packet. */
#include "world/network/pipe.h"

/* Each publish is sent by an event of its own, and a backlog's deliveries all by one. */
void packet_skip(Packet *packet, uint32_t count) {
    packet->message.index += count;
    packet->followers = (packet->followers - count) & INT32_MAX;
    if (packet->frame.method == METHOD_BASIC_PUBLISH) {
        packet->frame.publish.message.id = packet->message;
        packet->sequence += count * SEQUENCES_PER_EVENT;
    } else {
        packet->frame.delivery.message.id = packet->message;
        packet->frame.delivery.delivery_tag += count;
        packet->sequence += count;
    }
}

Packet packet_at(const Packet *packet, uint32_t place) {
    Packet one = *packet;
    if (place > 0) {
        packet_skip(&one, place);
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
    Packet due = *packet;
    packet_skip(&due, packet->followers + 1U);
    return next->sequence == due.sequence && id_equal(next->frame.channel, due.frame.channel) &&
           (method == METHOD_BASIC_PUBLISH
                ? same_publish(&next->frame.publish, &due.frame.publish)
                : same_delivery(&next->frame.delivery, &due.frame.delivery));
}
