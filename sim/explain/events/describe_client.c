/* Events in a client, outside its handlers: it sends, receives, or loses something. */
#include "explain/events/event_writer.h"

static void describe_prefetch(const EventWriter *writer, const EventRecord *consume) {
    const EventRecord *qos = find_frame(writer, RECORD_CLIENT_SENT, METHOD_BASIC_QOS);
    const uint32_t prefetch = qos ? qos->frame.request->prefetch_count : 0;
    EventWriter counted = *writer;
    counted.subject.count = prefetch;
    if (consume->frame.request->no_ack) {
        event_add_rule(writer, EVENT_USES_AUTO_ACK, NULL);
    } else if (prefetch == 0 && writer->lead->kind == RECORD_CLIENT_STARTED) {
        event_add_rule(writer, EVENT_SETS_NO_PREFETCH, NULL);
    } else if (prefetch == 0) {
        return; /* its channel may have had a qos earlier */
    } else if (qos->frame.request->global) {
        event_add(&counted, EVENT_SETS_GLOBAL_PREFETCH, NULL);
    } else if (qos < consume) {
        event_add_rule(&counted, EVENT_SETS_PREFETCH, NULL);
    } else {
        event_add(writer, EVENT_SETS_PREFETCH_TOO_LATE, NULL);
    }
}

static void describe_setup(const EventWriter *writer, EventSentence without_consume,
                           EventSentence with_consume) {
    const EventRecord *consume = find_frame(writer, RECORD_CLIENT_SENT, METHOD_BASIC_CONSUME);
    if (!consume) {
        event_add(writer, without_consume, NULL);
        return;
    }
    TextSubject subject = text_subject_with_count(writer->subject, 0);
    ARRAY_EACH (const EventRecord, record, &writer->records) {
        subject.count += record->kind == RECORD_CLIENT_SENT &&
                         record->frame.method == METHOD_BASIC_CONSUME &&
                         id_equal(record->client, consume->client);
    }
    event_add_about(writer, &subject, with_consume,
                    &(TextValues){.queue_name = consume->frame.request->queue});
    describe_prefetch(writer, consume);
}

void describe_client_started(const EventWriter *writer) {
    EventWriter own = *writer;
    own.lead = find_record(writer, RECORD_CLIENT_STARTED);
    describe_setup(&own, EVENT_STARTS, EVENT_STARTS_AND_SUBSCRIBES);
}

void describe_publish_sent(const EventWriter *writer, const EventRecord *sent) {
    const TextSubject subject = text_subject_of_record(writer->world, sent);
    const Content *content =
        content_get(world_contents(writer->world), sent->frame.publish.message.content);
    const TextValues values = {
        .label = content->body, .exchange = content->exchange, .routing_key = content->routing_key};
    const bool has_label = /* the body of a real program is no label */
        *content->body &&
        !scenario_is_external(subject.scenario, client_target(subject.scenario, sent->client));
    event_add_about(writer, &subject, has_label ? EVENT_PUBLISHES_WITH_LABEL : EVENT_PUBLISHES,
                    &values);
    event_add_rule(writer, *content->exchange ? EVENT_USES_EXCHANGE : EVENT_USES_DEFAULT_EXCHANGE,
                   &values);
}

static void describe_delivery(const EventWriter *writer) {
    const Delivery *delivery = &writer->lead->frame.delivery;
    if (find_record(writer, RECORD_CLIENT_CRASHED)) {
        describe_client_crashed(writer);
        return;
    }
    event_add(writer, delivery->redelivered ? EVENT_RECEIVES_REDELIVERY : EVENT_RECEIVES,
              &(TextValues){.tag = digits_of(delivery->delivery_tag).text});
    if (delivery->no_ack) {
        event_add_rule(writer, EVENT_ALREADY_DELETED, NULL);
    } else if (delivery->redelivered) {
        raise_tone(writer, TONE_WARNING);
        event_add_rule(writer, EVENT_MEANING_OF_REDELIVERED, NULL);
    } else {
        event_add_rule(writer, EVENT_MEANING_OF_TAG, NULL);
    }
    if (delivery->delivery_count > 0) {
        event_add_counted(writer, EVENT_DELIVERY_COUNT, delivery->delivery_count);
    }
    if (delivery->acquired_count > 0) {
        event_add_counted(writer, EVENT_ACQUIRED_COUNT, delivery->acquired_count);
    }
}

static void describe_closed(const EventWriter *writer, const Frame *frame) {
    raise_tone(writer, TONE_HARM);
    event_add(writer,
              frame->method == METHOD_CHANNEL_CLOSE ? EVENT_LEARNS_CHANNEL_CLOSED
                                                    : EVENT_LEARNS_CONNECTION_CLOSED,
              &(TextValues){.code = digits_of(frame->reply.reply_code).text,
                            .error = error_summary(frame->reply)});
    event_add(writer, EVENT_CANNOT_USE_CHANNEL, NULL);
}

