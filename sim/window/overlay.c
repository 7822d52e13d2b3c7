#include "window/overlay.h"

#include "base/number.h"
#include "window/app.h"
#include "window/code_panel.h"
#include "window/dialogs.h"
#include "window/meddle.h"
#include "window/playback.h"
#include "window/sandbox.h"
#include "window/top_bar.h"

#define NOTICE_S 3.0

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

void overlay_ask(App *app, DialogKind kind, const char *question) {
    overlay_open_dialog(app, kind, 0);
    replace(&app->overlay.body, question);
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

/* It keeps clear of the controls: in a lesson those of the top bar, the tabs and the transport, and
 * at home the way to continue. */
static void draw_notice(App *app, Rect screen, const char *text) {
    Ui *ui = &app->ui;
    const Pen pen = {FACE_BOLD, 14, ui->palette->background};
    const float natural = label_width(ui, pen, text) + 1;
    const float width = MIN(natural, MIN(screen.w - 80, 720));
    const float height = paragraph_height(ui, width, pen, text);
    const float top = app->study.player ? TOP_BAR_HEIGHT + 68 : screen.h - height - 20;
    const Rect rect = {(screen.w - width) / 2, top, width, height};
    canvas_fill(&ui->canvas, rect_inset(rect, -18, -8), 12, ui->palette->text);
    paragraph_draw(ui, rect, pen, text);
}

void overlay_draw(App *app, Rect screen) {
    if (app->overlay.dialog) {
        open_dialog_draw(app, screen);
    } else if (app->overlay.menu) {
        draw_menu(app, screen);
    }
    if (app->overlay.notice_s > 0) {
        draw_notice(app, screen, text_string(&app->overlay.notice));
    }
}
