#include "scenario/reader/policy.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "scenario/reader/draft.h"

static const JsonType APPLY_TO_TYPE = {
    CHOICE_OF(ApplyTo, "something that a policy applies to"),
    .names = (const char *const[]){"all", "queues", "classic_queues", "quorum_queues", "streams",
                                   "exchanges", NULL},
};

static const JsonField POLICY_FIELDS[] = {
    {"name", NAME_AT(Policy, name), "The name of the policy.", .required = true},
    {"pattern", STRING_AT(Policy, pattern),
     "The policy applies to the names that match this regular expression. Default: every name."},
    {"apply-to", VALUE_AT(Policy, apply_to, &APPLY_TO_TYPE),
     "The kinds of queue or exchange that the policy applies to. Default: all."},
    {"priority", INTEGER_AT(Policy, priority, -MAX_EXACT_INTEGER, MAX_EXACT_INTEGER),
     "If several policies match, only the one with the highest priority applies. Default: 0."},
    {"definition", VALUE_AT(Policy, definition, &POLICY_DEFINITION_TYPE),
     "The settings that the policy applies."},
    VHOST_FIELD,
    {0},
};

static pcre2_code *compile_pattern(const char *pattern, int *error) {
    size_t offset = 0;
    return pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, PCRE2_AUTO_CALLOUT, error,
                         &offset, NULL);
}

static void check_pattern(const JsonReader *reader, const Json *json, void *out) {
    const char *pattern = ((const Policy *)out)->pattern;
    int error = 0;
    pcre2_code *code = compile_pattern(pattern, &error);
    if (!code) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(error, reason, sizeof reason);
        problem_error(reader->problems, json_get(json, "pattern"),
                      "the pattern is not a regular expression: %s%s", (const char *)reason,
                      *pattern == '*' ? "; for any text, write \".*\"" : "");
    }
    pcre2_code_free(code);
}

const JsonType POLICY_TYPE = {OBJECT_OF(Policy, "a policy"),
                              .defaults = &(const Policy){.pattern = ""}, .fields = POLICY_FIELDS,
                              .open = true, .finish = check_pattern};

static const char *const UNSUPPORTED_KEYS[] = {
    [QUEUE_CLASSIC] =
        "delivery-limit dead-letter-strategy max-in-memory-length max-in-memory-bytes "
        "target-group-size max-age stream-max-segment-size-bytes initial-cluster-size",
    [QUEUE_QUORUM] = "max-priority queue-mode ha-mode ha-params ha-sync-mode "
                     "ha-promote-on-shutdown ha-promote-on-failure queue-master-locator max-age "
                     "stream-max-segment-size-bytes initial-cluster-size",
};

bool policy_key_excludes(const char *key, QueueType type) {
    return word_list_find(UNSUPPORTED_KEYS[type], key) != NULL;
}

static const char *unsupported_key(const Policy *policy, QueueType type) {
    ARRAY_EACH (const TableEntry, entry, &policy->definition) {
        if (policy_key_excludes(entry->key, type)) {
            return entry->key;
        }
    }
    return NULL;
}

typedef struct {
    Policy *policy;
    pcre2_code *code;
    const char *unsupported[QUEUE_QUORUM + 1]; /* the key that each type cannot take, or NULL */
} Pattern;

typedef struct {
    const JsonReader *reader;
    ARRAY(Pattern) patterns; /* highest priority first, then in file order */
    pcre2_match_context *context;
    pcre2_match_data *match;
    uint32_t steps;
    bool gave_up;
    NameIndex seen;
    ARRAY(AppliedPolicy) applied;
} Matcher;

/* PCRE2 limits the work of one match. This limits the work for the whole file. */
static int count_step(pcre2_callout_block *block, void *matcher) {
    (void)block;
    return ++((Matcher *)matcher)->steps > MAX_PATTERN_STEPS ? PCRE2_ERROR_CALLOUT : 0;
}

