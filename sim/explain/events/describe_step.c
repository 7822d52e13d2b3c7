/* Events in a handler. */
#include "explain/events/event_writer.h"

/* A step that runs once for a whole batch is recorded under the batch's first message. */
static void add_for_batch(const EventWriter *writer, EventSentence sentence) {
    TextSubject subject = writer->subject;
    subject.batch = client_consumer(subject.scenario, subject.client)->batch_size > 1;
    event_add_about(writer, &subject, sentence, NULL);
}

static void describe_settle(const EventWriter *writer, const StepRecord *record) {
    const Step *step = record->step;
    if (record->outcome == OUTCOME_STALE_DROPPED) {
        raise_tone(writer, TONE_WARNING);
        event_add(writer, EVENT_CANNOT_SETTLE, &(TextValues){.frame = step_kind_name(step->kind)});
        event_add_rule(writer, EVENT_TAG_NEEDS_ITS_CHANNEL, NULL);
        return;
    }
    event_add(writer,
              step->kind == STEP_ACK    ? EVENT_ACKS
              : step->kind == STEP_NACK ? EVENT_NACKS
                                        : EVENT_REJECTS,
              &(TextValues){.tag = digits_of(record->delivery_tag).text});
    if (record->outcome == OUTCOME_STALE_SENT) {
        raise_tone(writer, TONE_HARM);
        event_add(writer, EVENT_TAG_IS_FROM_OLD_CHANNEL, NULL);
    } else if (step->kind == STEP_ACK) {
        raise_tone(writer, TONE_GOOD);
        event_add_rule(writer, EVENT_MEANING_OF_ACK, NULL);
    } else {
        raise_tone(writer, TONE_WARNING);
        event_add_rule(
            writer, step->settle.requeue ? EVENT_MEANING_OF_REQUEUE : EVENT_MEANING_OF_NO_REQUEUE,
            NULL);
    }
    if (step->settle.multiple) {
        event_add(writer, EVENT_MEANING_OF_MULTIPLE, NULL);
    }
}

/* Counts the event's records that have that kind and outcome, and names the first. Among steps only
 * effects count, and not the exception that an outage adds to the same event. */
static TextSubject subject_with_outcome(const EventWriter *writer, RecordKind kind,
                                        StepOutcome outcome) {
    TextSubject subject = text_subject_with_count(writer->subject, 0);
    ARRAY_EACH (const EventRecord, record, &writer->records) {
        if (record->kind != kind || record->step.outcome != outcome ||
            (kind == RECORD_STEP && record->step.step->kind != STEP_EFFECT)) {
            continue;
        }
        if (subject.count++ == 0) {
            subject.client = record->client;
            subject.message = record->message;
        }
    }
    return subject;
}

/* Returns whether any message had that outcome. */
static bool add_effect_outcome(const EventWriter *writer, const Step *step, StepOutcome outcome,
                               EventSentence sentence) {
    TextSubject subject = subject_with_outcome(writer, RECORD_STEP, outcome);
    subject.effect = step->effect.id;
    if (subject.count > 0) {
        event_add_about(writer, &subject, sentence, NULL);
    }
    return subject.count > 0;
}

/* Returns the event's first record of a step of that kind, or NULL. */
static const EventRecord *find_step(const EventWriter *writer, StepKind kind) {
    ARRAY_EACH (const EventRecord, record, &writer->records) {
        if (record->kind == RECORD_STEP && record->step.step->kind == kind) {
            return record;
        }
    }
    return NULL;
}

static void add_attempt(const EventWriter *writer, const StepRecord *retry,
                        EventSentence sentence) {
    TextSubject subject = text_subject_with_count(writer->subject, 1);
    subject.batch = client_consumer(subject.scenario, subject.client)->batch_size > 1;
    event_add_about(writer, &subject, sentence,
                    &(TextValues){.number = count_describe(retry->attempt).text,
                                  .size = count_describe(retry->step->retry.attempts).text,
                                  .time = time_describe(retry->work_us).text});
}

/* Says what the `retry` steps around an exception of this event do with it. */
static void describe_retries(const EventWriter *writer) {
    const EventRecord *thrown = find_step(writer, STEP_THROW);
    const EventRecord *end = writer->records.items + writer->records.count;
    for (const EventRecord *record = thrown ? thrown + 1 : end;
         record < end && record->kind == RECORD_STEP && record->step.step->kind == STEP_RETRY;
         record++) {
        add_attempt(writer, &record->step,
                    record->step.outcome == OUTCOME_RETRY_GAVE_UP ? EVENT_RETRY_GIVES_UP
                    : record->step.work_us > 0                    ? EVENT_RETRY_WAITS
                                                                  : EVENT_RETRY_AT_ONCE);
    }
}

