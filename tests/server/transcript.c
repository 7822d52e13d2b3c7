#include "server/transcript.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

#include "base/memory.h"
#include "server/frame_text.h"

enum {
    CONNECTIONS = 26,
    HANDSHAKE_ANSWERS = 3,
    POLL_MS = 5,
    GIVE_UP_MS = 10000,
};

#define LOGIN                                                                                      \
    "connection.start-ok {\"mechanism\": \"PLAIN\", \"response\": \"%00guest%00guest\", "          \
    "\"properties\": {\"capabilities\": {\"consumer_cancel_notify\": \"t:1\"}}}"

typedef struct {
    int descriptor; /* 0 before its first line, and -1 after its end */
    Text input;
    ARRAY(uint16_t) channels; /* those that have had a line */
} TranscriptSocket;

typedef struct {
    const TranscriptBroker *broker;
    Arena arena;
    TranscriptSocket sockets[CONNECTIONS];
    ARRAY(const char *) heard; /* since the last line was sent */
    ARRAY(const char *) made_up_names;
    ARRAY(const char *) deletions;
} TranscriptPlayer;

static const char *replaced(Arena *arena, const char *text, const char *old, const char *new) {
    Text result = {0};
    for (const char *at = NULL; (at = strstr(text, old)); text = at + strlen(old)) {
        text_format(&result, "%.*s%s", (int)(at - text), text, new);
    }
    text_add(&result, text);
    return text_keep(arena, &result);
}

static const char *with_names(TranscriptPlayer *player, const char *line, bool real) {
    for (uint32_t i = player->made_up_names.count; i > 0; i--) {
        const char *name = player->made_up_names.items[i - 1];
        const char *mark = arena_format(&player->arena, "$%u", i);
        line = replaced(&player->arena, line, real ? mark : name, real ? name : mark);
    }
    return line;
}

static const char *without_made_up_names(TranscriptPlayer *player, const char *line) {
    static const char *const PREFIXES[] = {"\"amq.gen-", "\"amq.ctag-", "\"amq.rabbitmq.reply-to."};
    line = with_names(player, line, false);
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++) {
        const char *at = strstr(line, PREFIXES[i]);
        if (at) {
            array_push(&player->made_up_names,
                       arena_format(&player->arena, "%.*s", (int)strcspn(at + 1, "\""), at + 1));
        }
    }
    return with_names(player, line, false);
}

/* The lines of one step are sorted by connection and channel, which have no order between them. */
static void hear(TranscriptPlayer *player, uint32_t connection, uint16_t number, const char *text) {
    const char *line =
        arena_format(&player->arena, number == 1 ? "%c< " : "%c%u< ", 'a' + connection, number);
    line = arena_format(&player->arena, "%s%s", line, without_made_up_names(player, text));
    array_push(&player->heard, line);
    const char **at = array_last(&player->heard);
    for (; at > player->heard.items && strncmp(at[-1], line, 2) > 0; at--) {
        at[0] = at[-1];
    }
    *at = line;
}

static void read_socket(TranscriptPlayer *player, uint32_t connection) {
    TranscriptSocket *from = &player->sockets[connection];
    char bytes[1 << 16];
    const ssize_t count = recv(from->descriptor, bytes, sizeof bytes, 0);
    text_add_bytes(&from->input, bytes, count > 0 ? (size_t)count : 0);
    Text line = {0};
    uint16_t number = 0;
    for (uint32_t used = 0;
         (used = frames_to_text((Bytes){text_string(&from->input), from->input.count}, &number,
                                &line));
         text_clear(&line)) {
        hear(player, connection, number, text_string(&line));
        from->input.count -= used;
        memmove(from->input.items, from->input.items + used, from->input.count);
    }
    array_free(&line);
    if (count <= 0) {
        close(from->descriptor);
        from->descriptor = -1;
        hear(player, connection, 0, "end");
    }
}

