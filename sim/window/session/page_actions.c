/* The actions that answer a question, edit a challenge, and turn the pages. */
#include "base/memory.h"
#include "window/common/scroll_area.h"
#include "window/session/session.h"

/* Each of these actions is one command to the player. */
static const struct {
    ActionKind verb;
    PlayerCommandKind kind;
} COMMANDS[] = {
    {ACTION_GO_BACK, COMMAND_GO_BACK},      {ACTION_OPEN_PAGE, COMMAND_OPEN_PAGE},
    {ACTION_CHOOSE_OPTION, COMMAND_CHOOSE}, {ACTION_SET_VERSION, COMMAND_SET_VERSION},
    {ACTION_SET_CHOICE, COMMAND_SET},       {ACTION_ADD_STEP, COMMAND_ADD_STEP},
    {ACTION_MOVE_STEP, COMMAND_MOVE_STEP},  {ACTION_REMOVE_STEP, COMMAND_REMOVE_STEP},
    {ACTION_DRAG_STEP, COMMAND_MOVE_STEP},  {ACTION_HINT, COMMAND_HINT},
    {ACTION_REPLAY_TRIAL, COMMAND_REPLAY},  {ACTION_UNDO_FAULTS, COMMAND_DROP_FORK},
};

static void go_on(LessonSession *session) {
    if (session->playback.player_view->finished) {
        session_close(session);
        return;
    }
    session->playback.selection = (Selection){0};
    if (session->playback.player_view->phase == PHASE_WATCHING) {
        playback_show_key(&session->playback);
        return;
    }
    session_do(session, (PlayerCommand){.kind = COMMAND_CONTINUE});
    if (session->playback.player_view->finished) {
        playhead_pause(&session->playback.playhead);
        scroll_side_panel_to_top(session->ui);
        session->ui->focused = (Action){0};
    }
}

bool page_act(LessonSession *session, Action action) {
    if (action.verb == ACTION_GO_ON) {
        go_on(session);
        return true;
    }
    if (action.verb == ACTION_GO_BACK && session->playback.player_view->finished) {
        action = action_of(ACTION_OPEN_PAGE, session->playback.player_view->page_index);
    }
    if (action.verb == ACTION_TYPE_DIGIT) {
        session_type_number(session, (char[]){(char)action.subject, 0});
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (action.verb == (int)COMMANDS[i].verb) {
            session_do(session, (PlayerCommand){.kind = COMMANDS[i].kind,
                                                .index = (uint32_t)action.subject,
                                                .to = (uint32_t)action.detail});
            return true;
        }
    }
    return false;
}
