/* The `x-death` header: a message's own record of where it has been dead-lettered. */
#pragma once

#include "broker/storage/queue_entry.h"

typedef struct {
    const char *queue;
    DeathReason reason;
    const char *exchange;    /* where the dead letter goes */
    const char *routing_key; /* NULL to keep the message's own */
    int64_t time_s;          /* 0 to leave it out */
} DeathInfo;

/* Returns the content of the dead letter, with its headers updated. */
ContentId x_death_add(ContentStore *store, const QueueEntry *entry, const DeathInfo *death);

/* Whether the dead letter is returning to that queue, and no client has rejected it since it was
 * there. RabbitMQ drops such a copy. */
bool x_death_is_cycle(const Content *dead_letter, const char *queue);
