#include "window/panels/code_panel.h"

#include <math.h>
#include <string.h>

#include "base/min_max.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"

#define LINE_HEIGHT 19.0F
#define NUMBER_WIDTH 40.0F
#define COLUMN_GAP 14.0F

enum {
    USUAL_ROWS = 5,
    MAX_ROWS = 9,        /* more would take too much from the stage */
    MAX_BATCH_ROWS = 14, /* a batch cannot be understood from its handler alone */
    MAX_COLUMNS = 4,
};

/* A listing that is too high for the panel is set in columns, if its important lines then need no
 * scrolling. The last column scrolls to the rest. */
typedef struct {
    uint32_t count; /* 0 if it does not fit */
    uint32_t first[MAX_COLUMNS];
    uint32_t end[MAX_COLUMNS];
    float width[MAX_COLUMNS];
    float text_size;
} CodeColumns;

static bool is_blank(const ClientCode *code, uint32_t line) {
    return line >= code->lines.count || !*code->lines.items[line].text;
}

/* A column ends at a blank line if it can, so that a function stays in one piece. */
static uint32_t column_end(const ClientCode *code, uint32_t first, uint32_t rows) {
    const uint32_t limit = MIN(first + rows, code->lines.count);
    uint32_t end = limit;
    while (end > first && !is_blank(code, end)) {
        end--;
    }
    return end > first ? end : limit;
}

/* For the lines before `needed`. */
static CodeColumns columns_at_size(Ui *ui, const ClientCode *code, uint32_t needed, uint32_t rows,
                                   float width, float text_size) {
    const float letter = label_width(ui, (TextStyle){.face = FACE_MONO, .size = text_size}, "0");
    CodeColumns columns = {.text_size = text_size};
    uint32_t line = 0;
    for (; line < needed && columns.count < MAX_COLUMNS; columns.count++) {
        size_t longest = 0;
        columns.first[columns.count] = line;
        columns.end[columns.count] = line + rows >= needed ? needed : column_end(code, line, rows);
        for (; line < columns.end[columns.count]; line++) {
            longest = MAX(longest, strlen(code->lines.items[line].text));
        }
        columns.width[columns.count] = NUMBER_WIDTH + (float)longest * letter + COLUMN_GAP;
        width -= columns.width[columns.count];
        while (line < needed && is_blank(code, line)) {
            line++;
        }
    }
    /* The handler's notes need room, and so do the lines that scroll. */
    const float spare = needed < code->lines.count ? width / 2 : 0;
    columns.width[0] += width - spare;
    columns.width[columns.count ? columns.count - 1 : 0] += spare;
    return line == needed && width >= 0 ? columns : (CodeColumns){0};
}

static CodeColumns columns_for(Ui *ui, const ClientCode *code, uint32_t needed, uint32_t rows,
                               float width) {
    CodeColumns columns = {0};
    for (int size = 13; size >= 11 && !columns.count && rows; size--) {
        columns = columns_at_size(ui, code, needed, rows, width - 16, (float)size);
    }
    return columns;
}

/* The handler matters most. A batch also needs the code that collects it, which ends where the
 * listing's last block begins. */
static uint32_t important_lines(const CodeListing *listing) {
    const ClientCode *code = &listing->code;
    const bool batch = listing->instance && listing->instance->spec->batch_size > 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < code->lines.count; i++) {
        count = code->lines.items[i].step ? i + 1 : batch && is_blank(code, i) ? i : count;
    }
    return count;
}

static CodeColumns fit_columns(Ui *ui, const CodeListing *listing, uint32_t rows, float width) {
    const ClientCode *code = &listing->code;
    const CodeColumns all = columns_for(ui, code, code->lines.count, rows, width);
    return all.count ? all : columns_for(ui, code, important_lines(listing), rows, width);
}

/* Returns the last line of that step. With no step, it returns the handler's first line. */
static uint32_t line_of(const ClientCode *code, const Step *step) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < code->lines.count; i++) {
        const Step *here = code->lines.items[i].step;
        if (here && (step ? here == step : !found)) {
            found = found && step && step_inner_list(step, 0) ? found : i;
        }
    }
    return found;
}

