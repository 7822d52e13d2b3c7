/* The words that sentences, diagnoses and fates share. */
#pragma once

#include "world/view.h"

/* What a phrase is about. Only what the phrase names need be set. */
typedef struct {
    const World *world;
    ClientId client;
    QueueId queue;
    MessageId message;
    uint64_t count; /* of messages; above 1, `message` is only the first */
} Subject;

/* About nothing yet. */
Subject subject_in(const World *world);

/* Appends as text_format does, and fills in from the subject:
 *
 *     {client} {queue}     their names
 *     {message} {Message}  "message 11", "shop-2" or "4 messages"; the second begins a sentence
 *     {goes|go}            the first for one message, the second for several */
void say(Text *out, const Subject *subject, const char *format, ...) PRINTF_LIKE(3);

/* The same, after a space if the text has begun. */
void say_next(Text *out, const Subject *subject, const char *format, ...) PRINTF_LIKE(3);

/* A clause that can follow a colon: "its TTL ran out". */
const char *reason_clause(Reason reason);

/* What made a message come back: "a lost connection". NULL for a reason that does not. */
const char *reason_for_return(Reason reason);

/* Whether a message that is removed for this reason goes to the dead-letter exchange, if any. */
static inline bool reason_dead_letters(Reason reason) {
    return reason == REASON_NACK || reason == REASON_REJECT || reason == REASON_EXPIRED ||
           reason == REASON_MAXLEN || reason == REASON_DELIVERY_LIMIT;
}

/* A sentence: "The dead letter had no route." */
const char *dead_end_sentence(DeadEnd dead_end);

/* The setting in force on the subject's queue, by its policy key. */
bool queue_setting(const Subject *subject, const char *key, QueueSetting *found);

/* The broker has one state for a delayed retry and for a dead letter that no queue has taken. */
typedef enum {
    HOLD_RETRY,
    HOLD_DEAD_LETTER,
    HOLD_EITHER,
} Hold;

/* Which it is, for a message that the subject's queue holds back for that reason. */
Hold why_held(const Subject *subject, Reason reason);

/* What a close by the broker means, in a few words: "unknown delivery tag". */
const char *error_gist(Reply reply);

/* A client's own close carries 200, or nothing. */
static inline bool reply_is_error(Reply reply) {
    return reply.reply_code >= 300;
}

const ClientSpec *target_spec(const Scenario *scenario, Target target);

/* The name of the connection that it shares; NULL if it has its own. */
const char *client_connection(const Scenario *scenario, ClientId client);

/* For RECORD_CLIENT_STARTED: whether the client has run before. */
bool is_restart(const Scenario *scenario, const Record *started);
