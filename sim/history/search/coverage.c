#include "history/search/coverage.h"

#include "base/containers/hash_index.h"
#include "base/memory.h"
#include "base/random.h"
#include "scenario/recording/input_log.h"
#include "world/clients/message_content.h"

enum {
    MAX_ROUTED = 64,
};

/* An `effect` or a `publish` step, or a step by which an ordinary branch settles or fails. */
typedef struct {
    const Step *step;
    uint32_t consumer; /* into Scenario.consumers */
    bool after_error;
    bool reached;
    bool ran; /* it was reached, and no outage made it fail */
} CoveredStep;

typedef struct {
    bool started;
    bool ran; /* it has finished a step */
    bool ran_before_fault;
} HandlerUse;

struct Coverage {
    const Scenario *scenario;
    ARRAY(CoveredStep) steps;
    HashIndex by_address;
    HandlerUse *consumers;
    bool *instances_ran;
    uint32_t unseen; /* how many handlers and steps have not run yet */
};

static bool has_handler(const ConsumerSpec *consumer) {
    return !consumer->by_hand && consumer->handler.count > 0;
}

static bool steps_increment(Steps steps, const char *header) {
    bool found = false;
    ARRAY_EACH (const Step, step, &steps) {
        INNER_LISTS_EACH (inner, step) {
            found |= steps_increment(*inner, header);
        }
        if (step->kind == STEP_PUBLISH && step->publish.increment) {
            found |= strcmp(step->publish.increment, header) == 0;
        }
    }
    return found;
}

static bool is_retry_counter(const Scenario *scenario, const char *header) {
    bool found = is_delivery_header(header);
    ARRAY_EACH (const ConsumerSpec, consumer, &scenario->consumers) {
        found |= steps_increment(consumer->handler, header) ||
                 steps_increment(consumer->on_error, header);
    }
    return found;
}

/* Such a test asks what went wrong before. Any other asks what kind of message this is. */
static bool tests_for_error(const Scenario *scenario, const BranchCondition *test) {
    return test->redelivered != OPTIONAL_UNSET || test->recorded != OPTIONAL_UNSET ||
           test->claim != OPTIONAL_UNSET || test->deaths > 0 || test->age_us != NEVER ||
           (test->header && is_retry_counter(scenario, test->header));
}

static uint64_t step_hash(const Step *step) {
    return hash_mix(0, (uintptr_t)step);
}

/* `by_kind` says that the steps are a branch for one kind of message. Such a branch is risky even
 * if it only settles or fails. If it begins with an ack it gives the work up, so it must be tested
 * also on an error path. */
static void add_steps(Coverage *coverage, uint32_t consumer, Steps steps, bool after_error,
                      bool by_kind) {
    ARRAY_EACH (const Step, step, &steps) {
        if (step->by_client) {
            continue;
        }
        if (step->kind == STEP_IF) {
            const bool error = tests_for_error(coverage->scenario, &step->branch.test);
            add_steps(coverage, consumer, step->branch.then, after_error || error, !error);
            add_steps(coverage, consumer, step->branch.otherwise, after_error || error, !error);
        } else if (step->kind == STEP_RETRY) {
            add_steps(coverage, consumer, step->retry.steps, after_error, by_kind);
        } else if (step->kind == STEP_EFFECT || step->kind == STEP_PUBLISH ||
                   (by_kind && step->kind != STEP_WORK && step->kind != STEP_LOG)) {
            by_kind = false;
            hash_index_add(&coverage->by_address, step_hash(step), coverage->steps.count);
            array_push(&coverage->steps,
                       (CoveredStep){step, consumer,
                                     .after_error = after_error && step->kind != STEP_ACK});
            coverage->unseen++;
        }
    }
}

/* The steps of such a consumer say only what its messages are owed. */
static bool is_replaced_by_programs(const Scenario *scenario, const ConsumerSpec *consumer) {
    const ClientTarget *programs = scenario->inputs ? &scenario->inputs->clients : NULL;
    return programs && programs->kind == CLIENT_CONSUMER &&
           scenario->instances.items[programs->first].spec == consumer &&
           programs->count == consumer->instances;
}

Coverage *coverage_new(const Scenario *scenario) {
    Coverage *coverage = memory_new(sizeof *coverage);
    coverage->scenario = scenario;
    coverage->consumers = memory_new((scenario->consumers.count + 1) * sizeof(HandlerUse));
    coverage->instances_ran = memory_new((scenario->instances.count + 1) * sizeof(bool));
    for (uint32_t i = 0; i < scenario->consumers.count; i++) {
        const ConsumerSpec *consumer = &scenario->consumers.items[i];
        coverage->unseen += has_handler(consumer);
        if (has_handler(consumer) && !is_replaced_by_programs(scenario, consumer)) {
            add_steps(coverage, i, consumer->handler, false, false);
            add_steps(coverage, i, consumer->on_error, true, false);
        }
    }
    return coverage;
}

