#include <string.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "tutor/check/lesson_check.h"
#include "tutor/lesson/page.h"
#include "tutor/player/player_state.h"

enum {
    DRAWS_TO_TRY = 4,
    DRAW_COUNT = 1000000,
    PREPARING_SLICE_EVENTS = 40000,
};

static const PageVariant *present(const Player *player) {
    return &player->route.items[player->view.page_index];
}

/* Whether the page at that place is a drill's case or a question in review, and so dealt afresh. */
static bool is_dealt(const Player *player, uint32_t index) {
    return player->view.reviewing || index >= player->route.items[index].lesson->pages.count;
}

static bool is_last(const Player *player) {
    return player->view.page_index + 1 == player->route.count;
}

/* A drill comes to an end when its last cause has been named. Opened again, it has none. */
static bool deals_on(const Player *player) {
    const Lesson *lesson = present(player)->lesson;
    return !player->view.reviewing && lesson->cases.count > 0 &&
           (player->was_finished || !progress_of_lesson(player->progress, lesson).finished);
}

/* Varied numbers are proved before they are shown. If none will do, the file's own are used. */
static uint32_t pick_draw(Player *player, PageVariant variant, uint32_t page_count) {
    for (uint32_t tries = 0; variant.page->vary && tries < DRAWS_TO_TRY; tries++) {
        PageVariant tried = variant;
        tried.draw = 1 + rng_below(&player->rng, DRAW_COUNT);
        while (tried.page < variant.page + page_count && page_variant_is_valid(tried)) {
            tried.page++;
        }
        if (tried.page == variant.page + page_count) {
            return tried.draw;
        }
    }
    return 0;
}

/* Never the same case twice running, and more often one that has not been named rightly yet. */
static const Page *pick_case(Player *player, const Lesson *lesson, const Page *last) {
    const Page *page = NULL;
    for (uint32_t tries = 0; tries < 3;) {
        const uint32_t index = rng_below(&player->rng, lesson->cases.count / PAGES_PER_CASE);
        page = lesson->cases.items + (size_t)index * PAGES_PER_CASE;
        if (page != last && progress_page(player->progress, lesson, page) != PAGE_RIGHT) {
            break;
        }
        tries += page != last;
    }
    return page;
}

static void add_to_route(Player *player, PageVariant variant, PageState state) {
    array_push(&player->route, variant);
    array_push(&player->states, state);
    array_push(&player->answers, (SavedAnswer){0});
}

static void deal_case(Player *player, PageVariant variant) {
    const uint32_t first = variant.lesson->pages.count;
    const Page *last = player->route.count > first ? player->route.items[first].page : NULL;
    variant.page = pick_case(player, variant.lesson, last);
    variant.draw = pick_draw(player, variant, PAGES_PER_CASE);
    player->route.count = player->states.count = player->answers.count = first;
    for (uint32_t i = 0; i < PAGES_PER_CASE; i++, variant.page++) {
        add_to_route(player, variant, PAGE_NEW);
    }
}

static void lay_route(Player *player, const Lesson *lesson, Version version) {
    player->route.count = player->states.count = player->answers.count = 0;
    ARRAY_EACH (const Page, page, &lesson->pages) {
        add_to_route(player, (PageVariant){lesson, page, version, 0, player->client},
                     progress_page(player->progress, lesson, page));
    }
    if (lesson->cases.count) {
        deal_case(player, player->route.items[0]);
    }
}

void player_show_side_run(Player *player, PageRun run) {
    story_search_free(player->story);
    player->story = NULL;
    if (player->side_run.history) {
        history_free(player->side_run.history);
    }
    player->side_run = run;
    player->view.generation++;
}

static void close_page(Player *player) {
    player_show_side_run(player, (PageRun){0});
    judgement_free(&player->challenge_state.judgement);
    page_loading_free(player);
    player_take_page(player, NULL);
    arena_free(&player->arena);
    player->challenge_state = (ChallengeState){0};
    player->plot_builder = (PlotBuilder){0};
    player->resume_point.wanted = false;
    player->experiments.count = player->feedback.count = 0;
    player->view.question = (QuestionView){0};
    player->view.challenge = (ChallengeView){.replayed = NO_INDEX};
    player->view.finished = false;
}

