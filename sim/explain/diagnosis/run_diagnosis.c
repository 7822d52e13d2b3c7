#include "explain/diagnosis/run_diagnosis.h"

#include <string.h>

#include "explain/diagnosis/diagnose_effect.h"
#include "explain/diagnosis/shared_checks.h"

enum {
    MAX_INSTANCES_NAMED = 8
};

typedef enum {
    ROLE_CAUSE,     /* a client whose trouble has a known fix */
    ROLE_SYMPTOM,   /* any other queue or client that is in trouble */
    ROLE_REMARK,    /* a queue that only waits */
    ROLE_BYSTANDER, /* a client that is well, or that has no work left to do */
} LineRole;

typedef struct {
    DiagnosisLine line;
    LineRole role;
    uint32_t same_status_count; /* further instances of its consumer that have the same status */
} StateLine;

typedef struct {
    const World *world;
    RunDiagnosis *out;
    ClientIds named; /* by the causes of lost and repeated effects */
    bool has_causes;
    ARRAY(StateLine) lines;
    Diagnosis latest;
} StateSearch;

static void keep_latest(StateSearch *search, const char *name, ClientId client, LineRole role) {
    const Diagnosis *found = &search->latest;
    const DiagnosisLine line = {name,
                                found->status,
                                found->tone,
                                arena_string(&search->out->arena, text_string(&found->text)),
                                advice_get(found->advice),
                                .message = NO_ID(MessageId),
                                .client = client};
    array_push(&search->lines, (StateLine){line, role, 0});
}

/* A real program may declare a queue for its own use, and delete it again. */
static bool was_temporary(const World *world, QueueId queue) {
    const Scenario *scenario = world_scenario(world);
    return scenario->inputs && queue.index >= scenario->queues.count &&
           !broker_queue_info(world_broker(world), queue).exists;
}

static void add_queues(StateSearch *search) {
    const Broker *broker = world_broker(search->world);
    for (QueueId queue = {0}; queue.index < broker_queue_count(broker); queue.index++) {
        diagnose_queue(&search->latest, search->world, queue, world_now_us(search->world));
        if (search->latest.text.count > 0 && !was_temporary(search->world, queue)) {
            keep_latest(search, broker_queue_info(broker, queue).name, NO_ID(ClientId),
                        search->latest.tone >= TONE_WARNING ? ROLE_SYMPTOM : ROLE_REMARK);
        }
    }
}

static void add_outages(RunDiagnosis *diagnosis, const World *world) {
    const Scenario *scenario = world_scenario(world);
    TextSubject subject = text_subject_new(world);
    for (EffectId effect = {0}; effect.index < scenario->effects.count; effect.index++) {
        subject.effect = effect;
        const OutageView outage = world_outage(world, effect);
        if (outage.kind != OUTAGE_NONE) {
            const char *text = sentence_keep(
                &diagnosis->arena,
                &DIAGNOSIS_SENTENCES[outage.kind == OUTAGE_REFUSES ? DIAGNOSIS_OUTAGE
                                                                   : DIAGNOSIS_NO_ANSWERS],
                &subject, &(TextValues){.time = time_describe_rounded(outage.since_us).text});
            diagnosis_add_line(diagnosis,
                               (DiagnosisLine){scenario->effects.items[effect.index], "outage",
                                               TONE_HARM, text, .message = NO_ID(MessageId),
                                               .of_effect = true, .client = NO_ID(ClientId)});
        }
    }
}

static bool is_named(const StateSearch *search, ClientId client) {
    ARRAY_EACH (const ClientId, named, &search->named) {
        if (id_equal(*named, client)) {
            return true;
        }
    }
    return false;
}

static LineRole role_of_client(const StateSearch *search, ClientId client) {
    const Diagnosis *found = &search->latest;
    if (found->changes_nothing && !is_named(search, client)) {
        return ROLE_BYSTANDER;
    }
    return found->advice != ADVICE_NONE  ? ROLE_CAUSE
           : found->tone >= TONE_WARNING ? ROLE_SYMPTOM
                                         : ROLE_BYSTANDER;
}

