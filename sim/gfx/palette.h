/* The colours of the two themes. Every text colour has a contrast of at least 4.5:1 on the three
 * surfaces, and `ink` has it on every accent. */
#pragma once

#include <stdint.h>

typedef struct {
    uint8_t r;
    uint8_t g;
    uint8_t b;
    uint8_t a;
} Color;

typedef struct {
    Color background;
    Color panel;
    Color card;
    Color line;
    Color text;
    Color dim;
    Color info;
    Color warning;
    Color good;
    Color harm;
    Color action;
    Color ink;   /* text on an accent */
    Color amber; /* `warning` as a fill, which stays bright in both themes */
    Color amber_ink;
} Palette;

extern const Palette DARK_PALETTE;
extern const Palette LIGHT_PALETTE;

/* `share` of the way from one to the other. */
Color color_mix(Color from, Color to, float share);
Color color_fade(Color color, float opacity);
