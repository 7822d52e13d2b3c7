#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "scene/chips/chip_placement.h"
#include "window/common/style.h"
#include "window/stage/cards.h"
#include "window/stage/chips.h"

static void mark_count(const StageContext *stage, const LayoutNode *node, Rect rect,
                       MetricField figure) {
    const Action answer = stage_count_action(stage, node, figure);
    if (answer.verb) {
        ui_region(stage->ui, REGION_POINTER, rect, answer, metric_field_name(figure), NULL);
    }
    stage_mark_part(stage,
                    (StagePart){.node = node,
                                figure,
                                (Rect){rect.x - 7, rect.y, rect.w + 14,
                                       rect.h + (figure == METRIC_QUEUE_TOTAL ? 0 : 4.0F)},
                                9,
                                node->rect},
                    answer);
}

/* The union of the queue's chips that rest in `area`; empty if there are none. */
static Rect chips_extent(const StageContext *stage, const LayoutNode *node, Rect area) {
    Rect extent = {0};
    ARRAY_EACH (const Chip, chip, &stage->scene->moving.chips) {
        if (&stage->layout->nodes.items[chip->node.index] != node || chip->travelling ||
            chip_is_gone(chip)) {
            continue;
        }
        const Rect inside = rect_overlap(stage_chip_rect(stage, chip), area);
        if (inside.w > 0 && inside.h > fminf(chip->rect.h, area.h) * 0.9F) {
            extent = extent.w > 0 ? rect_union(extent, inside) : inside;
        }
    }
    return extent;
}

static bool is_auto_acked(const StageContext *stage, const LayoutNode *node) {
    const LayoutNode *nodes = stage->layout->nodes.items;
    ARRAY_EACH (const LayoutWire, wire, &stage->layout->wires) {
        if (wire->kind == WIRE_DELIVER && id_equal(nodes[wire->from.index].queue, node->queue) &&
            !consumer_auto_acks(stage->world, nodes[wire->to.index].consumer)) {
            return false;
        }
    }
    return node->consumed;
}

/* The bar is the tinted ground behind its messages. Where they leave room, it says what it holds.
 */
static void draw_track(const StageContext *stage, const LayoutNode *node, Rect track, Color color,
                       const char *const captions[2]) {
    Ui *ui = stage->ui;
    const float radius = fminf(track.h / 4, 11);
    const Rect extent = chips_extent(stage, node, track);
    const float margin = fminf(track.h / 8, 9);
    canvas_fill(&ui->canvas, track, radius, ui->palette->background);
    if (extent.w > 0) {
        const Rect bar = cut_right(&track, fminf(rect_right(track) - extent.x + margin, track.w));
        canvas_fill(&ui->canvas, bar, radius, color_mix(ui->palette->background, color, 0.24F));
    }
    const TextStyle pen = pen_dim(ui, 12.5F);
    const float width = fminf(track.w - 14, track.h > 44 ? 132 : 260);
    for (int i = 0; i < 2 && width >= 50; i++) {
        const float height = paragraph_height(ui, width, pen, captions[i]);
        if (height <= fminf(track.h - 6, 40)) {
            paragraph_draw(ui,
                           (Rect){track.x + 10, rect_centre(track).y - height / 2, width, height},
                           pen, captions[i]);
            return;
        }
    }
}

/* What a track says about its messages: in full, and briefly. */
static const char *const *track_captions(const StageContext *stage, const LayoutNode *node,
                                         bool ready, uint32_t count) {
    static const char *const NONE[] = {"", ""};
    static const char *const WAITING[] = {"Waiting for a consumer", "Waiting"};
    static const char *const KEPT[] = {"A copy is kept here until the ack arrives",
                                       "Kept until the ack"};
    static const char *const NOT_KEPT[] = {"With auto-ack, no copy is kept here",
                                           "No copy is kept"};
    if (node->density > CARD_DETAIL_MEDIUM) {
        return NONE;
    }
    if (ready) {
        return count && node->consumed ? WAITING : NONE;
    }
    return count ? KEPT : is_auto_acked(stage, node) ? NOT_KEPT : NONE;
}

