/* Turns SDL's events into actions. */
#include <string.h>

#include "window/app/open.h"
#include "window/common/scroll_area.h"
#include "window/common/shortcuts.h"
#include "window/editor/binding_drag.h"

#define ARROW_SCROLL 60.0F

static bool is_enter(SDL_Keycode key) {
    return key == SDLK_RETURN || key == SDLK_KP_ENTER;
}

static ScrollArea area_to_scroll(App *app) {
    if (app->overlay.dialog) {
        return SCROLL_DIALOG;
    }
    if (!app_session(app)->player) {
        return SCROLL_HOME;
    }
    return app_session(app)->playback.selection.kind ? SCROLL_INSPECTOR : SCROLL_PAGE;
}

static void press_vertical_arrow(App *app, int direction) {
    if (app->overlay.menu || app->overlay.chooser.purpose) {
        ui_focus_step(&app->ui, direction);
        return;
    }
    const int focused = ui_focused_area(&app->ui);
    ui_scroll_by(&app->ui, focused == NO_SCROLL ? (int)area_to_scroll(app) : focused,
                 (Point){0, (float)direction * ARROW_SCROLL});
}

/* Handles the keys that move the focus or press the focused control. */
static bool handle_focus_key(App *app, SDL_Keysym key) {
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

/* A menu or a dialog lets through only the shortcuts for the whole window. */
static void press_in_overlay(App *app, SDL_Keysym key) {
    Overlay *overlay = &app->overlay;
    const Action action = shortcut_action(key);
    if (overlay->dialog == DIALOG_PROMPT && textbox_key(&overlay->answer, key)) {
        overlay_answer_changed(overlay);
    } else if (is_enter(key.sym)) {
        app_act(app, overlay->accept.verb ? overlay->accept : action_of(ACTION_DISMISS, 0));
    } else if (action.verb == ACTION_ESCAPE || action.verb == ACTION_QUIT ||
               action.verb == ACTION_ZOOM || action.verb == ACTION_TOGGLE_FULL_SCREEN ||
               action.verb == ACTION_TOGGLE_THEME) {
        app_act(app, action);
    }
}

/* While a number is being typed, the arrows still step; digits and the point are text. */
static bool edits_number(App *app, SDL_Keysym key) {
    if (!session_wants_number(app_session(app))) {
        return false;
    }
    if (key.sym == SDLK_BACKSPACE || key.sym == SDLK_DELETE) {
        session_type_number(app_session(app), "\b");
    }
    return key.sym == SDLK_PERIOD || key.sym == SDLK_COMMA ||
           shortcut_action(key).verb == ACTION_CHOOSE_OPTION;
}

/* The text box that typing goes into, or NULL. */
static TextBox *active_text_box(App *app) {
    if (overlay_is_open(&app->overlay)) {
        return app->overlay.dialog == DIALOG_PROMPT ? &app->overlay.answer : NULL;
    }
    return session_wants_number(app_session(app)) ? &app_session(app)->number : NULL;
}

static void compose_text(App *app, const char *text) {
    TextBox *box = active_text_box(app);
    app->key_was_used = false;
    if (box) {
        textbox_compose(box, text);
    }
}

/* While an input method is composing, the keys belong to it, and Escape ends the composition. */
static bool is_for_input_method(App *app, SDL_Keysym key) {
    TextBox *box = active_text_box(app);
    const bool composing = box && *box->composing;
    if (composing && key.sym == SDLK_ESCAPE) {
        textbox_compose(box, "");
    }
    return composing;
}

static void press_key(App *app, const SDL_KeyboardEvent *event) {
    const SDL_Keysym key = shortcut_key(event->keysym);
    app->ui.pointing = false;
    app->key_was_used = (key.mod & KMOD_CTRL) && !(key.mod & KMOD_RALT);
    /* Holding Enter down must not turn one page after another. */
    if ((event->repeat && shortcut_action(key).verb == ACTION_GO_ON) ||
        is_for_input_method(app, key) || handle_focus_key(app, key)) {
        return;
    }
    if (overlay_is_open(&app->overlay)) {
        press_in_overlay(app, key);
    } else if (!edits_number(app, key)) {
        app->key_was_used |= shortcut_action(key).verb != ACTION_NONE;
        app_act(app, shortcut_action(key));
    }
}

static void type_text(App *app, const char *text) {
    const bool ignored = app->key_was_used;
    const Action shortcut = shortcut_action_of_text(text);
    compose_text(app, "");
    if (ignored) {
        return;
    }
    if (app->overlay.dialog == DIALOG_PROMPT) {
        textbox_insert(&app->overlay.answer, text);
        overlay_answer_changed(&app->overlay);
    } else if (active_text_box(app) && !text[strspn(text, "0123456789.,")]) {
        session_type_number(app_session(app), text);
    } else if (!overlay_is_open(&app->overlay) ||
               (app->overlay.menu && shortcut.verb == ACTION_OPEN_DIALOG)) {
        app_act(app, shortcut);
    }
}

static void turn_wheel(App *app, const SDL_MouseWheelEvent *wheel) {
    const SDL_Keymod held = SDL_GetModState();
    if (held & KMOD_CTRL) {
        app_act(app, action_of(ACTION_STAGE_ZOOM, wheel->y));
    } else if (held & KMOD_SHIFT) {
        ui_wheel(&app->ui, (Point){-wheel->preciseY, 0});
    } else {
        ui_wheel(&app->ui, (Point){wheel->preciseX, wheel->preciseY});
    }
}

static void use_mouse_button(App *app, const SDL_MouseButtonEvent *button) {
    Ui *ui = &app->ui;
    if (button->button != SDL_BUTTON_LEFT) {
        return;
    }
    app->key_was_used = false;
    ui_pointer_moved(ui, (SDL_Point){button->x, button->y});
    if (button->state == SDL_PRESSED) {
        app_act(app, ui_pointer_pressed(ui));
        return;
    }
    const Action bind = app->editor ? binding_drag_of(app->editor).drop : (Action){0};
    const Action click = ui_pointer_released(ui);
    /* The first half of a double click has entered a folder, so the second would hit another row.
     */
    if (button->clicks != 2 || click.verb != ACTION_CHOOSE_FILE || click.subject < 0) {
        app_act(app, bind.verb ? bind : click);
    }
}

void app_event(App *app, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT:
        app_act(app, action_of(ACTION_QUIT, 0));
        break;
    case SDL_KEYDOWN:
        press_key(app, &event->key);
        break;
    case SDL_TEXTINPUT:
        type_text(app, event->text.text);
        break;
    case SDL_KEYUP:
        app->key_was_used = false;
        break;
    case SDL_TEXTEDITING:
        compose_text(app, event->edit.text);
        break;
#if SDL_VERSION_ATLEAST(2, 0, 22)
    case SDL_TEXTEDITING_EXT:
        compose_text(app, event->editExt.text);
        SDL_free(event->editExt.text);
        break;
#endif
    case SDL_MOUSEMOTION:
        app_act(app, ui_pointer_moved(&app->ui, (SDL_Point){event->motion.x, event->motion.y}));
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        use_mouse_button(app, &event->button);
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
