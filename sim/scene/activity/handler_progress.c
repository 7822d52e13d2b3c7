#include "scene/activity/handler_progress.h"

#include <stdio.h>
#include <string.h>

#include "base/min_max.h"
#include "scenario/clients/client_profile.h"

enum {
    MAX_DELIVERIES_READ = 64
};

#define ON_ERROR "on error:"

#define SET_TEXT(line, ...) snprintf((line)->text, sizeof(line)->text, __VA_ARGS__)

/* Names the first part of the test. The code panel has all of it. */
static void describe_branch(HandlerLine *line, const BranchCondition *test) {
    if (test->label) {
        SET_TEXT(line, "if %.30s:", *test->label ? test->label : "no label");
    } else if (test->redelivered != OPTIONAL_UNSET) {
        SET_TEXT(line, "if %sredelivered:", test->redelivered == OPTIONAL_TRUE ? "" : "not ");
    } else if (test->recorded != OPTIONAL_UNSET) {
        SET_TEXT(line, "if %srecorded:", test->recorded == OPTIONAL_TRUE ? "" : "not ");
    } else if (test->claim != OPTIONAL_UNSET) {
        SET_TEXT(line, "if %sclaim(id):", test->claim == OPTIONAL_TRUE ? "" : "not ");
    } else if (test->deaths) {
        SET_TEXT(line, "if rejected ≥ %u:", test->deaths);
    } else if (test->age_us != NEVER) {
        SET_TEXT(line, "if age ≥ %.30s:", time_describe(test->age_us).text);
    } else if (test->header) {
        SET_TEXT(line, "if %.18s ≥ %lld:", test->header, (long long)test->header_min);
    } else {
        SET_TEXT(line, "if chance %.3g%%:", test->chance * 100);
    }
}

static void describe_step(HandlerLine *line, const Step *step) {
    const char *name = step_kind_name(step->kind);
    if (step->kind == STEP_IF) {
        describe_branch(line, &step->branch.test);
    } else if (step->kind == STEP_WORK && step->work.kind == DISTRIBUTION_FIXED) {
        SET_TEXT(line, "work(%.30s)", time_describe(step->work.mean_us).text);
    } else if (step->kind == STEP_EFFECT) {
        SET_TEXT(line, "%.32s(%s)", step->effect.name,
                 step->effect.idempotency_key ? "key=id"
                 : step->effect.outbox        ? (step->effect.once ? "once, outbox" : "outbox")
                 : step->effect.once          ? "once"
                                              : "");
    } else if (step->kind == STEP_ACK) {
        SET_TEXT(line, "ack(%s)", step->settle.multiple ? "multiple" : "");
    } else if (step->kind == STEP_NACK || step->kind == STEP_REJECT) {
        SET_TEXT(line, "%s(%s)", name, step->settle.requeue ? "requeue" : "no requeue");
    } else if (step->kind == STEP_PUBLISH) {
        const char *key = step->publish.properties.routing_key;
        SET_TEXT(line, step->publish.confirm ? "publish(%.28s, confirm)" : "publish(%.36s)",
                 *step->publish.exchange || !key ? step->publish.exchange : key);
    } else if (step->kind == STEP_RETRY) {
        SET_TEXT(line, "try %u time%s:", step->retry.attempts, plural(step->retry.attempts));
    } else if (step->kind == STEP_PAUSE) {
        SET_TEXT(line, "pause(%.30s)", time_describe(step->pause_us).text);
    } else if (step->kind == STEP_RECORD) {
        SET_TEXT(line, "record(id)");
    } else {
        SET_TEXT(line, "%s%s", name, step->kind == STEP_WORK || step->kind == STEP_LOG ? "()" : "");
    }
}

static void add_line(HandlerProgress *out, const Step *step, uint32_t depth, const char *text) {
    if (out->count < MAX_HANDLER_LINES) {
        HandlerLine *line = &out->lines[out->count++];
        *line = (HandlerLine){.step = step, .depth = depth};
        if (step) {
            describe_step(line, step);
        } else {
            SET_TEXT(line, "%s", text);
        }
    }
}

static void add_steps(HandlerProgress *out, Steps steps, uint32_t depth) {
    ARRAY_EACH (const Step, step, &steps) {
        add_line(out, step, depth, NULL);
        if (step_inner_list(step, 0)) {
            add_steps(out, *step_inner_list(step, 0), depth + 1);
        }
        if (step->kind == STEP_IF && step->branch.otherwise.count) {
            add_line(out, NULL, depth, "else:");
            add_steps(out, step->branch.otherwise, depth + 1);
        }
    }
}

static bool is_throw(const Step *step) {
    return step->kind == STEP_THROW;
}