/* If a consumer has many instances, only the first with each status gets a line. */
static void add_clients(StateSearch *search) {
    const Scenario *scenario = world_scenario(search->world);
    const ConsumerSpec *previous = NULL;
    uint32_t first_line = 0; /* of this consumer */
    for (ClientId client = {0}; client.index < client_count(scenario); client.index++) {
        const ConsumerSpec *consumer = client_consumer(scenario, client);
        if (!consumer || consumer != previous || consumer->instances <= MAX_INSTANCES_NAMED) {
            first_line = search->lines.count;
        }
        previous = consumer;
        diagnose_client(&search->latest, search->world, client, world_now_us(search->world));
        uint32_t i = first_line;
        while (i < search->lines.count &&
               strcmp(search->lines.items[i].line.status, search->latest.status) != 0) {
            i++;
        }
        if (i < search->lines.count) {
            search->lines.items[i].same_status_count++;
        } else if (search->latest.text.count > 0) {
            keep_latest(search, client_name(scenario, client), client,
                        role_of_client(search, client));
        }
    }
}

/* A loop is found both in the queue and in its consumer, with the same words. */
static bool is_repeated_line(const RunDiagnosis *diagnosis, const StateLine *state) {
    for (uint32_t i = 0;
         state->line.advice && state->role != ROLE_CAUSE && i < diagnosis->lines.count; i++) {
        if (starts_with(state->line.text, diagnosis->lines.items[i].text)) {
            return strlen(state->line.text) == strlen(diagnosis->lines.items[i].text);
        }
    }
    return false;
}

static void add_role(const StateSearch *search, LineRole role) {
    ARRAY_EACH (const StateLine, state, &search->lines) {
        if (state->role != role || is_repeated_line(search->out, state)) {
            continue;
        }
        DiagnosisLine line = state->line;
        if (search->has_causes && strcmp(line.status, "lost messages") == 0) {
            line.advice = NULL; /* the causes of the lost effects have better advice */
        }
        if (state->same_status_count > 0) {
            Text text = {0};
            const TextSubject subject =
                text_subject_with_count(text_subject_new(search->world), state->same_status_count);
            text_add(&text, line.text);
            text_add_sentence(&text, &DIAGNOSIS_SENTENCES[DIAGNOSIS_SAME_STATUS], &subject, NULL);
            line.text = text_keep(&search->out->arena, &text);
        }
        diagnosis_add_line(search->out, line);
    }
}

RunDiagnosis diagnose_run(const World *world, uint32_t most_messages) {
    return diagnose_run_with_goal(world, most_messages, (Condition){0});
}

RunDiagnosis diagnose_run_with_goal(const World *world, uint32_t most_messages, Condition goal) {
    RunDiagnosis diagnosis = {0};
    StateSearch search = {world, .out = &diagnosis};
    diagnosis_add_effects(&diagnosis, world, (MessageId){0},
                          (MessageId){world_message_count(world)}, most_messages, &search.named);
    search.has_causes = diagnosis.lines.count > 0;
    ARRAY_EACH (const Expectation, expectation, &goal) {
        if (expectation->metric.field == METRIC_EFFECT_OUT_OF_ORDER) {
            diagnosis_add_order(&diagnosis, world, (EffectId){expectation->metric.first});
        }
    }
    add_outages(&diagnosis, world);
    add_queues(&search);
    add_clients(&search);
    add_role(&search, ROLE_CAUSE);
    add_role(&search, ROLE_SYMPTOM);
    const bool in_trouble = diagnosis.lines.count > 0;
    add_role(&search, ROLE_REMARK);
    if (!in_trouble) {
        add_role(&search, ROLE_BYSTANDER);
    }
    array_free(&search.named);
    array_free(&search.lines);
    array_free(&search.latest.text);
    return diagnosis;
}

static RunDiagnosis diagnose_range(const World *world, MessageId first, MessageId end,
                                   uint32_t most) {
    RunDiagnosis diagnosis = {0};
    ClientIds named = {0};
    diagnosis_add_effects(&diagnosis, world, first, end, most, &named);
    array_free(&named);
    return diagnosis;
}

RunDiagnosis diagnose_effects(const World *world, uint32_t most_messages) {
    return diagnose_range(world, (MessageId){0}, (MessageId){world_message_count(world)},
                          most_messages);
}

RunDiagnosis diagnose_message(const World *world, MessageId message) {
    return diagnose_range(world, message, (MessageId){message.index + 1}, 1);
}

void run_diagnosis_free(RunDiagnosis *diagnosis) {
    array_free(&diagnosis->lines);
    arena_free(&diagnosis->arena);
}
