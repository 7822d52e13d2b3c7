/* The chips of frames that are on a wire. */
#pragma once

#include "scene/chips.h"

#define CHIP_SIZE 28.0F

/* Appends them for one client's node. */
void traffic_place(Chips *chips, const Instant *instant, NodeId node);

/* A chip for that message, with no place yet. */
Chip message_chip(const Instant *instant, Look look, NodeId node, Message message);

void chip_mark_redelivered(Chip *chip, const Instant *instant, bool redelivered);

/* How wide a chip of that height must be for a text of that many characters. */
float chip_width(float height, size_t characters);
