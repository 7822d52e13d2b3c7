/* The inside of a StorySearch, which its files share: authored_story.c follows a plan, and
 * key_moment.c and message_chain.c work without one. */
#pragma once

#include "tutor/story/story_event.h"
#include "tutor/story/story_search.h"

/* Reads the events of all runs in the order in which they are played. It owns its worlds. */
typedef struct {
    const PageRuns *runs;
    World *worlds[MAX_RUNS];
    EventRecords records; /* of the latest event, if that was watched */
    uint32_t run;         /* of the latest event */
} RunReader;

/* The run whose event comes next; NO_INDEX at the end of the stretch. */
uint32_t run_reader_next(const RunReader *reader);

/* Runs the next event, which exists. */
void run_reader_step(RunReader *reader, bool watched, Budget *budget);

/* Runs unwatched until that many events have run in all. Returns whether it has got there. */
bool run_reader_skip_some(RunReader *reader, uint64_t events, Budget *budget);

uint64_t run_reader_events(const RunReader *reader);
StoryPosition run_reader_position(const RunReader *reader);

/* What one record of the latest event tells. */
StoryEvent run_reader_event(const RunReader *reader, uint32_t record);

/* How the queues of that run stand now. */
StoryEvent run_reader_queues(const RunReader *reader, uint32_t run);

RunReader run_reader_copy(const RunReader *reader, Budget *budget);
void run_reader_free(RunReader *reader);

uint64_t position_events(const StoryPosition *position);

typedef ARRAY(StoryEvent) StoryEvents;

typedef struct {
    uint32_t matches;     /* of the point that is being looked for */
    uint32_t next_record; /* of the latest event: the first that may still match */
    uint32_t used_record; /* one after `next_record` that has matched already, or NO_INDEX */
    Micros after_us;      /* no step can be earlier than this */
    bool missed;          /* the point after the last step was not reached */
} AuthoredSearch;

typedef struct {
    StoryEvent latest;
    bool in_chain; /* it has had the key moment's message */
} ClientActivity;

/* What the first reading finds in one run. */
typedef struct {
    StoryEvent best;
    MessageId message;       /* the one to follow if `best` is the key moment; may be none */
    bool exception_answered; /* a nack or a reject has been sent for the message of `best` */
    StoryEvent lost;         /* the first effect that has been lost, and still is */
    double lost_count;
    ARRAY(ClientActivity) clients;
} RunFindings;

typedef struct {
    RunFindings runs[MAX_RUNS];
    RunReader second_reader; /* it stands a little before the stretch until the key is chosen */
    StoryEvent key;
    StoryEvents required; /* steps that are told in any case */
    StoryEvents chain;    /* what happened to the key moment's message */
    StoryEvents others;   /* the first events of the stretch, for a chain that is too short */
} FoundSearch;

typedef enum {
    STORY_STAGE_AUTHORED,
    STORY_STAGE_COUNT_REST,
    STORY_STAGE_SKIP,
    STORY_STAGE_FIND_KEY,
    STORY_STAGE_FOLLOW_CHAIN,
    STORY_STAGE_DONE,
} StoryStage;

struct StorySearch {
    PageRuns runs;
    StoryPlan plan;
    StoryStage stage;
    ContentStore *contents[MAX_RUNS];
    RunReader reader;
    uint64_t start_events; /* the sum of the runs' `start` */
    Micros start_us;
    Micros end_us;
    AuthoredSearch authored;
    FoundSearch found;
    const StoryPoint *missed_point; /* or NULL */
    Story story;
    Arena arena;
};

/* Whether anything is played between the start and the end. */
bool story_has_stretch(const StorySearch *search);

/* Adds a step with acklab's own words. The reader's worlds supply the names. */
StoryStep *story_add_step(StorySearch *search, const StoryEvent *event);

/* Makes the callout of that event. `reader` stands at its moment. */
void story_set_callout(StorySearch *search, const RunReader *reader, const StoryEvent *event);

/* An author's text, with its metrics as they stand in the reader's worlds. */
const char *story_plain_text(StorySearch *search, const RunReader *reader, Markup markup);

/* Each is one stage, and returns whether it is done. */
bool authored_story_some(StorySearch *search, Budget *budget);
bool found_story_skip_some(StorySearch *search, Budget *budget);
bool found_story_key_some(StorySearch *search, Budget *budget);
bool found_story_chain_some(StorySearch *search, Budget *budget);
void found_search_free(FoundSearch *found);
