#include "window/labs/lab_view.h"

#include "window/common/action.h"
#include "window/common/style.h"

const char *lab_command_text(Ui *ui, const Lab *lab) {
    return ui_format(ui, "acklab lab %s", lab->id);
}

static void draw_command(Ui *ui, Rect *column, const Labs *labs, const Lab *lab) {
    Rect row = cut_top(column, 34);
    button_right(ui, &row,
                 &(Button){BUTTON_PILL, "Copy",
                           .action = action_of(ACTION_COPY_LAB_COMMAND, lab - labs->list.items),
                           .tip = "Copy the command, to run it in a terminal"});
    canvas_fill(&ui->canvas, row, 6, ui->palette->card);
    label_draw(ui, rect_inset(row, 12, 0), ALIGN_LEFT,
               (TextStyle){FACE_MONO, 13.5F, ui->palette->text}, lab_command_text(ui, lab));
}

void lab_view_draw(Ui *ui, Rect *column, const Labs *labs, const Lab *lab, PageState state) {
    Rect row = cut_top(column, 26);
    if (state != PAGE_NEW) {
        const bool passed = state == PAGE_RIGHT;
        const Color color = passed ? ui->palette->good : ui->palette->warning;
        label_right(ui, &row, 8, (TextStyle){FACE_REGULAR, 13, color},
                    passed ? "Passed" : "Solution shown");
        icon_draw(&ui->canvas, ICON_CHECK, rect_centre(cut_right(&row, 12)), 12, color);
    }
    label_draw(ui, row, ALIGN_LEFT, pen_bold(ui, 16), lab->title);
    column_text(ui, column, pen_dim(ui, 14), lab->summary, 10);
    if (labs_unavailable()) {
        column_text(ui, column, (TextStyle){FACE_REGULAR, 13.5F, ui->palette->warning},
                    labs_unavailable(), 0);
    } else {
        draw_command(ui, column, labs, lab);
    }
}
