#include "explain/sentences/reports.h"

const Template REPORT_SENTENCES[REPORT_SENTENCE_COUNT] = {
    /* A run. */
    [REPORT_RUN] = {.one = "The run lasted {time} on RabbitMQ {version}, and had 1 event.",
                    .many = "The run lasted {time} on RabbitMQ {version}, and had {count} events."},
    [REPORT_EXPECTATIONS] = {.one = "It met {number} of 1 expectation.",
                             .many = "It met {number} of {count} expectations."},
    [REPORT_NOTHING_STUCK] = {.one = "Nothing is stuck."},

    /* The verdict of a search. */
    [REPORT_FAILS] = {.one = "The goal fails in {number} of 1 run.",
                      .many = "The goal fails in {number} of {count} runs."},
    [REPORT_HOLDS] = {.one = "The goal holds in 1 run.",
                      .many = "The goal holds in all {count} runs."},
    [REPORT_INCONCLUSIVE] = {.one = "The result is inconclusive after 1 run.",
                             .many = "The result is inconclusive after {count} runs."},
    [REPORT_SINGLE_FAULTS] =
        {.one = "The search used seed {seed}, and added at most one fault to each run.",
         .many = "The search used seeds {seed} to {last_seed}, and added at most one fault to each "
                 "run."},
    [REPORT_PAIRS_OF_FAULTS] =
        {.one = "The search used seed {seed}, and added at most two faults to each run.",
         .many = "The search used seeds {seed} to {last_seed}, and added at most two faults to "
                 "each run."},
    [REPORT_DEFAULT_GOAL] = {.one = "The goal is that no effect is missing or duplicated, and that "
                                    "every queue with a consumer ends empty."},

    /* What a search could not test. */
    [REPORT_NO_FAULT] = {.one = "No fault could be placed, so nothing was tested. Choose \"kinds\" "
                                "that can act on the \"targets\"."},
    [REPORT_IDLE_TARGET] = {.one = "Every fault was placed on a consumer that had no message to "
                                   "handle. Publish more messages, or choose other \"targets\"."},
    [REPORT_NO_EFFECT] =
        {.one = "No handler has an \"effect\" step, so the search cannot see lost or repeated "
                "work. Add one where the handler does its work, or write an \"expect\"."},
    [REPORT_HANDLER_NOT_RUN] =
        {.one = "The handler of {name} never ran. Check that the consumer starts, and that a "
                "routing key, a binding or a dead letter leads to its queue."},
    [REPORT_ONLY_FAILED_CALLS] =
        {.one = "The handler of {name} tried an effect, but every attempt failed in an outage. "
                "Make the outage shorter, or publish a message after it."},
    [REPORT_BRANCH_NOT_RUN] = {.one = "No message reached {step} in one branch of the handler of "
                                      "{name}. Publish a message that takes that branch."},
    [REPORT_UNPUBLISHED] = {.one = "A run ended while {name} still had messages to publish, so "
                                   "those messages were not tested."},
    [REPORT_ERROR_READER_NOT_RUN] = {.one =
                                         "The handler of {name} did not run. It gets only messages "
                                         "that have failed, and no run sent one there."},
    [REPORT_ERROR_BRANCH_NOT_RUN] = {.one = "No run reached {step} on an error path of {name}."},
    [REPORT_ONLY_AFTER_FAULT] = {.one = "No fault was placed inside the handler of {name}, because "
                                        "it gets messages only after another fault."},
    [REPORT_PROGRAM_VARIES] =
        {.one = "The program in place of {name} behaves differently each time, so its runs cannot "
                "be trusted. If it keeps data outside ACKLAB_DIR, clear that with --reset. If it "
                "pauses, raise --quiet. If only one copy of it can run, use --jobs 1."},
    [REPORT_NO_MESSAGE_ID] =
        {.one = "The program in place of {name} publishes without the message_id property, so a "
                "repeat looks like a new message. Set message_id on each message."},
    [REPORT_LEDGER_HIDES_EFFECTS] =
        {.one = "A ledger does not show when {name} applies an effect, so faults were placed only "
                "at its frames. A gap between two of its own writes, such as an id and then the "
                "effect, was not tested."},
    [REPORT_OTHER_FRAMES] = {.one = "Where a frame of {name} was about no message, faults were "
                                    "placed only at the first frame with that method."},
    [REPORT_MORE_GAPS] = {.one = "This list leaves out {count} more."},
    [REPORT_ENDLESS] = {.one = "1 run never ended, so it could not be judged. Look for a message "
                               "that is requeued or retried forever.",
                        .many = "{count} runs never ended, so they could not be judged. Look for a "
                                "message that is requeued or retried forever."},
    [REPORT_OUT_OF_BUDGET] = {.one = "The search reached its limit before it had tried every "
                                     "fault. Use fewer messages, kinds or targets."},

    /* What to change. */
    [REPORT_SET_RESTART_AFTER] = {.one =
                                      "A client with no \"restart_after\" never starts again after "
                                      "a crash or a stop, so its work is not done. If your program "
                                      "is restarted, set \"restart_after\": \"2s\" on {names}."},
    [REPORT_SET_RECONNECT_AFTER] =
        {.one = "A client with no \"reconnect_after\" never connects again after it loses its "
                "connection or channel, so its work is not done. If your program reconnects, set "
                "\"reconnect_after\": \"2s\" on {names}."},
    [REPORT_SET_RESEND] =
        {.one = "A publisher that does not resend loses a message that has not reached the broker "
                "yet. Set \"confirms\": true and \"resend\": true on {names}."},
    [REPORT_SET_ON_ERROR] = {.one = "A handler that throws with no \"on_error\" leaves its message "
                                    "Unacked. If your program sends a nack, set \"on_error\": "
                                    "[{\"nack\": {\"requeue\": true}}] on {names}."},
    [REPORT_PROGRAM_MUST_RECONNECT] =
        {.one = "The program in place of {names} lost its connection or channel, and then neither "
                "opened a new one nor exited. Make it do one of these. If it is only slow, raise "
                "--quiet."},
    [REPORT_PROGRAM_MUST_RESEND] =
        {.one = "The program in place of {names} lost a message that had not reached the broker "
                "yet. Make it wait for the confirm, and send the message again if none comes."},
    [REPORT_PROGRAM_MUST_NACK] =
        {.one =
             "In 1 run a message stayed Unacked until the consumer timeout ({time}) closed the "
             "channel. Send a nack after an error, so that RabbitMQ can deliver it again at once.",
         .many = "In {count} runs a message stayed Unacked until the consumer timeout ({time}) "
                 "closed the channel. Send a nack after an error, so that RabbitMQ can deliver it "
                 "again at once."},
    [REPORT_SET_TARGETS] = {.one = "To test only some clients, name them beside \"scenario\": "
                                   "\"search\": {\"targets\": [\"NAME\"]}."},
    [REPORT_NACK_BEFORE_TIMEOUT] =
        {.one =
             "In 1 run a message stayed Unacked until the consumer timeout ({time}) closed the "
             "channel. Send a nack in \"on_error\", so that RabbitMQ can deliver it again at once.",
         .many = "In {count} runs a message stayed Unacked until the consumer timeout ({time}) "
                 "closed the channel. Send a nack in \"on_error\", so that RabbitMQ can deliver it "
                 "again at once."},

    /* What a search did not try. */
    [REPORT_FAILS_WITHOUT_FAULT] =
        {.one = "No fault was tried, because the scenario fails without one."},
    [REPORT_KINDS_NOT_TRIED] = {.one = "These kinds of fault were not tried: {names}."},
    [REPORT_KINDS_NOT_PLACED] = {.one = "The search found no place where {names} could act."},
    [REPORT_TARGETS_NOT_TRIED] = {.one = "These targets got no fault: {names}."},
    [REPORT_PAIRS_NOT_TRIED] = {.one = "Two faults in one run were not tried."},
    [REPORT_PAIRS_ONLY_ON_STANDBY] = {.one = "A second fault was tried only on the consumers that "
                                             "get their messages after the first."},
    [REPORT_PAIRS_WITH_FEWER_SEEDS] = {.one =
                                           "Two faults were tried with only {count} of the seeds."},
    [REPORT_SINGLE_HANDLER_NOT_TRIED] =
        {.one = "An exception in only one of several running handlers was not tried on {names}."},
    [REPORT_SEEDS_NOT_TRIED] =
        {.one = "Other seeds were not tried, and they give other random draws."},
    [REPORT_NOT_CHECKED] = {.one = "The file's \"expect\" does not check {names}."},

    /* The faults of one run of a search. */
    [REPORT_NO_FAULT_ADDED] = {.one = "It fails with no fault added."},
    [REPORT_CRASH] = {.one = "{Client} crashes."},
    [REPORT_DISCONNECT] = {.one = "{Client} loses its connection."},
    [REPORT_DRAIN] = {.one = "{Client} begins a graceful stop."},
    [REPORT_EXCEPTION] = {.one = "{Client} throws an exception."},
    [REPORT_HANG] = {.one = "{Client} hangs."},
    [REPORT_PARTITION] = {.one = "A network partition separates {client} from RabbitMQ."},
    [REPORT_EXTRA_PUBLISH] = {.one = "{Client} publishes one more message."},
    [REPORT_BROKER_RESTART] = {.one = "RabbitMQ restarts cleanly."},
    [REPORT_BROKER_CRASH] = {.one = "RabbitMQ crashes."},
    [REPORT_MEMORY_ALARM] = {.one = "RabbitMQ starts its memory alarm."},
    [REPORT_OUTAGE] = {.one = "The service behind the \"{effect}\" step goes down."},
    [REPORT_NO_ANSWERS] =
        {.one =
             "The service behind the \"{effect}\" step still does its work, but stops answering."},
    [REPORT_OTHER_FAULT] = {.one = "{Client} gets the fault \"{name}\"."},
    [REPORT_BEFORE_FIRST_STEP] = {.one = "This happens while it handles {message}, before the "
                                         "first step (after event {event})."},
    [REPORT_DURING_STEP] =
        {.one = "This happens while it handles {message}, during {step} (after event {event})."},
    [REPORT_DURING_AND_BEFORE] = {.one = "This happens while it handles {message}, during {step} "
                                         "and before {next_step} (after event {event})."},
    [REPORT_AFTER_STEP] =
        {.one = "This happens while it handles {message}, after {step} (after event {event})."},
    [REPORT_BETWEEN_STEPS] = {.one = "This happens while it handles {message}, after {step} and "
                                     "before {next_step} (after event {event})."},
    [REPORT_AFTER_EVENT] = {.one = "This happens right after event {event}: {text}."},
    [REPORT_BEFORE_FRAME] = {.one =
                                 "This happens just before it sends {text} (after event {event})."},

    /* A consumer's own log. */
    [REPORT_LOG_TEXT] = {.one = "INFO [{id}] {text}"},
    [REPORT_LOG_EXCEPTION] = {.one = "ERROR [{id}] The handler threw an exception"},
    [REPORT_LOG_TIMEOUT] = {.one = "ERROR [{id}] The handler timed out"},
    [REPORT_LOG_CONNECTED] = {.one = "INFO The consumer is connected and is waiting for messages"},
    [REPORT_LOG_RESUBSCRIBED] = {.one = "INFO The consumer has subscribed again"},
    [REPORT_LOG_CLOSED] = {.one = "WARN {method} {code} {text}"},
    [REPORT_LOG_CANCELLED] = {.one = "WARN RabbitMQ cancelled the consumer"},
    [REPORT_LOG_DISCONNECTED] = {.one = "WARN The connection was lost"},
};
