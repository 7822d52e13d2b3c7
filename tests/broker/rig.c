#include "broker/rig.h"

#include "base/memory.h"

Rig *rig_with(BrokerConfig config) {
    Rig *rig = memory_new(sizeof *rig);
    config.contents = rig->contents = content_store_new();
    rig->broker = broker_new(&config);
    return rig;
}

Rig *rig_new(Version version) {
    return rig_with(broker_defaults(version, NULL));
}

void rig_free(Rig *rig) {
    broker_free(rig->broker);
    content_store_free(rig->contents);
    array_free(&rig->frames);
    array_free(&rig->notices);
    arena_free(&rig->arena);
    free(rig);
}

static void account(Rig *rig, const Notice *notice) {
    rig->publishes_ended += notice->ends_publish;
    if (notice->kind > NOTICE_ENQUEUED && notice->kind <= NOTICE_DROPPED) {
        rig->copies[notice->from]--;
        assert_true(notice->from != COPY_UNACKED || id_valid(notice->channel));
    }
    rig->copies[COPY_READY] += notice->kind == NOTICE_ENQUEUED || notice->kind == NOTICE_REQUEUED;
    rig->copies[COPY_UNACKED] += notice->kind == NOTICE_DELIVERED;
    rig->copies[COPY_DELAYED] += notice->kind == NOTICE_DELAYED;
}

void rig_collect(Rig *rig) {
    Outbox *outbox = broker_outbox(rig->broker);
    ARRAY_EACH (const Frame, frame, &outbox->frames) {
        array_push(&rig->frames, *frame);
    }
    ARRAY_EACH (const Notice, notice, &outbox->notices) {
        array_push(&rig->notices, *notice);
        account(rig, notice);
    }
    outbox->frames.count = outbox->notices.count = 0;

    QueueInfo all = {0};
    for (QueueId id = {0}; id.index < broker_queue_count(rig->broker); id.index++) {
        const QueueInfo info = broker_queue_info(rig->broker, id);
        all.ready += info.ready;
        all.unacked += info.unacked;
        all.delayed += info.delayed;
        all.total += info.total;
    }
    assert_int_equal(rig->copies[COPY_READY], all.ready);
    assert_int_equal(rig->copies[COPY_UNACKED], all.unacked);
    assert_int_equal(rig->copies[COPY_DELAYED], all.delayed);
    assert_int_equal(broker_messages_held(rig->broker),
                     all.total + rig->published - rig->publishes_ended);
}

ChannelId rig_connect(Rig *rig) {
    return broker_open_channel(rig->broker, broker_connect(rig->broker, rig->now_us), rig->now_us);
}

void rig_send(Rig *rig, Frame frame) {
    broker_receive(rig->broker, &frame, rig->now_us);
    rig_collect(rig);
}

void rig_request(Rig *rig, ChannelId channel, Method method, Request request) {
    request.arguments = table_copy(&rig->arena, request.arguments);
    rig_send(rig, (Frame){method, channel,
                          .request = arena_copy(&rig->arena, &request, sizeof request)});
}

void rig_wait(Rig *rig, Micros time_us) {
    rig->now_us += time_us;
    while (broker_next_timer_us(rig->broker) <= rig->now_us) {
        broker_fire_timer(rig->broker);
        rig_collect(rig);
    }
}

QueueId declare(Rig *rig, const char *name, Table arguments) {
    rig_request(rig, rig_connect(rig), METHOD_QUEUE_DECLARE,
                (Request){.queue = name, .arguments = arguments, .durable = true});
    return broker_find_queue(rig->broker, name);
}

void publish_content(Rig *rig, ChannelId channel, Content content) {
    content.exchange = content.exchange ? content.exchange : "";
    content.body = content.body ? content.body : "";
    const Message message = {
        rig->now_us, {++rig->published}, content_intern(rig->contents, &content)};
    rig_send(rig, (Frame){METHOD_BASIC_PUBLISH, channel, .publish = {message, false}});
}

void publish(Rig *rig, ChannelId channel, const char *queue, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        publish_content(
            rig, channel,
            (Content){.routing_key = queue, .priority = PRIORITY_UNSET, .persistent = true});
    }
}

ChannelId consume(Rig *rig, const char *queue, uint32_t prefetch) {
    const ChannelId channel = rig_connect(rig);
    rig_request(rig, channel, METHOD_BASIC_QOS, (Request){.prefetch_count = prefetch});
    rig_request(rig, channel, METHOD_BASIC_CONSUME, (Request){.queue = queue, .consumer_tag = "c"});
    return channel;
}

void settle(Rig *rig, ChannelId channel, Method method, Settlement settlement) {
    rig_send(rig, (Frame){method, channel, .settlement = settlement});
}

uint32_t count_frames(const Rig *rig, ChannelId channel, Method method) {
    uint32_t count = 0;
    ARRAY_EACH (const Frame, frame, &rig->frames) {
        count += id_equal(frame->channel, channel) && frame->method == method;
    }
    return count;
}

const Frame *last_frame(const Rig *rig, ChannelId channel, Method method) {
    const Frame *last = NULL;
    ARRAY_EACH (const Frame, frame, &rig->frames) {
        last = id_equal(frame->channel, channel) && frame->method == method ? frame : last;
    }
    assert_non_null(last);
    return last;
}

uint32_t count_notices(const Rig *rig, NoticeKind kind, Reason reason) {
    uint32_t count = 0;
    ARRAY_EACH (const Notice, notice, &rig->notices) {
        count += notice->kind == kind && notice->reason == reason;
    }
    return count;
}

const char *copies_in(Rig *rig, QueueId queue, CopyState state) {
    Copy copies[8];
    const uint32_t count = broker_queue_copies(rig->broker, queue, state, copies, COUNT_OF(copies));
    const char *numbers = "";
    for (uint32_t i = 0; i < count; i++) {
        numbers =
            arena_format(&rig->arena, "%s%s%u", numbers, i ? " " : "", copies[i].message.id.index);
    }
    return numbers;
}
