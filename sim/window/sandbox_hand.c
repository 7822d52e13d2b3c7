/* Being the consumer: deliveries wait for the learner, and so does the clock. */
#include "sandbox/edit.h"
#include "window/meddle.h"
#include "window/sandbox_state.h"

static const ConsumerSpec *spec_of(const App *app, ClientId client) {
    const Scenario *scenario = world_scenario(theatre_world(&app->theatre));
    return scenario->instances.items[client_target(scenario, client).first].spec;
}

void by_hand_button_draw(App *app, Rect *column, ClientId client) {
    const bool by_hand = spec_of(app, client)->by_hand;
    const bool offered = app->sandbox ? sandbox_shows(app) : !by_hand;
    if (offered) {
        button_flow_add(
            &app->ui, &(ButtonFlow){.column = column},
            &(Button){by_hand ? BUTTON_PLAIN : BUTTON_PRIMARY,
                      by_hand ? "Give it back to its handler" : "Be the consumer",
                      .action = action_of(VERB_BY_HAND, client.index),
                      .tip = by_hand ? NULL : "Ack, nack or reject each delivery yourself"});
    }
}

void by_hand_switch(App *app, ClientId client) {
    const ConsumerSpec *spec = spec_of(app, client);
    const bool by_hand = !spec->by_hand;
    const char *name = ui_format(&app->ui, "%s", spec->client.name);
    if (!app->sandbox && !sandbox_enter(app)) {
        return;
    }
    Desk *desk = desk_of(app);
    const Item item = item_named(desk_json(app), LIST_CONSUMERS, name);
    desk->comparing = COMPARING_NOTHING;
    desk->item = item;
    desk->editing = false;
    app->theatre.selection = (Selection){SELECT_CLIENT, 0, client.index};
    if (item.list == LIST_COUNT) {
        sandbox_show(app);
    } else if (sandbox_edit(app, edit_by_hand(desk_arena(app), desk_json(app), item.index, by_hand),
                            by_hand ? "Be the consumer" : "Give it back")) {
        playhead_seek_start(&app->theatre.playhead);
        app->theatre.view = VIEW_STAGE;
        app_act(app, action_of(VERB_PLAY, 0));
    }
}

void by_hand_mark(App *app) {
    Desk *desk = desk_of(app);
    const Playhead *playhead = &app->theatre.playhead;
    desk->playing = playhead->motion == MOTION_PLAYING && playhead->reel_count == 1;
    desk->watched = desk->playing ? world_events(theatre_world(&app->theatre)) : 0;
    desk->stirred &= desk->playing;
}

/* The consumer whose learner has a delivery to settle, now that its frames have all arrived; none
 * if playback may go on. */
static ConsumerId awaited(Desk *desk, const World *world) {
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
    desk->stirred |= moving;
    const bool settled = desk->stirred && !moving && world_next_us(world) > world_now_us(world);
    return settled ? holder : NO_ID(ConsumerId);
}

static bool has_by_hand(const Scenario *scenario) {
    bool found = false;
    ARRAY_EACH (const ConsumerSpec, consumer, &scenario->consumers) {
        found |= consumer->by_hand;
    }
    return found;
}

static void stop_for(App *app, ConsumerId consumer) {
    Playhead *playhead = &app->theatre.playhead;
    const World *world = theatre_world(&app->theatre);
    const ClientId client = client_of_consumer(world_scenario(world), consumer);
    Held oldest;
    world_held(world, consumer, &oldest, 1);
    playhead_load(playhead, playhead->reels, 1, world_now_us(world));
    if (!app->ui.pointing && !overlay_is_open(&app->overlay)) {
        app->ui.focused = settle_button(client, SETTLE_ACK, oldest.delivery_tag).action;
    }
}

/* A frame may play many events, so those since the last frame are gone through again. */
void by_hand_wait(App *app) {
    Desk *desk = desk_of(app);
    Playhead *playhead = &app->theatre.playhead;
    if (desk->playing && has_by_hand(world_scenario(theatre_world(&app->theatre)))) {
        History *history = playhead->reels[0].history;
        const EventNumber reached = world_events(history_world(history));
        for (EventNumber moment = desk->watched + 1; moment <= reached; moment++) {
            history_seek(history, moment);
            const ConsumerId consumer = awaited(desk, history_world(history));
            if (id_valid(consumer)) {
                stop_for(app, consumer);
                break;
            }
        }
    }
    by_hand_mark(app);
}
