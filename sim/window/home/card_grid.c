#include "window/home/card_grid.h"

#include <math.h>

#include "base/min_max.h"
#include "gfx/widgets.h"

#define CARD_GAP 14.0F

enum {
    MAX_IN_ROW = 4
};

static Rect inside_of(Rect card) {
    return (Rect){card.x + 18, card.y + 14, card.w - 36, UNBOUNDED};
}

void card_grid_draw(Ui *ui, const Home *home, Rect *column, float least_width, uint32_t count,
                    CardContents *contents, Action action) {
    const float fitting =
        CLAMP(floorf((column->w + CARD_GAP) / (least_width + CARD_GAP)), 1, MAX_IN_ROW);
    const float width = (column->w + CARD_GAP) / fitting - CARD_GAP;
    for (uint32_t first = 0; first < count; first += (uint32_t)fitting) {
        const uint32_t end = MIN(first + (uint32_t)fitting, count);
        float height = 0;
        const char *names[MAX_IN_ROW];
        const bool was_hidden = canvas_hide(&ui->canvas);
        for (uint32_t i = first; i < end; i++) {
            Rect inside = inside_of((Rect){.w = width});
            names[i - first] = contents(ui, home, &inside, i);
            height = MAX(height, inside.y + 14);
        }
        canvas_unhide(&ui->canvas, was_hidden);
        Rect row = cut_top(column, height);
        cut_top(column, CARD_GAP);
        for (uint32_t i = first; i < end; i++, action.detail++) {
            const Rect card = cut_left(&row, width);
            const bool highlighted =
                action.verb && ui_region(ui, REGION_CONTROL, card, action, names[i - first], NULL);
            cut_left(&row, CARD_GAP);
            card_draw(ui, card, PANEL_RADIUS, highlighted ? ui->palette->card : ui->palette->panel,
                      highlighted ? ui->palette->action : ui->palette->panel);
            ui_focus_ring(ui, rect_inset(card, 3, 3), PANEL_RADIUS - 3, action);
            Rect inside = inside_of(card);
            contents(ui, home, &inside, i);
        }
    }
}
