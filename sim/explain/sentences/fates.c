#include "explain/sentences/fates.h"

const Template FATE_SENTENCES[FATE_SENTENCE_COUNT] = {
    [FATE_TEXT_UNPUBLISHED] = {.one = "It has not been published.",
                               .many = "They have not been published."},
    [FATE_TEXT_IN_FLIGHT] = {.one = "It was sent, and RabbitMQ has not read it yet.",
                             .many = "They were sent, and RabbitMQ has not read them yet."},
    [FATE_TEXT_READY] = {.one = "It is Ready in {queue}.", .many = "They are Ready in {queue}."},
    [FATE_TEXT_READY_AGAIN] = {.one = "It went back to Ready in {queue}.",
                               .many = "They went back to Ready in {queue}."},
    [FATE_TEXT_UNACKED] = {.one = "It was delivered to {client}, and is Unacked in {queue}.",
                           .many = "They were delivered to {client}, and are Unacked in {queue}."},
    [FATE_TEXT_DELAYED] = {.one = "{Queue} is holding it back.",
                           .many = "{Queue} is holding them back."},
    [FATE_TEXT_DELAYED_FOR_RETRY] = {.one = "{Queue} is holding it for a delayed retry.",
                                     .many = "{Queue} is holding them for a delayed retry."},
    [FATE_TEXT_DELAYED_DEAD_LETTER] =
        {.one = "{Queue} is holding it until a dead-letter queue accepts it.",
         .many = "{Queue} is holding them until a dead-letter queue accepts them."},
    [FATE_TEXT_DEAD_LETTERED] = {.one = "It was dead-lettered to {queue}.",
                                 .many = "They were dead-lettered to {queue}."},
    [FATE_TEXT_ACKED] = {.one = "{Client} acked it.", .many = "{Client} acked each of them."},
    [FATE_TEXT_AUTO_ACKED] =
        {.one = "RabbitMQ sent it to {client} with auto-ack, and deleted it at once.",
         .many = "RabbitMQ sent them to {client} with auto-ack, and deleted them at once."},
    [FATE_TEXT_AUTO_ACK_UNFINISHED] = {.one = "It was auto-acked, and {client} never finished it."},
    [FATE_TEXT_DROPPED] = {.one = "{Queue} dropped it.", .many = "{Queue} dropped them."},
    [FATE_TEXT_UNROUTABLE] = {.one = "No queue matched it.", .many = "No queue matched them."},
    [FATE_TEXT_REFUSED_AS_FULL] = {.one = "{Queue} was full, so it refused the {noun}.",
                                   .many = "{Queue} was full, so it refused them."},
    [FATE_TEXT_NO_EXCHANGE] = {.one = "It was published to an exchange that does not exist.",
                               .many = "They were published to an exchange that does not exist."},
    [FATE_TEXT_REFUSED] = {.one = "RabbitMQ refused it.", .many = "RabbitMQ refused them."},
    [FATE_TEXT_UNSENT] = {.one = "It never left the process of {client}.",
                          .many = "They never left the process of {client}."},
    [FATE_TEXT_LOST] = {.one = "It was lost between {client} and RabbitMQ.",
                        .many = "They were lost between {client} and RabbitMQ."},

    /* Several copies. */
    [FATE_TEXT_ROUTED_TO_SEVERAL] = {.one = "It was routed to several queues.",
                                     .many = "Each was routed to several queues."},
    [FATE_TEXT_COPIES_READY] = {.one = "Several copies are Ready."},
    [FATE_TEXT_COPIES_UNACKED] = {.one = "Several copies are Unacked."},
    [FATE_TEXT_COPIES_DEAD_LETTERED] =
        {.one = "Several copies are Ready, and the latest is a dead letter."},
    [FATE_TEXT_COPY_DROPPED] = {.one = "{Queue} dropped another copy."},
    [FATE_TEXT_COPY_REFUSED] = {.one = "RabbitMQ refused another copy."},
    [FATE_TEXT_COPY_REFUSED_AS_FULL] = {.one = "{Queue} was full, so it refused another copy."},
    [FATE_TEXT_FORWARDED] = {.one = "It was forwarded by {names}.",
                             .many = "They were forwarded by {names}."},
    [FATE_TEXT_FORWARDED_AGAIN] = {.one = "It was forwarded by {names}, {times} in total.",
                                   .many = "Each was forwarded by {names}, {times} in total."},
    [FATE_TEXT_FORWARD_FAILED] = {.one = "A forwarded copy did not reach any queue."},

    /* Repeats. */
    [FATE_TEXT_PUBLISHED_AGAIN] = {.one = "It was published {times}.",
                                   .many = "Each was published {times}."},
    [FATE_TEXT_DELIVERED_AGAIN] = {.one = "It was delivered {times}.",
                                   .many = "Each was delivered {times}."},
    [FATE_TEXT_DELIVERED_IN_TOTAL] = {.one = "Its copies were delivered {times} in total.",
                                      .many =
                                          "The copies of each were delivered {times} in total."},
    [FATE_TEXT_DELIVERED_AGAIN_AFTER] =
        {.one = "It was delivered {times}, the last time after {cause}.",
         .many = "Each was delivered {times}, the last time after {cause}."},
    [FATE_TEXT_DELIVERED_AGAIN_ON_THE_WAY] =
        {.one = "One of the consumers received it more than once.",
         .many = "Each reached one of the consumers more than once."},
    [FATE_TEXT_COPY_REQUEUED] = {.one = "A copy was requeued after {cause}."},
    [FATE_TEXT_DEAD_LETTERED_EARLIER] = {.one = "It was dead-lettered earlier.",
                                         .many = "They were dead-lettered earlier."},

    /* Effects. */
    [FATE_TEXT_EFFECT_REPEATED] = {.one = "The \"{effect}\" step was done {times}.",
                                   .many = "The \"{effect}\" step was done {times} for each.",
                                   .one_in_words = "It was {done} {times}.",
                                   .many_in_words = "Each was {done} {times}."},
    [FATE_TEXT_EFFECT_ALSO_REPEATED] = {.one =
                                            "The \"{effect}\" step was also done more than once.",
                                        .one_in_words = "It was also {done} more than once.",
                                        .many_in_words = "They were also {done} more than once."},
    [FATE_TEXT_EFFECT_LOST] = {.one = "The \"{effect}\" step was never done.",
                               .one_in_words = "It was never {done}.",
                               .many_in_words = "They were never {done}."},
};
