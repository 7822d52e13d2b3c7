#include "world/accounts/fates.h"

#include <assert.h>
#include <string.h>

enum {
    PLACE_COUNT = FATE_DELAYED - FATE_IN_FLIGHT + 1,
    SEVERAL_COPIES = FATE_COUNT, /* as a status's fate: see the message's CopyLocations */
};

/* The copies in one place. `queues` is the XOR of their queues, so a single copy's can be read. */
typedef struct {
    uint32_t copies;
    uint32_t queues;
} CopyCount;

typedef struct {
    CopyCount places[PLACE_COUNT];
    uint32_t holders; /* the XOR of the clients that hold the unacked copies */
} CopyLocations;

/* A place or an end; its queue if it has one; and who holds or has settled the copy, if anyone. */
typedef struct {
    Fate fate;
    QueueId queue;
    ClientId client;
} CopyLocation;

static bool is_place(unsigned fate) {
    return fate >= FATE_IN_FLIGHT && fate <= FATE_DELAYED;
}

static uint16_t queue_plus_one(QueueId queue) {
    return (uint16_t)(queue.index + 1);
}

static CopyLocations *locations_of(Fates *fates, MessageId message) {
    return paged_array_get_or_add(&fates->copy_locations, message.index, sizeof(CopyLocations));
}

/* `change` is 1 to add a copy, and -1 to remove one. */
static void locations_change(CopyLocations *locations, CopyLocation location, int change) {
    CopyCount *count = &locations->places[location.fate - FATE_IN_FLIGHT];
    assert(change > 0 || count->copies > 0);
    count->copies += (uint32_t)change;
    count->queues ^= queue_plus_one(location.queue);
    locations->holders ^= location.fate == FATE_UNACKED ? location.client.index : 0;
}

/* The location to report for a message with several copies. A copy in a queue wins over one in
 * flight. The result has no queue or client if several copies are in that place. */
static CopyLocation main_location(const CopyLocations *locations) {
    Fate place = FATE_DELAYED;
    while (place > FATE_IN_FLIGHT && locations->places[place - FATE_IN_FLIGHT].copies == 0) {
        place--;
    }
    const CopyCount *count = &locations->places[place - FATE_IN_FLIGHT];
    if (count->copies > 1) {
        return (CopyLocation){place, NO_ID(QueueId), NO_ID(ClientId)};
    }
    return (CopyLocation){
        place, {count->queues - 1}, {place == FATE_UNACKED ? locations->holders : NO_INDEX}};
}

static uint32_t total_copies(const CopyLocations *locations) {
    uint32_t copies = 0;
    for (const CopyCount *count = locations->places; count < locations->places + PLACE_COUNT;
         count++) {
        copies += count->copies;
    }
    return copies;
}

static void set_location(MessageStatus *status, CopyLocation location) {
    status->fate = (uint8_t)location.fate;
    status->queue_plus_one = queue_plus_one(location.queue);
    if (id_valid(location.client)) {
        status->client = location.client;
    }
}

static CopyLocation status_location(const MessageStatus *status) {
    return (CopyLocation){status->fate, {status->queue_plus_one - 1U}, status->client};
}

void fates_add_copy(Fates *fates, MessageId message, Fate place, QueueId queue) {
    const CopyLocation location = {place, queue, NO_ID(ClientId)};
    MessageStatus *status = fates_status(fates, message);
    if (is_place(status->fate)) {
        locations_change(locations_of(fates, message), status_location(status), 1);
        status->fate = SEVERAL_COPIES;
    }
    if (status->fate == SEVERAL_COPIES) {
        locations_change(locations_of(fates, message), location, 1);
    } else {
        set_location(status, location);
    }
}

NOINLINE static void move_one_of_several(Fates *fates, MessageId message, Fate from, Fate to,
                                         QueueId queue, ClientId client) {
    CopyLocations *locations = locations_of(fates, message);
    MessageStatus *status = fates_status(fates, message);
    locations_change(locations,
                     (CopyLocation){from, from == FATE_IN_FLIGHT ? NO_ID(QueueId) : queue, client},
                     -1);
    if (id_valid(client)) {
        status->client = client;
    }
    if (is_place(to)) {
        locations_change(locations, (CopyLocation){to, queue, client}, 1);
    } else if (total_copies(locations) == 1) {
        set_location(status, main_location(locations));
        *locations = (CopyLocations){0};
    }
}

void fates_move(Fates *fates, MessageId message, Fate from, Fate to, QueueId queue,
                ClientId client) {
    MessageStatus *status = fates_status(fates, message);
    if (status->fate == SEVERAL_COPIES) {
        move_one_of_several(fates, message, from, to, queue, client);
    } else {
        assert(status->fate == from);
        set_location(status, (CopyLocation){to, queue, client});
    }
}

NOINLINE static void publish_again(Fates *fates, MessageId message) {
    RepeatCounts *repeats = fates_repeats(fates, message);
    repeats->republished++;
    repeats->dead_letter = false;
    fates_add_copy(fates, message, FATE_IN_FLIGHT, NO_ID(QueueId));
}

bool fates_publish(Fates *fates, MessageId message, ClientId publisher) {
    MessageStatus *status = status_table_get_or_add(&fates->statuses, message);
    if (status->fate != FATE_UNPUBLISHED) {
        publish_again(fates, message);
        return false;
    }
    *status = (MessageStatus){.copies = 1, .client = publisher, .fate = FATE_IN_FLIGHT};
    fates->published_ids++;
    return true;
}

