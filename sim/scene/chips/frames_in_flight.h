/* The chips of frames that are on a wire, or were just lost on one. */
#pragma once

#include "scene/chips/message_chip.h"

/* Appends them for one client's node. */
void chips_place_in_flight(Chips *chips, const ChipContext *context, NodeId node);
