/* "Try to break it": starting the search, and putting a failing run on the stage. */
#include "window/break_panel.h"
#include "window/sandbox_state.h"

/* A fault that was added only to be watched is no part of the user's design. */
static void start(App *app) {
    Desk *desk = desk_of(app);
    if (desk->attempt.fault_remains) {
        sandbox_edit(app, break_without_replay(&desk->attempt, desk_arena(app), desk_json(app)),
                     "Remove the search's fault");
    }
    break_begin(&desk->attempt, desk_json(app));
    desk->tab = TAB_SEARCH;
    sandbox_deselect(app);
    sandbox_open_item(app, NO_ITEM);
}

static void play_from(App *app, Micros at_us) {
    const Bookmark bookmark = {at_us, 0};
    if (app->study.resuming) {
        app->study.bookmark = bookmark;
    } else {
        playhead_seek_bookmark(&app->theatre.playhead, bookmark);
        playhead_play(&app->theatre.playhead);
    }
}

/* One failing run replaces another, so that a single Undo leads back to the user's scenario. */
static void show_failure(App *app, uint32_t index) {
    Desk *desk = desk_of(app);
    BreakAttempt *attempt = &desk->attempt;
    const BreakRow *row = &attempt->rows.items[index];
    static const char EDIT[] = "Show a failing run";
    const char *last_edit = document_edit_toward(&desk->document, -1);
    if (attempt->replaying && last_edit && strcmp(last_edit, EDIT) == 0) {
        document_step(&desk->document, -1);
    }
    attempt->chosen = index;
    desk->comparing = COMPARING_NOTHING;
    if (sandbox_edit(app, break_with_replay(attempt, desk_arena(app), desk_json(app)), EDIT)) {
        play_from(app, row->fault_us);
    }
}

bool sandbox_break_act(App *app, Action action) {
    BreakAttempt *attempt = &desk_of(app)->attempt;
    if (action.verb == VERB_TRY_TO_BREAK && break_running(attempt)) {
        break_free(attempt);
    } else if (action.verb == VERB_TRY_TO_BREAK) {
        start(app);
    } else if (action.verb == VERB_SHOW_FAILURE) {
        show_failure(app, (uint32_t)action.subject);
    } else {
        return false;
    }
    return true;
}

void search_tab_draw(App *app, Rect *column) {
    break_result_draw(&app->ui, column, &desk_of(app)->attempt);
}
