/* The bodies of the editor's dialogs: what an import left out, the offer of unsaved work, and the
 * wait for long work. */
#include "base/min_max.h"
#include "window/common/style.h"
#include "window/editor/background_work.h"

enum {
    MAX_QUEUE_BUTTONS = 200
};

static void draw_sentences(Ui *ui, Rect *column, Color color, const char *heading,
                           Sentences sentences) {
    heading_draw(ui, column, color, heading);
    column_text(ui, column, pen_dim(ui, 14), sentences.count ? "" : "There is nothing to report.",
                6);
    for (uint32_t i = 0; i < sentences.count; i++) {
        Rect line = *column;
        canvas_fill(&ui->canvas, (Rect){cut_left(&line, 16).x + 2, line.y + 8, 5, 5}, 2.5F, color);
        cut_top(column, paragraph_draw(ui, line, pen_text(ui, 14), sentences.items[i]) + 6);
    }
    cut_top(column, 8);
}

float import_dialog_draw(Ui *ui, const Editor *editor, Rect rect) {
    const ImportResult *made = &editor->import;
    const float top = rect.y;
    column_text(ui, &rect, pen_text(ui, 15),
                ui_format(ui,
                          "acklab imported %s from the vhost \"%s\". It added a publisher and a "
                          "consumer, so that you can run it.",
                          made->summary, made->vhost),
                12);
    if (editor->import_path && json_count(list_get(editor_json(editor), LIST_QUEUES)) > 1) {
        Rect row = cut_top(&rect, 34);
        button_left(ui, &row,
                    &(Button){BUTTON_OUTLINE, "Import only one queue…",
                              .action = action_of(ACTION_OPEN_DIALOG, DIALOG_IMPORT_QUEUE)});
        cut_top(&rect, 14);
    }
    draw_sentences(ui, &rect, ui->palette->warning, "Possible problems", made->traps);
    draw_sentences(ui, &rect, ui->palette->info, "Not imported", made->left_out);
    return rect.y - top;
}

float import_queue_dialog_draw(Ui *ui, const Editor *editor, Rect rect) {
    const float top = rect.y;
    const uint32_t count = json_count(list_get(editor_json(editor), LIST_QUEUES));
    column_text(ui, &rect, pen_text(ui, 15),
                "acklab keeps that queue, what feeds it, and where its dead letters go.", 12);
    ButtonFlow flow = {.column = &rect};
    for (uint32_t i = 0; i < MIN(count, MAX_QUEUE_BUTTONS); i++) {
        const char *name =
            item_title(&ui->frame, editor_json(editor), (LessonItem){LIST_QUEUES, i});
        button_flow_add(ui, &flow,
                        &(Button){BUTTON_PILL, name, .action = action_of(ACTION_IMPORT_QUEUE, i)});
    }
    column_text(ui, &rect, pen_dim(ui, 14),
                count > MAX_QUEUE_BUTTONS ? "For any other queue, type its name." : "", 0);
    return rect.y - top;
}

float wait_dialog_draw(Ui *ui, const Editor *editor, Rect rect) {
    const float top = rect.y;
    float share = 0;
    editor_work_text(editor, &share);
    column_text(ui, &rect, pen_text(ui, 15), text_string(&editor->overlay->body), 16);
    meter_draw(ui, cut_top(&rect, 6), share, ui->palette->line, ui->palette->action);
    return rect.y - top;
}

static const char *origin_text(Ui *ui, const RecoveredWork *leftover) {
    if (leftover->damage) {
        return ui_format(ui, "acklab cannot read this copy. Its file is still at %s.",
                         leftover->path);
    }
    return leftover->work.path
               ? ui_format(ui, "You last edited it on %s. Its file is %s.", leftover->time,
                           leftover->work.path)
               : ui_format(ui, "You last edited it on %s. It has no file yet.", leftover->time);
}

/* A discarded copy keeps its place, so that a double click cannot discard the next one. */
static void draw_recovery_copy(Ui *ui, Rect *column, const RecoveredWork *leftover,
                               uint32_t index) {
    canvas_fill(&ui->canvas, cut_top(column, 1), 0, ui->palette->line);
    cut_top(column, 12);
    Rect row = cut_top(column, 34);
    if (leftover->discarded) {
        label_draw(ui, cut_right(&row, 100), ALIGN_RIGHT, pen_dim(ui, 14), "Discarded");
    } else {
        Rect buttons = cut_right(&row, 190);
        cut_left(&buttons, 10);
        button_draw(ui, cut_left(&buttons, 86),
                    &(Button){BUTTON_PRIMARY, "Restore",
                              .action = action_of(ACTION_RESTORE_COPY, index),
                              .disabled = leftover->damage != NULL});
        button_draw(ui, cut_right(&buttons, 86),
                    &(Button){.label = "Discard", .action = action_of(ACTION_DISCARD_COPY, index)});
    }
    label_draw(ui, row, ALIGN_LEFT, pen_bold(ui, 15),
               leftover->damage ? "A damaged copy" : leftover->title);
    cut_top(column, 4);
    column_text(ui, column, pen_dim(ui, 13.5F), origin_text(ui, leftover), 4);
    if (leftover->damage || leftover->file_changed) {
        column_text(ui, column, (TextStyle){FACE_REGULAR, 13.5F, ui->palette->warning},
                    leftover->damage ? sentence_text(ui, leftover->damage)
                                     : "That file has been changed or removed since then. "
                                       "Restoring your work does not change the file.",
                    4);
    }
    cut_top(column, 8);
}

float recovery_dialog_draw(Ui *ui, Rect rect, const RecoveredWorkList *leftovers) {
    const float top = rect.y;
    column_text(ui, &rect, pen_text(ui, 15),
                "acklab stopped before this work in the sandbox was saved. If you close this "
                "message, acklab keeps the work and asks again when it next starts.",
                14);
    for (uint32_t i = 0; i < leftovers->list.count; i++) {
        draw_recovery_copy(ui, &rect, &leftovers->list.items[i], i);
    }
    return rect.y - top;
}
