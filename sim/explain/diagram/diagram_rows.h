/* What sequence_diagram.c and diagram_rows.c have in common. */
#pragma once

#include "explain/diagram/sequence_diagram.h"

/* One record of an event, on its way into a diagram. */
typedef struct {
    SequenceDiagram *sequence;
    const World *world;
    const EventRecord *first; /* of the event */
    const EventRecord *record;
    const EventRecord *end;
} DiagramBuilder;

/* Adds the record's rows, if it has any. */
void diagram_add_record(const DiagramBuilder *builder);

/* Takes over the row's label. */
void diagram_add_row(const DiagramBuilder *builder, SequenceRow row);

static inline bool lane_equal(DiagramLane a, DiagramLane b) {
    return a.kind == b.kind && a.index == b.index;
}

/* For none, these give the broker's lane. */
DiagramLane lane_of_client(const World *world, ClientId client);
DiagramLane lane_of_queue(QueueId queue);

/* The lane that the client's frames go to. Valid until the next call. */
DiagramLane *lane_of_peer(SequenceDiagram *sequence, const World *world, ClientId client);