float code_panel_height(Ui *ui, const HandlerCode *code, Point most) {
    const ClientCode *listing = &code->first.code;
    const bool batch = handler_code_has_batch(code);
    const uint32_t limit =
        MIN(batch ? MAX_BATCH_ROWS : MAX_ROWS, (uint32_t)MAX(most.y / LINE_HEIGHT, 0));
    uint32_t handler_rows = 0;
    for (uint32_t i = line_of(listing, NULL), rows = 2; i < listing->lines.count; i++, rows++) {
        handler_rows = listing->lines.items[i].step ? rows : handler_rows;
    }
    for (uint32_t rows = MAX(MIN(handler_rows, limit), USUAL_ROWS); rows <= limit; rows++) {
        if (fit_columns(ui, &code->first, rows, most.x).count) {
            return (float)rows * LINE_HEIGHT + 2;
        }
    }
    return (float)(batch ? limit : MIN(handler_rows, limit)) * LINE_HEIGHT + 2;
}

void language_menu(const Languages *languages, const Language *chosen, MenuItems *items) {
    ARRAY_EACH (const Language, language, &languages->list) {
        if (language == languages->list.items || !language->extends != !language[-1].extends) {
            array_push(items, (MenuItem){.label = language->extends ? "Or your framework"
                                                                    : "Your client library"});
        }
        array_push(items,
                   (MenuItem){language->name, language->library,
                              action_with(ACTION_SET_LANGUAGE, 0, language - languages->list.items),
                              language == chosen});
    }
}

const char *code_panel_note(Ui *ui, const Playback *playback) {
    const ConsumerInstance *instance = playback->code.shown.instance;
    const char *side = playback->player_view->runs.items[playback->selection.run_index].label;
    if (side) {
        return ui_format(ui, "The code of %s in “%s”", instance->name, side);
    }
    if (instance->spec->batch_size > 1) {
        return ui_format(ui, "%s works in batches of %u", instance->name,
                         instance->spec->batch_size);
    }
    return playback_scenario(playback)->instances.count > 1
               ? ui_format(ui, "The code of %s", instance->name)
               : "";
}

/* Returns where the text ends. */
static float draw_line(Ui *ui, const HandlerCode *handler, Rect row, uint32_t index, float size) {
    const char *text = handler->shown.code.lines.items[index].text;
    label_draw(ui, cut_left(&row, NUMBER_WIDTH - 14), ALIGN_RIGHT,
               (TextStyle){FACE_MONO, 11.5F, ui->palette->dim}, ui_format(ui, "%u", index + 1));
    cut_left(&row, 14);
    row.w = UNBOUNDED;
    const int length = (int)(language_find_comment(handler->shown.language, text) - text);
    label_left(ui, &row, 0, (TextStyle){FACE_MONO, size, ui->palette->text},
               ui_format(ui, "%.*s", length, text));
    label_left(ui, &row, 0, (TextStyle){FACE_MONO, size, ui->palette->dim}, text + length);
    return row.x;
}

/* A dashed line below the last line that ran. Its label follows the dashes if there is room beside
 * that line and the next, whose texts end at `text_end`. Otherwise a short one is in the indent. */
static void draw_crash_line(Ui *ui, Rect row, float text_end) {
    static const char TEXT[] = "the crash was here";
    const TextStyle pen = {FACE_REGULAR, 12, ui->palette->harm};
    const bool beside = text_end + 20 + label_width(ui, pen, TEXT) <= rect_right(row);
    const char *text = beside ? TEXT : "crash";
    const float width = label_width(ui, pen, text) + (beside ? 14.0F : 4.0F);
    const float y = rect_bottom(row);
    const Rect label = {beside ? MIN(text_end + 16, rect_right(row) - width)
                               : row.x + NUMBER_WIDTH - 11,
                        y - 8, width, 16};
    const float end = beside ? label.x : rect_right(row);
    for (int dash = 0; row.x + NUMBER_WIDTH + (float)dash * 8 + 5 < end; dash++) {
        canvas_fill(&ui->canvas, (Rect){row.x + NUMBER_WIDTH + (float)dash * 8, y - 0.75F, 5, 1.5F},
                    0, pen.color);
    }
    canvas_fill(&ui->canvas, label, 8, ui->palette->panel);
    label_draw(ui, label, ALIGN_CENTRE, pen, text);
}

