#include "explain/diagnosis/diagnose_effect.h"

#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "explain/cause/cause.h"
#include "explain/sentences/diagnoses.h"
#include "explain/wording.h"

enum {
    MAX_CAUSES_OF_AN_EFFECT = 12 /* the rest are only counted */
};

typedef struct {
    Cause cause; /* of the first of these messages */
    MessageId first;
    uint32_t count;
} CauseGroup;

/* One effect, and either its losses or its repeats. */
typedef struct {
    const World *world;
    EffectId effect;
    bool lost;
    EventChain chain;
    ARRAY(CauseGroup) groups;
    HashIndex groups_by_history; /* the hash is the history's id itself, so a match is exact */
    uint64_t not_explained;
} CauseSearch;

/* With a fanout, chance decides which two copies come first, so those queues are not compared. */
static bool same_cause(const Scenario *scenario, const Cause *a, const Cause *b) {
    if (memcmp(a->facts, b->facts, sizeof a->facts) != 0 || a->advice != b->advice) {
        return false;
    }
    return a->advice == ADVICE_COPY_PER_QUEUE ||
           (id_equal(a->queue, b->queue) && id_equal(a->other_queue, b->other_queue) &&
            client_spec(scenario, a->client) == client_spec(scenario, b->client));
}

/* The index of the message's group; MAX_CAUSES_OF_AN_EFFECT if there is no room for it. */
static uint32_t find_group(CauseSearch *search, MessageId message) {
    const EventNodeId history = world_history_id(search->world, message);
    HashProbe probe = {.hash = (uint64_t)history *
                               2654435761U}; /* an odd factor keeps the ids distinct */
    if (hash_index_next(&search->groups_by_history, &probe)) {
        return probe.position;
    }
    event_chain_read(&search->chain, search->world, history);
    const Cause cause = (search->lost ? cause_of_loss : cause_of_repeat)(
        search->world, &search->chain, search->effect);
    uint32_t group = 0;
    while (group < search->groups.count &&
           !same_cause(world_scenario(search->world), &search->groups.items[group].cause, &cause)) {
        group++;
    }
    if (group == search->groups.count && group < MAX_CAUSES_OF_AN_EFFECT) {
        array_push(&search->groups, (CauseGroup){cause, message, 0});
    }
    hash_index_add(&search->groups_by_history, probe.hash, group);
    return group;
}

static void group_messages(CauseSearch *search, MessageId message, MessageId end, uint32_t most) {
    const World *world = search->world;
    for (uint32_t found = 0; message.index < end.index; message.index++) {
        if (search->lost ? !world_effect_lost(world, search->effect, message)
                         : world_effect_count(world, search->effect, message) < 2) {
            continue;
        }
        const uint32_t group = found++ < most ? find_group(search, message) : NO_INDEX;
        if (group < search->groups.count) {
            search->groups.items[group].count++;
        } else {
            search->not_explained++;
        }
    }
}

static void add_harm(Text *out, const CauseSearch *search, const CauseGroup *group) {
    const uint32_t times = world_effect_count(search->world, search->effect, group->first);
    TextSubject subject = text_subject_with_count(text_subject_new(search->world), group->count);
    subject.message = group->first;
    subject.effect = search->effect;
    text_add_sentence(
        out, &DIAGNOSIS_SENTENCES[search->lost ? DIAGNOSIS_EFFECT_LOST : DIAGNOSIS_EFFECT_REPEATED],
        &subject, &(TextValues){.times = times_describe(times, times).text});
}

void diagnosis_add_line(RunDiagnosis *diagnosis, DiagnosisLine line) {
    for (uint32_t i = 0; line.advice && i < diagnosis->lines.count; i++) {
        line.advice = diagnosis->lines.items[i].advice == line.advice ? NULL : line.advice;
    }
    array_push(&diagnosis->lines, line);
}

