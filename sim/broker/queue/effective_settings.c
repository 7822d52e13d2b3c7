#include "broker/queue/effective_settings.h"

#include <string.h>

#include "base/min_max.h"
#include "broker/version_traits.h"

int applied_policy_compare(const void *a, const void *b) {
    const AppliedPolicy *first = a;
    const AppliedPolicy *second = b;
    const int by_kind = first->for_exchange - second->for_exchange;
    return by_kind ? by_kind : strcmp(first->target, second->target);
}

const AppliedPolicy *policy_for(const BrokerConfig *config, const char *name, bool for_exchange) {
    const AppliedPolicy wanted = {.target = name, .for_exchange = for_exchange};
    const AppliedPolicies all = config->policies;
    return all.count ? bsearch(&wanted, all.items, all.count, sizeof wanted, applied_policy_compare)
                     : NULL;
}

const char *alternate_by_policy(const BrokerConfig *config, const char *exchange) {
    const AppliedPolicy *policy = policy_for(config, exchange, true);
    return policy ? table_string(policy->definition, ALTERNATE_EXCHANGE) : NULL;
}

Micros value_as_time_us(const Value *value) {
    const bool is_time = value && value->kind == VALUE_INTEGER && value->integer >= 0 &&
                         value->integer <= LONGEST_TIME / MILLISECOND;
    return is_time ? value->integer * MILLISECOND : NEVER;
}

/* If both values are numbers, the smaller one usually wins. Otherwise the argument usually wins. */
static bool policy_wins(const SettingSources *sources, QueueKey key, const Value *policy,
                        const Value *argument) {
    const VersionTraits *traits = version_traits(sources->config->version);
    const bool quorum = sources->type == QUEUE_QUORUM;
    if (key == KEY_DELAYED_RETRY_TYPE || (quorum && key == KEY_OVERFLOW) ||
        (quorum && key == KEY_EXPIRES && traits->quorum.policy_sets_expires)) {
        return true;
    }
    if (policy->kind != VALUE_INTEGER || argument->kind != VALUE_INTEGER) {
        return false;
    }
    const bool one_is_off = key == KEY_DELIVERY_LIMIT && traits->quorum.negative_limit_is_off &&
                            MIN(policy->integer, argument->integer) < 0;
    return one_is_off ? policy->integer > argument->integer : policy->integer < argument->integer;
}

static bool fall_back(const SettingSources *sources, QueueKey key, QueueSetting *out) {
    const BrokerConfig *config = sources->config;
    const int64_t delivery_limit = version_traits(config->version)->quorum.delivery_limit;
    if (key == KEY_DELIVERY_LIMIT && delivery_limit >= 0) {
        *out = (QueueSetting){key_in_policy(key), value_integer(delivery_limit),
                              .source = SOURCE_DEFAULT};
        return true;
    }
    if (key == KEY_CONSUMER_TIMEOUT && config->consumer_timeout_us != NEVER) {
        const Micros usual_us = broker_defaults(config->version, NULL).consumer_timeout_us;
        *out = (QueueSetting){
            key_in_policy(key), value_integer(config->consumer_timeout_us / MILLISECOND),
            config->consumer_timeout_us == usual_us ? SOURCE_DEFAULT : SOURCE_CONFIG, NULL};
        return true;
    }
    return false;
}

bool setting_resolve(const SettingSources *sources, QueueKey key, QueueSetting *out) {
    const Version version = sources->config->version;
    if (!key_has_effect(version, sources->type, key, true)) {
        return false;
    }
    const Value *argument = table_find(sources->arguments, key_as_argument(key));
    const Value *policy = sources->policy && key_has_effect(version, sources->type, key, false)
                              ? table_find(sources->policy->definition, key_in_policy(key))
                              : NULL;
    if (policy && (!argument || policy_wins(sources, key, policy, argument))) {
        *out = (QueueSetting){key_in_policy(key), *policy, SOURCE_POLICY, sources->policy->name};
    } else if (argument) {
        *out = (QueueSetting){key_in_policy(key), *argument, SOURCE_ARGUMENT, NULL};
    } else {
        return fall_back(sources, key, out);
    }
    return true;
}