static void write_client_notes(Player *player) {
    player->view.client_notes = page_client_notes(&player->arena, present(player)->lesson,
                                                  present(player)->page, player->client);
}

static void open_page(Player *player, uint32_t index) {
    close_page(player);
    player->view.page_index = index;
    write_client_notes(player);
    const Page *page = present(player)->page;
    player->page = *page;
    if (player->view.reviewing && page->recap) {
        player->page.text = page->recap;
    }
    const Attempt *start = page->challenge ? &page->challenge->start.attempt : NULL;
    page_loading_begin(player, prepared_page_new(*present(player), start));
}

static const char *onward_label(const Player *player) {
    if (!is_last(player)) {
        return "Next";
    }
    return deals_on(player) ? "Next case" : "Finish";
}

static const char *button_label(const Player *player) {
    const PlayerView *view = &player->view;
    if (view->action.label) {
        return view->action.label;
    }
    switch (view->phase) {
    case PHASE_READY:
        return "Run it";
    case PHASE_ASKING:
        return page_has_run(view->page) ? "Run it and see" : "Check";
    case PHASE_EDITING:
    case PHASE_JUDGING:
        return view->challenge.searches ? "Try to break it" : "Try it";
    case PHASE_WATCHING:
        return "Skip ahead";
    case PHASE_PREPARING:
        return "Getting ready…";
    case PHASE_DONE:
    case PHASE_BROKEN:
        break;
    }
    return onward_label(player);
}

static void refresh_runs(Player *player) {
    PlayerView *view = &player->view;
    static const PageRuns NO_RUNS;
    const PreparedPage *setup = player->setup;
    const PageRuns *own = setup ? &setup->runs : &NO_RUNS;
    const bool open_question = view->page->question && view->phase != PHASE_DONE;
    view->runs.items = player->side_run.history ? &player->side_run : own->items;
    view->runs.count = own->count;
    view->original = player->experiments.count ? own->items : NULL;
    const bool waits = view->phase == PHASE_READY || view->phase == PHASE_ASKING;
    view->action = waits && setup ? (ActionView){view->page->action.label, setup->references.action}
                                  : (ActionView){0};
    view->future_hidden = view->phase == PHASE_ASKING || view->action.label;
    const Story *story = player->story ? story_search_result(player->story) : NULL;
    const bool tells = own->count && !(view->future_hidden && page_has_run(view->page)) &&
                       !(view->phase == PHASE_ASKING && view->page->on_call);
    view->story = tells ? story : NULL;
    view->story_pending = own->count && !story && view->phase != PHASE_PREPARING;
    const bool has_acted = view->page->action.label && view->phase == PHASE_DONE;
    view->on_call = view->page->on_call && (view->page->question ? open_question : !has_acted);
    view->plot = view->page->sweep && own->count && !open_question ? &player->plot_builder.plot
                                                                   : player->borrowed_plot;
    view->can_fork = view->page->controls[CONTROL_FAULTS] && own->count == 1 && !open_question &&
                     !view->page->challenge && !view->action.label;
    view->spotlight = setup && own->count ? setup->references.spotlight : (StageTargets){0};
    view->problems = setup ? &setup->problems : NULL;
}

static void refresh(Player *player) {
    PlayerView *view = &player->view;
    view->lesson = present(player)->lesson;
    view->version = present(player)->version;
    view->page = &player->page;
    view->page_states.items = player->states.items;
    view->page_states.count = player->states.count;
    view->feedback.items = player->feedback.items;
    view->feedback.count = player->feedback.count;
    refresh_runs(player);
    if (view->page->challenge && view->runs.count) {
        challenge_state_refresh(player);
    }
    view->button = button_label(player);
    view->can_continue = view->phase == PHASE_ASKING
                             ? question_state_complete(player)
                             : view->phase != PHASE_JUDGING && view->phase != PHASE_PREPARING &&
                                   !player->challenge_state.refused;
}

