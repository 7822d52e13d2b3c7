/* The words that sentences, diagnoses and fates share. */
#pragma once

#include "world/view.h"

/* What fills `{name}` in a template. */
typedef struct {
    const char *name;
    const char *text;
} Placeholder;

typedef SLICE(Placeholder) Placeholders;

/* What a phrase is about. Only what the phrase names need be set. */
typedef struct {
    const World *world;
    ClientId client;
    QueueId queue;
    MessageId message;
    uint64_t count;     /* of messages; above 1, `message` is only the first */
    Placeholders slots; /* further ones, which also take the place of those below */
} TextSubject;

/* About nothing yet. */
TextSubject text_subject_new(const World *world);

/* Appends as text_format does, and fills in from the subject:
 *
 *     {client} {queue}     their names
 *     {message} {Message}  "message 11", "shop-2" or "4 messages"; the second begins a sentence
 *     {goes|go}            the first for one message, the second for several */
void text_add_about(Text *out, const TextSubject *subject, const char *format, ...) PRINTF_LIKE(3);

/* The same, after a space if the text has begun. */
void text_add_sentence_about(Text *out, const TextSubject *subject, const char *format, ...)
    PRINTF_LIKE(3);

/* The same, for a template that is not a format. */
void text_add_template(Text *out, const TextSubject *subject, const char *template);

/* "the broker" if the queue is none. */
const char *queue_name(const World *world, QueueId queue);

/* The name of a client of a MessageEvent: the consumer's own, if it stands for many instances. */
const char *history_client_name(const Scenario *scenario, ClientId client);

/* A clause that can follow a colon: "its TTL ran out". */
const char *reason_clause(MoveReason reason);

/* What made a message come back: "a lost connection". NULL for a reason that does not. */
const char *reason_for_return(MoveReason reason);

/* Whether a message that is removed for this reason goes to the dead-letter exchange, if any. */
static inline bool reason_dead_letters(MoveReason reason) {
    return reason == REASON_NACK || reason == REASON_REJECT || reason == REASON_EXPIRED ||
           reason == REASON_MAXLEN || reason == REASON_DELIVERY_LIMIT;
}

/* A sentence: "The dead letter had no route." */
const char *dead_letter_failure_text(DeadLetterFailure dead_end);

/* The setting in force on the subject's queue, by its policy key. */
bool queue_setting(const TextSubject *subject, const char *key, QueueSetting *found);

/* The broker has one state for a delayed retry and for a dead letter that no queue has taken. */
typedef enum {
    DELAY_FOR_RETRY,
    DELAY_FOR_DEAD_LETTER,
    DELAY_FOR_EITHER,
} DelayKind;

/* Which it is, for a message that the subject's queue holds back for that reason. */
DelayKind delay_kind(const TextSubject *subject, MoveReason reason);

/* What a close by the broker means, in a few words: "unknown delivery tag". */
const char *error_summary(CloseReply reply);

/* A client's own close carries 200, or nothing. */
static inline bool reply_is_error(CloseReply reply) {
    return reply.reply_code >= 300;
}

const ClientSpec *target_spec(const Scenario *scenario, ClientTarget target);

/* NULL if the client is none; the second also if it is a publisher. */
const ClientSpec *client_spec(const Scenario *scenario, ClientId client);
const ConsumerSpec *client_consumer(const Scenario *scenario, ClientId client);

/* Whether it takes messages from that queue when it sets itself up. */
bool consumes_from(const ConsumerInstance *instance, const char *queue);

/* Whether it has an ack or a nack with `multiple`; whether one of its frames can settle another
 * delivery than the one that its handler has, that way or by a tag from an old channel. */
bool consumer_settles_multiple(const ConsumerSpec *consumer);
bool consumer_can_settle_others(const World *world, ClientId client);

/* Whether the broker's latest close of a channel of this client was for an error. */
bool closed_by_error(const World *world, ClientId client);

/* The name of the connection that it shares; NULL if it has its own. */
const char *client_connection(const Scenario *scenario, ClientId client);

/* For RECORD_CLIENT_STARTED: whether the client has run before. */
bool is_restart(const Scenario *scenario, const EventRecord *started);
