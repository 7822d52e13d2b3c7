#include "window/panels/trial_grid.h"

#include <math.h>
#include <string.h>

#include "base/min_max.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"

#define HEADER_HEIGHT 32.0F
#define ROW_HEIGHT 25.0F
#define LEAST_CELL 9.0F
#define WIDEST_CELL 120.0F
#define LEAST_LABELLED_CELL 62.0F

enum {
    MAX_ROWS = 32,
    USUAL_ROWS = 5,
};

/* A row is one kind of fault at one target. */
typedef struct {
    const TrialView *first[MAX_ROWS];
    uint32_t count;
} TrialRows;

static bool same_target(const Fault *a, const Fault *b) {
    return a->target.kind == b->target.kind && a->target.first == b->target.first &&
           id_equal(a->effect, b->effect);
}

static uint32_t row_of(const TrialRows *rows, const TrialView *trial) {
    uint32_t row = 0;
    while (row < rows->count && strcmp(rows->first[row]->label, trial->label) != 0) {
        row++;
    }
    return MIN(row, MAX_ROWS - 1);
}

static TrialRows rows_of(const ChallengeView *challenge) {
    TrialRows rows = {0};
    ARRAY_EACH (const TrialView, trial, &challenge->trials) {
        if (row_of(&rows, trial) == rows.count) {
            rows.first[rows.count++] = trial;
        }
    }
    return rows;
}

/* The trials are in the order of time. A column ends where one target moves on to another place. */
static uint32_t place_end(const ChallengeView *challenge, uint32_t first) {
    const TrialView *targets[MAX_ROWS];
    uint32_t count = 0;
    for (uint32_t end = first; end < challenge->trials.count; end++) {
        const TrialView *trial = &challenge->trials.items[end];
        uint32_t i = 0;
        while (i < count && !same_target(targets[i]->fault, trial->fault)) {
            i++;
        }
        if (i == MAX_ROWS || (i < count && strcmp(targets[i]->place, trial->place) != 0)) {
            return end;
        }
        targets[i] = trial;
        count = MAX(count, i + 1);
    }
    return challenge->trials.count;
}

/* Empty if the targets of that column are at different places. */
static const char *column_place(const ChallengeView *challenge, uint32_t first) {
    const char *place = challenge->trials.items[first].place;
    for (uint32_t i = first, end = place_end(challenge, first); i < end; i++) {
        if (strcmp(challenge->trials.items[i].place, place) != 0) {
            return "";
        }
    }
    return place;
}

float trial_grid_height(const PlayerView *view) {
    return HEADER_HEIGHT + (float)MIN(rows_of(&view->challenge).count, USUAL_ROWS) * ROW_HEIGHT + 4;
}

static const char *trial_text(Ui *ui, const TrialView *trial) {
    return ui_format(ui, "%s %s", trial->label, trial->place);
}

const char *trial_grid_note(Ui *ui, const Playback *playback) {
    const ChallengeView *challenge = &playback->player_view->challenge;
    if (challenge->replayed < challenge->trials.count) {
        return ui_format(ui, "On the stage: %s",
                         trial_text(ui, &challenge->trials.items[challenge->replayed]));
    }
    return playback->verdict_hidden ? "" : "Click a cell to watch that run";
}

