/* What a consumer's own log would say: all that an engineer on call sees of its inside. */
#pragma once

#include "explain/events/event_text.h"

/* Appends the line that the record leaves in the log of `record->client`, and returns whether
 * there is one. `world` only supplies names. */
bool worker_log_line(const World *world, const EventRecord *record, Text *out, Tone *tone);
