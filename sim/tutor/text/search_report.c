#include "tutor/text/search_report.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/min_max.h"

enum {
    MAX_NAMES = 5, /* in one list; the rest are counted */
    MAX_GAPS = 8,
};

typedef ARRAY(const char *) Lines;

static Sentences keep(Arena *arena, Lines *lines) {
    Sentences kept;
    slice_keep(arena, &kept, lines);
    return kept;
}

/* "a, b and c". It frees the list. */
static const char *join(Arena *arena, Lines *names) {
    Text text = {0};
    const uint32_t shown = names->count > MAX_NAMES + 1 ? MAX_NAMES : names->count;
    for (uint32_t i = 0; i < shown; i++) {
        text_add(&text, i == 0 ? "" : i + 1 == names->count ? " and " : ", ");
        text_add(&text, names->items[i]);
    }
    if (shown < names->count) {
        text_format(&text, " and %u more", names->count - shown);
    }
    array_free(names);
    return text_keep(arena, &text);
}

/* Adds the sentence with the names in place of its %s, unless there are none. */
#define add_list(arena, lines, format, names)                                                      \
    ((names)->count ? array_push(lines, arena_format(arena, format, join(arena, names))) : (void)0)

/* The table */

static bool is_broker_crash(SearchKind kind) {
    return kind.kind == FAULT_RESTART_BROKER && !kind.clean;
}

static const char *kind_label(SearchKind kind) {
    static const char *const LABELS[FAULT_KIND_COUNT] = {
        [FAULT_CRASH] = "Client crash",
        [FAULT_DISCONNECT] = "Lost connection",
        [FAULT_PARTITION] = "Network partition",
        [FAULT_DRAIN] = "Graceful stop",
        [FAULT_HANG] = "Handler hangs",
        [FAULT_KILL_HANDLER] = "Exception in the handler",
        [FAULT_RESTART_BROKER] = "Clean broker restart",
        [FAULT_MEMORY_ALARM] = "Memory alarm",
        [FAULT_PUBLISH] = "One more message",
        [FAULT_RESTART] = "Client restart",
    };
    const char *label = is_broker_crash(kind) ? "Broker crash" : LABELS[kind.kind];
    return label ? label : fault_kind_name(kind.kind);
}

/* Messages that stay unpublished are counted in the rows of the faults that caused that. */
static bool clean_rows_are_ok(const SearchResults *findings) {
    bool ok = !findings->out_of_budget;
    ARRAY_EACH (const CoverageGap, gap, &findings->gaps) {
        ok &= !gap_makes_inconclusive(gap->kind) || gap->kind == GAP_UNPUBLISHED;
    }
    return ok;
}

static SearchRow make_row(Arena *arena, const SearchResults *findings, const RunCounts *counts) {
    SearchRow row = {.runs = counts->runs, .failing = counts->failing};
    Lines words = {0};
    Text result = {0};
    Text detail = {0};
    for (Harm harm = 0; harm < HARM_COUNT; harm++) {
        const uint64_t runs = counts->by_harm[harm];
        if (runs > 0) {
            const char *comma = words.count ? ", " : "";
            text_format(&result, "%s%s", comma, harm_name(harm));
            text_format(&detail, "%s%s in %s run%s", comma, harm_name(harm),
                        count_describe(runs).text, plural(runs));
            array_push(&words, harm_name(harm));
        }
    }
    const bool ok = words.count == 0 && clean_rows_are_ok(findings);
    if (words.count == 0) {
        array_push(&words, ok ? "ok" : "untested");
        text_add(&result, words.items[0]);
    }
    row.verdict = counts->failing ? VERDICT_FAILS : ok ? VERDICT_HOLDS : VERDICT_INCONCLUSIVE;
    row.shortest = counts->failing ? &counts->shortest : NULL;
    row.words = keep(arena, &words);
    row.result = text_keep(arena, &result);
    row.detail = text_keep(arena, &detail);
    return row;
}

static SearchRow kind_row(Arena *arena, const SearchResults *findings, uint32_t index) {
    const SearchKind kind = findings->kinds.items[index];
    SearchRow row = make_row(arena, findings, &findings->by_kind[index]);
    row.id = is_broker_crash(kind) ? "crash_broker" : fault_kind_name(kind.kind);
    row.label = kind_label(kind);
    Lines clients = {0};
    for (ClientId id = {0}; id.index < client_count(findings->scenario); id.index++) {
        if (findings->by_client[id.index].harmful_kinds >> index & 1) {
            array_push(&clients, client_name(findings->scenario, id));
        }
    }
    if (clients.count > 0) {
        row.detail = arena_format(arena, "%s (%s)", row.detail, join(arena, &clients));
    }
    return row;
}

