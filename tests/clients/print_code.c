/* usage: print_code CLIENTS_FOLDER code|run LESSON...
 *
 * Prints one line of JSON for each consumer of each lesson, and of each page that changes the
 * scenario: its code in every language. With `run`, the line also has what the consumer received
 * and did in the model. */
#include <stdio.h>
#include <string.h>

#include "scenario/reader/read.h"
#include "tutor/codegen/client_code.h"
#include "tutor/lesson/field_types.h"
#include "tutor/lesson/lesson.h"
#include "wire/amqp_field_types.h"
#include "world/view.h"
#include "world/world.h"

typedef struct {
    Languages languages;
    bool runs;
    Arena arena;
} Printer;

static Json text_json(Arena *arena, const char *text) {
    return text ? json_string(arena_string(arena, text)) : (Json){.kind = JSON_NULL};
}

/* Each line is its text, and the name of its effect or null. */
static Json code_json(Arena *arena, const Language *language, const ConsumerInstance *instance) {
    ClientCode code = {0};
    JsonArray lines = {0};
    code_render(&code, language, instance);
    ARRAY_EACH (const CodeLine, line, &code.lines) {
        const bool effect = line->step && line->step->kind == STEP_EFFECT;
        const Json pair[] = {text_json(arena, line->text),
                             text_json(arena, effect ? line->step->effect.name : NULL)};
        array_push(&lines, json_list(arena, pair, 2));
    }
    code_free(&code);
    return json_end_list(arena, &lines);
}

static void add_id(Arena *arena, JsonArray *event, const World *world, MessageId id) {
    Text name = {0};
    scenario_message_name(world_scenario(world), id, &name);
    json_add(event, "id", json_string(text_keep(arena, &name)));
}

static void add_message(Arena *arena, JsonArray *event, const World *world, Message message) {
    const Content *content = content_get(world_contents(world), message.content);
    add_id(arena, event, world, message.id);
    json_add(event, "exchange", text_json(arena, content->exchange));
    json_add(event, "routing_key", text_json(arena, content->routing_key));
    json_add(event, "body", text_json(arena, content->body));
    json_add(event, "headers", table_json(arena, table_copy(arena, content->headers)));
    json_add(event, "persistent", json_bool(content->persistent));
    json_add(event, "expiration", text_json(arena, content->expiration));
    json_add(event, "priority",
             content->priority == PRIORITY_UNSET ? (Json){.kind = JSON_NULL}
                                                 : json_number(content->priority));
}

static void add_frame(Arena *arena, JsonArray *event, const World *world, const Frame *frame) {
    const Method method = frame->method;
    json_add(event, "op", json_string(method_name(method)));
    if (frame_delivers(frame)) {
        add_message(arena, event, world, frame->delivery.message);
        json_add(event, "tag", json_number((double)frame->delivery.delivery_tag));
        json_add(event, "consumer_tag",
                 text_json(arena, frame->method == METHOD_BASIC_DELIVER
                                      ? frame->delivery.consumer_tag
                                      : NULL));
        json_add(event, "redelivered", json_bool(frame->delivery.redelivered));
    } else if (method == METHOD_BASIC_PUBLISH) {
        add_message(arena, event, world, frame->publish.message);
        json_add(event, "mandatory", json_bool(frame->publish.mandatory));
    } else if (method == METHOD_BASIC_ACK || method == METHOD_BASIC_NACK ||
               method == METHOD_BASIC_REJECT) {
        json_add(event, "tag", json_number((double)frame->settlement.delivery_tag));
        json_add(event, "multiple", json_bool(frame->settlement.multiple));
        json_add(event, "requeue", json_bool(frame->settlement.requeue));
    } else if (method == METHOD_BASIC_QOS) {
        json_add(event, "count", json_number(frame->request->prefetch_count));
    } else if (method == METHOD_BASIC_CONSUME) {
        json_add(event, "queue", json_string(frame->request->queue));
        json_add(event, "auto_ack", json_bool(frame->request->no_ack));
        json_add(event, "arguments", table_json(arena, frame->request->arguments));
    }
}

