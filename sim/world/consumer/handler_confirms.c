#include "world/state.h"

void confirms_publish(World *world, Client *client, Publish publish, HandlerId handler) {
    HandlerConfirms *confirms = &client->consumer.confirms;
    client_publish(world, client, publish);
    if (confirms->selected) {
        ring_push(&confirms->publishes.list, (PendingPublish){publish, .handler = handler.index});
    }
}

void confirms_await(World *world, RunningHandler run) {
    static const MethodArguments SELECT = {0};
    HandlerConfirms *confirms = &run.client->consumer.confirms;
    Handler *handler = run.handler;
    if (!confirms->selected) {
        confirms->selected = true;
        client_send(world, run.client,
                    (Frame){.method = METHOD_CONFIRM_SELECT, .request = &SELECT});
    }
    handler->state = HANDLER_CONFIRMING;
    handler->first_publish = pending_last(&confirms->publishes) + 1;
    handler->unconfirmed = handler->size;
    start_timer(world, handler_timer(handler), handler->deadline_us);
}

/* The handler that sent a publish may have stopped waiting, or its slot may have been used again.
 */
static Handler *waiting_handler(const World *world, const Client *client, uint64_t sequence) {
    const HandlerId id = {pending_find(&client->consumer.confirms.publishes, sequence)->handler};
    Handler *handler = id_valid(id) ? handler_at(world, id) : NULL;
    return handler && handler->state == HANDLER_CONFIRMING &&
                   id_equal(handler->client, client->id) &&
                   sequence - handler->first_publish < handler->size
               ? handler
               : NULL;
}

/* ERROR_PLAIN stands for a confirm. The first failure ends the wait of a whole batch. */
static void answer_up_to(World *world, Client *client, uint64_t first, uint64_t last,
                         ErrorKind error) {
    PendingPublishes *publishes = &client->consumer.confirms.publishes;
    for (uint64_t sequence = first; sequence <= last; sequence++) {
        PendingPublish *pending = pending_find(publishes, sequence);
        if (!pending || pending->answered) {
            continue;
        }
        pending->answered = true;
        Handler *handler = waiting_handler(world, client, sequence);
        if (handler && (--handler->unconfirmed == 0 || error != ERROR_PLAIN)) {
            handler->state = HANDLER_ANSWERED;
            handler->publish_error = (uint8_t)error;
            set_timer(world, handler_timer(handler), DUE_AT_ONCE);
        }
    }
    pending_drop_answered(publishes);
}

/* The broker confirms an unroutable message directly after it has returned it. */
void confirms_receive(World *world, Client *client, const Frame *frame) {
    HandlerConfirms *confirms = &client->consumer.confirms;
    if (frame->method == METHOD_BASIC_RETURN) {
        confirms->returned = confirms->publishes.list.count > 0;
    } else if (frame->method == METHOD_BASIC_ACK || frame->method == METHOD_BASIC_NACK) {
        const uint64_t last = frame->settlement.delivery_tag;
        answer_up_to(world, client,
                     frame->settlement.multiple ? confirms->publishes.forgotten + 1 : last, last,
                     frame->method == METHOD_BASIC_NACK ? ERROR_NACKED
                     : confirms->returned               ? ERROR_RETURNED
                                                        : ERROR_PLAIN);
        confirms->returned = false;
    }
}

void confirms_lose_channel(World *world, Client *client) {
    HandlerConfirms *confirms = &client->consumer.confirms;
    answer_up_to(world, client, confirms->publishes.forgotten + 1,
                 pending_last(&confirms->publishes), ERROR_NO_CONFIRM);
    ring_free(&confirms->publishes.list);
    *confirms = (HandlerConfirms){0};
}
