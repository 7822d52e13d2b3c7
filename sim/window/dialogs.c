#include "window/dialogs.h"

#include <string.h>

#include "base/number.h"
#include "window/home.h"
#include "window/keys.h"
#include "window/sandbox.h"

#define DIALOG_PADDING 24.0F

float problems_draw(Ui *ui, Rect rect, const char *description) {
    const float top = rect.y;
    for (const char *line = description; *line;) {
        const size_t length = strcspn(line, "\n");
        const char *text = ui_format(ui, "%.*s", (int)length, line);
        if (*line == ' ') {
            label_draw(ui, cut_top(&rect, 19), ALIGN_LEFT, (Pen){FACE_MONO, 12, ui->palette->dim},
                       text);
        } else {
            cut_top(&rect, line == description ? 0 : 6);
            cut_top(&rect, paragraph_draw(ui, rect, (Pen){FACE_MONO, 13, ui->palette->text}, text));
        }
        line += length + (line[length] == '\n');
    }
    return rect.y - top;
}

static float keys_body(App *app, Rect rect) {
    return key_list_draw(&app->ui, rect);
}

static float problems_body(App *app, Rect rect) {
    return problems_draw(&app->ui, rect, text_string(&app->overlay.body));
}

static float prompt_body(App *app, Rect rect) {
    Ui *ui = &app->ui;
    const Overlay *overlay = &app->overlay;
    const float top = rect.y;
    Pen pen = {FACE_REGULAR, 14, ui->palette->dim};
    cut_top(&rect, paragraph_draw(ui, rect, pen, text_string(&overlay->body)) + 12);
    textbox_draw(ui, cut_top(&rect, 38), &overlay->answer, !ui->focused.verb, "");
    cut_top(&rect, 8);
    pen.color = ui->palette->harm;
    const float complaint = paragraph_draw(ui, rect, pen, text_string(&overlay->complaint));
    return rect.y - top + MAX(complaint, 20);
}

static float glossary_body(App *app, Rect rect) {
    return glossary_draw(app, rect, app->overlay.about);
}

static float reset_body(App *app, Rect rect) {
    return paragraph_draw(&app->ui, rect, (Pen){FACE_REGULAR, 15, app->ui.palette->text},
                          "Every lesson becomes new again, and the misconception log is emptied. "
                          "The old record stays in your data folder, under another name.");
}

static float question_body(App *app, Rect rect) {
    return paragraph_draw(&app->ui, rect, (Pen){FACE_REGULAR, 15, app->ui.palette->text},
                          text_string(&app->overlay.body));
}

static float recovery_body(App *app, Rect rect) {
    return leftovers_draw(&app->ui, rect, &app->recovery.leftovers);
}

/* With no title of its own, a dialog shows the overlay's. */
static const struct {
    const char *title;
    float width;
    float (*body)(App *app, Rect rect);
    Button offers[2]; /* beside the button that closes it */
} DIALOGS[DIALOG_KIND_COUNT] = {
    [DIALOG_KEYS] = {"Keys", 860, .body = keys_body},
    [DIALOG_PROBLEMS] = {NULL, 860, .body = problems_body},
    [DIALOG_PROMPT] = {NULL, 560, .body = prompt_body},
    [DIALOG_GLOSSARY] = {"Glossary", 620, .body = glossary_body},
    [DIALOG_RESET] = {"Start afresh?",
                      520,
                      .body = reset_body,
                      {{.label = "Start afresh", .action = {.verb = VERB_RESET}}}},
    [DIALOG_UNSAVED] = {"Save your work?",
                        520,
                        .body = question_body,
                        {{BUTTON_PRIMARY, "Save", .action = {.verb = VERB_SAVE, .subject = 1}},
                         {.label = "Discard", .action = {.verb = VERB_DISCARD}}}},
    [DIALOG_REPLACE] = {"Replace the file?",
                        520,
                        .body = question_body,
                        {{.label = "Replace", .action = {.verb = VERB_REPLACE}},
                         {.label = "Another name…", .action = {.verb = VERB_SAVE_AS}}}},
    [DIALOG_IMPORT] = {"Imported", 720, .body = sandbox_import_draw},
    [DIALOG_RECOVERY] = {"Restore your unsaved work?", 640, .body = recovery_body},
    [DIALOG_WAIT] = {"One moment", 520, .body = sandbox_wait_draw},
    [DIALOG_SAVING] = {"Finishing the save",
                       520,
                       .body = sandbox_wait_draw,
                       {{.label = "Do not wait", .action = {.verb = VERB_STOP_WAITING}}}},
};

static void draw_dialog_buttons(App *app, Rect row) {
    const Action accept = app->overlay.accept;
    if (accept.verb) {
        button_right(&app->ui, &row,
                     &(Button){BUTTON_PRIMARY, "OK", .after = ICON_ENTER, .action = accept});
    }
    const Button *offers = DIALOGS[app->overlay.dialog].offers;
    for (int i = 0; i < 2 && offers[i].label; i++) {
        button_right(&app->ui, &row, &offers[i]);
    }
    const bool cancels = accept.verb || offers->label || app->overlay.dialog == DIALOG_WAIT;
    button_right(
        &app->ui, &row,
        &(Button){.label = cancels ? "Cancel" : "Close", .action = action_of(VERB_DISMISS, 1)});
}

void open_dialog_draw(App *app, Rect screen) {
    Ui *ui = &app->ui;
    const DialogKind kind = app->overlay.dialog;
    const float width = MIN(DIALOGS[kind].width, screen.w - 24);
    const bool was_hidden = canvas_hide(&ui->canvas);
    const float height =
        DIALOGS[kind].body(app, (Rect){0, 0, width - 2 * DIALOG_PADDING, UNBOUNDED});
    canvas_unhide(&ui->canvas, was_hidden);

    Rect panel =
        dialog_draw(ui, screen, (Point){width, MIN(height + 128, 680)}, action_of(VERB_DISMISS, 0));
    label_draw(ui, rect_inset(cut_top(&panel, 60), DIALOG_PADDING, 0), ALIGN_LEFT,
               (Pen){FACE_BOLD, 18, ui->palette->text},
               DIALOGS[kind].title ? DIALOGS[kind].title : text_string(&app->overlay.title));
    const Rect footer = rect_inset(cut_bottom(&panel, 68), DIALOG_PADDING, 16);
    const Viewport outer = ui_scroll_begin(ui, AREA_DIALOG, panel, REGION_SCROLL);
    DIALOGS[kind].body(app, (Rect){footer.x, panel.y, footer.w, UNBOUNDED});
    ui_scroll_end(ui, outer, panel, (Point){0, height});
    draw_dialog_buttons(app, footer);
}
