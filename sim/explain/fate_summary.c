#include "explain/fate_summary.h"

#include "base/containers/hash_index.h"
#include "base/min_max.h"
#include "base/random.h"
#include "explain/wording.h"

bool fate_has_own_reason(Fate fate) {
    return fate == FATE_DROPPED || fate == FATE_REFUSED || fate == FATE_DEAD_LETTERED ||
           fate == FATE_DELAYED;
}

/* A message has one reason for all its copies, so after a second publish the reason may belong to
 * another copy. It is then only certain that some copy was requeued for that reason. */
static MoveReason known_reason(const MessageView *view) {
    const bool certain = view->published < 2 || fate_has_own_reason(view->fate) ||
                         (view->requeues > 0 && reason_only_requeues(view->reason));
    return certain ? view->reason : REASON_NONE;
}

/* A dead letter keeps that fate when it is requeued, but the reason is then the requeue's. */
static Fate current_fate(const MessageView *view) {
    return view->fate == FATE_DEAD_LETTERED && reason_only_requeues(view->reason) ? FATE_READY
                                                                                  : view->fate;
}

FateGroup fate_of_message(const World *world, MessageId message) {
    const MessageView view = world_message(world, message);
    const uint32_t forwarders = world_forwarder_count(world, view.forwarders);
    const uint32_t deliveries = view.deliveries - MIN(forwarders, view.deliveries);
    const uint32_t published = view.published - view.forwards;
    FateGroup group = {
        .ending = {.fate = current_fate(&view),
                   .reason = known_reason(&view),
                   .queue = view.queue,
                   .client = view.client,
                   .redelivered = deliveries > 1 + (view.requeues > 0 ? 0 : view.siblings),
                   .republished = published > 1,
                   .forwarded_again = view.forwards > forwarders,
                   .forwarders = view.forwarders,
                   .forward_failed = view.forward_failed,
                   .has_siblings = view.siblings > 0,
                   .lost_sibling = view.lost_sibling,
                   .repeated = NO_ID(EffectId),
                   .lost = NO_ID(EffectId)},
        .count = 1,
        .deliveries = {deliveries, deliveries},
        .published = {published, published},
        .forwards = {view.forwards, view.forwards},
        .ranges = {{message, 1}},
        .range_count = 1,
    };
    for (uint32_t i = world_scenario(world)->effects.count; i-- > 0;) {
        const uint32_t applied = world_effect_count(world, (EffectId){i}, message);
        if (applied > 1) {
            group.ending.repeated = (EffectId){i};
            group.applied = (CountRange){applied, applied};
            group.ending.harms = hash_mix(group.ending.harms + 1, i);
        } else if (applied == 0 && world_effect_lost(world, (EffectId){i}, message)) {
            group.ending.lost = (EffectId){i};
            group.ending.harms = hash_mix(group.ending.harms + 1, ~i);
        }
    }
    return group;
}

/* Grouping */

static bool same_loss(CopyLoss a, CopyLoss b) {
    return a.fate == b.fate && a.reason == b.reason && id_equal(a.queue, b.queue);
}

/* The instances of a consumer count as one, or a busy run would have a range for each message. */
static bool same_ending(const Scenario *scenario, const MessageOutcome *a,
                        const MessageOutcome *b) {
    return a->fate == b->fate && a->reason == b->reason && id_equal(a->queue, b->queue) &&
           a->redelivered == b->redelivered && a->republished == b->republished &&
           a->forwarders == b->forwarders && a->forwarded_again == b->forwarded_again &&
           a->forward_failed == b->forward_failed && a->has_siblings == b->has_siblings &&
           same_loss(a->lost_sibling, b->lost_sibling) && id_equal(a->repeated, b->repeated) &&
           id_equal(a->lost, b->lost) && a->harms == b->harms &&
           (id_equal(a->client, b->client) ||
            client_spec(scenario, a->client) == client_spec(scenario, b->client));
}

static void widen(CountRange *range, CountRange other) {
    *range = (CountRange){MIN(range->least, other.least), MAX(range->most, other.most)};
}

static void join(FateGroup *group, const FateGroup *more, bool follows) {
    MessageRange *last = &group->ranges[group->range_count - 1];
    if (follows && last->first.index + last->count == more->ranges[0].first.index) {
        last->count += more->count;
    } else if (group->range_count < RANGES_KEPT) {
        group->ranges[group->range_count++] = more->ranges[0];
    }
    group->count += more->count;
    group->several_instances |=
        more->several_instances || !id_equal(group->ending.client, more->ending.client);
    widen(&group->deliveries, more->deliveries);
    widen(&group->published, more->published);
    widen(&group->forwards, more->forwards);
    widen(&group->applied, more->applied);
}

