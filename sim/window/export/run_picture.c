#include "window/export/run_picture.h"

#include <math.h>

#include "base/min_max.h"
#include "window/common/style.h"
#include "window/panels/sequence_panel.h"
#include "window/panels/steps_panel.h"
#include "window/stage/stage.h"

#define MARGIN 14.0F

/* About the size of the stage in the window. */
#define STAGE_WIDTH 1050.0F
#define LEAST_STAGE_HEIGHT 400.0F
#define CALLOUT_HEIGHT 68.0F

/* The widths that a sequence diagram is laid out in, before it is scaled to the picture. */
#define NARROWEST_SEQUENCE 700.0F
#define USUAL_SEQUENCE 1000.0F
#define WIDEST_SEQUENCE 1600.0F

static Rect begin_picture(Ui *ui, SDL_Surface *picture, float scale, Color background) {
    const Rect screen = ui_begin(ui, picture, scale);
    canvas_fill(&ui->canvas, screen, 0, background);
    return rect_inset(screen, MARGIN, MARGIN);
}

void stage_picture_draw(Ui *ui, Playback *playback, SDL_Surface *picture) {
    const float runs_height = playback->needed_height * (float)playback->player_view->runs.count;
    const float height =
        CLAMP(runs_height + CALLOUT_HEIGHT + 2 * MARGIN, LEAST_STAGE_HEIGHT, STAGE_WIDTH * 0.7F);
    const float scale = MIN((float)picture->w / STAGE_WIDTH, (float)picture->h / height);
    const Rect area = begin_picture(ui, picture, scale, ui->palette->background);
    stage_prepare(playback, area, false);
    stage_draw(ui, playback, area);
    if (stage_band_is_free(playback)) {
        present_step_draw(ui, playback, stage_callout_band(area));
    }
}

static Point sequence_size(const Playback *playback) {
    const Point size = sequence_panel_size(&playback->summary.sequence);
    return (Point){size.x + 2 * MARGIN, size.y + 2 * MARGIN};
}

void sequence_picture_draw(Ui *ui, const Playback *playback, SDL_Surface *picture, bool complete) {
    const Point size = sequence_size(playback);
    const float fitting = size.y * (float)picture->w / (float)picture->h;
    const float width = MAX(
        complete ? CLAMP(fitting, NARROWEST_SEQUENCE, WIDEST_SEQUENCE) : USUAL_SEQUENCE, size.x);
    sequence_panel_draw(ui, playback,
                        begin_picture(ui, picture, (float)picture->w / width, ui->palette->panel));
}

int sequence_picture_height_px(const Playback *playback, int width_px) {
    const Point size = sequence_size(playback);
    return (int)ceilf(size.y * (float)width_px / MAX(WIDEST_SEQUENCE, size.x));
}
