/* The Course tab: the Continue card and the chapters' cards, or the lessons of one chapter. */
#include <math.h>

#include "base/min_max.h"
#include "platform/file.h"
#include "window/common/action.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"
#include "window/home/lesson_list.h"
#include "window/home/pictures.h"
#include "window/home/tabs.h"

#define GAP 16.0F
#define CARD_RADIUS 16.0F
#define TEXT_MARGIN 18.0F /* in a chapter's card */
#define NARROWEST_CARD 260.0F
#define WIDEST_LIST 980.0F

/* From 0 in a 1024x640 window to 1 in a 1440x900 one. Heights follow it, so that the Continue card
 * and two rows of chapters fit in both. */
static float roominess(const Ui *ui) {
    if (ui->narrow) {
        return 0;
    }
    const Scroll *area = &ui->scrolls[SCROLL_HOME];
    return CLAMP(((float)area->box.h / area->scale - 679) / (848 - 679), 0, 1);
}

static void draw_main_button(Ui *ui, Rect *row, const char *label, Action action) {
    const Button button = {BUTTON_PRIMARY, label, .action = action};
    button_draw(ui, cut_left(row, MAX(button_width(ui, &button) + 24, row->h * 3.4F)), &button);
    cut_left(row, 12);
}

/* Words that can be clicked, at the left of `row`. */
static void draw_link(Ui *ui, Rect row, const char *label, Action action) {
    const TextStyle pen = {FACE_REGULAR, 14.5F, ui->palette->action};
    const float width = MIN(label_width(ui, pen, label) + 17, row.w);
    const Rect link = rect_around((Point){row.x + width / 2, rect_centre(row).y}, width, 28);
    if (ui_region(ui, REGION_CONTROL, link, action, label, NULL)) {
        canvas_fill(&ui->canvas, (Rect){link.x + 8, rect_bottom(link) - 4, link.w - 16, 1}, 0,
                    pen.color);
    }
    ui_focus_ring(ui, link, 4, action);
    label_draw(ui, link, ALIGN_CENTRE, pen, label);
}

static bool is_new_learner(const Home *home) {
    return home->next && !home->score.finished &&
           !progress_of_lesson(home->progress, home->next).pages_done;
}

static void draw_continue_buttons(Ui *ui, const Home *home, Rect row) {
    const Rect second_row = {row.x - 8, rect_bottom(row) + 6, row.w, 28};
    const Course *course = &home->courses[COURSE_LESSONS];
    const uint32_t due = review_length(&home->review);
    if (home->next) {
        draw_main_button(ui, &row, is_new_learner(home) ? "Start" : "Continue",
                         action_of(ACTION_CONTINUE_COURSE, 0));
    } else {
        draw_main_button(ui, &row, "Open the sandbox", action_of(ACTION_OPEN_EDITOR, 1));
    }
    if (due) {
        const Button review = {.label = due == 1 ? "Review 1 question"
                                                 : ui_format(ui, "Review %u questions", due),
                               .action = action_of(ACTION_REVIEW, 0)};
        button_draw(ui, cut_left(&row, MIN(button_width(ui, &review) + 24, row.w)), &review);
        cut_left(&row, 12);
    }
    if (!home_continues_tour(home) && progress_next_on_tour(home->progress, course)) {
        const uint32_t minutes = course_tour_size(course).minutes;
        draw_link(ui, ui->narrow ? second_row : row,
                  minutes ? ui_format(ui, "or take the %u-minute tour", minutes)
                          : "or take the tour",
                  action_of(ACTION_TAKE_TOUR, 0));
    }
}

static const char *continue_heading(Ui *ui, const Home *home) {
    const Lesson *next = home->next;
    const char *verb = home_continues_tour(home) ? "Continue the tour"
                       : is_new_learner(home)    ? "Start here"
                                                 : "Continue";
    const uint32_t number = course_position(&home->courses[COURSE_LESSONS], next) + 1;
    return next->minutes ? ui_format(ui, "%s  ·  Lesson %u  ·  %u min", verb, number, next->minutes)
                         : ui_format(ui, "%s  ·  Lesson %u", verb, number);
}

typedef struct {
    const char *heading;
    const char *title;
    const char *text;
} CardWords;

static CardWords continue_words(Ui *ui, const Home *home) {
    const Score score = home->score;
    if (home->next) {
        return (CardWords){continue_heading(ui, home), home->next->title, home->next->summary};
    }
    if (!score.lessons) {
        return (CardWords){"Course", "This folder has no lessons",
                           "A lesson is a file whose name ends in .json."};
    }
    const char *heading = ui_format(ui, "%u of %u finished", score.finished, score.lessons);
    return score.finished == score.lessons
               ? (CardWords){heading, "You have finished the course",
                             "You can take any lesson again, or build your own scenario."}
               : (CardWords){heading, "Some lessons have errors",
                             "Choose a lesson that has errors to see what is wrong with its file."};
}

