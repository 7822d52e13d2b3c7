/* Why an effect was never applied. Every copy of the message has ended somewhere. This picks the
 * end of the copy that came nearest to the effect, and looks at what led to that end. */
#include <string.h>

#include "base/memory.h"
#include "explain/cause/cause.h"
#include "explain/wording.h"

typedef struct {
    const World *world;
    const Scenario *scenario;
    const EventChain *chain;
    const MessageEvent *events;
    EffectId effect;
    QueueNames route; /* empty if the effect is behind an error path */
} LossSearch;

static uint32_t parent_of(const LossSearch *search, uint32_t event) {
    return event == NO_INDEX ? NO_INDEX : search->chain->parents.items[event];
}

static bool consumer_applies(const LossSearch *search, const ConsumerSpec *consumer) {
    return consumer && !consumer->by_hand &&
           (steps_have_effect(consumer->handler, search->effect) ||
            steps_have_effect(consumer->on_error, search->effect));
}

static bool client_applies(const LossSearch *search, ClientId client) {
    return consumer_applies(search, client_consumer(search->scenario, client));
}

static bool any_consumer_applies(const LossSearch *search, QueueId queue) {
    const Scenario *scenario = search->scenario;
    for (uint32_t i = 0; i < scenario->instances.count;
         i += scenario->instances.items[i].spec->instances) {
        const ConsumerInstance *instance = &scenario->instances.items[i];
        if ((!id_valid(queue) || consumes_from(instance, queue_name(search->world, queue))) &&
            consumer_applies(search, instance->spec)) {
            return true;
        }
    }
    return false;
}

static bool is_on_route(const LossSearch *search, QueueId queue) {
    ARRAY_EACH (const char *const, name, &search->route) {
        if (id_valid(queue) && strcmp(*name, queue_name(search->world, queue)) == 0) {
            return true;
        }
    }
    return id_valid(queue) && search->route.count == 0;
}

static bool is_failed_publish(const MessageEvent *event) {
    return event->kind == MESSAGE_PUBLISH_LOST || event->kind == MESSAGE_UNROUTABLE ||
           event->kind == MESSAGE_REFUSED;
}

/* The result of a publish or of a dead-lettering. Each is NO_INDEX if there is none. */
typedef struct {
    uint32_t on_route; /* it arrived in a queue on the way to the effect */
    uint32_t off_route;
    uint32_t failure;
} Arrivals;

static void add_arrivals(const LossSearch *search, uint32_t sender, Arrivals *arrivals) {
    CHILDREN_EACH(child, search->chain, sender) {
        const MessageEvent *event = &search->events[child];
        if (event->kind == MESSAGE_ENQUEUED) {
            *(is_on_route(search, event->queue) ? &arrivals->on_route : &arrivals->off_route) =
                child;
        } else if (arrivals->failure == NO_INDEX || is_on_route(search, event->queue)) {
            arrivals->failure = child;
        }
    }
}

/* What happened to one delivery in its consumer. Each index is NO_INDEX if there is none. */
typedef struct {
    uint32_t ack;
    uint32_t thrown;
    uint32_t discarded;
    uint32_t unsent_publish;
    uint32_t retry_branch; /* the last `if` whose result would be different for a first delivery */
    bool nacked;
    bool left_unsettled;
    bool wrote_row; /* to an outbox */
    Arrivals forwards;
} HandlerEvents;

static bool is_retry_branch(const MessageEvent *event) {
    const BranchCondition *test = &event->step->branch.test;
    const bool held = event->detail == OUTCOME_TEST_HELD;
    if (test->age_us != NEVER && held) {
        return true;
    }
    if (test->recorded != OPTIONAL_UNSET || test->claim != OPTIONAL_UNSET) {
        return held == (test->recorded == OPTIONAL_TRUE || test->claim == OPTIONAL_FALSE);
    }
    return test->redelivered != OPTIONAL_UNSET ? event->flags & EVENT_REDELIVERED
                                               : held && (test->deaths > 0 || test->header);
}

