/* The editor's side panel: its tabs, and its notes about refused edits and warnings. */
#include "base/min_max.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"
#include "window/editor/background_work.h"
#include "window/editor_ui/form_view.h"
#include "window/editor_ui/tabs.h"
#include "window/inspector/inspector.h"

#define EDITOR_PADDING 18.0F
#define TABS_HEIGHT 42.0F

static const struct {
    const char *name;
    void (*draw)(Ui *ui, const Editor *editor, Rect *column);
} TABS[TAB_COUNT] = {
    [TAB_BUILD] = {"Build", build_tab_draw},       [TAB_SEARCH] = {"Search", search_tab_draw},
    [TAB_COMPARE] = {"Compare", compare_tab_draw}, [TAB_SWEEP] = {"Sweep", sweep_tab_draw},
    [TAB_LESSON] = {"Lesson", lesson_tab_draw},
};

/* A tinted note, cut off the bottom of the panel so that it shows however far that is scrolled. */
static void draw_note(Ui *ui, Rect *panel, Color color, const char *title, const char *message,
                      Action action) {
    const TextStyle pen = pen_text(ui, 13);
    const char *text = sentence_text(ui, message);
    const float height =
        MIN(paragraph_height(ui, panel->w - 44, pen, text), action.verb ? 40.0F : 120.0F);
    cut_bottom(panel, 10);
    const Rect box = rect_inset(cut_bottom(panel, height + 34), 10, 0);
    const bool highlighted = action.verb && ui_region(ui, REGION_CONTROL, box, action, title, NULL);
    card_draw(ui, box, CONTROL_RADIUS, color_mix(ui->palette->panel, color, 0.07F),
              color_mix(ui->palette->panel, color, highlighted ? 1 : 0.45F));
    ui_focus_ring(ui, box, CONTROL_RADIUS, action);
    Rect inside = rect_inset(box, 12, 6);
    label_draw(ui, cut_top(&inside, 20), ALIGN_LEFT, (TextStyle){FACE_BOLD, 13, color}, title);
    paragraph_draw(ui, inside, pen, text);
}

static void draw_work_progress(Ui *ui, Rect *panel, const char *text, float share) {
    Rect strip = rect_inset(cut_bottom(panel, 48), EDITOR_PADDING, 0);
    canvas_fill(&ui->canvas, (Rect){panel->x, strip.y, panel->w, 1}, 0, ui->palette->line);
    cut_top(&strip, 6);
    label_draw(ui, cut_top(&strip, 24), ALIGN_LEFT, pen_dim(ui, 13), text);
    meter_draw(ui, cut_top(&strip, 4), share, ui->palette->line, ui->palette->action);
}

static void draw_notes(Ui *ui, const Editor *editor, Rect *panel) {
    const Problems *warnings = &editor->preview.lesson->problems;
    const uint32_t count = warnings->list.count;
    float share = 0;
    const char *work = editor_work_text(editor, &share);
    if (work) {
        draw_work_progress(ui, panel, work, share);
    }
    if (editor->refusal) {
        draw_note(ui, panel, ui->palette->harm, "Your change was not made", editor->refusal,
                  (Action){0});
    } else if (editor->check.document_check.first_problem &&
               editor->check.document_check.json == editor_json(editor)) {
        draw_note(ui, panel, ui->palette->harm, "This lesson does not pass acklab check",
                  editor->check.document_check.first_problem, (Action){0});
    } else if (count) {
        draw_note(ui, panel, ui->palette->warning,
                  count == 1 ? "1 warning" : ui_format(ui, "%u warnings", count),
                  array_last(&warnings->list)->message, action_of(ACTION_SHOW_WARNINGS, 0));
    }
}

static void draw_tabs(Ui *ui, const Editor *editor, Rect row) {
    canvas_fill(&ui->canvas, (Rect){row.x, rect_bottom(row) - 1, row.w, 1}, 0, ui->palette->line);
    row = rect_inset(row, EDITOR_PADDING - 7, 0);
    if (editor->preview.playback.selection.kind) {
        tab_draw(ui, &row, "Inspect", !editor->form.editing,
                 action_of(ACTION_EDIT_SELECTION, false));
        cut_left(&row, 8);
        tab_draw(ui, &row, "Edit", editor->form.editing, action_of(ACTION_EDIT_SELECTION, true));
        return;
    }
    /* In a narrow panel the tabs move closer, into each other's margins. */
    float spare = row.w;
    for (EditorTab tab = 0; tab < TAB_COUNT; tab++) {
        spare -= label_width(ui, pen_bold(ui, 13), TABS[tab].name) + 14;
    }
    const float gap = MIN(6, spare / (TAB_COUNT - 1));
    for (EditorTab tab = 0; tab < TAB_COUNT; tab++) {
        tab_draw(ui, &row, TABS[tab].name, tab == editor->form.tab,
                 action_of(ACTION_EDITOR_TAB, tab));
        row = (Rect){row.x + gap, row.y, row.w - gap, row.h};
    }
}

void editor_panel_draw(Ui *ui, const Editor *editor, Rect rect) {
    const bool selected = editor->preview.playback.selection.kind;
    const bool editable = !selected || editor_selected_item(editor, &(LessonItem){0});
    panel_draw(ui, rect);
    if (editable) {
        draw_tabs(ui, editor, cut_top(&rect, TABS_HEIGHT));
    }
    search_button_draw(ui, &rect, &editor->search);
    draw_notes(ui, editor, &rect);
    if (selected && !(editable && editor->form.editing)) {
        inspector_draw(ui, &editor->preview.playback, rect);
        return;
    }
    cut_bottom(&rect, 6);
    const Viewport outer =
        ui_scroll_begin(ui, selected ? SCROLL_INSPECTOR : SCROLL_PAGE, rect, REGION_SCROLL);
    Rect column = {rect.x + EDITOR_PADDING, rect.y + 12, rect.w - 2 * EDITOR_PADDING, UNBOUNDED};
    if (editor->form.item.list != LIST_COUNT) {
        item_form_draw(ui, editor, &column);
    } else {
        TABS[selected ? TAB_BUILD : editor->form.tab].draw(ui, editor, &column);
    }
    ui_scroll_end(ui, outer, rect, (Point){0, column.y - rect.y + 8});
}