/* Adds nothing if the step leaves no trace but its frames. */
static void add_step(Arena *arena, JsonArray *event, const World *world,
                     const EventRecord *record) {
    const Step *step = record->step.step;
    if (step->kind == STEP_EFFECT && record->step.outcome != OUTCOME_EFFECT_SKIPPED) {
        json_add(event, "name", json_string(step->effect.name));
        add_id(arena, event, world, record->message);
    } else if (step->kind == STEP_LOG) {
        json_add(event, "text", json_string(step->log));
    } else if (step->kind != STEP_WORK && step->kind != STEP_HANG && step->kind != STEP_CRASH) {
        return;
    }
    json_add(event, "op", json_string(step_kind_name(step->kind)));
}

static Json run_json(Arena *arena, const Scenario *scenario, ConsumerId consumer) {
    ContentStore *contents = content_store_new();
    World *world = world_new(scenario, contents);
    EventRecords records = {0};
    while (world_next_us(world) <= scenario->duration_us) {
        world_step(world, &records);
    }
    JsonArray events = {0};
    ARRAY_EACH (const EventRecord, record, &records) {
        JsonArray event = {0};
        if (!id_equal(record->client, client_of_consumer(scenario, consumer))) {
            continue;
        }
        if (record->kind == RECORD_CLIENT_SENT || record->kind == RECORD_CLIENT_RECEIVED) {
            add_frame(arena, &event, world, &record->frame);
        } else if (record->kind == RECORD_STEP) {
            add_step(arena, &event, world, record);
        }
        if (event.count) {
            json_add(&event, "at_us", json_number((double)record->at_us));
            array_push(&events, json_end_object(arena, &event));
        }
    }
    array_free(&records);
    world_free(world);
    content_store_free(contents);
    return json_end_list(arena, &events);
}

static void print_scenario(Printer *printer, const char *path, const Scenario *scenario) {
    Arena *arena = &printer->arena;
    for (uint32_t i = 0; i < scenario->instances.count;) {
        const ConsumerInstance *instance = &scenario->instances.items[i];
        JsonArray members = {0};
        json_add(&members, "from", json_string(path));
        ARRAY_EACH (const Language, language, &printer->languages.list) {
            json_add(&members, language->id,
                     code_json(arena,
                               language_of_consumer(&printer->languages, language, instance->spec),
                               instance));
        }
        if (printer->runs) {
            json_add(&members, "events", run_json(arena, scenario, (ConsumerId){i}));
        }
        const Json line = json_end_object(arena, &members);
        puts(json_line(arena, &line));
        i += instance->spec->instances;
    }
}

/* A page's settings may quote a value that only the lesson's player knows. Those are skipped.
 */
static void print_changed(Printer *printer, const Lesson *lesson, const Json *restart,
                          const Json *side) {
    Problems problems = {0};
    const JsonReader reader = {&printer->arena, &problems, NULL};
    const Json *json =
        scenario_set_all(&reader, scenario_set_all(&reader, lesson->scenario_json, restart), side);
    const Scenario *scenario = json ? scenario_read(&reader, json) : NULL;
    if (scenario) {
        print_scenario(printer, lesson->path, scenario);
    }
    problems_free(&problems);
}

static bool print_lesson(Printer *printer, const char *path) {
    Lesson *lesson = lesson_load(path, NULL);
    if (!lesson_usable(lesson)) {
        fprintf(stderr, "%s has errors; acklab check lists them\n", path);
        lesson_free(lesson);
        return false;
    }
    print_scenario(printer, path, lesson->scenario);
    ARRAY_EACH (const Page, page, &lesson->all_pages) {
        if (page->restart) {
            print_changed(printer, lesson, page->restart, NULL);
        }
        ARRAY_EACH (const ComparisonSide, side, &page->compare) {
            print_changed(printer, lesson, page->restart, side->settings);
        }
    }
    lesson_free(lesson);
    return true;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: print_code CLIENTS_FOLDER code|run LESSON...\n", stderr);
        return 2;
    }
    Printer printer = {.runs = strcmp(argv[2], "run") == 0};
    Problems problems = {0};
    languages_load(&printer.languages, argv[1], &problems);
    bool fine = problems.errors == 0;
    for (int i = 3; i < argc; i++) {
        fine &= print_lesson(&printer, argv[i]);
        arena_free(&printer.arena);
    }
    problems_free(&problems);
    languages_free(&printer.languages);
    return fine ? 0 : 1;
}
