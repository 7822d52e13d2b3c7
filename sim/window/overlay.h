/* What floats above a screen: one menu or dialog at a time, and a passing notice. */
#pragma once

#include "gfx/textbox.h"
#include "window/verb.h"
#include "json/problem.h"

typedef struct App App;

typedef enum {
    MENU_NONE,
    MENU_VERSION,
    MENU_VIEW,
    MENU_SPEED,
    MENU_JUMP,
    MENU_PUBLISH,
    MENU_BREAK,
    MENU_LANGUAGE,
    MENU_FILE,
    MENU_VALUE, /* about a row of the sandbox's form, as is the next */
    MENU_STEP,
    MENU_FAULT,
    MENU_SETTING,
    MENU_SIDE,   /* about a side of the comparison */
    MENU_METRIC, /* about the verb that takes it */
    MENU_KIND_COUNT,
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
    DIALOG_WAIT, /* for the sandbox's work, as is the next */
    DIALOG_SAVING,
    DIALOG_KIND_COUNT,
} DialogKind;

/* A zeroed Overlay shows nothing. It owns its texts. */
typedef struct {
    MenuKind menu;
    DialogKind dialog;
    int64_t about;
    Action opener; /* where a menu hangs, and where the keyboard's focus returns */
    Rect anchor;

    Text title;
    Text body;
    TextBox answer;
    Text complaint; /* about the answer */
    Action accept;

    Text notice;
    double notice_s; /* left to show */
} Overlay;

void overlay_open_menu(App *app, Action opener);
void overlay_open_dialog(App *app, DialogKind kind, int64_t about);

/* For a dialog whose buttons are the answers. */
void overlay_ask(App *app, DialogKind kind, const char *question);

/* Asks for a line of text. `accept` reads overlay_answer, and then closes or complains. */
void overlay_prompt(App *app, const char *title, const char *help, const char *answer,
                    Action accept);
const char *overlay_answer(const App *app);
void overlay_complain(App *app, const char *complaint);

/* Copies what it needs of the problems. */
void overlay_problems(App *app, const char *title, const Problems *problems);

void overlay_notice(App *app, const char *format, ...) PRINTF_LIKE(2);

bool overlay_is_open(const Overlay *overlay);
void overlay_close(App *app);
void overlay_free(Overlay *overlay);

void overlay_draw(App *app, Rect screen);
