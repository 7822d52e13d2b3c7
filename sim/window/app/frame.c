/* Draws one frame: the top bar, the screen that is open, and whatever is above it. */
#include <math.h>

#include "base/min_max.h"
#include "window/app/dialogs.h"
#include "window/app/menus.h"
#include "window/common/style.h"
#include "window/common/top_bar.h"
#include "window/editor_ui/editor_ui.h"
#include "window/home/home_screen.h"
#include "window/lesson/lesson_bar.h"
#include "window/lesson/page_panel.h"
#include "window/lesson/phone_layout.h"
#include "window/lesson/run_area.h"
#include "window/lesson/summary.h"

/* The size for which the screens are designed, and the smallest size that they are laid out in. */
#define DESIGN_WIDTH 1440.0F
#define DESIGN_HEIGHT 900.0F
#define SMALL_SHARE (640 / DESIGN_HEIGHT)
#define SMALL_SCALE 0.875F
#define LEAST_HEIGHT 440.0F
#define LEAST_PHONE_WIDTH 360.0F
#define LARGEST_BROWSER_SCALE 1.25F

/* Text follows the window's size, but stays at SMALL_SCALE on the way down to 1024x640. A browser's
 * zoom makes the page smaller, so there the text follows the size only in part. */
static float fitting_scale(const Ui *ui, float width, float height) {
    const float share = MIN(width / DESIGN_WIDTH, height / DESIGN_HEIGHT);
    return ui->in_browser ? CLAMP(sqrtf(share), SMALL_SCALE, LARGEST_BROWSER_SCALE)
                          : CLAMP(SMALL_SCALE, share, share * SMALL_SCALE / SMALL_SHARE);
}

/* The learner's zoom stops where the screens would not fit. */
static float scale_for(const App *app, const SDL_Surface *surface) {
    const float ratio = app->ui.in_browser ? app->pixel_ratio : 1;
    const float width = (float)surface->w / ratio;
    const float height = (float)surface->h / ratio;
    const float zoom = (float)app->preferences.zoom_percent / 100;
    if (width < LEAST_WIDE_SCREEN && height > width) {
        return ratio * MIN(zoom, MIN(width / LEAST_PHONE_WIDTH, height / LEAST_HEIGHT));
    }
    const float wanted = fitting_scale(&app->ui, width, height) * zoom;
    return ratio * MIN(wanted, MIN(width / LEAST_WIDE_SCREEN, height / LEAST_HEIGHT));
}

/* The notice must not cover controls. In a lesson it is below the tabs, and at home it is at the
 * bottom. */
static void draw_notice(Ui *ui, bool in_lesson, Rect screen, const char *text) {
    const TextStyle pen = {FACE_BOLD, 14, ui->palette->background};
    const float natural = label_width(ui, pen, text) + 1;
    const float width = MIN(natural, MIN(screen.w - 60, 720));
    const float height = paragraph_height(ui, width, pen, text);
    const float top = in_lesson ? TOP_BAR_HEIGHT + 68 : screen.h - height - 20;
    const Rect rect = {(screen.w - width) / 2, top, width, height};
    canvas_fill(&ui->canvas, rect_inset(rect, -18, -8), 12, ui->palette->text);
    paragraph_draw(ui, rect, pen, text);
}

/* The parts of the screen below the top bar, in a lesson and in the editor. */
typedef struct {
    Rect side_panel;
    RunLayout runs;
} SessionLayout;

/* On a phone, the panel is below the runs, and the learner can give either of them more room. */
static Rect cut_side_panel(const Ui *ui, const Playback *playback, Rect *area) {
    if (ui->narrow) {
        *area = rect_inset(*area, PHONE_GUTTER, PHONE_GUTTER);
        const float runs = phone_runs_height(playback, area->h);
        const Rect panel = cut_bottom(area, area->h - runs - PHONE_GUTTER);
        cut_bottom(area, PHONE_GUTTER);
        return panel;
    }
    *area = rect_inset(*area, GUTTER, GUTTER);
    const Rect panel = cut_right(area, roundf(CLAMP(area->w * 0.3F, 290, 388)));
    cut_right(area, GUTTER);
    return panel;
}

