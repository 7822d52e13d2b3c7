#include "world/state.h"
#include "world/tracing/tracing.h"

enum {
    LOST_COPIES_KEPT = 256
};

static const Fate PLACES[] = {
    [COPY_READY] = FATE_READY,
    [COPY_UNACKED] = FATE_UNACKED,
    [COPY_DELAYED] = FATE_DELAYED,
    [COPY_UNREAD] = FATE_IN_FLIGHT,
};

COLD static void add_lost_copy(World *world, LostCopy lost_copy) {
    Accounts *accounts = &world->accounts;
    if (accounts->lost_copies.count == LOST_COPIES_KEPT) {
        ring_drop_front(&accounts->lost_copies);
    }
    lost_copy.at_us = world->now_us;
    ring_push(&accounts->lost_copies, lost_copy);
    accounts->lost_copy_count++;
}

void account_copy_made(World *world, MessageId message) {
    if (fates_status(&world->accounts.fates, message)->copies++ == 0) {
        ledger_copy_returned(&world->accounts.ledger, message);
    }
}

void account_copy_gone(World *world, MessageId message) {
    if (--fates_status(&world->accounts.fates, message)->copies == 0) {
        ledger_last_copy_gone(&world->accounts.ledger, message);
    }
}

void account_publish(World *world, MessageId message, ClientId client) {
    if (!fates_publish(&world->accounts.fates, message, client)) {
        account_copy_made(world, message);
    }
}

static void end_publish(World *world, MessageId message, Fate end) {
    fates_move(&world->accounts.fates, message, FATE_IN_FLIGHT, end, NO_ID(QueueId),
               NO_ID(ClientId));
    fates_note_failed_publish(&world->accounts.fates, message);
    account_copy_gone(world, message);
}

void account_publish_lost(World *world, MessageId message, ClientId client, Fate end) {
    if (is_traced(world)) {
        trace_publish_lost(world, client, message, end);
    }
    end_publish(world, message, end);
    add_lost_copy(world, (LostCopy){message, end, REASON_NONE, NO_ID(QueueId), .client = client});
}

void account_unhandled(World *world, const Delivery *delivery, ClientId client) {
    if (delivery->no_ack) {
        add_lost_copy(world, (LostCopy){delivery->message.id, FATE_AUTO_ACKED, REASON_NONE,
                                        delivery->queue, .client = client});
    }
}

void account_delivery_lost(World *world, const Delivery *delivery, ClientId client) {
    if (is_traced(world)) {
        trace_discard(world, client_at(world, client), delivery, DISCARDED_ON_THE_WAY);
    }
    account_unhandled(world, delivery, client);
    account_copy_gone(world, delivery->message.id);
}

/* A queue gets its counters when its first message arrives. */
static QueueCounters *counters_of(World *world, QueueId queue) {
    return &world->accounts.queues.items[queue.index];
}

COLD static void add_queue(Accounts *accounts, QueueId queue) {
    array_resize(&accounts->queues, queue.index + 1);
    array_resize(&accounts->retries, queue.index + 1);
    ledger_add_queue(&accounts->ledger, queue);
}

void account_retry(World *world, QueueId queue, MessageId message) {
    uint32_t *retries = paged_array_get_or_add(&world->accounts.retries.items[queue.index],
                                               message.index, sizeof *retries);
    (*retries)++;
}

uint32_t account_attempt(const World *world, const Delivery *delivery) {
    const uint32_t *retries =
        paged_array_find(&world->accounts.retries.items[delivery->queue.index],
                         delivery->message.id.index, sizeof *retries);
    return retries ? *retries : 0;
}

ClientId notice_client(const World *world, const Notice *notice) {
    return id_valid(notice->channel) ? client_channel_at(world, notice->channel)->client
                                     : NO_ID(ClientId);
}

/* The notice must name a channel. */
static Client *client_of(const World *world, const Notice *notice) {
    return client_at(world, client_channel_at(world, notice->channel)->client);
}

