#include "scene/activity/outside_world.h"

#include <math.h>
#include <string.h>

#include "base/min_max.h"
#include "scene/chips/message_chip.h"

#define CARD_GAP 8.0F
#define LEAST_CARD 44.0F
#define HEADER_HEIGHT 24.0F
#define ROW_HEIGHT 25.0F
#define TOKEN_SIZE 22.0F
#define TIMES_WIDTH 50.0F /* for "twice" */

enum {
    MAX_MESSAGES_SCANNED = 2000, /* for earlier harm; the counts cover all messages */
    MAX_CANDIDATES = 4 * MAX_OUTSIDE_ITEMS,
};

typedef struct {
    OutsideItem items[MAX_CANDIDATES];
    uint32_t count;
} Candidates;

static bool uses_table(const Step *step) {
    return step->kind == STEP_RECORD ||
           (step->kind == STEP_IF && (step->branch.test.recorded != OPTIONAL_UNSET ||
                                      step->branch.test.claim != OPTIONAL_UNSET));
}

static bool has_table(const Scenario *scenario) {
    ARRAY_EACH (const ConsumerSpec, spec, &scenario->consumers) {
        if (consumer_any_step(spec, uses_table)) {
            return true;
        }
    }
    return false;
}

static bool has_outbox(const Scenario *scenario) {
    ARRAY_EACH (const PublisherSpec, spec, &scenario->publishers) {
        if (spec->outbox) {
            return true;
        }
    }
    return false;
}

static float table_count(const Scenario *scenario) {
    return (float)(has_table(scenario) + has_outbox(scenario));
}

SizeRange outside_height(const Scenario *scenario) {
    const float effects = (float)scenario->effects.count;
    const float others = table_count(scenario) + 1;
    return (SizeRange){(effects + others) * (LEAST_CARD + CARD_GAP) - CARD_GAP,
                       effects * (70 + ROW_HEIGHT * (float)CLAMP(scenario->message_count, 4, 10)) +
                           others * 90};
}

/* Returns the message's item, new or old; NULL if there is no room for a new one. */
static OutsideItem *add_candidate(Candidates *list, MessageId message) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (id_equal(list->items[i].message, message)) {
            return &list->items[i];
        }
    }
    if (list->count == MAX_CANDIDATES) {
        return NULL;
    }
    list->items[list->count] = (OutsideItem){.message = message};
    return &list->items[list->count++];
}

static bool is_among_latest(const LatestIds *latest, MessageId message) {
    for (uint32_t i = 0; i < latest_ids_kept(latest); i++) {
        if (id_equal(latest_ids_at(latest, i).message, message)) {
            return true;
        }
    }
    return false;
}

/* Moves the last item up, to before the first of a later message. */
static void sort_in_last(Candidates *list) {
    const OutsideItem last = list->items[list->count - 1];
    uint32_t place = 0;
    while (list->items[place].message.index < last.message.index) {
        place++;
    }
    memmove(&list->items[place + 1], &list->items[place], (list->count - 1 - place) * sizeof last);
    list->items[place] = last;
}

/* Earlier repeats, and then the latest applications. A message that never gets its effect stands
 * where its turn would have been. */
static void gather_effect(Candidates *list, const World *world, EffectId effect) {
    const EffectView view = world_effect(world, effect);
    const uint32_t scanned = MIN(world_message_count(world), MAX_MESSAGES_SCANNED);
    for (MessageId id = {0};
         id.index < scanned && list->count < MIN(view.repeated, MAX_OUTSIDE_ITEMS); id.index++) {
        if (world_effect_count(world, effect, id) > 1 && !is_among_latest(view.latest, id)) {
            add_candidate(list, id);
        }
    }
    for (uint32_t i = 0; i < latest_ids_kept(view.latest); i++) {
        const LatestId latest = latest_ids_at(view.latest, i);
        OutsideItem *item = add_candidate(list, latest.message);
        item->ignored += latest.ignored;
        item->out_of_order |= latest.out_of_order;
    }
    const uint32_t end = list->count + MIN(view.lost, MAX_OUTSIDE_ITEMS);
    for (MessageId id = {0}; id.index < scanned && list->count < end; id.index++) {
        if (world_effect_lost(world, effect, id) && add_candidate(list, id)) {
            sort_in_last(list);
        }
    }
    for (uint32_t i = 0; i < list->count; i++) {
        list->items[i].times = world_effect_count(world, effect, list->items[i].message);
    }
}

