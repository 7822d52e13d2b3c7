/* The methods that make and remove bindings. Making one twice, or removing one that does not exist,
 * is no error. */
#include "base/memory.h"
#include "broker/channel/channel.h"
#include "broker/methods/methods.h"
#include "broker/output.h"
#include "broker/queue/queue.h"
#include "broker/routing/route_cache.h"

static bool match_mode_valid(Broker *broker, Channel *channel, const Exchange *source,
                             Table arguments) {
    static const char *const MODES[] = {"all", "any", "all-with-x", "any-with-x"};
    const char *mode = table_string(arguments, "x-match");
    bool valid = source->type != EXCHANGE_HEADERS || !table_find(arguments, "x-match");
    for (size_t i = 0; mode && i < COUNT_OF(MODES); i++) {
        valid |= strcmp(mode, MODES[i]) == 0;
    }
    if (!valid) {
        channel_fail(broker, channel, PRECONDITION_FAILED,
                     "Invalid x-match field value <<\"%s\">>; expected all, any, all-with-x, or "
                     "any-with-x",
                     mode ? mode : "");
    }
    return valid;
}

static Binding binding_to_exchange(const Broker *broker, const Exchange *source,
                                   const Exchange *destination, const MethodArguments *request) {
    return (Binding){request->routing_key, request->arguments,
                     exchange_index(&broker->router, source),
                     exchange_index(&broker->router, destination), .to_exchange = true};
}

/* If the queue and the key are both empty, the key is the name of the queue as well. */
static Binding binding_to_queue(const Broker *broker, const Exchange *source, const Queue *queue,
                                const MethodArguments *request) {
    return (Binding){*request->queue || *request->routing_key ? request->routing_key : queue->name,
                     request->arguments, exchange_index(&broker->router, source), queue->id.index,
                     .to_exchange = false};
}

static bool neither_is_default(Broker *broker, Channel *channel, const MethodArguments *request) {
    return not_default_exchange(broker, channel, request->destination) &&
           not_default_exchange(broker, channel, request->exchange);
}

void on_exchange_bind(Broker *broker, Channel *channel, const MethodArguments *request) {
    const Exchange *source = neither_is_default(broker, channel, request)
                                 ? exchange_for_method(broker, channel, request->exchange)
                                 : NULL;
    const Exchange *destination =
        source ? exchange_for_method(broker, channel, request->destination) : NULL;
    if (destination && match_mode_valid(broker, channel, source, request->arguments)) {
        router_bind(&broker->router, binding_to_exchange(broker, source, destination, request));
        route_cache_clear(&broker->routes);
        output_send_ok(broker, channel, request, METHOD_EXCHANGE_BIND_OK, (OkReply){0});
    }
}

void on_exchange_unbind(Broker *broker, Channel *channel, const MethodArguments *request) {
    const Exchange *source = router_find(&broker->router, request->exchange);
    const Exchange *destination = router_find(&broker->router, request->destination);
    if (neither_is_default(broker, channel, request) && source && destination) {
        router_unbind_one(&broker->router,
                          binding_to_exchange(broker, source, destination, request));
        route_cache_clear(&broker->routes);
    }
    output_send_ok(broker, channel, request, METHOD_EXCHANGE_UNBIND_OK, (OkReply){0});
}

void on_queue_bind(Broker *broker, Channel *channel, const MethodArguments *request) {
    const Exchange *source = queue_name_for_method(broker, channel, request->queue) &&
                                     not_default_exchange(broker, channel, request->exchange)
                                 ? exchange_for_method(broker, channel, request->exchange)
                                 : NULL;
    const Queue *queue = source ? queue_for_method(broker, channel, request->queue) : NULL;
    if (queue && match_mode_valid(broker, channel, source, request->arguments)) {
        router_bind(&broker->router, binding_to_queue(broker, source, queue, request));
        route_cache_clear(&broker->routes);
        output_send_ok(broker, channel, request, METHOD_QUEUE_BIND_OK, (OkReply){0});
    }
}

/* Another connection's exclusive queue is an error only if the binding exists. */
void on_queue_unbind(Broker *broker, Channel *channel, const MethodArguments *request) {
    const char *name = queue_name_for_method(broker, channel, request->queue);
    if (!name || !not_default_exchange(broker, channel, request->exchange)) {
        return;
    }
    const Exchange *source = router_find(&broker->router, request->exchange);
    const Queue *queue = queue_find(broker, name);
    if (source && queue) {
        const Binding binding = binding_to_queue(broker, source, queue, request);
        if (router_has_binding(&broker->router, binding) &&
            queue_for_method(broker, channel, name)) {
            router_unbind_one(&broker->router, binding);
            route_cache_clear(&broker->routes);
        }
    }
    output_send_ok(broker, channel, request, METHOD_QUEUE_UNBIND_OK, (OkReply){0});
}
