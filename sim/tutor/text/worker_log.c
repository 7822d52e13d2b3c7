#include "tutor/text/worker_log.h"

static bool log_step(const EventRecord *record, const char *message, Text *out, Tone *tone) {
    const Step *step = record->step.step;
    const StepOutcome outcome = record->step.outcome;
    if (outcome == OUTCOME_TIMED_OUT || outcome == OUTCOME_KILLED) {
        text_format(out, "ERROR [%s] %s", message,
                    outcome == OUTCOME_KILLED ? "job killed" : "job timed out");
        *tone = TONE_HARM;
    } else if (step && step->kind == STEP_THROW) {
        text_format(out, "ERROR [%s] exception in handler", message);
        *tone = TONE_HARM;
    } else if (step && step->kind == STEP_LOG) {
        text_format(out, "INFO [%s] %s", message, step->log);
    } else {
        return false;
    }
    return true;
}

static bool log_frame(const Frame *frame, Text *out) {
    if (frame->method == METHOD_CHANNEL_CLOSE || frame->method == METHOD_CONNECTION_CLOSE) {
        text_format(out, "WARN %s %u %s", method_name(frame->method), frame->reply.reply_code,
                    frame->reply.reply_text);
    } else if (frame->method == METHOD_BASIC_CANCEL) {
        text_add(out, "WARN consumer cancelled by the broker");
    } else {
        return false;
    }
    return true;
}

bool worker_log_line(const World *world, const EventRecord *record, Text *out, Tone *tone) {
    const Scenario *scenario = world_scenario(world);
    if (!id_valid(record->client) ||
        client_target(scenario, record->client).kind != CLIENT_CONSUMER) {
        return false;
    }
    *tone = TONE_PLAIN;
    if (record->kind == RECORD_STEP) {
        Text message = {0};
        if (id_valid(record->message)) {
            scenario_message_name(scenario, record->message, &message);
        }
        const bool logged = log_step(record, text_string(&message), out, tone);
        array_free(&message);
        return logged;
    }
    if (record->kind == RECORD_CLIENT_RESUBSCRIBED) {
        text_add(out, "INFO subscribed again");
        return true;
    }
    if (record->kind == RECORD_CLIENT_STARTED || record->kind == RECORD_CLIENT_RECONNECTED) {
        text_add(out, "INFO connected, waiting for messages");
        return true;
    }
    *tone = TONE_WARNING;
    if (record->kind == RECORD_CLIENT_LOST_BROKER) {
        text_add(out, "WARN connection lost");
        return true;
    }
    return record->kind == RECORD_CLIENT_RECEIVED && log_frame(&record->frame, out);
}
