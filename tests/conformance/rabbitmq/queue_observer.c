#include "conformance/rabbitmq/queue_observer.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "conformance/rabbitmq/rabbit_node.h"

static const char MARKER_QUEUE[] = "observer.marker";

typedef struct {
    const char *name;
    bool is_queue;
    bool missing; /* known not to exist, until it is declared again */
} Declared;

struct Observer {
    Address address;
    amqp_connection_state_t connection;
    ARRAY(Declared) declared;
    bool has_quorum_queues;
    bool confirming;
};

static const amqp_channel_t ASKING = 1;
static const amqp_channel_t MARKING = 2;

void observer_reconnect(Observer *observer) {
    if (observer->connection) {
        codec_reset(observer->connection);
    }
    observer->connection = codec_connect(observer->address, 0);
    if (!observer->connection) {
        (void)fprintf(stderr, "cannot connect to vhost %s\n", observer->address.vhost);
        sleep_for(5 * SECOND); /* if the program is being interrupted, it is clearing up */
        exit(2);
    }
    amqp_channel_open(observer->connection, ASKING);
    observer->confirming = false;
}

Observer *observer_open(Address address) {
    Observer *observer = memory_new(sizeof *observer);
    observer->address = address;
    observer_reconnect(observer);
    return observer;
}

/* 0 if the last request was answered; otherwise the code, and the channel is open again. */
static int last_error(Observer *observer) {
    const amqp_rpc_reply_t reply = amqp_get_rpc_reply(observer->connection);
    if (reply.reply_type == AMQP_RESPONSE_NORMAL) {
        return 0;
    }
    if (reply.reply_type != AMQP_RESPONSE_SERVER_EXCEPTION ||
        reply.reply.id != AMQP_CHANNEL_CLOSE_METHOD) {
        observer_reconnect(observer);
        return AMQP_INTERNAL_ERROR;
    }
    const int code = ((const amqp_channel_close_t *)reply.reply.decoded)->reply_code;
    codec_send(observer->connection, ASKING, &(Frame){.method = METHOD_CHANNEL_CLOSE_OK}, NULL);
    amqp_channel_open(observer->connection, ASKING);
    return code;
}

void observer_close(Observer *observer) {
    ARRAY_EACH (const Declared, declared, &observer->declared) {
        const amqp_bytes_t name = amqp_cstring_bytes(declared->name);
        if (declared->is_queue) {
            amqp_queue_delete(observer->connection, ASKING, name, false, false);
        } else {
            amqp_exchange_delete(observer->connection, ASKING, name, false);
        }
        last_error(observer);
    }
    codec_reset(observer->connection);
    array_free(&observer->declared);
    free(observer);
}

void observer_note(Observer *observer, const Frame *frame) {
    const bool is_queue = frame->method == METHOD_QUEUE_DECLARE;
    if (!is_queue && frame->method != METHOD_EXCHANGE_DECLARE) {
        return;
    }
    const char *name = is_queue ? frame->request->queue : frame->request->exchange;
    const char *type = table_string(frame->request->arguments, "x-queue-type");
    observer->has_quorum_queues |= type && strcmp(type, "quorum") == 0;
    ARRAY_EACH (Declared, declared, &observer->declared) {
        if (declared->is_queue == is_queue && strcmp(declared->name, name) == 0) {
            declared->missing = false;
            return;
        }
    }
    if (*name) {
        array_push(&observer->declared, (Declared){name, is_queue, false});
    }
}

static void begin_marking(Observer *observer) {
    amqp_table_entry_t arguments[] = {
        {amqp_cstring_bytes("x-queue-type"),
         {AMQP_FIELD_KIND_UTF8, {.bytes = amqp_cstring_bytes("quorum")}}},
        {amqp_cstring_bytes("x-max-length"), {AMQP_FIELD_KIND_I32, {.i32 = 0}}},
    };
    amqp_channel_open(observer->connection, MARKING);
    amqp_confirm_select(observer->connection, MARKING);
    amqp_queue_declare(observer->connection, MARKING, amqp_cstring_bytes(MARKER_QUEUE), false, true,
                       false, false, (amqp_table_t){COUNT_OF(arguments), arguments});
    observer->confirming = true;
}

void observer_await_log(Observer *observer) {
    if (!observer->has_quorum_queues) {
        return;
    }
    if (!observer->confirming) {
        begin_marking(observer);
    }
    amqp_basic_publish(observer->connection, MARKING, amqp_empty_bytes,
                       amqp_cstring_bytes(MARKER_QUEUE), false, false, NULL, amqp_empty_bytes);
    amqp_frame_t confirm;
    amqp_simple_wait_frame_noblock(observer->connection, &confirm, &(struct timeval){.tv_sec = 30});
}

Json observer_count(Observer *observer, Arena *arena) {
    Json *members = arena_new(arena, observer->declared.count * sizeof *members);
    uint32_t count = 0;
    ARRAY_EACH (Declared, queue, &observer->declared) {
        if (!queue->is_queue || queue->missing) {
            continue;
        }
        const amqp_queue_declare_ok_t *found =
            amqp_queue_declare(observer->connection, ASKING, amqp_cstring_bytes(queue->name), true,
                               false, false, false, amqp_empty_table);
        const Json fields[] = {
            json_keyed("consumers", json_number(found ? found->consumer_count : 0)),
            json_keyed("ready", json_number(found ? found->message_count : 0)),
        };
        const int error = last_error(observer);
        if (error == 0 || error == AMQP_RESOURCE_LOCKED) {
            members[count++] =
                json_keyed(queue->name, json_object(arena, fields, error ? 0 : COUNT_OF(fields)));
        }
        queue->missing = error == AMQP_NOT_FOUND;
    }
    amqp_maybe_release_buffers(observer->connection);
    return (Json){.kind = JSON_OBJECT, .children = {members, count}};
}
