/* The sandbox's long work, in slices: the sweep, the search, recorded answers and the check. */
#include "platform/process.h"
#include "window/sandbox_state.h"

enum {
    SWEEP_BUDGET = 30000, /* events a tick, as are the others */
    WORK_BUDGET = 40000,
    SEARCH_BUDGET = 10000,
};

static void check_some(App *app, Budget *budget) {
    Desk *desk = desk_of(app);
    Document *document = &desk->document;
    const bool saved = desk->checking == CHECKING_SAVED;
    const Json *state = saved ? document->baseline : desk->tried;
    if (document->saved_loose || !checkup_run_some(&desk->checkup, document, state, budget)) {
        return;
    }
    desk->checking = CHECKING_NOTHING;
    if (desk->checkup.objection && saved) {
        overlay_notice(app, "Saved %s, but it does not pass acklab check", document->path);
    } else if (desk->checkup.objection) {
        overlay_notice(app, "%s", sentence_text(&app->ui, desk->checkup.objection));
    }
}

void check_begin(App *app, Checking why) {
    desk_of(app)->checking = why;
    desk_of(app)->tried = desk_json(app);
    check_some(app, &(Budget){QUICK_WORK_EVENTS});
}

static void tie_some(App *app, Budget *budget) {
    Desk *desk = desk_of(app);
    Document *document = &desk->document;
    const Json *before = desk_json(app);
    const uint64_t stamp = document->stamp;
    const char *failure = document_tie_some(document, budget);
    desk->noticed = document->stamp == stamp ? desk->noticed : document->stamp;
    if (failure) {
        desk->checking = CHECKING_NOTHING;
        overlay_notice(app, "The new answers are not saved in %s: %s", document->path, failure);
    }
    if (failure && app->overlay.dialog == DIALOG_SAVING) {
        overlay_close(app);
    }
    if (failure || desk_json(app) != before) {
        sandbox_follow(app);
    }
}

void save_finish(App *app) {
    while (desk_of(app)->document.saved_loose && !signal_received()) {
        tie_some(app, &(Budget){WORK_BUDGET});
    }
}

static void release_what_waits(App *app) {
    const Desk *desk = desk_of(app);
    if (app->overlay.dialog == DIALOG_SAVING && !desk->document.saved_loose) {
        proceed_now(app);
        sandbox_follow(app);
    } else if (desk->pending == VERB_TRY_LESSON && !document_tying(&desk->document)) {
        lesson_try(app);
        sandbox_follow(app);
    }
}

void sandbox_work_some(App *app) {
    if (!app->sandbox) {
        return;
    }
    Desk *desk = desk_of(app);
    Budget budget = {WORK_BUDGET};
    recovery_poll(app);
    if (sandbox_shows(app)) {
        sweep_run_some(&desk->sweep, &(Budget){SWEEP_BUDGET});
        break_run_some(&desk->attempt, &(Budget){SEARCH_BUDGET});
    }
    if (desk->pending == VERB_RECORD_PAGE) {
        if (recording_run_some(app, &budget)) {
            sandbox_follow(app);
        }
    } else if (document_tying(&desk->document)) {
        tie_some(app, &budget);
    } else if (desk->checking) {
        check_some(app, &budget);
    }
    release_what_waits(app);
}

bool sandbox_working(const App *app) {
    if (!app->sandbox) {
        return false;
    }
    const Desk *desk = desk_of(app);
    return (sandbox_shows(app) && (sweep_running(&desk->sweep) || break_running(&desk->attempt))) ||
           desk->recording.lesson || document_tying(&desk->document) || desk->checking ||
           autosave_busy(&desk->autosave);
}

const char *work_text(const App *app, float *share) {
    const Desk *desk = desk_of(app);
    if (desk->recording.last) {
        *share = (float)runs_share(&desk->recording.last->runs);
        return "Running the pages so far…";
    }
    if (document_tying(&desk->document)) {
        *share = (float)document_tying_share(&desk->document);
        return "Updating the recorded answers…";
    }
    *share = desk->checkup.prover ? (float)prover_share(desk->checkup.prover) : 0;
    return desk->checking ? "Running acklab check…" : NULL;
}

float sandbox_wait_draw(App *app, Rect rect) {
    Ui *ui = &app->ui;
    const float top = rect.y;
    float share = 0;
    work_text(app, &share);
    column_text(ui, &rect, pen_text(ui, 15), text_string(&app->overlay.body), 16);
    meter_draw(ui, cut_top(&rect, 6), share, ui->palette->line, ui->palette->action);
    return rect.y - top;
}
