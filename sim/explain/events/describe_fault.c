/* Events in which a fault strikes or ends. */
#include <inttypes.h>

#include "explain/events/event_writer.h"

void describe_lost_frames(const EventWriter *t) {
    const EventRecord *first = find_record(t, RECORD_FRAME_LOST);
    if (first) {
        const uint32_t more = count_records(t, RECORD_FRAME_LOST) - 1;
        text_add_sentence_about(t->why, &t->subject, "The ");
        add_frame(t->why, t->world, first, 1);
        text_format(t->why,
                    more > 0 ? " is lost on the way, with %u more frame%s."
                             : " is lost on the way.",
                    more, plural(more));
    }
}

static void tell_disconnect(const EventWriter *t) {
    text_add_about(t->what, &t->subject, "{client}'s connection is reset");
    text_add(t->why, "The process lives on.");
    describe_lost_frames(t);
}

/* With the arguments that its method has. */
static void add_settlement(Text *out, const Frame *frame) {
    text_format(out, " (delivery tag %" PRIu64, frame->settlement.delivery_tag);
    if (frame->method != METHOD_BASIC_REJECT) {
        text_format(out, ", multiple=%s", frame->settlement.multiple ? "true" : "false");
    }
    if (frame->method != METHOD_BASIC_ACK) {
        text_format(out, ", requeue=%s", frame->settlement.requeue ? "true" : "false");
    }
    text_add(out, ")");
}

static void tell_send(const EventWriter *t) {
    const EventRecord *sent = find_record(t, RECORD_CLIENT_SENT);
    *t->tone = TONE_PLAIN;
    if (!sent) {
        text_add_about(t->what, &t->subject, "{client} sends nothing");
        return;
    }
    text_add_about(t->what, &t->subject, "{client} sends %s", method_name(sent->frame.method));
    if (sent->frame.method == METHOD_BASIC_ACK || sent->frame.method == METHOD_BASIC_NACK ||
        sent->frame.method == METHOD_BASIC_REJECT) {
        add_settlement(t->what, &sent->frame);
    }
}

static void tell_extra_publish(const EventWriter *t) {
    const EventRecord *sent = find_frame(t, RECORD_CLIENT_SENT, METHOD_BASIC_PUBLISH);
    *t->tone = TONE_PLAIN;
    if (sent) {
        describe_publish_sent(t, sent);
    } else {
        text_add_about(t->what, &t->subject,
                       "{client} has a message to publish, and no open channel");
    }
}

static void tell_client_fault(const EventWriter *t, FaultKind kind) {
    const TextSubject *subject = &t->subject;
    switch (kind) {
    case FAULT_CRASH:
        describe_client_crashed(t);
        break;
    case FAULT_DISCONNECT:
        tell_disconnect(t);
        break;
    case FAULT_PARTITION:
        text_add_about(t->what, subject, "{client}'s link goes silent");
        text_add(t->why, "Neither end is told. Only missed heartbeats can reveal it.");
        break;
    case FAULT_DRAIN:
        *t->tone = TONE_PLAIN;
        text_add_about(t->what, subject, "{client} begins a graceful shutdown");
        text_add(t->why, "It takes on nothing new, finishes what it holds, and only then closes.");
        break;
    case FAULT_HANG:
        text_add_about(t->what, subject, "{client}'s running handlers hang");
        text_add(t->why, "Its connection stays healthy, so the broker goes on waiting for acks.");
        break;
    case FAULT_KILL_HANDLER:
        text_add_about(t->what, subject, "{client}'s running handlers are killed");
        text_add(t->why, "The process and its channel live on, so the broker requeues nothing.");
        break;
    case FAULT_SEND:
        tell_send(t);
        break;
    case FAULT_PUBLISH:
        tell_extra_publish(t);
        break;
    default:
        *t->tone = TONE_WARNING;
        text_add_about(t->what, subject, "{client} is restarted");
        text_add(t->why, "The new process knows nothing of what the old one held.");
        break;
    }
}

static const char *why_missed(FaultKind kind) {
    switch (kind) {
    case FAULT_DISCONNECT:
        return "has no connection to reset";
    case FAULT_DRAIN:
        return "is not running, or is already shutting down";
    case FAULT_HANG:
        return "has no handler running, so none can hang";
    case FAULT_KILL_HANDLER:
        return "has no handler running, so none can be killed";
    case FAULT_SEND:
        return "has no open channel to send on";
    case FAULT_PUBLISH:
        return "has no channel to publish on";
    default:
        return "is not running, so it cannot crash";
    }
}

/* Of a consumer's instances, the first that the fault acts on speaks for the rest. Those that share
 * its connection go down with it, and so are in no state for the fault when their turn comes. */
static void tell_instances(const EventWriter *t, const Fault *fault) {
    const bool one_process = target_spec(world_scenario(t->world), fault->target)->connection &&
                             fault->kind != FAULT_HANG && fault->kind != FAULT_KILL_HANDLER &&
                             fault->kind != FAULT_DRAIN;
    EventWriter struck = *t;
    uint32_t count = 0;
    ARRAY_EACH (const EventRecord, record, &t->records) {
        if (record->kind == RECORD_FAULT && (!record->missed || (one_process && count > 0)) &&
            count++ == 0) {
            struck.subject.client = record->client;
        }
    }
    if (count == 0) {
        *t->tone = TONE_PLAIN;
        text_add_about(t->what, &t->subject, "{client} %s", why_missed(fault->kind));
        return;
    }
    tell_client_fault(&struck, fault->kind);
    if (count > 1) {
        text_add_sentence_about(t->why, &t->subject, "The same strikes %u more instance%s.",
                                count - 1, plural(count - 1));
    }
}

void describe_fault_event(const EventWriter *t) {
    const Fault *fault = t->lead->fault;
    raise_tone(t, TONE_HARM);
    if (fault->kind == FAULT_RESTART_BROKER) {
        text_add(t->what, fault->clean ? "The broker shuts down" : "The broker crashes");
        text_add(t->why, "Every connection ends.");
        describe_lost_frames(t);
    } else if (fault->kind == FAULT_MEMORY_ALARM) {
        text_add(t->what, "The broker runs low on memory");
    } else {
        tell_instances(t, fault);
    }
    describe_queue_changes(t);
}

void describe_fault_ended(const EventWriter *t) {
    if (t->lead->kind == RECORD_BROKER_STARTED) {
        text_add(t->what, "The broker is back");
    } else if (t->lead->fault->kind == FAULT_PARTITION) {
        text_add_about(t->what, &t->subject, "{client}'s link works again");
    } else {
        text_add(t->what, "The broker has memory to spare again");
    }
    describe_queue_changes(t);
}
