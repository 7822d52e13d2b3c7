#include "window/lesson_screen.h"

#include <math.h>

#include "base/number.h"
#include "window/chart_view.h"
#include "window/code_panel.h"
#include "window/dialogs.h"
#include "window/ledger_panel.h"
#include "window/log_panel.h"
#include "window/look.h"
#include "window/management.h"
#include "window/page_panel.h"
#include "window/plot_view.h"
#include "window/sandbox.h"
#include "window/sequence_view.h"
#include "window/stage.h"
#include "window/top_bar.h"
#include "window/transport.h"
#include "window/trial_grid.h"

/* Panels give way, the least needed first, so that a stage keeps this much. */
#define LEAST_STAGE 235.0F
#define ROOMY_STAGE 354.0F
#define LEAST_DETAILS 116.0F
#define USUAL_DETAILS 164.0F
#define AMPLE_DETAILS 210.0F
#define MOST_DETAILS 340.0F

#define TABS_HEIGHT 34.0F
#define TITLE_HEIGHT 28.0F

static float stages_need(const App *app) {
    const uint32_t count = study_view(app)->runs.count;
    const float needed = app->theatre.needed_height * 0.85F;
    return count > 1 ? 200 * (float)count : CLAMP(needed, LEAST_STAGE, ROOMY_STAGE);
}

static float ledger_room(const PlayerView *view, uint32_t reel, float width) {
    return view->page->panels[PANEL_LEDGER]
               ? ledger_height(view->runs.items[reel].scenario, width) + 4
               : 0;
}

static Rect cut_panel(Rect *area, float height) {
    const Rect rect = cut_bottom(area, roundf(height));
    cut_bottom(area, GUTTER - 2);
    return rect;
}

static void draw_timeline(App *app, Rect *area) {
    const PlayerView *view = study_view(app);
    const bool controls = view->page->controls[CONTROL_PLAYBACK] || view->can_fork;
    const float trials = trial_grid_height(view, area->h * 0.29F);
    const float each = view->runs.count > 1 ? 58 : CLAMP(area->h * 0.125F, 70, 110);
    const float spare = area->h - stages_need(app) - TRANSPORT_HEIGHT - CAPTION_HEIGHT;
    const bool wanted = view->page->panels[PANEL_CHART] || view->original || view->page->on_call;
    const bool charted = wanted && trials == 0 && spare > each * (float)view->runs.count;
    const float charts = charted ? each * (float)view->runs.count + (controls ? 4.0F : 14.0F) : 0;
    if (!controls && !charted && trials == 0) {
        return;
    }
    Rect panel = cut_panel(area, charts + trials + (controls ? TRANSPORT_HEIGHT : 0));
    panel_draw(&app->ui, panel);
    if (trials > 0) {
        trial_grid_draw(app, cut_top(&panel, trials));
    }
    cut_top(&panel, charted ? 6 : 0);
    for (uint32_t reel = 0; charted && reel < view->runs.count; reel++) {
        chart_view_draw(app, rect_inset(cut_top(&panel, each), 4, 0), reel);
    }
    if (controls) {
        transport_draw(app, cut_bottom(&panel, TRANSPORT_HEIGHT), !charted);
    }
}

/* The code and the log. Returns whether the log shows, as it does in the room beside the code. */
static bool draw_details(App *app, Rect *area) {
    const PlayerView *view = study_view(app);
    const bool code = view->page->panels[PANEL_CODE];
    const float room = area->h - ledger_room(view, 0, area->w) - GUTTER;
    const float listing = code ? code_panel_height(app) : 0;
    const float most = CLAMP(listing, AMPLE_DETAILS, MOST_DETAILS);
    const float liked =
        CLAMP(room - MAX(ROOMY_STAGE, app->theatre.needed_height), USUAL_DETAILS, most);
    const float height = MIN(room - stages_need(app), liked);
    if ((!code && !view->page->panels[PANEL_LOG]) || height < LEAST_DETAILS ||
        app->theatre.folded) {
        return false;
    }
    Rect row = cut_panel(area, height);
    if (code) {
        const float width =
            CLAMP(code_panel_width(app), row.w * 0.5F, MAX(row.w * 0.58F, row.w - 340));
        code_panel_draw(app, cut_left(&row, roundf(width)));
        cut_left(&row, GUTTER - 2);
    }
    log_panel_draw(app, row);
    return true;
}