static bool read_sockets(TranscriptPlayer *player, int wait_ms) {
    if (player->broker->run) {
        player->broker->run(player->broker->context);
    }
    struct pollfd waits[CONNECTIONS];
    for (uint32_t i = 0; i < CONNECTIONS; i++) {
        const int descriptor = player->sockets[i].descriptor;
        waits[i] = (struct pollfd){descriptor ? descriptor : -1, POLLIN, 0};
    }
    const bool any = poll(waits, CONNECTIONS, wait_ms) > 0;
    for (uint32_t i = 0; i < CONNECTIONS; i++) {
        if (waits[i].revents) {
            read_socket(player, i);
        }
    }
    return any;
}

static void await_lines(TranscriptPlayer *player, uint32_t count) {
    for (int waited_ms = 0; player->heard.count < count && waited_ms < GIVE_UP_MS;) {
        waited_ms += read_sockets(player, POLL_MS) ? 0 : POLL_MS;
    }
}

static void send_line(TranscriptPlayer *player, uint32_t connection, uint16_t number,
                      const char *text) {
    Text bytes = {0};
    frames_from_text(with_names(player, text, true), number, &bytes);
    send(player->sockets[connection].descriptor, bytes.items, bytes.count, MSG_NOSIGNAL);
    array_free(&bytes);
}

/* The answer is left out of the transcript. */
static void ask(TranscriptPlayer *player, uint32_t connection, uint16_t number, const char *text) {
    if (player->sockets[connection].descriptor > 0) {
        send_line(player, connection, number, text);
        await_lines(player, 1);
        player->heard.count = 0;
    }
}

