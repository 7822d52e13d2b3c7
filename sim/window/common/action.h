/* Everything that a user can do in the window. A click, a key and a test each become an Action
 * with one of these kinds. The comment beside a kind says what the Action's `subject` is and, after
 * a semicolon, what its `detail` is. */
#pragma once

#include "gfx/ui.h"

typedef enum {
    ACTION_NONE,

    /* The window as a whole: app/actions.c. */
    ACTION_ESCAPE, /* closes the innermost thing that is open */
    ACTION_QUIT,
    ACTION_LEAVE_SCREEN,
    ACTION_HOME_TAB,     /* a HomeTab; 1 from the tabs within Reference */
    ACTION_SHOW_CHAPTER, /* its position, or ALL_CHAPTERS or THE_TOUR */
    ACTION_OPEN_MENU,    /* a MenuKind; what it is about */
    ACTION_OPEN_DIALOG,  /* a DialogKind; what it is about */
    ACTION_DISMISS,      /* the menu or the dialog */
    ACTION_LOOK_UP_TERM, /* a term of the glossary, by the number of the region that shows it */
    ACTION_TOGGLE_THEME,
    ACTION_ZOOM, /* by so many steps; 0 for the usual size */
    ACTION_TOGGLE_FULL_SCREEN,
    ACTION_TOGGLE_REDUCED_MOTION,
    ACTION_RESET_PROGRESS,   /* the progress */
    ACTION_COPY_LAB_COMMAND, /* the lab's position */
    ACTION_SET_LANGUAGE,     /* nothing; its position */

    /* Only in a browser: browser/browser.c. */
    ACTION_SHARE,
    ACTION_IMPORT_PROGRESS,
    ACTION_OPEN_FOLDER,

    /* Opening a lesson or a file: app/open.c. */
    ACTION_OPEN_LESSON,             /* a CourseKind; the lesson's position in that course */
    ACTION_OPEN_CHEAT_SHEET_LESSON, /* the row of the cheat sheet; the lesson's position */
    ACTION_OPEN_TOUR_LESSON,        /* the lesson's position in the course */
    ACTION_CONTINUE_COURSE,
    ACTION_TAKE_TOUR,
    ACTION_NEXT_LESSON, /* see home_next_lesson; with none, it goes to the home screen */
    ACTION_OPEN_BUNDLED_COURSE,
    ACTION_REVIEW,
    ACTION_OPEN_EDITOR,
    ACTION_TOGGLE_MANUAL,       /* the ClientId of the consumer to play by hand, or to give back */
    ACTION_OPEN_ADVISED_LESSON, /* its position in the bundled course; a number of its own */
    ACTION_ASK_OPEN,
    ACTION_OPEN_TYPED,
    ACTION_OPEN_LISTED,  /* the file's position in the editor's `nearby` files */
    ACTION_IMPORT_QUEUE, /* its position in the import, or QUEUE_TYPED */
    ACTION_ASK_IMPORT_QUEUE,

    /* Browsing folders: app/open.c too. */
    ACTION_CHOOSE_FILE, /* its position in the list, or PARENT_FOLDER or HOME_FOLDER */

    /* The learner's name and progress file: app/progress_actions.c. */
    ACTION_ASK_NAME,
    ACTION_SET_NAME,
    ACTION_ASK_PROGRESS_FILE,
    ACTION_SAVE_PROGRESS_FILE,

    /* Saving a picture or an animation: app/export_actions.c. */
    ACTION_ASK_EXPORT,
    ACTION_EXPORT_CHOICE, /* an ExportChoiceKind; the value */
    ACTION_ASK_EXPORT_PATH,
    ACTION_EXPORT,

    /* A run of real programs: live/live_actions.c. */
    ACTION_SKIP_AHEAD,
    ACTION_END_LIVE_RUN,
    ACTION_COPY_ADDRESS,
    ACTION_ASK_RECORDING_PATH,
    ACTION_SAVE_RECORDING,

    /* Work that an earlier window did not save: app/recovery.c. */
    ACTION_OFFER_RECOVERY,
    ACTION_RESTORE_COPY, /* the copy's position in the offer */
    ACTION_DISCARD_COPY, /* the same */

    /* A lesson's pages: session/page_actions.c. */

    ACTION_GO_ON, /* 1 from the stage's button for the page's `action` */
    ACTION_GO_BACK,
    ACTION_OPEN_PAGE,     /* from 0 */
    ACTION_SET_VERSION,   /* a Version */
    ACTION_CHOOSE_OPTION, /* the option, as shown */
    ACTION_TYPE_DIGIT,    /* the character, or a backspace */
    ACTION_SET_CHOICE,    /* the challenge's setting; its choice */
    ACTION_ADD_STEP,      /* the offered step */
    ACTION_REMOVE_STEP,   /* its position in the handler */
    ACTION_MOVE_STEP,     /* its position; its new one */
    ACTION_DRAG_STEP,     /* the same, by its grip */
    ACTION_HINT,
    ACTION_REPLAY_TRIAL, /* the trial */
    ACTION_UNDO_FAULTS,

    /* Moving through time: session/time_actions.c. */
    ACTION_PLAY,       /* or pause */
    ACTION_STEP,       /* 1 or -1 */
    ACTION_STEP_FRAME, /* 1 or -1 */
    ACTION_TO_START,
    ACTION_TO_END,
    ACTION_WATCH_AGAIN,      /* a number of its own */
    ACTION_SEEK_STEP,        /* the story's step, from 0; a number of its own */
    ACTION_NEXT_STEP,        /* 1 or -1 */
    ACTION_DRAG_TRACK,       /* the track of the playback controls */
    ACTION_DRAG_TIME,        /* a number of its own; the time at the axis's right end */
    ACTION_SEEK_EVENT,       /* the event; its time */
    ACTION_SET_SPEED,        /* its position in SPEEDS */
    ACTION_JUMP,             /* a EventFilterKind; 1 or -1 */
    ACTION_FOLLOW_SELECTION, /* to the selection's next event, or with -1 the one before */
    ACTION_ASK_UNTIL,
    ACTION_RUN_UNTIL,

    /* Choosing what to look at: session/view_actions.c. */
    ACTION_SELECT, /* see select_action */
    ACTION_DESELECT,
    ACTION_MAIN_VIEW,  /* a MainView */
    ACTION_STAGE_ZOOM, /* by so many steps */
    ACTION_TOGGLE_DETAILS,
    ACTION_PANEL_TAB, /* a PanelTab; a TabPanelSize */
    ACTION_NEXT_PANEL_TAB,
    ACTION_TAB_PANEL_SIZE,  /* a TabPanelSize */
    ACTION_TEXT_PANEL_SIZE, /* on a phone: 1 makes it larger, and -1 smaller */
    ACTION_SCROLL_TO_ANSWERS,
    ACTION_SHOW_MESSAGE_DIAGRAM,
    ACTION_POINT_AT_PART, /* only its hover and its focus count: see prose_pointed_part */
    ACTION_OPEN_LINK,     /* a number of its own; the tip of its region is the address */
    ACTION_COPY_CODE,
    ACTION_COPY_MERMAID,

    /* Causing a fault: session/inject_fault.c. */
    ACTION_INJECT_FAULT,  /* a row of FAULT_CHOICES; the ClientId, if it has a target */
    ACTION_INJECT_OUTAGE, /* a row of FAULT_CHOICES; the EffectId */
    ACTION_SETTLE,        /* see settle_button */
    ACTION_ASK_TAG,       /* the ClientId */
    ACTION_ACK_TAG,       /* the same */

    /* Saving: editor/file_actions.c. Where several controls do the same thing, the subject only
     * tells them apart. */
    ACTION_SAVE,
    ACTION_SAVE_AS,
    ACTION_SAVE_TYPED,
    ACTION_REPLACE_FILE, /* the file that is in the way */
    ACTION_DISCARD,      /* the unsaved work */
    ACTION_STOP_WAITING, /* for the saved answers to be brought up to date */

    /* Forms: editor/form_actions.c. The subject of the first five is a row of the form. */
    ACTION_PICK_VALUE, /* the choice, or DEFAULT_CHOICE */
    ACTION_ASK_VALUE,
    ACTION_TYPED_VALUE,
    ACTION_OPEN_STEP,
    ACTION_APPEND_STEP,    /* a StepKind */
    ACTION_SHIFT_STEP,     /* -1 moves the open step up, 1 moves it down, and 0 removes it */
    ACTION_EDITOR_TAB,     /* a EditorTab */
    ACTION_EDIT_SELECTION, /* 1 to edit it, 0 to inspect it, -1 to switch */
    ACTION_OPEN_ITEM,      /* a LessonListKind; its position there */
    ACTION_ADD_ITEM,       /* a LessonListKind; for a fault, its FaultKind */
    ACTION_REMOVE_ITEM,
    ACTION_BIND,        /* the NodeId of an exchange; a QueueId */
    ACTION_EXPAND_LIST, /* a LessonListKind */
    ACTION_MORE_FIELDS, /* which of the form's "More" rows */
    ACTION_UNDO,        /* -1, or 1 to redo */
    ACTION_SHOW_WARNINGS,

    /* Comparing and sweeping: editor/variation_actions.c. */
    ACTION_PICK_SETTING, /* its position in the menu */
    ACTION_VARY_ROW,     /* a row of the form; a EditorTab */
    ACTION_PICK_SIDE,    /* 0 or 1; the choice */
    ACTION_ASK_SIDE,     /* 0 or 1 */
    ACTION_TYPED_SIDE,   /* the same */
    ACTION_PIN_SCENARIO,
    ACTION_COMPARE, /* a Comparing */
    ACTION_ASK_VALUES,
    ACTION_TYPED_VALUES,
    ACTION_PLOT_METRIC, /* see editor_picked_metric */
    ACTION_SWEEP_PREFETCH,
    ACTION_SWEEP, /* 1 to begin, 0 to end */

    /* "Try to break it": editor/search_actions.c. */
    ACTION_TOGGLE_SEARCH, /* starts the fault search, or cancels it */
    ACTION_SHOW_FAILURE,  /* the row of the result */

    /* Recording pages: editor/recording_actions.c. */
    ACTION_RECORD_PAGE,
    ACTION_RECORD_QUESTION, /* see editor_picked_metric */
    ACTION_ASK_METRIC,      /* the ActionKind that takes the metric */
    ACTION_TRY_LESSON,
} ActionKind;

/* Special values of a subject or a detail, where the others are positions in a list. */
enum {
    DEFAULT_CHOICE = -1,
    METRIC_TYPED = -1,
    METRIC_THROUGHPUT = -2,
    QUEUE_TYPED = -1,
    PARENT_FOLDER = -1,
    HOME_FOLDER = -2,
};

static inline Action action_of(ActionKind kind, int64_t subject) {
    return (Action){.verb = (int)kind, .subject = subject};
}

static inline Action action_with(ActionKind kind, int64_t subject, int64_t detail) {
    return (Action){(int)kind, subject, detail};
}
