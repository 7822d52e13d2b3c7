#include "window/inspector/inspector.h"

#include "gfx/widgets.h"
#include "window/common/scroll_area.h"
#include "window/inspector/details.h"

#define PADDING 22.0F

static void draw_contents(Ui *ui, const Playback *playback, Rect *column) {
    const Selection selection = playback->selection;
    const uint32_t index = (uint32_t)selection.index;
    const Layout *layout = &playback->scenes[selection.run_index].layout;
    switch (selection.kind) {
    case SELECT_MESSAGE:
        inspect_message(ui, playback, column, (MessageId){index});
        break;
    case SELECT_QUEUE:
        inspect_queue(ui, playback, column, (QueueId){index});
        break;
    case SELECT_CLIENT:
        inspect_client(ui, playback, column, (ClientId){index});
        break;
    case SELECT_CONSUMER_GROUP:
        inspect_consumer_group(ui, playback, column, (ClientId){index});
        break;
    case SELECT_EXCHANGE:
        inspect_exchange(ui, playback, column,
                         index < layout->nodes.count ? &layout->nodes.items[index] : NULL);
        break;
    case SELECT_EVENT:
        inspect_event(ui, playback, column, selection.index);
        break;
    case SELECT_LEDGER:
        inspect_ledger(ui, playback, column);
        break;
    default:
        inspect_broker(ui, playback, column);
    }
}

static void draw_header(Ui *ui, const Playback *playback, Rect row) {
    static const char *const KINDS[SELECT_KIND_COUNT] = {
        [SELECT_MESSAGE] = "Message",   [SELECT_QUEUE] = "Queue",
        [SELECT_CLIENT] = "Client",     [SELECT_CONSUMER_GROUP] = "Consumers",
        [SELECT_EXCHANGE] = "Exchange", [SELECT_BROKER] = "Broker",
        [SELECT_EVENT] = "Event",       [SELECT_LEDGER] = "Outside world",
    };
    const SelectionKind kind = playback->selection.kind;
    button_right(ui, &row,
                 &(Button){BUTTON_PILL, "Close", .after = ICON_CROSS,
                           .action = action_of(ACTION_DESELECT, 0),
                           .tip = "Go back to the page (Esc)"});
    if (kind == SELECT_MESSAGE || kind == SELECT_QUEUE || kind == SELECT_CLIENT) {
        button_right(ui, &row,
                     &(Button){BUTTON_PILL, .icon = ICON_RIGHT,
                               .action = action_of(ACTION_FOLLOW_SELECTION, 1),
                               .tip = "Go to its next event (Shift Right)"});
        button_right(ui, &row,
                     &(Button){BUTTON_PILL, .icon = ICON_LEFT,
                               .action = action_of(ACTION_FOLLOW_SELECTION, -1),
                               .tip = "Go to its previous event (Shift Left)"});
    }
    cut_top(&row, 3);
    heading_draw(ui, &row, ui->palette->action, KINDS[kind]);
}

void inspector_draw(Ui *ui, const Playback *playback, Rect rect) {
    draw_header(ui, playback, rect_inset(cut_top(&rect, 52), PADDING, 12));
    cut_bottom(&rect, 10);
    const Viewport outer = ui_scroll_begin(ui, SCROLL_INSPECTOR, rect, REGION_SCROLL);
    Rect column = {rect.x + PADDING, rect.y, rect.w - 2 * PADDING, UNBOUNDED};
    draw_contents(ui, playback, &column);
    ui_scroll_end(ui, outer, rect, (Point){0, column.y - rect.y + 8});
}
