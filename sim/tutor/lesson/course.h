/* Loads the lessons of one folder, and sorts them into chapters. */
#pragma once

#include "tutor/lesson/lesson.h"

/* A range of the course's lessons. */
typedef struct {
    const char *title; /* "" for lessons that name none */
    uint32_t first;
    uint32_t count;
} Chapter;

/* A course owns its lessons. It includes those that are not usable, with their problems. */
typedef struct {
    ARRAY(Lesson *) lessons; /* by chapter, then `order`, then id */
    ARRAY(Chapter) chapters; /* by the lowest `order` in each */
} Course;

/* Loads the folder's lessons. It skips other JSON files and subfolders. It fails if the folder
 * cannot be read. The caller owns `course` in either case. */
bool course_load(Course *course, const char *folder, Problems *problems);
void course_free(Course *course);

/* The lesson's position, or NO_INDEX. `lesson` may have been loaded apart from the course. */
uint32_t course_position(const Course *course, const Lesson *lesson);

/* The tour is a short way through the course: its usable lessons that have "tour", in order. */
static inline bool is_on_tour(const Lesson *lesson) {
    return lesson_usable(lesson) && lesson->tour;
}

typedef struct {
    uint32_t lessons;
    uint32_t minutes; /* 0 unless each of its lessons says how long it takes */
} TourSize;

TourSize course_tour_size(const Course *course);

/* The next usable lesson of the course, or of its tour. With a NULL `lesson` it is the first.
 * Returns NULL if there is none, or if `lesson` is not in the course. */
const Lesson *course_lesson_after(const Course *course, const Lesson *lesson, bool tour_only);
