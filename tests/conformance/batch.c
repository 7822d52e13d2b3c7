#include "conformance/batch.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/number.h"

typedef struct {
    Server *server;
    Checks *checks;
    atomic_uint next;
    bool echo;
} Batch;

typedef struct {
    Batch *batch;
    const char *vhost;
    pthread_t thread;
} Worker;

static void run_check(const Worker *worker, Check *check) {
    const Batch *batch = worker->batch;
    char own[32];
    (void)snprintf(own, sizeof own, "check-%d", (int)(check - batch->checks->items));
    const Venue venue = {batch->server, check->definitions ? own : worker->vhost};
    if (check->definitions &&
        !server_add_vhosts(venue.server, &venue.vhost, 1, check->definitions)) {
        text_add(&check->report, "RabbitMQ refuses these definitions: ");
        json_print_line(check->definitions, &check->report);
        text_add(&check->report, "\n");
        check->verdict = VERDICT_DIFFERENT;
    } else {
        check->verdict = check->run(venue, check, &check->report);
    }
    if (batch->echo) {
        (void)fputs(text_string(&check->report), stdout);
        (void)fflush(stdout);
    }
}

static void *work(void *context) {
    const Worker *worker = context;
    Checks *checks = worker->batch->checks;
    for (uint32_t at = 0; (at = atomic_fetch_add(&worker->batch->next, 1)) < checks->count;) {
        if (!checks->items[at].alone) {
            run_check(worker, &checks->items[at]);
        }
    }
    return NULL;
}

bool batch_run(Server *server, Checks *checks, uint32_t at_once, bool echo) {
    Batch batch = {server, checks, 0, echo};
    Arena arena = {0};
    at_once = CLAMP(checks->count, 1, at_once);
    Worker *workers = arena_new(&arena, at_once * sizeof *workers);
    const char **vhosts = arena_new(&arena, at_once * sizeof *vhosts);
    for (uint32_t i = 0; i < at_once; i++) {
        vhosts[i] = arena_format(&arena, "worker-%u", i);
        workers[i] = (Worker){.batch = &batch, .vhost = vhosts[i]};
    }
    const bool ready = server_add_vhosts(server, vhosts, at_once, NULL);
    for (uint32_t i = 0; ready && i < at_once; i++) {
        pthread_create(&workers[i].thread, NULL, work, &workers[i]);
    }
    for (uint32_t i = 0; ready && i < at_once; i++) {
        pthread_join(workers[i].thread, NULL);
    }
    ARRAY_EACH (Check, check, checks) {
        if (ready && check->alone) {
            run_check(&workers[0], check);
        }
    }
    arena_free(&arena);
    return ready;
}