void fates_note_forward(Fates *fates, MessageId message, ClientId consumer) {
    ForwardCounts *forwards =
        paged_array_get_or_add(&fates->forwards, message.index, sizeof *forwards);
    forwards->count++;
    forwards->consumers = event_tree_add_once(&fates->forwarders, forwards->consumers,
                                              &(MessageEvent){.client = consumer});
}

void fates_note_failed_publish(Fates *fates, MessageId message) {
    ForwardCounts *forwards = paged_array_find(&fates->forwards, message.index, sizeof *forwards);
    if (forwards && forwards->count > 0) {
        forwards->failed = true;
    }
}

void fates_add_sibling(Fates *fates, MessageId message) {
    FanoutCopies *fanout = paged_array_get_or_add(&fates->fanouts, message.index, sizeof *fanout);
    fanout->siblings++;
}

/* Returns NULL unless the message was routed to several queues. */
static FanoutCopies *find_fanout(const Fates *fates, MessageId message) {
    FanoutCopies *fanout = paged_array_find(&fates->fanouts, message.index, sizeof *fanout);
    return fanout && fanout->siblings > 0 ? fanout : NULL;
}

void fates_note_reason(Fates *fates, MessageId message, QueueId queue, MoveReason reason) {
    fates_status(fates, message)->reason = (uint8_t)reason;
    FanoutCopies *fanout = find_fanout(fates, message);
    if (fanout) {
        fanout->reason_plus_one = queue_plus_one(queue);
    }
}

void fates_note_loss(Fates *fates, MessageId message, CopyLoss loss) {
    fates_note_reason(fates, message, loss.queue, loss.reason);
    FanoutCopies *fanout = find_fanout(fates, message);
    if (fanout) {
        fanout->lost_plus_one = queue_plus_one(loss.queue);
        fanout->lost_fate = (uint16_t)loss.fate;
        fanout->lost_reason = (uint16_t)loss.reason;
    }
}

static RepeatCounts repeats_of(const Fates *fates, MessageId message) {
    const RepeatCounts *repeats = paged_array_find(&fates->repeats, message.index, sizeof *repeats);
    return repeats ? *repeats : (RepeatCounts){0};
}

uint32_t fates_copies(const Fates *fates, MessageId message) {
    return status_table_find(&fates->statuses, message)->copies;
}

/* The view leaves out a reason that belongs to another copy, and does not repeat its own loss. */
static void view_siblings(MessageView *view, const FanoutCopies *fanout) {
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
    const MessageStatus *status = status_table_find(&fates->statuses, message);
    if (status->fate == FATE_UNPUBLISHED) {
        return (MessageView){.queue = NO_ID(QueueId), .client = NO_ID(ClientId)};
    }
    const CopyLocation location =
        status->fate == SEVERAL_COPIES
            ? main_location(
                  paged_array_at(&fates->copy_locations, message.index, sizeof(CopyLocations)))
            : status_location(status);
    const RepeatCounts repeats = repeats_of(fates, message);
    MessageView view = {
        .fate =
            location.fate == FATE_READY && repeats.dead_letter ? FATE_DEAD_LETTERED : location.fate,
        .reason = status->reason,
        .queue = location.queue,
        .client = location.fate == FATE_UNACKED ? location.client : status->client,
        .deliveries = status->deliveries,
        .requeues = repeats.requeues,
        .published = repeats.republished + 1,
    };
    const ForwardCounts *forwards =
        paged_array_find(&fates->forwards, message.index, sizeof *forwards);
    if (forwards) {
        view.forwards = forwards->count;
        view.forward_failed = forwards->failed;
        view.forwarders = forwards->consumers;
    }
    const FanoutCopies *fanout = find_fanout(fates, message);
    if (fanout) {
        view_siblings(&view, fanout);
    }
    return view;
}

static bool same_item(const PagedArray *table, MessageId a, MessageId b, size_t item_bytes) {
    if (table->count == 0) {
        return true;
    }
    const void *one = paged_array_find(table, a.index, item_bytes);
    const void *other = paged_array_find(table, b.index, item_bytes);
    return one && other ? memcmp(one, other, item_bytes) == 0 : one == other;
}

bool fates_similar(const Fates *fates, MessageId a, MessageId b) {
    return same_item(&fates->repeats, a, b, sizeof(RepeatCounts)) &&
           same_item(&fates->forwards, a, b, sizeof(ForwardCounts)) &&
           same_item(&fates->fanouts, a, b, sizeof(FanoutCopies));
}

bool message_status_similar(const MessageStatus *a, const MessageStatus *b) {
    return a->fate != SEVERAL_COPIES && a->deliveries == b->deliveries && a->copies == b->copies &&
           a->queue_plus_one == b->queue_plus_one && a->fate == b->fate && a->reason == b->reason;
}

void fates_visit_storage(Fates *fates, StorageVisitor *visitor) {
    status_table_visit_storage(&fates->statuses, visitor);
    paged_array_visit_storage(&fates->repeats, visitor);
    paged_array_visit_storage(&fates->fanouts, visitor);
    paged_array_visit_storage(&fates->copy_locations, visitor);
    paged_array_visit_storage(&fates->forwards, visitor);
    event_tree_visit_storage(&fates->forwarders, visitor);
}
