#include "scene/layout/card_layout.h"

#define FIGURE_WIDTH 32.0F /* under a bar's number, where a chip's marks would touch it */

static const float HEIGHTS[NODE_KIND_COUNT][CARD_DETAIL_COUNT] = {
    [NODE_PUBLISHER] = {110, 110, 74, 36},    [NODE_EXCHANGE] = {56, 56, 50, 32},
    [NODE_QUEUE] = {296, 200, 116, 52},       [NODE_CONSUMER] = {172, 112, 72, 36},
    [NODE_CONSUMER_GROUP] = {76, 76, 72, 36},
};

float card_height(const LayoutNode *node) {
    return HEIGHTS[node->kind][node->density];
}

static Rect row(Rect *column, float gap, float height) {
    cut_top(column, gap);
    return cut_top(column, height);
}

QueueCard queue_card(const LayoutNode *node) {
    Rect column = rect_inset(node->rect, node->density == CARD_DETAIL_FULL ? 18 : 14, 0);
    QueueCard card = {0};
    if (node->density == CARD_DETAIL_FULL) {
        card.header = row(&column, 12, 28);
        card.ready_bar = row(&column, 10, 28);
        card.unacked_bar = row(&column, 8, 28);
        card.ready_caption = row(&column, 10, 22);
        card.ready_chips = row(&column, 5, 28);
        card.unacked_caption = row(&column, 4, 22);
        card.unacked_chips = row(&column, 9, 28); /* room for the badges on their corners */
        card.footer = row(&column, 10, column.h - 17);
    } else if (node->density == CARD_DETAIL_MEDIUM) {
        card.header = row(&column, 8, 26);
        card.ready_bar = row(&column, 3, 22);
        card.ready_chips = row(&column, 7, 24);
        card.unacked_bar = row(&column, 8, 22);
        card.unacked_chips = row(&column, 7, 24);
        card.footer = row(&column, 6, column.h - 10);
        cut_right(&card.ready_chips, FIGURE_WIDTH);
        cut_right(&card.unacked_chips, FIGURE_WIDTH);
    } else if (node->density == CARD_DETAIL_SMALL) {
        card.header = row(&column, 7, 24);
        card.ready_bar = row(&column, 2, 18);
        card.unacked_bar = row(&column, 4, 18);
        card.ready_chips = row(&column, 9, 24);
        if (node->consumed) {
            card.unacked_chips = cut_right(&card.ready_chips, column.w / 2 - 6);
            cut_right(&card.ready_chips, 12);
        }
    } else {
        card.header = row(&column, 4, 22);
        card.ready_bar = row(&column, 2, 16);
        card.unacked_bar = cut_right(&card.ready_bar, column.w / 2 - 6);
        cut_right(&card.ready_bar, 12);
    }
    return card;
}

ConsumerCard consumer_card(const LayoutNode *node) {
    Rect column = rect_inset(node->rect, 14, 0);
    ConsumerCard card = {0};
    if (node->density == CARD_DETAIL_FULL) {
        card.header = row(&column, 11, 24);
        card.slots = row(&column, 9, 28);
        card.tally = row(&column, 17, 18);
        card.diagnosis = row(&column, 2, 54);
    } else if (node->density == CARD_DETAIL_MEDIUM) {
        card.header = row(&column, 7, 24);
        card.slots = row(&column, 7, 24);
        card.diagnosis = row(&column, 8, column.h - 14);
    } else {
        card.header = row(&column, 6, 24);
        card.slots = row(&column, 7, node->density == CARD_DETAIL_SMALL ? 24 : 0);
        card.tally = cut_right(&card.slots, 66);
    }
    return card;
}
