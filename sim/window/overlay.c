#include "window/overlay.h"

#include <string.h>

#include "base/number.h"
#include "window/app.h"
#include "window/code_panel.h"
#include "window/home.h"
#include "window/keys.h"
#include "window/meddle.h"
#include "window/playback.h"
#include "window/sandbox.h"
#include "window/top_bar.h"

#define NOTICE_S 3.0
#define DIALOG_PADDING 24.0F

static void replace(Text *text, const char *string) {
    text_clear(text);
    text_add(text, string);
}

bool overlay_is_open(const Overlay *overlay) {
    return overlay->menu || overlay->dialog;
}

void overlay_close(App *app) {
    Overlay *overlay = &app->overlay;
    if (overlay_is_open(overlay) && app->ui.focused.verb) {
        app->ui.focused = overlay->opener;
    }
    overlay->menu = MENU_NONE;
    overlay->dialog = DIALOG_NONE;
    overlay->accept = overlay->opener = (Action){0};
    text_clear(&overlay->complaint);
    app->ui.scrolls[AREA_MENU] = app->ui.scrolls[AREA_DIALOG] = (Scroll){0};
}

void overlay_free(Overlay *overlay) {
    array_free(&overlay->title);
    array_free(&overlay->body);
    array_free(&overlay->answer.text);
    array_free(&overlay->complaint);
    array_free(&overlay->notice);
}

/* A menu opens only from its button, so a shortcut does nothing on a page that hides it. */
void overlay_open_menu(App *app, Action opener) {
    Overlay *overlay = &app->overlay;
    const Region *button = ui_find(&app->ui, opener);
    if (button) {
        overlay->anchor = ui_place_of(&app->ui, button);
        overlay->menu = (MenuKind)opener.subject;
        overlay->about = opener.detail;
        overlay->opener = opener;
    }
}

void overlay_open_dialog(App *app, DialogKind kind, int64_t about) {
    overlay_close(app);
    app->overlay.dialog = kind;
    app->overlay.about = about;
    app->overlay.opener = app->ui.focused;
    app->ui.focused = (Action){0};
}

void overlay_prompt(App *app, const char *title, const char *help, const char *answer,
                    Action accept) {
    overlay_open_dialog(app, DIALOG_PROMPT, 0);
    replace(&app->overlay.title, title);
    replace(&app->overlay.body, help);
    textbox_set(&app->overlay.answer, answer);
    app->overlay.accept = accept;
}

const char *overlay_answer(const App *app) {
    return text_string(&app->overlay.answer.text);
}

void overlay_complain(App *app, const char *complaint) {
    replace(&app->overlay.complaint, complaint);
}

void overlay_problems(App *app, const char *title, const Problems *problems) {
    overlay_open_dialog(app, DIALOG_PROBLEMS, 0);
    replace(&app->overlay.title, title);
    text_clear(&app->overlay.body);
    problems_describe(problems, &app->overlay.body);
}

void overlay_notice(App *app, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_clear(&app->overlay.notice);
    text_vformat(&app->overlay.notice, format, arguments);
    va_end(arguments);
    app->overlay.notice_s = NOTICE_S;
}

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
    button_right(&app->ui, &row,
                 &(Button){.label = accept.verb || offers->label ? "Cancel" : "Close",
                           .action = action_of(VERB_DISMISS, 1)});
}

static void draw_dialog(App *app, Rect screen) {
    Ui *ui = &app->ui;
    const DialogKind kind = app->overlay.dialog;
    const float width = MIN(DIALOGS[kind].width, screen.w - 24);
    ui->canvas.view.hidden = true;
    const float height =
        DIALOGS[kind].body(app, (Rect){0, 0, width - 2 * DIALOG_PADDING, UNBOUNDED});
    ui->canvas.view.hidden = false;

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

static void draw_menu(App *app, Rect screen) {
    static void (*const MENUS[MENU_KIND_COUNT])(App *, MenuItems *) = {
        [MENU_VERSION] = version_menu,        [MENU_VIEW] = view_menu,
        [MENU_SPEED] = playback_speed_menu,   [MENU_JUMP] = playback_jump_menu,
        [MENU_PUBLISH] = meddle_publish_menu, [MENU_BREAK] = meddle_break_menu,
        [MENU_LANGUAGE] = language_menu,      [MENU_FILE] = sandbox_file_menu,
        [MENU_VALUE] = sandbox_value_menu,    [MENU_STEP] = sandbox_step_menu,
        [MENU_FAULT] = sandbox_fault_menu,    [MENU_SETTING] = sandbox_setting_menu,
        [MENU_SIDE] = sandbox_side_menu,      [MENU_METRIC] = sandbox_metric_menu,
    };
    MenuItems items = {0};
    MENUS[app->overlay.menu](app, &items);
    menu_draw(&app->ui, screen, app->overlay.anchor, AREA_MENU, &items, action_of(VERB_DISMISS, 0));
    array_free(&items);
}

static void draw_notice(Ui *ui, Rect screen, const char *text) {
    const Pen pen = {FACE_BOLD, 14, ui->palette->background};
    const float natural = label_width(ui, pen, text) + 1;
    const float width = MIN(natural, MIN(screen.w - 80, 720));
    const float height = paragraph_height(ui, width, pen, text);
    const Rect rect = {(screen.w - width) / 2, TOP_BAR_HEIGHT / 2 - 10, width, height};
    canvas_fill(&ui->canvas, rect_inset(rect, -18, -8), 12, ui->palette->text);
    paragraph_draw(ui, rect, pen, text);
}

void overlay_draw(App *app, Rect screen) {
    if (app->overlay.dialog) {
        draw_dialog(app, screen);
    } else if (app->overlay.menu) {
        draw_menu(app, screen);
    }
    if (app->overlay.notice_s > 0) {
        draw_notice(&app->ui, screen, text_string(&app->overlay.notice));
    }
}