static int importance(const OutsideItem *item, MessageId newest) {
    return (item->times != 1 ? 4 : 0) + (id_equal(item->message, newest) ? 3 : 0) +
           (item->ignored ? 2 : 0);
}

/* Leaves out the oldest of the least important, until the rest fit. */
static void keep_most_important(Candidates *list, uint32_t fitting, MessageId newest) {
    while (list->count > fitting) {
        OutsideItem *least = list->items;
        for (OutsideItem *item = least; item < list->items + list->count; item++) {
            const bool later_loss = item->times == 0 && least->times == 0;
            least =
                later_loss || importance(item, newest) < importance(least, newest) ? item : least;
        }
        list->count--;
        memmove(least, least + 1, (size_t)(list->items + list->count - least) * sizeof *least);
    }
}

static size_t longest_label(const Scenario *scenario, const Candidates *list) {
    size_t characters = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        characters =
            MAX(characters, strlen(message_chip_label(scenario, list->items[i].message).text));
    }
    return characters;
}

static void place_effect(OutsideCard *card, const World *world, Rect body) {
    const EffectView view = world_effect(world, card->effect);
    const uint32_t kept = latest_ids_kept(view.latest);
    Candidates list = {.count = 0};
    gather_effect(&list, world, card->effect);
    card->total = (uint64_t)view.once + view.repeated + view.lost;
    const bool all_fit = (float)card->total * ROW_HEIGHT <= body.h && !view.pending;
    card->footer = cut_bottom(&body, all_fit ? 0 : fminf(body.h > 150 ? 36 : 18, body.h));
    keep_most_important(&list, MIN((uint32_t)(body.h / ROW_HEIGHT), MAX_OUTSIDE_ITEMS),
                        kept ? latest_ids_at(view.latest, kept - 1).message : NO_ID(MessageId));
    const float each = body.h / (float)MAX(card->total + MIN(view.pending, 1), 1);
    const float height = each >= TALL_EFFECT_ROW ? fminf(each, 66) : CLAMP(each, ROW_HEIGHT, 36);
    const Scenario *scenario = world_scenario(world);
    const float digits = (float)longest_label(scenario, &list);
    const float name_width = 6.9F * ((float)strlen(scenario->words.message) + 1 + digits) + 4;
    const bool numbered = name_width + 2 * TOKEN_SIZE + TIMES_WIDTH > body.w;
    const float number_width = fmaxf(7.2F * (digits + 1) + 3, body.w > 150 ? 40 : 30);
    for (; card->count < list.count; card->count++) {
        card->items[card->count] = list.items[card->count];
        card->items[card->count].numbered = numbered;
        card->items[card->count].name_width = numbered ? number_width : name_width;
        card->items[card->count].rect = rect_inset(cut_top(&body, floorf(height)), -6, 0);
    }
}

/* One row with the latest of the messages that fit. */
static void place_tokens(OutsideCard *card, const Scenario *scenario, const Candidates *list,
                         Rect *body) {
    if (body->h < TOKEN_SIZE || !list->count) {
        return;
    }
    cut_top(body, fminf(body->h - TOKEN_SIZE, 4));
    Rect row = cut_top(body, TOKEN_SIZE);
    const float width = chip_width(TOKEN_SIZE, longest_label(scenario, list));
    const uint32_t fitting = MIN((uint32_t)((row.w + 4) / (width + 4)), list->count);
    for (; card->count < fitting; card->count++) {
        card->items[card->count] = list->items[list->count - fitting + card->count];
        card->items[card->count].rect = cut_left(&row, width);
        cut_left(&row, 4);
    }
    cut_top(body, fminf(4, body->h));
}

