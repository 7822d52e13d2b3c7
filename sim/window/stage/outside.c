#include "window/stage/outside.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "window/common/style.h"
#include "window/stage/cards.h"
#include "window/stage/chips.h"

enum {
    MAX_PENDING_NAMED = 2,
    MAX_MESSAGES_SCANNED = 400,
};

static const EffectWords *effect_words(const StageContext *stage, EffectId effect) {
    return &world_scenario(stage->world)->words.effects.items[effect.index];
}

/* A repeat that did nothing is hollow. */
static void draw_token(const StageContext *stage, EffectId effect, Rect rect, StepOutcome outcome) {
    Ui *ui = stage->ui;
    const Palette *palette = ui->palette;
    const char *symbol = id_valid(effect) ? effect_words(stage, effect)->symbol : NULL;
    const bool ignored = outcome == OUTCOME_EFFECT_SKIPPED;
    const Color fill = outcome == OUTCOME_EFFECT_REPEATED ? palette->harm : palette->good;
    const Color ink = ignored ? palette->dim : palette->ink;
    if (ignored) {
        canvas_fill(&ui->canvas, rect, rect.h / 2, palette->card);
        canvas_stroke(&ui->canvas, rect, rect.h / 2, 1.5F, palette->dim);
    } else {
        canvas_fill(&ui->canvas, rect_inset(rect, -1, -1), rect.h, palette->card);
        canvas_fill(&ui->canvas, rect, rect.h / 2, fill);
    }
    if (symbol) {
        label_draw(ui, rect, ALIGN_CENTRE, (TextStyle){FACE_BOLD, rect.h * 0.56F, ink}, symbol);
    } else if (!ignored) {
        icon_draw(&ui->canvas, ICON_CHECK, rect_centre(rect), rect.h * 0.5F, ink);
    }
    if (ignored) {
        const Rect inner = rect_inset(rect, rect.w * 0.17F, rect.h * 0.17F);
        canvas_line(&ui->canvas, (Point){inner.x, rect_bottom(inner)},
                    (Point){rect_right(inner), inner.y}, 1.5F, palette->dim);
    }
}

static void draw_tokens(const StageContext *stage, EffectId effect, const OutsideItem *row) {
    Ui *ui = stage->ui;
    if (!row->times) {
        const Rect empty = effect_token(row, 0);
        canvas_stroke(&ui->canvas, empty, empty.h / 2, 1.5F, ui->palette->harm);
        icon_draw(&ui->canvas, ICON_CROSS, rect_centre(empty), empty.h * 0.55F, ui->palette->harm);
    }
    const uint32_t total = row->times + row->ignored;
    const uint32_t shown = MIN(total, effect_tokens_fitting(row));
    for (uint32_t place = 0; place < shown; place++) {
        const uint32_t i = place + 1 == shown ? total - 1 : place;
        draw_token(stage, effect, effect_token(row, place),
                   i >= row->times ? OUTCOME_EFFECT_SKIPPED
                   : i             ? OUTCOME_EFFECT_REPEATED
                                   : OUTCOME_DONE);
    }
}

static bool is_anchored(const StageContext *stage, const OutsideCard *card) {
    const StageTarget part = stage->anchor->part;
    return card->kind == OUTSIDE_EFFECT && part.kind == STAGE_TARGET_EFFECT &&
           part.first == card->effect.index;
}

static void add_item_region(const StageContext *stage, const OutsideItem *item) {
    const Selection selection = {SELECT_MESSAGE, stage->run_index, item->message.index};
    ui_region(stage->ui, REGION_POINTER, item->rect, select_action(selection, 1),
              message_name_text(stage, item->message), NULL);
}

static bool is_late(const StageContext *stage, const OutsideItem *item) {
    return stage->details.order && item->out_of_order && item->times == 1;
}

