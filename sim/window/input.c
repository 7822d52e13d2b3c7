/* SDL's events become actions. */
#include <string.h>

#include "window/app.h"
#include "window/keys.h"

#define ARROW_SCROLL 60.0F

static bool is_enter(SDL_Keycode key) {
    return key == SDLK_RETURN || key == SDLK_KP_ENTER;
}

static Area area_to_scroll(const App *app) {
    if (app->overlay.dialog) {
        return AREA_DIALOG;
    }
    if (!app->study.player) {
        return AREA_HOME;
    }
    return app->theatre.selection.kind ? AREA_INSPECTOR : AREA_PAGE;
}

static void press_vertical_arrow(App *app, int direction) {
    if (app->overlay.menu) {
        ui_focus_step(&app->ui, direction);
        return;
    }
    const int focused = ui_focused_area(&app->ui);
    ui_scroll_by(&app->ui, focused == NO_SCROLL ? (int)area_to_scroll(app) : focused,
                 (Point){0, (float)direction * ARROW_SCROLL});
}

/* The keys that move and press the focus. */
static bool navigate(App *app, SDL_Keysym key) {
    Ui *ui = &app->ui;
    if (key.sym == SDLK_TAB) {
        ui_focus_step(ui, key.mod & KMOD_SHIFT ? -1 : 1);
    } else if (key.sym == SDLK_UP || key.sym == SDLK_DOWN) {
        press_vertical_arrow(app, key.sym == SDLK_UP ? -1 : 1);
    } else if (is_enter(key.sym) && ui->focused.verb) {
        app_act(app, ui->focused);
    } else {
        return false;
    }
    return true;
}

/* A menu or a dialog lets through only what concerns the whole window. */
static void press_in_overlay(App *app, SDL_Keysym key) {
    Overlay *overlay = &app->overlay;
    const Action action = key_action(key);
    if (overlay->dialog == DIALOG_PROMPT && textbox_key(&overlay->answer, key)) {
        text_clear(&overlay->complaint);
    } else if (is_enter(key.sym)) {
        app_act(app, overlay->accept.verb ? overlay->accept : action_of(VERB_DISMISS, 0));
    } else if (action.verb == VERB_LEAVE || action.verb == VERB_QUIT || action.verb == VERB_ZOOM ||
               action.verb == VERB_FULL_SCREEN || action.verb == VERB_THEME) {
        app_act(app, action);
    }
}

/* While a number is being typed, the arrows still step; digits and the point are text. */
static bool edits_number(App *app, SDL_Keysym key) {
    if (!study_wants_number(app)) {
        return false;
    }
    if (key.sym == SDLK_BACKSPACE || key.sym == SDLK_DELETE) {
        study_type(app, "\b");
    }
    return key.sym == SDLK_PERIOD || key.sym == SDLK_COMMA || key_action(key).verb == VERB_CHOOSE;
}

static void press(App *app, const SDL_KeyboardEvent *event) {
    const SDL_Keysym key = event->keysym;
    app->ui.pointing = false;
    app->typing = app->overlay.dialog == DIALOG_PROMPT;
    /* A held Enter must not run through a lesson. */
    if ((event->repeat && key_action(key).verb == VERB_GO_ON) || navigate(app, key)) {
        return;
    }
    if (overlay_is_open(&app->overlay)) {
        press_in_overlay(app, key);
    } else if (!edits_number(app, key)) {
        app_act(app, key_action(key));
    }
}

static void type(App *app, const char *text) {
    if (app->overlay.dialog == DIALOG_PROMPT) {
        /* The key that opened the prompt also sends its letter. */
        if (app->typing) {
            textbox_insert(&app->overlay.answer, text);
            text_clear(&app->overlay.complaint);
        }
    } else if (strcmp(text, "?") == 0 && !app->overlay.dialog) {
        app_act(app, action_of(VERB_DIALOG, DIALOG_KEYS));
    } else if (!overlay_is_open(&app->overlay) && study_wants_number(app) &&
               !text[strspn(text, "0123456789.,")]) {
        study_type(app, text);
    }
}

static void turn_wheel(App *app, const SDL_MouseWheelEvent *wheel) {
    const SDL_Keymod held = SDL_GetModState();
    if (held & KMOD_CTRL) {
        app_act(app, action_of(VERB_STAGE_ZOOM, wheel->y));
    } else if (held & KMOD_SHIFT) {
        ui_wheel(&app->ui, (Point){-wheel->preciseY, 0});
    } else {
        ui_wheel(&app->ui, (Point){wheel->preciseX, wheel->preciseY});
    }
}

static void use_button(App *app, const SDL_MouseButtonEvent *button) {
    Ui *ui = &app->ui;
    if (button->button != SDL_BUTTON_LEFT) {
        return;
    }
    app->typing = true;
    ui_pointer_moved(ui, (SDL_Point){button->x, button->y});
    app_act(app, button->state == SDL_PRESSED ? ui_pointer_pressed(ui) : ui_pointer_released(ui));
}

void app_event(App *app, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT:
        app_act(app, action_of(VERB_QUIT, 0));
        break;
    case SDL_KEYDOWN:
        press(app, &event->key);
        break;
    case SDL_TEXTINPUT:
        type(app, event->text.text);
        break;
    case SDL_MOUSEMOTION:
        app_act(app, ui_pointer_moved(&app->ui, (SDL_Point){event->motion.x, event->motion.y}));
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        use_button(app, &event->button);
        break;
    case SDL_MOUSEWHEEL:
        turn_wheel(app, &event->wheel);
        break;
    case SDL_DROPFILE:
        app_open_path(app, event->drop.file);
        break;
    case SDL_WINDOWEVENT:
        app->ui.pointing = app->ui.pointing && event->window.event != SDL_WINDOWEVENT_LEAVE;
        break;
    default:
        break;
    }
}
