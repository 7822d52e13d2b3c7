/* The sandbox's file: opening, importing and saving, and asking before work would be lost. */
#include <string.h>

#include "platform/file.h"
#include "platform/folders.h"
#include "window/sandbox_state.h"

enum {
    MOST_FILES_LISTED = 10
};

bool sandbox_suits(const Lesson *lesson) {
    return lesson_usable(lesson)
               ? !json_count(list_get(lesson->json, LIST_PAGES)) && !lesson->cases.count
               : lesson->json && is_definitions(lesson->json);
}

static Sentences keep_sentences(Arena *arena, Sentences sentences) {
    const char **kept = arena_new(arena, (sentences.count + 1) * sizeof *kept);
    for (uint32_t i = 0; i < sentences.count; i++) {
        kept[i] = arena_string(arena, sentences.items[i]);
    }
    return (Sentences){kept, sentences.count};
}

static void import(App *app, const Json *definitions) {
    Arena scratch = {0};
    Problems problems = {0};
    Import made;
    if (definitions_import(&(Reader){&scratch, &problems, NULL}, definitions, NULL, &made)) {
        sandbox_open(app, made.lesson, NULL);
        Arena *arena = desk_arena(app);
        desk_of(app)->import =
            (Import){NULL, arena_string(arena, made.vhost), arena_string(arena, made.summary),
                     keep_sentences(arena, made.left_out), keep_sentences(arena, made.traps)};
        overlay_open_dialog(app, DIALOG_IMPORT, 0);
    } else {
        overlay_problems(app, "This export cannot be imported", &problems);
    }
    problems_free(&problems);
    arena_free(&scratch);
}

void sandbox_open_lesson(App *app, const Lesson *lesson) {
    if (lesson_usable(lesson)) {
        sandbox_open(app, lesson->json, lesson->path);
    } else if (sandbox_suits(lesson)) {
        import(app, lesson->json);
    } else {
        overlay_problems(app, "This lesson cannot be opened", &lesson->problems);
    }
}

static void draw_sentences(Ui *ui, Rect *column, Color color, const char *heading,
                           Sentences sentences) {
    heading_draw(ui, column, color, heading);
    column_text(ui, column, pen_dim(ui, 14), sentences.count ? "" : "None.", 6);
    for (uint32_t i = 0; i < sentences.count; i++) {
        Rect line = *column;
        canvas_fill(&ui->canvas, (Rect){cut_left(&line, 16).x + 2, line.y + 8, 5, 5}, 2.5F, color);
        cut_top(column, paragraph_draw(ui, line, pen_text(ui, 14), sentences.items[i]) + 6);
    }
    cut_top(column, 8);
}

float sandbox_import_draw(App *app, Rect rect) {
    Ui *ui = &app->ui;
    const Import *made = &desk_of(app)->import;
    const float top = rect.y;
    column_text(ui, &rect, pen_text(ui, 15),
                ui_format(ui, "%s from vhost \"%s\", with a publisher and a consumer added.",
                          made->summary, made->vhost),
                12);
    draw_sentences(ui, &rect, ui->palette->warning, "Traps", made->traps);
    draw_sentences(ui, &rect, ui->palette->info, "Left out", made->left_out);
    return rect.y - top;
}

static void open_now(App *app, const char *path) {
    path = ui_format(&app->ui, "%s", path);
    if (path_kind(path) == PATH_FOLDER) {
        sandbox_close(app);
        app_open_path(app, path);
        return;
    }
    Lesson *lesson = lesson_load(path, NULL);
    sandbox_open_lesson(app, lesson);
    lesson_free(lesson);
}

static void await_save(App *app) {
    overlay_ask(app, DIALOG_SAVING,
                ui_format(&app->ui,
                          "Your edits are in %s, but its recorded answers are still catching up "
                          "with them.",
                          path_name(desk_of(app)->document.path)));
}

static void replace_now(App *app, Verb verb, const char *path) {
    overlay_close(app);
    (verb == VERB_RESTORE ? recovery_restore : open_now)(app, path);
}

