#include "explain/sentences/template.h"

#include <ctype.h>
#include <stddef.h>
#include <string.h>

#include "base/memory.h"
#include "explain/wording.h"

TextSubject text_subject_of_scenario(const Scenario *scenario) {
    return (TextSubject){.scenario = scenario,
                         .client = NO_ID(ClientId),
                         .other_client = NO_ID(ClientId),
                         .forwarder = NO_ID(ClientId),
                         .queue = NO_ID(QueueId),
                         .other_queue = NO_ID(QueueId),
                         .message = NO_ID(MessageId),
                         .other_message = NO_ID(MessageId),
                         .effect = NO_ID(EffectId),
                         .count = 1,
                         .max_named_instances = UINT32_MAX};
}

TextSubject text_subject_new(const World *world) {
    TextSubject subject = text_subject_of_scenario(world_scenario(world));
    subject.world = world;
    return subject;
}

/* Clients, queues and messages */

static bool is_common_noun(const char *name) {
    static const char *const NOUNS[] = {"worker",   "shop",     "app",    "service", "consumer",
                                        "producer", "mailer",   "loader", "script",  "publisher",
                                        "server",   "reporter", "relay",  "gateway", "emailer"};
    for (size_t i = 0; i < COUNT_OF(NOUNS); i++) {
        if (*name == *NOUNS[i] && strcmp(name, NOUNS[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* "The worker" would be unclear beside a "worker-2". */
static bool names_only_one_client(const Scenario *scenario, const char *name) {
    uint32_t count = 0;
    ARRAY_EACH (const PublisherSpec, publisher, &scenario->publishers) {
        count += starts_with(publisher->client.name, name);
    }
    ARRAY_EACH (const ConsumerSpec, consumer, &scenario->consumers) {
        count += starts_with(consumer->client.name, name) ? consumer->instances : 0;
    }
    return count == 1;
}

static void add_client(Text *out, const TextSubject *subject, ClientId client, const char *name) {
    const Scenario *scenario = subject->scenario;
    if (!id_valid(client)) {
        text_add(out, "a client");
        return;
    }
    const ConsumerSpec *consumer = client_consumer(scenario, client);
    if (consumer && consumer->instances > subject->max_named_instances) {
        text_format(out, "an instance of %s", consumer->client.name);
        return;
    }
    name = name ? name : client_name(scenario, client);
    const bool is_noun = is_common_noun(name) && names_only_one_client(scenario, name);
    text_add(out, is_noun                             ? "the "
                  : client_is_guest(scenario, client) ? "the client "
                  : consumer                          ? "the consumer "
                                                      : "the publisher ");
    text_add(out, name);
}

static void add_queue(Text *out, const TextSubject *subject, QueueId queue, const char *name) {
    if (!name && !id_valid(queue)) {
        text_add(out, "a queue");
        return;
    }
    text_add(out, "the ");
    text_add(out, name ? name : broker_queue_info(world_broker(subject->world), queue).name);
    text_add(out, " queue");
}

/* A number is enough for the messages of the only publisher. A relay has none of its own. */
bool message_number_is_enough(const Scenario *scenario, MessageId message) {
    const uint32_t sender = scenario_message_sender(scenario, message);
    for (uint32_t i = 0; i < scenario->publishers.count; i++) {
        if (i != sender && !scenario->publishers.items[i].outbox) {
            return false;
        }
    }
    return sender < scenario->publishers.count;
}

static void add_message_id(Text *out, const TextSubject *subject) {
    if (id_valid(subject->message)) {
        scenario_message_name(subject->scenario, subject->message, out);
    } else {
        text_add(out, "a message");
    }
}

static void add_message(Text *out, const TextSubject *subject) {
    const Scenario *scenario = subject->scenario;
    text_add(out, subject->batch ? "the batch that begins with " : "");
    if (!id_valid(subject->message)) {
        add_message_id(out, subject);
    } else if (message_number_is_enough(scenario, subject->message)) {
        text_format(out, "%s %u", scenario->words.message,
                    scenario_message_number(scenario, subject->message));
    } else {
        text_format(out, "%s ", scenario->words.message);
        add_message_id(out, subject);
    }
}

static void add_other_message(Text *out, const TextSubject *subject) {
    add_message(out, &(TextSubject){subject->scenario, .message = subject->other_message});
}

static EffectWords effect_words(const TextSubject *subject) {
    const ScenarioWords *words = &subject->scenario->words;
    return subject->effect.index < words->effects.count
               ? words->effects.items[subject->effect.index]
               : (EffectWords){0};
}

/* Placeholders */

/* `placeholder` points at the first letter inside the braces, which may be a capital. */
static bool is_named(const char *placeholder, const char *name) {
    if (tolower((unsigned char)*placeholder) != *name) {
        return false;
    }
    const size_t length = strlen(name);
    return strncmp(placeholder + 1, name + 1, length - 1) == 0 && placeholder[length] == '}';
}

#define VALUE(field)                                                                               \
    { #field, offsetof(TextValues, field) }

static const char *find_value(const TextValues *values, const char *placeholder) {
    static const struct {
        const char *name;
        size_t offset;
    } FIELDS[] = {
        VALUE(tag),    VALUE(time),       VALUE(times),       VALUE(number), VALUE(size),
        VALUE(method), VALUE(frame),      VALUE(code),        VALUE(error),  VALUE(exchange),
        VALUE(label),  VALUE(header),     VALUE(routing_key), VALUE(policy), VALUE(cause),
        VALUE(step),   VALUE(next_step),  VALUE(event),       VALUE(name),   VALUE(names),
        VALUE(text),   VALUE(connection), VALUE(path),        VALUE(value),  VALUE(goal),
        VALUE(seed),   VALUE(last_seed),  VALUE(version),     VALUE(ready),  VALUE(unacked),
    };
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++) {
        if (is_named(placeholder, FIELDS[i].name)) {
            return *(const char *const *)((const char *)values + FIELDS[i].offset);
        }
    }
    return NULL;
}

static const char *find_word(const TextSubject *subject, const char *placeholder) {
    const Scenario *scenario = subject->scenario;
    if (is_named(placeholder, "effect")) {
        return id_valid(subject->effect) ? scenario->effects.items[subject->effect.index] : NULL;
    }
    return is_named(placeholder, "noun")       ? scenario->words.message
           : is_named(placeholder, "messages") ? scenario->words.messages
           : is_named(placeholder, "does")     ? effect_words(subject).does
           : is_named(placeholder, "done")     ? effect_words(subject).done
                                               : NULL;
}

static bool add_placeholder(Text *out, const char *placeholder, const TextSubject *subject,
                            const TextValues *values) {
    if (is_named(placeholder, "client")) {
        add_client(out, subject, subject->client, values->client_name);
    } else if (is_named(placeholder, "message")) {
        add_message(out, subject);
    } else if (is_named(placeholder, "queue")) {
        add_queue(out, subject, subject->queue, values->queue_name);
    } else if (is_named(placeholder, "count")) {
        text_add(out, count_describe(subject->count).text);
    } else if (is_named(placeholder, "id")) {
        add_message_id(out, subject);
    } else if (is_named(placeholder, "other_client")) {
        add_client(out, subject, subject->other_client, NULL);
    } else if (is_named(placeholder, "forwarder")) {
        add_client(out, subject, subject->forwarder, NULL);
    } else if (is_named(placeholder, "other_message")) {
        add_other_message(out, subject);
    } else if (is_named(placeholder, "other_queue")) {
        add_queue(out, subject, subject->other_queue, NULL);
    } else {
        const char *word = find_word(subject, placeholder);
        word = word ? word : find_value(values, placeholder);
        text_add(out, word ? word : "");
        return word != NULL;
    }
    return true;
}

static bool has_words_for(const TextSubject *subject, const char *form) {
    if (!form) {
        return false;
    }
    const EffectWords words = effect_words(subject);
    return (words.does || !strstr(form, "{does}")) && (words.done || !strstr(form, "{done}"));
}

static const char *choose_form(const Template *template, const TextSubject *subject) {
    const bool many = subject->count != 1;
    const char *in_words =
        many && template->many_in_words ? template->many_in_words : template->one_in_words;
    if (has_words_for(subject, in_words)) {
        return in_words;
    }
    return many && template->many ? template->many : template->one;
}

bool text_add_sentence(Text *out, const Template *template, const TextSubject *subject,
                       const TextValues *values) {
    static const TextValues NO_VALUES = {0};
    const char *rest = choose_form(template, subject);
    bool all_filled = true;
    if (out->count > 0 && !isspace((unsigned char)*array_last(out))) {
        text_add(out, " ");
    }
    for (const char *brace = strchr(rest, '{'); brace; brace = strchr(rest, '{')) {
        text_add_bytes(out, rest, (size_t)(brace - rest));
        rest = brace + 1;
        const uint32_t start = out->count;
        const bool is_placeholder = isalpha((unsigned char)*rest);
        if (!is_placeholder || !add_placeholder(out, rest, subject, values ? values : &NO_VALUES)) {
            all_filled &= !is_placeholder;
            text_add(out, "{");
            continue;
        }
        if (isupper((unsigned char)*rest)) {
            out->items[start] = (char)toupper((unsigned char)out->items[start]);
        }
        rest = strchr(rest, '}') + 1;
    }
    text_add(out, rest);
    return all_filled;
}

bool text_add_template(Text *out, const TextSubject *subject, const char *template) {
    return text_add_sentence(out, &(Template){.one = template}, subject, NULL);
}

const char *sentence_keep(Arena *arena, const Template *template, const TextSubject *subject,
                          const TextValues *values) {
    Text text = {0};
    text_add_sentence(&text, template, subject, values);
    return text_keep(arena, &text);
}
