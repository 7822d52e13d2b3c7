#include "window/common/overlay.h"

#include "base/min_max.h"
#include "platform/file.h"
#include "platform/folders.h"
#include "window/common/action.h"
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
    overlay->chooser.purpose = FILE_NOT_WANTED;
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
    file_chooser_free(&overlay->chooser);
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
    overlay_prompt(overlay, title, help, path_name(path), accept);
    overlay->file_purpose = purpose;
    file_chooser_open(&overlay->chooser, purpose, path);
    overlay_answer_changed(overlay);
}

const char *overlay_path(const Overlay *overlay) {
    return file_chooser_path(&overlay->chooser, &overlay->ui->frame, overlay_answer(overlay));
}

const char *overlay_path_to_save(Overlay *overlay) {
    const char *path = overlay_path(overlay);
    const char *ending = overlay->chooser.ending;
    if (!*path_name(path) || path_kind(path) == PATH_FOLDER) {
        overlay_show_error(
            overlay,
            ui_format(overlay->ui, "Type the name of a file, such as my-lesson%s.", ending));
        return NULL;
    }
    return file_chooser_lists(&overlay->chooser, path)
               ? path
               : ui_format(overlay->ui, "%s%s", path, ending);
}

bool overlay_may_replace(Overlay *overlay, const char *path) {
    Text *warned = &overlay->chooser.warned;
    if (path_kind(path) == PATH_MISSING || strcmp(text_string(warned), path) == 0) {
        text_clear(warned);
        return true;
    }
    set_text(warned, path);
    overlay_show_error(overlay, ui_format(overlay->ui,
                                          "%s already exists. Replace it, or choose another name.",
                                          path_name(path)));
    return false;
}

void overlay_answer_changed(Overlay *overlay) {
    text_clear(&overlay->error);
    if (overlay->chooser.purpose) {
        text_clear(&overlay->chooser.warned);
        overlay->ui->focused = (Action){0};
        overlay->ui->scrolls[SCROLL_DIALOG] = (Scroll){0};
        file_chooser_follow(&overlay->chooser, overlay_answer(overlay));
    }
}

/* A name that is being saved goes along into the next folder. */
Action overlay_choose_file(Overlay *overlay, int64_t position) {
    FileChooser *chooser = &overlay->chooser;
    Arena *frame = &overlay->ui->frame;
    const bool opens = chooser->purpose == FILE_TO_OPEN;
    const Action focused = overlay->ui->focused;
    const ChooserEntry entry = position == PARENT_FOLDER
                                   ? (ChooserEntry){path_join(frame, chooser->listed, ".."), true}
                               : position == HOME_FOLDER ? (ChooserEntry){home_folder(), true}
                                                         : chooser->shown.items[position];
    const char *name = !entry.is_folder ? path_name(entry.path)
                       : opens          ? ""
                                        : path_name(overlay_answer(overlay));
    textbox_set(&overlay->answer, arena_string(frame, name));
    file_chooser_enter(chooser, entry.is_folder ? entry.path : chooser->listed);
    overlay_answer_changed(overlay);
    if (focused.verb && entry.is_folder) {
        overlay->ui->focused = action_of(ACTION_CHOOSE_FILE, MIN(position, 0));
    }
    return opens && !entry.is_folder ? overlay->accept : (Action){0};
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