void coverage_free(Coverage *coverage) {
    array_free(&coverage->steps);
    hash_index_free(&coverage->by_address);
    free(coverage->consumers);
    free(coverage->instances_ran);
    free(coverage);
}

static uint32_t consumer_of(const Scenario *scenario, uint32_t instance) {
    return (uint32_t)(scenario->instances.items[instance].spec - scenario->consumers.items);
}

static void note_step(Coverage *coverage, const EventRecord *record, bool faults_follow) {
    const uint32_t instance = client_target(coverage->scenario, record->client).first;
    HandlerUse *use = &coverage->consumers[consumer_of(coverage->scenario, instance)];
    const bool ran = record->step.outcome != OUTCOME_EFFECT_FAILED;
    use->started = true;
    if (ran) {
        coverage->unseen -= !use->ran;
        use->ran = true;
        use->ran_before_fault |= faults_follow;
        coverage->instances_ran[instance] |= faults_follow;
    }
    HashProbe probe = {.hash = step_hash(record->step.step)};
    while (hash_index_next(&coverage->by_address, &probe)) {
        CoveredStep *covered = &coverage->steps.items[probe.position];
        if (covered->step == record->step.step && !covered->ran) {
            covered->reached = true;
            covered->ran = ran;
            coverage->unseen -= ran;
        }
    }
}

void coverage_note(Coverage *coverage, const EventRecords *records, bool faults_follow) {
    ARRAY_EACH (const EventRecord, record, records) {
        if (record->kind == RECORD_STEP &&
            client_target(coverage->scenario, record->client).kind == CLIENT_CONSUMER) {
            note_step(coverage, record, faults_follow);
        }
    }
}

bool coverage_is_complete(const Coverage *coverage) {
    return coverage->unseen == 0;
}

/* Consumers of failed messages. The consumer of a parking queue has nothing to do while no message
 * fails, and that is not a mistake in the file. A consumer that nothing can reach is a mistake. */

typedef struct {
    const Scenario *scenario;
    const Broker *broker;
    bool *gets_failures; /* by QueueId */
    uint32_t queue_count;
} ErrorQueues;

static void mark_route(ErrorQueues *queues, const char *exchange, const char *routing_key) {
    const Content content = {.exchange = exchange, .routing_key = routing_key};
    QueueId reached[MAX_ROUTED];
    const uint32_t count = broker_route(queues->broker, &content, reached, MAX_ROUTED);
    for (uint32_t i = 0; i < count; i++) {
        queues->gets_failures[reached[i].index] = true;
    }
}

/* With no routing key of its own, a message keeps the one that brought it to the queue `from`. */
static void mark_routes(ErrorQueues *queues, const char *from, const char *exchange,
                        const char *routing_key) {
    mark_route(queues, exchange, routing_key ? routing_key : from);
    ARRAY_EACH (const MethodArguments, binding, &queues->scenario->bindings) {
        if (!routing_key && !binding->destination && strcmp(binding->queue, from) == 0) {
            mark_route(queues, exchange, binding->routing_key);
        }
    }
}

static const char *setting_text(const Broker *broker, QueueId queue, const char *key) {
    QueueSetting setting;
    return broker_find_setting(broker, queue, key, &setting) ? setting.value.string : NULL;
}

static void mark_dead_letter_route(ErrorQueues *queues, QueueId queue) {
    const char *exchange = setting_text(queues->broker, queue, "dead-letter-exchange");
    if (exchange) {
        mark_routes(queues, broker_queue_info(queues->broker, queue).name, exchange,
                    setting_text(queues->broker, queue, "dead-letter-routing-key"));
    }
}

static QueueId queue_read_by(const ErrorQueues *queues, const WireStep *step) {
    const QueueId queue = setup_step_queue(queues->scenario, step);
    return queue.index < queues->queue_count ? queue : NO_ID(QueueId);
}

static bool reads_failures(const ErrorQueues *queues, const ConsumerInstance *instance) {
    bool found = false;
    ARRAY_EACH (const WireStep, step, &instance->setup) {
        const QueueId queue = queue_read_by(queues, step);
        found |= id_valid(queue) && queues->gets_failures[queue.index];
    }
    return found;
}

