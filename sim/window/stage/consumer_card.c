#include <math.h>
#include <string.h>

#include "base/min_max.h"
#include "explain/diagnosis/shared_checks.h"
#include "scene/activity/handler_progress.h"
#include "scene/chips/chip_placement.h"
#include "window/common/style.h"
#include "window/stage/cards.h"
#include "window/stage/outside.h"

#define MIN_LINE_HEIGHT 17.0F
#define MAX_LINE_HEIGHT 36.0F
#define DOTS_WIDTH 15.0F

enum {
    AMPLE_LINES = 8
};

static const char *prefetch_text(const StageContext *stage, const LayoutNode *node,
                                 uint64_t unacked, PrefetchLimit limit, bool brief) {
    Ui *ui = stage->ui;
    const char *held = count_text(ui, unacked);
    if (consumer_auto_acks(stage->world, node->consumer)) {
        return "Auto-ack";
    }
    if (!unacked && !limit.slots && world_consumer(stage->world, node->consumer).held) {
        return "None is Unacked"; /* it still has deliveries that RabbitMQ no longer counts */
    }
    if (!limit.known || !stage->details.prefetch) {
        return ui_format(ui, "Holds %s",
                         !unacked ? "nothing"
                         : brief  ? held
                                  : messages_text(stage, unacked));
    }
    if (!limit.slots) {
        return ui_format(ui, brief ? "Holds %s, no limit" : "Holds %s, no prefetch limit", held);
    }
    return ui_format(ui, brief ? "Prefetch: %s of %s" : "Prefetch: %s of %s in use", held,
                     count_text(ui, limit.slots));
}

static void draw_counts(const StageContext *stage, const LayoutNode *node, Rect row) {
    Ui *ui = stage->ui;
    const uint32_t index = node->consumer.index;
    const bool auto_ack = consumer_auto_acks(stage->world, node->consumer);
    const PrefetchLimit limit = consumer_prefetch_limit(stage->world, node->consumer);
    const uint64_t unacked = shown_unacked(&stage->scene->shown, node);
    const uint64_t done =
        stage_metric(stage, auto_ack ? METRIC_CONSUMER_FINISHED : METRIC_CONSUMER_ACKED, index);
    const char *finished =
        ui_format(ui, "%s %s", count_text(ui, done), auto_ack ? "finished" : "acked");
    const TextStyle pen = pen_dim(ui, 12.5F);
    if (row.h <= 0) {
        return;
    }
    if (row.w < 100) {
        label_draw(ui, row, ALIGN_RIGHT, pen, finished);
        return;
    }
    const float room = row.w - label_width(ui, pen, finished) - 12;
    const char *text = prefetch_text(stage, node, unacked, limit, false);
    text =
        label_width(ui, pen, text) > room ? prefetch_text(stage, node, unacked, limit, true) : text;
    if (label_width(ui, pen, text) <= room) {
        label_right(ui, &row, 8, pen, finished);
    }
    label_draw(ui, row, ALIGN_LEFT, pen, text);
}

/* Each state has its own shape, so that its colour is not the only cue. */
static void draw_line_mark(Ui *ui, LineState state, Point centre, float size) {
    const Palette *palette = ui->palette;
    const struct {
        Icon icon;
        Color color;
    } marks[] = {
        [LINE_TO_COME] = {ICON_CIRCLE, palette->dim},  [LINE_DONE] = {ICON_CHECK, palette->good},
        [LINE_RUNNING] = {ICON_PLAY, palette->action}, [LINE_HUNG] = {ICON_PAUSE, palette->harm},
        [LINE_FAILED] = {ICON_CROSS, palette->harm},   [LINE_SKIPPED] = {ICON_NONE, palette->dim},
        [LINE_FALSE] = {ICON_NONE, palette->dim},
    };
    icon_draw(&ui->canvas, marks[state].icon, centre, state == LINE_TO_COME ? size - 2 : size,
              marks[state].color);
    if (state == LINE_SKIPPED || state == LINE_FALSE) {
        canvas_fill(&ui->canvas, rect_around(centre, 8, 1.5F), 0, palette->dim);
    }
}

