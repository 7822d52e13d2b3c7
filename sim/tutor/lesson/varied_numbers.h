/* Reads `vary`, which gives settings other values when a question comes back in a review. */
#pragma once

#include "json/field_tables.h"

/* A `const Json *`: for each setting's path, a list of values or a range of whole numbers. */
extern const JsonType VARY_TYPE;

/* Returns the settings of a draw. Returns NULL for draw 0, or if `vary` is NULL. */
const Json *vary_draw(Arena *arena, const Json *vary, uint32_t draw);

/* Returns how many draws it takes to use every value of each list, and both ends of each range. */
uint32_t vary_covering_draws(const Json *vary);