static float longest_label(Ui *ui, const PlayerView *view) {
    float width = 0;
    ARRAY_EACH (const Run, run, &view->runs) {
        width = fmaxf(width, label_width(ui, pen_bold(ui, 14), run->label));
    }
    return width;
}

static void draw_run_title(Ui *ui, Rect corner, const char *title) {
    const Pen pen = {FACE_BOLD, 14, ui->palette->ink};
    const Rect label = {corner.x, corner.y + 2, fminf(label_width(ui, pen, title) + 20, corner.w),
                        25};
    canvas_fill(&ui->canvas, label, 6, ui->palette->text);
    label_draw(ui, rect_inset(label, 8, 0), ALIGN_CENTRE, pen, title);
}

static void draw_run(App *app, Rect rect, uint32_t reel, bool upright) {
    const PlayerView *view = study_view(app);
    const char *title = view->runs.items[reel].label;
    if (ledger_room(view, reel, rect.w) > 0 && (view->runs.count == 1 || rect.h > 250)) {
        Rect ledger = cut_bottom(&rect, ledger_room(view, reel, rect.w));
        cut_top(&ledger, 4);
        ledger_draw(app, ledger, reel);
    }
    /* A title that is too long for the corner above the publishers has a row of its own. */
    const Rect corner = rect;
    if (title && (upright || longest_label(&app->ui, view) + 24 > STAGE_CORNER)) {
        cut_top(&rect, TITLE_HEIGHT);
    }
    stage_draw(app, rect, reel, upright);
    if (title) {
        draw_run_title(&app->ui, corner, title);
    }
}

/* Two runs stand side by side if both stay readable, and otherwise one above the other. */
static void draw_stages(App *app, Rect area) {
    const PlayerView *view = study_view(app);
    const Point least = app->theatre.upright_room;
    const float half_width = floorf(area.w / 2 - GUTTER);
    const float height = area.h - 4 - TITLE_HEIGHT - ledger_room(view, 0, half_width);
    if (view->runs.count == 1) {
        draw_run(app, area, 0, false);
    } else if (half_width >= least.x && height >= least.y) {
        cut_bottom(&area, 4);
        canvas_fill(&app->ui.canvas, rect_around(rect_centre(area), 1, area.h), 0,
                    app->ui.palette->line);
        draw_run(app, cut_left(&area, half_width), 0, true);
        draw_run(app, cut_right(&area, half_width), 1, true);
    } else {
        const float half_height = (area.h - GUTTER) / 2;
        draw_run(app, cut_top(&area, half_height), 0, false);
        draw_run(app, cut_bottom(&area, half_height), 1, false);
    }
}

static void draw_view_tabs(App *app, Rect row) {
    Ui *ui = &app->ui;
    const PlayerView *view = study_view(app);
    const StageView shown = app->theatre.view;
    row = rect_inset(row, shown == VIEW_STAGE ? 0 : 9, 0);
    tab_draw(ui, &row, "Stage", shown == VIEW_STAGE, action_of(VERB_STAGE_VIEW, VIEW_STAGE));
    tab_draw(ui, &row, "Sequence", shown == VIEW_SEQUENCE,
             action_of(VERB_STAGE_VIEW, VIEW_SEQUENCE));
    if (view->page->on_call && !view->on_call) {
        tab_draw(ui, &row, "On call", shown == VIEW_ON_CALL,
                 action_of(VERB_STAGE_VIEW, VIEW_ON_CALL));
    }
    if (view->plot) {
        tab_draw(ui, &row, "Plot", shown == VIEW_PLOT, action_of(VERB_STAGE_VIEW, VIEW_PLOT));
    }
    if (shown == VIEW_SEQUENCE) {
        row = rect_inset(row, 0, 4);
        button_right(
            ui, &row,
            &(Button){BUTTON_QUIET, "Copy as Mermaid", .action = action_of(VERB_COPY_MERMAID, 0)});
    }
}

