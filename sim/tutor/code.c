/* A template is lines of text with slots, <<like_this>>. A slot that has a line to itself takes a
 * block of lines, at that indentation. */
#include "tutor/code.h"

#include <ctype.h>
#include <string.h>

#include "tutor/fields.h"

typedef SLICE(CodeLine) Lines;
typedef ARRAY(CodeLine) LineBuffer;

/* A list of them ends with {0}. */
typedef struct {
    const char *name;
    const char *text;
    Lines block;
} Slot;

typedef struct {
    const Language *language;
    Arena *arena;
} Renderer;

static Lines keep_lines(const Renderer *renderer, LineBuffer *buffer) {
    Lines lines;
    slice_keep(renderer->arena, &lines, buffer);
    return lines;
}

/* The slot that `text` begins with, or NULL. */
static const Slot *slot_at(const char *text, const Slot *slots) {
    for (const Slot *slot = slots; slot && slot->name && starts_with(text, "<<"); slot++) {
        const size_t length = strlen(slot->name);
        if (strncmp(text + 2, slot->name, length) == 0 && starts_with(text + 2 + length, ">>")) {
            return slot;
        }
    }
    return NULL;
}

static const char *fill(const Renderer *renderer, const char *line, const Slot *slots) {
    Text text = {0};
    while (*line) {
        const Slot *slot = slot_at(line, slots);
        if (slot && slot->text) {
            text_add(&text, slot->text);
            line += strlen(slot->name) + strlen("<<>>");
        } else {
            text_add_bytes(&text, line++, 1);
        }
    }
    return text_keep(renderer->arena, &text);
}

static void add_template(const Renderer *renderer, LineBuffer *out, uint32_t template,
                         const Step *step, const Slot *slots) {
    const JsonItems lines = one_or_many(renderer->language->templates[template]);
    ARRAY_EACH (const Json, line, &lines) {
        const int indent = (int)strspn(line->text, " ");
        const Slot *slot = slot_at(line->text + indent, slots);
        if (!slot || slot->text) {
            array_push(out, (CodeLine){fill(renderer, line->text, slots), step});
            continue;
        }
        ARRAY_EACH (const CodeLine, inner, &slot->block) {
            const char *text = arena_format(renderer->arena, "%*s%s", indent, "", inner->text);
            array_push(out, (CodeLine){text, inner->step});
        }
    }
}

static const char *expression(const Renderer *renderer, Template template, const Slot *slots) {
    const char *text = renderer->language->templates[template]->text;
    return fill(renderer, text ? text : "", slots);
}

static const char *truth(const Renderer *renderer, bool value) {
    return expression(renderer, value ? TEMPLATE_TRUE : TEMPLATE_FALSE, NULL);
}

static const char *number(const Renderer *renderer, double value) {
    return arena_format(renderer->arena, "%.15g", value);
}

static const char *quoted(const Renderer *renderer, const char *string) {
    Text json = {0};
    Text text = {0};
    json_print_line(&(Json){JSON_STRING, .text = string}, &json);
    ARRAY_EACH (const char, character, &json) {
        text_add(&text, strchr(renderer->language->escaped, *character) ? "\\" : "");
        text_add_bytes(&text, character, 1);
    }
    array_free(&json);
    return text_keep(renderer->arena, &text);
}

static const char *identifier(const Renderer *renderer, const char *name) {
    const char *keywords = arena_format(renderer->arena, " %s ", renderer->language->reserved);
    const bool unfit = isdigit((unsigned char)*name) ||
                       strstr(keywords, arena_format(renderer->arena, " %s ", name));
    char *word = arena_format(renderer->arena, "%s%s", unfit ? "do_" : "", name);
    for (char *next = word; *next; next++) {
        if ((unsigned char)*next < 0x80 && !isalnum((unsigned char)*next)) {
            *next = '_';
        }
    }
    return word;
}

static void add_clause(const Renderer *renderer, Text *test, Template template, Want want,
                       const Slot *slots) {
    if (want == WANT_ANY) {
        return;
    }
    const char *clause = expression(renderer, template, slots);
    text_add(test, test->count ? expression(renderer, TEMPLATE_AND, NULL) : "");
    text_add(test, want == WANT_TRUE ? clause
                                     : expression(renderer, TEMPLATE_NOT,
                                                  (Slot[]){{"test", .text = clause}, {0}}));
}

static const char *test_text(const Renderer *renderer, const Test *test) {
    const Slot slots[] = {
        {"label", .text = quoted(renderer, test->label ? test->label : "")},
        {"chance", .text = number(renderer, test->chance)},
        {"deaths", .text = number(renderer, test->deaths)},
        {"header", .text = quoted(renderer, test->header ? test->header : "")},
        {"min", .text = number(renderer, (double)test->header_min)},
        {0},
    };
    Text text = {0};
    add_clause(renderer, &text, TEMPLATE_LABEL, test->label ? WANT_TRUE : WANT_ANY, slots);
    add_clause(renderer, &text, TEMPLATE_REDELIVERED, test->redelivered, slots);
    add_clause(renderer, &text, TEMPLATE_RECORDED, test->recorded, slots);
    add_clause(renderer, &text, TEMPLATE_CHANCE, test->chance < 1 ? WANT_TRUE : WANT_ANY, slots);
    add_clause(renderer, &text, TEMPLATE_DEATHS, test->deaths ? WANT_TRUE : WANT_ANY, slots);
    add_clause(renderer, &text, TEMPLATE_HEADER, test->header ? WANT_TRUE : WANT_ANY, slots);
    add_clause(renderer, &text, TEMPLATE_CLAIM, test->claim, slots);
    return text.count ? text_keep(renderer->arena, &text) : truth(renderer, true);
}