/* Says why the world made a step of this event throw, if it did. */
static void describe_error(const EventWriter *writer) {
    static const EventSentence REASONS[ERROR_KIND_COUNT] = {
        [ERROR_OUTAGE] = EVENT_SERVICE_IS_DOWN,
        [ERROR_NO_ANSWER] = EVENT_CALL_GETS_NO_ANSWER,
        [ERROR_NACKED] = EVENT_PUBLISH_WAS_NACKED,
        [ERROR_RETURNED] = EVENT_PUBLISH_WAS_RETURNED,
        [ERROR_NO_CONFIRM] = EVENT_PUBLISH_HAS_NO_CHANNEL,
        [ERROR_LATE_SETTLE] = EVENT_LATE_SETTLE_THROWS,
    };
    const EventRecord *thrown = find_step(writer, STEP_THROW);
    if (thrown && thrown->step.step->error != ERROR_PLAIN) {
        raise_tone(writer, TONE_WARNING);
        event_add(writer, REASONS[thrown->step.step->error], NULL);
    }
}

/* A batch can hold both new messages and messages that have had the effect. */
static void describe_effect(const EventWriter *writer, const Step *step) {
    const bool has_key = step->effect.idempotency_key;
    if (add_effect_outcome(writer, step, OUTCOME_EFFECT_FAILED, EVENT_EFFECT_FAILS)) {
        return;
    }
    const bool has_new = add_effect_outcome(writer, step, OUTCOME_DONE, EVENT_APPLIES_EFFECT);
    if (add_effect_outcome(writer, step, OUTCOME_EFFECT_REPEATED, EVENT_REPEATS_EFFECT)) {
        raise_tone(writer, TONE_HARM);
        event_add(writer, EVENT_EFFECT_IS_DUPLICATE, NULL);
    } else if (add_effect_outcome(writer, step, OUTCOME_EFFECT_SKIPPED,
                                  has_key ? EVENT_SERVICE_IGNORES_REPEAT : EVENT_SKIPS_EFFECT)) {
        raise_tone(writer, has_new ? TONE_PLAIN : TONE_GOOD);
        event_add_rule(writer, has_key ? EVENT_KEY_IS_KNOWN : EVENT_ID_IS_RECORDED, NULL);
    } else if (step->effect.outbox) {
        TextSubject subject = writer->subject;
        subject.other_client = client_of_publisher(subject.scenario, step->effect.relay);
        event_add_about(writer, &subject, EVENT_WRITES_OUTBOX_ROW, NULL);
    } else if (!find_step(writer, STEP_THROW)) {
        event_add_rule(writer,
                       has_key             ? EVENT_EFFECT_WITH_KEY
                       : step->effect.once ? EVENT_EFFECT_IN_TRANSACTION
                                           : EVENT_EFFECT_IS_UNKNOWN_TO_BROKER,
                       NULL);
    }
}

/* A random time has more digits than a reader needs. */
static Micros round_to_millisecond(Micros time_us) {
    return time_us < 10 * MILLISECOND ? time_us
                                      : (time_us + MILLISECOND / 2) / MILLISECOND * MILLISECOND;
}

static void describe_republish(const EventWriter *writer, const StepRecord *record) {
    const Step *step = record->step;
    const TextValues values = {.exchange = step->publish.exchange,
                               .routing_key = step->publish.properties.routing_key,
                               .header = step->publish.increment};
    if (record->outcome == OUTCOME_STALE_DROPPED) {
        raise_tone(writer, TONE_WARNING);
        event_add(writer, EVENT_CANNOT_REPUBLISH, NULL);
        return;
    }
    event_add(writer,
              *values.exchange     ? EVENT_REPUBLISHES_TO_EXCHANGE
              : values.routing_key ? EVENT_REPUBLISHES_WITH_KEY
                                   : EVENT_REPUBLISHES,
              &values);
    event_add_rule(writer, EVENT_MEANING_OF_REPUBLISH, NULL);
    if (values.header) {
        event_add(writer, EVENT_INCREMENTS_HEADER, &values);
    }
    if (step->publish.confirm) {
        event_add(writer, EVENT_AWAITS_CONFIRM, NULL);
    }
}

static void describe_throw(const EventWriter *writer, const StepRecord *record) {
    raise_tone(writer, TONE_WARNING);
    add_for_batch(writer,
                  record->outcome == OUTCOME_TIMED_OUT ? EVENT_HANDLER_TIMES_OUT : EVENT_THROWS);
    if (record->step->error == ERROR_PLAIN && record->outcome != OUTCOME_CAUGHT) {
        event_add_rule(writer, EVENT_EXCEPTION_IS_UNKNOWN_TO_BROKER, NULL);
    }
}

