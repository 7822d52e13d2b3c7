/* The inside of a Sandbox, which its files share: sandbox.c keeps the player up with the document,
 * and each of the others has one job of the side panel. */
#pragma once

#include "sandbox/break_attempt.h"
#include "sandbox/checkup.h"
#include "sandbox/comparison.h"
#include "sandbox/document.h"
#include "sandbox/form.h"
#include "sandbox/record.h"
#include "sandbox/sweep.h"
#include "scenario/definitions.h"
#include "window/autosave.h"
#include "window/look.h"
#include "window/sandbox.h"

#define SANDBOX_PADDING 18.0F

typedef enum {
    TAB_BUILD,
    TAB_SEARCH,
    TAB_COMPARE,
    TAB_SWEEP,
    TAB_LESSON,
    TAB_COUNT,
} SandboxTab;

/* A lesson that waits, just as it was, while something else is open. */
typedef struct {
    Study study;
    Theatre theatre;
} Stash;

typedef enum {
    COMPARING_NOTHING,
    COMPARING_VALUES,
    COMPARING_PINNED,
} Comparing;

/* The setting that is compared or swept. */
typedef struct {
    const Place *place; /* for its type and choices; NULL before one is picked */
    const char *path;
    const Json *sides[2];
    SweepPlan plan;
} Knob;

/* Why `acklab check` is under way, or due. */
typedef enum {
    CHECKING_NOTHING,
    CHECKING_SAVED,
    CHECKING_TRIED,
} Checking;

/* A page that is to be added, once the last one has been run. It owns the first two. */
typedef struct {
    Lesson *lesson;
    Setup *last;
    Metric metric; /* with no path, the page asks nothing */
} Recording;

/* What belongs to one document. What it points to is in the document's arena. */
typedef struct {
    Document document;
    Autosave autosave;
    Import import;       /* with no `summary` unless it was imported */
    uint64_t noticed;    /* the stamp of its file that has been dealt with */
    const Json *shown;   /* the lesson that the player has, with any fork's faults */
    uint32_t generation; /* of the player's runs, as last recorded */
    Checking checking;
    const char *refusal; /* of the latest edit */
    Checkup checkup;
    const Json *tried; /* the state that CHECKING_TRIED is about */
    Recording recording;

    SandboxTab tab;
    Item item; /* whose form shows */
    Selection selection;
    const Place *open_step;
    const Place *more;
    bool editing; /* a selected card shows its form, and not its inspector */
    bool unfolded[LIST_COUNT];
    Form form;

    Knob knob;
    Comparing comparing;
    const Json *pinned; /* an earlier scenario */
    Sweep sweep;
    bool sweeping;
    BreakAttempt attempt;

    /* How far playback had come, and whether a frame of a consumer played by hand had moved. */
    EventNumber watched;
    bool playing;
    bool stirred;

    /* What waits for an answer about unsaved work, or for long work: VERB_QUIT, VERB_HOME,
     * VERB_RECORD_PAGE, VERB_TRY_LESSON, or else a path to restore or to open. */
    Verb pending;
    const char *pending_path;
    const char *save_path;
} Desk;

/* It owns everything in it. */
struct Sandbox {
    Desk desk;
    Progress *progress; /* never saved: nothing done here is on the learner's record */
    Stash origin;
    Stash resting; /* the sandbox's own run, while its lesson is tried */
    bool trying;
};

static inline Desk *desk_of(const App *app) {
    return &app->sandbox->desk;
}

static inline Arena *desk_arena(const App *app) {
    return &app->sandbox->desk.document.arena;
}

static inline const Json *desk_json(const App *app) {
    return document_json(&app->sandbox->desk.document);
}

static inline const Json *desk_scenario(const App *app) {
    return document_scenario(&app->sandbox->desk.document);
}

/* sandbox.c */
void sandbox_open(App *app, const Json *lesson, const char *path);

/* It takes over both. `copy` is zeroed unless the document was restored from it. */
void sandbox_open_document(App *app, Document document, RecoveryFile copy);

/* Hands the player what it should now show, unless it has that already. */
void sandbox_show(App *app);

