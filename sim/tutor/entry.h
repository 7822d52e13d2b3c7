/* One thing that the learner did, and the file that holds them all. */
#pragma once

#include "tutor/lesson.h"

/* In rising order of credit. */
typedef enum {
    PAGE_NEW,
    PAGE_WRONG,
    PAGE_SHOWN, /* a challenge that passed after its solution was shown */
    PAGE_READ,
    PAGE_RIGHT, /* a question answered rightly, or a challenge solved */
} PageState;

typedef SLICE(const char *) Beliefs;

typedef struct {
    const char *date; /* in UTC: "2027-01-31T09:30:00Z" */
    const char *course;
    const char *lesson;
    const char *page;
    PageState result;
    const char *question; /* NULL for a page that was only read, as are the next two */
    const char *answer;
    const char *feedback;   /* may be NULL */
    Beliefs misconceptions; /* that the answer showed */
    Beliefs tested;         /* every one that the question could have shown */

    /* These tell lessons with the same names apart: see tutor/lesson_record.h. The entries of
     * format 1 and of the bundled lessons do not need them, and have NULL. */
    const char *key;    /* the same in all entries of one lesson; NULL stands for COURSE/LESSON */
    const char *parent; /* the key of earlier entries that also count for this lesson */
    const char *file;   /* the lesson's full path */
    Fingerprint fingerprint; /* if there is a `file` */
} Entry;

typedef SLICE(Entry) Entries;

/* Whether both are about the same page. */
bool entries_alike(const Entry *a, const Entry *b);

/* An entry about that page, with no more filled in. */
Entry entry_for(const Lesson *lesson, const Page *page);

bool beliefs_have(Beliefs beliefs, const char *belief);

/* With all of its text in the arena. */
Entry entry_copy(Arena *arena, const Entry *entry);

/* A progress file's entries. Returns false after reporting an error. */
bool entries_read(const Reader *reader, const Json *json, Entries *out);

/* Whether the file is in a format that only a later release knows. */
bool entries_are_newer(const Json *json);

/* The file, or if that is NULL a new one, with more entries at its end. */
Json entries_append(Arena *arena, const Json *file, Entries added);
