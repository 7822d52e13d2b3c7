#include "broker/fixture.h"

#include "base/memory.h"

BrokerFixture *fixture_with_config(BrokerConfig config) {
    BrokerFixture *fixture = memory_new(sizeof *fixture);
    config.contents = fixture->contents = content_store_new();
    fixture->broker = broker_new(&config);
    return fixture;
}

BrokerFixture *fixture_new(Version version) {
    return fixture_with_config(broker_defaults(version, NULL));
}

void fixture_free(BrokerFixture *fixture) {
    broker_free(fixture->broker);
    content_store_free(fixture->contents);
    array_free(&fixture->frames);
    array_free(&fixture->notices);
    arena_free(&fixture->arena);
    free(fixture);
}

static void account(BrokerFixture *fixture, const Notice *notice) {
    fixture->publishes_ended += notice->ends_publish;
    if (notice->kind > NOTICE_ENQUEUED && notice->kind <= NOTICE_DROPPED) {
        fixture->copies[notice->from]--;
        assert_true(notice->from != COPY_UNACKED || id_valid(notice->channel));
    }
    fixture->copies[COPY_READY] +=
        notice->kind == NOTICE_ENQUEUED || notice->kind == NOTICE_REQUEUED;
    fixture->copies[COPY_UNACKED] += notice->kind == NOTICE_DELIVERED;
    fixture->copies[COPY_DELAYED] += notice->kind == NOTICE_DELAYED;
}

void fixture_collect(BrokerFixture *fixture) {
    BrokerOutput *output = broker_output(fixture->broker);
    ARRAY_EACH (const Frame, frame, &output->frames) {
        array_push(&fixture->frames, *frame);
    }
    ARRAY_EACH (const Notice, notice, &output->notices) {
        array_push(&fixture->notices, *notice);
        account(fixture, notice);
    }
    output->frames.count = output->notices.count = 0;

    QueueInfo all = {0};
    for (QueueId id = {0}; id.index < broker_queue_count(fixture->broker); id.index++) {
        const QueueInfo info = broker_queue_info(fixture->broker, id);
        all.ready += info.ready;
        all.unacked += info.unacked;
        all.delayed += info.delayed;
        all.total += info.total;
    }
    assert_int_equal(fixture->copies[COPY_READY], all.ready);
    assert_int_equal(fixture->copies[COPY_UNACKED], all.unacked);
    assert_int_equal(fixture->copies[COPY_DELAYED], all.delayed);
    assert_int_equal(broker_messages_held(fixture->broker),
                     all.total + fixture->published - fixture->publishes_ended);
}

ChannelId fixture_connect(BrokerFixture *fixture) {
    return broker_open_channel(fixture->broker, broker_connect(fixture->broker, fixture->now_us),
                               fixture->now_us);
}

void fixture_send(BrokerFixture *fixture, Frame frame) {
    broker_receive(fixture->broker, &frame, fixture->now_us);
    fixture_collect(fixture);
}

void fixture_request(BrokerFixture *fixture, ChannelId channel, Method method,
                     MethodArguments request) {
    request.arguments = table_copy(&fixture->arena, request.arguments);
    fixture_send(
        fixture,
        (Frame){method, channel, .request = arena_copy(&fixture->arena, &request, sizeof request)});
}

void fixture_wait(BrokerFixture *fixture, Micros time_us) {
    fixture->now_us += time_us;
    while (broker_next_timer_us(fixture->broker) <= fixture->now_us) {
        broker_fire_timer(fixture->broker);
        fixture_collect(fixture);
    }
}

QueueId declare(BrokerFixture *fixture, const char *name, Table arguments) {
    fixture_request(fixture, fixture_connect(fixture), METHOD_QUEUE_DECLARE,
                    (MethodArguments){.queue = name, .arguments = arguments, .durable = true});
    return broker_find_queue(fixture->broker, name);
}

void publish_content(BrokerFixture *fixture, ChannelId channel, Content content) {
    content.exchange = content.exchange ? content.exchange : "";
    content.body = content.body ? content.body : "";
    const Message message = {
        fixture->now_us, {++fixture->published}, content_intern(fixture->contents, &content)};
    fixture_send(fixture, (Frame){METHOD_BASIC_PUBLISH, channel, .publish = {message, false}});
}

void publish(BrokerFixture *fixture, ChannelId channel, const char *queue, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        publish_content(
            fixture, channel,
            (Content){.routing_key = queue, .priority = PRIORITY_UNSET, .persistent = true});
    }
}

ChannelId consume(BrokerFixture *fixture, const char *queue, uint32_t prefetch) {
    const ChannelId channel = fixture_connect(fixture);
    fixture_request(fixture, channel, METHOD_BASIC_QOS,
                    (MethodArguments){.prefetch_count = prefetch});
    fixture_request(fixture, channel, METHOD_BASIC_CONSUME,
                    (MethodArguments){.queue = queue, .consumer_tag = "c"});
    return channel;
}

void settle(BrokerFixture *fixture, ChannelId channel, Method method, Settlement settlement) {
    fixture_send(fixture, (Frame){method, channel, .settlement = settlement});
}

uint32_t count_frames(const BrokerFixture *fixture, ChannelId channel, Method method) {
    uint32_t count = 0;
    ARRAY_EACH (const Frame, frame, &fixture->frames) {
        count += id_equal(frame->channel, channel) && frame->method == method;
    }
    return count;
}

const Frame *last_frame(const BrokerFixture *fixture, ChannelId channel, Method method) {
    const Frame *last = NULL;
    ARRAY_EACH (const Frame, frame, &fixture->frames) {
        last = id_equal(frame->channel, channel) && frame->method == method ? frame : last;
    }
    assert_non_null(last);
    return last;
}

uint32_t count_notices(const BrokerFixture *fixture, NoticeKind kind, MoveReason reason) {
    uint32_t count = 0;
    ARRAY_EACH (const Notice, notice, &fixture->notices) {
        count += notice->kind == kind && notice->reason == reason;
    }
    return count;
}

const char *copies_in(BrokerFixture *fixture, QueueId queue, CopyState state) {
    MessageCopy copies[8];
    const uint32_t count =
        broker_queue_copies(fixture->broker, queue, state, copies, COUNT_OF(copies));
    const char *numbers = "";
    for (uint32_t i = 0; i < count; i++) {
        numbers = arena_format(&fixture->arena, "%s%s%u", numbers, i ? " " : "",
                               copies[i].message.id.index);
    }
    return numbers;
}