/* What a library does after an exception is shown only beside a handler that throws one. */
static bool shows_error_steps(const ConsumerSpec *spec) {
    return spec->on_error.count &&
           (spec->written_on_error.count || !spec->client.profile ||
            spec->client.profile->settles_itself || steps_any(spec->handler, is_throw));
}

static void list_lines(HandlerProgress *out, const ConsumerSpec *spec) {
    *out = (HandlerProgress){
        .current = NO_INDEX, .message = NO_ID(MessageId), .retry = NO_INDEX, .work_done = -1};
    if (spec->by_hand) {
        return;
    }
    add_steps(out, spec->handler, 0);
    if (shows_error_steps(spec)) {
        add_line(out, NULL, 0, ON_ERROR);
        add_steps(out, spec->on_error, 1);
    }
}

HandlerSize handler_size(const ConsumerSpec *spec) {
    HandlerProgress progress;
    list_lines(&progress, spec);
    HandlerSize size = {progress.count, 0};
    for (const HandlerLine *line = progress.lines; line < progress.lines + progress.count; line++) {
        size.columns = MAX(size.columns, (uint32_t)strlen(line->text) + 2 * line->depth);
    }
    return size;
}

/* A step that is in no line is an exception from outside, which fails the line that was running. */
static void note_step(HandlerProgress *out, const Step *step, StepOutcome outcome) {
    for (uint32_t i = 0; i < out->count; i++) {
        out->current = out->lines[i].step == step ? i : out->current;
    }
    const bool fails = step->kind == STEP_THROW || step->kind == STEP_CRASH;
    if (out->current != NO_INDEX && (fails || out->lines[out->current].step == step)) {
        out->lines[out->current].state = fails                            ? LINE_FAILED
                                         : outcome == OUTCOME_TEST_FAILED ? LINE_FALSE
                                                                          : LINE_DONE;
    }
}

/* The latest record that tells where the client's handler stands; NULL if none does. */
static const EventRecord *latest_step(RecordSlice recent, ClientId client) {
    for (uint32_t i = recent.count; i > 0; i--) {
        const EventRecord *record = &recent.items[i - 1];
        if (id_equal(record->client, client) && record->kind == RECORD_CLIENT_STARTED) {
            return NULL;
        }
        if (id_equal(record->client, client) && record->kind == RECORD_STEP) {
            return record;
        }
    }
    return NULL;
}

/* Marks the steps that one delivery has run. Returns whether its handler has ended. */
static bool follow_delivery(HandlerProgress *out, RecordSlice recent, const EventRecord *latest) {
    bool ended = false;
    ARRAY_EACH (const EventRecord, record, &recent) {
        const bool in_handler = record->kind == RECORD_STEP || record->kind == RECORD_HANDLER_ENDED;
        if (!in_handler || !id_equal(record->client, latest->client) ||
            !id_equal(record->message, latest->message) ||
            record->step.delivery_tag != latest->step.delivery_tag) {
            continue;
        }
        ended = record->kind == RECORD_HANDLER_ENDED;
        /* A new channel gives the same message the same tag again. */
        for (uint32_t i = 0; !ended && record->step.step == out->lines[0].step &&
                             record->step.outcome != OUTCOME_RETRY_WAITS &&
                             record->step.outcome != OUTCOME_RETRY_GAVE_UP && i < out->count;
             i++) {
            out->lines[i].state = LINE_TO_COME;
        }
        if (!ended && record->step.outcome != OUTCOME_RETRY_GAVE_UP) {
            note_step(out, record->step.step, record->step.outcome);
        }
    }
    out->message = latest->message;
    out->delivery_tag = latest->step.delivery_tag;
    out->outcome = latest->step.outcome;

    return ended;
}

float delivery_work_done(const DeliveryView *delivery, Micros now_us) {
    if (delivery->work_until_us == NEVER || delivery->work_until_us <= delivery->work_from_us) {
        return -1;
    }
    return (float)(now_us - delivery->work_from_us) /
           (float)(delivery->work_until_us - delivery->work_from_us);
}

static bool is_followed(const HandlerProgress *progress, const DeliveryView *delivery) {
    return id_equal(delivery->message.id, progress->message) &&
           delivery->delivery_tag == progress->delivery_tag;
}

/* The delivery that is being followed, or else the oldest that runs. Returns false if none does. */
static bool find_running(DeliveryView *out, const World *world, ConsumerId consumer,
                         const HandlerProgress *progress) {
    DeliveryView held[MAX_DELIVERIES_READ];
    const uint32_t count = world_client_deliveries(world, consumer, held, MAX_DELIVERIES_READ);
    bool found = false;
    for (const DeliveryView *one = held; one < held + count; one++) {
        const bool runs =
            one->step && (one->state == DELIVERY_RUNNING || one->state == DELIVERY_HUNG);
        if (runs && (!found || is_followed(progress, one))) {
            *out = *one;
            found = true;
        }
    }
    return found;
}

