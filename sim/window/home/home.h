/* What the home screen shows: the course and its incidents, and the tab that is open. */
#pragma once

#include "tutor/codegen/language.h"
#include "tutor/labs/lab.h"
#include "tutor/progress/review.h"
#include "tutor/text/glossary.h"
#include "window/home/lesson_preview.h"

typedef enum {
    COURSE_LESSONS,
    COURSE_INCIDENTS,
    COURSE_KIND_COUNT,
} CourseKind;

typedef enum {
    HOME_COURSE,
    HOME_INCIDENTS,
    HOME_LABS,
    HOME_PROGRESS,
    HOME_CHEAT_SHEET, /* this and the next two are under Reference */
    HOME_CLIENTS,
    HOME_GLOSSARY,
    HOME_TAB_COUNT,
} HomeTab;

/* What the Course tab shows, if it is not one chapter. */
enum {
    ALL_CHAPTERS = -1,
    THE_TOUR = -2,
};

/* It borrows the first four, and owns the rest. */
typedef struct {
    const Progress *progress;
    const Reference *reference;
    const Languages *languages;
    const Language *language; /* the learner's; NULL if none could be loaded */
    Text folder;
    bool is_bundled;
    Course courses[COURSE_KIND_COUNT];
    Labs labs;   /* of the bundled course */
    bool loaded; /* set it to false to have the folder read again */
    HomeTab tab;
    int64_t chapter; /* its position, or one of the two values above */
    bool touring;    /* the latest lesson was opened as a part of the tour */

    /* home_prepare keeps these up to date. */
    Review review;
    Score score;
    time_t reviewed_at; /* when those two were computed; 0 if they must be computed again */
    uint32_t reviewed_entries;
    const Lesson *next;    /* see home_lesson_to_continue */
    LessonPreview preview; /* of that lesson */
} Home;

void home_set_folder(Home *home, const char *folder);

/* Reads the folder, unless it is loaded.  */
bool home_load(Home *home, Problems *problems);
void home_free(Home *home);

/* Call it before the home screen is drawn. */
void home_prepare(Home *home);

/* The lesson that Continue opens, in the course, the chapter or the tour that is shown; or NULL. */
const Lesson *home_lesson_to_continue(const Home *home);
bool home_continues_tour(const Home *home);

/* The lesson that follows that one, on the tour or else in the course, or the incident that
 * follows that incident. NULL if there is none, or if `lesson` is NULL. */
const Lesson *home_next_lesson(const Home *home, const Lesson *lesson);
