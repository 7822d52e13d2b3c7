/* Each kind of record as a row of a sequence diagram. */
#include "explain/diagram/diagram_rows.h"

#include "explain/sentences/diagram.h"
#include "explain/wording.h"

static const DiagramLane LEDGER = {LANE_LEDGER, 0};

/* A note on the record's client, until the caller makes it something else. */
static SequenceRow begin_row(const DiagramBuilder *builder, Tone tone) {
    const EventRecord *record = builder->record;
    const DiagramLane lane = lane_of_client(builder->world, record->client);
    return (SequenceRow){.kind = ROW_NOTE,
                         .from = lane,
                         .to = lane,
                         .tone = tone,
                         .message = record->message,
                         .sent = record->event,
                         .event = record->event,
                         .at_us = record->at_us};
}

/* Appends the words, and then the message's id. */
static void set_label(const DiagramBuilder *builder, SequenceRow *row, DiagramLabel label,
                      const TextValues *values) {
    const EventRecord *record = builder->record;
    TextSubject subject = text_subject_new(builder->world);
    subject.message = row->message;
    if (record->kind == RECORD_STEP && record->step.step->kind == STEP_EFFECT) {
        subject.effect = record->step.step->effect.id;
    } else if (record->kind == RECORD_FAULT || record->kind == RECORD_FAULT_ENDED) {
        subject.effect =
            record->fault->kind == FAULT_OUTAGE ? record->fault->effect : subject.effect;
    }
    text_add_sentence(&row->label, &DIAGRAM_LABELS[label], &subject, values);
}

static void add_note(const DiagramBuilder *builder, Tone tone, DiagramLabel label) {
    SequenceRow row = begin_row(builder, tone);
    set_label(builder, &row, label, NULL);
    diagram_add_row(builder, row);
}

static DiagramLane *peer_lane(const DiagramBuilder *builder) {
    return lane_of_peer(builder->sequence, builder->world, builder->record->client);
}

/* Frames */

static DiagramLabel settlement_label(const Frame *frame, bool to_publisher) {
    const bool multiple = frame->settlement.multiple;
    const bool requeue = frame->settlement.requeue;
    if (frame->method == METHOD_BASIC_ACK) {
        return to_publisher ? (multiple ? LABEL_CONFIRM_MULTIPLE : LABEL_CONFIRM)
                            : (multiple ? LABEL_ACK_MULTIPLE : LABEL_ACK);
    }
    if (frame->method == METHOD_BASIC_REJECT) {
        return requeue ? LABEL_REJECT_REQUEUE : LABEL_REJECT;
    }
    if (to_publisher) {
        return LABEL_PUBLISH_NACK;
    }
    return multiple ? (requeue ? LABEL_NACK_MULTIPLE_REQUEUE : LABEL_NACK_MULTIPLE)
                    : (requeue ? LABEL_NACK_REQUEUE : LABEL_NACK);
}

/* Returns false for a frame that the diagram leaves out. */
static bool label_frame(const DiagramBuilder *builder, SequenceRow *row, const Frame *frame) {
    const char *method = method_name(frame->method);
    switch (frame->method) {
    case METHOD_BASIC_PUBLISH:
        row->topic = TOPIC_PUBLISH;
        set_label(builder, row, LABEL_PUBLISH, NULL);
        return true;
    case METHOD_BASIC_DELIVER:
    case METHOD_BASIC_GET_OK:
        row->topic = TOPIC_DELIVERY;
        set_label(builder, row, frame->delivery.redelivered ? LABEL_REDELIVER : LABEL_DELIVER,
                  &(TextValues){.tag = digits_of(frame->delivery.delivery_tag).text});
        return true;
    case METHOD_BASIC_ACK:
    case METHOD_BASIC_NACK:
    case METHOD_BASIC_REJECT:
        row->tone = frame->method == METHOD_BASIC_ACK ? TONE_GOOD : TONE_WARNING;
        set_label(builder, row,
                  settlement_label(frame, row->from.kind == LANE_PUBLISHER ||
                                              builder->record->to_client ||
                                              builder->record->kind == RECORD_CLIENT_RECEIVED),
                  &(TextValues){.tag = digits_of(frame->settlement.delivery_tag).text});
        return true;
    case METHOD_BASIC_RETURN:
        row->tone = TONE_WARNING;
        set_label(builder, row, LABEL_RETURN, NULL);
        return true;
    case METHOD_CHANNEL_CLOSE:
    case METHOD_CONNECTION_CLOSE:
        row->tone = reply_is_error(frame->reply) ? TONE_HARM : TONE_PLAIN;
        set_label(builder, row,
                  reply_is_error(frame->reply) ? LABEL_CLOSE_WITH_ERROR : LABEL_METHOD,
                  &(TextValues){.method = method,
                                .code = digits_of(frame->reply.reply_code).text,
                                .error = error_summary(frame->reply)});
        return true;
    default:
        if (method_is_setup(frame->method) || frame->method == METHOD_BASIC_CONSUME) {
            return false;
        }
        set_label(builder, row, LABEL_METHOD, &(TextValues){.method = method});
        return true;
    }
}

