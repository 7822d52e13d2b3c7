/* The Labs tab. A lab runs in a terminal, so its card only gives the command. */
#include "window/common/style.h"
#include "window/home/card_grid.h"
#include "window/home/tabs.h"
#include "window/labs/lab_view.h"

static const char *lab_contents(Ui *ui, const Home *home, Rect *inside, uint32_t index) {
    const Lab *lab = &home->labs.list.items[index];
    lab_view_draw(ui, inside, &home->labs, lab, lab_state(home->progress, lab));
    return lab->title;
}

void home_labs_draw(Ui *ui, const Home *home, Rect *column) {
    home_title_draw(
        ui, column, "Labs",
        "In a lab, you fix a real program in your own editor. One command in a terminal "
        "writes the program. Each time that "
        "you save it, acklab runs it against the broker and searches for a fault.");
    card_grid_draw(ui, home, column, 480, home->labs.list.count, lab_contents, (Action){0});
}
