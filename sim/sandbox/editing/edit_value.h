/* Edits to one value or step. Each returns the changed lesson, in the arena. */
#pragma once

#include "sandbox/editing/list_items.h"

/* Sets a value, or with NULL takes it back to its default; and changes with it whatever must agree:
 * references to a name, a fault's other keys, a binding's kind, the lesson's versions. */
const Json *edit_set(Arena *arena, const Json *lesson, const JsonPath *place, const Json *value);

/* The value that a typed text means for that type: JSON, or else a bare string. NULL if it is
 * blank. */
const Json *value_from_text(Arena *arena, const JsonType *type, const char *text);

/* A list of such values, typed with commas between. */
Json values_from_text(Arena *arena, const JsonType *type, const char *text);

/* What to type to get that value. */
const char *value_to_text(Arena *arena, const JsonType *type, const Json *value);

/* As "work": a step's first word. */
const char *step_word(const Json *step);

const Json *edit_add_step(Arena *arena, const Json *lesson, const JsonPath *steps, StepKind kind);

/* Swaps an item with the one before (-1) or after it (1), which must exist. */
const Json *edit_move(Arena *arena, const Json *lesson, const JsonPath *item, int direction);

/* Hands a consumer's deliveries to the learner; or gives them back to its handler, and forgets the
 * frames that the learner sent. */
const Json *edit_by_hand(Arena *arena, const Json *lesson, uint32_t consumer, bool by_hand);