/* The queue that acts on a frame is the first to report something in that event. */
static DiagramLane receiving_lane(const DiagramBuilder *builder) {
    for (const EventRecord *record = builder->record; record < builder->end; record++) {
        if (record->kind == RECORD_NOTICE && record->notice.kind <= NOTICE_REFUSED) {
            return lane_of_queue(record->notice.queue);
        }
    }
    return *peer_lane(builder);
}

static bool goes_to_broker(const DiagramBuilder *builder) {
    const EventRecord *record = builder->record;
    return record->kind == RECORD_FRAME_LOST ? !record->to_client
                                             : record->kind == RECORD_BROKER_RECEIVED;
}

/* Rows are in the order of arrival. If a lane sends two frames and nothing else happens before they
 * arrive, the second must not be drawn as leaving above the row of the first. */
static EventNumber departure_event(const SequenceDiagram *sequence, DiagramLane from,
                                   EventNumber sent) {
    uint32_t i = sequence->rows.count;
    while (i > 0 && sequence->rows.items[i - 1].event > sent) {
        i--;
    }
    for (; i < sequence->rows.count; i++) {
        const SequenceRow *row = &sequence->rows.items[i];
        if (row->sent == row->event || !lane_equal(row->from, from)) {
            break;
        }
        sent = row->event;
    }
    return sent;
}

static void add_frame(const DiagramBuilder *builder) {
    const EventRecord *record = builder->record;
    SequenceRow row = begin_row(builder, TONE_PLAIN);
    if (!label_frame(builder, &row, &record->frame)) {
        return;
    }
    DiagramLane other =
        record->kind == RECORD_BROKER_RECEIVED ? receiving_lane(builder) : *peer_lane(builder);
    if (row.topic == TOPIC_DELIVERY) {
        other = lane_of_queue(record->frame.delivery.queue);
    }
    if (row.topic == TOPIC_DELIVERY || row.from.kind == LANE_PUBLISHER) {
        *peer_lane(builder) = other;
    }
    *(goes_to_broker(builder) ? &row.to : &row.from) = other;
    row.kind = ROW_ARROW;
    if (record == builder->first && record->cause > 0) {
        row.sent = departure_event(builder->sequence, row.from, record->cause);
    }
    if (record->kind == RECORD_FRAME_LOST) {
        row.kind = ROW_BROKEN_ARROW;
        row.tone = TONE_HARM;
        Text frame_label = row.label;
        row.label = (Text){0};
        set_label(builder, &row, LABEL_LOST, &(TextValues){.text = text_string(&frame_label)});
        array_free(&frame_label);
    }
    diagram_add_row(builder, row);
}

static void add_lost_client(const DiagramBuilder *builder) {
    SequenceRow row = begin_row(builder, TONE_HARM);
    row.kind = ROW_BROKEN_ARROW;
    row.to = *peer_lane(builder);
    if (builder->record->loss == DISCONNECT_HEARTBEAT) {
        set_label(builder, &row, LABEL_HEARTBEATS_MISSED, NULL);
    } else {
        set_label(builder, &row, LABEL_CONNECTION_LOST, NULL);
        row.sent = builder->record == builder->first
                       ? departure_event(builder->sequence, row.from, builder->record->cause)
                       : row.sent;
    }
    diagram_add_row(builder, row);
}

/* The broker */

static DiagramLane dead_letter_lane(const DiagramBuilder *builder) {
    const EventRecord *record = builder->record;
    while (record + 1 < builder->end && !record_is_notice(record, NOTICE_ENQUEUED)) {
        record++;
    }
    return lane_of_queue(record->kind == RECORD_NOTICE ? record->notice.queue : NO_ID(QueueId));
}