static bool reveal(Player *player) {
    if (player->view.phase == PHASE_DONE || !player->view.runs.count) {
        return false;
    }
    player->view.phase = PHASE_DONE;
    if (player->page.question) {
        question_state_reveal(player);
    } else if (player->page.challenge) {
        challenge_state_reveal(player, player->page.challenge->solution.attempt);
    }
    return true;
}

/* An author who is editing `after`, or an option's feedback, goes on seeing it. */
static void restore_phase(Player *player, const ResumePoint *old) {
    if (player->view.phase == PHASE_ASKING) {
        for (uint32_t i = 0; i < old->question.options.count; i++) {
            if (old->question_state.options[i].chosen) {
                question_state_handle(player, (PlayerCommand){COMMAND_CHOOSE, .index = i});
            }
        }
        if (old->question.has_number) {
            question_state_handle(
                player, (PlayerCommand){COMMAND_ENTER_NUMBER, .number = old->question.number});
        }
    }
    const bool answered = player->view.phase == PHASE_ASKING && question_state_complete(player);
    if (old->phase == PHASE_DONE) {
        reveal(player);
    } else if (old->phase == PHASE_WATCHING && (answered || player->view.phase == PHASE_READY)) {
        player->view.phase = PHASE_WATCHING;
    }
}

static void restore_time(const Player *player, Micros now_us) {
    ARRAY_EACH (const PageRun, run, &player->view.runs) {
        const EventNumber last = player->view.future_hidden ? run->start : run->end;
        if (now_us >= run->start_us) {
            history_seek_by_some(run->history, last, now_us, &(Budget){QUICK_SEEK_EVENTS});
        }
    }
}

/* Ends every command. A restored phase may take more preparing, so the time is restored last. */
static void prepare_some(Player *player, Budget budget) {
    ResumePoint *resume_point = &player->resume_point;
    if (player->view.phase == PHASE_PREPARING) {
        page_loading_run_some(player, &budget);
    }
    if (player->view.phase != PHASE_PREPARING) {
        player_find_story_some(player, &(Budget){MIN(budget.events, PREPARING_SLICE_EVENTS)});
    }
    refresh(player);
    if (!resume_point->wanted || player->view.phase == PHASE_PREPARING) {
        return;
    }
    if (!resume_point->restored) {
        restore_phase(player, resume_point);
        resume_point->restored = true;
        prepare_some(player, budget);
        return;
    }
    restore_time(player, resume_point->now_us);
    resume_point->wanted = false;
}

static Player *player_allocate(Progress *progress, uint64_t seed) {
    Player *player = memory_new(sizeof *player);
    player->progress = progress;
    player->rng.seed = seed;
    return player;
}

Player *player_new(const Lesson *lesson, Progress *progress, uint32_t page, uint64_t seed) {
    Player *player = player_allocate(progress, seed);
    player->was_finished = progress_of_lesson(progress, lesson).finished;
    lay_route(player, lesson, lesson->scenario->broker.version);
    open_page(player, MIN(page, player->route.count - 1));
    prepare_some(player, (Budget){QUICK_WORK_EVENTS});
    return player;
}

Player *player_for_review(const Review *review, Progress *progress, uint64_t seed) {
    Player *player = player_allocate(progress, seed);
    player->view.reviewing = true;
    for (uint32_t i = 0; i < review_length(review); i++) {
        const QuestionPlace *due = &review->due.items[i];
        PageVariant variant = {due->lesson, due->page, due->lesson->scenario->broker.version, 0,
                               NULL};
        variant.draw = pick_draw(player, variant, 1);
        add_to_route(player, variant, PAGE_NEW);
    }
    open_page(player, 0);
    prepare_some(player, (Budget){QUICK_WORK_EVENTS});
    return player;
}

