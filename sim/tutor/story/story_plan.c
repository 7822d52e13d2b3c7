#include "tutor/story/story_plan.h"

#include <string.h>

#include "scenario/name_index.h"

static void read_event(const JsonReader *reader, const Scenario *scenario, StoryPoint *point) {
    EventPointSpec spec;
    const char *name = NULL;
    json_read(reader, point->spec->at, &EVENT_POINT_TYPE, &spec);
    point->kind = spec.kind;
    point->number = spec.number;
    Metric metric;
    if (spec.message && json_read(reader, spec.message, &STRING_TYPE, &name) &&
        metric_read(reader, scenario, arena_format(reader->arena, "messages.%s.fate", name),
                    spec.message, &metric)) {
        point->message = (MessageId){metric.first};
    }
    if (spec.client && json_read(reader, spec.client, &STRING_TYPE, &name)) {
        target_read(reader, scenario, spec.client, &point->client);
    }
    if (spec.queue && json_read(reader, spec.queue, &STRING_TYPE, &name)) {
        const NameEntry *queue =
            name_index_require(reader, scenario->names, NAME_KIND_QUEUE, name, spec.queue);
        point->queue = queue ? (QueueId){queue->first} : point->queue;
    }
}

static void read_point(const JsonReader *reader, const PageRuns *runs, StoryPoint *point) {
    const Json *at = point->spec->at;
    if (point->spec->side >= runs->count) {
        problem_error(reader->problems, json_get(point->spec->origin, "side"),
                      "this page does not compare two runs; remove \"side\"");
    } else if (json_get(at, "event")) {
        point->form = STORY_AT_EVENT;
        read_event(reader, runs->items[point->spec->side].scenario, point);
    } else if (at->kind == JSON_OBJECT) {
        point->form = STORY_AT_CONDITION;
        page_condition_read(reader, runs, at, &point->when);
    } else if (at->kind == JSON_STRING && strcmp(at->text, "end") == 0) {
        point->form = STORY_AT_END;
    } else {
        json_read(reader, at, &TIME_TYPE, &point->at_us);
    }
}

void story_plan_read(const JsonReader *reader, const PageRuns *runs, const Page *page,
                     StoryPlan *out) {
    *out = (StoryPlan){.count = page->story.count, .callout = page->callout};
    for (uint32_t i = 0; i < out->count; i++) {
        const StoryStepSpec *spec = &page->story.items[i];
        out->points[i] = (StoryPoint){spec, .message = NO_ID(MessageId), .queue = NO_ID(QueueId)};
        if (spec->at) {
            read_point(reader, runs, &out->points[i]);
        }
    }
    if (page->callout.part) {
        page_part_read(reader, runs, page->callout.part, &out->callout_part);
    }
}
