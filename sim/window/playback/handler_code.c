#include "window/playback/handler_code.h"

#include <inttypes.h>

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

static HandlerPosition position_after(Arena *frame, const EventRecord *record) {
    const StepRecord *step = &record->step;
    if (record->kind != RECORD_HANDLER_ENDED) {
        return (HandlerPosition){.step = step->step, .note = ""};
    }
    if (step->outcome != OUTCOME_LEFT_UNSETTLED) {
        return (HandlerPosition){0};
    }
    return (HandlerPosition){
        .tone = TONE_WARNING,
        .note = arena_format(frame, "ended with tag %" PRIu64 " unacked", step->delivery_tag)};
}

static HandlerPosition find_position(Arena *frame, History *history, ConsumerId consumer) {
    const World *world = history_world(history);
    const ClientId client = client_of_consumer(world_scenario(world), consumer);
    const bool crashed = world_client(world, client).state == CLIENT_CRASHED;
    const EventNumber moment = world_events(world);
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
                position = position.note ? position : position_after(frame, record);
                if (!position.note && event < moment) {
                    return position;
                }
                continue;
            }
            position.step = record->step.step;
            position.crashed_here = crashed && !position.note;
            position.note =
                position.note
                    ? position.note
                    : arena_format(frame, "message %s",
                                   message_chip_label(world_scenario(world), record->message).text);
            return position;
        }
    }
    return position;
}

static void update_listing(CodeListing *listing, const ConsumerInstance *instance,
                           const Language *language) {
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
    update_listing(&code->first, &scenario->instances.items[0], language);
    update_listing(&code->shown, &scenario->instances.items[consumer.index], language);
    code->languages = languages;
    code->consumer = consumer;
    code->position = find_position(frame, history, consumer);
}

void handler_code_free(HandlerCode *code) {
    code_free(&code->first.code);
    code_free(&code->shown.code);
    *code = (HandlerCode){0};
}
