/* The methods that make and remove exchanges and queues. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "broker/channel/channel.h"
#include "broker/methods/methods.h"
#include "broker/output.h"
#include "broker/queue/queue.h"
#include "broker/routing/route_cache.h"

const char *generate_name(Broker *broker, const char *prefix) {
    char name[64];
    (void)snprintf(name, sizeof name, "%s-%" PRIu64, prefix, ++broker->names_made);
    return content_store_text(broker->config.contents, name);
}

/* Closes the channel if `error` has text, and frees that text. Returns whether it was empty. */
static bool accept_if_no_error(Broker *broker, Channel *channel, Text *error) {
    const bool accepted = error->count == 0;
    if (!accepted) {
        channel_fail(broker, channel, PRECONDITION_FAILED, "%s", text_string(error));
    }
    array_free(error);
    return accepted;
}

static bool name_allowed(Broker *broker, Channel *channel, const char *kind, const char *name) {
    const bool reserved = starts_with(name, "amq.");
    if (reserved) {
        channel_fail(broker, channel, ACCESS_REFUSED,
                     "%s name '%s' contains reserved prefix 'amq.*'", kind, name);
    }
    return !reserved;
}

static bool flag_equivalent(const char *kind, const char *name, const char *field, bool current,
                            bool received, Text *why) {
    return field_equivalent(kind, name, field, &(Value){VALUE_BOOL, .boolean = current},
                            &(Value){VALUE_BOOL, .boolean = received}, why);
}

bool not_default_exchange(Broker *broker, Channel *channel, const char *name) {
    if (*name == '\0') {
        channel_fail(broker, channel, ACCESS_REFUSED,
                     "operation not permitted on the default exchange");
    }
    return *name != '\0';
}

Exchange *exchange_for_method(Broker *broker, Channel *channel, const char *name) {
    Exchange *exchange = router_find(&broker->router, name);
    if (!exchange) {
        channel_fail(broker, channel, NOT_FOUND, "no " EXCHANGE_NAME_FORMAT, name);
    }
    return exchange;
}

static void redeclare_exchange(Broker *broker, Channel *channel, const Exchange *exchange,
                               const MethodArguments *request) {
    const char *name = exchange->name;
    const Value type = value_string(exchange_type_name(exchange->type));
    const Value new_type = value_string(request->type);
    Text why = {0};
    (void)(field_equivalent("exchange", name, "type", &type, &new_type, &why) &&
           flag_equivalent("exchange", name, "durable", exchange->durable, request->durable,
                           &why) &&
           flag_equivalent("exchange", name, "auto_delete", exchange->auto_delete,
                           request->auto_delete, &why) &&
           flag_equivalent("exchange", name, "internal", exchange->internal, request->internal,
                           &why) &&
           field_equivalent("exchange", name, ALTERNATE_EXCHANGE,
                            table_find(exchange->arguments, ALTERNATE_EXCHANGE),
                            table_find(request->arguments, ALTERNATE_EXCHANGE), &why));
    accept_if_no_error(broker, channel, &why);
}

static void create_exchange(Broker *broker, Channel *channel, const MethodArguments *request,
                            ExchangeType type) {
    Text why = {0};
    exchange_argument_valid("exchange", request->exchange, request->arguments, ALTERNATE_EXCHANGE,
                            &why);
    if (!accept_if_no_error(broker, channel, &why)) {
        return;
    }
    const char *alternate = table_string(request->arguments, ALTERNATE_EXCHANGE);
    if (!alternate) {
        alternate = alternate_by_policy(&broker->config, request->exchange);
    }
    router_add(&broker->router, (Exchange){.name = request->exchange,
                                           .alternate = alternate,
                                           .arguments = request->arguments,
                                           .type = type,
                                           .durable = request->durable,
                                           .auto_delete = request->auto_delete,
                                           .internal = request->internal});
    route_cache_clear(&broker->routes);
}

static void declare_exchange(Broker *broker, Channel *channel, const MethodArguments *request) {
    if (request->passive) {
        if (not_default_exchange(broker, channel, request->exchange)) {
            exchange_for_method(broker, channel, request->exchange);
        }
        return;
    }
    ExchangeType type = 0;
    while (type < EXCHANGE_TYPE_COUNT && strcmp(exchange_type_name(type), request->type) != 0) {
        type++;
    }
    const Exchange *exchange = router_find(&broker->router, request->exchange);
    if (type == EXCHANGE_TYPE_COUNT) {
        channel_fail(broker, channel, PRECONDITION_FAILED, "unknown exchange type '%s'",
                     request->type);
    } else if (!not_default_exchange(broker, channel, request->exchange)) {
        return;
    } else if (exchange) {
        redeclare_exchange(broker, channel, exchange, request);
    } else if (name_allowed(broker, channel, "exchange", request->exchange)) {
        create_exchange(broker, channel, request, type);
    }
}

