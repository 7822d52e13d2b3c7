#include "conformance/checks/transcripts.h"

#include "platform/file.h"
#include "server/transcript.h"
#include "json/parse.h"

/* A transcript that has all its answers needs no time to listen for more. */
static const Micros QUICK_US = 10 * MILLISECOND;
static const Micros PATIENT_US = 500 * MILLISECOND;

static bool rabbitmq_agrees(uint16_t port, const char *path, const char *recorded, Text *report) {
    Text played = {0};
    Text difference = {0};
    transcript_play(&(TranscriptBroker){port, .quiet_us = QUICK_US}, recorded, &played);
    if (strcmp(recorded, text_string(&played)) != 0) {
        text_clear(&played);
        transcript_play(&(TranscriptBroker){port, .quiet_us = PATIENT_US}, recorded, &played);
    }
    const bool differs = transcript_differs(recorded, text_string(&played), &difference);
    if (differs) {
        Arena arena = {0};
        const char *saved = path_join(&arena, BUILD_DIR, path_name(path));
        file_replace(saved, played.items, played.count, NULL);
        text_format(report, "%s differs on RabbitMQ at %s  all its answers are in %s\n", path,
                    text_string(&difference), saved);
        arena_free(&arena);
    }
    array_free(&played);
    array_free(&difference);
    return !differs;
}

static ComparisonResult compare(BrokerVhost target, const ConformanceCheck *check, Text *report) {
    const char *path = check->subject;
    Text recorded = {0};
    Text played = {0};
    bool same = file_read(path, MAX_FILE_BYTES, &recorded, NULL);
    if (!same) {
        text_format(report, "cannot read %s\n", path);
    }
    same = same && rabbitmq_agrees(target.server->port, path, text_string(&recorded), report);
    if (same) {
        transcript_play_on_acklab(text_string(&recorded), &played);
        same = !transcript_differs(text_string(&recorded), text_string(&played), report);
        if (!same) {
            text_format(report, "  of %s, on acklab's server\n", path);
        }
    }
    array_free(&recorded);
    array_free(&played);
    return same ? COMPARISON_SAME : COMPARISON_DIFFERENT;
}

/* They all use the vhost "/". */
ConformanceCheck transcript_check(const char *path) {
    return (ConformanceCheck){.run = compare, .subject = path, .alone = true};
}
