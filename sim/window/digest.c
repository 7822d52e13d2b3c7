#include "window/digest.h"

#include "tutor/worker_log.h"

/* A talkative worker makes room at its own cost, so a silent one keeps its last words. */
static void drop_oldest_of(Digest *digest, ClientId client) {
    uint32_t index = 0;
    while (index < digest->log.count / 2 && !id_equal(digest->log.items[index].client, client)) {
        index++;
    }
    array_free(&digest->log.items[index].text);
    array_remove(&digest->log, index);
}

static void add_log_line(Digest *digest, const World *world, const Record *record) {
    LogLine line = {.event = record->event, .at_us = record->at_us, .client = record->client};
    if (!worker_log_line(world, record, &line.text, &line.tone)) {
        return;
    }
    if (digest->log.count == MOST_LOG_LINES) {
        drop_oldest_of(digest, line.client);
    }
    array_push(&digest->log, line);
}

static void read_event(Digest *digest, const World *world, RecordSlice records) {
    sequence_add(&digest->sequence, world, records.items, records.count);
    if (id_valid(digest->life.message)) {
        life_add(&digest->life, world, records.items, records.count);
    }
    ARRAY_EACH (const Record, record, &records) {
        add_log_line(digest, world, record);
    }
}

bool digest_read_some(Digest *digest, History *history, MessageId message, Budget *budget) {
    const World *world = history_world(history);
    if (digest->history != history || !id_equal(digest->life.message, message) ||
        digest->read > world_events(world)) {
        digest_free(digest);
        digest->history = history;
        digest->life.message = digest->sequence.message = message;
    }
    RecordSlice records;
    while (budget->events > 0 && digest->read < world_events(world) &&
           history_read_some(history, digest->read + 1, budget, &records)) {
        digest->read++;
        read_event(digest, world, records);
    }
    return digest->read == world_events(world);
}

void digest_free(Digest *digest) {
    sequence_free(&digest->sequence);
    life_free(&digest->life);
    ARRAY_EACH (LogLine, line, &digest->log) {
        array_free(&line->text);
    }
    array_free(&digest->log);
    *digest = (Digest){0};
}
