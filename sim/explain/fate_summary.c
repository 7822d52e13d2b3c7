#include "explain/fate_summary.h"

#include "base/containers/hash_index.h"
#include "base/min_max.h"
#include "base/random.h"
#include "explain/wording.h"

enum {
    MAX_FORWARDERS_NAMED = 5
};

static bool has_ended_badly(Fate fate) {
    return fate == FATE_DROPPED || fate == FATE_REFUSED || fate == FATE_DEAD_LETTERED ||
           fate == FATE_DELAYED;
}

static bool only_requeues(MoveReason reason) {
    return reason_for_return(reason) && !reason_dead_letters(reason);
}

/* A reason outlives the copy that it was about, so after a second publish it may be another's. What
 * is still certain then is that some copy was requeued for it. */
static MoveReason reason_to_tell(const MessageView *view) {
    const bool certain = view->published < 2 || has_ended_badly(view->fate) ||
                         (view->requeues > 0 && only_requeues(view->reason));
    return certain ? view->reason : REASON_NONE;
}

/* A dead letter keeps that fate when it is requeued, but the reason is then the requeue's. */
static Fate fate_to_tell(const MessageView *view) {
    return view->fate == FATE_DEAD_LETTERED && only_requeues(view->reason) ? FATE_READY
                                                                           : view->fate;
}

