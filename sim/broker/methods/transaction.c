/* tx.select, tx.commit and tx.rollback. A transaction holds back publishes, acks, nacks and
 * rejects. They are checked when they arrive, and a message stays Unacked until its ack is
 * committed. */
#include "base/random.h"
#include "broker/channel/channel.h"
#include "broker/methods/methods.h"
#include "broker/output.h"
#include "broker/routing/route_cache.h"

void on_tx_select(Broker *broker, Channel *channel, const MethodArguments *request) {
    if (channel->confirming) {
        channel_fail(broker, channel, PRECONDITION_FAILED, "cannot switch from confirm to tx mode");
        return;
    }
    channel->transactional = true;
    channel->reads_directly = false;
    output_send_ok(broker, channel, request, METHOD_TX_SELECT_OK, (OkReply){0});
}

static void add_publish(Broker *broker, Channel *channel, Frame frame) {
    const Route *route = publish_check(broker, channel, &frame);
    if (!route) {
        return;
    }
    Transaction *transaction = &channel->transaction;
    broker->uncommitted_publishes++;
    array_push(&transaction->publishes,
               (TransactionPublish){frame.publish, route->history, route->count});
    for (uint32_t i = 0; i < route->count; i++) {
        const Queue *queue = route_target(broker, route, i);
        array_push(&transaction->targets, (TransactionTarget){queue->id, queue->age});
    }
}

/* Whether the tag is outstanding, and the transaction has not settled it. */
static bool can_settle(const Channel *channel, uint64_t delivery_tag) {
    const Transaction *transaction = &channel->transaction;
    HashProbe probe = {.hash = hash_mix(0, delivery_tag)};
    while (hash_index_next(&transaction->settlements_by_tag, &probe)) {
        if (transaction->settlements.items[probe.position].delivery_tag == delivery_tag) {
            return false;
        }
    }
    return delivery_tags_find(&channel->tags, delivery_tag) != NULL;
}

static void add_tag(Transaction *transaction, TransactionSettlement how, uint32_t delivery_tag) {
    how.delivery_tag = delivery_tag;
    hash_index_add(&transaction->settlements_by_tag, hash_mix(0, delivery_tag),
                   transaction->settlements.count);
    array_push(&transaction->settlements, how);
}

/* Adds to `out` the channel's tags up to `last` that can still be settled. */
static void add_tags_up_to(const Channel *channel, TransactionSettlement how, uint64_t last,
                           Transaction *out) {
    for (uint32_t i = 0; i < channel->tags.length; i++) {
        const Unacked *unacked = sequence_map_at(&channel->tags, i, sizeof *unacked);
        if (unacked->tag.number > last) {
            break;
        }
        if (can_settle(channel, unacked->tag.number)) {
            add_tag(out, how, unacked->tag.number);
        }
    }
}

static void add_settlement(Broker *broker, Channel *channel, const Frame *frame) {
    const uint64_t tag = frame->settlement.delivery_tag;
    const bool multiple = frame->settlement.multiple && frame->method != METHOD_BASIC_REJECT;
    const TransactionSettlement how = frame->method == METHOD_BASIC_ACK
                                          ? (TransactionSettlement){.action = SETTLE_ACK}
                                          : nack_settlement(frame);
    if (!can_settle(channel, tag) && !(multiple && tag == 0)) {
        fail_unknown_tag(broker, channel, tag);
    } else if (multiple) {
        add_tags_up_to(channel, how, tag ? tag : UINT64_MAX, &channel->transaction);
    } else {
        add_tag(&channel->transaction, how, (uint32_t)tag);
    }
}

bool transaction_takes(Broker *broker, Channel *channel, const Frame *frame) {
    const bool settles = frame->method == METHOD_BASIC_ACK || frame->method == METHOD_BASIC_NACK ||
                         frame->method == METHOD_BASIC_REJECT;
    if (settles) {
        add_settlement(broker, channel, frame);
    } else if (frame->method == METHOD_BASIC_PUBLISH) {
        add_publish(broker, channel, *frame);
    }
    return settles || frame->method == METHOD_BASIC_PUBLISH;
}

void transaction_visit_storage(Transaction *transaction, StorageVisitor *visitor) {
    visit_array(visitor, &transaction->publishes);
    visit_array(visitor, &transaction->targets);
    visit_array(visitor, &transaction->settlements);
    visit_array(visitor, &transaction->settlements_by_tag.cells);
}

