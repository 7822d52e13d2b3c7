#include "window/common/overlay.h"

#include "window/common/scroll_area.h"

#define NOTICE_S 3.0

static void set_text(Text *text, const char *string) {
    text_clear(text);
    text_add(text, string);
}

bool overlay_is_open(const Overlay *overlay) {
    return overlay->menu || overlay->dialog;
}

void overlay_close(Overlay *overlay) {
    if (overlay_is_open(overlay) && overlay->ui->focused.verb) {
        overlay->ui->focused = overlay->opener;
    }
    overlay->menu = MENU_NONE;
    overlay->dialog = DIALOG_NONE;
    overlay->accept = overlay->opener = (Action){0};
    text_clear(&overlay->error);
    overlay->ui->scrolls[SCROLL_MENU] = overlay->ui->scrolls[SCROLL_DIALOG] = (Scroll){0};
}

void overlay_free(Overlay *overlay) {
    array_free(&overlay->title);
    array_free(&overlay->body);
    array_free(&overlay->answer.text);
    array_free(&overlay->error);
    array_free(&overlay->notice);
}

/* A menu opens only from its button, so a shortcut does nothing on a page that hides it. */
void overlay_open_menu(Overlay *overlay, Action opener) {
    const Region *button = ui_find(overlay->ui, opener);
    if (button) {
        overlay->anchor = ui_region_rect(overlay->ui, button);
        overlay->menu = (MenuKind)opener.subject;
        overlay->about = opener.detail;
        overlay->opener = opener;
    }
}

void overlay_open_dialog(Overlay *overlay, DialogKind kind, int64_t about) {
    overlay_close(overlay);
    overlay->dialog = kind;
    overlay->about = about;
    overlay->opener = overlay->ui->focused;
    overlay->ui->focused = (Action){0};
}

void overlay_prompt(Overlay *overlay, const char *title, const char *help, const char *answer,
                    Action accept) {
    overlay_open_dialog(overlay, DIALOG_PROMPT, 0);
    set_text(&overlay->title, title);
    set_text(&overlay->body, help);
    textbox_set(&overlay->answer, answer);
    overlay->accept = accept;
}

void overlay_prompt_path(Overlay *overlay, FilePurpose purpose, const char *title, const char *help,
                         const char *path, Action accept) {
    overlay_prompt(overlay, title, help, path, accept);
    overlay->file_purpose = purpose;
}

void overlay_ask(Overlay *overlay, DialogKind kind, const char *question) {
    overlay_open_dialog(overlay, kind, 0);
    set_text(&overlay->body, question);
}

const char *overlay_answer(const Overlay *overlay) {
    return text_string(&overlay->answer.text);
}

void overlay_show_error(Overlay *overlay, const char *error) {
    set_text(&overlay->error, error);
}

void overlay_problems(Overlay *overlay, const char *title, const Problems *problems) {
    overlay_open_dialog(overlay, DIALOG_PROBLEMS, 0);
    set_text(&overlay->title, title);
    text_clear(&overlay->body);
    problems_describe(problems, &overlay->body);
}

void overlay_notice(Overlay *overlay, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_clear(&overlay->notice);
    text_vformat(&overlay->notice, format, arguments);
    va_end(arguments);
    overlay->notice_s = NOTICE_S;
}
