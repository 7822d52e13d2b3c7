#include "tutor/text/prose.h"

#include <string.h>

#include "base/text/utf8.h"

enum {
    LONGEST_MARKUP_BYTES = 4000
};

static const JsonType LINE_TYPE = {TYPE_STRING, .noun = "text", .size_bytes = sizeof(const char *),
                                   .max = LONGEST_MARKUP_BYTES};

static void read_markup(const JsonReader *reader, const Json *json, void *out) {
    const char *line = NULL;
    bool fine = json->kind == JSON_LIST || json_read(reader, json, &LINE_TYPE, &line);
    ARRAY_EACH (const Json, child, &json->children) {
        fine &= json_read(reader, child, &LINE_TYPE, &line);
    }
    *(Markup *)out = fine ? json : NULL;
}

const JsonType MARKUP_TYPE = {
    TYPE_ONE_OF,
    .noun = "text, or a list of lines",
    .name = "text",
    .size_bytes = sizeof(Markup),
    .options = (const JsonType *const[]){&LINE_TYPE,
                                         &(const JsonType){TYPE_LIST, .item = &LINE_TYPE}, NULL},
    .read = read_markup,
};

typedef struct {
    Prose *prose;
    MetricFormatter quoter;
    const Json *string; /* that is being read */
    ARRAY(ProseSpan) phrases;
    Text words;
    const ProseLink *link; /* whose words are being read; or NULL */
    bool bold;
    bool fenced;
} MarkupScanner;

static void end_phrase(MarkupScanner *scanner, SpanStyle style) {
    if (scanner->words.count || scanner->fenced) {
        const char *text = arena_string(&scanner->prose->arena, text_string(&scanner->words));
        array_push(&scanner->phrases,
                   (ProseSpan){.style = style, .text = text, .link = scanner->link});
        text_clear(&scanner->words);
    }
}

static void end_words(MarkupScanner *scanner) {
    end_phrase(scanner, scanner->bold ? STYLE_BOLD : STYLE_PLAIN);
}

static void end_block(MarkupScanner *scanner, BlockKind kind) {
    const uint32_t count = scanner->phrases.count;
    if (count) {
        const ProseSpan *phrases =
            arena_copy(&scanner->prose->arena, scanner->phrases.items, count * sizeof *phrases);
        array_push(&scanner->prose->blocks, (ProseBlock){kind, {phrases, count}});
        scanner->phrases.count = 0;
    }
}

/* Reads `code` or {a.metric}, and returns what follows it. */
static const char *scan_enclosed(MarkupScanner *scanner, const char *open, const char *close) {
    const char *inside =
        arena_format(&scanner->prose->arena, "%.*s", (int)(close - open - 1), open + 1);
    end_words(scanner);
    if (*open == '`') {
        text_add(&scanner->words, inside);
        end_phrase(scanner, STYLE_CODE);
    } else {
        scanner->quoter.quote(scanner->quoter.context, inside, scanner->string, &scanner->words);
        end_phrase(scanner, STYLE_METRIC);
    }
    return close + 1;
}

static bool read_link_target(const char *target, ProseLink *link) {
    *link = (ProseLink){LINK_PART, .target = target};
    if (starts_with(target, "step:")) {
        const char *number = target + strlen("step:");
        const size_t digits = strspn(number, "0123456789");
        link->kind = LINK_STEP;
        link->step = (uint32_t)strtoul(number, NULL, 10) - 1;
        return digits > 0 && digits < 9 && !number[digits];
    }
    if (starts_with(target, "https://") || starts_with(target, "http://")) {
        link->kind = LINK_WEB;
        for (const char *next = target; *next;) {
            const uint32_t character = utf8_next(&next);
            if (character == ' ' || character == '\t' || is_control(character)) {
                return false;
            }
        }
        return true;
    }
    return has_form_of_part(target);
}

/* The parenthesis that closes the one at `open`, or NULL. An address may have a pair inside it. */
static const char *closing_parenthesis(const char *open) {
    int depth = 0;
    for (const char *next = open; *next; next++) {
        depth += (*next == '(') - (*next == ')');
        if (depth == 0) {
            return next;
        }
    }
    return NULL;
}

static void scan_spans(MarkupScanner *scanner, const char *next);

/* Reads [words](target), and returns what follows it; NULL if there is no link at `open`. */
static const char *scan_link(MarkupScanner *scanner, const char *open) {
    Arena *arena = &scanner->prose->arena;
    const char *middle = open + 1 + strcspn(open + 1, "[]");
    const char *close =
        middle > open + 1 && starts_with(middle, "](") ? closing_parenthesis(middle + 1) : NULL;
    ProseLink link;
    if (!close || !read_link_target(
                      arena_format(arena, "%.*s", (int)(close - middle - 2), middle + 2), &link)) {
        return NULL;
    }
    const MetricFormatter *quoter = &scanner->quoter;
    end_words(scanner);
    if (link.kind == LINK_WEB ||
        (quoter->resolve && quoter->resolve(quoter->context, scanner->string, &link))) {
        scanner->link = arena_copy(arena, &link, sizeof link);
    }
    scan_spans(scanner, arena_format(arena, "%.*s", (int)(middle - open - 1), open + 1));
    scanner->link = NULL;
    return close + 1;
}

