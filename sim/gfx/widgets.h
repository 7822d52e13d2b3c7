/* Buttons, badges, tabs, menus and tips. */
#pragma once

#include "gfx/icon.h"
#include "gfx/label.h"

#define PANEL_RADIUS 12.0F
#define CONTROL_RADIUS 8.0F

/* A filled rectangle with a hairline. */
void card_draw(Ui *ui, Rect rect, float radius, Color fill, Color edge);

typedef enum {
    BUTTON_PLAIN,
    BUTTON_PRIMARY,
    BUTTON_OUTLINE, /* in the colour of actions */
    BUTTON_PILL,
    BUTTON_QUIET, /* no surface until it is pointed at */
} ButtonKind;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that callers write it */
typedef struct {
    ButtonKind kind;
    const char *label; /* NULL for an icon alone, which `tip` then names */
    Icon icon;
    Icon after; /* follows the label */
    Action action;
    const char *tip;
    bool disabled;
    bool chosen;
} Button;

float button_width(Ui *ui, const Button *button);
void button_draw(Ui *ui, Rect rect, const Button *button);

/* Draws at its own width at that end of `row`, and cuts that much and a gap off it. */
void button_left(Ui *ui, Rect *row, const Button *button);
void button_right(Ui *ui, Rect *row, const Button *button);

/* A word in a small pill. */
float badge_width(Ui *ui, const char *text);
void badge_draw(Ui *ui, Rect rect, Color color, const char *text);

/* Draws at the left end of `row`, and cuts itself off. */
void tab_draw(Ui *ui, Rect *row, const char *label, bool chosen, Action action);

/* Small capitals over a section, cut off the top of `column`. */
void heading_draw(Ui *ui, Rect *column, Color color, const char *text);

/* How full something is, from 0 to 1. Anything above 0 shows. */
void meter_draw(Ui *ui, Rect rect, float share, Color track, Color color);

typedef struct {
    const char *label;
    const char *hint; /* at the right; may be NULL */
    Action action;    /* with none, the item is a heading */
    bool chosen;
} MenuItem;

typedef ARRAY(MenuItem) MenuItems;

/* A list beside `anchor`, kept within `screen`. A click anywhere else does `dismiss`. */
void menu_draw(Ui *ui, Rect screen, Rect anchor, int scroll_area, const MenuItems *items,
               Action dismiss);

/* Dims `screen` and puts a panel of that size in its middle; returns the panel. */
Rect dialog_draw(Ui *ui, Rect screen, Point size, Action dismiss);

/* The tip of whatever the pointer or the focus is on. Draw it last. */
void tooltip_draw(Ui *ui, Rect screen);