static void draw_cell(Ui *ui, const Playback *playback, Rect cell, uint32_t index) {
    const Palette *palette = ui->palette;
    const ChallengeView *challenge = &playback->player_view->challenge;
    const TrialView *trial = &challenge->trials.items[index];
    const bool blank = playback->verdict_hidden;
    const char *tip = ui_format(ui, "%s. The result is “%s”. Click to watch this run.",
                                trial_text(ui, trial), trial->word);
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

/* Where a row has several runs at one place, its cell shows the one on the stage, or else the
 * first that fails. A run that holds never hides one that fails. */
static void draw_place(Ui *ui, const Playback *playback, const TrialRows *rows, Rect column,
                       uint32_t first) {
    const ChallengeView *challenge = &playback->player_view->challenge;
    uint32_t shown[MAX_ROWS];
    memset(shown, 0xff, sizeof shown);
    for (uint32_t i = first, end = place_end(challenge, first); i < end; i++) {
        const TrialView *trial = &challenge->trials.items[i];
        uint32_t *cell = &shown[row_of(rows, trial)];
        if (*cell == NO_INDEX ||
            (!trial->holds && (challenge->trials.items[*cell].holds || i == challenge->replayed))) {
            *cell = i;
        }
    }
    for (uint32_t row = 0; row < rows->count; row++) {
        const Rect cell = cut_top(&column, ROW_HEIGHT);
        if (shown[row] != NO_INDEX) {
            draw_cell(ui, playback, rect_inset(cell, cell.w > 20 ? 2 : 1, 2), shown[row]);
        }
    }
}

/* Two lines, which are broken at the comma or else at the middle space. */
static void draw_place_label(Ui *ui, Rect cell, const char *place) {
    const char *comma = strchr(place, ',');
    const char *gap = comma ? comma + 1 : strchr(place + strlen(place) * 2 / 5, ' ');
    const char *lines[] = {gap ? ui_format(ui, "%.*s", (int)(gap - place), place) : "",
                           gap ? gap + 1 : place};
    TextStyle pen = pen_dim(ui, 11.5F);
    if (fmaxf(label_width(ui, pen, lines[0]), label_width(ui, pen, lines[1])) > cell.w - 4) {
        pen.size = 10;
    }
    label_draw(ui, cut_top(&cell, 15), ALIGN_CENTRE, pen, lines[0]);
    label_draw(ui, cut_top(&cell, 14), ALIGN_CENTRE, pen, lines[1]);
}

/* Returns the width that they took. */
static float draw_row_names(Ui *ui, const TrialRows *rows, Rect column) {
    float width = 0;
    for (uint32_t row = 0; row < rows->count; row++) {
        width = fmaxf(width, label_draw(ui, cut_top(&column, ROW_HEIGHT), ALIGN_LEFT,
                                        pen_text(ui, 12.5F), rows->first[row]->label));
    }
    return width;
}

void trial_grid_draw(Ui *ui, const Playback *playback, Rect rect) {
    const ChallengeView *challenge = &playback->player_view->challenge;
    const TrialRows rows = rows_of(challenge);
    float places = 0;
    for (uint32_t i = 0; i < challenge->trials.count; i = place_end(challenge, i)) {
        places++;
    }
    if (challenge->replayed < challenge->trials.count) {
        const float row = (float)row_of(&rows, &challenge->trials.items[challenge->replayed]);
        ui_scroll_follow(ui, SCROLL_TRIALS, playback->player_view->generation,
                         HEADER_HEIGHT + (row + 1) * ROW_HEIGHT - rect.h);
    }
    const Viewport outer = ui_scroll_begin(ui, SCROLL_TRIALS, rect, REGION_SCROLL);
    const float names =
        28 + draw_row_names(ui, &rows,
                            (Rect){rect.x + 16, rect.y + HEADER_HEIGHT, rect.w * 0.3F, UNBOUNDED});
    const float width = CLAMP((rect.w - names - 14) / places, LEAST_CELL, WIDEST_CELL);
    Rect grid = {rect.x + names, rect.y, width * places, UNBOUNDED};
    if (width < LEAST_LABELLED_CELL) {
        label_draw(ui, (Rect){grid.x, grid.y, grid.w, HEADER_HEIGHT}, ALIGN_LEFT, pen_dim(ui, 12),
                   "Time goes from left to right. Point at a cell to see where its fault is.");
    }
    for (uint32_t i = 0; i < challenge->trials.count; i = place_end(challenge, i)) {
        Rect column = cut_left(&grid, width);
        const Rect label = cut_top(&column, HEADER_HEIGHT);
        if (width >= LEAST_LABELLED_CELL) {
            draw_place_label(ui, label, column_place(challenge, i));
        }
        draw_place(ui, playback, &rows, column, i);
    }
    ui_scroll_end(
        ui, outer, rect,
        (Point){names + 12 + width * places, HEADER_HEIGHT + (float)rows.count * ROW_HEIGHT});
}
