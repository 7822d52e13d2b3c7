/* Events in a handler. */
#include <inttypes.h>

#include "explain/events/event_writer.h"

/* A step that runs once for a whole batch is recorded under the batch's first message. */
static const char *batch_of(const EventWriter *t) {
    const Scenario *scenario = world_scenario(t->world);
    const ClientTarget target = client_target(scenario, t->lead->client);
    return scenario->instances.items[target.first].spec->batch_size > 1 ? "the batch from " : "";
}

static void tell_settle(const EventWriter *t, const StepRecord *record) {
    const Step *step = record->step;
    const char *verb = step_kind_name(step->kind);
    if (record->outcome == OUTCOME_STALE_DROPPED) {
        raise_tone(t, TONE_WARNING);
        text_add_about(t->what, &t->subject, "{client} cannot %s {message}: its channel is gone",
                       verb);
        add_general_rule(t, "A delivery tag dies with its channel, so nothing is sent.");
        return;
    }
    text_add_about(t->what, &t->subject,
                   "{client} %ss {message} ({delivery tag|from tag} %" PRIu64 ")", verb,
                   record->delivery_tag);
    if (record->outcome == OUTCOME_STALE_SENT) {
        raise_tone(t, TONE_HARM);
        text_add(t->why, "The tag is from a dead channel. On the new one it means another "
                         "delivery, or none.");
    } else if (step->kind == STEP_ACK) {
        raise_tone(t, TONE_GOOD);
        add_general_rule(t, "It counts only when it reaches the broker.");
    } else {
        raise_tone(t, TONE_WARNING);
        add_general_rule(t, step->settle.requeue
                                ? "With requeue, it asks the broker to deliver it again."
                                : "Without requeue, the broker will dead-letter it or drop it.");
    }
    if (step->settle.multiple) {
        text_add(t->why, " With multiple, that covers every lower tag too.");
    }
}

/* Those of the event's records that are of that kind and have that outcome. */
static TextSubject with_outcome(const EventWriter *t, RecordKind kind, StepOutcome outcome) {
    TextSubject subject = t->subject;
    subject.count = 0;
    ARRAY_EACH (const EventRecord, record, &t->records) {
        if (record->kind == kind && record->step.outcome == outcome && subject.count++ == 0) {
            subject.client = record->client;
            subject.message = record->message;
        }
    }
    return subject;
}

/* A batch can hold both new messages and some that have had the effect. */
static bool tell_mixed_effect(const EventWriter *t, const Step *step) {
    const StepOutcome repeat = step->effect.once ? OUTCOME_EFFECT_SKIPPED : OUTCOME_EFFECT_REPEATED;
    const TextSubject fresh = with_outcome(t, RECORD_STEP, OUTCOME_DONE);
    const TextSubject known = with_outcome(t, RECORD_STEP, repeat);
    if (fresh.count == 0 || known.count == 0) {
        return false;
    }
    text_add_about(t->what, &fresh, "{client} applies \"%s\" to {message}", step->effect.name);
    if (step->effect.once) {
        text_add_about(t->what, &known, ", and skips {message}: already done");
    } else {
        raise_tone(t, TONE_HARM);
        text_add_about(t->what, &known, ", and to {message} again");
        text_add(t->why, "What had already been done for an id is a duplicate.");
    }
    return true;
}

static void tell_effect(const EventWriter *t, const StepRecord *record) {
    const char *name = record->step->effect.name;
    if (tell_mixed_effect(t, record->step)) {
        return;
    }
    if (record->outcome == OUTCOME_EFFECT_REPEATED) {
        raise_tone(t, TONE_HARM);
        text_add_about(t->what, &t->subject, "{client} applies \"%s\" to {message} again", name);
        text_add(t->why, "That is a duplicate: it had already been done for this id.");
    } else if (record->outcome == OUTCOME_EFFECT_SKIPPED) {
        raise_tone(t, TONE_GOOD);
        text_add_about(t->what, &t->subject, "{client} skips \"%s\" for {message}: already done",
                       name);
        add_general_rule(t, "Its id is on record, so the repeat changes nothing.");
    } else {
        text_add_about(t->what, &t->subject, "{client} applies \"%s\" to {message}", name);
        add_general_rule(t, record->step->effect.once
                                ? "The effect and a record of the id commit in one transaction."
                                : "That is done for good, and the broker knows nothing of it.");
    }
}

static void add_part(Text *out, uint32_t start, const char *part) {
    text_format(out, "%s%s", out->count > start ? " and " : "", part);
}

static void add_want(Text *out, uint32_t start, OptionalBool want, const char *yes,
                     const char *no) {
    if (want != OPTIONAL_UNSET) {
        add_part(out, start, want == OPTIONAL_TRUE ? yes : no);
    }
}

