/* The fate of a group of messages, in words. */
#include "explain/fate_summary.h"
#include "explain/sentences/fates.h"
#include "explain/wording.h"

typedef struct {
    Text *out;
    const FateGroup *group;
    TextSubject subject;
} FateWriter;

static FateWriter fate_writer_new(Text *out, const World *world, const FateGroup *group) {
    FateWriter writer = {out, group, text_subject_new(world)};
    writer.subject.count = group->count;
    writer.subject.queue = group->ending.queue;
    writer.subject.client = group->ending.client;
    writer.subject.max_named_instances = group->several_instances ? 1 : UINT32_MAX;
    return writer;
}

static void add(const FateWriter *writer, FateSentence sentence, const TextValues *values) {
    text_add_sentence(writer->out, &FATE_SENTENCES[sentence], &writer->subject, values);
}

static void add_with_times(const FateWriter *writer, FateSentence sentence, CountRange times) {
    add(writer, sentence, &(TextValues){.times = times_describe(times.least, times.most).text});
}

static void add_with_reason(const FateWriter *writer, FateSentence sentence, MoveReason reason) {
    add(writer, sentence, NULL);
    text_add_reason(writer->out, &writer->subject, reason);
}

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

/* Where the messages are */

static bool has_later_copies(const MessageOutcome *outcome) {
    return outcome->republished || outcome->forwarders != 0;
}

static FateSentence delay_sentence(const FateWriter *writer) {
    static const FateSentence SENTENCES[] = {
        [DELAY_FOR_RETRY] = FATE_TEXT_DELAYED_FOR_RETRY,
        [DELAY_FOR_DEAD_LETTER] = FATE_TEXT_DELAYED_DEAD_LETTER,
        [DELAY_FOR_EITHER] = FATE_TEXT_DELAYED,
    };
    return SENTENCES[delay_kind(&writer->subject, writer->group->ending.reason)];
}

static Tone add_place(const FateWriter *writer) {
    static const struct {
        FateSentence sentence;
        Tone tone;
    } PLACES[FATE_COUNT] = {
        [FATE_UNPUBLISHED] = {FATE_TEXT_UNPUBLISHED, TONE_PLAIN},
        [FATE_IN_FLIGHT] = {FATE_TEXT_IN_FLIGHT, TONE_PLAIN},
        [FATE_READY] = {FATE_TEXT_READY, TONE_PLAIN},
        [FATE_UNACKED] = {FATE_TEXT_UNACKED, TONE_PLAIN},
        [FATE_DELAYED] = {FATE_TEXT_DELAYED, TONE_WARNING},
        [FATE_DEAD_LETTERED] = {FATE_TEXT_DEAD_LETTERED, TONE_WARNING},
        [FATE_ACKED] = {FATE_TEXT_ACKED, TONE_GOOD},
        [FATE_AUTO_ACKED] = {FATE_TEXT_AUTO_ACKED, TONE_GOOD},
        [FATE_DROPPED] = {FATE_TEXT_DROPPED, TONE_HARM},
        [FATE_UNROUTABLE] = {FATE_TEXT_UNROUTABLE, TONE_HARM},
        [FATE_REFUSED] = {FATE_TEXT_REFUSED, TONE_HARM},
        [FATE_LOST] = {FATE_TEXT_LOST, TONE_HARM},
        [FATE_UNSENT] = {FATE_TEXT_UNSENT, TONE_HARM},
    };
    const MessageOutcome *outcome = &writer->group->ending;
    const Fate fate = outcome->fate;
    const MoveReason reason = outcome->reason;
    if (fate == FATE_READY && reason != REASON_NONE && !has_later_copies(outcome)) {
        add_with_reason(writer, FATE_TEXT_READY_AGAIN, reason);
    } else if (fate == FATE_DELAYED) {
        add(writer, delay_sentence(writer), NULL);
    } else if (fate == FATE_REFUSED && (reason == REASON_MAXLEN || reason == REASON_NO_EXCHANGE)) {
        add(writer, reason == REASON_MAXLEN ? FATE_TEXT_REFUSED_AS_FULL : FATE_TEXT_NO_EXCHANGE,
            NULL);
    } else {
        add_with_reason(writer, PLACES[fate].sentence,
                        fate_has_own_reason(fate) ? reason : REASON_NONE);
    }
    return PLACES[fate].tone;
}

/* Copies that are in the same state in several queues have no single queue or client. */
static bool is_in_several_queues(const MessageOutcome *outcome) {
    return !id_valid(outcome->queue) &&
           (outcome->fate == FATE_READY || outcome->fate == FATE_UNACKED ||
            outcome->fate == FATE_DEAD_LETTERED);
}

static Tone add_several_places(const FateWriter *writer) {
    const MessageOutcome *outcome = &writer->group->ending;
    if (outcome->fate == FATE_DEAD_LETTERED) {
        add_with_reason(writer, FATE_TEXT_COPIES_DEAD_LETTERED, outcome->reason);
        return TONE_WARNING;
    }
    add(writer, outcome->fate == FATE_UNACKED ? FATE_TEXT_COPIES_UNACKED : FATE_TEXT_COPIES_READY,
        NULL);
    return TONE_PLAIN;
}

static void add_lost_copy(FateWriter writer, CopyLoss loss) {
    writer.subject.queue = loss.queue;
    writer.subject.count = 1;
    if (loss.fate == FATE_REFUSED && loss.reason == REASON_MAXLEN) {
        add(&writer, FATE_TEXT_COPY_REFUSED_AS_FULL, NULL);
    } else {
        add_with_reason(&writer,
                        loss.fate == FATE_DROPPED ? FATE_TEXT_COPY_DROPPED : FATE_TEXT_COPY_REFUSED,
                        loss.reason);
    }
}

