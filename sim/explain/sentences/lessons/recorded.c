#include "explain/sentences/lessons/recorded.h"

const Template RECORDED_SENTENCES[RECORDED_SENTENCE_COUNT] = {
    [RECORDED_ASK_METRIC] = {.one = "At {time}, what is `{path}`?"},
    [RECORDED_VALUE] = {.one = "It is {{path}} at that time."},
    [RECORDED_NUMBER_CHANGES] = {.one = "The number changes during this page."},
    [RECORDED_NOT_ALL_PUBLISHED] = {.one = "That would count every message that was published."},
    [RECORDED_NOT_ZERO] = {.one = "The answer is not zero."},
    [RECORDED_COUNT_AGAIN] = {.one = "Step through the run, and count."},
    [RECORDED_FAULT_LABEL] = {.one = "That message has the label `{label}`."},
    [RECORDED_FAULT_APPLIED] = {.one = "Each call does its work, and then times out."},
    [RECORDED_FAULT_TIME] = {.one = "This happens at {time}."},
};

const Template RECORDED_FAULTS[FAULT_KIND_COUNT] = {
    [FAULT_CRASH] = {.one = "`{name}` crashes."},
    [FAULT_DISCONNECT] = {.one = "`{name}` loses its connection."},
    [FAULT_PARTITION] = {.one = "`{name}` loses its network, without any error."},
    [FAULT_DRAIN] = {.one = "`{name}` stops gracefully."},
    [FAULT_HANG] = {.one = "`{name}` hangs."},
    [FAULT_KILL_HANDLER] = {.one = "`{name}` gets an exception in its handlers."},
    [FAULT_SEND] = {.one = "`{name}` sends `{method}`."},
    [FAULT_RESTART_BROKER] = {.one = "RabbitMQ restarts."},
    [FAULT_MEMORY_ALARM] = {.one = "RabbitMQ raises its memory alarm."},
    [FAULT_PUBLISH] = {.one = "`{name}` publishes one more message."},
    [FAULT_RESTART] = {.one = "`{name}` restarts."},
    [FAULT_START] = {.one = "`{name}` starts."},
    [FAULT_OUTAGE] = {.one = "`{name}` has an outage."},
};

const Template RECORDED_QUESTIONS[METRIC_FIELD_COUNT] = {
    [METRIC_QUEUE_READY] = {.one = "At {time}, how many messages are **Ready** in `{name}`?"},
    [METRIC_QUEUE_UNACKED] = {.one = "At {time}, how many messages are **Unacked** in `{name}`?"},
    [METRIC_QUEUE_TOTAL] = {.one = "At {time}, how many messages does `{name}` hold in total?"},
    [METRIC_QUEUE_DEAD_LETTERED] = {.one =
                                        "At {time}, how many messages has `{name}` dead-lettered?"},
    [METRIC_QUEUE_DROPPED] = {.one = "At {time}, how many messages has `{name}` dropped?"},
    [METRIC_CONSUMER_DELIVERED] = {.one = "At {time}, how many deliveries have reached `{name}`?"},
    [METRIC_CONSUMER_REDELIVERED] = {.one =
                                         "At {time}, how many redeliveries have reached `{name}`?"},
    [METRIC_CONSUMER_ACKED] = {.one = "At {time}, how many deliveries has `{name}` acked?"},
    [METRIC_PUBLISHER_PUBLISHED] = {.one = "At {time}, how many messages has `{name}` published?"},
    [METRIC_EFFECT_APPLIED] = {.one = "At {time}, how many times has `{name}` been done?"},
    [METRIC_EFFECT_DUPLICATED] =
        {.one = "At {time}, how many times has `{name}` been repeated for the same message?"},
    [METRIC_EFFECT_LOST] = {.one = "At {time}, for how many messages is `{name}` lost forever?"},
    [METRIC_EFFECT_OUT_OF_ORDER] =
        {.one = "At {time}, for how many messages was `{name}` done out of order?"},
};
