/* The chips of frames that are on a wire. */
#pragma once

#include "scene/chip.h"

/* Appends them for one client's node. */
void traffic_place(Chips *chips, const Instant *instant, NodeId node);
