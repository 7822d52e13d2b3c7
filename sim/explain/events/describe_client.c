/* Events in a client, outside its handlers: it sends, receives, or loses something. */
#include <inttypes.h>

#include "explain/events/event_writer.h"

static void tell_prefetch(const EventWriter *t, const EventRecord *consume, bool several) {
    const EventRecord *qos = find_frame(t, RECORD_CLIENT_SENT, METHOD_BASIC_QOS);
    const uint32_t prefetch = qos ? qos->frame.request->prefetch_count : 0;
    if (consume->frame.request->no_ack) {
        add_general_rule(t, "With auto-ack, the broker forgets each message as it sends it.");
    } else if (prefetch == 0 && t->lead->kind == RECORD_CLIENT_STARTED) {
        add_general_rule(t, "It sets no prefetch, so the broker sends without waiting for acks.");
    } else if (prefetch == 0) {
        return; /* its channel may have had a qos earlier */
    } else if (qos->frame.request->global) {
        text_format(t->why, "It asks for a global prefetch of %u.", prefetch);
    } else if (qos < consume) {
        text_format(t->why, "With prefetch %u %s may hold %u unacked message%s", prefetch,
                    several ? "each subscription" : "it", prefetch, plural(prefetch));
        add_general_rule(t, " at a time.");
    } else {
        text_add(t->why, "Its qos comes after the consume, too late to limit this subscription.");
    }
}

static void tell_start(const EventWriter *t, const char *verb) {
    const EventRecord *consume = find_frame(t, RECORD_CLIENT_SENT, METHOD_BASIC_CONSUME);
    text_add_about(t->what, &t->subject, "{client} %s", verb);
    if (!consume) {
        return;
    }
    uint32_t others = 0;
    for (const EventRecord *later = consume + 1; later < t->lead + t->records.count; later++) {
        others += later->kind == RECORD_CLIENT_SENT && later->frame.method == METHOD_BASIC_CONSUME;
    }
    text_format(t->what, " and subscribes to %s", consume->frame.request->queue);
    if (others > 0) {
        text_format(t->what, " and %u more", others);
    }
    tell_prefetch(t, consume, others > 0);
}

void describe_publish_sent(const EventWriter *t, const EventRecord *sent) {
    const Frame *frame = &sent->frame;
    const TextSubject subject = text_subject_of_record(t->world, sent);
    const Content *content = content_get(world_contents(t->world), frame->publish.message.content);
    text_add_about(t->what, &subject, "{client} publishes {message}");
    if (*content->body) {
        text_format(t->what, " (%s)", content->body);
    }
    text_format(t->why, "The routing key is \"%s\", on the %s%s", content->routing_key,
                *content->exchange ? "exchange " : "default exchange", content->exchange);
    add_general_rule(t, ".");
}

static void tell_delivery(const EventWriter *t) {
    const Delivery *delivery = &t->lead->frame.delivery;
    const EventRecord *crashed = find_record(t, RECORD_CLIENT_CRASHED);
    if (crashed) {
        describe_client_crashed(t);
        return;
    }
    text_add_about(t->what, &t->subject, "{client} receives {message} (delivery tag %" PRIu64 "%s)",
                   delivery->delivery_tag, delivery->redelivered ? ", redelivered" : "");
    if (delivery->no_ack) {
        add_general_rule(t, "Under auto-ack the queue has already deleted it.");
    } else if (delivery->redelivered) {
        raise_tone(t, TONE_WARNING);
        add_general_rule(t, "The flag says that it may have been handled before, not that it was.");
    } else {
        add_general_rule(t, "The tag is how an ack will name it, on this channel only.");
    }
    if (delivery->delivery_count > 0) {
        text_format(t->why, " x-delivery-count is %u.", delivery->delivery_count);
    }
    if (delivery->acquired_count > 0) {
        text_format(t->why, " x-acquired-count is %u.", delivery->acquired_count);
    }
}

