/* Stopping the broker and starting it again: what survives, and in what state. */
#include "base/memory.h"
#include "base/min_max.h"
#include "broker/channel/channel.h"
#include "broker/output.h"
#include "broker/queue/queue.h"
#include "broker/routing/route_cache.h"

typedef struct {
    Broker *broker;
    Queue *queue;
    uint32_t first_unwritten; /* the sequence from which a crash loses messages */
    bool clean;
} QueueRecovery;

/* After a crash a classic queue cannot tell which messages it had delivered, and flags them all. */
static bool survives(QueueEntry *entry, void *context) {
    const QueueRecovery *recovery = context;
    Broker *broker = recovery->broker;
    const bool classic = recovery->queue->type == QUEUE_CLASSIC;
    const bool kept =
        !classic || content_get(broker->config.contents, entry->message.content)->persistent;
    const bool written = entry->sequence < recovery->first_unwritten || entry->redelivered;
    if (!kept || !written) {
        const RemovedCopy removed =
            queue_account_removal(broker, recovery->queue, *entry, COPY_READY);
        output_add_copy_notice(broker, NOTICE_DROPPED, recovery->queue, &removed, REASON_RESTART);
        return false;
    }
    entry->redelivered |= classic && !recovery->clean;
    if (classic && broker->traits->classic.counts_failures) {
        /* Such a queue stores only the failure count, so it forgets a plain nack. */
        entry->failures = recovery->clean ? entry->failures : 1;
        entry->redelivered = entry->failures > 0;
    }
    return true;
}

static void recover_queues(Broker *broker, bool clean) {
    QueueRecovery *recoveries = memory_new((broker->queues.count + 1) * sizeof *recoveries);
    ARRAY_EACH (Queue, queue, &broker->queues) {
        recoveries[queue->id.index] = (QueueRecovery){broker, queue, UINT32_MAX, clean};
    }
    for (uint32_t i = 0; !clean && i < broker->writes.count; i++) {
        const DiskWrite *write = ring_at(&broker->writes, i);
        uint32_t *first = &recoveries[write->queue.index].first_unwritten;
        *first = write->done_us > broker->now_us ? MIN(*first, write->sequence) : *first;
    }
    ring_clear(&broker->writes);
    ARRAY_EACH (Queue, queue, &broker->queues) {
        if (queue->exists && queue->durable) {
            backlog_filter(&queue->backlog, survives, &recoveries[queue->id.index]);
            queue->first_unsent = queue->arrivals;
        } else if (queue->exists) {
            queue_delete(broker, queue, REASON_RESTART);
        }
    }
    free(recoveries);
}

void broker_stop(Broker *broker, bool clean, Micros now_us) {
    broker->now_us = now_us;
    broker->running = false;
    broker->crashed = !clean;
    const CloseReply reply = close_reply(broker->config.contents, CONNECTION_FORCED, 0,
                                         "broker forced connection closure with reason 'shutdown'");
    for (ConnectionId id = {0}; id.index < broker->connections.count; id.index++) {
        const Connection *connection = connection_at(broker, id);
        const Frame close = {METHOD_CONNECTION_CLOSE, connection->control_channel, .reply = reply};
        if (connection->open) {
            connection_end(broker, id, clean && id_valid(close.channel) ? &close : NULL,
                           REASON_RESTART);
        }
    }
    ring_clear(&broker->confirms);
    broker_timer_set(broker, &broker->confirm_timer, NEVER);
    deferred_actions_run(broker);
    recover_queues(broker, clean);
    ARRAY_EACH (Exchange, exchange, &broker->router.exchanges) {
        if (exchange->exists && !exchange->durable && broker->traits->transient_exchanges) {
            router_remove(&broker->router, exchange);
        }
    }
    route_cache_clear(&broker->routes);
    reader_finish_pending_work(broker);
}

void broker_start(Broker *broker, Micros now_us) {
    broker->now_us = now_us;
    broker->running = true;
    broker->crashed = false;
    ARRAY_EACH (Queue, queue, &broker->queues) {
        if (queue->exists) {
            queue->started_us = now_us;
            queue->had_consumers = false;
            queue_mark_used(broker, queue);
            queue->operations->refresh(broker, queue);
        }
    }
    reader_finish_pending_work(broker);
}
