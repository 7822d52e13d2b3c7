/* Follows each message through a run, for the ledger and for the diagnosis: notes which effects it
 * is owed, and adds to its history. A scenario with no effects and no `age` test needs none of
 * this, and then the callers skip it; see is_traced. */
#pragma once

#include "world/consumer/client_deliveries.h"
#include "world/tracing/message_history.h"

/* Call these after the accounts are updated, and while the message still has the copy. */
NOINLINE void trace_publish(World *world, const Client *client, Message message,
                            PublishPurpose purpose);
NOINLINE void trace_publish_lost(World *world, ClientId client, MessageId message, Fate end);
NOINLINE void trace_notice(World *world, const Notice *notice);

/* A handler has run a step, or has ended, as a record of that kind would say. */
NOINLINE void trace_handler(World *world, RecordKind kind, const Client *client,
                            const ClientDelivery *held, const Step *step, StepOutcome outcome);

/* A delivery never reached its client, or the client lost it before its handler ended. */
NOINLINE void trace_discard(World *world, const Client *client, const Delivery *delivery,
                            DiscardPlace place);
