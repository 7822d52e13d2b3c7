/* Playing a wire script on a real broker and on acklab's server, and judging the model by them. */
#pragma once

#include "conformance/rabbitmq/client_session.h"
#include "conformance/rabbitmq/rabbit_node.h"

typedef enum {
    COMPARISON_SAME,
    COMPARISON_DIFFERENT,
    COMPARISON_FLAKY, /* the real broker disagrees with itself between plays */
    COMPARISON_SKIPPED,
    COMPARISON_COUNT,
} ComparisonResult;

/* A vhost of a real broker. It runs one replay at a time. */
typedef struct {
    RabbitNode *server;
    const char *vhost;
} BrokerVhost;

void disrupt_broker(RabbitNode *server, ClientSession *session, Disruption disruption);

/* These append their findings to `report`. */
ComparisonResult replay_script(BrokerVhost target, const Testcase *testcase, Text *report);

/* Appends the script, with what the broker did, as one line of a recording; unless three plays
 * disagree. `release` is what to call the broker. */
ComparisonResult record_script(BrokerVhost target, const Testcase *testcase, const char *release,
                               Text *out);
