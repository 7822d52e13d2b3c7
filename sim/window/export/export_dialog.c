#include "window/export/export_dialog.h"

#include "platform/file.h"
#include "window/common/style.h"

void export_choices_set(ExportChoices *choices, ExportChoiceKind kind, int64_t value) {
    if (kind == EXPORT_CHOICE_PAGES) {
        choices->all_pages = value;
    } else if (kind == EXPORT_CHOICE_FORMAT) {
        choices->format = (ExportFormat)value;
        choices->part = choices->format == EXPORT_MERMAID ? EXPORT_SEQUENCE : choices->part;
    } else {
        choices->part = (ExportPart)value;
        if (choices->format == EXPORT_MERMAID && choices->part != EXPORT_SEQUENCE) {
            choices->format = EXPORT_PNG;
        }
    }
}

static void draw_choice(Ui *ui, Rect *column, ExportChoiceKind kind, int64_t chosen) {
    static const struct {
        const char *heading;
        const char *labels[4];
    } CHOICES[] = {
        [EXPORT_CHOICE_PART] = {"What", {"The stage", "The sequence diagram", "The whole window"}},
        [EXPORT_CHOICE_FORMAT] = {"As", {"A picture (PNG)", "An animation (GIF)", "Mermaid text"}},
        [EXPORT_CHOICE_PAGES] = {"From", {"This page", "Every page"}},
    };
    heading_draw(ui, column, ui->palette->dim, CHOICES[kind].heading);
    cut_top(column, 4);
    ButtonFlow flow = {.column = column};
    for (int64_t i = 0; CHOICES[kind].labels[i]; i++) {
        button_flow_add(
            ui, &flow,
            &(Button){BUTTON_PILL, CHOICES[kind].labels[i], i == chosen ? ICON_CHECK : ICON_CIRCLE,
                      .action = action_with(ACTION_EXPORT_CHOICE, kind, i), .chosen = i == chosen});
    }
    cut_top(column, 10);
}

static const char *what_it_saves(ExportChoices choices) {
    if (choices.all_pages) {
        return "acklab saves a numbered file for each page. The files show the answers.";
    }
    return choices.format == EXPORT_GIF ? "acklab plays the run from its start, and saves that."
           : choices.part == EXPORT_SEQUENCE ? "acklab saves the diagram up to the present moment."
                                             : "acklab saves the present moment.";
}

float export_choices_draw(Ui *ui, Rect rect, ExportChoices choices, bool has_pages) {
    const float top = rect.y;
    draw_choice(ui, &rect, EXPORT_CHOICE_PART, choices.part);
    draw_choice(ui, &rect, EXPORT_CHOICE_FORMAT, choices.format);
    if (has_pages) {
        draw_choice(ui, &rect, EXPORT_CHOICE_PAGES, choices.all_pages);
    }
    column_text(ui, &rect, pen_dim(ui, 14), what_it_saves(choices), 0);
    return rect.y - top;
}

float export_wait_draw(Ui *ui, Rect rect, const char *path, float share) {
    const float top = rect.y;
    column_text(ui, &rect, pen_text(ui, 15), ui_format(ui, "acklab is making %s.", path_name(path)),
                16);
    meter_draw(ui, cut_top(&rect, 6), share, ui->palette->line, ui->palette->action);
    return rect.y - top;
}
