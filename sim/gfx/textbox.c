#include "gfx/textbox.h"

#include "base/min_max.h"
#include "base/text/utf8.h"
#include "platform/clipboard.h"

enum {
    TEXTBOX_LIMIT_BYTES = 4096
};

static void splice(TextBox *box, uint32_t from, uint32_t to, const char *inserted) {
    if (box->all_selected) {
        from = 0;
        to = box->text.count;
    }
    const char *old = text_string(&box->text);
    Text text = {0};
    text_add_bytes(&text, old, from);
    text_add(&text, inserted);
    const uint32_t caret = text.count;
    text_add(&text, old + to);
    if (text.count > TEXTBOX_LIMIT_BYTES) {
        array_free(&text);
        return;
    }
    ARRAY_EACH (char, byte, &text) {
        if ((unsigned char)*byte < ' ') {
            *byte = ' ';
        }
    }
    array_free(&box->text);
    *box = (TextBox){.text = text, .caret = caret};
}

void textbox_set(TextBox *box, const char *text) {
    splice(box, 0, box->text.count, text);
    box->all_selected = true;
}

void textbox_insert(TextBox *box, const char *text) {
    splice(box, box->caret, box->caret, text);
}

void textbox_compose(TextBox *box, const char *text) {
    SDL_utf8strlcpy(box->composing, text, sizeof box->composing);
}

/* Every byte of a character but its first is 10xxxxxx. */
static uint32_t before_caret(const TextBox *box) {
    uint32_t at = box->caret;
    while (at > 0 && (box->text.items[--at] & 0xc0) == 0x80) {
    }
    return at;
}

static uint32_t after_caret(const TextBox *box) {
    const char *text = text_string(&box->text);
    const char *next = text + box->caret;
    if (*next) {
        utf8_next(&next);
    }
    return (uint32_t)(next - text);
}

static bool shortcut(TextBox *box, SDL_Keycode key) {
    if (key == SDLK_a) {
        box->all_selected = true;
    } else if (key == SDLK_c) {
        clipboard_write(text_string(&box->text));
    } else if (key == SDLK_v) {
        Text pasted = {0};
        clipboard_read(&pasted);
        textbox_insert(box, text_string(&pasted));
        array_free(&pasted);
    }
    return key == SDLK_a || key == SDLK_c || key == SDLK_v;
}

bool textbox_key(TextBox *box, SDL_Keysym key) {
    if (key.mod & (KMOD_CTRL | KMOD_GUI)) {
        return shortcut(box, key.sym);
    }
    switch (key.sym) {
    case SDLK_BACKSPACE:
        splice(box, before_caret(box), box->caret, "");
        break;
    case SDLK_DELETE:
        splice(box, box->caret, after_caret(box), "");
        break;
    case SDLK_LEFT:
        box->caret = before_caret(box);
        break;
    case SDLK_RIGHT:
        box->caret = after_caret(box);
        break;
    case SDLK_HOME:
        box->caret = 0;
        break;
    case SDLK_END:
        box->caret = box->text.count;
        break;
    default:
        return false;
    }
    box->all_selected = false;
    return true;
}

/* The text as it is shown: what is being composed stands where it will be inserted. */
typedef struct {
    const char *before;   /* the composition */
    const char *to_caret; /* the same, with the composition */
    const char *whole;
} ShownText;

static ShownText shown_text(Ui *ui, const TextBox *box) {
    const char *text = text_string(&box->text);
    if (*box->composing && box->all_selected) {
        return (ShownText){"", box->composing, box->composing};
    }
    const char *before = ui_format(ui, "%.*s", (int)box->caret, text);
    const char *to_caret = ui_format(ui, "%s%s", before, box->composing);
    return (ShownText){before, to_caret, ui_format(ui, "%s%s", to_caret, text + box->caret)};
}

void textbox_draw(Ui *ui, Rect rect, const TextBox *box, bool active, const char *placeholder) {
    const Palette *palette = ui->palette;
    const ShownText shown = shown_text(ui, box);
    const char *text = shown.whole;
    const TextStyle pen = {FACE_MONO, 14, *text ? palette->text : palette->dim};
    card_draw(ui, rect, CONTROL_RADIUS, palette->background,
              active ? palette->action : palette->line);

    const Rect inner = rect_inset(rect, 10, 7);
    const float caret_x = label_width(ui, pen, shown.to_caret);
    Rect line = {inner.x - MAX(caret_x - inner.w, 0), inner.y, UNBOUNDED, inner.h};
    const Viewport outer = ui->canvas.view;
    canvas_clip(&ui->canvas, rect_inset(inner, -2, 0));
    ui->text_box = ui->canvas.view.clip;
    if (*box->composing) {
        const float start_x = label_width(ui, pen, shown.before);
        canvas_fill(&ui->canvas,
                    (Rect){line.x + start_x, rect_bottom(line) - 2, caret_x - start_x, 2}, 0,
                    palette->action);
    } else if (active && box->all_selected) {
        canvas_fill(&ui->canvas, (Rect){line.x, line.y, label_width(ui, pen, text), line.h}, 2,
                    color_fade(palette->action, 0.35F));
    }
    label_draw(ui, rect_inset(line, *text ? 0 : 5, 0), ALIGN_LEFT, pen, *text ? text : placeholder);
    if (active) {
        const Rect caret = {line.x + caret_x - 1, line.y, 2, line.h};
        canvas_fill(&ui->canvas, caret, 0, palette->action);
        ui->caret = canvas_pixels(&ui->canvas, caret);
    }
    ui->canvas.view = outer;
}