static void draw_runs(App *app, Rect area) {
    const PlayerView *view = study_view(app);
    const StageView shown = app->theatre.view;
    draw_timeline(app, &area);
    if (shown == VIEW_ON_CALL) {
        if (!view->on_call) {
            draw_view_tabs(app, cut_top(&area, TABS_HEIGHT + 4));
        }
        on_call_draw(app, area);
        return;
    }
    if (shown == VIEW_STAGE && !draw_details(app, &area)) {
        caption_draw(app, cut_bottom(&area, CAPTION_HEIGHT));
    }
    if (shown != VIEW_STAGE) {
        panel_draw(&app->ui, area);
    }
    /* On a stage, the tabs have the empty corner above the publishers. */
    const bool tabs = view->page->panels[PANEL_SEQUENCE] || view->plot || view->page->on_call ||
                      shown != VIEW_STAGE;
    const bool cornered =
        shown == VIEW_STAGE && view->runs.count == 1 && !view->plot && !view->page->on_call &&
        view->runs.items[0].scenario->publishers.count < 3 && !app->theatre.zoom_steps;
    const Rect top = {area.x, area.y, area.w, TABS_HEIGHT};
    cut_top(&area, tabs && !cornered ? TABS_HEIGHT : 0);
    if (shown == VIEW_STAGE) {
        draw_stages(app, area);
        pace_sign_draw(app, top);
    } else if (shown == VIEW_SEQUENCE) {
        sequence_view_draw(app, rect_inset(area, 0, 4));
    } else {
        plot_view_draw(&app->ui, area, view->plot);
    }
    if (tabs && cornered) {
        canvas_fill(&app->ui.canvas, (Rect){top.x, top.y, STAGE_CORNER, top.h}, 0,
                    app->ui.palette->background);
    }
    if (tabs) {
        draw_view_tabs(app, top);
    }
}

static void draw_problems(Ui *ui, Rect rect, const char *title, const char *description) {
    card_draw(ui, rect, PANEL_RADIUS, ui->palette->panel, ui->palette->harm);
    rect = rect_inset(rect, 0, 8);
    label_draw(ui, rect_inset(cut_top(&rect, 30), 16, 0), ALIGN_LEFT,
               (Pen){FACE_BOLD, 15, ui->palette->harm}, title);
    const Viewport outer = ui_scroll_begin(ui, AREA_PROBLEMS, rect, REGION_SCROLL);
    const float height =
        problems_draw(ui, (Rect){rect.x + 16, rect.y, rect.w - 32, UNBOUNDED}, description);
    ui_scroll_end(ui, outer, rect, (Point){0, height});
}

static void draw_preparing(Ui *ui, Rect area, double share) {
    Rect middle = rect_around(rect_centre(area), MIN(area.w - 48, 320), 42);
    panel_draw(ui, area);
    label_draw(ui, cut_top(&middle, 24), ALIGN_CENTRE, pen_dim(ui, 15), "Running up to this page…");
    meter_draw(ui, cut_bottom(&middle, 6), (float)share, ui->palette->line, ui->palette->action);
}

void lesson_screen_draw(App *app, Rect screen) {
    Ui *ui = &app->ui;
    const PlayerView *view = study_view(app);
    (sandbox_shows(app) ? sandbox_bar_draw : lesson_bar_draw)(app, top_bar_draw(app, &screen));
    Rect area = rect_inset(screen, GUTTER, GUTTER);
    (sandbox_shows(app) ? sandbox_panel_draw : page_panel_draw)(
        app, cut_right(&area, roundf(CLAMP(area.w * 0.3F, 290, 388))));
    cut_right(&area, GUTTER);
    if (view->phase == PHASE_BROKEN) {
        Text description = {0};
        problems_describe(view->problems, &description);
        draw_problems(ui, area, "This page cannot be run", text_for_frame(ui, &description));
        return;
    }
    if (view->runs.count) {
        draw_runs(app, area);
    } else {
        draw_preparing(ui, area, view->prepared);
    }
    if (app->study.reload_error.count) {
        const char *description = text_string(&app->study.reload_error);
        const bool was_hidden = canvas_hide(&ui->canvas);
        const float height = problems_draw(ui, (Rect){0, 0, area.w - 32, UNBOUNDED}, description);
        canvas_unhide(&ui->canvas, was_hidden);
        draw_problems(ui, cut_top(&area, MIN(height + 50, area.h / 3)),
                      app->study.disproved ? "The file is loaded, but acklab check objects."
                                           : "The file has errors. This is its last good version.",
                      description);
    }
}
