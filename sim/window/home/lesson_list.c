#include "window/home/lesson_list.h"

#include "base/min_max.h"
#include "window/common/action.h"
#include "window/common/style.h"
#include "window/home/pictures.h"

#define MARK_GAP 6.0F
#define NARROWEST_MARK 10.0F

/* NULL if the lesson at that position of the course is not in the list. */
static const Lesson *lesson_at(const Home *home, const LessonList *list, uint32_t position) {
    const Lesson *lesson = home->courses[COURSE_LESSONS].lessons.items[position];
    return list->chapter != THE_TOUR || is_on_tour(lesson) ? lesson : NULL;
}

static LessonList tour_list(const Course *course) {
    return (LessonList){THE_TOUR, .end = course->lessons.count, .heading = "The tour",
                        .title = "What should I learn first?"};
}

static LessonList chapter_list(Ui *ui, const Course *course, uint32_t index) {
    const Chapter *chapter = &course->chapters.items[index];
    const char *name = *chapter->title ? chapter->title : "Other lessons";
    LessonList list = {index, chapter->first, chapter->first + chapter->count,
                       ui_format(ui, "Chapter %u", index + 1), .title = name};
    for (uint32_t i = list.first; i < list.end && !list.card; i++) {
        const Lesson *lesson = course->lessons.items[i];
        if (lesson_usable(lesson) && lesson->chapter_card.question) {
            list.card = &lesson->chapter_card;
            list.heading = ui_format(ui, "%u  ·  %s", index + 1, name);
            list.title = list.card->question;
        }
    }
    return list;
}

LessonList lesson_list_of(Ui *ui, const Home *home, int64_t chapter) {
    const Course *course = &home->courses[COURSE_LESSONS];
    LessonList list =
        chapter == THE_TOUR ? tour_list(course) : chapter_list(ui, course, (uint32_t)chapter);
    bool all_timed = true;
    for (uint32_t i = list.first; i < list.end; i++) {
        const Lesson *lesson = lesson_at(home, &list, i);
        if (lesson) {
            const bool finished = progress_of_lesson(home->progress, lesson).finished;
            list.ticks |= (uint64_t)finished << MIN(list.count, 63);
            list.count++;
            list.finished += finished;
            list.minutes += lesson->minutes;
            all_timed = all_timed && lesson->minutes;
        }
    }
    list.minutes = all_timed ? list.minutes : 0;
    if (chapter == THE_TOUR && list.minutes) {
        list.heading = ui_format(ui, "The %u-minute tour", list.minutes);
    }
    return list;
}

void lesson_list_picture_draw(Ui *ui, Rect rect, const LessonList *list) {
    canvas_fill(&ui->canvas, rect, 10, ui->palette->background);
    if (!canvas_shows(&ui->canvas, rect)) {
        return;
    }
    if (list->card) {
        chapter_picture_draw(ui, rect, list->card->picture);
    } else {
        path_picture_draw(ui, rect, list->count, list->ticks);
    }
}

static Color status_color(const Palette *palette, LessonProgress progress) {
    return !progress.finished         ? palette->dim
           : progress.solutions_shown ? palette->warning
                                      : palette->good;
}

/* Below 1 until the lesson is finished. */
static float share_done(const Lesson *lesson, LessonProgress progress) {
    if (progress.finished || !progress.pages_done) {
        return progress.finished ? 1 : 0;
    }
    return (float)(progress.pages_done + progress.causes_named) /
           (float)(lesson->pages.count + progress.causes);
}

void lesson_list_meter_draw(Ui *ui, const Home *home, Rect row, const LessonList *list) {
    const Palette *palette = ui->palette;
    const bool complete = list->finished == list->count;
    label_right(ui, &row, 12,
                (TextStyle){FACE_REGULAR, 13, complete ? palette->good : palette->dim},
                ui_format(ui, "%u of %u", list->finished, list->count));
    row = rect_around(rect_centre(row), row.w, 8);
    const float width = MIN((row.w + MARK_GAP) / (float)list->count - MARK_GAP, 24);
    if (width < NARROWEST_MARK) {
        meter_draw(ui, row, (float)list->finished / (float)list->count, palette->line,
                   palette->good);
        return;
    }
    for (uint32_t i = list->first; i < list->end; i++) {
        const Lesson *lesson = lesson_at(home, list, i);
        if (lesson) {
            const LessonProgress progress = progress_of_lesson(home->progress, lesson);
            meter_draw(ui, cut_left(&row, width), share_done(lesson, progress), palette->line,
                       progress.finished ? status_color(palette, progress) : palette->action);
            cut_left(&row, MARK_GAP);
        }
    }
}

