#include "window/editor_ui/form_view.h"

#include <string.h>

#include "base/min_max.h"
#include "sandbox/editing/edit_value.h"
#include "window/common/style.h"

#define ROW_HEIGHT 28.0F
#define ROW_GAP 4.0F
#define INDENT 14.0F

enum {
    FOLDED_COUNT = 6,
    DEEPEST_INDENT = 6,
};

static Rect cut_row(Rect *column) {
    const Rect row = cut_top(column, ROW_HEIGHT);
    cut_top(column, ROW_GAP);
    return row;
}

void wide_button_draw(Ui *ui, Rect *column, const Button *button) {
    button_draw(ui, cut_top(column, 36), button);
    cut_top(column, 8);
}

/* A box that can be pressed. Returns its inside. */
static Rect draw_pressable_box(Ui *ui, Rect rect, Action action, const char *label, const char *tip,
                               Color fill) {
    const bool highlighted = ui_region(ui, REGION_CONTROL, rect, action, label, tip);
    card_draw(ui, rect, 6, fill, highlighted ? ui->palette->action : ui->palette->line);
    ui_focus_ring(ui, rect_inset(rect, 2, 2), 4, action);
    return rect_inset(rect, 9, 0);
}

void value_box_draw(Ui *ui, Rect *column, const ValueBox *box) {
    const TextStyle name = pen_text(ui, 13);
    const TextStyle value = {FACE_MONO, 12.5F, box->unset ? ui->palette->dim : ui->palette->text};
    Rect row = cut_row(column);
    const float spare = row.w - label_width(ui, name, box->name) - 10;
    const float wanted = MAX(label_width(ui, value, box->value) + 40, row.w * 0.5F);
    const Rect rect =
        cut_right(&row, box->wide ? row.w - 64 : MAX(MIN(wanted, spare), row.w * 0.34F));
    cut_right(&row, 8);
    label_draw(ui, row, ALIGN_LEFT, name, box->name);
    Rect inside =
        draw_pressable_box(ui, rect, box->action, box->name, box->tip, ui->palette->background);
    if (box->action.verb == ACTION_OPEN_MENU) {
        icon_draw(&ui->canvas, ICON_DOWN, rect_centre(cut_right(&inside, 10)), 10,
                  ui->palette->dim);
        cut_right(&inside, 4);
    }
    name_draw(ui, inside, value, box->value);
}

static bool is_prose(const JsonPath *place) {
    return place->type == &MARKUP_TYPE || json_path_has_key(place, "summary");
}

static void draw_prose_value(Ui *ui, Rect *column, const ValueBox *box) {
    const TextStyle pen = box->unset ? pen_dim(ui, 13) : pen_text(ui, 13);
    label_draw(ui, cut_top(column, 22), ALIGN_LEFT, pen_text(ui, 13), box->name);
    const float height = MIN(paragraph_height(ui, column->w - 18, pen, box->value), 120);
    const Rect rect = cut_top(column, height + 12);
    const Rect inside =
        draw_pressable_box(ui, rect, box->action, box->name, box->tip, ui->palette->background);
    paragraph_draw(ui, (Rect){inside.x, inside.y + 6, inside.w, height + 1}, pen, box->value);
    cut_top(column, ROW_GAP);
}

static void draw_value(Ui *ui, const Editor *editor, Rect *column, const JsonPath *place,
                       uint32_t row) {
    const Json *value = json_path_get(editor_json(editor), place);
    const bool offers = value_choices(&ui->frame, editor_json(editor), place).children.count > 0;
    const bool by_type = json_path_has_key(place, "x-queue-type");
    const ValueBox box = {
        by_type ? "type" : place->key,
        value ? value_to_text(&ui->frame, place->type, value) : default_label(&ui->frame, place),
        !value,
        offers ? action_with(ACTION_OPEN_MENU, MENU_VALUE, row) : action_of(ACTION_ASK_VALUE, row),
        .tip = place->about};
    if (is_prose(place) && !(value && value->text && strlen(value->text) < 16)) {
        draw_prose_value(ui, column, &box);
    } else {
        value_box_draw(ui, column, &box);
    }
}

/* The text after a step's name, such as "500ms" or "requeue: false". */
static const char *step_detail(Ui *ui, const Json *step) {
    const Json *lead = json_get(step, step_word(step));
    if (!lead || lead->kind != JSON_OBJECT) {
        return lead ? json_label(&ui->frame, lead) : "";
    }
    Text text = {0};
    ARRAY_EACH (const Json, member, &lead->children) {
        text_format(&text, "%s%s: %s", text.count ? ", " : "", member->key,
                    json_label(&ui->frame, member));
    }
    return text_for_frame(ui, &text);
}

