#include "window/editor/editor.h"

#include <stdlib.h>

#include "base/memory.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"

static const Json *lesson_without_pages(Editor *editor) {
    const char *title = json_get_text(editor_json(editor), "title");
    return record_scenario_only(editor_arena(editor), title ? title : "Sandbox",
                                editor_scenario(editor));
}

static LessonSession session_like(const LessonSession *other, PlaybackPurpose purpose) {
    return (LessonSession){other->ui, other->overlay,
                           .playback = {purpose, .playhead.speed = other->playback.playhead.speed}};
}

/* The session takes over the lesson. */
static void begin_session(Editor *editor, LessonSession *session, Lesson *lesson) {
    session_begin(session, player_new(lesson, editor->progress, 0, (*editor->next_seed)++), lesson);
    session->owned = lesson;
}

Editor *editor_new(const LessonSession *before, uint64_t *next_seed, Document document,
                   Autosave autosave) {
    Editor *editor = memory_new(sizeof *editor);
    *editor = (Editor){before->ui,
                       before->overlay,
                       .document = document,
                       .autosave = autosave,
                       .preview = session_like(before, PLAYBACK_PREVIEW),
                       .progress = progress_open(NULL),
                       .form.item = NO_ITEM};
    editor->next_seed = next_seed;
    editor->file.seen_stamp = editor->document.stamp;
    editor->previewed = lesson_without_pages(editor);
    begin_session(editor, &editor->preview, lesson_from_json("Sandbox", editor->previewed));
    editor->generation = editor->preview.playback.generation;
    editor_sync(editor);
    return editor;
}

void pending_page_free(PendingPage *page) {
    prepared_page_free(page->last);
    lesson_free(page->lesson);
    *page = (PendingPage){0};
}

void editor_free(Editor *editor) {
    session_close(&editor->tryout);
    session_close(&editor->preview);
    sweep_free(&editor->variations.sweep);
    break_search_free(&editor->search);
    document_check_free(&editor->check.document_check);
    pending_page_free(&editor->new_page);
    form_free(&editor->form.fields);
    autosave_close(&editor->autosave);
    document_free(&editor->document);
    progress_free(editor->progress);
    free(editor);
}

void editor_begin_tryout(Editor *editor) {
    playhead_stop(&editor->preview.playback.playhead);
    progress_reset(editor->progress);
    editor->trying = true;
    editor->tryout = session_like(&editor->preview, PLAYBACK_TRYOUT);
    begin_session(editor, &editor->tryout, document_lesson(&editor->document, editor_json(editor)));
}

static LessonItem client_item(const Editor *editor, ClientId client) {
    const Scenario *scenario = playback_scenario(&editor->preview.playback);
    if (client.index >= client_count(scenario)) {
        return NO_ITEM;
    }
    const ClientTarget target = client_target(scenario, client);
    return target.kind == CLIENT_PUBLISHER
               ? item_named(editor_json(editor), LIST_PUBLISHERS, target.name)
               : item_named(editor_json(editor), LIST_CONSUMERS,
                            scenario->instances.items[target.first].spec->client.name);
}

bool editor_selected_item(const Editor *editor, LessonItem *item) {
    const Selection selection = editor->preview.playback.selection;
    const uint32_t index = (uint32_t)selection.index;
    *item = NO_ITEM;
    if (!selection.kind || selection.run_index >= editor->preview.playback.playhead.track_count) {
        return false;
    }
    const Layout *layout = &editor->preview.playback.scenes[selection.run_index].layout;
    const Scenario *scenario = playback_scenario(&editor->preview.playback);
    if (selection.kind == SELECT_CLIENT || selection.kind == SELECT_CONSUMER_GROUP) {
        *item = client_item(editor, (ClientId){index});
    } else if (selection.kind == SELECT_QUEUE && index < scenario->queues.count) {
        *item = item_named(editor_json(editor), LIST_QUEUES, scenario->queues.items[index].queue);
    } else if (selection.kind == SELECT_EXCHANGE && index < layout->nodes.count) {
        *item = item_named(editor_json(editor), LIST_EXCHANGES, layout->nodes.items[index].name);
    }
    return item->list != LIST_COUNT || selection.kind == SELECT_BROKER;
}

static void open_item(Editor *editor, LessonItem item) {
    const bool opens = item.list != LIST_COUNT;
    if (editor->ui->focused.verb && !editor->preview.playback.selection.kind &&
        opens != (editor->form.item.list != LIST_COUNT)) {
        /* The control that had the keyboard's focus is about to disappear. */
        editor->ui->focused =
            opens ? action_of(ACTION_OPEN_ITEM, LIST_COUNT)
                  : action_with(ACTION_OPEN_ITEM, editor->form.item.list, editor->form.item.index);
    }
    editor->form.item = item;
    editor->form.open_step = editor->form.expanded = NULL;
    scroll_side_panel_to_top(editor->ui);
}

void editor_show_in_panel(Editor *editor, EditorTab tab, LessonItem item) {
    editor->form.tab = tab;
    editor->form.selection = editor->preview.playback.selection = (Selection){0};
    open_item(editor, item);
}

