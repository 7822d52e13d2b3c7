#include "gfx/palette.h"

#include "base/geometry.h"

#define RGB(hex)                                                                                   \
    { (hex) >> 16, (hex) >> 8 & 0xff, (hex)&0xff, 0xff }

const Palette DARK_PALETTE = {
    .background = RGB(0x0f141c),
    .panel = RGB(0x161d28),
    .card = RGB(0x1e2735),
    .line = RGB(0x334054),
    .text = RGB(0xe8edf4),
    .dim = RGB(0x9aa8bb),
    .info = RGB(0x58a9f5),
    .warning = RGB(0xf5b041),
    .good = RGB(0x4fd1a5),
    .harm = RGB(0xff7a8a),
    .action = RGB(0xb69cff),
    .ink = RGB(0x0f141c),
    .amber = RGB(0xf5b041),
    .amber_ink = RGB(0x0f141c),
};

const Palette LIGHT_PALETTE = {
    .background = RGB(0xe9edf3),
    .panel = RGB(0xf6f8fb),
    .card = RGB(0xffffff),
    .line = RGB(0xb9c4d4),
    .text = RGB(0x16202e),
    .dim = RGB(0x4b596d),
    .info = RGB(0x0b62b8),
    .warning = RGB(0x9a5400),
    .good = RGB(0x08714d),
    .harm = RGB(0xbe2239),
    .action = RGB(0x6540d0),
    .ink = RGB(0xffffff),
    .amber = RGB(0xf0a022),
    .amber_ink = RGB(0x16202e),
};

static uint8_t mix(uint8_t from, uint8_t to, float share) {
    return (uint8_t)lerp(from, to, share);
}

Color color_mix(Color from, Color to, float share) {
    return (Color){mix(from.r, to.r, share), mix(from.g, to.g, share), mix(from.b, to.b, share),
                   mix(from.a, to.a, share)};
}

Color color_fade(Color color, float opacity) {
    color.a = mix(0, color.a, opacity);
    return color;
}
