/* What sequence.c and drawing.c have in common. */
#pragma once

#include "explain/sequence.h"

/* One record of an event, on its way into a diagram. */
typedef struct {
    Sequence *sequence;
    const World *world;
    const Record *first; /* of the event */
    const Record *record;
    const Record *end;
} Drawing;

/* Adds the record's rows, if it has any. */
void draw_record(const Drawing *drawing);

/* Takes over the row's label. */
void drawing_keep(const Drawing *drawing, SequenceRow row);

/* For none, these give the broker's lane. */
Lane lane_of_client(const World *world, ClientId client);
Lane lane_of_queue(QueueId queue);

/* The lane that the client's frames go to. Valid until the next call. */
Lane *partner_of(Sequence *sequence, const World *world, ClientId client);
