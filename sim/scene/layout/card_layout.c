#include "scene/layout/card_layout.h"

#include <math.h>

#include "base/min_max.h"

static const SizeRange HEIGHTS[NODE_KIND_COUNT][CARD_DETAIL_COUNT] = {
    [NODE_PUBLISHER] = {{76, 80}, {76, 76}, {54, 70}, {34, 34}},
    [NODE_EXCHANGE] = {{54, 58}, {54, 54}, {50, 50}, {32, 32}},
    [NODE_QUEUE] = {{280, 364}, {164, 270}, {92, 120}, {50, 50}},
    [NODE_CONSUMER] = {{176, 204}, {116, 150}, {60, 92}, {34, 34}},
    [NODE_CONSUMER_GROUP] = {{76, 76}, {72, 76}, {54, 72}, {34, 34}},
};

SizeRange card_height(const LayoutNode *node) {
    SizeRange height = HEIGHTS[node->kind][node->density];
    const float lines = (float)node->handler_lines;
    if (node->kind == NODE_CONSUMER && node->density == CARD_DETAIL_FULL) {
        /* Handlers of up to three lines have one height, so that the card stays where it is. */
        height.least += fminf(lines, 3) * 16;
        height.most += (lines > 0 ? 96.0F : 0) + CLAMP(lines - 3, 0, 7) * 18;
    } else if (node->kind == NODE_CONSUMER && node->density == CARD_DETAIL_MEDIUM) {
        height.most += fminf(lines, 4) * 22 + (lines > 0 ? 10.0F : 0);
    } else if (node->one_row) {
        height = (SizeRange){36, 46};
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
        cut_bottom(&column, 2);
        card.footer = cut_bottom(&column, 36);
        card.outcome = cut_bottom(&column, 28);
        const float each = (column.h - 12) / 2;
        card.ready = bar_under_label(row(&column, 2, each), each > 100 ? 40 : 32);
        card.unacked = bar_under_label(row(&column, 4, each), each > 100 ? 40 : 32);
    } else if (node->density == CARD_DETAIL_MEDIUM) {
        column = rect_inset(column, 0, node->rect.h > 220 ? 3 : 0);
        card.outcome = card.footer = cut_bottom(&column, node->rect.h > 220   ? 40.0F
                                                         : node->rect.h > 180 ? 34.0F
                                                                              : 24.0F);
        const float each = (column.h - 4) / 2;
        const float label = each > 80 ? 29.0F : each > 64 ? 25.0F : 20.0F;
        card.ready = bar_under_label(row(&column, 0, each), label);
        card.unacked = bar_under_label(row(&column, 3, each), label);
    } else if (node->density == CARD_DETAIL_SMALL) {
        const float each = (column.h - 8) / 2;
        const float label = CLAMP(column.w * 0.38F, 88, 108);
        /* With no consumer, nothing is expected under Unacked. */
        const float unacked = node->consumed ? each : 16;
        card.ready = bar_beside_label(row(&column, 1, fminf(2 * each - unacked, 56)), label);
        card.unacked = bar_beside_label(row(&column, 4, unacked), label);
    } else if (!node->consumed) {
        card.ready = bar_beside_label(row(&column, 0, 18), CLAMP(column.w * 0.38F, 88, 108));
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
    const float height = node->rect.h;
    Rect column = rect_inset(node->rect, node->rect.w > 200 ? 14 : 11,
                             full           ? 9.0F
                             : height > 170 ? 6.0F
                                            : 4.0F);
    if (node->one_row) {
        const Rect header = column;
        cut_left(&column, 76);
        cut_right(&column, 100);
        return (ConsumerCard){.header = header, .slots = rect_inset(column, 0, 2)};
    }
    ConsumerCard card = {.header = row(&column, 1, full ? 28 : 24)};
    if (full) {
        card.slots = row(&column, 8, 54);
        card.counts = row(&column, 8, 18);
        card.body = row(&column, 5, column.h - 5);
    } else if (node->density == CARD_DETAIL_MEDIUM) {
        const float slots = !node->handler_lines ? CLAMP(height - 82, 30, 48)
                            : height > 184       ? 46.0F
                            : height > 150       ? 42.0F
                                                 : 30.0F;
        card.slots = row(&column, 6, slots);
        card.counts = row(&column, height > 150 ? 5 : 4, 18);
        card.body = row(&column, 2, column.h - 2);
    } else if (node->density == CARD_DETAIL_SMALL) {
        card.counts = cut_bottom(&column, height >= 82 ? 18 : 0);
        card.slots = row(&column, 4, fminf(column.h - 5, 32));
        if (card.counts.h <= 0 && column.w > 190) {
            card.counts = cut_right(&card.slots, 70);
        }
    }
    return card;
}