/* Draws at the top of `column`, and leaves out the lines of the text that do not fit it. */
static void draw_card_words(Ui *ui, Rect column, CardWords words) {
    const float room = roominess(ui);
    TextStyle title = pen_bold(ui, lerp(27, 32, room));
    title.size *= CLAMP(column.w / (label_width(ui, title, words.title) + 8), 0.65F, 1);
    heading_draw(ui, &column, ui->palette->action, words.heading);
    label_draw(ui, cut_top(&column, lerp(38, 46, room)), ALIGN_LEFT, title, words.title);
    paragraph_draw(ui, column, pen_dim(ui, lerp(15, 16.5F, room)), words.text);
}

static uint64_t finished_lessons(const Home *home) {
    const Course *course = &home->courses[COURSE_LESSONS];
    uint64_t ticks = 0;
    for (uint32_t i = 0; i < course->lessons.count; i++) {
        ticks |= (uint64_t)progress_of_lesson(home->progress, course->lessons.items[i]).finished
                 << MIN(i, 63);
    }
    return ticks;
}

static void draw_continue_card(Ui *ui, const Home *home, Rect *column) {
    const float room = roominess(ui);
    Rect card = cut_top(column, ui->narrow ? 246 : lerp(200, 240, room));
    cut_top(column, GAP);
    canvas_fill(&ui->canvas, card, CARD_RADIUS, ui->palette->panel);
    card = rect_inset(card, ui->narrow ? 18 : lerp(26, 32, room), lerp(18, 24, room));
    cut_bottom(&card, ui->narrow ? 28 : 0); /* for the link below the buttons */
    if (card.w > 860) {
        const Rect picture = cut_right(&card, MIN(card.w - 610, card.h * 3.225F));
        cut_right(&card, 24);
        if (home->next && home->preview.queue) {
            preview_draw(ui, picture, &home->preview);
        } else if (home->score.lessons) {
            path_picture_draw(ui, picture, home->score.lessons, finished_lessons(home));
        }
    }
    const Rect buttons = cut_bottom(&card, lerp(42, 48, room));
    draw_card_words(ui, card, continue_words(ui, home));
    draw_continue_buttons(ui, home, buttons);
}

/* Whether Continue opens a lesson of that list. */
static bool is_current(const Home *home, const LessonList *list) {
    if (!home->next || home_continues_tour(home) != (list->chapter == THE_TOUR)) {
        return false;
    }
    const uint32_t position = course_position(&home->courses[COURSE_LESSONS], home->next);
    return position >= list->first && position < list->end;
}

typedef struct {
    TextStyle title;
    float title_height;
    float picture_height;
} CardStyle;

/* The titles shrink a little so that each fits on one line. If that is not enough, all get two. */
static CardStyle card_style(Ui *ui, const LessonList *lists, uint32_t count, float text_width) {
    TextStyle pen = pen_bold(ui, 17);
    float widest = 0;
    for (uint32_t i = 0; i < count; i++) {
        widest = MAX(widest, label_width(ui, pen, lists[i].title));
    }
    const float fitting = floorf(2 * pen.size * text_width / (widest + 12)) / 2;
    const bool one_line = fitting >= 13;
    pen.size = one_line ? MIN(fitting, pen.size) : 15.5F;
    return (CardStyle){pen, paragraph_height(ui, UNBOUNDED, pen, one_line ? "A" : "A\nB"),
                       lerp(98, 128, roominess(ui))};
}

static void draw_chapter_card(Ui *ui, const Home *home, Rect card, const LessonList *list,
                              CardStyle style) {
    const Palette *palette = ui->palette;
    const Action action = action_of(ACTION_SHOW_CHAPTER, list->chapter);
    const bool lit = ui_region(ui, REGION_CONTROL, card, action, list->title, NULL);
    if (!canvas_shows(&ui->canvas, card)) {
        return;
    }
    card_draw(ui, card, CARD_RADIUS, lit ? palette->card : palette->panel,
              lit || is_current(home, list) ? palette->action : palette->panel);
    ui_focus_ring(ui, rect_inset(card, 3, 3), CARD_RADIUS - 3, action);
    Rect inside = rect_inset(card, 14, 14);
    lesson_list_picture_draw(ui, cut_top(&inside, style.picture_height), list);
    inside = rect_inset(inside, TEXT_MARGIN - 14, 0);
    lesson_list_meter_draw(ui, home, cut_bottom(&inside, lerp(20, 28, roominess(ui))), list);
    cut_top(&inside, lerp(8, 15, roominess(ui)));
    heading_draw(ui, &inside, palette->action, list->heading);
    cut_top(&inside, lerp(0, 3, roominess(ui)));
    inside.h = style.title_height + 1;
    paragraph_draw(ui, inside, style.title, list->title);
}

/* The tour has a card after the last chapter's, unless that would add a row to the grid. All cards
 * are equally tall. */
