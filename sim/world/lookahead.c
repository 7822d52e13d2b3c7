#include "world/lookahead.h"

#include "world/state.h"

/* Each stage reads only what those before it have fetched. */
typedef void Stage(const World *world, const Handler *handler);

static void fetch_handler(const World *world, const Handler *handler) {
    (void)world;
    cache_warm(handler, sizeof *handler);
}

static void fetch_client(const World *world, const Handler *handler) {
    cache_warm(client_at(world, handler->client), sizeof(Client));
}

static void fetch_channel(const World *world, const Handler *handler) {
    const Client *client = client_at(world, handler->client);
    series_warm_ends(&client->consumer.holdings.all, sizeof(Holding));
    cache_warm(link_at(world, client->link), sizeof(Link));
    cache_warm(channel_at(world, client->channel), sizeof(Channel));
    broker_warm_channel(world->broker, client->channel);
}

static void fetch_holding(const World *world, const Handler *handler) {
    const Client *client = client_at(world, handler->client);
    series_warm(&client->consumer.holdings.all, handler->first, sizeof(Holding));
    broker_warm_consumer(world->broker, client->channel);
}

static void fetch_message(const World *world, const Handler *handler) {
    const Client *client = client_at(world, handler->client);
    const Holdings *holdings = &client->consumer.holdings;
    const Delivery *delivery = &holdings_find(holdings, handler->first)->delivery;
    cache_warm(fates_trail(&world->accounts.fates, delivery->message.id), 1);
    if (holdings->buffered > 0) {
        const MessageId next = holdings_first_buffered(holdings)->delivery.message.id;
        cache_warm(fates_trail(&world->accounts.fates, next), 1);
    }
    broker_warm_tag(world->broker, client->channel, delivery->delivery_tag);
}

typedef struct {
    uint32_t handlers[MOST_UPCOMING];
    uint32_t count;
} Upcoming;

static void run_stage(const World *world, const Upcoming *upcoming, Stage *stage) {
    for (uint32_t i = 0; i < upcoming->count; i++) {
        stage(world, handler_at(world, (HandlerId){upcoming->handlers[i]}));
    }
}

WHOLE APART void lookahead(const World *world) {
    Upcoming upcoming;
    upcoming.count = calendar_upcoming(&world->agenda.later, TIMER_HANDLER, upcoming.handlers);
    run_stage(world, &upcoming, fetch_handler);
    run_stage(world, &upcoming, fetch_client);
    run_stage(world, &upcoming, fetch_channel);
    run_stage(world, &upcoming, fetch_holding);
    run_stage(world, &upcoming, fetch_message);
}
