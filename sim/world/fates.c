#include "world/fates.h"

#include <assert.h>
#include <string.h>

#include "base/number.h"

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
} Crowd;

static bool is_place(unsigned fate) {
    return fate >= FATE_IN_FLIGHT && fate <= FATE_DELAYED;
}

static uint16_t queue_plus_one(QueueId queue) {
    return (uint16_t)(queue.index + 1);
}

static Crowd *crowd_of(Fates *fates, MessageId message) {
    return paged_touch(&fates->crowds, message.index, sizeof(Crowd));
}

static void crowd_join(Crowd *crowd, unsigned place, uint16_t queue) {
    crowd->places[place - FATE_IN_FLIGHT].copies++;
    crowd->places[place - FATE_IN_FLIGHT].queues ^= queue;
}

/* The place that speaks for a crowd: a copy in a queue says more than one on its way there. */
static Fate crowd_place(const Crowd *crowd) {
    Fate place = FATE_DELAYED;
    while (place > FATE_IN_FLIGHT && crowd->places[place - FATE_IN_FLIGHT].copies == 0) {
        place--;
    }
    return place;
}

static void crowd_leave(Crowd *crowd, Trail *trail, Fate place, uint16_t queue) {
    Huddle *left = &crowd->places[place - FATE_IN_FLIGHT];
    assert(left->copies > 0);
    left->copies--;
    left->queues ^= queue;
    uint32_t copies = 0;
    for (const Huddle *huddle = crowd->places; huddle < crowd->places + PLACE_COUNT; huddle++) {
        copies += huddle->copies;
    }
    if (copies == 1) {
        trail->fate = (uint8_t)crowd_place(crowd);
        trail->queue_plus_one = (uint16_t)crowd->places[trail->fate - FATE_IN_FLIGHT].queues;
        *crowd = (Crowd){0};
    }
}

static void mark(Trail *trail, Spot spot) {
    trail->fate = (uint8_t)spot.fate;
    trail->queue_plus_one = queue_plus_one(spot.queue);
}

void fates_enter(Fates *fates, MessageId message, Spot spot) {
    Trail *trail = fates_trail(fates, message);
    if (is_place(trail->fate)) {
        crowd_join(crowd_of(fates, message), trail->fate, trail->queue_plus_one);
        trail->fate = CROWDED;
    }
    if (trail->fate == CROWDED) {
        crowd_join(crowd_of(fates, message), spot.fate, queue_plus_one(spot.queue));
    } else {
        mark(trail, spot);
    }
}

APART static void move_in_crowd(Fates *fates, MessageId message, Spot from, Spot to) {
    crowd_leave(crowd_of(fates, message), fates_trail(fates, message), from.fate,
                queue_plus_one(from.queue));
    if (is_place(to.fate)) {
        fates_enter(fates, message, to);
    }
}

void fates_move(Fates *fates, MessageId message, Spot from, Spot to) {
    Trail *trail = fates_trail(fates, message);
    if (trail->fate == CROWDED) {
        move_in_crowd(fates, message, from, to);
    } else {
        assert(trail->fate == from.fate);
        mark(trail, to);
    }
}

APART static void publish_again(Fates *fates, MessageId message) {
    Repeats *repeats = fates_repeats(fates, message);
    repeats->republished++;
    repeats->dead_letter = false;
    fates_enter(fates, message, ON_ITS_WAY);
}

void fates_publish(Fates *fates, MessageId message, ClientId publisher) {
    Trail *trail = paged_touch(&fates->trails, message.index, sizeof *trail);
    if (trail->fate == FATE_UNPUBLISHED) {
        trail->client = publisher;
        mark(trail, ON_ITS_WAY);
        fates->published_ids++;
        fates->id_limit = MAX(fates->id_limit, message.index + 1);
    } else {
        publish_again(fates, message);
    }
}

static Repeats repeats_of(const Fates *fates, MessageId message) {
    const Repeats *repeats = paged_find(&fates->repeats, message.index, sizeof *repeats);
    return repeats ? *repeats : (Repeats){0};
}

uint32_t fates_attempt(const Fates *fates, MessageId message) {
    const Repeats repeats = repeats_of(fates, message);
    return repeats.requeues + repeats.republished + repeats.deaths;
}

uint32_t fates_copies(const Fates *fates, MessageId message) {
    const Trail *trail = paged_find(&fates->trails, message.index, sizeof *trail);
    return trail ? trail->copies : 0;
}

MessageView fates_view(const Fates *fates, MessageId message) {
    const Trail *trail = paged_find(&fates->trails, message.index, sizeof *trail);
    if (!trail || trail->fate == FATE_UNPUBLISHED) {
        return (MessageView){.queue = NO_ID(QueueId), .client = NO_ID(ClientId)};
    }
    const Repeats repeats = repeats_of(fates, message);
    MessageView view = {
        .fate = trail->fate,
        .reason = trail->reason,
        .queue = {trail->queue_plus_one - 1U},
        .client = trail->client,
        .deliveries = trail->deliveries,
        .requeues = repeats.requeues,
        .published = repeats.republished + 1,
    };
    if (trail->fate == CROWDED) {
        const Crowd *crowd = paged_find(&fates->crowds, message.index, sizeof *crowd);
        view.fate = crowd_place(crowd);
        const Huddle *huddle = &crowd->places[view.fate - FATE_IN_FLIGHT];
        view.queue.index = huddle->copies == 1 ? huddle->queues - 1 : NO_INDEX;
    }
    if (view.fate == FATE_READY && repeats.dead_letter) {
        view.fate = FATE_DEAD_LETTERED;
    }
    return view;
}

bool fates_alike(const Fates *fates, MessageId published, MessageId other) {
    const Trail *a = fates_trail(fates, published);
    const Trail *b = paged_find(&fates->trails, other.index, sizeof *b);
    if (!b || a->fate == CROWDED || a->deliveries != b->deliveries || a->copies != b->copies ||
        a->queue_plus_one != b->queue_plus_one || a->fate != b->fate || a->reason != b->reason) {
        return false;
    }
    const Repeats repeats[] = {repeats_of(fates, published), repeats_of(fates, other)};
    return fates->repeats.count == 0 || memcmp(&repeats[0], &repeats[1], sizeof(Repeats)) == 0;
}

void fates_walk(Fates *fates, Walk *walk) {
    paged_walk(&fates->trails, walk);
    paged_walk(&fates->repeats, walk);
    paged_walk(&fates->crowds, walk);
}
