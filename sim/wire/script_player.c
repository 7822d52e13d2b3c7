#include "wire/script_player.h"

#include <string.h>

#include "base/containers/hash_index.h"
#include "base/memory.h"
#include "base/min_max.h"
#include "base/random.h"
#include "broker/inspect.h"
#include "wire/frame_json.h"

/* A connection with one channel. */
typedef struct {
    const char *name;
    ConnectionId connection;
    ChannelId channel;
    bool closed;
    JsonArray received; /* the frames of this step */
} Peer;

struct WirePlayer {
    Broker *broker;
    ContentStore *contents;
    Micros now_us;
    ARRAY(Peer) peers; /* by ChannelId */
    HashIndex by_name;
    ARRAY(ChannelId) receivers; /* the peers that received a frame in this step */
};

WirePlayer *wire_player_new(const BrokerConfig *config) {
    WirePlayer *player = memory_new(sizeof *player);
    player->broker = broker_new(config);
    player->contents = config->contents;
    return player;
}

void wire_player_free(WirePlayer *player) {
    broker_free(player->broker);
    array_free(&player->peers);
    hash_index_free(&player->by_name);
    array_free(&player->receivers);
    free(player);
}

Broker *wire_player_broker(const WirePlayer *player) {
    return player->broker;
}

Micros wire_player_now_us(const WirePlayer *player) {
    return player->now_us;
}

static Peer *peer_named(WirePlayer *player, const char *name) {
    HashProbe probe = {.hash = hash_string(0, name)};
    while (hash_index_next(&player->by_name, &probe)) {
        if (strcmp(player->peers.items[probe.position].name, name) == 0) {
            return &player->peers.items[probe.position];
        }
    }
    Peer peer = {.name = name, .connection = broker_connect(player->broker, player->now_us)};
    peer.channel = broker_open_channel(player->broker, peer.connection, player->now_us);
    hash_index_add(&player->by_name, probe.hash, player->peers.count);
    array_push(&player->peers, peer);
    return array_last(&player->peers);
}

static void receive_frame(WirePlayer *player, const Frame *frame, Arena *arena) {
    Peer *peer = &player->peers.items[frame->channel.index];
    if (peer->closed || !recording_has_method(frame->method)) {
        return;
    }
    if (peer->received.count == 0) {
        array_push(&player->receivers, peer->channel);
    }
    array_push(&peer->received, frame_to_json(arena, frame, player->contents));
    if (frame->method == METHOD_CHANNEL_CLOSE || frame->method == METHOD_CONNECTION_CLOSE) {
        peer->closed = true;
        const Frame answer = {.method = frame->method == METHOD_CHANNEL_CLOSE
                                            ? METHOD_CHANNEL_CLOSE_OK
                                            : METHOD_CONNECTION_CLOSE_OK,
                              .channel = peer->channel};
        broker_receive(player->broker, &answer, player->now_us);
    }
}

/* A reply to one frame may add more frames to the output during the loop. */
static void receive_frames(WirePlayer *player, Arena *arena) {
    BrokerOutput *output = broker_output(player->broker);
    for (uint32_t i = 0; i < output->frames.count; i++) {
        const Frame frame = output->frames.items[i];
        receive_frame(player, &frame, arena);
    }
    output->frames.count = output->notices.count = 0;
}

/* A step on a real broker takes at least a millisecond, so a timer that is due within a millisecond
 * belongs to the step. For example, a quorum queue needs that long for a TTL of 0. */
static void run_until_quiet(WirePlayer *player, Micros until_us, Arena *arena) {
    receive_frames(player, arena);
    for (Micros due_us = 0; (due_us = broker_next_timer_us(player->broker)) <=
                            MAX(until_us, player->now_us + MILLISECOND);) {
        player->now_us = due_us;
        broker_fire_timer(player->broker);
        receive_frames(player, arena);
    }
    player->now_us = MAX(player->now_us, until_us);
}

static void send_step(WirePlayer *player, const WireStep *step) {
    Peer *peer = peer_named(player, step->ch);
    if (peer->closed) {
        return;
    }
    if (step->op == WIRE_CONNECTION_DROP) {
        broker_lose_connection(player->broker, peer->connection, player->now_us);
    } else {
        const Frame frame = wire_step_frame(step, peer->channel, player->contents);
        broker_receive(player->broker, &frame, player->now_us);
    }
    peer->closed = step->op == WIRE_CONNECTION_DROP || step->method == METHOD_CHANNEL_CLOSE;
}

static Json take_frames(WirePlayer *player, Arena *arena) {
    JsonArray frames = {0};
    ARRAY_EACH (const ChannelId, channel, &player->receivers) {
        Peer *peer = &player->peers.items[channel->index];
        json_add(&frames, peer->name, json_end_list(arena, &peer->received));
    }
    player->receivers.count = 0;
    return json_end_object(arena, &frames);
}

static Json describe_queues(const Broker *broker, Arena *arena) {
    JsonArray queues = {0};
    for (QueueId id = {0}; id.index < broker_queue_count(broker); id.index++) {
        const QueueInfo info = broker_queue_info(broker, id);
        if (info.exists) {
            json_add(&queues, info.name,
                     json_object_of(arena, json_keyed("ready", json_number(info.ready)),
                                    json_keyed("unacked", json_number(info.unacked)),
                                    json_keyed("consumers", json_number(info.declared_consumers))));
        }
    }
    return json_end_object(arena, &queues);
}

Json wire_player_step(WirePlayer *player, const WireStep *step, Arena *arena) {
    if (step->op != WIRE_WAIT) {
        send_step(player, step);
    }
    run_until_quiet(player, player->now_us + step->wait_us, arena);
    return json_object_of(arena, json_keyed("frames", take_frames(player, arena)),
                          json_keyed("queues", describe_queues(player->broker, arena)));
}
