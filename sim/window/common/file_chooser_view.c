#include "window/common/file_chooser_view.h"

#include "base/min_max.h"
#include "base/text/utf8.h"
#include "platform/file.h"
#include "platform/folders.h"
#include "window/common/action.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"

#define ROW_HEIGHT 30.0F

/* A file's name can be any bytes. */
static const char *readable(Ui *ui, const char *name) {
    Text text = {0};
    text_add_inline(&text, name);
    return text_for_frame(ui, &text);
}

static void draw_entry_icon(Ui *ui, Point centre, bool is_folder) {
    if (is_folder) {
        const Color color = ui->palette->info;
        canvas_fill(&ui->canvas, (Rect){centre.x - 8, centre.y - 7, 8, 5}, 1.5F, color);
        canvas_fill(&ui->canvas, (Rect){centre.x - 8, centre.y - 4, 16, 11}, 2, color);
    } else {
        canvas_stroke(&ui->canvas, rect_around(centre, 12, 15), 2, 1.5F, ui->palette->dim);
    }
}

static void draw_entry(Ui *ui, Rect row, const ChooserEntry *entry, uint32_t index) {
    const Action action = action_of(ACTION_CHOOSE_FILE, index);
    const char *name = readable(ui, path_name(entry->path));
    if (ui_region(ui, REGION_CONTROL, row, action, name, NULL)) {
        canvas_fill(&ui->canvas, row, 6, color_mix(ui->palette->card, ui->palette->action, 0.2F));
    }
    if (canvas_shows(&ui->canvas, row)) {
        ui_focus_ring(ui, rect_inset(row, 3, 3), 3, action);
        draw_entry_icon(ui, rect_centre(cut_left(&row, 36)), entry->is_folder);
        cut_right(&row, 10);
        name_draw(ui, row, pen_text(ui, 14), name);
    }
}

static const char *list_note(Ui *ui, const Overlay *overlay) {
    const FileChooser *chooser = &overlay->chooser;
    if (chooser->trouble) {
        return ui_format(ui, "acklab cannot read this folder: %s.", chooser->trouble);
    }
    if (chooser->left_out) {
        return ui_format(ui, "%s more are not listed. Type the name that you want.",
                         count_text(ui, chooser->left_out));
    }
    if (!chooser->all.count) {
        return ui_format(ui, "This folder has no folders and no %s files.", chooser->ending);
    }
    return chooser->shown.count ? "" : "No name in this folder begins like that.";
}

static void draw_list(Ui *ui, const Overlay *overlay, Rect rect) {
    const FileChooser *chooser = &overlay->chooser;
    card_draw(ui, rect, CONTROL_RADIUS, ui->palette->background, ui->palette->line);
    rect = rect_inset(rect, 0, 5);
    const Viewport outer = ui_scroll_begin(ui, SCROLL_DIALOG, rect, REGION_SCROLL);
    Rect column = {rect.x + 5, rect.y, rect.w - 16, UNBOUNDED};
    for (uint32_t i = 0; i < chooser->shown.count; i++) {
        draw_entry(ui, cut_top(&column, ROW_HEIGHT), &chooser->shown.items[i], i);
    }
    const char *note = list_note(ui, overlay);
    if (*note) {
        column = rect_inset(column, 10, 8);
        column_text(ui, &column, pen_dim(ui, 14), note, 8);
    }
    ui_scroll_end(ui, outer, rect, (Point){0, column.y - rect.y});
}

static void draw_folder_row(Ui *ui, const FileChooser *chooser, Rect row) {
    button_left(ui, &row,
                &(Button){BUTTON_PILL, "Up", ICON_UP,
                          .action = action_of(ACTION_CHOOSE_FILE, PARENT_FOLDER)});
    if (home_folder()) {
        button_left(
            ui, &row,
            &(Button){BUTTON_PILL, "Home", .action = action_of(ACTION_CHOOSE_FILE, HOME_FOLDER)});
    }
    cut_left(&row, 4);
    name_draw(ui, row, (TextStyle){FACE_MONO, 13, ui->palette->text},
              readable(ui, chooser->listed));
}

static const char *accept_label(const Overlay *overlay) {
    if (overlay->chooser.purpose == FILE_TO_SAVE) {
        return overlay->chooser.warned.count && overlay->error.count ? "Replace" : "Save";
    }
    return *path_name(overlay_answer(overlay)) ? "Open" : "Open this folder";
}

/* The list is drawn first, so that the down arrow reaches it first. */
void file_chooser_draw(Ui *ui, const Overlay *overlay, Rect screen) {
    Rect panel = dialog_draw(ui, screen, (Point){680, 600}, action_of(ACTION_DISMISS, 0));
    panel = rect_inset(panel, 24, 0);
    label_draw(ui, cut_top(&panel, 56), ALIGN_LEFT, pen_bold(ui, 18), text_string(&overlay->title));
    column_text(ui, &panel, pen_dim(ui, 14), text_string(&overlay->body), 12);
    const Rect folder_row = cut_top(&panel, 30);
    cut_top(&panel, 8);
    Rect buttons = rect_inset(cut_bottom(&panel, 60), 0, 12);
    buttons.y -= 4;
    const TextStyle harm = {FACE_REGULAR, 14, ui->palette->harm};
    const char *error = text_string(&overlay->error);
    const Rect error_rect =
        cut_bottom(&panel, MAX(paragraph_height(ui, panel.w, harm, error), 20) + 1);
    cut_bottom(&panel, 6);
    const Rect box = cut_bottom(&panel, 38);
    cut_bottom(&panel, 10);

    draw_list(ui, overlay, panel);
    textbox_draw(ui, box, &overlay->answer, !ui->focused.verb, "A name, or a whole path");
    paragraph_draw(ui, error_rect, harm, error);
    button_right(ui, &buttons,
                 &(Button){BUTTON_PRIMARY, accept_label(overlay), .after = ICON_ENTER,
                           .action = overlay->accept});
    button_right(ui, &buttons,
                 &(Button){.label = "Cancel", .action = action_of(ACTION_DISMISS, 1)});
    draw_folder_row(ui, &overlay->chooser, folder_row);
}
