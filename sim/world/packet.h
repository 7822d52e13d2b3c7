/* What travels on a link. A publisher can send its whole `count` in one instant, so a packet also
 * stands for the publishes that follow it and differ only in their number. */
#pragma once

#include "world/agenda.h"

typedef struct {
    Frame frame;
    Micros sent_us; /* as in InFlight */
    Stamp stamp;
    MessageId message;
    uint16_t followers;
    bool hangup;
} Packet;

/* The packet itself for 0, and then its followers, each sent one event after the one before. */
static inline Packet packet_at(const Packet *packet, uint32_t place) {
    Packet one = *packet;
    if (place > 0) {
        one.frame.publish.message.id.index += place;
        one.message.index += place;
        one.stamp += place * STAMPS_PER_EVENT;
        one.followers = (uint16_t)(one.followers - place);
    }
    return one;
}

static inline bool packet_follows(const Packet *next, const Packet *packet) {
    const Publish *publish = &packet->frame.publish;
    const uint32_t place = packet->followers + 1U;
    return next->sent_us == packet->sent_us && next->frame.method == METHOD_BASIC_PUBLISH &&
           packet->frame.method == METHOD_BASIC_PUBLISH && place <= UINT16_MAX &&
           next->stamp == packet->stamp + place * STAMPS_PER_EVENT &&
           next->message.index == packet->message.index + place &&
           id_equal(next->frame.channel, packet->frame.channel) &&
           id_equal(next->frame.publish.message.content, publish->message.content) &&
           next->frame.publish.message.timestamp_us == publish->message.timestamp_us &&
           next->frame.publish.mandatory == publish->mandatory;
}
