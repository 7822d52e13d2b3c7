#include "window/stage/cards.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "explain/wording.h"
#include "window/common/style.h"

#define LINE_HEIGHT 17.0F

enum {
    LONGEST_NAME_WITHOUT_TIP = 10, /* a longer one may be shortened, so it has a tip */
};

uint64_t stage_metric(const StageContext *stage, MetricField field, uint32_t index) {
    return (uint64_t)world_metric(stage->world, &(Metric){"", field, index, 1});
}

const char *messages_text(const StageContext *stage, uint64_t count) {
    const ScenarioWords *words = &world_scenario(stage->world)->words;
    return ui_format(stage->ui, "%s %s", count_text(stage->ui, count),
                     count == 1 ? words->message : words->messages);
}

void card_title_draw(Ui *ui, Rect row, TextStyle pen, const char *name, const char *badge,
                     Tone tone) {
    const Palette *palette = ui->palette;
    const bool harm = tone == TONE_HARM;
    TextStyle word = {harm ? FACE_BOLD : FACE_REGULAR, 12,
                      harm ? palette->ink : tone_color(ui, tone, palette->dim)};
    const float needed = label_width(ui, pen, name) + label_width(ui, word, badge) + 24;
    if (needed > row.w && *badge) {
        const float smaller = fmaxf(row.w / needed, 0.86F);
        pen.size = fmaxf(pen.size * smaller, 13);
        word.size *= smaller;
    }
    const float spare = row.w - label_width(ui, pen, name) - 5;
    const float wanted = label_width(ui, word, badge) + 16;
    if (*badge) {
        const Rect place = cut_right(&row, fminf(wanted, fmaxf(spare, row.w * 0.58F)));
        const Rect pill = rect_around(rect_centre(place), place.w, fminf(place.h - 2, 22));
        card_draw(ui, pill, pill.h / 2, harm ? palette->harm : palette->card,
                  tone == TONE_PLAIN ? palette->line : tone_color(ui, tone, palette->line));
        label_draw(ui, rect_inset(pill, 3, 0), ALIGN_CENTRE, word, badge);
        cut_right(&row, 4);
    }
    name_draw(ui, row, pen, name);
}

/* Ends the text with a full stop at the last `joint`. Returns false if it has none. */
static bool end_at_last(char *text, const char *joint) {
    char *last = NULL;
    for (char *found = strstr(text, joint); found; found = strstr(found + 1, joint)) {
        last = found;
    }
    if (last) {
        last[0] = '.';
        last[1] = '\0';
    }
    return last != NULL;
}

bool card_text_draw(Ui *ui, Rect rect, TextStyle pen, const char *text) {
    char *shown = arena_string(&ui->frame, text);
    while (paragraph_height(ui, rect.w, pen, shown) > rect.h + 1) {
        if (pen.size > 11) {
            pen.size = ceilf(pen.size) - 1;
        } else if (!end_at_last(shown, ". ") && !end_at_last(shown, ", so ") &&
                   !end_at_last(shown, ", and ")) {
            return false;
        }
    }
    paragraph_draw(ui, rect, pen, shown);
    return true;
}

void heartbeat_draw(const StageContext *stage, const LayoutNode *node, Rect *header) {
    const ClientView client = world_client(stage->world, node->client);
    if (client.heartbeat_ends_us == NEVER || stage->playback->player_view->future_hidden) {
        return;
    }
    Ui *ui = stage->ui;
    const Point centre = rect_centre(cut_right(header, 18));
    cut_right(header, 4);
    const float left = (float)(client.heartbeat_ends_us - stage->now_us) /
                       (float)MAX(client.heartbeat_ends_us - client.silent_us, 1);
    canvas_arc(&ui->canvas, centre, 7, 0, 1, 3, ui->palette->line);
    canvas_arc(&ui->canvas, centre, 7, 1 - CLAMP(left, 0, 1), 1, 3, ui->palette->harm);
}

