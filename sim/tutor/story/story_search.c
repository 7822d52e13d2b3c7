#include "base/memory.h"
#include "base/min_max.h"
#include "tutor/story/story_search_state.h"

enum {
    /* So many events are counted after an authored story, for the pace of the rest. */
    MAX_COUNTED_EVENTS = 2000,
};

static void begin_reading(StorySearch *search, StoryStage stage) {
    run_reader_free(&search->reader);
    search->reader.runs = &search->runs;
    for (uint32_t i = 0; i < search->runs.count; i++) {
        search->reader.worlds[i] = page_run_new_world(&search->runs.items[i], search->contents[i]);
    }
    search->story =
        (Story){.authored = stage == STORY_STAGE_AUTHORED, .end_events = UNKNOWN_EVENT_COUNT};
    search->stage = stage;
}

bool story_has_stretch(const StorySearch *search) {
    bool runs = search->end_us > search->start_us;
    for (uint32_t i = 0; i < search->runs.count; i++) {
        runs |= search->runs.items[i].end > search->runs.items[i].start;
    }
    return runs;
}

StorySearch *story_search_new(const PageRuns *runs, const StoryPlan *plan) {
    StorySearch *search = memory_new(sizeof *search);
    search->runs = *runs;
    search->plan = *plan;
    search->plan.missed_goal =
        plan->missed_goal ? arena_string(&search->arena, plan->missed_goal) : NULL;
    search->authored.used_record = NO_INDEX;
    for (uint32_t i = 0; i < runs->count; i++) {
        search->contents[i] = content_store_new();
        search->start_events += runs->items[i].start;
        search->start_us = MAX(search->start_us, runs->items[i].start_us);
        search->end_us = MAX(search->end_us, runs->items[i].end_us);
    }
    const CalloutSpec *callout = &plan->callout;
    if (plan->count || story_has_stretch(search) || callout->title || callout->text ||
        callout->part) {
        begin_reading(search, plan->count ? STORY_STAGE_AUTHORED : STORY_STAGE_SKIP);
    } else {
        search->stage = STORY_STAGE_DONE;
    }
    return search;
}

static void free_worlds(StorySearch *search) {
    found_search_free(&search->found);
    run_reader_free(&search->reader);
    for (uint32_t i = 0; i < MAX_RUNS && search->contents[i]; i++) {
        content_store_free(search->contents[i]);
        search->contents[i] = NULL;
    }
}

void story_search_free(StorySearch *search) {
    if (search) {
        free_worlds(search);
        arena_free(&search->arena);
        free(search);
    }
}

static uint64_t count_acks(const World *world) {
    uint64_t acks = 0;
    for (QueueId queue = {0}; queue.index < broker_queue_count(world_broker(world));
         queue.index++) {
        acks += world_queue_counters(world, queue).acked;
    }
    return acks;
}

StoryStep *story_add_step(StorySearch *search, const StoryEvent *event) {
    Story *story = &search->story;
    const World *world = search->reader.worlds[event->run];
    StoryStep *step = &story->steps[story->count++];
    *step = (StoryStep){event->position,
                        event->run,
                        story_event_step_text(&search->arena, world, event),
                        story_event_type(event)->colour,
                        event->message,
                        story_event_part(world_scenario(world), event),
                        .first_ack = event->kind == STORY_ACKED};
    return step;
}

/* The reader has gone as far as it will. */
static void finish_story(StorySearch *search) {
    Story *story = &search->story;
    const bool at_end = run_reader_next(&search->reader) == NO_INDEX;
    story->end_events = at_end ? run_reader_events(&search->reader) : UNKNOWN_EVENT_COUNT;
    const bool bad_news = story->callout.colour == STORY_COLOUR_HARM ||
                          search->plan.callout.tone == CALLOUT_TONE_WARNING;
    for (StoryStep *step = story->steps; step < story->steps + story->count; step++) {
        /* An ack or an effect that leads to harm must not look like a success. */
        if (bad_news && step->colour == STORY_COLOUR_DONE && step <= story->steps + story->key) {
            step->colour = STORY_COLOUR_PLAIN;
        }
        step->first_ack &= at_end && (story->authored || story->routine) &&
                           count_acks(search->reader.worlds[step->run]) == 1;
    }
    free_worlds(search);
    search->stage = STORY_STAGE_DONE;
}

static bool count_rest_some(StorySearch *search, Budget *budget) {
    const StoryPosition *last = &search->story.steps[search->story.count - 1].position;
    return run_reader_skip_some(&search->reader, position_events(last) + MAX_COUNTED_EVENTS,
                                budget);
}

static void leave_stage(StorySearch *search) {
    if (search->stage == STORY_STAGE_AUTHORED && search->authored.missed) {
        search->missed_point = &search->plan.points[search->story.count];
        search->plan.callout = (CalloutSpec){0}; /* it was written for the author's key moment */
        begin_reading(search, STORY_STAGE_SKIP);
    } else if (search->stage == STORY_STAGE_COUNT_REST ||
               search->stage == STORY_STAGE_FOLLOW_CHAIN) {
        finish_story(search);
    } else {
        search->stage++;
    }
}

bool story_search_run_some(StorySearch *search, Budget *budget) {
    static bool (*const STAGES[STORY_STAGE_DONE])(StorySearch *, Budget *) = {
        [STORY_STAGE_AUTHORED] = authored_story_some,
        [STORY_STAGE_COUNT_REST] = count_rest_some,
        [STORY_STAGE_SKIP] = found_story_skip_some,
        [STORY_STAGE_FIND_KEY] = found_story_key_some,
        [STORY_STAGE_FOLLOW_CHAIN] = found_story_chain_some,
    };
    while (search->stage != STORY_STAGE_DONE && STAGES[search->stage](search, budget)) {
        leave_stage(search);
    }
    return search->stage == STORY_STAGE_DONE;
}

const Story *story_search_result(const StorySearch *search) {
    return search->stage == STORY_STAGE_DONE ? &search->story : NULL;
}

void story_search_report(const StorySearch *search, Problems *problems) {
    const StoryPoint *point = search->missed_point;
    if (!point) {
        return;
    }
    const TimeText from = time_describe(search->authored.after_us);
    const TimeText end = time_describe(search->end_us);
    if (point != search->plan.points) {
        problem_error(problems, point->spec->at,
                      "the run does not reach this point between the step before it, at %s, and "
                      "the page's end at %s",
                      from.text, end.text);
    } else if (point->spec->earlier) {
        problem_error(problems, point->spec->at,
                      "the run does not reach this point before the page's end at %s", end.text);
    } else {
        problem_error(problems, point->spec->at,
                      "the run does not reach this point between the page's start at %s and its "
                      "end at %s; if it happens before the page, add \"earlier\": true",
                      from.text, end.text);
    }
}
