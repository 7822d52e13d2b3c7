/* The consumer timeout before 4.3. On each tick a channel looks at its oldest unacked delivery,
 * and closes if that delivery has waited longer than its queue allows. */
#include "broker/channel/channel.h"

#include <inttypes.h>

#include "base/min_max.h"
#include "broker/output.h"

/* A channel with nothing unacked goes to sleep after this long, and cancels its tick. */
static const Micros HIBERNATE_US = SECOND;

Micros next_tick_us(Micros since_us, Micros period_us, Micros after_us) {
    return after_us - (after_us - since_us) % period_us + period_us;
}

void timeout_tick_wake(Broker *broker, Channel *channel) {
    if (!delivery_tags_any(&channel->tags) && broker->now_us - channel->active_us > HIBERNATE_US) {
        channel->ticking_since_us = broker->now_us;
    }
    channel->active_us = broker->now_us;
}

static Micros tick_after_us(const Broker *broker, const Channel *channel, Micros after_us) {
    return next_tick_us(channel->ticking_since_us, broker->config.channel_tick_us, after_us);
}

void timeout_tick_start(Broker *broker, Channel *channel) {
    if (channel->tick.due_us == NEVER && channel->state == CHANNEL_OPEN &&
        broker->traits->tick_timeouts) {
        broker_timer_set(broker, &channel->tick, tick_after_us(broker, channel, broker->now_us));
    }
}

void timeout_tick_stop(Broker *broker, Channel *channel) {
    broker_timer_set(broker, &channel->tick, NEVER);
}

static const Queue *oldest_queue(const Broker *broker, const Channel *channel) {
    return queue_at(broker,
                    consumer_at(broker, delivery_tags_oldest(&channel->tags)->consumer)->queue);
}

static Micros allowed_us(const Broker *broker, const Channel *channel) {
    const Queue *queue = oldest_queue(broker, channel);
    return queue->exists ? queue->settings.consumer_timeout_us : broker->config.consumer_timeout_us;
}

Micros timeout_tick_overdue_us(const Broker *broker, const Channel *channel) {
    return time_after(delivery_tags_oldest(&channel->tags)->delivered_us,
                      allowed_us(broker, channel));
}

Micros timeout_tick_timeout_us(const Broker *broker, const Channel *channel) {
    const Micros overdue_us = timeout_tick_overdue_us(broker, channel);
    return overdue_us == NEVER
               ? NEVER
               : MAX(channel->tick.due_us, tick_after_us(broker, channel, overdue_us));
}

void timeout_tick_fail(Broker *broker, Channel *channel, int64_t timeout_ms) {
    channel_fail_with_reason(
        broker, channel, REASON_CONSUMER_TIMEOUT, PRECONDITION_FAILED,
        "delivery acknowledgement on channel %u timed out. Timeout value used: "
        "%" PRId64 " ms. This timeout value can be configured, see consumers doc guide "
        "to learn more",
        channel->number, timeout_ms);
}

void timeout_tick_fire(Broker *broker, Channel *channel) {
    timeout_tick_stop(broker, channel);
    const bool overdue = broker->now_us > timeout_tick_overdue_us(broker, channel);
    Notice *notice = output_add_notice(broker, overdue ? NOTICE_TIMED_OUT : NOTICE_TIMEOUT_CHECKED,
                                       oldest_queue(broker, channel)->id, channel->id);
    notice->message = delivery_tags_oldest(&channel->tags)->entry.message;
    notice->delivery_tag = delivery_tags_oldest(&channel->tags)->tag.number;
    if (overdue) {
        timeout_tick_fail(broker, channel, allowed_us(broker, channel) / MILLISECOND);
    }
    timeout_tick_start(broker, channel);
}