static int by_precedence(const void *a, const void *b) {
    const Policy *first = ((const Pattern *)a)->policy;
    const Policy *second = ((const Pattern *)b)->policy;
    if (first->priority != second->priority) {
        return first->priority > second->priority ? -1 : 1;
    }
    return (first > second) - (first < second);
}

static void compile(Matcher *matcher, Policy *policy) {
    int error = 0;
    pcre2_code *code = compile_pattern(policy->pattern, &error);
    if (code) {
        array_push(&matcher->patterns, (Pattern){policy,
                                                 code,
                                                 {unsupported_key(policy, QUEUE_CLASSIC),
                                                  unsupported_key(policy, QUEUE_QUORUM)}});
    }
}

static bool name_matches(Matcher *matcher, const Pattern *pattern, const char *name) {
    const int result = pcre2_match(pattern->code, (PCRE2_SPTR)name, PCRE2_ZERO_TERMINATED, 0, 0,
                                   matcher->match, matcher->context);
    if (result < PCRE2_ERROR_NOMATCH) {
        matcher->gave_up = true;
        problem_error(matcher->reader->problems,
                      json_member_or_self(pattern->policy->origin, "pattern"),
                      "matching this pattern with \"%s\" takes more steps than the limit allows; "
                      "simplify the pattern",
                      name);
    }
    return result >= 0;
}

typedef struct {
    const char *name;
    bool is_exchange;
    QueueType type;
} PolicyTarget;

static bool kind_matches(ApplyTo apply_to, PolicyTarget subject) {
    if (subject.is_exchange) {
        return apply_to == APPLY_TO_ALL || apply_to == APPLY_TO_EXCHANGES;
    }
    const ApplyTo own =
        subject.type == QUEUE_QUORUM ? APPLY_TO_QUORUM_QUEUES : APPLY_TO_CLASSIC_QUEUES;
    return apply_to == APPLY_TO_ALL || apply_to == APPLY_TO_QUEUES || apply_to == own;
}

static void note_mismatch(PolicyMismatch *mismatch, const char *target, const char *cause) {
    if (mismatch->count++ == 0) {
        mismatch->target = target;
        mismatch->cause = cause;
    }
}

/* Returns whether the policy sets anything for this kind of target, a queue or an exchange. */
static bool matters_to(const Policy *policy, PolicyTarget subject) {
    const bool alternate = table_find(policy->definition, "alternate-exchange") != NULL;
    return subject.is_exchange ? alternate : policy->definition.count > (alternate ? 1 : 0);
}

static void apply_best(Matcher *matcher, PolicyTarget subject) {
    const NameKind kind = subject.is_exchange ? NAME_KIND_EXCHANGE : NAME_KIND_QUEUE;
    if (!subject.name ||
        !name_index_add(&matcher->seen, (NameEntry){.kind = kind, .name = subject.name})) {
        return;
    }
    const Policy *winner = NULL;
    ARRAY_EACH (const Pattern, pattern, &matcher->patterns) {
        Policy *policy = pattern->policy;
        if (matcher->gave_up || !kind_matches(policy->apply_to, subject) ||
            !name_matches(matcher, pattern, subject.name)) {
            continue;
        }
        const char *key = subject.is_exchange ? NULL : pattern->unsupported[subject.type];
        if (key) {
            note_mismatch(&policy->unsupported, subject.name, key);
        } else if (!winner) {
            winner = policy;
            ++*(subject.is_exchange ? &policy->exchanges : &policy->queues[subject.type]);
            array_push(&matcher->applied, (AppliedPolicy){policy->name, subject.name,
                                                          subject.is_exchange, policy->definition});
        } else if (matters_to(policy, subject)) {
            note_mismatch(winner->priority == policy->priority ? &policy->tied : &policy->shadowed,
                          subject.name, winner->name);
        }
    }
}

static void apply_to_queue(Matcher *matcher, const MethodArguments *queue) {
    apply_best(matcher, (PolicyTarget){.name = queue->queue, .type = declared_queue_type(queue)});
}

