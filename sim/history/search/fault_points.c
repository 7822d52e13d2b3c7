#include "history/search/fault_points.h"

#include "base/random.h"

bool message_is_work(const Scenario *scenario, MessageId message) {
    return id_valid(message) &&
           scenario_message_sender(scenario, message) < scenario->publishers.count;
}

const EventRecord *records_find_work(const Scenario *scenario, const EventRecords *records) {
    ARRAY_EACH (const EventRecord, record, records) {
        if (message_is_work(scenario, record->message)) {
            return record;
        }
    }
    return NULL;
}

bool client_is_external(const Scenario *scenario, ClientId client) {
    return id_valid(client) && scenario_is_external(scenario, client_target(scenario, client));
}

const EventRecord *records_find_program_frame(const Scenario *scenario,
                                              const EventRecords *records) {
    const EventRecord *lead = records->items;
    if (records->count == 0 || !client_is_external(scenario, lead->client)) {
        return NULL;
    }
    const EventRecord *sent = lead->kind == RECORD_STEP && records->count > 1 ? lead + 1 : lead;
    return sent->kind == RECORD_CLIENT_SENT ? sent : NULL;
}

static uint64_t signature_of(const Scenario *scenario, RecordKind kind, uint32_t client,
                             uint32_t detail, MessageId message) {
    const uint32_t work = message_is_work(scenario, message) ? message.index : NO_INDEX;
    return hash_mix(hash_mix(hash_mix(hash_mix(0, kind), client), detail), work);
}

uint64_t input_signature(const Scenario *scenario, const Input *input) {
    const Method method = input->frame.method;
    return signature_of(scenario, RECORD_CLIENT_SENT, input->client, method,
                        method == METHOD_BASIC_PUBLISH ? input->message : NO_ID(MessageId));
}

static uint32_t detail_of(const EventRecord *record) {
    if (record->kind <= RECORD_FRAME_LOST) {
        return record->frame.method;
    }
    return record->kind == RECORD_STEP      ? (uint32_t)record->step.step->kind
           : record->kind == RECORD_PROGRAM ? (uint32_t)record->program.action
           : record->kind == RECORD_NOTICE  ? (uint32_t)record->notice.kind
                                            : 0;
}

uint64_t event_signature(const Scenario *scenario, const EventRecords *records) {
    const EventRecord *sent = records_find_program_frame(scenario, records);
    if (sent) {
        return input_signature(
            scenario,
            &(Input){.client = sent->client.index, .frame = sent->frame, .message = sent->message});
    }
    const EventRecord *lead = records->items;
    return records->count == 0 ? 0
                               : signature_of(scenario, lead->kind, lead->client.index,
                                              detail_of(lead), lead->message);
}