static bool fails_with_no_fault(const SearchResults *findings) {
    return findings->shortest && findings->shortest->fault_count == 0;
}

static void add_rows(Arena *arena, const SearchResults *findings, SearchReport *report) {
    ARRAY(SearchRow) rows = {0};
    if (fails_with_no_fault(findings)) {
        array_push(&rows, make_row(arena, findings, findings->plain));
        array_last(&rows)->id = "none";
        array_last(&rows)->label = "No fault added";
    }
    for (uint32_t i = 0; i < findings->kinds.count; i++) {
        if (findings->by_kind[i].runs > 0) {
            array_push(&rows, kind_row(arena, findings, i));
        }
    }
    if (findings->pairs->runs > 0) {
        array_push(&rows, make_row(arena, findings, findings->pairs));
        array_last(&rows)->id = "pairs";
        array_last(&rows)->label = "Two faults in one run";
    }
    slice_keep(arena, &report->rows, &rows);
}

/* The verdict */

static const char *verdict_sentence(Arena *arena, const SearchResults *findings) {
    const uint64_t seed = findings->scenario->seed;
    const char *seeds = findings->seeds == 1 ? arena_format(arena, "seed %" PRIu64, seed)
                                             : arena_format(arena, "seeds %" PRIu64 " to %" PRIu64,
                                                            seed, seed + findings->seeds - 1);
    const char *scope =
        arena_format(arena, "%s run%s (%s, at most %s added to each)",
                     count_describe(findings->runs).text, plural(findings->runs), seeds,
                     findings->plan->max_faults == 1 ? "one fault" : "two faults");
    if (findings->verdict == VERDICT_FAILS) {
        return arena_format(arena, "Fails in %s of %s.", count_describe(findings->failing).text,
                            scope);
    }
    return findings->verdict == VERDICT_HOLDS
               ? arena_format(arena, "Holds in %s.", scope)
               : arena_format(arena, "Inconclusive after %s.", scope);
}

/* What was not tested */

static const char *gap_sentence(Arena *arena, const CoverageGap *gap) {
    const char *step =
        !gap->step ? ""
        : gap->step->kind == STEP_EFFECT
            ? arena_format(arena, "the effect \"%s\"", gap->step->effect.name)
            : arena_format(arena, "the \"%s\" step", step_kind_name(gap->step->kind));
    switch (gap->kind) {
    case GAP_NO_FAULT:
        return "No fault could be placed, so nothing was tested. Choose \"kinds\" that can act on "
               "the \"targets\".";
    case GAP_IDLE_TARGET:
        return "Every fault was placed on a consumer that had no message to handle. Publish more "
               "messages, or choose other \"targets\".";
    case GAP_NO_EFFECT:
        return "No handler has an \"effect\" step, so the search cannot see lost or repeated work. "
               "Add one where the handler does its work, or write an \"expect\".";
    case GAP_HANDLER:
        return arena_format(arena,
                            "The handler of %s never ran. Check that the consumer starts, and that "
                            "a routing key, a binding or a dead letter leads to its queue.",
                            gap->name);
    case GAP_BRANCH:
        return arena_format(arena,
                            "No message reached %s in one branch of the handler of %s. Publish a "
                            "message that takes that branch.",
                            step, gap->name);
    case GAP_UNPUBLISHED:
        return arena_format(arena,
                            "A run ended while %s still had messages to publish, so those messages "
                            "were not tested.",
                            gap->name);
    case GAP_ERROR_READER:
        return arena_format(arena,
                            "The handler of %s did not run. It gets only messages that have "
                            "failed, and no run sent one there.",
                            gap->name);
    case GAP_ERROR_BRANCH:
        return arena_format(arena, "No run reached %s on an error path of %s.", step, gap->name);
    case GAP_STANDBY:
    case GAP_AFTER_FAULT:
        break;
    }
    return arena_format(arena,
                        "No fault was placed inside the handler of %s, because it gets messages "
                        "only after another fault.",
                        gap->name);
}

/* A search that ends at its first failure without a fault has had no chance to reach the rest. */
static void add_gaps(Arena *arena, const SearchResults *findings, bool preventing, Lines *lines) {
    uint32_t count = 0;
    ARRAY_EACH (const CoverageGap, gap, &findings->gaps) {
        const bool premature = fails_with_no_fault(findings) && gap->kind != GAP_HANDLER;
        if (gap_makes_inconclusive(gap->kind) == preventing && !premature && count++ < MAX_GAPS) {
            array_push(lines, gap_sentence(arena, gap));
        }
    }
    if (count > MAX_GAPS) {
        array_push(lines, arena_format(arena, "This list leaves out %u more.", count - MAX_GAPS));
    }
}