static void add_with_reason(const EventWriter *writer, Tone tone, EventSentence what,
                            EventSentence why) {
    raise_tone(writer, tone);
    event_add(writer, what, NULL);
    event_add(writer, why, NULL);
}

static void describe_received(const EventWriter *writer) {
    const Frame *frame = &writer->lead->frame;
    switch (frame->method) {
    case METHOD_BASIC_DELIVER:
    case METHOD_BASIC_GET_OK:
        describe_delivery(writer);
        break;
    case METHOD_BASIC_ACK:
        raise_tone(writer, TONE_GOOD);
        event_add(writer,
                  frame->settlement.multiple ? EVENT_RECEIVES_CONFIRMS : EVENT_RECEIVES_CONFIRM,
                  NULL);
        event_add_rule(writer, EVENT_MEANING_OF_CONFIRM, NULL);
        break;
    case METHOD_BASIC_NACK:
        add_with_reason(writer, TONE_HARM, EVENT_RECEIVES_NACK, EVENT_MEANING_OF_PUBLISH_NACK);
        break;
    case METHOD_BASIC_RETURN:
        raise_tone(writer, TONE_WARNING);
        event_add(writer, EVENT_RECEIVES_RETURN, NULL);
        event_add_rule(writer, EVENT_MEANING_OF_RETURN, NULL);
        break;
    case METHOD_CHANNEL_CLOSE:
    case METHOD_CONNECTION_CLOSE:
        describe_closed(writer, frame);
        break;
    case METHOD_BASIC_CANCEL:
        add_with_reason(writer, TONE_WARNING, EVENT_LEARNS_OF_CANCEL,
                        EVENT_MEANING_OF_BROKER_CANCEL);
        break;
    case METHOD_CONNECTION_BLOCKED:
        add_with_reason(writer, TONE_WARNING, EVENT_LEARNS_BLOCKED, EVENT_MEANING_OF_BLOCKED);
        break;
    case METHOD_CONNECTION_UNBLOCKED:
        event_add(writer, EVENT_LEARNS_UNBLOCKED, NULL);
        break;
    default:
        event_add(writer, EVENT_RECEIVES_FRAME,
                  &(TextValues){.method = method_name(frame->method)});
        break;
    }
}

static void describe_lost_connection(const EventWriter *writer) {
    raise_tone(writer, TONE_WARNING);
    event_add(writer, EVENT_NOTICES_LOST_CONNECTION, NULL);
    if (writer->lead->loss == DISCONNECT_HEARTBEAT) {
        event_add(writer, EVENT_HEARTBEATS_WERE_MISSED, NULL);
    } else if (writer->lead->loss == DISCONNECT_BROKER_DOWN) {
        event_add(writer, EVENT_BROKER_HAS_STOPPED, NULL);
    }
    describe_lost_frames(writer);
}

/* The instances of a fault's own target are left out, because the fault counts them. */
static void describe_clients_in_same_process(const EventWriter *writer) {
    const Scenario *scenario = writer->subject.scenario;
    const EventRecord *lead = writer->lead;
    const ClientSpec *own = client_spec(scenario, writer->subject.client);
    TextSubject others = text_subject_with_count(writer->subject, 0);
    ARRAY_EACH (const EventRecord, record, &writer->records) {
        if (record->kind == RECORD_CLIENT_CRASHED &&
            !id_equal(record->client, writer->subject.client) &&
            (lead->kind != RECORD_FAULT || lead->fault->target.count == 1 ||
             client_spec(scenario, record->client) != own) &&
            others.count++ == 0) {
            others.client = record->client;
        }
    }
    if (others.count > 0) {
        event_add_about(writer, &others, EVENT_SAME_PROCESS_CRASHES, NULL);
    }
}

void describe_client_crashed(const EventWriter *writer) {
    const EventRecord *crashed = find_record(writer, RECORD_CLIENT_CRASHED);
    if (crashed && crashed->loss == DISCONNECT_BUFFER_LIMIT) {
        add_with_reason(writer, TONE_HARM, EVENT_RUNS_OUT_OF_MEMORY, EVENT_GOT_TOO_MANY_DELIVERIES);
    } else {
        raise_tone(writer, TONE_HARM);
        event_add(writer, EVENT_CRASHES, NULL);
        event_add_rule(writer, EVENT_CRASH_LOSES_MEMORY, NULL);
    }
    describe_clients_in_same_process(writer);
}

