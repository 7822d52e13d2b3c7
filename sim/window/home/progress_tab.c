/* The Progress tab: what the learner has achieved, what is due, and the misconception log. */
#include <string.h>

#include "base/min_max.h"
#include "window/common/action.h"
#include "window/common/overlay.h"
#include "window/common/style.h"
#include "window/home/card_grid.h"
#include "window/home/lesson_list.h"
#include "window/home/tabs.h"

enum {
    TOTAL_COUNT = 4,
    MAX_MISTAKES_SHOWN = 30, /* of each kind; `acklab progress` prints them all */
};

static const char *total_contents(Ui *ui, const Home *home, Rect *inside, uint32_t index) {
    const Score score = home->score;
    const uint32_t mistakes = home->review.mistakes.count;
    const struct {
        const char *name;
        uint32_t done;
        uint32_t all;
    } totals[TOTAL_COUNT] = {
        {"Lessons finished", score.finished, score.lessons},
        {"Correct answers", score.right, score.answered},
        {"Challenges you solved", score.solved, score.challenges},
        {"Mistakes corrected", mistakes - home->review.open, mistakes},
    };
    const uint32_t done = totals[index].done;
    const uint32_t all = totals[index].all;
    heading_draw(ui, inside, ui->palette->dim, totals[index].name);
    Rect row = cut_top(inside, 42);
    label_left(ui, &row, 8, (TextStyle){FACE_BOLD, 30, done ? ui->palette->good : ui->palette->dim},
               count_text(ui, done));
    cut_top(&row, 10);
    label_draw(ui, row, ALIGN_LEFT, pen_dim(ui, 15),
               all ? ui_format(ui, "of %s", count_text(ui, all)) : "so far");
    cut_top(inside, 4);
    meter_draw(ui, cut_top(inside, 8), (float)done / (float)MAX(all, 1), ui->palette->line,
               ui->palette->good);
    cut_top(inside, 4);
    return totals[index].name;
}

static void draw_review(Ui *ui, const Home *home, Rect *column) {
    Text text = {0};
    review_describe(&home->review, &text);
    const char *due = text_for_frame(ui, &text);
    const float height = paragraph_height(ui, column->w - 196, pen_text(ui, 15), due);
    Rect card = cut_top(column, MAX(height, 38) + 28);
    cut_top(column, 20);
    panel_draw(ui, card);
    card = rect_inset(card, 18, 14);
    button_draw(ui, rect_around(rect_centre(cut_right(&card, 144)), 144, 38),
                &(Button){BUTTON_PRIMARY, "Start the review", .action = action_of(ACTION_REVIEW, 0),
                          .disabled = !home->review.due.count});
    cut_right(&card, 16);
    paragraph_draw(ui, rect_around(rect_centre(card), card.w, height + 1), pen_text(ui, 15), due);
}

static const char *result_text(Ui *ui, const Lesson *lesson, LessonProgress progress, Score score) {
    Text text = {0};
    if (progress.finished) {
        text_add(&text, "Finished");
    } else {
        text_format(&text, "Pages: %u of %u", progress.pages_done, lesson->pages.count);
    }
    if (score.answered) {
        text_format(&text, "  ·  Correct answers: %u of %u", score.right, score.answered);
    }
    if (score.solved) {
        text_format(&text, "  ·  Challenges solved: %u", score.solved);
    }
    if (score.shown) {
        text_format(&text, "  ·  Solutions shown: %u", score.shown);
    }
    return text_for_frame(ui, &text);
}

static void draw_lesson(Ui *ui, const Home *home, Rect row, const Lesson *lesson,
                        LessonProgress progress) {
    Score score = {0};
    progress_add_score(home->progress, lesson, &score);
    lesson_status_draw(ui, rect_centre(cut_left(&row, 56)), lesson, progress);
    row = (Rect){row.x, row.y + 9, row.w - 12, row.h};
    label_draw(ui, cut_top(&row, 22), ALIGN_LEFT, pen_bold(ui, 15), lesson->title);
    label_draw(ui, cut_top(&row, 20), ALIGN_LEFT, pen_dim(ui, 13),
               result_text(ui, lesson, progress, score));
}

