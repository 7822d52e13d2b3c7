/* Making the messages that publishers send and that handlers republish. */
#pragma once

#include "scenario/scenario.h"

/* Applies the publisher's own properties, then `label`, then `override`. Those two may be NULL. */
NOINLINE ContentId compose_content(ContentStore *contents, const PublisherSpec *spec,
                                   const char *label, const MessageProperties *override);

/* What a `publish` step makes of a delivery: a new message with its id, label and headers. */
Publish compose_republish(ContentStore *contents, const Step *step, const Delivery *delivery);

/* The content of that message. `counter` is the new value of the header that the step increments.
 * The result borrows from the arena and from the other arguments. */
Content compose_forward(Arena *arena, const Content *original, const Step *step, int64_t counter);

/* A header as a number; 0 if it is absent. */
int64_t header_number(Table headers, const char *name);

/* Whether the broker adds this header as it delivers. */
bool is_delivery_header(const char *name);

/* A header as a number, including those that the broker adds on delivery; 0 if it is absent. */
int64_t delivery_header(const ContentStore *contents, const Delivery *delivery, const char *name);
