#include "gfx/label.h"

#include <math.h>
#include <string.h>

#include "base/min_max.h"
#include "base/text/utf8.h"

#define ELLIPSIS "…"
#define CAPITAL_HEIGHT 0.727F /* of the size, in both fonts */
#define LEAST_TITLE_SIZE 18.0F
#define SPAN_PADDING 3.0F
#define LINE_SPACING 1.42F

/* The text from `start` up to `end`. */
typedef struct {
    const char *start;
    const char *end;
} TextRange;

static TextRange whole(const char *text) {
    return (TextRange){text, text + strlen(text)};
}

static int size_px(const Ui *ui, TextStyle pen) {
    return (int)lroundf(CLAMP(pen.size * ui->canvas.view.scale, 4, 400));
}

static TextPiece first_piece(Ui *ui, TextStyle pen, TextRange run) {
    return fonts_text_piece(ui->fonts, pen.face, size_px(ui, pen), run.start,
                            (size_t)(run.end - run.start));
}

/* Stops counting once it has passed `most`, so that a huge text costs no more than a line. */
static float run_width(Ui *ui, TextStyle pen, TextRange run, float most) {
    float width = 0;
    while (run.start < run.end && width <= most) {
        const TextPiece piece = first_piece(ui, pen, run);
        width += piece.advance_px / ui->canvas.view.scale;
        run.start += piece.size_bytes;
    }
    return width;
}

/* The longest start of the run that is no wider than `width`. */
static TextRange run_within(Ui *ui, TextStyle pen, TextRange run, float width) {
    TextRange fitting = {run.start, run.start};
    for (const char *next = run.start; next < run.end; fitting.end = next) {
        utf8_next(&next);
        if (run_width(ui, pen, (TextRange){run.start, next}, width) > width) {
            break;
        }
    }
    return fitting;
}

/* `left` is the middle of the line's left end. */
static void run_draw(Ui *ui, TextStyle pen, TextRange run, Point left) {
    const Viewport *view = &ui->canvas.view;
    const float capital_px = (float)size_px(ui, pen) * CAPITAL_HEIGHT;
    const float baseline_px = view->origin.y + left.y * view->scale + capital_px / 2;
    if (!canvas_shows(&ui->canvas, (Rect){left.x, left.y - pen.size, UNBOUNDED, 2 * pen.size})) {
        return;
    }
    float pen_px = roundf(view->origin.x + left.x * view->scale);
    while (run.start < run.end) {
        const TextPiece piece = first_piece(ui, pen, run);
        const SDL_Rect place = {(int)lroundf(pen_px) + piece.left_px,
                                (int)lroundf(baseline_px) - piece.top_px, piece.width_px,
                                piece.height_px};
        canvas_mask(&ui->canvas, piece.coverage, place, pen.color);
        pen_px += piece.advance_px;
        run.start += piece.size_bytes;
    }
}

static void note_shown(Ui *ui, TextStyle pen, TextRange run, Point start, bool continues) {
    if (!ui->canvas.view.hidden) {
        const SDL_Rect place = canvas_pixels(&ui->canvas, (Rect){start.x, start.y, 1, 1});
        array_push(&ui->places, (TextPlace){{place.x, place.y},
                                            ui->regions.count,
                                            ui->scroll,
                                            continues,
                                            pen.face == FACE_BOLD && pen.size >= LEAST_TITLE_SIZE,
                                            ui->canvas.view.decorative});
        array_push(&ui->shown, ui_format(ui, "%.*s", (int)(run.end - run.start), run.start));
    }
}

float label_width(Ui *ui, TextStyle pen, const char *text) {
    return run_width(ui, pen, whole(text), UNBOUNDED);
}

