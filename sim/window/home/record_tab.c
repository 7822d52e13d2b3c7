/* The tab with the learner's record: the questions that are due, and the misconception log. */
#include <string.h>

#include "base/min_max.h"
#include "tutor/progress/review.h"
#include "window/common/action.h"
#include "window/common/overlay.h"
#include "window/common/style.h"
#include "window/home/home.h"

enum {
    MAX_MISTAKES_SHOWN = 60 /* the latest; `acklab progress` prints them all */
};

static const char *lesson_title(const Home *home, const char *id) {
    ARRAY_EACH (Lesson *const, lesson, &home->courses[COURSE_LESSONS].lessons) {
        if (strcmp((*lesson)->id, id) == 0) {
            return (*lesson)->title;
        }
    }
    return id;
}

static void draw_mistake(Ui *ui, const Home *home, Rect *inside, const Mistake *mistake) {
    const ProgressEntry *entry = mistake->entry;
    const bool open = !mistake->resolved_by;
    Rect row = cut_top(inside, 26);
    const char *status = open ? "open" : "resolved";
    badge_draw(ui, cut_right(&row, badge_width(ui, status)),
               open ? ui->palette->warning : ui->palette->good, status);
    label_right(ui, &row, 12, pen_dim(ui, 12.5F), ui_format(ui, "%.10s  ", entry->date));
    label_draw(ui, row, ALIGN_LEFT, pen_bold(ui, 15),
               mistake->misconception ? ui_format(ui, "Not true: “%s”", mistake->misconception)
                                      : "A wrong answer");
    cut_top(inside, 4);
    column_fact(ui, inside, "Lesson", lesson_title(home, entry->lesson));
    column_fact(ui, inside, "Question", entry->question ? entry->question : "");
    column_fact(ui, inside, "Your answer", entry->answer ? entry->answer : "");
    if (entry->feedback) {
        column_fact(ui, inside, "Why it fails", entry->feedback);
    }
    if (mistake->follow_up.page) {
        Text question = {0};
        question_describe(mistake->follow_up, &question);
        column_fact(ui, inside, "Follow-up", text_for_frame(ui, &question));
    }
}

static void draw_mistakes(Ui *ui, const Home *home, Rect *column, const Review *review) {
    const uint32_t count = review->mistakes.count;
    for (uint32_t i = 1; i <= MIN(count, MAX_MISTAKES_SHOWN); i++) {
        const Rect start = {column->x + 18, column->y + 12, MIN(column->w, 900) - 36, UNBOUNDED};
        Rect inside = start;
        const bool was_hidden = canvas_hide(&ui->canvas);
        draw_mistake(ui, home, &inside, &review->mistakes.items[count - i]);
        canvas_unhide(&ui->canvas, was_hidden);
        Rect card = cut_top(column, inside.y - column->y + 10);
        panel_draw(ui, cut_left(&card, start.w + 36));
        inside = start;
        draw_mistake(ui, home, &inside, &review->mistakes.items[count - i]);
        cut_top(column, 10);
    }
}

void home_record_draw(Ui *ui, const Home *home, Rect *column) {
    Review review = review_make(home->progress, &home->courses[COURSE_LESSONS]);
    Text due = {0};
    review_describe(&review, &due);
    column_text(ui, column, pen_bold(ui, 24), "Your record", 2);
    column_text(ui, column, pen_dim(ui, 15), text_for_frame(ui, &due), 12);
    Rect row = cut_top(column, 36);
    button_left(ui, &row,
                &(Button){BUTTON_PRIMARY, "Review now", .action = action_of(ACTION_REVIEW, 0),
                          .disabled = !review.due.count});
    button_left(ui, &row,
                &(Button){.label = "Start afresh…",
                          .action = action_of(ACTION_OPEN_DIALOG, DIALOG_RESET),
                          .disabled = !progress_entries(home->progress).count});
    cut_top(column, 20);
    heading_draw(ui, column, ui->palette->dim, "Misconception log");
    column_text(
        ui, column, pen_dim(ui, 14),
        review.mistakes.count
            ? "A misconception is resolved when you answer a different question on it rightly."
            : "Each wrong answer is kept here, with why it fails and a question to follow it up.",
        12);
    draw_mistakes(ui, home, column, &review);
    review_free(&review);
}