static void note_step(const LossSearch *search, uint32_t index, HandlerEvents *handler) {
    const MessageEvent *event = &search->events[index];
    const StepKind kind = event->step->kind;
    if (kind == STEP_ACK && event->detail == OUTCOME_DONE && handler->ack == NO_INDEX) {
        handler->ack = index;
    } else if (event_is_uncaught(event) && handler->thrown == NO_INDEX) {
        handler->thrown = index;
    } else if (kind == STEP_IF && is_retry_branch(event)) {
        handler->retry_branch = index;
    } else if (kind == STEP_PUBLISH) {
        handler->unsent_publish = event->detail == OUTCOME_DONE ? handler->unsent_publish : index;
        add_arrivals(search, index, &handler->forwards);
    }
    handler->wrote_row |= event_applies_effect(event) && event->step->effect.outbox;
    handler->nacked |= kind == STEP_NACK || kind == STEP_REJECT;
}

static HandlerEvents read_handler(const LossSearch *search, uint32_t delivery) {
    HandlerEvents handler = {NO_INDEX, NO_INDEX, NO_INDEX,
                             NO_INDEX, NO_INDEX, .forwards = {NO_INDEX, NO_INDEX, NO_INDEX}};
    CHILDREN_EACH(child, search->chain, delivery) {
        const MessageEvent *event = &search->events[child];
        if (event->kind == MESSAGE_STEP) {
            note_step(search, child, &handler);
        } else if (event->kind == MESSAGE_DISCARDED) {
            handler.discarded = child;
        } else if (event->kind == MESSAGE_HANDLER_ENDED) {
            handler.left_unsettled = event->detail == OUTCOME_LEFT_UNSETTLED;
        }
    }
    return handler;
}

/* A publish that made no copy. */

static QueueId deleted_queue_on_route(const LossSearch *search) {
    const Broker *broker = world_broker(search->world);
    ARRAY_EACH (const char *const, name, &search->route) {
        const QueueId queue = scenario_find_queue(search->scenario, *name);
        if (id_valid(queue) && !broker_queue_info(broker, queue).exists) {
            return queue;
        }
    }
    return NO_ID(QueueId);
}

static void explain_failed_publish(const LossSearch *search, uint32_t index, Cause *cause) {
    const MessageEvent *event = &search->events[index];
    cause->queue = event->queue;
    if (event->kind == MESSAGE_UNROUTABLE) {
        cause_add(cause, FACT_UNROUTABLE, ADVICE_UNROUTABLE);
        cause->other_queue = deleted_queue_on_route(search);
        if (id_valid(cause->other_queue)) {
            cause_add(cause, FACT_QUEUE_WAS_GONE, ADVICE_QUEUE_WAS_GONE);
        }
    } else if (event->kind == MESSAGE_PUBLISH_LOST && event->detail == FATE_UNSENT) {
        cause_add(cause, FACT_NEVER_LEFT_THE_PROCESS, ADVICE_UNSENT);
    } else if (event->reason == REASON_NO_EXCHANGE) {
        cause_add(cause, FACT_NO_SUCH_EXCHANGE, ADVICE_NO_EXCHANGE);
    } else {
        cause_add(cause,
                  event->reason == REASON_MAXLEN           ? FACT_QUEUE_REFUSED
                  : event->reason == REASON_CHANNEL_CLOSED ? FACT_CHANNEL_REFUSED
                                                           : FACT_LOST_ON_THE_WAY,
                  ADVICE_PUBLISH_CAN_FAIL);
    }
}

/* A confirm would have told the sender that this publish was not safe. */
static void explain_missing_resend(const LossSearch *search, ClientId sender, Cause *cause) {
    const ClientTarget target = client_target(search->scenario, sender);
    const PublisherSpec *publisher =
        target.kind == CLIENT_PUBLISHER ? &search->scenario->publishers.items[target.first] : NULL;
    if (publisher && publisher->outbox && !publisher->confirms) {
        cause->client = sender;
        cause_add(cause, FACT_ROW_DELETED_WITHOUT_CONFIRM, ADVICE_PUBLISH_CAN_FAIL);
    } else if (publisher && publisher->confirms && publisher->resend && !publisher->outbox) {
        cause->client = sender;
        cause_add(cause, FACT_NOT_SENT_AGAIN, ADVICE_RESEND_FROM_MEMORY);
    }
}