int connect_to_loopback(uint16_t port) {
    const struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const int descriptor = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (connect(descriptor, (const struct sockaddr *)&address, sizeof address) != 0) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

void add_handshake(uint32_t heartbeat_s, Text *out) {
    Text tune = {0};
    text_format(
        &tune, "connection.tune-ok {\"channel_max\": 2047, \"frame_max\": 8192, \"heartbeat\": %u}",
        heartbeat_s);
    frames_from_text("bytes \"AMQP%00%00%09%01\"", 0, out);
    frames_from_text(LOGIN, 0, out);
    frames_from_text(text_string(&tune), 0, out);
    frames_from_text("connection.open {\"vhost\": \"/\"}", 0, out);
    array_free(&tune);
}

static void open_if_new(TranscriptPlayer *player, uint32_t connection, uint16_t number,
                        const char *text) {
    TranscriptSocket *to = &player->sockets[connection];
    const bool by_hand = starts_with(text, "bytes ") || starts_with(text, "channel.open");
    if (to->descriptor == 0) {
        to->descriptor = connect_to_loopback(player->broker->port);
        if (!starts_with(text, "bytes ") || number != 0) {
            Text bytes = {0};
            add_handshake(0, &bytes);
            send(to->descriptor, bytes.items, bytes.count, MSG_NOSIGNAL);
            array_free(&bytes);
            await_lines(player, HANDSHAKE_ANSWERS);
            player->heard.count = 0;
        }
    }
    ARRAY_EACH (const uint16_t, known, &to->channels) {
        number = *known == number ? 0 : number;
    }
    if (number != 0) {
        array_push(&to->channels, number);
        if (!by_hand) {
            ask(player, connection, number, "channel.open");
        }
    }
}

static void note_declaration(TranscriptPlayer *player, const char *text) {
    const int kind = (int)strcspn(text, ".");
    const char *start = arena_format(&player->arena, ".declare {\"%.*s\": \"", kind, text);
    const char *name = starts_with(text + kind, start) ? text + kind + strlen(start) : "\"";
    if (isalpha((uint8_t)*name) && !starts_with(name, "amq.")) {
        array_push(&player->deletions,
                   arena_format(&player->arena, "%.*s.delete {\"%.*s\": \"%.*s\"}", kind, text,
                                kind, text, (int)strcspn(name, "\""), name));
    }
}

/* `line` is a `>` line, and `answers` is how many lines follow it in the transcript. */
static void play_step(TranscriptPlayer *player, const char *line, uint32_t answers, Text *out) {
    const uint32_t connection = (uint32_t)(*line - 'a');
    const uint16_t number = line[1] == '>' ? 1 : (uint16_t)strtoul(line + 1, NULL, 10);
    const char *text = strchr(line, '>') + 2;
    open_if_new(player, connection, number, text);
    note_declaration(player, text);
    if (strcmp(text, "end") == 0) {
        close(player->sockets[connection].descriptor);
        player->sockets[connection].descriptor = -1;
    } else {
        send_line(player, connection, number, text);
    }
    await_lines(player, answers);
    while (read_sockets(player, (int)(player->broker->quiet_us / MILLISECOND))) {
    }
    ARRAY_EACH (const char *const, heard, &player->heard) {
        text_format(out, "%s\n", *heard);
    }
    player->heard.count = 0;
}

static void close_sockets(TranscriptPlayer *player) {
    for (TranscriptSocket *each = player->sockets; each < player->sockets + CONNECTIONS; each++) {
        if (each->descriptor > 0) {
            close(each->descriptor);
        }
        array_free(&each->input);
        array_free(&each->channels);
        each->descriptor = 0;
    }
}

static const char *next_line(const char *text) {
    text += strcspn(text, "\n");
    return text + (*text == '\n');
}

static bool has_direction(const char *line, char direction) {
    return islower((uint8_t)*line) && line[1 + strspn(line + 1, "0123456789")] == direction;
}

void transcript_play(const TranscriptBroker *broker, const char *transcript, Text *out) {
    TranscriptPlayer player = {.broker = broker};
    for (const char *at = transcript; *at; at = next_line(at)) {
        const char *line = arena_format(&player.arena, "%.*s", (int)strcspn(at, "\n"), at);
        uint32_t answers = 0;
        for (const char *next = next_line(at); has_direction(next, '<'); next = next_line(next)) {
            answers++;
        }
        if (!has_direction(line, '<')) {
            text_format(out, "%s\n", line);
        }
        if (has_direction(line, '>')) {
            play_step(&player, line, answers, out);
        }
    }
    close_sockets(&player);
    ARRAY_EACH (const char *const, deletion, &player.deletions) {
        const uint16_t number = (uint16_t)(deletion - player.deletions.items + 1);
        open_if_new(&player, 0, number, *deletion);
        ask(&player, 0, number, *deletion);
    }
    close_sockets(&player);
    array_free(&player.heard);
    array_free(&player.made_up_names);
    array_free(&player.deletions);
    arena_free(&player.arena);
}

/* A step reads, and the one after it writes the answers. */
static void run_acklab(void *standalone) {
    for (int step = 0; step < 3; step++) {
        standalone_step(standalone, 0, NULL);
    }
}

TranscriptBroker transcript_broker(Standalone *standalone) {
    return (TranscriptBroker){standalone_port(standalone), 0, run_acklab, standalone};
}

void transcript_play_on_acklab(const char *transcript, Text *out) {
    EventLoop *loop = event_loop_new(NULL);
    Standalone *standalone = standalone_open(
        loop, &(StandaloneOptions){.config = broker_defaults(VERSION_4_2, NULL)}, NULL);
    const TranscriptBroker broker = transcript_broker(standalone);
    transcript_play(&broker, transcript, out);
    standalone_close(standalone);
    event_loop_free(loop);
}

bool transcript_differs(const char *recorded, const char *played, Text *out) {
    for (uint32_t line = 1; *recorded || *played; line++) {
        const int length = (int)strcspn(recorded, "\n");
        if (strncmp(recorded, played, (size_t)length + 1) != 0) {
            text_format(out, "line %u:\n  recorded: %.*s\n  played:   %.*s\n", line, length,
                        recorded, (int)strcspn(played, "\n"), played);
            return true;
        }
        recorded = next_line(recorded);
        played = next_line(played);
    }
    return false;
}
