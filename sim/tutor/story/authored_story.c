/* Looks for the points of a page's own story, each after the one before. */
#include "base/min_max.h"
#include "explain/wording.h"
#include "tutor/story/story_search_state.h"

static bool is_in_target(const Scenario *scenario, ClientId client, ClientTarget target) {
    const uint32_t first = client_of_target(scenario, target).index;
    return id_valid(client) && client.index >= first && client.index < first + target.count;
}

/* What a consumer does has no queue of its own, and belongs to the queues that it consumes from. */
static bool is_in_queue(const World *world, const StoryEvent *event, QueueId queue) {
    const Scenario *scenario = world_scenario(world);
    if (id_valid(event->queue) || !client_consumer(scenario, event->client)) {
        return id_equal(event->queue, queue);
    }
    return consumes_from(&scenario->instances.items[client_target(scenario, event->client).first],
                         scenario->queues.items[queue.index].queue);
}

static bool is_match(const World *world, const StoryPoint *point, const StoryEvent *event) {
    return (story_event_type(event)->points >> point->kind & 1) &&
           (!id_valid(point->message) || id_equal(point->message, event->message)) &&
           (point->client.kind == CLIENT_NONE ||
            is_in_target(world_scenario(world), event->client, point->client)) &&
           (!id_valid(point->queue) || is_in_queue(world, event, point->queue));
}

/* Several steps can match the records of one event, in order. The frame that tells a client of a
 * close is recorded after the requeues that the close causes, so it leaves those free. */
static bool find_event(StorySearch *search, const StoryPoint *point, StoryEvent *out) {
    AuthoredSearch *authored = &search->authored;
    const RunReader *reader = &search->reader;
    for (uint32_t i = authored->next_record;
         reader->run == point->spec->side && i < reader->records.count; i++) {
        *out = run_reader_event(reader, i);
        if (i == authored->used_record || !is_match(reader->worlds[reader->run], point, out)) {
            continue;
        }
        const bool found = ++authored->matches == point->number;
        if (found && reader->records.items[i].kind == RECORD_BROKER_SENT) {
            authored->used_record = i;
        } else if (found) {
            authored->next_record = i + 1;
        }
        if (found || point->kind == POINT_DISCONNECTED) { /* both ends record one disconnect */
            return found;
        }
    }
    return false;
}

static bool holds(const RunReader *reader, const PageCondition *condition) {
    bool all = true;
    for (uint32_t i = 0; i < reader->runs->count; i++) {
        all &= world_holds(reader->worlds[i], condition->on[i]);
    }
    return all;
}

static bool find_state(StorySearch *search, const StoryPoint *point, StoryEvent *out) {
    const RunReader *reader = &search->reader;
    const uint32_t next = run_reader_next(reader);
    const Micros after_us = MAX(search->authored.after_us, run_reader_position(reader).at_us);
    const Micros at_us = point->form == STORY_AT_TIME  ? point->at_us
                         : point->form == STORY_AT_END ? search->end_us
                                                       : after_us;
    const bool reached =
        point->form == STORY_AT_CONDITION
            ? holds(reader, &point->when)
            : at_us >= after_us && at_us <= search->end_us &&
                  (next == NO_INDEX || world_next_us(reader->worlds[next]) > at_us);
    if (reached) {
        *out = run_reader_queues(reader, point->spec->side);
        out->position.at_us = at_us;
    }
    if (reached && point->form != STORY_AT_CONDITION) {
        search->authored.next_record = reader->records.count;
    }
    return reached;
}

static uint32_t key_of(const StoryPlan *plan) {
    uint32_t key = 0;
    while (key + 1 < plan->count && !plan->points[key].spec->key) {
        key++;
    }
    return key;
}

static void add_step(StorySearch *search, const StoryStepSpec *spec, StoryEvent event) {
    Story *story = &search->story;
    event.position.at_us = MAX(event.position.at_us, search->authored.after_us);
    search->authored.after_us = event.position.at_us;
    search->authored.matches = 0;
    StoryStep *step = story_add_step(search, &event);
    step->text = spec->text ? story_plain_text(search, &search->reader, spec->text) : step->text;
    if (story->count - 1 == key_of(&search->plan)) {
        story->key = story->count - 1;
        story_set_callout(search, &search->reader, &event);
        if (search->plan.callout.tone != CALLOUT_TONE_OF_EVENT) {
            step->colour = story->callout.colour;
        }
        if (!search->plan.callout.title && spec->text) {
            story->callout.title = step->text;
        }
    }
}

bool authored_story_some(StorySearch *search, Budget *budget) {
    RunReader *reader = &search->reader;
    AuthoredSearch *authored = &search->authored;
    if (search->story.count == 0 && !search->plan.points[0].spec->earlier) {
        authored->after_us = search->start_us;
        if (!run_reader_skip_some(reader, search->start_events, budget)) {
            return false;
        }
    }
    while (search->story.count < search->plan.count) {
        const StoryPoint *point = &search->plan.points[search->story.count];
        StoryEvent event;
        if (budget->events == 0 && run_reader_next(reader) != NO_INDEX) {
            return false;
        }
        if ((point->form == STORY_AT_EVENT ? find_event : find_state)(search, point, &event)) {
            add_step(search, point->spec, event);
        } else if (run_reader_next(reader) == NO_INDEX) {
            authored->missed = true;
            break;
        } else {
            run_reader_step(reader, true, budget);
            authored->next_record = 0;
            authored->used_record = NO_INDEX;
        }
    }
    return true;
}
