/* Frames as a recording writes them. The JSON is in the arena, and borrows the frame's strings. */
#pragma once

#include "broker/amqp/frame.h"
#include "json/json.h"

/* Whether a recording has such frames from the broker: it leaves out the plain `-ok` replies. */
bool recording_has_method(Method method);

Json frame_to_json(Arena *arena, const Frame *frame, const ContentStore *contents);
