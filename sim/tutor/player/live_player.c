/* A player with no pages, which only shows a run that is still going on. */
#include "base/memory.h"
#include "tutor/player/player_state.h"
#include "tutor/text/history_text.h"

/* The code panel would show the scenario's handler, which is not the program's code. */
static Page live_page(const char *title) {
    Page page = page_of_whole_run(title);
    page.until = NULL;
    page.panels[PANEL_CODE] = false;
    return page;
}

Player *player_for_live_run(const char *title, const Scenario *scenario) {
    Player *player = memory_new(sizeof *player);
    Lesson *lesson = arena_new(&player->arena, sizeof *lesson);
    lesson->id = "live-run";
    lesson->title = title;
    player->live = true;
    player->page = live_page(title);
    player->side_run = (PageRun){.scenario = scenario,
                                 .history = history_new_with_text(scenario, (Faults){0}, NEVER),
                                 .end = LAST_EVENT};
    player->view = (PlayerView){.lesson = lesson,
                                .page = &player->page,
                                .version = scenario->broker.version,
                                .phase = PHASE_DONE,
                                .runs = {&player->side_run, 1}};
    player_follow_live_run(player, 0, true);
    return player;
}

void player_follow_live_run(Player *player, Micros now_us, bool goes_on) {
    history_follow(player->side_run.history, now_us);
    player->side_run.end_us = player->side_run.chart_end_us = now_us;
    player->view.can_fork = goes_on;
}
