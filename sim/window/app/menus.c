#include "window/app/menus.h"

#include "base/memory.h"
#include "window/common/scroll_area.h"
#include "window/common/shortcuts.h"
#include "window/common/style.h"
#include "window/editor_ui/editor_ui.h"
#include "window/lesson/lesson_bar.h"
#include "window/panels/code_panel.h"
#include "window/playback/fault_choices.h"
#include "window/session/actions.h"

/* On a phone, the top bar has no room for these. */
static void add_top_bar_items(const App *app, MenuItems *items) {
    const LessonSession *session = shown_session(app);
    if (session->player && app->ui.in_browser) {
        menu_add(items, "Share", NULL, action_of(ACTION_SHARE, 0));
    }
    if (session->player) {
        menu_add(items, "RabbitMQ version…", NULL, action_of(ACTION_OPEN_MENU, MENU_VERSION));
    }
    if (session->playback.purpose == PLAYBACK_PREVIEW) {
        menu_add(items, "Undo", NULL, action_of(ACTION_UNDO, -1));
        menu_add(items, "Redo", NULL, action_of(ACTION_UNDO, 1));
    } else {
        menu_add(items, "Your client…", NULL, action_of(ACTION_OPEN_MENU, MENU_LANGUAGE));
    }
}

static void view_menu(Ui *ui, const App *app, MenuItems *items) {
    const Preferences *preferences = &app->preferences;
    if (ui->narrow) {
        add_top_bar_items(app, items);
    }
    if (ui->in_browser) {
        menu_add(items, "Open a file…", "Ctrl O", action_of(ACTION_ASK_OPEN, 1));
        menu_add(items, "Open a course folder…", NULL, action_of(ACTION_OPEN_FOLDER, 0));
    }
    if (!app->editor && app->lesson.player && !app->live.source) {
        menu_add(items, "Open this moment in the sandbox", "S",
                 action_with(ACTION_OPEN_EDITOR, 0, 1));
    }
    if (shown_session(app)->player) {
        menu_add(items, "Export a picture or an animation…", "Ctrl E",
                 action_of(ACTION_ASK_EXPORT, 0));
    }
    const MenuItem all[] = {
        {"Glossary", "G", action_with(ACTION_OPEN_DIALOG, DIALOG_GLOSSARY, -1), false},
        {"Keys", "?", action_with(ACTION_OPEN_DIALOG, DIALOG_KEYS, 1), false},
        {.label = "View"},
        {"Light theme", "Ctrl T", action_of(ACTION_TOGGLE_THEME, 0), preferences->light_theme},
        {"Reduced motion", NULL, action_of(ACTION_TOGGLE_REDUCED_MOTION, 0),
         preferences->reduced_motion},
        {"Full screen", "F11", action_of(ACTION_TOGGLE_FULL_SCREEN, 0), app->full_screen},
        {"Close the bottom panel", "C", action_of(ACTION_TOGGLE_DETAILS, 0),
         shown_session(app)->playback.tab_size == TAB_PANEL_CLOSED},
        {.label = ui_format(ui, "Zoom: %u%%", preferences->zoom_percent)},
        {"Zoom in", "Ctrl +", action_of(ACTION_ZOOM, 1), false},
        {"Zoom out", "Ctrl -", action_of(ACTION_ZOOM, -1), false},
        {"Usual size", "Ctrl 0", action_of(ACTION_ZOOM, 0), false},
        {"Stage larger", "]", action_of(ACTION_STAGE_ZOOM, 1), false},
        {"Stage smaller", "[", action_of(ACTION_STAGE_ZOOM, -1), false},
    };
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        array_push(items, all[i]);
        if (ui->in_browser && is_browser_shortcut(all[i].action)) {
            array_last(items)->hint = NULL;
        }
    }
}

static void add_items(Ui *ui, const App *app, MenuItems *items) {
    const Playback *playback = &shown_session(app)->playback;
    switch (app->overlay.menu) {
    case MENU_VIEW:
        view_menu(ui, app, items);
        break;
    case MENU_VERSION:
        version_menu(ui, playback->player_view, playback->purpose == PLAYBACK_PREVIEW, items);
        break;
    case MENU_SPEED:
        speed_menu(playback, items);
        break;
    case MENU_JUMP:
        jump_menu(ui, items);
        break;
    case MENU_PUBLISH:
        publish_menu(playback_scenario(playback), items);
        break;
    case MENU_BREAK:
        break_menu(playback_world(playback), items);
        break;
    case MENU_LANGUAGE:
        language_menu(&app->languages, language_find(&app->languages, app->preferences.language),
                      items);
        break;
    default:
        editor_menu(ui, app->editor, items);
    }
}

void open_menu_draw(Ui *ui, const App *app, Rect screen) {
    MenuItems items = {0};
    add_items(ui, app, &items);
    menu_draw(ui, screen, app->overlay.anchor, SCROLL_MENU, &items, action_of(ACTION_DISMISS, 0));
    array_free(&items);
}