void lesson_status_draw(Ui *ui, Point centre, const Lesson *lesson, LessonProgress progress) {
    const Palette *palette = ui->palette;
    const Rect disc = rect_around(centre, 24, 24);
    if (progress.finished && progress.solutions_shown) {
        canvas_stroke(&ui->canvas, disc, 12, 2, palette->warning);
        icon_draw(&ui->canvas, ICON_CHECK, centre, 12, palette->warning);
        return;
    }
    if (!lesson_usable(lesson) || progress.finished) {
        canvas_fill(&ui->canvas, disc, 12, progress.finished ? palette->good : palette->harm);
        icon_draw(&ui->canvas, progress.finished ? ICON_CHECK : ICON_ALERT, centre, 12,
                  palette->ink);
        return;
    }
    canvas_stroke(&ui->canvas, disc, 12, 2, color_mix(palette->line, palette->dim, 0.4F));
    if (progress.pages_done) {
        canvas_arc(&ui->canvas, centre, 11, 0, share_done(lesson, progress), 3, palette->action);
    }
}

static const char *status_text(Ui *ui, const Lesson *lesson, LessonProgress progress) {
    if (!lesson_usable(lesson)) {
        return "This file has errors";
    }
    if (progress.finished) {
        return progress.solutions_shown ? "Solution shown" : "Finished";
    }
    if (progress.next_page == lesson->pages.count) {
        return ui_format(ui, "%u of %u causes", progress.causes_named, progress.causes);
    }
    if (progress.pages_done) {
        return ui_format(ui, "%u of %u pages", progress.pages_done, lesson->pages.count);
    }
    return lesson->minutes ? ui_format(ui, "%u min", lesson->minutes) : "";
}

static void draw_row(Ui *ui, const Home *home, Rect *column, const Lesson *lesson, Action action) {
    const Palette *palette = ui->palette;
    const char *summary = lesson_usable(lesson) ? lesson->summary : "";
    const TextStyle pen = pen_dim(ui, 14);
    const float text_width = column->w - 60 - (ui->narrow ? 40.0F : 170.0F);
    const float status_height = ui->narrow ? 22 : 0; /* on a phone, it is below the summary */
    const float summary_height = *summary ? paragraph_height(ui, text_width, pen, summary) : 0;
    const Rect row = cut_top(column, 48 + summary_height + status_height);
    cut_top(column, 8);
    const bool lit = ui_region(ui, REGION_CONTROL, row, action, lesson->title, NULL);
    const LessonProgress progress = progress_of_lesson(home->progress, lesson);
    card_draw(ui, row, PANEL_RADIUS, lit ? palette->card : palette->panel,
              lit || lesson == home->next ? palette->action : palette->panel);
    ui_focus_ring(ui, rect_inset(row, 3, 3), PANEL_RADIUS - 3, action);
    lesson_status_draw(ui, (Point){row.x + 30, rect_centre(row).y}, lesson, progress);
    Rect side = rect_inset(row, 20, 0);
    icon_draw(&ui->canvas, ICON_RIGHT, rect_centre(cut_right(&side, 12)), 12, palette->dim);
    cut_right(&side, 12);
    label_draw(ui,
               ui->narrow ? (Rect){row.x + 60, rect_bottom(row) - 32, text_width, status_height}
                          : side,
               ui->narrow ? ALIGN_LEFT : ALIGN_RIGHT,
               (TextStyle){FACE_REGULAR, 13, status_color(palette, progress)},
               status_text(ui, lesson, progress));
    Rect text = {row.x + 60, row.y + 12, text_width, UNBOUNDED};
    label_draw(ui, cut_top(&text, 24), ALIGN_LEFT, pen_bold(ui, 16), lesson->title);
    column_text(ui, &text, pen, summary, 0);
}

void lesson_list_rows_draw(Ui *ui, const Home *home, Rect *column, const LessonList *list) {
    for (uint32_t i = list->first; i < list->end; i++) {
        const Lesson *lesson = lesson_at(home, list, i);
        if (lesson) {
            draw_row(ui, home, column, lesson,
                     list->chapter == THE_TOUR
                         ? action_of(ACTION_OPEN_TOUR_LESSON, i)
                         : action_with(ACTION_OPEN_LESSON, COURSE_LESSONS, i));
        }
    }
}
