#include "window/lesson/page_text.h"

#include "window/common/prose_view.h"

void markup_draw(Ui *ui, const PagePanel *panel, Rect *column, TextStyle pen, Markup markup,
                 float gap) {
    const ProseOptions options = {
        .colours = true, .hide_meanings = panel->playback->player_view->phase == PHASE_ASKING};
    Prose prose = {0};
    player_prose(panel->player, markup, &prose);
    reference_mark_terms(panel->reference, &prose);
    column_prose_with(ui, column, pen, &prose, options, gap);
    prose_free(&prose);
}
