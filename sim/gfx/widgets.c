#include "gfx/widgets.h"

#include "base/min_max.h"

#define ICON_SIZE 13.0F
#define ICON_GAP 8.0F
#define BUTTON_GAP 8.0F
#define MENU_ROW 32.0F

void card_draw(Ui *ui, Rect rect, float radius, Color fill, Color edge) {
    canvas_fill(&ui->canvas, rect, radius, fill);
    canvas_stroke(&ui->canvas, rect, radius, 1, edge);
}

static TextStyle button_pen(const Ui *ui, const Button *button) {
    const Palette *palette = ui->palette;
    const bool small = button->kind == BUTTON_PILL || button->kind == BUTTON_QUIET;
    TextStyle pen = {small ? FACE_REGULAR : FACE_BOLD, small ? 13 : 14, palette->text};
    if (button->disabled) {
        pen.color = color_mix(palette->dim, palette->panel, 0.4F);
    } else if (button->kind == BUTTON_PRIMARY) {
        pen.color = palette->ink;
    } else if (button->kind == BUTTON_OUTLINE) {
        pen.color = palette->action;
    } else if (small && !button->chosen) {
        pen.color = palette->dim;
    }
    return pen;
}

static float content_width(Ui *ui, const Button *button) {
    const float icons = (float)((button->icon != ICON_NONE) + (button->after != ICON_NONE));
    if (!button->label) {
        return ICON_SIZE;
    }
    return label_width(ui, button_pen(ui, button), button->label) + icons * (ICON_SIZE + ICON_GAP);
}

float button_width(Ui *ui, const Button *button) {
    return content_width(ui, button) + (button->kind == BUTTON_QUIET ? 16.0F : 26.0F);
}

static void button_surface(Ui *ui, Rect rect, float radius, const Button *button, bool lit) {
    const Palette *palette = ui->palette;
    const Color rest =
        button->chosen ? color_mix(palette->card, palette->action, 0.2F) : palette->card;
    const Color fill = color_mix(rest, palette->text, lit ? 0.09F : 0);
    if (button->kind == BUTTON_PRIMARY && !button->disabled) {
        canvas_fill(&ui->canvas, rect, radius,
                    color_mix(palette->action, palette->text, lit ? 0.25F : 0));
    } else if (button->kind == BUTTON_OUTLINE) {
        canvas_fill(&ui->canvas, rect, radius, color_fade(palette->action, lit ? 0.14F : 0));
        canvas_stroke(&ui->canvas, rect, radius, 1.5F, palette->action);
    } else if (button->kind != BUTTON_QUIET) {
        card_draw(ui, rect, radius, fill, button->chosen ? palette->action : palette->line);
    } else if (lit || button->chosen) {
        canvas_fill(&ui->canvas, rect, radius, fill);
    }
}

void button_draw(Ui *ui, Rect rect, const Button *button) {
    const float radius = button->kind == BUTTON_PILL ? rect.h / 2 : CONTROL_RADIUS;
    const char *name = button->label ? button->label : button->tip;
    const bool lit =
        !button->disabled && ui_region(ui, REGION_CONTROL, rect, button->action, name, button->tip);
    ui_mark_chosen(ui, button->action, button->chosen);
    button_surface(ui, rect, radius, button, lit);
    ui_focus_ring(ui, rect, radius, button->action);

    const TextStyle pen = button_pen(ui, button);
    const float width = content_width(ui, button);
    Rect row = rect_around(rect_centre(rect), MIN(width, rect.w - 8), rect.h);
    if (button->icon) {
        icon_draw(&ui->canvas, button->icon, rect_centre(cut_left(&row, ICON_SIZE)), ICON_SIZE,
                  pen.color);
        cut_left(&row, ICON_GAP);
    }
    if (button->after) {
        icon_draw(&ui->canvas, button->after, rect_centre(cut_right(&row, ICON_SIZE)),
                  ICON_SIZE - 2, pen.color);
        cut_right(&row, ICON_GAP);
    }
    if (button->label) {
        label_draw(ui, row, ALIGN_CENTRE, pen, button->label);
    }
}

