/* Gives each publisher and consumer with a `client` that client's defaults, queues and steps. */
#include <string.h>

#include "base/min_max.h"
#include "scenario/clients/client_profile.h"
#include "scenario/reader/draft.h"

/* Defaults. */

typedef struct {
    const JsonReader *reader;
    ARRAY(const Json *) files;     /* by the position in CLIENT_FILES; NULL until it is needed */
    ARRAY(MethodArguments) queues; /* the file's own, and then those that clients need */
    JsonArray queue_entries;       /* the JSON of each */
    NameIndex queue_names;
} ProfileReader;

/* A program with `reconnect_after` has its own code for every kind of loss. */
static void use_own_recovery(ClientProfile *profile) {
    for (LostThing lost = 0; lost < LOST_THING_COUNT; lost++) {
        profile->reactions[lost] = REACTION_RECOVER;
    }
    profile->own_recovery = true;
    profile->late_settle = LATE_SETTLE_IGNORED;
    profile->facts[SITUATION_LOST_CONNECTION] = NULL;
}

static ClientProfile *read_profile(ProfileReader *profiles, const Json *json, const char *queue) {
    const ClientFile *file = client_file_find(json_get_text(json, "client"));
    if (!file) {
        return NULL;
    }
    const uint32_t position = (uint32_t)(file - CLIENT_FILES);
    while (profiles->files.count <= position) {
        array_push(&profiles->files, NULL);
    }
    const Json **parsed = &profiles->files.items[position];
    *parsed = *parsed ? *parsed : json_parse(profiles->reader, file->name, file->json);
    ClientProfile *profile =
        client_profile_read(profiles->reader, *parsed, json_get(json, "settings"), queue);
    if (json_get(json, "reconnect_after")) {
        use_own_recovery(profile);
    }
    return profile;
}

static void read_defaults(const JsonReader *reader, const Json *defaults, const Json *written,
                          const JsonType *type, void *out) {
    JSON_EACH (member, defaults) {
        if (!json_get(written, member->key)) {
            const Json alone = json_pair(reader->arena, member->key, *member);
            json_read_fields(QUIET_READER(reader->arena), &alone, type, out);
        }
    }
}

static void add_queues(ProfileReader *profiles, const Json *queues) {
    JSON_EACH (queue, queues) {
        const NameEntry entry = {.kind = NAME_KIND_QUEUE, .name = json_get_text(queue, "name")};
        if (name_index_add(&profiles->queue_names, entry)) {
            array_push(&profiles->queue_entries, *queue);
            array_push(&profiles->queues, (MethodArguments){0});
            json_read(profiles->reader, queue, &QUEUE_TYPE, array_last(&profiles->queues));
        }
    }
}

static void check_keys(const JsonReader *reader, const ConsumerSpec *consumer, const Json *json) {
    const ClientProfile *profile = consumer->client.profile;
    JSON_EACH (member, json) {
        if (word_list_find(profile->refuses, member->key) &&
            (member->kind != JSON_BOOL || member->boolean)) {
            problem_at_key(reader->problems, SEVERITY_ERROR, member,
                           "acklab does not model \"%s\" with %s; remove it, or choose a library "
                           "as the client",
                           member->key, profile->title);
        }
    }
    if (profile->one_queue && consumer->queues.count > 1) {
        problem_error(reader->problems, json_get(json, "queue"),
                      "with %s, each queue needs a consumer of its own", profile->title);
    }
}

static void apply_to_consumer(ProfileReader *profiles, ConsumerSpec *consumer, const Json *json) {
    const JsonReader *reader = profiles->reader;
    const char *queue = consumer->queues.count ? consumer->queues.items[0] : NULL;
    ClientProfile *profile = read_profile(profiles, json, queue);
    consumer->client.profile = profile;
    if (!profile) {
        if (json_count(json_get(json, "settings")) > 0 && !json_get(json, "client")) {
            problem_at_key(reader->problems, SEVERITY_ERROR, json_get(json, "settings"),
                           "\"settings\" needs \"client\", the framework that has these settings");
        }
        return;
    }
    check_keys(reader, consumer, json);
    read_defaults(reader, profile->consumer_defaults, json, &CONSUMER_TYPE, consumer);
    if (profile->prefetch_per_handler > 0 && !json_get(json, "prefetch")) {
        const uint64_t prefetch = (uint64_t)profile->prefetch_per_handler * consumer->concurrency;
        consumer->prefetch = (uint32_t)MIN(prefetch, MAX_PREFETCH);
    }
    if (profile->runs_whole_prefetch && !json_get(json, "concurrency")) {
        consumer->concurrency = consumer->prefetch ? consumer->prefetch : MAX_CONCURRENCY;
    }
    if (json_get(json, "work_blocks_heartbeats")) {
        profile->facts[SITUATION_LONG_JOB] = NULL;
    }
    if (profile->settles_itself && consumer->auto_ack) {
        profile->settles_itself = false;
        profile->before = profile->after = profile->uncaught = (Steps){0};
        profile->facts[SITUATION_EXCEPTION] = NULL;
    }
    if (json_get(json, "auto_ack")) {
        profile->facts[SITUATION_ACK] = NULL;
    }
    add_queues(profiles, queue ? profile->queues : NULL);
}

