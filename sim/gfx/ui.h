/* What a frame is drawn with, and what it leaves behind for input.
 *
 * Drawing changes nothing in the application. Each control that is drawn records a region and the
 * Action that it stands for; a later click or key is looked up in those regions, and the
 * application carries out the action. So the mouse, the keyboard and the tests share one path. */
#pragma once

#include "base/arena.h"
#include "gfx/canvas.h"
#include "gfx/fonts.h"

/* The application gives the numbers their meaning. A `verb` of 0 does nothing. */
typedef struct {
    int verb;
    int64_t subject;
    int64_t detail;
} Action;

static inline bool action_equal(Action a, Action b) {
    return a.verb == b.verb && a.subject == b.subject && a.detail == b.detail;
}

typedef enum {
    REGION_CONTROL,     /* acts on a click, and takes the keyboard's focus */
    REGION_POINTER,     /* acts on a click; the keyboard has another way */
    REGION_SLIDER,      /* acts on a press, and again as the pointer drags */
    REGION_DRAG_HANDLE, /* is dragged onto another grip, and acts with that one's subject as detail
                         */
    REGION_SCROLL,      /* its `subject` is a scroll area, which the wheel moves */
    REGION_PAN,         /* the same, and dragging moves it too */
    REGION_SCROLLBAR,   /* a scroll area's bar */
    REGION_MODAL,       /* shuts off everything drawn before it, and acts on a click */
} RegionKind;

typedef struct {
    RegionKind kind;
    Action action;
    SDL_Rect box;      /* in the surface's pixels */
    SDL_Rect visible;  /* the part of it that is not clipped */
    const char *label; /* what it says or shows */
    const char *tip;   /* NULL for none */
    int scroll;        /* the scroll area that it is in, or NO_SCROLL */
    bool chosen;       /* see ui_mark_chosen */
} Region;

enum {
    NO_SCROLL = -1,
    SCROLL_AREAS = 16
};

typedef struct {
    Point offset;
    Point most;   /* the largest offset that the content allows */
    SDL_Rect box; /* where it was last drawn, and at what scale */
    float scale;
    uint64_t followed; /* see ui_scroll_follow */
} Scroll;

/* Where a text was drawn. A web page repeats the texts and the regions as its own elements. */
typedef struct {
    SDL_Point start;         /* in the surface's pixels */
    uint32_t regions_before; /* how many regions had been recorded by then */
    int scroll;              /* the scroll area that it is in, or NO_SCROLL */
    bool continues;          /* it is a further span of the paragraph before it */
    bool large;              /* it is set like a title */
    bool decorative;         /* as in Viewport */
} TextPlace;

/* A screen that is narrower than this, in logical pixels, is laid out for a phone. */
#define LEAST_WIDE_SCREEN 700.0F

typedef struct {
    Canvas canvas;
    Fonts *fonts; /* borrowed */
    const Palette *palette;
    bool narrow;     /* see LEAST_WIDE_SCREEN */
    bool in_browser; /* a web page has a few other controls and keys */
    Arena frame;     /* for whatever need last only until the next frame begins */
    ARRAY(Region) regions;
    ARRAY(const char *) shown; /* every text drawn in this frame */
    ARRAY(TextPlace) places;   /* one for each of those */

    SDL_Point pointer;
    bool pointing;  /* the pointer is in the window, and was used more lately than the keys */
    Region pressed; /* without its strings; meaningful while `pressing` */
    bool pressing;
    Action hovered;
    Action focused;
    SDL_Rect caret;    /* of the latest text box; an input method opens its list beside it */
    SDL_Rect text_box; /* what shows of the box around it; a web page puts its own field there */

    Scroll scrolls[SCROLL_AREAS];
    int scroll; /* the one being drawn */
} Ui;

/* A zeroed Ui with its `fonts` and `palette` set is ready for use. Returns the surface's size in
 * logical pixels. */
Rect ui_begin(Ui *ui, SDL_Surface *surface, float scale);

/* Returns whether the pointer now lies on another control, so that the frame is already stale. */
bool ui_end(Ui *ui);
void ui_free(Ui *ui);

/* Valid until the next frame begins. */
#define ui_format(ui, ...) arena_format(&(ui)->frame, __VA_ARGS__)

/* Records a region, and returns whether the pointer or the keyboard's focus is on it. */
bool ui_region(Ui *ui, RegionKind kind, Rect rect, Action action, const char *label,
               const char *tip);

/* Tells a screen reader that the latest region, if it has that action, is a choice that is on. */
void ui_mark_chosen(Ui *ui, Action action, bool chosen);

/* Draws the focus ring if the keyboard is on that action. */
void ui_focus_ring(Ui *ui, Rect rect, float radius, Action action);

/* What is drawn between the two calls is clipped to `rect` and moved by the area's offset.
 * `content` is the size of what was drawn, from the corner of `rect`. They do not nest. */
Viewport ui_scroll_begin(Ui *ui, int area, Rect rect, RegionKind kind);
void ui_scroll_end(Ui *ui, Viewport outer, Rect rect, Point content);
void ui_scroll_by(Ui *ui, int area, Point by);

/* Scrolls to `offset_y` once for each new `key`, and in between leaves the area to the user. Call
 * it before drawing the area. */
void ui_scroll_follow(Ui *ui, int area, uint64_t key, float offset_y);

/* Input. Each returns the action to carry out, which may be none. */
Action ui_pointer_moved(Ui *ui, SDL_Point pointer);
Action ui_pointer_pressed(Ui *ui);
Action ui_pointer_released(Ui *ui);

#define WHEEL_NOTCH 48.0F /* in logical pixels */
void ui_wheel(Ui *ui, Point notches);

/* How far along the pressed slider the pointer is, from 0 to 1. */
float ui_slider_fraction(const Ui *ui);

/* Moves the keyboard's focus to the next control, or with -1 to the one before. */
void ui_focus_step(Ui *ui, int direction);

/* The scroll area that the keyboard's focus is in, or NO_SCROLL. */
int ui_focused_area(const Ui *ui);

/* Puts the keyboard's focus on that control, and scrolls it into view. */
void ui_focus(Ui *ui, const Region *region);

/* The position of the first region that no menu or dialog shuts off. */
uint32_t ui_first_live_region(const Ui *ui);

/* The first region with that action, or NULL. */
const Region *ui_find(const Ui *ui, Action action);

/* What shows of it, in the screen's logical pixels. */
Rect ui_region_rect(const Ui *ui, const Region *region);

/* The region whose tip should show, or NULL. */
const Region *ui_tooltip_region(const Ui *ui);
