/* An event is told by its first record, which gives `what`; the records that follow give `why`.
 * A sentence claims only what the records show, since the world may be from a later moment. */
#include "explain/telling.h"

Subject subject_of(const World *world, const Record *record) {
    Subject subject = subject_in(world);
    subject.client = record->client;
    subject.message = record->message;
    if (record->kind == RECORD_NOTICE) {
        subject.queue = record->notice.queue;
    }
    return subject;
}

const Record *find_record(const Telling *telling, RecordKind kind) {
    ARRAY_EACH (const Record, record, &telling->records) {
        if (record->kind == kind) {
            return record;
        }
    }
    return NULL;
}

const Record *find_frame(const Telling *telling, RecordKind kind, Method method) {
    ARRAY_EACH (const Record, record, &telling->records) {
        if (record->kind == kind && record->frame.method == method) {
            return record;
        }
    }
    return NULL;
}

const Record *find_notice(const Telling *telling, NoticeKind kind) {
    ARRAY_EACH (const Record, record, &telling->records) {
        if (record->kind == RECORD_NOTICE && record->notice.kind == kind) {
            return record;
        }
    }
    return NULL;
}

static void tell_start(const Telling *t, const char *verb) {
    const Record *consume = find_frame(t, RECORD_CLIENT_SENT, METHOD_BASIC_CONSUME);
    const Record *qos = find_frame(t, RECORD_CLIENT_SENT, METHOD_BASIC_QOS);
    say(t->what, &t->subject, "{client} %s", verb);
    if (!consume) {
        return;
    }
    say(t->what, &t->subject, " and subscribes to %s", consume->frame.request->queue);
    if (consume->frame.request->no_ack) {
        text_add(t->why, "With auto-ack, the broker forgets each message as it sends it.");
    } else if (!qos || qos->frame.request->prefetch_count == 0) {
        text_add(t->why, "It sets no prefetch, so the broker sends without waiting for acks.");
    } else if (qos < consume || qos->frame.request->global) {
        const uint32_t prefetch = qos->frame.request->prefetch_count;
        text_format(t->why, "With prefetch %u it may hold %u unacked message%s at a time.",
                    prefetch, prefetch, plural(prefetch));
    } else {
        text_add(t->why, "Its qos comes after the consume, too late to limit this subscription.");
    }
}

static void tell_broker_stopped(const Telling *t) {
    const bool clean = t->lead->kind == RECORD_FAULT && t->lead->fault->clean;
    text_add(t->what, clean ? "The broker shuts down" : "The broker goes down");
    text_add(t->why, "Every connection ends.");
}

static void tell_disconnect(const Telling *t) {
    uint32_t lost = 0;
    ARRAY_EACH (const Record, record, &t->records) {
        lost += record->kind == RECORD_FRAME_LOST;
    }
    say(t->what, &t->subject, "{client}'s connection is reset");
    if (lost > 0) {
        const Record *first = find_record(t, RECORD_FRAME_LOST);
        const Subject subject = subject_of(t->world, first);
        say(t->why, &subject, "The %s ", method_name(first->frame.method));
        say(t->why, &subject, id_valid(first->message) ? "of {message} %s" : "%s",
            "in flight is lost");
        text_format(t->why, lost > 1 ? ", with %u more frame%s." : ".", lost - 1, plural(lost - 1));
    } else {
        text_add(t->why, "Both ends know at once, and the process lives on.");
    }
}

static void tell_fault(const Telling *t) {
    const Subject *subject = &t->subject;
    raise_tone(t, TONE_HARM);
    switch (t->lead->fault->kind) {
    case FAULT_CRASH:
        tell_client_crashed(t);
        break;
    case FAULT_DISCONNECT:
        tell_disconnect(t);
        break;
    case FAULT_PARTITION:
        say(t->what, subject, "{client}'s link goes silent");
        text_add(t->why, "Neither end is told. Only missed heartbeats can reveal it.");
        break;
    case FAULT_DRAIN:
        *t->tone = TONE_PLAIN;
        say(t->what, subject, "{client} begins a graceful shutdown");
        text_add(t->why, "It cancels, finishes what it holds, and only then closes.");
        break;
    case FAULT_HANG:
        say(t->what, subject, "{client}'s running handlers hang");
        text_add(t->why, "Its connection stays healthy, so the broker goes on waiting for acks.");
        break;
    case FAULT_KILL_HANDLER:
        say(t->what, subject, "{client}'s running handlers are killed");
        text_add(t->why, "The process and its channel live on, so the broker requeues nothing.");
        break;
    case FAULT_SEND:
        *t->tone = TONE_WARNING;
        say(t->what, subject, "{client} sends %s", method_name(t->lead->fault->frame.method));
        break;
    case FAULT_RESTART_BROKER:
        tell_broker_stopped(t);
        break;
    case FAULT_MEMORY_ALARM:
    default:
        text_add(t->what, "The broker runs low on memory");
        break;
    }
}

