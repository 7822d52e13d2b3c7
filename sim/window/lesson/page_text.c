#include "window/lesson/page_text.h"

#include "window/common/prose_view.h"

void markup_draw(Ui *ui, const PagePanel *panel, Rect *column, TextStyle pen, Markup markup,
                 float gap) {
    Prose prose = {0};
    player_prose(panel->player, markup, &prose);
    column_prose(ui, column, pen, &prose, gap);
    prose_free(&prose);
}

void markup_draw_with_terms(Ui *ui, const PagePanel *panel, Rect *column, TextStyle pen,
                            Markup markup, float gap) {
    Prose prose = {0};
    player_prose(panel->player, markup, &prose);
    reference_mark_terms(panel->reference, &prose);
    column_prose(ui, column, pen, &prose, gap);
    prose_free(&prose);
}

float markup_height(Ui *ui, const PagePanel *panel, float width, TextStyle pen, Markup markup) {
    Prose prose = {0};
    player_prose(panel->player, markup, &prose);
    const float height = prose_height(ui, width, pen, &prose);
    prose_free(&prose);
    return height;
}
