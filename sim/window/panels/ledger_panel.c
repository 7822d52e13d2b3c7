#include "window/panels/ledger_panel.h"

#include "base/min_max.h"
#include "explain/fate_summary.h"
#include "window/common/style.h"
#include "window/stage/targets.h"

#define ROW_HEIGHT 30.0F
#define MARK_HEIGHT 22.0F

enum {
    MAX_EFFECT_ROWS = 2,
    MAX_MESSAGES_READ = 400, /* marks are drawn only for these, but the counts cover all */
    MAX_LOST_MESSAGES = 6,
};

typedef struct {
    Ui *ui;
    const World *world;
    uint32_t run_index;
} LedgerPanel;

static bool is_narrow(float width) {
    return width < 600;
}

/* In a narrow panel, the losses have a row of their own. */
float ledger_height(const Scenario *scenario, float width) {
    const uint32_t rows = MIN(scenario->effects.count, MAX_EFFECT_ROWS) + is_narrow(width);
    return 12 + ROW_HEIGHT * (float)MAX(rows, 1);
}

/* Returns false if the row has no room for it. */
static bool draw_mark(const LedgerPanel *ledger, Rect *row, MessageId message, const char *suffix,
                      Tone tone) {
    Ui *ui = ledger->ui;
    const char *text =
        ui_format(ui, "%s%s%s", *suffix ? "#" : "",
                  message_chip_label(world_scenario(ledger->world), message).text, suffix);
    const Color color = tone_color(ui, tone, ui->palette->dim);
    const TextStyle pen = {FACE_MONO_BOLD, 11.5F, tone == TONE_HARM ? ui->palette->ink : color};
    const float width = MAX(label_width(ui, pen, text) + 10, MARK_HEIGHT);
    if (row->w < width + 14) {
        label_draw(ui, *row, ALIGN_LEFT, pen_dim(ui, 13), "…");
        return false;
    }
    const Rect rect = rect_around(rect_centre(cut_left(row, width)), width, MARK_HEIGHT);
    cut_left(row, 3);
    ui_region(ui, REGION_POINTER, rect,
              select_action((Selection){SELECT_MESSAGE, ledger->run_index, message.index}, 0), text,
              NULL);
    canvas_fill(&ui->canvas, rect, 5,
                tone == TONE_HARM ? color : color_mix(ui->palette->panel, color, 0.12F));
    label_draw(ui, rect, ALIGN_CENTRE, pen, text);
    return true;
}

/* If not all marks fit, those of lost and repeated effects come first. */
static void draw_marks(const LedgerPanel *ledger, Rect row, EffectId effect, uint64_t applied) {
    const uint32_t count = MIN(world_message_count(ledger->world), MAX_MESSAGES_READ);
    const bool crowded = (float)applied * (MARK_HEIGHT + 12) > row.w;
    for (int pass = crowded ? 0 : 1; pass < 2; pass++) {
        for (MessageId id = {0}; id.index < count; id.index++) {
            const uint32_t times = world_effect_count(ledger->world, effect, id);
            const bool lost = world_effect_lost(ledger->world, effect, id);
            const bool harmed = lost || times > 1;
            const char *suffix = lost     ? " lost"
                                 : harmed ? ui_format(ledger->ui, " ×%u", times)
                                          : "";
            if ((times || lost) && (!crowded || harmed == (pass == 0)) &&
                !draw_mark(ledger, &row, id, suffix, harmed ? TONE_HARM : TONE_GOOD)) {
                return;
            }
        }
    }
}

static uint64_t effect_metric(const LedgerPanel *ledger, MetricField field, EffectId effect) {
    return (uint64_t)world_metric(ledger->world, &(Metric){"", field, effect.index, 1});
}