static Sentences untested(Arena *arena, const SearchResults *findings) {
    Lines lines = {0};
    add_gaps(arena, findings, true, &lines);
    if (findings->endless > 0) {
        array_push(&lines,
                   arena_format(arena,
                                "%s run%s never became quiet, and could not be judged. "
                                "Look for a message that is requeued or retried forever.",
                                count_describe(findings->endless).text, plural(findings->endless)));
    }
    if (findings->out_of_budget) {
        array_push(&lines, "The search reached its limit before it had tried every fault. Use "
                           "fewer messages, kinds or targets.");
    }
    return keep(arena, &lines);
}

/* Advice */

/* The instances of a consumer have one set of settings, so they are named once. */
static void add_settings_name(const Scenario *scenario, ClientId id, Lines *names) {
    const ClientTarget client = client_target(scenario, id);
    const char *name = client.kind == CLIENT_PUBLISHER
                           ? client.name
                           : scenario->instances.items[client.first].spec->client.name;
    if (names->count == 0 || *array_last(names) != name) {
        array_push(names, name);
    }
}

static void advise_on_clients(Arena *arena, const SearchResults *findings, Lines *lines) {
    const Scenario *scenario = findings->scenario;
    Lines restart = {0};
    Lines reconnect = {0};
    Lines resend = {0};
    for (ClientId id = {0}; id.index < client_count(scenario); id.index++) {
        const ClientResults *client = &findings->by_client[id.index];
        const ClientTarget target = client_target(scenario, id);
        if (client->needs_restart_after) {
            add_settings_name(scenario, id, &restart);
        }
        if (client->needs_reconnect_after) {
            add_settings_name(scenario, id, &reconnect);
        }
        if (client->loses_messages && target.kind == CLIENT_PUBLISHER &&
            !scenario->publishers.items[target.first].resend) {
            array_push(&resend, target.name);
        }
    }
    add_list(arena, lines,
             "A client with no \"restart_after\" never starts again after a crash or a stop, so "
             "its work is not done. If your program is restarted, set \"restart_after\": \"2s\" "
             "on %s.",
             &restart);
    add_list(arena, lines,
             "A client with no \"reconnect_after\" never connects again after it loses its "
             "connection or channel, so its work is not done. If your program reconnects, set "
             "\"reconnect_after\": \"2s\" on %s.",
             &reconnect);
    add_list(arena, lines,
             "A publisher that does not resend loses a message that has not reached the broker "
             "yet. Set \"confirms\": true and \"resend\": true on %s.",
             &resend);
}

static void advise_on_exceptions(Arena *arena, const SearchResults *findings, Lines *lines) {
    const Scenario *scenario = findings->scenario;
    Lines names = {0};
    for (ConsumerId id = {0}; id.index < scenario->instances.count; id.index++) {
        const ClientId client = client_of_consumer(scenario, id);
        if (findings->by_client[client.index].stuck_by_exception &&
            scenario->instances.items[id.index].spec->on_error.count == 0) {
            add_settings_name(scenario, client, &names);
        }
    }
    add_list(arena, lines,
             "A handler that throws with no \"on_error\" leaves its message Unacked. If your "
             "program sends a nack, set \"on_error\": [{\"nack\": {\"requeue\": true}}] on %s.",
             &names);
}

static Sentences advice(Arena *arena, const SearchResults *findings) {
    Lines lines = {0};
    advise_on_clients(arena, findings, &lines);
    if (lines.count > 0 && findings->plan->targets.count == 0 && !fails_with_no_fault(findings)) {
        array_push(&lines, "To test only some clients, name them beside \"scenario\": "
                           "\"search\": {\"targets\": [\"NAME\"]}.");
    }
    advise_on_exceptions(arena, findings, &lines);
    if (findings->timed_out > 0) {
        const Micros timeout_us = findings->scenario->broker.consumer_timeout_us;
        array_push(&lines,
                   arena_format(arena,
                                "In %s run%s a message stayed Unacked until the consumer timeout "
                                "(%s) closed the channel. Send a nack in \"on_error\", so that "
                                "RabbitMQ can deliver it again at once.",
                                count_describe(findings->timed_out).text,
                                plural(findings->timed_out), time_describe(timeout_us).text));
    }
    return keep(arena, &lines);
}

/* What was not tried */

