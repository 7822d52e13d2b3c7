#include "scenario/scenario.h"

#include <string.h>

#include "scenario/name_index.h"
#include "scenario/recording/input_log.h"

/* Finds the publisher whose range of ids contains this id. */
static const PublisherSpec *publisher_of(const Scenario *scenario, MessageId id) {
    uint32_t low = 0;
    uint32_t high = scenario->publishers.count;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        *(scenario->publishers.items[middle].first_id.index <= id.index ? &low : &high) = middle;
    }
    return &scenario->publishers.items[low];
}

int message_override_compare(const void *a, const void *b) {
    const uint32_t first = ((const MessageOverride *)a)->number;
    const uint32_t second = ((const MessageOverride *)b)->number;
    return (first > second) - (first < second);
}

const MessageOverride *publisher_override(const PublisherSpec *publisher, uint32_t number) {
    if (publisher->messages.count == 0) {
        return NULL;
    }
    return bsearch(&(MessageOverride){.number = number}, publisher->messages.items,
                   publisher->messages.count, sizeof(MessageOverride), message_override_compare);
}

uint32_t scenario_message_sender(const Scenario *scenario, MessageId id) {
    if (id.index < scenario->message_count) {
        return (uint32_t)(publisher_of(scenario, id) - scenario->publishers.items);
    }
    return (id.index - scenario->message_count) %
           (scenario->publishers.count + scenario->instances.count);
}

typedef struct {
    const char *client;
    uint32_t number;
    const char *id_name; /* if the file gives it one */
} MessageSender;

static MessageSender sender_of(const Scenario *scenario, MessageId id) {
    if (id.index < scenario->message_count) {
        const PublisherSpec *publisher = publisher_of(scenario, id);
        const uint32_t number = id.index - publisher->first_id.index + 1;
        const MessageOverride *override = publisher_override(publisher, number);
        return (MessageSender){publisher->client.name, number, override ? override->id_name : NULL};
    }
    const uint32_t publishers = scenario->publishers.count;
    const uint32_t clients = publishers + scenario->instances.count;
    const uint32_t client = scenario_message_sender(scenario, id);
    const uint32_t earlier = (id.index - scenario->message_count) / clients;
    if (client >= publishers) {
        return (MessageSender){scenario->instances.items[client - publishers].name, earlier + 1,
                               NULL};
    }
    const PublisherSpec *publisher = &scenario->publishers.items[client];
    return (MessageSender){publisher->client.name, publisher->count + earlier + 1, NULL};
}

void scenario_message_name(const Scenario *scenario, MessageId id, Text *out) {
    const MessageSender sender = sender_of(scenario, id);
    const char *chosen = scenario->inputs ? input_log_message_name(scenario->inputs, id) : NULL;
    if (chosen || sender.id_name) {
        text_add(out, chosen ? chosen : sender.id_name);
    } else {
        text_format(out, "%s-%u", sender.client, sender.number);
    }
}

uint32_t scenario_message_number(const Scenario *scenario, MessageId id) {
    return sender_of(scenario, id).number;
}

bool consumer_any_step(const ConsumerSpec *consumer, bool (*test)(const Step *step)) {
    return steps_any(consumer->handler, test) || steps_any(consumer->on_error, test);
}

const MessageBody *scenario_message_body(const Scenario *scenario, MessageId id) {
    const uint32_t client = scenario_message_sender(scenario, id);
    if (client >= scenario->publishers.count) {
        return NULL;
    }
    const PublisherSpec *publisher = &scenario->publishers.items[client];
    const MessageOverride *own = publisher_override(publisher, sender_of(scenario, id).number);
    return own && own->body.text ? &own->body : publisher->body.text ? &publisher->body : NULL;
}

QueueId scenario_find_queue(const Scenario *scenario, const char *name) {
    const NameEntry *named = name_index_find(scenario->names, NAME_KIND_QUEUE, name);
    return named ? (QueueId){named->first} : NO_ID(QueueId);
}

QueueType declared_queue_type(const MethodArguments *queue) {
    const char *type = table_string(queue->arguments, "x-queue-type");
    return type && strcmp(type, queue_type_name(QUEUE_QUORUM)) == 0 ? QUEUE_QUORUM : QUEUE_CLASSIC;
}

bool scenario_is_external(const Scenario *scenario, ClientTarget client) {
    const ClientTarget *external = scenario->inputs ? &scenario->inputs->clients : NULL;
    return external && external->kind == client.kind &&
           client.first - external->first < external->count;
}