static void tell_confirm(const EventWriter *t) {
    const Frame *frame = &t->lead->frame;
    const char *range = frame->settlement.multiple ? "up to" : "for";
    if (frame->method == METHOD_BASIC_ACK) {
        raise_tone(t, TONE_GOOD);
        text_add_about(t->what, &t->subject, "{client} gets the confirm %s {message}", range);
        add_general_rule(t, "It is the broker's receipt, and says nothing about any consumer.");
    } else {
        raise_tone(t, TONE_HARM);
        text_add_about(t->what, &t->subject, "{client} gets a nack for {message}");
        text_add(t->why, "A queue did not take it. Sending it again is up to the publisher.");
    }
}

static void tell_closed(const EventWriter *t) {
    const Frame *frame = &t->lead->frame;
    raise_tone(t, TONE_HARM);
    text_add_about(t->what, &t->subject, "{client} learns that its %s is closed (%u, %s)",
                   frame->method == METHOD_CHANNEL_CLOSE ? "channel" : "connection",
                   frame->reply.reply_code, error_summary(frame->reply));
    text_add(t->why, "The process lives on, but can send and receive nothing there.");
}

static void tell_received(const EventWriter *t) {
    const TextSubject *subject = &t->subject;
    switch (t->lead->frame.method) {
    case METHOD_BASIC_DELIVER:
    case METHOD_BASIC_GET_OK:
        tell_delivery(t);
        break;
    case METHOD_BASIC_ACK:
    case METHOD_BASIC_NACK:
        tell_confirm(t);
        break;
    case METHOD_BASIC_RETURN:
        raise_tone(t, TONE_WARNING);
        text_add_about(t->what, subject, "{client} gets {message} back: 312 NO_ROUTE");
        add_general_rule(t,
                         "A return is a separate event. The publish call itself raised no error.");
        break;
    case METHOD_CHANNEL_CLOSE:
    case METHOD_CONNECTION_CLOSE:
        tell_closed(t);
        break;
    case METHOD_BASIC_CANCEL:
        raise_tone(t, TONE_WARNING);
        text_add_about(t->what, subject, "{client} learns that the broker has cancelled it");
        text_add(t->why,
                 "Its channel is still open, but it gets no more until it subscribes again.");
        break;
    case METHOD_CONNECTION_BLOCKED:
        raise_tone(t, TONE_WARNING);
        text_add_about(t->what, subject, "{client} is told that its connection is blocked");
        text_add(t->why, "Until the memory alarm clears, the broker reads nothing from it.");
        break;
    case METHOD_CONNECTION_UNBLOCKED:
        text_add_about(t->what, subject, "{client} is told that its connection is unblocked");
        break;
    default:
        text_add_about(t->what, subject, "{client} receives %s",
                       method_name(t->lead->frame.method));
        break;
    }
}

static void tell_lost_broker(const EventWriter *t) {
    raise_tone(t, TONE_WARNING);
    switch (t->lead->loss) {
    case DISCONNECT_HEARTBEAT:
        text_add_about(t->what, &t->subject, "{client} finds that its connection is dead");
        text_add(t->why, "It was given up for missed heartbeats.");
        break;
    case DISCONNECT_BROKER_DOWN:
        text_add_about(t->what, &t->subject, "{client} loses its connection");
        text_add(t->why, "The broker has gone down.");
        break;
    default:
        text_add_about(t->what, &t->subject, "{client} finds that its connection is gone");
        break;
    }
    describe_lost_frames(t);
}

/* A fault tells of its own target's instances. */
static void tell_fellow_victims(const EventWriter *t) {
    const Scenario *scenario = world_scenario(t->world);
    const ClientSpec *own = target_spec(scenario, client_target(scenario, t->subject.client));
    TextSubject others = t->subject;
    others.count = 0;
    ARRAY_EACH (const EventRecord, record, &t->records) {
        if (record->kind == RECORD_CLIENT_CRASHED && !id_equal(record->client, t->subject.client) &&
            (t->lead->kind != RECORD_FAULT || t->lead->fault->target.count == 1 ||
             target_spec(scenario, client_target(scenario, record->client)) != own) &&
            others.count++ == 0) {
            others.client = record->client;
        }
    }
    if (others.count > 0) {
        text_add_sentence_about(
            t->why, &others,
            "{client}{ is| and others are} in the same process, and {dies|die} too.");
    }
}

