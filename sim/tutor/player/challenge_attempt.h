/* Changing an attempt at a challenge, and turning it into a scenario. */
#pragma once

#include "tutor/lesson/challenge.h"

/* `step` is a position among the editor's steps. */
bool attempt_uses(const Attempt *attempt, uint32_t step);

/* Puts it at that position of the handler, or last. False if the handler has it already. */
bool attempt_add_step(Attempt *attempt, uint32_t step, uint32_t position);

/* Returns the step that stood at that position of the handler. */
uint32_t attempt_remove_step(Attempt *attempt, uint32_t position);

bool attempt_equal(const Attempt *a, const Attempt *b);

/* The scenario's JSON with the attempt's settings and steps; NULL after reporting an error. */
const Json *attempt_apply(const JsonReader *reader, const Challenge *challenge,
                          const Attempt *attempt, const Json *scenario);

/* Appends it in words: "Prefetch: 2. Handler: send the email; ack." */
void attempt_describe(const Challenge *challenge, const Attempt *attempt, Text *out);