static void draw_effect(const LedgerPanel *ledger, Rect row, EffectId effect) {
    Ui *ui = ledger->ui;
    const uint64_t applied = effect_metric(ledger, METRIC_EFFECT_APPLIED, effect);
    const uint64_t duplicated = effect_metric(ledger, METRIC_EFFECT_DUPLICATED, effect);
    const uint64_t lost = effect_metric(ledger, METRIC_EFFECT_LOST, effect);
    const TextStyle harm = {FACE_BOLD, 13.5F, ui->palette->harm};
    if (lost && !world_lost_copy_count(ledger->world)) {
        label_right(ui, &row, 12, harm, ui_format(ui, "%s never done", count_text(ui, lost)));
    }
    if (duplicated) {
        label_right(ui, &row, 12, harm, ui_format(ui, "%s repeated", count_text(ui, duplicated)));
    }
    Rect name = cut_left(&row, MIN(row.w * 0.4F, 150));
    const char *total = ui_format(ui, "×%s", count_text(ui, applied));
    const TextStyle figure = {FACE_MONO_BOLD, 15,
                              duplicated ? ui->palette->harm
                              : applied  ? ui->palette->good
                                         : ui->palette->dim};
    const float figure_width = label_width(ui, figure, total) + 12;
    name.w -= figure_width;
    label_left(ui, &name, 8, pen_bold(ui, 14),
               world_scenario(ledger->world)->effects.items[effect.index]);
    name.w += figure_width;
    label_draw(ui, name, ALIGN_LEFT, figure, total);
    draw_marks(ledger, row, effect, applied);
}

static void draw_lost_messages(const LedgerPanel *ledger, Rect row) {
    Ui *ui = ledger->ui;
    LostCopy lost_messages[MAX_LOST_MESSAGES];
    const uint32_t count = world_lost_copies(ledger->world, lost_messages, MAX_LOST_MESSAGES);
    label_left(ui, &row, 10, (TextStyle){FACE_BOLD, 13.5F, ui->palette->harm},
               ui_format(ui, "%s gone", count_text(ui, world_lost_copy_count(ledger->world))));
    Text reason = {0};
    if (count > 1) {
        text_format(
            &reason, "#%s: ",
            message_chip_label(world_scenario(ledger->world), lost_messages[0].message).text);
    }
    lost_copy_describe(&reason, ledger->world, &lost_messages[0]);
    Rect marks = row;
    marks.w = MIN(row.w * 0.4F, 150);
    for (uint32_t i = 0;
         i < count && draw_mark(ledger, &marks, lost_messages[i].message, "", TONE_HARM); i++) {
    }
    cut_left(&row, marks.x - row.x + 16);
    const TextStyle pen = pen_dim(ui, 12);
    const char *text = text_for_frame(ui, &reason);
    const float height = MIN(paragraph_height(ui, row.w, pen, text), 34);
    paragraph_draw(ui, rect_around(rect_centre(row), row.w, height), pen, text);
}

void ledger_draw(Ui *ui, const Playback *playback, Rect rect, uint32_t run_index) {
    const LedgerPanel ledger = {ui, history_world(playback->playhead.tracks[run_index].history),
                                run_index};
    const uint32_t effects = world_scenario(ledger.world)->effects.count;
    const Action action = select_action((Selection){SELECT_LEDGER, run_index, 0}, 0);
    const bool highlighted = ui_region(ui, REGION_CONTROL, rect, action, "ledger", NULL);
    panel_draw(ui, rect);
    ui_focus_ring(ui, rect, PANEL_RADIUS, action);

    Rect body = rect_inset(rect, 16, 6);
    label_left(ui, &body, 16,
               (TextStyle){FACE_BOLD, 11.5F, highlighted ? ui->palette->text : ui->palette->dim},
               effects > MAX_EFFECT_ROWS ? "LEDGER …" : "LEDGER");
    Rect rest = body;
    const bool apart = is_narrow(rect.w) || !effects;
    const Rect losses = apart ? cut_bottom(&rest, ROW_HEIGHT) : cut_right(&rest, body.w * 0.46F);
    if (world_lost_copy_count(ledger.world)) {
        draw_lost_messages(&ledger, losses);
        body.w = apart ? body.w : rest.w - 16;
    } else if (apart) {
        label_draw(ui, losses, ALIGN_LEFT, pen_dim(ui, 13), "No message has been lost.");
    }
    for (EffectId effect = {0}; effect.index < MIN(effects, MAX_EFFECT_ROWS); effect.index++) {
        const Rect row = cut_top(&body, ROW_HEIGHT);
        if (stage_highlights_part(playback, STAGE_TARGET_EFFECT, effect.index)) {
            canvas_stroke(&ui->canvas, rect_inset(row, -8, -1), 8, 2, ui->palette->action);
        }
        draw_effect(&ledger, row, effect);
    }
}
