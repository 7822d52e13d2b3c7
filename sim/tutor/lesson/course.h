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
