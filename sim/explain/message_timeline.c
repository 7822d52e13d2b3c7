#include "explain/message_timeline.h"

/* Of a crash, a restart or a burst of lost frames, the other messages' part is left out. A frame
 * or a step makes sense only with all that it did. */
static void tell_own_part(MessageTimeline *life, const World *world, const EventRecord *records,
                          uint32_t count) {
    const bool whole = records->kind == RECORD_BROKER_RECEIVED ||
                       (id_valid(records->message) && records->kind != RECORD_FRAME_LOST);
    EventRecords own = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (whole || !id_valid(records[i].message) || id_equal(records[i].message, life->message)) {
            array_push(&own, records[i]);
        }
    }
    array_push(&life->events, (TimelineEvent){.event = records->event, .at_us = records->at_us});
    event_text_build(&array_last(&life->events)->sentence, world, own.items, own.count);
    array_free(&own);
}

/* A dead letter's headers change on the way, so the latest sighting is the one to keep. */
static void note_content(MessageTimeline *life, const World *world, const EventRecord *record) {
    if (record->kind == RECORD_NOTICE) {
        life->content = content_get(world_contents(world), record->notice.message.content);
    } else if (record_is_delivery(record)) {
        life->delivery = record->frame.delivery;
    }
}

void message_timeline_add(MessageTimeline *life, const World *world, const EventRecord *records,
                          uint32_t count) {
    if (!event_involves(life->message, records, count) || !event_visible(records, count)) {
        return;
    }
    for (const EventRecord *record = records; record < records + count; record++) {
        if (id_equal(record->message, life->message)) {
            note_content(life, world, record);
        }
    }
    if (life->events.count == MAX_TIMELINE_EVENTS) {
        life->omitted++;
    } else {
        tell_own_part(life, world, records, count);
    }
}

void message_timeline_free(MessageTimeline *life) {
    ARRAY_EACH (TimelineEvent, event, &life->events) {
        event_text_free(&event->sentence);
    }
    array_free(&life->events);
}