/* A tall row has the name on a line of its own, with room for a note. */
static void draw_row_name(const StageContext *stage, const OutsideItem *item, TextStyle pen) {
    Ui *ui = stage->ui;
    Rect row = rect_inset(item->rect, 6, 0);
    const char *name = message_name_text(stage, item->message);
    if (item->rect.h < TALL_EFFECT_ROW) {
        const ChipLabel label = message_chip_label(world_scenario(stage->world), item->message);
        pen.size = !item->numbered ? 12.0F : strlen(label.text) > 2 ? 10.5F : 13.0F;
        label_draw(ui, cut_left(&row, item->name_width - 1), ALIGN_LEFT, pen,
                   item->numbered ? ui_format(ui, "#%s", label.text) : name);
        return;
    }
    Rect line = cut_top(&row, effect_token(item, 0).y - row.y + 2);
    label_left(ui, &line, 6, pen, name);
    const TextStyle note = pen_dim(ui, 11.5F);
    const char *wordings[] = {"repeat ignored", ui_format(ui, "+%u ignored", item->ignored)};
    for (size_t i = 0; item->ignored && i < COUNT_OF(wordings); i++) {
        if (label_width(ui, note, wordings[i]) <= line.w) {
            label_draw(ui, line, ALIGN_RIGHT, note, wordings[i]);
            return;
        }
    }
}

/* The word at the right of a row. */
static void draw_row_result(const StageContext *stage, const OutsideItem *item, bool harm) {
    Ui *ui = stage->ui;
    const Rect last = effect_token(item, NO_INDEX);
    const Rect rect = {rect_right(last), last.y, rect_right(item->rect) - 6 - rect_right(last),
                       last.h};
    const TextStyle pen = {FACE_BOLD, item->times == 0 || item->times == 2 ? 15 : 13,
                           harm ? ui->palette->harm : ui->palette->good};
    const char *late = label_width(ui, pen, "out of order") + 4 <= rect.w ? "out of order" : "late";
    const char *text = is_late(stage, item) ? late
                       : item->times == 0   ? "never"
                       : item->times == 1   ? "once"
                       : item->times == 2   ? "twice"
                       : item->times < 10   ? ui_format(ui, "%u times", item->times)
                                            : ui_format(ui, "×%s", count_text(ui, item->times));
    label_draw(ui, (Rect){item->rect.x, rect.y, item->rect.w - 6, rect.h}, ALIGN_RIGHT, pen, text);
}

static void draw_effect_row(const StageContext *stage, const OutsideCard *card,
                            const OutsideItem *item) {
    Ui *ui = stage->ui;
    const Palette *palette = ui->palette;
    const bool harm = item->times != 1 || is_late(stage, item);
    const bool notable = harm || item->ignored;
    add_item_region(stage, item);
    if (notable) {
        canvas_fill(&ui->canvas, rect_inset(item->rect, 0, 1), 7,
                    color_mix(palette->card, harm ? palette->harm : palette->good, 0.12F));
    }
    draw_row_name(stage, item, notable ? pen_bold(ui, 13) : pen_dim(ui, 13));
    draw_tokens(stage, card->effect, item);
    draw_row_result(stage, item, harm);
    if (is_anchored(stage, card) && id_equal(stage->anchor->message, item->message) && notable) {
        stage->anchor->rect = rect_overlap(rect_inset(item->rect, -UNBOUNDED, 0), card->rect);
    }
}

/* "Payments 3 and 4", or a count if they are more. */
static const char *pending_text(const StageContext *stage, const OutsideCard *card,
                                uint32_t count) {
    const Scenario *scenario = world_scenario(stage->world);
    const uint32_t scanned = MIN(world_message_count(card->world), MAX_MESSAGES_SCANNED);
    MessageId found[MAX_PENDING_NAMED];
    uint32_t named = 0;
    for (MessageId id = {0}; count <= MAX_PENDING_NAMED && named < count && id.index < scanned;
         id.index++) {
        if (world_effect_missing(card->world, card->effect, id) &&
            !world_effect_lost(card->world, card->effect, id)) {
            found[named++] = id;
        }
    }
    if (named != count) {
        return messages_text(stage, count);
    }
    return count == 1
               ? message_name_text(stage, found[0])
               : capitalised_text(stage->ui,
                                  ui_format(stage->ui, "%s %s and %s", scenario->words.messages,
                                            message_chip_label(scenario, found[0]).text,
                                            message_chip_label(scenario, found[1]).text));
}

