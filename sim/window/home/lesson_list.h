/* The lessons of one chapter or of the tour: as a card, and as the list that the card opens. */
#pragma once

#include "gfx/ui.h"
#include "window/home/home.h"

/* The strings last until the next frame begins. */
typedef struct {
    int64_t chapter;         /* its position, or THE_TOUR */
    uint32_t first;          /* its lessons are among those from here... */
    uint32_t end;            /* ...to just before here */
    const char *heading;     /* "2 · Prefetch" */
    const char *title;       /* the question of its card, if it has one */
    const ChapterCard *card; /* or NULL */
    uint32_t count;
    uint32_t finished;
    uint64_t ticks;   /* which are finished, as path_picture_draw takes them */
    uint32_t minutes; /* 0 unless each lesson says how long it takes */
} LessonList;

LessonList lesson_list_of(Ui *ui, const Home *home, int64_t chapter);

void lesson_list_picture_draw(Ui *ui, Rect rect, const LessonList *list);

/* A mark for each lesson, and "2 of 6" at the right. */
void lesson_list_meter_draw(Ui *ui, const Home *home, Rect row, const LessonList *list);

/* A row for each lesson, cut off the top of `column`. */
void lesson_list_rows_draw(Ui *ui, const Home *home, Rect *column, const LessonList *list);

/* A tick, a ring that is partly filled, or a warning for a lesson that has errors. */
void lesson_status_draw(Ui *ui, Point centre, const Lesson *lesson, LessonProgress progress);