static void draw_background(const StageContext *stage, NodeId id, const Diagnosis *diagnosis) {
    Ui *ui = stage->ui;
    const Palette *palette = ui->palette;
    const LayoutNode *node = &stage->layout->nodes.items[id.index];
    const Action action = stage_node_action(stage, id);
    const char *tip = diagnosis->text.count
                          ? ui_format(ui, "%s: %s", node->name, text_string(&diagnosis->text))
                      : strlen(node->name) > LONGEST_NAME_WITHOUT_TIP ? node->name
                                                                      : NULL;
    const bool highlighted = ui_region(ui, REGION_CONTROL, node->rect, action, node->name, tip);
    const bool client = node->kind == NODE_CONSUMER || node->kind == NODE_PUBLISHER;
    const bool crashed = client && world_client(stage->world, node->client).state == CLIENT_CRASHED;
    const Color fill = crashed ? color_mix(palette->panel, palette->harm, 0.1F) : palette->card;
    canvas_fill(&ui->canvas, node->rect, PANEL_RADIUS,
                color_mix(fill, palette->text, highlighted ? 0.04F : 0));
    const bool troubled = diagnosis->tone >= TONE_WARNING;
    /* It is faint, so that the part that the callout is about stands out. */
    const Color alarm = color_mix(palette->card, tone_color(ui, diagnosis->tone, palette->line),
                                  crashed ? 1 : 0.6F);
    canvas_stroke(&ui->canvas, node->rect, PANEL_RADIUS, 1, troubled ? alarm : palette->line);
    stage_mark_part(stage, (StagePart){.node = node, METRIC_FIELD_COUNT, node->rect, PANEL_RADIUS},
                    action);
    ui_focus_ring(ui, node->rect, PANEL_RADIUS, action);
}

static void draw_line(Ui *ui, Rect *column, Align align, TextStyle pen, const char *text) {
    if (column->h >= LINE_HEIGHT - 0.5F) {
        pen.size -= label_width(ui, pen, text) > column->w - 4 ? 1 : 0;
        pen.size -= label_width(ui, pen, text) > column->w ? 1 : 0;
        label_draw(ui, cut_top(column, LINE_HEIGHT), align, pen, text);
    }
}

static void draw_consumer_group(const StageContext *stage, const LayoutNode *node) {
    Ui *ui = stage->ui;
    const uint32_t first = node->consumer.index;
    Rect column = rect_inset(node->rect, 12, 5);
    card_title_draw(ui, cut_top(&column, 24), pen_bold(ui, 15), node->name,
                    ui_format(ui, "%s more", count_text(ui, node->members)), TONE_PLAIN);
    uint64_t unacked = 0;
    uint64_t acked = 0;
    for (uint32_t member = first; member < first + node->members; member++) {
        unacked += stage_metric(stage, METRIC_CONSUMER_UNACKED, member);
        acked += stage_metric(stage, METRIC_CONSUMER_ACKED, member);
    }
    draw_line(ui, &column, ALIGN_LEFT, pen_dim(ui, 12.5F),
              ui_format(ui, "They hold %s unacked", count_text(ui, unacked)));
    draw_line(ui, &column, ALIGN_LEFT, pen_dim(ui, 12.5F),
              ui_format(ui, "%s acked", count_text(ui, acked)));
}

/* A name in the middle of a small card, with as many of the lines under it as fit. */
static Rect draw_centred_name(const StageContext *stage, const LayoutNode *node, uint32_t lines) {
    Ui *ui = stage->ui;
    const float fitting = fminf((float)lines, floorf((node->rect.h - 30) / LINE_HEIGHT));
    Rect column =
        rect_around(rect_centre(node->rect), node->rect.w - 10, 24 + fitting * LINE_HEIGHT);
    Rect header = cut_top(&column, 24);
    if (node->kind == NODE_PUBLISHER) {
        heartbeat_draw(stage, node, &header);
    }
    const TextStyle pen =
        pen_bold(ui, label_width(ui, pen_bold(ui, 16), node->name) > header.w - 10 ? 13.5F : 16);
    const float width = fminf(label_width(ui, pen, node->name), header.w);
    name_draw(ui, rect_around(rect_centre(header), width, header.h), pen, node->name);
    return column;
}