static void draw_step_buttons(Ui *ui, const Editor *editor, Rect *rect, const JsonPath *step) {
    const uint32_t count = json_count(json_path_get(editor_json(editor), step->parent));
    const Button buttons[] = {
        {BUTTON_QUIET, .icon = ICON_UP, .action = action_of(ACTION_SHIFT_STEP, -1),
         .tip = "Move up", .disabled = step->index == 0},
        {BUTTON_QUIET, .icon = ICON_DOWN, .action = action_of(ACTION_SHIFT_STEP, 1),
         .tip = "Move down", .disabled = step->index + 1 == count},
        {BUTTON_QUIET, .icon = ICON_CROSS, .action = action_of(ACTION_SHIFT_STEP, 0),
         .tip = "Remove the step"},
    };
    for (int i = 0; i < 3; i++) {
        button_draw(ui, cut_left(rect, 26), &buttons[i]);
    }
}

static void draw_step(Ui *ui, const Editor *editor, Rect rect, const FormRow *row, uint32_t index) {
    const Json *step = json_path_get(editor_json(editor), row->place);
    const char *detail = step_detail(ui, step);
    Rect buttons = cut_right(&rect, row->open ? 82 : 0);
    const Color fill = color_mix(ui->palette->card, ui->palette->action, row->open ? 0.2F : 0);
    Rect inside = draw_pressable_box(
        ui, rect, action_of(ACTION_OPEN_STEP, index),
        ui_format(ui, "%s%s%s", step_word(step), *detail ? " " : "", detail), NULL, fill);
    label_left(ui, &inside, 8, (TextStyle){FACE_MONO_BOLD, 12.5F, ui->palette->text},
               step_word(step));
    label_draw(ui, inside, ALIGN_LEFT, (TextStyle){FACE_MONO, 12.5F, ui->palette->dim}, detail);
    if (row->open) {
        cut_left(&buttons, 4);
        draw_step_buttons(ui, editor, &buttons, row->place);
    }
}

static void draw_add_step(Ui *ui, Rect rect, const JsonPath *steps, uint32_t index) {
    const Action action = action_with(ACTION_OPEN_MENU, MENU_STEP, index);
    const char *label = ui_format(ui, "Add to %s", steps->key);
    const bool highlighted = ui_region(ui, REGION_CONTROL, rect, action, label, steps->about);
    const Color color = highlighted ? ui->palette->action : ui->palette->dim;
    ui_focus_ring(ui, rect_inset(rect, 2, 2), 4, action);
    icon_draw(&ui->canvas, ICON_PLUS, rect_centre(cut_left(&rect, 26)), 10, color);
    label_draw(ui, rect, ALIGN_LEFT, (TextStyle){FACE_REGULAR, 12.5F, color}, label);
}

static void draw_heading(Ui *ui, const Editor *editor, Rect *column, const FormRow *row) {
    const JsonPath *place = row->place;
    if (row->depth) {
        label_draw(ui, cut_top(column, 20), ALIGN_LEFT,
                   (TextStyle){FACE_MONO_BOLD, 12, ui->palette->dim}, place->key);
    } else if (place->key) {
        column_section(ui, column, place->key);
    } else {
        const Json *right = json_get(json_path_get(editor_json(editor), place), "right");
        cut_top(column, 8);
        heading_draw(ui, column, right && right->boolean ? ui->palette->good : ui->palette->dim,
                     right && right->boolean ? "Correct answer" : "Wrong answer");
    }
}

/* The row's index changes when it is pressed. The action counts only the "More" rows, so that the
 * keyboard's focus stays on it. */
static void draw_more_button(Ui *ui, Rect *column, const Form *form, const FormRow *row) {
    int64_t ordinal = 0;
    for (const FormRow *earlier = form->rows.items; earlier < row; earlier++) {
        ordinal += earlier->kind == FORM_MORE;
    }
    Rect line = cut_top(column, 24);
    const Button button = {
        BUTTON_QUIET, row->open ? "Fewer" : "More", .after = row->open ? ICON_UP : ICON_DOWN,
        .action = action_of(ACTION_MORE_FIELDS, ordinal),
        .tip = ui_format(ui, "Show or hide the settings of %s that are less common",
                         type_with_parts(row->place->type)->noun)};
    button_right(ui, &line, &button);
    cut_top(column, row->depth ? ROW_GAP : 0);
}

