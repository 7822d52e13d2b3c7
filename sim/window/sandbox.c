#include "base/memory.h"
#include "platform/file.h"
#include "window/sandbox_state.h"

bool sandbox_shows(const App *app) {
    return app->sandbox && !app->sandbox->trying;
}

static Stash put_aside(App *app) {
    playhead_halt(&app->theatre.playhead);
    const Stash stash = {app->study, app->theatre};
    app->study = (Study){0};
    app->theatre = (Theatre){.playhead.speed = stash.theatre.playhead.speed};
    return stash;
}

static void take_up(App *app, const Stash *stash) {
    study_close(app);
    app->study = stash->study;
    app->theatre = stash->theatre;
    app->ui.scrolls[AREA_PAGE] = app->ui.scrolls[AREA_INSPECTOR] = (Scroll){0};
}

static void stop_trying(App *app) {
    if (app->sandbox->trying) {
        take_up(app, &app->sandbox->resting);
        app->sandbox->trying = false;
    }
}

static void clear_desk(App *app) {
    Desk *desk = desk_of(app);
    stop_trying(app);
    study_close(app);
    sweep_free(&desk->sweep);
    break_free(&desk->attempt);
    checkup_free(&desk->checkup);
    recording_free(&desk->recording);
    form_free(&desk->form);
    autosave_close(&desk->autosave);
    document_free(&desk->document);
}

void sandbox_close(App *app) {
    if (app->sandbox) {
        clear_desk(app);
        take_up(app, &app->sandbox->origin);
        progress_free(app->sandbox->progress);
        free(app->sandbox);
        app->sandbox = NULL;
    }
}

static void play(App *app, Lesson *lesson) {
    study_begin(app, player_new(lesson, app->sandbox->progress, 0, app->setup.seed++), lesson);
    app->study.owned = lesson;
}

static const Json *bare_lesson(const App *app) {
    const char *title = json_get_text(desk_json(app), "title");
    return record_bare(desk_arena(app), title ? title : "Sandbox", desk_scenario(app));
}

void sandbox_open_document(App *app, Document document, RecoveryFile copy) {
    if (app->sandbox) {
        clear_desk(app);
    } else {
        app->sandbox = memory_new(sizeof *app->sandbox);
        app->sandbox->progress = progress_open(NULL);
        app->sandbox->origin = put_aside(app);
    }
    Desk *desk = desk_of(app);
    *desk = (Desk){document, .noticed = document.stamp, .item = NO_ITEM};
    desk->autosave = (Autosave){.data = app->setup.data, .file = copy};
    desk->shown = bare_lesson(app);
    play(app, lesson_from_json("Sandbox", desk->shown));
    desk->generation = study_view(app)->generation;
    sandbox_follow(app);
}

void sandbox_open(App *app, const Json *lesson, const char *path) {
    sandbox_open_document(app, document_open(lesson, path), (RecoveryFile){0});
}

void sandbox_open_scenario(App *app, const char *title, const Json *scenario) {
    Arena arena = {0};
    sandbox_open(app, record_bare(&arena, title, scenario), NULL);
    arena_free(&arena);
}

void sandbox_open_copy(App *app, const Lesson *lesson) {
    Arena arena = {0};
    const Json copy =
        json_with(&arena, lesson->json, json_keyed("scenario", *lesson->scenario_json));
    sandbox_open(app, &copy, NULL);
    arena_free(&arena);
}

Sight sandbox_sight(const App *app) {
    return (Sight){theatre_world(&app->theatre), playhead_now_us(&app->theatre.playhead)};
}

static void open_starter(App *app) {
    Lesson *lesson =
        lesson_load(ui_format(&app->ui, "%s/assets/sandbox.json", app->setup.share), NULL);
    if (lesson_usable(lesson)) {
        sandbox_open(app, lesson->json, NULL);
    } else {
        overlay_problems(app, "Some of acklab's own files cannot be read", &lesson->problems);
    }
    lesson_free(lesson);
}

