/* How the chips move while an event takes effect. Nothing moves before its cause has arrived. The
 * event's changes then come in two phases: first whatever enters or leaves a queue, and then the
 * deliveries that this makes possible. */
#pragma once

#include "scene/chips/message_chip.h"

/* Zeroed, it is empty and ready for use. It owns its arrays. */
typedef struct {
    Chips chips;
    Notices unsent; /* see ChipContext */
    Chips earlier;  /* scratch, as is the next */
    Chips sent;
} MovingChips;

/* The chips between two events. A message that one event both requeued and delivered is Ready at
 * that moment, and goes out during the hop that follows. The context's `unsent` is not used. */
void chips_at_rest(MovingChips *moving, ChipContext context);

/* The chips `share` of the way from one moment to the next. */
void chips_in_motion(MovingChips *moving, ChipContext before, ChipContext after, float share);

void moving_chips_free(MovingChips *moving);
