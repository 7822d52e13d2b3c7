/* The first reading of a stretch that has no authored story. It chooses the key moment. */

#include "base/min_max.h"
#include "explain/diagnosis/run_diagnosis.h"
#include "explain/wording.h"
#include "tutor/story/story_search_state.h"

enum {
    EARLIER_EVENTS = 100000, /* how far a story can reach back before its page */
    DIAGNOSIS_COST_EVENTS = 2000,
};

static Importance importance_of(const StoryEvent *event) {
    return story_event_type(event)->importance;
}

static double count_lost_effects(const World *world) {
    double lost = 0;
    for (uint32_t i = 0; i < world_scenario(world)->effects.count; i++) {
        lost += world_metric(world, &(Metric){.field = METRIC_EFFECT_LOST, .first = i, .count = 1});
    }
    return lost;
}

bool found_story_skip_some(StorySearch *search, Budget *budget) {
    FoundSearch *found = &search->found;
    RunReader *reader = &search->reader;
    if (!found->second_reader.runs) {
        const uint64_t first = search->start_events - MIN(search->start_events, EARLIER_EVENTS);
        if (!run_reader_skip_some(reader, first, budget)) {
            return false;
        }
        found->second_reader = run_reader_copy(reader, budget);
    }
    if (!run_reader_skip_some(reader, search->start_events, budget)) {
        return false;
    }
    for (uint32_t i = 0; i < search->runs.count; i++) {
        array_resize(&found->runs[i].clients, client_count(search->runs.items[i].scenario));
        found->runs[i].lost_count = count_lost_effects(reader->worlds[i]);
    }
    return true;
}

/* Of two that matter equally, the first trouble is the cause of the second. Where nothing goes
 * wrong and nothing is acked, the last event shows the most. */
static bool is_better_key(const StoryEvent *event, const StoryEvent *best) {
    const Importance importance = importance_of(event);
    return importance > importance_of(best) ||
           (importance == importance_of(best) && importance > IMPORTANCE_NONE &&
            importance < IMPORTANCE_FIRST_ACK);
}

/* If the handler answers an exception with a nack or a reject, what RabbitMQ then does matters
 * more. */
static bool is_result_of_exception(const RunFindings *run, const StoryEvent *event) {
    return (run->best.kind == STORY_THROW || run->best.kind == STORY_EFFECT_FAILED) &&
           run->exception_answered && id_equal(event->message, run->best.message) &&
           importance_of(event) == IMPORTANCE_REQUEUE;
}

static bool is_crash_before_any_delivery(const World *world, const StoryEvent *event) {
    const ClientTarget target = client_target(world_scenario(world), event->client);
    return target.kind == CLIENT_CONSUMER &&
           world_metric(world, &(Metric){.field = METRIC_CONSUMER_DELIVERED,
                                         .first = target.first,
                                         .count = 1}) == 0;
}

/* `cause` is the message of the frame or the step that the event began with. */
static void note_event(FoundSearch *found, const World *world, const StoryEvent *event,
                       MessageId cause) {
    RunFindings *run = &found->runs[event->run];
    const bool harmless =
        event->kind == STORY_CRASHED && is_crash_before_any_delivery(world, event);
    run->exception_answered |= (event->kind == STORY_NACK || event->kind == STORY_REJECT) &&
                               id_equal(event->message, run->best.message);
    if ((is_better_key(event, &run->best) && !harmless) || is_result_of_exception(run, event)) {
        run->best = *event;
        run->exception_answered = false;
        run->message = id_valid(event->message) ? event->message : cause;
    }
    /* A crash is about no message, so the story follows the first that it moves. */
    if (!id_valid(run->message) && importance_of(event) >= IMPORTANCE_REQUEUE) {
        run->message = event->message;
    }
    if (id_valid(event->client)) {
        run->clients.items[event->client.index].latest = *event;
    }
    if (found->others.count < MAX_STORY_STEPS && story_event_type(event)->weight > 0) {
        array_push(&found->others, *event);
    }
}

