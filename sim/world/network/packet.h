/* What travels on a link. A publisher can send its whole `count` in one instant, and a queue its
 * whole backlog, so a packet also stands for those that follow it and differ only in number. */
#pragma once

#include "world/timer_kinds.h"

typedef struct {
    Frame frame;
    Micros sent_us; /* as in InFlight */
    EventSequence stamp;
    MessageId message;
    ClientId client; /* that it goes to, if it does */
    uint32_t followers : 31;
    uint32_t hangup : 1;
} Packet;

/* Makes a packet that has followers the one of them that is so far behind it. */
void packet_skip(Packet *packet, uint32_t count);

/* The packet itself for 0, and then its followers. */
Packet packet_at(const Packet *packet, uint32_t place);

/* Whether `next` is what its next follower would be. */
bool packet_follows(const Packet *next, const Packet *packet);