/* Whether the lines from the one after `first` up to `last` are all inside the branch that `first`
 * opens. */
static bool encloses(const HandlerProgress *progress, uint32_t first, uint32_t last) {
    for (uint32_t i = first + 1; i <= last; i++) {
        if (progress->lines[i].depth <= progress->lines[first].depth) {
            return false;
        }
    }
    return first < last;
}

uint32_t handler_parent_line(const HandlerProgress *progress, uint32_t line) {
    for (uint32_t i = line; i > 0; i--) {
        if (progress->lines[i - 1].depth < progress->lines[line].depth) {
            return i - 1;
        }
    }
    return NO_INDEX;
}

/* The records of a line may be too old to be at hand. Its state then follows from the current line.
 */
static LineState state_of_earlier(const HandlerProgress *progress, uint32_t index) {
    const HandlerLine *line = &progress->lines[index];
    const uint32_t parent = handler_parent_line(progress, index);
    uint32_t outermost = progress->current;
    while (progress->lines[outermost].depth > 0) {
        outermost = handler_parent_line(progress, outermost);
    }
    const bool after_error = strcmp(progress->lines[outermost].text, ON_ERROR) == 0;
    if (!line->step ||
        (parent == NO_INDEX ? after_error : !encloses(progress, parent, progress->current))) {
        return LINE_SKIPPED;
    }
    if (line->step->kind != STEP_IF || encloses(progress, index, progress->current)) {
        return LINE_DONE;
    }
    uint32_t next = index + 1;
    while (encloses(progress, index, next)) {
        next++;
    }
    const bool in_else = !progress->lines[next].step && encloses(progress, next, progress->current);
    return in_else ? LINE_FALSE : LINE_SKIPPED;
}

/* Lines with no record, before the current one or in a handler that has ended. */
static void mark_skipped(HandlerProgress *out, bool ended) {
    for (uint32_t i = 0; i < (ended ? out->count : out->current); i++) {
        if (out->lines[i].state == LINE_TO_COME) {
            out->lines[i].state = i < out->current ? state_of_earlier(out, i) : LINE_SKIPPED;
        }
    }
}

static bool has_received_since(RecordSlice recent, const EventRecord *step) {
    for (const EventRecord *record = step; record < recent.items + recent.count; record++) {
        if (record_is_delivery(record) && id_equal(record->client, step->client)) {
            return true;
        }
    }
    return false;
}

void handler_progress(HandlerProgress *out, const World *world, RecordSlice recent,
                      ConsumerId consumer, Micros now_us) {
    const Scenario *scenario = world_scenario(world);
    const ClientId client = client_of_consumer(scenario, consumer);
    const ConsumerSpec *spec = scenario->instances.items[consumer.index].spec;
    list_lines(out, spec);
    const EventRecord *latest = out->count ? latest_step(recent, client) : NULL;
    bool ended = latest && follow_delivery(out, recent, latest);

    DeliveryView running;
    const bool runs = find_running(&running, world, consumer, out);
    const bool just_ended = ended && latest->event == world_events(world);
    if (runs && !just_ended && (ended || !is_followed(out, &running))) {
        list_lines(out, spec);
        note_step(out, running.step, OUTCOME_DONE);
        out->message = running.message.id;
        out->delivery_tag = running.delivery_tag;
        ended = false;
    } else if (ended && has_received_since(recent, latest)) {
        list_lines(out, spec); /* the marks would seem to be about the new delivery */
    }
    if (out->current == NO_INDEX) {
        return;
    }
    mark_skipped(out, ended);
    HandlerLine *line = &out->lines[out->current];
    line->state = out->outcome == OUTCOME_STALE_DROPPED ? LINE_FAILED : line->state;
    if (runs && !ended && line->state == LINE_DONE) {
        line->state = running.state == DELIVERY_HUNG ? LINE_HUNG : LINE_RUNNING;
        out->work_done = delivery_work_done(&running, now_us);
    }
    for (uint32_t i = 0; runs && !ended && running.retry && i < out->count; i++) {
        out->retry = out->lines[i].step == running.retry ? i : out->retry;
        out->attempt = running.attempt;
    }
    out->just_ran = just_ended && line->step->kind == STEP_EFFECT;
    out->crashed = !ended && world_client(world, client).state == CLIENT_CRASHED;
    /* Work that goes on beyond its time is a handler that hangs. */
    const bool cut_short =
        out->crashed && latest && latest->step.work_us > 0 &&
        world_client(world, client).since_us != latest->at_us + latest->step.work_us;
    line->state = cut_short ? LINE_FAILED : line->state;
}
