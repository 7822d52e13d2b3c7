#include "window/common/prose_view.h"

#include <math.h>
#include <string.h>

#include "tutor/text/glossary.h"
#include "window/common/action.h"
#include "window/common/style.h"

#define BLOCK_GAP 10.0F
#define CODE_LINE 19.0F

/* A term of the glossary is underlined, and explains itself when pointed at. */
static void mark_term(Ui *ui, const TextFlow *flow, Point from, Point to, TextStyle pen,
                      const ProseSpan *phrase) {
    const float width = to.x - from.x;
    const Rect rect = {flow->rect.x + from.x, flow->rect.y + from.y, width, flow->line_height};
    Prose meaning = {0};
    Text plain = {0};
    reference_prose(phrase->term->meaning, &meaning);
    prose_plain(&meaning, &plain);
    prose_free(&meaning);
    const Action action = action_of(ACTION_LOOK_UP_TERM, ui->regions.count);
    const bool highlighted =
        ui_region(ui, REGION_POINTER, rect, action, phrase->text, text_for_frame(ui, &plain));
    const float y = rect_centre(rect).y + pen.size * 0.58F;
    for (int dot = 0; (float)dot * 4 + 2 <= width; dot++) {
        canvas_fill(&ui->canvas, (Rect){rect.x + (float)dot * 4, y, highlighted ? 4.0F : 2.0F, 1},
                    0, highlighted ? ui->palette->action : ui->palette->dim);
    }
}

/* The term is added word by word, so that a term that wraps is marked on each of its lines. */
static void add_term(Ui *ui, TextFlow *flow, TextStyle pen, Color backing,
                     const ProseSpan *phrase) {
    Point from = flow->at;
    for (const char *word = phrase->text; *word;) {
        const size_t length = 1 + strcspn(word + 1, " ");
        const Point before = flow->at;
        text_flow_add(flow, pen, backing, word, length);
        if (flow->at.y > before.y && word > phrase->text) {
            mark_term(ui, flow, from, before, pen, phrase);
        }
        from = flow->at.y > before.y ? (Point){0, flow->at.y} : from;
        word += length;
    }
    mark_term(ui, flow, from, flow->at, pen, phrase);
}

static void add_phrase(Ui *ui, TextFlow *flow, TextStyle pen, const ProseSpan *phrase) {
    Color backing = {0};
    if (phrase->style == STYLE_CODE) {
        pen = (TextStyle){FACE_MONO, pen.size - 1.5F, pen.color};
        backing = color_fade(ui->palette->dim, 0.16F);
    } else if (phrase->style != STYLE_PLAIN) {
        pen.face = FACE_BOLD;
    }
    if (phrase->term && !ui->canvas.view.hidden) {
        add_term(ui, flow, pen, backing, phrase);
    } else {
        text_flow_add(flow, pen, backing, phrase->text, strlen(phrase->text));
    }
}

static void draw_paragraph(Ui *ui, Rect *column, TextStyle pen, const ProseBlock *block) {
    const float line_height = roundf(pen.size * 1.5F);
    Rect rect = *column;
    if (block->kind == BLOCK_BULLET) {
        const Point centre = {cut_left(&rect, 18).x + 5, rect.y + line_height / 2};
        canvas_fill(&ui->canvas, rect_around(centre, 5, 5), 2.5F, ui->palette->action);
    }
    TextFlow flow = text_flow_begin(ui, rect, line_height);
    ARRAY_EACH (const ProseSpan, phrase, &block->phrases) {
        add_phrase(ui, &flow, pen, phrase);
    }
    cut_top(column, text_flow_height(&flow));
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
    ARRAY_EACH (const ProseBlock, block, &prose->blocks) {
        if (block->kind == BLOCK_CODE) {
            draw_code(ui, column, block);
        } else {
            draw_paragraph(ui, column, pen, block);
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
