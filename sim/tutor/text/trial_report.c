/* One run of a fault search: where its faults were placed, in words and as JSON. */
#include "explain/events/event_text.h"
#include "explain/sentences/phrases.h"
#include "explain/sentences/reports.h"
#include "explain/wording.h"
#include "scenario/reader/read.h"
#include "tutor/runs/headless_run.h"
#include "tutor/text/search_report.h"

static ReportSentence fault_sentence(const Fault *fault) {
    static const ReportSentence SENTENCES[FAULT_KIND_COUNT] = {
        [FAULT_CRASH] = REPORT_CRASH,
        [FAULT_DISCONNECT] = REPORT_DISCONNECT,
        [FAULT_DRAIN] = REPORT_DRAIN,
        [FAULT_KILL_HANDLER] = REPORT_EXCEPTION,
        [FAULT_HANG] = REPORT_HANG,
        [FAULT_PARTITION] = REPORT_PARTITION,
        [FAULT_PUBLISH] = REPORT_EXTRA_PUBLISH,
        [FAULT_MEMORY_ALARM] = REPORT_MEMORY_ALARM,
    };
    if (fault->kind == FAULT_RESTART_BROKER) {
        return fault->clean ? REPORT_BROKER_RESTART : REPORT_BROKER_CRASH;
    }
    if (fault->kind == FAULT_OUTAGE) {
        return fault->applied ? REPORT_NO_ANSWERS : REPORT_OUTAGE;
    }
    return SENTENCES[fault->kind] ? SENTENCES[fault->kind] : REPORT_OTHER_FAULT;
}

/* Whether the step after it in its list is what runs next. */
static bool leads_to_next(const Step *step) {
    return step->next && !step_inner_list(step, 0) && step->kind != STEP_THROW;
}

static ReportSentence place_in_handler(Arena *arena, const DeliveryView *held, TextValues *values) {
    const Step *step = held->step;
    if (!step) {
        return REPORT_BEFORE_FIRST_STEP;
    }
    const bool working = held->work_until_us != NEVER || held->awaits_confirm;
    values->step = step_noun(arena, step);
    if (!leads_to_next(step)) {
        return working ? REPORT_DURING_STEP : REPORT_AFTER_STEP;
    }
    values->next_step = step_noun(arena, step->next);
    return working ? REPORT_DURING_AND_BEFORE : REPORT_BETWEEN_STEPS;
}

/* The running delivery that the latest event was about, or else the oldest that is running, or
 * NULL. The arena owns it. */
static const DeliveryView *find_running(Arena *arena, const World *world, ClientTarget target,
                                        MessageId message) {
    const ConsumerId consumer = {target.first};
    const uint32_t most =
        target.kind == CLIENT_CONSUMER && !scenario_is_external(world_scenario(world), target)
            ? world_consumer(world, consumer).held
            : 0;
    if (most == 0) {
        return NULL;
    }
    DeliveryView *held = arena_new(arena, most * sizeof *held);
    const uint32_t count = world_client_deliveries(world, consumer, held, most);
    const DeliveryView *found = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (held[i].state == DELIVERY_RUNNING &&
            (!found || id_equal(held[i].message.id, message))) {
            found = &held[i];
        }
    }
    return found;
}

/* `records` are those of the event that the fault follows. Only a real program has a `point`. */
static void describe_fault(Arena *arena, Text *out, const World *world, const Fault *fault,
                           const FaultPoint *point, const EventRecords *records) {
    TextSubject subject = text_subject_new(world);
    if (fault->target.kind != CLIENT_NONE) {
        subject.client = client_of_target(subject.scenario, fault->target);
    }
    subject.effect = fault->kind == FAULT_OUTAGE ? fault->effect : subject.effect;
    const NumberText event = digits_of(fault->trigger.event);
    TextValues values = {.client_name = fault->target.name,
                         .name = fault_kind_name(fault->kind),
                         .event = event.text};
    text_add_sentence(out, &REPORT_SENTENCES[fault_sentence(fault)], &subject, &values);
    if (point && point->timing == POINT_BEFORE_FRAME) {
        values.text = method_name(point->method);
        text_add_sentence(out, &REPORT_SENTENCES[REPORT_BEFORE_FRAME], &subject, &values);
        return;
    }
    const MessageId latest = records->count ? records->items[0].message : NO_ID(MessageId);
    const DeliveryView *held = find_running(arena, world, fault->target, latest);
    if (held) {
        subject.message = held->message.id;
        const ReportSentence place = place_in_handler(arena, held, &values);
        text_add_sentence(out, &REPORT_SENTENCES[place], &subject, &values);
        return;
    }
    EventText previous = {0};
    event_text_build(&previous, world, records->items, records->count);
    values.text = text_string(&previous.what);
    text_add_sentence(out, &REPORT_SENTENCES[REPORT_AFTER_EVENT], &subject, &values);
    event_text_free(&previous);
}

