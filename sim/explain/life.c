#include "explain/life.h"

/* Of a crash, a restart or a burst of lost frames, the other messages' part is left out. A frame
 * or a step makes sense only with all that it did. */
static void tell_own_part(Life *life, const World *world, const Record *records, uint32_t count) {
    const bool whole = records->kind == RECORD_BROKER_RECEIVED ||
                       (id_valid(records->message) && records->kind != RECORD_FRAME_LOST);
    Records own = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (whole || !id_valid(records[i].message) || id_equal(records[i].message, life->message)) {
            array_push(&own, records[i]);
        }
    }
    array_push(&life->events, (LifeEvent){.event = records->event, .at_us = records->at_us});
    sentence_tell(&array_last(&life->events)->sentence, world, own.items, own.count);
    array_free(&own);
}

/* A dead letter's headers change on the way, so the latest sighting is the one to keep. */
static void note_content(Life *life, const World *world, const Record *record) {
    if (record->kind == RECORD_NOTICE) {
        life->content = content_get(world_contents(world), record->notice.message.content);
    } else if (record_is_delivery(record)) {
        life->delivery = record->frame.delivery;
    }
}

void life_add(Life *life, const World *world, const Record *records, uint32_t count) {
    if (!event_involves(life->message, records, count) || !event_visible(records, count)) {
        return;
    }
    for (const Record *record = records; record < records + count; record++) {
        if (id_equal(record->message, life->message)) {
            note_content(life, world, record);
        }
    }
    if (life->events.count == MOST_LIFE_EVENTS) {
        life->omitted++;
    } else {
        tell_own_part(life, world, records, count);
    }
}

void life_free(Life *life) {
    ARRAY_EACH (LifeEvent, event, &life->events) {
        sentence_free(&event->sentence);
    }
    array_free(&life->events);
}