/* How they got there */

static void add_forwarders(const FateWriter *writer) {
    const FateGroup *group = writer->group;
    MessageEvents forwarders = {0};
    NameList names = {0};
    Arena arena = {0};
    world_forwarders(writer->subject.world, group->ending.forwarders, &forwarders);
    ARRAY_EACH (const MessageEvent, forwarder, &forwarders) {
        array_push(&names, client_spec(writer->subject.scenario, forwarder->client)->name);
    }
    if (names.count > 0) {
        add(writer, group->ending.forwarded_again ? FATE_TEXT_FORWARDED_AGAIN : FATE_TEXT_FORWARDED,
            &(TextValues){.names = names_join(&arena, &names),
                          .times =
                              times_describe(group->forwards.least, group->forwards.most).text});
    }
    if (group->ending.forward_failed) {
        add(writer, FATE_TEXT_FORWARD_FAILED, NULL);
    }
    arena_free(&arena);
    array_free(&forwarders);
}

static bool was_delivered_last(Fate fate) {
    return fate == FATE_ACKED || fate == FATE_AUTO_ACKED || fate == FATE_UNACKED;
}

/* The reason explains the latest delivery only if nothing has happened to the message since. */
static void add_redeliveries(const FateWriter *writer) {
    const MessageOutcome *outcome = &writer->group->ending;
    const CountRange times = writer->group->deliveries;
    const MoveReason reason = outcome->reason;
    const bool brings_back = reason_only_requeues(reason) || reason == REASON_NACK ||
                             reason == REASON_REJECT || reason == REASON_EXPIRED;
    if (outcome->forwarders != 0) {
        add(writer, FATE_TEXT_DELIVERED_AGAIN_ON_THE_WAY, NULL);
    } else if (outcome->has_siblings) {
        add_with_times(writer, FATE_TEXT_DELIVERED_IN_TOTAL, times);
    } else if (brings_back && was_delivered_last(outcome->fate) && !outcome->republished) {
        add(writer, FATE_TEXT_DELIVERED_AGAIN_AFTER,
            &(TextValues){.times = times_describe(times.least, times.most).text,
                          .cause = reason_noun(reason)});
    } else {
        add_with_times(writer, FATE_TEXT_DELIVERED_AGAIN, times);
    }
}

/* Gives the reason if no earlier sentence has given it. */
static void add_earlier_move(const FateWriter *writer) {
    const MessageOutcome *outcome = &writer->group->ending;
    const MoveReason reason = outcome->reason;
    if (has_later_copies(outcome) && reason_only_requeues(reason) &&
        !fate_has_own_reason(outcome->fate)) {
        add(writer, FATE_TEXT_COPY_REQUEUED, &(TextValues){.cause = reason_noun(reason)});
    } else if (was_delivered_last(outcome->fate) &&
               (reason == REASON_MAXLEN || reason == REASON_DELIVERY_LIMIT ||
                (reason == REASON_EXPIRED && !outcome->redelivered))) {
        add_with_reason(writer, FATE_TEXT_DEAD_LETTERED_EARLIER, reason);
    }
}

/* The same effects went wrong for all the messages of a group, so this looks only at the first. */
static void add_effects(FateWriter writer) {
    const World *world = writer.subject.world;
    const MessageOutcome *outcome = &writer.group->ending;
    const MessageId first = writer.group->ranges[0].first;
    for (EffectId effect = {0}; effect.index < writer.subject.scenario->effects.count;
         effect.index++) {
        const uint32_t applied = world_effect_count(world, effect, first);
        writer.subject.effect = effect;
        if (id_equal(effect, outcome->repeated)) {
            add_with_times(&writer, FATE_TEXT_EFFECT_REPEATED, writer.group->applied);
        } else if (applied > 1) {
            add(&writer, FATE_TEXT_EFFECT_ALSO_REPEATED, NULL);
        } else if (applied == 0 && world_effect_lost(world, effect, first)) {
            add(&writer, FATE_TEXT_EFFECT_LOST, NULL);
        }
    }
}

Tone fate_describe(Text *out, const World *world, const FateGroup *group) {
    const FateWriter writer = fate_writer_new(out, world, group);
    const MessageOutcome *outcome = &group->ending;
    if (outcome->has_siblings) {
        add(&writer, FATE_TEXT_ROUTED_TO_SEVERAL, NULL);
    }
    add_forwarders(&writer);
    Tone tone = is_in_several_queues(outcome) ? add_several_places(&writer) : add_place(&writer);
    if (outcome->republished) {
        add_with_times(&writer, FATE_TEXT_PUBLISHED_AGAIN, group->published);
    }
    if (outcome->redelivered) {
        add_redeliveries(&writer);
    }
    add_earlier_move(&writer);
    if (id_valid(outcome->repeated) || id_valid(outcome->lost)) {
        add_effects(writer);
        tone = TONE_HARM;
    }
    if (outcome->lost_sibling.fate != FATE_UNPUBLISHED) {
        add_lost_copy(writer, outcome->lost_sibling);
        tone = TONE_HARM;
    }
    return tone;
}

void lost_copy_describe(Text *out, const World *world, const LostCopy *lost_copy) {
    const FateGroup copy = {.ending = {.fate = lost_copy->fate,
                                       .reason = lost_copy->reason,
                                       .queue = lost_copy->queue,
                                       .client = lost_copy->client},
                            .count = 1};
    const FateWriter writer = fate_writer_new(out, world, &copy);
    if (lost_copy->fate == FATE_AUTO_ACKED) {
        add(&writer, FATE_TEXT_AUTO_ACK_UNFINISHED, NULL);
    } else {
        add_place(&writer);
    }
}
