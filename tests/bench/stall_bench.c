/* The longest time between two frames of a large run, from an input until all its work is done. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "bench/bench.h"
#include "gfx/picture.h"
#include "sandbox/editing/edit_value.h"
#include "window/editor/background_work.h"

enum {
    EARLY_EVENT = 950000
};

static SDL_Surface *surface;

typedef struct {
    const char *name;
    int duration_s;
    const char *publisher;
    const char *consumer;
} Load;

static const Load LOADS[] = {
    {"10,000,000 events", 400000, "'count': 1430000, 'every': {'mean': '277ms'}",
     "'prefetch': 10, 'instances': 4, 'handler': [{'work': {'mean': '1s'}}, 'ack']"},
    {"500,000 waiting", 600, "'count': 500000, 'every': '100us'",
     "'prefetch': 10, 'start': '100s', 'handler': [{'work': '1ms'}, {'effect': 'done'}, 'ack']"},
    {"500,000 unacked", 500, "'count': 500000, 'every': '1ms'", "'handler': [{'effect': 'done'}]"},
    {"500,000 unacked, with three effects", 550, "'count': 500000, 'every': '1ms'",
     "'handler': [{'effect': 'a'}, {'work': '100us'}, {'effect': 'b'}, {'effect': 'c'}]"},
    {"500,000 delivered by one event", 600, "'count': 500000, 'every': '100us'",
     "'start': '101s', 'handler': [{'work': '1ms'}, {'effect': 'done'}, 'ack']"},
};

/* A recorded question, a page that quotes its end, a condition, a sweep and a challenge. */
static const char *load_file(const Load *load) {
    Text text = {0};
    text_format(&text,
                "{'format': 1, 'title': 'Large', 'versions': ['4.2'], 'scenario': {'duration': "
                "'%ds', 'broker': {'version': '4.2'}, 'queues': [{'name': 'jobs'}], 'publishers': "
                "[{'name': 'shop', 'routing_key': 'jobs', %s}], 'consumers': [{'name': 'worker', "
                "'queue': 'jobs', %s}]}, 'pages': [",
                load->duration_s, load->publisher, load->consumer);
    text_format(&text,
                "{'title': 'Ask', 'until': '%ds', 'question': {'ask': 'How many?', 'options': ["
                "{'text': '1', 'when': {'publishers.shop.published': 1}, 'right': true},"
                "{'text': '0', 'when': {'publishers.shop.published': 0}, 'feedback': 'No.'}]}},"
                "{'title': 'Quote', 'until': '%ds', 'after': '{queues.jobs.total} are left.'},",
                load->duration_s / 2, load->duration_s * 3 / 5);
    text_add(
        &text,
        "{'title': 'Wait', 'until': {'consumers.worker.finished': {'min': 475000}}},"
        "{'title': 'Sweep', 'restart': {}, 'sweep': {'label': 'Latency', 'path': 'latency', "
        "'values': ['1ms', '2ms'], 'plot': [{'label': 'Left', 'metric': 'queues.jobs.total'}]}},"
        "{'title': 'Mend', 'restart': {}, 'challenge': {'settings': [{'label': 'Count', "
        "'path': 'publishers.shop.count', 'choices': {'many': 500000, 'fewer': 490000}}], "
        "'goals': [{'text': 'Fewer', 'expect': {'publishers.shop.published': {'max': 490000}}}"
        "], 'start': {'settings': {'Count': 'many'}}, 'solution': {'settings': {'Count': "
        "'fewer'}}}}]}");
    return bench_file("large.json", &text);
}

typedef struct {
    App *app;
    bool itemised;
    double began_ms; /* the latest input */
    double longest_ms;
    const char *longest;
} StallTimer;

/* Playback has a benchmark of its own, so it is paused. */
static void await(StallTimer *watch, const char *input) {
    App *app = watch->app;
    double frame_ms = watch->began_ms;
    double stall_ms = 0;
    do {
        app->overlay.notice_s = 0;
        app_tick(app, FRAME_S);
        app_draw(app, surface);
        if (app_session(app)->playback.playhead.motion == PLAY_STATE_PLAYING) {
            playhead_pause(&app_session(app)->playback.playhead);
        }
        stall_ms = fmax(stall_ms, bench_cpu_ms() - frame_ms);
        frame_ms = bench_cpu_ms();
    } while (app_busy(app));
    if (watch->itemised) {
        const char *total = ui_format(&app->ui, "of %.0f in all", frame_ms - watch->began_ms);
        bench_figure(ui_format(&app->ui, "  %s", input), stall_ms, "ms", total);
    }
    watch->longest = stall_ms > watch->longest_ms ? input : watch->longest;
    watch->longest_ms = fmax(watch->longest_ms, stall_ms);
    watch->began_ms = bench_cpu_ms();
}

static void act(StallTimer *watch, const char *input, Action action) {
    app_act(watch->app, action);
    await(watch, input);
}

static void inspect(StallTimer *watch, const char *input, SelectionKind kind, uint64_t index) {
    act(watch, input, select_action((Selection){kind, 0, index}, 0));
}