static void draw_lessons(Ui *ui, const Home *home, Rect *column) {
    const Course *course = &home->courses[COURSE_LESSONS];
    bool any = false;
    column_text(ui, column, pen_bold(ui, 18), "Your lessons", 8);
    for (uint32_t i = 0; i < course->lessons.count; i++) {
        const Lesson *lesson = course->lessons.items[i];
        const LessonProgress progress = progress_of_lesson(home->progress, lesson);
        if (!progress.pages_done) {
            continue;
        }
        const Action action = action_with(ACTION_OPEN_LESSON, COURSE_LESSONS, i);
        const Rect row = cut_top(column, 60);
        const bool lit = ui_region(ui, REGION_CONTROL, row, action, lesson->title, NULL);
        canvas_fill(&ui->canvas, row, PANEL_RADIUS, lit ? ui->palette->card : ui->palette->panel);
        ui_focus_ring(ui, rect_inset(row, 3, 3), PANEL_RADIUS - 3, action);
        if (canvas_shows(&ui->canvas, row)) {
            draw_lesson(ui, home, row, lesson, progress);
        }
        cut_top(column, 8);
        any = true;
    }
    column_text(ui, column, pen_dim(ui, 14), any ? "" : "Each lesson that you start appears here.",
                8);
}

static void draw_labs(Ui *ui, const Home *home, Rect *column) {
    if (!home->is_bundled) {
        return;
    }
    cut_top(column, 12);
    column_text(ui, column, pen_bold(ui, 18), "Your labs", 8);
    ARRAY_EACH (const Lab, lab, &home->labs.list) {
        const PageState state = lab_state(home->progress, lab);
        Rect row = cut_top(column, 26);
        label_right(ui, &row, 10, pen_toned(ui, 13, state == PAGE_RIGHT ? TONE_GOOD : TONE_PLAIN),
                    lab_state_name(state));
        label_draw(ui, row, ALIGN_LEFT, pen_dim(ui, 14), lab->title);
    }
}

static const char *lesson_title(const Home *home, const char *id) {
    ARRAY_EACH (Lesson *const, lesson, &home->courses[COURSE_LESSONS].lessons) {
        if (strcmp((*lesson)->id, id) == 0) {
            return (*lesson)->title;
        }
    }
    return id;
}

/* The title says what is true, so that the learner does not read the wrong idea once more. */
static void draw_mistake(Ui *ui, const Home *home, Rect *inside, const Mistake *mistake) {
    const ProgressEntry *entry = mistake->entry;
    const char *belief = mistake->misconception;
    const char *truth = belief ? reference_truth(home->reference, belief) : NULL;
    const char *status = mistake->resolved_by ? "Corrected" : "Not corrected yet";
    Rect row = cut_top(inside, 26);
    badge_draw(ui, cut_right(&row, badge_width(ui, status)),
               mistake->resolved_by ? ui->palette->good : ui->palette->warning, status);
    label_right(ui, &row, 12, pen_dim(ui, 13), ui_format(ui, "%.10s  ", entry->date));
    label_draw(ui, row, ALIGN_LEFT, pen_dim(ui, 13), lesson_title(home, entry->lesson));
    cut_top(inside, 2);
    column_text(ui, inside, pen_bold(ui, 15), truth ? truth : "", 8);
    if (belief) {
        column_fact(ui, inside, "The wrong idea", reference_belief_text(home->reference, belief));
    }
    column_fact(ui, inside, "Question", entry->question ? entry->question : "");
    column_fact(ui, inside, "Your answer", entry->answer ? entry->answer : "");
    if (entry->feedback) {
        column_fact(ui, inside, "Why it is wrong", entry->feedback);
    }
    if (mistake->follow_up.page) {
        Text question = {0};
        question_describe(mistake->follow_up, &question);
        column_fact(ui, inside, "Follow-up question", text_for_frame(ui, &question));
    }
}