/* The handler's exception is a fact of its own if an outage caused it. */
static bool add_outage(const LossSearch *search, const HandlerEvents *handler, Cause *cause) {
    const bool found =
        handler->thrown != NO_INDEX && search->events[handler->thrown].step->error == ERROR_OUTAGE;
    if (found) {
        cause_add(cause, FACT_SERVICE_WAS_DOWN, ADVICE_NONE);
    }
    return found;
}

/* The original was acked, although the copy that this step published was not safe. */
static CauseFact early_ack_fact(const Step *publish, bool unroutable) {
    if (!publish->publish.confirm) {
        return FACT_ACKED_WITHOUT_CONFIRM;
    }
    return unroutable && publish->publish.properties.mandatory != OPTIONAL_TRUE
               ? FACT_CONFIRMED_BUT_UNROUTABLE
               : FACT_ACKED_DESPITE_CONFIRM;
}

/* A queue removed it. */

static uint32_t originating_publish(const LossSearch *search, uint32_t event) {
    while (event != NO_INDEX && search->events[event].kind != MESSAGE_PUBLISHED &&
           search->events[event].kind != MESSAGE_STEP) {
        event = parent_of(search, event);
    }
    return event;
}

static bool is_persistent(const LossSearch *search, const MessageEvent *publish) {
    return publish->kind == MESSAGE_STEP
               ? publish->step->publish.properties.persistent != OPTIONAL_FALSE
               : content_get(world_contents(search->world), publish->content)->persistent;
}

static void explain_restart(const LossSearch *search, uint32_t end, Cause *cause) {
    const QueueInfo queue = broker_queue_info(world_broker(search->world), cause->queue);
    const uint32_t index = originating_publish(search, end);
    const MessageEvent *publish = index == NO_INDEX ? NULL : &search->events[index];
    if (!queue.durable) {
        cause_add(cause, FACT_QUEUE_NOT_DURABLE, ADVICE_PERSISTENCE);
    } else if (publish && queue.type == QUEUE_CLASSIC && !is_persistent(search, publish)) {
        cause_add(cause, FACT_NOT_PERSISTENT, ADVICE_PERSISTENCE);
    } else {
        cause_add(cause, FACT_NOT_YET_WRITTEN, ADVICE_CONFIRM_MEANS_WRITTEN);
        if (publish && publish->kind == MESSAGE_STEP) {
            cause->forwarder = publish->client;
            cause_add(cause, early_ack_fact(publish->step, false), ADVICE_CONFIRM_BEFORE_ACK);
        } else if (publish) {
            explain_missing_resend(search, publish->client, cause);
        }
    }
}

static void explain_dead_letter(const LossSearch *search, uint32_t end, Cause *cause) {
    static const CauseFact DEAD_ENDS[] = {[DEAD_LETTER_NO_ROUTE] = FACT_DEAD_LETTER_UNROUTABLE,
                                          [DEAD_LETTER_FULL] = FACT_DEAD_LETTER_QUEUE_FULL,
                                          [DEAD_LETTER_CYCLE] = FACT_DEAD_LETTER_CYCLE};
    const MessageEvent *event = &search->events[end];
    Arrivals arrivals = {NO_INDEX, NO_INDEX, NO_INDEX};
    add_arrivals(search, end, &arrivals);
    if (arrivals.off_route != NO_INDEX) {
        cause->other_queue = search->events[arrivals.off_route].queue;
        cause_add(cause, FACT_DEAD_LETTER_ENDED_ELSEWHERE, ADVICE_DEAD_LETTER_READER);
    } else if (event->kind == MESSAGE_DEAD_LETTERED) {
        cause_add(cause, FACT_DEAD_LETTER_QUEUE_FULL, ADVICE_DEAD_LETTER_ROUTE);
    } else if (event->flags & EVENT_DEAD_LETTERED) {
        cause_add(cause, DEAD_ENDS[event->detail], ADVICE_DEAD_LETTER_ROUTE);
    } else {
        cause_add(cause, FACT_NO_DEAD_LETTER_EXCHANGE, ADVICE_NONE);
    }
}

