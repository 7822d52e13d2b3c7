#include "bench/bench.h"

#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

#include "platform/file.h"

extern char **environ;

#define ERRORS_PATH BENCH_FOLDER "/errors.txt"

void bench_heading(const char *heading) {
    printf("\n%s\n", heading);
}

void bench_figure(const char *what, double value, const char *unit, const char *goal) {
    printf("  %-58s %12.*f %-6s %s\n", what, value < 100 ? 1 : 0, value, unit, goal);
    fflush(stdout);
}

void bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(1);
}

static double clock_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

App *bench_app(void) {
    App *app = app_new((AppSetup){.share = ".", .seed = 1}, NULL);
    if (!app) {
        bench_fail("%s", SDL_GetError());
    }
    return app;
}

double bench_cpu_ms(void) {
    return clock_ms(CLOCK_PROCESS_CPUTIME_ID);
}

double bench_wall_ms(void) {
    return clock_ms(CLOCK_MONOTONIC);
}

static double timeval_ms(struct timeval time) {
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

pid_t bench_spawn(const char *const *arguments, const char *input) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 0, input ? input : "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, 1, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&files, 2, ERRORS_PATH, O_WRONLY | O_CREAT | O_TRUNC, 0644);
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, arguments[0], &files, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    if (error) {
        bench_fail("cannot run %s: %s", arguments[0], strerror(error));
    }
    return child;
}

ResourceUsage bench_command_once(const char *const *arguments, const char *input) {
    const double began_ms = bench_wall_ms();
    int status = 0;
    struct rusage used;
    if (wait4(bench_spawn(arguments, input), &status, 0, &used) < 0 || status != 0) {
        Text errors = {0};
        file_read(ERRORS_PATH, 2000, &errors, NULL);
        bench_fail("%s %s failed:\n%s", arguments[0], arguments[1], text_string(&errors));
    }
    return (ResourceUsage){timeval_ms(used.ru_utime) + timeval_ms(used.ru_stime),
                           bench_wall_ms() - began_ms, (double)used.ru_maxrss * 1024};
}

ResourceUsage bench_command(const char *const *arguments, const char *input) {
    ResourceUsage least = {INFINITY, INFINITY, INFINITY};
    for (int run = 0; run < 3; run++) {
        const ResourceUsage usage = bench_command_once(arguments, input);
        least =
            (ResourceUsage){fmin(least.cpu_ms, usage.cpu_ms), fmin(least.wall_ms, usage.wall_ms),
                            fmin(least.peak_bytes, usage.peak_bytes)};
    }
    return least;
}

const char *bench_file(const char *name, Text *text) {
    static Text path;
    text_clear(&path);
    text_format(&path, "%s/%s", BENCH_FOLDER, name);
    ARRAY_EACH (char, character, text) {
        if (*character == '\'') {
            *character = '"';
        }
    }
    Problems problems = {0};
    const bool written = file_replace(text_string(&path), text->items, text->count, &problems);
    if (!written) {
        bench_fail("cannot write %s: %s", text_string(&path), problems_first(&problems));
    }
    problems_free(&problems);
    array_free(text);
    return text_string(&path);
}
