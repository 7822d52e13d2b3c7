/* Why an effect was applied twice. Each application has a chain of events that led to it, and the
 * cause is the place where the two chains separate. */
#include "explain/cause/cause.h"
#include "explain/wording.h"

/* Where two chains separate. */
typedef struct {
    uint32_t common; /* the last event of both; NO_INDEX if they begin with different publishes */
    uint32_t first;  /* the next event of each */
    uint32_t second;
} ChainFork;

static ChainFork find_fork(const EventChain *chain, uint32_t first, uint32_t second) {
    const uint32_t *parents = chain->parents.items;
    while (parents[first] != parents[second]) {
        /* A parent comes before its child, and NO_INDEX plus one is 0. */
        uint32_t *later = parents[first] + 1 > parents[second] + 1 ? &first : &second;
        *later = parents[*later];
    }
    return first < second ? (ChainFork){parents[first], first, second}
                          : (ChainFork){parents[first], second, first};
}

/* The first step of that kind that the delivery's handler ran before the event `end`, or NULL. */
static const MessageEvent *step_before(const EventChain *chain, uint32_t delivery, StepKind kind,
                                       uint32_t end) {
    CHILDREN_EACH(child, chain, delivery) {
        if (child < end && event_is_step(&chain->events.items[child], kind) &&
            chain->events.items[child].detail != OUTCOME_CAUGHT) {
            return &chain->events.items[child];
        }
    }
    return NULL;
}

static bool ended_unsettled_before(const EventChain *chain, uint32_t delivery, uint32_t end) {
    CHILDREN_EACH(child, chain, delivery) {
        const MessageEvent *event = &chain->events.items[child];
        if (child < end && event->kind == MESSAGE_HANDLER_ENDED) {
            return event->detail == OUTCOME_LEFT_UNSETTLED;
        }
    }
    return false;
}

static void explain_lost_connection(Cause *cause, const World *world, DisconnectCause loss) {
    const ConsumerSpec *consumer = client_consumer(world_scenario(world), cause->client);
    if (loss == DISCONNECT_CRASH || loss == DISCONNECT_BUFFER_LIMIT) {
        cause_add(cause, FACT_CRASHED_BEFORE_ACK, ADVICE_UNACKED_COMES_BACK);
    } else if (loss == DISCONNECT_CLOSED) {
        cause_add(cause, FACT_STOPPED_BEFORE_ACK, ADVICE_STOPPED_TOO_SOON);
    } else if (loss == DISCONNECT_HEARTBEAT && consumer && consumer->work_blocks_heartbeats) {
        cause_add(cause, FACT_BLOCKED_HEARTBEATS, ADVICE_BLOCKED_HEARTBEATS);
    } else {
        cause_add(cause,
                  loss == DISCONNECT_HEARTBEAT ? FACT_LINK_WENT_SILENT
                                               : FACT_DISCONNECTED_BEFORE_ACK,
                  ADVICE_UNACKED_COMES_BACK);
    }
}

/* RabbitMQ took the message back without being asked to. */
static void explain_forced_requeue(Cause *cause, const World *world, const MessageEvent *requeue) {
    if (requeue->reason == REASON_CONNECTION_LOST) {
        explain_lost_connection(cause, world, requeue->detail);
    } else if (requeue->reason == REASON_RESTART) {
        cause_add(cause, FACT_BROKER_RESTARTED_BEFORE_ACK, ADVICE_UNACKED_COMES_BACK);
    } else if (requeue->reason == REASON_CONSUMER_TIMEOUT) {
        cause_add(cause, FACT_ACK_TIMED_OUT, ADVICE_ACK_TIMEOUT);
    } else if (closed_by_error(world, cause->client)) {
        const AdviceId advice = advice_for_close(world_client(world, cause->client).close);
        cause_add(cause, FACT_CHANNEL_ERROR_BEFORE_ACK,
                  advice == ADVICE_NONE ? ADVICE_CHANNEL_ERROR : advice);
    } else {
        cause_add(cause, FACT_CHANNEL_CLOSED_BEFORE_ACK, ADVICE_STOPPED_TOO_SOON);
    }
}