static void explain_removal(const LossSearch *search, uint32_t end, Cause *cause) {
    static const CauseFact FACTS[] = {
        [REASON_EXPIRED] = FACT_EXPIRED,
        [REASON_MAXLEN] = FACT_PUSHED_OUT,
        [REASON_DELIVERY_LIMIT] = FACT_OVER_DELIVERY_LIMIT,
        [REASON_PURGED] = FACT_PURGED,
        [REASON_QUEUE_EXPIRED] = FACT_QUEUE_EXPIRED,
    };
    const MoveReason reason = search->events[end].reason;
    if (reason == REASON_NACK || reason == REASON_REJECT) {
        const uint32_t parent = parent_of(search, end);
        cause->client = parent == NO_INDEX ? cause->client : search->events[parent].client;
        const HandlerEvents handler = read_handler(search, parent);
        const bool outage = add_outage(search, &handler, cause);
        cause_add(cause, handler.thrown != NO_INDEX ? FACT_THREW_AND_REJECTED : FACT_REJECTED,
                  outage ? ADVICE_OUTAGE : advice_for_removal(reason));
    } else if (reason == REASON_RESTART) {
        explain_restart(search, end, cause);
    } else {
        const HandlerEvents handler = read_handler(search, parent_of(search, end));
        const bool was_held =
            reason == REASON_DELIVERY_LIMIT && search->events[end].flags & EVENT_WAS_UNACKED;
        const bool outage = was_held && add_outage(search, &handler, cause);
        if (was_held && !outage && handler.discarded != NO_INDEX) {
            cause_add(cause, FACT_KEPT_CRASHING, ADVICE_NONE);
        }
        const bool listed = reason < COUNT_OF(FACTS) && FACTS[reason] != FACT_NONE;
        cause_add(cause, listed ? FACTS[reason] : FACT_QUEUE_DELETED,
                  outage ? ADVICE_OUTAGE : advice_for_removal(reason));
    }
    if (reason_dead_letters(reason)) {
        explain_dead_letter(search, end, cause);
    }
}

/* It was acked. */

static CauseFact interruption_fact(const LossSearch *search, const HandlerEvents *handler) {
    if (handler->thrown != NO_INDEX) {
        return search->events[handler->thrown].detail == OUTCOME_TIMED_OUT
                   ? FACT_HANDLER_TIMED_OUT
                   : FACT_THREW_BEFORE_ACTION;
    }
    if (handler->discarded == NO_INDEX) {
        return handler->unsent_publish != NO_INDEX ? FACT_NO_CHANNEL_TO_PUBLISH_ON
                                                   : FACT_HANDLER_SKIPPED_ACTION;
    }
    const MessageEvent *event = &search->events[handler->discarded];
    if (!(event->flags & EVENT_CLIENT_ENDED)) {
        return FACT_DELIVERY_LOST;
    }
    return event->reason == DISCONNECT_BUFFER_LIMIT ? FACT_OUT_OF_MEMORY
           : event->reason == DISCONNECT_CRASH      ? FACT_CRASHED_BEFORE_ACTION
                                                    : FACT_STOPPED_BEFORE_ACTION;
}

