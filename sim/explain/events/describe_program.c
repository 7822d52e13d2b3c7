/* Events in a real program that a scripted client does not have. */
#include "explain/events/event_writer.h"

static void describe_action(const EventWriter *writer, ProgramRecord record) {
    static const struct {
        EventSentence sentence;
        Tone tone;
    } ACTIONS[] = {
        [PROGRAM_IGNORED] = {EVENT_PROGRAM_IGNORED, TONE_PLAIN},
        [PROGRAM_CONNECTED] = {EVENT_PROGRAM_CONNECTS, TONE_PLAIN},
        [PROGRAM_HUNG_UP] = {EVENT_PROGRAM_HANGS_UP, TONE_WARNING},
        [PROGRAM_CALLED] = {EVENT_PROGRAM_CALLS, TONE_PLAIN},
        [PROGRAM_CALL_SUCCEEDED] = {EVENT_PROGRAM_CALL_SUCCEEDS, TONE_PLAIN},
        [PROGRAM_CALL_FAILED] = {EVENT_PROGRAM_GETS_503, TONE_WARNING},
        [PROGRAM_IDLE] = {EVENT_PROGRAM_IS_IDLE, TONE_PLAIN},
        [PROGRAM_EXITED] = {EVENT_PROGRAM_EXITS, TONE_PLAIN},
        [PROGRAM_DID_NOT_STOP] = {EVENT_PROGRAM_DOES_NOT_STOP, TONE_HARM},
    };
    TextSubject subject = writer->subject;
    subject.effect = record.effect;
    raise_tone(writer, record.status == 0 ? ACTIONS[record.action].tone : TONE_HARM);
    event_add_about(writer, &subject, ACTIONS[record.action].sentence,
                    &(TextValues){.number = digits_of((uint64_t)record.status).text});
    if (record.action == PROGRAM_DID_NOT_STOP) {
        event_add(writer, EVENT_PROGRAM_IS_KILLED, NULL);
    }
}

static void describe_frame(const EventWriter *writer, const Frame *frame) {
    if (frame->method == METHOD_BASIC_PUBLISH) {
        describe_publish_sent(writer, writer->lead);
    } else if (frame->method == METHOD_BASIC_CONSUME) {
        event_add(writer, EVENT_PROGRAM_SUBSCRIBES,
                  &(TextValues){.queue_name = frame->request->queue});
        if (frame->request->no_ack) {
            event_add_rule(writer, EVENT_USES_AUTO_ACK, NULL);
        }
    } else {
        describe_send(writer);
    }
}

static void describe_ledger_line(const EventWriter *writer, const StepRecord *record) {
    const bool repeated = record->outcome == OUTCOME_EFFECT_REPEATED;
    TextSubject subject = writer->subject;
    subject.effect = record->step->effect.id;
    raise_tone(writer, repeated ? TONE_HARM : TONE_PLAIN);
    event_add_about(writer, &subject,
                    repeated ? EVENT_LEDGER_SHOWS_REPEAT : EVENT_LEDGER_SHOWS_EFFECT, NULL);
    event_add_rule(writer, EVENT_LEDGER_HAS_NO_TIMES, NULL);
}

static void describe_failed_call(const EventWriter *writer, const EventRecord *thrown) {
    raise_tone(writer, TONE_HARM);
    if (thrown) {
        const TextSubject subject = text_subject_of_record(writer->world, thrown);
        event_add_about(writer, &subject, EVENT_PROGRAM_CALL_FAILS, NULL);
    } else {
        event_add(writer, EVENT_PROGRAM_NEXT_CALL_FAILS, NULL);
    }
}

bool describe_program(const EventWriter *writer) {
    const EventRecord *lead = writer->lead;
    const Scenario *scenario = writer->subject.scenario;
    if (!id_valid(lead->client) ||
        !scenario_is_external(scenario, client_target(scenario, lead->client))) {
        return false;
    }
    const Step *step = lead->kind == RECORD_STEP ? lead->step.step : NULL;
    const Fault *fault = lead->kind == RECORD_FAULT && !lead->missed ? lead->fault : NULL;
    if (lead->kind == RECORD_PROGRAM) {
        describe_action(writer, lead->program);
    } else if (lead->kind == RECORD_CLIENT_SENT) {
        describe_frame(writer, &lead->frame);
    } else if (step && step->kind == STEP_EFFECT && step->effect.from_ledger) {
        describe_ledger_line(writer, &lead->step);
    } else if ((step && step->kind == STEP_THROW) || (fault && fault->kind == FAULT_KILL_HANDLER)) {
        describe_failed_call(writer, find_record(writer, RECORD_STEP));
    } else if (fault && fault->kind == FAULT_DRAIN) {
        event_add(writer, EVENT_DRAINS, NULL);
        event_add(writer, EVENT_PROGRAM_GETS_SIGTERM, NULL);
    } else {
        return false;
    }
    return true;
}
