#include "window/panels/plot_panel.h"

#include <math.h>

#include "base/min_max.h"
#include "window/common/style.h"

static const char *figure_text(Ui *ui, double value) {
    if (!isfinite(value)) {
        return "?";
    }
    return value >= 100 ? count_text(ui, (uint64_t)llround(value)) : ui_format(ui, "%.3g", value);
}

static void draw_curve(Ui *ui, Rect rect, const Plot *plot, uint32_t curve) {
    const Color colors[MAX_CURVES] = {ui->palette->info, ui->palette->warning, ui->palette->action};
    const double *values = plot->curves[curve].values;
    double most = 0;
    for (uint32_t i = 0; i < plot->point_count; i++) {
        most = fmax(most, values[i]);
    }
    label_draw(ui, cut_top(&rect, 24), ALIGN_LEFT, (TextStyle){FACE_BOLD, 14, colors[curve]},
               plot->curves[curve].label);
    canvas_fill(&ui->canvas, (Rect){rect.x, rect_bottom(rect), rect.w, 1}, 0, ui->palette->line);
    const float pitch = rect.w / (float)plot->point_count;
    for (uint32_t i = 0; i < plot->point_count; i++) {
        Rect column = cut_left(&rect, pitch);
        const float share = values[i] > 0 ? (float)(values[i] / most) : 0;
        const Rect bar = cut_bottom(&column, MAX((column.h - 20) * share, 1));
        canvas_fill(&ui->canvas, rect_around(rect_centre(bar), MIN(pitch * 0.6F, 64), bar.h),
                    MIN(bar.h / 2, 4), colors[curve]);
        label_draw(ui, cut_bottom(&column, 20), ALIGN_CENTRE,
                   (TextStyle){FACE_MONO, 12.5F, ui->palette->text}, figure_text(ui, values[i]));
    }
}

void plot_panel_draw(Ui *ui, Rect rect, const Plot *plot) {
    rect = rect_inset(rect, 24, 10);
    label_draw(ui, cut_bottom(&rect, 20), ALIGN_CENTRE, pen_dim(ui, 13), plot->label);
    Rect axis = cut_bottom(&rect, 26);
    const float pitch = axis.w / (float)plot->point_count;
    for (uint32_t i = 0; i < plot->point_count; i++) {
        label_draw(ui, cut_left(&axis, pitch), ALIGN_CENTRE, pen_bold(ui, 13.5F), plot->points[i]);
    }
    const float height = rect.h / (float)plot->curve_count;
    for (uint32_t curve = 0; curve < plot->curve_count; curve++) {
        Rect band = cut_top(&rect, height);
        cut_top(&band, curve ? 8 : 0);
        draw_curve(ui, band, plot, curve);
    }
}