/* A delivery led to the effect through the step `action`, and was also requeued. */
static void explain_requeue(Cause *cause, const World *world, const EventChain *chain,
                            uint32_t action, uint32_t requeue) {
    const uint32_t delivery = chain->parents.items[requeue];
    const MessageEvent *event = &chain->events.items[requeue];
    const MessageEvent *ack = step_before(chain, delivery, STEP_ACK, NO_INDEX);
    const MessageEvent *thrown = step_before(chain, delivery, STEP_THROW, requeue);
    const bool threw_after = thrown && thrown > &chain->events.items[action];
    const bool own_nack = step_before(chain, delivery, STEP_NACK, requeue) ||
                          step_before(chain, delivery, STEP_REJECT, requeue);
    if (event->reason == REASON_RECOVER) {
        cause_add(cause, FACT_REQUEUED_BY_RECOVER, ADVICE_RETRY_REPEATS_WORK);
    } else if (event->reason == REASON_NACK || event->reason == REASON_REJECT) {
        if (own_nack || !consumer_can_settle_others(world, cause->client)) {
            cause_add(cause, threw_after ? FACT_THREW_AND_REQUEUED : FACT_REQUEUED_AFTER_ACTION,
                      ADVICE_RETRY_REPEATS_WORK);
        } else {
            cause_add(cause, FACT_REQUEUED_BY_ANOTHER_NACK, ADVICE_MULTIPLE_NACK);
        }
    } else if (!ack && !own_nack && ended_unsettled_before(chain, delivery, requeue)) {
        cause_add(cause, threw_after ? FACT_THREW_WITHOUT_ACK : FACT_ENDED_WITHOUT_ACK,
                  thrown ? ADVICE_THROW_LEAVES_UNACKED : ADVICE_FORGOTTEN_ACK);
        cause_add(cause, FACT_DELIVERED_AGAIN_LATER, ADVICE_NONE);
    } else {
        explain_forced_requeue(cause, world, event);
        if (action > requeue) {
            cause_add(cause, FACT_FIRST_HANDLER_WENT_ON, ADVICE_NONE);
        } else if (ack && ack < event && ack->detail == OUTCOME_DONE) {
            cause_add(cause, FACT_ACK_NEVER_ARRIVED, ADVICE_NONE);
        }
    }
}

/* Whether the step was an effect whose call threw, although it had done its work. */
static bool seemed_to_fail(const EventChain *chain, uint32_t action) {
    const uint32_t next = event_chain_next_child(chain, chain->parents.items[action], action);
    return next != NO_INDEX && event_is_step(&chain->events.items[next], STEP_THROW) &&
           chain->events.items[next].step->error == ERROR_NO_ANSWER;
}

/* Both chains go through one delivery. `effects` are the two applications. */
static Cause explain_one_delivery(const World *world, const EventChain *chain, ChainFork fork,
                                  const uint32_t effects[2]) {
    const MessageEvent *events = chain->events.items;
    const bool step_first = events[fork.first].kind == MESSAGE_STEP;
    const uint32_t action = step_first ? fork.first : fork.second;
    const uint32_t other = step_first ? fork.second : fork.first;
    Cause cause = cause_new(&events[fork.common]);
    cause.about_publish = event_is_step(&events[action], STEP_PUBLISH);
    if (event_is_step(&events[action], STEP_EFFECT) && events[action].step->effect.outbox) {
        cause.outbox_step = events[action].step;
    }
    const bool no_answer = events[action].kind == MESSAGE_STEP && seemed_to_fail(chain, action);
    if (no_answer) {
        cause_add(&cause, FACT_CALL_SEEMED_TO_FAIL, ADVICE_NONE);
    }
    if (events[other].kind == MESSAGE_REQUEUED) {
        explain_requeue(&cause, world, chain, action, other);
    } else if (events[other].kind != MESSAGE_STEP) {
        cause_add(&cause, FACT_DEAD_LETTERED_AFTER_ACTION, ADVICE_RETRY_REPEATS_WORK);
    } else if (events[action].step == events[other].step && events[action].step->enclosing_retry) {
        cause_add(&cause, FACT_RETRY_RAN_IT_AGAIN, ADVICE_RETRY_REPEATS_WORK);
    } else if (events[action].step->kind == events[other].step->kind) {
        cause_add(&cause, FACT_STEP_RUNS_TWICE, ADVICE_EFFECT_IN_TWO_STEPS);
    } else {
        const bool here = effects[0] == fork.first || effects[0] == fork.second;
        const MessageEvent *elsewhere = &events[effects[here ? 1 : 0]];
        const bool retried = id_equal(elsewhere->queue, cause.queue);
        cause.about_publish = false;
        cause.other_client = elsewhere->client;
        cause_add(&cause, retried ? FACT_RETRIED_AFTER_ACTION : FACT_TWO_SERVICES_APPLY_IT,
                  retried ? ADVICE_RETRY_REPEATS_WORK : ADVICE_EFFECT_IN_TWO_STEPS);
    }
    cause.advice = no_answer ? ADVICE_ERROR_IS_NO_PROOF : cause.advice;
    return cause;
}

