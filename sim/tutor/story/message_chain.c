/* The second reading of a stretch that has no authored story. It follows the message of the key
 * moment, and picks the steps from what happened to it. */
#include "tutor/story/story_search_state.h"

enum {
    MIN_STORY_STEPS = 3,
    MAX_CHAIN_EVENTS = 64,
    MAX_EVENTS_AFTER_KEY = 20000, /* that are read for what came of the key moment */
    ON_PAGE_BONUS = 3,            /* added to the weight of an event that the page itself plays */
    TELLING_SCORE = 6,            /* below this, an event only fills a story that is too short */
};

static int compare_events(const void *left, const void *right) {
    const StoryEvent *a = left;
    const StoryEvent *b = right;
    const uint64_t keys[][2] = {
        {position_events(&a->position), position_events(&b->position)},
        {(uint64_t)a->position.at_us, (uint64_t)b->position.at_us},
        /* A close is recorded after the requeues that it causes. */
        {a->kind == STORY_REQUEUED || a->record == NO_INDEX,
         b->kind == STORY_REQUEUED || b->record == NO_INDEX},
        {a->record, b->record},
        {a->run, b->run},
    };
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

static bool is_alike(const StoryEvent *a, const StoryEvent *b) {
    return a->kind == b->kind && id_equal(a->client, b->client) && id_equal(a->queue, b->queue) &&
           id_equal(a->effect, b->effect);
}

/* What happens to the message, to the broker, or to a client that has had the message. */
static bool is_in_chain(RunFindings *run, const StoryEvent *event) {
    ClientActivity *client =
        id_valid(event->client) ? &run->clients.items[event->client.index] : NULL;
    if (!id_valid(event->message)) {
        return !client || client->in_chain;
    }
    const bool is_own = id_equal(event->message, run->message);
    if (client && is_own) {
        client->in_chain = true;
    }
    return is_own || (event->multiple && client && client->in_chain);
}

/* Of a loop, the chain keeps the last turn before the key moment, and the first after it. */
static void add_to_chain(FoundSearch *found, const StoryEvent *event) {
    const int order = compare_events(event, &found->key);
    if (order == 0 || story_event_type(event)->weight == 0 ||
        (event->kind == STORY_ALARM && found->key.kind == STORY_ALARM)) {
        return;
    }
    ARRAY_EACH (StoryEvent, kept, &found->chain) {
        if (is_alike(kept, event) && (order < 0 || compare_events(kept, &found->key) > 0)) {
            *kept = order < 0 ? *event : *kept;
            return;
        }
    }
    if (found->chain.count == MAX_CHAIN_EVENTS && order < 0) {
        array_remove(&found->chain, 0);
    }
    if (found->chain.count < MAX_CHAIN_EVENTS) {
        array_push(&found->chain, *event);
    }
}

static bool is_on_page(const StorySearch *search, const StoryEvent *event) {
    return position_events(&event->position) > search->start_events;
}

/* An ack that empties the broker leaves nothing to look at, so the story holds the moment at which
 * that ack is on its way. */
static bool is_ack_of_key(const StorySearch *search, const StoryEvent *event) {
    const FoundSearch *found = &search->found;
    return found->key.kind == STORY_ACKED && event->kind == STORY_ACK &&
           id_equal(event->client, found->key.client) &&
           broker_messages_held(world_broker(found->second_reader.worlds[event->run])) == 1;
}

static void read_event(StorySearch *search) {
    FoundSearch *found = &search->found;
    const RunReader *reader = &found->second_reader;
    for (uint32_t i = 0; reader->run == found->key.run && i < reader->records.count; i++) {
        const StoryEvent event = run_reader_event(reader, i);
        if (!event.kind || !is_in_chain(&found->runs[event.run], &event)) {
            continue;
        }
        if (!search->story.callout.title && is_on_page(search, &event) &&
            is_ack_of_key(search, &event)) {
            array_push(&found->required, found->key);
            found->key = event;
        }
        add_to_chain(found, &event);
    }
}

static uint32_t score_of(const StorySearch *search, const StoryEvent *event) {
    const StoryEvent *key = &search->found.key;
    const bool is_final = story_event_type(key)->importance >= IMPORTANCE_HARM_AVOIDED;
    if (compare_events(event, key) > 0 && (is_final || search->story.routine) &&
        event->kind != STORY_RETURNED) {
        return 1;
    }
    return story_event_type(event)->weight + (is_on_page(search, event) ? ON_PAGE_BONUS : 0);
}

/* The same sentence is not told twice. */
static bool is_told(const StoryEvents *steps, const StoryEvent *event) {
    ARRAY_EACH (const StoryEvent, step, steps) {
        const bool same_subject = id_valid(event->message)
                                      ? step->kind == event->kind &&
                                            id_equal(step->effect, event->effect) &&
                                            id_equal(step->message, event->message)
                                      : is_alike(step, event);
        if (compare_events(step, event) == 0 || (same_subject && step->run == event->run)) {
            return true;
        }
    }
    return false;
}

/* Adds the best of `pool` until there are `count` steps. Of two equals it takes the earlier. */
static void pick_steps(const StorySearch *search, const StoryEvents *pool, uint32_t least_score,
                       uint32_t count, StoryEvents *steps) {
    for (uint32_t score = 9 + ON_PAGE_BONUS; score >= least_score; score--) {
        ARRAY_EACH (const StoryEvent, event, pool) {
            if (steps->count < count && score_of(search, event) == score &&
                !is_told(steps, event)) {
                array_push(steps, *event);
            }
        }
    }
}

static void add_steps(StorySearch *search) {
    FoundSearch *found = &search->found;
    StoryEvents *steps = &found->required;
    array_push(steps, found->key);
    pick_steps(search, &found->chain, TELLING_SCORE, MAX_STORY_STEPS, steps);
    pick_steps(search, &found->chain, 1, MIN_STORY_STEPS, steps);
    pick_steps(search, &found->others, 1, MIN_STORY_STEPS, steps);
    array_sort(steps, compare_events);
    ARRAY_EACH (const StoryEvent, event, steps) {
        if (compare_events(event, &found->key) == 0) {
            search->story.key = search->story.count;
        }
        story_add_step(search, event);
    }
}

bool found_story_chain_some(StorySearch *search, Budget *budget) {
    FoundSearch *found = &search->found;
    RunReader *reader = &found->second_reader;
    for (;;) {
        const uint64_t events = run_reader_events(reader);
        const uint64_t key_events = position_events(&found->key.position);
        if (events == key_events && !search->story.callout.title) {
            story_set_callout(search, reader, &found->key);
        }
        if (run_reader_next(reader) == NO_INDEX || events >= key_events + MAX_EVENTS_AFTER_KEY) {
            break;
        }
        if (budget->events == 0) {
            return false;
        }
        run_reader_step(reader, true, budget);
        read_event(search);
    }
    if (story_has_stretch(search)) {
        add_steps(search);
    }
    return true;
}

void found_search_free(FoundSearch *found) {
    for (uint32_t i = 0; i < MAX_RUNS; i++) {
        array_free(&found->runs[i].clients);
    }
    run_reader_free(&found->second_reader);
    array_free(&found->required);
    array_free(&found->chain);
    array_free(&found->others);
}