/* The handler did not reach its work. This says why RabbitMQ still deleted the message. */
static void explain_early_ack(const LossSearch *search, uint32_t end, const HandlerEvents *handler,
                              Cause *cause) {
    const ConsumerSpec *consumer = client_consumer(search->scenario, cause->client);
    const bool own_ack = handler->ack < end;
    const bool with_its_batch = consumer->batch_size > 1 && handler->discarded == NO_INDEX &&
                                !handler->left_unsettled && !handler->nacked;
    if (with_its_batch && interruption_fact(search, handler) == FACT_HANDLER_SKIPPED_ACTION) {
        cause_add(cause, FACT_SKIPPED_WITH_ITS_BATCH, ADVICE_ONE_PATH_FOR_A_BATCH);
        return;
    }
    add_outage(search, handler, cause);
    cause_add(cause, interruption_fact(search, handler), ADVICE_NONE);
    if (search->events[end].flags & EVENT_AUTO_ACKED) {
        cause_add(cause, FACT_WAS_AUTO_ACKED, ADVICE_AUTO_ACK);
    } else if (!own_ack && !with_its_batch &&
               consumer_can_settle_others(search->world, cause->client)) {
        const bool multiple = consumer_settles_multiple(consumer);
        cause_add(cause, multiple ? FACT_ACKED_BY_MULTIPLE : FACT_ACKED_BY_OLD_TAG,
                  multiple ? ADVICE_MULTIPLE_ACK : ADVICE_STALE_TAG);
    } else if (cause->facts[0] == FACT_HANDLER_SKIPPED_ACTION) {
        cause_add(cause, FACT_ACKED_ANYWAY, ADVICE_HANDLER_SKIPS_EFFECT);
    } else if (handler->thrown == NO_INDEX || handler->ack < handler->thrown) {
        cause_add(cause, FACT_WAS_ACKED_FIRST, ADVICE_ACK_LAST);
    } else if (handler->forwards.off_route != NO_INDEX) {
        cause->other_queue = search->events[handler->forwards.off_route].queue;
        cause_add(cause, FACT_MOVED_AND_ACKED, ADVICE_DEAD_LETTER_READER);
    } else {
        cause_add(cause, FACT_ACKED_ANYWAY, ADVICE_SWALLOWED_ERROR);
    }
}

static bool a_process_ended_before(const LossSearch *search, uint32_t end) {
    for (const MessageEvent *event = search->events; event < &search->events[end]; event++) {
        if (event->kind == MESSAGE_DISCARDED && event->detail == DISCARDED_IN_HANDLER &&
            id_equal(event->queue, search->events[end].queue)) {
            return true;
        }
    }
    return false;
}

static void explain_retry_branch(const LossSearch *search, uint32_t index, Cause *cause) {
    const BranchCondition *test = &search->events[index].step->branch.test;
    if (test->age_us != NEVER && search->events[index].detail == OUTCOME_TEST_HELD) {
        cause_add(cause, FACT_SKIPPED_AS_OLD, ADVICE_TOO_OLD);
    } else if (test->recorded != OPTIONAL_UNSET || test->claim != OPTIONAL_UNSET) {
        cause_add(cause,
                  a_process_ended_before(search, index) ? FACT_RECORDED_THEN_CRASHED
                                                        : FACT_RECORDED_THEN_FAILED,
                  ADVICE_RECORD_WITH_EFFECT);
        cause_add(cause, FACT_SKIPPED_AS_RECORDED, ADVICE_NONE);
    } else if (test->redelivered != OPTIONAL_UNSET) {
        cause_add(cause, FACT_SKIPPED_AS_REDELIVERED, ADVICE_REDELIVERED_IS_NO_PROOF);
    } else {
        cause_add(cause, FACT_GAVE_UP_RETRYING, ADVICE_GAVE_UP);
    }
}

/* How many consumers the queue has besides that one; and how many of them are another service. */
typedef struct {
    uint32_t instances;
    uint32_t other_services;
} QueueSharers;

static QueueSharers find_sharers(const LossSearch *search, const ConsumerSpec *own, QueueId queue) {
    QueueSharers sharers = {0};
    ARRAY_EACH (const ConsumerInstance, instance, &search->scenario->instances) {
        if (consumes_from(instance, queue_name(search->world, queue))) {
            sharers.instances++;
            sharers.other_services += instance->spec != own;
        }
    }
    return sharers;
}

