#include "tutor/story/story_spec.h"

#include "scenario/reader/read.h"

static const JsonType POINT_KIND_TYPE = {
    CHOICE_OF(PointKind, "a kind of event"),
    .names = (const char *const[]){"published",
                                   "enqueued",
                                   "delivered",
                                   "received",
                                   "work",
                                   "effect",
                                   "record",
                                   "throw",
                                   "ack",
                                   "acked",
                                   "nack",
                                   "reject",
                                   "requeued",
                                   "dead_lettered",
                                   "dropped",
                                   "refused",
                                   "unroutable",
                                   "returned",
                                   "confirmed",
                                   "frame_lost",
                                   "handler_ended",
                                   "crashed",
                                   "stopped",
                                   "started",
                                   "disconnected",
                                   "channel_closed",
                                   "timed_out",
                                   "broker_stopped",
                                   "broker_started",
                                   "fault",
                                   NULL},
};

static const JsonField EVENT_POINT_FIELDS[] = {
    {"event", VALUE_AT(EventPointSpec, kind, &POINT_KIND_TYPE), "What happens.", .required = true},
    {"message", DEFERRED_AT(EventPointSpec, message, &STRING_TYPE), "The id of its message."},
    {"client", DEFERRED_AT(EventPointSpec, client, &STRING_TYPE), "Its publisher or consumer."},
    {"queue", DEFERRED_AT(EventPointSpec, queue, &STRING_TYPE), "Its queue."},
    {"number", COUNT_AT(EventPointSpec, number, 1, UINT32_MAX), "Which match. Default: 1."},
    {0},
};

const JsonType EVENT_POINT_TYPE = {OBJECT_OF(EventPointSpec, "an event"),
                                   .defaults = &(const EventPointSpec){.number = 1},
                                   .fields = EVENT_POINT_FIELDS};

static const JsonType POINT_TYPE = {
    TYPE_ONE_OF,
    .noun = "a time, \"end\", a condition or an event",
    .options = (const JsonType *const[]){&STRING_TYPE, &EVENT_POINT_TYPE, &CONDITION_TYPE, NULL},
};

static const JsonType STEP_SIDE_TYPE = {CHOICE_OF(uint32_t, "a side"),
                                        .names = (const char *const[]){"first", "second", NULL}};

static const JsonField STEP_FIELDS[] = {
    {"at", DEFERRED_AT(StoryStepSpec, at, &POINT_TYPE), "When it happens.", .required = true},
    {"text", VALUE_AT(StoryStepSpec, text, &MARKUP_TYPE), "A short sentence with no full stop."},
    {"key", BOOL_AT(StoryStepSpec, key), "This is the moment that the page holds."},
    {"earlier", BOOL_AT(StoryStepSpec, earlier), "The first step may be before the page's start."},
    {"side", VALUE_AT(StoryStepSpec, side, &STEP_SIDE_TYPE), "Which of two compared runs."},
    {0},
};

static void finish_step(const JsonReader *reader, const Json *json, void *out) {
    (void)reader;
    ((StoryStepSpec *)out)->origin = json;
}

static const JsonType STORY_STEP_TYPE = {OBJECT_OF(StoryStepSpec, "a step of a story"),
                                         .fields = STEP_FIELDS, .finish = finish_step};

static void finish_story(const JsonReader *reader, const Json *json, void *out) {
    const StorySpec *story = out;
    if (json->kind == JSON_LIST && json->children.count == 0) {
        problem_error(reader->problems, json,
                      "this story has no steps; add one, or remove \"story\"");
    }
    bool has_key = false;
    ARRAY_EACH (const StoryStepSpec, step, story) {
        if (step->key && has_key) {
            problem_at_key(reader->problems, SEVERITY_ERROR, json_get(step->origin, "key"),
                           "an earlier step is the key moment already, and a story has only one");
        }
        if (step->earlier && !story->items[0].earlier) {
            problem_at_key(reader->problems, SEVERITY_ERROR, json_get(step->origin, "earlier"),
                           "each step comes after the one before it, so put \"earlier\" on the "
                           "first step");
        }
        has_key |= step->key;
    }
}

const JsonType STORY_TYPE = {TYPE_LIST, .item = &STORY_STEP_TYPE, .most_items = MAX_STORY_STEPS,
                             .finish = finish_story};

static const JsonType CALLOUT_TONE_TYPE = {
    CHOICE_OF(CalloutTone, "a tone"),
    .names = (const char *const[]){"auto", "good", "warning", "harm", NULL}};

static const JsonField CALLOUT_FIELDS[] = {
    {"title", VALUE_AT(CalloutSpec, title, &MARKUP_TYPE), "Its heading."},
    {"text", VALUE_AT(CalloutSpec, text, &MARKUP_TYPE), "A sentence under the heading."},
    {"part", DEFERRED_AT(CalloutSpec, part, &STRING_TYPE), "The part that it points at."},
    {"tone", VALUE_AT(CalloutSpec, tone, &CALLOUT_TONE_TYPE), "Its colour: green, amber or red."},
    {0},
};

const JsonType CALLOUT_TYPE = {OBJECT_OF(CalloutSpec, "a callout"), .fields = CALLOUT_FIELDS};
