#include "window/playback/run_summary.h"

#include "tutor/text/worker_log.h"

/* A worker that logs a lot loses its own oldest lines, so a silent one keeps its last lines. */
static void drop_oldest_of(RunSummary *summary, ClientId client) {
    uint32_t index = 0;
    while (index < summary->log.count / 2 && !id_equal(summary->log.items[index].client, client)) {
        index++;
    }
    array_free(&summary->log.items[index].text);
    array_remove(&summary->log, index);
}

static void add_log_line(RunSummary *summary, const World *world, const EventRecord *record) {
    WorkerLogLine line = {.event = record->event, .at_us = record->at_us, .client = record->client};
    if (!worker_log_line(world, record, &line.text, &line.tone)) {
        return;
    }
    if (summary->log.count == MAX_LOG_LINES) {
        drop_oldest_of(summary, line.client);
    }
    array_push(&summary->log, line);
}

static void read_event(RunSummary *summary, const World *world, RecordSlice records) {
    sequence_diagram_add(&summary->sequence, world, records.items, records.count);
    if (id_valid(summary->life.message)) {
        message_timeline_add(&summary->life, world, records.items, records.count);
    }
    ARRAY_EACH (const EventRecord, record, &records) {
        add_log_line(summary, world, record);
    }
}

bool run_summary_read_some(RunSummary *summary, History *history, MessageId message,
                           Budget *budget) {
    const World *world = history_world(history);
    if (summary->history != history || !id_equal(summary->life.message, message) ||
        summary->read > world_events(world)) {
        run_summary_free(summary);
        summary->history = history;
        summary->life.message = summary->sequence.message = message;
    }
    RecordSlice records;
    while (budget->events > 0 && summary->read < world_events(world) &&
           history_read_some(history, summary->read + 1, budget, &records)) {
        summary->read++;
        read_event(summary, world, records);
    }
    return summary->read == world_events(world);
}

void run_summary_free(RunSummary *summary) {
    sequence_diagram_free(&summary->sequence);
    message_timeline_free(&summary->life);
    ARRAY_EACH (WorkerLogLine, line, &summary->log) {
        array_free(&line->text);
    }
    array_free(&summary->log);
    *summary = (RunSummary){0};
}