static void draw_chapter_cards(Ui *ui, const Home *home, Rect *column) {
    const Course *course = &home->courses[COURSE_LESSONS];
    const uint32_t fitting = (uint32_t)CLAMP((column->w + GAP) / (NARROWEST_CARD + GAP), 1, 4);
    const bool has_room = fitting == 1 || course->chapters.count % fitting != 0;
    const uint32_t count =
        course->chapters.count + (has_room && course_tour_size(course).lessons > 0);
    const uint32_t in_row = MIN(fitting, count);
    const float width = (column->w + GAP) / (float)in_row - GAP;
    const float room = roominess(ui);
    LessonList *lists = arena_new(&ui->frame, count * sizeof *lists);
    for (uint32_t i = 0; i < count; i++) {
        lists[i] = lesson_list_of(ui, home, i < course->chapters.count ? (int64_t)i : THE_TOUR);
    }
    const CardStyle style = card_style(ui, lists, count, width - 2 * TEXT_MARGIN);
    Rect row = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i % in_row == 0) {
            row = cut_top(column, style.picture_height + style.title_height + lerp(86, 112, room));
            cut_top(column, GAP);
        }
        draw_chapter_card(ui, home, cut_left(&row, width), &lists[i], style);
        cut_left(&row, GAP);
    }
}

static const char *list_summary(Ui *ui, const LessonList *list) {
    if (list->chapter == THE_TOUR) {
        return "The tour has the most important lessons of the course. Each one leads to the next.";
    }
    if (!list->minutes) {
        return ui_format(ui, "You have finished %u of %u.", list->finished, list->count);
    }
    return list->count == 1
               ? ui_format(ui, "This chapter has one lesson. It takes about %u min.", list->minutes)
               : ui_format(ui, "This chapter has %u lessons. They take about %u minutes.",
                           list->count, list->minutes);
}

static void draw_chapter(Ui *ui, const Home *home, Rect *column) {
    const LessonList list = lesson_list_of(ui, home, home->chapter);
    *column = rect_inset(*column, MAX(column->w - WIDEST_LIST, 0) / 2, 0);
    Rect back = cut_top(column, 28);
    button_left(ui, &back,
                &(Button){BUTTON_QUIET, "All chapters", ICON_LEFT,
                          .action = action_of(ACTION_SHOW_CHAPTER, ALL_CHAPTERS)});
    cut_top(column, 8);
    Rect header = cut_top(column, ui->narrow ? 156 : lerp(136, 156, roominess(ui)));
    cut_top(column, GAP);
    if (header.w > 760) {
        const Rect frame = cut_right(&header, 300);
        canvas_fill(&ui->canvas, frame, CARD_RADIUS, ui->palette->panel);
        lesson_list_picture_draw(ui, rect_inset(frame, 10, 10), &list);
        cut_right(&header, 24);
    }
    Rect buttons = cut_bottom(&header, 40);
    draw_card_words(ui, header, (CardWords){list.heading, list.title, list_summary(ui, &list)});
    if (home->next) {
        const bool begun =
            list.finished || progress_of_lesson(home->progress, home->next).pages_done;
        draw_main_button(ui, &buttons,
                         list.finished == list.count ? "Start again"
                         : begun                     ? "Continue"
                                                     : "Start",
                         action_of(ACTION_CONTINUE_COURSE, 0));
    }
    lesson_list_rows_draw(ui, home, column, &list);
}

static void draw_folder(Ui *ui, const Home *home, Rect *column) {
    Rect row = cut_top(column, 28);
    cut_top(column, 10);
    button_right(ui, &row,
                 &(Button){BUTTON_PILL, "Back to acklab's own course",
                           .action = action_of(ACTION_OPEN_BUNDLED_COURSE, 0)});
    const char *folder = text_string(&home->folder);
    name_draw(ui, row, pen_dim(ui, 14),
              ui_format(ui, "Folder: %s", ui->in_browser ? path_name(folder) : folder));
}

/* A course with one chapter shows its lessons at once. */
void home_course_draw(Ui *ui, const Home *home, Rect *column) {
    const uint32_t chapters = home->courses[COURSE_LESSONS].chapters.count;
    if (home->chapter != ALL_CHAPTERS) {
        draw_chapter(ui, home, column);
        return;
    }
    if (!home->is_bundled) {
        draw_folder(ui, home, column);
    }
    draw_continue_card(ui, home, column);
    if (chapters > 1) {
        draw_chapter_cards(ui, home, column);
    } else if (chapters == 1) {
        const LessonList list = lesson_list_of(ui, home, 0);
        const char *name = home->courses[COURSE_LESSONS].chapters.items->title;
        Rect row = rect_inset(cut_top(column, 36), 4, 0);
        cut_top(column, 6);
        lesson_list_meter_draw(
            ui, home, cut_right(&row, MIN((float)list.count * 30 + 70, MIN(row.w / 2, 260))),
            &list);
        label_draw(ui, row, ALIGN_LEFT, pen_bold(ui, 18),
                   *name || list.card ? list.title : "Lessons");
        lesson_list_rows_draw(ui, home, column, &list);
    }
}
