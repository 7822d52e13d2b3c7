#include "scenario/recording/input_log.h"

#include <string.h>

#include "base/random.h"

static bool same_step(const Step *a, const Step *b) {
    if (a->kind != b->kind) {
        return false;
    }
    if (a->kind == STEP_EFFECT) {
        return id_equal(a->effect.id, b->effect.id) &&
               a->effect.idempotency_key == b->effect.idempotency_key &&
               a->effect.from_ledger == b->effect.from_ledger;
    }
    if (a->kind == STEP_PUBLISH) {
        return strcmp(a->publish.exchange, b->publish.exchange) == 0 &&
               strcmp(a->publish.properties.routing_key, b->publish.properties.routing_key) == 0 &&
               a->publish.properties.persistent == b->publish.properties.persistent;
    }
    return a->settle.multiple == b->settle.multiple && a->settle.requeue == b->settle.requeue;
}

/* The diagnosis compares steps by their address, so equal steps are stored once. */
static const Step *intern_step(InputLog *log, Step step) {
    HashProbe probe = {.hash = step.kind == STEP_PUBLISH
                                   ? hash_string(0, step.publish.properties.routing_key)
                                   : hash_mix(0, step.kind)};
    while (hash_index_next(&log->steps_by_hash, &probe)) {
        if (same_step(log->steps.items[probe.position], &step)) {
            return log->steps.items[probe.position];
        }
    }
    hash_index_add(&log->steps_by_hash, probe.hash, log->steps.count);
    array_push(&log->steps, arena_copy(log->arena, &step, sizeof step));
    return *array_last(&log->steps);
}

static const Step *step_of_frame(InputLog *log, const Input *input) {
    const Method method = input->frame.method;
    if (method == METHOD_BASIC_PUBLISH) {
        const MessageProperties properties = {
            .routing_key = input->content->routing_key,
            .priority = PRIORITY_UNSET,
            .persistent = input->content->persistent ? OPTIONAL_TRUE : OPTIONAL_FALSE};
        return intern_step(log, (Step){STEP_PUBLISH, .publish = {input->content->exchange,
                                                                 .properties = properties}});
    }
    if (method != METHOD_BASIC_ACK && method != METHOD_BASIC_NACK &&
        method != METHOD_BASIC_REJECT) {
        return NULL;
    }
    const StepKind kind = method == METHOD_BASIC_ACK    ? STEP_ACK
                          : method == METHOD_BASIC_NACK ? STEP_NACK
                                                        : STEP_REJECT;
    const Settlement *settlement = &input->frame.settlement;
    return intern_step(log, (Step){kind, .settle = {settlement->multiple, settlement->requeue}});
}

void input_log_add(InputLog *log, const Scenario *scenario, Input input) {
    if (input.kind == INPUT_FRAME) {
        input.step = step_of_frame(log, &input);
    } else if (input.kind == INPUT_EFFECT_CALL || input.kind == INPUT_LEDGER_LINE) {
        input.step = intern_step(
            log, (Step){STEP_EFFECT, .effect = {.name = scenario->effects.items[input.effect.index],
                                                .id = input.effect,
                                                .idempotency_key = input.key > 0,
                                                .from_ledger = input.kind == INPUT_LEDGER_LINE}});
    }
    array_push(&log->inputs, input);
}

void input_log_free(InputLog *log) {
    array_free(&log->inputs);
    array_free(&log->names);
    array_free(&log->steps);
    hash_index_free(&log->names_by_id);
    hash_index_free(&log->names_by_text);
    hash_index_free(&log->steps_by_hash);
}

#define COPY_ITEMS(arena, array)                                                                   \
    ((array)->items = arena_copy(arena, (array)->items, (array)->count * sizeof *(array)->items))

const InputLog *input_log_keep(InputLog *log) {
    InputLog *kept = arena_new(log->arena, sizeof *kept);
    *kept = *log;
    COPY_ITEMS(log->arena, &kept->inputs);
    COPY_ITEMS(log->arena, &kept->names);
    COPY_ITEMS(log->arena, &kept->names_by_id.cells);
    COPY_ITEMS(log->arena, &kept->names_by_text.cells);
    kept->steps.items = NULL;
    kept->steps_by_hash.cells.items = NULL;
    kept->arena = NULL;
    input_log_free(log);
    return kept;
}

void input_log_name_message(InputLog *log, MessageId id, const char *name) {
    hash_index_add(&log->names_by_id, hash_mix(0, id.index), log->names.count);
    hash_index_add(&log->names_by_text, hash_string(0, name), log->names.count);
    array_push(&log->names, (MessageName){id, arena_string(log->arena, name)});
}

const char *input_log_message_name(const InputLog *log, MessageId id) {
    HashProbe probe = {.hash = hash_mix(0, id.index)};
    while (hash_index_next(&log->names_by_id, &probe)) {
        if (id_equal(log->names.items[probe.position].id, id)) {
            return log->names.items[probe.position].name;
        }
    }
    return NULL;
}

MessageId input_log_find_message(const InputLog *log, const char *name) {
    HashProbe probe = {.hash = hash_string(0, name)};
    while (hash_index_next(&log->names_by_text, &probe)) {
        if (strcmp(log->names.items[probe.position].name, name) == 0) {
            return log->names.items[probe.position].id;
        }
    }
    return NO_ID(MessageId);
}
