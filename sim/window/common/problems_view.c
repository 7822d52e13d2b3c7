#include "window/common/problems_view.h"

#include <string.h>

#include "gfx/label.h"

float problems_draw(Ui *ui, Rect rect, const char *description) {
    const float top = rect.y;
    for (const char *line = description; *line;) {
        const size_t length = strcspn(line, "\n");
        const char *text = ui_format(ui, "%.*s", (int)length, line);
        if (*line == ' ') {
            label_draw(ui, cut_top(&rect, 19), ALIGN_LEFT,
                       (TextStyle){FACE_MONO, 12, ui->palette->dim}, text);
        } else {
            cut_top(&rect, line == description ? 0 : 6);
            cut_top(&rect,
                    paragraph_draw(ui, rect, (TextStyle){FACE_MONO, 13, ui->palette->text}, text));
        }
        line += length + (line[length] == '\n');
    }
    return rect.y - top;
}
