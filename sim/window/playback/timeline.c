#include "window/playback/timeline.h"

#include "base/min_max.h"
#include "world/view.h"

enum {
    MAX_DELIVERIES_READ = 32
};

/* A lane at one moment. `due_us` is 0 or NEVER for a deadline that does not run. */
typedef struct {
    Stretch stretch;
    Micros due_us[DEADLINE_KIND_COUNT];
} LaneState;

static Activity activity_of(ClientState state, ConsumerView consumer) {
    if (consumer.running) {
        return consumer.hung == consumer.running ? ACTIVITY_HUNG : ACTIVITY_BUSY;
    }
    switch (state) {
    case CLIENT_NOT_STARTED:
        return ACTIVITY_NONE;
    case CLIENT_CRASHED:
        return ACTIVITY_CRASHED;
    case CLIENT_STOPPED:
        return ACTIVITY_STOPPED;
    case CLIENT_DISCONNECTED:
        return ACTIVITY_DISCONNECTED;
    case CLIENT_CHANNEL_CLOSED:
        return ACTIVITY_CHANNEL_CLOSED;
    default:
        return consumer.held > consumer.stale ? ACTIVITY_HOLDING : ACTIVITY_IDLE;
    }
}

/* A stretch is about the oldest delivery that is running, or else about the only one held. */
static void name_delivery(Stretch *stretch, const World *world, ConsumerId id, ConsumerView view) {
    DeliveryView held[MAX_DELIVERIES_READ];
    const uint32_t count =
        world_client_deliveries(world, id, held, MIN(view.abandoned + 1, MAX_DELIVERIES_READ));
    for (const DeliveryView *one = held; one < held + count; one++) {
        if (view.held == 1 || one->state == DELIVERY_RUNNING || one->state == DELIVERY_HUNG) {
            stretch->message = view.running > 1 ? NO_ID(MessageId) : one->message.id;
            stretch->delivery_tag = one->delivery_tag;
            stretch->stale = one->stale;
            return;
        }
    }
}

static bool continues(const Stretch *last, const Stretch *next) {
    return last->activity == next->activity && last->delivery_tag == next->delivery_tag &&
           id_equal(last->message, next->message) && last->handlers == next->handlers &&
           last->stale == next->stale;
}

static LaneState worker_state(const World *world, const TimelineLane *lane) {
    const Scenario *scenario = world_scenario(world);
    const ConsumerId id = {lane->index};
    const ClientView client = world_client(world, client_of_consumer(scenario, id));
    const ConsumerView view = world_consumer(world, id);
    const ChannelInfo channel = broker_channel_info(world_broker(world), client.channel);
    LaneState state = {
        .stretch = {activity_of(client.state, view), NO_ID(MessageId), .handlers = view.running}};
    if (view.running || state.stretch.activity == ACTIVITY_HOLDING) {
        name_delivery(&state.stretch, world, id, view);
    }
    state.stretch.stale |= view.running && !channel.open; /* before the worker notices, too */
    if (channel.open && channel.unacked) {
        state.due_us[DEADLINE_ACK] = channel.overdue_us;
        state.due_us[DEADLINE_CHECK] =
            channel.timeout_us > channel.overdue_us ? channel.timeout_us : NEVER;
    }
    state.due_us[DEADLINE_HEARTBEAT] = client.heartbeat_ends_us;
    state.due_us[DEADLINE_BATCH] = view.flush_us;

    /* With one handler at a time, a stretch begins when its handler does. */
    const ConsumerSpec *spec = scenario->instances.items[id.index].spec;
    if (view.running && spec->concurrency == 1 && spec->handler_timeout_us != NEVER) {
        const bool same = lane->stretches.count &&
                          array_last(&lane->stretches)->handlers == view.running &&
                          array_last(&lane->stretches)->delivery_tag == state.stretch.delivery_tag;
        state.due_us[DEADLINE_HANDLER] = same ? lane->running[DEADLINE_HANDLER].due_us
                                              : world_now_us(world) + spec->handler_timeout_us;
    }
    return state;
}

static LaneState queue_state(const World *world, QueueId queue) {
    LaneState state = {.stretch.message = NO_ID(MessageId)};
    const Broker *broker = world_broker(world);
    MessageCopy copy;
    if ((broker_queue_copies(broker, queue, COPY_DELAYED, &copy, 1) ||
         broker_queue_copies(broker, queue, COPY_READY, &copy, 1)) &&
        copy.due_us != NEVER) {
        state.stretch = (Stretch){ACTIVITY_WAITING, .message = copy.message.id};
        state.due_us[copy.state == COPY_DELAYED ? DEADLINE_RETRY : DEADLINE_EXPIRY] = copy.due_us;
    }
    return state;
}

static void extend_last_stretch(TimelineLane *lane, Micros now_us) {
    if (lane->stretches.count) {
        Stretch *last = array_last(&lane->stretches);
        last->until_us = now_us;
        last->busy_us = last->activity == ACTIVITY_BUSY ? now_us - last->from_us : 0;
    }
}

/* Two neighbours that are both too short to see become one, so a lane's size has a limit. */
static void merge_short_stretches(TimelineLane *lane, Micros shortest_us) {
    if (lane->stretches.count < 2) {
        return;
    }
    const Stretch *last = array_last(&lane->stretches);
    Stretch *before = array_last(&lane->stretches) - 1;
    if (last->until_us - last->from_us < shortest_us &&
        before->until_us - before->from_us < shortest_us) {
        const Micros busy_us = before->busy_us + last->busy_us;
        *before = (Stretch){busy_us ? ACTIVITY_BUSY : MAX(before->activity, last->activity),
                            NO_ID(MessageId), .from_us = before->from_us,
                            .until_us = last->until_us, .busy_us = busy_us};
        lane->stretches.count--;
    }
}

