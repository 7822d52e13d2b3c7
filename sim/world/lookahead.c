/* Each loop here reads only what those before it have fetched. */
#include "world/lookahead.h"

#include "broker/warm.h"
#include "world/state.h"

/* The queues that the upcoming events will touch. */
typedef struct {
    QueueId items[MOST_UPCOMING];
    uint32_t count;
} Queues;

/* Passes over one that has no books yet, and the same twice running. */
static void note_queue(const World *world, Queues *queues, QueueId queue) {
    if (queue.index < world->accounts.queues.count &&
        (queues->count == 0 || !id_equal(queues->items[queues->count - 1], queue))) {
        queues->items[queues->count++] = queue;
    }
}

static void fetch_queues(const World *world, const Queues *queues) {
    const Accounts *accounts = &world->accounts;
    const QueueId *end = queues->items + queues->count;
    for (const QueueId *queue = queues->items; queue < end; queue++) {
        broker_warm_queue(world->broker, *queue);
        cache_warm(&accounts->queues.items[queue->index], sizeof(QueueTally));
        cache_warm(&accounts->retries.items[queue->index], sizeof(Paged));
        cache_warm(&accounts->ledger.queues.items[queue->index], sizeof(QueueBook));
    }
    for (const QueueId *queue = queues->items; queue < end; queue++) {
        broker_warm_line(world->broker, *queue);
    }
    for (const QueueId *queue = queues->items; queue < end; queue++) {
        broker_warm_backlog(world->broker, *queue);
    }
}

static void fetch_channel(const World *world, const Client *client) {
    cache_warm(link_at(world, client->link), sizeof(Link));
    cache_warm(channel_at(world, client->channel), sizeof(Channel));
    broker_warm_channel(world->broker, client->channel);
}

static void fetch_trail(const World *world, MessageId message) {
    cache_warm(trails_find(&world->accounts.fates.trails, message), 1);
}

/* What the handler has, and what it may take next. */
static void fetch_deliveries(const World *world, Handler *handler, Queues *queues) {
    const Run run = handler_run(world, handler);
    const Holdings *holdings = &run.client->consumer.holdings;
    const Delivery *delivery = &run.first->delivery;
    fetch_trail(world, delivery->message.id);
    if (holdings->buffered > 0) {
        fetch_trail(world, holdings_first_buffered(holdings)->delivery.message.id);
    }
    broker_warm_tag(world->broker, run.client->channel, delivery->delivery_tag);
    note_queue(world, queues, delivery->queue);
}

static void fetch_handlers(const World *world, Queues *queues) {
    uint32_t ids[MOST_UPCOMING];
    Run runs[MOST_UPCOMING];
    const Run *end = runs + calendar_upcoming(&world->agenda.later, TIMER_HANDLER, ids);
    for (Run *run = runs; run < end; run++) {
        run->handler = handler_at(world, (HandlerId){ids[run - runs]});
        cache_warm(run->handler, sizeof(Handler));
    }
    for (Run *run = runs; run < end; run++) {
        run->client = client_at(world, run->handler->client);
        cache_warm(run->client, sizeof(Client));
        cache_warm(run->handler->next ? run->handler->next : run->handler->step, sizeof(Step));
    }
    for (const Run *run = runs; run < end; run++) {
        series_warm_ends(&run->client->consumer.holdings.all, sizeof(Holding));
        cache_warm(run->client->consumer.spec, sizeof(ConsumerSpec));
        fetch_channel(world, run->client);
    }
    for (const Run *run = runs; run < end; run++) {
        series_warm(&run->client->consumer.holdings.all, run->handler->first, sizeof(Holding));
        cache_warm(run->client->consumer.spec->handler.items, sizeof(Step));
        broker_warm_consumer(world->broker, run->client->channel);
    }
    for (const Run *run = runs; run < end; run++) {
        fetch_deliveries(world, run->handler, queues);
    }
}

static void fetch_publishers(const World *world, Queues *queues) {
    uint32_t ids[MOST_UPCOMING];
    const uint32_t count = calendar_upcoming(&world->agenda.later, TIMER_PUBLISH, ids);
    for (uint32_t i = 0; i < count; i++) {
        cache_warm(client_at(world, (ClientId){ids[i]}), sizeof(Client));
    }
    for (uint32_t i = 0; i < count; i++) {
        const Client *client = client_at(world, (ClientId){ids[i]});
        cache_warm(client->publisher.spec, sizeof(PublisherSpec));
        fetch_channel(world, client);
        broker_warm_route(world->broker, client->publisher.plain);
    }
    for (uint32_t i = 0; i < count; i++) {
        const Publisher *publisher = &client_at(world, (ClientId){ids[i]})->publisher;
        fetch_trail(world, (MessageId){publisher->spec->first_id.index + publisher->sent});
        note_queue(world, queues, broker_likely_target(world->broker, publisher->plain));
    }
}

WHOLE APART void lookahead(const World *world) {
    Queues queues;
    queues.count = 0;
    fetch_handlers(world, &queues);
    fetch_publishers(world, &queues);
    fetch_queues(world, &queues);
}
