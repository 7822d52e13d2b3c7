/* Shows the binding that the user is dragging from an exchange to a queue. */
#include "window/editor/binding_drag.h"
#include "window/editor_ui/editor_ui.h"

void binding_drag_draw(Ui *ui, const Editor *editor) {
    const BindingDrag drag = binding_drag_of(editor);
    if (!drag.active) {
        return;
    }
    const Color color = ui->palette->action;
    const float scale = ui->canvas.view.scale;
    const Rect exchange = ui_region_rect(ui, &(Region){.visible = ui->pressed.box});
    const Point pointer = {(float)ui->pointer.x / scale, (float)ui->pointer.y / scale};
    const Point start = {pointer.x < exchange.x ? exchange.x : rect_right(exchange),
                         rect_centre(exchange).y};
    if (drag.queue) {
        canvas_stroke(&ui->canvas, rect_inset(ui_region_rect(ui, drag.queue), -3, -3),
                      PANEL_RADIUS + 3, 3, color);
    }
    canvas_curve(&ui->canvas, curve_between(start, pointer), 2.5F, drag.queue ? 0 : 6.0F, color);
    canvas_fill(&ui->canvas, rect_around(pointer, 10, 10), 5, color);
}
