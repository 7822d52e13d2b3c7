#include "conformance/checks/capture_run.h"

#include "base/min_max.h"
#include "broker/inspect.h"
#include "wire/frame_json.h"
#include "world/world.h"

enum {
    MAX_CUES = 600
};

/* The real time that a replay should take, and the most that it may take. */
static const Micros USUAL_LENGTH_US = 15 * SECOND;
static const Micros LONGEST_US = 40 * SECOND;

typedef struct {
    CapturedRun captured;
    World *world;
    ARRAY(bool) io_blocked; /* by ChannelId: it has been sent a close */
    ARRAY(bool) gone;       /* by ChannelId: its connection has been dropped */
    bool timed;
} RunCapturer;

static void add_cue(RunCapturer *listener, ClientActionKind kind, Frame frame) {
    CapturedRun *captured = &listener->captured;
    array_push(&captured->actions,
               (ClientAction){kind, world_now_us(listener->world), frame, captured->answered});
    captured->disruptive |= kind > CLIENT_ACTION_DROP;
}

static void meet_channel(RunCapturer *listener, ChannelId channel) {
    CapturedRun *captured = &listener->captured;
    for (ChannelId id = {captured->connections.count}; id.index <= channel.index; id.index++) {
        array_push(&captured->connections,
                   broker_channel_info(world_broker(listener->world), id).connection);
        array_push(&listener->io_blocked, false);
        array_push(&listener->gone, false);
    }
}

static void hear_answer(RunCapturer *listener, const Frame *frame) {
    meet_channel(listener, frame->channel);
    bool *io_blocked = &listener->io_blocked.items[frame->channel.index];
    if (!*io_blocked && recording_has_method(frame->method)) {
        array_push(&listener->captured.answers, *frame);
        listener->captured.answered += !is_confirm(frame);
    }
    *io_blocked |=
        frame->method == METHOD_CHANNEL_CLOSE || frame->method == METHOD_CHANNEL_CLOSE_OK;
}

static void drop_lost_connections(RunCapturer *listener) {
    for (ChannelId id = {0}; id.index < listener->gone.count; id.index++) {
        if (!listener->gone.items[id.index] &&
            !broker_channel_info(world_broker(listener->world), id).connected) {
            listener->gone.items[id.index] = true;
            add_cue(listener, CLIENT_ACTION_DROP, (Frame){.channel = id});
        }
    }
}

static void hear_notice(RunCapturer *listener, const Notice *notice) {
    listener->captured.times_out |= notice->kind == NOTICE_TIMED_OUT;
    listener->timed |= notice->kind == NOTICE_TIMED_OUT || notice->reason == REASON_EXPIRED ||
                       notice->reason == REASON_RETRY_DUE || notice->reason == REASON_QUEUE_EXPIRED;
    if (notice->kind == NOTICE_ALARM_ON || notice->kind == NOTICE_ALARM_OFF) {
        add_cue(listener,
                notice->kind == NOTICE_ALARM_ON ? CLIENT_ACTION_ALARM_ON : CLIENT_ACTION_ALARM_OFF,
                (Frame){0});
    }
}

static bool crashes(const EventRecords *records) {
    bool crash = false;
    ARRAY_EACH (const EventRecord, record, records) {
        crash |= record->kind == RECORD_FAULT && record->fault->kind == FAULT_RESTART_BROKER &&
                 !record->fault->clean;
    }
    return crash;
}

/* Why a real broker cannot be made to do what happens in the event; or NULL. */
static const char *obstacle(const RunCapturer *listener, const EventRecords *records) {
    const CapturedRun *captured = &listener->captured;
    const BrokerSpec *broker = &captured->scenario->broker;
    if (crashes(records) && broker->disk_latency_us > 0) {
        return "a real disk cannot be caught in mid-write";
    }
    ARRAY_EACH (const EventRecord, record, records) {
        if (record->kind == RECORD_NOTICE && record->notice.kind == NOTICE_ALARM_OFF &&
            broker->memory_limit > 0) {
            return "a real alarm does not count messages";
        }
    }
    const bool too_long =
        captured->actions.count >= MAX_CUES ||
        (listener->timed && world_now_us(listener->world) > LONGEST_US * TICK_SPEEDUP);
    return too_long ? "the rest would take too long" : NULL;
}

static void hear_event(RunCapturer *listener, const EventRecords *records) {
    ARRAY_EACH (const EventRecord, record, records) {
        if (record->kind == RECORD_BROKER_RECEIVED) {
            meet_channel(listener, record->frame.channel);
            add_cue(listener, CLIENT_ACTION_SEND, record->frame);
        } else if (record->kind == RECORD_BROKER_SENT) {
            hear_answer(listener, &record->frame);
        } else if (record->kind == RECORD_BROKER_LOST_CLIENT) {
            drop_lost_connections(listener);
        } else if (record->kind == RECORD_BROKER_STOPPED) {
            add_cue(listener, crashes(records) ? CLIENT_ACTION_CRASH : CLIENT_ACTION_RESTART,
                    (Frame){0});
        } else if (record->kind == RECORD_NOTICE) {
            hear_notice(listener, &record->notice);
        } else {
            continue;
        }
        listener->captured.end_us = record->at_us;
    }
}

static uint32_t choose_speedup(const RunCapturer *listener) {
    const CapturedRun *captured = &listener->captured;
    if (captured->times_out) {
        return TICK_SPEEDUP;
    }
    return listener->timed ? (uint32_t)(captured->end_us / USUAL_LENGTH_US + 1) : 0;
}

/* The queues are worth counting only if they will stay as they are for a while. */
static void note_leftovers(CapturedRun *captured, const Broker *broker) {
    const Micros margin_us = 5 * SECOND * MAX(captured->speedup, 1);
    if (!broker_running(broker) || broker_next_timer_us(broker) < captured->end_us + margin_us) {
        return;
    }
    for (QueueId id = {0}; id.index < broker_queue_count(broker); id.index++) {
        const QueueInfo info = broker_queue_info(broker, id);
        if (info.exists) {
            array_push(&captured->final_queues, (FinalQueue){info.name, info.ready});
        }
    }
}

CapturedRun capture_run(const char *name, const Scenario *scenario, Micros end_us) {
    RunCapturer listener = {.captured = {name, scenario, .contents = content_store_new()}};
    CapturedRun *captured = &listener.captured;
    listener.world = world_new(scenario, captured->contents);
    EventRecords records = {0};
    while (world_next_us(listener.world) <= end_us && world_step(listener.world, &records)) {
        captured->cut_for = obstacle(&listener, &records);
        if (captured->cut_for) {
            break;
        }
        hear_event(&listener, &records);
        records.count = 0;
    }
    captured->speedup = choose_speedup(&listener);
    if (!captured->cut_for) {
        note_leftovers(captured, world_broker(listener.world));
    }
    array_free(&records);
    array_free(&listener.io_blocked);
    array_free(&listener.gone);
    world_free(listener.world);
    return *captured;
}

void captured_run_free(CapturedRun *captured) {
    array_free(&captured->actions);
    array_free(&captured->answers);
    array_free(&captured->connections);
    array_free(&captured->final_queues);
    content_store_free(captured->contents);
}
