#include "explain/message_timeline.h"

/* Whether a queue delivers, requeues or removes the message in this record. */
static bool moves_message(const EventRecord *record, MessageId message) {
    return record->kind == RECORD_NOTICE && id_equal(record->message, message) &&
           record->notice.kind > NOTICE_ENQUEUED && record->notice.kind <= NOTICE_DROPPED;
}

/* An event that moves this message but is about something else, such as the ack of another message,
 * is described only by that move. A crash or a burst of lost frames leaves out the other messages.
 */
static void select_records(EventRecords *out, MessageId message, const EventRecord *records,
                           uint32_t count) {
    const bool lead_has_message = id_valid(records->message) && records->kind != RECORD_FRAME_LOST;
    const bool lead_is_own = lead_has_message && id_equal(records->message, message);
    bool only_moves = false;
    for (uint32_t i = 0; !lead_is_own && i < count; i++) {
        only_moves |= moves_message(&records[i], message);
    }
    const bool whole = lead_has_message || records->kind == RECORD_BROKER_RECEIVED;
    for (const EventRecord *record = records; record < records + count; record++) {
        const bool own = id_equal(record->message, message);
        if (only_moves ? own && record->kind == RECORD_NOTICE
                       : whole || own || !id_valid(record->message)) {
            array_push(out, *record);
        }
    }
}

static void add_event(MessageTimeline *timeline, const World *world, const EventRecord *records,
                      uint32_t count) {
    EventRecords own = {0};
    select_records(&own, timeline->message, records, count);
    array_push(&timeline->events,
               (TimelineEvent){.event = records->event, .at_us = records->at_us});
    event_text_build(&array_last(&timeline->events)->sentence, world, own.items, own.count);
    array_free(&own);
}

/* A dead letter's headers change on the way, so keep the latest content. */
static void note_content(MessageTimeline *timeline, const World *world, const EventRecord *record) {
    if (record->kind == RECORD_NOTICE) {
        timeline->content = content_get(world_contents(world), record->notice.message.content);
    } else if (record_is_delivery(record)) {
        timeline->delivery = record->frame.delivery;
    }
}

void message_timeline_add(MessageTimeline *timeline, const World *world, const EventRecord *records,
                          uint32_t count) {
    if (!event_involves(timeline->message, records, count) || !event_visible(records, count)) {
        return;
    }
    for (const EventRecord *record = records; record < records + count; record++) {
        if (id_equal(record->message, timeline->message)) {
            note_content(timeline, world, record);
        }
    }
    if (timeline->events.count == MAX_TIMELINE_EVENTS) {
        timeline->omitted++;
    } else {
        add_event(timeline, world, records, count);
    }
}

void message_timeline_free(MessageTimeline *timeline) {
    ARRAY_EACH (TimelineEvent, event, &timeline->events) {
        event_text_free(&event->sentence);
    }
    array_free(&timeline->events);
}
