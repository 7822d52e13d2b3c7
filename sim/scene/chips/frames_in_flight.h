/* The chips of frames that are on a wire. */
#pragma once

#include "scene/chips/message_chip.h"

/* Appends them for one client's node. */
void chips_place_in_flight(Chips *chips, const ChipContext *instant, NodeId node);