bool sandbox_enter(App *app) {
    const PlayerView *view = app->study.player ? study_view(app) : NULL;
    if (view && view->phase == PHASE_PREPARING) {
        overlay_notice(app, "Wait for the page to be ready");
        return false;
    }
    if (!view || !view->runs.count) {
        open_starter(app);
        return app->sandbox != NULL;
    }
    if (view->phase == PHASE_ASKING) {
        overlay_notice(app, "Answer first: the sandbox would give it away");
        return false;
    }
    const Run *run = &view->runs.items[app->theatre.selection.reel];
    const Cue cue = theatre_stop(&app->theatre);
    Arena arena = {0};
    const Json *bare = record_bare(&arena, view->lesson->title, run->json);
    sandbox_open(app, record_faults(&arena, bare, run), NULL);
    arena_free(&arena);
    playhead_seek_moment(&app->theatre.playhead, 0, cue);
    return true;
}

void sandbox_try(App *app) {
    Sandbox *sandbox = app->sandbox;
    sandbox->resting = put_aside(app);
    sandbox->trying = true;
    progress_reset(sandbox->progress);
    play(app, document_lesson(&sandbox->desk.document, desk_json(app)));
}

static Item client_item(const App *app, ClientId client) {
    const Scenario *scenario = world_scenario(theatre_world(&app->theatre));
    if (client.index >= client_count(scenario)) {
        return NO_ITEM;
    }
    const Target target = client_target(scenario, client);
    return target.kind == CLIENT_PUBLISHER
               ? item_named(desk_json(app), LIST_PUBLISHERS, target.name)
               : item_named(desk_json(app), LIST_CONSUMERS,
                            scenario->instances.items[target.first].spec->client.name);
}

bool selection_item(const App *app, Item *item) {
    const Selection selection = app->theatre.selection;
    const uint32_t index = (uint32_t)selection.index;
    *item = NO_ITEM;
    if (!selection.kind || selection.reel >= app->theatre.playhead.reel_count) {
        return false;
    }
    const Layout *layout = &app->theatre.stagings[selection.reel].layout;
    const Scenario *scenario = world_scenario(theatre_world(&app->theatre));
    if (selection.kind == SELECT_CLIENT || selection.kind == SELECT_CROWD) {
        *item = client_item(app, (ClientId){index});
    } else if (selection.kind == SELECT_QUEUE && index < scenario->queues.count) {
        *item = item_named(desk_json(app), LIST_QUEUES, scenario->queues.items[index].queue);
    } else if (selection.kind == SELECT_EXCHANGE && index < layout->nodes.count) {
        *item = item_named(desk_json(app), LIST_EXCHANGES, layout->nodes.items[index].name);
    }
    return item->list != LIST_COUNT || selection.kind == SELECT_BROKER;
}

void sandbox_open_item(App *app, Item item) {
    Desk *desk = desk_of(app);
    const bool opens = item.list != LIST_COUNT;
    if (app->ui.focused.verb && !app->theatre.selection.kind &&
        opens != (desk->item.list != LIST_COUNT)) {
        /* The control that had the keyboard's focus is about to go. */
        app->ui.focused = opens ? action_of(VERB_OPEN_ITEM, LIST_COUNT)
                                : action_with(VERB_OPEN_ITEM, desk->item.list, desk->item.index);
    }
    desk->item = item;
    desk->open_step = desk->more = NULL;
    app->ui.scrolls[AREA_PAGE] = app->ui.scrolls[AREA_INSPECTOR] = (Scroll){0};
}

void sandbox_deselect(App *app) {
    desk_of(app)->selection = app->theatre.selection = (Selection){0};
}

/* A card stays selected through an edit, if the same selection still means the same thing. */
static void keep_selection(App *app, Selection selection) {
    Desk *desk = desk_of(app);
    Item item;
    app->theatre.selection = selection;
    if (!selection_item(app, &item) || item.list != desk->item.list ||
        item.index != desk->item.index) {
        app->theatre.selection = (Selection){0};
    }
    desk->selection = app->theatre.selection;
}

void sandbox_show(App *app) {
    Desk *desk = desk_of(app);
    const Json *wanted = knob_lesson(app, bare_lesson(app));
    if (!json_equal(wanted, desk->shown)) {
        const Selection selection = app->theatre.selection;
        desk->shown = wanted;
        study_replace(app, lesson_from_json("Sandbox", wanted));
        desk->generation = study_view(app)->generation;
        keep_selection(app, selection);
        knob_resweep(app);
    }
    if (!item_get(desk_json(app), desk->item)) {
        desk->item = NO_ITEM;
    }
}

void sandbox_refuse(App *app, const char *reason) {
    if (app->overlay.dialog == DIALOG_PROMPT) {
        overlay_complain(app, sentence_text(&app->ui, reason));
    } else {
        desk_of(app)->refusal = arena_string(desk_arena(app), reason);
    }
}

