/* When and in which order messages were published, for the `age` test and `out_of_order`.
 *
 * A "stream" is the messages of one client that have the same routing key. Nearly every message has
 * the routing key that its publisher gives to all, and then it takes no memory here. */
#pragma once

#include "base/containers/hash_index.h"
#include "base/containers/paged_array.h"
#include "scenario/scenario.h"

typedef struct {
    uint32_t sender;
    const char *routing_key; /* the content store owns it */
} Stream;

typedef struct {
    PagedArray latest; /* by stream: the latest Message that has had the effect */
    uint32_t out_of_order;
    /* The first message that was out of order, and the later one that had passed it. */
    MessageId first_late;
    MessageId passed_by;
} EffectOrder;

/* A zeroed one is ready for use. */
typedef struct {
    /* Each publisher's usual stream has its PublisherId as its number. These follow. */
    ARRAY(Stream) other_streams;
    HashIndex streams_by_key;
    PagedArray stream_of;       /* by message: its position in `other_streams` plus 1, or else 0 */
    PagedArray first_published; /* by message: the time plus 1, if the scenario tests ages */
    ARRAY(EffectOrder) effects;
} PublishOrder;

/* Call this when a client sends a message that no handler has passed on. */
void order_note_publish(PublishOrder *order, const Scenario *scenario, uint32_t sender,
                        Message message, const char *routing_key);

/* Call this when the message has the effect for the first time. Returns whether a later message of
 * its stream has had it already. */
bool order_note_effect(PublishOrder *order, const Scenario *scenario, EffectId effect,
                       Message message);

uint32_t order_count_late(const PublishOrder *order, EffectId effect);

/* When any message with this id was first published. The scenario must test ages. */
Micros order_first_published_us(const PublishOrder *order, Message message);

void order_visit_storage(PublishOrder *order, StorageVisitor *visitor);
