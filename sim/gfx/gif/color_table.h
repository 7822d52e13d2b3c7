/* Chooses at most 255 colours for the pixels of one frame of a GIF.
 *
 * The colours of flat areas stay exact, so a background never changes from frame to frame. The
 * other colours are those of smooth edges, and similar ones share an entry. Nothing is dithered. */
#pragma once

#include <stdbool.h>

#include "base/containers/array.h"
#include "base/containers/hash_index.h"

enum {
    MAX_TABLE_COLORS = 255 /* a GIF has one more, for the pixels that do not change */
};

typedef struct {
    uint32_t rgb;
    uint32_t pixels;
    bool flat;
    uint8_t entry; /* in the table, once that is chosen */
} UsedColor;

/* Zeroed, it is empty. It owns its arrays. */
typedef struct {
    ARRAY(UsedColor) used;
    HashIndex by_rgb;
    uint32_t entries[MAX_TABLE_COLORS];
    uint32_t entry_count;
} ColorTable;

/* Returns the colour's record, which it adds if it is new. It is valid until the next call. */
UsedColor *color_table_use(ColorTable *table, uint32_t rgb);

/* Fills `entries`, and gives each used colour its entry. */
void color_table_choose(ColorTable *table);
void color_table_free(ColorTable *table);