static void apply_to_step(Matcher *matcher, const WireStep *step) {
    if (step->op == WIRE_METHOD && step->method == METHOD_QUEUE_DECLARE) {
        apply_to_queue(matcher, &step->request);
    } else if (step->op == WIRE_METHOD && step->method == METHOD_EXCHANGE_DECLARE) {
        apply_best(matcher, (PolicyTarget){.name = step->request.exchange, .is_exchange = true});
    }
}

static void apply_to_all(Matcher *matcher, const ScenarioDraft *draft) {
    const Scenario *scenario = &draft->scenario;
    ARRAY_EACH (const MethodArguments, queue, &scenario->queues) {
        apply_to_queue(matcher, queue);
    }
    ARRAY_EACH (const NameEntry, named, &scenario->names->list) {
        if (named->kind == NAME_KIND_EXCHANGE) {
            apply_best(matcher, (PolicyTarget){.name = named->name, .is_exchange = true});
        }
    }
    ARRAY_EACH (const ConsumerSpec, consumer, &scenario->consumers) {
        ARRAY_EACH (const WireStep, step, &consumer->setup) {
            apply_to_step(matcher, step);
        }
    }
    ARRAY_EACH (const Fault, fault, &scenario->faults) {
        if (fault->kind == FAULT_SEND) {
            apply_to_step(matcher, &fault->frame);
        }
    }
}

static void matcher_free(Matcher *matcher) {
    ARRAY_EACH (const Pattern, pattern, &matcher->patterns) {
        pcre2_code_free(pattern->code);
    }
    array_free(&matcher->patterns);
    pcre2_match_context_free(matcher->context);
    pcre2_match_data_free(matcher->match);
    name_index_free(&matcher->seen);
    array_free(&matcher->applied);
}

void policies_resolve(const JsonReader *reader, ScenarioDraft *draft) {
    Matcher matcher = {.reader = reader};
    for (uint32_t i = 0; i < draft->policies.count; i++) {
        Policy *policy = (Policy *)&draft->policies.items[i];
        policy->origin = draft_entry(draft, "policies", i);
        name_index_declare(reader, &draft->names, (NameEntry){NAME_KIND_POLICY, policy->name, i, 1},
                           policy->origin);
        compile(&matcher, policy);
    }
    if (matcher.patterns.count > 0) {
        array_sort(&matcher.patterns, by_precedence);
        matcher.match = pcre2_match_data_create(1, NULL);
        matcher.context = pcre2_match_context_create(NULL);
        pcre2_set_callout(matcher.context, count_step, &matcher);
        apply_to_all(&matcher, draft);
    }
    array_sort(&matcher.applied, applied_policy_compare);
    slice_keep(reader->arena, &draft->scenario.policies, &matcher.applied);
    matcher_free(&matcher);
}

bool policy_describe_mismatch(const Policy *policy, Text *out) {
    const PolicyMismatch *mismatch = policy->tied.count       ? &policy->tied
                                     : policy->shadowed.count ? &policy->shadowed
                                                              : &policy->unsupported;
    if (mismatch->count == 0) {
        return false;
    }
    text_format(out, "policy \"%s\" does not apply to \"%s\"", policy->name, mismatch->target);
    if (mismatch->count > 1) {
        text_format(out, " and %s more", count_describe(mismatch->count - 1).text);
    }
    if (mismatch == &policy->tied) {
        text_format(out,
                    ": \"%s\" has the same priority, and only one policy applies. RabbitMQ may "
                    "pick either; acklab picks the first",
                    mismatch->cause);
    } else if (mismatch == &policy->shadowed) {
        text_format(out, ": \"%s\" has a higher priority, and policies do not combine",
                    mismatch->cause);
    } else {
        text_format(out,
                    ": that type of queue does not support \"%s\", so RabbitMQ ignores the whole "
                    "policy there",
                    mismatch->cause);
    }
    return true;
}
