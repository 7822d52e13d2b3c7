/* What the learner has done, kept in progress.json in their data folder.
 *
 * The file is a list of dated entries, to which a save only adds. Entries name lessons and pages by
 * id and carry their own text, so they outlive an edited or removed lesson. */
#pragma once

#include <time.h>

#include "tutor/course.h"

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
} Entry;

typedef SLICE(Entry) Entries;

typedef struct Progress Progress;

/* Never fails: see progress_trouble. With no folder, nothing is saved. The caller owns it. */
Progress *progress_open(const char *folder);
void progress_free(Progress *progress);

/* Why progress is not being saved, as a sentence for the learner; NULL while it is. */
const char *progress_trouble(const Progress *progress);

/* Copies the entry, dates it and saves it, taking in what other windows have saved meanwhile. What
 * cannot be saved is remembered, and tried again with the next. */
void progress_add(Progress *progress, const Entry *entry);

/* Forgets everything, and keeps the file as progress.json.bak. False if it cannot: see
 * progress_trouble. */
bool progress_reset(Progress *progress);

/* The present, which is the wall clock unless it has been set. */
time_t progress_now(const Progress *progress);
void progress_set_now(Progress *progress, time_t now);

typedef struct {
    char text[32];
} DateText;

/* As an entry has it. Such dates sort as text. */
DateText date_spell(time_t time);

/* Oldest first. Valid until the next progress_add. */
Entries progress_entries(const Progress *progress);

/* The best that the learner has done there. */
PageState progress_page(const Progress *progress, const Lesson *lesson, const Page *page);

typedef struct {
    uint32_t pages_done;
    uint32_t next_page; /* where to resume, from 0: the first that is not done, or else the first */
    bool finished;
} Standing;

Standing progress_standing(const Progress *progress, const Lesson *lesson);

/* The lesson for Continue: the one last worked on, or if that is finished the next that is not.
 * NULL when none is left. */
const Lesson *progress_next_lesson(const Progress *progress, const Course *course);
