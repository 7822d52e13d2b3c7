#include "tutor/codegen/client_program.h"

#include "base/memory.h"
#include "platform/file.h"
#include "tutor/codegen/code_parts.h"
#include "tutor/codegen/literal.h"

#define TEMPLATE_ENDING ".in"

/* Adds each template of the folder under the name of the file that it makes. `only` is NULL, or the
 * one name to add. */
static bool load_templates(Arena *arena, const char *folder, const char *only, JsonArray *out,
                           Problems *problems) {
    Paths paths = {0};
    bool loaded = folder_list(arena, folder, &paths, problems);
    ARRAY_EACH (const char *const, path, &paths) {
        const char *name = path_name(*path);
        const char *ending = strrchr(name, '.');
        if (ending && strcmp(ending, TEMPLATE_ENDING) == 0 && (!only || starts_with(name, only))) {
            Text text = {0};
            loaded &= file_read(*path, MAX_FILE_BYTES, &text, problems);
            json_add(out, arena_format(arena, "%.*s", (int)(ending - name), name),
                     json_string(text_keep(arena, &text)));
        }
    }
    return loaded;
}

/* The steps come in the order in which code_steps names their functions. */
static void add_effect_functions(const TemplateRenderer *renderer, CodeLines *out,
                                 Identifiers *identifiers, Steps steps) {
    ARRAY_EACH (const Step, step, &steps) {
        if (step->kind == STEP_EFFECT &&
            !name_index_find(&identifiers->effects, NAME_KIND_EFFECT, step->effect.name)) {
            const TemplateSlot slots[] = {
                {"function", .text = identifier_for(renderer, identifiers, step->effect.name)},
                {"name", .text = literal_string(renderer, step->effect.name)},
                {0},
            };
            template_add(renderer, out, "effect_function", NULL, slots);
        }
        INNER_LISTS_EACH (inner, step) {
            add_effect_functions(renderer, out, identifiers, *inner);
        }
    }
}

static CodeBlock effect_functions(const TemplateRenderer *renderer, const ConsumerSpec *consumer) {
    CodeLines lines = {0};
    Identifiers identifiers = {0};
    add_effect_functions(renderer, &lines, &identifiers, consumer->handler);
    add_effect_functions(renderer, &lines, &identifiers, consumer->on_error);
    identifiers_free(&identifiers);
    return block_keep(renderer, &lines);
}

static bool draws_chance(const Step *step) {
    return step->kind == STEP_IF && step->branch.test.chance < 1;
}

static bool tests_age(const Step *step) {
    return step->kind == STEP_IF && step->branch.test.age_us != NEVER;
}

static bool backs_off(const Step *step) {
    return step->kind == STEP_RETRY && step->retry.wait_us > 0 && step->retry.factor != 1;
}

static bool writes_outbox(const Step *step) {
    return step->kind == STEP_EFFECT && step->effect.outbox;
}

static bool is_transaction(const Step *step) {
    return writes_outbox(step) ||
           (step->kind == STEP_EFFECT && step->effect.once && !step->effect.idempotency_key);
}

static bool publishes(const Step *step) {
    return step->kind == STEP_PUBLISH;
}

static TemplateSlot step_flag(const TemplateRenderer *renderer, const char *name,
                              const ConsumerSpec *consumer, bool (*test)(const Step *step)) {
    return slot_flag(renderer, name, !consumer->by_hand && consumer_any_step(consumer, test));
}

static const TemplateSlot *program_slots(const TemplateRenderer *renderer,
                                         const ConsumerInstance *instance) {
    const ConsumerSpec *consumer = instance->spec;
    const ClientSpec *client = &consumer->client;
    const Micros reconnect_us =
        client->reconnect_after_us == NEVER ? 0 : client->reconnect_after_us;
    CodeLines code = {0};
    code_add_consumer(renderer, &code, instance);
    const TemplateSlot slots[] = {
        {"code", .block = block_keep(renderer, &code)},
        {"effects", .block = effect_functions(renderer, consumer)},
        {"cancels", .block = code_cancels(renderer, instance, NULL)},
        {"subscriptions", .block = code_subscriptions(renderer, instance)},
        {"heartbeat_seconds",
         .text = literal_integer(renderer, (client->heartbeat_us + SECOND - 1) / SECOND)},
        {"reconnect_seconds", .text = literal_seconds(renderer, reconnect_us)},
        {"reconnect_ms", .text = literal_ms(renderer, reconnect_us)},
        slot_flag(renderer, "has_tables",
                  consumer->has_setup || consumer->arguments.count > 0 ||
                      consumer_any_step(consumer, publishes)),
        step_flag(renderer, "pauses", consumer, step_pauses),
        step_flag(renderer, "has_chance", consumer, draws_chance),
        step_flag(renderer, "has_backoff", consumer, backs_off),
        step_flag(renderer, "transactions", consumer, is_transaction),
        {0},
    };
    return arena_copy(renderer->arena, slots, sizeof slots);
}

static const char *render_file(const TemplateRenderer *renderer, const char *name,
                               const TemplateSlot *slots) {
    CodeLines lines = {0};
    template_add(renderer, &lines, name, NULL, slots);
    Text text = {0};
    ARRAY_EACH (const CodeLine, line, &lines) {
        const bool blank = line->text[strspn(line->text, " ")] == '\0';
        if (!blank || line != array_last(&lines)) {
            text_format(&text, "%s\n", blank ? "" : line->text);
        }
    }
    array_free(&lines);
    return text_keep(renderer->arena, &text);
}

static void list_left_out(Arena *arena, const Language *language, const ConsumerSpec *consumer,
                          ClientProgram *out) {
    const struct {
        const char *key;
        bool is_set;
    } keys[] = {
        {"concurrency", consumer->concurrency > 1 && language->program.runs_one_handler},
        {"handler_timeout", consumer->handler_timeout_us != NEVER},
        {"buffer_limit", consumer->buffer_limit > 0},
        {"connection", consumer->client.connection != NULL},
        {"by_hand", consumer->by_hand},
        {"age", consumer_any_step(consumer, tests_age)},
        {"outbox", consumer_any_step(consumer, writes_outbox)},
    };
    ARRAY(const char *) left_out = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].is_set) {
            array_push(&left_out, keys[i].key);
        }
    }
    slice_keep(arena, &out->left_out, &left_out);
}

bool program_generate(Arena *arena, const char *folder, const Language *language,
                      const ConsumerInstance *instance, ClientProgram *out, Problems *problems) {
    JsonArray members = {0};
    Problems failure = {0};
    const char *path = arena_format(arena, "%s/programs/%s", folder, language->id);
    bool loaded = load_templates(arena, path, NULL, &members, &failure);
    if (loaded && language->extends && language->program.shared_file) {
        path = arena_format(arena, "%s/programs/%s", folder, language->extends);
        loaded = load_templates(arena, path, language->program.shared_file, &members, &failure);
    }
    const Json templates = json_end_object(arena, &members);
    if (loaded) {
        const TemplateRenderer renderer = code_renderer(
            arena, language_with_templates(arena, language, &templates), instance, true);
        const TemplateSlot *slots = program_slots(&renderer, instance);
        ARRAY(SourceFile) files = {0};
        ARRAY_EACH (const Json, template, &templates.children) {
            array_push(&files,
                       (SourceFile){template->key, render_file(&renderer, template->key, slots)});
        }
        slice_keep(arena, &out->files, &files);
        list_left_out(arena, language, instance->spec, out);
    } else {
        problem_add(problems, "cannot read the templates in %s: %s", path,
                    problems_first(&failure));
    }
    problems_free(&failure);
    return loaded;
}
