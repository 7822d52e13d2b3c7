/* An event is told by its first record, which gives `what`; the records that follow give `why`.
 * A sentence claims only what the records show, since the world may be from a later moment. */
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

void add_frame(Text *out, const World *world, const EventRecord *record, uint32_t count) {
    static const char *const NOUNS[METHOD_COUNT] = {
        [METHOD_BASIC_PUBLISH] = "publish", [METHOD_BASIC_DELIVER] = "delivery",
        [METHOD_BASIC_GET_OK] = "delivery", [METHOD_BASIC_ACK] = "ack",
        [METHOD_BASIC_NACK] = "nack",       [METHOD_BASIC_REJECT] = "reject",
        [METHOD_BASIC_RETURN] = "return",
    };
    const Method method = record->frame.method;
    TextSubject subject = text_subject_of_record(world, record);
    subject.count = count;
    if (method == METHOD_BASIC_ACK &&
        client_target(world_scenario(world), record->client).kind == CLIENT_PUBLISHER) {
        text_add(out, "confirm");
    } else {
        text_add(out, NOUNS[method] ? NOUNS[method] : method_name(method));
    }
    if (id_valid(record->message)) {
        text_add_about(out, &subject, " of {message}");
    }
}

static void tell_frame_lost(const EventWriter *t) {
    raise_tone(t, TONE_WARNING);
    text_add(t->what, "The ");
    add_frame(t->what, t->world, t->lead, count_records(t, RECORD_FRAME_LOST));
    text_add(t->what, " reaches nobody");
    text_add_about(t->why, &t->subject, "{client}'s channel is gone.");
}

static void tell_lead(const EventWriter *t) {
    switch (t->lead->kind) {
    case RECORD_BROKER_RECEIVED:
        describe_broker_received(t);
        break;
    case RECORD_BROKER_SENT:
    case RECORD_NOTICE:
    case RECORD_BROKER_TIMER:
        describe_broker_notice(t);
        break;
    case RECORD_BROKER_LOST_CLIENT:
        describe_broker_lost_client(t);
        break;
    case RECORD_FRAME_LOST:
        tell_frame_lost(t);
        break;
    case RECORD_STEP:
        describe_step(t);
        break;
    case RECORD_WORK_DONE:
        describe_work_done(t);
        break;
    case RECORD_FAULT:
        describe_fault_event(t);
        break;
    case RECORD_FAULT_ENDED:
    case RECORD_BROKER_STARTED:
        describe_fault_ended(t);
        break;
    default:
        describe_client(t);
        break;
    }
}

static void tell_client_aftermath(const EventWriter *t) {
    const EventRecord *emptied = find_record(t, RECORD_BUFFER_EMPTIED);
    if (emptied && emptied->count > 0) {
        const TextSubject subject = text_subject_of_record(t->world, emptied);
        text_add_sentence_about(t->why, &subject, "{client} drops %s %s from its buffer.",
                                count_describe(emptied->count).text,
                                emptied->count == 1 ? "delivery" : "deliveries");
    }
    describe_unsettled(t);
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
        .what = &sentence->what,
        .why = &sentence->why,
        .tone = &sentence->tone,
        .general_bytes = &general_bytes,
        .world = world,
        .records = {records, count},
        .lead = records,
        .subject = lead_subject(world, records, count),
    };
    tell_lead(&writer);
    tell_client_aftermath(&writer);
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
    return method == METHOD_BASIC_QOS || method == METHOD_CONFIRM_SELECT ||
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
