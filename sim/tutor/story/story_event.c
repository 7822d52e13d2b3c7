#include "tutor/story/story_event.h"

#include "explain/wording.h"

enum {
    CONNECTION_FORCED = 320 /* the reply code of a broker that is shutting down */
};

static StoryEventKind kind_of_notice(const Notice *notice) {
    switch (notice->kind) {
    case NOTICE_ENQUEUED:
        return STORY_ENQUEUED;
    case NOTICE_DELIVERED:
        return STORY_DELIVERED;
    case NOTICE_AUTO_ACKED:
        return STORY_AUTO_ACKED;
    case NOTICE_REQUEUED:
        return STORY_REQUEUED;
    case NOTICE_DELAYED:
        return STORY_DELAYED;
    case NOTICE_ACKED:
        return STORY_ACKED;
    case NOTICE_DEAD_LETTERED:
        return notice->reason == REASON_EXPIRED          ? STORY_EXPIRED
               : notice->reason == REASON_DELIVERY_LIMIT ? STORY_OVER_DELIVERY_LIMIT
                                                         : STORY_DEAD_LETTERED;
    case NOTICE_DROPPED:
        return STORY_DROPPED;
    case NOTICE_UNROUTABLE:
        return STORY_UNROUTABLE;
    case NOTICE_REFUSED:
        return STORY_REFUSED;
    case NOTICE_TIMED_OUT:
        return STORY_ACK_TIMED_OUT;
    case NOTICE_ALARM_ON:
        return STORY_ALARM;
    default:
        return STORY_NONE;
    }
}

/* An ack, a nack or a reject that is sent is told by its frame, which a fault can also send. */
static StoryEventKind kind_of_step(const StepRecord *record) {
    const StepOutcome outcome = record->outcome;
    switch (record->step->kind) {
    case STEP_WORK:
        return STORY_WORK;
    case STEP_EFFECT:
        return outcome == OUTCOME_EFFECT_REPEATED  ? STORY_EFFECT_REPEATED
               : outcome == OUTCOME_EFFECT_FAILED  ? STORY_EFFECT_FAILED
               : outcome == OUTCOME_EFFECT_SKIPPED ? STORY_EFFECT_SKIPPED
                                                   : STORY_EFFECT;
    case STEP_RECORD:
        return STORY_RECORDED;
    case STEP_PUBLISH:
        return outcome == OUTCOME_DONE ? STORY_FORWARDED : STORY_NONE;
    case STEP_THROW:
        return outcome == OUTCOME_TIMED_OUT ? STORY_HANDLER_TIMED_OUT : STORY_THROW;
    case STEP_RETRY:
        return outcome == OUTCOME_RETRY_WAITS     ? STORY_RETRY_WAITS
               : outcome == OUTCOME_RETRY_GAVE_UP ? STORY_RETRY_GAVE_UP
                                                  : STORY_NONE;
    case STEP_PAUSE:
        return STORY_PAUSE;
    case STEP_HANG:
        return STORY_HANG;
    case STEP_ACK:
        return outcome == OUTCOME_STALE_DROPPED ? STORY_ACK_NOT_SENT : STORY_NONE;
    default:
        return STORY_NONE;
    }
}

static StoryEventKind kind_of_frame(const EventRecord *record, bool of_publisher) {
    static const StoryEventKind KINDS[][METHOD_COUNT] = {
        [RECORD_CLIENT_SENT] = {[METHOD_BASIC_PUBLISH] = STORY_PUBLISHED,
                                [METHOD_BASIC_ACK] = STORY_ACK,
                                [METHOD_BASIC_NACK] = STORY_NACK,
                                [METHOD_BASIC_REJECT] = STORY_REJECT},
        [RECORD_BROKER_RECEIVED] = {[METHOD_CHANNEL_CLOSE] = STORY_CHANNEL_CLOSED,
                                    [METHOD_CONNECTION_CLOSE] = STORY_CONNECTION_ENDED},
        [RECORD_BROKER_SENT] = {[METHOD_CHANNEL_CLOSE] = STORY_CHANNEL_ERROR,
                                [METHOD_CONNECTION_CLOSE] = STORY_CONNECTION_CLOSED},
        [RECORD_CLIENT_RECEIVED] = {[METHOD_BASIC_DELIVER] = STORY_RECEIVED,
                                    [METHOD_BASIC_GET_OK] = STORY_RECEIVED,
                                    [METHOD_BASIC_ACK] = STORY_CONFIRMED,
                                    [METHOD_BASIC_NACK] = STORY_PUBLISH_NACKED,
                                    [METHOD_BASIC_RETURN] = STORY_RETURNED},
        [RECORD_FRAME_LOST] = {[METHOD_BASIC_PUBLISH] = STORY_PUBLISH_LOST,
                               [METHOD_BASIC_DELIVER] = STORY_DELIVERY_LOST,
                               [METHOD_BASIC_ACK] = STORY_ACK_LOST},
    };
    const StoryEventKind kind = KINDS[record->kind][record->frame.method];
    if (kind == STORY_RECEIVED && record->frame.delivery.redelivered) {
        return STORY_REDELIVERED;
    }
    if (kind == STORY_CONNECTION_CLOSED && record->frame.reply.reply_code == CONNECTION_FORCED) {
        return STORY_CONNECTION_ENDED;
    }
    if (kind == STORY_ACK_LOST && (of_publisher || record->to_client)) {
        return STORY_CONFIRM_LOST;
    }
    return kind == STORY_NONE && record->kind == RECORD_FRAME_LOST ? STORY_FRAME_LOST : kind;
}

