#include "platform/event_loop.h"

#include <event2/event.h>
#include <poll.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"

static const int ENDING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

struct EventLoop {
    struct event_base *base;
    struct event *timeout;
    struct event *signals[COUNT_OF(ENDING_SIGNALS)];
    Micros started_us;
    bool interrupted;
};

static Micros monotonic_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (Micros)now.tv_sec * SECOND + now.tv_nsec / 1000;
}

static void on_timeout(evutil_socket_t unused, short what, void *context) {
    (void)unused, (void)what, (void)context;
}

static void on_signal(evutil_socket_t number, short what, void *loop) {
    (void)number, (void)what;
    ((EventLoop *)loop)->interrupted = true;
}

EventLoop *event_loop_new(Problems *problems) {
    struct event_config *config = event_config_new();
    event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER);
    struct event_base *base = event_base_new_with_config(config);
    event_config_free(config);
    if (!base) {
        problem_add(problems, "cannot start the event loop");
        return NULL;
    }
    EventLoop *loop = memory_new(sizeof *loop);
    loop->base = base;
    loop->timeout = evtimer_new(base, on_timeout, NULL);
    loop->started_us = monotonic_us();
    return loop;
}

void event_loop_free(EventLoop *loop) {
    if (!loop) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(loop->signals) && loop->signals[i]; i++) {
        event_free(loop->signals[i]);
    }
    event_free(loop->timeout);
    event_base_free(loop->base);
    free(loop);
}

void event_loop_run_once(EventLoop *loop, Micros wait_us) {
    if (wait_us > 0 && wait_us != NEVER) {
        const struct timeval wait = {(time_t)(wait_us / SECOND), (suseconds_t)(wait_us % SECOND)};
        evtimer_add(loop->timeout, &wait);
    }
    event_base_loop(loop->base, EVLOOP_ONCE | (wait_us > 0 ? 0 : EVLOOP_NONBLOCK));
    evtimer_del(loop->timeout);
}

Micros event_loop_now_us(const EventLoop *loop) {
    return monotonic_us() - loop->started_us;
}

void event_loop_catch_signals(EventLoop *loop) {
    for (size_t i = 0; i < COUNT_OF(ENDING_SIGNALS) && !loop->signals[i]; i++) {
        loop->signals[i] = evsignal_new(loop->base, ENDING_SIGNALS[i], on_signal, loop);
        evsignal_add(loop->signals[i], NULL);
    }
}

bool event_loop_interrupted(const EventLoop *loop) {
    return loop->interrupted;
}

bool standard_output_has_room(void) {
    struct pollfd output = {.fd = STDOUT_FILENO, .events = POLLOUT};
    return poll(&output, 1, 0) == 1 && output.revents == POLLOUT;
}

struct event_base *event_loop_base(const EventLoop *loop) {
    return loop->base;
}
