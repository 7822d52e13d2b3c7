/* What the open page says: its prose, with metrics and links, and its story. */
#include "tutor/player/challenge_attempt.h"
#include "tutor/player/player_state.h"

typedef struct {
    const Player *player;
    bool at_end;
} MetricFormatContext;

static const PageRun *shown_run(const Player *player, uint32_t index) {
    return player->side_run.history ? &player->side_run : &player->setup->runs.items[index];
}

static void quote(const void *context, const char *path, const Json *at, Text *out) {
    const MetricFormatContext *quoting = context;
    const Player *player = quoting->player;
    Arena arena = {0};
    Problems problems = {0};
    PageMetric gauge;
    if (!player->setup) {
        text_add(out, "…");
    } else if (player->setup->runs.count &&
               page_metric_read(&(JsonReader){&arena, &problems, NULL}, &player->setup->runs, path,
                                at, &gauge)) {
        const World *world = quoting->at_end ? player->setup->ending.worlds[gauge.run]
                                             : history_world(shown_run(player, gauge.run)->history);
        page_metric_describe(&gauge, world, out);
    } else {
        text_format(out, "{%s}", path);
    }
    problems_free(&problems);
    arena_free(&arena);
}

static bool is_about_the_end(const Player *player, Markup markup) {
    bool found = markup == player->page.after || markup == player->page.takeaway;
    ARRAY_EACH (const Markup, feedback, &player->feedback) {
        found |= markup == *feedback;
    }
    return found;
}

/* A takeaway is shown again in the summary, where its links to steps would be wrong. */
static bool resolve_link(const void *context, const Json *at, ProseLink *link) {
    const MetricFormatContext *quoting = context;
    const Player *player = quoting->player;
    const Story *story = player->view.story;
    if (link->kind == LINK_STEP) {
        return quoting->at_end && story && story->authored && link->step < story->count;
    }
    Arena arena = {0};
    Problems problems = {0};
    const bool found =
        player->setup && player->setup->runs.count &&
        page_link_read(&(JsonReader){&arena, &problems, NULL}, &player->setup->runs, at, link);
    problems_free(&problems);
    arena_free(&arena);
    return found;
}

void player_prose(const Player *player, Markup markup, Prose *out) {
    const MetricFormatContext context = {player, is_about_the_end(player, markup)};
    prose_read(out, markup, (MetricFormatter){quote, &context, resolve_link});
}

const char *player_plain(Player *player, Markup markup) {
    const MetricFormatContext context = {player, is_about_the_end(player, markup)};
    return markup_plain(&player->arena, markup, (MetricFormatter){quote, .context = &context});
}

/* The author wrote the story for the page's own run, and on a challenge for the solution. Varied
 * numbers would make its sentences wrong. */
static bool shows_authored_run(const Player *player) {
    const Challenge *challenge = player->page.challenge;
    return !player->side_run.history && player->setup->variant.draw == 0 &&
           (!challenge ||
            attempt_equal(&challenge->solution.attempt, &player->view.challenge.attempt));
}

static StorySearch *begin_story(const Player *player) {
    PageRuns runs = player->setup->runs;
    if (player->side_run.history) {
        runs.items[0] = player->side_run;
    }
    if (player->experiments.count) {
        runs.items[0].start = player->fork_moment;
        runs.items[0].start_us = player->fork_us;
    }
    const Judgement *judgement = &player->challenge_state.judgement;
    StoryPlan plan = {0};
    if (shows_authored_run(player)) {
        plan = player->setup->references.story;
    } else if (judgement->missed_metric && !player->side_run.history) {
        plan.missed_goal = judgement->missed->detail;
        plan.missed_part = stage_target_of_metric(judgement->missed_metric);
    }
    return story_search_new(&runs, &plan);
}

void player_find_story_some(Player *player, Budget *budget) {
    if (!player->story && player->setup && player->setup->runs.count) {
        player->story = begin_story(player);
    }
    if (player->story) {
        story_search_run_some(player->story, budget);
    }
}