bool sandbox_edit(App *app, const Json *lesson, const char *what) {
    const char *refusal =
        document_commit(&desk_of(app)->document, lesson, arena_string(desk_arena(app), what));
    if (refusal) {
        sandbox_refuse(app, refusal);
        return false;
    }
    overlay_close(app);
    sandbox_show(app);
    return true;
}

/* The player keeps the fork, so that the run without it stays on the chart. */
static void record_fork(App *app) {
    Desk *desk = desk_of(app);
    const PlayerView *view = study_view(app);
    const Json *recorded = record_faults(desk_arena(app), desk_json(app), view->runs.items);
    desk->generation = view->generation;
    desk->refusal = document_commit(&desk->document, recorded,
                                    view->original ? "Add a fault" : "Drop the experiment");
    desk->shown = desk->refusal ? NULL : bare_lesson(app);
    desk->stirred = true;
    sandbox_show(app);
    knob_resweep(app);
}

static void build_form(App *app) {
    Desk *desk = desk_of(app);
    Arena arena = {0};
    const bool of_lesson = desk->tab == TAB_LESSON && !desk->selection.kind;
    const Place *object = desk->item.list != LIST_COUNT ? item_place(&arena, desk->item)
                          : of_lesson                   ? &WHOLE_LESSON
                                      : place_in(&arena, &WHOLE_LESSON, "scenario");
    form_build(&desk->form, desk_json(app), object, desk->more, desk->open_step);
    arena_free(&arena);
}

static void follow_desk(App *app) {
    Desk *desk = desk_of(app);
    if (!overlay_is_open(&app->overlay)) {
        desk->pending = VERB_NONE;
    }
    if (desk->pending != VERB_RECORD_PAGE) {
        recording_free(&desk->recording);
    }
    if (!app->study.player) {
        stop_trying(app);
    }
    if (app->sandbox->trying) {
        return;
    }
    if (study_view(app)->generation != desk->generation) {
        record_fork(app);
    }
    if (!selection_equal(app->theatre.selection, desk->selection)) {
        Item item;
        selection_item(app, &item);
        sandbox_open_item(app, item);
        desk->selection = app->theatre.selection;
    }
    break_follow(&desk->attempt, desk_json(app));
    by_hand_mark(app);
    build_form(app);
}

void sandbox_follow(App *app) {
    if (app->sandbox) {
        follow_desk(app);
        recovery_follow(app);
    }
    recovery_offer_if_due(app);
}

static bool act_from_outside(App *app, Action action) {
    if (action.verb == VERB_SANDBOX && !app->sandbox) {
        sandbox_enter(app);
    } else if (action.verb == VERB_BY_HAND) {
        by_hand_switch(app, (ClientId){(uint32_t)action.subject});
    } else {
        return sandbox_file_act(app, action) || sandbox_recovery_act(app, action);
    }
    return true;
}

bool sandbox_act(App *app, Action action) {
    if (sandbox_shows(app)) {
        desk_of(app)->refusal = NULL;
    }
    if (act_from_outside(app, action)) {
        return true;
    }
    return sandbox_shows(app) &&
           (sandbox_edit_act(app, action) || sandbox_knob_act(app, action) ||
            sandbox_lesson_act(app, action) || sandbox_break_act(app, action));
}

void sandbox_tick(App *app) {
    if (sandbox_shows(app)) {
        by_hand_wait(app);
    }
}

Micros sandbox_strike_us(const App *app) {
    const Sight sight = sandbox_sight(app);
    return sandbox_shows(app) ? record_strike_us(desk_json(app), sight) : sight.now_us;
}

bool sandbox_reload(App *app) {
    Desk *desk = desk_of(app);
    Document *document = &desk->document;
    const uint64_t stamp = document->path ? file_stamp(document->path) : 0;
    if (stamp == desk->noticed || app->sandbox->trying || overlay_is_open(&app->overlay)) {
        return false;
    }
    desk->noticed = stamp;
    text_clear(&app->study.reload_error);
    if (document_edited(document)) {
        overlay_notice(app, "%s has changed on disk. Your unsaved edits are kept.",
                       path_name(document->path));
    } else if (document_reload(document, &app->study.reload_error)) {
        sandbox_show(app);
    }
    sandbox_follow(app);
    return true;
}
