/* Playing a wire script on the broker model, a step at a time. */
#pragma once

#include "broker/broker.h"
#include "wire/script_step.h"
#include "json/json.h"

typedef struct WirePlayer WirePlayer;

/* The caller owns the player. The config is as for broker_new. */
WirePlayer *wire_player_new(const BrokerConfig *config);
void wire_player_free(WirePlayer *player);

/* Plays the step, which outlives the player, and lets the broker run until it is quiet. Returns
 * `{"frames": ..., "queues": ...}`: what each channel then received, and what each queue holds. The
 * JSON is in the arena, and borrows from the steps and the config's content store. */
Json wire_player_step(WirePlayer *player, const WireStep *step, Arena *arena);

/* For doing to the broker what no client can, such as a restart. What follows from that is heard in
 * the next step. */
Broker *wire_player_broker(const WirePlayer *player);
Micros wire_player_now_us(const WirePlayer *player);
