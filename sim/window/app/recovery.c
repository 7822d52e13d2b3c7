#include "window/app/recovery.h"

#include "window/common/style.h"
#include "window/editor/action_groups.h"

#define WARNING_S 8.0

void app_poll_autosave(App *app) {
    Problems problems = {0};
    if (!autosave_poll(&app->editor->autosave, &problems) && !app->recovery.failure_reported) {
        app->recovery.failure_reported = true;
        overlay_notice(&app->overlay,
                       "acklab cannot keep a recovery copy in %s: %s. Save your work with Ctrl S.",
                       app->setup.data, problems_first(&problems));
        app->overlay.notice_s = WARNING_S;
    }
    problems_free(&problems);
}

void app_offer_recovery_if_due(App *app) {
    RecoveryOffer *recovery = &app->recovery;
    if (!recovery->offer_due || overlay_is_open(&app->overlay)) {
        return;
    }
    recovery->offer_due = false;
    recovered_work_list_find(&recovery->leftovers, app->setup.data);
    if (recovery->leftovers.list.count) {
        overlay_open_dialog(&app->overlay, DIALOG_RECOVERY, 0);
    }
}

void app_offer_recovery(App *app) {
    app->recovery.offer_due = true;
    app_offer_recovery_if_due(app);
}

/* The copy is read again, since another window may have used it after the offer was made. The new
 * document goes on writing to the same copy, so the work is on disk at every moment. */
void app_restore_copy(App *app, const char *path) {
    Arena arena = {0};
    RecoveryFile file = {0};
    Problems problems = {0};
    const RecoveredWork leftover = recovery_take(&file, path, &problems)
                                       ? recovered_work_read(&arena, path)
                                       : (RecoveredWork){.damage = problems_first(&problems)};
    if (leftover.damage) {
        recovery_release(&file);
        overlay_notice(&app->overlay, "This work cannot be restored. %s",
                       sentence_text(&app->ui, leftover.damage));
    } else {
        const UnsavedWork work = leftover.work;
        app_open_editor(app, document_restore(work.lesson, work.path, work.stamp), file);
        overlay_notice(&app->overlay, "Your work is restored. It is not saved yet.");
    }
    problems_free(&problems);
    arena_free(&arena);
}

static void discard_copy(App *app, RecoveredWork *leftover) {
    Problems problems = {0};
    if (!recovered_work_discard(leftover, &problems)) {
        overlay_notice(&app->overlay, "This copy cannot be removed: %s.",
                       problems_first(&problems));
        problems_free(&problems);
        return;
    }
    ARRAY_EACH (const RecoveredWork, other, &app->recovery.leftovers.list) {
        if (!other->discarded) {
            app->ui.focused = (Action){0};
            return;
        }
    }
    overlay_close(&app->overlay);
}

bool recovery_act(App *app, Action action) {
    RecoveredWork *leftovers = app->recovery.leftovers.list.items;
    switch (action.verb) {
    case ACTION_OFFER_RECOVERY:
        app_offer_recovery(app);
        if (!app->recovery.leftovers.list.count) {
            overlay_notice(&app->overlay, "There is no unsaved work to recover.");
        }
        return true;
    case ACTION_RESTORE_COPY:
        if (app->editor) {
            editor_ask_to_leave(app->editor, PENDING_RESTORE, leftovers[action.subject].path);
        } else {
            overlay_close(&app->overlay);
            app_restore_copy(app, leftovers[action.subject].path);
        }
        return true;
    case ACTION_DISCARD_COPY:
        discard_copy(app, &leftovers[action.subject]);
        return true;
    default:
        return false;
    }
}
