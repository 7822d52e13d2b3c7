#include "window/editor/manual_consumer.h"

#include "window/playback/fault_choices.h"

void manual_consumer_track(ManualConsumer *manual, const Playback *playback) {
    const Playhead *playhead = &playback->playhead;
    manual->playing = playhead->motion == PLAY_STATE_PLAYING && playhead->track_count == 1;
    manual->checked_event = manual->playing ? world_events(playback_world(playback)) : 0;
    manual->frame_moved &= manual->playing;
}

/* Returns the consumer that has a delivery for the user to settle, once all of its frames have
 * arrived. It returns none if playback may go on. */
static ConsumerId waiting_consumer(ManualConsumer *manual, const World *world) {
    const Scenario *scenario = world_scenario(world);
    ConsumerId holder = NO_ID(ConsumerId);
    bool moving = false;
    for (ConsumerId id = {scenario->instances.count}; id.index-- > 0;) {
        const ClientId client = client_of_consumer(scenario, id);
        InFlight frame;
        if (scenario->instances.items[id.index].spec->by_hand) {
            moving |= world_in_flight(world, client, TO_BROKER, &frame, 1) ||
                      world_in_flight(world, client, TO_CLIENT, &frame, 1);
            holder = world_consumer(world, id).held ? id : holder;
        }
    }
    manual->frame_moved |= moving;
    const bool settled =
        manual->frame_moved && !moving && world_next_us(world) > world_now_us(world);
    return settled ? holder : NO_ID(ConsumerId);
}

static bool has_by_hand(const Scenario *scenario) {
    bool found = false;
    ARRAY_EACH (const ConsumerSpec, consumer, &scenario->consumers) {
        found |= consumer->by_hand;
    }
    return found;
}

static Action pause_for(Playback *playback, ConsumerId consumer) {
    Playhead *playhead = &playback->playhead;
    const World *world = playback_world(playback);
    const ClientId client = client_of_consumer(world_scenario(world), consumer);
    DeliveryView oldest;
    world_client_deliveries(world, consumer, &oldest, 1);
    playhead_pause(playhead);
    playhead->fraction = 0;
    return settle_button(client, SETTLE_ACK, oldest.delivery_tag).action;
}

/* One tick may play many events, so this looks at each event since the last tick. */
Action manual_consumer_pause(ManualConsumer *manual, Playback *playback) {
    Action ack = {0};
    Playhead *playhead = &playback->playhead;
    if (manual->playing && has_by_hand(playback_scenario(playback))) {
        History *history = playhead->tracks[0].history;
        const EventNumber reached = world_events(history_world(history));
        for (EventNumber moment = manual->checked_event + 1; moment <= reached; moment++) {
            history_seek(history, moment);
            const ConsumerId consumer = waiting_consumer(manual, history_world(history));
            if (id_valid(consumer)) {
                ack = pause_for(playback, consumer);
                break;
            }
        }
    }
    manual_consumer_track(manual, playback);
    return ack;
}