static void end_deadline(TimelineLane *lane, Deadline deadline, Micros until_us) {
    const uint32_t most = until_us >= deadline.due_us ? MAX_LANE_DEADLINES : MAX_LANE_DEADLINES / 2;
    if (deadline.due_us && (lane->deadlines.count < most || until_us == NEVER)) {
        deadline.until_us = until_us;
        array_push(&lane->deadlines, deadline);
    }
}

static void observe_lane(TimelineLane *lane, const World *world, Micros shortest_us) {
    const Micros now_us = world_now_us(world);
    LaneState state =
        lane->is_queue ? queue_state(world, (QueueId){lane->index}) : worker_state(world, lane);
    extend_last_stretch(lane, now_us);
    if (lane->stretches.count ? !continues(array_last(&lane->stretches), &state.stretch)
                              : state.stretch.activity != ACTIVITY_NONE) {
        merge_short_stretches(lane, shortest_us);
        state.stretch.from_us = state.stretch.until_us = now_us;
        array_push(&lane->stretches, state.stretch);
    }
    for (DeadlineKind kind = 0; kind < DEADLINE_KIND_COUNT; kind++) {
        const Micros due_us = state.due_us[kind] == NEVER ? 0 : state.due_us[kind];
        if (due_us != lane->running[kind].due_us) {
            end_deadline(lane, lane->running[kind], now_us);
            lane->running[kind] = (Deadline){kind, due_us, now_us, NEVER};
        }
    }
}

static void begin_reading(Timeline *timeline, const PageRun *run) {
    const Scenario *scenario = run->scenario;
    timeline->contents = content_store_new();
    timeline->world = page_run_new_world(run, timeline->contents);
    for (uint32_t i = 0; i < MIN(scenario->instances.count, MAX_WORKER_LANES); i++) {
        array_push(&timeline->lanes, (TimelineLane){scenario->instances.items[i].name, false, i,
                                                    .finished_us = NEVER});
    }
    for (uint32_t i = 0; i < MIN(scenario->queues.count, MAX_QUEUE_LANES); i++) {
        array_push(&timeline->lanes,
                   (TimelineLane){scenario->queues.items[i].queue, true, i, .finished_us = NEVER});
    }
}

static void free_world(Timeline *timeline) {
    if (timeline->world) {
        world_free(timeline->world);
        content_store_free(timeline->contents);
    }
    timeline->world = NULL;
    timeline->contents = NULL;
}

static void end_reading(Timeline *timeline, Micros end_us) {
    const bool all_done = broker_messages_held(world_broker(timeline->world)) == 0;
    ARRAY_EACH (TimelineLane, lane, &timeline->lanes) {
        extend_last_stretch(lane, end_us);
        for (DeadlineKind kind = 0; kind < DEADLINE_KIND_COUNT; kind++) {
            end_deadline(lane, lane->running[kind], NEVER);
        }
        ARRAY_EACH (const Stretch, stretch, &lane->stretches) {
            if (all_done && stretch->activity == ACTIVITY_BUSY) {
                lane->finished_us =
                    stretch == array_last(&lane->stretches) ? NEVER : stretch->until_us;
            }
        }
    }
    timeline->read_us = end_us;
    timeline->done = true;
    free_world(timeline);
}

bool timeline_read_some(Timeline *timeline, const PageRun *run, Budget *budget) {
    if (!timeline->done && !timeline->world) {
        begin_reading(timeline, run);
    }
    while (!timeline->done && budget->events > 0) {
        World *world = timeline->world;
        const bool at_end = world_events(world) >= run->end || world_next_us(world) > run->end_us;
        const bool cut_short =
            world_events(world) >= MAX_TIMELINE_READ_EVENTS || world_limit_reached(world);
        /* A state that lasts no time has no width. */
        if (at_end || world_next_us(world) > world_now_us(world)) {
            ARRAY_EACH (TimelineLane, lane, &timeline->lanes) {
                observe_lane(lane, world, run->end_us / TIMELINE_RESOLUTION);
            }
            timeline->read_us = world_now_us(world);
            budget_spend(budget, timeline->lanes.count);
        }
        if (at_end || cut_short) {
            end_reading(timeline, cut_short ? world_now_us(world) : run->end_us);
        } else {
            world_step(world, NULL);
            budget_spend(budget, 1);
        }
    }
    return timeline->done;
}

void timeline_free(Timeline *timeline) {
    free_world(timeline);
    ARRAY_EACH (TimelineLane, lane, &timeline->lanes) {
        array_free(&lane->stretches);
        array_free(&lane->deadlines);
    }
    array_free(&timeline->lanes);
    *timeline = (Timeline){0};
}

double timeline_busy_share(const TimelineLane *lane, Micros now_us) {
    double busy_us = 0;
    double all_us = 0;
    ARRAY_EACH (const Stretch, stretch, &lane->stretches) {
        const Micros passed_us = MIN(stretch->until_us, now_us) - stretch->from_us;
        if (passed_us > 0 && stretch->activity != ACTIVITY_NONE) {
            all_us += (double)passed_us;
            busy_us += (double)passed_us * (double)stretch->busy_us /
                       (double)(stretch->until_us - stretch->from_us);
        }
    }
    return all_us > 0 ? busy_us / all_us : 0;
}
