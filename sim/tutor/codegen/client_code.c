#include "tutor/codegen/client_code.h"

#include "base/min_max.h"
#include "scenario/reader/draft.h"
#include "tutor/codegen/code_parts.h"
#include "tutor/codegen/literal.h"

/* Returns the longest time that the steps can take. Random work counts as its maximum or mean. */
static Micros longest_us(Steps steps) {
    Micros total_us = 0;
    ARRAY_EACH (const Step, step, &steps) {
        if (step->kind == STEP_WORK) {
            total_us +=
                step->work.kind == DISTRIBUTION_UNIFORM ? step->work.max_us : step->work.mean_us;
        } else if (step->kind == STEP_HANG) {
            total_us = LONGEST_TIME;
        } else if (step->kind == STEP_IF) {
            const Micros then_us = longest_us(step->branch.then);
            const Micros else_us = longest_us(step->branch.otherwise);
            total_us += MAX(then_us, else_us);
        } else if (step->kind == STEP_RETRY) {
            const Micros last_wait_us = retry_wait_us(step, MAX(step->retry.attempts - 1, 1));
            const double each_us =
                (double)(longest_us(step->retry.steps) + MAX(step->retry.wait_us, last_wait_us));
            total_us += (Micros)MIN(each_us * step->retry.attempts, (double)LONGEST_TIME);
        }
        total_us = MIN(total_us, LONGEST_TIME);
    }
    return total_us;
}

/* In the model, heartbeats continue during the work. Some clients need extra code for that, but
 * only if the handler can run for as long as the heartbeat timeout. */
static bool needs_heartbeats(const ConsumerSpec *consumer) {
    const Micros heartbeat_us = consumer->client.heartbeat_us;
    return !consumer->work_blocks_heartbeats && !consumer->by_hand && heartbeat_us > 0 &&
           longest_us(consumer->handler) + longest_us(consumer->on_error) >= heartbeat_us;
}

/* Adds comments about what a framework around the handler would do. */
static void add_handler_notes(const TemplateRenderer *renderer, CodeLines *out,
                              const ConsumerSpec *consumer) {
    if (consumer->by_hand) {
        comment_add(renderer, out, "No handler runs. You settle each delivery by hand.");
    }
    if (consumer->concurrency > 1 && consumer->concurrency < MAX_CONCURRENCY) {
        comment_add(renderer, out, "Up to %u of these handlers run at once.",
                    consumer->concurrency);
    }
    if (consumer->concurrency > 1 && renderer->language->client->one_handler) {
        comment_add(renderer, out, "That needs threads of your own, which are not shown.");
    }
    if (consumer->handler_timeout_us != NEVER) {
        comment_add(renderer, out, "A timeout makes the handler throw after %s.",
                    time_describe(consumer->handler_timeout_us).text);
    }
}

/* Whether the user's code must do that, and not its library. */
static bool reconnects_itself(const ClientSpec *client) {
    return client->profile ? client->profile->own_recovery : client->reconnect_after_us != NEVER;
}

static Micros usual_heartbeat_us(const TemplateRenderer *renderer, const ClientSpec *client) {
    const Json *own =
        client->profile ? json_get(client->profile->consumer_defaults, "heartbeat") : NULL;
    Micros heartbeat_us = ((ClientSpec)CLIENT_DEFAULTS).heartbeat_us;
    if (own) {
        json_read(QUIET_READER(renderer->arena), own, &TIME_TYPE, &heartbeat_us);
    }
    return heartbeat_us;
}

static void add_connection_notes(const TemplateRenderer *renderer, CodeLines *out,
                                 const ConsumerSpec *consumer) {
    const ClientSpec *client = &consumer->client;
    const bool is_usual = client->heartbeat_us == usual_heartbeat_us(renderer, client);
    if (!is_usual && client->heartbeat_us == 0) {
        comment_add(renderer, out, "Heartbeats are turned off.");
    } else if (!is_usual) {
        comment_add(renderer, out, "The heartbeat timeout is %s.",
                    time_describe(client->heartbeat_us).text);
    }
    if (!client_can_get_heartbeat(renderer->language->client, client->heartbeat_us)) {
        comment_add(renderer, out, "With this client, rabbitmq.conf must set that too.");
    }
    if (client->connection) {
        comment_add(renderer, out, "It shares the connection %s.",
                    literal_string(renderer, client->connection));
    }
    if (reconnects_itself(client)) {
        comment_add(renderer, out, "It subscribes again %s after a close or a cancel.",
                    time_describe(client->reconnect_after_us).text);
    }
    if (reconnects_itself(client) && consumer->stale_acks == STALE_ACKS_DROP &&
        !consumer->auto_ack) {
        comment_add(renderer, out, "It drops an ack whose channel has closed.");
    }
}

