#include "scene/layout/card_layout.h"

#include <math.h>

#include "base/min_max.h"

static const SizeRange HEIGHTS[NODE_KIND_COUNT][CARD_DETAIL_COUNT] = {
    [NODE_PUBLISHER] = {{76, 80}, {76, 76}, {54, 70}, {34, 34}},
    [NODE_EXCHANGE] = {{54, 58}, {54, 54}, {50, 50}, {32, 32}},
    [NODE_QUEUE] = {{276, 364}, {160, 236}, {92, 120}, {50, 50}},
    [NODE_CONSUMER] = {{176, 204}, {116, 160}, {60, 92}, {34, 34}},
    [NODE_CONSUMER_GROUP] = {{76, 76}, {72, 76}, {54, 72}, {34, 34}},
};

SizeRange card_height(const LayoutNode *node) {
    SizeRange height = HEIGHTS[node->kind][node->density];
    const float lines = (float)node->handler_lines;
    if (node->kind == NODE_CONSUMER && node->density == CARD_DETAIL_FULL) {
        height.least += fminf(lines, 3) * 16;
        height.most += fminf(lines, 3) * 32 + CLAMP(lines - 3, 0, 7) * 18;
    } else if (node->kind == NODE_CONSUMER && node->density == CARD_DETAIL_MEDIUM) {
        height.most += fminf(lines, 4) * 18;
    } else if (node->confirms && node->density < CARD_DETAIL_TINY) {
        height = (SizeRange){height.least + 18, height.most + 30};
    }
    return height;
}

static Rect row(Rect *column, float gap, float height) {
    cut_top(column, gap);
    return cut_top(column, floorf(height));
}

static QueueBar bar_under_label(Rect whole, float label_height) {
    QueueBar bar = {whole, .track = whole};
    bar.label = cut_top(&bar.track, label_height);
    return bar;
}

static QueueBar bar_beside_label(Rect whole, float label_width) {
    QueueBar bar = {whole, .track = whole};
    bar.label = cut_left(&bar.track, label_width);
    cut_left(&bar.track, fminf(6, bar.track.w));
    return bar;
}

QueueCard queue_card(const LayoutNode *node) {
    const bool full = node->density == CARD_DETAIL_FULL;
    Rect column = rect_inset(node->rect, full && node->rect.w > 260 ? 18 : 12, full ? 8 : 4);
    QueueCard card = {.header = row(&column, full ? 3 : 0, full ? 30 : 24)};
    if (full) {
        card.footer = cut_bottom(&column, 36);
        card.news = cut_bottom(&column, 28);
        const float each = (column.h - 12) / 2;
        card.ready = bar_under_label(row(&column, 2, each), each > 100 ? 40 : 32);
        card.unacked = bar_under_label(row(&column, 4, each), each > 100 ? 40 : 32);
    } else if (node->density == CARD_DETAIL_MEDIUM) {
        card.news = card.footer = cut_bottom(&column, node->rect.h > 180 ? 34 : 24);
        const float each = (column.h - 4) / 2;
        card.ready = bar_under_label(row(&column, 0, each), each > 64 ? 25 : 20);
        card.unacked = bar_under_label(row(&column, 1, each), each > 64 ? 25 : 20);
    } else if (node->density == CARD_DETAIL_SMALL) {
        const float each = (column.h - 8) / 2;
        const float label = CLAMP(column.w * 0.38F, 88, 108);
        /* With no consumer, nothing is expected under Unacked. */
        const float unacked = node->consumed ? each : 16;
        card.ready = bar_beside_label(row(&column, 1, fminf(2 * each - unacked, 56)), label);
        card.unacked = bar_beside_label(row(&column, 4, unacked), label);
    } else {
        Rect line = row(&column, 0, 16);
        const float half = line.w / 2 - 6;
        card.ready = bar_beside_label(cut_left(&line, half), fminf(half, 104));
        card.unacked = bar_beside_label(cut_right(&line, half), fminf(half, 104));
    }
    return card;
}

ConsumerCard consumer_card(const LayoutNode *node) {
    const bool full = node->density == CARD_DETAIL_FULL;
    Rect column = rect_inset(node->rect, node->rect.w > 200 ? 14 : 11, full ? 9 : 4);
    ConsumerCard card = {.header = row(&column, 1, full ? 28 : 24)};
    if (node->density <= CARD_DETAIL_MEDIUM) {
        card.slots = row(&column, full ? 8 : 5, full ? 54.0F : node->rect.h > 150 ? 42.0F : 30.0F);
        card.counts = row(&column, full ? 7 : 4, 18);
        card.body = row(&column, full ? 6 : 1, column.h - (full ? 6.0F : 2.0F));
    } else if (node->density == CARD_DETAIL_SMALL) {
        card.counts = cut_bottom(&column, node->rect.h >= 82 ? 18 : 0);
        card.slots = row(&column, 3, fminf(column.h - 5, 32));
        if (card.counts.h <= 0 && column.w > 190) {
            card.counts = cut_right(&card.slots, 70);
        }
    }
    return card;
}
