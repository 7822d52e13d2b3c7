#include "explain/sentences/lessons/player.h"

const Template PLAYER_SENTENCES[PLAYER_SENTENCE_COUNT] = {
    /* An attempt at a challenge has failed. */
    [PLAYER_LOOK_AT_QUEUE] = {.one = "Look at {queue}."},
    [PLAYER_LOOK_AT_CLIENT] = {.one = "Look at {client}."},
    [PLAYER_PROBLEM_WAS_EARLIER] = {.one = "You can see the problem at {time}."},
    [PLAYER_ONLY_GOAL_MISSED] = {.one = "No {noun} is lost, repeated or stuck in this run, but the "
                                        "run does not meet the goal \"{goal}\"."},
    [PLAYER_CANNOT_RUN] = {.one = "This attempt cannot run: {error}."},

    /* Review. */
    [PLAYER_NOTHING_DUE] = {.one = "Nothing is due for review."},
    [PLAYER_DUE] = {.one = "1 question is due for review.",
                    .many = "{count} questions are due for review."},
    [PLAYER_MISTAKES_FIRST] = {.one = "Questions about your mistakes come first."},
    [PLAYER_ONLY_MISTAKES] = {.one = "It is about a mistake that you made.",
                              .many = "They are about mistakes that you made."},
    [PLAYER_REVIEW_LENGTH] =
        {.one = "One review asks {count} questions, and the others wait for the next review."},

    /* The state of a run, in the text mode. */
    [PLAYER_QUEUE_STATE] =
        {.one = "The queue {name} has {ready} Ready, {unacked} Unacked and 1 consumer.",
         .many = "The queue {name} has {ready} Ready, {unacked} Unacked and {count} consumers."},
    [PLAYER_TYPED_QUEUE_STATE] =
        {.one = "The {label} queue {name} has {ready} Ready, {unacked} Unacked and 1 consumer.",
         .many = "The {label} queue {name} has {ready} Ready, {unacked} Unacked and {count} "
                 "consumers."},
    [PLAYER_QUEUE_DELAYS] = {.one = "It also delays 1 {noun}.",
                             .many = "It also delays {count} {messages}."},
    [PLAYER_PUBLISHER_STATE] = {.one = "The publisher {name} ({label}) has sent 1 {noun}.",
                                .many =
                                    "The publisher {name} ({label}) has sent {count} {messages}."},
    [PLAYER_PUBLISHER_CONFIRMS] = {.one = "It has received 1 confirm.",
                                   .many = "It has received {count} confirms."},
    [PLAYER_CONSUMER_STATE] =
        {.one = "The consumer {name} ({label}) holds 1 Unacked {noun}, and has acked {number}.",
         .many = "The consumer {name} ({label}) holds {count} Unacked {messages}, and has acked "
                 "{number}."},
    [PLAYER_MORE_QUEUES] = {.one = "1 more queue is not listed.",
                            .many = "{count} more queues are not listed."},
    [PLAYER_MORE_CLIENTS] = {.one = "1 more client is not listed.",
                             .many = "{count} more clients are not listed."},
};