/* Draws the lines from `first` up to `end`, and returns where the longest that shows ends. */
static float draw_lines(Ui *ui, const HandlerCode *handler, Rect column, uint32_t first,
                        uint32_t end, float size) {
    const ClientCode *code = &handler->shown.code;
    const HandlerPosition position = handler->position;
    const TextStyle note = {FACE_BOLD, 12, tone_color(ui, position.tone, ui->palette->action)};
    const uint32_t running = position.step ? line_of(code, position.step) : NO_INDEX;
    const uint32_t crash =
        handler->crashed_after ? line_of(code, handler->crashed_after) : NO_INDEX;
    Rect crash_row = {0};
    float crash_end = 0;
    float widest = 0;
    for (uint32_t i = first; i < end; i++) {
        const Rect row = cut_top(&column, LINE_HEIGHT);
        if (position.step && code->lines.items[i].step == position.step && i <= running) {
            canvas_fill(&ui->canvas, row, 4, color_fade(note.color, 0.2F));
        }
        ui->canvas.view.hidden = !canvas_shows_height(&ui->canvas, rect_inset(row, 0, 3));
        const float text_end = draw_line(ui, handler, row, i, size);
        if (i == running && i != crash && i != crash + 1 &&
            text_end + label_width(ui, note, position.note) + 24 < rect_right(row)) {
            label_draw(ui, rect_inset(row, 8, 0), ALIGN_RIGHT, note, position.note);
        }
        widest = ui->canvas.view.hidden ? widest : MAX(widest, text_end);
        ui->canvas.view.hidden = false;
        crash_row = i == crash ? row : crash_row;
        crash_end = crash != NO_INDEX && (i == crash || i == crash + 1) ? MAX(crash_end, text_end)
                                                                        : crash_end;
    }
    if (crash_row.w > 0) {
        draw_crash_line(ui, crash_row, crash_end);
    }
    return widest;
}

/* Draws the lines from `first` on, in a scroll area. */
static void draw_scrolling(Ui *ui, const HandlerCode *handler, Rect rect, uint32_t first,
                           float size) {
    const uint32_t end = handler->shown.code.lines.count;
    const Viewport outer = ui_scroll_begin(ui, SCROLL_CODE, rect, REGION_SCROLL);
    const float widest =
        draw_lines(ui, handler, (Rect){rect.x, rect.y, rect.w - 10, UNBOUNDED}, first, end, size);
    ui_scroll_end(ui, outer, rect, (Point){widest - rect.x, (float)(end - first) * LINE_HEIGHT});
}

/* The handler's start stays in view for as long as the highlighted line allows. */
static void follow_running_line(Ui *ui, const HandlerCode *handler, float height) {
    const ClientCode *code = &handler->shown.code;
    const Step *step = handler->position.step ? handler->position.step : handler->crashed_after;
    const float rows = floorf(height / LINE_HEIGHT);
    const float top =
        MAX((float)line_of(code, NULL) - 1,
            (float)line_of(code, step) + (handler->crashed_after ? 2.0F : 1.0F) - rows);
    ui_scroll_follow(ui, SCROLL_CODE, (uint64_t)(top + 2) << 16 | code->lines.count,
                     MIN(top * LINE_HEIGHT, (float)code->lines.count * LINE_HEIGHT - height));
}

void code_panel_draw(Ui *ui, const Playback *playback, Rect rect) {
    const HandlerCode *handler = &playback->code;
    if (!handler->shown.instance) {
        label_draw(ui, rect, ALIGN_CENTRE, pen_dim(ui, 13), "There is no consumer.");
        return;
    }
    const CodeColumns columns =
        fit_columns(ui, &handler->shown, (uint32_t)(rect.h / LINE_HEIGHT), rect.w);
    rect = rect_inset(rect, 8, 0);
    if (!columns.count) {
        follow_running_line(ui, handler, rect.h);
        draw_scrolling(ui, handler, rect, 0, 13);
        return;
    }
    const uint32_t last = columns.count - 1;
    for (uint32_t i = 0; i < last; i++) {
        draw_lines(ui, handler, cut_left(&rect, columns.width[i]), columns.first[i], columns.end[i],
                   columns.text_size);
    }
    ui_scroll_follow(ui, SCROLL_CODE, handler->shown.code.lines.count, 0);
    draw_scrolling(ui, handler, rect, columns.first[last], columns.text_size);
}