void profiles_resolve(const JsonReader *reader, ScenarioDraft *draft) {
    Scenario *scenario = &draft->scenario;
    ProfileReader profiles = {.reader = reader};
    ARRAY_EACH (const MethodArguments, queue, &scenario->queues) {
        array_push(&profiles.queue_entries, *draft_entry(draft, "queues", profiles.queues.count));
        array_push(&profiles.queues, *queue);
        if (queue->queue) {
            name_index_add(&profiles.queue_names,
                           (NameEntry){.kind = NAME_KIND_QUEUE, .name = queue->queue});
        }
    }
    for (uint32_t i = 0; i < scenario->publishers.count; i++) {
        PublisherSpec *publisher = (PublisherSpec *)&scenario->publishers.items[i];
        const Json *json = draft_entry(draft, "publishers", i);
        publisher->client.profile = read_profile(&profiles, json, NULL);
        if (publisher->client.profile) {
            read_defaults(reader, publisher->client.profile->publisher_defaults, json,
                          &PUBLISHER_TYPE, publisher);
        }
    }
    for (uint32_t i = 0; i < scenario->consumers.count; i++) {
        apply_to_consumer(&profiles, (ConsumerSpec *)&scenario->consumers.items[i],
                          draft_entry(draft, "consumers", i));
    }
    if (profiles.queues.count > scenario->queues.count) {
        const Json entries = json_end_list(reader->arena, &profiles.queue_entries);
        draft->json = json_keep(
            reader->arena, json_with(reader->arena, draft->json, json_keyed("queues", entries)));
        slice_keep(reader->arena, &scenario->queues, &profiles.queues);
    }
    array_free(&profiles.queues);
    array_free(&profiles.queue_entries);
    name_index_free(&profiles.queue_names);
    array_free(&profiles.files);
}

/* Steps. */

typedef struct {
    const JsonReader *reader;
    const ClientProfile *profile;
} StepChecker;

static void check_step(const Step *step, const Json *json, void *context) {
    const StepChecker *checker = context;
    const ClientProfile *profile = checker->profile;
    const char *name = step_kind_name(step->kind);
    if (word_list_find(profile->refuses, name)) {
        problem_error(checker->reader->problems, json,
                      "a handler of %s cannot \"%s\" with these settings; remove this step, or "
                      "choose a library as the client",
                      profile->title, name);
    } else if (profile->settles_itself && step_settles(step) &&
               (step->settle.multiple || (step->next && step->next->kind != STEP_RETURN))) {
        problem_error(checker->reader->problems, json,
                      "%s settles each delivery for you, so \"%s\" can only end the handler, and "
                      "takes no \"multiple\"; remove this step",
                      profile->title, name);
    }
}

static bool leaves_handler(const Step *step) {
    return step_settles(step) || step->kind == STEP_RETURN || step->kind == STEP_THROW;
}

/* Copies the steps, with the client's own around them and before each `return`. If the client acks
 * by itself, the user's ack is left out. A nack or a reject then stands for the exception that asks
 * the framework for it, so it ends the handler. */
static Steps surrounded(Arena *arena, const ClientProfile *profile, Steps steps, Steps before,
                        Steps after) {
    ARRAY(Step) out = {0};
    bool left = false;
    ARRAY_EACH (const Step, step, &before) {
        array_push(&out, *step);
    }
    ARRAY_EACH (const Step, step, &steps) {
        if (profile->settles_itself && step->kind == STEP_ACK) {
            continue;
        }
        for (uint32_t i = 0; step->kind == STEP_RETURN && !left && i < profile->after.count; i++) {
            array_push(&out, profile->after.items[i]);
        }
        array_push(&out, *step);
        INNER_LISTS_EACH (inner, array_last(&out)) {
            *(Steps *)inner = surrounded(arena, profile, *inner, (Steps){0}, (Steps){0});
        }
        left = leaves_handler(step);
    }
    for (uint32_t i = 0; !left && i < after.count; i++) {
        array_push(&out, after.items[i]);
    }
    Steps kept;
    slice_keep(arena, &kept, &out);
    return kept;
}

static void end_after_settling(const Step *step, const Json *json, void *context) {
    (void)json;
    (void)context;
    if (step_settles(step) && !step->by_client) {
        ((Step *)step)->next = NULL;
    }
}

static Steps with_client_steps(Arena *arena, const ClientProfile *profile, Steps steps,
                               Steps before) {
    const Steps all = surrounded(arena, profile, steps, before, profile->after);
    steps_link(all, NULL, NULL);
    if (profile->settles_itself) {
        steps_each(all, NULL, end_after_settling, NULL);
    }
    return all;
}

void consumer_add_client_steps(const JsonReader *reader, ConsumerSpec *consumer, const Json *json) {
    const ClientProfile *profile = consumer->client.profile;
    StepChecker checker = {reader, profile};
    steps_each(consumer->handler, json_get(json, "handler"), check_step, &checker);
    steps_each(consumer->on_error, json_get(json, "on_error"), check_step, &checker);
    steps_link(profile->uncaught, NULL, NULL);
    consumer->handler =
        with_client_steps(reader->arena, profile, consumer->handler, profile->before);
    consumer->on_error =
        consumer->on_error.count == 0
            ? profile->uncaught
            : with_client_steps(reader->arena, profile, consumer->on_error, (Steps){0});
}
