/* The learner's own faults, which fork the page's run. */
#include "base/min_max.h"
#include "tutor/player/player_state.h"

static bool is_past(Trigger trigger, const World *world, Micros now_us) {
    return trigger.kind == TRIGGER_AT ? trigger.at_us <= now_us
                                      : trigger.event <= world_events(world);
}

/* Acting in the past takes back what was done later. */
static Faults with_experiment(Player *player, const Fault *added, const World *world,
                              Micros now_us) {
    Fault *faults = arena_new(&player->arena, (player->experiments.count + 1) * sizeof *faults);
    uint32_t count = 0;
    ARRAY_EACH (const Fault, fault, &player->experiments) {
        if (is_past(fault->trigger, world, now_us)) {
            faults[count++] = *fault;
        }
    }
    faults[count] = *added;
    faults[count].trigger = trigger_now(world, now_us);
    return (Faults){faults, count + 1};
}

static void fork_run(Player *player, PlayerCommand command) {
    const PageRun *own = &player->setup->runs.items[0];
    const World *world = history_world(player->view.runs.items[0].history);
    const EventNumber moment = world_events(world);
    const Micros now_us = MAX(command.at_us, world_now_us(world));
    player->experiments = with_experiment(player, command.fault, world, now_us);
    player->fork_moment = moment;
    player->fork_us = now_us;
    const Micros end_us = MAX(own->chart_end_us, now_us + own->chart_end_us / 4);
    PageRun fork = page_run_with_faults(own, player->experiments, end_us);
    fork.start = MIN(fork.start, moment);
    fork.start_us = MIN(fork.start_us, now_us);
    ARRAY_EACH (const Fault, fault, &player->experiments) {
        const Json json = fault_json(&player->arena, own->scenario, fault);
        if (fault->kind != FAULT_SEND || json_get(&json, "frame")) {
            fork.json = page_run_json_with_faults(&player->arena, &fork, (JsonItems){&json, 1},
                                                  fault->trigger);
        }
    }
    history_seek_some(fork.history, moment, &(Budget){QUICK_SEEK_EVENTS});
    player_show_side_run(player, fork);
}

bool learner_fault_handle(Player *player, PlayerCommand command) {
    if (command.kind == COMMAND_FORK && player->view.can_fork && command.fault) {
        fork_run(player, command);
    } else if (command.kind == COMMAND_DROP_FORK && player->experiments.count) {
        player->experiments.count = 0;
        player_show_side_run(player, (PageRun){0});
    } else {
        return false;
    }
    return true;
}
