/* The state of what is shown above a screen: one menu or dialog at a time, and a short notice.
 * The app layer draws them. */
#pragma once

#include "gfx/textbox.h"
#include "platform/file_dialog.h"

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

/* The same for the path of a file. The system's file dialog gives the answer, if it has one. */
void overlay_prompt_path(Overlay *overlay, FilePurpose purpose, const char *title, const char *help,
                         const char *path, Action accept);

/* Copies what it needs of the problems. */
void overlay_problems(Overlay *overlay, const char *title, const Problems *problems);

void overlay_notice(Overlay *overlay, const char *format, ...) PRINTF_LIKE(2);

bool overlay_is_open(const Overlay *overlay);
void overlay_close(Overlay *overlay);
void overlay_free(Overlay *overlay);
