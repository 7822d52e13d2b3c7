/* The lessons of one folder. */
#pragma once

#include "tutor/lesson/lesson.h"

/* A stretch of the course's lessons. */
typedef struct {
    const char *title; /* "" for lessons that name none */
    uint32_t first;
    uint32_t count;
} Chapter;

/* It owns its lessons. One that is not usable is there too, with its problems. */
typedef struct {
    ARRAY(Lesson *) lessons; /* by chapter, then `order`, then id */
    ARRAY(Chapter) chapters; /* by the lowest `order` in each */
} Course;

/* Loads the folder's lessons, but not other JSON files or the folders within it. It fails if the
 * folder cannot be read. Either way the caller owns `course`. */
bool course_load(Course *course, const char *folder, Problems *problems);
void course_free(Course *course);
