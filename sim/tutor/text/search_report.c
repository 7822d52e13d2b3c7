#include "tutor/text/search_report.h"

#include "base/memory.h"
#include "explain/sentences/phrases.h"
#include "explain/sentences/reports.h"
#include "explain/wording.h"
#include "scenario/name_index.h"

enum {
    MAX_GAPS = 8
};

typedef NameList Lines;

static Sentences keep(Arena *arena, Lines *lines) {
    Sentences kept;
    slice_keep(arena, &kept, lines);
    return kept;
}

static const char *make_sentence(Arena *arena, const SearchResults *findings,
                                 ReportSentence sentence, uint64_t count,
                                 const TextValues *values) {
    const TextSubject subject =
        text_subject_with_count(text_subject_of_scenario(findings->scenario), count);
    return sentence_keep(arena, &REPORT_SENTENCES[sentence], &subject, values);
}

static void add_line(Arena *arena, const SearchResults *findings, Lines *lines,
                     ReportSentence sentence, uint64_t count) {
    array_push(lines, make_sentence(arena, findings, sentence, count, NULL));
}

/* Adds the sentence unless there are no names. It frees the names. */
static void add_list(Arena *arena, const SearchResults *findings, Lines *lines,
                     ReportSentence sentence, NameList *names) {
    if (names->count > 0) {
        const TextValues values = {.names = names_join(arena, names)};
        array_push(lines, make_sentence(arena, findings, sentence, 1, &values));
    }
}

/* The table */

static bool is_broker_crash(SearchKind kind) {
    return kind.kind == FAULT_RESTART_BROKER && !kind.clean;
}

static bool is_applied_outage(SearchKind kind) {
    return kind.kind == FAULT_OUTAGE && !kind.clean;
}

static const char *kind_label(SearchKind kind) {
    static const Phrase KINDS[FAULT_KIND_COUNT] = {
        [FAULT_CRASH] = PHRASE_CRASH,
        [FAULT_DISCONNECT] = PHRASE_DISCONNECT,
        [FAULT_PARTITION] = PHRASE_PARTITION,
        [FAULT_DRAIN] = PHRASE_DRAIN,
        [FAULT_HANG] = PHRASE_HANG,
        [FAULT_KILL_HANDLER] = PHRASE_EXCEPTION,
        [FAULT_RESTART_BROKER] = PHRASE_BROKER_RESTART,
        [FAULT_MEMORY_ALARM] = PHRASE_MEMORY_ALARM,
        [FAULT_PUBLISH] = PHRASE_EXTRA_PUBLISH,
        [FAULT_RESTART] = PHRASE_RESTART,
        [FAULT_START] = PHRASE_START,
        [FAULT_OUTAGE] = PHRASE_OUTAGE,
    };
    const Phrase label = is_broker_crash(kind)     ? PHRASE_BROKER_CRASH
                         : is_applied_outage(kind) ? PHRASE_APPLIED_OUTAGE
                                                   : KINDS[kind.kind];
    return label ? PHRASES[label].one : fault_kind_name(kind.kind);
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
            text_format(&detail, "%s%s", comma,
                        phrase_keep(arena, PHRASE_HARM_IN_RUNS, runs,
                                    &(TextValues){.name = harm_name(harm)}));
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
    row.id = is_broker_crash(kind)     ? "crash_broker"
             : is_applied_outage(kind) ? "outage_applied"
                                       : fault_kind_name(kind.kind);
    row.label = kind_label(kind);
    Lines clients = {0};
    for (ClientId id = {0}; id.index < client_count(findings->scenario); id.index++) {
        if (findings->by_client[id.index].harmful_kinds >> index & 1) {
            array_push(&clients, client_name(findings->scenario, id));
        }
    }
    if (clients.count > 0) {
        row.detail = arena_format(arena, "%s (%s)", row.detail, names_join(arena, &clients));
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
        array_last(&rows)->label = PHRASES[PHRASE_NO_FAULT].one;
    }
    for (uint32_t i = 0; i < findings->kinds.count; i++) {
        if (findings->by_kind[i].runs > 0) {
            array_push(&rows, kind_row(arena, findings, i));
        }
    }
    if (findings->pairs->runs > 0) {
        array_push(&rows, make_row(arena, findings, findings->pairs));
        array_last(&rows)->id = "pairs";
        array_last(&rows)->label = PHRASES[PHRASE_TWO_FAULTS].one;
    }
    slice_keep(arena, &report->rows, &rows);
}

/* The verdict */

static const char *verdict_sentences(Arena *arena, const SearchResults *findings) {
    const uint64_t seed = findings->scenario->seed;
    const char *verdict = make_sentence(
        arena, findings,
        findings->verdict == VERDICT_FAILS   ? REPORT_FAILS
        : findings->verdict == VERDICT_HOLDS ? REPORT_HOLDS
                                             : REPORT_INCONCLUSIVE,
        findings->runs, &(TextValues){.number = count_describe(findings->failing).text});
    const char *scope = make_sentence(
        arena, findings,
        findings->plan->max_faults == 1 ? REPORT_SINGLE_FAULTS : REPORT_PAIRS_OF_FAULTS,
        findings->seeds,
        &(TextValues){.seed = digits_of(seed).text,
                      .last_seed = digits_of(seed + findings->seeds - 1).text});
    return arena_format(arena, "%s %s", verdict, scope);
}

