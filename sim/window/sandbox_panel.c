/* The frame around the editor: the sandbox's top bar, its tabs, and its refusals and warnings. */
#include "base/number.h"
#include "platform/file.h"
#include "window/break_panel.h"
#include "window/inspect.h"
#include "window/sandbox_state.h"

#define TABS_HEIGHT 42.0F

static const struct {
    const char *name;
    void (*draw)(App *app, Rect *column);
} TABS[TAB_COUNT] = {
    [TAB_BUILD] = {"Build", build_tab_draw},       [TAB_SEARCH] = {"Search", search_tab_draw},
    [TAB_COMPARE] = {"Compare", compare_tab_draw}, [TAB_SWEEP] = {"Sweep", sweep_tab_draw},
    [TAB_LESSON] = {"Lesson", lesson_tab_draw},
};

void sandbox_button_draw(App *app, Rect *row) {
    if (!app->sandbox) {
        button_right(&app->ui, row,
                     &(Button){BUTTON_PILL, "Sandbox", .action = action_of(VERB_SANDBOX, 0),
                               .tip = app->study.player ? "Change anything, from this moment (S)"
                                                        : "Build a scenario of your own (S)"});
    }
}

static void draw_undo(App *app, Rect *row, const char *label, int direction, const char *keys) {
    const char *what = document_edit_toward(&desk_of(app)->document, direction);
    button_right(&app->ui, row,
                 &(Button){BUTTON_PILL, label, .action = action_of(VERB_UNDO, direction),
                           .tip = what ? ui_format(&app->ui, "%s (%s)", what, keys) : NULL,
                           .disabled = !what});
}

void sandbox_bar_draw(App *app, Rect row) {
    Ui *ui = &app->ui;
    const Document *document = &desk_of(app)->document;
    const bool edited = document_edited(document);
    const bool roomy = row.w > 760;
    button_left(ui, &row,
                &(Button){BUTTON_QUIET, app->sandbox->origin.study.player ? "The lesson" : "Course",
                          ICON_LEFT, .action = action_of(VERB_HOME, 0)});
    button_right(ui, &row,
                 &(Button){BUTTON_PILL,
                           ui_format(ui, "%s%s", roomy ? "RabbitMQ " : "",
                                     version_name(study_view(app)->version)),
                           .after = ICON_DOWN, .action = action_of(VERB_MENU, MENU_VERSION)});
    button_right(ui, &row,
                 &(Button){BUTTON_PILL, "File", .after = ICON_DOWN,
                           .action = action_of(VERB_MENU, MENU_FILE)});
    if (roomy) {
        button_right(ui, &row,
                     &(Button){BUTTON_PILL, "Save", .action = action_of(VERB_SAVE, 0),
                               .tip = "As a lesson file (Ctrl S)", .chosen = edited});
    }
    draw_undo(app, &row, "Redo", 1, "Ctrl Shift Z");
    draw_undo(app, &row, "Undo", -1, "Ctrl Z");
    cut_left(&row, 8);
    if (roomy) {
        label_left(ui, &row, 12, pen_dim(ui, 14), "Sandbox  /");
    }
    const char *state = edited ? "unsaved" : document->path ? path_name(document->path) : "";
    Rect title = row;
    title.w -= MIN(label_width(ui, pen_dim(ui, 13), state) + 20, row.w / 2);
    cut_left(&row,
             label_draw(ui, title, ALIGN_LEFT, pen_bold(ui, 16), app->study.lesson->title) + 12);
    label_draw(ui, row, ALIGN_LEFT,
               (Pen){FACE_REGULAR, 13, edited ? ui->palette->warning : ui->palette->dim}, state);
}

/* A tinted note, cut off the bottom of the panel so that it shows however far that is scrolled. */
static void draw_note(Ui *ui, Rect *panel, Color color, const char *title, const char *message,
                      Action action) {
    const Pen pen = pen_text(ui, 13);
    const char *text = sentence_text(ui, message);
    const float height =
        MIN(paragraph_height(ui, panel->w - 44, pen, text), action.verb ? 40.0F : 120.0F);
    cut_bottom(panel, 10);
    const Rect box = rect_inset(cut_bottom(panel, height + 34), 10, 0);
    const bool lit = action.verb && ui_region(ui, REGION_CONTROL, box, action, title, NULL);
    card_draw(ui, box, CONTROL_RADIUS, color_mix(ui->palette->panel, color, 0.07F),
              color_mix(ui->palette->panel, color, lit ? 1 : 0.45F));
    ui_focus_ring(ui, box, CONTROL_RADIUS, action);
    Rect inside = rect_inset(box, 12, 6);
    label_draw(ui, cut_top(&inside, 20), ALIGN_LEFT, (Pen){FACE_BOLD, 13, color}, title);
    paragraph_draw(ui, inside, pen, text);
}