float label_draw(Ui *ui, Rect rect, Align align, TextStyle pen, const char *text) {
    const float slack = 0.5F; /* a rectangle cut to the text's own width must hold it */
    TextRange run = whole(text);
    note_shown(ui, pen, run, (Point){rect.x, rect_centre(rect).y}, false);
    float width = run_width(ui, pen, run, rect.w + slack);
    if (width > rect.w + slack) {
        const float room = rect.w - label_width(ui, pen, ELLIPSIS);
        if (room < 0) {
            return 0;
        }
        run = run_within(ui, pen, run, room);
        run = whole(ui_format(ui, "%.*s" ELLIPSIS, (int)(run.end - run.start), run.start));
        width = run_width(ui, pen, run, UNBOUNDED);
    }
    const float x = rect.x + (rect.w - width) * (float)align / 2;
    run_draw(ui, pen, run, (Point){x, rect_centre(rect).y});
    return width;
}

float name_draw(Ui *ui, Rect rect, TextStyle pen, const char *name) {
    const TextRange all = whole(name);
    const float room = rect.w - label_width(ui, pen, ELLIPSIS) - 2;
    if (room <= 0 || run_width(ui, pen, all, rect.w + 1) <= rect.w + 0.5F) {
        return label_draw(ui, rect, ALIGN_LEFT, pen, name);
    }
    const TextRange head = run_within(ui, pen, all, room / 2);
    const float left = room - run_width(ui, pen, head, UNBOUNDED);
    TextRange tail = {head.end, all.end};
    while (tail.start < tail.end && run_width(ui, pen, tail, left) > left) {
        utf8_next(&tail.start);
    }
    return label_draw(
        ui, rect, ALIGN_LEFT, pen,
        ui_format(ui, "%.*s" ELLIPSIS "%s", (int)(head.end - name), name, tail.start));
}

void label_left(Ui *ui, Rect *row, float gap, TextStyle pen, const char *text) {
    cut_left(row, label_draw(ui, *row, ALIGN_LEFT, pen, text) + gap);
}

void label_right(Ui *ui, Rect *row, float gap, TextStyle pen, const char *text) {
    cut_right(row, label_draw(ui, *row, ALIGN_RIGHT, pen, text) + gap);
}

/* Chinese and Japanese are written without spaces, and may break between any two characters. */
static bool breaks_freely(uint32_t character) {
    return (character >= 0x2e80 && character < 0xa000) ||
           (character >= 0xff00 && character < 0xfff0);
}

/* But not before closing punctuation. */
static bool clings(const char *text) {
    static const uint32_t CLOSERS[] = U"、。，．！？：；）」』】ー";
    const uint32_t character = utf8_next(&text);
    const uint32_t *closer = CLOSERS;
    while (*closer && *closer != character) {
        closer++;
    }
    return *closer != 0;
}

/* Whether the space at `gap` stands between a number and its unit. */
static bool joins_unit(const char *gap, TextRange run) {
    const size_t letters = strspn(gap + 1, "abcdefghijklmnopqrstuvwxyz");
    const bool unit = (letters == 1 && strchr("shd", gap[1])) ||
                      (letters == 2 && !strncmp(gap + 1, "ms", 2)) ||
                      (letters == 3 && !strncmp(gap + 1, "min", 3));
    return gap[-1] >= '0' && gap[-1] <= '9' && unit && gap + letters < run.end;
}

/* Whether only a short number follows the space at `gap`. It would look lost on a line of its own.
 */
static bool joins_last_number(const char *gap, TextRange run) {
    const size_t digits = strspn(gap + 1, "0123456789");
    return digits > 0 && digits < 4 && gap + 1 + digits == run.end;
}

/* Up to where a line may next break. */
static TextRange first_word(TextRange run) {
    const char *end = run.start;
    bool after_free = breaks_freely(utf8_next(&end));
    while (end < run.end && (*end != ' ' || joins_unit(end, run) || joins_last_number(end, run)) &&
           *end != '\n') {
        const char *next = end;
        const bool is_free = breaks_freely(utf8_next(&next));
        if ((after_free || is_free) && !clings(end)) {
            break;
        }
        after_free = is_free;
        end = next;
    }
    return (TextRange){run.start, end};
}

TextFlow text_flow_begin(Ui *ui, Rect rect, float line_height) {
    return (TextFlow){.ui = ui, .rect = rect, .line_height = line_height};
}

