/* All that a learner can do in the window. A click, a key and a test each become an Action with one
 * of these verbs; the comments say what its `subject` and `detail` are. */
#pragma once

#include "gfx/ui.h"

typedef enum {
    VERB_NONE,

    /* The window as a whole: app.c. */
    VERB_LEAVE, /* the innermost thing that is open */
    VERB_QUIT,
    VERB_HOME,
    VERB_HOME_TAB, /* a HomeTab */
    VERB_MENU,     /* a MenuKind; what it is about */
    VERB_DIALOG,   /* a DialogKind; what it is about */
    VERB_DISMISS,  /* the menu or the dialog */
    VERB_LOOK_UP,  /* a term of the glossary, by the number of the region that shows it */
    VERB_THEME,
    VERB_ZOOM, /* by so many steps; 0 for the usual size */
    VERB_FULL_SCREEN,
    VERB_REDUCED_MOTION,
    VERB_RESET,    /* the progress */
    VERB_LANGUAGE, /* its position */

    /* Lessons: study.c. */
    VERB_OPEN_LESSON, /* a Shelf; its position there */
    VERB_CONTINUE,
    VERB_REVIEW,
    VERB_GO_ON,
    VERB_GO_BACK,
    VERB_OPEN_PAGE,   /* from 0 */
    VERB_SET_VERSION, /* a Version */
    VERB_CHOOSE,      /* the option, as shown */
    VERB_TYPE_DIGIT,  /* the character, or a backspace */
    VERB_SET,         /* the challenge's setting; its choice */
    VERB_ADD_STEP,    /* the offered step */
    VERB_REMOVE_STEP, /* its position in the handler */
    VERB_MOVE_STEP,   /* its position; its new one */
    VERB_DRAG_STEP,   /* the same, by its grip */
    VERB_HINT,
    VERB_REPLAY, /* the trial */

    /* Time: playback.c. */
    VERB_PLAY,       /* or pause */
    VERB_STEP,       /* 1 or -1 */
    VERB_STEP_FRAME, /* 1 or -1 */
    VERB_TO_START,
    VERB_TO_END,
    VERB_SCRUB,      /* the reel */
    VERB_SEEK_EVENT, /* the event */
    VERB_SPEED,      /* its position in SPEEDS */
    VERB_JUMP,       /* a LandmarkKind; 1 or -1 */
    VERB_FOLLOW,     /* to the selection's next event, or with -1 the one before */
    VERB_ASK_UNTIL,
    VERB_RUN_UNTIL,

    /* Looking: inspect.c. */
    VERB_SELECT, /* see select_action */
    VERB_DESELECT,
    VERB_STAGE_VIEW, /* a StageView */
    VERB_STAGE_ZOOM, /* by so many steps */
    VERB_FOLD,
    VERB_LOG_TAB, /* a LogTab */
    VERB_COPY_CODE,
    VERB_COPY_MERMAID,

    /* Interfering: meddle.c. */
    VERB_MEDDLE,  /* a Meddling; the ClientId, for those that strike one */
    VERB_SETTLE,  /* see settle_action */
    VERB_ASK_TAG, /* the ClientId */
    VERB_ACK_TAG, /* the same */
    VERB_DROP_FORK,

    VERB_COUNT,
} Verb;

static inline Action action_of(Verb verb, int64_t subject) {
    return (Action){.verb = (int)verb, .subject = subject};
}

static inline Action action_with(Verb verb, int64_t subject, int64_t detail) {
    return (Action){(int)verb, subject, detail};
}

/* The scroll areas. */
typedef enum {
    AREA_HOME,
    AREA_PAGE,
    AREA_STAGE,
    AREA_SECOND_STAGE,
    AREA_SEQUENCE,
    AREA_CODE,
    AREA_LOG,
    AREA_INSPECTOR,
    AREA_TRIALS,
    AREA_PROBLEMS,
    AREA_MENU,
    AREA_DIALOG,
} Area;
