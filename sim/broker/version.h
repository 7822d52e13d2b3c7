/* The RabbitMQ releases that are modelled. */
#pragma once

typedef enum {
    VERSION_3_13,
    VERSION_4_2,
    VERSION_4_3,
    VERSION_COUNT,
} Version;

/* "3.13", "4.2" or "4.3". */
const char *version_name(Version version);

typedef enum {
    QUEUE_CLASSIC,
    QUEUE_QUORUM,
} QueueType;

const char *queue_type_name(QueueType type);
