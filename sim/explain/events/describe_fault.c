/* Events in which a fault starts or ends, and frames that are lost. */
#include "explain/events/event_writer.h"

static void add_lost_frames(const EventWriter *writer, const EventRecord *first, uint32_t count) {
    TextSubject subject = text_subject_of_record(writer->world, first);
    subject.count = count;
    event_add_about(writer, &subject,
                    id_valid(first->message) ? EVENT_FRAME_LOST : EVENT_OTHER_FRAME_LOST,
                    &(TextValues){.frame = frame_noun(writer->world, first)});
}

/* The frames of such an event are all of one kind. */
void describe_undelivered_frames(const EventWriter *writer) {
    raise_tone(writer, TONE_WARNING);
    add_lost_frames(writer, writer->lead, count_records(writer, RECORD_FRAME_LOST));
    event_add(writer, EVENT_CHANNEL_IS_GONE, NULL);
}

void describe_lost_frames(const EventWriter *writer) {
    const uint32_t count = count_records(writer, RECORD_FRAME_LOST);
    if (count > 0) {
        add_lost_frames(writer, find_record(writer, RECORD_FRAME_LOST), 1);
    }
    if (count > 1) {
        event_add_counted(writer, EVENT_MORE_FRAMES_LOST, count - 1);
    }
}

static void describe_settlement_sent(const EventWriter *writer, const Frame *frame) {
    const uint64_t tag = frame->settlement.delivery_tag;
    event_add(writer, EVENT_SENDS_SETTLEMENT,
              &(TextValues){.method = method_name(frame->method), .tag = digits_of(tag).text});
    if (frame->method != METHOD_BASIC_ACK) {
        event_add(writer,
                  frame->settlement.requeue ? EVENT_MEANING_OF_REQUEUE
                                            : EVENT_MEANING_OF_NO_REQUEUE,
                  NULL);
    }
    if (frame->method != METHOD_BASIC_REJECT && frame->settlement.multiple) {
        event_add(writer, tag == 0 ? EVENT_MEANING_OF_MULTIPLE_ZERO : EVENT_MEANING_OF_MULTIPLE,
                  NULL);
    }
}

void describe_send(const EventWriter *writer) {
    const EventRecord *sent = find_record(writer, RECORD_CLIENT_SENT);
    if (!sent) {
        event_add(writer, EVENT_SENDS_NOTHING, NULL);
    } else if (sent->frame.method == METHOD_BASIC_ACK || sent->frame.method == METHOD_BASIC_NACK ||
               sent->frame.method == METHOD_BASIC_REJECT) {
        describe_settlement_sent(writer, &sent->frame);
    } else {
        event_add(writer, EVENT_SENDS_FRAME,
                  &(TextValues){.method = method_name(sent->frame.method)});
    }
}

static void describe_extra_publish(const EventWriter *writer) {
    const EventRecord *sent = find_frame(writer, RECORD_CLIENT_SENT, METHOD_BASIC_PUBLISH);
    if (sent) {
        describe_publish_sent(writer, sent);
    } else {
        event_add(writer, EVENT_CANNOT_PUBLISH, NULL);
    }
}

static void describe_client_fault(const EventWriter *writer, FaultKind kind) {
    static const struct {
        EventSentence what;
        EventSentence why;
        Tone tone;
    } FAULTS[FAULT_KIND_COUNT] = {
        [FAULT_DISCONNECT] = {EVENT_CONNECTION_RESET, EVENT_PROCESS_STILL_RUNS, TONE_HARM},
        [FAULT_PARTITION] = {EVENT_PARTITION_STARTS, EVENT_MEANING_OF_PARTITION, TONE_HARM},
        [FAULT_DRAIN] = {EVENT_DRAINS, EVENT_MEANING_OF_DRAIN, TONE_PLAIN},
        [FAULT_HANG] = {EVENT_HANDLERS_HANG, EVENT_HANG_IS_UNKNOWN_TO_BROKER, TONE_HARM},
        [FAULT_RESTART] = {EVENT_IS_RESTARTED, EVENT_RESTART_LOSES_MEMORY, TONE_WARNING},
    };
    if (kind == FAULT_CRASH) {
        describe_client_crashed(writer);
    } else if (kind == FAULT_KILL_HANDLER) {
        describe_forced_exception(writer);
    } else if (kind == FAULT_START) {
        describe_client_started(writer);
    } else if (kind == FAULT_SEND) {
        describe_send(writer);
    } else if (kind == FAULT_PUBLISH) {
        describe_extra_publish(writer);
    } else {
        raise_tone(writer, FAULTS[kind].tone);
        event_add(writer, FAULTS[kind].what, NULL);
        event_add(writer, FAULTS[kind].why, NULL);
    }
    if (kind == FAULT_DISCONNECT) {
        describe_lost_frames(writer);
    }
}