static void note_reason(World *world, const Notice *notice) {
    fates_note_reason(&world->accounts.fates, notice->message.id, notice->queue, notice->reason);
}

static void note_loss(World *world, const Notice *notice, Fate end) {
    fates_note_loss(&world->accounts.fates, notice->message.id,
                    (CopyLoss){end, notice->reason, notice->queue});
    add_lost_copy(world, (LostCopy){notice->message.id, end, notice->reason, notice->queue,
                                    notice_client(world, notice), .dead_end = notice->dead_end});
}

static void note_dead_letter(World *world, const Notice *notice) {
    counters_of(world, notice->queue)->dead_lettered[death_reason(notice->reason)]++;
}

NOINLINE static void add_copy(World *world, const Notice *notice) {
    Fates *fates = &world->accounts.fates;
    const MessageId message = notice->message.id;
    account_copy_made(world, message);
    fates_add_copy(fates, message, FATE_READY, notice->queue);
    if (id_valid(notice->channel)) {
        fates_add_sibling(fates, message);
        return;
    }
    run_limits_count_content(world, notice->message.content);
    fates_repeats(fates, message)->dead_letter = true;
    fates_note_reason(fates, message, notice->queue, fates_status(fates, message)->reason);
}

static void enqueue(World *world, const Notice *notice) {
    Accounts *accounts = &world->accounts;
    if (notice->queue.index >= accounts->queues.count) {
        add_queue(accounts, notice->queue);
    }
    if (notice->ends_publish) {
        fates_move(&accounts->fates, notice->message.id, FATE_IN_FLIGHT, FATE_READY, notice->queue,
                   NO_ID(ClientId));
    } else {
        add_copy(world, notice);
    }
    counters_of(world, notice->queue)->enqueued++;
}

/* Whether the publish waited on a blocked connection, and was lost when that connection ended. */
static bool was_never_read(const Notice *notice) {
    return notice->reason == REASON_CONNECTION_LOST || notice->reason == REASON_RESTART;
}

static void refuse(World *world, const Notice *notice, Fate end) {
    if (notice->ends_publish) {
        end_publish(world, notice->message.id, end);
    } else if (id_valid(notice->channel)) {
        fates_add_sibling(&world->accounts.fates, notice->message.id);
    }
    if (notice->dead_lettered) {
        if (notice->queue.index >= world->accounts.queues.count) {
            add_queue(&world->accounts, notice->queue);
        }
        note_dead_letter(world, notice);
    }
    note_loss(world, notice, end);
}

static void move(World *world, const Notice *notice, CopyState from, Fate fate) {
    const bool held = from == COPY_UNACKED || fate == FATE_UNACKED || fate == FATE_AUTO_ACKED;
    const ClientId client =
        held ? client_channel_at(world, notice->channel)->client : NO_ID(ClientId);
    if (from == COPY_UNACKED) {
        client_add_to_counter(world, client_at(world, client), METRIC_CONSUMER_UNACKED, -1);
    }
    fates_move(&world->accounts.fates, notice->message.id, PLACES[from], fate, notice->queue,
               client);
}

static void leave_queue(World *world, const Notice *notice, CopyState from, Fate end) {
    move(world, notice, from, end);
    account_copy_gone(world, notice->message.id);
}

/* The end of a retry delay does not count as a second return. */
static void account_return(World *world, const Notice *notice, Fate place) {
    move(world, notice, notice->from, place);
    if (notice->from == COPY_UNACKED) {
        note_reason(world, notice);
        fates_repeats(&world->accounts.fates, notice->message.id)->requeues++;
        counters_of(world, notice->queue)->last_requeue = (Requeue){
            notice_client(world, notice), notice->reason, world->accounts.last_disconnect};
        account_retry(world, notice->queue, notice->message.id);
        counters_of(world, notice->queue)->requeued++;
    }
}

