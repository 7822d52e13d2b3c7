/* Plots metrics against a setting. Each metric has its own bar chart, because each has its own
 * scale. */
#pragma once

#include "gfx/ui.h"
#include "tutor/runs/sweep_plot.h"

void plot_panel_draw(Ui *ui, Rect rect, const Plot *plot);
