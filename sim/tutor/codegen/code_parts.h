/* Declares the parts that code_render puts together. */
#pragma once

#include "tutor/codegen/template.h"

/* Returns a renderer with the slots that describe the consumer. With `in_program`, the code calls
 * its helpers as a complete program defines them. */
TemplateRenderer code_renderer(Arena *arena, const Language *language,
                               const ConsumerInstance *instance, bool in_program);

/* Appends the handler, and the code that subscribes it. */
void code_add_consumer(const TemplateRenderer *renderer, CodeLines *out,
                       const ConsumerInstance *instance);

/* Returns the code of the handler's steps, including the code that catches their errors. */
CodeBlock code_steps(const TemplateRenderer *renderer, const ConsumerInstance *instance);

/* Returns a copy of the slots, with more for the consumer's `client` and its settings. */
const TemplateSlot *slots_with_client(const TemplateRenderer *renderer, const TemplateSlot *slots,
                                      const ConsumerSpec *consumer);

/* Counts the steps of a setup that send this method. */
uint32_t setup_count(WireSteps setup, Method method);

/* Appends what the instance sends on each new channel. */
void code_add_setup(const TemplateRenderer *renderer, CodeLines *out,
                    const ConsumerInstance *instance);

/* Returns only the basic.consume calls of that setup. */
CodeBlock code_subscriptions(const TemplateRenderer *renderer, const ConsumerInstance *instance);

bool step_pauses(const Step *step);

/* Returns a basic.cancel for each subscription of the instance, as a part of `step`. */
CodeBlock code_cancels(const TemplateRenderer *renderer, const ConsumerInstance *instance,
                       const Step *step);

/* Appends a basic.publish. If `step` is given, it publishes a copy of the delivery with the same id
 * and headers. The routing key and the body stay too, unless `properties` replaces them. */
void code_add_publish(const TemplateRenderer *renderer, CodeLines *out, const char *exchange,
                      const MessageProperties *properties, const Step *step);
