#include "window/look.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "tutor/reference.h"
#include "window/verb.h"

#define BLOCK_GAP 10.0F
#define CODE_LINE 19.0F

Color tone_color(const Ui *ui, Tone tone, Color plain) {
    const Palette *palette = ui->palette;
    const Color colors[] = {[TONE_PLAIN] = plain,
                            [TONE_GOOD] = palette->good,
                            [TONE_WARNING] = palette->warning,
                            [TONE_HARM] = palette->harm};
    return colors[tone];
}

const char *stamp_text(Ui *ui, Micros at_us) {
    const int milliseconds = (int)(at_us % SECOND / MILLISECOND);
    const int seconds = (int)(at_us % MINUTE / SECOND);
    const int minutes = (int)(at_us % HOUR / MINUTE);
    if (at_us < MINUTE) {
        return ui_format(ui, "%d.%03d", seconds, milliseconds);
    }
    return at_us < HOUR ? ui_format(ui, "%d:%02d.%03d", minutes, seconds, milliseconds)
                        : ui_format(ui, "%" PRId64 ":%02d:%02d", at_us / HOUR, minutes, seconds);
}

const char *time_text(Ui *ui, Micros time_us) {
    return arena_string(&ui->frame, time_describe(time_us).text);
}

const char *count_text(Ui *ui, uint64_t count) {
    return arena_string(&ui->frame, count_describe(count).text);
}

const char *text_for_frame(Ui *ui, Text *text) {
    const char *copy = arena_string(&ui->frame, text_string(text));
    array_free(text);
    return copy;
}

void panel_draw(Ui *ui, Rect rect) {
    canvas_fill(&ui->canvas, rect, PANEL_RADIUS, ui->palette->panel);
}

void column_text(Ui *ui, Rect *column, Pen pen, const char *text, float gap) {
    if (*text) {
        cut_top(column, paragraph_draw(ui, *column, pen, text) + gap);
    }
}

void column_fact(Ui *ui, Rect *column, const char *name, const char *value) {
    Rect row = *column;
    const float spare = column->w - label_width(ui, pen_text(ui, 13.5F), value) - 10;
    const float wanted = label_width(ui, pen_dim(ui, 13.5F), name) + 1;
    const float usual = MIN(column->w * 0.42F - 8, 130);
    const float name_width = MAX(usual, MIN(wanted, spare));
    const float name_height =
        paragraph_draw(ui, cut_left(&row, name_width), pen_dim(ui, 13.5F), name);
    cut_left(&row, 8);
    const float value_height = paragraph_draw(ui, row, pen_text(ui, 13.5F), value);
    cut_top(column, MAX(name_height, value_height) + 4);
}

/* A term of the glossary is underlined, and explains itself when pointed at. */
static void mark_term(Ui *ui, const Flow *flow, Pen pen, const Phrase *phrase) {
    const float width = MIN(label_width(ui, pen, phrase->text), flow->at.x);
    const Rect rect = {flow->rect.x + flow->at.x - width, flow->rect.y + flow->at.y, width,
                       flow->line_height};
    Prose meaning = {0};
    Text plain = {0};
    reference_prose(phrase->term->meaning, &meaning);
    prose_plain(&meaning, &plain);
    prose_free(&meaning);
    const Action action = action_of(VERB_LOOK_UP, ui->regions.count);
    const bool lit =
        ui_region(ui, REGION_POINTER, rect, action, phrase->text, text_for_frame(ui, &plain));
    const float y = rect_centre(rect).y + pen.size * 0.58F;
    for (int dot = 0; (float)dot * 4 + 2 <= width; dot++) {
        canvas_fill(&ui->canvas, (Rect){rect.x + (float)dot * 4, y, lit ? 4.0F : 2.0F, 1}, 0,
                    lit ? ui->palette->action : ui->palette->dim);
    }
}

