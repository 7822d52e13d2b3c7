/* Groups the entries of the progress file by lesson, and finds the group that belongs to a lesson
 * file. The file may have been edited, renamed, moved or copied since the entries were saved.
 * docs/learning.md gives the rules. */
#pragma once

#include "tutor/lesson/course.h"
#include "tutor/progress/progress_entry.h"

/* What the entries say of one page. */
typedef struct {
    PageState best;
    const ProgressEntry *last; /* or NULL */
    uint32_t streak; /* the days on which it was answered rightly, since the last wrong answer */
} PageRecord;

typedef ARRAY(ProgressEntry) ProgressEntryArray;

typedef struct LessonRecords LessonRecords;

/* It borrows the entries. It remembers what it finds on disk, so that a question about a lesson is
 * cheap when it is asked again. The caller owns the result. */
LessonRecords *lesson_records_new(ProgressEntries entries);
void lesson_records_free(LessonRecords *records);

PageRecord lesson_records_page(LessonRecords *records, const Lesson *lesson, const Page *page);

/* Fills in the fields that say which lesson a new entry belongs to. They borrow from the lesson and
 * from `records`. */
void lesson_records_identify(LessonRecords *records, const Lesson *lesson, ProgressEntry *entry);

/* The entries of the course's lessons under the names that they have now, the entries of lessons
 * that were removed from it, and the entries of courses with another name. The oldest is first. The
 * caller owns the array, but not the text. */
ProgressEntryArray lesson_records_for_course(LessonRecords *records, const Course *course);