static void drop(World *world, const Notice *notice) {
    leave_queue(world, notice, notice->from, FATE_DROPPED);
    note_loss(world, notice, FATE_DROPPED);
    counters_of(world, notice->queue)->dropped++;
    if (notice->dead_lettered) {
        note_dead_letter(world, notice);
    }
}

static void deliver(World *world, const Notice *notice) {
    client_add_to_counter(world, client_of(world, notice), METRIC_CONSUMER_UNACKED, 1);
    move(world, notice, COPY_READY, FATE_UNACKED);
    counters_of(world, notice->queue)->delivered++;
}

static void ack(World *world, const Notice *notice) {
    client_add_to_counter(world, client_of(world, notice), METRIC_CONSUMER_ACKED, 1);
    leave_queue(world, notice, COPY_UNACKED, FATE_ACKED);
    counters_of(world, notice->queue)->acked++;
}

NOINLINE static void account_other(World *world, const Notice *notice) {
    switch (notice->kind) {
    case NOTICE_REQUEUED:
        account_return(world, notice, FATE_READY);
        break;
    case NOTICE_DELAYED:
        account_return(world, notice, FATE_DELAYED);
        break;
    case NOTICE_AUTO_ACKED:
        leave_queue(world, notice, notice->from, FATE_AUTO_ACKED);
        counters_of(world, notice->queue)->delivered++;
        counters_of(world, notice->queue)->acked++;
        break;
    case NOTICE_DEAD_LETTERED:
        leave_queue(world, notice, notice->from, FATE_DROPPED);
        account_retry(world, notice->queue, notice->message.id);
        note_reason(world, notice);
        note_dead_letter(world, notice);
        break;
    case NOTICE_DROPPED:
        drop(world, notice);
        break;
    case NOTICE_UNROUTABLE:
        refuse(world, notice, FATE_UNROUTABLE);
        client_add_to_counter(world, client_of(world, notice), METRIC_PUBLISHER_UNROUTABLE, 1);
        break;
    case NOTICE_REFUSED:
        refuse(world, notice, was_never_read(notice) ? FATE_LOST : FATE_REFUSED);
        break;
    default:
        break;
    }
}

void account_notice(World *world, const Notice *notice) {
    if (notice->kind == NOTICE_ENQUEUED) {
        enqueue(world, notice);
    } else if (notice->kind == NOTICE_DELIVERED) {
        deliver(world, notice);
    } else if (notice->kind == NOTICE_ACKED) {
        ack(world, notice);
    } else {
        account_other(world, notice);
    }
    if (is_traced(world)) {
        trace_notice(world, notice);
    }
}

static HistoryUse find_history_use(const void *context, MessageId message) {
    const Accounts *accounts = context;
    if (fates_copies(&accounts->fates, message) > 0) {
        return HISTORY_IN_PROGRESS;
    }
    for (EffectId effect = {0}; effect.index < accounts->ledger.effects.count; effect.index++) {
        if (ledger_is_missing(&accounts->ledger, effect, message) ||
            ledger_applications(&accounts->ledger, effect, message) > 1) {
            return HISTORY_OF_HARM;
        }
    }
    return HISTORY_NOT_NEEDED;
}

void accounts_trim(Accounts *accounts) {
    message_histories_trim(&accounts->histories, find_history_use, accounts);
}

void accounts_visit_storage(Accounts *accounts, StorageVisitor *visitor) {
    message_histories_visit_storage(&accounts->histories, visitor);
    fates_visit_storage(&accounts->fates, visitor);
    ledger_visit_storage(&accounts->ledger, visitor);
    order_visit_storage(&accounts->order, visitor);
    visit_array(visitor, &accounts->queues);
    visit_array(visitor, &accounts->retries);
    ARRAY_EACH (PagedArray, retries, &accounts->retries) {
        paged_array_visit_storage(retries, visitor);
    }
    visit_ring(visitor, &accounts->lost_copies);
}
