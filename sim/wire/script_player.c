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
    ARRAY(Json) heard; /* in this step */
} Peer;

struct WirePlayer {
    Broker *broker;
    ContentStore *contents;
    Micros now_us;
    ARRAY(Peer) peers; /* by ChannelId */
    HashIndex by_name;
    ARRAY(ChannelId) listeners; /* the peers that have heard something in this step */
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
    array_free(&player->listeners);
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

static void hear(WirePlayer *player, const Frame *frame, Arena *arena) {
    Peer *peer = &player->peers.items[frame->channel.index];
    if (peer->closed || !recording_has_method(frame->method)) {
        return;
    }
    if (peer->heard.count == 0) {
        array_push(&player->listeners, peer->channel);
    }
    array_push(&peer->heard, frame_to_json(arena, frame, player->contents));
    if (frame->method == METHOD_CHANNEL_CLOSE || frame->method == METHOD_CONNECTION_CLOSE) {
        peer->closed = true;
        const Frame answer = {.method = frame->method == METHOD_CHANNEL_CLOSE
                                            ? METHOD_CHANNEL_CLOSE_OK
                                            : METHOD_CONNECTION_CLOSE_OK,
                              .channel = peer->channel};
        broker_receive(player->broker, &answer, player->now_us);
    }
}

/* An answer to one frame may put more in the outbox. */
static void hear_all(WirePlayer *player, Arena *arena) {
    Outbox *outbox = broker_outbox(player->broker);
    for (uint32_t i = 0; i < outbox->frames.count; i++) {
        const Frame frame = outbox->frames.items[i];
        hear(player, &frame, arena);
    }
    outbox->frames.count = outbox->notices.count = 0;
}

/* No real step is over in less than a millisecond, so what falls due within one is part of it: a
 * quorum queue, for one, takes that long over a TTL of 0. */
static void run_until_quiet(WirePlayer *player, Micros until_us, Arena *arena) {
    hear_all(player, arena);
    for (Micros due_us = 0; (due_us = broker_next_timer_us(player->broker)) <=
                            MAX(until_us, player->now_us + MILLISECOND);) {
        player->now_us = due_us;
        broker_fire_timer(player->broker);
        hear_all(player, arena);
    }
    player->now_us = MAX(player->now_us, until_us);
}

static void act(WirePlayer *player, const WireStep *step) {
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
    Json *members = arena_new(arena, player->listeners.count * sizeof *members);
    const Json frames = {.kind = JSON_OBJECT, .children = {members, player->listeners.count}};
    ARRAY_EACH (const ChannelId, channel, &player->listeners) {
        Peer *peer = &player->peers.items[channel->index];
        *members++ = json_keyed(peer->name, json_list(arena, peer->heard.items, peer->heard.count));
        array_free(&peer->heard);
    }
    player->listeners.count = 0;
    return frames;
}

static Json describe_queues(const Broker *broker, Arena *arena) {
    Json *members = arena_new(arena, broker_queue_count(broker) * sizeof *members);
    uint32_t count = 0;
    for (QueueId id = {0}; id.index < broker_queue_count(broker); id.index++) {
        const QueueInfo info = broker_queue_info(broker, id);
        const Json fields[] = {
            json_keyed("ready", json_number(info.ready)),
            json_keyed("unacked", json_number(info.unacked)),
            json_keyed("consumers", json_number(info.declared_consumers)),
        };
        if (info.exists) {
            members[count++] = json_keyed(info.name, json_object(arena, fields, COUNT_OF(fields)));
        }
    }
    return (Json){.kind = JSON_OBJECT, .children = {members, count}};
}

Json wire_player_step(WirePlayer *player, const WireStep *step, Arena *arena) {
    if (step->op != WIRE_WAIT) {
        act(player, step);
    }
    run_until_quiet(player, player->now_us + step->wait_us, arena);
    const Json members[] = {
        json_keyed("frames", take_frames(player, arena)),
        json_keyed("queues", describe_queues(player->broker, arena)),
    };
    return json_object(arena, members, COUNT_OF(members));
}
