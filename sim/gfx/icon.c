#include "gfx/icon.h"

#include "base/number.h"

typedef enum {
    PART_END,
    PART_LINE,
    PART_BAR, /* a thicker line; with both ends alike, a dot */
    PART_TRIANGLE,
    PART_ARC, /* radius, then from and to in hundredths of a turn */
} PartKind;

/* On a grid from -8 to 8. */
typedef struct {
    PartKind kind;
    float at[6];
} Part;

enum {
    MOST_PARTS = 6
};

#define DOT(x, y)                                                                                  \
    {                                                                                              \
        PART_BAR, {                                                                                \
            x, y, x, y                                                                             \
        }                                                                                          \
    }

static const Part ICONS[ICON_COUNT][MOST_PARTS] = {
    [ICON_PLAY] = {{PART_TRIANGLE, {-5, -8, 8, 0, -5, 8}}},
    [ICON_PAUSE] = {{PART_BAR, {-4, -6, -4, 6}}, {PART_BAR, {4, -6, 4, 6}}},
    [ICON_TO_START] = {{PART_LINE, {-6, -6, -6, 6}}, {PART_TRIANGLE, {7, -7, -4, 0, 7, 7}}},
    [ICON_TO_END] = {{PART_LINE, {6, -6, 6, 6}}, {PART_TRIANGLE, {-7, -7, 4, 0, -7, 7}}},
    [ICON_HURRY] = {{PART_TRIANGLE, {-8, -6, 0, 0, -8, 6}}, {PART_TRIANGLE, {0, -6, 8, 0, 0, 6}}},
    [ICON_LEFT] = {{PART_LINE, {3, -6, -3, 0}}, {PART_LINE, {-3, 0, 3, 6}}},
    [ICON_RIGHT] = {{PART_LINE, {-3, -6, 3, 0}}, {PART_LINE, {3, 0, -3, 6}}},
    [ICON_UP] = {{PART_LINE, {-6, 3, 0, -3}}, {PART_LINE, {0, -3, 6, 3}}},
    [ICON_DOWN] = {{PART_LINE, {-6, -3, 0, 3}}, {PART_LINE, {0, 3, 6, -3}}},
    [ICON_CHECK] = {{PART_LINE, {-6, 1, -2, 5}}, {PART_LINE, {-2, 5, 7, -5}}},
    [ICON_CROSS] = {{PART_LINE, {-5, -5, 5, 5}}, {PART_LINE, {-5, 5, 5, -5}}},
    [ICON_PLUS] = {{PART_LINE, {-6, 0, 6, 0}}, {PART_LINE, {0, -6, 0, 6}}},
    [ICON_ENTER] = {{PART_LINE, {6, -6, 6, 2}},
                    {PART_LINE, {6, 2, -3, 2}},
                    {PART_TRIANGLE, {-8, 2, -2, -3, -2, 7}}},
    [ICON_AGAIN] = {{PART_ARC, {6, 22, 100}}, {PART_TRIANGLE, {-1, -10, 6, -5.5F, -1, -1}}},
    [ICON_ALERT] = {{PART_BAR, {0, -6, 0, 1}}, DOT(0, 6.5F)},
    [ICON_CIRCLE] = {{PART_ARC, {6, 0, 100}}},
    [ICON_GRIP] = {DOT(-3, -6), DOT(3, -6), DOT(-3, 0), DOT(3, 0), DOT(-3, 6), DOT(3, 6)},
    [ICON_BOLT] = {{PART_TRIANGLE, {2, -9, -6, 2, 1, 2}}, {PART_TRIANGLE, {-2, 9, 6, -2, -1, -2}}},
};

void icon_draw(Canvas *canvas, Icon icon, Point centre, float size, Color color) {
    const float unit = size / 16;
    const float thin = MAX(2.2F * unit, 1.3F);
    for (const Part *part = ICONS[icon]; part < ICONS[icon] + MOST_PARTS && part->kind; part++) {
        Point at[3];
        for (size_t i = 0; i < 3; i++) {
            at[i] =
                (Point){centre.x + part->at[2 * i] * unit, centre.y + part->at[2 * i + 1] * unit};
        }
        if (part->kind == PART_TRIANGLE) {
            canvas_triangle(canvas, at[0], at[1], at[2], color);
        } else if (part->kind == PART_ARC) {
            canvas_arc(canvas, centre, part->at[0] * unit, part->at[1] / 100, part->at[2] / 100,
                       thin, color);
        } else {
            canvas_line(canvas, at[0], at[1], part->kind == PART_BAR ? 3.4F * unit : thin, color);
        }
    }
}
