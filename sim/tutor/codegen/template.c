#include "tutor/codegen/template.h"

#include <string.h>

typedef struct {
    const TemplateRenderer *renderer;
    const TemplateSlot *slots;
    const Step *step;
    CodeLines *out;
    Text line;
    bool line_has_tag;
} Expansion;

static const TemplateSlot *find_in(const TemplateSlot *slots, const char *name) {
    while (slots && slots->name && strcmp(slots->name, name) != 0) {
        slots++;
    }
    return slots && slots->name ? slots : NULL;
}

static const TemplateSlot *find_slot(const Expansion *expansion, const char *name) {
    const TemplateSlot *slot = find_in(expansion->slots, name);
    return slot ? slot : find_in(expansion->renderer->shared, name);
}

/* `names` are separated by "|". The function overwrites those separators. */
static bool any_is_set(const Expansion *expansion, char *names) {
    char *rest = strchr(names, '|');
    if (rest) {
        *rest++ = '\0';
    }
    const TemplateSlot *slot = find_slot(expansion, names);
    return (slot && slot->text && !slot->is_false) || (rest && any_is_set(expansion, rest));
}

static int indentation(const Expansion *expansion) {
    return (int)strspn(text_string(&expansion->line), " ");
}

static void end_line(Expansion *expansion) {
    const bool blank = (uint32_t)indentation(expansion) == expansion->line.count;
    if (!blank || !expansion->line_has_tag) {
        const char *text = arena_string(expansion->renderer->arena, text_string(&expansion->line));
        array_push(expansion->out, (CodeLine){text, expansion->step});
    }
    text_clear(&expansion->line);
    expansion->line_has_tag = false;
}

static void expand(Expansion *expansion, const char *text);

static void insert(Expansion *expansion, const char *name) {
    const TemplateRenderer *renderer = expansion->renderer;
    const TemplateSlot *slot = find_slot(expansion, name);
    const char *template = slot ? NULL : json_get_text(renderer->language->templates, name);
    if (template) {
        expand(expansion, template);
    } else if (!slot) {
        text_format(&expansion->line, "<<%s>>", name);
    } else if (slot->text) {
        text_add(&expansion->line, slot->text);
    } else {
        ARRAY_EACH (const CodeLine, line, &slot->block) {
            const char *text =
                arena_format(renderer->arena, "%*s%s", indentation(expansion), "", line->text);
            array_push(expansion->out, (CodeLine){text, line->step});
        }
    }
}

/* `skipped` counts the open ifs whose text is left out. Returns that count after the tag. */
static uint32_t apply_tag(Expansion *expansion, char *tag, uint32_t skipped) {
    expansion->line_has_tag = true;
    if (starts_with(tag, "if ")) {
        return skipped + (skipped > 0 || !any_is_set(expansion, tag + strlen("if ")));
    }
    if (strcmp(tag, "else") == 0) {
        return skipped > 1 ? skipped : 1 - skipped;
    }
    if (strcmp(tag, "end") == 0) {
        return skipped - (skipped > 0);
    }
    if (skipped == 0) {
        insert(expansion, tag);
    }
    return skipped;
}

static void expand(Expansion *expansion, const char *text) {
    const int indent = indentation(expansion);
    uint32_t skipped = 0;
    Text tag = {0};
    for (; *text; text++) {
        const char *tag_end = starts_with(text, "<<") ? strstr(text, ">>") : NULL;
        if (tag_end) {
            text_clear(&tag);
            text_add_bytes(&tag, text + 2, (size_t)(tag_end - text) - 2);
            skipped = apply_tag(expansion, tag.items, skipped);
            text = tag_end + 1;
        } else if (skipped == 0 && *text == '\n') {
            end_line(expansion);
            text_format(&expansion->line, "%*s", indent, "");
        } else if (skipped == 0) {
            text_add_bytes(&expansion->line, text, 1);
        }
    }
    array_free(&tag);
}

void template_add(const TemplateRenderer *renderer, CodeLines *out, const char *name,
                  const Step *step, const TemplateSlot *slots) {
    Expansion expansion = {renderer, slots, step, out, .line_has_tag = true};
    const char *template = json_get_text(renderer->language->templates, name);
    expand(&expansion, template ? template : "");
    end_line(&expansion);
    array_free(&expansion.line);
}

const char *template_text(const TemplateRenderer *renderer, const char *name,
                          const TemplateSlot *slots) {
    CodeLines lines = {0};
    template_add(renderer, &lines, name, NULL, slots);
    const char *text = lines.count ? lines.items->text : "";
    array_free(&lines);
    return text;
}

TemplateSlot slot_flag(const TemplateRenderer *renderer, const char *name, bool value) {
    const char *text = json_get_text(renderer->language->templates, value ? "true" : "false");
    return (TemplateSlot){name, text, .is_false = !value};
}

void comment_add(const TemplateRenderer *renderer, CodeLines *out, const char *format, ...) {
    Text text = {0};
    text_format(&text, "%s ", renderer->language->comment);
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    array_push(out, (CodeLine){text_keep(renderer->arena, &text), NULL});
}

CodeBlock block_keep(const TemplateRenderer *renderer, CodeLines *lines) {
    CodeBlock block;
    slice_keep(renderer->arena, &block, lines);
    return block;
}
