#include "cli/print/run_text.h"

#include <math.h>

#include "base/min_max.h"
#include "cli/output.h"
#include "explain/diagnosis/diagnosis.h"
#include "explain/diagnosis/run_diagnosis.h"
#include "explain/sentences/lessons/player.h"
#include "tutor/text/worker_log.h"

enum {
    MAX_PARTS_TOLD = 12, /* of each kind */
    LOG_LINES_TOLD = 5,
    MAX_SUBSCRIPTIONS_TOLD = 4,
};

static void print_sentence(const char *before, const World *world, PlayerSentence sentence,
                           uint64_t count, const TextValues *values) {
    Text text = {0};
    const TextSubject subject = text_subject_with_count(text_subject_new(world), count);
    text_add_sentence(&text, &PLAYER_SENTENCES[sentence], &subject, values);
    print("%s%s", before, text_string(&text));
    array_free(&text);
}

static void print_omitted(const World *world, PlayerSentence sentence, uint32_t count) {
    if (count > MAX_PARTS_TOLD) {
        print_sentence("  ", world, sentence, count - MAX_PARTS_TOLD, NULL);
        print("\n");
    }
}

static void print_moment(const PageRun *run, Micros now_us) {
    print("%s%s %s:\n", run->label ? run->label : "", run->label ? ", at" : "At",
          time_describe(now_us).text);
}

static void print_depth(const World *world, QueueId queue, bool with_type) {
    const QueueInfo info = broker_queue_info(world_broker(world), queue);
    print_sentence("  ", world, with_type ? PLAYER_TYPED_QUEUE_STATE : PLAYER_QUEUE_STATE,
                   info.consumers,
                   &(TextValues){.label = queue_type_name(info.type),
                                 .name = info.name,
                                 .ready = count_describe(info.ready).text,
                                 .unacked = count_describe(info.unacked).text});
    if (info.delayed) {
        print_sentence(" ", world, PLAYER_QUEUE_DELAYS, info.delayed, NULL);
    }
}

static void end_with_diagnosis(const Diagnosis *diagnosis, StateDetail detail) {
    const bool told = detail.diagnosis && diagnosis->text.count;
    print("%s%s\n", told ? " " : "", told ? text_string(&diagnosis->text) : "");
}

static uint64_t measure(const World *world, MetricField field, uint32_t index) {
    return (uint64_t)world_metric(world, &(Metric){.field = field, .first = index, .count = 1});
}

static void print_client(const World *world, ClientId client, const Diagnosis *diagnosis) {
    const Scenario *scenario = world_scenario(world);
    const ClientTarget target = client_target(scenario, client);
    TextValues values = {.name = client_name(scenario, client), .label = diagnosis->status};
    if (target.kind == CLIENT_CONSUMER) {
        const CountText acked = count_describe(measure(world, METRIC_CONSUMER_ACKED, target.first));
        values.number = acked.text;
        print_sentence("  ", world, PLAYER_CONSUMER_STATE,
                       measure(world, METRIC_CONSUMER_UNACKED, target.first), &values);
        return;
    }
    print_sentence("  ", world, PLAYER_PUBLISHER_STATE,
                   measure(world, METRIC_PUBLISHER_PUBLISHED, target.first), &values);
    if (scenario->publishers.items[target.first].confirms) {
        print_sentence(" ", world, PLAYER_PUBLISHER_CONFIRMS,
                       measure(world, METRIC_PUBLISHER_CONFIRMED, target.first), NULL);
    }
}

void print_run_state(const PageRun *run, Micros now_us, StateDetail detail) {
    const World *world = history_world(run->history);
    const Broker *broker = world_broker(world);
    Diagnosis diagnosis = {0};
    print_moment(run, now_us);
    for (QueueId id = {0}; id.index < MIN(broker_queue_count(broker), MAX_PARTS_TOLD); id.index++) {
        diagnose_queue(&diagnosis, world, id, now_us);
        print_depth(world, id, detail.queue_type);
        end_with_diagnosis(&diagnosis, detail);
    }
    print_omitted(world, PLAYER_MORE_QUEUES, broker_queue_count(broker));
    for (ClientId id = {0}; id.index < MIN(client_count(run->scenario), MAX_PARTS_TOLD);
         id.index++) {
        diagnose_client(&diagnosis, world, id, now_us);
        print_client(world, id, &diagnosis);
        end_with_diagnosis(&diagnosis, detail);
    }
    print_omitted(world, PLAYER_MORE_CLIENTS, client_count(run->scenario));
    for (uint32_t i = 0; i < MIN(run->scenario->effects.count, MAX_PARTS_TOLD); i++) {
        const char *title = run->scenario->words.effects.items[i].title;
        print("  %s: %s done, %s repeated and %s lost.\n",
              title ? title : run->scenario->effects.items[i],
              count_describe(measure(world, METRIC_EFFECT_APPLIED, i)).text,
              count_describe(measure(world, METRIC_EFFECT_DUPLICATED, i)).text,
              count_describe(measure(world, METRIC_EFFECT_LOST, i)).text);
    }
    array_free(&diagnosis.text);
    if (detail.causes) {
        RunDiagnosis causes = diagnose_effects(world, ALL_MESSAGES);
        ARRAY_EACH (const DiagnosisLine, line, &causes.lines) {
            print_one_line("  %s", line->text);
        }
        run_diagnosis_free(&causes);
    }
}