static void draw_bar(const StageContext *stage, const LayoutNode *node, QueueBar bar,
                     MetricField figure, QueueInfo info) {
    Ui *ui = stage->ui;
    const bool ready = figure == METRIC_QUEUE_READY;
    const Color color = ready ? ui->palette->info : ui->palette->warning;
    const uint32_t count = ready ? info.ready : info.unacked;
    const bool above = node->density <= CARD_DETAIL_MEDIUM;
    const TextStyle name = {FACE_BOLD, above ? CLAMP(bar.label.h * 0.58F, 13.5F, 18) : 13, color};
    TextStyle number = {
        FACE_BOLD, above ? fmaxf(bar.label.h * 0.85F - 3, 16) : CLAMP(bar.label.h * 0.6F, 14, 21),
        count ? color : ui->palette->dim};
    Rect row = bar.label;
    label_left(ui, &row, 4, name, ready ? "Ready" : "Unacked");
    const char *digits = count_text(ui, count);
    number.size *= fminf(row.w / label_width(ui, number, digits), 1);
    if (node->density == CARD_DETAIL_TINY && number.size >= 10) {
        /* Beside another bar, the count stays close to its own name. */
        row.w = fminf(row.w, label_width(ui, number, digits) + 4);
    } else if (number.size < 10) {
        /* A long count takes the place of a short track. */
        row.w = rect_right(bar.track) - row.x;
        number.size = 13;
    }
    label_right(ui, &row, 10, number, digits);
    if (ready && info.delayed && above) {
        label_draw(ui, row, ALIGN_RIGHT, pen_dim(ui, 12.5F),
                   ui_format(ui, "%s delayed", count_text(ui, info.delayed)));
    }

    if (bar.track.w > 14) {
        draw_track(stage, node, bar.track, ready ? color : ui->palette->amber,
                   track_captions(stage, node, ready, count));
    }
    mark_count(stage, node, bar.whole, figure);
}

/* The arguments and policies that decide what happens to the queue's messages; "" if it has none.
 */
static const char *setting_text(const StageContext *stage, const LayoutNode *node, float room) {
    static const struct {
        const char *key;
        const char *word;
        Micros unit_us;
    } SHOWN[] = {
        {"message-ttl", "TTL", MILLISECOND}, {"max-length", "max", 0},
        {"delivery-limit", "limit", 0},      {"consumer-timeout", "timeout", MILLISECOND},
        {"expires", "expires", MILLISECOND},
    };
    Ui *ui = stage->ui;
    const char *text = "";
    for (size_t i = 0; i < COUNT_OF(SHOWN); i++) {
        QueueSetting setting;
        if (broker_find_setting(world_broker(stage->world), node->queue, SHOWN[i].key, &setting) &&
            setting.source >= SOURCE_ARGUMENT && setting.value.kind == VALUE_INTEGER &&
            setting.value.integer >= 0 && setting.value.integer <= LONGEST_TIME / MILLISECOND) {
            const int64_t value = setting.value.integer;
            const char *longer =
                ui_format(ui, "%s%s%s %s", text, *text ? ", " : "", SHOWN[i].word,
                          SHOWN[i].unit_us ? time_text(ui, value * SHOWN[i].unit_us)
                                           : count_text(ui, (uint64_t)value));
            text = !*text || label_width(ui, pen_dim(ui, 12), longer) <= room ? longer : text;
        }
    }
    const Scenario *scenario = world_scenario(stage->world);
    const bool transient = node->queue.index < scenario->queues.count &&
                           !scenario->queues.items[node->queue.index].durable;
    return transient && !*text ? "not durable" : text;
}

static Tone outcome_tone(const QueueOutcome *outcome) {
    return outcome->kind == NOTICE_DROPPED || outcome->kind == NOTICE_REFUSED ? TONE_HARM
           : outcome->kind == NOTICE_ACKED                                    ? TONE_GOOD
                                                                              : TONE_WARNING;
}

static const char *outcome_verb(const QueueOutcome *outcome) {
    static const char *const VERBS[] = {
        [NOTICE_ACKED] = "acked",
        [NOTICE_AUTO_ACKED] = "auto-acked",
        [NOTICE_REQUEUED] = "requeued",
        [NOTICE_DELAYED] = "delayed",
        [NOTICE_DEAD_LETTERED] = "dead-lettered",
        [NOTICE_DROPPED] = "dropped",
        [NOTICE_REFUSED] = "refused",
    };
    return VERBS[outcome->kind];
}

/* A badge has no room to name the latest messages, so it counts all that had the same fate. */
static uint64_t outcome_total(const StageContext *stage, const LayoutNode *node,
                              const QueueOutcome *outcome) {
    const QueueCounters counters = world_queue_counters(stage->world, node->queue);
    switch (outcome->kind) {
    case NOTICE_DEAD_LETTERED:
        return stage_metric(stage, METRIC_QUEUE_DEAD_LETTERED, node->queue.index);
    case NOTICE_REQUEUED:
        return counters.requeued;
    case NOTICE_AUTO_ACKED:
        return counters.acked;
    default:
        return outcome->count;
    }
}