static void tell_fault_ended(const Telling *t) {
    if (t->lead->fault->kind == FAULT_PARTITION) {
        say(t->what, &t->subject, "{client}'s link works again");
    } else if (t->lead->fault->kind == FAULT_RESTART_BROKER) {
        text_add(t->what, "The broker is back");
    } else {
        text_add(t->what, "The broker has memory to spare again");
    }
}

static void tell_frame_lost(const Telling *t) {
    raise_tone(t, TONE_HARM);
    say(t->what, &t->subject, "A %s is lost on {client}'s link",
        method_name(t->lead->frame.method));
    text_add(t->why, "Its connection is gone.");
}

static void tell_lead(const Telling *t) {
    switch (t->lead->kind) {
    case RECORD_CLIENT_SENT:
        tell_client_sent(t);
        break;
    case RECORD_BROKER_RECEIVED:
        tell_broker_received(t);
        break;
    case RECORD_BROKER_SENT:
    case RECORD_NOTICE:
        tell_broker_notice(t);
        break;
    case RECORD_CLIENT_RECEIVED:
        tell_client_received(t);
        break;
    case RECORD_FRAME_LOST:
        tell_frame_lost(t);
        break;
    case RECORD_BROKER_STOPPED:
        tell_broker_stopped(t);
        break;
    case RECORD_BROKER_STARTED:
        text_add(t->what, "The broker is back");
        break;
    case RECORD_BROKER_LOST_CLIENT:
        tell_broker_lost_client(t);
        break;
    case RECORD_CLIENT_STARTED:
        tell_start(t, "starts");
        break;
    case RECORD_CLIENT_RECONNECTED:
        tell_start(t, "reconnects");
        break;
    case RECORD_CLIENT_CRASHED:
        tell_client_crashed(t);
        break;
    case RECORD_CLIENT_STOPPED:
        say(t->what, &t->subject, "{client} exits");
        break;
    case RECORD_CLIENT_LOST_BROKER:
        tell_client_lost_broker(t);
        break;
    case RECORD_CONFIRM_TIMED_OUT:
        raise_tone(t, TONE_WARNING);
        say(t->what, &t->subject, "{client} stops waiting for the confirm of {message}");
        text_add(t->why, "Unconfirmed means unknown: the broker may well have it.");
        break;
    case RECORD_BUFFER_EMPTIED:
        say(t->what, &t->subject, "{client} empties its buffer");
        break;
    case RECORD_STEP:
        tell_step(t);
        break;
    case RECORD_WORK_DONE:
        tell_work_done(t);
        break;
    case RECORD_HANDLER_ENDED:
        say(t->what, &t->subject, "{client}'s handler returns from {message}");
        break;
    case RECORD_FAULT:
        tell_fault(t);
        break;
    default:
        tell_fault_ended(t);
        break;
    }
}

static void tell_client_aftermath(const Telling *t) {
    const Record *emptied = find_record(t, RECORD_BUFFER_EMPTIED);
    if (emptied && emptied->count > 0) {
        const Subject subject = subject_of(t->world, emptied);
        say_next(t->why, &subject, "{client} drops %s %s from its buffer.",
                 count_describe(emptied->count).text,
                 emptied->count == 1 ? "delivery" : "deliveries");
    }
    tell_unsettled(t);
}

void sentence_tell(Sentence *sentence, const World *world, const Record *records, uint32_t count) {
    text_clear(&sentence->what);
    text_clear(&sentence->why);
    sentence->tone = TONE_PLAIN;
    if (count == 0) {
        return;
    }
    const Telling telling = {
        .what = &sentence->what,
        .why = &sentence->why,
        .tone = &sentence->tone,
        .world = world,
        .records = {records, count},
        .lead = records,
        .subject = subject_of(world, records),
    };
    tell_lead(&telling);
    if (records->kind == RECORD_FAULT || records->kind == RECORD_FAULT_ENDED ||
        records->kind == RECORD_BROKER_STOPPED || records->kind == RECORD_BROKER_STARTED) {
        tell_moves(&telling);
    }
    tell_client_aftermath(&telling);
}

void sentence_free(Sentence *sentence) {
    array_free(&sentence->what);
    array_free(&sentence->why);
}

static bool is_housekeeping(Method method) {
    return method == METHOD_BASIC_QOS || method == METHOD_CONFIRM_SELECT ||
           method == METHOD_BASIC_CANCEL_OK || method == METHOD_CHANNEL_CLOSE_OK ||
           method == METHOD_CONNECTION_CLOSE_OK;
}

static bool record_visible(const Record *record) {
    switch (record->kind) {
    case RECORD_CLIENT_SENT:
    case RECORD_BROKER_RECEIVED:
    case RECORD_BROKER_SENT:
    case RECORD_CLIENT_RECEIVED:
        return !is_housekeeping(record->frame.method);
    case RECORD_HANDLER_ENDED:
        return record->step.outcome == OUTCOME_LEFT_UNSETTLED;
    default:
        return true;
    }
}

bool event_visible(const Record *records, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (record_visible(&records[i])) {
            return true;
        }
    }
    return false;
}