static void describe_connect_failed(const EventWriter *writer, DisconnectCause cause) {
    add_with_reason(writer, TONE_WARNING, EVENT_CANNOT_CONNECT,
                    cause == DISCONNECT_BROKER_DOWN ? EVENT_BROKER_IS_DOWN
                    : cause == DISCONNECT_PARTITION ? EVENT_NETWORK_IS_DOWN
                    : cause == DISCONNECT_BUSY      ? EVENT_WORK_BLOCKS_IO
                                                    : EVENT_CONNECTION_WAS_CLOSED);
}

static void describe_exit(const EventWriter *writer) {
    const EventRecord *lost = find_frame(writer, RECORD_FRAME_LOST, METHOD_BASIC_PUBLISH);
    event_add(writer, EVENT_EXITS, NULL);
    if (lost) {
        const TextSubject subject = text_subject_of_record(writer->world, lost);
        raise_tone(writer, TONE_HARM);
        event_add_about(writer, &subject, EVENT_EXIT_LOSES_MESSAGE, NULL);
    }
}

/* The process ends in an event of its own, so neither a fault nor a step is the reason. */
static void describe_giving_up(const EventWriter *writer) {
    const Scenario *scenario = writer->subject.scenario;
    const ClientProfile *profile = client_spec(scenario, writer->subject.client)->profile;
    if (!profile || (writer->lead->kind == RECORD_CLIENT_STOPPED &&
                     !client_consumer(scenario, writer->subject.client))) {
        return;
    }
    if (profile->reactions[LOST_CHANNEL] == REACTION_RECOVER) {
        text_add_client_fact(&writer->text->why, &writer->subject, SITUATION_SHUTDOWN);
    } else {
        event_add(writer, EVENT_LIBRARY_GIVES_UP, &(TextValues){.name = profile->title});
    }
}

/* A publish is a resend if the message was created before this event. */
static void describe_resends(const EventWriter *writer) {
    TextSubject subject = text_subject_with_count(writer->subject, 0);
    ARRAY_EACH (const EventRecord, record, &writer->records) {
        if (record->kind == RECORD_CLIENT_SENT && record->frame.method == METHOD_BASIC_PUBLISH &&
            record->frame.publish.message.timestamp_us < record->at_us && subject.count++ == 0) {
            subject.message = record->message;
        }
    }
    if (subject.count > 0) {
        raise_tone(writer, TONE_WARNING);
        event_add_about(writer, &subject, EVENT_RESENDS, NULL);
    }
}

void describe_client(const EventWriter *writer) {
    const EventRecord *failed = find_record(writer, RECORD_CONNECT_FAILED);
    const EventRecord *lead = failed ? failed : writer->lead;
    switch (lead->kind) {
    case RECORD_CLIENT_SENT:
        describe_publish_sent(writer, lead);
        if (client_is_relay(writer->subject.scenario, lead->client)) {
            event_add(writer, EVENT_PUBLISHES_ROW, NULL);
        }
        return;
    case RECORD_CLIENT_RECEIVED:
        describe_received(writer);
        break;
    case RECORD_CLIENT_STARTED:
        if (is_restart(writer->subject.scenario, lead)) {
            describe_setup(writer, EVENT_RESTARTS, EVENT_RESTARTS_AND_SUBSCRIBES);
        } else {
            describe_setup(writer, EVENT_STARTS, EVENT_STARTS_AND_SUBSCRIBES);
        }
        break;
    case RECORD_CLIENT_RECONNECTED:
        describe_setup(writer, EVENT_RECONNECTS, EVENT_RECONNECTS_AND_SUBSCRIBES);
        break;
    case RECORD_CLIENT_RESUBSCRIBED:
        describe_setup(writer, EVENT_REPEATS_SETUP, EVENT_SUBSCRIBES_AGAIN);
        break;
    case RECORD_SETUP_CONTINUED:
        describe_setup(writer, EVENT_CONTINUES_SETUP, EVENT_CONTINUES_AND_SUBSCRIBES);
        break;
    case RECORD_CONNECT_FAILED:
        describe_connect_failed(writer, lead->loss);
        break;
    case RECORD_CLIENT_CRASHED:
        describe_client_crashed(writer);
        describe_giving_up(writer);
        break;
    case RECORD_CLIENT_LOST_BROKER:
        describe_lost_connection(writer);
        break;
    case RECORD_CONFIRM_TIMED_OUT:
        add_with_reason(writer, TONE_WARNING, EVENT_CONFIRM_TIMES_OUT, EVENT_MAY_HAVE_ARRIVED);
        break;
    case RECORD_AWAITING_CONFIRMS:
        event_add_counted(writer, EVENT_WAITS_FOR_CONFIRMS, lead->count);
        break;
    case RECORD_BATCH_FLUSHED:
        event_add_counted(writer, EVENT_RUNS_PARTIAL_BATCH, lead->count);
        break;
    default:
        describe_exit(writer);
        describe_giving_up(writer);
        break;
    }
    describe_resends(writer);
}