/* It stands under the last row, in the longest wording that fits. */
static void draw_pending(const StageContext *stage, const OutsideCard *card, uint32_t count) {
    Ui *ui = stage->ui;
    const float rows_end =
        card->count ? rect_bottom(card->items[card->count - 1].rect) : rect_bottom(card->outage);
    const float top = fminf(fmaxf(rows_end + 6, rect_bottom(card->header)), card->footer.y);
    const Rect rect = {card->footer.x, top, card->footer.w, rect_bottom(card->footer) - top};
    const TextStyle pen = pen_dim(ui, 12.5F);
    if (count &&
        !card_text_draw(ui, rect, pen,
                        ui_format(ui, "%s: not\u00a0yet", pending_text(stage, card, count)))) {
        card_text_draw(ui, rect, pen, ui_format(ui, "%s to come", count_text(ui, count)));
    }
}

/* Counts all messages if the rows leave some out, and otherwise names those that are to come. */
static void draw_effect_footer(const StageContext *stage, const OutsideCard *card,
                               EffectView view) {
    Ui *ui = stage->ui;
    Rect footer = card->footer;
    if (card->count == card->total) {
        draw_pending(stage, card, view.pending);
        return;
    }
    const struct {
        uint64_t count;
        const char *word;
        Color color;
    } parts[] = {
        {view.lost, "never", ui->palette->harm},
        {view.repeated, "repeated", ui->palette->harm},
        {view.once, "once", ui->palette->good},
        {view.pending, "not yet", ui->palette->dim},
    };
    Rect line = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const TextStyle pen = {FACE_BOLD, 12, parts[i].color};
        const char *text = ui_format(ui, "%s %s", count_text(ui, parts[i].count), parts[i].word);
        if (parts[i].count && label_width(ui, pen, text) > line.w && footer.h >= 16) {
            line = cut_top(&footer, 18);
        }
        if (parts[i].count && label_width(ui, pen, text) <= line.w) {
            label_left(ui, &line, 10, pen, text);
        }
    }
}

static const char *loss_text(const StageContext *stage, const LostCopy *lost) {
    const char *reason = reason_label(stage, lost->reason);
    switch (lost->fate) {
    case FATE_DROPPED:
    case FATE_REFUSED:
        return ui_format(stage->ui, "%s%s%s", lost->fate == FATE_DROPPED ? "Dropped" : "Refused",
                         *reason ? ": " : "", reason);
    case FATE_UNROUTABLE:
        return "No queue matched";
    case FATE_AUTO_ACKED:
        return "Auto-acked, never finished";
    case FATE_UNSENT:
        return "Never left the publisher";
    default:
        return "Never reached RabbitMQ";
    }
}

/* Why the latest copy was lost. It names that copy if others were lost for another reason. */
static const char *latest_loss_text(const StageContext *stage, const World *world) {
    LostCopy lost[MAX_OUTSIDE_ITEMS];
    const uint32_t count = world_lost_copies(world, lost, MAX_OUTSIDE_ITEMS);
    for (uint32_t i = 1; i < count; i++) {
        if (lost[i].fate != lost->fate || lost[i].reason != lost->reason) {
            return ui_format(stage->ui, "#%s: %s",
                             message_chip_label(world_scenario(world), lost->message).text,
                             loss_text(stage, lost));
        }
    }
    return count ? loss_text(stage, lost) : "";
}