void describe_client_crashed(const EventWriter *t) {
    const EventRecord *crashed = find_record(t, RECORD_CLIENT_CRASHED);
    raise_tone(t, TONE_HARM);
    if (crashed && crashed->loss == DISCONNECT_BUFFER_LIMIT) {
        text_add_about(t->what, &t->subject, "{client} runs out of memory and crashes");
        text_add(t->why, "The broker sent it more deliveries than it can hold.");
    } else {
        text_add_about(t->what, &t->subject, "{client} crashes");
        add_general_rule(t, "All that it held in memory is gone. What it had sent still arrives.");
    }
    tell_fellow_victims(t);
}

static void tell_connect_failed(const EventWriter *t, DisconnectCause loss) {
    raise_tone(t, TONE_WARNING);
    text_add_about(t->what, &t->subject, "{client} cannot connect");
    text_add(t->why, loss == DISCONNECT_BROKER_DOWN ? "The broker is down."
                     : loss == DISCONNECT_PARTITION ? "Its link is silent."
                     : loss == DISCONNECT_BUSY      ? "Its work blocks its I/O."
                                                    : "The broker has closed its connection.");
}

static void tell_stopped(const EventWriter *t) {
    const EventRecord *lost = find_frame(t, RECORD_FRAME_LOST, METHOD_BASIC_PUBLISH);
    text_add_about(t->what, &t->subject, "{client} exits");
    if (lost) {
        const TextSubject subject = text_subject_of_record(t->world, lost);
        raise_tone(t, TONE_HARM);
        text_add_about(t->why, &subject, "{Message} had not left the process, and ends with it.");
    }
}

/* What a publisher sends in an event that is about something else, it has tried to send before. */
static void tell_resends(const EventWriter *t) {
    TextSubject subject = t->subject;
    subject.count = 0;
    ARRAY_EACH (const EventRecord, record, &t->records) {
        if (record->kind == RECORD_CLIENT_SENT && record->frame.method == METHOD_BASIC_PUBLISH &&
            record->frame.publish.message.timestamp_us < record->at_us && subject.count++ == 0) {
            subject.message = record->message;
        }
    }
    if (subject.count > 0) {
        raise_tone(t, TONE_WARNING);
        text_add_sentence_about(t->why, &subject,
                                "It sends {message} again, under the same {id|ids}.");
    }
}

void describe_client(const EventWriter *t) {
    const EventRecord *failed = find_record(t, RECORD_CONNECT_FAILED);
    const TextSubject *subject = &t->subject;
    switch (failed ? RECORD_CONNECT_FAILED : t->lead->kind) {
    case RECORD_CLIENT_SENT:
        describe_publish_sent(t, t->lead);
        return;
    case RECORD_CLIENT_RECEIVED:
        tell_received(t);
        break;
    case RECORD_CLIENT_STARTED:
        tell_start(t, is_restart(world_scenario(t->world), t->lead) ? "restarts" : "starts");
        break;
    case RECORD_CLIENT_RECONNECTED:
        tell_start(t, "reconnects");
        break;
    case RECORD_CLIENT_RESUBSCRIBED:
        tell_start(t, "keeps its channel");
        break;
    case RECORD_SETUP_CONTINUED:
        tell_start(t, "goes on with its setup");
        break;
    case RECORD_CONNECT_FAILED:
        tell_connect_failed(t, (failed ? failed : t->lead)->loss);
        break;
    case RECORD_CLIENT_CRASHED:
        describe_client_crashed(t);
        break;
    case RECORD_CLIENT_LOST_BROKER:
        tell_lost_broker(t);
        break;
    case RECORD_CONFIRM_TIMED_OUT:
        raise_tone(t, TONE_WARNING);
        text_add_about(t->what, subject, "{client} stops waiting for the confirm of {message}");
        text_add(t->why, "Unconfirmed means unknown: the broker may well have it.");
        break;
    case RECORD_AWAITING_CONFIRMS:
        text_add_about(t->what, subject, "{client} waits for %u confirm%s before it exits",
                       t->lead->count, plural(t->lead->count));
        break;
    case RECORD_BATCH_FLUSHED:
        text_add_about(t->what, subject, "{client} stops waiting, and runs a batch of %u",
                       t->lead->count);
        break;
    default:
        tell_stopped(t);
        break;
    }
    tell_resends(t);
}
