#include "window/inspect.h"

#include "base/number.h"
#include "explain/expectation.h"
#include "window/code_panel.h"
#include "window/look.h"
#include "window/meddle.h"
#include "window/sequence_view.h"
#include "wire/fields.h"

#define PADDING 22.0F

enum {
    LEAST_ZOOM_STEPS = -4,
    MOST_ZOOM_STEPS = 6,
};

bool inspect_act(App *app, Action action) {
    Theatre *theatre = &app->theatre;
    if (action.verb < VERB_SELECT || action.verb > VERB_COPY_MERMAID || !theatre->loaded) {
        return false;
    }
    switch (action.verb) {
    case VERB_SELECT:
    case VERB_DESELECT:
        theatre->selection = action.verb == VERB_SELECT ? selection_of(action) : (Selection){0};
        theatre->quest.active = false;
        app->ui.scrolls[AREA_INSPECTOR] = (Scroll){0};
        break;
    case VERB_STAGE_VIEW:
        theatre->view = (StageView)action.subject;
        break;
    case VERB_STAGE_ZOOM:
        theatre->zoom_steps =
            (int)CLAMP(theatre->zoom_steps + action.subject, LEAST_ZOOM_STEPS, MOST_ZOOM_STEPS);
        break;
    case VERB_FOLD:
        theatre->folded = !theatre->folded;
        break;
    case VERB_LOG_TAB:
        theatre->log_tab = (LogTab)action.subject;
        break;
    case VERB_COPY_CODE:
        code_panel_copy(app);
        break;
    default:
        sequence_view_copy(app);
    }
    return true;
}

void inspect_title(Ui *ui, Rect *column, const char *name) {
    column_text(ui, column, pen_bold(ui, 21), name, 6);
}

void inspect_section(Ui *ui, Rect *column, const char *name) {
    cut_top(column, 10);
    heading_draw(ui, column, ui->palette->dim, name);
    cut_top(column, 2);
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

const char *message_text(App *app, MessageId message) {
    Text name = {0};
    scenario_message_name(world_scenario(theatre_world(&app->theatre)), message, &name);
    return text_for_frame(&app->ui, &name);
}

Action inspect_link(App *app, SelectionKind kind, uint64_t index) {
    return select_action((Selection){kind, app->theatre.selection.reel, index},
                         app->ui.regions.count);
}

void inspect_diagnosis(App *app, Rect *column, Diagnosis *diagnosis, float gap) {
    Ui *ui = &app->ui;
    if (study_view(app)->future_hidden) {
        diagnosis_drop_forecast(diagnosis);
    }
    column_text(ui, column,
                (Pen){FACE_REGULAR, 14.5F, tone_color(ui, diagnosis->tone, ui->palette->text)},
                diagnosis->text.count ? text_string(&diagnosis->text) : diagnosis->status, gap);
    array_free(&diagnosis->text);
}

void inspect_metrics(App *app, Rect *column, MetricScope scope, uint32_t index) {
    Ui *ui = &app->ui;
    for (MetricField field = 0; field < METRIC_FIELD_COUNT; field++) {
        const double value =
            metric_field_scope(field) == scope
                ? world_metric(theatre_world(&app->theatre), &(Metric){"", field, index, 1})
                : 0;
        if (value != 0) {
            Text text = {0};
            metric_value_tell(&text, field, value);
            column_fact(ui, column, metric_field_name(field), text_for_frame(ui, &text));
        }
    }
}

void inspect_meddlings(App *app, Rect *column, ClientId client) {
    MenuItems items = {0};
    ButtonFlow flow = {.column = column};
    if (meddling_allowed(app)) {
        meddle_items(app, client, &items);
    }
    ARRAY_EACH (const MenuItem, item, &items) {
        button_flow_add(&app->ui, &flow, &(Button){.label = item->label, .action = item->action});
    }
    array_free(&items);
}

void inspect_row(Ui *ui, Rect *column, Action action, const char *lead, Tone tone,
                 const char *text) {
    const Pen lead_pen = {FACE_MONO, 11.5F, ui->palette->dim};
    const Pen pen = {FACE_REGULAR, 13.5F, tone_color(ui, tone, ui->palette->text)};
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

static void draw_contents(App *app, Rect *column) {
    const Selection selection = app->theatre.selection;
    const uint32_t index = (uint32_t)selection.index;
    const Layout *layout = &app->theatre.stagings[selection.reel].layout;
    switch (selection.kind) {
    case SELECT_MESSAGE:
        inspect_message(app, column, (MessageId){index});
        break;
    case SELECT_QUEUE:
        inspect_queue(app, column, (QueueId){index});
        break;
    case SELECT_CLIENT:
        inspect_client(app, column, (ClientId){index});
        break;
    case SELECT_CROWD:
        inspect_crowd(app, column, (ClientId){index});
        break;
    case SELECT_EXCHANGE:
        inspect_exchange(app, column,
                         index < layout->nodes.count ? &layout->nodes.items[index] : NULL);
        break;
    case SELECT_EVENT:
        inspect_event(app, column, selection.index);
        break;
    case SELECT_LEDGER:
        inspect_ledger(app, column);
        break;
    default:
        inspect_broker(app, column);
    }
}

static void draw_header(App *app, Rect row) {
    static const char *const KINDS[SELECT_KIND_COUNT] = {
        [SELECT_MESSAGE] = "Message", [SELECT_QUEUE] = "Queue",       [SELECT_CLIENT] = "Client",
        [SELECT_CROWD] = "Consumers", [SELECT_EXCHANGE] = "Exchange", [SELECT_BROKER] = "Broker",
        [SELECT_EVENT] = "Event",     [SELECT_LEDGER] = "Ledger",
    };
    Ui *ui = &app->ui;
    const SelectionKind kind = app->theatre.selection.kind;
    button_right(ui, &row,
                 &(Button){BUTTON_PILL, "Close", .after = ICON_CROSS,
                           .action = action_of(VERB_DESELECT, 0), .tip = "Back to the page (Esc)"});
    if (kind == SELECT_MESSAGE || kind == SELECT_QUEUE || kind == SELECT_CLIENT) {
        button_right(ui, &row,
                     &(Button){BUTTON_PILL, .icon = ICON_RIGHT, .action = action_of(VERB_FOLLOW, 1),
                               .tip = "Its next event (Shift Right)"});
        button_right(ui, &row,
                     &(Button){BUTTON_PILL, .icon = ICON_LEFT, .action = action_of(VERB_FOLLOW, -1),
                               .tip = "Its previous event (Shift Left)"});
    }
    cut_top(&row, 3);
    heading_draw(ui, &row, ui->palette->action, KINDS[kind]);
}

void inspector_draw(App *app, Rect rect) {
    Ui *ui = &app->ui;
    draw_header(app, rect_inset(cut_top(&rect, 52), PADDING, 12));
    cut_bottom(&rect, 10);
    const Viewport outer = ui_scroll_begin(ui, AREA_INSPECTOR, rect, REGION_SCROLL);
    Rect column = {rect.x + PADDING, rect.y, rect.w - 2 * PADDING, UNBOUNDED};
    draw_contents(app, &column);
    ui_scroll_end(ui, outer, rect, (Point){0, column.y - rect.y + 8});
}
