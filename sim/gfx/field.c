#include "gfx/field.h"

#include <string.h>

#include "base/number.h"
#include "base/utf8.h"

enum {
    FIELD_LIMIT_BYTES = 4096
};

static void splice(Field *field, uint32_t from, uint32_t to, const char *inserted) {
    if (field->all_selected) {
        from = 0;
        to = field->text.count;
    }
    const char *old = text_string(&field->text);
    Text text = {0};
    text_add_bytes(&text, old, from);
    text_add(&text, inserted);
    const uint32_t caret = text.count;
    text_add(&text, old + to);
    if (text.count > FIELD_LIMIT_BYTES) {
        array_free(&text);
        return;
    }
    ARRAY_EACH (char, byte, &text) {
        if ((unsigned char)*byte < ' ') {
            *byte = ' ';
        }
    }
    array_free(&field->text);
    *field = (Field){text, caret, false};
}

void field_set(Field *field, const char *text) {
    splice(field, 0, field->text.count, text);
    field->all_selected = true;
}

void field_insert(Field *field, const char *text) {
    splice(field, field->caret, field->caret, text);
}

/* Every byte of a character but its first is 10xxxxxx. */
static uint32_t before_caret(const Field *field) {
    uint32_t at = field->caret;
    while (at > 0 && (field->text.items[--at] & 0xc0) == 0x80) {
    }
    return at;
}

static uint32_t after_caret(const Field *field) {
    const char *text = text_string(&field->text);
    const char *next = text + field->caret;
    if (*next) {
        utf8_next(&next);
    }
    return (uint32_t)(next - text);
}

static bool shortcut(Field *field, SDL_Keycode key) {
    if (key == SDLK_a) {
        field->all_selected = true;
    } else if (key == SDLK_c) {
        SDL_SetClipboardText(text_string(&field->text));
    } else if (key == SDLK_v) {
        char *pasted = SDL_GetClipboardText();
        field_insert(field, pasted);
        SDL_free(pasted);
    }
    return key == SDLK_a || key == SDLK_c || key == SDLK_v;
}

bool field_key(Field *field, SDL_Keysym key) {
    if (key.mod & (KMOD_CTRL | KMOD_GUI)) {
        return shortcut(field, key.sym);
    }
    switch (key.sym) {
    case SDLK_BACKSPACE:
        splice(field, before_caret(field), field->caret, "");
        break;
    case SDLK_DELETE:
        splice(field, field->caret, after_caret(field), "");
        break;
    case SDLK_LEFT:
        field->caret = before_caret(field);
        break;
    case SDLK_RIGHT:
        field->caret = after_caret(field);
        break;
    case SDLK_HOME:
        field->caret = 0;
        break;
    case SDLK_END:
        field->caret = field->text.count;
        break;
    default:
        return false;
    }
    field->all_selected = false;
    return true;
}

void field_draw(Ui *ui, Rect rect, const Field *field, bool active, const char *placeholder) {
    const Palette *palette = ui->palette;
    const char *text = text_string(&field->text);
    const Style style = {FACE_MONO, 14, *text ? palette->text : palette->dim};
    card_draw(ui, rect, CONTROL_RADIUS, palette->background,
              active ? palette->action : palette->line);

    const Rect inner = rect_inset(rect, 10, 7);
    const float caret_x = label_width(ui, style, ui_format(ui, "%.*s", (int)field->caret, text));
    Rect line = {inner.x - MAX(caret_x - inner.w, 0), inner.y, UNBOUNDED, inner.h};
    const Viewport outer = ui->canvas.view;
    canvas_clip(&ui->canvas, rect_inset(inner, -2, 0));
    if (active && field->all_selected) {
        canvas_fill(&ui->canvas, (Rect){line.x, line.y, label_width(ui, style, text), line.h}, 2,
                    color_fade(palette->action, 0.35F));
    }
    label_draw(ui, line, ALIGN_LEFT, style, *text ? text : placeholder);
    if (active) {
        canvas_fill(&ui->canvas, (Rect){line.x + caret_x - 1, line.y, 2, line.h}, 0,
                    palette->action);
    }
    ui->canvas.view = outer;
}
