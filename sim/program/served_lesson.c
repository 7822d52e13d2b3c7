#include "program/served_lesson.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "program/bridge.h"

typedef struct {
    uint32_t socket;
    ClientId client;
} Guest;

struct ServedLesson {
    EventLoop *loop;
    Server *server;
    LiveRun *run;
    Micros stepped_us; /* real time */
    uint32_t max_inputs;
    ARRAY(Guest) guests;
    Problems problems; /* of the steps that a window makes */
};

const Json *scenario_add_guests(Arena *arena, const Json *scenario) {
    const Json *own = json_get(scenario, "consumers");
    const Json consumers = own ? *own : (Json){.kind = JSON_LIST};
    const Json guests = json_object_of(arena, json_keyed("name", json_string("guest")),
                                       json_keyed("instances", json_number(GUEST_COUNT)),
                                       json_keyed("setup", (Json){.kind = JSON_LIST}));
    Json changed = json_without(arena, scenario, "recording");
    json_set(arena, &changed, "consumers",
             json_splice(arena, &consumers, consumers.children.count, 0, &guests));
    return json_keep(arena, changed);
}

ServedLesson *served_lesson_open(EventLoop *loop, const ServedOptions *options,
                                 Problems *problems) {
    const Scenario *scenario = options->scenario;
    const ClientTarget guests = {array_last(&scenario->consumers)->client.name, CLIENT_CONSUMER,
                                 scenario->instances.count - GUEST_COUNT, GUEST_COUNT};
    ServedLesson *served = memory_new(sizeof *served);
    served->loop = loop;
    served->max_inputs = options->max_inputs;
    served->stepped_us = event_loop_now_us(loop);
    served->run = live_run_new(scenario, &(LiveRunOptions){guests, true, options->max_inputs == 0});
    const ServerOptions listener = {.port = options->port,
                                    .version = scenario->broker.version,
                                    .contents = live_run_contents(served->run),
                                    .log = options->log};
    served->server = server_open(loop, &listener, problems);
    if (!served->server) {
        served_lesson_close(served);
        return NULL;
    }
    return served;
}

static void stop_listening(void *context) {
    ServedLesson *served = context;
    if (served->server) {
        server_close(served->server);
        served->server = NULL;
    }
}

void served_lesson_close(ServedLesson *served) {
    stop_listening(served);
    problems_free(&served->problems);
    live_run_free(served->run);
    array_free(&served->guests);
    free(served);
}

uint16_t served_lesson_port(const ServedLesson *served) {
    return server_port(served->server);
}

LiveRun *served_lesson_run(const ServedLesson *served) {
    return served->run;
}

static Guest *find_guest(const ServedLesson *served, uint32_t socket) {
    ARRAY_EACH (Guest, guest, &served->guests) {
        if (guest->socket == socket) {
            return guest;
        }
    }
    return NULL;
}

static void forget_guest(ServedLesson *served, uint32_t socket) {
    const Guest *guest = find_guest(served, socket);
    if (guest) {
        array_remove(&served->guests, (uint32_t)(guest - served->guests.items));
    }
}

static void write_outputs(ServedLesson *served) {
    Outputs *outputs = live_run_outputs(served->run);
    ARRAY_EACH (const Output, output, outputs) {
        const Method method = output->frame.method;
        if (output->kind == OUTPUT_FRAME || output->kind == OUTPUT_RESET) {
            bridge_output(served->run, served->server, output);
        }
        if (output->kind == OUTPUT_RESET || method == METHOD_CONNECTION_CLOSE ||
            method == METHOD_CONNECTION_CLOSE_OK) {
            forget_guest(served, output->socket);
        }
    }
    outputs->count = 0;
    server_set_accepting(served->server, broker_running(world_broker(live_run_world(served->run))));
}

static void take_event(ServedLesson *served, const ServerEvent *event) {
    if (event->kind == SERVER_CONNECTED) {
        array_push(&served->guests,
                   (Guest){event->socket.index, live_run_free_client(served->run)});
    }
    const Guest *guest = find_guest(served, event->socket.index);
    if (guest) {
        live_run_add(served->run, bridge_input(served->run, guest->client, event));
        live_run_advance(served->run, live_run_now_us(served->run));
    }
    if (event->kind == SERVER_LOST) {
        forget_guest(served, event->socket.index);
    }
}

bool served_lesson_step(ServedLesson *served, Micros wait_us, Problems *problems) {
    LiveRun *run = served->run;
    write_outputs(served);
    const Micros next_us = live_run_next_us(run);
    server_wait(served->server,
                next_us == NEVER ? wait_us : MIN(wait_us, next_us - live_run_now_us(run)));
    const Micros now_us = event_loop_now_us(served->loop);
    live_run_advance(run, live_run_now_us(run) + now_us - served->stepped_us);
    served->stepped_us = now_us;
    ServerEvent event;
    for (write_outputs(served); server_next_event(served->server, &event); write_outputs(served)) {
        take_event(served, &event);
    }
    const char *limit = world_limit_reached(live_run_world(run));
    if (limit) {
        return problem_add(problems, "the run cannot go on. %s", limit);
    }
    return !served->max_inputs ||
           live_run_scenario(run)->inputs->inputs.count < served->max_inputs ||
           problem_add(problems,
                       "the clients have sent %s frames, the limit for a run that acklab keeps; "
                       "with --no-window and without --record, there is no such limit",
                       count_describe(served->max_inputs).text);
}

/* For a window */

static bool work_for_window(void *context, Micros wait_us) {
    ServedLesson *served = context;
    if (served->server && !served_lesson_step(served, wait_us, &served->problems)) {
        stop_listening(served);
    }
    return served->server != NULL;
}

static bool run_next_event(void *context) {
    ServedLesson *served = context;
    live_run_step(served->run);
    return live_run_outputs(served->run)->count > 0;
}

static void add_user_fault(void *context, const Fault *fault) {
    const ServedLesson *served = context;
    live_run_add(served->run, (Input){.kind = INPUT_FAULT, .fault = fault});
}

LiveSource served_lesson_source(ServedLesson *served) {
    return (LiveSource){served->run,
                        served_lesson_port(served),
                        .problems = &served->problems,
                        .context = served,
                        .work = work_for_window,
                        .step = run_next_event,
                        .add_fault = add_user_fault,
                        .end = stop_listening};
}
