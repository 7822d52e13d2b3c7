/* Plays a wire script on the broker model, one step at a time. */
#pragma once

#include "broker/broker.h"
#include "wire/script_step.h"
#include "json/json.h"

typedef struct WirePlayer WirePlayer;

/* The caller owns the player. `config` is passed to broker_new. */
WirePlayer *wire_player_new(const BrokerConfig *config);
void wire_player_free(WirePlayer *player);

/* Plays the step, and runs the broker until it has nothing more to do. The step must outlive the
 * player. Returns `{"frames": ..., "queues": ...}`: what each channel received, and what each queue
 * holds. The JSON is in the arena, and borrows from the steps and the content store. */
Json wire_player_step(WirePlayer *player, const WireStep *step, Arena *arena);

/* A test uses these to do what no client can, such as restart the broker. The next step returns the
 * frames that result. */
Broker *wire_player_broker(const WirePlayer *player);
Micros wire_player_now_us(const WirePlayer *player);
