/* When the user plays a consumer by hand, playback pauses whenever that consumer has a delivery to
 * settle. */
#pragma once

#include "window/playback/playback.h"

/* Zeroed, it is ready for use. */
typedef struct {
    EventNumber checked_event; /* the latest event that has been looked at */
    bool playing;
    bool frame_moved; /* since playback began, a frame of such a consumer has been on the wire */
} ManualConsumer;

/* Notes where playback is. Call it after every action. */
void manual_consumer_track(ManualConsumer *manual, const Playback *playback);

/* Call it after playback has advanced. If it pauses, it returns the action that acks the oldest
 * delivery. Otherwise it returns ACTION_NONE. */
Action manual_consumer_pause(ManualConsumer *manual, Playback *playback);
