#include "conformance/conversation.h"

#include "base/number.h"
#include "broker/inspect.h"
#include "wire/transcript.h"
#include "world/world.h"

enum {
    MOST_CUES = 600
};

/* The real time that a conversation aims to take, and the most that it may. */
static const Micros USUAL_LENGTH_US = 15 * SECOND;
static const Micros LONGEST_US = 40 * SECOND;

typedef struct {
    Conversation conversation;
    World *world;
    ARRAY(bool) deaf; /* by ChannelId: it has been sent a close */
    ARRAY(bool) gone; /* by ChannelId: its connection has been dropped */
    bool timed;
} Listener;

static void add_cue(Listener *listener, CueKind kind, Frame frame) {
    Conversation *conversation = &listener->conversation;
    array_push(&conversation->cues,
               (Cue){kind, world_now_us(listener->world), frame, conversation->answered});
    conversation->upsetting |= kind > CUE_DROP;
}

static void meet_channel(Listener *listener, ChannelId channel) {
    Conversation *conversation = &listener->conversation;
    for (ChannelId id = {conversation->connections.count}; id.index <= channel.index; id.index++) {
        array_push(&conversation->connections,
                   broker_channel_info(world_broker(listener->world), id).connection);
        array_push(&listener->deaf, false);
        array_push(&listener->gone, false);
    }
}

static void hear_answer(Listener *listener, const Frame *frame) {
    meet_channel(listener, frame->channel);
    bool *deaf = &listener->deaf.items[frame->channel.index];
    if (!*deaf && transcript_shows(frame->method)) {
        array_push(&listener->conversation.answers, *frame);
        listener->conversation.answered += !is_confirm(frame);
    }
    *deaf |= frame->method == METHOD_CHANNEL_CLOSE || frame->method == METHOD_CHANNEL_CLOSE_OK;
}

static void drop_lost_connections(Listener *listener) {
    for (ChannelId id = {0}; id.index < listener->gone.count; id.index++) {
        if (!listener->gone.items[id.index] &&
            !broker_channel_info(world_broker(listener->world), id).connected) {
            listener->gone.items[id.index] = true;
            add_cue(listener, CUE_DROP, (Frame){.channel = id});
        }
    }
}

static void hear_notice(Listener *listener, const Notice *notice) {
    listener->conversation.times_out |= notice->kind == NOTICE_TIMED_OUT;
    listener->timed |= notice->kind == NOTICE_TIMED_OUT || notice->reason == REASON_EXPIRED ||
                       notice->reason == REASON_RETRY_DUE || notice->reason == REASON_QUEUE_EXPIRED;
    if (notice->kind == NOTICE_ALARM_ON || notice->kind == NOTICE_ALARM_OFF) {
        add_cue(listener, notice->kind == NOTICE_ALARM_ON ? CUE_ALARM_ON : CUE_ALARM_OFF,
                (Frame){0});
    }
}

static bool crashes(const Records *records) {
    bool crash = false;
    ARRAY_EACH (const Record, record, records) {
        crash |= record->kind == RECORD_FAULT && record->fault->kind == FAULT_RESTART_BROKER &&
                 !record->fault->clean;
    }
    return crash;
}

/* Why a real broker cannot be made to do what happens in the event; or NULL. */
static const char *obstacle(const Listener *listener, const Records *records) {
    const Conversation *conversation = &listener->conversation;
    const BrokerSpec *broker = &conversation->scenario->broker;
    if (crashes(records) && broker->disk_latency_us > 0) {
        return "a real disk cannot be caught in mid-write";
    }
    ARRAY_EACH (const Record, record, records) {
        if (record->kind == RECORD_NOTICE && record->notice.kind == NOTICE_ALARM_OFF &&
            broker->memory_limit > 0) {
            return "a real alarm does not count messages";
        }
    }
    const bool too_long =
        conversation->cues.count >= MOST_CUES ||
        (listener->timed && world_now_us(listener->world) > LONGEST_US * TICK_SPEEDUP);
    return too_long ? "the rest would take too long" : NULL;
}

static void hear_event(Listener *listener, const Records *records) {
    ARRAY_EACH (const Record, record, records) {
        if (record->kind == RECORD_BROKER_RECEIVED) {
            meet_channel(listener, record->frame.channel);
            add_cue(listener, CUE_SEND, record->frame);
        } else if (record->kind == RECORD_BROKER_SENT) {
            hear_answer(listener, &record->frame);
        } else if (record->kind == RECORD_BROKER_LOST_CLIENT) {
            drop_lost_connections(listener);
        } else if (record->kind == RECORD_BROKER_STOPPED) {
            add_cue(listener, crashes(records) ? CUE_CRASH : CUE_RESTART, (Frame){0});
        } else if (record->kind == RECORD_NOTICE) {
            hear_notice(listener, &record->notice);
        } else {
            continue;
        }
        listener->conversation.end_us = record->at_us;
    }
}

static uint32_t choose_speedup(const Listener *listener) {
    const Conversation *conversation = &listener->conversation;
    if (conversation->times_out) {
        return TICK_SPEEDUP;
    }
    return listener->timed ? (uint32_t)(conversation->end_us / USUAL_LENGTH_US + 1) : 0;
}

/* The queues are worth counting only if they will stay as they are for a while. */
static void note_leftovers(Conversation *conversation, const Broker *broker) {
    const Micros margin_us = 5 * SECOND * MAX(conversation->speedup, 1);
    if (!broker_running(broker) ||
        broker_next_timer_us(broker) < conversation->end_us + margin_us) {
        return;
    }
    for (QueueId id = {0}; id.index < broker_queue_count(broker); id.index++) {
        const QueueInfo info = broker_queue_info(broker, id);
        if (info.exists) {
            array_push(&conversation->leftovers, (Leftover){info.name, info.ready});
        }
    }
}

Conversation conversation_overhear(const char *name, const Scenario *scenario, Micros end_us) {
    Listener listener = {.conversation = {name, scenario, .contents = content_store_new()}};
    Conversation *conversation = &listener.conversation;
    listener.world = world_new(scenario, conversation->contents);
    Records records = {0};
    while (world_next_us(listener.world) <= end_us && world_step(listener.world, &records)) {
        conversation->cut_for = obstacle(&listener, &records);
        if (conversation->cut_for) {
            break;
        }
        hear_event(&listener, &records);
        records.count = 0;
    }
    conversation->speedup = choose_speedup(&listener);
    if (!conversation->cut_for) {
        note_leftovers(conversation, world_broker(listener.world));
    }
    array_free(&records);
    array_free(&listener.deaf);
    array_free(&listener.gone);
    world_free(listener.world);
    return *conversation;
}

void conversation_free(Conversation *conversation) {
    array_free(&conversation->cues);
    array_free(&conversation->answers);
    array_free(&conversation->connections);
    array_free(&conversation->leftovers);
    content_store_free(conversation->contents);
}
