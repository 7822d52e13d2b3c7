#include "window/home/snapshot.h"

#include "world/view.h"

enum {
    MAX_EVENTS = 200000,
    MAX_MOMENTS = 500,
};

static SnapshotMessages messages_in_queue(const World *world, QueueId queue, CopyState state,
                                          uint32_t count) {
    SnapshotMessages messages = {.count = count};
    MessageCopy copies[MAX_SNAPSHOT_MESSAGES];
    const uint32_t listed =
        broker_queue_copies(world_broker(world), queue, state, copies, MAX_SNAPSHOT_MESSAGES);
    for (uint32_t i = 0; i < listed; i++) {
        messages.numbers[i] = scenario_message_number(world_scenario(world), copies[i].message.id);
    }
    return messages;
}

static SnapshotTrouble trouble_of_client(ClientState state) {
    return state == CLIENT_CRASHED          ? TROUBLE_CRASHED
           : state == CLIENT_DISCONNECTED   ? TROUBLE_DISCONNECTED
           : state == CLIENT_CHANNEL_CLOSED ? TROUBLE_CHANNEL_CLOSED
                                            : TROUBLE_NONE;
}

static void add_consumer(Snapshot *snapshot, const World *world) {
    const Scenario *scenario = snapshot->scenario;
    const ConsumerId consumer = {0};
    const ClientId client = client_of_consumer(scenario, consumer);
    DeliveryView held[MAX_SNAPSHOT_MESSAGES];
    const uint32_t listed = world_client_deliveries(world, consumer, held, MAX_SNAPSHOT_MESSAGES);
    snapshot->consumer = client_name(scenario, client);
    snapshot->held.count = world_consumer(world, consumer).held;
    snapshot->trouble = trouble_of_client(world_client(world, client).state);
    for (uint32_t i = 0; i < listed; i++) {
        snapshot->held.numbers[i] = scenario_message_number(scenario, held[i].message.id);
        if (held[i].threw || held[i].state == DELIVERY_HUNG) {
            snapshot->trouble = held[i].threw ? TROUBLE_EXCEPTION : TROUBLE_HUNG;
        }
    }
    InFlight frame;
    if (world_in_flight(world, client, TO_CLIENT, &frame, 1) && !frame.hangup &&
        frame.frame.method == METHOD_BASIC_DELIVER) {
        snapshot->on_the_wire =
            (SnapshotMessages){1, {scenario_message_number(scenario, frame.message)}};
    }
}

/* The first consumer and its queue, or else the first queue. */
static Snapshot snapshot_now(const World *world) {
    const Scenario *scenario = world_scenario(world);
    Snapshot snapshot = {.scenario = scenario};
    const ConsumerSpec *spec = scenario->instances.count ? scenario->instances.items->spec : NULL;
    snapshot.queue = spec && spec->queues.count ? spec->queues.items[0]
                     : scenario->queues.count   ? scenario->queues.items->queue
                                                : NULL;
    const QueueId queue =
        snapshot.queue ? broker_find_queue(world_broker(world), snapshot.queue) : NO_ID(QueueId);
    if (id_valid(queue)) {
        const QueueInfo info = broker_queue_info(world_broker(world), queue);
        snapshot.ready = messages_in_queue(world, queue, COPY_READY, info.ready);
        snapshot.unacked = messages_in_queue(world, queue, COPY_UNACKED, info.unacked);
    }
    if (spec) {
        add_consumer(&snapshot, world);
    }
    return snapshot;
}

/* Each weight is more than the sum of those after it. */
static int interest(const Snapshot *snapshot) {
    return 8 * (snapshot->trouble != TROUBLE_NONE) + 4 * (snapshot->held.count > 0) +
           2 * (snapshot->ready.count > 0) + (snapshot->on_the_wire.count > 0);
}

Snapshot snapshot_of(const Scenario *scenario) {
    ContentStore *contents = content_store_new();
    World *world = world_new(scenario, contents);
    Snapshot best = snapshot_now(world);
    for (uint32_t moments = 0; moments < MAX_MOMENTS && world_events(world) < MAX_EVENTS &&
                               !best.trouble && world_next_us(world) <= scenario->duration_us;) {
        world_step(world, NULL);
        if (world_next_us(world) > world_now_us(world)) {
            const Snapshot now = snapshot_now(world);
            best = interest(&now) > interest(&best) ? now : best;
            moments++;
        }
    }
    world_free(world);
    content_store_free(contents);
    return best;
}