static void draw_list(const StageContext *stage, const OutsideCard *card) {
    Ui *ui = stage->ui;
    const bool lost = card->kind == OUTSIDE_LOST;
    const ChipStyle style = lost                           ? CHIP_STYLE_DROPPED
                            : card->kind == OUTSIDE_OUTBOX ? CHIP_STYLE_PUBLISHED
                                                           : CHIP_STYLE_SETTLED;
    for (const OutsideItem *item = card->items; item < card->items + card->count; item++) {
        Chip chip = message_chip(&stage->scene->shown, style, NO_ID(NodeId),
                                 (Message){0, item->message, NO_ID(ContentId)});
        chip.rect = item->rect;
        chip.opacity = item->awaited ? 0 : 1;
        add_item_region(stage, item);
        stage_mark_part(stage,
                        (StagePart){STAGE_TARGET_MESSAGE, item->message.index, .rect = item->rect,
                                    5, card->rect},
                        (Action){0});
        stage_draw_chip(stage, &chip);
    }
    if (lost && card->total) {
        card_text_draw(ui, card->footer, (TextStyle){FACE_REGULAR, 12.5F, ui->palette->harm},
                       latest_loss_text(stage, card->world));
    } else if (!card->total) {
        card_text_draw(ui, card->footer, pen_dim(ui, 12.5F), lost ? "None" : "The table is empty");
    }
}

static const char *card_title(const StageContext *stage, const OutsideCard *card) {
    const Scenario *scenario = world_scenario(stage->world);
    if (card->kind != OUTSIDE_EFFECT) {
        /* Where there are effects, only they say whether a message is lost: it may be sent again.
         */
        return card->kind == OUTSIDE_RECORDED_IDS ? "Recorded ids"
               : card->kind == OUTSIDE_OUTBOX     ? "Outbox"
               : scenario->effects.count
                   ? "Dropped copies"
                   : ui_format(stage->ui, "Lost %s", scenario->words.messages);
    }
    const char *title = effect_words(stage, card->effect)->title;
    return title ? title : scenario->effects.items[card->effect.index];
}

static void draw_outage(const StageContext *stage, const OutsideCard *card) {
    Ui *ui = stage->ui;
    const bool applies = world_outage(stage->world, card->effect).kind == OUTAGE_APPLIES;
    const TextStyle pen = {FACE_BOLD, 12.5F, ui->palette->ink};
    const char *text = applies ? "It works, but no answer" : "Outage: every call fails";
    const bool fits = label_width(ui, pen, text) <= card->outage.w - 12;
    canvas_fill(&ui->canvas, card->outage, 7, ui->palette->harm);
    label_draw(ui, card->outage, ALIGN_CENTRE, pen, fits ? text : applies ? "No answer" : "Outage");
}

