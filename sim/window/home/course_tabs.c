/* The Course tab and the Incidents tab. */
#include "base/min_max.h"
#include "tutor/progress/review.h"
#include "window/common/action.h"
#include "window/common/style.h"
#include "window/home/card_grid.h"

static void draw_status(Ui *ui, Point centre, const Lesson *lesson, LessonProgress standing) {
    const Palette *palette = ui->palette;
    const Rect disc = rect_around(centre, 18, 18);
    if (!lesson_usable(lesson) || standing.finished) {
        canvas_fill(&ui->canvas, disc, 9, standing.finished ? palette->good : palette->harm);
        icon_draw(&ui->canvas, standing.finished ? ICON_CHECK : ICON_ALERT, centre, 10,
                  palette->ink);
        return;
    }
    canvas_arc(&ui->canvas, centre, 8, 0, 1, 2, palette->line);
    if (standing.pages_done) {
        const float share = (float)standing.pages_done / (float)lesson->pages.count;
        canvas_arc(&ui->canvas, centre, 8, 0, MIN(share, 0.9F), 2.5F, palette->action);
    }
}

static void draw_lesson_row(Ui *ui, const Home *home, Rect *column, uint32_t index) {
    const Lesson *lesson = home->courses[COURSE_LESSONS].lessons.items[index];
    const bool usable = lesson_usable(lesson);
    const LessonProgress standing =
        usable ? progress_of_lesson(home->progress, lesson) : (LessonProgress){0};
    const Action action = action_with(ACTION_OPEN_LESSON, COURSE_LESSONS, index);
    const char *aside = !usable           ? "has errors"
                        : lesson->minutes ? ui_format(ui, "%u min", lesson->minutes)
                                          : "";
    const float text_width = column->w - 30 - label_width(ui, pen_dim(ui, 12), aside) - 8;
    Rect row =
        cut_top(column, paragraph_height(ui, text_width, pen_text(ui, 14.5F), lesson->title) + 13);
    if (ui_region(ui, REGION_CONTROL, rect_inset(row, -8, 0), action, lesson->title,
                  usable && *lesson->summary ? lesson->summary : NULL)) {
        canvas_fill(&ui->canvas, rect_inset(row, -8, 0), CONTROL_RADIUS, ui->palette->card);
    }
    ui_focus_ring(ui, rect_inset(row, -5, 3), 5, action);
    draw_status(ui, (Point){row.x + 9, row.y + 17}, lesson, standing);
    label_draw(ui, (Rect){row.x, row.y, row.w, 34}, ALIGN_RIGHT, pen_dim(ui, 12), aside);
    paragraph_draw(ui, (Rect){row.x + 30, row.y + 6.5F, text_width, UNBOUNDED}, pen_text(ui, 14.5F),
                   lesson->title);
}

static const char *chapter_contents(Ui *ui, const Home *home, Rect *inside, uint32_t index) {
    const Chapter *chapter = &home->courses[COURSE_LESSONS].chapters.items[index];
    Rect row = cut_top(inside, 28);
    label_left(ui, &row, 10, (TextStyle){FACE_MONO_BOLD, 15, ui->palette->action},
               ui_format(ui, "%u", index + 1));
    label_draw(ui, row, ALIGN_LEFT, pen_bold(ui, 16), *chapter->title ? chapter->title : "Lessons");
    cut_top(inside, 4);
    for (uint32_t i = 0; i < chapter->count; i++) {
        draw_lesson_row(ui, home, inside, chapter->first + i);
    }
    return chapter->title;
}

static uint32_t finished_count(const Home *home) {
    uint32_t finished = 0;
    ARRAY_EACH (Lesson *const, lesson, &home->courses[COURSE_LESSONS].lessons) {
        finished += lesson_usable(*lesson) && progress_of_lesson(home->progress, *lesson).finished;
    }
    return finished;
}

static void draw_continue_card(Ui *ui, const Home *home, Rect card) {
    const Course *course = &home->courses[COURSE_LESSONS];
    const Lesson *next = progress_next_lesson(home->progress, course);
    const uint32_t finished = finished_count(home);
    const bool fresh = progress_entries(home->progress).count == 0;
    card_draw(ui, card, PANEL_RADIUS, ui->palette->panel,
              color_mix(ui->palette->panel, ui->palette->action, 0.5F));
    card = rect_inset(card, 24, 16);
    if (next) {
        const Rect place = cut_right(&card, 170);
        button_draw(ui, rect_around(rect_centre(place), place.w, 46),
                    &(Button){BUTTON_PRIMARY, fresh ? "Start" : "Continue", .after = ICON_ENTER,
                              .action = action_of(ACTION_CONTINUE_COURSE, 0)});
        cut_right(&card, 20);
    }
    heading_draw(ui, &card, ui->palette->action,
                 fresh
                     ? "What goes wrong after RabbitMQ delivers a message"
                     : ui_format(ui, "%u of %u lessons finished", finished, course->lessons.count));
    label_draw(ui, cut_top(&card, 34), ALIGN_LEFT, pen_bold(ui, 24),
               next                    ? next->title
               : course->lessons.count ? "You have finished the course"
                                       : "This folder has no lessons");
    paragraph_draw(ui, card, pen_dim(ui, 14.5F), next ? next->summary : "");
}

static void draw_review_card(Ui *ui, Rect card, const Review *review) {
    Text text = {0};
    review_describe(review, &text);
    panel_draw(ui, card);
    card = rect_inset(card, 20, 14);
    Rect row = cut_bottom(&card, 34);
    button_left(ui, &row, &(Button){.label = "Review now", .action = action_of(ACTION_REVIEW, 0)});
    paragraph_draw(ui, card, pen_text(ui, 14.5F), text_for_frame(ui, &text));
}

void home_course_draw(Ui *ui, const Home *home, Rect *column) {
    const Course *course = &home->courses[COURSE_LESSONS];
    Review review = review_make(home->progress, course);
    Rect banner = cut_top(column, column->w > 1200 ? 116 : 130);
    cut_top(column, 14);
    if (review.due.count) {
        draw_review_card(ui, cut_right(&banner, MIN(banner.w * 0.34F, 320)), &review);
        cut_right(&banner, 14);
    }
    review_free(&review);
    draw_continue_card(ui, home, banner);
    card_grid_draw(ui, home, column, 268, course->chapters.count, chapter_contents, (Action){0});
}

static const char *incident_contents(Ui *ui, const Home *home, Rect *inside, uint32_t index) {
    const Lesson *lesson = home->courses[COURSE_INCIDENTS].lessons.items[index];
    const bool usable = lesson_usable(lesson);
    const bool seen = usable && progress_of_lesson(home->progress, lesson).finished;
    column_text(ui, inside,
                (TextStyle){FACE_BOLD, 15, seen ? ui->palette->good : ui->palette->text},
                ui_format(ui, "%s%s", seen ? "✓ " : "", lesson->title), 4);
    column_text(ui, inside, pen_dim(ui, 13.5F), usable ? lesson->summary : "This file has errors.",
                0);
    return lesson->title;
}

void home_incidents_draw(Ui *ui, const Home *home, Rect *column) {
    column_text(ui, column, pen_bold(ui, 24), "Incidents", 2);
    column_text(ui, column, pen_dim(ui, 15),
                "Things that went wrong in production. Watch each happen, then watch its fix.", 16);
    card_grid_draw(ui, home, column, 300, home->courses[COURSE_INCIDENTS].lessons.count,
                   incident_contents, action_with(ACTION_OPEN_LESSON, COURSE_INCIDENTS, 0));
}