const char *trial_describe(Arena *arena, const Trial *trial) {
    if (trial->fault_count == 0) {
        return REPORT_SENTENCES[REPORT_NO_FAULT_ADDED].one;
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
        const FaultPoint *point =
            trial->program ? &trial->program->points[fault - trial->faults] : NULL;
        describe_fault(arena, &text, world, fault, point, &records);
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

static const char *step_word(const Step *step) {
    return step->kind == STEP_EFFECT ? step->effect.name
           : step->kind == STEP_IF   ? "the if"
                                     : step_kind_name(step->kind);
}

static const char *place_among_steps(Arena *arena, const DeliveryView *held) {
    const Step *step = held->step;
    if (!step) {
        return PHRASES[PHRASE_BEFORE_HANDLER].one;
    }
    if (held->work_until_us != NEVER) {
        return PHRASES[step->kind == STEP_RETRY ? PHRASE_BETWEEN_ATTEMPTS : PHRASE_DURING_WORK].one;
    }
    if (held->awaits_confirm) {
        return PHRASES[PHRASE_AWAITING_CONFIRM].one;
    }
    const bool has_next = leads_to_next(step);
    const TextValues values = {.step = step_word(step),
                               .next_step = has_next ? step_word(step->next) : NULL};
    return phrase_keep(arena, has_next ? PHRASE_BETWEEN_STEPS : PHRASE_AFTER_STEP, 1, &values);
}

/* NULL if no frame of the client that matters to a message is on its way. */
static const char *place_among_frames(const World *world, ClientId client) {
    static const Phrase PLACES[][METHOD_COUNT] = {
        [TO_BROKER] = {[METHOD_BASIC_ACK] = PHRASE_ACK_IN_FLIGHT,
                       [METHOD_BASIC_NACK] = PHRASE_NACK_IN_FLIGHT,
                       [METHOD_BASIC_REJECT] = PHRASE_REJECT_IN_FLIGHT,
                       [METHOD_BASIC_PUBLISH] = PHRASE_PUBLISH_IN_FLIGHT},
        [TO_CLIENT] = {[METHOD_BASIC_DELIVER] = PHRASE_DELIVERY_IN_FLIGHT,
                       [METHOD_BASIC_ACK] = PHRASE_CONFIRM_IN_FLIGHT,
                       [METHOD_BASIC_NACK] = PHRASE_BROKER_NACK_IN_FLIGHT,
                       [METHOD_BASIC_RETURN] = PHRASE_RETURN_IN_FLIGHT},
    };
    for (Direction direction = TO_BROKER; direction <= TO_CLIENT; direction++) {
        InFlight frames[4];
        const uint32_t count = world_in_flight(world, client, direction, frames, 4);
        for (uint32_t i = 0; i < count; i++) {
            if (PLACES[direction][frames[i].frame.method]) {
                return PHRASES[PLACES[direction][frames[i].frame.method]].one;
            }
        }
    }
    return NULL;
}

/* A fault of the broker is placed by the first client that is busy. */
static const char *place_of_fault(Arena *arena, const World *world, const Fault *fault,
                                  MessageId latest) {
    const Scenario *scenario = world_scenario(world);
    const bool of_client = fault->target.kind != CLIENT_NONE;
    const uint32_t first = of_client ? client_of_target(scenario, fault->target).index : 0;
    const uint32_t end = of_client ? first + fault->target.count : client_count(scenario);
    for (ClientId client = {first}; client.index < end; client.index++) {
        const DeliveryView *held =
            find_running(arena, world, client_target(scenario, client), latest);
        const char *place =
            held ? place_among_steps(arena, held) : place_among_frames(world, client);
        if (place) {
            return place;
        }
    }
    return PHRASES[PHRASE_BETWEEN_MESSAGES].one;
}

const char *fault_label(Arena *arena, const Fault *fault) {
    static const Phrase KINDS[FAULT_KIND_COUNT] = {
        [FAULT_CRASH] = PHRASE_CRASHES,
        [FAULT_DISCONNECT] = PHRASE_IS_DISCONNECTED,
        [FAULT_PARTITION] = PHRASE_LOSES_NETWORK,
        [FAULT_DRAIN] = PHRASE_DRAINS,
        [FAULT_HANG] = PHRASE_HANGS,
        [FAULT_KILL_HANDLER] = PHRASE_THROWS,
        [FAULT_RESTART_BROKER] = PHRASE_BROKER_RESTARTS,
        [FAULT_MEMORY_ALARM] = PHRASE_ALARM_BEGINS,
        [FAULT_PUBLISH] = PHRASE_PUBLISHES_AGAIN,
        [FAULT_RESTART] = PHRASE_RESTARTS,
        [FAULT_SEND] = PHRASE_SENDS_FRAME,
        [FAULT_START] = PHRASE_STARTS,
        [FAULT_OUTAGE] = PHRASE_IS_DOWN,
    };
    const bool broker_crashes = fault->kind == FAULT_RESTART_BROKER && !fault->clean;
    const Phrase label = broker_crashes   ? PHRASE_BROKER_CRASHES
                         : fault->applied ? PHRASE_TIMES_OUT
                                          : KINDS[fault->kind];
    return phrase_keep(
        arena, label, 1,
        &(TextValues){.name = fault->effect_name ? fault->effect_name : fault->target.name});
}

const char **trial_places(Arena *arena, const Trial *trials, uint32_t count) {
    const char **places = arena_new(arena, (count + 1) * sizeof *places);
    HeadlessRun run = {0};
    EventRecords records = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Fault *fault = trials[i].faults;
        if (!run.world || world_scenario(run.world) != trials[i].scenario ||
            world_events(run.world) > fault->trigger.event) {
            headless_run_free(&run);
            run.contents = content_store_new();
            run.world = world_new(trials[i].scenario, run.contents);
        }
        for (bool goes_on = true; goes_on && world_events(run.world) < fault->trigger.event;) {
            records.count = 0;
            goes_on = world_step(run.world, &records);
        }
        places[i] = place_of_fault(arena, run.world, fault,
                                   records.count ? records.items->message : NO_ID(MessageId));
    }
    array_free(&records);
    headless_run_free(&run);
    return places;
}
