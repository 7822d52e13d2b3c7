#include "window/common/prose_view.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "tutor/text/glossary.h"
#include "window/common/action.h"
#include "window/common/style.h"

#define BLOCK_GAP 10.0F
#define CODE_LINE 19.0F

/* One paragraph as it is being drawn. */
typedef struct {
    Ui *ui;
    TextFlow flow;
    TextStyle pen;
    ProseOptions options;
    const ProseLink *link; /* the latest that has been given an action, which is the next member */
    Action link_action;
} ParagraphDrawing;

/* `number` tells apart two links to the same thing. */
static Action action_of_link(const ProseLink *link, uint32_t number) {
    if (link->kind == LINK_WEB) {
        return action_of(ACTION_OPEN_LINK, number);
    }
    if (link->kind == LINK_STEP) {
        return action_with(ACTION_SEEK_STEP, link->step, (int64_t)number + 1);
    }
    const uint32_t run_index = link->part.on[0].kind == STAGE_TARGET_NONE;
    const StageTarget part = link->part.on[run_index];
    return action_with(ACTION_POINT_AT_PART, (int64_t)part.count << 32 | part.first,
                       (int64_t)number << 24 | run_index << 16 | part.figure << 8 | part.kind);
}

bool prose_pointed_part(const Ui *ui, StageTarget *part, uint32_t *run_index) {
    const Action action = ui->pointing ? ui->hovered : ui->focused;
    if (action.verb != ACTION_POINT_AT_PART) {
        return false;
    }
    *part =
        (StageTarget){(StageTargetKind)(action.detail & 0xff), (uint32_t)action.subject,
                      (uint32_t)(action.subject >> 32), (MetricField)(action.detail >> 8 & 0xff)};
    *run_index = (uint32_t)(action.detail >> 16 & 0xff);
    return true;
}

/* NULL unless the word names a thing that has a colour on the stage. */
static const Color *word_color(const Palette *palette, const char *word, size_t length) {
    const struct {
        const char *word;
        const Color *color;
    } colors[] = {{"Ready", &palette->info}, {"Unacked", &palette->warning},
                  {"ack", &palette->good},   {"acks", &palette->good},
                  {"acked", &palette->good}, {"Ack", &palette->good}};
    for (size_t i = 0; i < COUNT_OF(colors); i++) {
        if (strlen(colors[i].word) == length && strncmp(word, colors[i].word, length) == 0) {
            return colors[i].color;
        }
    }
    return NULL;
}

static const char *meaning_text(Ui *ui, const GlossaryTerm *term) {
    Prose meaning = {0};
    Text plain = {0};
    reference_prose(term->meaning, &meaning);
    prose_plain(&meaning, &plain);
    prose_free(&meaning);
    return text_for_frame(ui, &plain);
}

/* A term of the glossary explains itself when it is pointed at. It has a dotted line, unless
 * its colour marks it already. */
static void mark_term(const ParagraphDrawing *drawing, Rect rect, float line_y,
                      const ProseSpan *span) {
    Ui *ui = drawing->ui;
    const char *tip = drawing->options.hide_meanings
                          ? "Click to look this up. The glossary may show you the answer."
                          : meaning_text(ui, span->term);
    const Action action = action_of(ACTION_LOOK_UP_TERM, ui->regions.count);
    const bool lit = ui_region(ui, REGION_POINTER, rect, action, span->text, tip);
    const bool coloured =
        drawing->options.colours && word_color(ui->palette, span->text, strlen(span->text));
    for (int dot = 0; (lit || !coloured) && (float)dot * 4 + 2 <= rect.w; dot++) {
        canvas_fill(&ui->canvas, (Rect){rect.x + (float)dot * 4, line_y, lit ? 4.0F : 2.0F, 1}, 0,
                    lit ? ui->palette->action : color_fade(ui->palette->dim, 0.7F));
    }
}

