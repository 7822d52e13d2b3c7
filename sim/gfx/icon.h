/* Small symbols, drawn from shapes so that they are sharp at every size. */
#pragma once

#include "gfx/canvas.h"

typedef enum {
    ICON_NONE,
    ICON_PLAY,
    ICON_PAUSE,
    ICON_TO_START,
    ICON_TO_END,
    ICON_FAST_FORWARD,
    ICON_LEFT,
    ICON_RIGHT,
    ICON_UP,
    ICON_DOWN,
    ICON_CHECK,
    ICON_CROSS,
    ICON_PLUS,
    ICON_ENTER,
    ICON_AGAIN,
    ICON_ALERT,
    ICON_CIRCLE,
    ICON_DRAG_HANDLE,
    ICON_BOLT,
    ICON_STOP,
    ICON_DOTS,
    ICON_COUNT,
} Icon;

/* Fills a square of side `size` around `centre`. */
void icon_draw(Canvas *canvas, Icon icon, Point centre, float size, Color color);
