#include "conformance/checks/heartbeat.h"

#include <poll.h>
#include <sys/socket.h>

#include "base/memory.h"
#include "conformance/rabbitmq/frame_codec.h"

enum {
    HEARTBEAT_S = 4
};

/* Well under the interval, so that being wrong by one check cannot pass. */
static const Micros TOLERANCE_US = SECOND;

/* Reading the socket directly keeps the library from sending heartbeats. */
static void await_hangup(int socket) {
    const Micros limit_us = clock_now_us() + MINUTE;
    struct pollfd wait = {.fd = socket, .events = POLLIN};
    char ignored[64];
    bool open = true;
    while (open && clock_now_us() < limit_us) {
        open = poll(&wait, 1, 1000) == 0 || recv(socket, ignored, sizeof ignored, 0) > 0;
    }
}

static ComparisonResult fall_silent(BrokerVhost target, const ConformanceCheck *check,
                                    Text *report) {
    const amqp_connection_state_t connection =
        codec_connect((Address){target.server->port, target.vhost}, HEARTBEAT_S);
    if (!connection) {
        text_add(report, "heartbeats: cannot connect\n");
        return COMPARISON_DIFFERENT;
    }
    const Micros connected_us = clock_now_us();
    sleep_for(*(const Micros *)check->subject);
    amqp_channel_open(connection, 1);
    const Micros silent_us = clock_now_us() - connected_us;

    await_hangup(amqp_get_sockfd(connection));
    const Micros real_us = clock_now_us() - connected_us;
    codec_reset(connection);

    const Micros model_us = heartbeat_deadline_us(0, HEARTBEAT_S * SECOND, silent_us);
    text_format(report,
                "heartbeat of %d s, silent from %s: RabbitMQ hangs up at %s, the model at %s\n",
                HEARTBEAT_S, time_describe(silent_us).text, time_describe(real_us).text,
                time_describe(model_us).text);
    return llabs(real_us - model_us) < TOLERANCE_US ? COMPARISON_SAME : COMPARISON_DIFFERENT;
}

void heartbeat_add_checks(ConformanceChecks *checks) {
    static const Micros SILENT_FROM_US[] = {0, 2500 * MILLISECOND, 5500 * MILLISECOND};
    for (size_t i = 0; i < COUNT_OF(SILENT_FROM_US); i++) {
        array_push(checks, (ConformanceCheck){.run = fall_silent, .subject = &SILENT_FROM_US[i]});
    }
}