static void clear(Broker *broker, Transaction *transaction) {
    broker->uncommitted_publishes -= transaction->publishes.count;
    StorageVisitor visitor = {.action = STORAGE_FREE};
    transaction_visit_storage(transaction, &visitor);
    storage_visitor_end(&visitor);
    *transaction = (Transaction){0};
}

void transaction_recover(Broker *broker, Channel *channel) {
    Transaction rest = {0};
    add_tags_up_to(channel, (TransactionSettlement){0, SETTLE_REQUEUE, REASON_RECOVER}, UINT64_MAX,
                   &rest);
    if (rest.settlements.count > 0) {
        settle_tags(broker, channel, rest.settlements.items, rest.settlements.count);
    }
    clear(broker, &rest);
}

void transaction_discard(Broker *broker, Channel *channel, MoveReason reason) {
    ARRAY_EACH (const TransactionPublish, held, &channel->transaction.publishes) {
        output_add_refusal_notice(
            broker, &(Frame){METHOD_BASIC_PUBLISH, channel->id, .publish = held->publish}, reason);
    }
    clear(broker, &channel->transaction);
}

static bool is_transactional(Broker *broker, Channel *channel) {
    if (!channel->transactional) {
        channel_fail(broker, channel, PRECONDITION_FAILED, "channel is not transactional");
    }
    return channel->transactional;
}

void on_tx_rollback(Broker *broker, Channel *channel, const MethodArguments *request) {
    if (is_transactional(broker, channel)) {
        transaction_discard(broker, channel, REASON_ROLLBACK);
        output_send_ok(broker, channel, request, METHOD_TX_ROLLBACK_OK, (OkReply){0});
    }
}

/* A queue that has been deleted since the publish gets nothing. */
static PublishResult commit_publishes(Broker *broker, Channel *channel) {
    PublishResult all = {0};
    QueueIds *queues = &broker->routes.targets;
    uint32_t next_target = 0;
    ARRAY_EACH (const TransactionPublish, held, &channel->transaction.publishes) {
        Route route = {.first = queues->count, .history = held->history};
        for (uint32_t i = 0; i < held->target_count; i++) {
            const TransactionTarget target = channel->transaction.targets.items[next_target++];
            const Queue *queue = queue_at(broker, target.queue);
            if (queue->exists && queue->age == target.age) {
                array_push(queues, target.queue);
                route.count++;
            }
        }
        const Frame frame = {METHOD_BASIC_PUBLISH, channel->id, .publish = held->publish};
        const PublishResult result = publish_along(broker, channel, &frame, &route);
        all.refused |= result.refused;
        all.writing |= result.writing;
        queues->count = route.first;
    }
    return all;
}

static int compare_tags(const void *a, const void *b) {
    const uint32_t first = ((const TransactionSettlement *)a)->delivery_tag;
    const uint32_t second = ((const TransactionSettlement *)b)->delivery_tag;
    return (first > second) - (first < second);
}

/* Settlements of one kind that follow each other are applied together, in the order of delivery. */
static void commit_settlements(Broker *broker, Channel *channel) {
    TransactionSettlement *tags = channel->transaction.settlements.items;
    const uint32_t count = channel->transaction.settlements.count;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && tags[end].action == tags[first].action &&
               tags[end].reason == tags[first].reason) {
            end++;
        }
        stable_sort(&tags[first], end - first, sizeof *tags, compare_tags);
        settle_tags(broker, channel, &tags[first], end - first);
    }
}

/* A commit is not atomic. If a full queue refuses one message, all the rest still happens. */
void on_tx_commit(Broker *broker, Channel *channel, const MethodArguments *request) {
    if (!is_transactional(broker, channel)) {
        return;
    }
    const PublishResult result = commit_publishes(broker, channel);
    if (!result.refused && !result.writing) {
        output_send_ok(broker, channel, request, METHOD_TX_COMMIT_OK, (OkReply){0});
    }
    commit_settlements(broker, channel);
    clear(broker, &channel->transaction);
    if (result.refused) {
        channel_fail(broker, channel, PRECONDITION_FAILED, "partial tx completion");
    } else if (result.writing) {
        confirm_when_written(broker, channel, 0);
    }
}
