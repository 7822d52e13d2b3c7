/* The nouns and numbers that go into sentences, and the facts about a scenario that choose between
 * sentences. The sentences themselves are in explain/sentences/. */
#pragma once

#include "explain/sentences/template.h"

typedef struct {
    char text[48];
} NumberText;

/* With no separators, for a number that names something, such as a tag or an event. */
NumberText digits_of(uint64_t number);

/* How often something was repeated: "twice", "5 times" or "2 to 5 times". */
NumberText times_describe(uint32_t least, uint32_t most);

typedef ARRAY(const char *) NameList;

/* "a, b and c"; the end of a long list is only counted. It frees the list. */
const char *names_join(Arena *arena, NameList *names);

/* "the ack", or `the "charge" step`. */
const char *step_noun(Arena *arena, const Step *step);

/* Appends a sentence: "The reason is that its TTL ran out." It adds nothing for REASON_NONE. */
void text_add_reason(Text *out, const TextSubject *subject, MoveReason reason);

/* A noun that can follow "after": "a lost connection". NULL for REASON_NONE. */
const char *reason_noun(MoveReason reason);

/* Whether a message that leaves Unacked for this reason goes back to Ready, and nowhere else. */
static inline bool reason_only_requeues(MoveReason reason) {
    return reason == REASON_RECOVER || reason == REASON_CHANNEL_CLOSED ||
           reason == REASON_CONNECTION_LOST || reason == REASON_CONSUMER_TIMEOUT ||
           reason == REASON_RETRY_DUE || reason == REASON_RESTART;
}

/* Whether a message that is removed for this reason goes to the dead-letter exchange, if any. */
static inline bool reason_dead_letters(MoveReason reason) {
    return reason == REASON_NACK || reason == REASON_REJECT || reason == REASON_EXPIRED ||
           reason == REASON_MAXLEN || reason == REASON_DELIVERY_LIMIT;
}

/* Appends a sentence: "No queue matched the dead letter." */
void text_add_dead_letter_failure(Text *out, const TextSubject *subject, DeadLetterFailure failure);

/* "the broker" if the queue is none. */
const char *queue_name(const World *world, QueueId queue);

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

/* Whether the client has no connection because the broker closed it with the error `close`. */
static inline bool client_closed_by_error(const ClientView *view) {
    return view->state == CLIENT_DISCONNECTED && view->ended_by == DISCONNECT_CLOSED &&
           reply_is_error(view->close);
}

const ClientSpec *target_spec(const Scenario *scenario, ClientTarget target);

/* Both return NULL for no client. client_consumer also returns NULL for a publisher. */
const ClientSpec *client_spec(const Scenario *scenario, ClientId client);
const ConsumerSpec *client_consumer(const Scenario *scenario, ClientId client);

/* Returns what the client's library or framework does in that situation, as whole sentences.
 * Returns NULL if it has no `client`, or if its own code deals with the situation. */
const char *client_fact(const Scenario *scenario, ClientId client, ClientSituation situation);

/* Appends that, about the subject's client, if there is any. */
void text_add_client_fact(Text *out, const TextSubject *subject, ClientSituation situation);

/* Whether it is a publisher that sends the rows of an outbox. */
bool client_is_relay(const Scenario *scenario, ClientId client);

/* Whether it takes messages from that queue when it sets itself up. */
bool consumes_from(const ConsumerInstance *instance, const char *queue);

/* Whether it has an ack or a nack with `multiple`. */
bool consumer_settles_multiple(const ConsumerSpec *consumer);

/* Whether a handler can settle a delivery other than its own: with `multiple`, or with a tag from
 * an old channel. */
bool consumer_can_settle_others(const World *world, ClientId client);

/* Whether the broker's latest close of a channel of this client was for an error. */
bool closed_by_error(const World *world, ClientId client);

/* The name of the connection that it shares; NULL if it has its own. */
const char *client_connection(const Scenario *scenario, ClientId client);

/* For RECORD_CLIENT_STARTED: whether the client has run before. */
bool is_restart(const Scenario *scenario, const EventRecord *started);
