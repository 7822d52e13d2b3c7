/* Events in a client, outside its handlers: it sends, receives, or loses something. */
#include <inttypes.h>

#include "explain/telling.h"

void tell_client_sent(const Telling *t) {
    const Frame *frame = &t->lead->frame;
    if (frame->method != METHOD_BASIC_PUBLISH) {
        say(t->what, &t->subject, "{client} sends %s", method_name(frame->method));
        return;
    }
    const Content *content = content_get(world_contents(t->world), frame->publish.message.content);
    const bool again = frame->publish.message.timestamp_us < t->lead->at_us;
    say(t->what, &t->subject,
        again ? "{client} sends {message} again" : "{client} publishes {message}");
    if (*content->body) {
        text_format(t->what, " (%s)", content->body);
    }
    if (again) {
        raise_tone(t, TONE_WARNING);
        text_add(t->why, "It was never confirmed. If the first did arrive, this is a duplicate.");
    } else if (*content->exchange) {
        text_format(t->why, "It goes to the exchange %s, with the routing key \"%s\".",
                    content->exchange, content->routing_key);
    } else {
        text_format(t->why, "The default exchange will look for a queue named %s.",
                    *content->routing_key ? content->routing_key : "\"\"");
    }
}

static void tell_delivery(const Telling *t) {
    const Delivery *delivery = &t->lead->frame.delivery;
    const Record *crashed = find_record(t, RECORD_CLIENT_CRASHED);
    if (crashed) {
        tell_client_crashed(t);
        return;
    }
    say(t->what, &t->subject, "{client} receives {message} (delivery tag %" PRIu64 "%s)",
        delivery->delivery_tag, delivery->redelivered ? ", redelivered" : "");
    if (delivery->no_ack) {
        text_add(t->why, "Under auto-ack the queue has already deleted it.");
    } else if (delivery->redelivered) {
        raise_tone(t, TONE_WARNING);
        text_add(t->why, "The flag says that it may have been handled before, not that it was.");
    } else {
        text_add(t->why, "The tag is how an ack will name it, on this channel only.");
    }
    if (delivery->delivery_count > 0) {
        text_format(t->why, " x-delivery-count is %u.", delivery->delivery_count);
    }
    if (delivery->acquired_count > 0) {
        text_format(t->why, " x-acquired-count is %u.", delivery->acquired_count);
    }
}

static void tell_confirm(const Telling *t) {
    const Frame *frame = &t->lead->frame;
    const char *range = frame->settlement.multiple ? "up to" : "for";
    if (frame->method == METHOD_BASIC_ACK) {
        raise_tone(t, TONE_GOOD);
        say(t->what, &t->subject, "{client} gets the confirm %s {message}", range);
        text_add(t->why, "It is the broker's receipt, and says nothing about any consumer.");
    } else {
        raise_tone(t, TONE_HARM);
        say(t->what, &t->subject, "{client} gets a nack for {message}");
        text_add(t->why, "A queue did not take it. Sending it again is up to the publisher.");
    }
}

static void tell_closed(const Telling *t) {
    const Frame *frame = &t->lead->frame;
    raise_tone(t, TONE_HARM);
    say(t->what, &t->subject, "{client} learns that its %s is closed (%u)",
        frame->method == METHOD_CHANNEL_CLOSE ? "channel" : "connection", frame->reply.reply_code);
    text_add(t->why, "The process lives on, but can send and receive nothing there.");
}

void tell_client_received(const Telling *t) {
    const Subject *subject = &t->subject;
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
        say(t->what, subject, "{client} gets {message} back: 312 NO_ROUTE");
        text_add(t->why, "A return is a separate event. The publish call itself raised no error.");
        break;
    case METHOD_CHANNEL_CLOSE:
    case METHOD_CONNECTION_CLOSE:
        tell_closed(t);
        break;
    case METHOD_BASIC_CANCEL:
        raise_tone(t, TONE_WARNING);
        say(t->what, subject, "{client} learns that the broker has cancelled it");
        text_add(t->why,
                 "Its channel is still open, but it gets no more until it subscribes again.");
        break;
    case METHOD_CONNECTION_BLOCKED:
        raise_tone(t, TONE_WARNING);
        say(t->what, subject, "{client} is told that its connection is blocked");
        text_add(t->why, "Until the memory alarm clears, the broker reads nothing from it.");
        break;
    case METHOD_CONNECTION_UNBLOCKED:
        say(t->what, subject, "{client} is told that its connection is unblocked");
        break;
    default:
        say(t->what, subject, "{client} receives %s", method_name(t->lead->frame.method));
        break;
    }
}

void tell_client_lost_broker(const Telling *t) {
    raise_tone(t, TONE_WARNING);
    switch (t->lead->loss) {
    case LOSS_HEARTBEAT:
        say(t->what, &t->subject, "{client} finds that its connection is dead");
        text_add(t->why, "The heartbeats stopped.");
        break;
    case LOSS_BROKER_DOWN:
        say(t->what, &t->subject, "{client} cannot reach the broker");
        text_add(t->why, "The broker is down.");
        break;
    default:
        say(t->what, &t->subject, "{client} finds that its connection is gone");
        break;
    }
}

void tell_client_crashed(const Telling *t) {
    const Record *crashed = find_record(t, RECORD_CLIENT_CRASHED);
    raise_tone(t, TONE_HARM);
    if (!crashed) {
        say(t->what, &t->subject, "A crash finds {client} not running");
    } else if (crashed->loss == LOSS_BUFFER_LIMIT) {
        say(t->what, &t->subject, "{client} runs out of memory and crashes");
        text_add(t->why, "The broker sent it more deliveries than it can hold.");
    } else {
        say(t->what, &t->subject, "{client} crashes");
        text_add(t->why, "What it had sent still arrives; then the broker sees the socket close.");
    }
}
