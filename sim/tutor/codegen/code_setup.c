/* Generates the code for the methods that a consumer sends: its setup, and a publish. */
#include "tutor/codegen/code_parts.h"
#include "tutor/codegen/literal.h"

/* As in world/clients/message_content.c, a copy is persistent unless the step says otherwise, and
 * does not keep the delivery's priority or expiration. */
void code_add_publish(const TemplateRenderer *renderer, CodeLines *out, const char *exchange,
                      const MessageProperties *properties, const Step *step) {
    const TableLiteral headers =
        literal_table(renderer, properties->headers, step ? step->publish.increment : NULL);
    const bool has_priority = properties->priority != PRIORITY_UNSET;
    const TemplateSlot slots[] = {
        {"exchange", .text = literal_string(renderer, exchange)},
        {"routing_key", .text = literal_string(renderer, properties->routing_key)},
        {"text", .text = literal_string(renderer, properties->label)},
        {"expiration", .text = literal_string(renderer, properties->expiration)},
        {"priority", .text = has_priority ? literal_integer(renderer, properties->priority) : NULL},
        {"headers", .text = headers.whole},
        {"entries", .text = headers.entries},
        slot_flag(renderer, "persistent", properties->persistent != OPTIONAL_FALSE),
        slot_flag(renderer, "mandatory", properties->mandatory == OPTIONAL_TRUE),
        slot_flag(renderer, "confirm", step && step->publish.confirm),
        slot_flag(renderer, "copy", step != NULL),
        {0},
    };
    template_add(renderer, out, step ? step_kind_name(STEP_PUBLISH) : "basic.publish", step, slots);
}

static void add_own_publish(const TemplateRenderer *renderer, CodeLines *out,
                            const WireStep *step) {
    const Content *content = &step->content;
    const MessageProperties properties = {
        .routing_key = content->routing_key,
        .label = content->body,
        .expiration = content->expiration,
        .headers = content->headers,
        .priority = content->priority,
        .persistent = content->persistent ? OPTIONAL_TRUE : OPTIONAL_FALSE,
        .mandatory = step->mandatory ? OPTIONAL_TRUE : OPTIONAL_FALSE,
    };
    code_add_publish(renderer, out, content->exchange, &properties, NULL);
}

static void add_method(const TemplateRenderer *renderer, CodeLines *out, const WireStep *step,
                       bool shows_tag) {
    const MethodArguments *request = &step->request;
    const uint32_t size = request->prefetch_size;
    const TemplateSlot slots[] = {
        {"queue", .text = literal_string(renderer, request->queue)},
        {"exchange", .text = literal_string(renderer, request->exchange)},
        {"destination", .text = literal_string(renderer, request->destination)},
        {"type", .text = literal_string(renderer, request->type)},
        {"routing_key", .text = literal_string(renderer, request->routing_key)},
        {"consumer_tag",
         .text = shows_tag ? literal_string(renderer, request->consumer_tag) : NULL},
        {"arguments", .text = literal_table(renderer, request->arguments, NULL).whole},
        {"count", .text = literal_integer(renderer, request->prefetch_count)},
        {"size", literal_integer(renderer, size), .is_false = size == 0},
        {"delivery_tag", .text = literal_integer(renderer, (int64_t)step->settlement.delivery_tag)},
        slot_flag(renderer, "over_32_bits", size > INT32_MAX),
        slot_flag(renderer, "global", request->global),
        slot_flag(renderer, "durable", request->durable),
        slot_flag(renderer, "passive", request->passive),
        slot_flag(renderer, "exclusive", request->exclusive),
        slot_flag(renderer, "auto_delete", request->auto_delete),
        slot_flag(renderer, "internal", request->internal),
        slot_flag(renderer, "auto_ack", request->no_ack),
        slot_flag(renderer, "multiple", step->settlement.multiple),
        slot_flag(renderer, "requeue", step->settlement.requeue),
        {0},
    };
    template_add(renderer, out, method_name(step->method), NULL, slots);
}

static void add_wait(const TemplateRenderer *renderer, CodeLines *out, Micros wait_us) {
    const TemplateSlot slots[] = {
        {"seconds", .text = literal_seconds(renderer, wait_us)},
        {"ms", .text = literal_ms(renderer, wait_us)},
        {0},
    };
    template_add(renderer, out, "wait", NULL, slots);
}

uint32_t setup_count(WireSteps setup, Method method) {
    uint32_t count = 0;
    ARRAY_EACH (const WireStep, step, &setup) {
        count += step->op == WIRE_METHOD && step->method == method;
    }
    return count;
}

CodeBlock code_cancels(const TemplateRenderer *renderer, const ConsumerInstance *instance,
                       const Step *step) {
    CodeLines lines = {0};
    ARRAY_EACH (const WireStep, sent, &instance->setup) {
        if (sent->op == WIRE_METHOD && sent->method == METHOD_BASIC_CONSUME) {
            template_add(
                renderer, &lines, method_name(METHOD_BASIC_CANCEL), step,
                (TemplateSlot[]){
                    {"consumer_tag", .text = literal_string(renderer, sent->request.consumer_tag)},
                    {0}});
        }
    }
    return block_keep(renderer, &lines);
}

CodeBlock code_subscriptions(const TemplateRenderer *renderer, const ConsumerInstance *instance) {
    CodeLines lines = {0};
    ARRAY_EACH (const WireStep, sent, &instance->setup) {
        if (sent->op == WIRE_METHOD && sent->method == METHOD_BASIC_CONSUME) {
            add_method(renderer, &lines, sent, true);
        }
    }
    return block_keep(renderer, &lines);
}

bool step_pauses(const Step *step) {
    return step->kind == STEP_PAUSE;
}

/* A consumer tag is shown if the file gives it, or if a cancel may need it. */
void code_add_setup(const TemplateRenderer *renderer, CodeLines *out,
                    const ConsumerInstance *instance) {
    const ConsumerSpec *consumer = instance->spec;
    const bool needs_tags = setup_count(instance->setup, METHOD_BASIC_CANCEL) > 0 ||
                            consumer_any_step(consumer, step_pauses) || renderer->in_program;
    for (uint32_t i = 0; i < instance->setup.count; i++) {
        const WireStep *step = &instance->setup.items[i];
        if (step->op == WIRE_WAIT) {
            add_wait(renderer, out, step->wait_us);
        } else if (step->op == WIRE_CONNECTION_DROP) {
            comment_add(renderer, out, "The network resets the connection here.");
        } else if (step->method == METHOD_BASIC_PUBLISH) {
            add_own_publish(renderer, out, step);
        } else {
            const bool given = consumer->has_setup && consumer->setup.items[i].request.consumer_tag;
            add_method(renderer, out, step, needs_tags || given);
        }
    }
}