/* A card stays selected through an edit, if the same selection still means the same thing. */
static void keep_selection(Editor *editor, Selection selection) {
    LessonItem item;
    editor->preview.playback.selection = selection;
    if (!editor_selected_item(editor, &item) || item.list != editor->form.item.list ||
        item.index != editor->form.item.index) {
        editor->preview.playback.selection = (Selection){0};
    }
    editor->form.selection = editor->preview.playback.selection;
}

/* A comparison that can no longer be run ends here. */
static const Json *lesson_to_preview(Editor *editor) {
    Variations *variations = &editor->variations;
    const Json *bare = lesson_without_pages(editor);
    Problems problems = {0};
    const Json *json = variations->compare_mode
                           ? variations_comparison(variations, &editor->document, bare, &problems)
                           : bare;
    if (!json) {
        variations->compare_mode = COMPARE_NOTHING;
        overlay_notice(editor->overlay, "The comparison has ended: %s.", problems_first(&problems));
    }
    problems_free(&problems);
    return json ? json : bare;
}

void editor_update_preview(Editor *editor) {
    const Json *wanted = lesson_to_preview(editor);
    if (!json_equal(wanted, editor->previewed)) {
        const Selection selection = editor->preview.playback.selection;
        editor->previewed = wanted;
        session_replace_lesson(&editor->preview, lesson_from_json("Sandbox", wanted));
        editor->generation = editor->preview.playback.generation;
        keep_selection(editor, selection);
        editor_restart_sweep(editor);
    }
    if (!item_get(editor_json(editor), editor->form.item)) {
        editor->form.item = NO_ITEM;
    }
}

void editor_refuse(Editor *editor, const char *reason) {
    if (editor->overlay->dialog == DIALOG_PROMPT) {
        overlay_show_error(editor->overlay, sentence_text(editor->ui, reason));
    } else {
        editor->refusal = arena_string(editor_arena(editor), reason);
    }
}

static bool commit_or_refuse(Editor *editor, const Json *lesson, const char *what) {
    Problems problems = {0};
    const bool committed = document_commit(&editor->document, lesson,
                                           arena_string(editor_arena(editor), what), &problems);
    if (!committed) {
        editor_refuse(editor, problems_first(&problems));
    }
    problems_free(&problems);
    return committed;
}

bool editor_commit(Editor *editor, const Json *lesson, const char *what) {
    if (!commit_or_refuse(editor, lesson, what)) {
        return false;
    }
    overlay_close(editor->overlay);
    editor_update_preview(editor);
    return true;
}

/* The player keeps the fork, so that the run without it stays on the chart. */
static void record_fork(Editor *editor) {
    const PlayerView *view = editor->preview.playback.player_view;
    const Json *recorded =
        record_faults(editor_arena(editor), editor_json(editor), view->runs.items);
    editor->generation = view->generation;
    const bool committed = commit_or_refuse(
        editor, recorded, view->original ? "Add a fault" : "Remove the experiment");
    editor->previewed = committed ? lesson_without_pages(editor) : NULL;
    editor->manual.frame_moved = true;
    editor_update_preview(editor);
    editor_restart_sweep(editor);
}

static void build_form(Editor *editor) {
    Arena arena = {0};
    const bool of_lesson = editor->form.tab == TAB_LESSON && !editor->form.selection.kind;
    const JsonPath *object = editor->form.item.list != LIST_COUNT
                                 ? item_json_path(&arena, editor->form.item)
                             : of_lesson ? &LESSON_ROOT_PATH
                                         : json_path_member(&arena, &LESSON_ROOT_PATH, "scenario");
    form_build(&editor->form.fields, editor_json(editor), object, editor->form.expanded,
               editor->form.open_step);
    arena_free(&arena);
}

static void follow_preview(Editor *editor) {
    Playback *playback = &editor->preview.playback;
    if (playback->generation != editor->generation) {
        record_fork(editor);
    }
    if (!selection_equal(playback->selection, editor->form.selection)) {
        LessonItem item;
        editor_selected_item(editor, &item);
        open_item(editor, item);
        editor->form.selection = playback->selection;
    }
    break_search_follow(&editor->search, editor_json(editor));
    manual_consumer_track(&editor->manual, playback);
    build_form(editor);
}

void editor_sync(Editor *editor) {
    if (!overlay_is_open(editor->overlay)) {
        editor->pending.kind = PENDING_NOTHING;
    }
    if (editor->pending.kind != PENDING_ADD_PAGE) {
        pending_page_free(&editor->new_page);
    }
    if (editor->trying && !editor->tryout.player) {
        editor->trying = false;
        scroll_side_panel_to_top(editor->ui);
    }
    if (!editor->trying) {
        follow_preview(editor);
    }
    autosave_set(&editor->autosave, unsaved_work(&editor->document));
}

void editor_restart_sweep(Editor *editor) {
    Sweep *sweep = &editor->variations.sweep;
    sweep_free(sweep);
    if (editor->variations.sweeping) {
        sweep_begin(sweep, &editor->variations.setting.plan, editor_scenario(editor));
    }
    player_show_plot(editor->preview.player, sweep->plot.point_count ? &sweep->plot : NULL);
    playback_sync(&editor->preview.playback, player_view(editor->preview.player));
}
