#include "gfx/ui.h"

#include "base/min_max.h"

#define THUMB_WIDTH 4.0F

Rect ui_begin(Ui *ui, SDL_Surface *surface, float scale) {
    arena_free(&ui->frame);
    ui->regions.count = 0;
    ui->shown.count = ui->places.count = 0;
    ui->text_box = (SDL_Rect){0};
    ui->scroll = NO_SCROLL;
    ui->canvas = canvas_on(surface, scale);
    ui->narrow = (float)surface->w / scale < LEAST_WIDE_SCREEN - 1;
    return (Rect){0, 0, (float)surface->w / scale, (float)surface->h / scale};
}

void ui_free(Ui *ui) {
    arena_free(&ui->frame);
    array_free(&ui->regions);
    array_free(&ui->shown);
    array_free(&ui->places);
}

uint32_t ui_first_live_region(const Ui *ui) {
    uint32_t first = ui->regions.count;
    while (first > 0 && ui->regions.items[--first].kind != REGION_MODAL) {
    }
    return first;
}

static bool is_area(const Region *region) {
    return region->kind == REGION_SCROLL || region->kind == REGION_PAN;
}

static const Region *under_pointer(const Ui *ui, bool areas_only) {
    const uint32_t first = ui_first_live_region(ui);
    for (uint32_t i = ui->regions.count; ui->pointing && i > first; i--) {
        const Region *region = &ui->regions.items[i - 1];
        if (SDL_PointInRect(&ui->pointer, &region->visible) && (!areas_only || is_area(region))) {
            return region;
        }
    }
    return NULL;
}

static const Region *focused_region(const Ui *ui) {
    for (uint32_t i = ui_first_live_region(ui); i < ui->regions.count; i++) {
        const Region *region = &ui->regions.items[i];
        if (region->kind == REGION_CONTROL && action_equal(region->action, ui->focused)) {
            return region;
        }
    }
    return NULL;
}

static bool update_hovered(Ui *ui) {
    const Region *region = under_pointer(ui, false);
    const Action before = ui->hovered;
    ui->hovered = region ? region->action : (Action){0};
    return !action_equal(before, ui->hovered);
}

bool ui_end(Ui *ui) {
    if (!focused_region(ui)) {
        ui->focused = (Action){0};
    }
    return update_hovered(ui);
}

bool ui_region(Ui *ui, RegionKind kind, Rect rect, Action action, const char *label,
               const char *tip) {
    if (ui->canvas.view.hidden) {
        return false;
    }
    Region region = {
        .kind = kind,
        .action = action,
        .box = canvas_pixels(&ui->canvas, rect),
        .label = arena_string(&ui->frame, label),
        .tip = tip ? arena_string(&ui->frame, tip) : NULL,
        .scroll = ui->scroll,
    };
    SDL_IntersectRect(&region.box, &ui->canvas.view.clip, &region.visible);
    array_push(&ui->regions, region);
    return action.verb && (action_equal(action, ui->hovered) || action_equal(action, ui->focused));
}

void ui_mark_chosen(Ui *ui, Action action, bool chosen) {
    if (ui->regions.count && action_equal(array_last(&ui->regions)->action, action)) {
        array_last(&ui->regions)->chosen = chosen;
    }
}

void ui_focus_ring(Ui *ui, Rect rect, float radius, Action action) {
    if (action.verb && action_equal(action, ui->focused)) {
        canvas_stroke(&ui->canvas, rect_inset(rect, -3, -3), radius + 3, 2, ui->palette->text);
    }
}

void ui_scroll_by(Ui *ui, int area, Point by) {
    Scroll *scroll = &ui->scrolls[area];
    scroll->offset.x = CLAMP(scroll->offset.x + by.x, 0, scroll->most.x);
    scroll->offset.y = CLAMP(scroll->offset.y + by.y, 0, scroll->most.y);
}

void ui_scroll_follow(Ui *ui, int area, uint64_t key, float offset_y) {
    Scroll *scroll = &ui->scrolls[area];
    if (scroll->followed != key + 1) {
        scroll->followed = key + 1;
        scroll->offset.y = MAX(offset_y, 0);
    }
}

