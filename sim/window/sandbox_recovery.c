/* Keeping the sandbox's unsaved work, and the dialog that offers it back. */
#include "platform/file.h"
#include "window/sandbox_state.h"

#define WARNING_S 8.0

void recovery_follow(App *app) {
    Desk *desk = desk_of(app);
    if (!app->quitting) {
        autosave_set(&desk->autosave, unsaved_work(&desk->document));
    }
}

void recovery_poll(App *app) {
    Problems problems = {0};
    if (!autosave_poll(&desk_of(app)->autosave, &problems) && !app->recovery.failure_reported) {
        app->recovery.failure_reported = true;
        overlay_notice(app,
                       "acklab cannot keep a recovery copy in %s: %s. Save your work with Ctrl S.",
                       app->setup.data, problems_first(&problems));
        app->overlay.notice_s = WARNING_S;
    }
    problems_free(&problems);
}

void sandbox_flush(App *app) {
    if (app->sandbox) {
        autosave_flush(&desk_of(app)->autosave);
    }
}

void recovery_offer_if_due(App *app) {
    Recovery *recovery = &app->recovery;
    if (!recovery->offer_due || overlay_is_open(&app->overlay)) {
        return;
    }
    recovery->offer_due = false;
    leftovers_find(&recovery->leftovers, app->setup.data);
    if (recovery->leftovers.list.count) {
        overlay_open_dialog(app, DIALOG_RECOVERY, 0);
    }
}

void sandbox_offer_recovery(App *app) {
    app->recovery.offer_due = true;
    recovery_offer_if_due(app);
}

/* The copy is read again, since another window may have used it after the offer was made. The new
 * document goes on writing to the same copy, so the work is on disk at every moment. */
void recovery_restore(App *app, const char *path) {
    Arena arena = {0};
    RecoveryFile file = {0};
    Problems problems = {0};
    const Leftover leftover = recovery_take(&file, path, &problems)
                                  ? leftover_read(&arena, path)
                                  : (Leftover){.damage = problems_first(&problems)};
    if (leftover.damage) {
        recovery_release(&file);
        overlay_notice(app, "This work cannot be restored. %s",
                       sentence_text(&app->ui, leftover.damage));
    } else {
        const UnsavedWork work = leftover.work;
        sandbox_open_document(app, document_restore(work.lesson, work.path, work.stamp), file);
        overlay_notice(app, "Your work is restored. It is not saved yet.");
    }
    problems_free(&problems);
    arena_free(&arena);
}

static void discard(App *app, Leftover *leftover) {
    Problems problems = {0};
    if (!leftover_discard(leftover, &problems)) {
        overlay_notice(app, "This copy cannot be removed: %s.", problems_first(&problems));
        problems_free(&problems);
        return;
    }
    ARRAY_EACH (const Leftover, other, &app->recovery.leftovers.list) {
        if (!other->discarded) {
            app->ui.focused = (Action){0};
            return;
        }
    }
    overlay_close(app);
}

bool sandbox_recovery_act(App *app, Action action) {
    Leftover *leftovers = app->recovery.leftovers.list.items;
    switch (action.verb) {
    case VERB_OFFER_RECOVERY:
        sandbox_offer_recovery(app);
        if (!app->recovery.leftovers.list.count) {
            overlay_notice(app, "There is no unsaved work to recover.");
        }
        return true;
    case VERB_RESTORE:
        sandbox_replace(app, VERB_RESTORE, leftovers[action.subject].path);
        return true;
    case VERB_DISCARD_COPY:
        discard(app, &leftovers[action.subject]);
        return true;
    default:
        return false;
    }
}

static const char *origin_text(Ui *ui, const Leftover *leftover) {
    if (leftover->damage) {
        return ui_format(ui, "acklab cannot read it, and has left it in %s.", leftover->path);
    }
    return leftover->work.path
               ? ui_format(ui, "You last edited it on %s. Its file is %s.", leftover->time,
                           leftover->work.path)
               : ui_format(ui, "You last edited it on %s. It has no file yet.", leftover->time);
}

/* A discarded copy keeps its place, so that a double click cannot discard the next one. */
static void draw_leftover(Ui *ui, Rect *column, const Leftover *leftover, uint32_t index) {
    canvas_fill(&ui->canvas, cut_top(column, 1), 0, ui->palette->line);
    cut_top(column, 12);
    Rect row = cut_top(column, 34);
    if (leftover->discarded) {
        label_draw(ui, cut_right(&row, 100), ALIGN_RIGHT, pen_dim(ui, 14), "Discarded");
    } else {
        Rect buttons = cut_right(&row, 190);
        cut_left(&buttons, 10);
        button_draw(ui, cut_left(&buttons, 86),
                    &(Button){BUTTON_PRIMARY, "Restore", .action = action_of(VERB_RESTORE, index),
                              .disabled = leftover->damage != NULL});
        button_draw(ui, cut_right(&buttons, 86),
                    &(Button){.label = "Discard", .action = action_of(VERB_DISCARD_COPY, index)});
    }
    label_draw(ui, row, ALIGN_LEFT, pen_bold(ui, 15),
               leftover->damage ? "A damaged copy" : leftover->title);
    cut_top(column, 4);
    column_text(ui, column, pen_dim(ui, 13.5F), origin_text(ui, leftover), 4);
    if (leftover->damage || leftover->file_changed) {
        column_text(ui, column, (Pen){FACE_REGULAR, 13.5F, ui->palette->warning},
                    leftover->damage ? sentence_text(ui, leftover->damage)
                                     : "That file has changed or gone since then. Restoring does "
                                       "not write to it.",
                    4);
    }
    cut_top(column, 8);
}

float leftovers_draw(Ui *ui, Rect rect, const Leftovers *leftovers) {
    const float top = rect.y;
    column_text(ui, &rect, pen_text(ui, 15),
                "acklab ended before this sandbox work was saved. If you close this message, the "
                "work is kept, and the next start offers it again.",
                14);
    for (uint32_t i = 0; i < leftovers->list.count; i++) {
        draw_leftover(ui, &rect, &leftovers->list.items[i], i);
    }
    return rect.y - top;
}