/* A word for what went wrong at the line or for the answer to its test, or "". */
static const char *line_note(const HandlerProgress *progress, uint32_t index) {
    const HandlerLine *line = &progress->lines[index];
    const bool current = index == progress->current;
    if (line->state == LINE_FAILED) {
        return !current                                     ? "exception"
               : progress->crashed                          ? "crash"
               : progress->outcome == OUTCOME_STALE_DROPPED ? "not sent"
                                                            : "exception";
    }
    if (line->state == LINE_HUNG) {
        return "stuck";
    }
    if (line->state == LINE_FALSE || (line->state != LINE_TO_COME && line->state != LINE_SKIPPED &&
                                      line->step->kind == STEP_IF)) {
        return line->state == LINE_FALSE ? "no" : "yes";
    }
    return current && progress->outcome == OUTCOME_EFFECT_SKIPPED ? "ignored" : "";
}

/* Dots before and after a line stand for the lines that are left out there. */
typedef struct {
    uint32_t index;
    bool dots_before;
    bool dots_after;
} ShownLine;

static void draw_dots(Ui *ui, Rect *row) {
    icon_draw(&ui->canvas, ICON_DOTS, rect_centre(cut_left(row, DOTS_WIDTH - 4)), 11,
              ui->palette->dim);
    cut_left(row, 4);
}

static void draw_line_text(Ui *ui, const HandlerLine *line, ShownLine shown, TextStyle pen,
                           Rect *row) {
    if (shown.dots_before) {
        draw_dots(ui, row);
    }
    Rect rect = *row;
    cut_right(&rect, shown.dots_after ? DOTS_WIDTH : 0);
    while (pen.size > 10 && label_width(ui, pen, line->text) > rect.w) {
        pen.size -= 0.5F;
    }
    /* A test ends with its number, which must stay. */
    const bool test = line->step && line->step->kind == STEP_IF;
    cut_left(row, 5 + (test ? name_draw(ui, rect, pen, line->text)
                            : label_draw(ui, rect, ALIGN_LEFT, pen, line->text)));
    if (shown.dots_after) {
        draw_dots(ui, row);
    }
}

static void draw_line(Ui *ui, const HandlerProgress *progress, ShownLine shown, Rect row) {
    const uint32_t index = shown.index;
    const Palette *palette = ui->palette;
    const HandlerLine *line = &progress->lines[index];
    const bool harm = line->state == LINE_FAILED || line->state == LINE_HUNG;
    const bool lit =
        harm || line->state == LINE_RUNNING || (progress->just_ran && index == progress->current);
    const Color accent = harm ? palette->harm : palette->action;
    const Rect ground = rect_inset(row, -5, row.h > 26 ? 2 : 0);
    if (lit) {
        canvas_fill(&ui->canvas, ground, 7, color_mix(palette->card, accent, harm ? 0.13F : 0.2F));
    }
    if (line->state == LINE_RUNNING && progress->work_done > 0) {
        canvas_fill(&ui->canvas,
                    (Rect){ground.x + 6, rect_bottom(ground) - 2.5F,
                           (ground.w - 12) * fminf(progress->work_done, 1), 2.5F},
                    1, accent);
    }
    const float size = row.h > 28 ? 14.5F : row.h > 22 ? 13 : 12;
    if (line->step) {
        draw_line_mark(ui, line->state, rect_centre((Rect){row.x, row.y, 16, row.h}), size - 1);
    }
    cut_left(&row, 22 + 13 * (float)MIN(line->depth, 3));
    const bool faint = line->state == LINE_TO_COME || line->state == LINE_SKIPPED || !line->step;
    const TextStyle pen = {lit ? FACE_MONO_BOLD : FACE_MONO, size,
                           faint ? palette->dim : palette->text};
    draw_line_text(ui, line, shown, pen, &row);
    const TextStyle word = {FACE_BOLD, 11.5F,
                            harm  ? palette->harm
                            : lit ? palette->text
                                  : palette->dim};
    const char *note = index == progress->retry ? ui_format(ui, "attempt %u", progress->attempt)
                                                : line_note(progress, index);
    if (label_width(ui, word, note) <= row.w) {
        label_draw(ui, row, ALIGN_RIGHT, word, note);
    }
}

/* A crash between two steps is a line across the handler. */
static void draw_crash_line(Ui *ui, Rect row) {
    const TextStyle pen = {FACE_BOLD, 11, ui->palette->harm};
    Rect strip = {row.x, rect_bottom(row) - 7, row.w, 14};
    label_right(ui, &strip, 5, pen, "crash");
    const Point left = {strip.x, rect_bottom(row)};
    canvas_curve(&ui->canvas, curve_straight(left, (Point){rect_right(strip), left.y}), 1.5F, 4,
                 pen.color);
}

