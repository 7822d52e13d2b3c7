/* The first record of an event gives `what`, and the records after it give `why`. A sentence uses
 * only what the records show, because the world may be from a later moment. */
#include "base/random.h"
#include "explain/events/event_writer.h"

TextSubject text_subject_of_record(const World *world, const EventRecord *record) {
    TextSubject subject = text_subject_new(world);
    subject.client = record->client;
    subject.message = record->message;
    if (record->kind == RECORD_NOTICE) {
        subject.queue = record->notice.queue;
    }
    return subject;
}

const EventRecord *find_record(const EventWriter *writer, RecordKind kind) {
    ARRAY_EACH (const EventRecord, record, &writer->records) {
        if (record->kind == kind) {
            return record;
        }
    }
    return NULL;
}

uint32_t count_records(const EventWriter *writer, RecordKind kind) {
    uint32_t count = 0;
    ARRAY_EACH (const EventRecord, record, &writer->records) {
        count += record->kind == kind;
    }
    return count;
}

const EventRecord *find_frame(const EventWriter *writer, RecordKind kind, Method method) {
    ARRAY_EACH (const EventRecord, record, &writer->records) {
        if (record->kind == kind && record->frame.method == method) {
            return record;
        }
    }
    return NULL;
}

const EventRecord *find_notice(const EventWriter *writer, NoticeKind kind) {
    ARRAY_EACH (const EventRecord, record, &writer->records) {
        if (record_is_notice(record, kind)) {
            return record;
        }
    }
    return NULL;
}

const char *frame_noun(const World *world, const EventRecord *record) {
    static const char *const NOUNS[METHOD_COUNT] = {
        [METHOD_BASIC_PUBLISH] = "publish", [METHOD_BASIC_DELIVER] = "delivery",
        [METHOD_BASIC_GET_OK] = "delivery", [METHOD_BASIC_ACK] = "ack",
        [METHOD_BASIC_NACK] = "nack",       [METHOD_BASIC_REJECT] = "reject",
        [METHOD_BASIC_RETURN] = "return",
    };
    const Method method = record->frame.method;
    if (method == METHOD_BASIC_ACK &&
        (record->to_client ||
         client_target(world_scenario(world), record->client).kind == CLIENT_PUBLISHER)) {
        return "confirm";
    }
    return NOUNS[method] ? NOUNS[method] : method_name(method);
}

void event_add_about(const EventWriter *writer, const TextSubject *subject, EventSentence sentence,
                     const TextValues *values) {
    Text *what = &writer->text->what;
    if (what->count > 0) {
        text_add_sentence(&writer->text->why, &EVENT_SENTENCES[sentence], subject, values);
    } else {
        text_add_sentence(what, &EVENT_SENTENCES[sentence], subject, values);
        what->items[--what->count] = '\0'; /* a heading has no full stop */
    }
}

void event_add_counted(const EventWriter *writer, EventSentence sentence, uint64_t count) {
    const TextSubject subject = text_subject_with_count(writer->subject, count);
    event_add_about(writer, &subject, sentence, NULL);
}

void event_add_rule(const EventWriter *writer, EventSentence sentence, const TextValues *values) {
    event_add(writer, sentence, values);
    *writer->general_bytes = writer->text->why.count;
}

static void describe_lead(const EventWriter *writer) {
    if (describe_program(writer)) {
        return;
    }
    switch (writer->lead->kind) {
    case RECORD_BROKER_RECEIVED:
        describe_broker_received(writer);
        break;
    case RECORD_BROKER_SENT:
    case RECORD_NOTICE:
    case RECORD_BROKER_TIMER:
        describe_broker_notice(writer);
        break;
    case RECORD_BROKER_LOST_CLIENT:
        describe_broker_lost_client(writer);
        break;
    case RECORD_FRAME_LOST:
        describe_undelivered_frames(writer);
        break;
    case RECORD_STEP:
        describe_step(writer);
        break;
    case RECORD_WORK_DONE:
        describe_work_done(writer);
        break;
    case RECORD_FAULT:
        describe_fault_event(writer);
        break;
    case RECORD_FAULT_ENDED:
    case RECORD_BROKER_STARTED:
        describe_fault_ended(writer);
        break;
    default:
        describe_client(writer);
        break;
    }
}

static void describe_emptied_buffer(const EventWriter *writer) {
    const EventRecord *emptied = find_record(writer, RECORD_BUFFER_EMPTIED);
    if (emptied && emptied->count > 0) {
        TextSubject subject = text_subject_of_record(writer->world, emptied);
        subject.count = emptied->count;
        event_add_about(writer, &subject, EVENT_EMPTIES_BUFFER, NULL);
    }
}

/* A step of a batch has a record for each of its deliveries. */
static TextSubject lead_subject(const World *world, const EventRecord *records, uint32_t count) {
    TextSubject subject = text_subject_of_record(world, records);
    for (uint32_t i = 1; records->kind == RECORD_STEP && i < count; i++) {
        subject.count +=
            records[i].kind == RECORD_STEP && records[i].step.step == records->step.step;
    }
    return subject;
}

void event_text_build(EventText *sentence, const World *world, const EventRecord *records,
                      uint32_t count) {
    text_clear(&sentence->what);
    text_clear(&sentence->why);
    sentence->tone = TONE_PLAIN;
    sentence->general = false;
    if (count == 0) {
        return;
    }
    uint32_t general_bytes = 0;
    const EventWriter writer = {
        .text = sentence,
        .general_bytes = &general_bytes,
        .world = world,
        .records = {records, count},
        .lead = records,
        .subject = lead_subject(world, records, count),
    };
    describe_lead(&writer);
    describe_emptied_buffer(&writer);
    describe_unsettled(&writer);
    sentence->general = general_bytes > 0 && general_bytes == sentence->why.count;
}

void event_text_free(EventText *sentence) {
    array_free(&sentence->what);
    array_free(&sentence->why);
}

bool event_text_has_new_reason(const EventText *sentence, HashIndex *stated) {
    if (!sentence->general) {
        return sentence->why.count > 0;
    }
    HashProbe probe = {.hash = hash_string(0, text_string(&sentence->why))};
    if (hash_index_next(stated, &probe)) {
        return false;
    }
    hash_index_add(stated, probe.hash, 0);
    return true;
}

bool method_is_setup(Method method) {
    return method >= METHOD_CHANNEL_OPEN_OK || method == METHOD_CHANNEL_OPEN ||
           method == METHOD_BASIC_QOS || method == METHOD_CONFIRM_SELECT ||
           method == METHOD_BASIC_CANCEL_OK || method == METHOD_CHANNEL_CLOSE_OK ||
           method == METHOD_CONNECTION_CLOSE_OK;
}

static bool record_visible(const EventRecord *record) {
    switch (record->kind) {
    case RECORD_CLIENT_SENT:
    case RECORD_BROKER_RECEIVED:
    case RECORD_BROKER_SENT:
    case RECORD_CLIENT_RECEIVED:
        return !method_is_setup(record->frame.method);
    case RECORD_BROKER_TIMER:
        return false;
    case RECORD_PROGRAM:
        return record->program.action != PROGRAM_IGNORED;
    case RECORD_HANDLER_ENDED:
        return record->step.outcome == OUTCOME_LEFT_UNSETTLED;
    default:
        return true;
    }
}

bool event_visible(const EventRecord *records, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (record_visible(&records[i])) {
            return true;
        }
    }
    return false;
}

bool event_involves(MessageId message, const EventRecord *records, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (id_equal(records[i].message, message)) {
            return true;
        }
    }
    return false;
}