static bool on_last_line(const TextFlow *flow) {
    return flow->at.y + 2 * flow->line_height > flow->rect.h + 1;
}

static void put(TextFlow *flow, TextStyle pen, Color backing, TextRange run, float width) {
    const Point left = {flow->rect.x + flow->at.x,
                        flow->rect.y + flow->at.y + flow->line_height / 2};
    if (backing.a) {
        const float height = pen.size * 1.45F;
        canvas_fill(&flow->ui->canvas, (Rect){left.x, left.y - height / 2, width, height}, 0,
                    backing);
    }
    run_draw(flow->ui, pen, run, left);
    flow->at.x += width;
    flow->started = true;
}

static void break_line(TextFlow *flow, TextStyle pen) {
    if (on_last_line(flow)) {
        put(flow, pen, (Color){0}, whole(ELLIPSIS), 0);
        flow->full = true;
    } else {
        flow->at = (Point){0, flow->at.y + flow->line_height};
    }
}

/* Places as much of the word as belongs on this line, and returns where that ends. */
static const char *place_word(TextFlow *flow, TextStyle pen, Color backing, TextRange word) {
    Ui *ui = flow->ui;
    const float room = flow->rect.w - flow->at.x;
    float width = run_width(ui, pen, word, room);
    /* A full stop after a bold or code span stays with it, even if it overhangs. */
    const bool trails = word.end - word.start <= 2 && strchr(".,;:!?)", *word.start) &&
                        strchr(".,;:!?)", word.end[-1]);
    if (width > room && !trails) {
        if (flow->at.x > SPAN_PADDING) {
            break_line(flow, pen);
            return word.start;
        }
        word = run_within(ui, pen, word, room);
        if (word.end == word.start) {
            utf8_next(&word.end);
        }
        width = run_width(ui, pen, word, UNBOUNDED);
    }
    put(flow, pen, backing, word, width);
    return word.end;
}

void text_flow_add(TextFlow *flow, TextStyle pen, Color backing, const char *text,
                   size_t size_bytes) {
    TextRange rest = {text, text + size_bytes};
    note_shown(flow->ui, pen, rest, (Point){flow->rect.x, flow->rect.y + flow->line_height / 2},
               flow->started);
    /* The padding goes on the line that the span's first word will. */
    const float padding = backing.a && size_bytes ? SPAN_PADDING : 0;
    if (padding > 0) {
        const float first = run_width(flow->ui, pen, first_word(rest), flow->rect.w);
        if (flow->at.x > 0 && flow->at.x + padding + first > flow->rect.w) {
            break_line(flow, pen);
        }
        put(flow, pen, backing, whole(""), padding);
    }
    while (rest.start < rest.end && !flow->full) {
        if (*rest.start == '\n') {
            break_line(flow, pen);
            rest.start++;
        } else if (*rest.start == ' ') {
            const float width = label_width(flow->ui, pen, " ");
            const bool inside = flow->at.x + width < flow->rect.w;
            put(flow, pen, inside ? backing : (Color){0}, whole(""), width);
            rest.start++;
        } else {
            rest.start = place_word(flow, pen, backing, first_word(rest));
        }
    }
    if (padding > 0) {
        put(flow, pen, backing, whole(""), padding);
    }
}

float text_flow_height(const TextFlow *flow) {
    return flow->started ? flow->at.y + flow->line_height : 0;
}

float paragraph_draw(Ui *ui, Rect rect, TextStyle pen, const char *text) {
    TextFlow flow = text_flow_begin(ui, rect, roundf(pen.size * LINE_SPACING));
    text_flow_add(&flow, pen, (Color){0}, text, strlen(text));
    return text_flow_height(&flow);
}

float paragraph_height(Ui *ui, float width, TextStyle pen, const char *text) {
    const bool was_hidden = canvas_hide(&ui->canvas);
    const float height = paragraph_draw(ui, (Rect){0, 0, width, UNBOUNDED}, pen, text);
    canvas_unhide(&ui->canvas, was_hidden);
    return height;
}
