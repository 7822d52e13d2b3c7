#include "gfx/icon.h"

#include "base/min_max.h"

typedef enum {
    SHAPE_END,
    SHAPE_LINE,
    SHAPE_BAR, /* a thicker line; with both ends alike, a dot */
    SHAPE_TRIANGLE,
    SHAPE_ARC, /* radius, then from and to in hundredths of a turn */
} IconShapeKind;

/* On a grid from -8 to 8. */
typedef struct {
    IconShapeKind kind;
    float at[6];
} IconShape;

enum {
    MAX_PARTS = 6
};

#define DOT(x, y)                                                                                  \
    {                                                                                              \
        SHAPE_BAR, {                                                                               \
            x, y, x, y                                                                             \
        }                                                                                          \
    }

static const IconShape ICONS[ICON_COUNT][MAX_PARTS] = {
    [ICON_PLAY] = {{SHAPE_TRIANGLE, {-5, -8, 8, 0, -5, 8}}},
    [ICON_PAUSE] = {{SHAPE_BAR, {-4, -6, -4, 6}}, {SHAPE_BAR, {4, -6, 4, 6}}},
    [ICON_TO_START] = {{SHAPE_LINE, {-6, -6, -6, 6}}, {SHAPE_TRIANGLE, {7, -7, -4, 0, 7, 7}}},
    [ICON_TO_END] = {{SHAPE_LINE, {6, -6, 6, 6}}, {SHAPE_TRIANGLE, {-7, -7, 4, 0, -7, 7}}},
    [ICON_FAST_FORWARD] = {{SHAPE_TRIANGLE, {-8, -6, 0, 0, -8, 6}},
                           {SHAPE_TRIANGLE, {0, -6, 8, 0, 0, 6}}},
    [ICON_LEFT] = {{SHAPE_LINE, {3, -6, -3, 0}}, {SHAPE_LINE, {-3, 0, 3, 6}}},
    [ICON_RIGHT] = {{SHAPE_LINE, {-3, -6, 3, 0}}, {SHAPE_LINE, {3, 0, -3, 6}}},
    [ICON_UP] = {{SHAPE_LINE, {-6, 3, 0, -3}}, {SHAPE_LINE, {0, -3, 6, 3}}},
    [ICON_DOWN] = {{SHAPE_LINE, {-6, -3, 0, 3}}, {SHAPE_LINE, {0, 3, 6, -3}}},
    [ICON_CHECK] = {{SHAPE_LINE, {-6, 1, -2, 5}}, {SHAPE_LINE, {-2, 5, 7, -5}}},
    [ICON_CROSS] = {{SHAPE_LINE, {-5, -5, 5, 5}}, {SHAPE_LINE, {-5, 5, 5, -5}}},
    [ICON_PLUS] = {{SHAPE_LINE, {-6, 0, 6, 0}}, {SHAPE_LINE, {0, -6, 0, 6}}},
    [ICON_ENTER] = {{SHAPE_LINE, {6, -6, 6, 2}},
                    {SHAPE_LINE, {6, 2, -3, 2}},
                    {SHAPE_TRIANGLE, {-8, 2, -2, -3, -2, 7}}},
    [ICON_AGAIN] = {{SHAPE_ARC, {6, 22, 100}}, {SHAPE_TRIANGLE, {-1, -10, 6, -5.5F, -1, -1}}},
    [ICON_ALERT] = {{SHAPE_BAR, {0, -6, 0, 1}}, DOT(0, 6.5F)},
    [ICON_CIRCLE] = {{SHAPE_ARC, {6, 0, 100}}},
    [ICON_DRAG_HANDLE] = {DOT(-3, -6), DOT(3, -6), DOT(-3, 0), DOT(3, 0), DOT(-3, 6), DOT(3, 6)},
    [ICON_STOP] = {{SHAPE_ARC, {7, 0, 100}}, {SHAPE_LINE, {-4.5F, 4.5F, 4.5F, -4.5F}}},
    [ICON_DOTS] = {DOT(-6, 0), DOT(0, 0), DOT(6, 0)},
    [ICON_BOLT] = {{SHAPE_TRIANGLE, {2, -9, -6, 2, 1, 2}},
                   {SHAPE_TRIANGLE, {-2, 9, 6, -2, -1, -2}}},
};

void icon_draw(Canvas *canvas, Icon icon, Point centre, float size, Color color) {
    const float unit = size / 16;
    const float thin = MAX(2.2F * unit, 1.3F);
    for (const IconShape *part = ICONS[icon]; part < ICONS[icon] + MAX_PARTS && part->kind;
         part++) {
        Point at[3];
        for (size_t i = 0; i < 3; i++) {
            at[i] =
                (Point){centre.x + part->at[2 * i] * unit, centre.y + part->at[2 * i + 1] * unit};
        }
        if (part->kind == SHAPE_TRIANGLE) {
            canvas_triangle(canvas, at[0], at[1], at[2], color);
        } else if (part->kind == SHAPE_ARC) {
            canvas_arc(canvas, centre, part->at[0] * unit, part->at[1] / 100, part->at[2] / 100,
                       thin, color);
        } else {
            canvas_line(canvas, at[0], at[1], part->kind == SHAPE_BAR ? 3.4F * unit : thin, color);
        }
    }
}
