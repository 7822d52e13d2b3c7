/* Every generated sentence is one whole template, in one of the tables under this folder.
 *
 * A template names what it needs in braces. These come from the TextSubject:
 *
 *     {client} {other_client} {forwarder}   "the worker", "the consumer worker-2"
 *     {queue} {other_queue}                 "the jobs queue"
 *     {message} {other_message}             "payment 2", or "payment shop-2"
 *     {id}                                  "shop-2"
 *     {count}                               "1,200"
 *     {noun} {messages}                     "payment", "payments"
 *     {effect} {does} {done}                "charge", "charges the card for", "charged"
 *
 * All others come from the TextValues. A placeholder that begins with a capital, such as {Client},
 * begins a sentence. A brace that is not followed by a letter is plain text. */
#pragma once

#include "world/view.h"

/* The forms of one sentence. Only `one` is required. */
typedef struct {
    const char *one;
    const char *many; /* for a count other than 1 */
    /* Used in place of those two if the scenario's `words` give the effect's {does} or {done}. */
    const char *one_in_words;
    const char *many_in_words;
} Template;

/* What a sentence is about. Only what the sentence names needs to be set. */
typedef struct {
    const Scenario *scenario;
    const World *world; /* only for the names of queues */
    ClientId client;
    ClientId other_client;
    ClientId forwarder;
    QueueId queue;
    QueueId other_queue;
    MessageId message;
    MessageId other_message;
    EffectId effect;
    uint64_t count; /* chooses between `one` and `many` */
    bool batch;     /* {message} is "the batch that begins with payment 2" */
    /* If a consumer has more instances than this, each is called "an instance of worker". */
    uint32_t max_named_instances;
} TextSubject;

/* Names, numbers, times and nouns. Each fills the placeholder that has its name. */
typedef struct {
    const char *client_name; /* these two replace the names in {client} and {queue} */
    const char *queue_name;
    const char *tag;
    const char *time;
    const char *times;
    const char *number;
    const char *size;
    const char *ready;
    const char *unacked;
    const char *method;
    const char *frame;
    const char *code;
    const char *error;
    const char *exchange;
    const char *routing_key;
    const char *label;
    const char *header;
    const char *connection;
    const char *policy;
    const char *cause;
    const char *step;
    const char *next_step;
    const char *event;
    const char *name;
    const char *names;
    const char *text;
    const char *path;
    const char *value;
    const char *goal;
    const char *version;
    const char *seed;
    const char *last_seed;
} TextValues;

/* A subject with no client, queue, message or effect, and a count of 1. The scenario may be NULL
 * for a template that has only {count} and values. */
TextSubject text_subject_new(const World *world);
TextSubject text_subject_of_scenario(const Scenario *scenario);

static inline TextSubject text_subject_with_count(TextSubject subject, uint64_t count) {
    subject.count = count;
    return subject;
}

/* Appends the sentence, after a space if `out` has text that does not end in white space. `values`
 * may be NULL. Returns false if a placeholder had no value, and leaves that one in its braces. */
bool text_add_sentence(Text *out, const Template *template, const TextSubject *subject,
                       const TextValues *values);

/* The same, for a sentence that has one form and no values. */
bool text_add_template(Text *out, const TextSubject *subject, const char *template);

/* Returns the sentence alone, in the arena. */
const char *sentence_keep(Arena *arena, const Template *template, const TextSubject *subject,
                          const TextValues *values);

/* With one publisher a number is enough, unless a consumer has made the message. A relay does not
 * count, because it only passes messages on. */
bool message_number_is_enough(const Scenario *scenario, MessageId message);
