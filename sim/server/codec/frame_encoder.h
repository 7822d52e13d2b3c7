/* Writing the broker's methods and messages as bytes. */
#pragma once

#include "server/codec/field_codec.h"

enum {
    FRAME_HEADER_BYTES = 7, /* its type, its channel and the size of its payload */
    FRAME_OVERHEAD_BYTES = FRAME_HEADER_BYTES + 1,
    METHOD_ID_BYTES = 4,
    CONTENT_HEADER_BYTES = 12, /* the class, the weight and the size of the body */
};

/* Each of these appends whole frames to `out`. */
void write_raw_frame(Text *out, uint8_t type, uint16_t channel_number, Bytes payload);

/* `fields` is rabbitmq-c's struct for that method. */
void write_method(Text *out, uint16_t channel_number, amqp_method_number_t id, void *fields);

typedef struct {
    const ContentStore *contents;
    uint32_t frame_max_bytes;
    uint16_t channel_number;
    int64_t now_s; /* the `time` of an `x-death` entry that has none */
} FrameEncoding;

/* Writes a frame that the broker sends, with its content if it has any. */
void write_frame(Text *out, const FrameEncoding *encoding, const Frame *frame);
