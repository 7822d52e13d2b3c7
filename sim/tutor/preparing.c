/* Making the runs of a page, or of an attempt at its challenge, ready to be shown. */
#include "base/number.h"
#include "tutor/player_state.h"

static void note_quote(const void *context, const char *path, const Json *at, Text *out) {
    (void)path;
    (void)at;
    (void)out;
    **(bool *const *)context = true;
}

static bool has_quote(Markup markup) {
    bool found = false;
    Prose prose = {0};
    prose_read(&prose, markup, (Quoter){note_quote, &(bool *){&found}});
    prose_free(&prose);
    return found;
}

static bool reads_its_ending(const Page *page) {
    const Question *question = page->question;
    bool reads = page->challenge || (question && question->kind == QUESTION_NUMBER) ||
                 has_quote(page->after) || has_quote(page->takeaway);
    for (uint32_t i = 0; question && i < question->options.count; i++) {
        reads |= has_quote(question->options.items[i].feedback);
    }
    return reads;
}

void player_adopt(Player *player, Setup *setup) {
    player_detour(player, (Run){0});
    setup_free(player->setup);
    player->setup = setup;
}

void preparing_free(Player *player) {
    rollout_free(&player->plotting.rollout);
    setup_free(player->preparing.setup);
    player->preparing = (Preparing){0};
}

void preparing_begin(Player *player, Setup *setup) {
    preparing_free(player);
    player->preparing.setup = setup;
    player->view.phase = PHASE_PREPARING;
    player->view.prepared = 0;
}

/* The plot is of the page as it opens, so another attempt leaves it as it is. */
static bool plot_some(Player *player, Setup *setup, Budget *budget) {
    return !player->page.sweep || !setup->runs.count ||
           plot_make_some(&player->plotting, &(Reader){&player->arena, &setup->problems, NULL},
                          player->page.sweep, setup->runs.items[0].json, NULL, budget);
}

static bool make_ready_some(Player *player, Setup *setup, Budget *budget) {
    const bool ends = reads_its_ending(&player->page);
    if (!(ends ? setup_end_some : setup_run_some)(setup, budget) ||
        !plot_some(player, setup, budget)) {
        return false;
    }
    for (uint32_t i = 0; !ends && !player->preparing.rehearsed && i < setup->runs.count; i++) {
        run_rehearse(&setup->runs.items[i]);
    }
    player->preparing.rehearsed = true;
    return runs_rewind_some(&setup->runs, budget);
}

static double estimate(const Player *player, const Setup *setup) {
    const SweepSpec *sweep = player->setup ? NULL : player->page.sweep;
    const double share = runs_share(&setup->runs);
    return sweep ? (share + plot_share(&player->plotting, sweep)) / 2 : share;
}

static void begin_page(Player *player, Setup *setup) {
    const Page *page = &player->page;
    player_adopt(player, setup);
    if (setup->runs.count == 0) {
        player->view.phase = PHASE_BROKEN;
    } else if (page->question) {
        answering_begin(player);
    } else if (page->challenge) {
        mending_begin(player);
    } else {
        player->view.phase = page_runs(page) ? PHASE_READY : PHASE_DONE;
    }
}

void preparing_run_some(Player *player, Budget *budget) {
    Setup *setup = player->preparing.setup;
    if (setup && !make_ready_some(player, setup, budget)) {
        player->view.prepared = MAX(player->view.prepared, estimate(player, setup));
        return;
    }
    player->preparing.setup = NULL;
    if (setup) {
        (player->setup ? mending_adopt : begin_page)(player, setup);
    }
    if (player->preparing.revealing) {
        mending_reveal_some(player, budget);
    }
}