static Cause explain_second_publish(const MessageEvent *publish) {
    static const CauseFact FACTS[] = {
        [PUBLISH_NEW] = FACT_SAME_ID_PUBLISHED_TWICE,
        [PUBLISH_AFTER_NACK] = FACT_RESENT_AFTER_NACK,
        [PUBLISH_AFTER_TIMEOUT] = FACT_RESENT_AFTER_TIMEOUT,
        [PUBLISH_AFTER_RECONNECT] = FACT_RESENT_AFTER_RECONNECT,
        [PUBLISH_ROW] = FACT_SAME_ID_PUBLISHED_TWICE,
        [PUBLISH_ROW_AGAIN] = FACT_ROW_SENT_AGAIN,
    };
    Cause cause = cause_new(publish);
    if (publish->kind == MESSAGE_PUBLISHED) {
        cause_add(&cause, FACTS[publish->detail],
                  FACTS[publish->detail] == FACT_SAME_ID_PUBLISHED_TWICE ? ADVICE_SAME_ID
                  : publish->detail == PUBLISH_ROW_AGAIN                 ? ADVICE_OUTBOX_REPEATS
                                                                         : ADVICE_RESEND);
    }
    return cause;
}

/* The first publish step on the way from the fork to that event, or NULL. */
static const MessageEvent *first_forward(const EventChain *chain, ChainFork fork, uint32_t event) {
    const MessageEvent *forward = NULL;
    for (; event != fork.common; event = chain->parents.items[event]) {
        if (event_is_step(&chain->events.items[event], STEP_PUBLISH)) {
            forward = &chain->events.items[event];
        }
    }
    return forward;
}

/* A duplicate passes through a service that publishes for each of its copies. */
static void add_forwarder(Cause *cause, const EventChain *chain, ChainFork fork,
                          const uint32_t effects[2]) {
    const MessageEvent *first = first_forward(chain, fork, effects[0]);
    const MessageEvent *second = first_forward(chain, fork, effects[1]);
    if (cause->facts[0] != FACT_NONE && first && second && first->step == second->step) {
        const bool is_the_cause = cause->advice == ADVICE_SAME_ID;
        cause->forwarder = second->client;
        cause_add(cause, FACT_FORWARDED_AGAIN, is_the_cause ? ADVICE_FORWARDED_TWICE : ADVICE_NONE);
    }
}

/* A ledger does not say which delivery led to which application. The first requeue explains them.
 */
static Cause explain_repeat_in_ledger(const World *world, const EventChain *chain) {
    const MessageEvent *events = chain->events.items;
    for (uint32_t i = 1; i < chain->events.count; i++) {
        if (events[i].kind == MESSAGE_PUBLISHED) {
            return explain_second_publish(&events[i]);
        }
        if (events[i].kind == MESSAGE_REQUEUED) {
            Cause cause = cause_new(&events[i]);
            explain_requeue(&cause, world, chain, chain->parents.items[i], i);
            return cause;
        }
    }
    return cause_new(NULL);
}

Cause cause_of_repeat(const World *world, const EventChain *chain, EffectId effect) {
    const MessageEvent *events = chain->events.items;
    uint32_t effects[2];
    uint32_t found = 0;
    for (uint32_t i = 0; i < chain->events.count && found < 2; i++) {
        if (event_applies_effect(&events[i]) && id_equal(events[i].step->effect.id, effect)) {
            effects[found++] = i;
        }
    }
    if (found < 2) {
        /* The history of a message that had ended well was forgotten, and then its id came again.
         */
        return found == 1 ? explain_second_publish(events) : cause_new(NULL);
    }
    if (events[effects[1]].step->effect.from_ledger) {
        return explain_repeat_in_ledger(world, chain);
    }
    for (uint32_t i = effects[1]; i != NO_INDEX; i = chain->parents.items[i]) {
        if (i == effects[0]) { /* the first wrote an outbox row, which led to the second */
            Cause cause = cause_new(&events[i]);
            cause.other_client = events[effects[1]].client;
            cause_add(&cause, FACT_TWO_SERVICES_APPLY_IT, ADVICE_EFFECT_IN_TWO_STEPS);
            return cause;
        }
    }
    const ChainFork fork = find_fork(chain, effects[0], effects[1]);
    Cause cause;
    if (fork.common == NO_INDEX) {
        cause = explain_second_publish(&events[fork.second]);
    } else if (events[fork.common].kind == MESSAGE_DELIVERED) {
        cause = explain_one_delivery(world, chain, fork, effects);
    } else {
        cause = cause_new(&events[fork.first]);
        cause.other_queue = events[fork.second].queue;
        cause_add(&cause, FACT_ROUTED_TO_TWO_QUEUES, ADVICE_COPY_PER_QUEUE);
    }
    add_forwarder(&cause, chain, fork, effects);
    return cause;
}
