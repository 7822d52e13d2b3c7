/* The Incidents tab. A card shows only the symptom, because the learner is to find the cause. */
#include "window/common/action.h"
#include "window/common/style.h"
#include "window/home/card_grid.h"
#include "window/home/lesson_list.h"
#include "window/home/tabs.h"

static const char *incident_contents(Ui *ui, const Home *home, Rect *inside, uint32_t index) {
    const Lesson *lesson = home->courses[COURSE_INCIDENTS].lessons.items[index];
    const Rect status = cut_left(inside, 38);
    lesson_status_draw(ui, (Point){status.x + 12, status.y + 12}, lesson,
                       progress_of_lesson(home->progress, lesson));
    column_text(ui, inside, pen_bold(ui, 15.5F), lesson->title, 4);
    column_text(ui, inside, pen_dim(ui, 14),
                lesson_usable(lesson) ? lesson->summary : "This file has errors.", 0);
    return lesson->title;
}

void home_incidents_draw(Ui *ui, const Home *home, Rect *column) {
    home_title_draw(
        ui, column, "Incidents",
        "Each card describes a problem as the team first saw it. Think about what could "
        "cause it. Then open the card to watch what happened, and how to fix it.");
    card_grid_draw(ui, home, column, 340, home->courses[COURSE_INCIDENTS].lessons.count,
                   incident_contents, action_with(ACTION_OPEN_LESSON, COURSE_INCIDENTS, 0));
}