/* The most important lines come first. */
static void draw_publisher(const StageContext *stage, const LayoutNode *node,
                           const Diagnosis *diagnosis) {
    Ui *ui = stage->ui;
    const Scenario *scenario = world_scenario(stage->world);
    const PublisherId id = {client_target(scenario, node->client).first};
    const bool relay = scenario->publishers.items[id.index].outbox;
    const uint64_t resent = world_resent(stage->world, id);
    const struct {
        uint64_t count;
        const char *word;
        Tone tone;
        bool even_zero;
    } counts[] = {
        {world_outbox_rows(stage->world, id), "in outbox", TONE_PLAIN, relay},
        {stage_metric(stage, METRIC_PUBLISHER_PUBLISHED, id.index) - resent, "sent", TONE_PLAIN,
         !relay},
        {stage_metric(stage, METRIC_PUBLISHER_RETURNED, id.index), "returned", TONE_HARM, false},
        {stage_metric(stage, METRIC_PUBLISHER_NACKED, id.index), "nacked", TONE_HARM, false},
        {resent, "sent again", TONE_WARNING, false},
        {stage_metric(stage, METRIC_PUBLISHER_UNCONFIRMED, id.index), "unconfirmed", TONE_WARNING,
         false},
        {stage_metric(stage, METRIC_PUBLISHER_CONFIRMED, id.index), "confirmed", TONE_GOOD, false},
    };
    const char *texts[COUNT_OF(counts) + 1];
    Tone tones[COUNT_OF(counts) + 1];
    uint32_t lines = 0;
    const ClientView client = world_client(stage->world, node->client);
    if (client.state >= CLIENT_CHANNEL_CLOSED ||
        (diagnosis->tone >= TONE_WARNING && (client.blocked || client.partitioned))) {
        texts[lines] = diagnosis->status;
        tones[lines++] = diagnosis->tone;
    }
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (counts[i].count || counts[i].even_zero) {
            texts[lines] = ui_format(ui, "%s %s", count_text(ui, counts[i].count), counts[i].word);
            tones[lines++] = counts[i].tone;
        }
    }
    Rect column = draw_centred_name(stage, node, lines);
    for (uint32_t i = 0; i < lines; i++) {
        draw_line(ui, &column, ALIGN_CENTRE,
                  (TextStyle){FACE_REGULAR, 12.5F, tone_color(ui, tones[i], ui->palette->dim)},
                  texts[i]);
    }
}

/* Where a name can be broken into two lines: after a sign or before a capital, as near to its
 * middle as possible. It is 0 if there is no such place. */
static size_t name_break(const char *name) {
    const int length = (int)strlen(name);
    int best = 0;
    for (int i = 1; i < length; i++) {
        const bool breaks = strchr("-._:/ ", name[i - 1]) || (islower((unsigned char)name[i - 1]) &&
                                                              isupper((unsigned char)name[i]));
        best = breaks && abs(2 * i - length) < abs(2 * best - length) ? i : best;
    }
    return (size_t)best;
}

/* Returns false if the name needs only one line, or cannot have two. */
static bool draw_name_in_two_lines(Ui *ui, const LayoutNode *node) {
    const TextStyle pen = pen_bold(ui, 12.5F);
    const size_t split = name_break(node->name);
    Rect column = rect_around(rect_centre(node->rect), node->rect.w - 10, 2 * LINE_HEIGHT);
    if (!split || node->rect.h < column.h ||
        label_width(ui, pen_bold(ui, 13.5F), node->name) <= column.w) {
        return false;
    }
    const char *lines[] = {ui_format(ui, "%.*s", (int)split, node->name), node->name + split};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        draw_line(ui, &column, ALIGN_CENTRE, pen, lines[i]);
    }
    return true;
}

