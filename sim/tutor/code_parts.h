/* The parts that code_render puts together. */
#pragma once

#include "tutor/template.h"

/* The handler's steps, with what catches their errors. */
Block code_steps(const Renderer *renderer, const ConsumerSpec *consumer);

/* Appends what the instance sends on each new channel. */
void code_add_setup(const Renderer *renderer, CodeLines *out, const Instance *instance);

/* Appends a basic.publish. With a `step` it is a copy of the delivery, and keeps its id and
 * headers, and its routing key and body unless `properties` has others. */
void code_add_publish(const Renderer *renderer, CodeLines *out, const char *exchange,
                      const Properties *properties, const Step *step);