/* A card with no room for words at its foot has them in its badge. */
static const char *badge_text(const StageContext *stage, const LayoutNode *node, QueueInfo info,
                              const Diagnosis *diagnosis, const QueueOutcome *outcome, Tone *tone) {
    const bool wordless = node->density > CARD_DETAIL_MEDIUM;
    *tone = TONE_PLAIN;
    if (!info.exists) {
        *tone = TONE_HARM;
        return broker_running(world_broker(stage->world)) ? "deleted" : "down";
    }
    if (wordless && outcome->count && outcome->kind != NOTICE_ACKED &&
        outcome->kind != NOTICE_DELAYED) {
        *tone = outcome_tone(outcome);
        return ui_format(stage->ui, "%s %s",
                         count_text(stage->ui, outcome_total(stage, node, outcome)),
                         outcome_verb(outcome));
    }
    if (wordless && (diagnosis->tone >= TONE_WARNING || info.delayed)) {
        *tone = diagnosis->tone;
        return info.delayed
                   ? ui_format(stage->ui, "%s delayed", count_text(stage->ui, info.delayed))
                   : diagnosis->status;
    }
    const bool quorum = stage->details.queue_type && info.type == QUEUE_QUORUM;
    const float room = queue_card(node).header.w -
                       label_width(stage->ui, pen_bold(stage->ui, 15), node->name) -
                       (quorum ? 80.0F : 26.0F);
    const char *setting = setting_text(stage, node, room);
    if (!stage->details.queue_type ||
        (info.type != QUEUE_QUORUM && (*setting || node->rect.w < 330))) {
        return setting;
    }
    return ui_format(stage->ui, "%s%s%s", queue_type_name(info.type), *setting ? ", " : "",
                     setting);
}

/* In a narrow card, "Queue" and then the total give way to the name and the badge. */
static void draw_header(const StageContext *stage, const LayoutNode *node, QueueInfo info, Rect row,
                        const char *badge, Tone tone) {
    Ui *ui = stage->ui;
    const float badge_width = *badge ? label_width(ui, pen_dim(ui, 12), badge) + 25 : 0;
    const bool large = node->density == CARD_DETAIL_FULL &&
                       label_width(ui, pen_bold(ui, 19), node->name) + badge_width + 150 <= row.w;
    const TextStyle name = pen_bold(ui, large ? 19 : 15);
    const TextStyle kind = pen_dim(ui, name.size);
    const TextStyle number = pen_bold(ui, large ? 15 : 13.5F);
    const TextStyle word = pen_dim(ui, number.size - 1);
    const char *total = count_text(ui, info.total);
    const float total_width = label_width(ui, word, "Total ") + label_width(ui, number, total);
    const float title_width = label_width(ui, name, node->name) + badge_width;
    const float kind_width = label_width(ui, kind, "Queue ");
    const bool totalled = title_width + total_width + 8 <= row.w;
    Rect figure = cut_right(&row, totalled ? total_width : 0);
    cut_right(&row, totalled ? 8 : 0);
    if (totalled) {
        mark_count(stage, node, figure, METRIC_QUEUE_TOTAL);
        label_left(ui, &figure, 0, word, "Total ");
        label_draw(ui, figure, ALIGN_RIGHT, number, total);
    }
    if (title_width + kind_width <= row.w) {
        label_left(ui, &row, 0, kind, "Queue ");
    }
    row.w = fminf(row.w, title_width + 1);
    card_title_draw(ui, row, name, node->name, badge, tone);
}

/* The room that the chips of messages that have gone take at the left of the row. It is below 0
 * while one of them is still on its way there. */
static float gone_chips_width(const StageContext *stage, const LayoutNode *node, Rect row) {
    float width = 0;
    float right = row.x;
    ARRAY_EACH (const Chip, chip, &stage->scene->moving.chips) {
        if (&stage->layout->nodes.items[chip->node.index] == node && chip_is_gone(chip) &&
            chip->opacity > 0.5F) {
            width += chip->rect.w + 6;
            right = fmaxf(right, rect_right(chip->rect));
        }
    }
    return right > row.x + width ? -1 : fmaxf(width, 28) + 3;
}

/* The messages that have gone stand at the left of the row as chips. The longest wording that fits
 * follows them. */