/* Lists the lines to draw. If few fit, those in branches that have not run are left out. */
static uint32_t choose_lines(uint32_t *out, const HandlerProgress *progress, uint32_t fitting) {
    bool wanted[MAX_HANDLER_LINES] = {0};
    for (uint32_t i = progress->count; i-- > 0;) {
        const HandlerLine *line = &progress->lines[i];
        const bool ran = line->state != LINE_TO_COME && line->state != LINE_SKIPPED;
        wanted[i] |=
            fitting >= MIN(progress->count, AMPLE_LINES) || ran || (line->depth == 0 && line->step);
        if (wanted[i] && line->depth > 0) {
            wanted[handler_parent_line(progress, i)] = true;
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < progress->count; i++) {
        out[count] = i;
        count += wanted[i];
    }
    return count;
}

/* The lines that fit, around the current one. Returns the row of that one. */
static Rect draw_lines(Ui *ui, const HandlerProgress *progress, Rect body, float line_height) {
    const uint32_t fitting = (uint32_t)((body.h + 0.5F) / line_height);
    uint32_t chosen[MAX_HANDLER_LINES] = {0};
    const uint32_t count = choose_lines(chosen, progress, fitting);
    const uint32_t shown = MIN(fitting, count);
    uint32_t middle = 0;
    for (uint32_t i = 0; i < count; i++) {
        middle = chosen[i] == progress->current ? i : middle;
    }
    uint32_t first = MIN(middle - MIN(middle, shown / 2), count - shown);
    /* A step inside a branch is shown with its test, if both fit. */
    const uint32_t parent =
        progress->current == NO_INDEX ? NO_INDEX : handler_parent_line(progress, progress->current);
    for (uint32_t i = 0; i < first; i++) {
        first = chosen[i] == parent && middle - i < shown ? i : first;
    }
    Rect current_row = {0};
    for (uint32_t i = first; i < first + shown; i++) {
        const Rect row = cut_top(&body, line_height);
        const uint32_t next = i + 1 < first + shown ? chosen[i + 1] : progress->count;
        draw_line(ui, progress,
                  (ShownLine){chosen[i], i == first && chosen[i] > 0, next > chosen[i] + 1}, row);
        current_row = chosen[i] == progress->current ? row : current_row;
    }
    if (progress->crashed && current_row.w > 0 &&
        progress->lines[progress->current].state != LINE_FAILED) {
        draw_crash_line(ui, current_row);
    }
    return current_row;
}

/* When a diagnosis appears under the steps, they move closer, and then fewer of them show. */
static Rect draw_body(const StageContext *stage, const LayoutNode *node, Rect body,
                      const Diagnosis *diagnosis) {
    Ui *ui = stage->ui;
    HandlerProgress progress = {.current = NO_INDEX};
    if (node->handler_lines) {
        handler_progress(&progress, stage->world, stage->scene->shown.recent, node->consumer,
                         stage->now_us);
    }
    const float lines = (float)MAX(progress.count, 1);
    const float usual = fmaxf((body.h - 52) / lines, fminf(body.h / lines, 22));
    const float line_height = floorf(CLAMP(usual, MIN_LINE_HEIGHT, MAX_LINE_HEIGHT));
    const float steps = progress.count ? lines * line_height : 0;
    const bool troubled = diagnosis->tone >= TONE_WARNING;
    const TextStyle pen = {FACE_REGULAR, 12,
                           troubled ? tone_color(ui, diagnosis->tone, ui->palette->dim)
                                    : ui->palette->dim};
    const char *text = text_string(&diagnosis->text);
    const float wanted = paragraph_height(ui, body.w, pen, text);
    const float kept =
        body.h < 48 || !progress.count ? 0 : fminf(lines, body.h < 100 ? 1 : 3) * MIN_LINE_HEIGHT;
    if (*text && (troubled || (node->handler_lines && wanted <= body.h - steps))) {
        const float height = fminf(wanted, body.h - kept);
        Rect above = body;
        if (card_text_draw(ui, steps > 0 ? cut_bottom(&above, height) : body, pen, text)) {
            body = above;
        } else if (troubled && progress.current == NO_INDEX &&
                   card_text_draw(ui, body, pen, text)) {
            return (Rect){0};
        }
    }
    return progress.count ? draw_lines(ui, &progress, body,
                                       CLAMP(floorf(body.h / lines), MIN_LINE_HEIGHT, line_height))
                          : (Rect){0};
}

static const char *status_text(const StageContext *stage, const LayoutNode *node,
                               const Diagnosis *diagnosis) {
    const bool calm = diagnosis->tone < TONE_WARNING;
    const bool connected = world_client(stage->world, node->client).state == CLIENT_CONNECTED;
    const bool restarted = stage_metric(stage, METRIC_CONSUMER_CRASHES, node->consumer.index) > 0;
    const Micros pause_us =
        world_consumer(stage->world, node->consumer).paused_until_us - stage->now_us;
    if (strcmp(diagnosis->status, "paused") == 0 && pause_us > 0 &&
        !stage->playback->player_view->future_hidden) {
        return ui_format(stage->ui, "paused, %s left", time_describe_rounded(pause_us).text);
    }
    if (node->density == CARD_DETAIL_TINY && calm && connected) {
        return ui_format(stage->ui, "holds %s",
                         count_text(stage->ui, world_consumer(stage->world, node->consumer).held));
    }
    if (calm && connected &&
        world_scenario(stage->world)->instances.items[node->consumer.index].spec->by_hand) {
        return world_consumer(stage->world, node->consumer).held ? "waits for you" : "idle";
    }
    if (calm && connected && restarted) {
        return "restarted";
    }
    /* Between two deliveries it has nothing to work on. */
    const bool waits = strcmp(diagnosis->status, "working") == 0 &&
                       !world_consumer(stage->world, node->consumer).held;
    return waits ? "waiting" : diagnosis->status;
}

static bool has_chips(const StageContext *stage, const LayoutNode *node) {
    ARRAY_EACH (const Chip, chip, &stage->scene->moving.chips) {
        if (!chip->travelling && &stage->layout->nodes.items[chip->node.index] == node) {
            return true;
        }
    }
    return false;
}

/* What stands in the place of a consumer's messages when it has neither messages nor slots. */
static void draw_empty_buffer(Ui *ui, Rect rect, bool crashed) {
    if (!crashed) {
        canvas_fill(&ui->canvas, rect, fminf(rect.h / 4, 10),
                    color_mix(ui->palette->card, ui->palette->background, 0.6F));
        return;
    }
    icon_draw(&ui->canvas, ICON_BOLT, rect_centre(cut_left(&rect, 24)), fminf(rect.h - 4, 26),
              ui->palette->harm);
    label_draw(ui, rect, ALIGN_LEFT, (TextStyle){FACE_BOLD, 13, ui->palette->harm},
               " Its memory is lost");
}

void consumer_card_draw(const StageContext *stage, const LayoutNode *node,
                        const Diagnosis *diagnosis) {
    Ui *ui = stage->ui;
    ConsumerCard card = consumer_card(node);
    heartbeat_draw(stage, node, &card.header);
    card_title_draw(ui, card.header, pen_bold(ui, node->density == CARD_DETAIL_FULL ? 17 : 15),
                    node->name, status_text(stage, node, diagnosis),
                    diagnosis->tone == TONE_GOOD ? TONE_PLAIN : diagnosis->tone);
    const bool crashed = world_client(stage->world, node->client).state == CLIENT_CRASHED;
    /* If there is little room, the steps and what is wrong take the place of the counts. */
    const bool troubled = diagnosis->tone >= TONE_WARNING && diagnosis->text.count;
    const float wanted = crashed    ? (float)node->handler_lines * MIN_LINE_HEIGHT + 52
                         : troubled ? 50
                                    : 0;
    if (node->density <= CARD_DETAIL_MEDIUM && card.body.h < wanted) {
        card.body = rect_union(card.counts, card.body);
        card.counts.h = 0;
    }
    if (card.slots.h > 0 && !has_chips(stage, node)) {
        draw_empty_buffer(ui, card.slots, crashed);
    }
    if (!crashed) {
        draw_counts(stage, node, card.counts);
    }
    const Rect step = card.body.h > 0 ? draw_body(stage, node, card.body, diagnosis) : (Rect){0};
    const Point start = step.w > 0 ? (Point){rect_right(step) + 5, rect_centre(step).y}
                                   : (Point){rect_right(node->rect), rect_centre(node->rect).y};
    stage_draw_effect_trips(stage, node->client, start);
}
