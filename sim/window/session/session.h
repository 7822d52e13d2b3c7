/* An open lesson: its player, its playback and its file. The app has one for the learner, and the
 * editor has two of its own. */
#pragma once

#include "history/live/live_source.h"
#include "tutor/check/lesson_check.h"
#include "window/common/overlay.h"
#include "window/playback/playback.h"

/* With only the first two set, no lesson is open. It owns everything else in it. */
typedef struct {
    Ui *ui;                   /* borrowed: a new page resets the focus and the scroll positions */
    Overlay *overlay;         /* borrowed: for notices and prompts */
    const ClientFile *client; /* the learner's, or NULL; it stays when the lesson is closed */
    Playback playback;

    Player *player;         /* NULL while no lesson is open */
    const Lesson *lesson;   /* NULL in a review, which asks about several lessons */
    Lesson *owned;          /* the same lesson, unless it is borrowed */
    Arena faults;           /* holds the faults that the user has caused */
    const LiveSource *live; /* borrowed; if it is set, those faults go to real programs */
    TextBox number;         /* the answer to a number question */

    /* For reading the file again when its author saves it. */
    uint64_t stamp;       /* of the file, as last read */
    Text reload_error;    /* what is wrong with the file now */
    bool check_failed;    /* the new content is shown, and `reload_error` is from `acklab check` */
    LessonCheck *checker; /* while the new content is being checked */
    bool resuming;        /* playback goes back to `bookmark` once the page is ready */
    Bookmark bookmark;
} LessonSession;

/* Closes any open lesson first. The session takes over the player, and borrows the lesson. */
void session_begin(LessonSession *session, Player *player, const Lesson *lesson);
void session_close(LessonSession *session);

/* Takes over an edited copy of the open lesson, and stays at the same page and time. */
void session_replace_lesson(LessonSession *session, Lesson *lesson);

/* Reads the file again if it has changed. Returns whether it had. */
bool session_reload_file(LessonSession *session);

/* Every command goes through here, so that the playback follows the player. */
bool session_do(LessonSession *session, PlayerCommand command);

/* The open lesson follows that client, and so does each later one. */
void session_set_client(LessonSession *session, const ClientFile *client);

/* Whether typing goes into the answer to a number question. */
bool session_wants_number(const LessonSession *session);

/* `typed` is digits, or a backspace. */
void session_type_number(LessonSession *session, const char *typed);

/* Does a part of the player's long work: preparing a page, judging an attempt or checking a file.
 */
void session_tick(LessonSession *session);
bool session_working(const LessonSession *session);

/* Prepares the page at once, however long that takes. */
void session_finish_preparing(LessonSession *session);