void on_exchange_declare(Broker *broker, Channel *channel, const MethodArguments *request) {
    declare_exchange(broker, channel, request);
    output_send_ok(broker, channel, request, METHOD_EXCHANGE_DECLARE_OK, (OkReply){0});
}

/* Deleting an exchange that does not exist is no error. */
void on_exchange_delete(Broker *broker, Channel *channel, const MethodArguments *request) {
    const char *name = request->exchange;
    Exchange *exchange = router_find(&broker->router, name);
    if (!not_default_exchange(broker, channel, name)) {
        return;
    }
    if (starts_with(name, "amq.")) {
        channel_fail(broker, channel, ACCESS_REFUSED,
                     "deletion of system " EXCHANGE_NAME_FORMAT " not allowed", name);
    } else if (exchange && request->if_unused && exchange->bindings > 0) {
        channel_fail(broker, channel, PRECONDITION_FAILED, EXCHANGE_NAME_FORMAT " in use", name);
    } else if (exchange) {
        router_remove(&broker->router, exchange);
        route_cache_clear(&broker->routes);
    }
    output_send_ok(broker, channel, request, METHOD_EXCHANGE_DELETE_OK, (OkReply){0});
}

static void fail_as_locked(Broker *broker, Channel *channel, const Queue *queue) {
    channel_fail(broker, channel, RESOURCE_LOCKED,
                 "cannot obtain exclusive access to locked " QUEUE_NAME_FORMAT
                 ". It could be originally "
                 "declared on another connection or the exclusive property value does not match "
                 "that of the original declaration.",
                 queue->name);
}

const char *queue_name_for_method(Broker *broker, Channel *channel, const char *name) {
    if (*name == '\0' && !channel->last_declared) {
        channel_fail(broker, channel, NOT_FOUND, "no previously declared queue");
    }
    return *name ? name : channel->last_declared;
}

static Queue *accessible_queue(Broker *broker, Channel *channel, const char *name) {
    Queue *queue = queue_find(broker, name);
    if (!queue) {
        channel_fail(broker, channel, NOT_FOUND, "no " QUEUE_NAME_FORMAT, name);
    } else if (id_valid(queue->owner) && !id_equal(queue->owner, channel->connection)) {
        fail_as_locked(broker, channel, queue);
        return NULL;
    }
    return queue;
}

Queue *queue_for_method(Broker *broker, Channel *channel, const char *name) {
    name = queue_name_for_method(broker, channel, name);
    if (name && is_reply_address(name) && !broker->traits->replies_use_queue) {
        channel_fail(broker, channel, NOT_FOUND, "no " QUEUE_NAME_FORMAT, name);
        return NULL;
    }
    return name ? accessible_queue(broker, channel, name) : NULL;
}

static void send_declare_ok(Broker *broker, Channel *channel, const MethodArguments *request,
                            OkReply ok) {
    channel->last_declared = ok.name;
    output_send_ok(broker, channel, request, METHOD_QUEUE_DECLARE_OK, ok);
}

/* Declaring a classic queue again counts as using it, even if the declaration is passive. */
static void declared_again(Broker *broker, Channel *channel, Queue *queue,
                           const MethodArguments *request) {
    const uint32_t consumers = queue_declared_consumers(queue);
    send_declare_ok(broker, channel, request,
                    (OkReply){queue->name, queue->backlog.count, consumers});
    if (queue->type == QUEUE_CLASSIC) {
        queue_mark_used(broker, queue);
    }
}

static void redeclare_queue(Broker *broker, Channel *channel, Queue *queue,
                            const MethodArguments *request, ConnectionId owner) {
    if (!id_equal(queue->owner, owner)) {
        fail_as_locked(broker, channel, queue);
        return;
    }
    const char *name = queue->name;
    Text why = {0};
    (void)(flag_equivalent("queue", name, "durable", queue->durable, request->durable, &why) &&
           flag_equivalent("queue", name, "auto_delete", queue->auto_delete, request->auto_delete,
                           &why) &&
           queue_arguments_equivalent(broker->config.version, queue->type, name, queue->arguments,
                                      request->arguments, &why));
    if (accept_if_no_error(broker, channel, &why)) {
        declared_again(broker, channel, queue, request);
    }
}

/* The property that keeps the queue from being a quorum queue, or NULL. */
static const char *invalid_for_quorum(const MethodArguments *request) {
    return request->auto_delete ? "auto-delete"
           : request->exclusive ? "exclusive-owner"
           : !request->durable  ? "non-durable"
                                : NULL;
}

static bool asks_for_quorum(const MethodArguments *request) {
    const char *named = table_string(request->arguments, key_as_argument(KEY_QUEUE_TYPE));
    return named && strcmp(named, queue_type_name(QUEUE_QUORUM)) == 0;
}

