/* Converting strings, tables and message properties between rabbitmq-c's types and the broker's. */
#pragma once

#include <amqp.h>

#include "broker/amqp/reply_code.h"

/* What is decoded is in the arena, and refers to nothing else. A zeroed decoder is ready. */
typedef struct {
    Arena arena;
    ReplyCode error_code;
    const char *error; /* about the first thing that cannot be accepted, or NULL */
} Decoder;

/* A short string of a method, which must be UTF-8. */
const char *decode_name(Decoder *decoder, amqp_bytes_t bytes);
Table decode_table(Decoder *decoder, amqp_table_t table);

/* Fills in all of the content but its address and body. The keys of the `CC` and `BCC` headers go
 * to `extra_keys`. `BCC` is taken out of the headers, unless it is not an array. */
void decode_properties(Decoder *decoder, const amqp_basic_properties_t *received, Content *out);

/* What these return is in the arena, and also refers to their arguments. */
amqp_table_t encode_table(Arena *arena, Table table);
amqp_basic_properties_t encode_properties(Arena *arena, const Content *content);

static inline amqp_bytes_t encode_bytes(Bytes bytes) {
    return (amqp_bytes_t){bytes.count, (void *)bytes.items};
}

static inline amqp_bytes_t encode_text(const char *text) {
    return encode_bytes(bytes_of(text));
}

/* The protocol writes the most significant byte first. */
uint64_t read_big_endian(const char *bytes, size_t size_bytes);
void write_big_endian(char *out, uint64_t number, size_t size_bytes);