/* The work is saved or discarded by now. If it stays open after all, it gets a new copy. */
void proceed_now(App *app) {
    Desk *desk = desk_of(app);
    overlay_close(app);
    autosave_set(&desk->autosave, (UnsavedWork){0});
    if (desk->pending == VERB_QUIT) {
        app->quitting = true;
    } else if (desk->pending == VERB_HOME) {
        sandbox_close(app);
    } else if (desk->pending) {
        replace_now(app, desk->pending, desk->pending_path);
    }
}

static void proceed(App *app) {
    const Desk *desk = desk_of(app);
    (desk->pending && desk->document.saved_loose ? await_save : proceed_now)(app);
}

static void proceed_when_safe(App *app, Verb verb) {
    Desk *desk = desk_of(app);
    desk->pending = verb;
    if (!document_unsaved(&desk->document)) {
        proceed(app);
        return;
    }
    const char *path = desk->document.path;
    overlay_ask(app, DIALOG_UNSAVED,
                path ? ui_format(&app->ui, "This version is not saved in %s.", path)
                     : "What you have done in the sandbox is not in any file yet.");
    app->ui.focused = action_of(VERB_SAVE, 1);
}

void sandbox_replace(App *app, Verb verb, const char *path) {
    if (!app->sandbox) {
        replace_now(app, verb, path);
        return;
    }
    desk_of(app)->pending_path = arena_string(desk_arena(app), path);
    proceed_when_safe(app, verb);
}

void sandbox_open_path(App *app, const char *path) {
    sandbox_replace(app, VERB_OPEN_TYPED, path);
}

/* That of the open file, or else the working one. */
static const char *near_folder(App *app) {
    const char *path = app->sandbox ? desk_of(app)->document.path : NULL;
    return path ? ui_format(&app->ui, "%.*s", (int)(path_name(path) - path), path)
                : path_join(&app->ui.frame, path_resolved(&app->ui.frame, "."), "");
}

static void ask_where(App *app, const char *path) {
    overlay_prompt(app, "Save as a lesson file",
                   "The file to write. acklab asks before it replaces one.", path,
                   action_of(VERB_SAVE_TYPED, 0));
}

static bool is_own_file(App *app, const char *path) {
    const char *own = desk_of(app)->document.path;
    return own && strcmp(own, path_resolved(&app->ui.frame, path)) == 0;
}

/* A document has one file, so the last is finished before it takes another. */
static void write_file(App *app) {
    Desk *desk = desk_of(app);
    if (!is_own_file(app, desk->save_path)) {
        save_finish(app);
    }
    const char *failure = document_save(&desk->document, desk->save_path);
    if (failure) {
        failure = ui_format(&app->ui, "Cannot write it: %s. Your work is still here.", failure);
        ask_where(app, desk->save_path);
        overlay_complain(app, failure);
        return;
    }
    desk->noticed = desk->document.stamp;
    text_clear(&app->study.reload_error);
    app->shelves_read = app->shelves_read && app->sandbox->origin.study.player;
    overlay_notice(app, "Saved %s", desk->document.path);
    check_begin(app, CHECKING_SAVED);
    proceed(app);
}

static void save_to(App *app, const char *path) {
    Desk *desk = desk_of(app);
    desk->save_path = arena_string(desk_arena(app), path);
    if (is_own_file(app, path) && !document_unsaved(&desk->document)) {
        overlay_notice(app, "There are no changes to save in %s.", path_name(path));
        check_begin(app, CHECKING_SAVED);
        proceed(app);
    } else if (path_kind(path) == PATH_FILE && document_would_overwrite(&desk->document, path)) {
        const bool changed = is_own_file(app, path);
        overlay_ask(app, DIALOG_REPLACE,
                    ui_format(&app->ui, "%s %s. What it holds now would be lost.", path,
                              changed ? "has changed since it was opened" : "already exists"));
    } else {
        write_file(app);
    }
}

