/* Making the runs of a page, or of an attempt at its challenge, ready to be shown. */
#include "base/min_max.h"
#include "tutor/player/player_state.h"

static bool reads_its_ending(const Page *page) {
    const Question *question = page->question;
    bool reads = page->challenge || (question && question->kind == QUESTION_NUMBER) ||
                 markup_has_quote(page->after) || markup_has_quote(page->takeaway);
    for (uint32_t i = 0; question && i < question->options.count; i++) {
        reads |= markup_has_quote(question->options.items[i].feedback);
    }
    return reads;
}

void player_take_page(Player *player, PreparedPage *setup) {
    player_show_side_run(player, (PageRun){0});
    prepared_page_free(player->setup);
    player->setup = setup;
}

void page_loading_free(Player *player) {
    headless_run_free(&player->plot_builder.headless_run);
    prepared_page_free(player->page_loading.setup);
    player->page_loading = (PageLoading){0};
}

void page_loading_begin(Player *player, PreparedPage *setup) {
    page_loading_free(player);
    player->page_loading.setup = setup;
    player->view.phase = PHASE_PREPARING;
    player->view.prepared = 0;
}

/* The plot is of the page as it opens, so another attempt leaves it as it is. */
static bool plot_some(Player *player, PreparedPage *setup, Budget *budget) {
    return !player->page.sweep || !setup->runs.count ||
           plot_make_some(&player->plot_builder,
                          &(JsonReader){&player->arena, &setup->problems, NULL}, player->page.sweep,
                          setup->runs.items[0].json, NULL, budget);
}

static bool make_ready_some(Player *player, PreparedPage *setup, Budget *budget) {
    const bool ends = reads_its_ending(&player->page);
    if (!(ends ? prepared_page_end_some : prepared_page_run_some)(setup, budget) ||
        !plot_some(player, setup, budget)) {
        return false;
    }
    for (uint32_t i = 0; !ends && !player->page_loading.warmed_up && i < setup->runs.count; i++) {
        page_run_warm_up(&setup->runs.items[i]);
    }
    player->page_loading.warmed_up = true;
    return page_runs_rewind_some(&setup->runs, budget);
}

static double estimate(const Player *player, const PreparedPage *setup) {
    const SweepSpec *sweep = player->setup ? NULL : player->page.sweep;
    const double share = page_runs_progress(&setup->runs);
    return sweep ? (share + plot_progress(&player->plot_builder, sweep)) / 2 : share;
}

static void begin_page(Player *player, PreparedPage *setup) {
    const Page *page = &player->page;
    player_take_page(player, setup);
    if (setup->runs.count == 0) {
        player->view.phase = PHASE_BROKEN;
    } else if (page->question) {
        question_state_begin(player);
    } else if (page->challenge) {
        challenge_state_begin(player);
    } else {
        player->view.phase = page_has_run(page) ? PHASE_READY : PHASE_DONE;
    }
    saved_answer_restore(player);
}

void page_loading_run_some(Player *player, Budget *budget) {
    PreparedPage *setup = player->page_loading.setup;
    if (setup && !make_ready_some(player, setup, budget)) {
        player->view.prepared = MAX(player->view.prepared, estimate(player, setup));
        return;
    }
    player->page_loading.setup = NULL;
    if (setup) {
        (player->setup ? challenge_state_take_page : begin_page)(player, setup);
    }
    if (player->page_loading.setup) {
        page_loading_run_some(player, budget); /* the page has asked for an attempt that it had */
    } else if (player->page_loading.revealing) {
        challenge_state_reveal_some(player, budget);
    }
}
