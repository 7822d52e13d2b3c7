/* The cards of the outside world: one for each effect, the table of recorded ids, the outbox, and
 * the messages that were lost. */
#pragma once

#include "scene/layout/card_layout.h"

typedef enum {
    OUTSIDE_EFFECT,
    OUTSIDE_RECORDED_IDS,
    OUTSIDE_OUTBOX,
    OUTSIDE_LOST,
} OutsideKind;

/* One message on a card. On an effect's card it is a row, and on the others a token. */
typedef struct {
    MessageId message;
    uint32_t times;    /* that the effect was applied; 0 if it never will be */
    uint32_t ignored;  /* repeats that did nothing, among the latest */
    bool awaited;      /* its first effect, or its id, is still on the way */
    bool out_of_order; /* a later message had the effect first */
    bool numbered;     /* its row is low, and has room only for the number of its message */
    float name_width;  /* of a low row */
    Rect rect;
} OutsideItem;

enum {
    MAX_OUTSIDE_ITEMS = 16
};

typedef struct {
    OutsideKind kind;
    const World *world; /* borrowed; while an effect is on its way, it is the world before that */
    EffectId effect;
    Rect rect;
    Rect header;
    Rect outage; /* a banner; empty unless the effect has an outage */
    Rect footer;
    OutsideItem items[MAX_OUTSIDE_ITEMS]; /* in the order in which it happened */
    uint32_t count;
    uint64_t total; /* the items that there are, shown or not */
} OutsideCard;

typedef ARRAY(OutsideCard) OutsideCards;

/* A row that is this high has the message's name on a line of its own. */
#define TALL_EFFECT_ROW 50.0F

SizeRange outside_height(const Scenario *scenario);

/* Replaces the cards, which together fill `rect`. Where not all messages fit, those that came to
 * harm and the latest are shown. */
void outside_place(OutsideCards *cards, const World *world, Rect rect);

/* Where the effect or the id of that step record lands on the card; an empty rectangle if it does
 * not, or if its message is not shown. */
Rect outside_landing_place(OutsideCard *card, const EventRecord *record);

/* Takes that step's effect off the card, while it is on its way. Its row keeps its place. `before`
 * is the world without it. */
void outside_hold_back(OutsideCard *card, const EventRecord *record, const World *before);

/* The round token for one application in an effect's row, counted from 0. They overlap where the
 * row is short, and the last place stands for all later ones. */
Rect effect_token(const OutsideItem *row, uint32_t index);
uint32_t effect_tokens_fitting(const OutsideItem *row);