/* The consumer that took it has no step that could have led to the effect. */
static void explain_wrong_consumer(const LossSearch *search, Cause *cause) {
    const QueueSharers sharers =
        find_sharers(search, client_consumer(search->scenario, cause->client), cause->queue);
    if (!any_consumer_applies(search, NO_ID(QueueId))) {
        cause_add(cause, FACT_NO_HANDLER_HAS_IT, ADVICE_HANDLER_SKIPS_EFFECT);
    } else if (sharers.other_services == 0 || search->route.count == 0 ||
               !is_on_route(search, cause->queue)) {
        cause_add(cause, FACT_WRONG_QUEUE, ADVICE_WRONG_QUEUE);
    } else {
        const ClientTarget target = client_target(search->scenario, cause->client);
        const double taken = world_metric(
            search->world,
            &(Metric){.field = METRIC_CONSUMER_DELIVERED, .first = target.first, .count = 1});
        const double rest =
            (double)world_queue_counters(search->world, cause->queue).delivered - taken;
        const bool half = sharers.instances == 2 && taken - rest <= 1 && rest - taken <= 1;
        cause_add(cause, half ? FACT_TAKES_EVERY_SECOND : FACT_TAKES_A_SHARE,
                  ADVICE_QUEUE_PER_SERVICE);
    }
}

static bool is_publish_step(const Step *step) {
    return step_forward(step) != NULL;
}

static void explain_ack(const LossSearch *search, uint32_t end, Cause *cause) {
    const ConsumerSpec *consumer = client_consumer(search->scenario, cause->client);
    const HandlerEvents handler = read_handler(search, parent_of(search, end));
    const bool applies = client_applies(search, cause->client);
    const bool interrupted = handler.thrown != NO_INDEX || handler.discarded != NO_INDEX ||
                             handler.unsent_publish != NO_INDEX;
    const bool forwards =
        consumer && !consumer->by_hand && consumer_any_step(consumer, is_publish_step);
    const bool gave_up =
        !interrupted && handler.retry_branch != NO_INDEX && !handler.left_unsettled;
    const bool sent_elsewhere = !interrupted && !gave_up && handler.forwards.off_route != NO_INDEX;
    cause->about_publish = !applies;
    if (handler.forwards.failure != NO_INDEX && !(applies && handler.thrown == NO_INDEX)) {
        explain_failed_publish(search, handler.forwards.failure, cause);
        cause->forwarder = cause->client;
        const bool unroutable = search->events[handler.forwards.failure].kind == MESSAGE_UNROUTABLE;
        cause_add(cause,
                  early_ack_fact(search->events[parent_of(search, handler.forwards.failure)].step,
                                 unroutable),
                  unroutable ? ADVICE_NONE : ADVICE_CONFIRM_BEFORE_ACK);
    } else if (!applies &&
               (!forwards || sent_elsewhere || !any_consumer_applies(search, NO_ID(QueueId)))) {
        if (sent_elsewhere) {
            cause->queue = search->events[handler.forwards.off_route].queue;
        }
        explain_wrong_consumer(search, cause);
    } else if (gave_up) {
        explain_retry_branch(search, handler.retry_branch, cause);
    } else {
        explain_early_ack(search, end, &handler, cause);
    }
}

/* Choosing the copy. */

typedef enum {
    NOT_AN_END,
    END_OFF_ROUTE,
    END_BEFORE_ANY_QUEUE,
    END_ON_ROUTE,
    END_ON_ROUTE_AFTER_TROUBLE,
    END_IN_THE_LAST_QUEUE,
} EndRank;

