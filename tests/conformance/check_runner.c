#include "conformance/check_runner.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/min_max.h"

typedef struct {
    RabbitNode *server;
    ConformanceChecks *checks;
    atomic_uint next;
    bool echo;
    const char **own_vhosts; /* by check; NULL where it uses its worker's */
} CheckRunner;

typedef struct {
    CheckRunner *batch;
    const char *vhost;
    pthread_t thread;
} Worker;

static void run_check(const Worker *worker, ConformanceCheck *check) {
    const CheckRunner *batch = worker->batch;
    const char *own = batch->own_vhosts[check - batch->checks->items];
    check->result =
        check->run((BrokerVhost){batch->server, own ? own : worker->vhost}, check, &check->report);
    if (batch->echo) {
        (void)fputs(text_string(&check->report), stdout);
        (void)fflush(stdout);
    }
}

static void *work(void *context) {
    const Worker *worker = context;
    ConformanceChecks *checks = worker->batch->checks;
    for (uint32_t at = 0; (at = atomic_fetch_add(&worker->batch->next, 1)) < checks->count;) {
        if (!checks->items[at].alone) {
            run_check(worker, &checks->items[at]);
        }
    }
    return NULL;
}

bool checks_run(RabbitNode *server, ConformanceChecks *checks, uint32_t at_once, bool echo) {
    Arena arena = {0};
    CheckRunner batch = {server, checks, 0, echo,
                         arena_new(&arena, checks->count * sizeof(char *))};
    at_once = CLAMP(checks->count, 1, at_once);
    Worker *workers = arena_new(&arena, at_once * sizeof *workers);
    ARRAY(Vhost) vhosts = {0};
    for (uint32_t i = 0; i < at_once; i++) {
        workers[i] = (Worker){.batch = &batch, .vhost = arena_format(&arena, "worker-%u", i)};
        array_push(&vhosts, (Vhost){workers[i].vhost, NULL});
    }
    for (uint32_t i = 0; i < checks->count; i++) {
        if (checks->items[i].definitions) {
            batch.own_vhosts[i] = arena_format(&arena, "check-%u", i);
            array_push(&vhosts, (Vhost){batch.own_vhosts[i], checks->items[i].definitions});
        }
    }
    const bool ready = rabbit_add_vhosts(server, vhosts.items, vhosts.count);
    array_free(&vhosts);
    for (uint32_t i = 0; ready && i < at_once; i++) {
        pthread_create(&workers[i].thread, NULL, work, &workers[i]);
    }
    for (uint32_t i = 0; ready && i < at_once; i++) {
        pthread_join(workers[i].thread, NULL);
    }
    ARRAY_EACH (ConformanceCheck, check, checks) {
        if (ready && check->alone) {
            run_check(&workers[0], check);
        }
    }
    arena_free(&arena);
    return ready;
}
