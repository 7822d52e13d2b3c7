/* Generates the code of a handler's steps. world/consumer/ defines what each step does. */
#include "tutor/codegen/code_parts.h"
#include "tutor/codegen/literal.h"

typedef struct {
    const TemplateRenderer *renderer;
    const ConsumerSpec *consumer;
    const ConsumerInstance *instance;
    Identifiers identifiers;
    bool has_sent;   /* a step above sends a frame */
    bool in_comment; /* these steps are never reached */
} StepWriter;

static CodeBlock render_steps(StepWriter *writer, Steps steps);
static const Step *first_exit(Steps steps);

static void add_operand(const TemplateRenderer *renderer, Text *test, const char *operand) {
    text_add(test, test->count ? template_text(renderer, "and", NULL) : "");
    text_add(test, operand);
}

static void add_clause(const TemplateRenderer *renderer, Text *test, const char *name,
                       OptionalBool wanted, const TemplateSlot *slots) {
    if (wanted == OPTIONAL_UNSET) {
        return;
    }
    const char *clause = template_text(renderer, name, slots);
    if (wanted == OPTIONAL_FALSE) {
        clause = template_with(renderer, "not", "test", clause);
    }
    add_operand(renderer, test, clause);
}

/* The claim comes last, because it writes to the inbox. Returns "" if nothing is tested. */
static const char *delivery_test(const TemplateRenderer *renderer, const BranchCondition *test) {
    const TemplateSlot slots[] = {
        {"text", .text = literal_string(renderer, test->label)},
        {"count", .text = literal_integer(renderer, test->deaths)},
        {"name", .text = literal_string(renderer, test->header)},
        {"min", .text = literal_integer(renderer, test->header_min)},
        {"seconds", .text = test->age_us == NEVER ? NULL : literal_seconds(renderer, test->age_us)},
        {0},
    };
    Text text = {0};
    add_clause(renderer, &text, "label", test->label ? OPTIONAL_TRUE : OPTIONAL_UNSET, slots);
    add_clause(renderer, &text, "redelivered", test->redelivered, slots);
    add_clause(renderer, &text, "recorded", test->recorded, slots);
    add_clause(renderer, &text, "deaths", test->deaths ? OPTIONAL_TRUE : OPTIONAL_UNSET, slots);
    add_clause(renderer, &text, "header", test->header ? OPTIONAL_TRUE : OPTIONAL_UNSET, slots);
    add_clause(renderer, &text, "age", test->age_us != NEVER ? OPTIONAL_TRUE : OPTIONAL_UNSET,
               slots);
    add_clause(renderer, &text, "claim", test->claim, slots);
    return text_keep(renderer->arena, &text);
}

/* The chance is drawn first, and only once for a batch. The other tests run on every delivery of a
 * batch, and are true if they are true for any delivery. */
static const char *test_text(const StepWriter *writer, const BranchCondition *test) {
    const TemplateRenderer *renderer = writer->renderer;
    const char *each = delivery_test(renderer, test);
    const TemplateSlot slots[] = {
        {"share", .text = literal_number(renderer, test->chance)},
        {"test", .text = each},
        slot_flag(renderer, "uses_inbox",
                  test->recorded != OPTIONAL_UNSET || test->claim != OPTIONAL_UNSET),
        {0},
    };
    Text text = {0};
    add_clause(renderer, &text, "chance", test->chance < 1 ? OPTIONAL_TRUE : OPTIONAL_UNSET, slots);
    if (*each) {
        add_operand(renderer, &text,
                    writer->consumer->batch_size > 1 ? template_text(renderer, "any", slots)
                                                     : each);
    }
    return text.count ? text_keep(renderer->arena, &text) : template_text(renderer, "true", NULL);
}

static void add_branch(StepWriter *writer, CodeLines *out, const Step *step) {
    const CodeBlock then = render_steps(writer, step->branch.then);
    const TemplateSlot slots[] = {
        {"test", .text = test_text(writer, &step->branch.test)},
        {"then", .block = then},
        {"otherwise", .block = render_steps(writer, step->branch.otherwise)},
        slot_flag(writer->renderer, "has_else", step->branch.otherwise.count > 0),
        {0},
    };
    template_add(writer->renderer, out, "if", step, slots);
}

static const char *time_text(const TemplateRenderer *renderer, TimeDistribution time) {
    if (time.kind == DISTRIBUTION_UNIFORM) {
        return arena_format(renderer->arena, "%s to %s", time_describe(time.min_us).text,
                            time_describe(time.max_us).text);
    }
    return arena_format(renderer->arena, "%s%s", time_describe(time.mean_us).text,
                        time.kind == DISTRIBUTION_EXPONENTIAL ? " on average" : "");
}

static Micros mean_us(TimeDistribution time) {
    return time.kind == DISTRIBUTION_UNIFORM ? (time.min_us + time.max_us) / 2 : time.mean_us;
}