FateGroup fate_of_message(const World *world, MessageId message) {
    const MessageView view = world_message(world, message);
    const uint32_t forwarders = world_forwarder_count(world, view.forwarders);
    const uint32_t deliveries = view.deliveries - MIN(forwarders, view.deliveries);
    const uint32_t published = view.published - view.forwards;
    FateGroup group = {
        .ending = {.fate = fate_to_tell(&view),
                   .reason = reason_to_tell(&view),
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

static void widen(CountRange *spread, CountRange other) {
    *spread = (CountRange){MIN(spread->least, other.least), MAX(spread->most, other.most)};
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
    FateGroups account;
    HashIndex by_ending;
    uint32_t latest;         /* the group of the message before, which is usually this one's too */
    uint32_t borrowed_below; /* every id that is given to a second message is below this */
} FateGrouper;

static bool find_group(FateGrouper *a, const MessageOutcome *ending) {
    if (a->account.count > 0 &&
        same_ending(a->scenario, &a->account.items[a->latest].ending, ending)) {
        return true;
    }
    const uint64_t owner = (uintptr_t)client_spec(a->scenario, ending->client);
    HashProbe probe = {.hash = hash_mix(hash_mix(owner, ending->queue.index),
                                        ending->fate + (uint64_t)FATE_COUNT * ending->forwarders)};
    while (a->account.count > 0 && hash_index_next(&a->by_ending, &probe)) {
        if (same_ending(a->scenario, &a->account.items[probe.position].ending, ending)) {
            a->latest = probe.position;
            return true;
        }
    }
    a->latest = a->account.count;
    hash_index_add(&a->by_ending, probe.hash, a->latest);
    return false;
}

/* Takes the first of these messages, and those after it that fared alike. Returns how many. */
static uint32_t account_for_streak(FateGrouper *a, MessageRange range, bool follows) {
    FateGroup group = fate_of_message(a->world, range.first);
    /* A publisher sends in order, so none comes after one that is unpublished. */
    const SimilarMessages streak =
        group.ending.fate == FATE_UNPUBLISHED && range.first.index >= a->borrowed_below
            ? (SimilarMessages){.count = range.count}
            : world_similar_messages(a->world, range.first, range.count);
    group.count = group.ranges[0].count = streak.count;
    group.several_instances = streak.several_instances;
    if (find_group(a, &group.ending)) {
        join(&a->account.items[a->latest], &group, follows);
    } else {
        array_push(&a->account, group);
    }
    return streak.count;
}

FLATTEN static void account_for(FateGrouper *a, MessageRange range) {
    for (bool follows = false; range.count > 0; follows = true) {
        const uint32_t taken = account_for_streak(a, range, follows);
        range = (MessageRange){{range.first.index + taken}, range.count - taken};
    }
}

/* A message that is given an id of its own is a range by itself, and one that borrows another's id
 * is accounted for there. */
static void account_for_publisher(FateGrouper *a, const PublisherSpec *publisher) {
    MessageId next = publisher->first_id;
    ARRAY_EACH (const MessageOverride, own, &publisher->messages) {
        const MessageId message = {publisher->first_id.index + own->number - 1};
        if (own->id_name && own->number <= publisher->count) {
            account_for(a, (MessageRange){next, message.index - next.index});
            account_for(a, (MessageRange){message, id_equal(own->id, message)});
            next.index = message.index + 1;
        }
    }
    account_for(a, (MessageRange){next, publisher->first_id.index + publisher->count - next.index});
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
    FateGrouper a = {.world = world, .scenario = world_scenario(world)};
    a.borrowed_below = end_of_borrowed_ids(a.scenario);
    ARRAY_EACH (const PublisherSpec, publisher, &a.scenario->publishers) {
        account_for_publisher(&a, publisher);
    }
    /* Those that faults have made are numbered with gaps. */
    for (MessageId extra = {a.scenario->message_count}; extra.index < world_message_count(world);
         extra.index++) {
        if (world_message(world, extra).fate != FATE_UNPUBLISHED) {
            account_for(&a, (MessageRange){extra, 1});
        }
    }
    hash_index_free(&a.by_ending);
    return a.account;
}

/* Words */

void fate_name_messages(Text *out, const World *world, const FateGroup *group) {
    const Scenario *scenario = world_scenario(world);
    uint32_t named = 0;
    for (const MessageRange *range = group->ranges; range < group->ranges + group->range_count;
         range++) {
        text_add(out, named > 0 ? ", " : "");
        scenario_message_name(scenario, range->first, out);
        if (range->count > 1) {
            text_add(out, range->count == 2 ? ", " : " to ");
            scenario_message_name(scenario, (MessageId){range->first.index + range->count - 1},
                                  out);
        }
        named += range->count;
    }
    if (named < group->count) {
        text_format(out, " and %s more", count_describe(group->count - named).text);
    }
}

static const char *holder_name(const Scenario *scenario, const FateGroup *group) {
    const ClientId client = group->ending.client;
    if (!id_valid(client)) {
        return "a client";
    }
    return group->several_instances ? client_spec(scenario, client)->name
                                    : client_name(scenario, client);
}

static const char *hold_purpose(const TextSubject *subject, MoveReason reason) {
    static const char *const PURPOSES[] = {
        [DELAY_FOR_RETRY] = ", to be tried again",
        [DELAY_FOR_DEAD_LETTER] = ", until a dead-letter queue takes it",
        [DELAY_FOR_EITHER] = "",
    };
    return PURPOSES[delay_kind(subject, reason)];
}

static bool has_later_copies(const MessageOutcome *ending) {
    return ending->republished || ending->forwarders != 0;
}

static Tone tell_place(Text *out, const TextSubject *subject, const MessageOutcome *ending,
                       const char *client) {
    const char *reason = reason_clause(ending->reason);
    switch (ending->fate) {
    case FATE_UNPUBLISHED:
    case FATE_COUNT:
        text_add(out, "Not published.");
        return TONE_PLAIN;
    case FATE_IN_FLIGHT:
        text_add(out, "Sent, and not yet read by the broker.");
        return TONE_PLAIN;
    case FATE_READY:
        text_add_about(out, subject,
                       ending->reason && !has_later_copies(ending) ? "Back in {queue} as Ready: %s."
                                                                   : "Ready in {queue}.",
                       reason);
        return TONE_PLAIN;
    case FATE_UNACKED:
        text_add_about(out, subject, "Unacked in {queue}, delivered to %s.", client);
        return TONE_PLAIN;
    case FATE_DELAYED:
        text_add_about(out, subject, "Held back in {queue}%s.",
                       hold_purpose(subject, ending->reason));
        return TONE_WARNING;
    case FATE_DEAD_LETTERED:
        text_add_about(out, subject, "Dead-lettered to {queue}: %s.", reason);
        return TONE_WARNING;
    case FATE_ACKED:
        text_format(out, "Acked by %s.", client);
        return TONE_GOOD;
    case FATE_AUTO_ACKED:
        text_format(out, "Auto-acked: deleted as it was sent to %s.", client);
        return TONE_GOOD;
    case FATE_DROPPED:
        text_add_about(out, subject, "Dropped by {queue}: %s.", reason);
        return TONE_HARM;
    case FATE_UNROUTABLE:
        text_add(out, "Unroutable: no queue matched.");
        return TONE_HARM;
    case FATE_REFUSED:
        text_add_about(out, subject,
                       ending->reason ? "Refused by {queue}: %s." : "Refused by {queue}.", reason);
        return TONE_HARM;
    case FATE_UNSENT:
        text_format(out, "Lost inside %s: the publish never left the process.", client);
        return TONE_HARM;
    default:
        text_format(out, "Lost between %s and the broker.", client);
        return TONE_HARM;
    }
}

static void add_times(Text *out, CountRange spread) {
    if (spread.most == 2) {
        text_add(out, "twice");
        return;
    }
    if (spread.least < spread.most) {
        text_format(out, "%s to ", count_describe(spread.least).text);
    }
    text_format(out, "%s times", count_describe(spread.most).text);
}

static bool was_delivered_last(Fate fate) {
    return fate == FATE_ACKED || fate == FATE_AUTO_ACKED || fate == FATE_UNACKED;
}

/* The reason, if neither the place nor the count of deliveries could carry it. */
static void tell_earlier_move(Text *out, const MessageOutcome *ending) {
    const MoveReason reason = ending->reason;
    if (has_later_copies(ending) && only_requeues(reason) && !has_ended_badly(ending->fate)) {
        text_format(out, " A copy was requeued after %s.", reason_for_return(reason));
    } else if (was_delivered_last(ending->fate) &&
               (reason == REASON_MAXLEN || reason == REASON_DELIVERY_LIMIT ||
                (reason == REASON_EXPIRED && !ending->redelivered))) {
        text_format(out, " It had been dead-lettered: %s.", reason_clause(reason));
    }
}

/* For any other fate, the reason is that of the fate itself, and has been told. */
static void tell_returns(Text *out, const FateGroup *group) {
    const Fate fate = group->ending.fate;
    const char *cause = reason_for_return(group->ending.reason);
    if (group->ending.forwarders != 0) {
        text_add(out, " A consumer on its way got it more than once.");
        return;
    }
    text_add(out, " Delivered ");
    add_times(out, group->deliveries);
    if (group->ending.has_siblings) {
        text_add(out, " in all");
    } else if (cause && was_delivered_last(fate) && !group->ending.republished) {
        text_format(out, ", %s after %s",
                    group->deliveries.most > 2 ? "the last time" : "the second time", cause);
    }
    text_add(out, ".");
}

/* For copies that share a state, and so have no one queue or client. */
static Tone tell_crowd(Text *out, const MessageOutcome *ending) {
    text_format(out, "Several copies are %s", ending->fate == FATE_UNACKED ? "Unacked" : "Ready");
    if (ending->fate == FATE_DEAD_LETTERED) {
        text_format(out, ", the latest as a dead letter: %s.", reason_clause(ending->reason));
        return TONE_WARNING;
    }
    text_add(out, ".");
    return TONE_PLAIN;
}

static bool is_crowd(const MessageOutcome *ending) {
    return !id_valid(ending->queue) &&
           (ending->fate == FATE_READY || ending->fate == FATE_UNACKED ||
            ending->fate == FATE_DEAD_LETTERED);
}

static void tell_lost_sibling(Text *out, const World *world, CopyLoss loss) {
    TextSubject subject = text_subject_new(world);
    subject.queue = loss.queue;
    text_add_about(out, &subject, " Another copy was %s by {queue}: %s.",
                   loss.fate == FATE_REFUSED ? "refused" : "dropped", reason_clause(loss.reason));
}

/* The messages of a group agree in which effects went wrong, so its first speaks for all. */
static void tell_repeats(Text *out, const World *world, const FateGroup *group) {
    const Scenario *scenario = world_scenario(world);
    const EffectId first = group->ending.repeated;
    if (!id_valid(first)) {
        return;
    }
    text_format(out, " Duplicate: \"%s\" was applied ", scenario->effects.items[first.index]);
    add_times(out, group->applied);
    for (EffectId other = {first.index + 1}; other.index < scenario->effects.count; other.index++) {
        if (world_effect_count(world, other, group->ranges[0].first) > 1) {
            text_format(out, ", and \"%s\" more than once", scenario->effects.items[other.index]);
        }
    }
    text_add(out, ".");
}

static void tell_never_applied(Text *out, const World *world, const FateGroup *group) {
    const Scenario *scenario = world_scenario(world);
    const EffectId first = group->ending.lost;
    const MessageId message = group->ranges[0].first;
    if (!id_valid(first)) {
        return;
    }
    text_format(out, " Lost: \"%s\" was never applied", scenario->effects.items[first.index]);
    for (EffectId other = {first.index + 1}; other.index < scenario->effects.count; other.index++) {
        if (world_effect_count(world, other, message) == 0 &&
            world_effect_lost(world, other, message)) {
            text_format(out, ", nor was \"%s\"", scenario->effects.items[other.index]);
        }
    }
    text_add(out, ".");
}

static void tell_journey(Text *out, const World *world, const FateGroup *group) {
    MessageEvents forwarders = {0};
    world_forwarders(world, group->ending.forwarders, &forwarders);
    for (uint32_t i = 0; i < MIN(forwarders.count, MAX_FORWARDERS_NAMED); i++) {
        text_format(out, i == 0 ? "Forwarded by %s" : ", then by %s",
                    client_spec(world_scenario(world), forwarders.items[i].client)->name);
    }
    if (forwarders.count > MAX_FORWARDERS_NAMED) {
        text_format(out, ", then by %u more", forwarders.count - MAX_FORWARDERS_NAMED);
    }
    if (group->ending.forwarded_again) {
        text_add(out, ", ");
        add_times(out, group->forwards);
        text_add(out, " in all");
    }
    text_add(out, forwarders.count > 0 ? ". " : "");
    text_add(out, group->ending.forward_failed ? "A forwarded copy reached no queue. " : "");
    array_free(&forwarders);
}

Tone fate_describe(Text *out, const World *world, const FateGroup *group) {
    const Scenario *scenario = world_scenario(world);
    const MessageOutcome *ending = &group->ending;
    TextSubject subject = text_subject_new(world);
    subject.queue = ending->queue;
    text_add(out, ending->has_siblings ? "Routed to several queues. " : "");
    tell_journey(out, world, group);
    Tone tone = is_crowd(ending) ? tell_crowd(out, ending)
                                 : tell_place(out, &subject, ending, holder_name(scenario, group));
    if (ending->lost_sibling.fate != FATE_UNPUBLISHED) {
        tell_lost_sibling(out, world, ending->lost_sibling);
        tone = TONE_HARM;
    }
    if (ending->republished) {
        text_add(out, " Published ");
        add_times(out, group->published);
        text_add(out, ".");
    }
    if (ending->redelivered) {
        tell_returns(out, group);
    }
    tell_earlier_move(out, ending);
    tell_repeats(out, world, group);
    tell_never_applied(out, world, group);
    return id_valid(ending->repeated) || id_valid(ending->lost) ? TONE_HARM : tone;
}

void lost_copy_describe(Text *out, const World *world, const LostCopy *lost_copy) {
    const FateGroup copy = {.ending = {.fate = lost_copy->fate,
                                       .reason = lost_copy->reason,
                                       .queue = lost_copy->queue,
                                       .client = lost_copy->client}};
    const char *client = holder_name(world_scenario(world), &copy);
    TextSubject subject = text_subject_new(world);
    subject.queue = lost_copy->queue;
    if (lost_copy->fate == FATE_AUTO_ACKED) {
        text_format(out, "Auto-acked, and %s never finished it.", client);
    } else {
        tell_place(out, &subject, &copy.ending, client);
    }
}
