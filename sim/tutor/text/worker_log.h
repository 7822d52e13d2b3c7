/* The lines of a consumer's own log. An engineer on call sees nothing else from inside it. */
#pragma once

#include "explain/events/event_text.h"

/* Appends the line that the record leaves in the log of `record->client`, and returns whether
 * there is one. `world` only supplies names. */
bool worker_log_line(const World *world, const EventRecord *record, Text *out, Tone *tone);