static void draw_mistake_card(Ui *ui, const Home *home, Rect *column, const Mistake *mistake) {
    const Rect start = rect_inset(*column, 18, 12);
    Rect inside = start;
    const bool was_hidden = canvas_hide(&ui->canvas);
    draw_mistake(ui, home, &inside, mistake);
    canvas_unhide(&ui->canvas, was_hidden);
    const Rect card = cut_top(column, inside.y - column->y + 10);
    cut_top(column, 8);
    if (canvas_shows(&ui->canvas, card)) {
        panel_draw(ui, card);
        inside = start;
        draw_mistake(ui, home, &inside, mistake);
    }
}

/* The latest first. */
static void draw_mistakes(Ui *ui, const Home *home, Rect *column, bool resolved) {
    const Review *review = &home->review;
    uint32_t found = 0;
    for (uint32_t i = review->mistakes.count; i-- > 0;) {
        const Mistake *mistake = &review->mistakes.items[i];
        if ((mistake->resolved_by != NULL) == resolved && found++ < MAX_MISTAKES_SHOWN) {
            draw_mistake_card(ui, home, column, mistake);
        }
    }
    if (found > MAX_MISTAKES_SHOWN) {
        column_text(ui, column, pen_dim(ui, 14),
                    "The command acklab progress also prints the older ones.", 12);
    }
}

static void draw_misconception_log(Ui *ui, const Home *home, Rect *column) {
    column_text(ui, column, pen_bold(ui, 18), "What your mistakes taught you", 8);
    column_text(ui, column, pen_dim(ui, 14),
                home->review.mistakes.count
                    ? ""
                    : "Each wrong answer appears here with an explanation. It is corrected when "
                      "you give the right answer to a follow-up question.",
                8);
    draw_mistakes(ui, home, column, false);
    draw_mistakes(ui, home, column, true);
}

static void draw_record_buttons(Ui *ui, const Home *home, Rect *column) {
    const char *name = progress_name(home->progress);
    ButtonFlow flow = {.column = column};
    button_flow_add(ui, &flow,
                    &(Button){BUTTON_PILL,
                              *name ? ui_format(ui, "Your name: %s", name) : "Give your name…",
                              .action = action_of(ACTION_ASK_NAME, 0)});
    if (ui->in_browser) {
        button_flow_add(
            ui, &flow,
            &(Button){BUTTON_PILL, "Import progress…",
                      .action = action_of(ACTION_IMPORT_PROGRESS, 0),
                      .tip = "Add the progress from another browser, or from the desktop"});
    }
    if (progress_entries(home->progress).count) {
        button_flow_add(ui, &flow,
                        &(Button){BUTTON_PILL, "Export progress…",
                                  .action = action_of(ACTION_ASK_PROGRESS_FILE, 0),
                                  .tip = "Save a copy, to give it to your trainer"});
        button_flow_add(ui, &flow,
                        &(Button){BUTTON_PILL, "Reset progress…",
                                  .action = action_of(ACTION_OPEN_DIALOG, DIALOG_RESET)});
    }
    cut_top(column, 10);
}

void home_progress_draw(Ui *ui, const Home *home, Rect *column) {
    home_title_draw(ui, column, "Your progress", "");
    draw_record_buttons(ui, home, column);
    card_grid_draw(ui, home, column, 200, TOTAL_COUNT, total_contents, (Action){0});
    draw_review(ui, home, column);
    if (column->w > 1000) {
        Rect left = cut_left(column, (column->w - 14) / 2);
        cut_left(column, 14);
        draw_lessons(ui, home, &left);
        draw_labs(ui, home, &left);
        draw_misconception_log(ui, home, column);
        column->y = MAX(column->y, left.y);
    } else {
        draw_lessons(ui, home, column);
        draw_labs(ui, home, column);
        cut_top(column, 12);
        draw_misconception_log(ui, home, column);
    }
}