static void add_settlement(const StepWriter *writer, CodeLines *out, const Step *step) {
    const TemplateRenderer *renderer = writer->renderer;
    const ConsumerSpec *consumer = writer->consumer;
    const TemplateSlot slots[] = {
        slot_flag(renderer, "multiple", step->settle.multiple),
        slot_flag(renderer, "requeue", step->settle.requeue),
        slot_flag(renderer, "last_of_batch", step->settle.multiple && consumer->batch_size > 1),
        slot_flag(renderer, "new_channel",
                  consumer->stale_acks == STALE_ACKS_SEND &&
                      consumer->client.reconnect_after_us != NEVER),
        {0},
    };
    template_add(renderer, out, step_kind_name(step->kind), step, slots);
}

static void add_effect(StepWriter *writer, CodeLines *out, const Step *step) {
    const TemplateRenderer *renderer = writer->renderer;
    const char *function = identifier_for(renderer, &writer->identifiers, step->effect.name);
    const TemplateSlot slots[] = {
        {"function", .text = function},
        {"name", .text = literal_string(renderer, step->effect.name)},
        slot_flag(renderer, "once", step->effect.once),
        {"relay", .text = literal_string(renderer, step->effect.relay_name)},
        slot_flag(renderer, "renamed", !identifier_is_clear(function, step->effect.name)),
        {0},
    };
    const char *template = step->effect.idempotency_key ? "effect_with_key"
                           : step->effect.outbox        ? "effect_with_outbox"
                           : step->effect.once          ? "effect_once"
                                                        : "effect";
    template_add(renderer, out, template, step, slots);
}

static bool ends_handler(const Step *step) {
    return step->kind == STEP_RETURN || step->kind == STEP_CLOSE_CHANNEL;
}

/* `level` keeps the variables of one retry apart from those of the retries around it. */
static void add_retry(StepWriter *writer, CodeLines *out, const Step *step) {
    const TemplateRenderer *renderer = writer->renderer;
    const uint32_t depth = step->retry.depth;
    const TemplateSlot slots[] = {
        {"steps", .block = render_steps(writer, step->retry.steps)},
        {"attempts", .text = literal_integer(renderer, step->retry.attempts)},
        {"level", .text = depth ? literal_integer(renderer, depth + 1) : ""},
        {"seconds", literal_seconds(renderer, step->retry.wait_us),
         .is_false = step->retry.wait_us == 0},
        {"ms", .text = literal_ms(renderer, step->retry.wait_us)},
        {"factor", literal_number(renderer, step->retry.factor),
         .is_false = step->retry.factor == 1},
        slot_flag(renderer, "exits", first_exit(step->retry.steps) != NULL),
        slot_flag(renderer, "returns", steps_any(step->retry.steps, ends_handler)),
        {0},
    };
    template_add(renderer, out, "retry", step, slots);
}

static void add_pause(const StepWriter *writer, CodeLines *out, const Step *step) {
    const TemplateRenderer *renderer = writer->renderer;
    const TemplateSlot slots[] = {
        {"cancels", .block = code_cancels(renderer, writer->instance, step)},
        {"seconds", .text = literal_seconds(renderer, step->pause_us)},
        {"ms", .text = literal_ms(renderer, step->pause_us)},
        {0},
    };
    template_add(renderer, out, "pause", step, slots);
}

static void add_statement(StepWriter *writer, CodeLines *out, const Step *step) {
    const TemplateRenderer *renderer = writer->renderer;
    TemplateSlot slots[4] = {0};
    switch (step->kind) {
    case STEP_IF:
        add_branch(writer, out, step);
        return;
    case STEP_RETRY:
        add_retry(writer, out, step);
        return;
    case STEP_PAUSE:
        add_pause(writer, out, step);
        return;
    case STEP_EFFECT:
        add_effect(writer, out, step);
        return;
    case STEP_PUBLISH:
        code_add_publish(renderer, out, step->publish.exchange, &step->publish.properties, step);
        writer->has_sent = true;
        return;
    case STEP_ACK:
    case STEP_NACK:
    case STEP_REJECT:
        add_settlement(writer, out, step);
        writer->has_sent = true;
        return;
    case STEP_WORK:
        slots[0] = (TemplateSlot){"time", .text = time_text(renderer, step->work)};
        slots[1] = (TemplateSlot){"ms", .text = literal_ms(renderer, mean_us(step->work))};
        slots[2] =
            (TemplateSlot){"seconds", .text = literal_seconds(renderer, mean_us(step->work))};
        break;
    case STEP_LOG:
        slots[0] = (TemplateSlot){"text", .text = literal_string(renderer, step->log)};
        break;
    case STEP_CRASH:
        slots[0] = slot_flag(renderer, "has_sent", writer->has_sent);
        break;
    case STEP_RECORD:
    case STEP_THROW:
    case STEP_RETURN:
    case STEP_HANG:
    case STEP_CLOSE_CHANNEL:
    case STEP_KIND_COUNT:
        break;
    }
    template_add(renderer, out, step_kind_name(step->kind), step, slots);
}