static EndRank rank_end(const LossSearch *search, uint32_t index) {
    const MessageEvent *event = &search->events[index];
    Arrivals next = {NO_INDEX, NO_INDEX, NO_INDEX};
    bool trouble = true;
    if (is_failed_publish(event)) {
        const uint32_t parent = parent_of(search, index);
        const bool by_publisher =
            parent != NO_INDEX && search->events[parent].kind == MESSAGE_PUBLISHED;
        return !by_publisher ? NOT_AN_END
               : id_valid(event->queue) && !is_on_route(search, event->queue)
                   ? END_OFF_ROUTE
                   : END_BEFORE_ANY_QUEUE;
    }
    if (event->kind == MESSAGE_ACKED) {
        const HandlerEvents handler = read_handler(search, parent_of(search, index));
        if (handler.wrote_row && !any_consumer_applies(search, event->queue)) {
            return END_OFF_ROUTE; /* the relay's copy went further */
        }
        next = handler.forwards;
        trouble = handler.thrown != NO_INDEX || handler.discarded != NO_INDEX ||
                  next.failure != NO_INDEX || handler.unsent_publish != NO_INDEX;
    } else if (event->kind == MESSAGE_DEAD_LETTERED) {
        add_arrivals(search, index, &next);
    } else if (event->kind != MESSAGE_DROPPED) {
        return NOT_AN_END;
    }
    const bool last_queue = any_consumer_applies(search, event->queue);
    const bool refused_there = next.failure != NO_INDEX &&
                               id_valid(search->events[next.failure].queue) &&
                               any_consumer_applies(search, search->events[next.failure].queue);
    if (next.on_route != NO_INDEX && !refused_there) {
        return trouble && last_queue ? END_ON_ROUTE : END_OFF_ROUTE;
    }
    return last_queue || refused_there          ? END_IN_THE_LAST_QUEUE
           : !is_on_route(search, event->queue) ? END_OFF_ROUTE
           : trouble                            ? END_ON_ROUTE_AFTER_TROUBLE
                                                : END_ON_ROUTE;
}

static uint32_t choose_end(const LossSearch *search) {
    uint32_t chosen = NO_INDEX;
    EndRank best = END_OFF_ROUTE;
    for (uint32_t i = 0; i < search->chain->events.count; i++) {
        const EndRank rank = rank_end(search, i);
        if (rank >= best) {
            best = rank;
            chosen = i;
        }
    }
    return chosen;
}

/* A copy that failed can be moved to a retry queue or a dead-letter queue, and be dropped there.
 * Returns that drop, or NO_INDEX. */
static uint32_t drop_after_move(const LossSearch *search, uint32_t end) {
    const uint32_t from = search->events[end].kind == MESSAGE_ACKED ? parent_of(search, end) : end;
    const HandlerEvents handler = read_handler(search, from);
    if (search->events[end].kind == MESSAGE_ACKED && handler.thrown == NO_INDEX) {
        return NO_INDEX;
    }
    for (uint32_t drop = search->chain->events.count; drop-- > 0;) {
        const MessageEvent *event = &search->events[drop];
        const bool elsewhere =
            event->kind == MESSAGE_DROPPED && !id_equal(event->queue, search->events[end].queue);
        for (uint32_t earlier = drop; elsewhere && earlier != NO_INDEX;
             earlier = parent_of(search, earlier)) {
            if (earlier == from) {
                return drop;
            }
        }
    }
    return NO_INDEX;
}

Cause cause_of_loss(const World *world, const EventChain *chain, EffectId effect) {
    const MessageEvent *events = chain->events.items;
    if (chain->events.count == 0) {
        return cause_new(NULL);
    }
    LossSearch search = {world,  world_scenario(world),
                         chain,  events,
                         effect, world_route_to_effect(world, events->content, effect)};
    const uint32_t end = choose_end(&search);
    const uint32_t drop = end == NO_INDEX ? NO_INDEX : drop_after_move(&search, end);
    Cause cause = cause_new(end == NO_INDEX ? NULL : &events[drop == NO_INDEX ? end : drop]);
    if (drop != NO_INDEX) {
        cause.other_queue = events[end].queue;
        cause_add(&cause, FACT_MOVED_AFTER_FAILURE, ADVICE_NONE);
        explain_removal(&search, drop, &cause);
    } else if (end != NO_INDEX && is_failed_publish(&events[end])) {
        explain_failed_publish(&search, end, &cause);
        if (events[end].kind != MESSAGE_UNROUTABLE) {
            explain_missing_resend(&search, cause.client, &cause);
        }
    } else if (end != NO_INDEX) {
        (events[end].kind == MESSAGE_ACKED ? explain_ack : explain_removal)(&search, end, &cause);
    }
    array_free(&search.route);
    return cause;
}
