#include "conformance/checks/server_thread.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/invariant.h"
#include "base/memory.h"
#include "server/standalone.h"

struct ServerThread {
    EventLoop *loop;
    Standalone *standalone;
    pthread_t thread;
    atomic_bool stopping;
};

static void *serve(void *context) {
    ServerThread *thread = context;
    while (!thread->stopping && standalone_step(thread->standalone, 20 * MILLISECOND, NULL)) {
    }
    return NULL;
}

ServerThread *server_thread_start(const Testcase *testcase, Micros tick_us) {
    StandaloneOptions options = {.config = broker_defaults(testcase->script.version, NULL)};
    options.config.policies = testcase->policies;
    options.config.channel_tick_us = tick_us;
    ServerThread *thread = memory_new(sizeof *thread);
    thread->loop = event_loop_new(NULL);
    thread->standalone = standalone_open(thread->loop, &options, NULL);
    INVARIANT(thread->standalone);
    pthread_create(&thread->thread, NULL, serve, thread);
    return thread;
}

void server_thread_stop(ServerThread *thread) {
    thread->stopping = true;
    pthread_join(thread->thread, NULL);
    standalone_close(thread->standalone);
    event_loop_free(thread->loop);
    free(thread);
}

uint16_t server_thread_port(const ServerThread *thread) {
    return standalone_port(thread->standalone);
}
