#include "tutor/text/worker_log.h"

#include "explain/sentences/reports.h"
#include "explain/wording.h"

static ReportSentence step_line(const StepRecord *record) {
    if (record->outcome == OUTCOME_TIMED_OUT) {
        return REPORT_LOG_TIMEOUT;
    }
    if (record->outcome == OUTCOME_KILLED || (record->step && record->step->kind == STEP_THROW)) {
        return REPORT_LOG_EXCEPTION;
    }
    return record->step && record->step->kind == STEP_LOG ? REPORT_LOG_TEXT : NO_REPORT_SENTENCE;
}

static ReportSentence choose_line(const EventRecord *record, Tone *tone) {
    switch (record->kind) {
    case RECORD_STEP:
        *tone = step_line(&record->step) == REPORT_LOG_TEXT ? TONE_PLAIN : TONE_HARM;
        return step_line(&record->step);
    case RECORD_CLIENT_RESUBSCRIBED:
        *tone = TONE_PLAIN;
        return REPORT_LOG_RESUBSCRIBED;
    case RECORD_CLIENT_STARTED:
    case RECORD_CLIENT_RECONNECTED:
        *tone = TONE_PLAIN;
        return REPORT_LOG_CONNECTED;
    case RECORD_CLIENT_LOST_BROKER:
        *tone = TONE_WARNING;
        return REPORT_LOG_DISCONNECTED;
    case RECORD_CLIENT_RECEIVED:
        *tone = TONE_WARNING;
        if (record->frame.method == METHOD_CHANNEL_CLOSE ||
            record->frame.method == METHOD_CONNECTION_CLOSE) {
            return REPORT_LOG_CLOSED;
        }
        return record->frame.method == METHOD_BASIC_CANCEL ? REPORT_LOG_CANCELLED
                                                           : NO_REPORT_SENTENCE;
    default:
        return NO_REPORT_SENTENCE;
    }
}

bool worker_log_line(const World *world, const EventRecord *record, Text *out, Tone *tone) {
    const ReportSentence line = client_consumer(world_scenario(world), record->client)
                                    ? choose_line(record, tone)
                                    : NO_REPORT_SENTENCE;
    if (line == NO_REPORT_SENTENCE) {
        return false;
    }
    TextSubject subject = text_subject_new(world);
    subject.message = record->message;
    TextValues values = {0};
    NumberText code;
    if (line == REPORT_LOG_TEXT) {
        values.text = record->step.step->log;
    } else if (line == REPORT_LOG_CLOSED) {
        code = digits_of(record->frame.reply.reply_code);
        values = (TextValues){.method = method_name(record->frame.method),
                              .code = code.text,
                              .text = record->frame.reply.reply_text};
    }
    text_add_sentence(out, &REPORT_SENTENCES[line], &subject, &values);
    return true;
}
