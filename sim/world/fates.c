#include "world/fates.h"

#include <assert.h>
#include <string.h>

enum {
    PLACE_COUNT = FATE_DELAYED - FATE_IN_FLIGHT + 1,
    CROWDED = FATE_COUNT, /* in a trail: the message has a Crowd */
};

/* The copies in one place. Their queues are XORed together, so a lone copy's can be read. */
typedef struct {
    uint32_t copies;
    uint32_t queues;
} Huddle;

typedef struct {
    Huddle places[PLACE_COUNT];
    uint32_t holders; /* of the unacked copies, likewise */
} Crowd;

/* A place or an end; its queue if it has one; and who holds or has settled the copy, if anyone. */
typedef struct {
    Fate fate;
    QueueId queue;
    ClientId client;
} Spot;

static bool is_place(unsigned fate) {
    return fate >= FATE_IN_FLIGHT && fate <= FATE_DELAYED;
}

static uint16_t queue_plus_one(QueueId queue) {
    return (uint16_t)(queue.index + 1);
}

static Crowd *crowd_of(Fates *fates, MessageId message) {
    return paged_touch(&fates->crowds, message.index, sizeof(Crowd));
}

/* Joining and leaving differ only in the count. */
static void crowd_change(Crowd *crowd, Spot spot, int change) {
    Huddle *huddle = &crowd->places[spot.fate - FATE_IN_FLIGHT];
    assert(change > 0 || huddle->copies > 0);
    huddle->copies += (uint32_t)change;
    huddle->queues ^= queue_plus_one(spot.queue);
    crowd->holders ^= spot.fate == FATE_UNACKED ? spot.client.index : 0;
}

/* The place that speaks for a crowd: a copy in a queue says more than one on its way there. It has
 * no queue or client if several copies are there. */
static Spot crowd_spot(const Crowd *crowd) {
    Fate place = FATE_DELAYED;
    while (place > FATE_IN_FLIGHT && crowd->places[place - FATE_IN_FLIGHT].copies == 0) {
        place--;
    }
    const Huddle *huddle = &crowd->places[place - FATE_IN_FLIGHT];
    if (huddle->copies > 1) {
        return (Spot){place, NO_ID(QueueId), NO_ID(ClientId)};
    }
    return (Spot){place, {huddle->queues - 1}, {place == FATE_UNACKED ? crowd->holders : NO_INDEX}};
}

static uint32_t crowd_size(const Crowd *crowd) {
    uint32_t copies = 0;
    for (const Huddle *huddle = crowd->places; huddle < crowd->places + PLACE_COUNT; huddle++) {
        copies += huddle->copies;
    }
    return copies;
}

static void mark(Trail *trail, Spot spot) {
    trail->fate = (uint8_t)spot.fate;
    trail->queue_plus_one = queue_plus_one(spot.queue);
    if (id_valid(spot.client)) {
        trail->client = spot.client;
    }
}

static Spot trail_spot(const Trail *trail) {
    return (Spot){trail->fate, {trail->queue_plus_one - 1U}, trail->client};
}

void fates_enter(Fates *fates, MessageId message, Fate place, QueueId queue) {
    const Spot spot = {place, queue, NO_ID(ClientId)};
    Trail *trail = fates_trail(fates, message);
    if (is_place(trail->fate)) {
        crowd_change(crowd_of(fates, message), trail_spot(trail), 1);
        trail->fate = CROWDED;
    }
    if (trail->fate == CROWDED) {
        crowd_change(crowd_of(fates, message), spot, 1);
    } else {
        mark(trail, spot);
    }
}

NOINLINE static void move_in_crowd(Fates *fates, MessageId message, Fate from, Fate to,
                                   QueueId queue, ClientId client) {
    Crowd *crowd = crowd_of(fates, message);
    Trail *trail = fates_trail(fates, message);
    crowd_change(crowd, (Spot){from, from == FATE_IN_FLIGHT ? NO_ID(QueueId) : queue, client}, -1);
    if (id_valid(client)) {
        trail->client = client;
    }
    if (is_place(to)) {
        crowd_change(crowd, (Spot){to, queue, client}, 1);
    } else if (crowd_size(crowd) == 1) {
        mark(trail, crowd_spot(crowd));
        *crowd = (Crowd){0};
    }
}

void fates_move(Fates *fates, MessageId message, Fate from, Fate to, QueueId queue,
                ClientId client) {
    Trail *trail = fates_trail(fates, message);
    if (trail->fate == CROWDED) {
        move_in_crowd(fates, message, from, to, queue, client);
    } else {
        assert(trail->fate == from);
        mark(trail, (Spot){to, queue, client});
    }
}

NOINLINE static void publish_again(Fates *fates, MessageId message) {
    Repeats *repeats = fates_repeats(fates, message);
    repeats->republished++;
    repeats->dead_letter = false;
    fates_enter(fates, message, FATE_IN_FLIGHT, NO_ID(QueueId));
}

bool fates_publish(Fates *fates, MessageId message, ClientId publisher) {
    Trail *trail = trails_touch(&fates->trails, message);
    if (trail->fate != FATE_UNPUBLISHED) {
        publish_again(fates, message);
        return false;
    }
    *trail = (Trail){.copies = 1, .client = publisher, .fate = FATE_IN_FLIGHT};
    fates->published_ids++;
    return true;
}

