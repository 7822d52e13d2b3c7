/* The lanes and bars of a sequence diagram, and which records it shows. */
#include "explain/diagram/sequence_diagram.h"

#include "explain/diagram/diagram_rows.h"

static const DiagramLane BROKER = {LANE_BROKER, 0};

static bool lane_before(DiagramLane a, DiagramLane b) {
    return a.kind != b.kind ? a.kind < b.kind : a.index < b.index;
}

uint32_t sequence_diagram_lane_position(const SequenceDiagram *sequence, DiagramLane lane) {
    uint32_t position = 0;
    while (position < sequence->lanes.count && lane_before(sequence->lanes.items[position], lane)) {
        position++;
    }
    return position;
}

static bool has_lane(const SequenceDiagram *sequence, DiagramLane lane) {
    const uint32_t position = sequence_diagram_lane_position(sequence, lane);
    return position < sequence->lanes.count && lane_equal(sequence->lanes.items[position], lane);
}

static void add_lane(SequenceDiagram *sequence, DiagramLane lane) {
    if (has_lane(sequence, lane)) {
        return;
    }
    const uint32_t position = sequence_diagram_lane_position(sequence, lane);
    array_push(&sequence->lanes, lane);
    for (uint32_t i = sequence->lanes.count - 1; i > position; i--) {
        sequence->lanes.items[i] = sequence->lanes.items[i - 1];
    }
    sequence->lanes.items[position] = lane;
}

const char *lane_name(const World *world, DiagramLane lane) {
    switch (lane.kind) {
    case LANE_BROKER:
        return "RabbitMQ";
    case LANE_QUEUE:
        return broker_queue_info(world_broker(world), (QueueId){lane.index}).name;
    case LANE_LEDGER:
        return "outside world";
    default:
        return client_name(world_scenario(world), (ClientId){lane.index});
    }
}

DiagramLane lane_of_client(const World *world, ClientId client) {
    if (!id_valid(client)) {
        return BROKER;
    }
    const bool publishes = client_target(world_scenario(world), client).kind == CLIENT_PUBLISHER;
    return (DiagramLane){publishes ? LANE_PUBLISHER : LANE_CONSUMER, client.index};
}

DiagramLane lane_of_queue(QueueId queue) {
    return id_valid(queue) ? (DiagramLane){LANE_QUEUE, queue.index} : BROKER;
}

/* Most frames name no queue, so they are drawn to the queue that their client last used. */

static DiagramLane first_peer_lane(const World *world, ClientId client) {
    const Scenario *scenario = world_scenario(world);
    const ClientTarget target = client_target(scenario, client);
    if (target.kind == CLIENT_CONSUMER) {
        const ConsumerSpec *spec = scenario->instances.items[target.first].spec;
        return spec->queues.count > 0
                   ? lane_of_queue(broker_find_queue(world_broker(world), spec->queues.items[0]))
                   : BROKER;
    }
    const PublisherSpec *spec = &scenario->publishers.items[target.first];
    const char *key = spec->properties.routing_key;
    const Content content = {.exchange = spec->exchange,
                             .routing_key = key ? key : "",
                             .body = "",
                             .headers = spec->properties.headers};
    QueueId queue = NO_ID(QueueId);
    broker_route(world_broker(world), &content, &queue, 1);
    return lane_of_queue(queue);
}

DiagramLane *lane_of_peer(SequenceDiagram *sequence, const World *world, ClientId client) {
    while (sequence->peer_lanes.count <= client.index) {
        array_push(&sequence->peer_lanes,
                   first_peer_lane(world, (ClientId){sequence->peer_lanes.count}));
    }
    return &sequence->peer_lanes.items[client.index];
}

/* Bars */

static void end_bar(SequenceDiagram *sequence, DiagramLane lane, EventNumber event, bool all) {
    ARRAY_EACH (SequenceBar, bar, &sequence->bars) {
        if (bar->until == 0 && lane_equal(bar->lane, lane)) {
            bar->until = event;
            if (!all) {
                return;
            }
        }
    }
}

static void begin_bar(SequenceDiagram *sequence, BarKind kind, DiagramLane lane,
                      EventNumber event) {
    add_lane(sequence, lane);
    array_push(&sequence->bars, (SequenceBar){kind, lane, event, 0});
}

static void mark_queue(SequenceDiagram *sequence, const Notice *notice, EventNumber event) {
    const DiagramLane lane = lane_of_queue(notice->queue);
    if (notice->kind > NOTICE_ENQUEUED && notice->kind <= NOTICE_DROPPED) {
        end_bar(sequence, lane, event, false);
    }
    if (notice->kind == NOTICE_ENQUEUED || notice->kind == NOTICE_REQUEUED) {
        begin_bar(sequence, BAR_READY, lane, event);
    } else if (notice->kind == NOTICE_DELIVERED) {
        begin_bar(sequence, BAR_UNACKED, lane, event);
    }
}

static void mark_bars(SequenceDiagram *sequence, const World *world, const EventRecord *record) {
    const DiagramLane lane = lane_of_client(world, record->client);
    if (record->kind == RECORD_CLIENT_CRASHED || record->kind == RECORD_CLIENT_STOPPED) {
        end_bar(sequence, lane, record->event, true);
    } else if (!id_equal(record->message, sequence->message)) {
        return;
    } else if (record->kind == RECORD_NOTICE) {
        mark_queue(sequence, &record->notice, record->event);
    } else if (record->kind == RECORD_HANDLER_ENDED) {
        end_bar(sequence, lane, record->event, false);
    } else if (record_is_delivery(record)) {
        begin_bar(sequence, BAR_HELD, lane, record->event);
    }
}

/* Rows */

/* A record that names no message is shown if it is about a client that is in the diagram. */
static bool belongs_in_diagram(const SequenceDiagram *sequence, const World *world,
                               const EventRecord *record) {
    if (id_valid(record->message)) {
        return id_equal(record->message, sequence->message);
    }
    if (id_valid(record->client)) {
        return has_lane(sequence, lane_of_client(world, record->client));
    }
    return sequence->lanes.count > 0;
}

void diagram_add_row(const DiagramBuilder *builder, SequenceRow row) {
    SequenceDiagram *sequence = builder->sequence;
    if (sequence->rows.count == MAX_SEQUENCE_ROWS) {
        sequence->omitted++;
        array_free(&row.label);
        return;
    }
    add_lane(sequence, row.from);
    add_lane(sequence, row.to);
    array_push(&sequence->rows, row);
}

void sequence_diagram_add(SequenceDiagram *sequence, const World *world, const EventRecord *records,
                          uint32_t count) {
    const bool whole_run = !id_valid(sequence->message);
    /* The first record is the cause of the rest, unless they are a burst of lost frames. */
    const bool shows_cause = !whole_run && event_involves(sequence->message, records, count) &&
                             records->kind != RECORD_FRAME_LOST;
    for (const EventRecord *record = records; count > 0 && record < records + count; record++) {
        if (whole_run || (shows_cause && record == records) ||
            belongs_in_diagram(sequence, world, record)) {
            diagram_add_record(
                &(DiagramBuilder){sequence, world, records, record, records + count});
        }
        if (!whole_run && sequence->omitted == 0) {
            mark_bars(sequence, world, record);
        }
    }
}

void sequence_diagram_free(SequenceDiagram *sequence) {
    ARRAY_EACH (SequenceRow, row, &sequence->rows) {
        array_free(&row->label);
    }
    array_free(&sequence->rows);
    array_free(&sequence->lanes);
    array_free(&sequence->bars);
    array_free(&sequence->peer_lanes);
}