static void draw_exchange(const StageContext *stage, const LayoutNode *node) {
    Ui *ui = stage->ui;
    if (draw_name_in_two_lines(ui, node)) {
        return;
    }
    Rect column = draw_centred_name(stage, node, 1);
    const char *typed = ui_format(ui, "%s exchange", node->type);
    const bool fits = stage->details.routing && label_width(ui, pen_dim(ui, 11), typed) <= column.w;
    draw_line(ui, &column, ALIGN_CENTRE, pen_dim(ui, 12.5F), fits ? typed : "exchange");
}

/* Clients that share a connection show its name on their top edge. */
static void draw_shared_connection(const StageContext *stage, const LayoutNode *node) {
    Ui *ui = stage->ui;
    const char *name = client_connection(world_scenario(stage->world), node->client);
    if (name) {
        const TextStyle pen = {FACE_BOLD, 10, ui->palette->ink};
        const char *text = ui_format(ui, "connection %s", name);
        text = label_width(ui, pen, text) > node->rect.w - 20 ? name : text;
        const float width = fminf(label_width(ui, pen, text) + 12, node->rect.w - 8);
        const Rect tag = {rect_right(node->rect) - 6 - width, node->rect.y - 7, width, 13};
        canvas_fill(&ui->canvas, tag, 7, ui->palette->dim);
        label_draw(ui, tag, ALIGN_CENTRE, pen, text);
    }
}

static bool uses_hidden_word(ShownDetails details, const char *text) {
    return (!details.prefetch && strstr(text, "refetch")) ||
           (!details.tags && strstr(text, " tag ")) || (!details.channel && strstr(text, "hannel"));
}

static Diagnosis diagnose_node(const StageContext *stage, const LayoutNode *node) {
    Diagnosis diagnosis = {.status = ""};
    if (node->kind == NODE_QUEUE) {
        diagnose_queue(&diagnosis, stage->world, node->queue, stage->now_us);
    } else if (node->kind == NODE_CONSUMER || node->kind == NODE_PUBLISHER) {
        diagnose_client(&diagnosis, stage->world, node->client, stage->now_us);
    }
    /* Saying what is about to happen would answer the question. */
    if (stage->playback->player_view->future_hidden) {
        diagnosis_drop_forecast(&diagnosis);
    }
    if (uses_hidden_word(stage->details, text_string(&diagnosis.text))) {
        array_free(&diagnosis.text);
    }
    if (uses_hidden_word(stage->details, diagnosis.status)) {
        diagnosis.status = diagnosis.tone == TONE_HARM ? "stopped" : "busy";
    }
    return diagnosis;
}

void stage_draw_node(const StageContext *stage, NodeId id) {
    const LayoutNode *node = &stage->layout->nodes.items[id.index];
    if (!canvas_shows(&stage->ui->canvas, rect_inset(node->rect, -6, -6))) {
        /* Tab can still reach a card that is out of view, and then scrolls to it. */
        ui_region(stage->ui, REGION_CONTROL, node->rect, stage_node_action(stage, id), node->name,
                  NULL);
        return;
    }
    Diagnosis diagnosis = diagnose_node(stage, node);
    draw_background(stage, id, &diagnosis);
    if (node->kind != NODE_QUEUE && node->kind != NODE_EXCHANGE) {
        draw_shared_connection(stage, node);
    }
    if (node->kind == NODE_QUEUE) {
        queue_card_draw(stage, node, &diagnosis);
    } else if (node->kind == NODE_CONSUMER) {
        consumer_card_draw(stage, node, &diagnosis);
    } else if (node->kind == NODE_PUBLISHER) {
        draw_publisher(stage, node, &diagnosis);
    } else if (node->kind == NODE_CONSUMER_GROUP) {
        draw_consumer_group(stage, node);
    } else {
        draw_exchange(stage, node);
    }
    array_free(&diagnosis.text);
}