void button_left(Ui *ui, Rect *row, const Button *button) {
    const Rect rect = cut_left(row, button_width(ui, button));
    cut_left(row, BUTTON_GAP);
    button_draw(ui, rect, button);
}

void button_right(Ui *ui, Rect *row, const Button *button) {
    const Rect rect = cut_right(row, button_width(ui, button));
    cut_right(row, BUTTON_GAP);
    button_draw(ui, rect, button);
}

float badge_width(Ui *ui, const char *text) {
    return label_width(ui, (TextStyle){.size = 12}, text) + 22;
}

void badge_draw(Ui *ui, Rect rect, Color color, const char *text) {
    rect = rect_around(rect_centre(rect), rect.w, MIN(rect.h, 23));
    card_draw(ui, rect, rect.h / 2, ui->palette->panel, ui->palette->line);
    label_draw(ui, rect_inset(rect, 6, 0), ALIGN_CENTRE, (TextStyle){FACE_REGULAR, 12, color},
               text);
}

void tab_draw(Ui *ui, Rect *row, const char *label, bool chosen, Action action) {
    const Palette *palette = ui->palette;
    TextStyle pen = {FACE_BOLD, 13, palette->text};
    const Rect rect = cut_left(row, label_width(ui, pen, label) + 14);
    const bool lit = ui_region(ui, REGION_CONTROL, rect, action, label, NULL);
    ui_mark_chosen(ui, action, chosen);
    if (chosen) {
        canvas_fill(&ui->canvas, (Rect){rect.x + 7, rect_bottom(rect) - 3, rect.w - 14, 2}, 1,
                    palette->action);
    } else {
        pen = (TextStyle){FACE_REGULAR, 13, lit ? palette->text : palette->dim};
    }
    label_draw(ui, rect, ALIGN_CENTRE, pen, label);
    ui_focus_ring(ui, rect_inset(rect, 2, 2), 4, action);
}

void heading_draw(Ui *ui, Rect *column, Color color, const char *text) {
    char *capitals = arena_string(&ui->frame, text);
    label_draw(ui, cut_top(column, 22), ALIGN_LEFT, (TextStyle){FACE_BOLD, 11.5F, color},
               SDL_strupr(capitals));
}

void meter_draw(Ui *ui, Rect rect, float share, Color track, Color color) {
    const float radius = MIN(rect.h / 2, 6);
    canvas_fill(&ui->canvas, rect, radius, track);
    if (share > 0) {
        rect.w = MAX(rect.w * MIN(share, 1), MIN(radius, rect.w));
        canvas_fill(&ui->canvas, rect, radius, color);
    }
}

/* Below the anchor if it fits there, and otherwise on the roomier side, cut short to stay off it.
 */
static Rect place_beside(Rect screen, Rect anchor, Point size) {
    const float least_height = 3 * MENU_ROW;
    screen = rect_inset(screen, 8, 8);
    const float below = rect_bottom(screen) - rect_bottom(anchor) - 6;
    const float above = anchor.y - 6 - screen.y;
    const bool under = size.y <= below || below > above;
    size = (Point){MIN(size.x, screen.w), MIN(size.y, MAX(under ? below : above, least_height))};
    const float x = rect_centre(anchor).x - size.x / 2;
    const float y = under ? rect_bottom(anchor) + 6 : anchor.y - 6 - size.y;
    return (Rect){CLAMP(x, screen.x, rect_right(screen) - size.x),
                  CLAMP(y, screen.y, rect_bottom(screen) - size.y), size.x, size.y};
}