typedef struct {
    const World *world;
    const Scenario *scenario;
    FateGroups groups;
    HashIndex by_ending;
    uint32_t latest;         /* the group of the message before, which is usually this one's too */
    uint32_t borrowed_below; /* every id that is given to a second message is below this */
} FateGrouper;

static bool find_group(FateGrouper *grouper, const MessageOutcome *ending) {
    if (grouper->groups.count > 0 &&
        same_ending(grouper->scenario, &grouper->groups.items[grouper->latest].ending, ending)) {
        return true;
    }
    const uint64_t owner = (uintptr_t)client_spec(grouper->scenario, ending->client);
    HashProbe probe = {.hash = hash_mix(hash_mix(owner, ending->queue.index),
                                        ending->fate + (uint64_t)FATE_COUNT * ending->forwarders)};
    while (grouper->groups.count > 0 && hash_index_next(&grouper->by_ending, &probe)) {
        if (same_ending(grouper->scenario, &grouper->groups.items[probe.position].ending, ending)) {
            grouper->latest = probe.position;
            return true;
        }
    }
    grouper->latest = grouper->groups.count;
    hash_index_add(&grouper->by_ending, probe.hash, grouper->latest);
    return false;
}

/* Takes the first of these messages, and those after it that have the same outcome. Returns how
 * many. */
static uint32_t add_similar_messages(FateGrouper *grouper, MessageRange range, bool follows) {
    FateGroup group = fate_of_message(grouper->world, range.first);
    /* A publisher sends in order, so none comes after one that is unpublished. */
    const SimilarMessages similar =
        group.ending.fate == FATE_UNPUBLISHED && range.first.index >= grouper->borrowed_below
            ? (SimilarMessages){.count = range.count}
            : world_similar_messages(grouper->world, range.first, range.count);
    group.count = group.ranges[0].count = similar.count;
    group.several_instances = similar.several_instances;
    if (find_group(grouper, &group.ending)) {
        join(&grouper->groups.items[grouper->latest], &group, follows);
    } else {
        array_push(&grouper->groups, group);
    }
    return similar.count;
}

FLATTEN static void add_range(FateGrouper *grouper, MessageRange range) {
    for (bool follows = false; range.count > 0; follows = true) {
        const uint32_t taken = add_similar_messages(grouper, range, follows);
        range = (MessageRange){{range.first.index + taken}, range.count - taken};
    }
}

/* A message that is given an id of its own is a range by itself, and one that borrows another's id
 * is counted under that id. */
static void add_publisher(FateGrouper *grouper, const PublisherSpec *publisher) {
    MessageId next = publisher->first_id;
    ARRAY_EACH (const MessageOverride, own, &publisher->messages) {
        const MessageId message = {publisher->first_id.index + own->number - 1};
        if (own->id_name && own->number <= publisher->count) {
            add_range(grouper, (MessageRange){next, message.index - next.index});
            add_range(grouper, (MessageRange){message, id_equal(own->id, message)});
            next.index = message.index + 1;
        }
    }
    add_range(grouper,
              (MessageRange){next, publisher->first_id.index + publisher->count - next.index});
}

static uint32_t end_of_borrowed_ids(const Scenario *scenario) {
    uint32_t end = 0;
    ARRAY_EACH (const PublisherSpec, publisher, &scenario->publishers) {
        ARRAY_EACH (const MessageOverride, own, &publisher->messages) {
            end = own->id_name ? MAX(end, own->id.index + 1) : end;
        }
    }
    return end;
}

FateGroups group_messages_by_fate(const World *world) {
    FateGrouper grouper = {.world = world, .scenario = world_scenario(world)};
    grouper.borrowed_below = end_of_borrowed_ids(grouper.scenario);
    ARRAY_EACH (const PublisherSpec, publisher, &grouper.scenario->publishers) {
        add_publisher(&grouper, publisher);
    }
    /* Those that faults have made are numbered with gaps. */
    for (MessageId extra = {grouper.scenario->message_count};
         extra.index < world_message_count(world); extra.index++) {
        if (world_message(world, extra).fate != FATE_UNPUBLISHED) {
            add_range(&grouper, (MessageRange){extra, 1});
        }
    }
    hash_index_free(&grouper.by_ending);
    return grouper.groups;
}
