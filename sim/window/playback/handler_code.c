#include "window/playback/handler_code.h"

#include "scene/chips/message_chip.h"

enum {
    FURTHEST_BACK_EVENTS = 200,
};

ConsumerId consumer_to_show(History *history, Selection selection, StageTargets spotlight) {
    const World *world = history_world(history);
    const Scenario *scenario = world_scenario(world);
    if (selection.kind == SELECT_CLIENT || selection.kind == SELECT_CONSUMER_GROUP) {
        const ClientTarget target = client_target(scenario, (ClientId){(uint32_t)selection.index});
        if (target.kind == CLIENT_CONSUMER) {
            return (ConsumerId){target.first};
        }
    }
    ARRAY_EACH (const StageTarget, part, &spotlight) {
        if (part->kind == STAGE_TARGET_CONSUMER && part->count == 1 && selection.run_index == 0) {
            return (ConsumerId){part->first};
        }
    }
    const EventNumber moment = world_events(world);
    const EventNumber after = history_recent_after(history);
    for (EventNumber event = moment; event > after && moment - event < FURTHEST_BACK_EVENTS;
         event--) {
        const EventRecord *record = history_sample_records(history, event).items;
        if (record->kind == RECORD_STEP) {
            return (ConsumerId){client_target(scenario, record->client).first};
        }
    }
    return (ConsumerId){0};
}

static HandlerPosition position_after(const EventRecord *record) {
    const StepRecord *step = &record->step;
    if (record->kind != RECORD_HANDLER_ENDED) {
        return (HandlerPosition){.step = step->step, .note = ""};
    }
    if (step->outcome != OUTCOME_LEFT_UNSETTLED) {
        return (HandlerPosition){0};
    }
    return (HandlerPosition){.tone = TONE_WARNING, .note = "The handler ends with no ack"};
}

/* Where the client stood at that moment, which is recent. */
static HandlerPosition find_position(Arena *frame, History *history, ClientId client,
                                     EventNumber moment) {
    const Scenario *scenario = world_scenario(history_world(history));
    HandlerPosition position = {0};
    const EventNumber after = history_recent_after(history);
    for (EventNumber event = moment; event > after && moment - event < FURTHEST_BACK_EVENTS;
         event--) {
        const RecordSlice records = history_sample_records(history, event);
        for (uint32_t i = records.count; i > 0; i--) {
            const EventRecord *record = &records.items[i - 1];
            const bool in_handler =
                record->kind == RECORD_STEP || record->kind == RECORD_HANDLER_ENDED;
            if (!id_equal(record->client, client) ||
                (!in_handler && record->kind != RECORD_CLIENT_STARTED)) {
                continue;
            }
            if (!in_handler) {
                return position;
            }
            /* A handler ends in the event of its last step, which is still worth showing. */
            if (record->kind == RECORD_HANDLER_ENDED) {
                position = position.note ? position : position_after(record);
                position.ended = true;
                if (!position.note && event < moment) {
                    return position;
                }
                continue;
            }
            position.step = record->step.step;
            position.note = position.note
                                ? position.note
                                : arena_format(frame, "%s %s", scenario->words.message,
                                               message_chip_label(scenario, record->message).text);
            return position;
        }
    }
    return position;
}

/* The mark stays after a restart, so that the learner can see it beside the harm that it did. */
static const Step *find_crash(Arena *frame, History *history, ClientId client) {
    const EventNumber moment = world_events(history_world(history));
    const EventNumber after = history_recent_after(history);
    for (EventNumber event = moment; event > after && moment - event < FURTHEST_BACK_EVENTS;
         event--) {
        const RecordSlice records = history_sample_records(history, event);
        ARRAY_EACH (const EventRecord, record, &records) {
            if (record->kind == RECORD_CLIENT_CRASHED && id_equal(record->client, client)) {
                const HandlerPosition position = find_position(frame, history, client, event);
                return position.ended ? NULL : position.step;
            }
        }
    }
    return NULL;
}

static void update_listing(CodeListing *listing, const ConsumerInstance *instance,
                           const Languages *languages, const Language *chosen) {
    const Language *language = language_of_consumer(languages, chosen, instance->spec);
    if (listing->instance != instance || listing->language != language) {
        code_render(&listing->code, language, instance);
        listing->instance = instance;
        listing->language = language;
    }
}

void handler_code_update(HandlerCode *code, Arena *frame, History *history, ConsumerId consumer,
                         const Languages *languages, const char *language_id) {
    const Scenario *scenario = world_scenario(history_world(history));
    const Language *language = language_find(languages, language_id);
    if (!language || !scenario->instances.count) {
        handler_code_free(code);
        return;
    }
    update_listing(&code->first, &scenario->instances.items[0], languages, language);
    update_listing(&code->shown, &scenario->instances.items[consumer.index], languages, language);
    code->languages = languages;
    code->consumer = consumer;
    const World *world = history_world(history);
    const ClientId client = client_of_consumer(scenario, consumer);
    code->position = world_client(world, client).state == CLIENT_CRASHED
                         ? (HandlerPosition){0}
                         : find_position(frame, history, client, world_events(world));
    code->crashed_after = find_crash(frame, history, client);
}

void handler_code_free(HandlerCode *code) {
    code_free(&code->first.code);
    code_free(&code->shown.code);
    *code = (HandlerCode){0};
}
