/* What the learner has done, kept in progress.json in their data folder.
 *
 * The file is a list of dated entries, to which a save only adds. Entries name lessons and pages by
 * id and carry their own text, so they outlive an edited or removed lesson. */
#pragma once

#include "platform/clock.h"
#include "tutor/progress/lesson_record.h"

typedef struct Progress Progress;

/* Never fails: see progress_save_error. With no folder, nothing is saved. The caller owns it. */
Progress *progress_open(const char *folder);

/* Reads a file that a learner has handed in. The result never saves, and the caller owns it.
 * Returns NULL after reporting an error. */
Progress *progress_read(const char *path, Problems *problems);
void progress_free(Progress *progress);

/* Takes in what another process has saved. Returns whether the file had changed; the entries that
 * were returned before are then no longer valid. */
bool progress_reload(Progress *progress);

/* Why progress is not being saved, as a sentence for the learner; NULL while it is. */
const char *progress_save_error(const Progress *progress);

/* Copies the entry, dates it and saves it, taking in what other windows have saved meanwhile. What
 * cannot be saved is remembered, and tried again with the next. */
void progress_add(Progress *progress, const ProgressEntry *entry);

/* The same, after it has filled in the fields that say which page of which lesson it is about. */
void progress_add_for_page(Progress *progress, const Lesson *lesson, const Page *page,
                           ProgressEntry entry);

enum {
    LONGEST_LEARNER_NAME = 100 /* in columns of a terminal */
};

/* The name that the learner has given, or "". It is valid until the progress next changes. */
const char *progress_name(const Progress *progress);

/* Saves the name without the spaces around it; a blank one removes it. It refuses a name that is
 * too long or is not text. For a failure to save, see progress_save_error. */
bool progress_set_name(Progress *progress, const char *name, Problems *problems);

/* Writes a copy of the progress file, with anything that could not be saved yet. */
bool progress_export(const Progress *progress, const char *path, Problems *problems);

/* Takes in what other windows have saved meanwhile. */
void progress_refresh(Progress *progress);

/* Forgets everything, and keeps the file as progress.json.old-N. False if it cannot: see
 * progress_save_error. */
bool progress_reset(Progress *progress);

/* The present, which is the wall clock unless it has been set. */
time_t progress_now(const Progress *progress);
void progress_set_now(Progress *progress, time_t now);

/* Oldest first. Valid until the next progress_add. */
ProgressEntries progress_entries(const Progress *progress);

/* See lesson_records_for_course. The text is valid until the next progress_add. */
ProgressEntryArray progress_entries_for_course(const Progress *progress, const Course *course);

PageRecord progress_record(const Progress *progress, const Lesson *lesson, const Page *page);

/* Whether the learner has seen this challenge's solution today. If so, repeating it is not solving
 * it. */
bool progress_saw_solution_today(const Progress *progress, const Lesson *lesson, const Page *page);

/* The best that the learner has done there. */
PageState progress_page(const Progress *progress, const Lesson *lesson, const Page *page);

typedef struct {
    uint32_t pages_done;
    uint32_t next_page; /* where to resume, from 0: the first page that is not done, or the start */
    uint32_t causes;    /* of a drill */
    uint32_t causes_named;
    uint32_t solutions_shown; /* challenges that were shown, and have not been solved */
    /* Every question and challenge is done, and so is the last page. A page that is only read does
     * not count, so an author can add one and the lesson stays finished. */
    bool finished;
} LessonProgress;

LessonProgress progress_of_lesson(const Progress *progress, const Lesson *lesson);

/* The lesson for Continue: the one last worked on, or if that is finished the next that is not.
 * NULL when none is left. */
const Lesson *progress_next_lesson(const Progress *progress, const Course *course);

/* The first lesson of the tour that is not finished. NULL when none is left. */
const Lesson *progress_next_on_tour(const Progress *progress, const Course *course);

/* What the learner has achieved in one lesson, or in a whole course. */
typedef struct {
    uint32_t lessons;
    uint32_t finished;
    uint32_t answered; /* questions */
    uint32_t right;    /* of those, by the latest answer */
    uint32_t challenges;
    uint32_t solved; /* of those, without being shown the solution */
    uint32_t shown;  /* of the others, those whose solution was shown */
} Score;

/* Adds the lesson to `score`. */
void progress_add_score(const Progress *progress, const Lesson *lesson, Score *score);
Score progress_course_score(const Progress *progress, const Course *course);