/* What was not tested */

static const char *gap_sentence(Arena *arena, const SearchResults *findings,
                                const CoverageGap *gap) {
    static const ReportSentence SENTENCES[] = {
        [GAP_NO_FAULT] = REPORT_NO_FAULT,
        [GAP_IDLE_TARGET] = REPORT_IDLE_TARGET,
        [GAP_NO_EFFECT] = REPORT_NO_EFFECT,
        [GAP_HANDLER] = REPORT_HANDLER_NOT_RUN,
        [GAP_ONLY_FAILED_CALLS] = REPORT_ONLY_FAILED_CALLS,
        [GAP_BRANCH] = REPORT_BRANCH_NOT_RUN,
        [GAP_VARIES] = REPORT_PROGRAM_VARIES,
        [GAP_NO_MESSAGE_ID] = REPORT_NO_MESSAGE_ID,
        [GAP_LEDGER] = REPORT_LEDGER_HIDES_EFFECTS,
        [GAP_OTHER_FRAMES] = REPORT_OTHER_FRAMES,
        [GAP_UNPUBLISHED] = REPORT_UNPUBLISHED,
        [GAP_ERROR_READER] = REPORT_ERROR_READER_NOT_RUN,
        [GAP_ERROR_BRANCH] = REPORT_ERROR_BRANCH_NOT_RUN,
        [GAP_STANDBY] = REPORT_ONLY_AFTER_FAULT,
        [GAP_AFTER_FAULT] = REPORT_ONLY_AFTER_FAULT,
    };
    const TextValues values = {.name = gap->name,
                               .step = gap->step ? step_noun(arena, gap->step) : NULL};
    return make_sentence(arena, findings, SENTENCES[gap->kind], 1, &values);
}

/* A search that ends at its first failure without a fault has had no chance to reach the rest. */
static void add_gaps(Arena *arena, const SearchResults *findings, bool preventing, Lines *lines) {
    uint32_t count = 0;
    ARRAY_EACH (const CoverageGap, gap, &findings->gaps) {
        const bool premature = fails_with_no_fault(findings) && gap->kind != GAP_HANDLER;
        if (gap_makes_inconclusive(gap->kind) == preventing && !premature && count++ < MAX_GAPS) {
            array_push(lines, gap_sentence(arena, findings, gap));
        }
    }
    if (count > MAX_GAPS) {
        add_line(arena, findings, lines, REPORT_MORE_GAPS, count - MAX_GAPS);
    }
}