/* Returns how many rows the outboxes of all relays have. */
static uint64_t gather_rows(Candidates *list, const World *world) {
    uint64_t total = 0;
    for (PublisherId relay = {0}; relay.index < world_scenario(world)->publishers.count;
         relay.index++) {
        MessageId rows[MAX_OUTSIDE_ITEMS];
        const uint32_t count = world_outbox_messages(world, relay, rows, MAX_OUTSIDE_ITEMS);
        for (uint32_t i = 0; i < count; i++) {
            add_candidate(list, rows[i]);
        }
        total += world_outbox_rows(world, relay);
    }
    return total;
}

static void place_list(OutsideCard *card, const World *world, Rect body) {
    Candidates list = {.count = 0};
    if (card->kind == OUTSIDE_RECORDED_IDS) {
        const LatestIds *latest = world_recorded_ids(world);
        for (uint32_t i = 0; i < latest_ids_kept(latest); i++) {
            add_candidate(&list, latest_ids_at(latest, i).message);
        }
        card->total = latest->count;
    } else if (card->kind == OUTSIDE_OUTBOX) {
        card->total = gather_rows(&list, world);
    } else {
        LostCopy lost[MAX_OUTSIDE_ITEMS];
        for (uint32_t i = world_lost_copies(world, lost, MAX_OUTSIDE_ITEMS); i > 0; i--) {
            add_candidate(&list, lost[i - 1].message);
        }
        card->total = world_lost_copy_count(world);
    }
    place_tokens(card, world_scenario(world), &list, &body);
    card->footer = body;
}

static void add_card(OutsideCards *cards, const World *world, OutsideKind kind, Rect rect) {
    Rect body = rect_inset(rect, 12, rect.h > 150 ? 9.0F : rect.h > 60 ? 5.0F : 1.0F);
    OutsideCard card = {.kind = kind, .world = world, .effect = {cards->count}, .rect = rect};
    card.header = cut_top(&body, rect.h > 150 ? HEADER_HEIGHT + 6 : HEADER_HEIGHT);
    if (kind == OUTSIDE_EFFECT && world_outage(world, card.effect).kind != OUTAGE_NONE) {
        card.outage = rect_inset(cut_top(&body, fminf(body.h, 26)), -6, 0);
        cut_top(&body, fminf(body.h, 4));
    }
    (kind == OUTSIDE_EFFECT ? place_effect : place_list)(&card, world, body);
    array_push(cards, card);
}

void outside_place(OutsideCards *cards, const World *world, Rect rect) {
    const Scenario *scenario = world_scenario(world);
    const float effects = (float)scenario->effects.count;
    const float table = table_count(scenario);
    const float losses = world_lost_copy_count(world) > 0 || effects + table == 0 ? 1 : 0;
    cards->count = 0;
    if (rect.w <= 0) {
        return;
    }
    /* Each card has its least height, and an effect gets the largest share of what is left. */
    const float spare = rect.h + CARD_GAP - (effects + table + losses) * (LEAST_CARD + CARD_GAP);
    const float share = spare / (3 * effects + table + 2 * losses);
    const float table_height = floorf(fminf(LEAST_CARD + share, 72));
    const float loss_height =
        floorf(fminf(LEAST_CARD + (table == 0 && effects == 1 ? spare * 0.65F : 2 * share),
                     effects > 0 ? 96 : 104));
    const float taken = table * (table_height + CARD_GAP) + losses * (loss_height + CARD_GAP);
    const float each = floorf((rect.h + CARD_GAP - taken) / fmaxf(effects, 1) - CARD_GAP);
    while (cards->count < scenario->effects.count) {
        add_card(cards, world, OUTSIDE_EFFECT, cut_top(&rect, each));
        cut_top(&rect, CARD_GAP);
    }
    if (has_table(scenario)) {
        add_card(cards, world, OUTSIDE_RECORDED_IDS, cut_top(&rect, table_height));
        cut_top(&rect, CARD_GAP);
    }
    if (has_outbox(scenario)) {
        add_card(cards, world, OUTSIDE_OUTBOX, cut_top(&rect, table_height));
        cut_top(&rect, CARD_GAP);
    }
    if (losses > 0) {
        add_card(cards, world, OUTSIDE_LOST, cut_top(&rect, loss_height));
    }
}

