#include "window/inspector/parts.h"

#include "base/min_max.h"
#include "explain/expectation_text.h"
#include "window/common/style.h"
#include "window/playback/fault_choices.h"

void inspect_title(Ui *ui, Rect *column, const char *name) {
    column_text(ui, column, pen_bold(ui, 21), name, 6);
}

const char *value_text(Ui *ui, const Value *value) {
    const TableEntry entry = {"", *value};
    const Json table = table_json(&ui->frame, (Table){&entry, 1});
    Text text = {0};
    json_print_line(table.children.items, &text);
    return text_for_frame(ui, &text);
}

void inspect_table(Ui *ui, Rect *column, Table table) {
    ARRAY_EACH (const TableEntry, entry, &table) {
        const Value *value = &entry->value;
        const bool nested = value->kind == VALUE_LIST && value->list.count &&
                            value->list.items[0].kind == VALUE_TABLE;
        if (!nested) {
            column_fact(ui, column, entry->key, value_text(ui, value));
            continue;
        }
        column_text(ui, column, pen_dim(ui, 13.5F), entry->key, 4);
        ARRAY_EACH (const Value, item, &value->list) {
            Rect inner = *column;
            cut_left(&inner, 14);
            inspect_table(ui, &inner, item->kind == VALUE_TABLE ? item->table : (Table){0});
            const Rect taken = cut_top(column, inner.y - column->y);
            canvas_fill(&ui->canvas, (Rect){taken.x + 2, taken.y, 2, taken.h - 4}, 1,
                        ui->palette->line);
            cut_top(column, 4);
        }
    }
}

const char *message_text(Ui *ui, const Playback *playback, MessageId message) {
    Text name = {0};
    scenario_message_name(playback_scenario(playback), message, &name);
    return text_for_frame(ui, &name);
}

Action inspect_link(Ui *ui, const Playback *playback, SelectionKind kind, uint64_t index) {
    return select_action((Selection){kind, playback->selection.run_index, index},
                         ui->regions.count);
}

void inspect_diagnosis(Ui *ui, const Playback *playback, Rect *column, Diagnosis *diagnosis,
                       float gap) {
    if (playback->player_view->future_hidden) {
        diagnosis_drop_forecast(diagnosis);
    }
    column_text(ui, column, pen_toned(ui, 14.5F, diagnosis->tone),
                diagnosis->text.count ? text_string(&diagnosis->text) : diagnosis->status, gap);
    array_free(&diagnosis->text);
}

void inspect_metrics(Ui *ui, const Playback *playback, Rect *column, MetricScope scope,
                     uint32_t index) {
    for (MetricField field = 0; field < METRIC_FIELD_COUNT; field++) {
        const double value =
            metric_field_scope(field) == scope
                ? world_metric(playback_world(playback), &(Metric){"", field, index, 1})
                : 0;
        if (value != 0) {
            Text text = {0};
            metric_value_describe(&text, field, value);
            column_fact(ui, column, metric_field_name(field), text_for_frame(ui, &text));
        }
    }
}

void inspect_fault_buttons(Ui *ui, const Playback *playback, Rect *column, ClientId client) {
    MenuItems items = {0};
    ButtonFlow flow = {.column = column};
    if (playback->player_view->can_fork) {
        fault_menu_items(playback_scenario(playback), client, &items);
    }
    ARRAY_EACH (const MenuItem, item, &items) {
        button_flow_add(ui, &flow, &(Button){.label = item->label, .action = item->action});
    }
    array_free(&items);
}

void inspect_row(Ui *ui, Rect *column, Action action, const char *lead, Tone tone,
                 const char *text) {
    const TextStyle lead_pen = {FACE_MONO, 11.5F, ui->palette->dim};
    const TextStyle pen = {FACE_REGULAR, 13.5F, tone_color(ui, tone, ui->palette->text)};
    const float lead_width = *lead ? MAX(label_width(ui, lead_pen, lead) + 12, 48) : 0;
    Rect row = cut_top(column, paragraph_height(ui, column->w - lead_width, pen, text) + 8);
    if (ui_region(ui, REGION_CONTROL, rect_inset(row, -6, 0), action, text, NULL)) {
        canvas_fill(&ui->canvas, rect_inset(row, -6, 0), 6, ui->palette->card);
    }
    ui_focus_ring(ui, rect_inset(row, -3, 3), 3, action);
    row = (Rect){row.x, row.y + 4, row.w, UNBOUNDED};
    Rect leading = cut_left(&row, lead_width);
    label_draw(ui, cut_top(&leading, 19), ALIGN_LEFT, lead_pen, lead);
    paragraph_draw(ui, row, pen, text);
}