static void add_notice(const DiagramBuilder *builder) {
    static const struct {
        DiagramLabel label;
        Tone tone;
    } STYLES[NOTICE_ALARM_OFF + 1] = {
        [NOTICE_REQUEUED] = {LABEL_REQUEUED, TONE_PLAIN},
        [NOTICE_DELAYED] = {LABEL_DELAYED, TONE_WARNING},
        [NOTICE_DEAD_LETTERED] = {LABEL_DEAD_LETTERED, TONE_WARNING},
        [NOTICE_DROPPED] = {LABEL_DROPPED, TONE_HARM},
        [NOTICE_UNROUTABLE] = {LABEL_UNROUTABLE, TONE_HARM},
        [NOTICE_REFUSED] = {LABEL_REFUSED, TONE_HARM},
        [NOTICE_QUEUE_DELETED] = {LABEL_QUEUE_DELETED, TONE_WARNING},
        [NOTICE_TIMED_OUT] = {LABEL_TIMED_OUT, TONE_HARM},
        [NOTICE_UNREAD] = {LABEL_UNREAD, TONE_WARNING},
        [NOTICE_ALARM_ON] = {LABEL_ALARM_ON, TONE_WARNING},
        [NOTICE_ALARM_OFF] = {LABEL_ALARM_OFF, TONE_PLAIN},
    };
    const Notice *notice = &builder->record->notice;
    if (STYLES[notice->kind].label == NO_DIAGRAM_LABEL) {
        return;
    }
    SequenceRow row = begin_row(builder, STYLES[notice->kind].tone);
    row.from = row.to =
        notice->kind == NOTICE_UNREAD ? *peer_lane(builder) : lane_of_queue(notice->queue);
    row.topic = notice->kind == NOTICE_REQUEUED ? TOPIC_READY : TOPIC_OTHER;
    set_label(builder, &row, STYLES[notice->kind].label,
              &(TextValues){.cause = reason_noun(notice->reason)});
    if (notice->kind == NOTICE_DEAD_LETTERED) {
        row.to = dead_letter_lane(builder);
        row.kind = row.to.index == row.from.index ? ROW_NOTE : ROW_ARROW;
    }
    diagram_add_row(builder, row);
}

/* Handlers */

static void add_outside_call(const DiagramBuilder *builder, Tone tone, DiagramLabel label) {
    SequenceRow row = begin_row(builder, tone);
    row.kind = ROW_ARROW;
    row.to = LEDGER;
    set_label(builder, &row, label, NULL);
    diagram_add_row(builder, row);
}

static void add_branch(const DiagramBuilder *builder, const BranchCondition *test, bool held) {
    if (test->claim != OPTIONAL_UNSET) {
        add_outside_call(builder, TONE_PLAIN,
                         held == (test->claim == OPTIONAL_TRUE) ? LABEL_CLAIMED
                                                                : LABEL_CLAIM_FAILED);
    } else if (test->recorded != OPTIONAL_UNSET) {
        add_outside_call(builder, TONE_PLAIN,
                         held == (test->recorded == OPTIONAL_TRUE) ? LABEL_RECORD_FOUND
                                                                   : LABEL_RECORD_NOT_FOUND);
    }
}

static void add_step(const DiagramBuilder *builder, const StepRecord *record) {
    const Step *step = record->step;
    if (record->outcome == OUTCOME_STALE_DROPPED) {
        add_note(builder, TONE_WARNING, LABEL_NO_CHANNEL);
    } else if (record->outcome == OUTCOME_EFFECT_REPEATED) {
        add_outside_call(builder, TONE_HARM, LABEL_EFFECT_REPEATED);
    } else if (record->outcome == OUTCOME_EFFECT_FAILED) {
        add_outside_call(builder, TONE_WARNING, LABEL_EFFECT_FAILED);
    } else if (record->outcome == OUTCOME_RETRY_WAITS) {
        add_note(builder, TONE_PLAIN, LABEL_RETRY_WAITS);
    } else if (record->outcome == OUTCOME_RETRY_GAVE_UP) {
        add_note(builder, TONE_WARNING, LABEL_RETRY_GIVES_UP);
    } else if (step->kind == STEP_PAUSE) {
        add_note(builder, TONE_PLAIN, LABEL_PAUSES);
    } else if (record->outcome == OUTCOME_EFFECT_SKIPPED) {
        add_outside_call(builder, TONE_GOOD, LABEL_EFFECT_SKIPPED);
    } else if (step->kind == STEP_EFFECT || step->kind == STEP_RECORD) {
        add_outside_call(builder, TONE_PLAIN,
                         step->kind == STEP_EFFECT ? LABEL_EFFECT : LABEL_RECORD);
    } else if (step->kind == STEP_IF) {
        add_branch(builder, &step->branch.test, record->outcome == OUTCOME_TEST_HELD);
    } else if (step->kind == STEP_THROW) {
        add_note(builder, TONE_WARNING,
                 record->outcome == OUTCOME_TIMED_OUT ? LABEL_TIMES_OUT : LABEL_THROWS);
    } else if (step->kind == STEP_HANG) {
        add_note(builder, TONE_HARM, LABEL_HANGS);
    }
}

