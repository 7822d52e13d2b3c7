/* Frames as a recording writes them. The JSON is in the arena, and borrows the frame's strings. */
#pragma once

#include "broker/frame.h"
#include "json/json.h"

/* Whether a recording has such frames from the broker: it leaves out the plain `-ok` replies. */
bool transcript_shows(Method method);

Json transcript_frame(Arena *arena, const Frame *frame, const ContentStore *contents);
