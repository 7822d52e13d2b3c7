/* Loads a lesson file: a scenario, what is expected of it, and the pages that guide the learner. */
#pragma once

#include "history/search/search.h"
#include "tutor/lesson/page.h"
#include "tutor/progress/fingerprint.h"

typedef enum {
    CHAPTER_PICTURE_UNACKED,
    CHAPTER_PICTURE_PREFETCH,
    CHAPTER_PICTURE_STUCK,
    CHAPTER_PICTURE_LOOP,
    CHAPTER_PICTURE_PUBLISH,
    CHAPTER_PICTURE_TWICE,
    CHAPTER_PICTURE_ORDER,
    CHAPTER_PICTURE_CHART,
} ChapterPicture;

/* What the home screen shows for the chapter that a lesson begins. */
typedef struct {
    const char *question; /* NULL if the lesson has no card */
    ChapterPicture picture;
} ChapterCard;

/* A lesson owns everything that it points to. After an error, only `id`, `path`, `title` and
 * `problems` are sure to be filled in. */
typedef struct {
    const char *id; /* the file's name without ".json" */
    const char *path;
    const char *folder;      /* the full path of the folder that holds it */
    const char *course;      /* the name under which progress knows its folder */
    const char *progress_id; /* the file's "id" key, or else `id` */
    bool bundled;            /* it comes with acklab */
    Fingerprint fingerprint;
    const char *title;
    const char *summary; /* this and `chapter` are "" if the file gives none */
    const char *chapter;
    uint32_t format;
    uint32_t order;               /* UINT32_MAX if not given */
    uint32_t minutes;             /* 0 if not given */
    bool versions[VERSION_COUNT]; /* the versions for which the lesson is true */
    ClientNames clients;          /* likewise; see page_client.h */
    bool tour;                    /* it is part of the 30-minute tour */
    ChapterCard chapter_card;
    SLICE(Markup) learned; /* the file's `learned`, or else the takeaways of its pages */

    const Json *json;          /* the whole file */
    const Json *settings;      /* as given to lesson_load; borrowed */
    const Json *scenario_json; /* with the settings given to lesson_load */
    const Json *expect_json;   /* this and `search_json` may be NULL */
    const Json *search_json;
    const Scenario *scenario;
    Condition expect;
    SearchPlan search;
    Pages pages;      /* a file with none has one, which runs the whole scenario */
    Pages follow_ups; /* asked only in review */
    Pages cases;      /* of a drill: two for each, the question and then the fix */
    Pages all_pages;  /* those three lists, which are adjacent in memory */

    Problems problems;
    Arena arena;
} Lesson;

extern const JsonType LESSON_TYPE;

/* Never returns NULL, so check the result with lesson_usable. The caller owns it. `settings` is
 * NULL or an object for scenario_set_all, and is borrowed. */
Lesson *lesson_load(const char *path, const Json *settings);

/* Reads a lesson from borrowed JSON, as if that came from the file at `path`. */
Lesson *lesson_from_json(const char *path, const Json *json);
void lesson_free(Lesson *lesson);

static inline bool lesson_usable(const Lesson *lesson) {
    return lesson->problems.errors == 0;
}

/* Returns whether the file is some other JSON file, such as a schema or a definitions export. This
 * is false for a lesson with errors, and for a file that cannot be parsed. */
bool lesson_is_other_file(const Lesson *lesson);

/* Returns whether the name ends in ".json". */
bool is_lesson_path(const char *path);

/* Returns the file's name without ".json", in the arena. */
const char *file_id(Arena *arena, const char *path);