Viewport ui_scroll_begin(Ui *ui, int area, Rect rect, RegionKind kind) {
    const Viewport outer = ui->canvas.view;
    Scroll *scroll = &ui->scrolls[area];
    scroll->box = canvas_pixels(&ui->canvas, rect);
    scroll->scale = outer.scale;
    ui_region(ui, kind, rect, (Action){.subject = area}, "", NULL);
    ui->scroll = area;
    canvas_clip(&ui->canvas, rect);
    canvas_transform(&ui->canvas, (Point){-scroll->offset.x, -scroll->offset.y}, 1);
    return outer;
}

/* Where the thumb starts along a track, and how long it is. */
static Point thumb_span(float track, float offset, float most) {
    const float length = MAX(track * track / (track + most), MIN(24, track));
    return (Point){(track - length) * offset / most, length};
}

static void draw_thumb(Ui *ui, Rect thumb, int area, bool vertical) {
    canvas_fill(&ui->canvas, thumb, THUMB_WIDTH / 2, color_fade(ui->palette->dim, 0.6F));
    const Action action = {.subject = area, .detail = vertical};
    ui_region(ui, REGION_SCROLLBAR, rect_inset(thumb, -4, -4), action, "", NULL);
}

void ui_scroll_end(Ui *ui, Viewport outer, Rect rect, Point content) {
    const int area = ui->scroll;
    Scroll *scroll = &ui->scrolls[area];
    ui->canvas.view = outer;
    ui->scroll = NO_SCROLL;
    scroll->most = (Point){MAX(content.x - rect.w, 0), MAX(content.y - rect.h, 0)};
    ui_scroll_by(ui, area, (Point){0, 0});
    if (scroll->most.y >= 1) {
        const Point span = thumb_span(rect.h, scroll->offset.y, scroll->most.y);
        const float x = rect_right(rect) - THUMB_WIDTH - 3;
        draw_thumb(ui, (Rect){x, rect.y + span.x, THUMB_WIDTH, span.y}, area, true);
    }
    if (scroll->most.x >= 1) {
        const Point span = thumb_span(rect.w, scroll->offset.x, scroll->most.x);
        const float y = rect_bottom(rect) - THUMB_WIDTH;
        draw_thumb(ui, (Rect){rect.x + span.x, y, span.y, THUMB_WIDTH}, area, false);
    }
}

static void drag_area(Ui *ui, SDL_Point moved) {
    const int area = (int)ui->pressed.action.subject;
    const Scroll *scroll = &ui->scrolls[area];
    const Point by = {(float)moved.x / scroll->scale, (float)moved.y / scroll->scale};
    if (ui->pressed.kind == REGION_PAN) {
        ui_scroll_by(ui, area, (Point){-by.x, -by.y});
    } else if (ui->pressed.action.detail) {
        const float free_px = (float)MAX(scroll->box.h - ui->pressed.box.h, 1);
        ui_scroll_by(ui, area, (Point){0, (float)moved.y * scroll->most.y / free_px});
    } else {
        const float free_px = (float)MAX(scroll->box.w - ui->pressed.box.w, 1);
        ui_scroll_by(ui, area, (Point){(float)moved.x * scroll->most.x / free_px, 0});
    }
}

Action ui_pointer_moved(Ui *ui, SDL_Point pointer) {
    const SDL_Point moved = {pointer.x - ui->pointer.x, pointer.y - ui->pointer.y};
    ui->pointer = pointer;
    ui->pointing = true;
    update_hovered(ui);
    if (ui->pressing && (ui->pressed.kind == REGION_PAN || ui->pressed.kind == REGION_SCROLLBAR)) {
        drag_area(ui, moved);
    }
    return ui->pressing && ui->pressed.kind == REGION_SLIDER ? ui->pressed.action : (Action){0};
}

Action ui_pointer_pressed(Ui *ui) {
    const Region *region = under_pointer(ui, false);
    ui->focused = (Action){0};
    ui->pressing = region != NULL;
    if (!region) {
        return (Action){0};
    }
    ui->pressed = (Region){.kind = region->kind, .action = region->action, .box = region->box};
    return region->kind == REGION_SLIDER ? region->action : (Action){0};
}