static void describe_close(const EventWriter *writer, const StepRecord *record) {
    raise_tone(writer, TONE_WARNING);
    if (record->outcome == OUTCOME_STALE_DROPPED) {
        add_for_batch(writer, EVENT_CHANNEL_IS_CLOSED_ALREADY);
    } else {
        event_add(writer, EVENT_HANDLER_CLOSES_CHANNEL, NULL);
        event_add_rule(writer, EVENT_MEANING_OF_CLOSE, NULL);
    }
}

static void describe_step_of_client(const EventWriter *writer, const Step *step) {
    const ClientSpec *spec = client_spec(writer->subject.scenario, writer->subject.client);
    event_add(writer, step->kind >= STEP_CRASH ? EVENT_NOTHING_CATCHES : EVENT_DONE_BY_CLIENT,
              &(TextValues){.name = spec->profile->title});
}

void describe_step(const EventWriter *writer) {
    const StepRecord *record = &writer->lead->step;
    switch (record->step->kind) {
    case STEP_WORK:
        add_for_batch(writer, EVENT_STARTS_WORK);
        event_add(writer, EVENT_WORK_WILL_TAKE,
                  &(TextValues){.time = time_describe(round_to_millisecond(record->work_us)).text});
        break;
    case STEP_ACK:
    case STEP_NACK:
    case STEP_REJECT:
        describe_settle(writer, record);
        break;
    case STEP_EFFECT:
        describe_effect(writer, record->step);
        break;
    case STEP_RECORD:
        event_add(writer, EVENT_RECORDS_ID, NULL);
        event_add_rule(writer, EVENT_RECORD_IS_SEPARATE, NULL);
        break;
    case STEP_PUBLISH:
        describe_republish(writer, record);
        break;
    case STEP_LOG:
        event_add(writer, EVENT_LOGS, &(TextValues){.text = record->step->log});
        break;
    case STEP_IF:
        describe_branch(writer, record);
        break;
    case STEP_THROW:
        describe_throw(writer, record);
        break;
    case STEP_RETRY:
        add_attempt(writer, record, EVENT_BEGINS_ATTEMPT);
        event_add_rule(writer, EVENT_MEANING_OF_RETRY, NULL);
        break;
    case STEP_PAUSE:
        event_add(writer, EVENT_PAUSES,
                  &(TextValues){.time = time_describe(record->step->pause_us).text});
        event_add_rule(writer, EVENT_MEANING_OF_PAUSE, NULL);
        break;
    case STEP_CLOSE_CHANNEL:
        describe_close(writer, record);
        break;
    case STEP_RETURN:
    case STEP_KIND_COUNT:
        add_for_batch(writer, EVENT_RETURNS);
        break;
    case STEP_HANG:
        raise_tone(writer, TONE_HARM);
        add_for_batch(writer, EVENT_HANGS);
        event_add(writer, EVENT_HANG_IS_UNKNOWN_TO_BROKER, NULL);
        break;
    case STEP_CRASH:
        describe_client_crashed(writer);
        break;
    }
    if (record->step->by_client) {
        describe_step_of_client(writer, record->step);
    }
    describe_error(writer);
    describe_retries(writer);
}

void describe_forced_exception(const EventWriter *writer) {
    EventWriter thrown = *writer;
    thrown.subject = text_subject_with_count(writer->subject, 0);
    ARRAY_EACH (const EventRecord, record, &writer->records) {
        if (record->kind == RECORD_STEP && record->step.step->kind == STEP_THROW &&
            id_equal(record->client, writer->subject.client)) {
            thrown.subject.message = record->message;
            thrown.subject.count++;
        }
    }
    raise_tone(writer, TONE_HARM);
    add_for_batch(&thrown, thrown.subject.count == 1 ? EVENT_THROWS : EVENT_HANDLERS_THROW);
    event_add(writer,
              client_spec(writer->subject.scenario, writer->subject.client)->profile
                  ? EVENT_EXCEPTION_IS_UNKNOWN_TO_BROKER
                  : EVENT_EXCEPTION_KEEPS_CHANNEL,
              NULL);
    if (thrown.subject.count == 1) {
        describe_retries(&thrown);
    }
}

void describe_work_done(const EventWriter *writer) {
    const StepRecord *record = &writer->lead->step;
    if (record->step->kind == STEP_RETRY) {
        add_attempt(writer, record, EVENT_BEGINS_ATTEMPT);
    } else {
        add_for_batch(writer,
                      record->step->kind == STEP_PUBLISH ? EVENT_HAS_CONFIRM : EVENT_FINISHES_WORK);
    }
}

void describe_unsettled(const EventWriter *writer) {
    const TextSubject left =
        subject_with_outcome(writer, RECORD_HANDLER_ENDED, OUTCOME_LEFT_UNSETTLED);
    if (left.count > 0) {
        raise_tone(writer, TONE_WARNING);
        event_add_about(writer, &left, EVENT_LEAVES_UNSETTLED, NULL);
    }
}
