#include "window/panels/trial_grid.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/min_max.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"

#define HEADER_HEIGHT 36.0F
#define ROW_HEIGHT 27.0F
#define NAME_WIDTH 150.0F
#define LEAST_CELL 9.0F

enum {
    MAX_ROWS = 32
};

/* A row is one kind of fault at one target. */
typedef struct {
    const Fault *first[MAX_ROWS];
    uint32_t cells[MAX_ROWS];
    uint32_t count;
    uint32_t longest;
} TrialRows;

static uint32_t row_of(const TrialRows *rows, const Fault *fault) {
    uint32_t row = 0;
    while (row < rows->count && (rows->first[row]->kind != fault->kind ||
                                 rows->first[row]->target.kind != fault->target.kind ||
                                 rows->first[row]->target.first != fault->target.first)) {
        row++;
    }
    return MIN(row, MAX_ROWS - 1);
}

static TrialRows rows_of(const ChallengeView *challenge) {
    TrialRows rows = {0};
    ARRAY_EACH (const TrialView, trial, &challenge->trials) {
        const uint32_t row = row_of(&rows, trial->fault);
        if (row == rows.count) {
            rows.first[rows.count++] = trial->fault;
        }
        rows.cells[row]++;
        rows.longest = MAX(rows.longest, rows.cells[row]);
    }
    return rows;
}

float trial_grid_height(const PlayerView *view, float most) {
    const uint32_t rows = view->page->challenge ? rows_of(&view->challenge).count : 0;
    /* Half a row shows that there are more. */
    const float fitting = fmaxf(floorf((most - HEADER_HEIGHT) / ROW_HEIGHT), 2) + 0.5F;
    return rows ? HEADER_HEIGHT + fminf((float)rows, fitting) * ROW_HEIGHT + 4 : 0;
}

static const char *row_name(Ui *ui, const Fault *fault) {
    char *kind = arena_string(&ui->frame, fault_kind_name(fault->kind));
    for (char *joint = strchr(kind, '_'); joint; joint = strchr(joint, '_')) {
        *joint = ' ';
    }
    return fault->target.kind == CLIENT_NONE ? kind
                                             : ui_format(ui, "%s %s", kind, fault->target.name);
}

static const char *trial_text(Ui *ui, const Playback *playback, const TrialView *trial) {
    const char *fault = ui_format(ui, "%s after event %" PRIu64, row_name(ui, trial->fault),
                                  trial->fault->trigger.event);
    return playback->verdict_hidden ? fault : ui_format(ui, "%s: %s", fault, trial->word);
}

static void draw_cell(Ui *ui, const Playback *playback, Rect cell, uint32_t index) {
    const Palette *palette = ui->palette;
    const ChallengeView *challenge = &playback->player_view->challenge;
    const TrialView *trial = &challenge->trials.items[index];
    const bool blank = playback->verdict_hidden;
    const char *tip = ui_format(ui, "%s. Click to watch it.", trial_text(ui, playback, trial));
    const bool highlighted =
        !blank && ui_region(ui, trial->holds ? REGION_POINTER : REGION_CONTROL, cell,
                            action_of(ACTION_REPLAY_TRIAL, index), trial->word, tip);
    canvas_fill(&ui->canvas, cell, 4, trial->holds || blank ? palette->card : palette->harm);
    if (highlighted || index == challenge->replayed) {
        canvas_stroke(&ui->canvas, rect_inset(cell, -1, -1), 5, 2, palette->text);
    }
    if (blank) {
        return;
    }
    const TextStyle pen = {FACE_BOLD, 12, trial->holds ? palette->good : palette->ink};
    if (label_width(ui, pen, trial->word) + 4 < cell.w) {
        label_draw(ui, cell, ALIGN_CENTRE, pen, trial->word);
    } else {
        icon_draw(&ui->canvas, trial->holds ? ICON_CHECK : ICON_CROSS, rect_centre(cell),
                  MIN(cell.w, 11), pen.color);
    }
}

void trial_grid_draw(Ui *ui, const Playback *playback, Rect rect) {
    const ChallengeView *challenge = &playback->player_view->challenge;
    const TrialRows rows = rows_of(challenge);
    Rect header = rect_inset(cut_top(&rect, HEADER_HEIGHT), 16, 0);
    header.y += 2;
    if (challenge->replayed < challenge->trials.count) {
        label_right(
            ui, &header, 12, pen_bold(ui, 12.5F),
            ui_format(ui, "Showing: %s",
                      trial_text(ui, playback, &challenge->trials.items[challenge->replayed])));
    } else if (!playback->verdict_hidden) {
        label_right(ui, &header, 12, pen_dim(ui, 12), "earlier to later; click one to watch it");
    }
    label_draw(ui, header, ALIGN_LEFT, pen_bold(ui, 14), "Every place a fault can strike");

    const float cell = CLAMP((rect.w - NAME_WIDTH - 30) / (float)rows.longest, LEAST_CELL, 96);
    if (challenge->replayed < challenge->trials.count) {
        const float row = (float)row_of(&rows, challenge->trials.items[challenge->replayed].fault);
        ui_scroll_follow(ui, SCROLL_TRIALS, playback->player_view->generation,
                         (row + 1) * ROW_HEIGHT - rect.h);
    }
    const Viewport outer = ui_scroll_begin(ui, SCROLL_TRIALS, rect, REGION_SCROLL);
    uint32_t placed[MAX_ROWS] = {0};
    for (uint32_t row = 0; row < rows.count; row++) {
        label_draw(
            ui, (Rect){rect.x + 16, rect.y + (float)row * ROW_HEIGHT, NAME_WIDTH - 8, ROW_HEIGHT},
            ALIGN_LEFT, pen_dim(ui, 13), row_name(ui, rows.first[row]));
    }
    for (uint32_t i = 0; i < challenge->trials.count; i++) {
        const uint32_t row = row_of(&rows, challenge->trials.items[i].fault);
        const Rect place = {rect.x + 16 + NAME_WIDTH + (float)placed[row]++ * cell,
                            rect.y + (float)row * ROW_HEIGHT + 2, cell - (cell > 20 ? 4.0F : 2.0F),
                            ROW_HEIGHT - 4};
        draw_cell(ui, playback, place, i);
    }
    ui_scroll_end(
        ui, outer, rect,
        (Point){NAME_WIDTH + 28 + cell * (float)rows.longest, (float)rows.count * ROW_HEIGHT});
}