static const char *span_text(const Renderer *renderer, Span span) {
    if (span.kind == SPAN_UNIFORM) {
        return arena_format(renderer->arena, "%s to %s", time_describe(span.min_us).text,
                            time_describe(span.max_us).text);
    }
    return arena_format(renderer->arena, "%s%s", time_describe(span.mean_us).text,
                        span.kind == SPAN_EXPONENTIAL ? " on average" : "");
}

static void add_remark(const Renderer *renderer, LineBuffer *out, const char *remark) {
    array_push(
        out, (CodeLine){arena_format(renderer->arena, "%s %s", renderer->language->comment, remark),
                        NULL});
}

static Lines render_steps(const Renderer *renderer, Steps steps);

static void add_branch(const Renderer *renderer, LineBuffer *out, const Step *step) {
    const Slot slots[] = {
        {"test", .text = test_text(renderer, &step->branch.test)},
        {"then", .block = render_steps(renderer, step->branch.then)},
        {"else", .block = render_steps(renderer, step->branch.otherwise)},
        {0},
    };
    add_template(renderer, out, step->branch.otherwise.count ? TEMPLATE_IF_ELSE : STEP_IF, step,
                 slots);
}

static void add_publish(const Renderer *renderer, LineBuffer *out, const Step *step) {
    const Properties *properties = &step->publish.properties;
    const Slot slots[] = {
        {"exchange", .text = quoted(renderer, step->publish.exchange)},
        {"key", .text = quoted(renderer, properties->routing_key ? properties->routing_key : "")},
        {"header",
         .text = quoted(renderer, step->publish.increment ? step->publish.increment : "")},
        {0},
    };
    if (properties->expiration) {
        add_remark(
            renderer, out,
            arena_format(renderer->arena, "With expiration \"%s\":", properties->expiration));
    }
    if (step->publish.increment) {
        add_template(renderer, out, TEMPLATE_INCREMENT, step, slots);
    }
    add_template(renderer, out, STEP_PUBLISH, step, slots);
}

static void add_settlement(const Renderer *renderer, LineBuffer *out, const Step *step) {
    const Slot slots[] = {
        {"multiple", .text = truth(renderer, step->settle.multiple)},
        {"requeue", .text = truth(renderer, step->settle.requeue)},
        {0},
    };
    const bool acks_many = step->kind == STEP_ACK && step->settle.multiple;
    add_template(renderer, out, acks_many ? TEMPLATE_ACK_MULTIPLE : step->kind, step, slots);
}

static void add_step(const Renderer *renderer, LineBuffer *out, const Step *step) {
    Slot slots[2] = {0};
    uint32_t template = step->kind;
    switch (step->kind) {
    case STEP_IF:
        add_branch(renderer, out, step);
        return;
    case STEP_PUBLISH:
        add_publish(renderer, out, step);
        return;
    case STEP_ACK:
    case STEP_NACK:
    case STEP_REJECT:
        add_settlement(renderer, out, step);
        return;
    case STEP_WORK:
        slots[0] = (Slot){"time", .text = span_text(renderer, step->work)};
        break;
    case STEP_EFFECT:
        slots[0] = (Slot){"effect", .text = identifier(renderer, step->effect.name)};
        template = step->effect.once ? TEMPLATE_EFFECT_ONCE : template;
        break;
    case STEP_LOG:
        slots[0] = (Slot){"text", .text = quoted(renderer, step->log)};
        break;
    default:
        break;
    }
    add_template(renderer, out, template, step, slots);
}

static void add_unreachable(const Renderer *renderer, LineBuffer *out, Steps steps) {
    LineBuffer lines = {0};
    ARRAY_EACH (const Step, step, &steps) {
        add_step(renderer, &lines, step);
    }
    add_remark(renderer, out, "Never reached:");
    ARRAY_EACH (const CodeLine, line, &lines) {
        add_remark(renderer, out, line->text);
        array_last(out)->step = line->step;
    }
    array_free(&lines);
}

/* The first step after which a compiler sees no way on; NULL if there is none. */
static const Step *first_exit(Steps steps) {
    ARRAY_EACH (const Step, step, &steps) {
        if (step->kind == STEP_THROW || step->kind == STEP_RETURN ||
            (step->kind == STEP_IF && first_exit(step->branch.then) &&
             first_exit(step->branch.otherwise))) {
            return step;
        }
    }
    return NULL;
}

