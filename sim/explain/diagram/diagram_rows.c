/* Each kind of record as a row of a sequence diagram. A label is a few words, to fit on an arrow.
 */
#include "explain/diagram/diagram_rows.h"

#include <inttypes.h>

#include "explain/wording.h"

static const DiagramLane LEDGER = {LANE_LEDGER, 0};

/* A note on the record's client, until the caller makes it something else. */
static SequenceRow begin_row(const DiagramBuilder *d, Tone tone) {
    const EventRecord *record = d->record;
    const DiagramLane lane = lane_of_client(d->world, record->client);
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
static void label(const DiagramBuilder *d, SequenceRow *row, const char *words) {
    text_add(&row->label, words);
    if (id_valid(row->message)) {
        text_add(&row->label, *words ? " " : "");
        scenario_message_name(world_scenario(d->world), row->message, &row->label);
    }
}

static void note(const DiagramBuilder *d, Tone tone, const char *words) {
    SequenceRow row = begin_row(d, tone);
    label(d, &row, words);
    diagram_add_row(d, row);
}

static DiagramLane *partner(const DiagramBuilder *d) {
    return lane_of_peer(d->sequence, d->world, d->record->client);
}

/* Frames */

static void label_settlement(const DiagramBuilder *d, SequenceRow *row, const Frame *frame) {
    const bool ack = frame->method == METHOD_BASIC_ACK;
    row->tone = ack ? TONE_GOOD : TONE_WARNING;
    if (lane_of_client(d->world, d->record->client).kind == LANE_PUBLISHER) {
        label(d, row, !ack ? "nack" : frame->settlement.multiple ? "confirm up to" : "confirm");
        return;
    }
    text_format(&row->label, "%s tag %" PRIu64 "%s%s",
                ack                                  ? "ack"
                : frame->method == METHOD_BASIC_NACK ? "nack"
                                                     : "reject",
                frame->settlement.delivery_tag, frame->settlement.multiple ? ", multiple" : "",
                frame->settlement.requeue ? ", requeue" : "");
}

/* Returns false for a frame that would only be clutter. */
static bool label_frame(const DiagramBuilder *d, SequenceRow *row, const Frame *frame) {
    switch (frame->method) {
    case METHOD_BASIC_PUBLISH:
        row->topic = TOPIC_PUBLISH;
        label(d, row, "publish");
        return true;
    case METHOD_BASIC_DELIVER:
    case METHOD_BASIC_GET_OK:
        row->topic = TOPIC_DELIVERY;
        label(d, row, "deliver");
        text_format(&row->label, ", tag %" PRIu64 "%s", frame->delivery.delivery_tag,
                    frame->delivery.redelivered ? ", redelivered" : "");
        return true;
    case METHOD_BASIC_ACK:
    case METHOD_BASIC_NACK:
    case METHOD_BASIC_REJECT:
        label_settlement(d, row, frame);
        return true;
    case METHOD_BASIC_RETURN:
        row->tone = TONE_WARNING;
        label(d, row, "return");
        return true;
    case METHOD_CHANNEL_CLOSE:
    case METHOD_CONNECTION_CLOSE:
        text_add(&row->label, method_name(frame->method));
        if (reply_is_error(frame->reply)) {
            row->tone = TONE_HARM;
            text_format(&row->label, " %u, %s", frame->reply.reply_code,
                        error_summary(frame->reply));
        }
        return true;
    default:
        if (method_is_setup(frame->method) || frame->method == METHOD_BASIC_CONSUME) {
            return false;
        }
        text_add(&row->label, method_name(frame->method));
        return true;
    }
}

/* The queue that acts on a frame is the first to report something in that event. */
static DiagramLane receiving_lane(const DiagramBuilder *d) {
    for (const EventRecord *record = d->record; record < d->end; record++) {
        if (record->kind == RECORD_NOTICE && record->notice.kind <= NOTICE_REFUSED) {
            return lane_of_queue(record->notice.queue);
        }
    }
    return *partner(d);
}

/* A lost frame does not say which way it was going. */
static bool goes_to_broker(const DiagramBuilder *d) {
    const Frame *frame = &d->record->frame;
    if (d->record->kind != RECORD_FRAME_LOST) {
        return d->record->kind == RECORD_BROKER_RECEIVED;
    }
    if (frame->method == METHOD_BASIC_ACK || frame->method == METHOD_BASIC_NACK) {
        return lane_of_client(d->world, d->record->client).kind == LANE_CONSUMER;
    }
    if (frame->method == METHOD_CHANNEL_CLOSE || frame->method == METHOD_CONNECTION_CLOSE) {
        return !reply_is_error(frame->reply);
    }
    return frame->method < METHOD_BASIC_DELIVER;
}

static void draw_frame(const DiagramBuilder *d) {
    const EventRecord *record = d->record;
    SequenceRow row = begin_row(d, TONE_PLAIN);
    if (!label_frame(d, &row, &record->frame)) {
        return;
    }
    DiagramLane other = record->kind == RECORD_BROKER_RECEIVED ? receiving_lane(d) : *partner(d);
    if (row.topic == TOPIC_DELIVERY) {
        other = lane_of_queue(record->frame.delivery.queue);
    }
    if (row.topic == TOPIC_DELIVERY || row.from.kind == LANE_PUBLISHER) {
        *partner(d) = other;
    }
    *(goes_to_broker(d) ? &row.to : &row.from) = other;
    row.kind = ROW_ARROW;
    row.sent = record == d->first && record->cause > 0 ? record->cause : record->event;
    if (record->kind == RECORD_FRAME_LOST) {
        row.kind = ROW_BROKEN_ARROW;
        row.tone = TONE_HARM;
        text_add(&row.label, ": lost");
    }
    diagram_add_row(d, row);
}

static void draw_lost_client(const DiagramBuilder *d) {
    SequenceRow row = begin_row(d, TONE_HARM);
    row.kind = ROW_BROKEN_ARROW;
    row.to = *partner(d);
    if (d->record->loss == DISCONNECT_HEARTBEAT) {
        text_add(&row.label, "heartbeats missed");
    } else {
        text_add(&row.label, "connection lost");
        row.sent = d->record == d->first ? d->record->cause : row.sent;
    }
    diagram_add_row(d, row);
}

/* The broker */

static DiagramLane dead_letter_lane(const DiagramBuilder *d) {
    const EventRecord *record = d->record;
    while (record + 1 < d->end && !record_is_notice(record, NOTICE_ENQUEUED)) {
        record++;
    }
    return lane_of_queue(record->kind == RECORD_NOTICE ? record->notice.queue : NO_ID(QueueId));
}

static void draw_notice(const DiagramBuilder *d) {
    static const struct {
        const char *words;
        Tone tone;
        bool reasoned;
    } LOOKS[NOTICE_ALARM_OFF + 1] = {
        [NOTICE_REQUEUED] = {"", TONE_PLAIN, false},
        [NOTICE_DELAYED] = {"delays", TONE_WARNING, false},
        [NOTICE_DEAD_LETTERED] = {"dead-letter", TONE_WARNING, true},
        [NOTICE_DROPPED] = {"drops", TONE_HARM, true},
        [NOTICE_UNROUTABLE] = {"no queue for", TONE_HARM, false},
        [NOTICE_REFUSED] = {"refuses", TONE_HARM, false},
        [NOTICE_QUEUE_DELETED] = {"deleted", TONE_WARNING, false},
        [NOTICE_TIMED_OUT] = {"ack timeout on", TONE_HARM, false},
        [NOTICE_UNREAD] = {"left unread", TONE_WARNING, false},
        [NOTICE_ALARM_ON] = {"memory alarm", TONE_WARNING, false},
        [NOTICE_ALARM_OFF] = {"alarm clears", TONE_PLAIN, false},
    };
    const Notice *notice = &d->record->notice;
    if (!LOOKS[notice->kind].words) {
        return;
    }
    SequenceRow row = begin_row(d, LOOKS[notice->kind].tone);
    row.from = row.to = notice->kind == NOTICE_UNREAD ? *partner(d) : lane_of_queue(notice->queue);
    label(d, &row, LOOKS[notice->kind].words);
    if (notice->kind == NOTICE_REQUEUED) {
        row.topic = TOPIC_READY;
        text_add(&row.label, " is Ready again");
    }
    if (LOOKS[notice->kind].reasoned) {
        text_format(&row.label, ": %s", reason_clause(notice->reason));
    }
    if (notice->kind == NOTICE_DEAD_LETTERED) {
        row.to = dead_letter_lane(d);
        row.kind = row.to.index == row.from.index ? ROW_NOTE : ROW_ARROW;
    }
    diagram_add_row(d, row);
}

/* Handlers */

static void draw_write(const DiagramBuilder *d, Tone tone, const char *words, const char *ending) {
    SequenceRow row = begin_row(d, tone);
    row.kind = ROW_ARROW;
    row.to = LEDGER;
    label(d, &row, words);
    text_add(&row.label, ending);
    diagram_add_row(d, row);
}

static void draw_test(const DiagramBuilder *d, const BranchCondition *test, bool held) {
    if (test->claim != OPTIONAL_UNSET) {
        draw_write(d, TONE_PLAIN, "claim",
                   held == (test->claim == OPTIONAL_TRUE) ? ": new" : ": taken");
    } else if (test->recorded != OPTIONAL_UNSET) {
        draw_write(d, TONE_PLAIN, "look up",
                   held == (test->recorded == OPTIONAL_TRUE) ? ": found" : ": not found");
    }
}

static void draw_step(const DiagramBuilder *d, const StepRecord *record) {
    const Step *step = record->step;
    if (record->outcome == OUTCOME_STALE_DROPPED) {
        note(d, TONE_WARNING, "no channel for");
    } else if (record->outcome == OUTCOME_EFFECT_REPEATED) {
        draw_write(d, TONE_HARM, step->effect.name, ", again");
    } else if (record->outcome == OUTCOME_EFFECT_SKIPPED) {
        draw_write(d, TONE_GOOD, step->effect.name, ": already done");
    } else if (step->kind == STEP_EFFECT || step->kind == STEP_RECORD) {
        draw_write(d, TONE_PLAIN, step->kind == STEP_EFFECT ? step->effect.name : "record", "");
    } else if (step->kind == STEP_IF) {
        draw_test(d, &step->branch.test, record->outcome == OUTCOME_TEST_HELD);
    } else if (step->kind == STEP_THROW) {
        note(d, TONE_WARNING, record->outcome == OUTCOME_TIMED_OUT ? "times out on" : "throws on");
    } else if (step->kind == STEP_HANG) {
        note(d, TONE_HARM, "hangs on");
    }
}

/* Processes and faults */

static void draw_crash(const DiagramBuilder *d) {
    SequenceRow row = begin_row(d, TONE_HARM);
    row.topic = TOPIC_CRASH;
    text_add(&row.label, d->record->loss == DISCONNECT_BUFFER_LIMIT ? "out of memory" : "crash");
    diagram_add_row(d, row);
}

/* The other kinds show in the records that follow them. */
static void draw_fault(const DiagramBuilder *d, FaultKind kind) {
    if (kind == FAULT_PARTITION) {
        note(d, TONE_HARM, "link goes silent");
    } else if (kind == FAULT_HANG) {
        note(d, TONE_HARM, "handlers hang");
    }
}

void diagram_add_record(const DiagramBuilder *d) {
    const EventRecord *record = d->record;
    switch (record->kind) {
    case RECORD_BROKER_RECEIVED:
    case RECORD_CLIENT_RECEIVED:
    case RECORD_FRAME_LOST:
        draw_frame(d);
        break;
    case RECORD_NOTICE:
        draw_notice(d);
        break;
    case RECORD_BROKER_STOPPED:
        note(d, TONE_HARM, "goes down");
        break;
    case RECORD_BROKER_STARTED:
        note(d, TONE_PLAIN, "is back");
        break;
    case RECORD_BROKER_LOST_CLIENT:
        draw_lost_client(d);
        break;
    case RECORD_CLIENT_STARTED:
        if (is_restart(world_scenario(d->world), record)) {
            note(d, TONE_PLAIN, "restarts");
        }
        break;
    case RECORD_CLIENT_RECONNECTED:
        note(d, TONE_PLAIN, "reconnects");
        break;
    case RECORD_CLIENT_RESUBSCRIBED:
        note(d, TONE_PLAIN, "subscribes again");
        break;
    case RECORD_CLIENT_CRASHED:
        draw_crash(d);
        break;
    case RECORD_CLIENT_STOPPED:
        note(d, TONE_PLAIN, "exits");
        break;
    case RECORD_CONFIRM_TIMED_OUT:
        note(d, TONE_WARNING, "no confirm for");
        break;
    case RECORD_STEP:
        draw_step(d, &record->step);
        break;
    case RECORD_HANDLER_ENDED:
        if (record->step.outcome == OUTCOME_LEFT_UNSETTLED) {
            note(d, TONE_WARNING, "never acks");
        }
        break;
    case RECORD_FAULT:
        draw_fault(d, record->fault->kind);
        break;
    default:
        break;
    }
}