/* The grip that a dragged grip would land on: the nearest in height, of the same verb. */
static Action drop(const Ui *ui) {
    Action dropped = ui->pressed.action;
    int nearest_px = INT32_MAX;
    ARRAY_EACH (const Region, region, &ui->regions) {
        const int off_px = abs(region->box.y + region->box.h / 2 - ui->pointer.y);
        if (region->kind == REGION_DRAG_HANDLE && region->action.verb == dropped.verb &&
            off_px < nearest_px) {
            nearest_px = off_px;
            dropped.detail = region->action.subject;
        }
    }
    return dropped.detail == dropped.subject ? (Action){0} : dropped;
}

Action ui_pointer_released(Ui *ui) {
    const bool was_pressing = ui->pressing;
    ui->pressing = false;
    if (!was_pressing || ui->pressed.kind == REGION_SLIDER) {
        return (Action){0};
    }
    if (ui->pressed.kind == REGION_DRAG_HANDLE) {
        return drop(ui);
    }
    return action_equal(ui->pressed.action, ui->hovered) ? ui->hovered : (Action){0};
}

void ui_wheel(Ui *ui, Point notches) {
    const Region *area = under_pointer(ui, true);
    if (area) {
        ui_scroll_by(ui, (int)area->action.subject,
                     (Point){notches.x * WHEEL_NOTCH, -notches.y * WHEEL_NOTCH});
    }
}

float ui_slider_fraction(const Ui *ui) {
    const float share =
        (float)(ui->pointer.x - ui->pressed.box.x) / (float)MAX(ui->pressed.box.w, 1);
    return CLAMP(share, 0, 1);
}

/* How far a span must move to lie within another, with a margin. */
static float shortfall_px(int start, int length, int outer_start, int outer_length) {
    const int margin_px = 8;
    const int before = start - margin_px - outer_start;
    const int beyond = start + length + margin_px - outer_start - outer_length;
    return (float)(before < 0 ? before : CLAMP(beyond, 0, before));
}

void ui_focus(Ui *ui, const Region *region) {
    ui->focused = region->action;
    if (region->scroll == NO_SCROLL) {
        return;
    }
    const Scroll *scroll = &ui->scrolls[region->scroll];
    const SDL_Rect box = region->box;
    ui_scroll_by(ui, region->scroll,
                 (Point){shortfall_px(box.x, box.w, scroll->box.x, scroll->box.w) / scroll->scale,
                         shortfall_px(box.y, box.h, scroll->box.y, scroll->box.h) / scroll->scale});
}

void ui_focus_step(Ui *ui, int direction) {
    const Region *live = ui->regions.items + ui_first_live_region(ui);
    const int count = (int)(ui->regions.count - ui_first_live_region(ui));
    const Region *from = focused_region(ui);
    const int start = from ? (int)(from - live) : direction > 0 ? -1 : count;
    ui->pointing = false;
    for (int steps = 1; steps <= count; steps++) {
        const Region *region = &live[(start + steps * direction + count) % count];
        if (region->kind == REGION_CONTROL && !action_equal(region->action, ui->focused)) {
            ui_focus(ui, region);
            return;
        }
    }
}

int ui_focused_area(const Ui *ui) {
    const Region *region = focused_region(ui);
    return region ? region->scroll : NO_SCROLL;
}

Rect ui_region_rect(const Ui *ui, const Region *region) {
    const float scale = ui->canvas.view.scale;
    const SDL_Rect box = region->visible;
    return (Rect){(float)box.x / scale, (float)box.y / scale, (float)box.w / scale,
                  (float)box.h / scale};
}

const Region *ui_find(const Ui *ui, Action action) {
    ARRAY_EACH (const Region, region, &ui->regions) {
        if (action_equal(region->action, action)) {
            return region;
        }
    }
    return NULL;
}

const Region *ui_tooltip_region(const Ui *ui) {
    const Region *region = ui->pointing ? under_pointer(ui, false) : focused_region(ui);
    return region && region->tip && !ui->pressing ? region : NULL;
}
