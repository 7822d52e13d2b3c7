/* Accounting for every copy of every message. The broker's notices and the clients' actions come
 * here, and update the fates, the ledger's losses, the queues' counters and the lost copies. */
#pragma once

#include "base/containers/ring.h"
#include "world/accounts/fates.h"
#include "world/accounts/ledger.h"
#include "world/accounts/publish_order.h"
#include "world/tracing/message_history.h"
#include "world/tracing/owed_effects.h"

typedef struct {
    Fates fates;
    Ledger ledger;
    OwedEffects *owed; /* shared with the world's copies; NULL unless is_traced */
    MessageHistories histories;
    DisconnectCause last_disconnect; /* why the broker last lost a connection */
    ARRAY(QueueCounters) queues;
    ARRAY(PagedArray) retries;  /* by queue, a count for each message */
    RING(LostCopy) lost_copies; /* only the latest */
    uint64_t lost_copy_count;
    PublishOrder order;
} Accounts;

/* The client whose channel the notice names, if it names one. */
ClientId notice_client(const World *world, const Notice *notice);

void account_notice(World *world, const Notice *notice);

/* A basic.publish is sent, or is lost. A lost one ends as FATE_LOST or FATE_UNSENT. */
void account_publish(World *world, MessageId message, ClientId client);
void account_publish_lost(World *world, MessageId message, ClientId client, Fate end);

/* These count a copy outside the broker. That is a delivery, from when it is sent until its
 * consumer has finished with it, or a message that a publisher keeps in order to resend it. */
void account_copy_made(World *world, MessageId message);
void account_copy_gone(World *world, MessageId message);

/* A delivery that was not handled. If it was auto-acked, the broker will not send it again. */
void account_unhandled(World *world, const Delivery *delivery, ClientId client);

/* A delivery that never reached a consumer's buffer. This also counts its copy as gone. */
void account_delivery_lost(World *world, const Delivery *delivery, ClientId client);

/* A message is tried again when it is requeued or dead-lettered, or republished by a handler. Each
 * queue counts its own, so that the draws of one do not depend on what happens in another. */
void account_retry(World *world, QueueId queue, MessageId message);
uint32_t account_attempt(const World *world, const Delivery *delivery);

/* Forgets the histories of messages that ended well, if they have come to take much memory. */
void accounts_trim(Accounts *accounts);
void accounts_visit_storage(Accounts *accounts, StorageVisitor *visitor);
