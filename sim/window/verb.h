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
    VERB_SEEK_EVENT, /* the event; its time */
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
    VERB_MEDDLE,  /* a row of MEDDLINGS; the ClientId, for those that strike one */
    VERB_SETTLE,  /* see settle_button */
    VERB_ASK_TAG, /* the ClientId */
    VERB_ACK_TAG, /* the same */
    VERB_DROP_FORK,

    /* The sandbox and its file: sandbox.c, sandbox_file.c. Where several controls do the same, the
     * subject only tells them apart. */
    VERB_SANDBOX,
    VERB_BY_HAND, /* the ClientId */
    VERB_SAVE,
    VERB_SAVE_AS,
    VERB_SAVE_TYPED,
    VERB_REPLACE,      /* the file that is in the way */
    VERB_DISCARD,      /* the unsaved work */
    VERB_STOP_WAITING, /* for the saved answers to be brought up to date */
    VERB_ASK_OPEN,
    VERB_OPEN_TYPED,
    VERB_OPEN_LISTED, /* the file that its control names */

    /* Work that an earlier window did not save: sandbox_recovery.c. */
    VERB_OFFER_RECOVERY,
    VERB_RESTORE,      /* the copy's position in the offer */
    VERB_DISCARD_COPY, /* the same */

    /* Its editor: sandbox_edit.c. The first five name a row of the form. */
    VERB_PICK_VALUE, /* the choice, or -1 for the default */
    VERB_ASK_VALUE,
    VERB_TYPED_VALUE,
    VERB_OPEN_STEP,
    VERB_APPEND_STEP,    /* a StepKind */
    VERB_SHIFT_STEP,     /* the open one: up with -1, down with 1, and away with 0 */
    VERB_SANDBOX_TAB,    /* a SandboxTab */
    VERB_EDIT_SELECTION, /* 1 to edit it, 0 to inspect it, -1 to switch */
    VERB_OPEN_ITEM,      /* a ListKind; its position there */
    VERB_ADD_ITEM,       /* a ListKind; for a fault, its FaultKind */
    VERB_REMOVE_ITEM,
    VERB_UNFOLD,      /* a ListKind */
    VERB_MORE_FIELDS, /* which of the form's such rows */
    VERB_UNDO,        /* -1, or 1 to redo */
    VERB_WARNINGS,

    /* Comparing and sweeping: sandbox_knob.c. */
    VERB_PICK_SETTING, /* its position in the menu */
    VERB_TRY_ROW,      /* a row of the form; a SandboxTab */
    VERB_PICK_SIDE,    /* 0 or 1; the choice */
    VERB_ASK_SIDE,     /* 0 or 1 */
    VERB_TYPED_SIDE,   /* the same */
    VERB_PIN,
    VERB_COMPARE, /* a Comparing */
    VERB_ASK_VALUES,
    VERB_TYPED_VALUES,
    VERB_PLOT_METRIC, /* see metric_picked */
    VERB_THROUGHPUT,
    VERB_SWEEP, /* 1 to begin, 0 to end */

    /* The fault search: sandbox_break.c. */
    VERB_TRY_TO_BREAK, /* or cancel that */
    VERB_SHOW_FAILURE, /* the row */

    /* Recording: sandbox_lesson.c. */
    VERB_RECORD_PAGE,
    VERB_RECORD_QUESTION, /* see metric_picked */
    VERB_ASK_METRIC,      /* the verb that takes it */
    VERB_TRY_LESSON,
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
