/* The window on a real X server: how soon it shows, what it costs at rest, and its memory. The
 * program runs itself again for each measurement, so that each starts from nothing. */
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/bench.h"
#include "window/app/app_window.h"
#include "window/app/open.h"

enum {
    STARTS = 3,
    REST_MS = 5000,
    FRAMES_PER_PAGE = 20,
};

static AppWindow open_window(void) {
    AppWindow window;
    App *app = app_new((AppSetup){.share = ".", .seed = 1}, NULL);
    if (!app || !app_window_open(&window, app, 1440, 900, NULL)) {
        bench_fail("%s", SDL_GetError());
    }
    return window;
}

static Uint32 quit_later(Uint32 interval_ms, void *unused) {
    (void)interval_ms;
    (void)unused;
    SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
    return 0;
}

static double percent_at_rest(void) {
    AppWindow window = open_window();
    app_open_path(window.app, "lessons/forgotten-ack.json");
    for (int frame = 0; frame < FRAMES_PER_PAGE; frame++) {
        app_window_frame(&window, 0);
        SDL_Delay(10);
    }
    SDL_AddTimer(REST_MS, quit_later, NULL);
    const double start_ms = bench_cpu_ms();
    main_loop_run(app_window_step, &window);
    return 100 * (bench_cpu_ms() - start_ms) / REST_MS;
}

static double megabytes_for(const char *path) {
    AppWindow window = open_window();
    App *app = window.app;
    app_window_frame(&window, 0);
    app_open_path(app, path);
    for (uint32_t page = 0; page < app_session(app)->playback.player_view->page_states.count;
         page++) {
        session_do(app_session(app), (PlayerCommand){.kind = COMMAND_OPEN_PAGE, .index = page});
        session_do(app_session(app), (PlayerCommand){.kind = COMMAND_REVEAL});
        playhead_play(&app_session(app)->playback.playhead);
        for (int frame = 0; frame < FRAMES_PER_PAGE; frame++) {
            app_window_frame(&window, 2);
        }
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024 / 1e6;
}

/* The monotonic clock is the same in every process. */
static double first_frame_at_ms(void) {
    AppWindow window = open_window();
    app_window_frame(&window, 0);
    return bench_wall_ms();
}

static double ask_child(const char *self, const char *question) {
    int ends[2];
    double answer = 0;
    fflush(stdout);
    if (pipe(ends) != 0) {
        bench_fail("cannot make a pipe");
    }
    if (fork() == 0) {
        dup2(ends[1], STDOUT_FILENO);
        execl(self, self, question, (char *)NULL);
        _exit(1);
    }
    close(ends[1]);
    if (read(ends[0], &answer, sizeof answer) != sizeof answer) {
        bench_fail("no answer for %s", question);
    }
    close(ends[0]);
    wait(NULL);
    return answer;
}

static void measure(const char *self) {
    bench_heading("The window on X11 (Xvfb), at 1440x900");
    double soonest_ms = 1e9;
    for (int i = 0; i < STARTS; i++) {
        const double start_ms = bench_wall_ms();
        const double taken_ms = ask_child(self, "start") - start_ms;
        soonest_ms = SDL_min(soonest_ms, taken_ms);
    }
    bench_figure("start to first frame, wall time", soonest_ms, "ms", "at most 150");
    bench_figure("CPU of a still window, in 100 s", ask_child(self, "rest") * 1000, "ms",
                 "under 500");
    bench_figure("memory, through forgotten-ack", ask_child(self, "lessons/forgotten-ack.json"),
                 "MB", "at most 60");
    bench_figure("memory, through consumer-flood (50,000 messages)",
                 ask_child(self, "lessons/consumer-flood.json"), "MB", "at most 60");
}

int main(int count, char **arguments) {
    if (count < 2) {
        execlp("xvfb-run", "xvfb-run", "-a", "-s", "-screen 0 1440x900x24", arguments[0], "all",
               (char *)NULL);
        bench_fail("cannot run xvfb-run");
    }
    const char *question = arguments[1];
    if (strcmp(question, "all") == 0) {
        measure(arguments[0]);
        return 0;
    }
    const double answer = strcmp(question, "start") == 0  ? first_frame_at_ms()
                          : strcmp(question, "rest") == 0 ? percent_at_rest()
                                                          : megabytes_for(question);
    return write(STDOUT_FILENO, &answer, sizeof answer) != sizeof answer;
}