void player_free(Player *player) {
    if (player) {
        close_page(player);
        array_free(&player->route);
        array_free(&player->states);
        array_free(&player->answers);
        array_free(&player->feedback);
        free(player);
    }
}

void player_show_plot(Player *player, const Plot *plot) {
    player->borrowed_plot = plot;
    refresh(player);
}

const PlayerView *player_view(const Player *player) {
    return &player->view;
}

void player_record(Player *player, ProgressEntry entry) {
    progress_add_for_page(player->progress, present(player)->lesson, present(player)->page, entry);
    PageState *state = &player->states.items[player->view.page_index];
    *state = MAX(*state, entry.result);
}

static void record_if_unread(Player *player) {
    if (player->states.items[player->view.page_index] == PAGE_NEW) {
        player_record(player, (ProgressEntry){.result = PAGE_READ});
    }
}

static void finish_watching(Player *player, bool stay) {
    if (player->page.question) {
        player_record(player, question_state_mark(player));
    }
    ARRAY_EACH (const PageRun, run, &player->view.runs) {
        if (!stay) {
            history_seek(run->history, run->end);
        }
    }
    if (player->page.challenge) {
        challenge_state_after_watching(player);
        return;
    }
    player->view.phase = PHASE_DONE;
    record_if_unread(player);
}

static void turn_page(Player *player) {
    if (player->view.phase == PHASE_DONE) {
        record_if_unread(player);
    }
    if (!is_last(player)) {
        open_page(player, player->view.page_index + 1);
    } else if (deals_on(player)) {
        deal_case(player, *present(player));
        open_page(player, player->route.count - PAGES_PER_CASE);
    } else {
        player->view.finished = true;
    }
}

static void go_on(Player *player) {
    const PlayerPhase phase = player->view.phase;
    if (phase == PHASE_DONE || phase == PHASE_BROKEN) {
        turn_page(player);
    } else if (phase == PHASE_EDITING) {
        challenge_state_submit(player);
    } else if (phase == PHASE_WATCHING || !page_has_run(&player->page)) {
        finish_watching(player, false);
    } else {
        player->view.phase = PHASE_WATCHING;
    }
}

/* A case's fix would give its cause away. */
static bool can_open(const Player *player, uint32_t index) {
    return index < player->route.count &&
           !(is_dealt(player, index) && player->route.items[index].page->challenge &&
             player->states.items[index - 1] == PAGE_NEW);
}

static bool set_version(Player *player, uint32_t version) {
    if (version >= VERSION_COUNT || !present(player)->lesson->versions[version]) {
        return false;
    }
    ARRAY_EACH (PageVariant, variant, &player->route) {
        variant->version = variant->lesson->versions[version] ? version : variant->version;
    }
    memset(player->answers.items, 0, player->answers.count * sizeof *player->answers.items);
    open_page(player, player->view.page_index);
    return true;
}

/* An answer is forgotten if its page now runs with another client. */
static void set_client(Player *player, const char *client) {
    bool reopens = false;
    player->client = client;
    for (uint32_t i = 0; i < player->route.count; i++) {
        PageVariant *variant = &player->route.items[i];
        const ClientNames clients = page_clients(variant->lesson, variant->page);
        if (client_to_show(clients, variant->client) != client_to_show(clients, client)) {
            player->answers.items[i] = (SavedAnswer){0};
            reopens |= i == player->view.page_index && !player->view.finished;
        }
        variant->client = client;
    }
    if (reopens) {
        open_page(player, player->view.page_index);
    } else {
        write_client_notes(player);
    }
}

static bool navigate(Player *player, PlayerCommand command) {
    const PlayerView *view = &player->view;
    const uint32_t index = command.kind == COMMAND_GO_BACK ? view->page_index - 1 : command.index;
    if (command.kind == COMMAND_CONTINUE && view->can_continue) {
        go_on(player);
    } else if ((command.kind == COMMAND_GO_BACK || command.kind == COMMAND_OPEN_PAGE) &&
               can_open(player, index)) {
        player->answers.items[index].done &= index != view->page_index;
        open_page(player, index);
    } else if (command.kind == COMMAND_WATCH && view->phase == PHASE_READY && !view->action.label) {
        player->view.phase = PHASE_WATCHING;
    } else if (command.kind == COMMAND_WATCHED && view->phase == PHASE_WATCHING) {
        finish_watching(player, command.stay);
    } else {
        return command.kind == COMMAND_SET_VERSION && set_version(player, command.index);
    }
    return true;
}