static void declare_new_queue(Broker *broker, Channel *channel, const MethodArguments *request,
                              ConnectionId owner) {
    const char *named = table_string(request->arguments, key_as_argument(KEY_QUEUE_TYPE));
    const bool quorum = asks_for_quorum(request);
    const QueueType type = quorum ? QUEUE_QUORUM : QUEUE_CLASSIC;
    Text why = {0};
    if (named && strcmp(named, queue_type_name(type)) != 0) {
        text_format(&why,
                    "invalid arg 'x-queue-type' for " QUEUE_NAME_FORMAT
                    ": \"unsupported queue type '%s'\"",
                    request->queue, named);
    } else if (queue_arguments_valid(broker->config.version, type, request->queue,
                                     request->arguments, &why) &&
               !request->durable && !request->exclusive && !broker->traits->transient_queues) {
        channel_fail(broker, channel, INTERNAL_ERROR,
                     "Feature `transient_nonexcl_queues` is deprecated.\nBy default, this feature "
                     "is not permitted anymore.\nThe feature will be removed from a future major "
                     "RabbitMQ version, regardless of the configuration; actual version to be "
                     "determined.\nTo continue using this feature when it is not permitted by "
                     "default, set the following parameter in your configuration");
        return;
    } else if (why.count == 0 && quorum && invalid_for_quorum(request)) {
        text_format(&why, "invalid property '%s' for " QUEUE_NAME_FORMAT,
                    invalid_for_quorum(request), request->queue);
    }
    if (accept_if_no_error(broker, channel, &why)) {
        queue_create(broker, request, type, owner);
        send_declare_ok(broker, channel, request, (OkReply){.name = request->queue});
        connection_at(broker, channel->connection)->owns_queues |= id_valid(owner);
    }
}

void on_queue_declare(Broker *broker, Channel *channel, const MethodArguments *request) {
    if (strcmp(request->queue, DIRECT_REPLY_TO) == 0) {
        send_declare_ok(broker, channel, request, (OkReply){request->queue, 0, 1});
        return;
    }
    if (request->passive || starts_with(request->queue, DIRECT_REPLY_TO)) {
        Queue *queue = accessible_queue(broker, channel, request->queue);
        if (queue) {
            declared_again(broker, channel, queue, request);
        }
        return;
    }
    if (!name_allowed(broker, channel, "queue", request->queue)) {
        return;
    }
    if (*request->queue == '\0' && asks_for_quorum(request)) {
        channel_fail(broker, channel, PRECONDITION_FAILED,
                     "Cannot declare a server-named queue for type rabbit_quorum_queue");
        return;
    }
    MethodArguments resolved = *request;
    resolved.queue = *request->queue ? request->queue : generate_name(broker, "amq.gen");
    resolved.durable = request->durable && !request->exclusive;
    const ConnectionId owner = request->exclusive ? channel->connection : NO_ID(ConnectionId);
    Queue *queue = queue_find(broker, resolved.queue);
    if (queue) {
        redeclare_queue(broker, channel, queue, &resolved, owner);
    } else {
        declare_new_queue(broker, channel, &resolved, owner);
    }
}

void on_queue_purge(Broker *broker, Channel *channel, const MethodArguments *request) {
    Queue *queue = queue_for_method(broker, channel, request->queue);
    if (queue) {
        output_send_ok(broker, channel, request, METHOD_QUEUE_PURGE_OK,
                       (OkReply){.message_count = (uint32_t)queue_length(queue)});
        queue_drop_waiting(broker, queue, REASON_PURGED);
        queue->operations->refresh(broker, queue);
    }
}

static bool may_delete(Broker *broker, Channel *channel, const Queue *queue,
                       const MethodArguments *request) {
    if (queue->type == QUEUE_QUORUM && (request->if_unused || request->if_empty)) {
        channel_fail(broker, channel, NOT_IMPLEMENTED,
                     "cannot delete " QUEUE_NAME_FORMAT ". queue.delete operations with %s flag "
                     "set are not supported by quorum queues",
                     queue->name, request->if_unused ? "if-unused" : "if-empty");
    } else if (request->if_empty && queue->backlog.count > 0) {
        channel_fail(broker, channel, PRECONDITION_FAILED, QUEUE_NAME_FORMAT " not empty",
                     queue->name);
    } else if (request->if_unused && queue_live_consumers(queue) > 0) {
        channel_fail(broker, channel, PRECONDITION_FAILED, QUEUE_NAME_FORMAT " in use",
                     queue->name);
    }
    return channel->state == CHANNEL_OPEN;
}

/* Deleting a queue that does not exist is no error. A reply address cannot be deleted. */
void on_queue_delete(Broker *broker, Channel *channel, const MethodArguments *request) {
    const char *name = queue_name_for_method(broker, channel, request->queue);
    Queue *queue = name && !is_reply_address(name) && queue_find(broker, name)
                       ? queue_for_method(broker, channel, name)
                       : NULL;
    if (queue && !may_delete(broker, channel, queue, request)) {
        return;
    }
    output_send_ok(broker, channel, request, METHOD_QUEUE_DELETE_OK,
                   (OkReply){.message_count = queue ? queue->backlog.count : 0});
    if (queue) {
        queue_delete(broker, queue, REASON_QUEUE_DELETED);
    }
}
