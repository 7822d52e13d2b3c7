#include "explain/sentences/phrases.h"

const Template PHRASES[PHRASE_COUNT] = {
    /* The rows of the search's table. */
    [PHRASE_CRASH] = {.one = "Client crash"},
    [PHRASE_DISCONNECT] = {.one = "Lost connection"},
    [PHRASE_PARTITION] = {.one = "Network partition"},
    [PHRASE_DRAIN] = {.one = "Graceful stop"},
    [PHRASE_HANG] = {.one = "Handler hangs"},
    [PHRASE_EXCEPTION] = {.one = "Exception in the handler"},
    [PHRASE_BROKER_RESTART] = {.one = "Clean broker restart"},
    [PHRASE_BROKER_CRASH] = {.one = "Broker crash"},
    [PHRASE_MEMORY_ALARM] = {.one = "Memory alarm"},
    [PHRASE_EXTRA_PUBLISH] = {.one = "One more message"},
    [PHRASE_RESTART] = {.one = "Client restart"},
    [PHRASE_START] = {.one = "Client start"},
    [PHRASE_OUTAGE] = {.one = "Outage"},
    [PHRASE_APPLIED_OUTAGE] = {.one = "Call succeeds, then fails"},
    [PHRASE_NO_FAULT] = {.one = "No fault added"},
    [PHRASE_TWO_FAULTS] = {.one = "Two faults in one run"},

    /* The result of a row. */
    [PHRASE_HARM_IN_RUNS] = {.one = "{name} in 1 run", .many = "{name} in {count} runs"},

    /* The fault of one run. */
    [PHRASE_CRASHES] = {.one = "{name} crashes"},
    [PHRASE_IS_DISCONNECTED] = {.one = "{name} is disconnected"},
    [PHRASE_LOSES_NETWORK] = {.one = "{name} loses the network"},
    [PHRASE_DRAINS] = {.one = "{name} stops gracefully"},
    [PHRASE_HANGS] = {.one = "{name} hangs"},
    [PHRASE_THROWS] = {.one = "{name} throws"},
    [PHRASE_BROKER_RESTARTS] = {.one = "RabbitMQ restarts"},
    [PHRASE_BROKER_CRASHES] = {.one = "RabbitMQ crashes"},
    [PHRASE_ALARM_BEGINS] = {.one = "A memory alarm begins"},
    [PHRASE_PUBLISHES_AGAIN] = {.one = "{name} publishes again"},
    [PHRASE_RESTARTS] = {.one = "{name} restarts"},
    [PHRASE_STARTS] = {.one = "{name} starts"},
    [PHRASE_IS_DOWN] = {.one = "{name} is down"},
    [PHRASE_TIMES_OUT] = {.one = "{name} times out"},
    [PHRASE_SENDS_FRAME] = {.one = "{name} sends a frame"},

    /* When that fault happens. */
    [PHRASE_BEFORE_HANDLER] = {.one = "before the handler starts"},
    [PHRASE_DURING_WORK] = {.one = "during work"},
    [PHRASE_BETWEEN_ATTEMPTS] = {.one = "between two attempts"},
    [PHRASE_AWAITING_CONFIRM] = {.one = "while it waits for a confirm"},
    [PHRASE_BETWEEN_STEPS] = {.one = "after {step}, before {next_step}"},
    [PHRASE_AFTER_STEP] = {.one = "after {step}"},
    [PHRASE_ACK_IN_FLIGHT] = {.one = "while the ack is on its way"},
    [PHRASE_NACK_IN_FLIGHT] = {.one = "while the nack is on its way"},
    [PHRASE_REJECT_IN_FLIGHT] = {.one = "while the reject is on its way"},
    [PHRASE_PUBLISH_IN_FLIGHT] = {.one = "while a publish is on its way"},
    [PHRASE_DELIVERY_IN_FLIGHT] = {.one = "while a delivery is on its way"},
    [PHRASE_CONFIRM_IN_FLIGHT] = {.one = "while the confirm is on its way"},
    [PHRASE_BROKER_NACK_IN_FLIGHT] = {.one = "while RabbitMQ's nack is on its way"},
    [PHRASE_RETURN_IN_FLIGHT] = {.one = "while a returned message is on its way"},
    [PHRASE_BETWEEN_MESSAGES] = {.one = "between messages"},

    /* The warnings of a run. Each follows the place in the file. */
    [PHRASE_FAULT_NOT_REACHED] = {.one = "this {label} fault never happened: the run ended at "
                                         "{time} without reaching its trigger"},
    [PHRASE_FAULT_NEEDS_HANDLER] =
        {.one = "this {label} fault did nothing: at that moment, {name} had no running handler"},
    [PHRASE_FAULT_NEEDS_CONNECTION] =
        {.one = "this {label} fault did nothing: at that moment, {name} had no connection"},
    [PHRASE_FAULT_NEEDS_CHANNEL] =
        {.one = "this {label} fault did nothing: at that moment, {name} had no open channel"},
    [PHRASE_FAULT_NEEDS_PROCESS] = {.one = "this {label} fault did nothing: at that moment, {name} "
                                           "had no running process that the fault could act on"},
    [PHRASE_TIMEOUT_PENDING] = {.one = "the run ends at {time} with a timeout still pending; run "
                                       "until {value} to see it ({text})"},
    [PHRASE_NEVER_ACKED] = {.one = "{name} holds a delivery that it will not ack"},
};

const char *phrase_keep(Arena *arena, Phrase phrase, uint64_t count, const TextValues *values) {
    const TextSubject subject = text_subject_with_count(text_subject_of_scenario(NULL), count);
    return sentence_keep(arena, &PHRASES[phrase], &subject, values);
}