static void add_process_notes(const TemplateRenderer *renderer, CodeLines *out,
                              const ConsumerSpec *consumer) {
    if (!consumer->client.profile) {
        comment_add(renderer, out, "No client is set. A real %s may act differently.",
                    renderer->language->client->title);
    }
    if (consumer->instances > 1) {
        comment_add(renderer, out, "%u processes run this code.", consumer->instances);
    }
    if (consumer->buffer_limit > 0) {
        comment_add(renderer, out, "It runs out of memory above %u deliver%s.",
                    consumer->buffer_limit, consumer->buffer_limit == 1 ? "y" : "ies");
    }
    if (consumer->client.restart_after_us != NEVER) {
        comment_add(renderer, out, "The process starts again %s after it ends.",
                    time_describe(consumer->client.restart_after_us).text);
    }
}

TemplateRenderer code_renderer(Arena *arena, const Language *language,
                               const ConsumerInstance *instance, bool in_program) {
    const ConsumerSpec *consumer = instance->spec;
    const bool batches = consumer->batch_size > 1;
    const Micros flush_us = batches ? consumer->flush_after_us : NEVER;
    TemplateRenderer renderer = {language, arena, NULL, in_program};
    const uint32_t sources = setup_count(instance->setup, METHOD_BASIC_CONSUME) +
                             setup_count(instance->setup, METHOD_BASIC_GET);
    const TemplateSlot shared[] = {
        {"batch_size", literal_integer(&renderer, consumer->batch_size), .is_false = !batches},
        {"flush_seconds", .text = flush_us == NEVER ? NULL : literal_seconds(&renderer, flush_us)},
        {"flush_ms", .text = flush_us == NEVER ? NULL : literal_ms(&renderer, flush_us)},
        {"concurrency", literal_integer(&renderer, consumer->concurrency),
         .is_false = consumer->concurrency == 1},
        slot_flag(&renderer, "in_program", in_program),
        slot_flag(&renderer, "has_source", sources > 0),
        slot_flag(&renderer, "several_queues", sources > 1),
        slot_flag(&renderer, "blocks_heartbeats", consumer->work_blocks_heartbeats),
        slot_flag(&renderer, "needs_heartbeats", needs_heartbeats(consumer)),
        slot_flag(&renderer, "awaits_confirms", consumer_any_step(consumer, step_awaits_confirm)),
        slot_flag(&renderer, "reconnects", reconnects_itself(&consumer->client)),
        {0},
    };
    renderer.shared = slots_with_client(&renderer, shared, consumer);
    return renderer;
}

void code_add_consumer(const TemplateRenderer *renderer, CodeLines *out,
                       const ConsumerInstance *instance) {
    template_add(renderer, out, instance->spec->batch_size > 1 ? "batch_handler" : "handler", NULL,
                 (TemplateSlot[]){{"body", .block = code_steps(renderer, instance)}, {0}});
    code_add_setup(renderer, out, instance);
    template_add(renderer, out, "after_setup", NULL, NULL);
}

void code_render(ClientCode *code, const Language *language, const ConsumerInstance *instance) {
    code_free(code);
    const TemplateRenderer renderer = code_renderer(&code->arena, language, instance, false);
    add_handler_notes(&renderer, &code->lines, instance->spec);
    code_add_consumer(&renderer, &code->lines, instance);
    add_connection_notes(&renderer, &code->lines, instance->spec);
    add_process_notes(&renderer, &code->lines, instance->spec);
}

void code_free(ClientCode *code) {
    array_free(&code->lines);
    arena_free(&code->arena);
    *code = (ClientCode){0};
}
