/* The actions that choose what is shown, and that copy it. */
#include "base/min_max.h"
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
    overlay_notice(session->overlay, "Copied the %s code",
                   session->playback.code.shown.language->name);
}

static void copy_sequence(LessonSession *session) {
    Text text = {0};
    sequence_diagram_mermaid(&session->playback.summary.sequence,
                             playback_world(&session->playback), &text);
    clipboard_write(text_string(&text));
    array_free(&text);
    overlay_notice(session->overlay, "Copied the diagram as Mermaid text");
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
        break;
    case ACTION_STAGE_ZOOM:
        playback->zoom_steps =
            (int)CLAMP(playback->zoom_steps + action.subject, LEAST_ZOOM_STEPS, MAX_ZOOM_STEPS);
        break;
    case ACTION_TOGGLE_DETAILS:
        playback->details_hidden = !playback->details_hidden;
        break;
    case ACTION_LOG_TAB:
        playback->log_tab = (LogTab)action.subject;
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