static void draw_card(const StageContext *stage, const OutsideCard *card, uint32_t position) {
    Ui *ui = stage->ui;
    const Palette *palette = ui->palette;
    const bool effect = card->kind == OUTSIDE_EFFECT;
    const EffectView view = effect ? world_effect(card->world, card->effect) : (EffectView){0};
    const bool harm = view.repeated || view.lost || card->outage.h > 0 ||
                      (card->kind == OUTSIDE_LOST && card->total);
    const char *title = card_title(stage, card);
    const Action action = select_action((Selection){SELECT_LEDGER, stage->run_index, 0}, position);
    const bool lit = ui_region(ui, REGION_CONTROL, card->rect, action, "ledger", NULL);
    canvas_fill(&ui->canvas, card->rect, PANEL_RADIUS,
                color_mix(palette->card, palette->text, lit ? 0.04F : 0));
    canvas_stroke(&ui->canvas, card->rect, PANEL_RADIUS, 1, harm ? palette->harm : palette->line);
    if (harm && is_anchored(stage, card)) {
        stage->anchor->color = palette->harm;
    }
    stage_mark_part(stage,
                    (StagePart){STAGE_TARGET_EFFECT, effect ? card->effect.index : NO_INDEX,
                                .rect = card->rect, PANEL_RADIUS},
                    action);
    ui_focus_ring(ui, card->rect, PANEL_RADIUS, action);

    Rect header = card->header;
    if (!effect && card->total > card->count) {
        label_right(ui, &header, 6, pen_bold(ui, 14), count_text(ui, card->total));
    }
    const float size = CLAMP(16 * header.w / label_width(ui, pen_bold(ui, 16), title) - 0.7F, 12,
                             card->header.h > 26 ? 16 : 14);
    label_draw(ui, header, ALIGN_LEFT, pen_bold(ui, size), title);
    if (!effect) {
        draw_list(stage, card);
        return;
    }
    if (card->outage.h > 0) {
        draw_outage(stage, card);
    }
    for (const OutsideItem *item = card->items; item < card->items + card->count; item++) {
        if (!item->awaited) {
            draw_effect_row(stage, card, item);
        }
    }
    draw_effect_footer(stage, card, view);
}

void stage_draw_outside(const StageContext *stage) {
    for (uint32_t i = 0; i < stage->scene->outside.count; i++) {
        draw_card(stage, &stage->scene->outside.items[i], i);
    }
}

/* The path bends between the cards, and then passes under the tokens before its own. */
static LayoutWire trip_path(const StageContext *stage, const EffectTrip *trip, Point start) {
    const Rect token = trip->token;
    const Point end = {token.x + token.w * 0.3F, rect_bottom(token) + 2};
    const Rect outside = stage->layout->outside;
    const bool below = stage->layout->outside_below > 0;
    const Point edge = {below ? rect_right(outside) - 4 : outside.x + 4, end.y + 1};
    const float middle = below ? edge.x + 16 : (start.x + edge.x) / 2;
    const float steep = below ? 0 : CLAMP(fabsf(edge.y - start.y) / 12 - 4, 0, 12);
    const Curve across = {start, {middle + steep, start.y}, {middle - steep, edge.y}, edge};
    const Curve under = {edge, {edge.x + 6, edge.y}, {end.x - 6, edge.y + 2}, end};
    return (LayoutWire){.pieces = {across, under}, .piece_count = 2};
}

static void draw_trip(const StageContext *stage, const EffectTrip *trip, Point start) {
    Ui *ui = stage->ui;
    /* Only the outside world knows that it is a repeat. */
    const StepOutcome outcome = trip->share < 1 ? OUTCOME_DONE : trip->outcome;
    const Color color = outcome == OUTCOME_EFFECT_REPEATED  ? ui->palette->harm
                        : outcome == OUTCOME_EFFECT_SKIPPED ? ui->palette->dim
                                                            : ui->palette->good;
    const Rect token = trip->token;
    const LayoutWire path = trip_path(stage, trip, start);
    canvas_curve(&ui->canvas, path.pieces[0], 2, 4, color);
    if (trip->share >= 1) {
        canvas_curve(&ui->canvas, path.pieces[1], 2, 4, color);
        canvas_stroke(&ui->canvas, rect_inset(token, -4, -4), token.h / 2 + 4, 4,
                      color_fade(color, 0.35F));
        return;
    }
    const Rect on_path = rect_around(wire_point(&path, trip->share), token.h, token.h);
    draw_token(stage, trip->step->kind == STEP_EFFECT ? trip->step->effect.id : NO_ID(EffectId),
               rect_lerp(on_path, token, fmaxf(4 * trip->share - 3, 0)), outcome);
}

void stage_draw_effect_trips(const StageContext *stage, ClientId client, Point start) {
    ARRAY_EACH (const EffectTrip, trip, &stage->scene->trips) {
        if (id_equal(trip->client, client)) {
            draw_trip(stage, trip, start);
        }
    }
}
