/* The parts that code_render puts together. */
#pragma once

#include "tutor/codegen/template.h"

/* The handler's steps, with what catches their errors. */
CodeBlock code_steps(const TemplateRenderer *renderer, const ConsumerSpec *consumer);

/* Appends what the instance sends on each new channel. */
void code_add_setup(const TemplateRenderer *renderer, CodeLines *out,
                    const ConsumerInstance *instance);

/* Appends a basic.publish. With a `step` it is a copy of the delivery, and keeps its id and
 * headers, and its routing key and body unless `properties` has others. */
void code_add_publish(const TemplateRenderer *renderer, CodeLines *out, const char *exchange,
                      const MessageProperties *properties, const Step *step);