static StoryEventKind kind_of_fault(const EventRecord *record) {
    const FaultKind kind = record->fault->kind;
    return record->missed            ? STORY_NONE
           : kind == FAULT_HANG      ? STORY_HANG
           : kind == FAULT_PARTITION ? STORY_PARTITION
           : kind == FAULT_OUTAGE    ? STORY_OUTAGE
           : kind == FAULT_DRAIN     ? STORY_DRAIN
                                     : STORY_FAULT;
}

static StoryEventKind kind_of_record(const Scenario *scenario, const EventRecord *record) {
    switch (record->kind) {
    case RECORD_CLIENT_SENT:
    case RECORD_BROKER_RECEIVED:
    case RECORD_BROKER_SENT:
    case RECORD_CLIENT_RECEIVED:
    case RECORD_FRAME_LOST:
        return kind_of_frame(record, record->client.index < scenario->publishers.count);
    case RECORD_NOTICE:
        return kind_of_notice(&record->notice);
    case RECORD_STEP:
        return kind_of_step(&record->step);
    case RECORD_FAULT:
        return kind_of_fault(record);
    case RECORD_FAULT_ENDED:
        return record->fault->kind == FAULT_OUTAGE ? STORY_OUTAGE_ENDED : STORY_NONE;
    case RECORD_HANDLER_ENDED:
        return record->step.outcome == OUTCOME_LEFT_UNSETTLED ? STORY_LEFT_UNACKED
                                                              : STORY_HANDLER_ENDED;
    case RECORD_BROKER_LOST_CLIENT:
        return record->loss == DISCONNECT_HEARTBEAT ? STORY_HEARTBEAT_TIMED_OUT
                                                    : STORY_CONNECTION_ENDED;
    case RECORD_CLIENT_LOST_BROKER:
        return record->loss == DISCONNECT_RESET ? STORY_DISCONNECTED : STORY_CONNECTION_ENDED;
    case RECORD_CLIENT_STARTED:
        return is_restart(scenario, record) ? STORY_RESTARTED : STORY_STARTED;
    case RECORD_CLIENT_RECONNECTED:
        return STORY_RESTARTED;
    case RECORD_CLIENT_CRASHED:
        return STORY_CRASHED;
    case RECORD_CLIENT_STOPPED:
        return STORY_STOPPED;
    case RECORD_CONFIRM_TIMED_OUT:
        return STORY_CONFIRM_TIMED_OUT;
    case RECORD_BROKER_STOPPED:
        return STORY_BROKER_STOPPED;
    case RECORD_BROKER_STARTED:
        return STORY_BROKER_STARTED;
    default:
        return STORY_NONE;
    }
}

static StoryEvent story_event_new(StoryEventKind kind) {
    return (StoryEvent){kind, .message = NO_ID(MessageId), .client = NO_ID(ClientId),
                        .queue = NO_ID(QueueId), .effect = NO_ID(EffectId)};
}

StoryEvent story_event_of_record(const Scenario *scenario, const EventRecord *record) {
    StoryEvent event = story_event_new(kind_of_record(scenario, record));
    event.message = record->message;
    event.client = record->client;
    if (record->kind == RECORD_NOTICE && id_valid(record->message)) {
        event.queue = record->notice.queue;
    } else if (event.kind == STORY_ACK || event.kind == STORY_NACK) {
        event.multiple = record->frame.settlement.multiple;
    } else if (event.kind == STORY_OUTAGE || event.kind == STORY_OUTAGE_ENDED) {
        event.effect = record->fault->effect;
    } else if (record_is_delivery(record)) {
        event.queue = record->frame.delivery.queue;
    } else if (record->kind == RECORD_STEP && record->step.step->kind == STEP_EFFECT) {
        event.effect = record->step.step->effect.id;
    }
    return event;
}

/* It is about the queue that holds the most. */
StoryEvent story_event_of_queues(const World *world) {
    StoryEvent event = story_event_new(STORY_QUEUES_EMPTY);
    const Broker *broker = world_broker(world);
    uint32_t most = 0;
    for (QueueId queue = {0}; queue.index < broker_queue_count(broker); queue.index++) {
        const QueueInfo info = broker_queue_info(broker, queue);
        event.queue = queue.index == 0 || info.total > most ? queue : event.queue;
        if (info.total > most) {
            most = info.total;
            event.kind = STORY_WAITING;
            event.ready = info.ready;
            event.unacked = info.unacked;
        }
    }
    return event;
}

StageTarget stage_target_of_client(const Scenario *scenario, ClientId client) {
    const ClientTarget target = client_target(scenario, client);
    return (StageTarget){target.kind == CLIENT_PUBLISHER ? STAGE_TARGET_PUBLISHER
                                                         : STAGE_TARGET_CONSUMER,
                         target.first, 1, METRIC_FIELD_COUNT};
}

StageTarget story_event_part(const Scenario *scenario, const StoryEvent *event) {
    const StageTargetKind kind = story_event_type(event)->part;
    if (kind == STAGE_TARGET_CONSUMER && id_valid(event->client)) {
        return stage_target_of_client(scenario, event->client);
    }
    const uint32_t index = kind == STAGE_TARGET_QUEUE    ? event->queue.index
                           : kind == STAGE_TARGET_EFFECT ? event->effect.index
                                                         : NO_INDEX;
    return index == NO_INDEX ? (StageTarget){STAGE_TARGET_BROKER, 0, 1, METRIC_FIELD_COUNT}
                             : (StageTarget){kind, index, 1, METRIC_FIELD_COUNT};
}
