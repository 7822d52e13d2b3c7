#include "server/standalone.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "broker/amqp/reply_code.h"
#include "broker/inspect.h"
#include "platform/clock.h"
#include "server/server_limits.h"

enum {
    /* The broker is compacted when it has grown by its own size, but within these bounds. */
    LEAST_GROWTH_BYTES = 1 << 20,
    MOST_GROWTH_BYTES = 64 << 20,
    /* About what a connection or a request can add to the broker, outside the content store. */
    REQUEST_BYTES = 512,
    COPY_BYTES = 64, /* and about what one more message in a queue can add */
};

/* While the memory alarm is on, the broker is compacted this often if anything has happened. */
static const Micros ALARM_CHECK_US = SECOND;

/* A channel counts its deliveries in 32 bits. */
static const uint64_t LAST_DELIVERY_TAG = 4000000000U;

typedef struct {
    SocketId socket;
    ConnectionId connection;
    ARRAY(ChannelId) channels; /* by the client's number; the first is for connection.* methods */
} Guest;

typedef struct {
    SocketId socket;
    uint16_t number;
} ChannelAddress;

struct Standalone {
    StandaloneOptions options;
    EventLoop *loop;
    Server *server;
    ContentStore *contents;
    Broker *broker;
    Micros now_us;
    ARRAY(Guest) guests;             /* in the order of their sockets */
    ARRAY(ChannelAddress) addresses; /* by ChannelId */

    size_t compacted_bytes; /* the size just after the latest compaction */
    size_t compacted_store_bytes;
    Micros compacted_us;
    uint64_t compacted_messages;
    uint64_t requests; /* since then */
    bool has_changed;
    bool alarm_on;
};

Standalone *standalone_open(EventLoop *loop, const StandaloneOptions *options, Problems *problems) {
    ContentStore *contents = content_store_new();
    Server *server = server_open(loop,
                                 &(ServerOptions){options->port, options->config.version, contents,
                                                  options->log, options->log_context},
                                 problems);
    if (!server) {
        content_store_free(contents);
        return NULL;
    }
    BrokerConfig config = options->config;
    config.contents = contents;
    config.start_time_s = clock_now() - event_loop_now_us(loop) / SECOND;
    Standalone *standalone = memory_new(sizeof *standalone);
    *standalone = (Standalone){*options, loop, server, contents, .broker = broker_new(&config)};
    return standalone;
}

uint16_t standalone_port(const Standalone *standalone) {
    return server_port(standalone->server);
}

size_t standalone_size_bytes(const Standalone *standalone) {
    return broker_size_bytes(standalone->broker) + content_store_size_bytes(standalone->contents);
}