/* Commits and shows an edit; or shows why it is refused, in the prompt if one is open. */
bool sandbox_edit(App *app, const Json *lesson, const char *what);
void sandbox_refuse(App *app, const char *reason);

void sandbox_open_item(App *app, Item item);

/* Leaves the open form as it is. */
void sandbox_deselect(App *app);

/* Whether the selection has a form. The broker's is that of the whole scenario. */
bool selection_item(const App *app, Item *item);

/* Opens the lesson's present moment, if the learner may see its future. */
bool sandbox_enter(App *app);
void sandbox_try(App *app);
Sight sandbox_sight(const App *app);

/* Each of these returns whether the verb was one of its own. */
bool sandbox_file_act(App *app, Action action);
bool sandbox_recovery_act(App *app, Action action);
bool sandbox_edit_act(App *app, Action action);
bool sandbox_knob_act(App *app, Action action);
bool sandbox_break_act(App *app, Action action);
bool sandbox_lesson_act(App *app, Action action);

/* sandbox_hand.c */
void by_hand_switch(App *app, ClientId client);
void by_hand_mark(App *app);
void by_hand_wait(App *app);

/* sandbox_knob.c: `bare` as it is to be shown, which may be as a comparison. */
const Json *knob_lesson(App *app, const Json *bare);
void knob_resweep(App *app);

/* The values to sweep, as they would be typed; until the next frame begins. */
const char *knob_values_text(App *app);

/* sandbox_work.c: begins `acklab check` on the saved or the present state. */
void check_begin(App *app, Checking why);

/* Gives the saved file its answers, however long that takes. */
void save_finish(App *app);

/* What is going on in the background, and how far it is; NULL if nothing that matters. */
const char *work_text(const App *app, float *share);

/* sandbox_file.c: goes on with what is `pending`. */
void proceed_now(App *app);

/* Once the present work is safe, opens that path, or with VERB_RESTORE restores that copy. */
void sandbox_replace(App *app, Verb verb, const char *path);

/* sandbox_recovery.c. The first is called whenever the document may have changed. */
void recovery_follow(App *app);
void recovery_poll(App *app);
void recovery_offer_if_due(App *app);
void recovery_restore(App *app, const char *path);

/* sandbox_lesson.c. The first returns whether the page is dealt with. */
bool recording_run_some(App *app, Budget *budget);
void recording_free(Recording *recording);
void lesson_try(App *app);

/* The subjects of a verb that takes a metric, beside positions in metrics_most_telling. */
enum {
    METRIC_TYPED = -1,
    METRIC_THROUGHPUT = -2,
};

const char *metric_picked(App *app, int64_t index);

/* The tabs' contents and their parts, cut off the top of `column`. */
void build_tab_draw(App *app, Rect *column);
void search_tab_draw(App *app, Rect *column);
void compare_tab_draw(App *app, Rect *column);
void sweep_tab_draw(App *app, Rect *column);
void lesson_tab_draw(App *app, Rect *column);
void item_form_draw(App *app, Rect *column);
void form_draw(App *app, Rect *column);
void item_list_draw(App *app, Rect *column, ListKind list);

/* A name, and its value in a box that can be pressed. */
typedef struct {
    const char *name;
    const char *value;
    bool unset;
    Action action;
    const char *tip;
    bool wide; /* beside a short name */
} ValueBox;

void value_box_draw(Ui *ui, Rect *column, const ValueBox *box);
void wide_button_draw(Ui *ui, Rect *column, const Button *button);

/* "queues.orders.ready" as "ready · orders", so that a long name cannot push the field out of
 * sight. */
const char *path_text(Ui *ui, const char *path);

/* A message of the reader's as a sentence, until the next frame begins. */
const char *sentence_text(Ui *ui, const char *message);

/* Appends a field's choices, as `pick` with each one's position as its detail. */
void choice_items(App *app, MenuItems *items, const Place *place, const Json *chosen, Action pick);

/* Asks for a value of that field. */
void value_prompt(App *app, const Place *place, const Json *value, Action accept);