static void draw_row(Ui *ui, const Editor *editor, Rect *column, uint32_t index) {
    const FormRow *row = &editor->form.fields.rows.items[index];
    switch (row->kind) {
    case FORM_VALUE:
        draw_value(ui, editor, column, row->place, index);
        break;
    case FORM_HEADING:
        draw_heading(ui, editor, column, row);
        break;
    case FORM_STEP:
        draw_step(ui, editor, cut_row(column), row, index);
        break;
    case FORM_ADD_STEP:
        draw_add_step(ui, cut_top(column, 24), row->place, index);
        cut_top(column, 2);
        break;
    case FORM_MORE:
        draw_more_button(ui, column, &editor->form.fields, row);
    }
}

void form_draw(Ui *ui, const Editor *editor, Rect *column) {
    const Form *form = &editor->form.fields;
    for (uint32_t i = 0; i < form->rows.count; i++) {
        const uint32_t depth = MIN(form->rows.items[i].depth, DEEPEST_INDENT);
        Rect inner = *column;
        cut_left(&inner, INDENT * (float)depth);
        draw_row(ui, editor, &inner, i);
        const Rect taken = cut_top(column, inner.y - column->y);
        for (uint32_t level = 0; level < depth; level++) {
            canvas_fill(&ui->canvas,
                        (Rect){taken.x + INDENT * (float)level + 5, taken.y, 1, taken.h}, 0,
                        ui->palette->line);
        }
    }
}

void item_form_draw(Ui *ui, const Editor *editor, Rect *column) {
    const LessonItem item = editor->form.item;
    Rect row = cut_top(column, 28);
    button_left(ui, &row,
                &(Button){BUTTON_PILL, "All", ICON_LEFT,
                          .action = action_of(ACTION_OPEN_ITEM, LIST_COUNT),
                          .tip = "Go back to the lists (Esc)"});
    Rect remove = cut_right(&row, 100);
    cut_top(&row, 3);
    cut_left(&row, 4);
    heading_draw(ui, &row, ui->palette->action, list_noun(item.list));
    button_right(ui, &remove,
                 &(Button){BUTTON_PILL, "Remove", .action = action_of(ACTION_REMOVE_ITEM, 0)});
    cut_top(column, 10);
    const char *title = item_title(&ui->frame, editor_json(editor), item);
    const bool fits = label_width(ui, pen_bold(ui, 19), title) <= column->w;
    column_text(ui, column, pen_bold(ui, fits ? 19 : 14), title, 8);
    form_draw(ui, editor, column);
}

static void draw_item(Ui *ui, const Editor *editor, Rect rect, LessonItem item) {
    const char *title = item_title(&ui->frame, editor_json(editor), item);
    const Action action = action_with(ACTION_OPEN_ITEM, item.list, item.index);
    const char *label = ui_format(ui, "Edit %s", title);
    if (!canvas_shows(&ui->canvas, rect)) {
        ui_region(ui, REGION_CONTROL, rect, action, label, NULL);
        return;
    }
    const char *detail = item_detail(&ui->frame, editor_json(editor), item);
    const bool cut_short = label_width(ui, pen_text(ui, 13.5F), title) > rect.w * 0.6F;
    Rect inside =
        draw_pressable_box(ui, rect, action, label, cut_short ? title : NULL, ui->palette->card);
    const float width = MIN(label_width(ui, pen_dim(ui, 12), detail) + 1, inside.w * 0.35F);
    label_draw(ui, cut_right(&inside, width), ALIGN_RIGHT, pen_dim(ui, 12), detail);
    cut_right(&inside, 8);
    name_draw(ui, inside, pen_text(ui, 13.5F), title);
}

void item_list_draw(Ui *ui, const Editor *editor, Rect *column, LessonListKind list) {
    const uint32_t count = json_count(list_get(editor_json(editor), list));
    const bool folds = count > FOLDED_COUNT + 1 && list != LIST_PAGES;
    const bool folded = folds && !editor->form.list_expanded[list];
    for (uint32_t i = 0; i < (folded ? FOLDED_COUNT : count); i++) {
        draw_item(ui, editor, cut_row(column), (LessonItem){list, i});
    }
    if (folds) {
        Rect row = cut_top(column, 24);
        button_left(ui, &row,
                    &(Button){BUTTON_QUIET,
                              folded ? ui_format(ui, "All %u %s", count, list_key(list)) : "Fewer",
                              .after = folded ? ICON_DOWN : ICON_UP,
                              .action = action_of(ACTION_EXPAND_LIST, list)});
    }
}

const char *path_text(Ui *ui, const char *path) {
    const char *first = strchr(path, '.');
    const char *last = strrchr(path, '.');
    return first == last ? path
                         : ui_format(ui, "%s · %.*s", last + 1, (int)(last - first - 1), first + 1);
}
