/* The sentences that the player of a lesson adds to those of its author. */
#pragma once

#include "explain/sentences/template.h"

typedef enum {
    NO_PLAYER_SENTENCE,
    /* An attempt at a challenge has failed. */
    PLAYER_LOOK_AT_QUEUE,
    PLAYER_LOOK_AT_CLIENT,
    PLAYER_PROBLEM_WAS_EARLIER,
    PLAYER_ONLY_GOAL_MISSED,
    PLAYER_CANNOT_RUN,
    /* Review. */
    PLAYER_NOTHING_DUE,
    PLAYER_DUE,
    PLAYER_MISTAKES_FIRST,
    PLAYER_ONLY_MISTAKES,
    PLAYER_REVIEW_LENGTH,
    /* The state of a run, in the text mode. */
    PLAYER_QUEUE_STATE,
    PLAYER_TYPED_QUEUE_STATE,
    PLAYER_QUEUE_DELAYS,
    PLAYER_PUBLISHER_STATE,
    PLAYER_PUBLISHER_CONFIRMS,
    PLAYER_CONSUMER_STATE,
    PLAYER_MORE_QUEUES,
    PLAYER_MORE_CLIENTS,
    PLAYER_SENTENCE_COUNT,
} PlayerSentence;

extern const Template PLAYER_SENTENCES[PLAYER_SENTENCE_COUNT];
