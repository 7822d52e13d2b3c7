/* One thing that the learner did, and the file that holds them all. */
#pragma once

#include "tutor/lesson/lesson.h"

/* In rising order of credit. */
typedef enum {
    PAGE_NEW,
    PAGE_WRONG,
    PAGE_SHOWN, /* a challenge whose solution the learner asked to see */
    PAGE_READ,
    PAGE_RIGHT, /* a question answered rightly, or a challenge solved */
} PageState;

typedef SLICE(const char *) MisconceptionNames;

typedef struct {
    const char *date; /* in UTC: "2027-01-31T09:30:00Z" */
    const char *course;
    const char *lesson;
    const char *page;
    PageState result;
    const char *question; /* NULL for a page that was only read, as are the next two */
    const char *answer;
    const char *feedback;              /* may be NULL */
    MisconceptionNames misconceptions; /* that the answer showed */
    MisconceptionNames tested;         /* every one that the question could have shown */

    /* These tell lessons with the same names apart: see tutor/progress/lesson_record.h. The entries
     * of format 1 and of the bundled lessons do not need them, and have NULL. */
    const char *key;    /* the same in all entries of one lesson; NULL stands for COURSE/LESSON */
    const char *parent; /* the key of earlier entries that also count for this lesson */
    const char *file;   /* the lesson's full path */
    Fingerprint fingerprint; /* if there is a `file` */
} ProgressEntry;

typedef SLICE(ProgressEntry) ProgressEntries;

/* Whether both are about the same page. */
bool progress_entries_same_page(const ProgressEntry *a, const ProgressEntry *b);

/* An entry about that page, with no more filled in. */
ProgressEntry progress_entry_for(const Lesson *lesson, const Page *page);

bool misconceptions_contain(MisconceptionNames beliefs, const char *belief);

/* With all of its text in the arena. */
ProgressEntry progress_entry_copy(Arena *arena, const ProgressEntry *entry);

/* A progress file's entries. Returns false after reporting an error. */
bool progress_entries_read(const JsonReader *reader, const Json *json, ProgressEntries *out);

/* The file with the learner's name at its top. An empty name removes it. */
Json progress_file_with_name(Arena *arena, const Json *file, const char *name);

/* Whether both dates are on one day, in UTC. */
bool is_same_day(const char *date, const char *other_date);

/* Whether the file is in a format that only a later release knows. */
bool progress_entries_are_newer(const Json *json);

/* The file, or if that is NULL a new one, with more entries at its end. */
Json progress_entries_append(Arena *arena, const Json *file, ProgressEntries added);