static Sentences untested(Arena *arena, const SearchResults *findings) {
    Lines lines = {0};
    add_gaps(arena, findings, true, &lines);
    if (findings->endless > 0) {
        add_line(arena, findings, &lines, REPORT_ENDLESS, findings->endless);
    }
    if (findings->out_of_budget) {
        add_line(arena, findings, &lines, REPORT_OUT_OF_BUDGET, 1);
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
    Lines stays_away = {0};
    Lines gives_up = {0};
    for (ClientId id = {0}; id.index < client_count(scenario); id.index++) {
        const ClientResults *client = &findings->by_client[id.index];
        const ClientTarget target = client_target(scenario, id);
        if (client->needs_restart_after) {
            add_settings_name(scenario, id, &restart);
        }
        const bool external = scenario_is_external(scenario, target);
        if (client->needs_reconnect_after) {
            add_settings_name(scenario, id, external ? &stays_away : &reconnect);
        }
        if (client->loses_messages && target.kind == CLIENT_PUBLISHER &&
            (external || !scenario->publishers.items[target.first].resend)) {
            array_push(external ? &gives_up : &resend, target.name);
        }
    }
    add_list(arena, findings, lines, REPORT_SET_RESTART_AFTER, &restart);
    add_list(arena, findings, lines, REPORT_SET_RECONNECT_AFTER, &reconnect);
    add_list(arena, findings, lines, REPORT_SET_RESEND, &resend);
    add_list(arena, findings, lines, REPORT_PROGRAM_MUST_RECONNECT, &stays_away);
    add_list(arena, findings, lines, REPORT_PROGRAM_MUST_RESEND, &gives_up);
}

static void advise_on_exceptions(Arena *arena, const SearchResults *findings, Lines *lines) {
    const Scenario *scenario = findings->scenario;
    Lines names = {0};
    for (ConsumerId id = {0}; id.index < scenario->instances.count; id.index++) {
        const ClientId client = client_of_consumer(scenario, id);
        if (findings->by_client[client.index].stuck_by_exception &&
            !client_is_external(scenario, client) &&
            scenario->instances.items[id.index].spec->written_on_error.count == 0) {
            add_settings_name(scenario, client, &names);
        }
    }
    add_list(arena, findings, lines, REPORT_SET_ON_ERROR, &names);
}

/* Says what a library or a framework does about each kind of fault that did harm. */
static void explain_libraries(Arena *arena, const SearchResults *findings, Lines *lines) {
    static const ClientSituation SITUATIONS[FAULT_KIND_COUNT] = {
        [FAULT_CRASH] = SITUATION_ACK,      [FAULT_KILL_HANDLER] = SITUATION_EXCEPTION,
        [FAULT_HANG] = SITUATION_LONG_JOB,  [FAULT_DISCONNECT] = SITUATION_LOST_CONNECTION,
        [FAULT_DRAIN] = SITUATION_SHUTDOWN,
    };
    NameIndex said = {0};
    for (ClientId id = {0}; id.index < client_count(findings->scenario); id.index++) {
        for (uint32_t i = 0; i < findings->kinds.count; i++) {
            const char *fact =
                client_fact(findings->scenario, id, SITUATIONS[findings->kinds.items[i].kind]);
            if (fact && findings->by_client[id.index].harmful_kinds >> i & 1 &&
                name_index_add(&said, (NameEntry){.name = fact})) {
                array_push(lines, arena_string(arena, fact));
            }
        }
    }
    name_index_free(&said);
}

static Sentences advice(Arena *arena, const SearchResults *findings) {
    Lines lines = {0};
    advise_on_clients(arena, findings, &lines);
    if (lines.count > 0 && findings->plan->targets.count == 0 && !fails_with_no_fault(findings)) {
        add_line(arena, findings, &lines, REPORT_SET_TARGETS, 1);
    }
    advise_on_exceptions(arena, findings, &lines);
    explain_libraries(arena, findings, &lines);
    if (findings->timed_out > 0) {
        const Micros timeout_us = findings->scenario->broker.consumer_timeout_us;
        array_push(&lines, make_sentence(arena, findings,
                                         findings->plain_program ? REPORT_PROGRAM_MUST_NACK
                                                                 : REPORT_NACK_BEFORE_TIMEOUT,
                                         findings->timed_out,
                                         &(TextValues){.time = time_describe(timeout_us).text}));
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
        const TextValues values = {.names = text_keep(arena, &others)};
        array_push(lines, make_sentence(arena, findings, REPORT_KINDS_NOT_TRIED, 1, &values));
    }
    add_list(arena, findings, lines, REPORT_KINDS_NOT_PLACED, &unplaced);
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
    add_list(arena, findings, lines, REPORT_TARGETS_NOT_TRIED, &names);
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
    add_list(arena, findings, lines, REPORT_NOT_CHECKED, &paths);
}

/* `kill_handler` acts on every handler that a consumer is running. */
static void add_concurrent_handlers(Arena *arena, const SearchResults *findings, Lines *lines) {
    Lines names = {0};
    ARRAY_EACH (const ConsumerSpec, consumer, &findings->scenario->consumers) {
        if (consumer->concurrency > 1 && !findings->plain_program) {
            array_push(&names, consumer->client.name);
        }
    }
    add_list(arena, findings, lines, REPORT_SINGLE_HANDLER_NOT_TRIED, &names);
}

static Sentences not_tried(Arena *arena, const SearchResults *findings) {
    Lines lines = {0};
    if (findings->singles.count == 0 && fails_with_no_fault(findings)) {
        add_line(arena, findings, &lines, REPORT_FAILS_WITHOUT_FAULT, 1);
        return keep(arena, &lines);
    }
    add_untried_kinds(arena, findings, &lines);
    add_untried_targets(arena, findings, &lines);
    add_gaps(arena, findings, false, &lines);
    if (findings->pair_seeds == 0) {
        add_line(arena, findings, &lines, REPORT_PAIRS_NOT_TRIED, 1);
    } else if (findings->pairs_on_standby) {
        add_line(arena, findings, &lines, REPORT_PAIRS_ONLY_ON_STANDBY, 1);
    } else if (findings->pair_seeds < findings->seeds) {
        add_line(arena, findings, &lines, REPORT_PAIRS_WITH_FEWER_SEEDS, findings->pair_seeds);
    }
    add_concurrent_handlers(arena, findings, &lines);
    if (scenario_is_random(findings->scenario)) {
        add_line(arena, findings, &lines, REPORT_SEEDS_NOT_TRIED, 1);
    }
    add_unchecked(arena, findings, &lines);
    return keep(arena, &lines);
}

SearchReport search_report(Arena *arena, const SearchResults *findings) {
    SearchReport report = {
        .verdict = verdict_sentences(arena, findings),
        .goal = findings->goal_is_default ? REPORT_SENTENCES[REPORT_DEFAULT_GOAL].one : "",
        .untested = untested(arena, findings),
        .advice = advice(arena, findings),
        .not_tried = not_tried(arena, findings),
    };
    add_rows(arena, findings, &report);
    return report;
}