static void draw_work(Ui *ui, Rect *panel, const char *text, float share) {
    Rect strip = rect_inset(cut_bottom(panel, 48), SANDBOX_PADDING, 0);
    canvas_fill(&ui->canvas, (Rect){panel->x, strip.y, panel->w, 1}, 0, ui->palette->line);
    cut_top(&strip, 6);
    label_draw(ui, cut_top(&strip, 24), ALIGN_LEFT, pen_dim(ui, 13), text);
    meter_draw(ui, cut_top(&strip, 4), share, ui->palette->line, ui->palette->action);
}

static void draw_notes(App *app, Rect *panel) {
    Ui *ui = &app->ui;
    const Desk *desk = desk_of(app);
    const Problems *warnings = &app->study.lesson->problems;
    const uint32_t count = warnings->list.count;
    float share = 0;
    const char *work = work_text(app, &share);
    if (work) {
        draw_work(ui, panel, work, share);
    }
    if (desk->refusal) {
        draw_note(ui, panel, ui->palette->harm, "Not changed", desk->refusal, (Action){0});
    } else if (desk->checkup.objection && desk->checkup.json == desk_json(app)) {
        draw_note(ui, panel, ui->palette->harm, "acklab check fails", desk->checkup.objection,
                  (Action){0});
    } else if (count) {
        draw_note(ui, panel, ui->palette->warning,
                  ui_format(ui, "%u warning%s", count, plural(count)),
                  array_last(&warnings->list)->message, action_of(VERB_WARNINGS, 0));
    }
}

static void draw_tabs(App *app, Rect row) {
    Ui *ui = &app->ui;
    const Desk *desk = desk_of(app);
    canvas_fill(&ui->canvas, (Rect){row.x, rect_bottom(row) - 1, row.w, 1}, 0, ui->palette->line);
    row = rect_inset(row, SANDBOX_PADDING - 7, 0);
    if (app->theatre.selection.kind) {
        tab_draw(ui, &row, "Inspect", !desk->editing, action_of(VERB_EDIT_SELECTION, false));
        cut_left(&row, 8);
        tab_draw(ui, &row, "Edit", desk->editing, action_of(VERB_EDIT_SELECTION, true));
        return;
    }
    /* In a narrow panel the tabs move closer, into each other's margins. */
    float spare = row.w;
    for (SandboxTab tab = 0; tab < TAB_COUNT; tab++) {
        spare -= label_width(ui, pen_bold(ui, 13), TABS[tab].name) + 14;
    }
    const float gap = MIN(6, spare / (TAB_COUNT - 1));
    for (SandboxTab tab = 0; tab < TAB_COUNT; tab++) {
        tab_draw(ui, &row, TABS[tab].name, tab == desk->tab, action_of(VERB_SANDBOX_TAB, tab));
        row = (Rect){row.x + gap, row.y, row.w - gap, row.h};
    }
}

void sandbox_panel_draw(App *app, Rect rect) {
    Ui *ui = &app->ui;
    const Desk *desk = desk_of(app);
    const bool selected = app->theatre.selection.kind;
    const bool editable = !selected || selection_item(app, &(Item){0});
    panel_draw(ui, rect);
    if (editable) {
        draw_tabs(app, cut_top(&rect, TABS_HEIGHT));
    }
    break_button_draw(ui, &rect, &desk->attempt);
    draw_notes(app, &rect);
    if (selected && !(editable && desk->editing)) {
        inspector_draw(app, rect);
        return;
    }
    cut_bottom(&rect, 6);
    const Viewport outer =
        ui_scroll_begin(ui, selected ? AREA_INSPECTOR : AREA_PAGE, rect, REGION_SCROLL);
    Rect column = {rect.x + SANDBOX_PADDING, rect.y + 12, rect.w - 2 * SANDBOX_PADDING, UNBOUNDED};
    if (desk->item.list != LIST_COUNT) {
        item_form_draw(app, &column);
    } else {
        TABS[selected ? TAB_BUILD : desk->tab].draw(app, &column);
    }
    ui_scroll_end(ui, outer, rect, (Point){0, column.y - rect.y + 8});
}
