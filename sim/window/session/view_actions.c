/* The actions that choose what is shown, and that copy it. */
#include "base/min_max.h"
#include "platform/browser.h"
#include "platform/clipboard.h"
#include "window/common/scroll_area.h"
#include "window/session/session.h"

enum {
    LEAST_ZOOM_STEPS = -4,
    MAX_ZOOM_STEPS = 6,
};

static void copy_code(LessonSession *session) {
    Text text = {0};
    ARRAY_EACH (const CodeLine, line, &session->playback.code.shown.code.lines) {
        text_format(&text, "%s\n", line->text);
    }
    clipboard_write(text_string(&text));
    array_free(&text);
    overlay_notice(session->overlay, "The %s code is on the clipboard.",
                   session->playback.code.shown.language->name);
}

static void copy_sequence(LessonSession *session) {
    Text text = {0};
    sequence_diagram_mermaid(&session->playback.summary.sequence,
                             playback_world(&session->playback), &text);
    clipboard_write(text_string(&text));
    array_free(&text);
    overlay_notice(session->overlay, "The diagram is on the clipboard, as Mermaid text.");
}

static void open_link(LessonSession *session, Action action) {
    const Region *link = ui_find(session->ui, action);
    if (!link) {
        return;
    }
    if (browser_open(link->tip, NULL)) {
        overlay_notice(session->overlay, "Your browser is opening %s", link->tip);
    } else {
        clipboard_write(link->tip);
        overlay_notice(session->overlay, "No browser opened, so %s is on the clipboard.",
                       link->tip);
    }
}

static void show_next_tab(Playback *playback) {
    PanelTab tab = playback_tab(playback);
    if (tab) {
        do {
            tab = (tab + 1) % PANEL_TAB_COUNT;
        } while (!playback_offers_tab(playback, tab));
        playback->chosen_tab = tab;
    }
}

bool view_act(LessonSession *session, Action action) {
    Playback *playback = &session->playback;
    switch (action.verb) {
    case ACTION_SELECT:
    case ACTION_DESELECT:
        playback->selection = action.verb == ACTION_SELECT ? selection_of(action) : (Selection){0};
        playback->jump.active = false;
        session->ui->scrolls[SCROLL_INSPECTOR] = (Scroll){0};
        break;
    case ACTION_MAIN_VIEW:
        playback->main_view = (MainView)action.subject;
        playback->tab_size = TAB_PANEL_USUAL;
        break;
    case ACTION_STAGE_ZOOM:
        playback->zoom_steps =
            (int)CLAMP(playback->zoom_steps + action.subject, LEAST_ZOOM_STEPS, MAX_ZOOM_STEPS);
        break;
    case ACTION_TOGGLE_DETAILS:
        playback->tab_size =
            playback->tab_size == TAB_PANEL_CLOSED ? TAB_PANEL_USUAL : TAB_PANEL_CLOSED;
        break;
    case ACTION_PANEL_TAB:
        playback->chosen_tab = (PanelTab)action.subject;
        playback->tab_size = (TabPanelSize)action.detail;
        break;
    case ACTION_NEXT_PANEL_TAB:
        show_next_tab(playback);
        break;
    case ACTION_TAB_PANEL_SIZE:
        playback->tab_size = (TabPanelSize)action.subject;
        break;
    case ACTION_TEXT_PANEL_SIZE:
        playback->text_size = (TextPanelSize)CLAMP(playback->text_size + action.subject,
                                                   TEXT_PANEL_SMALL, TEXT_PANEL_LARGE);
        break;
    case ACTION_SCROLL_TO_ANSWERS:
        ui_scroll_by(session->ui, SCROLL_PAGE, session->ui->scrolls[SCROLL_PAGE].most);
        break;
    case ACTION_SHOW_MESSAGE_DIAGRAM:
        playback->chosen_tab = PANEL_TAB_SEQUENCE;
        playback->tab_size = TAB_PANEL_LARGE;
        break;
    case ACTION_OPEN_LINK:
        open_link(session, action);
        break;
    case ACTION_COPY_CODE:
        copy_code(session);
        break;
    case ACTION_COPY_MERMAID:
        copy_sequence(session);
        break;
    default:
        return false;
    }
    return true;
}
