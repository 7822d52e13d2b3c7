/* The editor's part of the top bar. */
#include "base/min_max.h"
#include "window/common/style.h"
#include "window/common/top_bar.h"
#include "window/editor/editor.h"

static void draw_undo(Ui *ui, const Editor *editor, Rect *row, const char *label, int direction,
                      const char *keys) {
    const char *what = document_undo_label(&editor->document, direction);
    button_right(ui, row,
                 &(Button){BUTTON_PILL, label, .action = action_of(ACTION_UNDO, direction),
                           .tip = what ? ui_format(ui, "%s (%s)", what, keys) : NULL,
                           .disabled = !what});
}

void editor_bar_draw(Ui *ui, const Editor *editor, const char *back_label, Rect row) {
    const Document *document = &editor->document;
    const bool edited = document_edited(document);
    const bool roomy = row.w > 760;
    leave_button_draw(ui, &row, back_label);
    if (!ui->narrow) {
        button_right(
            ui, &row,
            &(Button){BUTTON_PILL,
                      ui_format(ui, "%s%s", roomy ? "RabbitMQ " : "",
                                version_name(editor->preview.playback.player_view->version)),
                      .after = ICON_DOWN, .action = action_of(ACTION_OPEN_MENU, MENU_VERSION)});
    }
    button_right(ui, &row,
                 &(Button){BUTTON_PILL, "File", .after = ICON_DOWN,
                           .action = action_of(ACTION_OPEN_MENU, MENU_FILE)});
    if (roomy) {
        button_right(ui, &row,
                     &(Button){BUTTON_PILL, "Save", .action = action_of(ACTION_SAVE, 0),
                               .tip = "Save this as a lesson file (Ctrl S)", .chosen = edited});
    }
    if (!ui->narrow) {
        draw_undo(ui, editor, &row, "Redo", 1, "Ctrl Shift Z");
        draw_undo(ui, editor, &row, "Undo", -1, "Ctrl Z");
    }
    cut_left(&row, 8);
    if (roomy) {
        label_left(ui, &row, 12, pen_dim(ui, 14), "Sandbox  /");
    }
    const char *state = edited ? "not saved" : document->path ? path_name(document->path) : "";
    Rect title = row;
    title.w -= MIN(label_width(ui, pen_dim(ui, 13), state) + 20, row.w / 2);
    cut_left(&row,
             label_draw(ui, title, ALIGN_LEFT, pen_bold(ui, 16), editor->preview.lesson->title) +
                 12);
    label_draw(ui, row, ALIGN_LEFT,
               (TextStyle){FACE_REGULAR, 13, edited ? ui->palette->warning : ui->palette->dim},
               state);
}
