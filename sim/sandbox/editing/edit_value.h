/* Edits one value or one handler step. Each edit returns the changed lesson in the arena. */
#pragma once

#include "sandbox/editing/list_items.h"

/* Sets a value, or removes it if `value` is NULL. It also updates what depends on the value:
 * references to a name, a fault's other keys, a binding's type and the lesson's versions. */
const Json *edit_set(Arena *arena, const Json *lesson, const JsonPath *path, const Json *value);

/* Parses typed text as JSON, or as a string if that fits the type better. Blank text gives NULL. */
const Json *value_from_text(Arena *arena, const JsonType *type, const char *text);

/* Parses a list of such values, with commas between them. */
Json values_from_text(Arena *arena, const JsonType *type, const char *text);

/* Returns the text that value_from_text would turn into this value. */
const char *value_to_text(Arena *arena, const JsonType *type, const Json *value);

/* Returns the kind of a step, such as "work". */
const char *step_word(const Json *step);

const Json *edit_add_step(Arena *arena, const Json *lesson, const JsonPath *steps, StepKind kind);

/* Swaps an item with the one before (-1) or after it (1), which must exist. */
const Json *edit_move(Arena *arena, const Json *lesson, const JsonPath *item, int direction);

/* Lets the learner settle a consumer's deliveries. If `by_hand` is false, the handler settles them
 * again, and the frames that the learner sent are removed. */
const Json *edit_by_hand(Arena *arena, const Json *lesson, uint32_t consumer, bool by_hand);