static Lines render_steps(const Renderer *renderer, Steps steps) {
    LineBuffer lines = {0};
    const Step *last = renderer->language->refuses_dead_code ? first_exit(steps) : NULL;
    const uint32_t live = last ? (uint32_t)(last - steps.items) + 1 : steps.count;
    for (uint32_t i = 0; i < live; i++) {
        add_step(renderer, &lines, &steps.items[i]);
    }
    if (live < steps.count) {
        add_unreachable(renderer, &lines, (Steps){steps.items + live, steps.count - live});
    }
    if (steps.count == 0) {
        add_template(renderer, &lines, TEMPLATE_NOTHING, NULL, NULL);
    }
    return keep_lines(renderer, &lines);
}

static bool is_throw(const Step *step) {
    return step->kind == STEP_THROW;
}

/* With no `on_error` the consumer goes on after a throw. Most clients would stop, or close the
 * channel, so the code that behaves this way catches the error and only logs it. */
static Lines render_body(const Renderer *renderer, const ConsumerSpec *consumer) {
    const Lines steps = render_steps(renderer, consumer->handler);
    if (consumer->on_error.count == 0 && !steps_any(consumer->handler, is_throw)) {
        return steps;
    }
    LineBuffer lines = {0};
    add_template(renderer, &lines, TEMPLATE_SWALLOW, NULL, NULL);
    const Lines swallow = keep_lines(renderer, &lines);
    const Slot slots[] = {
        {"steps", .block = steps},
        {"on_error",
         .block = consumer->on_error.count ? render_steps(renderer, consumer->on_error) : swallow},
        {0},
    };
    add_template(renderer, &lines, TEMPLATE_TRY, NULL, slots);
    return keep_lines(renderer, &lines);
}

static void add_request(const Renderer *renderer, LineBuffer *out, Method method, Request request) {
    const Slot slots[] = {
        {"count", .text = number(renderer, request.prefetch_count)},
        {"size", .text = number(renderer, request.prefetch_size)},
        {"global", .text = truth(renderer, request.global)},
        {"queue", .text = quoted(renderer, request.queue ? request.queue : "")},
        {"auto_ack", .text = truth(renderer, request.no_ack)},
        {0},
    };
    if (method == METHOD_BASIC_QOS) {
        const bool plain = !request.global && request.prefetch_size == 0;
        add_template(renderer, out, plain ? TEMPLATE_QOS : TEMPLATE_QOS_IN_FULL, NULL, slots);
    } else if (method == METHOD_BASIC_CONSUME) {
        add_template(renderer, out, TEMPLATE_CONSUME, NULL, slots);
    } else {
        add_remark(renderer, out, method_name(method));
    }
}

static void add_subscription(const Renderer *renderer, LineBuffer *out,
                             const ConsumerSpec *consumer) {
    ARRAY_EACH (const WireStep, step, &consumer->setup) {
        if (consumer->has_setup && step->op == WIRE_METHOD) {
            add_request(renderer, out, step->method, step->request);
        }
    }
    if (consumer->has_setup) {
        return;
    }
    if (consumer->prefetch) {
        add_request(renderer, out, METHOD_BASIC_QOS,
                    (Request){.prefetch_count = consumer->prefetch});
    }
    ARRAY_EACH (const char *const, queue, &consumer->queues) {
        add_request(renderer, out, METHOD_BASIC_CONSUME,
                    (Request){.queue = *queue, .no_ack = consumer->auto_ack});
    }
}

/* What a framework around the handler would do. */
static void add_surroundings(const Renderer *renderer, LineBuffer *out,
                             const ConsumerSpec *consumer) {
    Arena *arena = renderer->arena;
    if (consumer->concurrency > 1) {
        add_remark(renderer, out,
                   arena_format(arena, "%u of these run at once.", consumer->concurrency));
    }
    if (consumer->batch_size > 1) {
        add_remark(renderer, out,
                   arena_format(arena, "Runs once for a batch of %u.", consumer->batch_size));
    }
    if (consumer->handler_timeout_us != NEVER) {
        add_remark(renderer, out,
                   arena_format(arena, "Made to throw after %s.",
                                time_describe(consumer->handler_timeout_us).text));
    }
}

void code_render(Code *code, const Language *language, const ConsumerSpec *consumer) {
    code_free(code);
    const Renderer renderer = {language, &code->arena};
    LineBuffer lines = {0};
    add_surroundings(&renderer, &lines, consumer);
    add_template(&renderer, &lines, TEMPLATE_HANDLER, NULL,
                 (Slot[]){{"body", .block = render_body(&renderer, consumer)}, {0}});
    add_subscription(&renderer, &lines, consumer);
    if (consumer->client.reconnect_after_us != NEVER) {
        add_remark(&renderer, &lines,
                   arena_format(&code->arena, "Subscribes again %s after a close or a cancel.",
                                time_describe(consumer->client.reconnect_after_us).text));
    }
    ARRAY_EACH (const CodeLine, line, &lines) {
        array_push(&code->lines, *line);
    }
    array_free(&lines);
}

void code_free(Code *code) {
    array_free(&code->lines);
    arena_free(&code->arena);
    *code = (Code){0};
}