/* An effect with an outbox also writes a row, unless it was a repeat that did nothing. */
static bool lands_on(const OutsideCard *card, const StepRecord *record) {
    const Step *step = record->step;
    if (step->kind != STEP_EFFECT) {
        return card->kind == OUTSIDE_RECORDED_IDS;
    }
    if (card->kind == OUTSIDE_OUTBOX) {
        return step->effect.outbox && record->outcome != OUTCOME_EFFECT_SKIPPED;
    }
    return card->kind == OUTSIDE_EFFECT && id_equal(card->effect, step->effect.id);
}

static OutsideItem *item_of_step(OutsideCard *card, const EventRecord *record) {
    const uint32_t count = lands_on(card, &record->step) ? card->count : 0;
    for (OutsideItem *item = card->items; item < card->items + count; item++) {
        if (id_equal(item->message, record->message)) {
            return item;
        }
    }
    return NULL;
}

Rect outside_landing_place(OutsideCard *card, const EventRecord *record) {
    const OutsideItem *item = item_of_step(card, record);
    if (!item) {
        return (Rect){0};
    }
    return card->kind == OUTSIDE_EFFECT ? effect_token(item, item->times + item->ignored - 1)
                                        : item->rect;
}

void outside_hold_back(OutsideCard *card, const EventRecord *record, const World *before) {
    OutsideItem *item = item_of_step(card, record);
    if (!item) {
        return;
    }
    card->world = before;
    if (card->kind != OUTSIDE_EFFECT) {
        item->awaited =
            card->kind == OUTSIDE_OUTBOX || world_recorded_ids(before)->count < card->total;
    } else if (record->step.outcome == OUTCOME_EFFECT_SKIPPED) {
        item->ignored -= item->ignored > 0;
    } else {
        item->times -= item->times > 0;
        item->awaited = item->times == 0;
    }
}

/* The part of a row between the message's name and the word at its right. */
static Rect token_strip(const OutsideItem *row) {
    Rect strip = rect_inset(row->rect, 6, 2);
    if (row->rect.h >= TALL_EFFECT_ROW) {
        cut_top(&strip, fminf(row->rect.h * 0.4F, 24));
        strip.h = fminf(strip.h - 4, 30);
    } else {
        cut_left(&strip, row->name_width);
        /* Two tokens fit side by side. */
        const float size = CLAMP((strip.w - TIMES_WIDTH - 2) / 2, 18, 24);
        strip = rect_inset(strip, 0, fmaxf(strip.h - size, 2) / 2);
    }
    cut_right(&strip, TIMES_WIDTH);
    return strip;
}

uint32_t effect_tokens_fitting(const OutsideItem *row) {
    const Rect strip = token_strip(row);
    return 1 + (uint32_t)(fmaxf(strip.w - strip.h, 0) / (strip.h * 0.55F));
}

Rect effect_token(const OutsideItem *row, uint32_t index) {
    const Rect strip = token_strip(row);
    const uint32_t shown = CLAMP(row->times + row->ignored, 1, effect_tokens_fitting(row));
    const float step = fminf(strip.h + 4, (strip.w - strip.h) / (float)MAX(shown - 1, 1));
    return (Rect){strip.x + (float)MIN(index, shown - 1) * step, strip.y, strip.h, strip.h};
}
