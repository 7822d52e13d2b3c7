#include "gfx/gif/color_table.h"

#include "base/random.h"

enum {
    LEAST_TOLERANCE = 8, /* out of 255; the eye does not see this on an edge */
    MAX_FLAT_COLORS = 160,
};

UsedColor *color_table_use(ColorTable *table, uint32_t rgb) {
    HashProbe probe = {.hash = hash_mix(0, rgb)};
    while (hash_index_next(&table->by_rgb, &probe)) {
        if (table->used.items[probe.position].rgb == rgb) {
            return &table->used.items[probe.position];
        }
    }
    hash_index_add(&table->by_rgb, probe.hash, table->used.count);
    array_push(&table->used, (UsedColor){.rgb = rgb});
    return array_last(&table->used);
}

static int squared_distance(uint32_t a, uint32_t b) {
    const int red = (int)(a >> 16 & 0xff) - (int)(b >> 16 & 0xff);
    const int green = (int)(a >> 8 & 0xff) - (int)(b >> 8 & 0xff);
    const int blue = (int)(a & 0xff) - (int)(b & 0xff);
    return red * red + green * green + blue * blue;
}

/* Gives the colour its nearest entry, and returns the squared distance to it. */
static int take_nearest(const ColorTable *table, UsedColor *color) {
    int least = INT32_MAX;
    for (uint32_t i = 0; i < table->entry_count && least > 0; i++) {
        const int distance = squared_distance(color->rgb, table->entries[i]);
        if (distance < least) {
            least = distance;
            color->entry = (uint8_t)i;
        }
    }
    return least;
}

static int most_important_first(const void *first, const void *second) {
    const UsedColor *a = first;
    const UsedColor *b = second;
    if (a->flat != b->flat) {
        return a->flat ? -1 : 1;
    }
    if (a->pixels != b->pixels) {
        return a->pixels > b->pixels ? -1 : 1;
    }
    return a->rgb < b->rgb ? -1 : 1;
}

/* Returns false if the table is too small for that tolerance. */
static bool fill_entries(ColorTable *table, UsedColor *sorted, uint32_t count, int tolerance) {
    table->entry_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bool exact = sorted[i].flat && i < MAX_FLAT_COLORS;
        if (exact || take_nearest(table, &sorted[i]) > 3 * tolerance * tolerance) {
            if (table->entry_count == MAX_TABLE_COLORS) {
                return false;
            }
            table->entries[table->entry_count++] = sorted[i].rgb;
        }
    }
    return true;
}

void color_table_choose(ColorTable *table) {
    ARRAY(UsedColor) sorted = {0};
    ARRAY_EACH (const UsedColor, color, &table->used) {
        array_push(&sorted, *color);
    }
    array_sort(&sorted, most_important_first);
    int tolerance = LEAST_TOLERANCE;
    while (!fill_entries(table, sorted.items, sorted.count, tolerance)) {
        tolerance += tolerance / 2;
    }
    array_free(&sorted);
    ARRAY_EACH (UsedColor, color, &table->used) {
        take_nearest(table, color);
    }
}

void color_table_free(ColorTable *table) {
    array_free(&table->used);
    hash_index_free(&table->by_rgb);
    table->entry_count = 0;
}