static void debug(StallTimer *watch) {
    Playhead *playhead = &app_session(watch->app)->playback.playhead;
    act(watch, "go to the end", action_of(ACTION_TO_END, 0));
    const Micros end_us = playhead_now_us(playhead);
    for (int tenths = 5; tenths < 10; tenths++) {
        playhead_seek_time(playhead, end_us / 10 * tenths);
        await(watch, "scrub");
        act(watch, "step back", action_of(ACTION_STEP, -1));
    }
    act(watch, "a frame back", action_of(ACTION_STEP_FRAME, -1));
    act(watch, "step on", action_of(ACTION_STEP, 1));
    act(watch, "look for an earlier fault", action_with(ACTION_JUMP, FILTER_FAULT, -1));
    inspect(watch, "inspect a queue", SELECT_QUEUE, 0);
    act(watch, "step back beside its rates", action_of(ACTION_STEP, -1));
    inspect(watch, "inspect an early event", SELECT_EVENT, EARLY_EVENT);
    act(watch, "go to that event",
        action_with(ACTION_SEEK_EVENT, EARLY_EVENT,
                    app_session(watch->app)->playback.inspected.chosen.records.items->at_us));
    act(watch, "go to the end again", action_of(ACTION_TO_END, 0));
    inspect(watch, "inspect the ledger", SELECT_LEDGER, 0);
    inspect(watch, "inspect a client", SELECT_CLIENT, 1);
    inspect(watch, "inspect a message", SELECT_MESSAGE, 450000);
    act(watch, "follow it back", action_of(ACTION_FOLLOW_SELECTION, -1));
    inspect(watch, "close the inspector", SELECT_NOTHING, 0);
}

static void edit(StallTimer *watch) {
    App *app = watch->app;
    Arena *arena = editor_arena(app->editor);
    const Json latency = json_string("2ms");
    editor_commit(app->editor,
                  edit_set(arena, editor_json(app->editor), json_path_in_scenario(arena, "latency"),
                           &latency),
                  "Set latency");
    await(watch, "edit, with a recorded question");
    act(watch, "save and check", action_of(ACTION_SAVE, 0));
    act(watch, "record a question", action_of(ACTION_RECORD_QUESTION, 0));
    act(watch, "publish by hand", action_with(ACTION_INJECT_FAULT, 0, 0));
    act(watch, "sweep", action_of(ACTION_SWEEP_PREFETCH, 0));
    act(watch, "try the lesson", action_of(ACTION_TRY_LESSON, 0));
}

static void learn(StallTimer *watch, const char *path) {
    app_open_path(watch->app, path);
    await(watch, "open the lesson");
    act(watch, "choose", action_of(ACTION_CHOOSE_OPTION, 0));
    act(watch, "run it", action_of(ACTION_GO_ON, 0));
    act(watch, "skip ahead to the answer", action_of(ACTION_GO_ON, 0));
    act(watch, "turn to a page that quotes its end", action_of(ACTION_GO_ON, 0));
    act(watch, "turn to a page that ends on a condition", action_of(ACTION_OPEN_PAGE, 2));
    app_session(watch->app)->stamp = 0;
    app_reload_file(watch->app);
    await(watch, "reload the file");
    act(watch, "turn to a sweep", action_of(ACTION_OPEN_PAGE, 3));
    act(watch, "turn to a challenge", action_of(ACTION_OPEN_PAGE, 4));
    act(watch, "change its setting", action_with(ACTION_SET_CHOICE, 0, 1));
    act(watch, "have it judged", action_of(ACTION_GO_ON, 0));
    act(watch, "skip ahead to the verdict", action_of(ACTION_GO_ON, 0));
}

static void bench_stalls(const Load *load, bool itemised) {
    const char *path = load_file(load);
    Lesson *lesson = lesson_load(path, NULL);
    if (!lesson_usable(lesson)) {
        bench_fail("%s: %s", path, lesson->problems.list.items[0].message);
    }
    StallTimer watch = {bench_app(), itemised, .began_ms = bench_cpu_ms()};
    app_edit_lesson(watch.app, lesson);
    await(&watch, "open the sandbox");
    debug(&watch);
    edit(&watch);
    app_close_editor(watch.app);
    watch.began_ms = bench_cpu_ms();
    learn(&watch, path);
    bench_figure(load->name, watch.longest_ms, "ms",
                 ui_format(&watch.app->ui, "at most 100 (%s)", watch.longest));
    app_free(watch.app);
    lesson_free(lesson);
}

/* An argument narrows it to the loads that have it in their name, and lists each input. */
int main(int count, char **arguments) {
    surface = picture_new(1440, 900, NULL);
    bench_heading("The longest stall of the window, in CPU time");
    for (const Load *load = LOADS; load < LOADS + COUNT_OF(LOADS); load++) {
        if (count < 2 || strstr(load->name, arguments[1])) {
            bench_stalls(load, count > 1);
        }
    }
    SDL_FreeSurface(surface);
    return 0;
}