static SessionLayout prepare_session(App *app, Rect screen) {
    cut_top(&screen, TOP_BAR_HEIGHT);
    if (app_session(app)->playback.player_view->finished) {
        return (SessionLayout){.runs.whole = screen};
    }
    Rect area = screen;
    const Rect side_panel = cut_side_panel(&app->ui, &app_session(app)->playback, &area);
    return (SessionLayout){side_panel, run_area_prepare(&app->ui, &app_session(app)->playback,
                                                        &app->languages, &app->preferences, area)};
}

static SummaryExits summary_exits(const App *app) {
    if (app->editor) {
        return (SummaryExits){.leave_label = "Back to the sandbox"};
    }
    return (SummaryExits){home_next_lesson(&app->home, app->lesson.lesson), app->home.touring,
                          app->home.tab == HOME_INCIDENTS ? "Back to the incidents"
                                                          : "Back to the course",
                          &app->home.labs};
}

static void draw_session(Ui *ui, const App *app, Rect bar, const SessionLayout *layout) {
    const LessonSession *session = shown_session(app);
    const Playback *playback = &session->playback;
    share_button_draw(ui, &bar);
    if (playback->purpose == PLAYBACK_LIVE) {
        live_bar_draw(ui, &app->live, bar);
        live_panel_draw(ui, &app->live, layout->side_panel);
    } else if (playback->purpose == PLAYBACK_PREVIEW) {
        editor_bar_draw(ui, app->editor, app->lesson.player ? "The lesson" : "Course", bar);
        editor_panel_draw(ui, app->editor, layout->side_panel);
    } else {
        const char *home = app->home.tab == HOME_INCIDENTS ? "Incidents" : "Course";
        const PagePanel panel = {session->player, playback, &session->number, &app->reference,
                                 app->progress};
        lesson_bar_draw(ui, playback->player_view,
                        language_find(&app->languages, app->preferences.language),
                        app->editor ? "Sandbox" : home, bar);
        if (playback->player_view->finished) {
            summary_draw(ui, &panel, summary_exits(app), layout->runs.whole);
            return;
        }
        page_panel_draw(ui, &panel, layout->side_panel);
    }
    run_area_draw(ui, playback, &layout->runs);
    if (app->editor) {
        binding_drag_draw(ui, app->editor);
    }
    if (session->reload_error.count && playback->player_view->phase != PHASE_BROKEN) {
        reload_error_draw(ui, layout->runs.whole, text_string(&session->reload_error),
                          session->check_failed);
    }
}

static void draw_frame(Ui *ui, const App *app, Rect screen, const SessionLayout *layout) {
    const bool in_lesson = shown_session(app)->player;
    canvas_fill(&ui->canvas, screen, 0, ui->palette->background);
    Rect below = screen;
    Rect bar = top_bar_draw(ui, &below);
    if (in_lesson) {
        draw_session(ui, app, bar, layout);
    } else {
        home_draw(ui, &app->home, language_find(&app->languages, app->preferences.language), bar,
                  below);
    }
    if (app->overlay.dialog) {
        open_dialog_draw(ui, app, screen);
    } else if (app->overlay.menu) {
        open_menu_draw(ui, app, screen);
    }
    if (app->overlay.notice_s > 0) {
        draw_notice(ui, in_lesson, screen, text_string(&app->overlay.notice));
    }
    tooltip_draw(ui, screen);
}

bool app_draw(App *app, SDL_Surface *surface) {
    Ui *ui = &app->ui;
    ui->palette = app->preferences.light_theme ? &LIGHT_PALETTE : &DARK_PALETTE;
    const Rect screen = ui_begin(ui, surface, scale_for(app, surface));
    if (!app_session(app)->player) {
        home_prepare(&app->home);
    }
    const SessionLayout layout =
        app_session(app)->player ? prepare_session(app, screen) : (SessionLayout){0};
    draw_frame(ui, app, screen, &layout);
    return ui_end(ui);
}