/* A settlement with `multiple` is sent once for a batch, with the last tag. */
static bool acts_on_each_delivery(const Step *step) {
    const StepKind kind = step->kind;
    if (kind == STEP_ACK || kind == STEP_NACK || kind == STEP_REJECT) {
        return !step->settle.multiple;
    }
    return kind == STEP_EFFECT || kind == STEP_RECORD || kind == STEP_PUBLISH;
}

static void add_step(StepWriter *writer, CodeLines *out, const Step *step) {
    if (step->by_client) {
        if (step->kind == STEP_ACK) {
            const bool first = step == writer->consumer->handler.items && step->next;
            comment_add(writer->renderer, out,
                        first ? "%s has already acked." : "%s acks when this returns.",
                        writer->consumer->client.profile->title);
            array_last(out)->step = step;
        }
        return;
    }
    if (writer->consumer->batch_size == 1 || !acts_on_each_delivery(step)) {
        add_statement(writer, out, step);
        return;
    }
    CodeLines lines = {0};
    add_statement(writer, &lines, step);
    template_add(writer->renderer, out, "each", step,
                 (TemplateSlot[]){{"body", .block = block_keep(writer->renderer, &lines)}, {0}});
}

static void add_unreachable(StepWriter *writer, CodeLines *out, Steps steps) {
    writer->in_comment = true;
    const CodeBlock block = render_steps(writer, steps);
    writer->in_comment = false;
    comment_add(writer->renderer, out, "Never reached:");
    ARRAY_EACH (const CodeLine, line, &block) {
        comment_add(writer->renderer, out, "%s", line->text);
        array_last(out)->step = line->step;
    }
}

/* Returns the first step that makes the following code unreachable for a compiler, or NULL. */
static const Step *first_exit(Steps steps) {
    ARRAY_EACH (const Step, step, &steps) {
        if (step->kind == STEP_THROW || ends_handler(step) ||
            (step->kind == STEP_IF && first_exit(step->branch.then) &&
             first_exit(step->branch.otherwise))) {
            return step;
        }
    }
    return NULL;
}

static bool is_users(const Step *step) {
    return !step->by_client;
}

static CodeBlock render_steps(StepWriter *writer, Steps steps) {
    const TemplateRenderer *renderer = writer->renderer;
    CodeLines lines = {0};
    const Step *last =
        renderer->language->refuses_dead_code && !writer->in_comment ? first_exit(steps) : NULL;
    const uint32_t live = last ? (uint32_t)(last - steps.items) + 1 : steps.count;
    for (uint32_t i = 0; i < live; i++) {
        add_step(writer, &lines, &steps.items[i]);
    }
    if (live < steps.count) {
        add_unreachable(writer, &lines, (Steps){steps.items + live, steps.count - live});
    }
    if (!steps_any(steps, is_users)) {
        template_add(renderer, &lines, "nothing", NULL, NULL);
    }
    return block_keep(renderer, &lines);
}

static CodeBlock render_block(const TemplateRenderer *renderer, const char *name,
                              const TemplateSlot *slots) {
    CodeLines lines = {0};
    template_add(renderer, &lines, name, NULL, slots);
    return block_keep(renderer, &lines);
}

static CodeBlock render_try(const TemplateRenderer *renderer, CodeBlock steps, CodeBlock on_error) {
    return render_block(
        renderer, "try",
        (TemplateSlot[]){{"steps", .block = steps}, {"on_error", .block = on_error}, {0}});
}

static bool can_throw(const Step *step) {
    return step->kind == STEP_THROW || step_awaits_confirm(step);
}

/* A consumer with no `client` goes on after an error that nothing handles. Most clients would stop,
 * or close the channel, so its code catches such an error and only logs it. */
CodeBlock code_steps(const TemplateRenderer *renderer, const ConsumerInstance *instance) {
    const ConsumerSpec *consumer = instance->spec;
    StepWriter writer = {renderer, consumer, instance, .has_sent = false};
    if (consumer->by_hand) {
        return render_steps(&writer, (Steps){0});
    }
    CodeBlock block = render_steps(&writer, consumer->handler);
    bool throws = steps_any(consumer->handler, can_throw) || consumer->handler_timeout_us != NEVER;
    if (consumer->written_on_error.count > 0) {
        block = render_try(renderer, block, render_steps(&writer, consumer->on_error));
        throws = steps_any(consumer->on_error, can_throw);
    }
    identifiers_free(&writer.identifiers);
    return throws && !consumer->client.profile
               ? render_try(renderer, block, render_block(renderer, "swallow", NULL))
               : block;
}
