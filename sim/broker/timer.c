#include "broker/timer.h"

#include "base/number.h"
#include "broker/state.h"

static Timer *timer_of(Broker *broker, const Due *due) {
    switch ((TimerRole)due->kind) {
    case TIMER_QUEUE_HEAD:
        return &queue_at(broker, (QueueId){due->subject})->head_timer;
    case TIMER_HELD_LETTERS:
        return &queue_at(broker, (QueueId){due->subject})->letter_timer;
    case TIMER_QUEUE_UNUSED:
        return &queue_at(broker, (QueueId){due->subject})->unused_timer;
    case TIMER_CONSUMER_DEADLINE:
        return &consumer_at(broker, due->subject)->deadline;
    case TIMER_CHANNEL_TICK:
        return &channel_at(broker, (ChannelId){due->subject})->tick;
    default:
        return &broker->confirm_timer;
    }
}

static void queue_timer(Broker *broker, Timer *timer) {
    if (timer->due_us < timer->queued_us) {
        timer->queued_us = timer->due_us;
        const uint64_t order = (uint64_t)timer->role << 32 | timer->subject;
        heap_push(&broker->timers, (Due){timer->due_us, order, timer->role, timer->subject});
    }
}

void timer_set(Broker *broker, Timer *timer, Micros due_us) {
    if (due_us != timer->due_us) {
        broker->stirred |= MIN(due_us, timer->due_us) <= broker->outbox.next_timer_us;
        timer->due_us = due_us;
        queue_timer(broker, timer);
    }
}

Timer *timers_first(Broker *broker) {
    while (broker->timers.count > 0) {
        const Micros at_us = broker->timers.items[0].at_us;
        Timer *timer = timer_of(broker, &broker->timers.items[0]);
        if (timer->due_us == at_us) {
            return timer;
        }
        heap_pop(&broker->timers);
        if (timer->queued_us == at_us) {
            timer->queued_us = NEVER;
            queue_timer(broker, timer);
        }
    }
    return NULL;
}

Micros next_tick_us(Micros since_us, Micros period_us, Micros after_us) {
    return after_us - (after_us - since_us) % period_us + period_us;
}