static EventSentence missed_fault_sentence(FaultKind kind) {
    static const EventSentence SENTENCES[FAULT_KIND_COUNT] = {
        [FAULT_DISCONNECT] = EVENT_CANNOT_DISCONNECT,
        [FAULT_DRAIN] = EVENT_CANNOT_DRAIN,
        [FAULT_HANG] = EVENT_CANNOT_HANG,
        [FAULT_KILL_HANDLER] = EVENT_CANNOT_THROW,
        [FAULT_START] = EVENT_CANNOT_START,
        [FAULT_SEND] = EVENT_CANNOT_SEND,
        [FAULT_PUBLISH] = EVENT_CANNOT_PUBLISH,
    };
    return SENTENCES[kind] ? SENTENCES[kind] : EVENT_CANNOT_CRASH;
}

/* Describes the first instance that the fault acts on, and counts the others. Instances that share
 * a connection go down with the first. Their records say `missed`, but they are counted too. */
static void describe_fault_on_instances(const EventWriter *writer, const Fault *fault) {
    const bool one_process = target_spec(writer->subject.scenario, fault->target)->connection &&
                             fault->kind != FAULT_HANG && fault->kind != FAULT_KILL_HANDLER &&
                             fault->kind != FAULT_DRAIN && fault->kind != FAULT_START;
    EventWriter first = *writer;
    uint32_t count = 0;
    ARRAY_EACH (const EventRecord, record, &writer->records) {
        if (record->kind == RECORD_FAULT && (!record->missed || (one_process && count > 0)) &&
            count++ == 0) {
            first.subject.client = record->client;
        }
    }
    if (count == 0) {
        event_add(writer, missed_fault_sentence(fault->kind), NULL);
        return;
    }
    describe_client_fault(&first, fault->kind);
    if (count > 1) {
        event_add_counted(writer, EVENT_SAME_FOR_INSTANCES, count - 1);
    }
}

static void add_about_outage(const EventWriter *writer, EventSentence sentence) {
    TextSubject subject = writer->subject;
    subject.effect = writer->lead->fault->effect;
    event_add_about(writer, &subject, sentence, NULL);
}

void describe_fault_event(const EventWriter *writer) {
    const Fault *fault = writer->lead->fault;
    if (fault->kind == FAULT_RESTART_BROKER) {
        raise_tone(writer, TONE_HARM);
        event_add(writer, fault->clean ? EVENT_BROKER_SHUTS_DOWN : EVENT_BROKER_CRASHES, NULL);
        event_add(writer, EVENT_ALL_CONNECTIONS_END, NULL);
        describe_lost_frames(writer);
    } else if (fault->kind == FAULT_OUTAGE) {
        raise_tone(writer, TONE_HARM);
        add_about_outage(writer, fault->applied ? EVENT_ANSWERS_STOP : EVENT_OUTAGE_STARTS);
        event_add(writer, fault->applied ? EVENT_MEANING_OF_NO_ANSWERS : EVENT_MEANING_OF_OUTAGE,
                  NULL);
    } else if (fault->kind == FAULT_MEMORY_ALARM) {
        raise_tone(writer, TONE_HARM);
        event_add(writer, EVENT_MEMORY_IS_LOW, NULL);
    } else {
        describe_fault_on_instances(writer, fault);
    }
    describe_queue_changes(writer);
}

void describe_fault_ended(const EventWriter *writer) {
    const EventRecord *lead = writer->lead;
    if (lead->kind == RECORD_FAULT_ENDED && lead->fault->kind == FAULT_OUTAGE) {
        add_about_outage(writer, EVENT_OUTAGE_ENDS);
        return;
    }
    event_add(writer,
              lead->kind == RECORD_BROKER_STARTED    ? EVENT_BROKER_STARTS
              : lead->fault->kind == FAULT_PARTITION ? EVENT_PARTITION_ENDS
                                                     : EVENT_MEMORY_IS_FREE,
              NULL);
    describe_queue_changes(writer);
}