static void floating_surface(Ui *ui, Rect rect, float radius) {
    const Palette *palette = ui->palette;
    canvas_stroke(&ui->canvas, rect_inset(rect, -3, -3), radius + 3, 4, (Color){0, 0, 0, 40});
    card_draw(ui, rect, radius, palette->card, color_mix(palette->line, palette->dim, 0.3F));
}

static void menu_item(Ui *ui, Rect rect, const MenuItem *item) {
    const Palette *palette = ui->palette;
    Rect row = rect_inset(rect, 10, 0);
    if (!item->action.verb) {
        cut_top(&row, 8);
        heading_draw(ui, &row, palette->dim, item->label);
        return;
    }
    if (ui_region(ui, REGION_CONTROL, rect, item->action, item->label, NULL)) {
        canvas_fill(&ui->canvas, rect, 6, color_mix(palette->card, palette->action, 0.2F));
    }
    ui_mark_chosen(ui, item->action, item->chosen);
    ui_focus_ring(ui, rect_inset(rect, 3, 3), 3, item->action);
    if (item->chosen) {
        icon_draw(&ui->canvas, ICON_CHECK, rect_centre(cut_right(&row, 16)), 12, palette->action);
        cut_right(&row, 8);
    }
    if (item->hint) {
        label_right(ui, &row, 12, (TextStyle){FACE_REGULAR, 12, palette->dim}, item->hint);
    }
    label_draw(ui, row, ALIGN_LEFT, (TextStyle){FACE_REGULAR, 14, palette->text}, item->label);
}

void menu_draw(Ui *ui, Rect screen, Rect anchor, int scroll_area, const MenuItems *items,
               Action dismiss) {
    const TextStyle pen = {.size = 14};
    float width = 120;
    ARRAY_EACH (const MenuItem, item, items) {
        const float hint = item->hint ? label_width(ui, pen, item->hint) + 12 : 0;
        const float wanted = label_width(ui, pen, item->label) + hint + 64;
        width = CLAMP(wanted, width, 460);
    }
    const float height = (float)items->count * MENU_ROW;
    const Rect rect = place_beside(screen, anchor, (Point){width, height + 12});
    ui_region(ui, REGION_MODAL, screen, dismiss, "", NULL);
    floating_surface(ui, rect, 10);

    const Rect inner = rect_inset(rect, 0, 6);
    const Viewport outer = ui_scroll_begin(ui, scroll_area, inner, REGION_SCROLL);
    Rect column = {inner.x + 6, inner.y, inner.w - 12, height};
    ARRAY_EACH (const MenuItem, item, items) {
        menu_item(ui, cut_top(&column, MENU_ROW), item);
    }
    ui_scroll_end(ui, outer, inner, (Point){0, height});
}

Rect dialog_draw(Ui *ui, Rect screen, Point size, Action dismiss) {
    const Rect rect =
        rect_around(rect_centre(screen), MIN(size.x, screen.w - 24), MIN(size.y, screen.h - 24));
    canvas_fill(&ui->canvas, screen, 0, color_fade(ui->palette->background, 0.75F));
    ui_region(ui, REGION_MODAL, screen, dismiss, "", NULL);
    ui_region(ui, REGION_POINTER, rect, (Action){0}, "", NULL);
    card_draw(ui, rect, PANEL_RADIUS, ui->palette->panel, ui->palette->line);
    return rect;
}

void tooltip_draw(Ui *ui, Rect screen) {
    const Region *region = ui_tooltip_region(ui);
    if (!region) {
        return;
    }
    const TextStyle pen = {FACE_REGULAR, 13, ui->palette->text};
    const float natural = label_width(ui, pen, region->tip) + 1;
    const float width = MIN(natural, 300);
    const Rect anchor = ui_region_rect(ui, region);
    const Point size = {width + 20, paragraph_height(ui, width, pen, region->tip) + 12};
    const Rect rect = place_beside(screen, anchor, size);
    floating_surface(ui, rect, 6);
    paragraph_draw(ui, rect_inset(rect, 10, 6), pen, region->tip);
}