/* Returns a void value if nothing sets the key. */
static Value value_of(const SettingSources *sources, QueueKey key) {
    QueueSetting setting;
    return setting_resolve(sources, key, &setting) ? setting.value : (Value){0};
}

static Micros time_of(const SettingSources *sources, QueueKey key) {
    const Value value = value_of(sources, key);
    return value_as_time_us(&value);
}

static int64_t integer_of(const SettingSources *sources, QueueKey key, int64_t otherwise) {
    const Value value = value_of(sources, key);
    return value.kind == VALUE_INTEGER ? value.integer : otherwise;
}

static const char *string_of(const SettingSources *sources, QueueKey key) {
    const Value value = value_of(sources, key);
    return value.kind == VALUE_STRING ? value.string : NULL;
}

static bool is_set_to(const SettingSources *sources, QueueKey key, const char *choice) {
    const char *string = string_of(sources, key);
    return string && strcmp(string, choice) == 0;
}

/* A quorum queue has no `reject-publish-dlx`, and drops its head instead. */
static Overflow overflow_of(const SettingSources *sources) {
    if (is_set_to(sources, KEY_OVERFLOW, "reject-publish")) {
        return OVERFLOW_REJECT_PUBLISH;
    }
    return sources->type == QUEUE_CLASSIC && is_set_to(sources, KEY_OVERFLOW, "reject-publish-dlx")
               ? OVERFLOW_REJECT_PUBLISH_DLX
               : OVERFLOW_DROP_HEAD;
}

static void resolve_delayed_retry(const SettingSources *sources, EffectiveSettings *settings) {
    const Micros min_us = time_of(sources, KEY_DELAYED_RETRY_MIN);
    const Micros max_us = time_of(sources, KEY_DELAYED_RETRY_MAX);
    if (min_us == NEVER || min_us == 0) {
        return;
    }
    const bool all = is_set_to(sources, KEY_DELAYED_RETRY_TYPE, "all");
    settings->delays_failed = all || is_set_to(sources, KEY_DELAYED_RETRY_TYPE, "failed");
    settings->delays_returned = all || is_set_to(sources, KEY_DELAYED_RETRY_TYPE, "returned");
    settings->retry_min_us = min_us;
    settings->retry_max_us = max_us == NEVER || max_us == 0 ? min_us : max_us;
}

EffectiveSettings settings_resolve(const SettingSources *sources) {
    const Value single_active = value_of(sources, KEY_SINGLE_ACTIVE_CONSUMER);
    EffectiveSettings settings = {
        .message_ttl_us = time_of(sources, KEY_MESSAGE_TTL),
        .expires_us = time_of(sources, KEY_EXPIRES),
        .consumer_timeout_us = time_of(sources, KEY_CONSUMER_TIMEOUT),
        .max_length = integer_of(sources, KEY_MAX_LENGTH, NO_LIMIT),
        .max_length_bytes = integer_of(sources, KEY_MAX_LENGTH_BYTES, NO_LIMIT),
        .delivery_limit = integer_of(sources, KEY_DELIVERY_LIMIT, NO_LIMIT),
        .dead_letter_exchange = string_of(sources, KEY_DEAD_LETTER_EXCHANGE),
        .dead_letter_routing_key = string_of(sources, KEY_DEAD_LETTER_ROUTING_KEY),
        .overflow = overflow_of(sources),
        .max_priority = (uint8_t)integer_of(sources, KEY_MAX_PRIORITY, 0),
        .single_active_consumer = single_active.kind == VALUE_BOOL && single_active.boolean,
    };
    if (settings.delivery_limit < 0 &&
        version_traits(sources->config->version)->quorum.negative_limit_is_off) {
        settings.delivery_limit = NO_LIMIT;
    }
    settings.at_least_once = settings.overflow == OVERFLOW_REJECT_PUBLISH &&
                             is_set_to(sources, KEY_DEAD_LETTER_STRATEGY, "at-least-once");
    resolve_delayed_retry(sources, &settings);
    return settings;
}
