/* One run of a fault search: where its faults were placed, in words and as JSON. */
#include <inttypes.h>

#include "explain/events/event_text.h"
#include "explain/wording.h"
#include "scenario/reader/read.h"
#include "tutor/text/search_report.h"

static const char *fault_clause(Arena *arena, const Fault *fault) {
    const char *name = fault->target.name;
    switch (fault->kind) {
    case FAULT_CRASH:
        return arena_format(arena, "%s crashes", name);
    case FAULT_DISCONNECT:
        return arena_format(arena, "%s loses its connection", name);
    case FAULT_DRAIN:
        return arena_format(arena, "%s begins a graceful stop", name);
    case FAULT_KILL_HANDLER:
        return arena_format(arena, "%s throws an exception", name);
    case FAULT_HANG:
        return arena_format(arena, "%s hangs", name);
    case FAULT_PARTITION:
        return arena_format(arena, "%s is cut off by a network partition", name);
    case FAULT_PUBLISH:
        return arena_format(arena, "%s publishes one more message", name);
    case FAULT_RESTART_BROKER:
        return fault->clean ? "The broker restarts cleanly" : "The broker crashes";
    case FAULT_MEMORY_ALARM:
        return "The broker raises its memory alarm";
    default:
        return arena_format(arena, "%s gets the fault \"%s\"", name, fault_kind_name(fault->kind));
    }
}

static const char *step_noun(Arena *arena, const Step *step) {
    switch (step->kind) {
    case STEP_EFFECT:
        return arena_format(arena, "the effect \"%s\"", step->effect.name);
    case STEP_WORK:
    case STEP_ACK:
    case STEP_NACK:
    case STEP_REJECT:
    case STEP_PUBLISH:
        return arena_format(arena, "the %s", step_kind_name(step->kind));
    default:
        return arena_format(arena, "the \"%s\" step", step_kind_name(step->kind));
    }
}

static const char *place_in_handler(Arena *arena, const DeliveryView *held) {
    const Step *step = held->step;
    if (!step) {
        return "before the first step";
    }
    const char *last = arena_format(
        arena, "%s %s", held->work_until_us == NEVER ? "after" : "during", step_noun(arena, step));
    const bool next_is_known = step->next && step->kind != STEP_IF && step->kind != STEP_THROW;
    return next_is_known
               ? arena_format(arena, "%s and before %s", last, step_noun(arena, step->next))
               : last;
}

/* The running delivery that the latest event was about, or else the oldest that is running. */
static bool find_running(Arena *arena, const World *world, ClientTarget target, MessageId message,
                         DeliveryView *out) {
    const ConsumerId consumer = {target.first};
    const uint32_t most = target.kind == CLIENT_CONSUMER ? world_consumer(world, consumer).held : 0;
    if (most == 0) {
        return false;
    }
    DeliveryView *held = arena_new(arena, most * sizeof *held);
    const uint32_t count = world_client_deliveries(world, consumer, held, most);
    bool found = false;
    for (uint32_t i = 0; i < count; i++) {
        if (held[i].state == DELIVERY_RUNNING &&
            (!found || id_equal(held[i].message.id, message))) {
            *out = held[i];
            found = true;
        }
    }
    return found;
}

/* `records` are those of the event that the fault follows. */
static void describe_fault(Arena *arena, Text *out, const World *world, const Fault *fault,
                           const EventRecords *records) {
    TextSubject subject = text_subject_new(world);
    const char *clause = fault_clause(arena, fault);
    DeliveryView held;
    const MessageId latest = records->count ? records->items[0].message : NO_ID(MessageId);
    if (find_running(arena, world, fault->target, latest, &held)) {
        subject.message = held.message.id;
        text_add_sentence_about(out, &subject,
                                "%s while it handles {message}, %s (after event %" PRIu64 ").",
                                clause, place_in_handler(arena, &held), fault->trigger.event);
        return;
    }
    EventText sentence = {0};
    event_text_build(&sentence, world, records->items, records->count);
    text_add_sentence_about(out, &subject, "%s right after event %" PRIu64 ": %s.", clause,
                            fault->trigger.event, text_string(&sentence.what));
    event_text_free(&sentence);
}

const char *trial_describe(Arena *arena, const Trial *trial) {
    if (trial->fault_count == 0) {
        return "It fails with no fault added.";
    }
    ContentStore *contents = content_store_new();
    World *world = world_new(trial->scenario, contents);
    EventRecords records = {0};
    Text text = {0};
    for (const Fault *fault = trial->faults; fault < trial->faults + trial->fault_count; fault++) {
        while (world_events(world) < fault->trigger.event) {
            records.count = 0;
            world_step(world, &records);
        }
        describe_fault(arena, &text, world, fault, &records);
        world_add_fault(world, fault);
    }
    array_free(&records);
    world_free(world);
    content_store_free(contents);
    return text_keep(arena, &text);
}

static Json added_fault_json(Arena *arena, const Scenario *scenario, const Fault *fault) {
    const Json event = json_keyed("event", json_number((double)fault->trigger.event));
    const Json after = json_keyed("after", json_object(arena, &event, 1));
    const Json json = fault_json(arena, scenario, fault);
    return json_splice(arena, &json, 0, 0, &after);
}

const Json *trial_faults_json(Arena *arena, const Json *scenario_json, const Trial *trial) {
    const Json *own = json_get(scenario_json, "faults");
    Json list = own ? *own : (Json){.kind = JSON_LIST};
    for (uint32_t i = 0; i < trial->fault_count; i++) {
        const Json fault = added_fault_json(arena, trial->scenario, &trial->faults[i]);
        list = json_splice(arena, &list, list.children.count, 0, &fault);
    }
    return arena_copy(arena, &list, sizeof list);
}