static void draw_outcome(const StageContext *stage, const LayoutNode *node, Rect row,
                         const QueueOutcome *outcome) {
    Ui *ui = stage->ui;
    const bool stays = outcome->kind == NOTICE_REQUEUED || outcome->kind == NOTICE_DELAYED;
    const Color color =
        stays ? ui->palette->info : tone_color(ui, outcome_tone(outcome), ui->palette->dim);
    if (queue_outcome_is_move(outcome)) {
        icon_draw(&ui->canvas, stays ? ICON_AGAIN : ICON_ENTER, rect_centre(cut_left(&row, 14)), 13,
                  color);
        cut_left(&row, 6);
    } else {
        const float taken = gone_chips_width(stage, node, row);
        if (taken < 0) {
            return;
        }
        cut_left(&row, taken);
    }
    const char *subject = !outcome->exact      ? "Many"
                          : outcome->count > 1 ? messages_text(stage, outcome->count)
                                               : message_name_text(stage, outcome->messages[0].id);
    const bool acked = outcome->kind == NOTICE_ACKED || outcome->kind == NOTICE_AUTO_ACKED;
    const char *reason = reason_label(stage, outcome->reason);
    const char *rest = acked ? " and deleted" : *reason ? ui_format(ui, ": %s", reason) : "";
    const char *verb = outcome_verb(outcome);
    const char *wordings[] = {
        ui_format(ui, "%s %s%s", subject, verb, rest),
        acked ? ui_format(ui, "%s %s", subject, verb)
              : capitalised_text(ui, ui_format(ui, "%s%s", verb, rest)),
        ui_format(ui, "%s %s", subject, verb),
        capitalised_text(ui, verb),
    };
    size_t chosen = 0;
    TextStyle pen = {FACE_BOLD, 11.4F, color};
    while (chosen + 1 < COUNT_OF(wordings) && label_width(ui, pen, wordings[chosen]) > row.w) {
        chosen++;
    }
    pen.size = label_width(ui, pen_bold(ui, 12.5F), wordings[chosen]) > row.w ? pen.size : 12.5F;
    label_draw(ui, row, ALIGN_LEFT, pen, wordings[chosen]);
}

static const char *counters_text(const StageContext *stage, const LayoutNode *node) {
    Ui *ui = stage->ui;
    const QueueCounters counters = world_queue_counters(stage->world, node->queue);
    const struct {
        const char *name;
        uint64_t count;
    } figures[] = {
        {is_auto_acked(stage, node) ? "auto-acked" : "acked", counters.acked},
        {"requeued", counters.requeued},
        {"dead-lettered", stage_metric(stage, METRIC_QUEUE_DEAD_LETTERED, node->queue.index)},
        {"dropped", counters.dropped},
    };
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        if (figures[i].count) {
            text_format(&text, "%s%s\u00a0%s",
                        text.count ? ", " : "So far: ", count_text(ui, figures[i].count),
                        figures[i].name);
        }
    }
    return text_for_frame(ui, &text);
}

/* Under the bars: the outcome, and then what is wrong or else the counters. A medium card has room
 * for only one or two lines, and what is wrong takes the place of old outcome. */
static void draw_foot(const StageContext *stage, const LayoutNode *node, QueueCard card,
                      const QueueOutcome *outcome, const Diagnosis *diagnosis) {
    Ui *ui = stage->ui;
    const bool full = node->density == CARD_DETAIL_FULL;
    const bool troubled = diagnosis->tone >= TONE_WARNING && diagnosis->text.count;
    Rect rest = card.footer;
    if (outcome->count && (full || outcome->fresh || !troubled)) {
        const bool shares = !full && queue_outcome_is_move(outcome) && rest.h >= 40;
        cut_top(&rest, shares ? 4 : 1);
        draw_outcome(stage, node, shares ? cut_top(&rest, 18) : card.outcome, outcome);
        if (!full && !shares) {
            return;
        }
    } else {
        rest = rect_union(card.outcome, rest);
        cut_top(&rest, full ? 8.0F : rest.h < 40 && troubled ? 2.0F : 5.0F);
    }
    const TextStyle alarm = {FACE_REGULAR, 12.5F,
                             tone_color(ui, diagnosis->tone, ui->palette->dim)};
    if (!troubled || !card_text_draw(ui, rest, alarm, text_string(&diagnosis->text))) {
        card_text_draw(ui, rest, pen_dim(ui, 12.5F), counters_text(stage, node));
    }
}

void queue_card_draw(const StageContext *stage, const LayoutNode *node,
                     const Diagnosis *diagnosis) {
    const QueueInfo info = shown_queue_info(&stage->scene->shown, node->queue);
    const QueueOutcome outcome = shown_queue_outcome(&stage->scene->shown, node);
    const QueueCard card = queue_card(node);
    Tone tone = TONE_PLAIN;
    const char *badge = badge_text(stage, node, info, diagnosis, &outcome, &tone);
    draw_header(stage, node, info, card.header, badge, tone);
    draw_bar(stage, node, card.ready, METRIC_QUEUE_READY, info);
    if (card.unacked.whole.h > 0) {
        draw_bar(stage, node, card.unacked, METRIC_QUEUE_UNACKED, info);
    }
    if (card.footer.h > 0) {
        draw_foot(stage, node, card, &outcome, diagnosis);
    }
}