/* A shell would expand the tilde, so people type it. */
static const char *typed_path(App *app) {
    const char *typed = overlay_answer(app);
    const char *home = home_folder();
    const bool in_home = home && starts_with(typed, "~/");
    return ui_format(&app->ui, "%s%s", in_home ? home : "", typed + in_home);
}

static void save_typed(App *app) {
    const char *path = typed_path(app);
    if (!*path_name(path) || path_kind(path) == PATH_FOLDER) {
        overlay_complain(app, "Give a file's name, such as my-lesson.json.");
    } else {
        save_to(app, is_lesson_path(path) ? path : ui_format(&app->ui, "%s.json", path));
    }
}

static void open_typed(App *app) {
    const char *path = typed_path(app);
    if (path_kind(path) == PATH_FILE) {
        sandbox_open_path(app, path);
    } else {
        overlay_complain(app, path_kind(path) == PATH_FOLDER
                                  ? "That is a folder; name a file in it."
                                  : "There is no such file.");
    }
}

static void save(App *app, bool anew) {
    Document *document = &desk_of(app)->document;
    if (document->path && !anew) {
        save_to(app, document->path);
    } else {
        ask_where(app, document_fresh_path(document, near_folder(app)));
    }
}

static bool act_on_own_file(App *app, Action action) {
    switch (action.verb) {
    case VERB_QUIT:
        proceed_when_safe(app, VERB_QUIT);
        return true;
    case VERB_HOME:
        if (app->sandbox->trying) {
            return false;
        }
        proceed_when_safe(app, VERB_HOME);
        return true;
    case VERB_SAVE:
    case VERB_SAVE_AS:
        save(app, action.verb == VERB_SAVE_AS);
        return true;
    case VERB_SAVE_TYPED:
        save_typed(app);
        return true;
    case VERB_REPLACE:
        write_file(app);
        return true;
    case VERB_DISCARD:
        proceed(app);
        return true;
    case VERB_STOP_WAITING:
        proceed_now(app);
        return true;
    default:
        return false;
    }
}

static Paths files_near(App *app) {
    Paths entries;
    folder_list(&app->ui.frame, near_folder(app), &entries, NULL);
    return entries;
}

bool sandbox_file_act(App *app, Action action) {
    if (action.verb == VERB_ASK_OPEN) {
        overlay_prompt(app, "Open in the sandbox",
                       "A lesson file, or a RabbitMQ definitions export.", near_folder(app),
                       action_of(VERB_OPEN_TYPED, 0));
        textbox_key(&app->overlay.answer, (SDL_Keysym){.sym = SDLK_END});
    } else if (action.verb == VERB_OPEN_TYPED) {
        open_typed(app);
    } else if (action.verb == VERB_OPEN_LISTED) {
        const char *name = ui_find(&app->ui, action)->label;
        sandbox_open_path(app, path_join(&app->ui.frame, near_folder(app), name));
    } else {
        return app->sandbox && act_on_own_file(app, action);
    }
    return true;
}

void sandbox_file_menu(App *app, MenuItems *items) {
    array_push(items, (MenuItem){"Save", "Ctrl S", action_of(VERB_SAVE, 2), false});
    array_push(items, (MenuItem){"Save as…", "Ctrl Shift S", action_of(VERB_SAVE_AS, 0), false});
    array_push(items, (MenuItem){"Open…", "Ctrl O", action_of(VERB_ASK_OPEN, 0), false});
    array_push(items, (MenuItem){.label = "Recover unsaved work…",
                                 .action = action_of(VERB_OFFER_RECOVERY, 0)});
    const Paths entries = files_near(app);
    for (uint32_t i = 0, listed = 0; i < entries.count && listed < MOST_FILES_LISTED; i++) {
        if (!is_lesson_path(entries.items[i])) {
            continue;
        }
        if (listed++ == 0) {
            array_push(items, (MenuItem){.label = "Open from this folder"});
        }
        array_push(items, (MenuItem){.label = path_name(entries.items[i]),
                                     .action = action_of(VERB_OPEN_LISTED, i)});
    }
}
