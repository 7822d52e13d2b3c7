#include "window/app/dialogs.h"

#include "base/min_max.h"
#include "window/common/file_chooser_view.h"
#include "window/common/problems_view.h"
#include "window/common/scroll_area.h"
#include "window/common/shortcuts.h"
#include "window/common/style.h"
#include "window/editor_ui/editor_ui.h"
#include "window/home/tabs.h"

#define DIALOG_PADDING 24.0F

static float draw_prompt(Ui *ui, const Overlay *overlay, Rect rect) {
    const float top = rect.y;
    TextStyle pen = {FACE_REGULAR, 14, ui->palette->dim};
    cut_top(&rect, paragraph_draw(ui, rect, pen, text_string(&overlay->body)) + 12);
    textbox_draw(ui, cut_top(&rect, 38), &overlay->answer, !ui->focused.verb, "");
    cut_top(&rect, 8);
    pen.color = ui->palette->harm;
    const float error = paragraph_draw(ui, rect, pen, text_string(&overlay->error));
    return rect.y - top + MAX(error, 20);
}

/* Returns the height that it took. */
static float draw_body(Ui *ui, const App *app, Rect rect) {
    const char *text = text_string(&app->overlay.body);
    switch (app->overlay.dialog) {
    case DIALOG_KEYS:
        return shortcut_list_draw(ui, rect);
    case DIALOG_PROBLEMS:
        return problems_draw(ui, rect, text);
    case DIALOG_PROMPT:
        return draw_prompt(ui, &app->overlay, rect);
    case DIALOG_GLOSSARY:
        return glossary_draw(ui, &app->home, rect, app->overlay.about);
    case DIALOG_RESET:
        return paragraph_draw(
            ui, rect, pen_text(ui, 15),
            ui_format(ui,
                      "This clears your finished lessons, your answers and your mistakes, in every "
                      "course. %s",
                      ui->in_browser
                          ? "To keep a copy, export your progress first."
                          : "acklab keeps the old file in your data folder, under another name."));
    case DIALOG_IMPORT:
        return import_dialog_draw(ui, app->editor, rect);
    case DIALOG_IMPORT_QUEUE:
        return import_queue_dialog_draw(ui, app->editor, rect);
    case DIALOG_EXPORT:
        return export_choices_draw(ui, rect, app->exporter.choices, app_can_export_pages(app));
    case DIALOG_EXPORTING:
        return export_wait_draw(ui, rect, text_string(&app->exporter.path),
                                app_export_progress(app));
    case DIALOG_RECOVERY:
        return recovery_dialog_draw(ui, rect, &app->recovery.leftovers);
    case DIALOG_WAIT:
    case DIALOG_SAVING:
        return wait_dialog_draw(ui, app->editor, rect);
    default:
        return paragraph_draw(ui, rect, pen_text(ui, 15), text);
    }
}

/* A dialog with no title here shows the overlay's title. */
static const struct {
    const char *title;
    float width;
    Button offers[2]; /* they are beside the button that closes it */
} DIALOGS[DIALOG_KIND_COUNT] = {
    [DIALOG_KEYS] = {"Keyboard shortcuts", .width = 860},
    [DIALOG_PROBLEMS] = {NULL, .width = 860},
    [DIALOG_PROMPT] = {NULL, .width = 560},
    [DIALOG_GLOSSARY] = {"Glossary", .width = 620},
    [DIALOG_RESET] = {"Reset your progress?",
                      520,
                      {{.label = "Reset", .action = {.verb = ACTION_RESET_PROGRESS}}}},
    [DIALOG_UNSAVED] = {"Save your work?",
                        520,
                        {{BUTTON_PRIMARY, "Save", .action = {.verb = ACTION_SAVE, .subject = 1}},
                         {.label = "Discard", .action = {.verb = ACTION_DISCARD}}}},
    [DIALOG_REPLACE] = {"Replace the file?",
                        520,
                        {{.label = "Replace", .action = {.verb = ACTION_REPLACE_FILE}},
                         {.label = "Use another name…", .action = {.verb = ACTION_SAVE_AS}}}},
    [DIALOG_IMPORT] = {"The definitions are imported", .width = 720},
    [DIALOG_IMPORT_QUEUE] = {"Import only one queue",
                             720,
                             {{.label = "Type a name…",
                               .action = {.verb = ACTION_ASK_IMPORT_QUEUE}}}},
    [DIALOG_EXPORT] = {"Export a picture or an animation", .width = 600},
    [DIALOG_EXPORTING] = {"Exporting", .width = 520},
    [DIALOG_NOT_EXPORTED] = {"The export failed",
                             560,
                             {{.label = "Use another name…",
                               .action = {.verb = ACTION_ASK_EXPORT_PATH}}}},
    [DIALOG_RECOVERY] = {"Restore your unsaved work?", .width = 640},
    [DIALOG_WAIT] = {"Please wait", .width = 520},
    [DIALOG_SAVING] = {"Finishing the save",
                       520,
                       {{.label = "Do not wait", .action = {.verb = ACTION_STOP_WAITING}}}},
};

static void draw_dialog_buttons(Ui *ui, const App *app, Rect row) {
    const Action accept = app->overlay.accept;
    if (accept.verb) {
        button_right(ui, &row,
                     &(Button){BUTTON_PRIMARY, "OK", .after = ICON_ENTER, .action = accept});
    }
    const Button *offers = DIALOGS[app->overlay.dialog].offers;
    for (int i = 0; i < 2 && offers[i].label; i++) {
        button_right(ui, &row, &offers[i]);
    }
    const bool cancels = accept.verb || offers->label || app->overlay.dialog == DIALOG_WAIT ||
                         app->overlay.dialog == DIALOG_EXPORTING;
    button_right(
        ui, &row,
        &(Button){.label = cancels ? "Cancel" : "Close", .action = action_of(ACTION_DISMISS, 1)});
}

void open_dialog_draw(Ui *ui, const App *app, Rect screen) {
    if (app->overlay.chooser.purpose) {
        file_chooser_draw(ui, &app->overlay, screen);
        return;
    }
    const DialogKind kind = app->overlay.dialog;
    const float width = MIN(DIALOGS[kind].width, screen.w - 24);
    const bool was_hidden = canvas_hide(&ui->canvas);
    const float height = draw_body(ui, app, (Rect){0, 0, width - 2 * DIALOG_PADDING, UNBOUNDED});
    canvas_unhide(&ui->canvas, was_hidden);

    Rect panel = dialog_draw(ui, screen, (Point){width, MIN(height + 128, 680)},
                             action_of(ACTION_DISMISS, 0));
    label_draw(ui, rect_inset(cut_top(&panel, 60), DIALOG_PADDING, 0), ALIGN_LEFT, pen_bold(ui, 18),
               DIALOGS[kind].title ? DIALOGS[kind].title : text_string(&app->overlay.title));
    const Rect footer = rect_inset(cut_bottom(&panel, 68), DIALOG_PADDING, 16);
    const Viewport outer = ui_scroll_begin(ui, SCROLL_DIALOG, panel, REGION_SCROLL);
    draw_body(ui, app, (Rect){footer.x, panel.y, footer.w, UNBOUNDED});
    ui_scroll_end(ui, outer, panel, (Point){0, height});
    draw_dialog_buttons(ui, app, footer);
}