/* Processes and faults */

static void add_crash(const DiagramBuilder *builder) {
    SequenceRow row = begin_row(builder, TONE_HARM);
    row.topic = TOPIC_CRASH;
    set_label(builder, &row,
              builder->record->loss == DISCONNECT_BUFFER_LIMIT ? LABEL_OUT_OF_MEMORY
                                                               : LABEL_CRASHES,
              NULL);
    diagram_add_row(builder, row);
}

static void add_outage(const DiagramBuilder *builder, Tone tone, DiagramLabel label) {
    SequenceRow row = begin_row(builder, tone);
    row.from = row.to = LEDGER;
    set_label(builder, &row, label, NULL);
    diagram_add_row(builder, row);
}

/* The other kinds show in the records that follow them. */
static void add_fault(const DiagramBuilder *builder, FaultKind kind) {
    if (kind == FAULT_PARTITION) {
        add_note(builder, TONE_HARM, LABEL_PARTITION);
    } else if (kind == FAULT_OUTAGE) {
        add_outage(builder, TONE_HARM, LABEL_OUTAGE_STARTS);
    } else if (kind == FAULT_HANG) {
        add_note(builder, TONE_HARM, LABEL_HANDLERS_HANG);
    }
}

void diagram_add_record(const DiagramBuilder *builder) {
    const EventRecord *record = builder->record;
    switch (record->kind) {
    case RECORD_BROKER_RECEIVED:
    case RECORD_CLIENT_RECEIVED:
    case RECORD_FRAME_LOST:
        add_frame(builder);
        break;
    case RECORD_NOTICE:
        add_notice(builder);
        break;
    case RECORD_BROKER_STOPPED:
        add_note(builder, TONE_HARM, LABEL_BROKER_STOPPED);
        break;
    case RECORD_BROKER_STARTED:
        add_note(builder, TONE_PLAIN, LABEL_BROKER_STARTED);
        break;
    case RECORD_BROKER_LOST_CLIENT:
        add_lost_client(builder);
        break;
    case RECORD_CLIENT_STARTED:
        if (is_restart(world_scenario(builder->world), record)) {
            add_note(builder, TONE_PLAIN, LABEL_RESTARTS);
        }
        break;
    case RECORD_CLIENT_RECONNECTED:
        add_note(builder, TONE_PLAIN, LABEL_RECONNECTS);
        break;
    case RECORD_CLIENT_RESUBSCRIBED:
        add_note(builder, TONE_PLAIN, LABEL_RESUBSCRIBES);
        break;
    case RECORD_CLIENT_CRASHED:
        add_crash(builder);
        break;
    case RECORD_CLIENT_STOPPED:
        add_note(builder, TONE_PLAIN, LABEL_EXITS);
        break;
    case RECORD_CONFIRM_TIMED_OUT:
        add_note(builder, TONE_WARNING, LABEL_NO_CONFIRM);
        break;
    case RECORD_STEP:
        add_step(builder, &record->step);
        break;
    case RECORD_HANDLER_ENDED:
        if (record->step.outcome == OUTCOME_LEFT_UNSETTLED) {
            add_note(builder, TONE_WARNING, LABEL_NEVER_ACKS);
        }
        break;
    case RECORD_FAULT:
        add_fault(builder, record->fault->kind);
        break;
    case RECORD_FAULT_ENDED:
        if (record->fault->kind == FAULT_OUTAGE) {
            add_outage(builder, TONE_GOOD, LABEL_OUTAGE_ENDS);
        }
        break;
    default:
        break;
    }
}