/* As it would follow "is message 3 ". */
static void add_test(Text *out, const BranchCondition *test) {
    const uint32_t start = out->count;
    if (test->label) {
        add_part(out, start, *test->label ? "labelled " : "unlabelled");
        text_add(out, test->label);
    }
    add_want(out, start, test->redelivered, "redelivered", "not redelivered");
    add_want(out, start, test->recorded, "on record", "not on record");
    if (test->deaths > 0) {
        add_part(out, start, "rejected ");
        text_format(out, "%u+ times", test->deaths);
    }
    if (test->header) {
        add_part(out, start, "at ");
        text_format(out, "%s %" PRId64 " or more", test->header, test->header_min);
    }
    if (test->chance < 1) {
        add_part(out, start, "in a random ");
        text_format(out, "%g%%", test->chance * 100);
    }
    add_want(out, start, test->claim, "free to claim", "already claimed");
    if (out->count == start) {
        text_add(out, "any message");
    }
}

static void tell_test(const EventWriter *t, const StepRecord *record) {
    const BranchCondition *test = &record->step->branch.test;
    const bool held = record->outcome == OUTCOME_TEST_HELD;
    text_add_about(t->what, &t->subject, "{client} checks: is %s%s{message} ",
                   *batch_of(t) ? "any of " : "", batch_of(t));
    add_test(t->what, test);
    text_add(t->what, held ? "? Yes" : "? No");
    if (held && test->claim == OPTIONAL_TRUE) {
        add_general_rule(t, "Claiming records its id now, before the work that follows.");
    }
}

static void tell_throw(const EventWriter *t, StepOutcome outcome) {
    raise_tone(t, TONE_WARNING);
    if (outcome == OUTCOME_TIMED_OUT) {
        text_add_about(t->what, &t->subject, "{client}'s handler times out on %s{message}",
                       batch_of(t));
    } else if (outcome == OUTCOME_KILLED) {
        text_add_about(t->what, &t->subject, "{client}'s handler is killed on %s{message}",
                       batch_of(t));
    } else {
        text_add_about(t->what, &t->subject, "{client}'s handler throws on %s{message}",
                       batch_of(t));
    }
    add_general_rule(t, "The broker never hears of an exception.");
}

/* A drawn time has more digits than anybody reads. */
static Micros to_the_millisecond(Micros span_us) {
    return span_us < 10 * MILLISECOND ? span_us
                                      : (span_us + MILLISECOND / 2) / MILLISECOND * MILLISECOND;
}

static void tell_republish(const EventWriter *t, const Step *step) {
    const char *key = step->publish.properties.routing_key;
    if (t->lead->step.outcome == OUTCOME_STALE_DROPPED) {
        raise_tone(t, TONE_WARNING);
        text_add_about(t->what, &t->subject,
                       "{client} cannot republish {message}: its channel is gone");
        return;
    }
    text_add_about(t->what, &t->subject, "{client} republishes {message}");
    if (*step->publish.exchange || key) {
        text_format(t->what, " to %s", *step->publish.exchange ? step->publish.exchange : key);
    }
    add_general_rule(t, "To the broker it is a new message, never delivered before.");
    if (step->publish.increment) {
        text_format(t->why, " Its header %s goes up by one.", step->publish.increment);
    }
}

void describe_step(const EventWriter *t) {
    const StepRecord *record = &t->lead->step;
    const TextSubject *subject = &t->subject;
    const bool forced = record->outcome == OUTCOME_TIMED_OUT || record->outcome == OUTCOME_KILLED;
    switch (forced ? STEP_THROW : record->step->kind) {
    case STEP_WORK:
        text_add_about(t->what, subject, "{client} starts work on %s{message}", batch_of(t));
        text_format(t->why, "It will take %s.",
                    time_describe(to_the_millisecond(record->work_us)).text);
        break;
    case STEP_ACK:
    case STEP_NACK:
    case STEP_REJECT:
        tell_settle(t, record);
        break;
    case STEP_EFFECT:
        tell_effect(t, record);
        break;
    case STEP_RECORD:
        text_add_about(t->what, subject, "{client} records the id of {message}");
        add_general_rule(t, "This write stands apart from any effect.");
        break;
    case STEP_PUBLISH:
        tell_republish(t, record->step);
        break;
    case STEP_LOG:
        text_add_about(t->what, subject, "{client} logs: %s", record->step->log);
        break;
    case STEP_IF:
        tell_test(t, record);
        break;
    case STEP_THROW:
        tell_throw(t, record->outcome);
        break;
    case STEP_RETURN:
    case STEP_KIND_COUNT:
        text_add_about(t->what, subject, "{client}'s handler returns from %s{message}",
                       batch_of(t));
        break;
    case STEP_HANG:
        raise_tone(t, TONE_HARM);
        text_add_about(t->what, subject, "{client}'s handler hangs on %s{message}", batch_of(t));
        text_add(t->why, "The connection stays healthy, so the broker sees nothing wrong.");
        break;
    case STEP_CRASH:
        describe_client_crashed(t);
        break;
    }
}

void describe_work_done(const EventWriter *t) {
    text_add_about(t->what, &t->subject, "{client} finishes work on %s{message}", batch_of(t));
}

void describe_unsettled(const EventWriter *t) {
    const TextSubject left = with_outcome(t, RECORD_HANDLER_ENDED, OUTCOME_LEFT_UNSETTLED);
    if (left.count > 0) {
        raise_tone(t, TONE_WARNING);
        text_add_sentence_about(t->why, &left, "The handler ends without settling {message}.");
    }
}
