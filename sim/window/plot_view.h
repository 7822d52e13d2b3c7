/* Metrics against a setting: one bar chart a curve, since each has its own scale. */
#pragma once

#include "gfx/ui.h"
#include "tutor/plot.h"

void plot_view_draw(Ui *ui, Rect rect, const Plot *plot);
