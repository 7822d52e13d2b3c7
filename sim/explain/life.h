/* One message's whole life, as the events that involve it. For its fate, see fate.h. */
#pragma once

#include "explain/sentence.h"

enum {
    MOST_LIFE_EVENTS = 500
};

typedef struct {
    EventNumber event;
    Micros at_us;
    Sentence sentence; /* of a fault that moves many messages, only this one's part */
} LifeEvent;

/* Zero it but for `message`. It owns its events. */
typedef struct {
    MessageId message;
    ARRAY(LifeEvent) events;
    uint64_t omitted; /* those after the first MOST_LIFE_EVENTS: a message may loop for ever */
    const Content *content; /* as the broker last had it, with `x-death`; NULL if it never did */
    Delivery delivery;      /* the latest to reach a client; its `delivery_tag` is 0 if none has */
} Life;

/* Give it the events of a run in order. It passes over those that do not involve the message. */
void life_add(Life *life, const World *world, const Record *records, uint32_t count);
void life_free(Life *life);