static void add_lines(RunDiagnosis *diagnosis, const CauseSearch *search, ClientIds *named) {
    DiagnosisLine line = {world_scenario(search->world)->effects.items[search->effect.index],
                          search->lost ? "lost" : "duplicated", .tone = TONE_HARM,
                          .of_effect = true, .client = NO_ID(ClientId)};
    ARRAY_EACH (const CauseGroup, group, &search->groups) {
        Text text = {0};
        add_harm(&text, search, group);
        cause_describe(&text, search->world, &group->cause, search->effect);
        line.text = text_keep(&diagnosis->arena, &text);
        line.advice = advice_get(group->cause.advice);
        line.message = group->first;
        diagnosis_add_line(diagnosis, line);
        array_push(named, group->cause.client);
        array_push(named, group->cause.forwarder);
    }
    if (search->not_explained > 0) {
        Text text = {0};
        const TextSubject subject =
            text_subject_with_count(text_subject_new(search->world), search->not_explained);
        text_add_sentence(&text, &DIAGNOSIS_SENTENCES[DIAGNOSIS_MORE_HARM], &subject, NULL);
        line.text = text_keep(&diagnosis->arena, &text);
        line.advice = NULL;
        line.message = NO_ID(MessageId);
        diagnosis_add_line(diagnosis, line);
    }
}

void diagnosis_add_effects(RunDiagnosis *diagnosis, const World *world, MessageId first,
                           MessageId end, uint32_t most_messages, ClientIds *named) {
    static const MetricField HARMS[] = {METRIC_EFFECT_LOST, METRIC_EFFECT_DUPLICATED};
    for (EffectId effect = {0}; effect.index < world_scenario(world)->effects.count;
         effect.index++) {
        for (size_t i = 0; i < COUNT_OF(HARMS); i++) {
            if (world_metric(
                    world, &(Metric){.field = HARMS[i], .first = effect.index, .count = 1}) == 0) {
                continue;
            }
            CauseSearch search = {world, effect, .lost = HARMS[i] == METRIC_EFFECT_LOST};
            group_messages(&search, first, end, most_messages);
            add_lines(diagnosis, &search, named);
            event_chain_free(&search.chain);
            array_free(&search.groups);
            hash_index_free(&search.groups_by_history);
        }
    }
}

static bool has_parallel_handlers(const Scenario *scenario, EffectId effect) {
    uint64_t handlers = 0;
    ARRAY_EACH (const ConsumerInstance, instance, &scenario->instances) {
        const ConsumerSpec *spec = instance->spec;
        handlers += steps_have_effect(spec->handler, effect) ? spec->concurrency : 0;
    }
    return handlers > 1;
}

void diagnosis_add_order(RunDiagnosis *diagnosis, const World *world, EffectId effect) {
    TextSubject subject = text_subject_new(world);
    subject.effect = effect;
    subject.message = world_first_out_of_order(world, effect, &subject.other_message);
    if (!id_valid(subject.message)) {
        return;
    }
    Text text = {0};
    text_add_sentence(&text, &DIAGNOSIS_SENTENCES[DIAGNOSIS_OUT_OF_ORDER], &subject, NULL);
    if (world_message(world, subject.message).requeues > 0) {
        text_add_sentence(&text, &DIAGNOSIS_SENTENCES[DIAGNOSIS_LATE_AFTER_REQUEUE], &subject,
                          NULL);
    } else if (has_parallel_handlers(subject.scenario, effect)) {
        text_add_sentence(&text, &DIAGNOSIS_SENTENCES[DIAGNOSIS_PARALLEL_HANDLERS], &subject, NULL);
    }
    diagnosis_add_line(diagnosis, (DiagnosisLine){subject.scenario->effects.items[effect.index],
                                                  "out of order", TONE_HARM,
                                                  text_keep(&diagnosis->arena, &text),
                                                  advice_get(ADVICE_OUT_OF_ORDER), subject.message,
                                                  .of_effect = true, .client = NO_ID(ClientId)});
}