void fates_note_forward(Fates *fates, MessageId message, ClientId consumer) {
    Forwards *forwards = paged_touch(&fates->forwards, message.index, sizeof *forwards);
    forwards->count++;
    forwards->consumers = event_tree_add_once(&fates->forwarders, forwards->consumers,
                                              &(MessageEvent){.client = consumer});
}

void fates_note_failed_publish(Fates *fates, MessageId message) {
    Forwards *forwards = paged_find(&fates->forwards, message.index, sizeof *forwards);
    if (forwards && forwards->count > 0) {
        forwards->failed = true;
    }
}

void fates_add_sibling(Fates *fates, MessageId message) {
    Fanout *fanout = paged_touch(&fates->fanouts, message.index, sizeof *fanout);
    fanout->siblings++;
}

/* NULL unless the message has siblings. */
static Fanout *find_fanout(const Fates *fates, MessageId message) {
    Fanout *fanout = paged_find(&fates->fanouts, message.index, sizeof *fanout);
    return fanout && fanout->siblings > 0 ? fanout : NULL;
}

void fates_note_reason(Fates *fates, MessageId message, QueueId queue, Reason reason) {
    fates_trail(fates, message)->reason = (uint8_t)reason;
    Fanout *fanout = find_fanout(fates, message);
    if (fanout) {
        fanout->reason_plus_one = queue_plus_one(queue);
    }
}

void fates_note_loss(Fates *fates, MessageId message, CopyLoss loss) {
    fates_note_reason(fates, message, loss.queue, loss.reason);
    Fanout *fanout = find_fanout(fates, message);
    if (fanout) {
        fanout->lost_plus_one = queue_plus_one(loss.queue);
        fanout->lost_fate = (uint16_t)loss.fate;
        fanout->lost_reason = (uint16_t)loss.reason;
    }
}

static Repeats repeats_of(const Fates *fates, MessageId message) {
    const Repeats *repeats = paged_find(&fates->repeats, message.index, sizeof *repeats);
    return repeats ? *repeats : (Repeats){0};
}

uint32_t fates_copies(const Fates *fates, MessageId message) {
    return trails_find(&fates->trails, message)->copies;
}

/* A reason that is about a sibling is not told of this copy; a loss that is this copy's, not twice.
 */
static void view_siblings(MessageView *view, const Fanout *fanout) {
    view->siblings = fanout->siblings;
    if (fanout->reason_plus_one != queue_plus_one(view->queue)) {
        view->reason = REASON_NONE;
        view->fate = view->fate == FATE_DEAD_LETTERED ? FATE_READY : view->fate;
    }
    const CopyLoss lost = {fanout->lost_fate, fanout->lost_reason, {fanout->lost_plus_one - 1U}};
    if (lost.fate != view->fate || !id_equal(lost.queue, view->queue)) {
        view->lost_sibling = lost;
    }
}

MessageView fates_view(const Fates *fates, MessageId message) {
    const Trail *trail = trails_find(&fates->trails, message);
    if (trail->fate == FATE_UNPUBLISHED) {
        return (MessageView){.queue = NO_ID(QueueId), .client = NO_ID(ClientId)};
    }
    const Spot spot = trail->fate == CROWDED
                          ? crowd_spot(paged_at(&fates->crowds, message.index, sizeof(Crowd)))
                          : trail_spot(trail);
    const Repeats repeats = repeats_of(fates, message);
    MessageView view = {
        .fate = spot.fate == FATE_READY && repeats.dead_letter ? FATE_DEAD_LETTERED : spot.fate,
        .reason = trail->reason,
        .queue = spot.queue,
        .client = spot.fate == FATE_UNACKED ? spot.client : trail->client,
        .deliveries = trail->deliveries,
        .requeues = repeats.requeues,
        .published = repeats.republished + 1,
    };
    const Forwards *forwards = paged_find(&fates->forwards, message.index, sizeof *forwards);
    if (forwards) {
        view.forwards = forwards->count;
        view.forward_failed = forwards->failed;
        view.forwarders = forwards->consumers;
    }
    const Fanout *fanout = find_fanout(fates, message);
    if (fanout) {
        view_siblings(&view, fanout);
    }
    return view;
}

static bool same_item(const Paged *table, MessageId a, MessageId b, size_t item_bytes) {
    if (table->count == 0) {
        return true;
    }
    const void *one = paged_find(table, a.index, item_bytes);
    const void *other = paged_find(table, b.index, item_bytes);
    return one && other ? memcmp(one, other, item_bytes) == 0 : one == other;
}

bool fates_alike(const Fates *fates, MessageId a, MessageId b) {
    return same_item(&fates->repeats, a, b, sizeof(Repeats)) &&
           same_item(&fates->forwards, a, b, sizeof(Forwards)) &&
           same_item(&fates->fanouts, a, b, sizeof(Fanout));
}

bool trail_alike(const Trail *a, const Trail *b) {
    return a->fate != CROWDED && a->deliveries == b->deliveries && a->copies == b->copies &&
           a->queue_plus_one == b->queue_plus_one && a->fate == b->fate && a->reason == b->reason;
}

void fates_walk(Fates *fates, Walk *walk) {
    trails_walk(&fates->trails, walk);
    paged_walk(&fates->repeats, walk);
    paged_walk(&fates->fanouts, walk);
    paged_walk(&fates->crowds, walk);
    paged_walk(&fates->forwards, walk);
    event_tree_walk(&fates->forwarders, walk);
}