/* The keyboard stops once at a link, however many lines or styles it has. */
static void mark_link(ParagraphDrawing *drawing, Rect rect, float line_y, const ProseSpan *span) {
    Ui *ui = drawing->ui;
    const ProseLink *link = span->link;
    const bool first = drawing->link != link;
    if (first) {
        drawing->link = link;
        drawing->link_action = action_of_link(link, ui->regions.count);
    }
    const bool lit =
        ui_region(ui, first ? REGION_CONTROL : REGION_POINTER, rect, drawing->link_action,
                  span->text, link->kind == LINK_WEB ? link->target : NULL);
    if (lit) {
        canvas_fill(&ui->canvas, rect_inset(rect, -2, 1), 4,
                    color_fade(ui->palette->action, 0.18F));
    }
    canvas_fill(&ui->canvas, (Rect){rect.x, line_y, rect.w, link->kind == LINK_PART ? 1.5F : 1}, 0,
                color_fade(ui->palette->action, lit || link->kind != LINK_STEP ? 1 : 0.5F));
    ui_focus_ring(ui, rect_inset(rect, 0, 3), 2, drawing->link_action);
}

static void mark_span(ParagraphDrawing *drawing, Point from, Point to, const ProseSpan *span) {
    const TextFlow *flow = &drawing->flow;
    const Rect rect = {flow->rect.x + from.x, flow->rect.y + from.y, to.x - from.x,
                       flow->line_height};
    const float line_y = rect_centre(rect).y + drawing->pen.size * 0.58F;
    if (span->link) {
        mark_link(drawing, rect, line_y, span);
    } else {
        mark_term(drawing, rect, line_y, span);
    }
}

/* A word includes its hyphens, so that "auto-ack" is not taken for "ack". */
static size_t word_length(const char *text, const char *end) {
    const char *at = text;
    while (at < end && (isalnum((unsigned char)*at) || *at == '-' || *at == '_')) {
        at++;
    }
    return (size_t)(at - text);
}

static void add_text(ParagraphDrawing *drawing, TextStyle pen, SpanStyle style, const char *text,
                     size_t length) {
    const Palette *palette = drawing->ui->palette;
    const char *end = text + length;
    if (style == STYLE_CODE) {
        text_flow_add(&drawing->flow, (TextStyle){FACE_MONO, pen.size - 1.5F, pen.color},
                      color_fade(palette->dim, 0.16F), text, length);
        return;
    }
    for (const char *word = text; drawing->options.colours && word < end;) {
        const size_t letters = word_length(word, end);
        const Color *color = word_color(palette, word, letters);
        if (color) {
            text_flow_add(&drawing->flow, pen, (Color){0}, text, (size_t)(word - text));
            text_flow_add(&drawing->flow, (TextStyle){FACE_BOLD, pen.size, *color}, (Color){0},
                          word, letters);
            text = word + letters;
        }
        word += letters ? letters : 1;
    }
    text_flow_add(&drawing->flow, pen, (Color){0}, text, (size_t)(end - text));
}

/* The span is added word by word, so that one which wraps is marked on each of its lines. */
static void add_marked_span(ParagraphDrawing *drawing, TextStyle pen, const ProseSpan *span) {
    const TextFlow *flow = &drawing->flow;
    Point from = flow->at;
    for (const char *word = span->text; *word;) {
        const size_t length = span->style == STYLE_CODE ? strlen(word) : 1 + strcspn(word + 1, " ");
        const Point before = flow->at;
        add_text(drawing, pen, span->style, word, length);
        if (flow->at.y > before.y && word > span->text) {
            mark_span(drawing, from, before, span);
        }
        from = flow->at.y > before.y ? (Point){0, flow->at.y} : from;
        word += length;
    }
    mark_span(drawing, from, flow->at, span);
}

/* An opening bracket goes on the same line as the short span that follows it. */
static void add_span_before_bracket(ParagraphDrawing *drawing, TextStyle pen,
                                    const ProseSpan *span) {
    TextFlow *flow = &drawing->flow;
    const size_t length = strlen(span->text) - 1;
    add_text(drawing, pen, span->style, span->text, length);
    const float width = label_width(drawing->ui, pen, span[1].text) + pen.size;
    if (flow->at.x + width > flow->rect.w && width < flow->rect.w / 2) {
        flow->at = (Point){0, flow->at.y + flow->line_height};
    }
    add_text(drawing, pen, span->style, "(", 1);
}