/* A mark that nothing closes is ordinary text. */
static void scan_spans(MarkupScanner *scanner, const char *next) {
    while (*next) {
        const char *after_link = *next == '[' ? scan_link(scanner, next) : NULL;
        const bool opens = *next == '`' || *next == '{';
        const char *close = opens ? strchr(next + 1, *next == '`' ? '`' : '}') : NULL;
        if (after_link) {
            next = after_link;
        } else if (starts_with(next, "{{")) {
            text_add(&scanner->words, "{");
            next += 2;
        } else if (close) {
            next = scan_enclosed(scanner, next, close);
        } else if (starts_with(next, "**") && (scanner->bold || strstr(next + 2, "**"))) {
            end_words(scanner);
            scanner->bold = !scanner->bold;
            next += 2;
        } else {
            text_add_bytes(&scanner->words, next++, 1);
        }
    }
    end_words(scanner);
}

static void scan_line(MarkupScanner *scanner, const char *line) {
    if (starts_with(line, "```")) {
        end_block(scanner, BLOCK_CODE);
        scanner->fenced = !scanner->fenced;
    } else if (scanner->fenced) {
        text_add(&scanner->words, line);
        end_phrase(scanner, STYLE_CODE);
    } else {
        const bool bullet = starts_with(line, "- ");
        scan_spans(scanner, bullet ? line + 2 : line);
        scanner->bold = false;
        end_block(scanner, bullet ? BLOCK_BULLET : BLOCK_PARAGRAPH);
    }
}

static void scan_string(MarkupScanner *scanner, const Json *string) {
    scanner->string = string;
    for (const char *line = string->text; line;) {
        const int length = (int)strcspn(line, "\r\n");
        scan_line(scanner, arena_format(&scanner->prose->arena, "%.*s", length, line));
        const char *rest = line + length;
        line = *rest ? rest + (starts_with(rest, "\r\n") ? 2 : 1) : NULL;
    }
}

void prose_read(Prose *prose, Markup markup, MetricFormatter quoter) {
    prose_free(prose);
    if (!markup) {
        return;
    }
    MarkupScanner scanner = {.prose = prose, .quoter = quoter};
    if (markup->kind == JSON_STRING) {
        scan_string(&scanner, markup);
    }
    ARRAY_EACH (const Json, line, &markup->children) {
        scan_string(&scanner, line);
    }
    end_block(&scanner, BLOCK_CODE);
    array_free(&scanner.phrases);
    array_free(&scanner.words);
}

/* A part of the stage needs no address, and a link to a step usually says its number. */
static void add_link_target(const ProseSpan *last, Text *out) {
    const ProseLink *link = last->link;
    if (link->kind == LINK_WEB && strcmp(last->text, link->target) != 0) {
        text_format(out, " (%s)", link->target);
    } else if (link->kind == LINK_STEP && !strchr(last->text, '1' + (int)link->step)) {
        text_format(out, " (step %u)", link->step + 1);
    }
}

void prose_plain(const Prose *prose, Text *out) {
    ARRAY_EACH (const ProseBlock, block, &prose->blocks) {
        text_add(out, block == prose->blocks.items ? "" : "\n");
        text_add(out, block->kind == BLOCK_BULLET ? "- " : "");
        ARRAY_EACH (const ProseSpan, phrase, &block->phrases) {
            if (block->kind == BLOCK_CODE) {
                text_add(out, phrase == block->phrases.items ? "    " : "\n    ");
            }
            text_add(out, phrase->text);
            if (phrase->link &&
                (phrase == array_last(&block->phrases) || phrase[1].link != phrase->link)) {
                add_link_target(phrase, out);
            }
        }
    }
}

const char *markup_plain(Arena *arena, Markup markup, MetricFormatter quoter) {
    Prose prose = {0};
    Text text = {0};
    prose_read(&prose, markup, quoter);
    prose_plain(&prose, &text);
    prose_free(&prose);
    return text_keep(arena, &text);
}

static void note_quote(const void *context, const char *path, const Json *at, Text *out) {
    (void)path;
    (void)at;
    (void)out;
    **(bool *const *)context = true;
}

bool markup_has_quote(Markup markup) {
    bool found = false;
    Prose prose = {0};
    prose_read(&prose, markup, (MetricFormatter){note_quote, .context = &(bool *){&found}});
    prose_free(&prose);
    return found;
}

void prose_free(Prose *prose) {
    array_free(&prose->blocks);
    arena_free(&prose->arena);
    *prose = (Prose){0};
}