static void mark_from_consumer(ErrorQueues *queues, const Coverage *coverage, uint32_t instance) {
    const uint32_t consumer = consumer_of(queues->scenario, instance);
    const bool ran = coverage->consumers[consumer].ran;
    ARRAY_EACH (const WireStep, step, &queues->scenario->instances.items[instance].setup) {
        const QueueId queue = queue_read_by(queues, step);
        if (!id_valid(queue) || !(ran || queues->gets_failures[queue.index])) {
            continue;
        }
        mark_dead_letter_route(queues, queue);
        ARRAY_EACH (const CoveredStep, covered, &coverage->steps) {
            if (covered->consumer == consumer && covered->step->kind == STEP_PUBLISH &&
                !covered->ran && (covered->after_error || !ran)) {
                mark_routes(queues, step->request.queue, covered->step->publish.exchange,
                            covered->step->publish.properties.routing_key);
            }
        }
    }
}

static bool is_first_instance(const Scenario *scenario, uint32_t instance) {
    return instance == 0 || consumer_of(scenario, instance - 1) != consumer_of(scenario, instance);
}

/* A failed message can pass through several queues, so this repeats until it finds no more. */
static void mark_error_queues(ErrorQueues *queues, const Coverage *coverage) {
    for (uint32_t before = NO_INDEX, marked = 0; marked != before;) {
        before = marked;
        marked = 0;
        for (uint32_t i = 0; i < queues->scenario->instances.count; i++) {
            if (is_first_instance(queues->scenario, i)) {
                mark_from_consumer(queues, coverage, i);
            }
        }
        for (QueueId queue = {0}; queue.index < queues->queue_count; queue.index++) {
            if (queues->gets_failures[queue.index]) {
                mark_dead_letter_route(queues, queue);
                marked++;
            }
        }
    }
}

/* The gaps */

static void list_idle_handlers(const Coverage *coverage, const SearchPlan *plan,
                               const Broker *broker, CoverageGaps *out) {
    const Scenario *scenario = coverage->scenario;
    const uint32_t queue_count = broker_queue_count(broker);
    ErrorQueues queues = {scenario, broker, memory_new(queue_count + 1), queue_count};
    mark_error_queues(&queues, coverage);
    for (uint32_t i = 0; i < scenario->instances.count; i++) {
        const ConsumerInstance *instance = &scenario->instances.items[i];
        const HandlerUse use = coverage->consumers[consumer_of(scenario, i)];
        if (!is_first_instance(scenario, i) || !has_handler(instance->spec)) {
            continue;
        }
        const char *name = instance->spec->client.name;
        if (!use.ran && use.started && !reads_failures(&queues, instance)) {
            array_push(out, (CoverageGap){GAP_ONLY_FAILED_CALLS, name, NULL});
        } else if (!use.ran) {
            const bool excused = reads_failures(&queues, instance);
            array_push(out, (CoverageGap){excused ? GAP_ERROR_READER : GAP_HANDLER, name, NULL});
        } else if (!use.ran_before_fault &&
                   search_plan_includes(plan, (ClientTarget){name, CLIENT_CONSUMER, i, 1})) {
            const bool excused = reads_failures(&queues, instance);
            array_push(out, (CoverageGap){excused ? GAP_AFTER_FAULT : GAP_STANDBY, name, NULL});
        }
    }
    free(queues.gets_failures);
}

static bool tries_exceptions(const SearchPlan *plan) {
    bool found = plan->kinds.count == 0;
    ARRAY_EACH (const FaultKind, kind, &plan->kinds) {
        found |= *kind == FAULT_KILL_HANDLER;
    }
    return found;
}

/* A branch that throws does what the search's own exception at that step has done. */
static void list_branches(const Coverage *coverage, const SearchPlan *plan, CoverageGaps *out) {
    ARRAY_EACH (const CoveredStep, covered, &coverage->steps) {
        if (!covered->ran && coverage->consumers[covered->consumer].ran) {
            const char *name = coverage->scenario->consumers.items[covered->consumer].client.name;
            const bool is_error = covered->after_error ||
                                  (covered->step->kind == STEP_THROW && tries_exceptions(plan));
            const CoverageGapKind kind = is_error           ? GAP_ERROR_BRANCH
                                         : covered->reached ? GAP_ONLY_FAILED_CALLS
                                                            : GAP_BRANCH;
            array_push(out, (CoverageGap){kind, name, covered->step});
        }
    }
}

void coverage_list_gaps(const Coverage *coverage, const SearchPlan *plan, const Broker *broker,
                        CoverageGaps *out) {
    list_idle_handlers(coverage, plan, broker, out);
    list_branches(coverage, plan, out);
}

bool coverage_was_busy(const Coverage *coverage, ConsumerId instance) {
    return coverage->instances_ran[instance.index];
}
