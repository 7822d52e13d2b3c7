#include "broker/version_traits.h"

#define CONSUMER_DIED                                                                              \
    (REASON_BIT(REASON_CHANNEL_CLOSED) | REASON_BIT(REASON_CONNECTION_LOST) |                      \
     REASON_BIT(REASON_RESTART))

static const VersionTraits TRAITS[VERSION_COUNT] = {
    [VERSION_3_13] =
        {
            .global_qos = true,
            .transient_queues = true,
            .transient_exchanges = true,
            .tick_timeouts = true,
            .trusts_x_death = true,
            .release = "3.13.7",
            .least_frame_max_bytes = 4096,
            .largest_message_bytes = 128 << 20,
            .quorum =
                {
                    .delivery_limit = -1,
                    .unlimited_to_tail = true,
                    .orders_by_tag = true,
                    .trims_in_reverse = true,
                    .policy_sets_expires = true,
                    .priorities = PRIORITIES_IGNORED,
                    .name_in_refusal = "quorum",
                },
        },
    [VERSION_4_2] =
        {
            .global_qos = true,
            .transient_queues = true,
            .tick_timeouts = true,
            .fills_in_type = true,
            .release = "4.2.5",
            .least_frame_max_bytes = 8192,
            .largest_message_bytes = 16 << 20,
            .replies_use_queue = true,
            .speaks_amqp_1_0 = true,
            .failed_requeues = CONSUMER_DIED,
            .failed_discards = REASON_BIT(REASON_REJECT) | REASON_BIT(REASON_NACK),
            .classic = {.runs_on_cancel = true},
            .quorum =
                {
                    .delivery_limit = 20,
                    .negative_limit_is_off = true,
                    .unlimited_to_tail = true,
                    .ranks_waiting_consumers = true,
                    .priorities = PRIORITIES_TWO_TO_ONE,
                    .name_in_refusal = "<<\"quorum\">>",
                },
        },
    [VERSION_4_3] =
        {
            .fills_in_type = true,
            .release = "4.3.5",
            .least_frame_max_bytes = 8192,
            .largest_message_bytes = 16 << 20,
            .replies_use_queue = true,
            .speaks_amqp_1_0 = true,
            .failed_requeues = CONSUMER_DIED | REASON_BIT(REASON_REJECT),
            .failed_discards = REASON_BIT(REASON_REJECT),
            .classic = {.runs_on_cancel = true, .counts_failures = true},
            .quorum =
                {
                    .delivery_limit = 20,
                    .negative_limit_is_off = true,
                    .limits_failures = true,
                    .ranks_waiting_consumers = true,
                    .expires_every_level = true,
                    .counts_property_bytes = true,
                    .priorities = PRIORITIES_STRICT,
                    .name_in_refusal = "<<\"quorum\">>",
                },
        },
};

const VersionTraits *version_traits(Version version) {
    return &TRAITS[version];
}

const char *version_name(Version version) {
    static const char *const NAMES[VERSION_COUNT] = {"3.13", "4.2", "4.3"};
    return NAMES[version];
}

const char *queue_type_name(QueueType type) {
    return type == QUEUE_QUORUM ? "quorum" : "classic";
}
