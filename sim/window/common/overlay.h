/* The state of what is shown above a screen: one menu or dialog at a time, and a short notice.
 * The app layer draws them. */
#pragma once

#include "gfx/textbox.h"
#include "window/common/file_chooser.h"

typedef enum {
    MENU_NONE,
    MENU_VERSION,
    MENU_VIEW,
    MENU_SPEED,
    MENU_JUMP,
    MENU_PUBLISH,
    MENU_BREAK,
    MENU_LANGUAGE,
    MENU_FILE,  /* this and those below are the editor's */
    MENU_VALUE, /* this and the next are about a row of the editor's form */
    MENU_STEP,
    MENU_ADD_FAULT,
    MENU_SETTING,
    MENU_COMPARED_VALUE, /* about a side of the comparison */
    MENU_METRIC,         /* about the ActionKind that takes the metric */

} MenuKind;

typedef enum {
    DIALOG_NONE,
    DIALOG_KEYS,
    DIALOG_PROBLEMS,
    DIALOG_PROMPT,
    DIALOG_GLOSSARY, /* about the term to show */
    DIALOG_RESET,
    DIALOG_UNSAVED,
    DIALOG_REPLACE,
    DIALOG_IMPORT,
    DIALOG_IMPORT_QUEUE,
    DIALOG_EXPORT,
    DIALOG_EXPORTING,
    DIALOG_NOT_EXPORTED,
    DIALOG_RECOVERY,
    DIALOG_WAIT, /* this and the next wait for the editor's background work */
    DIALOG_SAVING,
    DIALOG_KIND_COUNT,
} DialogKind;

/* With only `ui` set, it shows nothing. It owns its texts. */
typedef struct {
    Ui *ui; /* borrowed: opening and closing move the keyboard's focus */
    MenuKind menu;
    DialogKind dialog;
    int64_t about; /* see MenuKind and DialogKind */
    Action opener; /* the button that a menu opens beside, and where the keyboard's focus returns */
    Rect anchor;

    Text title;
    Text body;
    TextBox answer;
    Text error; /* about the answer */
    Action accept;
    FileChooser chooser;      /* open while the prompt asks for a path */
    FilePurpose file_purpose; /* set while the system's file dialog is still to be offered */

    Text notice;
    double notice_s; /* left to show */
} Overlay;

void overlay_open_menu(Overlay *overlay, Action opener);
void overlay_open_dialog(Overlay *overlay, DialogKind kind, int64_t about);

/* For a dialog whose buttons are the answers. */
void overlay_ask(Overlay *overlay, DialogKind kind, const char *question);

/* Asks for a line of text. `accept` reads overlay_answer, and then closes the dialog or shows an
 * error. */
void overlay_prompt(Overlay *overlay, const char *title, const char *help, const char *answer,
                    Action accept);
const char *overlay_answer(const Overlay *overlay);
void overlay_show_error(Overlay *overlay, const char *error);

/* The same for the path of a file, with a list of its folder. The system's file dialog gives the
 * answer, if it has one. `accept` reads overlay_path. */
void overlay_prompt_path(Overlay *overlay, FilePurpose purpose, const char *title, const char *help,
                         const char *path, Action accept);

/* It is valid until the next frame begins. */
const char *overlay_path(const Overlay *overlay);

/* The same, with the ending of the suggested name. It shows an error and returns NULL if the path
 * names no file. */
const char *overlay_path_to_save(Overlay *overlay);

/* If the file exists, this first warns and returns false, and the user must accept again. */
bool overlay_may_replace(Overlay *overlay, const char *path);

/* Carries out ACTION_CHOOSE_FILE. Returns the action that follows from it, which may be none. */
Action overlay_choose_file(Overlay *overlay, int64_t position);

/* Call it after the user has changed the answer. */
void overlay_answer_changed(Overlay *overlay);

/* Copies what it needs of the problems. */
void overlay_problems(Overlay *overlay, const char *title, const Problems *problems);

void overlay_notice(Overlay *overlay, const char *format, ...) PRINTF_LIKE(2);

bool overlay_is_open(const Overlay *overlay);
void overlay_close(Overlay *overlay);
void overlay_free(Overlay *overlay);
