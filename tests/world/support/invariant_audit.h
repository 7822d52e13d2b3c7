/* Checks what must be true of a world after every event. The audit makes its own counts from the
 * records, finds every copy of every message through the views, and compares the two. */
#pragma once

#include "world/view.h"

typedef struct Audit Audit;

/* For a world that has run no event. The caller owns the result. */
Audit *audit_new(void);
void audit_free(Audit *audit);

/* Takes the records of the event that has just run. Returns what is wrong, or NULL. */
const char *audit_event(Audit *audit, const World *world, const EventRecord *records,
                        uint32_t count);

/* Whether, after the latest event, a copy was in the broker, on a wire or in a consumer. */
bool audit_finds_a_copy(const Audit *audit, MessageId message);