static void add_span(ParagraphDrawing *drawing, const ProseSpan *span, bool last) {
    const size_t length = strlen(span->text);
    TextStyle pen = drawing->pen;
    pen.face = span->style == STYLE_PLAIN ? pen.face : FACE_BOLD;
    if (span->link && span->link->kind != LINK_PART && !drawing->options.no_links) {
        pen.color = drawing->ui->palette->action;
    }
    if ((span->term || span->link) && !drawing->options.no_links &&
        !drawing->ui->canvas.view.hidden) {
        add_marked_span(drawing, pen, span);
    } else if (!last && length && span->text[length - 1] == '(' && span->style != STYLE_CODE) {
        add_span_before_bracket(drawing, pen, span);
    } else {
        add_text(drawing, pen, span->style, span->text, length);
    }
}

static void draw_paragraph(Ui *ui, Rect *column, TextStyle pen, const ProseBlock *block,
                           ProseOptions options) {
    const float line_height = roundf(pen.size * 1.5F);
    Rect rect = *column;
    if (block->kind == BLOCK_BULLET) {
        const Point centre = {cut_left(&rect, 18).x + 5, rect.y + line_height / 2};
        canvas_fill(&ui->canvas, rect_around(centre, 5, 5), 2.5F, ui->palette->action);
    }
    ParagraphDrawing drawing = {ui, text_flow_begin(ui, rect, line_height), pen,
                                .options = options};
    ARRAY_EACH (const ProseSpan, span, &block->phrases) {
        add_span(&drawing, span, span == array_last(&block->phrases));
    }
    cut_top(column, text_flow_height(&drawing.flow));
}

/* A long line gets slightly smaller letters before it is wrapped. */
static TextStyle code_pen(Ui *ui, float width, const ProseBlock *block) {
    TextStyle pen = {FACE_MONO, 13, ui->palette->text};
    ARRAY_EACH (const ProseSpan, line, &block->phrases) {
        while (pen.size > 11 && label_width(ui, pen, line->text) > width) {
            pen.size--;
        }
    }
    return pen;
}

static float code_lines(Ui *ui, Rect rect, const ProseBlock *block) {
    const TextStyle pen = code_pen(ui, rect.w, block);
    const float top = rect.y;
    ARRAY_EACH (const ProseSpan, line, &block->phrases) {
        TextFlow flow = text_flow_begin(ui, rect, CODE_LINE);
        text_flow_add(&flow, pen, (Color){0}, line->text, strlen(line->text));
        cut_top(&rect, fmaxf(text_flow_height(&flow), CODE_LINE));
    }
    return rect.y - top;
}

static void draw_code(Ui *ui, Rect *column, const ProseBlock *block) {
    const Rect inner = rect_inset(*column, 7, 8);
    const bool was_hidden = canvas_hide(&ui->canvas);
    const float height = code_lines(ui, inner, block);
    canvas_unhide(&ui->canvas, was_hidden);
    canvas_fill(&ui->canvas, cut_top(column, height + 16), 6, ui->palette->background);
    code_lines(ui, inner, block);
}

void column_prose(Ui *ui, Rect *column, TextStyle pen, const Prose *prose, float gap) {
    column_prose_with(ui, column, pen, prose, (ProseOptions){0}, gap);
}

void column_prose_with(Ui *ui, Rect *column, TextStyle pen, const Prose *prose,
                       ProseOptions options, float gap) {
    ARRAY_EACH (const ProseBlock, block, &prose->blocks) {
        if (block->kind == BLOCK_CODE) {
            draw_code(ui, column, block);
        } else {
            draw_paragraph(ui, column, pen, block, options);
        }
        const bool last = block == array_last(&prose->blocks);
        cut_top(column, last ? gap : block[1].kind == BLOCK_BULLET ? BLOCK_GAP / 2 : BLOCK_GAP);
    }
}

float prose_height(Ui *ui, float width, TextStyle pen, const Prose *prose) {
    Rect column = {0, 0, width, UNBOUNDED};
    const bool was_hidden = canvas_hide(&ui->canvas);
    column_prose(ui, &column, pen, prose, 0);
    canvas_unhide(&ui->canvas, was_hidden);
    return column.y;
}