static void add_untried_kinds(Arena *arena, const SearchResults *findings, Lines *lines) {
    static const FaultKind FAILURES[] = {FAULT_CRASH, FAULT_DISCONNECT,     FAULT_KILL_HANDLER,
                                         FAULT_DRAIN, FAULT_RESTART_BROKER, FAULT_PARTITION,
                                         FAULT_HANG,  FAULT_MEMORY_ALARM};
    bool planned[FAULT_KIND_COUNT] = {0};
    Lines unplaced = {0};
    for (uint32_t i = 0; i < findings->kinds.count; i++) {
        const SearchKind kind = findings->kinds.items[i];
        planned[kind.kind] |= kind.clean;
        if (kind.clean && findings->by_kind[i].runs == 0 && !findings->out_of_budget) {
            array_push(&unplaced, fault_kind_name(kind.kind));
        }
    }
    Text others = {0};
    for (size_t i = 0; i < COUNT_OF(FAILURES); i++) {
        if (!planned[FAILURES[i]]) {
            text_format(&others, "%s%s", others.count ? ", " : "", fault_kind_name(FAILURES[i]));
        }
    }
    if (others.count > 0) {
        array_push(lines, arena_format(arena, "These kinds of fault were not tried: %s.",
                                       text_keep(arena, &others)));
    }
    add_list(arena, lines, "The search found no place where %s could act.", &unplaced);
}

static void add_untried_targets(Arena *arena, const SearchResults *findings, Lines *lines) {
    Lines names = {0};
    for (ClientId id = {0}; id.index < client_count(findings->scenario); id.index++) {
        if (findings->by_client[id.index].runs == 0) {
            array_push(&names, client_name(findings->scenario, id));
        }
    }
    bool on_broker = false;
    ARRAY_EACH (const SearchKind, kind, &findings->kinds) {
        on_broker |= fault_is_on_broker(kind->kind);
    }
    if (!on_broker) {
        array_push(&names, "the broker");
    }
    add_list(arena, lines, "These targets got no fault: %s.", &names);
}

static bool goal_checks(Condition goal, MetricField field, uint32_t effect) {
    ARRAY_EACH (const Expectation, expectation, &goal) {
        const Metric *metric = &expectation->metric;
        if (metric->first == effect &&
            (metric->field == field || metric->field == METRIC_EFFECT_APPLIED)) {
            return true;
        }
    }
    return false;
}

static void add_unchecked(Arena *arena, const SearchResults *findings, Lines *lines) {
    static const MetricField FIELDS[] = {METRIC_EFFECT_MISSING, METRIC_EFFECT_DUPLICATED};
    Lines paths = {0};
    for (uint32_t effect = 0; effect < findings->scenario->effects.count; effect++) {
        for (size_t i = 0; i < COUNT_OF(FIELDS); i++) {
            if (!goal_checks(findings->goal, FIELDS[i], effect)) {
                array_push(&paths, arena_format(arena, "effects.%s.%s",
                                                findings->scenario->effects.items[effect],
                                                metric_field_name(FIELDS[i])));
            }
        }
    }
    add_list(arena, lines, "The file's \"expect\" does not check %s.", &paths);
}

/* `kill_handler` acts on every handler that a consumer is running. */
static void add_concurrent_handlers(Arena *arena, const SearchResults *findings, Lines *lines) {
    Lines names = {0};
    ARRAY_EACH (const ConsumerSpec, consumer, &findings->scenario->consumers) {
        if (consumer->concurrency > 1) {
            array_push(&names, consumer->client.name);
        }
    }
    add_list(arena, lines,
             "An exception in only one of several running handlers was not tried on %s.", &names);
}

static Sentences not_tried(Arena *arena, const SearchResults *findings) {
    Lines lines = {0};
    if (findings->singles.count == 0 && fails_with_no_fault(findings)) {
        array_push(&lines, "No fault was tried, because the scenario fails without one.");
        return keep(arena, &lines);
    }
    add_untried_kinds(arena, findings, &lines);
    add_untried_targets(arena, findings, &lines);
    add_gaps(arena, findings, false, &lines);
    if (findings->pair_seeds == 0) {
        array_push(&lines, "Two faults in one run were not tried.");
    } else if (findings->pairs_on_standby) {
        array_push(&lines, "A second fault was tried only on the consumers that get their messages "
                           "after the first.");
    } else if (findings->pair_seeds < findings->seeds) {
        array_push(&lines, arena_format(arena, "Two faults were tried with only %u of the seeds.",
                                        findings->pair_seeds));
    }
    add_concurrent_handlers(arena, findings, &lines);
    if (scenario_is_random(findings->scenario)) {
        array_push(&lines, "Other seeds were not tried, and they give other random draws.");
    }
    add_unchecked(arena, findings, &lines);
    return keep(arena, &lines);
}

SearchReport search_report(Arena *arena, const SearchResults *findings) {
    SearchReport report = {
        .verdict = verdict_sentence(arena, findings),
        .goal = findings->goal_is_default
                    ? "The goal is that no effect is missing or duplicated, and that every queue "
                      "with a consumer ends empty."
                    : "",
        .untested = untested(arena, findings),
        .advice = advice(arena, findings),
        .not_tried = not_tried(arena, findings),
    };
    add_rows(arena, findings, &report);
    return report;
}