static bool obey(Player *player, PlayerCommand command) {
    switch (command.kind) {
    case COMMAND_CONTINUE:
    case COMMAND_GO_BACK:
    case COMMAND_OPEN_PAGE:
    case COMMAND_SET_VERSION:
    case COMMAND_WATCH:
    case COMMAND_WATCHED:
        return navigate(player, command);
    case COMMAND_SET_CLIENT:
        set_client(player, command.client->name);
        return true;
    case COMMAND_PREPARE:
        return player->view.phase == PHASE_PREPARING || player->view.story_pending;
    case COMMAND_REVEAL:
        return reveal(player);
    case COMMAND_CHOOSE:
    case COMMAND_ENTER_NUMBER:
        return question_state_handle(player, command);
    case COMMAND_SET:
    case COMMAND_ADD_STEP:
    case COMMAND_REMOVE_STEP:
    case COMMAND_MOVE_STEP:
    case COMMAND_HINT:
    case COMMAND_JUDGE:
    case COMMAND_REPLAY:
        return player->page.challenge && player->view.runs.count &&
               challenge_state_handle(player, command);
    case COMMAND_FORK:
    case COMMAND_DROP_FORK:
        return learner_fault_handle(player, command);
    }
    return false;
}

bool player_do(Player *player, PlayerCommand command) {
    const bool obeyed = !player->live && obey(player, command);
    if (obeyed) {
        prepare_some(player, (Budget){command.kind == COMMAND_PREPARE ? PREPARING_SLICE_EVENTS
                                                                      : QUICK_WORK_EVENTS});
        saved_answer_keep(player);
    }
    return obeyed;
}

void player_finish_preparing(Player *player) {
    while (player_do(player, (PlayerCommand){.kind = COMMAND_PREPARE})) {
    }
}

/* By its id, or else by its place. */
static uint32_t find_again(Player *player, const PageVariant *old, uint32_t old_index) {
    const Lesson *lesson = player->route.items[0].lesson;
    for (uint32_t i = 0; i < lesson->cases.count; i++) {
        if (strcmp(lesson->cases.items[i].id, old->page->id) == 0) {
            for (uint32_t j = 0; j < PAGES_PER_CASE; j++) {
                PageVariant *variant = &player->route.items[lesson->pages.count + j];
                variant->page = &lesson->cases.items[i - i % PAGES_PER_CASE + j];
                variant->draw = old->draw;
            }
        }
    }
    for (uint32_t i = 0; i < player->route.count; i++) {
        if (strcmp(player->route.items[i].page->id, old->page->id) == 0) {
            return i;
        }
    }
    return MIN(old_index, player->route.count - 1);
}

void player_reload(Player *player, const Lesson *lesson) {
    const PlayerView old = player->view;
    const PageVariant variant = *present(player);
    const World *world = old.runs.count ? history_world(old.runs.items[0].history) : NULL;
    const ResumePoint resume_point = player->resume_point.wanted
                                         ? player->resume_point
                                         : (ResumePoint){true,
                                                         old.phase,
                                                         old.question,
                                                         player->question_state,
                                                         world ? world_now_us(world) : 0,
                                                         false};
    const bool picked = variant.version != variant.lesson->scenario->broker.version &&
                        lesson->versions[variant.version];
    lay_route(player, lesson, picked ? variant.version : lesson->scenario->broker.version);
    open_page(player, find_again(player, &variant, old.page_index));
    player->resume_point = resume_point;
    player->resume_point.restored = false;
    prepare_some(player, (Budget){QUICK_WORK_EVENTS});
}
