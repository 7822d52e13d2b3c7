/* The `x-death` header: a message's own record of where it has been dead-lettered. */
#pragma once

#include "broker/entry.h"

typedef struct {
    const char *queue;
    DeathReason reason;
    const char *exchange;    /* where the dead letter goes */
    const char *routing_key; /* NULL to keep the message's own */
} Death;

/* The content of the dead letter. */
ContentId death_record(ContentStore *store, const Entry *entry, const Death *death);

/* Whether the dead letter has come round to that queue with no client rejecting it on the way.
 * RabbitMQ drops such a copy. */
bool death_is_cycle(const Content *dead_letter, const char *queue);