static bool take_if_lost(const World *world, MessageId message, StoryEvent *lost) {
    for (EffectId effect = {0};
         id_valid(message) && effect.index < world_scenario(world)->effects.count; effect.index++) {
        if (world_effect_lost(world, effect, message)) {
            lost->kind = STORY_EFFECT_LOST;
            lost->message = message;
            lost->effect = effect;
            return true;
        }
    }
    return false;
}

/* A crash loses messages that its records do not name. */
static void find_lost_message(const RunReader *reader, StoryEvent *lost, Budget *budget) {
    const World *world = reader->worlds[reader->run];
    ARRAY_EACH (const EventRecord, record, &reader->records) {
        if (take_if_lost(world, record->message, lost)) {
            return;
        }
    }
    budget_spend(budget, world_message_count(world) / 8);
    MessageId message = {0};
    while (message.index < world_message_count(world) && !take_if_lost(world, message, lost)) {
        message.index++;
    }
}

/* A publisher that sends a message again can undo a loss. */
static void note_lost_effect(const RunReader *reader, RunFindings *run, Budget *budget) {
    const World *world = reader->worlds[reader->run];
    const double count = count_lost_effects(world);
    if (run->lost.kind && !world_effect_lost(world, run->lost.effect, run->lost.message)) {
        run->lost.kind = STORY_NONE;
    }
    if (count > run->lost_count && !run->lost.kind && reader->records.count) {
        run->lost = run_reader_event(reader, 0);
        run->lost.kind = STORY_NONE;
        run->lost.record = NO_INDEX;
        find_lost_message(reader, &run->lost, budget);
    }
    run->lost_count = count;
}

static bool is_prefetch_full(const World *world, ClientId client) {
    SubscriptionInfo subscription;
    return broker_channel_subscriptions(world_broker(world), world_client(world, client).channel,
                                        &subscription, 1) &&
           subscription.prefetch > 0 && subscription.unacked >= subscription.prefetch;
}

static ConsumerId consumer_of(const World *world, ClientId client) {
    return (ConsumerId){client_target(world_scenario(world), client).first};
}

/* None unless the client is a consumer that holds one. */
static MessageId oldest_delivery(const World *world, ClientId client) {
    DeliveryView oldest;
    return client_consumer(world_scenario(world), client) &&
                   world_client_deliveries(world, consumer_of(world, client), &oldest, 1)
               ? oldest.message.id
               : NO_ID(MessageId);
}

static ClientId client_in_trouble(const World *world, bool *in_trouble) {
    RunDiagnosis diagnosis = diagnose_run(world, 0);
    ClientId found = NO_ID(ClientId);
    ARRAY_EACH (const DiagnosisLine, line, &diagnosis.lines) {
        if (line->of_effect || line->tone < TONE_WARNING || *in_trouble) {
            continue;
        }
        *in_trouble = true;
        found = line->client;
    }
    run_diagnosis_free(&diagnosis);
    return found;
}

/* How the run stands at the end of the stretch. If a consumer is stuck then, this is the moment at
 * which it last did something. Returns whether messages wait because of some trouble. */
