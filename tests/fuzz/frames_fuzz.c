/* Sends the input to a server through a socket. Another client must then still be served. */
#include <sys/socket.h>
#include <unistd.h>

#include "base/min_max.h"
#include "base/random.h"
#include "platform/file.h"
#include "server/codec/frame_encoder.h"
#include "server/frame_text.h"
#include "server/transcript.h"
#include "json/parse.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size_bytes, size_t most_bytes);

static Arena arena;
static ARRAY(const char *) lines; /* what the clients of the transcripts send */

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    (void)count, (void)arguments;
    Paths paths = {0};
    Text all = {0};
    folder_list(&arena, SOURCE_DIR "/tests/server/transcripts", &paths, NULL);
    ARRAY_EACH (const char *const, path, &paths) {
        file_read(*path, MAX_FILE_BYTES, &all, NULL);
    }
    for (char *line = strtok(text_keep(&arena, &all), "\n"); line; line = strtok(NULL, "\n")) {
        const char *text = line + strcspn(line, "<>#");
        if (*text == '>' && strcmp(text, "> end") != 0) {
            array_push(&lines, text + 2);
        }
    }
    return 0;
}

/* The size of the frame at the start, or of all the bytes if they begin with no whole frame. */
static uint32_t frame_bytes(Bytes bytes) {
    return bytes.count < FRAME_OVERHEAD_BYTES
               ? bytes.count
               : (uint32_t)MIN(bytes.count,
                               read_big_endian(bytes.items + 3, 4) + FRAME_OVERHEAD_BYTES);
}

static void add_changed_frame(Bytes frame, Text *out) {
    char payload[1024];
    const uint32_t size_bytes = MIN(frame.count - FRAME_OVERHEAD_BYTES, sizeof payload);
    memcpy(payload, frame.items + FRAME_HEADER_BYTES, size_bytes);
    const size_t changed_bytes = LLVMFuzzerMutate((uint8_t *)payload, size_bytes, sizeof payload);
    write_raw_frame(out, (uint8_t)*frame.items, (uint16_t)read_big_endian(frame.items + 1, 2),
                    (Bytes){payload, (uint32_t)changed_bytes});
}

/* Most changes add, remove or change one frame, so that the frames after it are still read. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size_bytes, size_t most_bytes, unsigned seed) {
    Rng rng = {seed, 0};
    const uint32_t choice = rng_below(&rng, 10);
    if (choice == 0) {
        return LLVMFuzzerMutate(data, size_bytes, most_bytes);
    }
    const uint32_t place = rng_below(&rng, 2 * (uint32_t)size_bytes + 1);
    Bytes rest = {(const char *)data, (uint32_t)size_bytes};
    while (rest.count > 0 && size_bytes - rest.count + frame_bytes(rest) <= place) {
        rest = (Bytes){rest.items + frame_bytes(rest), rest.count - frame_bytes(rest)};
    }
    Text out = {0};
    text_add_bytes(&out, (const char *)data, size_bytes - rest.count);
    const uint32_t replaced =
        choice < 6 && rest.count >= FRAME_OVERHEAD_BYTES ? frame_bytes(rest) : 0;
    if (replaced == 0) {
        const char *line = lines.items[rng_below(&rng, lines.count)];
        frames_from_text(line, starts_with(line, "connection.") ? 0 : 1 + seed % 2, &out);
    } else if (choice > 1) {
        add_changed_frame((Bytes){rest.items, replaced}, &out);
    }
    text_add_bytes(&out, rest.items + replaced, rest.count - replaced);
    size_bytes = MIN(out.count, most_bytes);
    memcpy(data, out.items, size_bytes);
    array_free(&out);
    return size_bytes;
}

/* An input that begins with a connection's method is read as a handshake. */
static void add_beginning(const uint8_t *data, size_t size_bytes, Text *out) {
    if (size_bytes > 8 && data[8] == AMQP_CONNECTION_CLASS) {
        frames_from_text("bytes \"AMQP%00%00%09%01\"", 0, out);
    } else if (size_bytes == 0 || *data != 'A') {
        add_handshake(0, out);
        frames_from_text("channel.open", 1, out);
        frames_from_text("channel.open", 2, out);
        frames_from_text("queue.declare {\"queue\": \"q\", \"durable\": true}", 1, out);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    static const char SERVED[] = "a> tx.select\na< tx.select-ok\n";
    EventLoop *loop = event_loop_new(NULL);
    Standalone *standalone = standalone_open(
        loop, &(StandaloneOptions){.config = broker_defaults(size_bytes % VERSION_COUNT, NULL)},
        NULL);
    const TranscriptBroker broker = transcript_broker(standalone);
    Text bytes = {0};
    add_beginning(data, size_bytes, &bytes);
    text_add_bytes(&bytes, (const char *)data, size_bytes);
    const int client = connect_to_loopback(broker.port);
    send(client, bytes.items, bytes.count, MSG_NOSIGNAL);
    broker.run(standalone);
    close(client);
    text_clear(&bytes);
    transcript_play(&broker, SERVED, &bytes);
    if (strcmp(text_string(&bytes), SERVED) != 0) {
        abort();
    }
    array_free(&bytes);
    standalone_close(standalone);
    event_loop_free(loop);
    return 0;
}