static void add_phrase(Ui *ui, Flow *flow, Pen pen, const Phrase *phrase) {
    Color backing = {0};
    if (phrase->style == STYLE_CODE) {
        pen = (Pen){FACE_MONO, pen.size - 1.5F, pen.color};
        backing = color_fade(ui->palette->dim, 0.16F);
    } else if (phrase->style != STYLE_PLAIN) {
        pen.face = FACE_BOLD;
    }
    flow_add(flow, pen, backing, phrase->text, strlen(phrase->text));
    if (phrase->term && !ui->canvas.view.hidden) {
        mark_term(ui, flow, pen, phrase);
    }
}

static void draw_paragraph(Ui *ui, Rect *column, Pen pen, const Block *block) {
    const float line_height = roundf(pen.size * 1.5F);
    Rect rect = *column;
    if (block->kind == BLOCK_BULLET) {
        const Point centre = {cut_left(&rect, 18).x + 5, rect.y + line_height / 2};
        canvas_fill(&ui->canvas, rect_around(centre, 5, 5), 2.5F, ui->palette->action);
    }
    Flow flow = flow_begin(ui, rect, line_height);
    ARRAY_EACH (const Phrase, phrase, &block->phrases) {
        add_phrase(ui, &flow, pen, phrase);
    }
    cut_top(column, flow_height(&flow));
}

/* The letters shrink a little sooner than a line breaks. */
static Pen code_pen(Ui *ui, float width, const Block *block) {
    Pen pen = {FACE_MONO, 13, ui->palette->text};
    ARRAY_EACH (const Phrase, line, &block->phrases) {
        while (pen.size > 11 && label_width(ui, pen, line->text) > width) {
            pen.size--;
        }
    }
    return pen;
}

static float code_lines(Ui *ui, Rect rect, const Block *block) {
    const Pen pen = code_pen(ui, rect.w, block);
    const float top = rect.y;
    ARRAY_EACH (const Phrase, line, &block->phrases) {
        Flow flow = flow_begin(ui, rect, CODE_LINE);
        flow_add(&flow, pen, (Color){0}, line->text, strlen(line->text));
        cut_top(&rect, fmaxf(flow_height(&flow), CODE_LINE));
    }
    return rect.y - top;
}

static void draw_code(Ui *ui, Rect *column, const Block *block) {
    const Rect inner = rect_inset(*column, 7, 8);
    const bool hidden = ui->canvas.view.hidden;
    ui->canvas.view.hidden = true;
    const float height = code_lines(ui, inner, block);
    ui->canvas.view.hidden = hidden;
    canvas_fill(&ui->canvas, cut_top(column, height + 16), 6, ui->palette->background);
    code_lines(ui, inner, block);
}

void column_prose(Ui *ui, Rect *column, Pen pen, const Prose *prose, float gap) {
    ARRAY_EACH (const Block, block, &prose->blocks) {
        if (block->kind == BLOCK_CODE) {
            draw_code(ui, column, block);
        } else {
            draw_paragraph(ui, column, pen, block);
        }
        const bool last = block == array_last(&prose->blocks);
        cut_top(column, last ? gap : block[1].kind == BLOCK_BULLET ? BLOCK_GAP / 2 : BLOCK_GAP);
    }
}

float prose_height(Ui *ui, float width, Pen pen, const Prose *prose) {
    Rect column = {0, 0, width, UNBOUNDED};
    const bool hidden = ui->canvas.view.hidden;
    ui->canvas.view.hidden = true;
    column_prose(ui, &column, pen, prose, 0);
    ui->canvas.view.hidden = hidden;
    return column.y;
}

void button_flow_add(Ui *ui, ButtonFlow *flow, const Button *button) {
    const float width = MIN(button_width(ui, button), flow->column->w);
    if (flow->row.w < width) {
        flow->row = cut_top(flow->column, 28);
        cut_top(flow->column, 6);
    }
    button_draw(ui, cut_left(&flow->row, width), button);
    cut_left(&flow->row, 6);
}