static bool find_ending(const StorySearch *search, uint32_t run, StoryEvent *ending) {
    const World *world = search->reader.worlds[run];
    *ending = run_reader_queues(&search->reader, run);
    if (run_reader_next(&search->reader) == NO_INDEX && !world_limit_reached(world)) {
        ending->position.at_us = search->end_us;
    }
    bool in_trouble = false;
    const ClientId client =
        ending->kind == STORY_WAITING ? client_in_trouble(world, &in_trouble) : NO_ID(ClientId);
    if (!client_consumer(world_scenario(world), client)) {
        return in_trouble;
    }
    const ConsumerView view = world_consumer(world, consumer_of(world, client));
    const StoryEvent *latest = &search->found.runs[run].clients.items[client.index].latest;
    const bool is_idle = view.running == view.hung;
    const uint32_t unacked =
        broker_channel_info(world_broker(world), world_client(world, client).channel).unacked;
    if (unacked > 0) {
        ending->kind =
            is_idle && is_prefetch_full(world, client) ? STORY_PREFETCH_FULL : STORY_CONSUMER_HOLDS;
        ending->client = client;
        ending->unacked = unacked;
        ending->message = oldest_delivery(world, client);
    }
    if (ending->kind == STORY_PREFETCH_FULL && latest->kind) {
        ending->position = latest->position;
    }
    return true;
}

/* Returns whether the ending is worth a step of its own. */
static bool choose_in_run(StorySearch *search, uint32_t index, StoryEvent *ending) {
    RunFindings *run = &search->found.runs[index];
    const bool stuck = find_ending(search, index, ending);
    const bool repeated_first =
        importance_of(&run->best) == IMPORTANCE_HARM &&
        position_events(&run->best.position) < position_events(&run->lost.position);
    if (run->lost.kind && !repeated_first) {
        run->best = run->lost;
        run->message = run->lost.message;
    } else if ((stuck && importance_of(&run->best) < IMPORTANCE_STUCK) || !run->best.kind) {
        run->message =
            run->best.kind && !id_valid(ending->message) ? run->message : ending->message;
        run->best = *ending;
        return false;
    }
    if (search->plan.missed_goal && importance_of(&run->best) < IMPORTANCE_STUCK) {
        run->best = *ending;
        run->best.kind = STORY_GOAL_MISSED;
        return false;
    }
    if (!id_valid(run->message)) {
        run->message = oldest_delivery(search->reader.worlds[index], run->best.client);
    }
    const uint64_t later_events =
        position_events(&ending->position) - position_events(&run->best.position);
    const Importance importance = importance_of(&run->best);
    return (stuck && importance < IMPORTANCE_HARM_AVOIDED &&
            position_events(&ending->position) >= position_events(&run->best.position)) ||
           (!stuck && importance == IMPORTANCE_FIRST_ACK && later_events > 2);
}

static void choose_key(StorySearch *search) {
    FoundSearch *found = &search->found;
    StoryEvent endings[MAX_RUNS];
    bool tell_ending[MAX_RUNS] = {0};
    uint32_t chosen = 0;
    for (uint32_t i = 0; i < search->runs.count; i++) {
        tell_ending[i] = choose_in_run(search, i, &endings[i]);
        chosen = importance_of(&found->runs[i].best) > importance_of(&found->runs[chosen].best)
                     ? i
                     : chosen;
    }
    found->key = found->runs[chosen].best;
    search->story.routine = importance_of(&found->key) < IMPORTANCE_STUCK;
    for (uint32_t i = 0; i < search->runs.count; i++) {
        if (tell_ending[i]) {
            array_push(&found->required, endings[i]);
        } else if (i != chosen) {
            array_push(&found->required, found->runs[i].best);
        }
    }
}

bool found_story_key_some(StorySearch *search, Budget *budget) {
    RunReader *reader = &search->reader;
    while (run_reader_next(reader) != NO_INDEX &&
           run_reader_events(reader) - search->start_events < MAX_STORY_EVENTS) {
        if (budget->events == 0) {
            return false;
        }
        run_reader_step(reader, true, budget);
        for (uint32_t i = 0; i < reader->records.count; i++) {
            const StoryEvent event = run_reader_event(reader, i);
            if (event.kind) {
                note_event(&search->found, reader->worlds[reader->run], &event,
                           reader->records.items->message);
            }
        }
        note_lost_effect(reader, &search->found.runs[reader->run], budget);
    }
    choose_key(search);
    budget_spend(budget, DIAGNOSIS_COST_EVENTS);
    return true;
}
