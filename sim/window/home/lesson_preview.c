#include "window/home/lesson_preview.h"

#include "world/view.h"

enum {
    MAX_EVENTS = 200000,
    MAX_MOMENTS = 500,
};

static PreviewMessages messages_in_queue(const World *world, QueueId queue, CopyState state,
                                         uint32_t count) {
    PreviewMessages messages = {.count = count};
    MessageCopy copies[MAX_PREVIEW_MESSAGES];
    const uint32_t listed =
        broker_queue_copies(world_broker(world), queue, state, copies, MAX_PREVIEW_MESSAGES);
    for (uint32_t i = 0; i < listed; i++) {
        messages.numbers[i] = scenario_message_number(world_scenario(world), copies[i].message.id);
    }
    return messages;
}

static PreviewTrouble trouble_of_client(ClientState state) {
    return state == CLIENT_CRASHED          ? TROUBLE_CRASHED
           : state == CLIENT_DISCONNECTED   ? TROUBLE_DISCONNECTED
           : state == CLIENT_CHANNEL_CLOSED ? TROUBLE_CHANNEL_CLOSED
                                            : TROUBLE_NONE;
}

static void add_consumer(LessonPreview *preview, const World *world) {
    const Scenario *scenario = preview->scenario;
    const ConsumerId consumer = {0};
    const ClientId client = client_of_consumer(scenario, consumer);
    DeliveryView held[MAX_PREVIEW_MESSAGES];
    const uint32_t listed = world_client_deliveries(world, consumer, held, MAX_PREVIEW_MESSAGES);
    preview->consumer = client_name(scenario, client);
    preview->held.count = world_consumer(world, consumer).held;
    preview->trouble = trouble_of_client(world_client(world, client).state);
    for (uint32_t i = 0; i < listed; i++) {
        preview->held.numbers[i] = scenario_message_number(scenario, held[i].message.id);
        if (held[i].threw || held[i].state == DELIVERY_HUNG) {
            preview->trouble = held[i].threw ? TROUBLE_EXCEPTION : TROUBLE_HUNG;
        }
    }
    InFlight frame;
    if (world_in_flight(world, client, TO_CLIENT, &frame, 1) && !frame.hangup &&
        frame.frame.method == METHOD_BASIC_DELIVER) {
        preview->on_the_wire =
            (PreviewMessages){1, {scenario_message_number(scenario, frame.message)}};
    }
}

/* The first consumer and its queue, or else the first queue. */
static LessonPreview preview_now(const World *world) {
    const Scenario *scenario = world_scenario(world);
    LessonPreview preview = {.scenario = scenario};
    const ConsumerSpec *spec = scenario->instances.count ? scenario->instances.items->spec : NULL;
    preview.queue = spec && spec->queues.count ? spec->queues.items[0]
                    : scenario->queues.count   ? scenario->queues.items->queue
                                               : NULL;
    const QueueId queue =
        preview.queue ? broker_find_queue(world_broker(world), preview.queue) : NO_ID(QueueId);
    if (id_valid(queue)) {
        const QueueInfo info = broker_queue_info(world_broker(world), queue);
        preview.ready = messages_in_queue(world, queue, COPY_READY, info.ready);
        preview.unacked = messages_in_queue(world, queue, COPY_UNACKED, info.unacked);
    }
    if (spec) {
        add_consumer(&preview, world);
    }
    return preview;
}

/* Each weight is more than the sum of those after it. */
static int interest(const LessonPreview *preview) {
    return 8 * (preview->trouble != TROUBLE_NONE) + 4 * (preview->held.count > 0) +
           2 * (preview->ready.count > 0) + (preview->on_the_wire.count > 0);
}

LessonPreview lesson_preview(const Scenario *scenario) {
    ContentStore *contents = content_store_new();
    World *world = world_new(scenario, contents);
    LessonPreview best = preview_now(world);
    for (uint32_t moments = 0; moments < MAX_MOMENTS && world_events(world) < MAX_EVENTS &&
                               !best.trouble && world_next_us(world) <= scenario->duration_us;) {
        world_step(world, NULL);
        if (world_next_us(world) > world_now_us(world)) {
            const LessonPreview now = preview_now(world);
            best = interest(&now) > interest(&best) ? now : best;
            moments++;
        }
    }
    world_free(world);
    content_store_free(contents);
    return best;
}