static void print_rates(const PageRun *run, QueueId queue, Micros now_us) {
    const QueueRates rates = history_rates(run->history, queue, now_us);
    print(" Each second, %.1f messages arrive, %.1f are delivered, %.1f are acked and %.1f are "
          "requeued.\n",
          rates.enqueued, rates.delivered, rates.acked, rates.requeued);
}

static void print_subscriptions(const World *world, ClientId client) {
    const Broker *broker = world_broker(world);
    const ChannelId channel = world_client(world, client).channel;
    SubscriptionInfo found[MAX_SUBSCRIPTIONS_TOLD];
    const uint32_t count =
        broker_channel_subscriptions(broker, channel, found, MAX_SUBSCRIPTIONS_TOLD);
    for (uint32_t i = 0; i < count; i++) {
        print("  %s consumes from %s with prefetch %u, and has %s Unacked.%s\n",
              client_name(world_scenario(world), client),
              broker_queue_info(broker, found[i].queue).name, found[i].prefetch,
              count_describe(found[i].unacked).text, found[i].no_ack ? " It uses auto-ack." : "");
    }
}

static void print_log(const PageRun *run, ClientId client) {
    const World *world = history_world(run->history);
    Arena arena = {0};
    Text line = {0};
    const char *newest_first[LOG_LINES_TOLD];
    uint32_t count = 0;
    for (EventNumber event = world_events(world); event > 0 && count < LOG_LINES_TOLD; event--) {
        const RecordSlice records = history_records(run->history, event);
        for (uint32_t i = records.count; i-- > 0 && count < LOG_LINES_TOLD;) {
            const EventRecord *record = &records.items[i];
            Tone tone;
            text_clear(&line);
            if (id_equal(record->client, client) && worker_log_line(world, record, &line, &tone)) {
                newest_first[count++] = arena_format(
                    &arena, "%.1f s %s", (double)record->at_us / SECOND, text_string(&line));
            }
        }
    }
    print("The log of %s %s\n", client_name(run->scenario, client),
          count ? "ends with these lines:" : "is empty.");
    while (count) {
        print("  %s\n", newest_first[--count]);
    }
    array_free(&line);
    arena_free(&arena);
}

void print_run_dashboard(const PageRun *run, Micros now_us) {
    const uint32_t queues = broker_queue_count(world_broker(history_world(run->history)));
    const uint32_t consumers = MIN(run->scenario->instances.count, MAX_PARTS_TOLD);
    print_moment(run, now_us);
    for (QueueId id = {0}; id.index < MIN(queues, MAX_PARTS_TOLD); id.index++) {
        print_depth(history_world(run->history), id, true);
        print_rates(run, id, now_us);
    }
    print_omitted(history_world(run->history), PLAYER_MORE_QUEUES, queues);
    print("These are the consumers:\n");
    for (ConsumerId id = {0}; id.index < consumers; id.index++) {
        print_subscriptions(history_world(run->history), client_of_consumer(run->scenario, id));
    }
    for (ConsumerId id = {0}; id.index < consumers; id.index++) {
        print_log(run, client_of_consumer(run->scenario, id));
    }
}

void print_run_events(const PageRun *run, EventNumber from, EventNumber to) {
    print("%s%sThese are all the events:\n", run->label ? run->label : "", run->label ? ". " : "");
    HashIndex reasons = {0};
    EventText sentence = {0};
    for (EventNumber event = from + 1; event <= to && !output_failed(); event++) {
        const RecordSlice records = history_records(run->history, event);
        if (event_visible(records.items, records.count)) {
            event_text_build(&sentence, history_world(run->history), records.items, records.count);
            print("  %s: %s.", time_describe(records.items->at_us).text,
                  text_string(&sentence.what));
            if (event_text_has_new_reason(&sentence, &reasons)) {
                print(" %s", text_string(&sentence.why));
            }
            print("\n");
        }
    }
    event_text_free(&sentence);
    hash_index_free(&reasons);
}

void print_run_plot(const Plot *plot) {
    for (uint32_t point = 0; point < plot->point_count; point++) {
        print("  %s %s:", plot->label, plot->points[point]);
        for (uint32_t i = 0; i < plot->curve_count; i++) {
            print(" %s, %.10g.", plot->curves[i].label,
                  round(plot->curves[i].values[point] * 10) / 10);
        }
        print("\n");
    }
}
