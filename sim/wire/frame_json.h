/* Writes frames as JSON in the format of a recording. The JSON borrows the frame's strings. */
#pragma once

#include "broker/amqp/frame.h"
#include "json/json.h"

/* Returns whether a recording includes this method. It leaves out the plain `-ok` replies. */
bool recording_has_method(Method method);

Json frame_to_json(Arena *arena, const Frame *frame, const ContentStore *contents);