/* Where that socket's guest is, or would be. */
static uint32_t guest_position(const Standalone *standalone, SocketId socket) {
    uint32_t low = 0;
    for (uint32_t high = standalone->guests.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (standalone->guests.items[middle].socket.index < socket.index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static Guest *find_guest(const Standalone *standalone, SocketId socket) {
    const uint32_t position = guest_position(standalone, socket);
    return position < standalone->guests.count &&
                   id_equal(standalone->guests.items[position].socket, socket)
               ? &standalone->guests.items[position]
               : NULL;
}

static void remove_guest(Standalone *standalone, Guest *guest) {
    if (guest) {
        array_free(&guest->channels);
        array_remove(&standalone->guests, (uint32_t)(guest - standalone->guests.items));
    }
}

static void open_channel(Standalone *standalone, Guest *guest, uint16_t number) {
    const ChannelId id =
        broker_open_channel(standalone->broker, guest->connection, standalone->now_us);
    array_resize(&guest->channels, MAX(guest->channels.count, number + 1U));
    guest->channels.items[number] = id;
    array_resize(&standalone->addresses, MAX(standalone->addresses.count, id.index + 1));
    standalone->addresses.items[id.index] = (ChannelAddress){guest->socket, number};
}

static void add_guest(Standalone *standalone, const ServerEvent *event) {
    const uint32_t position = guest_position(standalone, event->socket);
    array_resize(&standalone->guests, standalone->guests.count + 1);
    Guest *guest = &standalone->guests.items[position];
    memmove(guest + 1, guest, (standalone->guests.count - 1 - position) * sizeof *guest);
    *guest = (Guest){event->socket,
                     .connection = broker_connect(standalone->broker, standalone->now_us)};
    open_channel(standalone, guest, 0);
}

static void refuse(Standalone *standalone, ChannelId channel, uint32_t method, const char *why) {
    const CloseReply reply = close_reply(standalone->contents, RESOURCE_ERROR, method, "%s", why);
    broker_receive(standalone->broker, &(Frame){METHOD_CHANNEL_ERROR, channel, .reply = reply},
                   standalone->now_us);
}

static void send_frame(Standalone *standalone, const Frame *frame) {
    const ChannelAddress to = standalone->addresses.items[frame->channel.index];
    server_send(standalone->server, to.socket, to.number, frame);
    if (frame_delivers(frame) && frame->delivery.delivery_tag == LAST_DELIVERY_TAG) {
        refuse(standalone, frame->channel, 0, "acklab has no more delivery tags for this channel");
    } else if (frame->method == METHOD_CONNECTION_CLOSE ||
               frame->method == METHOD_CONNECTION_CLOSE_OK) {
        remove_guest(standalone, find_guest(standalone, to.socket));
    }
}

static void send_output(Standalone *standalone) {
    BrokerOutput *output = broker_output(standalone->broker);
    for (uint32_t i = 0; i < output->frames.count; i++) {
        const Frame frame = output->frames.items[i];
        send_frame(standalone, &frame);
    }
    output->frames.count = output->notices.count = 0;
}

static bool takes_memory(const Frame *frame) {
    return frame->method == METHOD_BASIC_CONSUME || frame->method == METHOD_QUEUE_BIND ||
           frame->method == METHOD_EXCHANGE_BIND ||
           ((frame->method == METHOD_QUEUE_DECLARE || frame->method == METHOD_EXCHANGE_DECLARE) &&
            !frame->request->passive);
}

static void receive_frame(Standalone *standalone, Guest *guest, ServerEvent *event) {
    Frame *frame = &event->frame;
    if (frame->method == METHOD_CHANNEL_OPEN) {
        open_channel(standalone, guest, event->channel_number);
    }
    frame->channel = guest->channels.items[event->channel_number];
    if (standalone->compacted_bytes > MEMORY_FULL_BYTES && takes_memory(frame)) {
        refuse(standalone, frame->channel, method_number(frame->method),
               "acklab has reached its limit on memory");
    } else {
        broker_receive(standalone->broker, frame, standalone->now_us);
    }
}

static void handle_event(Standalone *standalone, ServerEvent *event) {
    Guest *guest = find_guest(standalone, event->socket);
    standalone->has_changed = true;
    standalone->requests += event->kind != SERVER_FRAME || frame_has_request(event->frame.method);
    if (event->kind == SERVER_CONNECTED) {
        add_guest(standalone, event);
    } else if (guest && event->kind == SERVER_LOST) {
        broker_lose_connection(standalone->broker, guest->connection, standalone->now_us);
        remove_guest(standalone, guest);
    } else if (guest) {
        receive_frame(standalone, guest, event);
    }
    send_output(standalone);
}

static size_t growth_bytes(const Standalone *standalone) {
    return content_store_size_bytes(standalone->contents) - standalone->compacted_store_bytes +
           standalone->requests * REQUEST_BYTES;
}

/* Equal messages share one content, so a backlog can grow while the store does not. */
static bool compaction_due(const Standalone *standalone) {
    const size_t allowed_bytes =
        CLAMP(standalone->compacted_bytes, LEAST_GROWTH_BYTES, MOST_GROWTH_BYTES);
    const uint64_t held = broker_messages_held(standalone->broker);
    const bool check_alarm = standalone->alarm_on && standalone->has_changed &&
                             standalone->now_us - standalone->compacted_us >= ALARM_CHECK_US;
    const bool has_drained = held < standalone->compacted_messages / 2 &&
                             standalone->compacted_bytes > LEAST_GROWTH_BYTES;
    return check_alarm || has_drained || growth_bytes(standalone) > allowed_bytes ||
           held > standalone->compacted_messages + allowed_bytes / COPY_BYTES;
}

static void compact_if_due(Standalone *standalone) {
    if (compaction_due(standalone)) {
        broker_compact(standalone->broker);
        standalone->compacted_bytes = standalone_size_bytes(standalone);
        standalone->compacted_store_bytes = content_store_size_bytes(standalone->contents);
        standalone->compacted_messages = broker_messages_held(standalone->broker);
        standalone->compacted_us = standalone->now_us;
        standalone->requests = 0;
        standalone->has_changed = false;
    }
}

static void update_alarm(Standalone *standalone) {
    const bool on = standalone->compacted_bytes + server_buffered_bytes(standalone->server) >
                    MEMORY_ALARM_BYTES;
    if (on != standalone->alarm_on) {
        standalone->alarm_on = on;
        if (standalone->options.log) {
            standalone->options.log(standalone->options.log_context,
                                    on ? "The memory alarm is on: publishers are blocked."
                                       : "The memory alarm is off.");
        }
        broker_force_alarm(standalone->broker, on, standalone->now_us);
        send_output(standalone);
    }
}

bool standalone_step(Standalone *standalone, Micros wait_us, Problems *problems) {
    Broker *broker = standalone->broker;
    const Micros due_us = broker_next_timer_us(broker);
    const Micros until_timer_us =
        due_us == NEVER ? NEVER : due_us - event_loop_now_us(standalone->loop);
    server_wait(standalone->server, MAX(0, MIN(wait_us, until_timer_us)));
    standalone->now_us = event_loop_now_us(standalone->loop);
    while (broker_next_timer_us(broker) <= standalone->now_us) {
        broker_fire_timer(broker);
        send_output(standalone);
        standalone->has_changed = true;
    }
    compact_if_due(standalone);
    update_alarm(standalone);
    ServerEvent event;
    while (server_next_event(standalone->server, &event)) {
        handle_event(standalone, &event);
        compact_if_due(standalone);
    }
    return !broker_hit_dead_letter_limit(broker) ||
           problem_add(problems,
                       "the queues dead-letter to each other without end, so the broker "
                       "has stopped after %s dead letters in one step",
                       count_describe(MAX_CHAINED_DEATHS).text);
}

void standalone_close(Standalone *standalone) {
    if (!standalone) {
        return;
    }
    broker_stop(standalone->broker, true, standalone->now_us);
    send_output(standalone);
    server_close(standalone->server);
    while (standalone->guests.count > 0) {
        remove_guest(standalone, array_last(&standalone->guests));
    }
    array_free(&standalone->guests);
    array_free(&standalone->addresses);
    broker_free(standalone->broker);
    content_store_free(standalone->contents);
    free(standalone);
}
